//! What a pane of JSON shows: its lines, and those that are picked out.

use std::ops::Range;

use crate::diff::Listing;

/// A listing, measured off the frame.
#[derive(Default)]
pub struct Code {
    pub listing: Listing,
    /// The bytes in the longest line.
    pub longest: usize,
}

impl From<Listing> for Code {
    fn from(listing: Listing) -> Self {
        let longest = listing.lines().iter().map(|line| line.text.len()).max().unwrap_or(0);
        Self { listing, longest }
    }
}

/// What is picked out in one pane.
#[derive(Clone, Default)]
pub struct Highlight {
    pub cursor: Option<usize>,
    /// A line to scroll to, once.
    pub reveal: Option<usize>,
    /// The first line of each selected node, sorted.
    starts: Vec<usize>,
}

impl Highlight {
    /// Picks out these nodes' lines, with the cursor on the first.
    pub fn of(nodes: Vec<Range<usize>>) -> Self {
        let mut starts: Vec<_> = nodes.into_iter().map(|lines| lines.start).collect();
        let cursor = starts.first().copied();
        starts.sort_unstable();
        Self { cursor, reveal: cursor, starts }
    }

    pub fn is_selected(&self, line: usize) -> bool {
        self.cursor == Some(line) || self.starts.binary_search(&line).is_ok()
    }
}
