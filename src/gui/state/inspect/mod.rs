//! What Inspect keeps about one tool on one target, and the jobs behind it.

pub mod abridged;
pub mod call;
pub mod causes;
pub mod details;
pub mod editor;
pub mod find;
pub mod indent;
pub mod inspection;
pub mod schema_text;
pub mod selection;

use self::call::TryCall;
use self::details::{Details, Fix, FixInput};
use self::editor::Editor;
use self::find::Find;
use self::inspection::{Inspection, InspectionInput};
use self::selection::Selection;
use super::choices::Choices;
use super::command::Direction;
use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::Workers;
use crate::Origin;
use crate::diff::aligned::Scope;
use crate::report::Size;
use crate::report::advice::Language;
use crate::text::{bytes, counted};

/// A command that waits for the inspection of what is selected now.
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

/// Where dividers were dragged to, each as the share of the part to its left or above it.
#[derive(Default)]
pub struct Shares {
    pub above_findings: Option<f32>,
    pub beside_changes: Option<f32>,
    pub input: Option<f32>,
    pub beside_details: Option<f32>,
}

/// The list under the diff, while no call is being tried.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Findings,
    /// Only where there is no room for them beside the diff.
    Changes,
}

#[derive(Default)]
pub struct Inspect {
    pub shares: Shares,
    pub tab: Tab,
    pub scope: Scope,
    /// The one that the user chose for advice.
    pub language: Option<Language>,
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
    /// For the selected finding.
    fix: Derived<FixInput, Option<Fix>>,
    /// The declaration's size, with its tokens.
    size: Derived<Shared<Inspection>, Option<Size>>,
}

impl Inspect {
    /// The inspection to show, which may be a step behind.
    pub fn refresh(&mut self, workers: &Workers, document: &Document, choices: &Choices) -> Option<Shared<Inspection>> {
        self.inspection.update(workers, InspectionInput::new(document, choices, self.scope), Inspection::new);
        let inspection = self.inspection.last()?;
        if self.shown.as_ref() != Some(&inspection) {
            self.take_over(&inspection);
        }
        if self.inspection.current().is_some() {
            if let Some(origin) = self.wanted_origin.take() {
                self.selection.select_origins(&inspection, &[origin]);
            }
            self.details.update(workers, inspection.clone(), Details::new);
        } else {
            // What is on show is about to be replaced.
            self.details.pause();
        }
        Some(inspection)
    }

    /// The commands that can be run. While the inspection is behind, it may be of another tool or an older text.
    pub fn take_due_requests(&mut self, document: &Document) -> Vec<Request> {
        if self.inspection.current().is_some() && document.is_parsed() {
            std::mem::take(&mut self.requests)
        } else {
            Vec::new()
        }
    }

    /// The tokenizer takes a moment to load, so this is called once everything else is on show.
    pub fn count_tokens(&mut self, workers: &Workers, inspection: &Shared<Inspection>) {
        self.size.update(workers, inspection.clone(), |inspection, _| Ok(Size::after(&inspection.conversion, true)));
    }

    /// The details of the inspection on show.
    pub fn details(&self) -> Option<Shared<Details>> {
        self.details.current_for(self.shown.as_ref()?)
    }

    /// What to change about the selected finding, once that is known.
    pub fn fix(&mut self, workers: &Workers) -> Option<Shared<Option<Fix>>> {
        let input = FixInput { inspection: self.shown.clone()?, finding: self.selection.finding? };
        self.fix.update(workers, input, |input, _| Ok(Fix::of(&input)));
        self.fix.current()
    }

    pub fn pause(&mut self) {
        self.requests.clear();
        self.fix.pause();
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
            Some(old) if old.conversion.tool().name() == new.conversion.tool().name() => {
                self.selection.carry_over(&old, new);
            }
            _ => {
                self.selection.restart();
                self.selection.select_gravest(new);
                self.call.restart();
            }
        }
    }
}
