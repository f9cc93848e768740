//! How well a place fits an error: its rank, the confidence in it, and the reasons in words.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::reading::Complaint;
use super::{Confidence, Match};
use crate::target::AsIs;

/// What speaks for a match. The fields are compared in their order, so the weightiest is first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    pub named: bool,
    pub on_path: bool,
    pub has_fault: bool,
    pub has_value: bool,
    pub at_index: bool,
    pub in_written_order: bool,
    pub as_is: AsIs,
}

impl Fit {
    /// Why a place with this fit, in the tool at `index`, may be what `complaint` is about.
    /// With a `client`, that is the index in its request.
    pub fn reasons(self, complaint: &Complaint, index: usize, client: Option<&str>) -> Vec<String> {
        let mut reasons = Vec::new();
        if self.named {
            reasons.push("the error names this tool");
        }
        if self.on_path && self.has_fault && !self.in_written_order {
            reasons.push("the error's path leads here once the keys are sorted, as some clients do");
        } else if self.on_path {
            reasons.push("the error's path leads here");
        } else if complaint.path.is_some() {
            reasons.push("the error's path does not lead here");
        }
        if !self.has_fault && client.is_some() {
            reasons.push("no known rule objects to what the client sends");
        } else if !self.has_fault {
            reasons.push("as written it does not have that fault, so the client may have changed it");
        } else if complaint.has_reason() {
            reasons.push("it has the fault that the error describes");
        } else {
            reasons.push("this provider may refuse it");
        }
        if self.has_value {
            reasons.push("it holds the quoted value");
        }
        let mut reasons: Vec<_> = reasons.into_iter().map(str::to_owned).collect();
        let Some(said) = complaint.index else { return reasons };
        reasons.push(match client {
            Some(client) if self.at_index => format!("it is tool {said} in {client}'s request, as the error says"),
            Some(client) => {
                format!("it is tool {index} in {client}'s request, not {said}, but other servers and settings move it")
            }
            None if self.at_index => format!("it is tool {said}, as the error says"),
            None => format!("it is tool {index} here, not {said}, but the error counts the client's whole list"),
        });
        reasons
    }
}

/// Puts the best match first and sets each one's confidence. If the error's path leads to some, the others go.
pub(super) fn rank(complaint: &Complaint, matches: &mut Vec<Match>) {
    let distance = |found: &Match| complaint.index.map_or(0, |index| index.abs_diff(found.counted_as));
    matches.sort_by_key(|found| (Reverse(found.fit), distance(found)));
    let Some(best) = matches.first().map(|found| found.fit) else { return };
    if best.on_path {
        matches.retain(|found| found.fit.on_path);
    }
    let best_tools: FxHashSet<_> = matches.iter().filter(|found| found.fit == best).map(|found| found.index).collect();
    for found in matches {
        let fit = found.fit;
        let misses = (complaint.path.is_some() && !fit.on_path) || (complaint.tool.is_some() && !fit.named);
        let explains_all = fit == best && fit.has_fault && complaint.has_reason() && !misses;
        found.confidence = if explains_all && best_tools.len() == 1 {
            Confidence::High
        } else if explains_all || fit.named || (fit.at_index && fit.on_path) {
            Confidence::Medium
        } else {
            Confidence::Low
        };
    }
}
