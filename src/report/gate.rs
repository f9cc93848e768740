//! What makes a check fail.

use super::matrix::FindingKind;
use super::{Cell, Matrix};
use crate::convert::{Finding, RequestFinding};
use crate::rule::{Effect, Rule};
use crate::target::{AsIs, Target};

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
    /// Whether only the targets that take plain JSON Schema count, and `mcp` for the tools of an MCP list.
    pub plain_only: bool,
}

impl Default for Gate {
    fn default() -> Self {
        Self { fail_on: vec![Failure::Refused, Failure::Rejected], ignored: Vec::new(), plain_only: false }
    }
}

impl Gate {
    /// The targets on which the check fails.
    pub fn failing<'m>(&self, matrix: &'m Matrix) -> Vec<&'m Target> {
        let mut failing = Vec::new();
        for (column, (target, findings)) in matrix.request_findings().enumerate() {
            if matrix.rows().iter().any(|row| self.fails_cell(target, &row[column]))
                || findings.iter().any(|finding| self.fails_request(target, finding))
            {
                failing.push(target);
            }
        }
        failing
    }

    /// Whether one tool fails the check on one target.
    pub fn fails_cell(&self, target: &Target, cell: &Cell) -> bool {
        // The refused part may be inside something that a milder rule removed whole. That rule then answers for it.
        let is_hidden = cell.kinds.iter().all(|kind| kind.as_is < cell.as_is);
        cell.kinds.iter().any(|&kind| {
            let as_is = if is_hidden { cell.as_is } else { kind.as_is };
            self.fails(target, cell.is_mcp, FindingKind { as_is, ..kind })
        })
    }

    pub(crate) fn ignores(&self, rule: &Rule) -> bool {
        self.ignored.contains(&rule)
    }

    pub(super) fn fails_request(&self, target: &Target, finding: &RequestFinding) -> bool {
        self.fails(target, false, finding.into())
    }

    /// Whether one finding fails the check. `is_mcp` says whether its tool comes from an MCP list.
    pub(super) fn fails(&self, target: &Target, is_mcp: bool, kind: FindingKind) -> bool {
        let shows = |failure: &Failure| match failure {
            Failure::Refused => kind.as_is == AsIs::Refused,
            Failure::Changed => kind.effect.changes_meaning(),
            Failure::Rejected => kind.effect == Effect::Rejected && !kind.rule.leaves_out(),
        };
        let target_counts = !self.plain_only || target.is_plain() || (is_mcp && target.is_mcp());
        target_counts && !self.ignores(kind.rule) && self.fail_on.iter().any(shows)
    }
}

impl From<&Finding> for FindingKind {
    fn from(finding: &Finding) -> Self {
        Self { rule: finding.rule, effect: finding.effect, as_is: finding.as_is }
    }
}

impl From<&RequestFinding> for FindingKind {
    fn from(finding: &RequestFinding) -> Self {
        Self { rule: finding.rule, effect: finding.effect, as_is: finding.as_is }
    }
}
