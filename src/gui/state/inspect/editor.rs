//! Whether a schema is being edited, and the changes that were applied to it with one click.

use egui::text::LayoutJob;

use super::inspection::Inspection;
use super::schema_text::editable_text;
use crate::gui::state::document::{Document, Edit, Generation};

/// The editor's text with its colours, which take too long to work out in every frame.
pub struct Coloured {
    pub is_dark: bool,
    pub job: LayoutJob,
}

/// One tool of one file, also after that is saved or read again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    lineup: Generation,
    index: usize,
}

impl Subject {
    pub fn selected_in(document: &Document) -> Self {
        Self { lineup: document.lineup, index: document.selected }
    }
}

/// Why a change that was worked out for the inspected text cannot be made now.
pub enum Obstacle {
    /// The edit has an error: "the edited schema is not valid JSON: …".
    Unreadable(String),
    /// The inspection has yet to catch up.
    Behind,
}

impl Obstacle {
    pub fn of(inspection: &Inspection, document: &Document) -> Option<Self> {
        let Some(inspected) = inspection.text.as_ref().filter(|_| inspection.is_of_selected(document)) else {
            return Some(Self::Behind);
        };
        let edit = document.edit()?;
        // The inspected text lacks space around the schema, for one, so it may differ from an edit that it stands for.
        let is_current = document.is_parsed() && inspection.is_of_catalog(document);
        match &edit.error {
            _ if edit.text == inspected.text => None,
            Some(error) => Some(Self::Unreadable(format!("the edited schema {}", error.kind))),
            None if is_current => None,
            None => Some(Self::Behind),
        }
    }
}

/// A piece of advice that was followed with one click.
struct Applied {
    subject: Subject,
    before: String,
    after: String,
}

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
    pub wants_focus: bool,
    pub coloured: Option<Coloured>,
    /// What was on show in the last frame.
    shown: Option<Subject>,
    /// The newest is last.
    applied: Vec<Applied>,
}

impl Editor {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
        self.wants_focus = self.is_open;
    }

    /// The edit that takes the place of the input, if any. A new one never starts on another tool's text.
    pub fn edit<'d>(&mut self, inspection: &Inspection, document: &'d mut Document) -> Option<&'d mut Edit> {
        let subject = Subject::selected_in(document);
        let was_shown = self.shown.take() == Some(subject);
        if !self.is_open {
            return None;
        }
        let edit = if document.edit().is_some() {
            document.edit_mut()?
        } else if inspection.is_of_selected(document) {
            let text = inspection.text.as_ref()?;
            document.begin_edit(&text.text, text.first_line)
        } else if was_shown {
            // A save has read the file again. To wait for its inspection would lose the focus, and what is typed.
            let (text, first_line) = editable_text(&document.catalog.tools()[document.selected])?;
            document.begin_edit(&text, first_line)
        } else {
            return None;
        };
        self.shown = Some(subject);
        Some(edit)
    }

    /// Puts `after` in the place of the inspected text, unless that has been typed over. Gives whether it did.
    pub fn apply(&mut self, inspection: &Inspection, document: &mut Document, after: &str) -> bool {
        let Some(inspected) = inspection.text.as_ref().filter(|_| Obstacle::of(inspection, document).is_none()) else {
            return false;
        };
        let subject = Subject::selected_in(document);
        let edit = document.begin_edit(&inspected.text, inspected.first_line);
        let before = std::mem::replace(&mut edit.text, after.to_owned());
        self.applied.push(Applied { subject, before, after: after.to_owned() });
        true
    }

    /// Whether the selected tool's text is still what the last change that was applied to it left.
    pub fn can_undo(&self, inspection: &Inspection, document: &Document) -> bool {
        self.last_applied(inspection, document).is_some()
    }

    pub fn undo(&mut self, inspection: &Inspection, document: &mut Document) {
        if let Some(last) = self.last_applied(inspection, document)
            && let Some(now) = &inspection.text
            && Obstacle::of(inspection, document).is_none()
        {
            document.begin_edit(&now.text, now.first_line).text = self.applied.remove(last).before;
        }
    }

    /// The position of that change, while it can be undone.
    fn last_applied(&self, inspection: &Inspection, document: &Document) -> Option<usize> {
        let last = self.applied.iter().rposition(|applied| applied.subject == Subject::selected_in(document))?;
        let now = inspection.text.as_ref()?;
        (inspection.is_of_selected(document) && self.applied[last].after == now.text).then_some(last)
    }
}
