//! The window's state, and the order of a frame.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, Event, Frame, Ui, ViewportCommand};

use super::actions::Action;
use super::command::{COMMANDS, Command};
use super::dialogs::{Dialog, Question};
use super::document::{Document, Loaded};
use super::files::Files;
use super::jobs::{Derived, Workers};
use super::settings::Settings;
use super::theme::{self, colors};
use super::widgets::Mark;
use super::{Launch, bars, compare, dialogs, inspect, overview, start, syntax, tools};
use crate::report::{Cell, Matrix, Problem, Tally};
use crate::{Options, Target, Targets, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Overview,
    Inspect,
    Compare,
}

/// A message under the top bar, with a way to act on it.
pub struct Banner {
    pub mark: Mark,
    pub text: String,
    pub offer: Option<(&'static str, Command)>,
}

/// Every tool on the targets that are shown.
pub struct Survey {
    pub generation: u64,
    pub matrix: Arc<Matrix>,
    pub tallies: Vec<Tally>,
    pub problems: Vec<Problem>,
    /// How many tools are exact everywhere, and how many no target refuses.
    pub intact: [usize; 2],
}

impl Survey {
    pub fn column(&self, target: &Target) -> Option<usize> {
        self.matrix.targets().position(|shown| shown == target)
    }

    pub fn cell(&self, tool: usize, target: &Target) -> Option<&Cell> {
        self.matrix.rows().get(tool)?.get(self.column(target)?)
    }
}

/// What views read, and where they put what the user asked for.
pub struct Scene<'a> {
    pub workers: &'a Workers,
    pub known: &'a Targets,
    pub shown: &'a [Target],
    pub target: &'a Target,
    pub options: &'a Options,
    pub survey: Option<Arc<Survey>>,
    pub actions: &'a mut Vec<Action>,
}

impl Scene<'_> {
    pub fn on_click(&mut self, response: egui::Response, action: impl Into<Action>) {
        if response.clicked() {
            self.actions.push(action.into());
        }
    }

    /// Runs `command` on a click, and names its shortcut on hover.
    pub fn command(&mut self, response: egui::Response, command: Command) {
        let response = response.on_hover_ui(|ui| drop(ui.label(command.hint(ui))));
        self.on_click(response, command);
    }
}

/// The window.
pub struct App {
    pub(super) workers: Workers,
    pub(super) settings: Settings,
    settings_path: Option<PathBuf>,
    pub(super) known: Targets,
    pub(super) shown: Vec<Target>,
    pub(super) target: Target,
    pub(super) options: Options,
    pub(super) document: Option<Document>,
    pub(super) survey: Derived<(u64, Vec<Target>, Options), Survey>,
    pub(super) files: Files,
    pub(super) view: View,
    pub(super) tools: tools::ToolList,
    pub(super) inspect: inspect::Inspect,
    pub(super) overview: overview::Overview,
    pub(super) compare: compare::Compare,
    /// The last is on top.
    pub(super) dialogs: Vec<Dialog>,
    pub(super) banner: Option<Banner>,
    pub(super) may_quit: bool,
    remembered: Derived<Settings, ()>,
}

impl App {
    /// A window that starts on `launch`.
    pub fn new(context: &egui::Context, launch: Launch) -> Self {
        let workers = Workers::new(context);
        let mut files = Files::new(launch.native_dialogs);
        if !launch.files.is_empty() {
            files.open(&workers, launch.files);
        }
        workers.spawn(|_| syntax::warm_up());
        theme::install(context);
        let settings = launch.settings_path.as_deref().map(Settings::read).unwrap_or_default();
        context.set_theme(settings.theme);
        let (given, mut known) = (launch.targets.added().to_vec(), launch.targets);
        let failure = settings.profiles.iter().rev().filter_map(|path| known.add_file(path).err()).last();
        let mut shown: Vec<_> = settings.shown.iter().filter_map(|id| known.get(id).ok()).collect();
        shown = if shown.is_empty() { known.main() } else { shown };
        let remembered = settings.target.as_ref().and_then(|id| shown.iter().find(|target| target.id() == id));
        let target = launch.target.or(remembered.cloned()).unwrap_or_else(|| shown[0].clone());
        let mut app = Self {
            compare: compare::Compare::new(&settings.compared, &known),
            banner: failure.map(|error| Banner { mark: Mark::Bad, text: error.to_string(), offer: None }),
            document: launch.loaded.map(|catalog| Document::new(Loaded::unwatched(catalog), None)),
            settings_path: launch.settings_path,
            options: Options::default(),
            survey: Derived::default(),
            view: View::Inspect,
            tools: tools::ToolList::default(),
            inspect: inspect::Inspect::default(),
            overview: overview::Overview::default(),
            dialogs: Vec::new(),
            may_quit: false,
            remembered: Derived::default(),
            target: target.clone(),
            workers,
            settings,
            known,
            shown,
            files,
        };
        given.iter().chain([&target]).for_each(|target| app.show_target(target));
        app
    }

    /// Whether work is under way whose result will change what is shown.
    pub fn is_busy(&self) -> bool {
        self.workers.is_busy()
    }

    pub(super) fn show_target(&mut self, target: &Target) {
        match self.shown.iter_mut().find(|shown| shown.id() == target.id()) {
            Some(shown) => *shown = target.clone(),
            None => self.shown.push(target.clone()),
        }
    }

