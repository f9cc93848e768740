//! The servers that an MCP client's configuration lists. Reading one starts nothing.

use std::path::PathBuf;

use bumpalo::Bump;

use super::entry::is_schema;
use super::{Secret, Server, Transport};
use crate::json::{Json, Member};

/// The keys that servers stand under: in most clients, Codex, VS Code, Zed and opencode.
const SECTIONS: [&str; 5] = ["mcpServers", "mcp_servers", "servers", "context_servers", "mcp"];
const URLS: [&str; 3] = ["url", "httpUrl", "serverUrl"];

/// The servers in a configuration, at any depth. In a schema, only those at the top are more than an example.
pub(super) fn servers(config: Json<'_>) -> Vec<Server> {
    let mut servers = Vec::new();
    let mut read = |section: &Member| {
        if SECTIONS.contains(&section.key) {
            for entry in section.value.members() {
                servers.extend(transport(entry.value).map(|transport| Server { name: entry.key.into(), transport }));
            }
        }
    };
    if is_schema(config) {
        for section in config.members() {
            read(section);
        }
    } else {
        config.each_member(&mut read);
    }
    servers
}

/// Codex keeps its servers in TOML.
pub(super) fn servers_in_toml(text: &str) -> Vec<Server> {
    if text.contains("mcp_servers")
        && let Ok(config) = toml::from_str::<serde_json::Value>(text)
    {
        return servers(Json::from_value(&Bump::new(), &config));
    }
    Vec::new()
}

pub(super) fn is_server(entry: Json<'_>) -> bool {
    transport(entry).is_some()
}

fn transport(entry: Json<'_>) -> Option<Transport> {
    command(entry).or_else(|| http(entry))
}

fn command(entry: Json<'_>) -> Option<Transport> {
    // opencode lists the program with its arguments.
    let command = entry.get("command")?;
    let (program, leading) = command.items().split_first().unwrap_or((&command, &[]));
    let arguments = leading.iter().chain(entry.get("args").map_or(&[][..], Json::items));
    Some(Transport::Command {
        program: program.as_str()?.to_owned(),
        arguments: arguments.map(|argument| secret(*argument)).collect(),
        environment: [pairs(entry, "env"), pairs(entry, "environment")].concat(),
        folder: entry.text("cwd").map(PathBuf::from),
    })
}

fn http(entry: Json<'_>) -> Option<Transport> {
    let url = URLS.iter().find_map(|key| entry.text(key))?;
    let mut headers = [pairs(entry, "headers"), pairs(entry, "http_headers")].concat();
    // Codex names the variables that hold a header's value.
    for (header, variable) in pairs(entry, "env_http_headers") {
        headers.push((header, Secret::new(format!("${{{}}}", variable.expose()))));
    }
    if let Some(variable) = entry.text("bearer_token_env_var") {
        headers.push(("Authorization".to_owned(), Secret::new(format!("Bearer ${{{variable}}}"))));
    }
    Some(Transport::Http { url: Secret::new(url), headers })
}

/// The names and values under `key`. VS Code writes null for a variable that is not set.
fn pairs(entry: Json<'_>, key: &str) -> Vec<(String, Secret)> {
    let members = entry.get(key).map_or(&[][..], Json::members).iter().filter(|member| !member.value.is_null());
    members.map(|member| (member.key.to_owned(), secret(member.value))).collect()
}

fn secret(value: Json<'_>) -> Secret {
    Secret::new(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}
