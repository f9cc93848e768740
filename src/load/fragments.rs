//! Finds the pieces of secrets in a text, wherever they were cut: `key sk-12ab...`, or `ending in 9xQ2`.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// Shorter parts of a secret would be found everywhere, and tell nothing.
pub(super) const SHORTEST_SECRET: usize = 4;
/// A piece of this many bytes is no accident, even where it ends inside a word.
const SHORTEST_SURE_PIECE: usize = 8;
/// A longer run of letters is no ordinary word.
const LONGEST_WORD: usize = 24;

/// The bytes of `text` that are a piece of one of these secrets.
///
/// What an ordinary word shares with a secret by chance is left: `production` does not hide the end of `connection`.
pub(super) fn pieces<'s>(text: &str, secrets: impl Iterator<Item = &'s str>) -> Vec<Range<usize>> {
    let mut known = FxHashSet::default();
    for secret in secrets {
        known.extend(windows(secret).map(|window| &secret[window]));
    }
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for window in windows(text).filter(|window| known.contains(&text[window.clone()])) {
        match pieces.last_mut() {
            Some(last) if window.start < last.end => last.end = window.end,
            _ => pieces.push(window),
        }
    }
    let is_by_chance = |piece: &Range<usize>| {
        piece.len() < SHORTEST_SURE_PIECE && (is_inside_word(text, piece.start) || is_inside_word(text, piece.end))
    };
    pieces.retain(|piece| !is_by_chance(piece));
    pieces
}

/// Every run of [`SHORTEST_SECRET`] characters.
fn windows(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = text.char_indices().map(|(at, _)| at);
    let ends = starts.clone().chain([text.len()]).skip(SHORTEST_SECRET);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// Whether `at` divides a word such as `connection` or `ConnectionError`: no digit, and no two capitals in a row.
fn is_inside_word(text: &str, at: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(at);
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric();
    let back = before.iter().rev().take(LONGEST_WORD).take_while(is_in_word).count();
    let forward = after.iter().take(LONGEST_WORD).take_while(is_in_word).count();
    let word = &text.as_bytes()[at - back..at + forward];
    let is_ordinary = word.len() < LONGEST_WORD
        && word.iter().all(u8::is_ascii_alphabetic)
        && word.windows(2).all(|pair| pair.iter().any(u8::is_ascii_lowercase));
    back > 0 && forward > 0 && is_ordinary
}
