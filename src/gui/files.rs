//! Reading, picking and writing files, all off the frame. Each piece of work ends in actions.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rfd::AsyncFileDialog;

use super::actions::{Action, Use};
use super::dialogs::{self, Dialog, Question};
use super::document::{Document, Loaded};
use super::jobs::{Progress, Task, Workers};
use super::widgets::Mark;
use crate::interrupt::Interrupt;
use crate::live::{DEFAULT_TIMEOUT, list_tools};
use crate::report::{Gate, Matrix, Report, ReportFormat};
use crate::{Catalog, Export, LoadError, LoadErrorKind, Server, Targets, Tool, save};

/// Where there is no dialog to show, it "closes" faster than any person could cancel it.
const NO_DIALOG: Duration = Duration::from_millis(400);
/// An editor's save is several events.
const SETTLE: Duration = Duration::from_millis(60);

/// Why a path is asked for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    Compare,
    Profile,
    SaveAs,
    /// One file for each target's id.
    Export(Vec<(String, Arc<Export>)>),
    Report(ReportFormat, Arc<Matrix>),
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open tools",
            Self::Compare => "Open a request to compare",
            Self::Profile => "Open a profile",
            Self::SaveAs => "Save a copy",
            Self::Export(_) => "Save the declarations",
            Self::Report(..) => "Save the report",
        }
    }

    /// `None` where a file is opened.
    pub fn file_name(&self) -> Option<String> {
        match self {
            Self::Open | Self::Compare | Self::Profile => None,
            Self::SaveAs => Some("tools.json".into()),
            Self::Export(files) => Some(if let [(id, _)] = &files[..] {
                format!("tools.{}.json", id.replace(':', "-"))
            } else {
                "tools.json".into()
            }),
            Self::Report(format, _) => Some(format!("toolprism.{}", ["json", "sarif", "md", "html"][*format as usize])),
        }
    }
}

/// Whether the user has agreed to replace what is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    Given,
    NotAsked,
}

/// Files that are ready to be written.
pub struct Writing {
    files: Vec<(PathBuf, Vec<u8>)>,
    /// Why to ask first.
    doubt: Option<String>,
    then: Option<Box<Action>>,
}

#[derive(Default)]
pub struct Files {
    native_dialogs: bool,
    reading: Option<Task<Vec<Action>>>,
    activity: String,
    picking: Option<Task<Vec<Action>>>,
    /// Never cancelled, so that a file is not left half saved.
    writing: Vec<Option<Task<Vec<Action>>>>,
    /// Waits for the last keystroke to be parsed; `true` for a copy.
    wants_save: Option<bool>,
}

fn failed(error: impl std::fmt::Display) -> Vec<Action> {
    vec![Action::Tell(Mark::Bad, format!("{error:#}"))]
}

fn outcome(loaded: Result<Loaded, LoadError>, purpose: Use) -> Vec<Action> {
    match loaded {
        Ok(loaded) => vec![Action::Read(Box::new(loaded), purpose)],
        Err(LoadError { kind: LoadErrorKind::Servers(servers), .. }) if purpose == Use::Open => {
            vec![Action::Show(Dialog::Servers(servers))]
        }
        Err(error) => failed(error),
    }
}

impl Files {
    pub fn new(native_dialogs: bool) -> Self {
        Self { native_dialogs, ..Self::default() }
    }

    fn start(
        &mut self,
        workers: &Workers,
        activity: String,
        work: impl FnOnce(&Progress) -> Vec<Action> + Send + 'static,
    ) {
        (self.reading, self.activity) = (Some(workers.spawn(work)), activity);
    }

    pub fn open(&mut self, workers: &Workers, paths: Vec<PathBuf>) {
        self.read(workers, paths, Use::Open);
    }

    pub fn read(&mut self, workers: &Workers, paths: Vec<PathBuf>, purpose: Use) {
        let context = workers.context().clone();
        self.start(workers, "Reading".into(), move |_| {
            std::thread::sleep(if purpose == Use::Refresh { SETTLE } else { Duration::ZERO });
            outcome(Loaded::from_files(paths, &context), purpose)
        });
    }

    pub fn open_text(&mut self, workers: &Workers, name: &'static str, text: Cow<'static, str>) {
        self.start(workers, "Reading".into(), move |_| {
            outcome(Catalog::from_bytes(name, text.as_bytes()).map(Loaded::unwatched), Use::Open)
        });
    }

