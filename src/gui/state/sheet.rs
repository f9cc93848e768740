//! One tool on several targets, and beside them the same tool in a request.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::derived::Shared;
use super::jobs::{Progress, Stopped};
use crate::diff::{ArgumentRow, Comparison, Links, Listing, Row, arguments, tree};
use crate::gui::code::Code;
use crate::{Catalog, Conversion, Converter, Effect, Options, Target, Tool, Verdict};

/// All the open tools against those of a request.
pub struct Compared {
    pub request: Shared<Catalog>,
    pub comparisons: Vec<Comparison>,
}

#[derive(Clone, PartialEq)]
pub struct SheetInput {
    pub catalog: Shared<Catalog>,
    pub index: usize,
    pub targets: Vec<Target>,
    pub options: Options,
    pub compared: Option<Shared<Compared>>,
}

pub struct Sheet {
    pub input: Code,
    pub columns: Vec<TargetColumn>,
    pub request: Option<RequestColumn>,
    pub rows: Vec<ArgumentRow>,
    /// The rows that some column changes, with the arguments around them.
    pub differing: Vec<usize>,
}

impl Sheet {
    pub fn new(input: SheetInput, progress: &Progress) -> Result<Self, Stopped> {
        let SheetInput { catalog, index, targets, options, compared } = input;
        let tool = &catalog.tools()[index];
        let mut conversions = Vec::new();
        for target in &targets {
            progress.check()?;
            conversions.push(Converter::with_options(&catalog, target, &options).convert(index).ok_or(Stopped)?);
        }
        progress.check()?;
        let rows = arguments(tool, &conversions);
        progress.check()?;
        let request = compared.and_then(|compared| RequestColumn::new(&compared, index, tool, &rows));
        let mut columns = Vec::new();
        for conversion in conversions {
            progress.check()?;
            columns.push(TargetColumn::new(conversion));
        }
        let differing = differing(&rows, request.as_ref());
        Ok(Self { input: Listing::of_tool(tool).into(), columns, request, rows, differing })
    }
}

fn differing(rows: &[ArgumentRow], request: Option<&RequestColumn>) -> Vec<usize> {
    let mut differing = BTreeSet::new();
    // The present row, and the arguments that it is inside.
    let mut path = Vec::<usize>::new();
    for (position, row) in rows.iter().enumerate() {
        path.retain(|above| rows[*above].depth < row.depth);
        path.push(position);
        let differs_in_request = request.is_some_and(|request| request.effects.contains_key(&position));
        if differs_in_request || row.cells.iter().any(Option::is_some) {
            differing.extend(&path);
        }
    }
    differing.into_iter().collect()
}

pub struct TargetColumn {
    pub conversion: Conversion,
    pub code: Code,
    /// The notable rows of the tree diff.
    pub changes: Vec<Row>,
}

impl TargetColumn {
    fn new(conversion: Conversion) -> Self {
        Self {
            code: Listing::output(&conversion, false).into(),
            changes: tree(&conversion).into_iter().filter(|row| row.is_notable).collect(),
            conversion,
        }
    }

    pub fn is_rejected(&self) -> bool {
        self.conversion.verdict() == Verdict::Rejected
    }

    /// "exact, needs restore".
    pub fn outcome(&self) -> String {
        let restore = if self.conversion.needs_restore() { ", needs restore" } else { "" };
        format!("{}{restore}", self.conversion.verdict())
    }
}

pub struct RequestColumn {
    pub comparison: Comparison,
    pub code: Code,
    /// The rows that differ. An effect of `None` could not be decided.
    pub effects: FxHashMap<usize, Option<Effect>>,
}

impl RequestColumn {
    fn new(compared: &Compared, index: usize, tool: &Tool, rows: &[ArgumentRow]) -> Option<Self> {
        let comparison = compared.comparisons.iter().find(|one| one.positions.0 == Some(index))?.clone();
        let code = match comparison.positions.1 {
            Some(position) => Listing::of_tool(&compared.request.tools()[position]).into(),
            None => Code::default(),
        };
        let links = Links::new(tool);
        let row_of: FxHashMap<_, _> = rows.iter().enumerate().map(|(position, row)| (row.origin, position)).collect();
        let mut effects = FxHashMap::default();
        for finding in comparison.findings.iter().filter(|finding| finding.effect != Some(Effect::None)) {
            let mut outwards = std::iter::successors(Some(finding.origin), |origin| links.parent(*origin));
            if let Some(nearest_row) = outwards.find_map(|origin| row_of.get(links.related(origin).first()?)) {
                effects.insert(*nearest_row, finding.effect);
            }
        }
        Some(Self { comparison, code, effects })
    }
}
