//! The verdicts of every tool on several targets. It keeps little, as details are cheap to work out again.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::convert::{Conversion, Converter, Effect, Options, RequestFinding, Rule, Usage, Verdict};
use crate::load::Catalog;
use crate::target::{AsIs, Target};

/// One tool on one target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cell {
    /// What the provider does with it unconverted.
    pub as_is: AsIs,
    /// The declaration's verdict.
    pub verdict: Verdict,
    /// Whether calls must be restored.
    pub needs_restore: bool,
    /// Whether it is a built-in tool that is left out, which fails nothing.
    pub is_left_out: bool,
    /// The distinct kinds of finding.
    pub rules: Box<[(&'static Rule, Effect, AsIs)]>,
    usage: Usage,
}

impl Cell {
    fn of(conversion: &Conversion) -> Self {
        let mut rules = Vec::new();
        for note in &conversion.converted().notes {
            let kind = (note.rule, note.effect, note.basis.standing.as_is());
            rules.extend((!rules.contains(&kind)).then_some(kind));
        }
        Self {
            as_is: conversion.as_is(),
            verdict: conversion.verdict(),
            needs_restore: conversion.needs_restore(),
            is_left_out: conversion.is_left_out(),
            rules: rules.into(),
            usage: conversion.usage(),
        }
    }
}

/// How many tools have each outcome on one target.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// By [`AsIs`], in its order.
    pub as_is: [usize; 3],
    /// By [`Verdict`], in its order.
    pub verdicts: [usize; 5],
    /// Those whose calls must be restored.
    pub needs_restore: usize,
}

/// One cause, wherever it occurs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The rule.
    pub rule: &'static Rule,
    /// Its effect. A rule with several effects is several problems.
    pub effect: Effect,
    /// Its gravest risk as written.
    pub as_is: AsIs,
    /// The tools, by position.
    pub tools: Vec<usize>,
    /// The targets, by column.
    pub columns: Vec<usize>,
}

/// Tools by targets.
#[derive(Clone)]
pub struct Matrix {
    catalog: Catalog,
    converters: Vec<Converter>,
    /// One row for each tool.
    rows: Vec<Box<[Cell]>>,
    request_findings: Vec<Vec<RequestFinding>>,
}

impl Matrix {
    /// Converts every tool for every target, on all cores.
    pub fn new(catalog: &Catalog, targets: &[Target], options: &Options) -> Self {
        Self::watched(catalog, targets, options, &AtomicUsize::new(0), &AtomicBool::new(false))
    }

    /// Like [`new`](Self::new), but counts finished tools in `done`. Once `cancelled` is set, it ends with no rows.
    pub fn watched(
        catalog: &Catalog,
        targets: &[Target],
        options: &Options,
        done: &AtomicUsize,
        cancelled: &AtomicBool,
    ) -> Self {
        let converters: Vec<_> =
            targets.iter().map(|target| Converter::with_options(catalog, target, options)).collect();
        let row = |index| {
            done.fetch_add(1, Ordering::Relaxed);
            (!cancelled.load(Ordering::Relaxed)).then(|| {
                converters.iter().filter_map(|converter| converter.convert(index)).map(|one| Cell::of(&one)).collect()
            })
        };
        let rows: Vec<Box<[Cell]>> = (0..catalog.tools().len())
            .into_par_iter()
            .with_min_len(32)
            .map(row)
            .collect::<Option<_>>()
            .unwrap_or_default();
        let request = |(column, converter): (usize, &Converter)| {
            converter.request_findings(
                &rows.iter().enumerate().map(|(index, row)| (index, row[column].usage)).collect::<Vec<_>>(),
            )
        };
        let request_findings = converters.iter().enumerate().map(request).collect();
        Self { catalog: catalog.clone(), converters, rows, request_findings }
    }

    /// The tools.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// One converter for each column.
    pub fn converters(&self) -> &[Converter] {
        &self.converters
    }

