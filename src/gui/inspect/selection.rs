//! One selection, shown in every pane: the folds of the tree diff, and the links between panes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::model::{Inspection, on_show};
use crate::Origin;
use crate::diff::{Change, Listing};
use crate::gui::code::Highlight;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Input,
    Output,
    Changes,
}

/// A selected line's node in full.
pub struct Value {
    pub pointer: String,
    pub text: String,
}

#[derive(Default)]
pub struct Selection {
    pub input: Highlight,
    pub output: Highlight,
    /// Positions among all rows of the tree diff.
    pub rows: Vec<usize>,
    pub reveal_row: bool,
    pub finding: Option<usize>,
    pub reveal_finding: bool,
    /// The line whose value the details show when no finding is selected.
    pub line: Option<(Pane, usize)>,
    pub value: Option<Value>,
    pub whole_declaration: bool,
    /// Folds that the user changed.
    folds: FxHashMap<usize, bool>,
    shown_rows: Option<Vec<usize>>,
}

/// Values of more lines than this are read in their pane.
const MOST_VALUE_LINES: usize = 400;

impl Selection {
    pub fn cleared(&self) -> Self {
        Self { whole_declaration: self.whole_declaration, ..Self::default() }
    }

    pub fn listing<'i>(&self, inspection: &'i Inspection, pane: Pane) -> &'i Listing {
        match pane {
            Pane::Output if self.whole_declaration => &inspection.declaration.listing,
            Pane::Output => &inspection.schema.listing,
            _ => &inspection.input.listing,
        }
    }

    pub fn shown_rows<'s>(&'s self, inspection: &'s Inspection) -> &'s [usize] {
        self.shown_rows.as_ref().unwrap_or(&inspection.unfolded)
    }

    /// Unchanged branches start folded.
    pub fn is_folded(&self, inspection: &Inspection, row: usize) -> bool {
        self.folds.get(&row).copied().unwrap_or(!inspection.rows[row].is_notable)
    }

    pub fn fold(&mut self, inspection: &Inspection, rows: impl IntoIterator<Item = usize>, folded: bool) {
        self.folds.extend(rows.into_iter().map(|row| (row, folded)));
        self.shown_rows = Some(on_show(&inspection.rows, |row| self.is_folded(inspection, row)));
    }

    fn unfold_to(&mut self, inspection: &Inspection, row: usize) {
        if self.shown_rows(inspection).binary_search(&row).is_err() {
            let around: Vec<_> = (0..row).filter(|above| above + inspection.rows[*above].descendants >= row).collect();
            self.fold(inspection, around, false);
        }
    }

    /// Selects these input nodes everywhere. A pane that lacks them shows the nearest node around them.
    pub fn select(&mut self, inspection: &Inspection, origins: &[Origin]) {
        let related: Vec<_> = origins.iter().flat_map(|at| inspection.links.related(*at)).collect();
        let nearest = |find: &dyn Fn(&[Origin]) -> Vec<Range<usize>>| {
            let around = std::iter::successors(origins.first().and_then(|at| inspection.links.parent(*at)), |at| {
                inspection.links.parent(*at)
            });
            let own = [find(&related)].into_iter().chain(around.map(|at| find(&inspection.links.related(at))));
            own.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
        };
        self.input = Highlight::of(nearest(&|origins| inspection.input.listing.lines_of(origins)));
        self.output = Highlight::of(nearest(&|origins| self.listing(inspection, Pane::Output).lines_of(origins)));
        let rows = nearest(&|origins| {
            origins
                .iter()
                .filter_map(|at| inspection.rows_by_origin.get(at))
                .flatten()
                .map(|row| *row..*row + 1)
                .collect()
        });
        self.rows = rows.into_iter().map(|row| row.start).take(64).collect();
        self.rows.first().copied().into_iter().for_each(|row| self.unfold_to(inspection, row));
        self.finding =
            related.iter().find_map(|at| inspection.findings.iter().position(|finding| finding.origin == *at));
        (self.reveal_row, self.reveal_finding, self.line, self.value) = (true, true, None, None);
    }

    pub fn select_finding(&mut self, inspection: &Inspection, index: usize) {
        if let Some(finding) = inspection.findings.get(index) {
            self.select(inspection, &[finding.origin]);
            self.finding = Some(index);
        }
    }

    /// `at` is a line, or for the tree diff a position among all its rows.
    pub fn select_in(&mut self, inspection: &Inspection, pane: Pane, at: usize) {
        if pane == Pane::Changes {
            let Some(row) = inspection.rows.get(at) else { return };
            self.select(inspection, &[row.origin]);
            self.rows.insert(0, at);
            self.unfold_to(inspection, at);
            return self.input.cursor.into_iter().for_each(|line| self.read(inspection, Pane::Input, line));
        }
        self.select(inspection, &self.listing(inspection, pane).origins(at));
        let own = if pane == Pane::Input { &mut self.input } else { &mut self.output };
        (own.cursor, own.reveal) = (Some(at), Some(at));
        self.read(inspection, pane, at);
    }

    fn read(&mut self, inspection: &Inspection, pane: Pane, line: usize) {
        let listing = self.listing(inspection, pane);
        let is_short = listing.lines_of(&listing.origins(line)).iter().all(|lines| lines.len() <= MOST_VALUE_LINES);
        let text = is_short.then(|| listing.value(line)).flatten();
        (self.line, self.value) = (Some((pane, line)), text.map(|text| Value { pointer: listing.pointer(line), text }));
    }

    /// Moves to the next or previous change, round the end.
    pub fn walk(&mut self, inspection: &Inspection, forward: bool) {
        let count = inspection.rows.len();
        let from = self.rows.first().copied().unwrap_or(if forward { count.saturating_sub(1) } else { 0 });
        let is_change =
            |row: &usize| inspection.rows[*row].tag.is_some() || inspection.rows[*row].change != Change::Kept;
        if let Some(row) =
            (1..=count).map(|step| (from + if forward { step } else { count - step }) % count).find(is_change)
        {
            self.select_in(inspection, Pane::Changes, row);
        }
    }
}
