//! The end of what a program has written, to explain why it failed.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// Clones share their bytes, so that one can be filled while another is read.
#[derive(Clone)]
pub(super) struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    most_bytes: usize,
}

impl Tail {
    pub fn new(most_bytes: usize) -> Self {
        Self { bytes: Arc::default(), most_bytes }
    }

    pub fn add(&self, chunk: &[u8]) {
        let Ok(mut bytes) = self.bytes.lock() else { return };
        bytes.extend(chunk);
        let excess = bytes.len().saturating_sub(self.most_bytes);
        bytes.drain(..excess);
    }

    pub fn text(&self) -> String {
        let Ok(mut bytes) = self.bytes.lock() else { return String::new() };
        let is_full = bytes.len() == self.most_bytes;
        let text = String::from_utf8_lossy(bytes.make_contiguous());
        if !is_full {
            return text.into_owned();
        }
        // The first word of a full buffer may be the end of a secret, which masking would miss.
        text.split_once(char::is_whitespace).map_or("", |(_, rest)| rest).to_owned()
    }
}

pub(super) fn last_lines<'t>(lines: impl Iterator<Item = &'t str>, most: usize) -> String {
    let lines: Vec<_> = lines.collect();
    lines[lines.len().saturating_sub(most)..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_was_cut_is_left_out() {
        let tail = Tail::new(12);
        tail.add(b"hunter2 is");
        assert_eq!(tail.text(), "hunter2 is");
        tail.add(b" wrong");
        assert_eq!(tail.text(), "is wrong");
    }
}
