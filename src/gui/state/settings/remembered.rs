//! This window's settings, and its changes on their way to the file.

use std::mem;
use std::path::{Path, PathBuf};

use super::file;
use super::values::{Change, ListChange, MOST_RECENT_FILES, Settings, Theme, WindowSize};
use crate::Target;
use crate::gui::state::choices::{Choices, ids};
use crate::gui::state::jobs::{Task, Workers};

pub struct Remembered {
    path: Option<PathBuf>,
    settings: Settings,
    unsaved: Vec<Change>,
    /// The size in the first frame, or when it was last saved.
    saved_size: Option<WindowSize>,
    /// One at a time, so that changes reach the file in order.
    saving: Option<Task<()>>,
}

impl Remembered {
    /// Without a path nothing is read or written.
    pub fn read(path: Option<PathBuf>) -> Self {
        let fields = path.as_deref().map(file::read).unwrap_or_default();
        Self { path, settings: Settings::from_fields(&fields), unsaved: Vec::new(), saved_size: None, saving: None }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes these targets for the stored ones. Falling back from an unknown id is then no change, and the id stays.
    pub fn start_from(&mut self, choices: &Choices, compared: &[Target]) {
        self.settings.shown = ids(&choices.shown);
        self.settings.target = Some(choices.target.id().to_owned());
        self.settings.compared = ids(compared);
    }

    pub fn note_targets(&mut self, choices: &Choices, compared: &[Target]) {
        if let Some(change) = replace_ids(&mut self.settings.shown, &choices.shown) {
            self.unsaved.push(Change::Shown(change));
        }
        if let Some(change) = replace_ids(&mut self.settings.compared, compared) {
            self.unsaved.push(Change::Compared(change));
        }
        let id = choices.target.id();
        if self.settings.target.as_deref() != Some(id) {
            self.settings.target = Some(id.to_owned());
            self.unsaved.push(Change::Target(id.to_owned()));
        }
    }

    pub fn note_exported(&mut self, targets: &[Target]) {
        if let Some(change) = replace_ids(&mut self.settings.exported, targets) {
            self.unsaved.push(Change::Exported(change.after));
        }
    }

    /// The size changes with every frame of a drag, so it is saved with the next other change, or at the end.
    pub fn note_size(&mut self, size: WindowSize) {
        self.settings.size = size;
        self.saved_size.get_or_insert(size);
    }

    pub fn set_theme(&mut self, theme: Theme) {
        self.settings.theme = theme;
        self.unsaved.push(Change::Theme(theme));
    }

    pub fn add_recent(&mut self, path: &Path) {
        let Some(path) = storable(path) else { return };
        self.settings.recent.retain(|known| known != Path::new(&path));
        self.settings.recent.insert(0, PathBuf::from(&path));
        self.settings.recent.truncate(MOST_RECENT_FILES);
        self.unsaved.push(Change::Opened(path));
    }

    pub fn add_profile(&mut self, path: &Path) {
        if let Some(path) = storable(path) {
            self.unsaved.push(Change::ProfileAdded(path));
        }
    }

    pub fn save_in_background(&mut self, workers: &Workers) {
        Task::finished(&mut self.saving);
        if self.saving.is_some() || self.unsaved.is_empty() {
            return;
        }
        let changes = self.take_changes();
        let Some(path) = self.path.clone() else { return };
        self.saving = Some(workers.spawn(move |_| {
            save(&path, &changes);
            Ok(())
        }));
    }

    pub fn save_now(&mut self) {
        if let Some(saving) = self.saving.take() {
            saving.wait();
        }
        let changes = self.take_changes();
        if let Some(path) = &self.path
            && !changes.is_empty()
        {
            save(path, &changes);
        }
    }

    fn take_changes(&mut self) -> Vec<Change> {
        let size = self.settings.size;
        if self.saved_size.is_some_and(|saved| saved != size) {
            self.saved_size = Some(size);
            self.unsaved.push(Change::Size(size));
        }
        mem::take(&mut self.unsaved)
    }
}

/// A failure leaves the file as it was and loses none of the user's work, so it does not interrupt them.
fn save(path: &Path, changes: &[Change]) {
    let _ = file::update(path, changes);
}

fn replace_ids(known: &mut Vec<String>, targets: &[Target]) -> Option<ListChange> {
    let after = ids(targets);
    if *known == after {
        return None;
    }
    Some(ListChange { before: mem::replace(known, after.clone()), after })
}

/// JSON holds only text, so a path that is not text is not remembered.
fn storable(path: &Path) -> Option<String> {
    std::path::absolute(path).ok()?.into_os_string().into_string().ok()
}
