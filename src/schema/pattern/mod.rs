//! Regular expressions: their features, whether they match, and a string that does.

mod example;
mod features;

use std::cell::RefCell;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

pub(crate) use self::example::example;
pub(crate) use self::features::features;
use super::Budget;

/// A tool has few patterns, and each is tried on many values in turn.
const MOST_CACHED: usize = 64;
const MOST_COMPILED_BYTES: usize = 1 << 20;
const BYTES_MATCHED_PER_STEP: usize = 16;

/// `None` where the pattern needs features that are costly to run, or the text is beyond ASCII, where
/// dialects disagree about classes.
pub(crate) fn matches(pattern: &str, text: &str, budget: &Budget<'_>) -> Option<bool> {
    thread_local! {
        static COMPILED: RefCell<FxHashMap<String, Option<Regex>>> = RefCell::default();
    }
    if pattern.is_empty() {
        return Some(true);
    }
    // The charge does not depend on the cache, or one input could get two answers.
    budget.spend(pattern.len() + text.len() / BYTES_MATCHED_PER_STEP)?;
    if !text.is_ascii() {
        return None;
    }
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            if compiled.len() == MOST_CACHED {
                compiled.clear();
            }
            compiled
                .insert(pattern.to_owned(), RegexBuilder::new(pattern).size_limit(MOST_COMPILED_BYTES).build().ok());
        }
        Some(compiled.get(pattern)?.as_ref()?.is_match(text))
    })
}
