//! The tools of a report by server, where they come from several.

use indexmap::IndexMap;

use super::Report;
use crate::text::{clipped, grouped};

/// The headings over a row of [`Report::servers`].
pub(crate) const SERVER_HEADINGS: [&str; 4] = ["server", "tools", "failing", "tool names"];
/// Characters of the names of one server's tools: about a line.
const LONGEST_NAMES: usize = 100;

/// One server's tools, counted.
#[derive(Default)]
pub(crate) struct ServerRow<'a> {
    pub server: &'a str,
    /// The tools that fail the check.
    failing: Vec<&'a str>,
    passing: Vec<&'a str>,
}

impl ServerRow<'_> {
    pub fn tools(&self) -> String {
        grouped(self.failing.len() + self.passing.len())
    }

    pub fn failing(&self) -> String {
        grouped(self.failing.len())
    }

    #[cfg(feature = "cli")]
    pub fn passes(&self) -> bool {
        self.failing.is_empty()
    }

    /// The names of its tools, those that fail first.
    pub fn names(&self) -> String {
        let failing = self.failing.iter().map(|name| format!("{name} (fails)"));
        let names: Vec<_> = failing.chain(self.passing.iter().map(ToString::to_string)).collect();
        clipped(&names.join(", "), LONGEST_NAMES).into_owned()
    }
}

impl<'a> Report<'a> {
    /// One row for each server that has tools; none unless several were asked.
    pub(crate) fn servers(self) -> Vec<ServerRow<'a>> {
        let catalog = self.matrix.catalog();
        if !catalog.is_by_server() {
            return Vec::new();
        }
        let mut rows = IndexMap::new();
        for (index, tool) in catalog.tools().iter().enumerate() {
            let server = tool.server_name();
            let row = rows.entry(server).or_insert_with(|| ServerRow { server, ..ServerRow::default() });
            if self.fails_tool(index) {
                row.failing.push(tool.name());
            } else {
                row.passing.push(tool.name());
            }
        }
        rows.into_values().collect()
    }

    /// The server whose tools begin at this position, where tools are shown by server.
    pub(crate) fn server_from(self, index: usize) -> Option<&'a str> {
        let catalog = self.matrix.catalog();
        let server = catalog.tools()[index].server_name();
        let is_first = index == 0 || catalog.tools()[index - 1].server_name() != server;
        (is_first && catalog.is_by_server()).then_some(server)
    }
}
