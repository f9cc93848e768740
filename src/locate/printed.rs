//! Compares a node that an error prints with a schema's. Servers reorder keys and print in their own language.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::landmarks::LONGEST_LANDMARK;
use super::text::squashed;
use crate::json::Json;

/// The share of their words, in hundredths, that two nodes have in common if a client made one from the other.
const ALIKE: usize = 75;
/// Words that a node cut short must still have. Fewer, such as `type` and `string`, are in every schema.
const FEWEST_WORDS_LEFT: usize = 3;

/// How much a value is like a printed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Similar,
    Same,
}

/// What printers put in place of a value's middle or end.
const ELLIPSIS: &str = "...";

/// A value, without the order of its parts.
pub(super) struct Words {
    /// Sorted.
    hashes: Vec<u64>,
    /// Whether some were left out.
    is_cut: bool,
}

impl Words {
    /// `printed` is squashed.
    pub fn of_text(printed: &str) -> Self {
        let lower = printed.to_lowercase();
        let words = lower
            .split(['{', '}', '[', ']', ',', ':', '\''])
            .filter(|word| !word.is_empty() && !word.contains(ELLIPSIS));
        let mut hashes: Vec<_> =
            words.map(|word| FxBuildHasher.hash_one(if word == "none" { "null" } else { word })).collect();
        hashes.sort_unstable();
        Self { hashes, is_cut: printed.contains(ELLIPSIS) }
    }

    /// `None` for a value that no error would print.
    pub fn of(value: Json<'_>) -> Option<Self> {
        value.size_within(LONGEST_LANDMARK)?;
        Some(Self::of_text(&squashed(&value.to_string())))
    }

    /// How much `other`, a value of a schema, is like this printed one.
    pub fn likeness(&self, other: &Self) -> Option<Likeness> {
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(one), Some(another)) = (self.hashes.get(ours), other.hashes.get(theirs)) {
            let order = one.cmp(another);
            ours += usize::from(order != Ordering::Greater);
            theirs += usize::from(order != Ordering::Less);
            shared += usize::from(order == Ordering::Equal);
        }
        let total = self.hashes.len() + other.hashes.len();
        if 2 * shared == total {
            Some(Likeness::Same)
        } else if self.is_cut && shared == self.hashes.len() && shared >= FEWEST_WORDS_LEFT {
            Some(Likeness::Similar)
        } else {
            (2 * shared * 100 >= total * ALIKE).then_some(Likeness::Similar)
        }
    }
}
