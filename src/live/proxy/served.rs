//! A server's tools as the proxy serves them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;

use super::Proxy;
use super::message::{member, string};
use crate::convert::rules::{field_malformed, output_left_out};
use crate::convert::{Conversion, Converter, Options, ToolPlan};
use crate::load::{Catalog, ConfiguredServer, ToolKind};
use crate::rule::{Effect, Rule};

/// Stands in the clients' prefixes for a server that gives no name.
const UNNAMED_SERVER: &str = "server";

/// The rules that take a field from a tool, which changes no call's meaning.
static FIELD_LOSSES: [&Rule; 2] = [&output_left_out::RULE, &field_malformed::RULE];

/// One entry of the server's list.
struct Listed {
    written: Box<RawValue>,
    name: Option<String>,
    /// `None` for one that is left out.
    portable: Option<Portable>,
}

struct Portable {
    declaration: String,
    plan: Arc<ToolPlan>,
}

/// Plans by the name that the model calls.
type Plans = FxHashMap<String, Arc<ToolPlan>>;

pub(super) struct Served {
    proxy: Proxy,
    /// The name that the server gave for itself.
    pub own_name: Option<String>,
    /// The latest list, with all its pages, since a new name must not clash with a later one.
    list: Vec<Listed>,
    /// What the client was last told of each name. Its calls mean that, whatever the server has listed since.
    shown: Plans,
    /// Whether the server has not announced a change since `list` was asked for.
    pub is_current: bool,
    warned: FxHashSet<String>,
}

impl Served {
    pub fn new(proxy: Proxy) -> Self {
        let warned = FxHashSet::default();
        Self { proxy, own_name: None, list: Vec::new(), shown: Plans::default(), is_current: false, warned }
    }

    /// Whether the user lets the client have this tool, by its own name.
    pub fn allows(&self, name: &str) -> bool {
        ConfiguredServer::lists_allow(self.proxy.included_tools.as_deref(), &self.proxy.excluded_tools, name)
    }

    /// The plan for a name that the client was given.
    pub fn shown_plan(&self, name: &str) -> Option<Arc<ToolPlan>> {
        self.shown.get(name).cloned()
    }

    /// The plan for a name of the latest list, which the client may know from an earlier run.
    pub fn listed_plan(&self, name: &str) -> Option<Arc<ToolPlan>> {
        let mut plans = self.list.iter().filter_map(|listed| Some(&listed.portable.as_ref()?.plan));
        plans.find(|plan| plan.sent_as == name).cloned()
    }

    /// The schema of a tool, by its own name and as the server wrote it.
    pub fn own_schema(&self, name: &str) -> Option<&RawValue> {
        member(&self.list.iter().find(|listed| listed.name.as_deref() == Some(name))?.written, "inputSchema")
    }

    /// Takes the server's whole list.
    pub fn learn(&mut self, tools: &[&RawValue]) {
        if is_same(&self.list, tools) {
            return;
        }
        let server = self.proxy.options.server_name.as_deref().or(self.own_name.as_deref());
        let server = server.unwrap_or(UNNAMED_SERVER).to_owned();
        self.list.clear();
        let mut catalogs = Vec::new();
        let mut positions = Vec::new();
        for (position, &written) in tools.iter().enumerate() {
            let name = member(written, "name").and_then(string);
            match read_alone(&server, written, name.as_deref()) {
                Ok(catalog) => {
                    catalogs.push(catalog);
                    positions.push(position);
                }
                Err(why) => {
                    let tool =
                        name.as_ref().map_or_else(|| format!("entry {}", position + 1), |name| format!("`{name}`"));
                    self.warn_once(format!("{tool} is left out: {why}"));
                }
            }
            self.list.push(Listed { written: written.to_owned(), name, portable: None });
        }
        let options = Options { server_name: Some(server), ..self.proxy.options.clone() };
        let converter = Converter::with_options(&catalogs.into_iter().collect(), &self.proxy.target, &options);
        let mut usages = Vec::new();
        for (conversion, position) in converter.conversions().zip(positions) {
            // Only now, so that no tool's name depends on which others are allowed.
            if !self.allows(conversion.tool().name()) {
                continue;
            }
            self.report(&conversion);
            if let (Some(declaration), Some(plan)) = (conversion.converted().declaration, conversion.restore_plan()) {
                let portable = Portable { declaration: declaration.to_string(), plan: Arc::new(plan.clone()) };
                self.list[position].portable = Some(portable);
                usages.push((conversion.index(), conversion.usage()));
            }
        }
        for finding in converter.request_findings(&usages) {
            self.warn_once(format!("the list as a whole: {} [{}]", finding.message, finding.rule.id));
        }
    }

