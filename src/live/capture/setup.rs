//! The variables, switches and files that point a client at the listener, from `assets/capture/setup.toml`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

/// Programs that run the program which is named after their options.
const LAUNCHERS: [&str; 6] = ["env", "node", "npx", "bun", "bunx", "pnpx"];
/// What Windows adds to a program's name.
const EXTENSIONS: [&str; 2] = [".exe", ".cmd"];
/// Hosts that a proxy must not be asked for. Programs differ in which spelling of the variable they read.
const NO_PROXY: [&str; 2] = ["NO_PROXY", "no_proxy"];

/// What a command is given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    variables: IndexMap<String, String>,
    overlays: IndexMap<String, Value>,
    clients: Vec<Client>,
}

/// What one client needs besides.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Client {
    programs: Vec<String>,
    arguments: Vec<String>,
    #[serde(default)]
    variables: IndexMap<String, String>,
    #[serde(default)]
    files: IndexMap<String, String>,
    home: Option<Home>,
}

/// A stand-in for the client's folder in the user's home: links to all that is in it, and a copy of one file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Home {
    /// Tells the client where the home is.
    variable: String,
    folder: String,
    copied: String,
}

/// What the setup's placeholders stand for.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    pub url: &'p str,
    pub scratch: &'p Path,
}

impl Place<'_> {
    fn fill(self, text: &str) -> String {
        text.replace("{url}", self.url).replace("{scratch}", &self.scratch.to_string_lossy())
    }
}

/// The user's command, pointed at the listener. It writes only into the scratch folder.
pub(super) fn command(program: &str, arguments: &[String], place: Place<'_>) -> io::Result<Command> {
    let setup: Setup = toml::from_str(include_str!("../../../assets/capture/setup.toml")).map_err(io::Error::other)?;
    let mut command = Command::new(which::which(program).map_err(io::Error::other)?);
    for (name, value) in &setup.variables {
        command.env(name, place.fill(value));
    }
    for (name, overlay) in &setup.overlays {
        let mut value = json_variable(name)?;
        lay_over(&mut value, overlay, place);
        command.env(name, value.to_string());
    }
    command.envs(NO_PROXY.map(|name| (name, unproxied_hosts())));

    let (name, launching) = launched(program, arguments);
    command.args(&arguments[..launching]);
    if let Some(client) = setup.clients.iter().find(|client| client.programs.contains(&name)) {
        command.args(client.arguments.iter().map(|argument| place.fill(argument)));
        command.envs(client.variables.iter().map(|(name, value)| (name, place.fill(value))));
        for (name, text) in &client.files {
            let text = text.replace("{variables}", &json!(setup.variables).to_string());
            fs::write(place.scratch.join(name), place.fill(&text))?;
        }
        if let Some(home) = &client.home {
            home.mirror(place.scratch)?;
            command.env(&home.variable, place.scratch);
        }
    }
    command.args(&arguments[launching..]);
    Ok(command)
}

/// The name of the program that will run, and how many arguments it takes to launch it: 2 in `npx -y @openai/codex`.
fn launched(program: &str, arguments: &[String]) -> (String, usize) {
    let mut name = bare_name(program);
    let mut launching = 0;
    for (position, word) in arguments.iter().enumerate() {
        if !LAUNCHERS.contains(&name.as_str()) {
            break;
        }
        if !word.starts_with('-') && !word.contains('=') {
            name = bare_name(word);
            launching = position + 1;
        }
    }
    (name, launching)
}

/// Without a folder, a package's scope or a version.
fn bare_name(word: &str) -> String {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase();
    let name = file.split('@').next().unwrap_or(&file);
    EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name).to_owned()
}

/// The user's, and the listener.
fn unproxied_hosts() -> String {
    match NO_PROXY.iter().find_map(|name| env::var(name).ok().filter(|hosts| !hosts.is_empty())) {
        // It means every host only where it stands alone.
        Some(hosts) if hosts == "*" => hosts,
        Some(hosts) => format!("{hosts},127.0.0.1"),
        None => "127.0.0.1".to_owned(),
    }
}

fn json_variable(name: &str) -> io::Result<Value> {
    match env::var(name) {
        Ok(text) if !text.trim().is_empty() => {
            serde_json::from_str(&text).map_err(|error| io::Error::other(format!("{name} is not JSON: {error}")))
        }
        _ => Ok(Value::Null),
    }
}

fn lay_over(value: &mut Value, overlay: &Value, place: Place<'_>) {
    match overlay {
        Value::Object(members) => {
            if !value.is_object() {
                *value = json!({});
            }
            for (key, member) in members {
                lay_over(&mut value[key], member, place);
            }
        }
        Value::String(text) => *value = place.fill(text).into(),
        other => *value = other.clone(),
    }
}

impl Home {
    fn mirror(&self, scratch: &Path) -> io::Result<()> {
        let mirror = scratch.join(&self.folder);
        fs::create_dir(&mirror)?;
        let chosen = env::var_os(&self.variable).filter(|home| !home.is_empty()).map(PathBuf::from);
        let Some(home) = chosen.or_else(env::home_dir) else { return Ok(()) };
        let original = std::path::absolute(home.join(&self.folder))?;
        if !original.is_dir() {
            return Ok(());
        }
        for entry in fs::read_dir(original)? {
            let entry = entry?;
            let twin = mirror.join(entry.file_name());
            if entry.file_name() == *self.copied {
                fs::copy(entry.path(), twin)?;
            } else {
                link(&entry.path(), &twin)?;
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn link(original: &Path, twin: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, twin)
}

/// Links need a privilege on Windows, so files are copied and folders are left out.
#[cfg(not(unix))]
fn link(original: &Path, twin: &Path) -> io::Result<()> {
    if original.is_file() {
        fs::copy(original, twin)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_found_behind_launchers_and_not_among_arguments() {
        for (line, name, launching) in [
            ("/usr/bin/claude -p codex", "claude", 0),
            (r"C:\npm\Codex.CMD exec", "codex", 0),
            ("npx -y @google/gemini-cli@latest -p hi", "gemini-cli", 2),
            ("env A=b node bundle/gemini.js -p hi", "gemini.js", 3),
            ("node agent.js claude", "agent.js", 1),
            ("python3 claude", "python3", 0),
        ] {
            let words: Vec<_> = line.split(' ').map(String::from).collect();
            assert_eq!(launched(&words[0], &words[1..]), (name.to_owned(), launching), "{line}");
        }
    }
}
