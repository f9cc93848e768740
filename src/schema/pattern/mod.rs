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

/// Whether JavaScript compiles the pattern with the flag `u`, as its validators do.
pub(crate) fn is_javascript(pattern: &str) -> bool {
    let flags = regress::Flags { unicode: true, ..regress::Flags::default() };
    regress::backends::try_parse(pattern.chars().map(u32::from), flags).is_ok() && !is_laxly_read(pattern)
}

/// Whether it has what `regress` takes and Node.js 20 does not: flags in a group, or a repeated word boundary.
fn is_laxly_read(pattern: &str) -> bool {
    let mut rest = pattern.chars();
    let mut is_in_class = false;
    while let Some(c) = rest.next() {
        match c {
            '\\' => {
                let is_boundary = matches!(rest.next(), Some('b' | 'B')) && !is_in_class;
                if is_boundary && rest.as_str().starts_with(['*', '+', '?', '{']) {
                    return true;
                }
            }
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '(' if !is_in_class && ["?i", "?m", "?s", "?-"].iter().any(|flag| rest.as_str().starts_with(flag)) => {
                return true;
            }
            _ => {}
        }
    }
    false
}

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
