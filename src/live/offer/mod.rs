//! The offer of the proxy: a server's entry in its client's configuration, changed to start the proxy instead.
//!
//! No configuration is ever edited.

mod entry;
pub(super) mod screen;
mod trial;

use std::sync::Arc;

use indexmap::IndexMap;

use self::entry::{Permission, Rewrite};
use self::trial::Trial;
use crate::convert::Verdict;
use crate::load::{Catalog, ConfiguredServer, Secret, Transport};
use crate::report::{Cell, Matrix};
use crate::target::{AsIs, Target, Targets, USUAL_MEMBERS};
use crate::text::listed;

/// Which of a matrix's targets the user is taken to care for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concern {
    /// Those that the proxy serves by default. Nearly every tool has a fault on some other.
    Usual,
    /// All of them, as the user named each.
    Named,
    /// The one in this column, which the window has on show.
    #[cfg(feature = "gui")]
    Column(usize),
}

impl Concern {
    /// The target on show counts as named, unless the proxy serves it by default.
    #[cfg(feature = "gui")]
    pub fn on_show(matrix: &Matrix, target: &Target) -> Self {
        match matrix.targets().position(|shown| shown == target) {
            Some(column) if !is_usual(target) => Self::Column(column),
            _ => Self::Usual,
        }
    }

    fn covers(self, #[cfg_attr(not(feature = "gui"), allow(unused))] column: usize, target: &Target) -> bool {
        match self {
            Self::Usual => is_usual(target),
            Self::Named => true,
            #[cfg(feature = "gui")]
            Self::Column(own) => own == column,
        }
    }
}

/// Why a server gets no entry. Each reads on from the server's name.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum NoOffer {
    #[error("is behind the proxy already")]
    Proxied,
    #[error("has no command or address")]
    Unreachable,
    #[error("has an entry that cannot be rewritten")]
    Unreadable,
    #[error(
        "signs in through its client (`{0}`), which the proxy cannot do. Wrap a bridge that can, as under \"Remote \
         servers\" in docs/proxy.md: toolprism proxy -- npx -y mcp-remote URL"
    )]
    SignsIn(&'static str),
    #[error("gets no proxy entry: {0} cannot share one list. Choose the one that your client uses")]
    Conflict(String),
    #[error("gets no proxy entry: the proxy would leave out every tool")]
    NothingServed,
}

/// What can be done for the running servers that have a fault.
#[derive(Default)]
pub(crate) struct Offers {
    pub made: Vec<Offer>,
    /// A sentence for each server that the proxy cannot help.
    pub withheld: Vec<String>,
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
    /// What the user must know before pasting it.
    pub cautions: Vec<String>,
}

/// A running server, and what the matrix says of its tools.
struct Surveyed<'m> {
    server: &'m Arc<ConfiguredServer>,
    /// Positions in the catalog.
    tools: Vec<usize>,
    has_fault: bool,
    /// Whether a fault is on a target that the proxy does not serve by default.
    needs_members: bool,
}

impl Offers {
    /// Passes over a server that is behind the proxy already.
    pub fn for_faults(matrix: &Matrix, concern: Concern) -> Self {
        let mut servers = IndexMap::new();
        for (index, (tool, cells)) in matrix.catalog().tools().iter().zip(matrix.rows()).enumerate() {
            let Some(server) = tool.configured_server() else { continue };
            let new = Surveyed { server, tools: Vec::new(), has_fault: false, needs_members: false };
            let surveyed = servers.entry(Arc::as_ptr(server)).or_insert(new);
            surveyed.tools.push(index);
            for (column, (target, cell)) in matrix.targets().zip(cells).enumerate() {
                if is_fault(cell) && concern.covers(column, target) {
                    surveyed.has_fault = true;
                    surveyed.needs_members |= !is_usual(target);
                }
            }
        }
        let covered = matrix.targets().enumerate().filter(|(column, target)| concern.covers(*column, target));
        let named: Vec<_> = covered.flat_map(|(_, target)| members_of(target)).cloned().collect();
        let mut offers = Self::default();
        for surveyed in servers.values().filter(|surveyed| surveyed.has_fault) {
            let list = if surveyed.needs_members { Target::portable(&named).ok() } else { usual_list() };
            let Some(list) = list else { continue };
            let members = named.iter().filter(|_| surveyed.needs_members).map(|target| target.id().to_owned());
            let offer = Offer::new(surveyed.server.clone(), members.collect(), &list);
            match offer.and_then(|offer| offer.tried_on(&list, matrix.catalog(), &surveyed.tools)) {
                Ok(offer) => offers.made.push(offer),
                Err(NoOffer::Proxied) => {}
                Err(why) => offers.withheld.push(format!("{} {why}", surveyed.server.name)),
            }
        }
        offers
    }
}

impl Offer {
    /// `list` is the portable list for `members`.
    pub fn new(server: Arc<ConfiguredServer>, members: Vec<String>, list: &Target) -> Result<Self, NoOffer> {
        if server.transport.as_ref().is_some_and(is_proxy) {
            return Err(NoOffer::Proxied);
        }
        // A desktop app seldom has the PATH of a terminal.
        let program =
            std::env::current_exe().map_or_else(|_| "toolprism".to_owned(), |path| path.display().to_string());
        let rewrite = Rewrite::new(&server, program, &members)?;
        let trial = Trial::new(&server, list.clone());
        if trial.has_conflict() {
            return Err(NoOffer::Conflict(in_words(&members)));
        }
        let mut cautions = Vec::new();
        for Permission { setting, tool } in rewrite.permissions() {
            if trial.renames(tool) {
                cautions.push(format!(
                    "`{setting}` names `{tool}`, which the proxy serves under a new name. That setting does not hold \
                     until you give it the name that your client then lists."
                ));
            }
        }
        if server.written.is_none() && matches!(server.transport, Some(Transport::Command { folder: Some(_), .. })) {
            cautions.push("If your client has no `cwd`, give each path in `args` whole.".to_owned());
        }
        Ok(Self { shown: rewrite.masked(), whole: Secret::new(rewrite.whole()), server, members, cautions })
    }

    /// Takes in what the proxy would leave out of the server's tools, which are at these positions.
    fn tried_on(mut self, list: &Target, catalog: &Catalog, tools: &[usize]) -> Result<Self, NoOffer> {
        let trial = Trial::new(&self.server, list.clone());
        let mut left_out = trial.left_out(catalog, tools);
        let disputed = trial.served_to_each(catalog, &left_out);
        let members = in_words(&self.members);
        if left_out.len() == tools.len() {
            return Err(if disputed.is_empty() { NoOffer::NothingServed } else { NoOffer::Conflict(members) });
        }
        let names = |tools: &[usize]| {
            tools.iter().map(|tool| format!("`{}`", catalog.tools()[*tool].name())).collect::<Vec<_>>().join(", ")
        };
        if !disputed.is_empty() {
            let names = names(&disputed);
            self.cautions
                .push(format!("The proxy would leave out {names}, for which {members} cannot share one list."));
        }
        left_out.retain(|tool| !disputed.contains(tool));
        if !left_out.is_empty() {
            self.cautions.push(format!("The proxy would leave out what cannot be sent: {}.", names(&left_out)));
        }
        Ok(self)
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

fn usual_list() -> Option<Target> {
    Targets::default().portable(&[]).ok()
}

fn in_words(members: &[String]) -> String {
    match members {
        [] => "the usual targets".to_owned(),
        [only] => format!("{only} and mcp"),
        _ => listed(members, members.len()),
    }
}
