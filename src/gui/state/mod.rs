//! All that the window knows, and the jobs that work it out. Nothing here draws.

pub mod action;
mod apply;
mod awaited;
pub mod banner;
pub mod choices;
pub mod command;
pub mod command_line;
pub mod compare;
pub mod connect;
pub mod derived;
pub mod dialog;
pub mod document;
pub mod export;
pub mod filter;
pub mod find_error;
pub mod inspect;
pub mod jobs;
mod live;
pub mod loaded;
mod loading;
mod opening;
pub mod overview;
mod picking;
pub mod prepared;
pub mod purpose;
pub mod recap;
mod saving;
pub mod scene;
pub mod settings;
pub mod sheet;
pub mod survey;
pub mod tools;
mod writing;

use self::action::Action;
use self::banner::{Banner, Lasts};
use self::choices::{Choices, is_among};
use self::command::View;
use self::compare::Compare;
use self::connect::TypedServer;
use self::derived::{Derived, Shared};
use self::dialog::{Dialog, Leaving};
use self::document::Document;
use self::export::ExportForm;
use self::filter::Place;
use self::find_error::FindError;
use self::inspect::{Inspect, Status};
use self::jobs::Workers;
use self::loaded::{Loaded, Use};
use self::loading::Loading;
use self::overview::Overview;
use self::picking::Picking;
use self::recap::Recap;
use self::saving::Saving;
use self::settings::Remembered;
use self::survey::{Survey, SurveyInput};
use self::tools::{Landing, ToolList};
use super::launch::Launch;
use super::mark::Sign;
use crate::text::{clipped, counted, grouped, printable};

/// A server may give itself a name of any length.
const MOST_TITLE_CHARACTERS: usize = 80;

pub struct State {
    pub workers: Workers,
    pub remembered: Remembered,
    pub choices: Choices,
    pub document: Option<Document>,
    pub view: View,
    pub tools: ToolList,
    pub inspect: Inspect,
    pub overview: Overview,
    pub compare: Compare,
    pub recap: Recap,
    pub error: FindError,
    /// `None` until Export is first opened on these tools.
    pub export: Option<ExportForm>,
    /// The last is on top.
    pub dialogs: Vec<Dialog>,
    pub banner: Option<Banner>,
    /// What the user's last step achieved, for the status bar.
    pub done: Option<String>,
    /// Whether the user has agreed to quit, whatever is unsaved.
    pub may_quit: bool,
    survey: Derived<SurveyInput, Survey>,
    /// What Connect starts with.
    typed_server: TypedServer,
    /// The step that waits for the edits to be saved.
    after_saving: Option<Leaving>,
    loading: Loading,
    picking: Picking,
    saving: Saving,
}

impl State {
    pub fn new(context: &egui::Context, launch: Launch) -> Self {
        let workers = Workers::new(context);
        let mut loading = Loading::new(&workers);
        if !launch.files.is_empty() {
            loading.files(launch.files, launch.read_as, Use::Open);
        }

        let mut remembered = Remembered::read(launch.settings_path);
        let settings = remembered.settings();
        let given = launch.targets.added().to_vec();
        let (mut known, mut profiles) = (launch.targets, launch.profiles);
        let mut banner = None;
        // The newest profile is listed first, and loaded last so that it wins.
        for path in settings.profiles.iter().rev() {
            let mut with_it = known.clone();
            match with_it.add_file(path) {
                // The command line wins over what is remembered.
                Ok(target) if is_among(&target, &given) => {}
                Ok(_) => {
                    known = with_it;
                    profiles.push(path.clone());
                }
                Err(error) => banner = Some(Banner::new(Sign::Bad, error.to_string(), Lasts::OneStep)),
            }
        }
        let compare = Compare::new(&settings.compared, &known);
        let mut choices = Choices::new(known, profiles, &settings.shown, settings.target.as_deref());
        remembered.start_from(&choices, &compare.targets);
        for target in &given {
            choices.show(target);
        }
        if let Some(target) = launch.target {
            choices.select(target);
        }

        let catalog = launch.loaded.filter(|catalog| !catalog.tools().is_empty());
        let loaded = catalog.map(|catalog| Loaded { read_as: launch.read_as, ..Loaded::unwatched(catalog) });
        Self {
            remembered,
            choices,
            document: loaded.map(|loaded| Document::new(loaded, None)),
            view: View::Inspect,
            tools: ToolList::default(),
            inspect: Inspect::default(),
            overview: Overview::default(),
            compare,
            recap: Recap::default(),
            error: FindError::default(),
            export: None,
            dialogs: Vec::new(),
            banner,
            done: None,
            may_quit: false,
            survey: Derived::default(),
            typed_server: TypedServer::default(),
            after_saving: None,
            loading,
            picking: Picking::new(launch.native_dialogs),
            saving: Saving::new(&workers),
            workers,
        }
    }

