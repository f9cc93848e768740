//! Getting tools from files, texts and servers, off the frame. Each job ends in actions.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::action::{Action, Unread};
use super::awaited::{Awaited, Waiting};
use super::dialog::Dialog;
use super::jobs::{Progress, Stopped, Task, Workers};
use super::live::Live;
use super::loaded::{Loaded, Opened, Use};
use crate::gui::mark::Sign;
use crate::interrupt::Interrupt;
use crate::live::{DEFAULT_TIMEOUT, Orphans, list_servers_watched, list_tools};
use crate::locate::is_known_error;
use crate::text::counted;
use crate::{Catalog, Configuration, ConfiguredServer, Content, Format, LoadError, ReadAs, Server, Targets, Transport};

/// An editor's save is several events, so a refresh waits for the last of them.
const SETTLE: Duration = Duration::from_millis(60);

pub struct Loading {
    workers: Workers,
    /// A new read cancels the one before.
    task: Option<Task<Vec<Action>>>,
    /// What the status bar calls that read.
    activity: String,
    /// The servers that it asks, if it asks any.
    waiting: Option<Waiting>,
}

impl Loading {
    pub fn new(workers: &Workers) -> Self {
        Self { workers: workers.clone(), task: None, activity: String::new(), waiting: None }
    }

    pub fn collect(&mut self) -> Vec<Action> {
        Task::finished(&mut self.task).unwrap_or_default()
    }

    fn start(&mut self, activity: &str, job: impl FnOnce(&Progress) -> Result<Vec<Action>, Stopped> + Send + 'static) {
        self.task = Some(self.workers.spawn(job));
        self.activity = activity.to_owned();
        self.waiting = None;
    }

    pub fn files(&mut self, paths: Vec<PathBuf>, read_as: ReadAs, purpose: Use) {
        let context = self.workers.context().clone();
        self.start("Reading", move |progress| {
            if purpose == Use::Refresh {
                std::thread::sleep(SETTLE);
            }
            Ok(vec![after_reading(Loaded::from_files(paths, read_as, &context, progress)?, purpose)])
        });
    }

    pub fn sample(&mut self, name: &'static str, text: &'static str) {
        self.start("Reading", move |_| {
            Ok(vec![after_reading(Content::from_bytes(name, text.as_bytes()).map(Opened::from), Use::Open)])
        });
    }

    /// A paste is tools, a configuration, a provider's error, or a log with both an error and its tools.
    pub fn paste(&mut self, text: String, known: Targets, has_tools: bool) {
        self.start("Reading", move |_| {
            let content = Content::from_bytes("pasted text", text.as_bytes());
            let is_document = match &content {
                Ok(Content::Tools(catalog)) => catalog.tools().iter().all(|tool| tool.format() != Format::Embedded),
                Ok(Content::Configuration(_)) => true,
                Err(_) => false,
            };
            let is_error = !is_document && is_known_error(&text, &known);
            Ok(match content {
                Ok(content) if !is_error => vec![after_reading(Ok(content.into()), Use::Open)],
                Ok(content) if !has_tools => vec![after_reading(Ok(content.into()), Use::Open), Action::Trace(text)],
                Err(error) if !is_error => vec![Action::Unread(Unread::Paste(text), error.to_string())],
                _ => vec![Action::Trace(text)],
            })
        });
    }

    pub fn profile(&mut self, path: PathBuf, mut known: Targets) {
        self.start("Reading", move |_| {
            Ok(vec![match known.add_file(&path) {
                Ok(target) => Action::ProfileAdded { known, target, path },
                Err(error) => Action::Tell(Sign::Bad, error.to_string()),
            }])
        });
    }

    pub fn typed_server(&mut self, server: Server) {
        self.start(&format!("Asking {} for its tools", server.name), move |progress| {
            if let Transport::Command { folder: Some(folder), .. } = &server.transport
                && !folder.is_dir()
            {
                return Ok(vec![Action::Unread(Unread::TypedServer, format!("{} is no folder", folder.display()))]);
            }
            let _guard = Interrupt::guard(&progress.cancelled);
            let _orphans = Orphans::adopt();
            progress.check()?;
            Ok(vec![match list_tools(&server, DEFAULT_TIMEOUT, &progress.cancelled) {
                Ok(catalog) => Action::Read(Box::new(Loaded::unwatched(catalog)), Use::Open),
                Err(error) => Action::Unread(Unread::TypedServer, error.to_string()),
            }])
        });
    }

