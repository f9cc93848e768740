//! One tool's findings on all targets, with each place and cause said once.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::advice::{Advice, Adviser};
use super::{Cells, Report};
use crate::convert::{Conversion, Finding, FindingKind};
use crate::load::Tool;
use crate::target::Target;

/// Whether a report has the remarks that are only worth counting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Routine {
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    Listed,
    LeftOut,
}

/// A conversion whose findings get their words and witnesses on first need. Most only repeat another target's.
struct Explained {
    conversion: Conversion,
    findings: OnceLock<Vec<Finding>>,
}

impl Explained {
    /// The finding of the conversion's note at `position`.
    fn finding(&self, position: usize) -> &Finding {
        &self.findings.get_or_init(|| self.conversion.explained_findings())[position]
    }
}

/// One cause at one place in one tool.
pub(crate) struct Remark {
    /// On the first of its targets.
    explained: Arc<Explained>,
    /// Among the findings there.
    position: usize,
    kind: FindingKind,
    /// Every target that has this cause there.
    pub targets: Vec<Target>,
    /// Whether it fails the check on one of them.
    pub fails: bool,
}

impl Remark {
    pub fn tool(&self) -> &Tool {
        self.explained.conversion.tool()
    }

    pub fn finding(&self) -> &Finding {
        self.explained.finding(self.position)
    }

    /// The ids of its targets.
    pub fn target_ids(&self) -> String {
        self.targets.iter().map(Target::id).collect::<Vec<_>>().join(", ")
    }

    pub fn advice(&self, adviser: &mut Adviser) -> Option<Advice> {
        adviser.advise(&self.explained.conversion, self.finding())
    }

    /// Whether it is only worth counting.
    pub fn is_routine(&self) -> bool {
        self.kind.is_routine() && !self.fails
    }

    /// More is graver.
    pub fn gravity(&self) -> impl Ord + use<> {
        (self.fails, self.kind.gravity())
    }
}

impl Report<'_> {
    /// The remarks on the tool at `index`, the gravest first and else in the input's order, without those of ignored rules.
    pub(crate) fn remarks(self, cells: &Cells<'_>, index: usize, routine: Routine) -> Vec<Remark> {
        let mut remarks = IndexMap::<_, Remark>::new();
        for (column, (target, cell)) in self.matrix.targets().zip(&self.matrix.rows()[index]).enumerate() {
            let is_wanted = |kind: &FindingKind| {
                let is_listed = routine == Routine::Listed || !kind.is_routine() || self.fails_by(index, *kind);
                is_listed && !self.gate.ignores_in(cell, kind.rule)
            };
            let wanted: Vec<_> = cell.kinds.iter().copied().filter(is_wanted).collect();
            if wanted.is_empty() {
                continue;
            }
            let Some(conversion) = cells.conversion(index, column) else { continue };
            let explained = Arc::new(Explained { conversion, findings: OnceLock::new() });
            for (position, note) in explained.conversion.converted().notes.iter().enumerate() {
                let kind = FindingKind::of(note, target);
                if !wanted.contains(&kind) {
                    continue;
                }
                // A client's sentence names the client, and so stands for no other.
                let sentence = target.is_route().then(|| explained.finding(position).message.clone());
                let remark = remarks.entry((note.at, kind, sentence)).or_insert_with(|| Remark {
                    explained: explained.clone(),
                    position,
                    kind,
                    targets: Vec::new(),
                    fails: false,
                });
                remark.fails |= self.gate.fails_kind(target, cell, kind);
                if remark.targets.last() != Some(target) {
                    remark.targets.push(target.clone());
                }
            }
        }
        remarks.retain(|_, remark| routine == Routine::Listed || !remark.is_routine());
        remarks.sort_by_cached_key(|(at, ..), remark| {
            let place = remark.tool().position(*at);
            (Reverse(remark.gravity()), place.line, place.column)
        });
        remarks.into_values().collect()
    }

    /// Whether a finding of this kind fails the tool at `index` on some target.
    fn fails_by(self, index: usize, kind: FindingKind) -> bool {
        let mut cells = self.matrix.targets().zip(&self.matrix.rows()[index]);
        cells.any(|(target, cell)| cell.kinds.contains(&kind) && self.gate.fails_kind(target, cell, kind))
    }
}