    /// Draws one frame.
    pub fn frame(&mut self, ui: &mut Ui) {
        let mut actions = self.input(ui);
        self.collect(&mut actions);
        std::mem::take(&mut actions).into_iter().for_each(|action| self.apply(action));
        self.draw(ui, &mut actions);
        if !actions.is_empty() {
            ui.request_repaint();
        }
        actions.into_iter().for_each(|action| self.apply(action));
        self.document.iter_mut().for_each(|document| document.follow_edits(&self.workers));
    }

    fn input(&mut self, ui: &Ui) -> Vec<Action> {
        let is_free = self.dialogs.is_empty();
        // A dialog reads its own keys.
        let pressed = |command: &Command| (is_free || *command == Command::Quit) && command.is_pressed(ui);
        let mut actions: Vec<Action> = COMMANDS.iter().map(|entry| entry.0).filter(pressed).map(Action::from).collect();
        let is_typing =
            ui.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(ui, id).is_some());
        let closing = ui.input(|input| {
            let pasted = |event: &Event| {
                if let Event::Paste(text) = event {
                    Some(Action::OpenText("pasted text", text.clone().into()))
                } else {
                    None
                }
            };
            actions.extend(input.events.iter().filter(|_| is_free && !is_typing).filter_map(pasted));
            let dropped: Vec<_> = input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
            actions.extend((!dropped.is_empty()).then_some(Action::OpenFiles(dropped)));
            input.viewport().close_requested()
        });
        self.settings.size = (ui.content_rect().size() * ui.zoom_factor()).into();
        if closing && !self.may_quit && self.has_unsaved_edits() {
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialogs.push(Dialog::Question(Question::discard(Action::Quit)));
        }
        actions
    }

    fn collect(&mut self, actions: &mut Vec<Action>) {
        if let Some(crash) = self.workers.take_crash() {
            actions.push(Action::Tell(Mark::Bad, format!("Something went wrong inside toolprism: {crash}")));
        }
        self.files.collect(&self.workers, self.document.as_ref(), actions);
        self.document.iter_mut().for_each(|document| document.follow_edits(&self.workers));
        if let Some(path) = self.settings_path.clone() {
            // The size changes with every frame of a drag, so it waits for the next other change, or the end.
            let settings = self.current_settings();
            self.remembered.update(&self.workers, settings.without_size(), || move |_: &_| drop(settings.write(&path)));
        }
    }

    fn current_settings(&self) -> Settings {
        let ids = |targets: &[Target]| targets.iter().map(|target| target.id().to_owned()).collect();
        let mut settings = self.settings.clone();
        (settings.shown, settings.compared, settings.target) =
            (ids(&self.shown), ids(&self.compare.targets), Some(self.target.id().to_owned()));
        settings
    }

    /// Writes the settings now. A failure loses nothing of the user's, and there is no window left to say it in.
    pub fn remember(&self) {
        self.settings_path.iter().for_each(|path| drop(self.current_settings().write(path)));
    }

    fn update_survey(&mut self) -> Option<Arc<Survey>> {
        let document = self.document.as_ref()?;
        let survey =
            self.survey.update(&self.workers, (document.revision, self.shown.clone(), self.options.clone()), || {
                let (catalog, targets, options, generation) =
                    (document.catalog.clone(), self.shown.clone(), self.options.clone(), document.generation);
                move |progress| {
                    let matrix = Matrix::watched(&catalog, &targets, &options, &progress.done, &progress.cancelled);
                    let count =
                        |holds: fn(&Cell) -> bool| matrix.rows().iter().filter(|row| row.iter().all(holds)).count();
                    let intact = [
                        count(|cell| cell.verdict == Verdict::Exact),
                        count(|cell| cell.as_is != crate::AsIs::Refused),
                    ];
                    Survey {
                        generation,
                        tallies: (0..targets.len()).map(|column| matrix.tally(column)).collect(),
                        problems: matrix.problems(),
                        intact,
                        matrix: Arc::new(matrix),
                    }
                }
            });
        survey.filter(|survey| survey.generation == document.generation && !survey.matrix.rows().is_empty())
    }

    fn draw(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let survey = self.update_survey();
        let mut scene = Scene {
            workers: &self.workers,
            known: &self.known,
            shown: &self.shown,
            target: &self.target,
            options: &self.options,
            survey,
            actions,
        };
        bars::top(ui, &mut scene, self.document.as_ref(), self.view, &self.settings);
        let count = self.document.as_ref().map_or(0, |document| document.catalog.tools().len());
        let work = self.files.activity(ui).or_else(|| bars::converting(ui, self.survey.task(), count));
        bars::status(
            ui,
            &mut scene,
            work,
            self.document.as_ref().filter(|_| self.view == View::Inspect).and_then(|_| self.inspect.status()),
        );
        bars::banner(ui, &mut scene, &mut self.banner);
        CentralPanel::default().frame(Frame::new().fill(colors(ui).canvas)).show(ui, |ui| {
            match (&mut self.document, self.view) {
                (None, _) => start::show(ui, &mut scene, &self.settings.recent),
                (Some(document), View::Overview) => self.overview.show(ui, &mut scene, document, &mut self.tools),
                (Some(document), View::Inspect) => {
                    self.tools.panel(ui, &mut scene, document);
                    self.inspect.show(ui, &mut scene, document);
                }
                (Some(document), View::Compare) => {
                    self.tools.panel(ui, &mut scene, document);
                    self.compare.show(ui, &mut scene, document);
                }
            }
        });
        dialogs::show(ui, &mut scene, &mut self.dialogs, self.document.as_ref());
    }
}
