//! Editing a tool's schema as text, and putting that text back into its file.

use std::ops::Range;

use super::document::Document;
use super::{Catalog, Format, LoadError, Source, Tool};

impl Tool {
    fn is_json(&self) -> bool {
        matches!(self.format(), Format::Json | Format::JsonWithComments)
    }

    /// Where the schema stands in the source, if it can be edited there.
    pub fn schema_span(&self) -> Option<Range<usize>> {
        if self.is_json() { self.span(self.definition().schema?) } else { None }
    }

    /// Whether an edit of the schema can be saved into the file that it came from.
    pub fn is_editable_in_place(&self) -> bool {
        let source = self.source();
        let is_written = self.definition().schema.is_some_and(|schema| schema.at.offset() < source.text().len());
        self.is_json() && is_written && source.path().is_some() && source.utf8_prefix.is_some()
    }

    /// The schema's text to edit, and the number of its first line: the file's own, unless it is minified.
    pub fn schema_text(&self) -> (String, usize) {
        let source = self.source();
        if self.base().is_some() {
            return (source.text().to_owned(), source.lines_before + 1);
        }
        if let Some(span) = self.schema_span()
            && let text = &source.text()[span.clone()]
            && text.contains('\n')
        {
            let indent = self.indent_at(span.start);
            let lines: Vec<_> = text.lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
            return (lines.join("\n"), source.position(span.start).line);
        }
        (self.definition().schema.map_or_else(|| "{}".to_owned(), |schema| format!("{schema:#}")), 1)
    }

    fn indent_at(&self, offset: usize) -> &str {
        let before = &self.source().text()[..offset];
        let line = before.rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The loaded tool that this is an edit of.
    pub fn base(&self) -> Option<&Self> {
        self.document.base()
    }

    /// This tool with the schema in `text`, whose lines are numbered from `first_line`.
    pub fn with_schema(&self, text: &str, first_line: usize) -> Result<Self, LoadError> {
        let mut source = Source::new(self.source().name(), text.to_owned());
        source.lines_before = first_line.saturating_sub(1);
        Ok(Self { document: Document::edit_of(self.base().unwrap_or(self), source)?, index: 0 })
    }

    /// This edit's text as it is to stand in the file, in the place of `old`.
    fn replacement(&self, old: &str, offset: usize) -> Option<String> {
        if !old.contains('\n') {
            // One line stays one line, which JSON Lines depends on.
            return Some(self.definition().schema?.to_string());
        }
        let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let lines: Vec<_> = self.source().text().trim().lines().collect();
        Some(lines.join(&format!("{line_end}{}", self.base()?.indent_at(offset))))
    }
}

impl Catalog {
    /// The whole file that `edited` came from, with only the schemas of these edited tools replaced.
    ///
    /// `None` unless they all stand as JSON in one UTF-8 file.
    pub fn file_with_edits(edited: &[Tool]) -> Option<String> {
        let source = edited.first()?.base()?.source();
        let mut edits = Vec::new();
        for tool in edited {
            let base = tool.base().filter(|base| std::ptr::eq(base.source(), source))?;
            edits.push((base.schema_span()?, tool));
        }
        edits.sort_by_key(|(span, _)| span.start);
        let text = source.text();
        let mut file = source.utf8_prefix?.to_owned();
        let mut done = 0;
        for (span, tool) in edits {
            file += text.get(done..span.start)?;
            file += &tool.replacement(&text[span.clone()], span.start)?;
            done = span.end;
        }
        Some(file + &text[done..])
    }
}