    /// What the jobs that have ended ask for.
    pub fn collect(&mut self) -> Vec<Action> {
        let mut actions = Vec::new();
        if let Some(crash) = self.workers.take_crash() {
            actions.push(Action::Tell(Sign::Bad, format!("Something went wrong inside toolprism: {crash}")));
        }
        self.follow_edits();
        actions.extend(self.loading.collect());
        actions.extend(self.picking.collect());
        actions.extend(self.saving.collect(self.document.as_ref()));
        let is_idle = actions.is_empty() && !self.loading.is_busy() && !self.saving.is_busy();
        if let Some(document) = &self.document
            && is_idle
            && document.take_change_on_disk()
        {
            self.loading.files(document.paths.clone(), document.read_as, Use::Refresh);
        }
        actions
    }

    pub fn follow_edits(&mut self) {
        let Some(document) = &mut self.document else { return };
        let before = document.catalog.clone();
        document.follow_edits(&self.workers);
        if document.catalog != before {
            self.end_step();
        }
    }

    fn end_step(&mut self) {
        self.done = None;
        self.banner.take_if(|banner| banner.lasts == Lasts::OneStep);
    }

    fn tell(&mut self, banner: Banner) {
        if self.dialogs.is_empty() {
            self.banner = Some(banner);
        } else {
            // A banner would lie behind the dialog.
            self.dialogs.push(Dialog::Message(banner.text));
        }
    }

    /// Starts the jobs that every view needs, and stops those of the views that are not on show.
    pub fn start_due_jobs(&mut self) -> Vec<Action> {
        self.note_settings();
        self.remembered.save_in_background(&self.workers);
        self.forget_abandoned_save();
        self.pause_what_is_hidden();
        let Some(document) = &self.document else { return Vec::new() };

        self.survey.update(&self.workers, SurveyInput::new(document, &self.choices), Survey::new);
        if self.survey.task().is_some() {
            self.banner.take_if(|banner| banner.lasts == Lasts::UntilSurveyed);
        }
        let target = (self.view != View::Overview).then(|| self.choices.target.clone());
        self.recap.refresh(&self.workers, document, &self.choices, self.survey.current(), target);
        let found = self.error.refresh(&self.workers, document, &self.choices);
        self.follow_filter();
        found.iter().map(|found| Action::reveal(found, &self.choices.known)).collect()
    }

    pub fn follow_filter(&mut self) {
        let survey = self.survey();
        let Some(document) = &mut self.document else { return };
        let place = match self.view {
            View::Overview => Place::Overview(self.overview.folded.clone()),
            View::Inspect | View::Compare => Place::List(self.choices.target.clone()),
        };
        if let Some(Landing { tool, origin }) = self.tools.refresh(&self.workers, document, survey, place) {
            document.select(tool);
            self.tools.reveal = true;
            self.inspect.wanted_origin = origin;
        }
    }

    fn pause_what_is_hidden(&mut self) {
        if !self.shows(View::Overview) {
            self.overview.pause();
        }
        if !self.shows(View::Inspect) {
            self.inspect.pause();
        }
        if !self.shows(View::Compare) {
            self.compare.pause();
        }
        if let Some(form) = &mut self.export
            && !self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::Export))
        {
            form.close();
        }
    }

    pub fn note_settings(&mut self) {
        self.remembered.note_targets(&self.choices, &self.compare.targets);
    }

    fn shows(&self, view: View) -> bool {
        self.document.is_some() && self.view == view
    }

    /// The last survey of the open tools. It may be an edit behind, but is never of other tools.
    pub fn survey(&self) -> Option<Shared<Survey>> {
        let document = self.document.as_ref()?;
        self.survey.last().filter(|survey| survey.lineup == document.lineup)
    }

    /// The work that the user is waiting for, once it has taken a noticeable time.
    pub fn activity(&self) -> Option<String> {
        if let Some(loading) = self.loading.activity() {
            return Some(loading);
        }
        let task = self.survey.task()?;
        if !task.is_slow(&self.workers) {
            return None;
        }
        let count = self.document.as_ref()?.catalog.tools().len();
        Some(format!("Converting {} of {}", grouped(task.done().min(count)), counted(count, "tool")))
    }

    /// The servers that keep the others' tools waiting.
    pub fn awaited_servers(&self) -> Vec<String> {
        self.loading.awaited_servers()
    }

    pub fn status(&self) -> Option<Status> {
        if self.shows(View::Inspect) { self.inspect.status() } else { None }
    }

    /// The window's title. A server goes by its name, or else by its program or host alone.
    pub fn title(&self) -> String {
        let Some(document) = &self.document else { return "toolprism".to_owned() };
        let edited = if document.has_unsaved_edits() { " (edited)" } else { "" };
        format!("{}{edited} – toolprism", printable(&clipped(&document.label, MOST_TITLE_CHARACTERS)))
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.document.as_ref().is_some_and(Document::has_unsaved_edits)
    }
}
