//! Find, across the three panes.

use super::inspection::Inspection;
use super::selection::{Pane, Selection};
use crate::gui::state::command::Direction;
use crate::gui::state::derived::{Derived, Shared};
use crate::gui::state::jobs::{Progress, Stopped, Workers};

#[derive(Clone, PartialEq)]
struct Search {
    inspection: Shared<Inspection>,
    /// In lower case.
    text: String,
    whole_declaration: bool,
}

struct Match {
    pane: Pane,
    /// A line, or a row of the tree diff.
    position: usize,
}

fn search(search: Search, progress: &Progress) -> Result<Vec<Match>, Stopped> {
    let Search { inspection, text, whole_declaration } = search;
    let mut matches = Vec::new();
    let mut consider = |pane, position, line: &str| {
        if line.to_lowercase().contains(&text) {
            matches.push(Match { pane, position });
        }
        progress.check()
    };
    for (pane, code) in [(Pane::Input, &inspection.input), (Pane::Output, inspection.output(whole_declaration))] {
        for (position, line) in code.listing.lines().iter().enumerate() {
            consider(pane, position, &line.text)?;
        }
    }
    for (position, row) in inspection.rows.iter().enumerate() {
        consider(Pane::Changes, position, &row.text)?;
    }
    Ok(matches)
}

/// Where a search stands.
pub enum Found {
    Nothing,
    Match { number: usize, count: usize, pane: Pane },
}

#[derive(Default)]
pub struct Find {
    pub text: String,
    pub wants_focus: bool,
    is_open: bool,
    matches: Derived<Search, Vec<Match>>,
    /// `None` until the first match of a new search has been shown.
    current: Option<usize>,
}

impl Find {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn open(&mut self) {
        self.is_open = true;
        self.wants_focus = true;
    }

    pub fn close(&mut self) {
        self.is_open = false;
        self.pause();
    }

    pub fn pause(&mut self) {
        self.matches.pause();
    }

    pub fn restart(&mut self) {
        self.current = None;
    }

    /// Searches, takes `step` among the matches, and selects a match that is newly reached. `None` until it is known.
    pub fn refresh(
        &mut self,
        workers: &Workers,
        inspection: &Shared<Inspection>,
        selection: &mut Selection,
        step: Option<Direction>,
    ) -> Option<Found> {
        if self.text.is_empty() {
            self.pause();
            return None;
        }
        let input = Search {
            inspection: inspection.clone(),
            text: self.text.to_lowercase(),
            whole_declaration: selection.whole_declaration,
        };
        self.matches.update(workers, input, search);
        let matches = self.matches.current()?;
        let count = matches.len();
        if count == 0 {
            return Some(Found::Nothing);
        }
        let current = match (self.current, step) {
            (None, _) => 0,
            (Some(before), Some(direction)) => direction.step_round(before, count),
            (Some(before), None) => before % count,
        };
        let Match { pane, position } = matches[current];
        if self.current != Some(current) || step.is_some() {
            selection.select_in(inspection, pane, position);
        }
        self.current = Some(current);
        Some(Found::Match { number: current + 1, count, pane })
    }
}
