//! Which part of a value in the input is which part in the declaration. Keys and origins decide, so nothing is guessed.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::json::{Keyword, Origin};

/// A member or an item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Part<'a> {
    /// `None` for an item.
    pub key: Option<&'a str>,
    /// The origin of its key, or of an item itself.
    pub at: Origin,
}

/// For each part of one side, the position of its counterpart on the other.
pub(super) struct Partners {
    pub of_old: Vec<Option<usize>>,
    pub of_new: Vec<Option<usize>>,
}

impl Partners {
    /// Only what keeps its key.
    pub fn by_key(old: &[Part<'_>], new: &[Part<'_>]) -> Self {
        let mut partners = Self { of_old: vec![None; old.len()], of_new: vec![None; new.len()] };
        // Most parts stay as they are, and need no table.
        for position in (0..old.len().min(new.len())).take_while(|position| old[*position] == new[*position]) {
            partners.of_old[position] = Some(position);
            partners.of_new[position] = Some(position);
        }
        // The members of a definition, shown beside those of its use, can repeat a key.
        partners.join(old, new, |_, part| Some(part));
        partners.join(old, new, |_, part| part.key);
        partners
    }

    /// Also a member that a rule gave another key, and the items of a list.
    pub fn of(old: &[Part<'_>], new: &[Part<'_>]) -> Self {
        let mut partners = Self::by_key(old, new);
        let are_items = |parts: &[Part]| parts.first().is_some_and(|part| part.key.is_none());
        if are_items(old) != are_items(new) {
            return partners;
        }
        // A keyword that moved into the description is gone, not renamed.
        partners.join(old, new, |_, part| (part.key != Some(Keyword::Description.name())).then_some(part.at.input()));
        if are_items(old) && old.len() == new.len() {
            partners.join(old, new, |position, _| Some(position));
        }
        partners
    }

    /// Joins parts that are still alone and have the same `feature`.
    fn join<'a, T: Eq + Hash>(
        &mut self,
        old: &[Part<'a>],
        new: &[Part<'a>],
        feature: fn(usize, Part<'a>) -> Option<T>,
    ) {
        // Of two with the same feature, the first is joined.
        let alone = (0..old.len()).rev().filter(|position| self.of_old[*position].is_none());
        let mut waiting: FxHashMap<_, _> =
            alone.filter_map(|position| Some((feature(position, old[position])?, position))).collect();
        for (position, part) in new.iter().enumerate() {
            if self.of_new[position].is_none()
                && let Some(partner) = feature(position, *part).and_then(|feature| waiting.remove(&feature))
            {
                self.of_new[position] = Some(partner);
                self.of_old[partner] = Some(position);
            }
        }
    }
}
