//! One tool's findings on all targets, with each place and rule said once.

use rustc_hash::FxHashMap;

use super::{Problem, Report};
use crate::convert::{Converter, Effect, Finding};
use crate::load::{Format, Tool, ToolKind};
use crate::target::{AsIs, Target};

const BEFORE: usize = 100;
const AFTER: usize = 100;

/// One rule at one place in one tool.
#[derive(Clone)]
#[non_exhaustive]
pub struct Remark {
    /// The tool.
    pub tool: Tool,
    /// The finding, from the target on which it is gravest.
    pub finding: Finding,
    /// Every target on which the rule fires there.
    pub targets: Vec<Target>,
    /// Whether it fails the check on one of them.
    pub fails: bool,
}

impl Report<'_> {
    /// The gravest remark on the tool at `index` that belongs to `problem`.
    pub fn example(self, problem: &Problem, index: usize) -> Option<Remark> {
        let converters = problem.columns.iter().map(|column| &self.matrix.converters()[*column]);
        let own = self
            .remarks_by(converters, index)
            .into_iter()
            .filter(|remark| (remark.finding.rule, remark.finding.effect) == (problem.rule, problem.effect));
        own.rev().max_by_key(|remark| (remark.fails, remark.finding.as_is))
    }

    /// The remarks on the tool at `index`, in the input's order, without those of ignored rules.
    pub fn remarks(self, index: usize) -> Vec<Remark> {
        self.remarks_by(self.matrix.converters().iter(), index)
    }

    fn remarks_by<'c>(self, converters: impl Iterator<Item = &'c Converter>, index: usize) -> Vec<Remark> {
        let (mut remarks, mut positions) = (Vec::<Remark>::new(), FxHashMap::default());
        for conversion in converters.filter_map(|converter| converter.convert(index)) {
            let target = conversion.target();
            for finding in
                conversion.explained_findings().into_iter().filter(|finding| !self.gate.ignored.contains(&finding.rule))
            {
                let fails = self.gate.fails(target, finding.rule, finding.effect, finding.as_is);
                let position =
                    *positions.entry((finding.origin, finding.rule.id, finding.effect)).or_insert(remarks.len());
                match remarks.get_mut(position) {
                    None => remarks.push(Remark {
                        tool: conversion.tool().clone(),
                        finding,
                        targets: vec![target.clone()],
                        fails,
                    }),
                    Some(known) => {
                        known.targets.extend((!known.targets.contains(target)).then(|| target.clone()));
                        if (fails, finding.as_is) > (known.fails, known.finding.as_is) {
                            (known.finding, known.fails) = (finding, fails);
                        }
                    }
                }
            }
        }
        remarks.sort_by_key(|remark| (remark.finding.line, remark.finding.column));
        remarks
    }
}

impl Remark {
    /// Whether it changes the meaning or is a risk, unlike a harmless change of form.
    pub fn matters(&self) -> bool {
        self.finding.effect != Effect::None || self.finding.as_is != AsIs::Accepted || self.finding.rule.only_warns()
    }

    /// The ids of its targets.
    pub fn target_ids(&self) -> String {
        self.targets.iter().map(Target::id).collect::<Vec<_>>().join(", ")
    }
}

impl Tool {
    /// The source line at a finding: the text before it and the text from it on.
    ///
    /// It never reaches outside the tool, as the rest of a captured request may hold secrets.
    pub fn excerpt(&self, at: crate::Origin) -> Option<(&str, &str)> {
        let (text, offset) = (self.source().text(), self.offset(at));
        let own = match self.format() {
            _ if self.kind() == ToolKind::BuiltIn => return None,
            Format::Yaml => 0..text.len(),
            _ if self.base().is_some() => 0..text.len(),
            _ => self.span(self.definition().entry).or_else(|| {
                (self.format() == Format::JsonWithComments).then(|| {
                    self.definition().entry.at.offset()..self.offset(at) + text[offset..].find([',', '\n']).unwrap_or(0)
                })
            })?,
        };
        let before = text.get(own.start.max(text.floor_char_boundary(offset.saturating_sub(4 * AFTER)))..offset)?;
        let before = before.rsplit(['\n', '\r']).next()?;
        let before = if before.trim_start().len() > BEFORE {
            &before[before.ceil_char_boundary(before.len() - BEFORE)..]
        } else {
            before
        };
        Some((
            before,
            text.get(offset..own.end.min(text.floor_char_boundary(offset + AFTER)))?.split(['\n', '\r']).next()?,
        ))
    }
}
