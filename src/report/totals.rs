//! The table of totals that each report starts with.

use enum_map::EnumMap;

use super::{Matrix, Report, Size};
use crate::convert::Verdict;
use crate::target::AsIs;
use crate::text::grouped;

/// The headings over a row of [`Report::totals`].
pub(crate) const HEADINGS: [&str; 10] =
    ["target", "refused", "at risk", "exact", "looser", "tighter", "drifted", "rejected", "restore", "size"];

/// How many tools have each outcome on one target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub as_is: EnumMap<AsIs, usize>,
    pub verdicts: EnumMap<Verdict, usize>,
    /// Those whose calls must be restored.
    pub needs_restore: usize,
    /// Those that a client sends and the provider refuses.
    #[cfg(feature = "gui")]
    pub refused_as_sent: EnumMap<Verdict, usize>,
}

impl Matrix {
    /// The totals of one column.
    pub(crate) fn tally(&self, column: usize) -> Tally {
        let mut tally = Tally::default();
        for cell in self.rows().iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_left_out) {
            tally.as_is[cell.as_is] += 1;
            tally.verdicts[cell.verdict] += 1;
            tally.needs_restore += usize::from(cell.needs_restore);
            #[cfg(feature = "gui")]
            if cell.is_refused_as_sent() {
                tally.refused_as_sent[cell.verdict] += 1;
            }
        }
        tally
    }

    /// One column as a row of text under [`HEADINGS`], given the size of all its declarations.
    pub(super) fn totals_row(&self, column: usize, size: Size) -> Vec<String> {
        let tally = self.tally(column);
        let mut row = vec![
            self.converters()[column].target().id().to_owned(),
            grouped(tally.as_is[AsIs::Refused]),
            grouped(tally.as_is[AsIs::AtRisk]),
        ];
        row.extend(tally.verdicts.into_values().map(grouped));
        row.push(grouped(tally.needs_restore));
        row.push(size.to_string());
        row
    }
}

impl Report<'_> {
    /// One row of text for each target.
    pub(crate) fn totals(self) -> Vec<Vec<String>> {
        let row =
            |column| self.matrix.totals_row(column, self.matrix.sizes(Some(column), self.tokens).into_iter().sum());
        (0..self.matrix.converters().len()).map(row).collect()
    }
}
