//! The one place where an action changes the state.

use std::path::PathBuf;

use egui::ViewportCommand;

use super::State;
use super::action::Action;
use super::banner::{Banner, Lasts};
use super::command::{Command, Direction, View};
use super::connect::Connect;
use super::derived::Derived;
use super::dialog::{Dialog, Leaving, ProxyOffers};
use super::document::Document;
use super::export::ExportForm;
use super::inspect::Request;
use super::loaded::Use;
use super::purpose::{Consent, Purpose};
use super::saving::{SaveTo, nothing_saved};
use super::writing::{Destination, Saved, Writing};
use crate::gui::mark::Sign;
use crate::{ReadAs, Target, Targets};

impl State {
    /// Applies what the user asked for, which ends the messages about their last step.
    pub fn apply_asked(&mut self, actions: Vec<Action>) {
        if !actions.is_empty() {
            self.end_step();
        }
        self.apply_all(actions);
    }

    pub fn apply_all(&mut self, actions: Vec<Action>) {
        for action in actions {
            self.apply(action);
        }
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Command(command) => self.run(command),
            Action::OpenFiles(paths) => self.loading.files(paths, ReadAs::Tool, Use::Open),
            Action::OpenSample { name, text } => self.loading.sample(name, text),
            Action::Paste(text) => self.loading.paste(text, self.choices.known.clone(), self.document.is_some()),
            Action::ConnectTo { server, typed } => {
                self.typed_server = typed;
                self.loading.typed_server(server);
            }
            Action::StartServers(configuration, servers) => self.loading.servers(configuration, servers),
            Action::StopWaitingForServers => self.loading.stop_waiting(),
            Action::GoOnWithoutFailedServers => {
                if let Some(document) = &mut self.document {
                    document.forget_failed_servers();
                }
            }
            Action::Read(loaded, purpose) => self.take_in(loaded, purpose),
            Action::Unread(what, cause) => self.tell_unread(what, cause),
            Action::Trace(text) => {
                self.error.text = text;
                self.error.keep_text();
                self.error.lands = true;
            }
            Action::Pick(purpose) => self.pick(purpose),
            Action::Picked { purpose, paths, consent } => self.use_paths(purpose, paths, consent),
            Action::Written { names, edits } => self.note_written(&names, edits),
            Action::ProfileAdded { known, target, path } => self.add_profile(known, target, path),
            Action::SelectTool(index) => self.select_tool(index),
            Action::SelectArgument { tool, origin } => {
                self.select_tool(tool);
                self.inspect.wanted_origin = Some(origin);
            }
            Action::SelectTarget(target) => self.choices.select(target),
            Action::ShowTarget(target) => {
                self.compare.add(&target);
                self.choices.select(target);
            }
            Action::HideTarget(target) => {
                self.compare.targets.retain(|column| column.id() != target.id());
                self.choices.hide(&target);
            }
            Action::SetMembers(members) => {
                self.choices.set_members(&members);
                self.compare.renew(&self.choices);
            }
            Action::Reveal { tool, target, origin } => {
                self.select_tool(tool);
                if let Some(target) = target {
                    self.choices.select(target);
                }
                self.view = View::Inspect;
                self.inspect.wanted_origin = origin;
            }
            Action::ExportFor(target) => self.open_export(vec![target]),
            Action::RememberExport(targets) => self.remembered.note_exported(&targets),
            Action::SetOptions(options) => self.choices.options = options,
            Action::SetTheme(theme) => {
                self.remembered.set_theme(theme);
                self.workers.context().set_theme(theme);
            }
            Action::Show(dialog) => self.dialogs.push(dialog),
            Action::Leave(leaving) => self.leave(leaving),
            Action::SaveAndLeave(leaving) => self.save_and_leave(leaving),
            Action::Write(writing) => self.saving.write(writing),
            Action::Tell(sign, text) => self.tell(Banner::new(sign, text, Lasts::OneStep)),
            Action::Cancel => self.cancel(),
            Action::SurveyAgain => self.survey = Derived::default(),
        }
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::Open => self.pick(Purpose::Open),
            Command::Paste => self.workers.context().send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Connect => self.dialogs.push(Dialog::Connect(Connect::again(self.typed_server.clone()))),
            Command::FindError => {
                self.error.has_focused = false;
                self.dialogs.push(Dialog::FindError);
            }
            Command::ChooseTargets => self.dialogs.push(Dialog::Targets),
            Command::Shortcuts => self.dialogs.push(Dialog::Shortcuts),
            Command::Quit => self.ask_to_leave(Leaving::Quit),
            Command::NextTarget => self.choices.step(Direction::Next),
            Command::PreviousTarget => self.choices.step(Direction::Previous),

