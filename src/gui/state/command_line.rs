//! An export as the `toolprism convert` command that writes the same bytes.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::choices::ids;
use super::derived::Shared;
use super::document::Document;
use super::live::{Live, configuration_of};
use super::purpose::{export_extension, plan_path};
use super::tools::full_name;
use crate::live::masked_command;
use crate::load::MASK;
use crate::shell::Shell;
use crate::text::printable;
use crate::{Catalog, Export, ExportOptions, Options, ReadAs, Secret, Target, Targets, Transport};

/// Why no command does what was chosen. Each reads on from "There is no command for this:".
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NoCommand {
    #[error("a tool that is chosen has the name of one that is not")]
    SharedName,
    #[error("a name or a path holds a control character")]
    ControlCharacter,
    #[error("the servers start in different folders")]
    SeveralFolders,
    #[error("a value has a double quote or ends in a backslash, which not every PowerShell passes on")]
    Unquotable,
}

/// What a command does about the arguments, variables, address and headers of a server that is in no file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Secrets {
    #[default]
    Masked,
    Written,
}

/// Where a command gets the open tools and the user's own targets.
#[derive(Clone, PartialEq)]
pub struct Inputs {
    files: Vec<PathBuf>,
    read_as: ReadAs,
    live: Option<Shared<Live>>,
    profiles: Vec<PathBuf>,
    secrets: Secrets,
}

/// One target's export.
pub struct Convert<'a> {
    pub target: &'a Target,
    pub options: &'a Options,
    pub export_options: &'a ExportOptions,
    pub export: &'a Export,
    pub with_plan: bool,
}

/// Whether a command has to spell out how a server is reached.
pub fn has_typed_server(document: &Document) -> bool {
    document.live.as_ref().is_some_and(|live| live.servers.iter().any(|server| configuration_of(server).is_none()))
}

impl Inputs {
    pub fn new(document: &Document, profiles: &[PathBuf], secrets: Secrets) -> Self {
        Self {
            files: document.paths.clone(),
            read_as: document.read_as,
            live: document.live.clone(),
            profiles: profiles.to_vec(),
            secrets,
        }
    }

    /// One line for the system's shell. Tools that were pasted or captured are read from standard input.
    pub fn command(&self, catalog: &Catalog, convert: &Convert<'_>) -> Result<String, NoCommand> {
        let mut words = vec!["toolprism".to_owned(), "convert".to_owned()];
        words.extend(self.input_words());
        if self.read_as == ReadAs::Response {
            words.extend(option("--as", "response".into()));
        }
        words.extend(self.target_words(convert.target));
        words.extend(option_words(convert));
        for name in tool_names(catalog, convert)? {
            words.extend(option("--tool", name));
        }
        let output = PathBuf::from(format!("tools.{}", export_extension(convert.target)));
        words.extend(option("-o", output.display().to_string()));
        if convert.with_plan {
            words.extend(option("--restore-plan", plan_path(&output).display().to_string()));
        }
        let folder = self.folder()?.map(whole);
        let line = Shell::USUAL.line(folder.as_deref(), &words).ok_or(NoCommand::Unquotable)?;
        if printable(&line) == line { Ok(line) } else { Err(NoCommand::ControlCharacter) }
    }

    fn input_words(&self) -> Vec<String> {
        let Some(live) = &self.live else {
            return if self.files.is_empty() { vec!["-".into()] } else { self.files.iter().map(whole).collect() };
        };
        let mut words: Vec<_> = live.files.iter().chain(live.configurations()).map(whole).collect();
        for server in &live.servers {
            if configuration_of(server).is_some() {
                words.extend(option("--server", server.name.clone()));
            } else if let Some(transport) = &server.transport {
                words.extend(self.server_words(transport));
            }
        }
        words
    }