    /// Whether this page is a part of the latest list.
    pub fn holds(&self, page: &[&RawValue]) -> bool {
        self.start_of(page).is_some()
    }

    /// The portable tools of one page, as a JSON array for the client.
    pub fn show(&mut self, page: &[&RawValue]) -> String {
        let start = self.start_of(page).unwrap_or_else(|| self.take_in(page));
        let mut declarations = Vec::new();
        for portable in self.list[start..start + page.len()].iter().filter_map(|listed| listed.portable.as_ref()) {
            declarations.push(portable.declaration.as_str());
            self.shown.insert(portable.plan.sent_as.clone(), portable.plan.clone());
        }
        format!("[{}]", declarations.join(","))
    }

    fn start_of(&self, page: &[&RawValue]) -> Option<usize> {
        if page.is_empty() { Some(0) } else { self.list.windows(page.len()).position(|run| is_same(run, page)) }
    }

    /// Puts a page that differs from the list at its end, in place of the tools of the same names, and says where.
    fn take_in(&mut self, page: &[&RawValue]) -> usize {
        let names: FxHashSet<_> = page.iter().map(|tool| member(tool, "name").and_then(string)).collect();
        let others = self.list.iter().filter(|listed| !names.contains(&listed.name));
        let others: Vec<_> = others.map(|listed| listed.written.clone()).collect();
        self.learn(&others.iter().map(Box::as_ref).chain(page.iter().copied()).collect::<Vec<_>>());
        others.len()
    }

    fn report(&mut self, conversion: &Conversion) {
        let name = conversion.tool().name();
        let is_left_out = conversion.converted().declaration.is_none();
        for finding in conversion.findings() {
            let outcome = match finding.effect {
                Effect::Rejected => "left out".to_owned(),
                effect if effect.changes_meaning() && !is_left_out => effect.to_string(),
                _ if FIELD_LOSSES.contains(&finding.rule) && !is_left_out => "served without a field".to_owned(),
                _ => continue,
            };
            let place = finding.place();
            let place = if place.is_empty() { place } else { format!(" at {place}") };
            self.warn_once(format!("`{name}` is {outcome}{place}: {} [{}]", finding.message, finding.rule.id));
        }
    }

    fn warn_once(&mut self, warning: String) {
        if self.warned.insert(warning.clone()) {
            self.proxy.warnings.say(warning);
        }
    }
}

fn is_same(listed: &[Listed], tools: &[&RawValue]) -> bool {
    listed.iter().map(|listed| listed.written.get()).eq(tools.iter().map(|tool| tool.get()))
}

/// Each tool is read by itself, so that one that cannot be read takes no other with it.
fn read_alone(server: &str, written: &RawValue, name: Option<&str>) -> Result<Catalog, String> {
    let name = name.ok_or("it has no name")?;
    let catalog = Catalog::from_bytes(server, format!(r#"{{"tools":[{written}]}}"#).as_bytes());
    let catalog = catalog.map_err(|error| format!("it {}", error.kind))?;
    match catalog.tools() {
        [tool] if tool.name() == name && tool.kind() != ToolKind::BuiltIn => Ok(catalog),
        _ => Err("it is not an MCP tool".to_owned()),
    }
}