            // The rest need open tools.
            _ if self.document.is_none() => {}
            Command::Overview => self.view = View::Overview,
            Command::Inspect => self.view = View::Inspect,
            Command::Compare => self.view = View::Compare,
            Command::Reload => self.reload(),
            Command::Close => self.ask_to_leave(Leaving::Close),
            Command::Save => self.saving.save_edits(SaveTo::Source),
            Command::SaveAs => self.saving.save_edits(SaveTo::Copy),
            Command::Export => self.open_export(self.choices.to_export(&self.remembered.settings().exported)),
            Command::CompareVersion => self.pick(Purpose::Version),
            Command::UseProxy => self.dialogs.push(Dialog::Proxy(ProxyOffers::default())),
            Command::FilterTools => self.tools.wants_focus = true,
            Command::NextTool => self.step_tool(Direction::Next),
            Command::PreviousTool => self.step_tool(Direction::Previous),
            Command::NextChange => self.ask_inspect(Request::Walk(Direction::Next)),
            Command::PreviousChange => self.ask_inspect(Request::Walk(Direction::Previous)),
            Command::Find => self.ask_inspect(Request::Find),
            Command::Edit => self.ask_inspect(Request::Edit),
            Command::TryCall => self.ask_inspect(Request::TryCall),
            Command::CopyDeclaration => self.ask_inspect(Request::CopyDeclaration),
        }
    }

    fn add_profile(&mut self, known: Targets, target: Target, path: PathBuf) {
        if !target.warnings().is_empty() {
            self.banner = Some(Banner::new(Sign::Changed, target.warnings().join("\n"), Lasts::UntilRead));
        }
        self.remembered.add_profile(&path);
        self.choices.add_profile(known, path);
        self.choices.select(target);
        self.compare.renew(&self.choices);
    }

    fn ask_inspect(&mut self, request: Request) {
        self.view = View::Inspect;
        self.inspect.requests.push(request);
    }

    fn pick(&mut self, purpose: Purpose) {
        if matches!(purpose, Purpose::Report(..))
            && let Some(why) = self.document.as_ref().and_then(Document::broken_edit)
        {
            return self.apply(nothing_saved(&why));
        }
        if let Some(stand_in) = self.picking.start(&self.workers, purpose) {
            self.dialogs.push(stand_in);
        }
    }

    fn use_paths(&mut self, purpose: Purpose, paths: Vec<PathBuf>, consent: Consent) {
        let Some(path) = paths.first().cloned() else { return };
        let inputs = self.document.as_ref().map(Document::source_paths).unwrap_or_default();
        let to = Destination { path: path.clone(), consent, inputs };
        match purpose {
            Purpose::Open => self.loading.files(paths, ReadAs::Tool, Use::Open),
            Purpose::Compare | Purpose::Version => {
                let read_as = self.document.as_ref().map(|document| document.read_as).unwrap_or_default();
                self.loading.files(paths, read_as, Use::Compare);
            }
            Purpose::Profile => self.loading.profile(path, self.choices.known.clone()),
            Purpose::SaveAs => {
                let Some(document) = &self.document else { return };
                let (catalog, saved) = (document.catalog.clone(), Saved::of(document, Some(path)));
                self.saving.prepare_and_write(move || Writing::copy(&catalog, saved, to));
            }
            Purpose::Export(exports) => self.saving.prepare_and_write(move || Writing::exports(&exports, to)),
            Purpose::Report(format, survey) => {
                self.saving.prepare_and_write(move || Writing::report(&survey.matrix, format, to));
            }
        }
    }

    fn note_written(&mut self, names: &[String], edits: Option<Saved>) {
        // The export dialog has done its job once its files are written.
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Export));
        self.done = Some(format!("Saved {}", names.join(", ")));
        if let Some(saved) = edits {
            self.go_on_after(saved);
        }
    }

    fn open_export(&mut self, targets: Vec<Target>) {
        let Some(document) = &self.document else { return };
        let form = self.export.get_or_insert_with(|| ExportForm::new(document));
        form.follow(document);
        form.targets = targets;
        form.filtered = self.tools.visible.as_ref().map(|visible| visible.tools.clone()).unwrap_or_default();
        self.dialogs.push(Dialog::Export);
    }

    fn select_tool(&mut self, index: usize) {
        if let Some(document) = &mut self.document {
            document.select(index);
        }
        self.tools.reveal = true;
        self.overview.server_row = None;
        self.inspect.wanted_origin = None;
    }

    fn step_tool(&mut self, direction: Direction) {
        let Some(document) = &self.document else { return };
        if let Some(index) = self.tools.neighbour(document.selected, direction) {
            self.select_tool(index);
        }
    }

    fn cancel(&mut self) {
        if self.loading.is_busy() {
            self.loading.cancel();
            return;
        }
        self.survey.cancel();
        let banner = Banner::new(Sign::Changed, "The overview of all tools was cancelled.", Lasts::UntilSurveyed);
        self.banner = Some(banner.offering("Run again", Action::SurveyAgain));
    }
}