    pub fn connect(&mut self, workers: &Workers, server: Server) {
        self.start(workers, format!("Asking {} for its tools", server.name), move |progress| {
            let _guard = Interrupt::guard(&progress.cancelled);
            list_tools(&server, DEFAULT_TIMEOUT, &progress.cancelled)
                .map_or_else(failed, |catalog| outcome(Ok(Loaded::unwatched(catalog)), Use::Open))
        });
    }

    /// What is being read, once that has taken a noticeable time.
    pub fn activity(&self, context: &egui::Context) -> Option<String> {
        self.reading.as_ref().filter(|task| task.is_slow(context)).map(|_| self.activity.clone())
    }

    pub fn cancel(&mut self) -> bool {
        self.reading.take().is_some()
    }

    pub fn collect(&mut self, workers: &Workers, document: Option<&Document>, actions: &mut Vec<Action>) {
        let tasks = [&mut self.reading, &mut self.picking].into_iter().chain(&mut self.writing);
        let before = actions.len();
        actions.extend(tasks.filter_map(Task::finished).flatten());
        self.writing.retain(Option::is_some);
        let Some(document) = document else { return };
        if actions.len() == before
            && self.reading.is_none()
            && self.writing.is_empty()
            && document.take_change_on_disk()
        {
            self.read(workers, document.paths.clone(), Use::Refresh);
        }
        if let Some(as_copy) = self.wants_save.take_if(|_| document.is_parsed()) {
            self.start_saving(workers, document, as_copy, actions);
        }
    }

    /// Shows the system's dialog, or gives the one that asks for a typed path.
    pub fn pick(&mut self, workers: &Workers, purpose: Purpose) -> Option<Dialog> {
        if !self.native_dialogs {
            return Some(Dialog::Path(dialogs::TypedPath::new(purpose)));
        }
        if self.picking.is_some() {
            return None;
        }
        // The dialog is made on this thread, as some systems need, and awaited on another.
        let (dialog, started) = (AsyncFileDialog::new().set_title(purpose.title()), Instant::now());
        let wait: Box<dyn FnOnce() -> Vec<rfd::FileHandle> + Send> = match (purpose.file_name(), &purpose) {
            (Some(name), _) => blocking(dialog.set_file_name(name).save_file(), Vec::from_iter),
            (None, Purpose::Open) => blocking(dialog.pick_files(), Option::unwrap_or_default),
            (None, _) => blocking(dialog.pick_file(), Vec::from_iter),
        };
        self.picking =
            Some(workers.spawn(move |_| match wait().iter().map(|file| file.path().to_owned()).collect::<Vec<_>>() {
                paths if !paths.is_empty() => vec![Action::Picked(purpose, paths, Consent::Given)],
                _ if started.elapsed() < NO_DIALOG => {
                    vec![Action::Show(Dialog::Path(dialogs::TypedPath::new(purpose)))]
                }
                _ => Vec::new(),
            }));
        None
    }

    pub fn picked(
        &mut self,
        workers: &Workers,
        purpose: Purpose,
        paths: Vec<PathBuf>,
        consent: Consent,
        document: Option<&Document>,
        known: &Targets,
    ) {
        let Some(path) = paths.first().cloned() else { return };
        let inputs = document.map(Document::source_paths).unwrap_or_default();
        let prepare: Box<dyn FnOnce() -> Result<Writing> + Send> = match purpose {
            Purpose::Open => return self.open(workers, paths),
            Purpose::Compare => return self.read(workers, paths, Use::Compare),
            Purpose::Profile => {
                let mut known = known.clone();
                return self.start(workers, "Reading".into(), move |_| {
                    known
                        .add_file(&path)
                        .map_or_else(failed, |target| vec![Action::ProfileAdded(known.clone(), target, path.clone())])
                });
            }
            Purpose::SaveAs => {
                let Some((catalog, generation, texts)) =
                    document.map(|document| (document.catalog.clone(), document.generation, document.texts()))
                else {
                    return;
                };
                let then = Action::Saved { generation, texts, copy: Some(path.clone()) };
                Box::new(move || {
                    Writing::new(vec![(path, catalog.to_mcp().into_bytes())], &inputs, consent, Some(then))
                })
            }
            Purpose::Export(exports) => Box::new(move || {
                let named = |id: &str| {
                    if exports.len() == 1 {
                        path.clone()
                    } else {
                        path.with_extension(format!("{}.json", id.replace(':', "-")))
                    }
                };
                let files = exports.iter().map(|(id, export)| (named(id), export.json.clone())).collect();
                Writing::new(files, &inputs, if exports.len() == 1 { consent } else { Consent::NotAsked }, None)
            }),
            Purpose::Report(format, matrix) => Box::new(move || {
                let mut bytes = Vec::new();
                Report { matrix: &matrix, gate: &Gate::default(), tokens: false }.write(format, &mut bytes)?;
                Writing::new(vec![(path, bytes)], &inputs, consent, None)
            }),
        };
        self.writing.push(Some(workers.spawn(|_| prepare().map_or_else(failed, Writing::finish))));
    }

