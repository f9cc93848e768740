//! The source line at a finding. It never reaches outside the tool, as the rest of a request may hold secrets.

use std::ops::Range;

use crate::json::Origin;
use crate::load::{Format, Tool};

/// Bytes of the line that are shown on each side of a place, indentation aside.
const CONTEXT: usize = 100;
/// Bytes before a place that are searched for the start of its line, since a minified file is one line.
const LINE_SEARCH: usize = 400;

/// A line, or a part of a long one, split at a place.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'t> {
    pub before: &'t str,
    pub from: &'t str,
}

/// The part of a source that is one tool's own.
enum Extent {
    Nothing,
    Bytes(Range<usize>),
    /// The tool's end is not known, so an excerpt stops at the next comma.
    StartingAt(usize),
}

/// Takes excerpts from one tool. Finding the tool's end means reading all of it, so one of these serves all its findings.
pub(crate) struct Excerpts<'t> {
    tool: &'t Tool,
    extent: Extent,
}

impl<'t> Excerpts<'t> {
    pub fn of(tool: &'t Tool) -> Self {
        let entry = tool.definition().entry;
        let extent = if !tool.may_be_quoted() {
            Extent::Nothing
        } else if tool.format() == Format::Yaml || tool.base().is_some() {
            Extent::Bytes(0..tool.source().text().len())
        } else if let Some(span) = tool.span(entry) {
            Extent::Bytes(span)
        } else if tool.format() == Format::JsonWithComments {
            Extent::StartingAt(entry.at.offset())
        } else {
            Extent::Nothing
        };
        Self { tool, extent }
    }

    pub fn at(&self, at: Origin) -> Option<Excerpt<'t>> {
        let text = self.tool.source().text();
        let offset = self.tool.offset(at);
        let own = match &self.extent {
            Extent::Nothing => return None,
            Extent::Bytes(span) => span.clone(),
            Extent::StartingAt(start) => *start..offset + text.get(offset..)?.find([',', '\n']).unwrap_or(0),
        };
        let start = own.start.max(text.floor_char_boundary(offset.saturating_sub(LINE_SEARCH)));
        let end = own.end.min(text.floor_char_boundary(offset + CONTEXT));
        let mut before = text.get(start..offset)?.rsplit(['\n', '\r']).next()?;
        if before.trim_start().len() > CONTEXT {
            before = &before[before.ceil_char_boundary(before.len() - CONTEXT)..];
        }
        let from = text.get(offset..end)?.split(['\n', '\r']).next()?;
        Some(Excerpt { before, from })
    }
}

impl Tool {
    /// The source line at a finding: the text before it and the text from it on.
    ///
    /// It never reaches outside the tool, as the rest of a captured request may hold secrets.
    pub fn excerpt(&self, at: Origin) -> Option<(&str, &str)> {
        Excerpts::of(self).at(at).map(|excerpt| (excerpt.before, excerpt.from))
    }
}
