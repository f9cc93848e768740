//! Whether a schema is being edited, and whether it can be.

use egui::text::LayoutJob;

use super::inspection::Inspection;
use crate::ToolKind;
use crate::gui::state::document::Document;

/// A text field lays out all its lines, so past this a keystroke would stutter.
const MOST_EDITED_LINES: usize = 10_000;

/// The editor's text with its colours, which take too long to work out in every frame.
pub struct Coloured {
    pub is_dark: bool,
    pub job: LayoutJob,
}

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
    pub wants_focus: bool,
    pub coloured: Option<Coloured>,
}

impl Editor {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
        self.wants_focus = self.is_open;
    }

    /// Whether it takes the place of the input pane. A new edit never starts on another tool's text.
    pub fn is_shown(&self, inspection: &Inspection, document: &Document) -> bool {
        let can_begin = has_schema(inspection) && !is_too_long(inspection) && inspection.is_of_selected(document);
        self.is_open && (document.has_begun_edit() || can_begin)
    }
}

pub fn has_schema(inspection: &Inspection) -> bool {
    inspection.conversion.tool().kind() == ToolKind::Function
}

pub fn is_too_long(inspection: &Inspection) -> bool {
    inspection.input.listing.lines().len() > MOST_EDITED_LINES
}
