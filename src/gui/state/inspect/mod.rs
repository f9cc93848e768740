//! What Inspect keeps about one tool on one target, and the jobs behind it.

pub mod call;
pub mod details;
pub mod editor;
pub mod find;
pub mod inspection;
pub mod selection;

use self::call::TryCall;
use self::details::Details;
use self::editor::Editor;
use self::find::Find;
use self::inspection::{Inspection, InspectionInput};
use self::selection::{Pane, Selection};
use super::choices::Choices;
use super::command::Direction;
use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::Workers;
use crate::Origin;
use crate::report::Size;
use crate::text::{bytes, counted};

/// A command that waits until there is an inspection to run it on.
#[derive(Clone, Copy)]
pub enum Request {
    /// Moves to another change.
    Walk(Direction),
    Find,
    Edit,
    TryCall,
    CopyDeclaration,
}

/// What the status bar says about the tool on show.
pub struct Status {
    pub size: String,
    /// Whether any arguments have been through a validator.
    pub is_validated: bool,
}

#[derive(Default)]
pub struct Inspect {
    pub selection: Selection,
    pub editor: Editor,
    pub find: Find,
    pub call: TryCall,
    /// An input node to select once the inspection is current.
    pub wanted_origin: Option<Origin>,
    pub requests: Vec<Request>,
    inspection: Derived<InspectionInput, Inspection>,
    /// The inspection that the selection is in.
    shown: Option<Shared<Inspection>>,
    details: Derived<Shared<Inspection>, Details>,
    /// The declaration's size, with its tokens.
    size: Derived<Shared<Inspection>, Option<Size>>,
}

impl Inspect {
    /// The inspection to show, which may be a step behind.
    pub fn refresh(&mut self, workers: &Workers, document: &Document, choices: &Choices) -> Option<Shared<Inspection>> {
        self.inspection.update(workers, InspectionInput::new(document, choices), Inspection::new);
        let inspection = self.inspection.last()?;
        if self.shown.as_ref() != Some(&inspection) {
            self.take_over(&inspection);
        }
        if self.inspection.current().is_some() {
            if let Some(origin) = self.wanted_origin.take() {
                self.selection.select(&inspection, &[origin]);
            }
            self.details.update(workers, inspection.clone(), Details::new);
        } else {
            // What is on show is about to be replaced.
            self.details.pause();
        }
        Some(inspection)
    }

    /// The tokenizer takes a moment to load, so this is called once everything else is on show.
    pub fn count_tokens(&mut self, workers: &Workers, inspection: &Shared<Inspection>) {
        self.size.update(workers, inspection.clone(), |inspection, _| Ok(Size::after(&inspection.conversion, true)));
    }

    /// The details of the inspection on show.
    pub fn details(&self) -> Option<Shared<Details>> {
        self.details.current_for(self.shown.as_ref()?)
    }

    pub fn pause(&mut self) {
        self.inspection.pause();
        self.details.pause();
        self.size.pause();
        self.find.pause();
        self.call.pause();
    }

    pub fn status(&self) -> Option<Status> {
        let inspection = self.shown.as_ref()?;
        let mut size = bytes(inspection.input_bytes);
        if let Some(after) = inspection.declaration_bytes {
            size += &format!(" → {}", bytes(after));
        }
        if let Some(measured) = self.size.current_for(inspection)
            && let Some(Size { tokens: Some(tokens), .. }) = *measured
        {
            size += &format!(" · about {} (estimate)", counted(tokens, "token"));
        }
        let has_witness = self.details().is_some_and(|details| details.has_witness());
        Some(Status { size, is_validated: has_witness || self.call.has_result() })
    }

    fn take_over(&mut self, new: &Shared<Inspection>) {
        match self.shown.replace(new.clone()) {
            Some(old) if old.conversion.tool().name() == new.conversion.tool().name() => self.keep_place(&old, new),
            _ => self.start_on(new),
        }
    }

    /// Another tool starts on its gravest finding, or else at the top.
    fn start_on(&mut self, inspection: &Inspection) {
        self.selection.clear();
        self.selection.select_finding(inspection, 0);
        self.selection.input.reveal.get_or_insert(0);
        self.selection.output.reveal.get_or_insert(0);
        self.call.restart();
    }

    /// A new result for the same tool keeps the selection on the same node.
    fn keep_place(&mut self, old: &Inspection, new: &Inspection) {
        let pointer = self.selection.input.cursor.map(|line| old.input.listing.pointer(line));
        let was_on_finding = self.selection.is_on_finding();
        self.selection.clear();
        if let Some(pointer) = pointer
            && let Some(line) = new.input.listing.line_at(&pointer)
        {
            self.selection.select_in(new, Pane::Input, line);
        }
        if was_on_finding {
            self.selection.select_finding(new, self.selection.finding.unwrap_or(0));
        }
    }
}
