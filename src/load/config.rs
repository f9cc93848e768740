//! The servers that an MCP client's configuration lists. Reading one starts nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bumpalo::Bump;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::configuration::WrittenEntry;
use super::entry::is_schema;
use super::{Configuration, ConfiguredServer, Secret, Source, Transport, VariableSyntax, workspace};
use crate::json::{Json, Member};

/// The keys that servers stand under: in most clients, Codex, VS Code, Zed and opencode.
const SECTIONS: [&str; 5] = ["mcpServers", "mcp_servers", "servers", "context_servers", "mcp"];
/// Gemini CLI takes `httpUrl` before `url`.
pub(crate) const URLS: [&str; 3] = ["httpUrl", "url", "serverUrl"];
pub(crate) const INCLUDED_TOOLS: [&str; 2] = ["includeTools", "enabled_tools"];
pub(crate) const EXCLUDED_TOOLS: [&str; 3] = ["excludeTools", "disabled_tools", "disabledTools"];

/// The configuration that the values of a source make up, if they name any server.
pub(super) fn read<'a>(source: &Source, values: impl Iterator<Item = Json<'a>>) -> Option<Configuration> {
    let file = source.path().and_then(|path| std::path::absolute(path).ok());
    // A pipe such as `/dev/stdin` lies in no project.
    let file = file.filter(|file| file.is_file() && !file.starts_with("/dev"));
    let mut servers = Vec::new();
    for config in values {
        servers.extend(Settings::of(config, file.as_deref()).servers());
    }
    if servers.is_empty() {
        return None;
    }
    tell_apart(&mut servers);
    Some(Configuration { name: source.name().to_owned(), path: source.path.clone(), servers })
}

pub(super) fn names_a_server(config: Json<'_>) -> bool {
    !Settings::of(config, None).servers().is_empty()
}

/// Codex keeps its servers in TOML.
pub(super) fn read_toml(source: &Source) -> Option<Configuration> {
    if !source.text().contains("mcp_servers") {
        return None;
    }
    let config = toml::from_str::<serde_json::Value>(source.text()).ok()?;
    let mut configuration = read(source, [Json::from_value(&Bump::new(), &config)].into_iter())?;
    for written in configuration.servers.iter_mut().filter_map(|server| server.written.as_mut()) {
        written.is_toml = true;
    }
    Some(configuration)
}

/// Several sections may use one name. The later ones become `name-2` and so on, and disabled ones come last.
fn tell_apart(servers: &mut [ConfiguredServer]) {
    let written: FxHashSet<_> = servers.iter().map(|server| server.name.clone()).collect();
    let mut uses = FxHashMap::default();
    let mut in_turn: Vec<_> = servers.iter_mut().collect();
    in_turn.sort_by_key(|server| server.is_disabled);
    for server in in_turn {
        let count = uses.entry(server.name.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            while written.contains(&format!("{}-{count}", server.name)) {
                *count += 1;
            }
            server.name = format!("{}-{count}", server.name);
        }
    }
}

/// One configuration, with what holds for all its servers.
struct Settings<'a> {
    config: Json<'a>,
    /// Its absolute path.
    file: Option<&'a Path>,
    project: Option<PathBuf>,
    input_defaults: Arc<IndexMap<String, Secret>>,
}

impl<'a> Settings<'a> {
    fn of(config: Json<'a>, file: Option<&'a Path>) -> Self {
        let inputs = config.get("inputs").or_else(|| config.get("mcp")?.get("inputs"));
        let mut input_defaults = IndexMap::new();
        for input in inputs.map_or(&[][..], Json::items) {
            if let (Some(id), Some(default)) = (input.text("id"), input.get("default")) {
                input_defaults.insert(id.to_owned(), secret(default));
            }
        }
        Self { config, file, project: file.and_then(workspace::project_of), input_defaults: input_defaults.into() }
    }

