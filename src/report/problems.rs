//! The findings of a matrix, grouped by their cause.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::headline::{headline, holds_everywhere};
use super::{Gate, Mark, Matrix};
use crate::convert::rules::constraint_described;
use crate::convert::{Conversion, Finding, FindingKind};
use crate::target::Subject;
use crate::text::listed;

/// Tools whose places a problem names. The others are counted.
const MOST_EXAMPLE_TOOLS: usize = 5;
/// Clients that a headline names besides its own.
const MOST_OTHER_CLIENTS: usize = 2;
/// A second finding tells a headline whether the first stands for others that are worded differently.
const VOICES_PER_EXAMPLE: usize = 2;

/// One cause, wherever it occurs.
#[derive(Clone)]
pub(crate) struct Problem {
    pub kind: FindingKind,
    pub mark: Mark,
    /// Whether it is only worth counting.
    pub is_routine: bool,
    /// Whether it fails the check.
    pub fails: bool,
    /// One line, with code between backticks.
    pub headline: String,
    /// The tools, by position.
    pub tools: Vec<usize>,
    /// The targets, by column.
    pub columns: Vec<usize>,
    /// Its findings in the first few tools; never empty. Of a routine one, only those in the first.
    pub examples: Vec<Example>,
    /// Enough findings to hear each target that has it, the first example's first.
    voices: Vec<Finding>,
}

/// Where a problem is in one tool, on one target that has it there.
#[derive(Clone)]
pub(crate) struct Example {
    /// The tool's position.
    pub tool: usize,
    pub column: usize,
    pub conversion: Conversion,
    /// Without witnesses; never empty.
    pub findings: Vec<Finding>,
}

/// The cells that have one kind of finding.
#[derive(Default)]
struct Spread {
    fails: bool,
    /// Each tool's position, with the first column that has it there.
    tools: Vec<(usize, usize)>,
    /// Each column, with the tools that have it there.
    columns: IndexMap<usize, Vec<usize>>,
}

impl Spread {
    /// Each tool with the column that tells of it. The target that has it in the most tools comes first, so that a
    /// headline, which names that one, is true of as many as it can be.
    fn by_commonest_target(&self) -> impl Iterator<Item = (usize, usize)> {
        let commonest = self.columns.iter().min_by_key(|(column, tools)| (Reverse(tools.len()), **column));
        let (column, its_tools) = commonest.map_or((0, &[][..]), |(column, tools)| (*column, &tools[..]));
        let others = self.tools.iter().copied().filter(|(tool, _)| its_tools.binary_search(tool).is_err());
        its_tools.iter().map(move |tool| (*tool, column)).chain(others)
    }
}

impl Problem {
    /// Whether the two are worth one line.
    fn is_like(&self, other: &Self) -> bool {
        let rule = self.kind.rule;
        // A line for each keyword would bury the rest, unless each has to be mended.
        let are_limits = rule == &constraint_described::RULE && !self.fails && !other.fails;
        let has_same_voice = are_limits && self.kind.standing == other.kind.standing;
        rule == other.kind.rule && self.mark == other.mark && (has_same_voice || holds_everywhere(rule))
    }

    fn take_in(&mut self, other: Self) {
        for (own, more) in [(&mut self.tools, other.tools), (&mut self.columns, other.columns)] {
            own.extend(more);
            own.sort_unstable();
            own.dedup();
        }
        self.voices.extend(other.voices);
        self.examples.extend(other.examples);
    }
}

/// Converts a cell once, however many problems it is the example of, and whether or not its details follow.
pub(crate) struct Cells<'m> {
    matrix: &'m Matrix,
    /// By tool and column, each with all its findings.
    converted: FxHashMap<(usize, usize), Option<Example>>,
}

impl<'m> Cells<'m> {
    pub fn of(matrix: &'m Matrix) -> Self {
        Self { matrix, converted: FxHashMap::default() }
    }

    /// Only examples are kept, as a report reads the details of each cell once.
    pub fn conversion(&self, tool: usize, column: usize) -> Option<Conversion> {
        match self.converted.get(&(tool, column)) {
            Some(Some(example)) => Some(example.conversion.clone()),
            _ => self.matrix.conversion(tool, column),
        }
    }

