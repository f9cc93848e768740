//! One selection, shown in every pane: the folds of the tree diff, and the links between panes.

use rustc_hash::FxHashMap;

use super::inspection::{Inspection, shown_rows};
use crate::Origin;
use crate::diff::{Change, Links, Listing};
use crate::gui::code::Highlight;
use crate::gui::state::command::Direction;

/// Values of more lines than this are read in their pane.
const MOST_VALUE_LINES: usize = 400;
/// A definition may be inlined thousands of times, and each visible row is looked up among the selected ones.
const MOST_SELECTED_ROWS: usize = 64;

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
    /// Positions among all rows of the tree diff. The cursor is on the first.
    pub rows: Vec<usize>,
    pub reveal_row: bool,
    pub finding: Option<usize>,
    pub reveal_finding: bool,
    pub value: Option<Value>,
    pub whole_declaration: bool,
    /// Whether the user picked a line or a row, and not a finding.
    is_on_line: bool,
    /// Folds that the user changed, by row.
    folds: FxHashMap<usize, bool>,
    /// `None` while no fold is changed.
    shown_rows: Option<Vec<usize>>,
}

impl Selection {
    pub fn clear(&mut self) {
        *self = Self { whole_declaration: self.whole_declaration, ..Self::default() };
    }

    pub fn is_on_finding(&self) -> bool {
        self.finding.is_some() && !self.is_on_line
    }

    pub fn toggle_whole_declaration(&mut self, inspection: &Inspection) {
        self.whole_declaration = !self.whole_declaration;
        let origins = self.input.cursor.map(|line| inspection.input.listing.origins(line)).unwrap_or_default();
        self.select(inspection, &origins);
    }

    pub fn shown_rows<'s>(&'s self, inspection: &'s Inspection) -> &'s [usize] {
        self.shown_rows.as_ref().unwrap_or(&inspection.first_shown_rows)
    }

    /// Unchanged branches start folded.
    pub fn is_folded(&self, inspection: &Inspection, row: usize) -> bool {
        self.folds.get(&row).copied().unwrap_or(!inspection.rows[row].is_notable)
    }

    pub fn set_folded(&mut self, inspection: &Inspection, row: usize, is_folded: bool) {
        self.folds.insert(row, is_folded);
        self.follow_folds(inspection);
    }

    fn unfold_to(&mut self, inspection: &Inspection, row: usize) {
        if self.shown_rows(inspection).binary_search(&row).is_ok() {
            return;
        }
        for above in 0..row {
            if above + inspection.rows[above].descendants >= row {
                self.folds.insert(above, false);
            }
        }
        self.follow_folds(inspection);
    }

    fn follow_folds(&mut self, inspection: &Inspection) {
        self.shown_rows = Some(shown_rows(&inspection.rows, |row| self.is_folded(inspection, row)));
    }

    /// Selects these input nodes everywhere. A pane that lacks them shows the nearest node around them.
    pub fn select(&mut self, inspection: &Inspection, origins: &[Origin]) {
        let links = &inspection.links;
        let output = &inspection.output(self.whole_declaration).listing;
        self.input = Highlight::of(nearest(links, origins, |nodes| inspection.input.listing.lines_of(nodes)));
        self.output = Highlight::of(nearest(links, origins, |nodes| output.lines_of(nodes)));
        self.rows = nearest(links, origins, |nodes| {
            let rows = nodes.iter().filter_map(|node| inspection.rows_by_origin.get(node)).flatten();
            rows.copied().take(MOST_SELECTED_ROWS).collect()
        });
        if let Some(&row) = self.rows.first() {
            self.unfold_to(inspection, row);
        }
        self.finding = related(links, origins)
            .into_iter()
            .find_map(|node| inspection.findings.iter().position(|finding| finding.origin == node));
        self.reveal_row = true;
        self.reveal_finding = true;
        self.is_on_line = false;
        self.value = None;
    }

    pub fn select_finding(&mut self, inspection: &Inspection, index: usize) {
        if let Some(finding) = inspection.findings.get(index) {
            self.select(inspection, &[finding.origin]);
            self.finding = Some(index);
        }
    }

    /// `position` is a line, or for the tree diff a position among all its rows.
    pub fn select_in(&mut self, inspection: &Inspection, pane: Pane, position: usize) {
        let listing = match pane {
            Pane::Input => &inspection.input.listing,
            Pane::Output => &inspection.output(self.whole_declaration).listing,
            Pane::Changes => return self.select_row(inspection, position),
        };
        self.select(inspection, &listing.origins(position));
        let highlight = if pane == Pane::Input { &mut self.input } else { &mut self.output };
        highlight.cursor = Some(position);
        highlight.reveal = Some(position);
        self.read_value(listing, position);
    }

    fn select_row(&mut self, inspection: &Inspection, position: usize) {
        let Some(row) = inspection.rows.get(position) else { return };
        self.select(inspection, &[row.origin]);
        self.rows.insert(0, position);
        self.unfold_to(inspection, position);
        if let Some(line) = self.input.cursor {
            self.read_value(&inspection.input.listing, line);
        }
    }

    fn read_value(&mut self, listing: &Listing, line: usize) {
        self.is_on_line = true;
        let is_short = listing.lines_of(&listing.origins(line)).iter().all(|lines| lines.len() <= MOST_VALUE_LINES);
        if is_short && let Some(text) = listing.value(line) {
            self.value = Some(Value { pointer: listing.pointer(line), text });
        }
    }

    /// Moves to the next or previous change, round the end.
    pub fn walk(&mut self, inspection: &Inspection, direction: Direction) {
        let count = inspection.rows.len();
        let mut position = match (self.rows.first(), direction) {
            (Some(row), _) => *row,
            (None, Direction::Next) => count.saturating_sub(1),
            (None, Direction::Previous) => 0,
        };
        for _ in 0..count {
            position = direction.step_round(position, count);
            let row = &inspection.rows[position];
            if row.tag.is_some() || row.change != Change::Kept {
                self.select_row(inspection, position);
                return;
            }
        }
    }
}

fn related(links: &Links, origins: &[Origin]) -> Vec<Origin> {
    origins.iter().flat_map(|origin| links.related(*origin)).collect()
}

/// What `find` gives for these nodes, or else for the nearest node around the first for which it gives anything.
fn nearest<T>(links: &Links, origins: &[Origin], find: impl Fn(&[Origin]) -> Vec<T>) -> Vec<T> {
    let mut found = find(&related(links, origins));
    let mut node = origins.first().copied();
    while found.is_empty()
        && let Some(parent) = node.and_then(|node| links.parent(node))
    {
        found = find(&links.related(parent));
        node = Some(parent);
    }
    found
}
