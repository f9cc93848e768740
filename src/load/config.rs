//! The servers that an MCP client's configuration lists. Reading one starts nothing.

use std::fmt;
use std::path::PathBuf;

use bumpalo::Bump;

use crate::json::{Json, Kind, Member};

const SECTIONS: [&str; 4] = ["mcpServers", "mcp_servers", "servers", "context_servers"];
const MASK: &str = "•••";

/// A value that may be a key or a token. It prints as a mask.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// Wraps a value.
    pub fn new(value: impl Into<String>) -> Self {
        Self(value.into())
    }

    /// The value itself, for the server that it is meant for.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(MASK)
    }
}

/// An MCP server that can be asked for its tools.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    /// What reports call it.
    pub name: String,
    /// How to reach it.
    pub transport: Transport,
}

/// How to reach a [`Server`]. Arguments and addresses often carry tokens, so they are secrets too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transport {
    /// A program that speaks MCP on its standard input and output.
    Command {
        /// The program.
        program: String,
        /// Its arguments.
        arguments: Vec<Secret>,
        /// Variables added to its environment.
        environment: Vec<(String, Secret)>,
        /// The folder to start it in.
        folder: Option<PathBuf>,
    },
    /// Streamable HTTP.
    Http {
        /// The endpoint.
        url: Secret,
        /// Headers for every request.
        headers: Vec<(String, Secret)>,
    },
}

impl Transport {
    /// What would run or be contacted, with everything that may be a secret masked.
    pub fn summary(&self) -> String {
        let masked = |pairs: &[(String, Secret)], joint| {
            pairs.iter().map(|(key, _)| format!(" {key}{joint}{MASK}")).collect::<String>()
        };
        match self {
            Self::Command { program, arguments, environment, .. } => {
                let mut after_secret_flag = false;
                let shown = arguments.iter().map(|argument| {
                    let (argument, hidden) = (argument.expose(), after_secret_flag);
                    let lower = argument.to_lowercase();
                    let sensitive = ["key", "token", "secret", "pass", "auth", "header", "bearer"]
                        .iter()
                        .any(|word| lower.contains(word));
                    after_secret_flag = sensitive && argument.starts_with('-') && !argument.contains('=');
                    let opaque = argument
                        .split(['/', '\\', '.', '@'])
                        .any(|part| part.len() >= 20 && part.contains(char::is_numeric));
                    match argument.split_once('=') {
                        _ if hidden => MASK.to_owned(),
                        Some((key, _)) if !key.contains("://") => format!("{key}={MASK}"),
                        _ if argument.contains("://") => host(argument),
                        _ if opaque || (sensitive && argument.contains([' ', ':'])) => MASK.to_owned(),
                        _ => argument.to_owned(),
                    }
                });
                let command: Vec<_> = [program.clone()].into_iter().chain(shown).collect();
                format!("{} {}", masked(environment, "="), command.join(" ")).trim_start().to_owned()
            }
            Self::Http { url, headers } => host(url.expose()) + &masked(headers, ": "),
        }
    }

    /// `text` with this server's secrets masked, for messages that quote the server.
    pub fn masked(&self, text: &str) -> String {
        let secrets: Vec<&str> = match self {
            Self::Command { arguments, environment, .. } => {
                let summary = self.summary();
                let hidden = arguments.iter().map(Secret::expose).filter(|argument| !summary.contains(argument));
                let values = hidden.map(|argument| argument.split_once('=').map_or(argument, |(_, value)| value));
                values.chain(environment.iter().map(|(_, value)| value.expose())).collect()
            }
            Self::Http { url, headers } => {
                headers.iter().map(|(_, value)| value.expose()).chain([url.expose()]).collect()
            }
        };
        let parts = secrets.iter().flat_map(|secret| [*secret, secret.rsplit([' ', '=']).next().unwrap_or(secret)]);
        parts.filter(|part| part.len() >= 4).fold(text.to_owned(), |text, part| text.replace(part, MASK))
    }
}

/// A list entry with its credentials masked. A built-in tool, such as a remote MCP server, can carry some.
pub(crate) fn without_credentials<'a>(arena: &'a Bump, entry: Json<'a>) -> Json<'a> {
    let is_secret = |key: &str| {
        ["authorization", "authorization_token", "headers", "api_key", "apiKey", "authConfig", "server_url"]
            .contains(&key)
    };
    if !entry.members().iter().any(|member| is_secret(member.key)) {
        return entry;
    }
    let shown = |member: &Member<'a>| {
        if is_secret(member.key) { member.with(Kind::String(MASK).at(member.at)) } else { *member }
    };
    Kind::object(arena, &entry.members().iter().map(shown).collect::<Vec<_>>()).at(entry.at)
}

/// A URL without its credentials, path or query.
fn host(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("http", url));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    format!("{scheme}://{}", authority.rsplit('@').next().unwrap_or_default())
}

pub(super) fn servers(config: Json<'_>) -> Vec<Server> {
    let mut servers = Vec::new();
    config.each_member(&mut |section| {
        if SECTIONS.contains(&section.key) {
            let entries = section.value.members().iter();
            servers.extend(
                entries.filter_map(|entry| {
                    Some(Server { name: entry.key.to_owned(), transport: transport(entry.value)? })
                }),
            );
        }
    });
    servers
}

fn transport(entry: Json<'_>) -> Option<Transport> {
    let text = |value: Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let pairs =
        |key| entry.get(key).map_or(&[][..], Json::members).iter().map(|m| (m.key.to_owned(), Secret(text(m.value))));
    if let Some(program) = entry.text("command") {
        return Some(Transport::Command {
            program: program.to_owned(),
            arguments: entry.get("args").map_or(&[][..], Json::items).iter().map(|item| Secret(text(*item))).collect(),
            environment: pairs("env").collect(),
            folder: entry.text("cwd").map(PathBuf::from),
        });
    }
    let url = ["url", "httpUrl", "serverUrl"].iter().find_map(|key| entry.text(key))?;
    let bearer = entry
        .text("bearer_token_env_var")
        .map(|name| ("Authorization".to_owned(), Secret(format!("Bearer ${{{name}}}"))));
    Some(Transport::Http {
        url: Secret::new(url),
        headers: pairs("headers").chain(pairs("http_headers")).chain(bearer).collect(),
    })
}

/// Codex keeps its servers in TOML.
pub(super) fn servers_in_toml(text: &str) -> Vec<Server> {
    let config = text.contains("mcp_servers").then(|| toml::from_str::<serde_json::Value>(text).ok()).flatten();
    config.map_or_else(Vec::new, |config| servers(Json::from_value(&Bump::new(), &config)))
}
