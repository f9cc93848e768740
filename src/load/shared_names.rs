//! Tools of several servers that have one name. Each gets its server's name in front, as in a client.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tool;

/// The names that more than one running server uses.
pub(crate) struct SharedNames<'t>(FxHashSet<&'t str>);

impl<'t> SharedNames<'t> {
    pub fn among(tools: &'t [Tool]) -> Self {
        let mut first_servers = FxHashMap::default();
        let mut shared = FxHashSet::default();
        for tool in tools {
            if let Some(server) = tool.live_server()
                && *first_servers.entry(tool.name()).or_insert(server) != server
            {
                shared.insert(tool.name());
            }
        }
        Self(shared)
    }

    /// `server__name`, where the tool's own name does not tell it from another server's.
    pub fn qualified(&self, tool: &Tool) -> Option<String> {
        if self.0.contains(tool.name()) { tool.qualified_name() } else { None }
    }
}
