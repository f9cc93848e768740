//! The findings of a matrix, grouped by their cause.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::Matrix;
use super::matrix::FindingKind;
use crate::rule::{Effect, Rule};
use crate::target::AsIs;

/// One cause, wherever it occurs.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub rule: &'static Rule,
    /// A rule with several effects is several problems.
    pub effect: Effect,
    /// Its gravest risk as written.
    pub as_is: AsIs,
    /// The tools, by position.
    pub tools: Vec<usize>,
    /// The targets, by column.
    pub columns: Vec<usize>,
}

impl Problem {
    fn new(kind: &FindingKind) -> Self {
        Self { rule: kind.rule, effect: kind.effect, as_is: kind.as_is, tools: Vec::new(), columns: Vec::new() }
    }

    /// Tools come in their order.
    fn add(&mut self, index: usize, column: usize, as_is: AsIs) {
        self.as_is = self.as_is.max(as_is);
        if self.tools.last() != Some(&index) {
            self.tools.push(index);
        }
        if let Err(place) = self.columns.binary_search(&column) {
            self.columns.insert(place, column);
        }
    }

    fn gravity(&self) -> impl Ord + use<> {
        let fails = self.effect == Effect::Rejected || self.rule.fails_as_sent();
        (fails, self.effect != Effect::None, self.as_is, self.rule.loses_shape(), self.tools.len())
    }
}

impl Matrix {
    /// The findings grouped by rule, the gravest and most common first.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let mut by_cause = IndexMap::new();
        for (index, row) in self.rows().iter().enumerate() {
            for (column, cell) in row.iter().enumerate() {
                for kind in cell.kinds.iter() {
                    let problem = by_cause.entry((kind.rule.id, kind.effect)).or_insert_with(|| Problem::new(kind));
                    problem.add(index, column, kind.as_is);
                }
            }
        }
        let mut problems: Vec<_> = by_cause.into_values().collect();
        problems.sort_by_key(|problem| Reverse(problem.gravity()));
        problems
    }
}
