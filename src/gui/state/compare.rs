//! What Compare keeps, and the jobs behind it.

use super::choices::{Choices, is_among};
use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::{Progress, Stopped, Workers};
use super::sheet::{Compared, Presentation, Sheet, SheetInput};
use crate::diff::compare_until;
use crate::gui::code::{Outline, Reading};
use crate::{Catalog, Target, Targets};

#[derive(Clone, PartialEq)]
struct ComparedInput {
    catalog: Shared<Catalog>,
    request: Shared<Catalog>,
    targets: Vec<Target>,
}

fn compare_all(input: ComparedInput, progress: &Progress) -> Result<Compared, Stopped> {
    let comparisons = compare_until(&input.catalog, &input.request, &input.targets, &progress.cancelled);
    progress.check()?;
    Ok(Compared { comparisons, request: input.request })
}

/// What one pane of JSON keeps.
#[derive(Clone)]
pub struct PaneState {
    pub json: Reading,
    pub changes: Outline,
}

pub struct Compare {
    /// The columns that were chosen. The current target has one besides.
    pub targets: Vec<Target>,
    /// What a client or proxy really sent, or another version of the tools.
    pub request: Option<Shared<Catalog>>,
    pub presentation: Presentation,
    pub only_differences: bool,
    pub table: Outline,
    pub panes: Vec<PaneState>,
    /// The share of the columns, above the differences, once their divider was dragged.
    pub share: Option<f32>,
    /// Whether the columns have yet to scroll back to the left.
    pub is_new_tool: bool,
    /// The sheet that the table and the panes are on.
    shown: Option<Shared<Sheet>>,
    compared: Derived<ComparedInput, Compared>,
    sheet: Derived<SheetInput, Sheet>,
}

impl Compare {
    /// Starts from remembered ids, and passes over those that are not known.
    pub fn new(ids: &[String], known: &Targets) -> Self {
        let mut targets: Vec<_> = ids.iter().filter_map(|id| known.get(id).ok()).collect();
        if targets.is_empty() {
            targets = known.varied();
        }
        Self {
            targets,
            request: None,
            presentation: Presentation::ByArgument,
            only_differences: false,
            table: Outline::default(),
            panes: Vec::new(),
            share: None,
            is_new_tool: false,
            shown: None,
            compared: Derived::default(),
            sheet: Derived::default(),
        }
    }

    /// Gives `target` the first column, unless it has one.
    pub fn add(&mut self, target: &Target) {
        put_first(&mut self.targets, target);
    }

    /// Makes each column anew, after a change to what its id stands for.
    pub fn renew(&mut self, choices: &Choices) {
        self.targets = self.targets.iter().filter_map(|column| choices.get(column.id())).collect();
    }

    /// The sheet to show, which may be a step behind.
    pub fn refresh(&mut self, workers: &Workers, document: &Document, choices: &Choices) -> Option<Shared<Sheet>> {
        let catalog = document.catalog.clone();
        match self.request.clone() {
            Some(request) => {
                let input = ComparedInput { catalog: catalog.clone(), request, targets: choices.shown.clone() };
                self.compared.update(workers, input, compare_all);
            }
            None => self.compared = Derived::default(),
        }
        let mut targets = self.targets.clone();
        put_first(&mut targets, &choices.target);
        let input = SheetInput {
            catalog,
            index: document.selected,
            targets,
            options: choices.options.clone(),
            compared: self.compared(),
            presentation: self.presentation,
        };
        self.sheet.update(workers, input, Sheet::new);
        let sheet = self.sheet.last()?;
        if self.shown.as_ref() != Some(&sheet) {
            self.take_over(&sheet);
        }
        Some(sheet)
    }

    /// Another tool starts at the top, and a comparison at the first argument that differs in it.
    fn take_over(&mut self, sheet: &Shared<Sheet>) {
        let old = self.shown.replace(sheet.clone()).filter(|old| old.tool.name() == sheet.tool.name());
        if old.is_some() {
            self.table.renew();
        } else {
            self.table = Outline::default();
            self.is_new_tool = true;
        }
        if old.is_none_or(|old| old.first_difference().is_none())
            && let Some(row) = sheet.first_difference()
        {
            self.table.select(&sheet.rows, Some(row));
        }
        self.panes = vec![PaneState { json: Reading::unfolded(), changes: Outline::default() }; sheet.listings.len()];
    }

    pub fn compared(&self) -> Option<Shared<Compared>> {
        self.compared.current()
    }

    pub fn pause(&mut self) {
        self.compared.pause();
        self.sheet.pause();
    }
}

fn put_first(columns: &mut Vec<Target>, target: &Target) {
    if !is_among(target, columns) {
        columns.insert(0, target.clone());
    }
}
