//! The offer of the proxy: a server's entry in its client's configuration, changed to start the proxy instead.
//!
//! No configuration is ever edited.

mod entry;
mod screen;

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use self::entry::Rewrite;
use crate::convert::{Converter, Options, Verdict};
use crate::load::{Catalog, ConfiguredServer, Secret, Transport};
use crate::report::{Cell, Matrix};
use crate::target::{AsIs, Target, Targets, USUAL_MEMBERS};

/// Which of a matrix's targets the user is taken to care for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concern {
    /// Those that the proxy serves by default. Nearly every tool has a fault on some other.
    Usual,
    /// All of them, as the user named each.
    Named,
}

#[cfg(feature = "gui")]
impl Concern {
    /// For targets that are only on show: they count as named once the user has hidden all the usual ones.
    pub fn among(shown: &[Target]) -> Self {
        if shown.iter().any(is_usual) { Self::Usual } else { Self::Named }
    }
}

/// One server's changed entry.
#[derive(Clone)]
pub(crate) struct Offer {
    pub server: Arc<ConfiguredServer>,
    /// What `--for` is given; empty for the default.
    pub members: Vec<String>,
    /// The entry with a mask for each value that may be a secret.
    pub shown: String,
    pub whole: Secret,
}

struct Faulty<'m> {
    server: &'m Arc<ConfiguredServer>,
    /// Whether a fault is on a target that the proxy does not serve by default.
    needs_members: bool,
}

impl Offer {
    /// One for each running server that has a tool with a fault, unless it is behind the proxy already.
    pub fn for_faults(matrix: &Matrix, concern: Concern) -> Vec<Self> {
        let mut faulty = IndexMap::new();
        for (tool, cells) in matrix.catalog().tools().iter().zip(matrix.rows()) {
            let Some(server) = tool.configured_server() else { continue };
            for (target, cell) in matrix.targets().zip(cells) {
                if is_fault(cell) && (concern == Concern::Named || is_usual(target)) {
                    let found = faulty.entry(Arc::as_ptr(server)).or_insert(Faulty { server, needs_members: false });
                    found.needs_members |= !is_usual(target);
                }
            }
        }
        let named: Vec<_> = matrix.targets().flat_map(members_of).map(|target| target.id().to_owned()).collect();
        let offer = |Faulty { server, needs_members }| {
            Self::new(server.clone(), if needs_members { named.clone() } else { Vec::new() })
        };
        faulty.into_values().filter_map(offer).collect()
    }

    /// `None` for a server that has neither a command nor an address, or that is the proxy.
    pub fn new(server: Arc<ConfiguredServer>, members: Vec<String>) -> Option<Self> {
        if is_proxy(server.transport.as_ref()?) {
            return None;
        }
        // A desktop app seldom has the PATH of a terminal.
        let program =
            std::env::current_exe().map_or_else(|_| "toolprism".to_owned(), |path| path.display().to_string());
        let rewrite = Rewrite::new(&server, program, &members, served_names(&server, &members))?;
        Some(Self { shown: rewrite.masked(), whole: Secret::new(rewrite.whole()), server, members })
    }

    /// Whether what is shown lacks something.
    pub fn has_masks(&self) -> bool {
        self.shown != self.whole.expose()
    }
}

/// Whether the tool does not arrive as it is meant, where nothing converts it.
fn is_fault(cell: &Cell) -> bool {
    let is_damaged = cell.fate.is_some() && cell.verdict != Verdict::Exact;
    !cell.is_left_out && (cell.as_is == AsIs::Refused || cell.verdict == Verdict::Rejected || is_damaged)
}

fn members_of(target: &Target) -> &[Target] {
    if target.members().is_empty() { std::slice::from_ref(target) } else { target.members() }
}

/// Whether the proxy serves it without `--for`.
fn is_usual(target: &Target) -> bool {
    members_of(target).iter().all(|member| member.is_mcp() || USUAL_MEMBERS.contains(&member.id()))
}

fn is_proxy(transport: &Transport) -> bool {
    let Transport::Command { program, arguments, .. } = transport else { return false };
    let is_ours = std::path::Path::new(program).file_stem().is_some_and(|name| name == "toolprism");
    is_ours && arguments.first().is_some_and(|argument| argument.expose() == "proxy")
}

/// The new names of the tools that the entry includes or excludes. Under its old name a ban would no longer hold.
fn served_names(server: &ConfiguredServer, members: &[String]) -> IndexMap<String, String> {
    let names: indexmap::IndexSet<_> = server.included_tools.iter().flatten().chain(&server.excluded_tools).collect();
    let tools: Vec<Value> = names.iter().map(|name| json!({"name": name, "inputSchema": {"type": "object"}})).collect();
    let Ok(catalog) = Catalog::from_bytes("", json!({"tools": tools}).to_string().as_bytes()) else {
        return IndexMap::new();
    };
    let Ok(target) = Targets::default().portable(members) else { return IndexMap::new() };
    let options = Options { server_name: Some(server.key().to_owned()), ..Options::default() };
    let converter = Converter::with_options(&catalog, &target, &options);
    converter.conversions().map(|tool| (tool.tool().name().to_owned(), tool.name().to_owned())).collect()
}