    /// The targets, in column order.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.converters.iter().map(Converter::target)
    }

    /// One row for each tool, with one cell for each target.
    pub fn rows(&self) -> &[Box<[Cell]>] {
        &self.rows
    }

    /// The findings on a request of all the tools, for each target.
    pub fn request_findings(&self) -> impl Iterator<Item = (&Target, &[RequestFinding])> {
        self.targets().zip(self.request_findings.iter().map(Vec::as_slice))
    }

    /// The totals of one column.
    pub fn tally(&self, column: usize) -> Tally {
        let mut tally = Tally::default();
        for cell in self.rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_left_out) {
            tally.as_is[cell.as_is as usize] += 1;
            tally.verdicts[cell.verdict as usize] += 1;
            tally.needs_restore += usize::from(cell.needs_restore);
        }
        tally
    }

    /// The findings grouped by rule, the gravest and most common first.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems: Vec<Problem> = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            for (column, &(rule, effect, as_is)) in
                row.iter().enumerate().flat_map(|(column, cell)| cell.rules.iter().map(move |kind| (column, kind)))
            {
                let position = problems
                    .iter()
                    .position(|problem| (problem.rule, problem.effect) == (rule, effect))
                    .unwrap_or_else(|| {
                        problems.push(Problem { rule, effect, as_is, tools: Vec::new(), columns: Vec::new() });
                        problems.len() - 1
                    });
                let problem = &mut problems[position];
                problem.as_is = problem.as_is.max(as_is);
                problem.tools.extend((problem.tools.last() != Some(&index)).then_some(index));
                problem.columns.extend((!problem.columns.contains(&column)).then_some(column));
            }
        }
        problems.iter_mut().for_each(|problem| problem.columns.sort_unstable());
        problems.sort_by_key(|p| {
            std::cmp::Reverse((p.effect == Effect::Rejected, p.effect != Effect::None, p.as_is, p.tools.len()))
        });
        problems
    }
}

/// Something that can fail a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// A provider refuses a tool, or the request, as written.
    Refused,
    /// A declaration's meaning differs from its tool's.
    Changed,
    /// A tool has no declaration, or the request passes a limit.
    Rejected,
}

/// What makes a check fail.
#[derive(Clone, Debug)]
pub struct Gate {
    /// The kinds of failure that count.
    pub fail_on: Vec<Failure>,
    /// Rules whose findings never fail. Verdicts still tell the truth.
    pub ignored: Vec<&'static Rule>,
    /// Whether only the targets that take plain JSON Schema count.
    pub plain_only: bool,
}

impl Default for Gate {
    fn default() -> Self {
        Self { fail_on: vec![Failure::Refused, Failure::Rejected], ignored: Vec::new(), plain_only: false }
    }
}

impl Gate {
    /// Whether a target's failures count.
    pub fn counts(&self, target: &Target) -> bool {
        !self.plain_only || target.is_plain()
    }

    /// Whether one finding fails the check.
    pub fn fails(&self, target: &Target, rule: &Rule, effect: Effect, as_is: AsIs) -> bool {
        let shows = |failure: &Failure| match failure {
            Failure::Refused => as_is == AsIs::Refused,
            Failure::Changed => effect.changes_meaning(),
            Failure::Rejected => effect == Effect::Rejected && !rule.leaves_out(),
        };
        self.counts(target) && !self.ignored.contains(&rule) && self.fail_on.iter().any(shows)
    }

    /// Whether one tool fails the check on one target.
    pub fn fails_cell(&self, target: &Target, cell: &Cell) -> bool {
        // The refused part may be inside something that a milder rule removed whole.
        let hidden = cell.rules.iter().all(|kind| kind.2 < cell.as_is).then_some(cell.as_is);
        cell.rules.iter().any(|&(rule, effect, as_is)| self.fails(target, rule, effect, hidden.unwrap_or(as_is)))
    }

    /// The targets on which the check fails.
    pub fn failing<'m>(&self, matrix: &'m Matrix) -> Vec<&'m Target> {
        let fails = |(column, (target, findings)): &(usize, (&Target, &[RequestFinding]))| {
            matrix.rows.iter().any(|row| self.fails_cell(target, &row[*column]))
                || findings.iter().any(|one| self.fails(target, one.rule, one.effect, one.as_is))
        };
        matrix.request_findings().enumerate().filter(fails).map(|(_, (target, _))| target).collect()
    }
}