    /// The servers at any depth. In a schema, only those at the top are more than an example.
    fn servers(&self) -> Vec<ConfiguredServer> {
        let mut servers = Vec::new();
        let mut read = |section: &Member<'a>| {
            if SECTIONS.contains(&section.key) && section.value.members().iter().any(|entry| is_server(entry.value)) {
                servers.extend(self.section(section));
            }
        };
        if is_schema(self.config) {
            for section in self.config.members() {
                read(section);
            }
        } else {
            self.config.each_member(&mut read);
        }
        servers
    }

    fn section(&self, section: &Member<'a>) -> Vec<ConfiguredServer> {
        let own_project = self.project_around(section);
        let is_elsewhere =
            own_project.is_some_and(|own| std::env::current_dir().is_ok_and(|here| !here.starts_with(own)));
        let mut servers = Vec::new();
        for &Member { key: name, value: entry, .. } in section.value.members() {
            let transport = transport(entry);
            if transport.is_none() && (!entry.is_object() || SECTIONS.contains(&name)) {
                continue;
            }
            let environment = entry.get("env").map_or(&[][..], Json::members);
            servers.push(ConfiguredServer {
                name: name.to_owned(),
                transport,
                is_disabled: is_elsewhere || self.is_disabled(name, entry),
                is_sse: entry.text("type").or(entry.text("transport")) == Some("sse"),
                syntax: self.syntax(section.key),
                workspace: own_project.map(Path::to_owned).or_else(|| self.project.clone()),
                beside: self.file.and_then(Path::parent).map(Path::to_owned),
                env_file: entry.text("envFile").map(Secret::new),
                unset: environment.iter().filter(|own| own.value.is_null()).map(|own| own.key.to_owned()).collect(),
                input_defaults: self.input_defaults.clone(),
                included_tools: INCLUDED_TOOLS.iter().find_map(|key| names(entry, key)),
                excluded_tools: EXCLUDED_TOOLS.iter().filter_map(|key| names(entry, key)).flatten().collect(),
                written: Some(WrittenEntry {
                    key: name.to_owned(),
                    json: Secret::new(entry.to_string()),
                    file: self.file.map(Path::to_owned),
                    is_toml: false,
                }),
            });
        }
        servers
    }

    /// Claude Code keeps the servers of every project in one file, under that project's path.
    fn project_around(&self, section: &Member<'a>) -> Option<&'a Path> {
        let holds_it =
            |project: &&Member| project.value.member(section.key).is_some_and(|own| std::ptr::eq(own, section));
        let project = self.config.get("projects")?.members().iter().find(holds_it)?;
        Some(Path::new(project.key))
    }

    fn is_disabled(&self, name: &str, entry: Json<'_>) -> bool {
        // Gemini CLI lists names under `mcp`.
        let is_in = |list| Some(names(self.config.get("mcp")?, list)?.iter().any(|own| own == name));
        entry.get("disabled").is_some_and(Json::is_true)
            || entry.get("enabled").is_some_and(Json::is_false)
            || is_in("excluded") == Some(true)
            || is_in("allowed") == Some(false)
    }

    fn syntax(&self, section: &str) -> VariableSyntax {
        match section {
            "mcp" => VariableSyntax::Tagged,
            "mcp_servers" => VariableSyntax::HeadersOnly,
            "mcpServers" if !self.file.is_some_and(workspace::leaves_bare_variables) => VariableSyntax::Shell,
            _ => VariableSyntax::Braces,
        }
    }
}

/// The strings of the list under `key`.
fn names(entry: Json<'_>, key: &str) -> Option<Vec<String>> {
    let list = entry.get(key).filter(|list| list.is_array())?;
    Some(list.items().iter().filter_map(|name| name.as_str()).map(str::to_owned).collect())
}

pub(super) fn is_server(entry: Json<'_>) -> bool {
    transport(entry).is_some()
}

fn transport(entry: Json<'_>) -> Option<Transport> {
    command(entry).or_else(|| http(entry))
}

fn command(entry: Json<'_>) -> Option<Transport> {
    let command = entry.get("command")?;
    // Zed used to nest the settings, with the program as `path`.
    let (entry, command) = command.get("path").map_or((entry, command), |path| (command, path));
    // opencode lists the program with its arguments.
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
        headers.push((header, Secret::new(format!("${{{}:-}}", variable.expose()))));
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
