//! Orders the places that an error may be about, and says how sure each is.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Confidence;
use super::clue::{Clue, Clues};
use super::complaint::Complaint;
use super::names::Naming;
use super::path::Closeness;
use super::weigh::Candidate;
use crate::target::AsIs;

/// The lead over every other place that makes one sure. A provider's objection alone gives it.
const SURE_LEAD: i32 = 3;
/// A place that is this far behind the best is no answer any more.
const OUT_OF_REACH: i32 = 6;

pub(super) struct Ranked {
    pub candidate: Candidate,
    pub confidence: Confidence,
}

/// Where several errors agree on how many other tools came first, that count breaks their ties.
pub(super) fn add_shifted_indexes(complaints: &[Complaint], candidates: &mut [Vec<Candidate>]) {
    let shift = |complaint: &Complaint, candidate: &Candidate| complaint.index?.checked_sub(candidate.counted_as);
    let mut indexes_by_shift = FxHashMap::<usize, FxHashSet<usize>>::default();
    for (complaint, candidates) in complaints.iter().zip(&*candidates) {
        let best = candidates.iter().map(|candidate| candidate.clues.sure_weight()).max();
        for candidate in candidates.iter().filter(|candidate| Some(candidate.clues.sure_weight()) == best) {
            if let Some(shift) = shift(complaint, candidate) {
                indexes_by_shift.entry(shift).or_default().insert(candidate.counted_as);
            }
        }
    }
    let most = indexes_by_shift.values().map(FxHashSet::len).max().filter(|most| *most > 1);
    let mut agreed =
        indexes_by_shift.iter().filter(|(_, indexes)| Some(indexes.len()) == most).map(|(shift, _)| *shift);
    let (Some(agreed @ 1..), None) = (agreed.next(), agreed.next()) else { return };
    for (complaint, candidates) in complaints.iter().zip(candidates) {
        for candidate in candidates.iter_mut().filter(|candidate| shift(complaint, candidate) == Some(agreed)) {
            candidate.clues.add(Clue::ShiftedIndex);
        }
    }
}

/// The candidates that are worth showing, the best first.
pub(super) fn ranked(complaint: &Complaint, mut candidates: Vec<Candidate>) -> Vec<Ranked> {
    if candidates.iter().any(|candidate| !candidate.is_last_resort) {
        candidates.retain(|candidate| !candidate.is_last_resort);
    }
    // Other tools come before the user's, so a tool behind the index is the less likely.
    let distance = |candidate: &Candidate| {
        complaint.index.map(|index| (candidate.counted_as > index, index.abs_diff(candidate.counted_as)))
    };
    candidates.sort_by_key(|candidate| (Reverse(candidate.clues.weight()), distance(candidate)));
    let Some(best) = candidates.first().cloned() else { return Vec::new() };
    let lead = |other: &Candidate| best.clues.sure_weight() - other.clues.sure_weight();
    let is_rival = |other: &Candidate| {
        // Where one tool has the same fault twice, the provider refuses both.
        let shares_guilt =
            other.tool == best.tool && other.clues.0 == best.clues.0 && best.clues.has(Clue::Objection(AsIs::Refused));
        lead(other) < SURE_LEAD && !shares_guilt
    };
    let is_sure = is_proven(complaint, &best.clues) && !candidates.iter().skip(1).any(is_rival);
    candidates.retain(|other| if is_sure { lead(other) < SURE_LEAD } else { lead(other) < OUT_OF_REACH });
    let confidence = |candidate: &Candidate| {
        let clues = &candidate.clues;
        let fits = (clues.show_fault() && !is_contradicted(complaint, clues)) || clues.point_here();
        if is_sure {
            Confidence::High
        } else if fits && lead(candidate) < SURE_LEAD && complaint.unknown_name.is_none() {
            Confidence::Medium
        } else {
            Confidence::Low
        }
    };
    candidates.into_iter().map(|candidate| Ranked { confidence: confidence(&candidate), candidate }).collect()
}

/// Whether the place has the fault, and two independent things say that it is the one meant.
fn is_proven(complaint: &Complaint, clues: &Clues) -> bool {
    let is_known_rule = clues.has(Clue::Known) && clues.is_objected_to();
    let is_placed = clues.point_here() || clues.arrival().is_some();
    // One loose cue, such as the word "draft", describes too much.
    let says_little = |clue: Clue| {
        clue.is_a_guess()
            || matches!(
                clue,
                Clue::Described(1) | Clue::Named(_) | Clue::Path(_) | Clue::OtherObjection | Clue::Unusual
            )
    };
    let has_fault = clues.show_fault() && clues.any(|clue| !says_little(clue));
    (is_known_rule || (has_fault && is_placed))
        && !is_contradicted(complaint, clues)
        && !clues.has(Clue::Named(Naming::InPart))
}

/// Whether the error gives a clue that does not fit the place.
fn is_contradicted(complaint: &Complaint, clues: &Clues) -> bool {
    let is_on_path = clues.arrival().is_some_and(|arrival| arrival.closeness > Closeness::InPart);
    let is_printed = clues.any(|clue| matches!(clue, Clue::Printed(_) | Clue::Value));
    complaint.unknown_name.is_some()
        || clues.has(Clue::OtherKind)
        || (complaint.path.is_some() && !is_on_path)
        || (complaint.printed.is_some() && !is_printed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_index_turns_one_loose_cue_into_proof() {
        let is_proven_with =
            |more| is_proven(&Complaint::default(), &Clues(vec![Clue::Named(Naming::Whole), Clue::Described(1), more]));
        assert_eq!([Clue::Index, Clue::ShiftedIndex, Clue::Keyword].map(is_proven_with), [false, false, true]);
    }
}