    fn example(&mut self, kind: FindingKind, tool: usize, column: usize) -> Option<Example> {
        let whole = self.converted.entry((tool, column)).or_insert_with(|| {
            let conversion = self.matrix.conversion(tool, column)?;
            Some(Example { tool, column, findings: conversion.findings(), conversion })
        });
        let whole = whole.as_ref()?;
        let findings: Vec<_> = whole.findings.iter().filter(|finding| finding.kind == kind).cloned().collect();
        (!findings.is_empty()).then(|| Example { tool, column, conversion: whole.conversion.clone(), findings })
    }

    fn problem(&mut self, kind: FindingKind, mut spread: Spread) -> Option<Problem> {
        let is_routine = kind.is_routine() && !spread.fails;
        let shown = spread.by_commonest_target().take(if is_routine { 1 } else { MOST_EXAMPLE_TOOLS });
        let examples: Vec<_> = shown.filter_map(|(tool, column)| self.example(kind, tool, column)).collect();
        if examples.is_empty() {
            return None;
        }
        spread.columns.sort_keys();
        let mut elsewhere = Vec::new();
        if !is_routine {
            elsewhere.extend(spread.columns.iter().filter_map(|(&column, tools)| self.example(kind, tools[0], column)));
        }
        let heard = examples.iter().chain(&elsewhere);
        let voices = heard.flat_map(|example| example.findings.iter().take(VOICES_PER_EXAMPLE)).cloned().collect();
        Some(Problem {
            kind,
            mark: kind.mark(),
            is_routine,
            fails: spread.fails,
            headline: String::new(),
            voices,
            tools: spread.tools.iter().map(|(tool, _)| *tool).collect(),
            columns: spread.columns.into_keys().collect(),
            examples,
        })
    }
}

impl Matrix {
    /// The findings grouped by cause, the gravest and most common first, and the routine ones last.
    #[cfg(feature = "gui")]
    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.problems_under(&Gate { fail_on: Vec::new(), ..Gate::default() }, &mut Cells::of(self))
    }

    /// The same without what `gate` ignores, and led by what fails it.
    pub(super) fn problems_under(&self, gate: &Gate, cells: &mut Cells<'_>) -> Vec<Problem> {
        let mut by_kind = IndexMap::<_, Spread>::new();
        for (index, row) in self.rows().iter().enumerate() {
            for (column, (target, cell)) in self.targets().zip(row).enumerate() {
                for &kind in cell.kinds.iter().filter(|kind| !gate.ignores_in(cell, kind.rule)) {
                    let spread = by_kind.entry(kind).or_default();
                    // What fails the check is told as it is on the targets that fail it.
                    match (spread.fails, gate.fails_kind(target, cell, kind)) {
                        (false, true) => *spread = Spread { fails: true, ..Spread::default() },
                        (true, false) => continue,
                        _ => {}
                    }
                    if spread.tools.last().is_none_or(|(last, _)| *last != index) {
                        spread.tools.push((index, column));
                    }
                    spread.columns.entry(column).or_default().push(index);
                }
            }
        }
        by_kind.sort_by_key(|kind, spread| Reverse((spread.fails, kind.gravity(), spread.tools.len())));
        let mut problems = Vec::<Problem>::new();
        for problem in by_kind.into_iter().filter_map(|(kind, spread)| cells.problem(kind, spread)) {
            match problems.iter_mut().find(|known| known.is_like(&problem)) {
                Some(known) => known.take_in(problem),
                None => problems.push(problem),
            }
        }
        for problem in &mut problems {
            problem.headline = headline(&problem.voices[0], problem.voices.iter());
            problem.headline += &self.other_clients(problem);
        }
        problems
    }

    /// " (also opencode and LiteLLM)", since a client's sentence names only that one.
    fn other_clients(&self, problem: &Problem) -> String {
        let client = |column: usize| Some(self.converters()[column].target().route()?.client.as_str());
        let mut others: IndexSet<_> = problem.columns.iter().filter_map(|column| client(*column)).collect();
        others.retain(|other| Some(*other) != client(problem.examples[0].column));
        if others.is_empty() || problem.kind.subject != Subject::Client {
            return String::new();
        }
        format!(" (also {})", listed(&Vec::from_iter(others), MOST_OTHER_CLIENTS))
    }
}
