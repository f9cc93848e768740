//! What Inspect shows of one conversion: all that a keystroke must refresh at once.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::diff::{Links, Listing, Row, Tone, tree};
use crate::gui::code::Code;
use crate::gui::state::choices::Choices;
use crate::gui::state::derived::Shared;
use crate::gui::state::document::{Document, Generation};
use crate::gui::state::jobs::{Progress, Stopped};
use crate::report::Size;
use crate::report::wording::Summary;
use crate::{Catalog, Conversion, Converter, Finding, Options, Origin, Target};

#[derive(Clone, PartialEq)]
pub struct InspectionInput {
    catalog: Shared<Catalog>,
    generation: Generation,
    index: usize,
    target: Target,
    options: Options,
}

impl InspectionInput {
    pub fn new(document: &Document, choices: &Choices) -> Self {
        Self {
            catalog: document.catalog.clone(),
            generation: document.generation,
            index: document.selected,
            target: choices.target.clone(),
            options: choices.options.clone(),
        }
    }
}

pub struct Inspection {
    pub conversion: Conversion,
    pub summary: Summary,
    pub input: Code,
    /// The schema that is sent.
    pub schema: Code,
    pub declaration: Code,
    /// The tree diff.
    pub rows: Vec<Row>,
    pub rows_by_origin: FxHashMap<Origin, Vec<usize>>,
    /// The rows on show before the user folds or unfolds any.
    pub first_shown_rows: Vec<usize>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub links: Links,
    /// What the editor starts with.
    pub schema_text: String,
    pub schema_first_line: usize,
    pub input_bytes: usize,
    pub declaration_bytes: Option<usize>,
    generation: Generation,
}

impl Inspection {
    pub fn new(input: InspectionInput, progress: &Progress) -> Result<Self, Stopped> {
        let InspectionInput { catalog, generation, index, target, options } = input;
        let conversion = Converter::with_options(&catalog, &target, &options).convert(index).ok_or(Stopped)?;
        progress.check()?;
        let rows = tree(&conversion);
        let mut rows_by_origin = FxHashMap::<_, Vec<_>>::default();
        for (position, row) in rows.iter().enumerate() {
            rows_by_origin.entry(row.origin).or_default().push(position);
        }
        progress.check()?;
        let input = Listing::input(&conversion).into();
        progress.check()?;
        let schema = Listing::output(&conversion, false).into();
        progress.check()?;
        let declaration = Listing::output(&conversion, true).into();
        progress.check()?;
        let findings = gravest_first(conversion.findings());
        progress.check()?;
        let tool = conversion.tool();
        let (schema_text, schema_first_line) = tool.schema_text();
        Ok(Self {
            summary: Summary::of(&conversion),
            input,
            schema,
            declaration,
            first_shown_rows: shown_rows(&rows, |position| !rows[position].is_notable),
            rows,
            rows_by_origin,
            findings,
            links: Links::new(tool),
            schema_text,
            schema_first_line,
            input_bytes: Size::before(tool, false).bytes,
            declaration_bytes: Size::after(&conversion, false).map(|size| size.bytes),
            generation,
            conversion,
        })
    }

    /// Whether it is of the tool that is selected now.
    pub fn is_of_selected(&self, document: &Document) -> bool {
        self.generation == document.generation && self.conversion.index() == document.selected
    }

    pub fn output(&self, whole_declaration: bool) -> &Code {
        if whole_declaration { &self.declaration } else { &self.schema }
    }
}

/// Rewrites and warnings rank alike, by what the provider does with the tool as written.
pub fn gravest_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| {
        Reverse((Tone::of(finding.rule, finding.effect).max(Tone::Warned), finding.as_is, finding.rule.loses_shape()))
    });
    findings
}

/// The rows that are not inside a folded one.
pub fn shown_rows(rows: &[Row], is_folded: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut shown = Vec::new();
    let mut position = 0;
    while let Some(row) = rows.get(position) {
        shown.push(position);
        if is_folded(position) {
            position += row.descendants;
        }
        position += 1;
    }
    shown
}
