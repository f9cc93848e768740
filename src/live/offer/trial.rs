//! What the proxy would make of tools, without starting it.

use serde_json::{Value, json};

use crate::convert::{Converter, Options};
use crate::live::Proxy;
use crate::load::{Catalog, ConfiguredServer};
use crate::target::Target;

pub(super) struct Trial {
    list: Target,
    options: Options,
}

impl Trial {
    pub fn new(server: &ConfiguredServer, list: Target) -> Self {
        Self { list, options: Proxy::options(Some(server.key().to_owned()), Proxy::USUAL_UNROLL) }
    }

    /// Whether the members disagree even on a tool with one string.
    pub fn has_conflict(&self) -> bool {
        plain_tool("find").is_some_and(|catalog| !self.left_out(&catalog, &[0]).is_empty())
    }

    /// Which name it gets instead depends on the server's other tools.
    pub fn renames(&self, tool: &str) -> bool {
        let Some(catalog) = plain_tool(tool) else { return false };
        Converter::with_options(&catalog, &self.list, &self.options).conversions().any(|served| served.name() != tool)
    }

    /// Those of the tools at these positions that would not be served.
    pub fn left_out(&self, catalog: &Catalog, tools: &[usize]) -> Vec<usize> {
        self.left_out_of(&self.list, catalog, tools)
    }

    /// Those of the tools that a list for any one member would hold.
    pub fn served_to_each(&self, catalog: &Catalog, tools: &[usize]) -> Vec<usize> {
        let mut served = tools.to_vec();
        for member in self.list.members() {
            if !served.is_empty()
                && let Ok(list) = Target::portable(std::slice::from_ref(member))
            {
                let left_out = self.left_out_of(&list, catalog, &served);
                served.retain(|tool| !left_out.contains(tool));
            }
        }
        served
    }

    fn left_out_of(&self, list: &Target, catalog: &Catalog, tools: &[usize]) -> Vec<usize> {
        let converter = Converter::with_options(catalog, list, &self.options);
        let is_left_out =
            |tool: &usize| converter.convert(*tool).is_none_or(|one| one.converted().declaration.is_none());
        tools.iter().copied().filter(is_left_out).collect()
    }
}

fn plain_tool(name: &str) -> Option<Catalog> {
    let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]});
    let list: Value = json!({"tools": [{"name": name, "description": "Finds.", "inputSchema": schema}]});
    Catalog::from_bytes("", list.to_string().as_bytes()).ok()
}
