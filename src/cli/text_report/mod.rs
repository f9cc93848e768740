//! The report for a terminal: the answer first, and on request every finding with its source line.

mod entries;
mod findings;
mod tables;

use std::io::{self, Write};

use super::style::{self, paint};
use crate::report::Report;
use crate::report::wording::VERIFIED;

pub use tables::totals_table;

/// The whole report without `--verbose`: one screen.
const MOST_LINES: usize = 50;
/// More targets are listed under their marks, and not in a table.
const MOST_TABLE_ROWS: usize = 6;

/// How much the report says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Brief,
    Verbose,
}

impl Detail {
    /// Whether the report has the table of totals, and so every declaration's size.
    pub fn shows_sizes(self, targets: usize, tokens: bool) -> bool {
        self == Self::Verbose || tokens || targets <= MOST_TABLE_ROWS
    }
}

pub fn write(report: Report<'_>, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let answer = report.answer();
    let mut head = vec![paint(if answer.passed { style::GOOD.bold() } else { style::BAD }, &answer.outcome)];
    head.extend(answer.scope.iter().map(|scope| paint(style::QUIET, scope)));
    head.extend(tables::servers(report, detail));

    let mut foot = vec![String::new()];
    if detail.shows_sizes(report.matrix.targets().count(), report.tokens) {
        foot.extend(totals_table(report));
    } else {
        foot.extend(tables::targets_by_mark(report));
    }
    foot.push(String::new());
    foot.extend(answer.unlisted.iter().map(|sentence| paint(style::QUIET, sentence)));
    if detail == Detail::Brief && (!answer.unlisted.is_empty() || !answer.entries.is_empty()) {
        foot.push(paint(style::QUIET, "--verbose shows every finding; `toolprism explain RULE` says more about one."));
    }
    if report.matrix.joins_files() && answer.entries.iter().any(|entry| entry.fails && entry.is_about_company) {
        foot.push("These files were checked as one request; --each checks them one by one.".to_owned());
    }
    foot.push(paint(style::QUIET, VERIFIED));

    let room = (detail == Detail::Brief).then(|| MOST_LINES.saturating_sub(head.len() + foot.len()));
    let body = entries::lines(&answer.entries, room, report.matrix.targets().count());
    for line in head.iter().chain(&body) {
        writeln!(out, "{line}")?;
    }
    if detail == Detail::Verbose {
        findings::write(report, &answer.cells, out)?;
    }
    foot.iter().try_for_each(|line| writeln!(out, "{line}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{Gate, Matrix};
    use crate::{Catalog, Options, Targets};

    #[test]
    fn a_cell_is_converted_once_for_the_answer_and_the_details() {
        let tour = Catalog::from_bytes("tour.json", include_bytes!("../../../samples/tour.json")).unwrap();
        let main = Targets::default().main();
        for targets in [&main[..1], &main] {
            for detail in [Detail::Brief, Detail::Verbose] {
                let matrix = Matrix::with_sizes(&tour, targets, &Options::default(), false);
                let report = Report { matrix: &matrix, gate: &Gate::default(), tokens: false };
                write(report, detail, &mut io::sink()).unwrap();
                assert_eq!(matrix.most_repeats(), 1);
            }
        }
    }
}