    /// Starts these servers of a configuration side by side.
    pub fn servers(&mut self, configuration: Configuration, servers: Vec<ConfiguredServer>) {
        self.ask_servers(Live { servers, ..Live::default() }, ReadAs::Tool, Use::Open, |_| Ok(vec![configuration]));
    }

    /// Starts the same servers again. An entry that has changed meanwhile is shown first, and not started unasked.
    pub fn servers_again(&mut self, live: Live, read_as: ReadAs) {
        self.ask_servers(live, read_as, Use::Reload, |live| {
            let mut configurations = Vec::new();
            for path in live.configurations() {
                match Content::open(path) {
                    Ok(Content::Configuration(now)) if live.agrees_with(&now) => configurations.push(now),
                    other => return Err(Box::new(after_reading(other.map(Opened::from), Use::Reload))),
                }
            }
            Ok(configurations)
        });
    }

    /// `check` gives the servers' configurations, or what to do instead of starting them.
    fn ask_servers(
        &mut self,
        live: Live,
        read_as: ReadAs,
        purpose: Use,
        check: impl FnOnce(&Live) -> Result<Vec<Configuration>, Box<Action>> + Send + 'static,
    ) {
        let activity = match &live.servers[..] {
            [only] => format!("Asking {} for its tools", only.name),
            several => format!("Asking {} for their tools", counted(several.len(), "server")),
        };
        let awaited = Arc::new(Awaited::new(&live.servers));
        let waiting = Waiting(awaited.clone());
        self.start(&activity, move |progress| {
            let configurations = match check(&live) {
                Ok(configurations) => configurations,
                Err(instead) => return Ok(vec![*instead]),
            };
            let listed = list(&live, read_as, &awaited);
            progress.check()?;
            Ok(vec![match listed {
                Ok(catalog) => {
                    let catalog = configurations.iter().fold(catalog, Catalog::started_from);
                    Action::Read(Box::new(Loaded::from_servers(catalog, live, read_as)), purpose)
                }
                Err(cause) => Action::Unread(Unread::Input(purpose), cause),
            }])
        });
        self.waiting = Some(waiting);
    }

    /// The servers that keep the others waiting, once that has taken a noticeable time.
    pub fn awaited_servers(&self) -> Vec<String> {
        match &self.waiting {
            Some(Waiting(awaited)) if awaited.has_any_answer() && self.activity().is_some() => awaited.names(),
            _ => Vec::new(),
        }
    }

    /// Ends the servers that have not answered, so that the tools of the others are shown.
    pub fn stop_waiting(&mut self) {
        self.waiting = None;
    }

    /// What is being read, once that has taken a noticeable time.
    pub fn activity(&self) -> Option<String> {
        self.task.as_ref()?.is_slow(&self.workers).then(|| self.activity.clone())
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn cancel(&mut self) {
        self.task = None;
        self.waiting = None;
    }
}

/// The tools of the files and of the servers that answer, or why there are none.
fn list(live: &Live, read_as: ReadAs, awaited: &Awaited) -> Result<Catalog, String> {
    let mut catalogs = Vec::new();
    for path in &live.files {
        catalogs
            .push(Content::open_as(path, read_as).and_then(Content::into_tools).map_err(|error| error.to_string())?);
    }
    let _guard = Interrupt::guard(&awaited.given_up);
    let _orphans = Orphans::adopt();
    catalogs.push(list_servers_watched(&live.servers, DEFAULT_TIMEOUT, &awaited.given_up, |one| awaited.remove(one)));
    catalogs.extend(live.unseen.iter().cloned().map(Catalog::from));
    let catalog: Catalog = catalogs.into_iter().collect();
    if !catalog.tools().is_empty() {
        return Ok(catalog);
    }
    let failures = catalog.failed_servers().iter().map(|failed| format!("{}: {}", failed.server, failed.details()));
    Err(failures.chain(catalog.notices().iter().cloned()).collect::<Vec<_>>().join("\n"))
}

fn after_reading(opened: Result<Opened, LoadError>, purpose: Use) -> Action {
    let error = match opened {
        Ok(Opened::Tools(loaded)) => return Action::Read(Box::new(loaded), purpose),
        Ok(Opened::Configuration(configuration)) if matches!(purpose, Use::Open | Use::Reload) => {
            return Action::Show(Dialog::Servers { configuration, is_unmasked: false });
        }
        Ok(Opened::Configuration(configuration)) => configuration.into(),
        Err(error) => error,
    };
    Action::Unread(Unread::Input(purpose), error.to_string())
}
