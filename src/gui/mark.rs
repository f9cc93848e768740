//! The four marks that stand for every kind of outcome.

use crate::diff::Outcome;
use crate::report::Cell;
use crate::{AsIs, Effect, RequestFinding, Verdict};

/// An outcome as a shape and a colour, so that it reads without colour too. The gravest is last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Unknown,
    Good,
    Changed,
    Bad,
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Exact => Self::Good,
            Verdict::Looser | Verdict::Tighter | Verdict::Drifted => Self::Changed,
            Verdict::Rejected => Self::Bad,
        }
    }
}

impl From<AsIs> for Mark {
    fn from(as_is: AsIs) -> Self {
        match as_is {
            AsIs::Accepted => Self::Good,
            AsIs::AtRisk => Self::Changed,
            AsIs::Refused => Self::Bad,
        }
    }
}

impl From<Effect> for Mark {
    fn from(effect: Effect) -> Self {
        Verdict::from(effect).into()
    }
}

impl From<Outcome> for Mark {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Exact | Outcome::Added => Self::Good,
            Outcome::Removed => Self::Bad,
            Outcome::Unknown => Self::Unknown,
            _ => Self::Changed,
        }
    }
}

impl From<&RequestFinding> for Mark {
    fn from(finding: &RequestFinding) -> Self {
        if finding.effect == Effect::Rejected { Self::Bad } else { Self::Changed }
    }
}

/// `None` is a tool that is not converted yet.
impl From<Option<&Cell>> for Mark {
    fn from(cell: Option<&Cell>) -> Self {
        match cell {
            Some(cell) if cell.is_refused_as_sent() => Self::Bad,
            Some(cell) if !cell.is_left_out => cell.verdict.into(),
            _ => Self::Unknown,
        }
    }
}
