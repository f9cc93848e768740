//! What the user must know about an export, for the terminal and the window alike.

use enum_map::EnumMap;
use indexmap::IndexMap;

use crate::convert::{Caveat, Conversion, Export, Finding, Verdict};
use crate::load::Tool;
use crate::rule::Effect;

/// What became of the tools of an export that was written.
#[derive(Default)]
pub(crate) struct ExportSummary<'e> {
    pub by_verdict: EnumMap<Verdict, Vec<&'e Tool>>,
    pub by_caveat: EnumMap<Caveat, Vec<&'e Tool>>,
    /// Each thing to undo in a call, with the tools that need it. A rename is thus never lost among the common steps.
    pub restore_steps: IndexMap<String, Vec<&'e Tool>>,
    /// How many tools need any of those steps.
    pub needs_restore: usize,
    pub left_out: Vec<Omission<'e>>,
}

impl<'e> ExportSummary<'e> {
    pub fn of(export: &'e Export) -> Self {
        let mut summary = Self { left_out: export.left_out.iter().map(Omission::of).collect(), ..Self::default() };
        for conversion in &export.written {
            let tool = conversion.tool();
            summary.by_verdict[conversion.verdict()].push(tool);
            for caveat in conversion.caveats() {
                summary.by_caveat[caveat].push(tool);
            }
        }
        for (tool, steps) in export.restore_steps() {
            summary.needs_restore += 1;
            for step in steps {
                summary.restore_steps.entry(step).or_default().push(tool);
            }
        }
        summary
    }
}

/// A tool without a declaration, which was left out of an export or blocks it.
pub(crate) struct Omission<'e> {
    pub tool: &'e Tool,
    /// The first finding that rejects it.
    pub cause: Option<Finding>,
}

impl<'e> Omission<'e> {
    pub fn of(conversion: &'e Conversion) -> Self {
        let cause = conversion.findings().into_iter().find(|finding| finding.effect == Effect::Rejected);
        Self { tool: conversion.tool(), cause }
    }
}