    fn server_words(&self, transport: &Transport) -> Vec<String> {
        let is_masked = self.secrets == Secrets::Masked;
        let value = |secret: &Secret| if is_masked { MASK.to_owned() } else { secret.expose().to_owned() };
        match transport {
            Transport::Command { program, arguments, environment, .. } => {
                let mut command = vec![program.clone()];
                command.extend(arguments.iter().map(|argument| argument.expose().to_owned()));
                if is_masked {
                    command = masked_command(&command);
                }
                let quote = |word: &str| Shell::USUAL.quote_for_mcp(word);
                let variables = environment.iter().map(|(name, secret)| format!("{name}={}", quote(&value(secret))));
                let words: Vec<_> = variables.chain(command.iter().map(|word| quote(word))).collect();
                option("--mcp", words.join(" "))
            }
            Transport::Http { url, headers } => {
                let url = if is_masked { format!("{}/{MASK}", transport.label()) } else { value(url) };
                let mut words = option("--mcp-url", url);
                for (name, secret) in headers {
                    words.extend(option("--header", format!("{name}: {}", value(secret))));
                }
                words
            }
        }
    }

    /// The working folder of the servers that are spelled out.
    fn folder(&self) -> Result<Option<&PathBuf>, NoCommand> {
        let mut folders = IndexSet::new();
        for server in self.live.iter().flat_map(|live| &live.servers) {
            if let (None, Some(Transport::Command { folder, .. })) = (configuration_of(server), &server.transport) {
                folders.insert(folder.as_ref());
            }
        }
        if folders.len() > 1 { Err(NoCommand::SeveralFolders) } else { Ok(folders.pop().flatten()) }
    }

    fn target_words(&self, target: &Target) -> Vec<String> {
        let members = ids(target.members());
        let mut words = option("--to", target.id().to_owned());
        if Targets::default().get(target.id()).is_ok_and(|usual| ids(usual.members()) != members) {
            words.extend(option("--for", members.join(",")));
        }
        // A profile may replace a built-in target, or one that a route leads to.
        for profile in &self.profiles {
            words.extend(option("--profile", whole(profile)));
        }
        words
    }
}

fn option_words(Convert { options, export_options, .. }: &Convert<'_>) -> Vec<String> {
    let flags = [
        (options.cautious, "--cautious"),
        (options.json_text, "--json-text"),
        (export_options.compact, "--compact"),
        (export_options.allow_over_limit, "--allow-over-limit"),
    ];
    let mut words: Vec<_> = flags.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned()).collect();
    if let Some(rounds) = options.unroll {
        words.extend(option("--unroll", rounds.to_string()));
    }
    if options.non_strict {
        words.extend(option("--rejected", "non-strict".into()));
    } else if export_options.skip_rejected {
        words.extend(option("--rejected", "skip".into()));
    }
    words
}

/// The tools to name; none where the command takes all.
fn tool_names(catalog: &Catalog, convert: &Convert<'_>) -> Result<IndexSet<String>, NoCommand> {
    let tools = catalog.tools();
    // `--rejected` takes one value, so with `non-strict` the tools that stay rejected are left out by name.
    let chosen: Vec<_> = if convert.options.non_strict && convert.export_options.skip_rejected {
        convert.export.written.iter().map(|conversion| conversion.index()).collect()
    } else {
        convert.export_options.tools.clone().unwrap_or_default()
    };
    if chosen.is_empty() || chosen.len() == tools.len() {
        return Ok(IndexSet::new());
    }
    let name = |index: usize| match tools[index].namespace() {
        Some(namespace) => format!("{namespace}.{}", tools[index].name()),
        None => full_name(catalog, &tools[index]),
    };
    let names: IndexSet<_> = chosen.iter().copied().map(name).collect();
    let chosen: FxHashSet<_> = chosen.into_iter().collect();
    let mut others = (0..tools.len()).filter(|index| !chosen.contains(index));
    if others.any(|index| names.contains(&name(index)) || names.contains(tools[index].name())) {
        return Err(NoCommand::SharedName);
    }
    Ok(names)
}

/// A value that looks like a flag is joined to its own.
fn option(flag: &str, value: String) -> Vec<String> {
    if value.starts_with('-') { vec![format!("{flag}={value}")] } else { vec![flag.to_owned(), value] }
}

/// A path that holds in any folder.
fn whole(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    std::path::absolute(path).as_deref().unwrap_or(path).display().to_string()
}
