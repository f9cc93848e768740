//! Taking in new tools, and giving up the open ones without losing an edit.

use egui::ViewportCommand;

use super::State;
use super::action::{Action, Unread};
use super::banner::{Banner, Lasts};
use super::command::{Command, View};
use super::derived::Derived;
use super::dialog::{Dialog, Leaving, Question};
use super::document::Document;
use super::inspect::Inspect;
use super::live::Live;
use super::loaded::{Loaded, Use};
use super::overview::Overview;
use super::recap::Recap;
use super::saving::SaveTo;
use super::tools::ToolList;
use super::writing::Saved;
use crate::Options;
use crate::gui::mark::Sign;

impl State {
    pub(super) fn reload(&mut self) {
        let Some(document) = &self.document else { return };
        if let Some(live) = &document.live {
            self.loading.servers_again(Live::clone(live), document.read_as);
        } else if !document.paths.is_empty() {
            self.loading.files(document.paths.clone(), document.read_as, Use::Reload);
        }
    }

    pub(super) fn take_in(&mut self, loaded: Box<Loaded>, purpose: Use) {
        match purpose {
            Use::Compare => {
                self.compare.request = Some(loaded.catalog.into());
                self.view = View::Compare;
            }
            Use::Refresh if self.has_unsaved_edits() => {
                let text = "The file changed on disk. Your unsaved edits are still here.";
                let banner = Banner::new(Sign::Changed, text, Lasts::UntilRead);
                self.banner = Some(banner.offering("Reload", Command::Reload));
            }
            // After Save as, these are the same tools in another file.
            Use::Refresh => self.renew_document(*loaded),
            Use::Reload | Use::Open => self.ask_to_leave(Leaving::Open(loaded)),
        }
    }

    /// What was open stays open.
    pub(super) fn tell_unread(&mut self, what: Unread, cause: String) {
        let passing = |cause| Banner::new(Sign::Bad, cause, Lasts::OneStep);
        self.tell(match what {
            Unread::Input(Use::Open | Use::Compare) => passing(cause),
            Unread::Input(Use::Refresh | Use::Reload) => Banner::new(
                Sign::Bad,
                format!("Reloading failed, so these are the tools from before. {cause}"),
                Lasts::UntilRead,
            ),
            Unread::TypedServer => passing(cause).offering("Change the command…", Command::Connect),
            Unread::Paste(text) => passing(cause).offering("Look for it as an error", Action::Trace(text)),
        });
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving) {
        if self.has_unsaved_edits() {
            self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Question(Question::Unsaved(_))));
            self.dialogs.push(Dialog::Question(Question::Unsaved(leaving)));
        } else {
            self.leave(leaving);
        }
    }

    pub(super) fn save_and_leave(&mut self, leaving: Leaving) {
        self.after_saving = Some(leaving);
        self.saving.save_edits(SaveTo::Source);
    }

    /// A save that failed or was called off must not make a later one quit.
    pub(super) fn forget_abandoned_save(&mut self) {
        if !self.saving.is_busy() && !self.picking.is_busy() && self.dialogs.is_empty() {
            self.after_saving = None;
        }
    }

    pub(super) fn go_on_after(&mut self, saved: Saved) {
        let Some(document) = &mut self.document else { return };
        if document.generation == saved.generation {
            document.mark_saved(saved.texts);
        }
        match self.after_saving.take() {
            // Those were read before the save, and lack it.
            Some(Leaving::Open(loaded)) if saved.copy.is_none() && document.has_the_source_of(&loaded) => {}
            Some(leaving) => return self.ask_to_leave(leaving),
            None => {}
        }
        let paths = saved.copy.map_or_else(|| document.paths.clone(), |copy| vec![copy]);
        // A file that was loaded beside a server or standard input is not read again alone, which would lose the rest.
        if !paths.is_empty() {
            self.loading.files(paths, document.read_as, Use::Refresh);
        }
    }

    /// Gives up the open tools, whatever was edited.
    pub(super) fn leave(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Open(loaded) => self.replace_document(*loaded),
            Leaving::Close => {
                self.loading.cancel();
                self.close_document();
            }
            Leaving::Quit => {
                self.may_quit = true;
                self.workers.context().send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn close_document(&mut self) {
        self.document = None;
        self.choices.options = Options::default();
        self.tools = ToolList::default();
        self.inspect = Inspect::default();
        self.overview = Overview::default();
        self.compare.request = None;
        self.export = None;
        self.survey = Derived::default();
        self.recap = Recap::default();
        self.banner = None;
        self.error.leave_tools();
    }

    /// Reading the same source again keeps the views as they are.
    fn replace_document(&mut self, loaded: Loaded) {
        if !self.document.as_ref().is_some_and(|open| open.has_the_source_of(&loaded)) {
            self.close_document();
        }
        self.renew_document(loaded);
    }

    fn renew_document(&mut self, loaded: Loaded) {
        self.banner = Banner::of_notices(&loaded.catalog);
        let configurations = loaded.live.iter().flat_map(Live::configurations);
        for path in loaded.paths.iter().rev().chain(configurations) {
            self.remembered.add_recent(path);
        }
        self.document = Some(Document::new(loaded, self.document.as_ref()));
    }
}
