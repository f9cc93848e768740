//! An MCP client's configuration: its servers, and how that client would start each.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{LoadError, LoadErrorKind, Secret, Server, Transport};

/// The servers that a client is set up with. None of them has been started.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Configuration {
    /// The file's name, or what stands for it.
    pub name: String,
    /// The file, where it is one.
    pub path: Option<PathBuf>,
    /// Its servers, each with a name of its own.
    pub servers: Vec<ConfiguredServer>,
}

/// One entry of a [`Configuration`], with its variables not yet filled in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConfiguredServer {
    /// Its name in the configuration.
    pub name: String,
    /// How to reach it; `None` where the entry has neither a command nor an address.
    pub transport: Option<Transport>,
    /// Whether its client leaves it off.
    pub is_disabled: bool,
    /// Whether the entry names the old SSE transport.
    pub is_sse: bool,
    /// How its values refer to variables.
    pub syntax: VariableSyntax,
    /// The project's folder, where relative paths start. `None` is the current folder.
    pub workspace: Option<PathBuf>,
    /// The folder that holds the configuration.
    pub beside: Option<PathBuf>,
    /// A file of variables for its environment.
    pub env_file: Option<Secret>,
    /// Variables that are taken out of its environment.
    pub unset: Vec<String>,
    /// What VS Code suggests for each `${input:ID}`.
    pub input_defaults: Arc<IndexMap<String, Secret>>,
    /// The only tools that its client takes.
    pub included_tools: Option<Vec<String>>,
    /// Tools that its client leaves out, included or not.
    pub excluded_tools: Vec<String>,
    /// `None` for a server that was typed.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) written: Option<WrittenEntry>,
}

/// An entry as its configuration has it, from which the proxy's is made.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct WrittenEntry {
    /// Its name, which another section may use too.
    pub key: String,
    pub json: Secret,
    pub file: Option<PathBuf>,
    pub is_toml: bool,
}

/// How a client's configuration refers to variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariableSyntax {
    /// `${…}`, as in Claude Code, Cursor and VS Code.
    #[default]
    Braces,
    /// `$NAME` as well, as in Gemini CLI.
    Shell,
    /// `{env:NAME}` and `{file:PATH}`, as in opencode.
    Tagged,
    /// Codex takes values as written, and only a header can come from a variable.
    HeadersOnly,
}

impl Configuration {
    /// The servers that its client would start.
    pub fn enabled(&self) -> impl Iterator<Item = &ConfiguredServer> {
        self.servers.iter().filter(|server| !server.is_disabled)
    }
}

impl ConfiguredServer {
    /// Whether its client takes the tool of this name.
    pub fn allows(&self, tool: &str) -> bool {
        Self::lists_allow(self.included_tools.as_deref(), &self.excluded_tools, tool)
    }

    /// Whether a client with these lists takes the tool.
    pub(crate) fn lists_allow(included: Option<&[String]>, excluded: &[String], tool: &str) -> bool {
        // Gemini CLI also takes `name(arguments)`.
        let names_it =
            |entry: &String| entry.strip_prefix(tool).is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
        included.is_none_or(|included| included.iter().any(names_it)) && !excluded.iter().any(|name| name == tool)
    }

    /// The name that its client knows it by.
    #[cfg(feature = "cli")]
    pub(crate) fn key(&self) -> &str {
        self.written.as_ref().map_or(&self.name, |written| &written.key)
    }

    /// What would run or be contacted, without secrets.
    pub fn summary(&self) -> String {
        let reach = self.transport.as_ref().map_or_else(|| "no command or address".to_owned(), Transport::summary);
        if self.is_disabled { format!("{reach} (disabled)") } else { reach }
    }
}

impl From<Server> for ConfiguredServer {
    fn from(server: Server) -> Self {
        Self { name: server.name, transport: Some(server.transport), ..Self::default() }
    }
}

/// What a caller who asked for tools is told.
impl From<Configuration> for LoadError {
    fn from(configuration: Configuration) -> Self {
        let reachable = |entry: ConfiguredServer| Some(Server { name: entry.name, transport: entry.transport? });
        let servers = configuration.servers.into_iter().filter_map(reachable).collect();
        Self::new(&configuration.name, LoadErrorKind::Servers(servers))
    }
}
