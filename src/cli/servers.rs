//! `--server`: which servers of a configuration to start.

use anyhow::{Result, bail, ensure};

use super::style;
use crate::text::{printable, suggestion};
use crate::{Configuration, ConfiguredServer};

/// Every enabled server, unless one has this name.
const ALL: &str = "all";
/// Every enabled server, whatever their names.
const EVERY: &str = "*";

/// The servers that `wanted` names, each once. A disabled one starts only by its own name.
pub fn picked(configuration: &Configuration, wanted: &[String]) -> Result<Vec<ConfiguredServer>> {
    let Configuration { name: file, servers, .. } = configuration;
    if wanted.is_empty() {
        let line = |server: &ConfiguredServer| format!("{}: {}", server.name, server.summary());
        let list: String = servers.iter().map(|server| format!("\n  {}", printable(&line(server)))).collect();
        bail!(
            "{file} is an MCP configuration, and none of its servers was started. Pick one with --server NAME, or \
             every one with --server {ALL}:{list}"
        );
    }
    let mut picked = indexmap::IndexMap::new();
    for name in wanted {
        for server in named(configuration, name)? {
            picked.insert(&server.name, server);
        }
    }
    ensure!(!picked.is_empty(), "every server of {file} is disabled; --server NAME starts one all the same");
    let wants_all = wanted.iter().any(|name| means_all(configuration, name));
    let is_left_off = |server: &&ConfiguredServer| wants_all && !picked.contains_key(&server.name);
    let left_off: Vec<_> = servers.iter().filter(is_left_off).map(|server| printable(&server.name)).collect();
    if !left_off.is_empty() {
        style::say(style::INFO, "disabled", &format!("{} (not started)", left_off.join(", ")));
    }
    Ok(picked.into_values().cloned().collect())
}

fn means_all(configuration: &Configuration, name: &str) -> bool {
    name == EVERY || (name == ALL && configuration.servers.iter().all(|server| server.name != ALL))
}

fn named<'c>(configuration: &'c Configuration, name: &str) -> Result<Vec<&'c ConfiguredServer>> {
    let Configuration { name: file, servers, .. } = configuration;
    if means_all(configuration, name) {
        return Ok(configuration.enabled().collect());
    }
    let Some(server) = servers.iter().find(|server| server.name == name) else {
        bail!("{file} has no server `{name}`{}", suggestion(name, servers.iter().map(|server| server.name.as_str())));
    };
    if name == ALL && servers.len() > 1 {
        let message =
            format!("{file} has a server named `{ALL}`, so that one is meant; --server '{EVERY}' starts every one");
        style::say(style::CHANGED, "warning", &message);
    }
    Ok(vec![server])
}
