//! What the user can ask for, and the one place where that changes the window's state.

use std::borrow::Cow;
use std::path::PathBuf;

use egui::ViewportCommand;

use super::app::{App, Banner, View};
use super::command::Command;
use super::dialogs::{self, Dialog, Question};
use super::document::{Document, Loaded};
use super::files::{Consent, Purpose, Writing};
use super::settings::{Settings, Theme};
use super::widgets::Mark;
use crate::{Catalog, Options, Origin, Server, Target, Targets};

/// What newly read tools are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Open,
    /// The open files changed on disk.
    Refresh,
    Compare,
}

pub enum Action {
    Command(Command),
    OpenFiles(Vec<PathBuf>),
    OpenText(&'static str, Cow<'static, str>),
    ConnectTo(Server),
    Read(Box<Loaded>, Use),
    /// Puts these tools in place of the open ones, whatever was edited.
    Replace(Option<Box<Loaded>>),
    CompareWith(Catalog),
    Pick(Purpose),
    Picked(Purpose, Vec<PathBuf>, Consent),
    Write(Writing),
    Saved {
        generation: u64,
        texts: Vec<(usize, String)>,
        copy: Option<PathBuf>,
    },
    ProfileAdded(Targets, Target, PathBuf),
    SelectTool(usize),
    SelectTarget(Target),
    ShowTarget(Target, bool),
    /// Opens Inspect on a tool and target, at an input node.
    Reveal(usize, Option<Target>, Option<Origin>),
    SetOptions(Options),
    SetTheme(Theme),
    Show(Dialog),
    Tell(Mark, String),
    Cancel,
    Quit,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl App {
    pub(super) fn apply(&mut self, action: Action) {
        match action {
            Action::Command(command) => self.command(command),
            Action::OpenFiles(paths) => self.files.open(&self.workers, paths),
            Action::OpenText(name, text) => self.files.open_text(&self.workers, name, text),
            Action::ConnectTo(server) => self.files.connect(&self.workers, server),
            Action::Read(loaded, Use::Compare) => self.apply(Action::CompareWith(loaded.catalog)),
            Action::Read(_, Use::Refresh) if self.has_unsaved_edits() => {
                let text = "The file changed on disk. Your unsaved edits are still here.".to_owned();
                self.banner = Some(Banner { mark: Mark::Changed, text, offer: Some(("Reload", Command::Reload)) });
            }
            Action::Read(loaded, _) => self.unless_unsaved(Action::Replace(Some(loaded))),
            Action::Replace(loaded) => self.replace(loaded),
            Action::CompareWith(catalog) => (self.compare.other, self.view) = (Some(catalog.into()), View::Compare),
            Action::Pick(purpose) => self.dialogs.extend(self.files.pick(&self.workers, purpose)),
            Action::Picked(purpose, paths, consent) => {
                self.files.picked(&self.workers, purpose, paths, consent, self.document.as_ref(), &self.known)
            }
            Action::Write(writing) => self.files.write(&self.workers, writing),
            Action::Saved { generation, texts, copy } => {
                self.document
                    .iter_mut()
                    .filter(|document| document.generation == generation)
                    .for_each(|document| document.mark_saved(texts.clone()));
                let paths =
                    copy.map(|copy| vec![copy]).or(self.document.as_ref().map(|document| document.paths.clone()));
                paths.into_iter().for_each(|paths| self.files.read(&self.workers, paths, Use::Refresh));
            }
            Action::ProfileAdded(known, target, path) => {
                self.known = known;
                Settings::add_path(&mut self.settings.profiles, &path);
                self.apply(Action::SelectTarget(target));
            }
            Action::SelectTool(index) => {
                self.document
                    .iter_mut()
                    .filter(|document| index < document.catalog.tools().len())
                    .for_each(|document| document.selected = index);
                self.tools.reveal = true;
            }
            Action::SelectTarget(target) => {
                self.show_target(&target);
                self.target = target;
            }
            Action::ShowTarget(target, true) => self.show_target(&target),
            Action::ShowTarget(target, false) if self.shown.len() > 1 => {
                self.shown.retain(|shown| shown.id() != target.id());
                self.target = if self.target.id() == target.id() { self.shown[0].clone() } else { self.target.clone() };
            }
            Action::ShowTarget(..) => {}
            Action::Reveal(index, target, origin) => {
                self.apply(Action::SelectTool(index));
                target.into_iter().for_each(|target| self.apply(Action::SelectTarget(target)));
                (self.view, self.inspect.wanted_origin) = (View::Inspect, origin);
            }
            Action::SetOptions(options) => self.options = options,
            Action::SetTheme(theme) => {
                self.settings.theme = theme;
                self.workers.context().set_theme(theme);
            }
            Action::Show(dialog) => self.dialogs.push(dialog),
            Action::Tell(mark, text) => {
                // The export dialog has done its job once its file is written.
                self.dialogs.retain(|dialog| mark != Mark::Good || !matches!(dialog, Dialog::Export(_)));
                match self.dialogs.is_empty() || mark == Mark::Good {
                    true => self.banner = Some(Banner { mark, text, offer: None }),
                    false => self.dialogs.push(Dialog::Message(text)),
                }
            }
            Action::Cancel => {
                if !self.files.cancel() {
                    self.survey.task().inspect(|task| task.cancel());
                    self.banner = Some(Banner {
                        mark: Mark::Changed,
                        text: "The overview of all tools was cancelled.".into(),
                        offer: Some(("Run again", Command::Reload)),
                    });
                }
            }
            Action::Quit => {
                self.may_quit = true;
                self.workers.context().send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.document.as_ref().is_some_and(Document::has_unsaved_edits)
    }

    fn unless_unsaved(&mut self, action: Action) {
        if self.has_unsaved_edits() {
            self.dialogs.push(Dialog::Question(Question::discard(action)))
        } else {
            self.apply(action)
        }
    }

    fn replace(&mut self, loaded: Option<Box<Loaded>>) {
        let is_same = |document: &&Document| {
            loaded.as_ref().is_some_and(|loaded| !loaded.paths.is_empty() && loaded.paths == document.paths)
        };
        let before = self.document.as_ref().filter(is_same);
        if before.is_none() {
            (self.tools, self.inspect, self.overview, self.compare.other) = Default::default();
        }
        let notices = loaded.as_ref().map_or(&[][..], |loaded| loaded.catalog.notices());
        let more = if notices.len() > 1 { format!(" (and {} more)", notices.len() - 1) } else { String::new() };
        let notice =
            notices.first().map(|first| Banner { mark: Mark::Changed, text: format!("{first}{more}"), offer: None });
        self.banner = notice.or(self.banner.take().filter(|banner| before.is_some() && banner.mark == Mark::Good));
        self.document = loaded.map(|loaded| Document::new(*loaded, before));
        self.document
            .iter()
            .flat_map(|document| document.paths.iter().rev())
            .for_each(|path| self.settings.add_recent(path));
    }

    fn command(&mut self, command: Command) {
        match command {
            Command::Open => self.apply(Action::Pick(Purpose::Open)),
            Command::Paste => self.workers.context().send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Connect => self.dialogs.push(Dialog::Connect(dialogs::Connect::default())),
            Command::ChooseTargets => self.dialogs.push(Dialog::Targets),
            Command::Shortcuts => self.dialogs.push(Dialog::Shortcuts),
            Command::Quit => self.unless_unsaved(Action::Quit),
            Command::NextTarget | Command::PreviousTarget => {
                let at = self.shown.iter().position(|target| *target == self.target).unwrap_or(0);
                self.target = self.shown
                    [(at + if command == Command::NextTarget { 1 } else { self.shown.len() - 1 }) % self.shown.len()]
                .clone();
            }
            _ => self.document_command(command),
        }
    }

    fn document_command(&mut self, command: Command) {
        let Some(document) = &self.document else { return };
        match command {
            Command::Overview => self.view = View::Overview,
            Command::Inspect => self.view = View::Inspect,
            Command::Compare => self.view = View::Compare,
            Command::Reload if document.paths.is_empty() => self.survey = Default::default(),
            Command::Reload => self.files.open(&self.workers, document.paths.clone()),
            Command::Close => self.unless_unsaved(Action::Replace(None)),
            Command::Save | Command::SaveAs => {
                self.files.save(command == Command::SaveAs);
                self.workers.context().request_repaint();
            }
            Command::Export => self.dialogs.push(Dialog::Export(Box::new(dialogs::Export::new(
                &self.target,
                document,
                &self.tools.visible,
            )))),
            Command::FindError => self.dialogs.push(Dialog::FindError(Box::default())),
            Command::FilterTools => self.tools.wants_focus = true,
            Command::NextTool | Command::PreviousTool => {
                let at = self.tools.visible.iter().position(|index| *index == document.selected);
                let to =
                    at.map_or(Some(0), |at| at.checked_add_signed(if command == Command::NextTool { 1 } else { -1 }));
                to.and_then(|to| self.tools.visible.get(to).copied())
                    .into_iter()
                    .for_each(|index| self.apply(Action::SelectTool(index)));
            }
            _ => {
                self.view = View::Inspect;
                self.inspect.commands.push(command);
            }
        }
    }
}