    pub fn write(&mut self, workers: &Workers, writing: Writing) {
        self.writing.push(Some(workers.spawn(|_| Writing { doubt: None, ..writing }.finish())));
    }

    pub fn save(&mut self, as_copy: bool) {
        self.wants_save = Some(as_copy);
    }

    fn start_saving(&mut self, workers: &Workers, document: &Document, as_copy: bool, actions: &mut Vec<Action>) {
        if let Some((index, error)) =
            document.edits.iter().find_map(|(index, edit)| Some((*index, edit.error.as_ref()?)))
        {
            actions.push(Action::Tell(
                Mark::Bad,
                format!("Nothing was saved: the schema of {} {}.", document.catalog.tools()[index].name(), error.kind),
            ));
        } else if as_copy {
            actions.push(Action::Pick(Purpose::SaveAs));
        } else if document.has_unsaved_edits() {
            let (edited, then) = (
                document.edited_tools(),
                Action::Saved { generation: document.generation, texts: document.texts(), copy: None },
            );
            self.writing.push(Some(workers.spawn(move |_| {
                in_place(&edited, then).map_or_else(|| vec![Action::Pick(Purpose::SaveAs)], Writing::finish)
            })));
        }
    }
}

fn blocking<T: 'static>(
    future: impl Future<Output = T> + Send + 'static,
    files: fn(T) -> Vec<rfd::FileHandle>,
) -> Box<dyn FnOnce() -> Vec<rfd::FileHandle> + Send> {
    Box::new(move || files(pollster::block_on(future)))
}

/// The edited files with only those schemas replaced; `None` where a source can only be edited as a copy.
fn in_place(edited: &[Tool], then: Action) -> Option<Writing> {
    let mut writing = Writing { files: Vec::new(), doubt: None, then: Some(Box::new(then)) };
    let path_of = |tool: &Tool| tool.base().and_then(|base| base.source().path()).map(Path::to_owned);
    for same_file in edited.chunk_by(|a, b| path_of(a) == path_of(b)) {
        let path = path_of(&same_file[0])?;
        let on_disk = std::fs::read(&path).unwrap_or_default();
        if encoding_rs::UTF_8.decode(&on_disk).0 != same_file[0].base()?.source().text() {
            writing.doubt =
                Some(format!("{} changed on disk after it was opened. Saving would undo that change.", path.display()));
        }
        writing.files.push((path, Catalog::file_with_edits(same_file)?.into_bytes()));
    }
    Some(writing)
}

impl Writing {
    fn new(files: Vec<(PathBuf, Vec<u8>)>, inputs: &[PathBuf], consent: Consent, then: Option<Action>) -> Result<Self> {
        for (path, _) in &files {
            save::spare_inputs(path, inputs.iter().map(PathBuf::as_path))?;
            if path.is_dir() {
                bail!("{} is a folder", path.display());
            }
        }
        let existing = files.iter().find(|(path, _)| consent == Consent::NotAsked && path.exists());
        Ok(Self {
            doubt: existing.map(|(path, _)| format!("{} already exists.", path.display())),
            files,
            then: then.map(Box::new),
        })
    }

    fn finish(self) -> Vec<Action> {
        if let Some(doubt) = self.doubt.clone() {
            return vec![Action::Show(Dialog::Question(Question::new(
                "Replace the file?",
                doubt,
                "Replace",
                Action::Write(self),
            )))];
        }
        if let Err(error) =
            self.files.iter().try_for_each(|(path, bytes)| save::atomically(path, |out| out.write_all(bytes)))
        {
            return failed(error);
        }
        let names: Vec<_> = self.files.iter().map(|(path, _)| path.display().to_string()).collect();
        [Action::Tell(Mark::Good, format!("Saved {}", names.join(", ")))]
            .into_iter()
            .chain(self.then.map(|then| *then))
            .collect()
    }
}
