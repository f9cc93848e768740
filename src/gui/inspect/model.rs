//! What Inspect shows of one conversion, worked out on a worker.

use rustc_hash::FxHashMap;

use crate::diff::{Links, Listing, Row, tree};
use crate::gui::code::Code;
use crate::report::Size;
use crate::report::wording::Summary;
use crate::{Conversion, Finding, Origin, Side, Target, Verdict, WayOut};

const MOST_EXPLAINED_WITNESSES: usize = 100;

/// What a keystroke must refresh at once.
pub struct Inspection {
    pub conversion: Conversion,
    pub generation: u64,
    pub summary: Summary,
    pub input: Code,
    pub schema: Code,
    pub declaration: Code,
    pub rows: Vec<Row>,
    pub rows_by_origin: FxHashMap<Origin, Vec<usize>>,
    /// The rows on show before the user folds or unfolds any.
    pub unfolded: Vec<usize>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub links: Links,
    /// The editor's first text, and the number of its first line.
    pub editable: (String, usize),
    pub bytes: (usize, Option<usize>),
}

fn gravest_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| {
        std::cmp::Reverse((
            crate::diff::Tone::of(finding.rule, finding.effect).max(crate::diff::Tone::Warned),
            finding.as_is,
        ))
    });
    findings
}

/// The rows that are not inside a folded one.
pub fn on_show(rows: &[Row], is_folded: impl Fn(usize) -> bool) -> Vec<usize> {
    let next = |at: &usize| {
        Some(at + 1 + if is_folded(*at) { rows[*at].descendants } else { 0 }).filter(|next| *next < rows.len())
    };
    std::iter::successors((!rows.is_empty()).then_some(0), next).collect()
}

impl Inspection {
    pub fn new(conversion: Conversion, generation: u64) -> Self {
        let (rows, tool) = (tree(&conversion), conversion.tool());
        let mut rows_by_origin = FxHashMap::<_, Vec<_>>::default();
        rows.iter().enumerate().for_each(|(index, row)| rows_by_origin.entry(row.origin).or_default().push(index));
        Self {
            generation,
            summary: Summary::of(&conversion),
            input: Listing::input(&conversion).into(),
            schema: Listing::output(&conversion, false).into(),
            declaration: Listing::output(&conversion, true).into(),
            unfolded: on_show(&rows, |at| !rows[at].is_notable),
            findings: gravest_first(conversion.findings()),
            links: Links::new(tool),
            editable: tool.schema_text(),
            bytes: (Size::before(tool, false).bytes, Size::after(&conversion, false).map(|size| size.bytes)),
            rows,
            rows_by_origin,
            conversion,
        }
    }
}

/// A witness, and what the side that refuses it says.
pub struct Witness {
    pub call: String,
    /// The call as the model would send it.
    pub sent: String,
    pub refused_by: Side,
    pub reason: String,
}

/// What takes a validator or more conversions, and may follow a moment later.
pub struct Details {
    /// One for each of the inspection's findings.
    pub witnesses: Vec<Option<Witness>>,
    pub exact_sibling: Option<Target>,
    pub ways_out: Vec<(WayOut, Verdict)>,
}

impl Details {
    pub fn new(conversion: &Conversion) -> Self {
        let explain = |finding: Finding| {
            let call = finding.witness?;
            let sent = conversion.as_sent(&call);
            let error = conversion.try_call(&sent).errors.into_iter().next();
            let (refused_by, reason) = error
                .map_or((Side::Declaration, "its null would be read as an omitted argument".into()), |error| {
                    (error.against, error.message)
                });
            Some(Witness { call: call.to_string(), sent: format!("{sent:#}"), refused_by, reason })
        };
        Self {
            witnesses: gravest_first(conversion.explained_findings())
                .into_iter()
                .take(MOST_EXPLAINED_WITNESSES)
                .map(explain)
                .collect(),
            exact_sibling: (conversion.verdict() != Verdict::Exact).then(|| conversion.exact_sibling()).flatten(),
            ways_out: conversion.ways_out(),
        }
    }
}
