//! Fills in the variables of a configured server, as its client does.

use std::io::Read;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use indexmap::IndexSet;

use super::env_file;
use super::failure::Failure;
use crate::load::{ConfiguredServer, Secret, Transport, VariableSyntax};

/// The most that is read of a file of variables, or of one value. No system starts a program with much more.
const LARGEST_FILE: u64 = 1 << 20;

/// A server that is ready to be started.
pub(super) struct Filled {
    pub transport: Transport,
    /// What was filled in. A server may echo one of these without the text around it.
    pub values: Vec<Secret>,
    /// Variables that are not set, and that the client goes on without.
    pub missing: IndexSet<String>,
}

pub(super) fn filled_in(server: &ConfiguredServer, transport: &Transport) -> Result<Filled, Failure> {
    let workspace = server.workspace.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_else(|| ".".into());
    let mut filler = Filler { server, workspace, values: Vec::new(), missing: IndexSet::new() };
    let transport = filler.transport(transport)?;
    Ok(Filled { transport, values: filler.values, missing: filler.missing })
}

/// What a piece of a value stands for.
enum Reference<'t> {
    /// `${…}`.
    Braced(&'t str),
    /// `$NAME`.
    Bare(&'t str),
    /// `{env:NAME}`.
    Env(&'t str),
    /// `{file:PATH}`.
    File(&'t str),
}

impl<'t> Reference<'t> {
    /// The reference that `text` starts with, and the text after it.
    fn starting(text: &'t str, syntax: VariableSyntax) -> Option<(Self, &'t str)> {
        let enclosed = |opening: &str, kind: fn(&'t str) -> Self| {
            let (inside, after) = text.strip_prefix(opening)?.split_once('}')?;
            Some((kind(inside), after))
        };
        let bare = || {
            let rest = text.strip_prefix('$')?;
            let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
            name.starts_with(|c: char| !c.is_ascii_digit()).then_some((Self::Bare(name), after))
        };
        match syntax {
            VariableSyntax::Braces => enclosed("${", Self::Braced),
            VariableSyntax::Shell => enclosed("${", Self::Braced).or_else(bare),
            VariableSyntax::Tagged => enclosed("{env:", Self::Env).or_else(|| enclosed("{file:", Self::File)),
            VariableSyntax::HeadersOnly => None,
        }
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Fills in one server's values, and remembers what it used.
struct Filler<'s> {
    server: &'s ConfiguredServer,
    workspace: PathBuf,
    values: Vec<Secret>,
    missing: IndexSet<String>,
}

impl Filler<'_> {
    fn transport(&mut self, transport: &Transport) -> Result<Transport, Failure> {
        Ok(match transport {
            Transport::Command { program, arguments, environment, folder } => Transport::Command {
                program: self.text(program)?,
                arguments: arguments.iter().map(|argument| self.secret(argument)).collect::<Result<_, _>>()?,
                environment: self.environment(environment)?,
                folder: Some(self.folder(folder.as_deref())?),
            },
            Transport::Http { url, headers } => {
                Transport::Http { url: self.secret(url)?, headers: self.headers(headers)? }
            }
        })
    }

    /// The variables of its `envFile`, and then the entry's own, which win.
    fn environment(&mut self, own: &[(String, Secret)]) -> Result<Vec<(String, Secret)>, Failure> {
        let mut environment = Vec::new();
        if let Some(file) = &self.server.env_file {
            let file = self.text(file.expose())?;
            let text = read(&path_from(&self.workspace, &file));
            environment =
                env_file::variables(&text.map_err(|error| Failure::quoting("its envFile cannot be read", &error))?);
        }
        for (name, value) in own {
            environment.push((name.clone(), self.secret(value)?));
        }
        Ok(environment)
    }

    fn folder(&mut self, written: Option<&Path>) -> Result<PathBuf, Failure> {
        let Some(written) = written else { return Ok(self.workspace.clone()) };
        let folder = match written.to_str() {
            Some(text) => {
                let filled = self.text(text)?;
                path_from(&self.workspace, &filled)
            }
            None => self.workspace.join(written),
        };
        // The system would say that the program is missing.
        if folder.is_dir() { Ok(folder) } else { Err(Failure::new("its cwd is not a folder")) }
    }

    fn headers(&mut self, written: &[(String, Secret)]) -> Result<Vec<(String, Secret)>, Failure> {
        let is_codex = self.server.syntax == VariableSyntax::HeadersOnly;
        let syntax = if is_codex { VariableSyntax::Braces } else { self.server.syntax };
        let mut headers = Vec::new();
        for (name, value) in written {
            let value = self.text_in(syntax, value.expose())?;
            // Codex sends no header whose variable is not set.
            if !(is_codex && value.is_empty()) {
                headers.push((name.clone(), Secret::new(value)));
            }
        }
        Ok(headers)
    }

    fn secret(&mut self, secret: &Secret) -> Result<Secret, Failure> {
        self.text(secret.expose()).map(Secret::new)
    }

    fn text(&mut self, text: &str) -> Result<String, Failure> {
        self.text_in(self.server.syntax, text)
    }

    fn text_in(&mut self, syntax: VariableSyntax, mut rest: &str) -> Result<String, Failure> {
        let mut filled = String::new();
        while let Some(first) = rest.chars().next() {
            if let Some((reference, after)) = Reference::starting(rest, syntax)
                && let Some(value) = self.value_of(reference)?
            {
                filled += &value;
                rest = after;
            } else {
                filled.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        Ok(filled)
    }

    /// `None` where the reference stays as written.
    fn value_of(&mut self, reference: Reference<'_>) -> Result<Option<String>, Failure> {
        let value = match reference {
            Reference::Braced(inside) => match self.predefined(inside) {
                Some(place) => return Ok(Some(place)),
                None => self.braced(inside)?,
            },
            // Where it is not set, it may as well be a part of a password, so it is never named.
            Reference::Bare(name) => match std::env::var(name) {
                Ok(value) => value,
                Err(_) => return Ok(None),
            },
            Reference::Env(name) => std::env::var(name).unwrap_or_else(|_| {
                self.missing.insert(name.to_owned());
                String::new()
            }),
            Reference::File(path) => {
                let text = read(&path_from(self.server.beside.as_ref().unwrap_or(&self.workspace), path));
                text.map_err(|error| Failure::quoting("a {file:…} of its configuration cannot be read", &error))?
                    .trim()
                    .to_owned()
            }
        };
        self.values.push(Secret::new(&value));
        Ok(Some(value))
    }

    /// The variables that VS Code and Cursor define themselves.
    fn predefined(&self, name: &str) -> Option<String> {
        match name {
            "workspaceFolder" | "workspaceRoot" => Some(self.workspace.display().to_string()),
            "workspaceFolderBasename" => Some(self.workspace.file_name()?.display().to_string()),
            "userHome" => Some(std::env::home_dir()?.display().to_string()),
            "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.to_owned()),
            _ => None,
        }
    }

    /// `NAME`, `env:NAME`, `NAME:-default` or `input:ID`.
    fn braced(&self, inside: &str) -> Result<String, Failure> {
        if let Some(id) = inside.strip_prefix("input:") {
            return self.input(id);
        }
        let (name, default) = match inside.split_once(":-") {
            Some((name, default)) => (name, Some(default.to_owned())),
            None => (inside, None),
        };
        let name = name.strip_prefix("env:").unwrap_or(name);
        let value = std::env::var(name).ok().or(default);
        value.ok_or_else(|| Failure::new(format!("its configuration needs the variable {name}, which is not set")))
    }

    /// VS Code asks the user for these. Here a variable answers, or else the suggestion does.
    fn input(&self, id: &str) -> Result<String, Failure> {
        let variable = format!("INPUT_{}", id.to_ascii_uppercase().replace(|c| !is_in_name(c), "_"));
        let default = self.server.input_defaults.get(id).map(|default| default.expose().to_owned());
        std::env::var(&variable).ok().or(default).ok_or_else(|| {
            Failure::new(format!("its configuration asks for the input {id}; give it in the variable {variable}"))
        })
    }
}

/// A path that starts at `folder`, unless it is absolute or starts with `~`.
fn path_from(folder: &Path, path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(in_home), Some(home)) => home.join(in_home),
        _ => folder.join(path),
    }
}

fn read(path: &Path) -> std::io::Result<String> {
    let mut text = String::new();
    std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_string(&mut text)?;
    if text.len() as u64 > LARGEST_FILE { Err(std::io::ErrorKind::FileTooLarge.into()) } else { Ok(text) }
}
