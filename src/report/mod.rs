//! Every tool against several targets, and the reports that are written from that.
//!
//! ```
//! use toolprism::report::{Gate, Matrix, Report, ReportFormat};
//! use toolprism::{Catalog, Options, Target};
//!
//! let catalog = Catalog::from_bytes("tools.json", br#"{"name": "ping", "inputSchema": {"type": "object"}}"#)?;
//! let matrix = Matrix::new(&catalog, &[Target::named("anthropic")?], &Options::default());
//! let gate = Gate::default();
//! assert!(gate.failing(&matrix).is_empty());
//! Report { matrix: &matrix, gate: &gate, tokens: false }.write(ReportFormat::Sarif, &mut std::io::sink())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod advice;
mod answer;
mod causes;
mod clients_page;
mod excerpt;
mod explain;
#[cfg(feature = "cli")]
pub(crate) mod export;
mod gate;
mod headline;
mod html;
mod json;
#[doc(hidden)]
pub mod manual;
mod mark;
mod markdown;
mod matrix;
mod problems;
mod remarks;
mod sarif;
pub(crate) mod servers;
mod size;
mod summary;
pub(crate) mod totals;
pub(crate) mod wording;

use std::io::{self, Write};

pub(crate) use answer::{Answer, Entry};
pub(crate) use causes::Cause;
#[cfg(feature = "cli")]
pub(crate) use excerpt::{Excerpt, Excerpts};
pub(crate) use explain::Explanation;
pub use gate::{Failure, Gate};
pub use mark::Mark;
pub use matrix::{Cell, Matrix};
pub(crate) use problems::{Cells, Problem};
pub(crate) use remarks::{Remark, Routine};
pub(crate) use size::Size;
#[cfg(feature = "gui")]
pub(crate) use summary::Phrase;
pub(crate) use summary::Summary;
pub(crate) use totals::Totals;

/// A report that is a file of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    /// Everything, for programs.
    Json,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// A pull-request comment.
    Markdown,
    /// One self-contained page.
    Html,
}

/// A matrix, with what counts as a failure.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// The verdicts.
    pub matrix: &'a Matrix,
    /// What fails, and what is ignored.
    pub gate: &'a Gate,
    /// Whether to estimate tokens, which takes a moment and needs the feature `tokens`.
    pub tokens: bool,
}

impl Report<'_> {
    /// Writes the report. It fails with [`Unsupported`](io::ErrorKind::Unsupported) if it is asked for tokens and
    /// the feature `tokens` is off.
    pub fn write(self, format: ReportFormat, out: &mut dyn Write) -> io::Result<()> {
        if self.tokens && !cfg!(feature = "tokens") {
            return Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "counting tokens needs toolprism's feature `tokens`",
            ));
        }
        match format {
            ReportFormat::Json => json::write(self, out),
            ReportFormat::Sarif => sarif::write(self, out),
            ReportFormat::Markdown => markdown::write(self, out),
            ReportFormat::Html => html::write(self, out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::convert::Options;
    use crate::load::Catalog;
    use crate::target::Targets;

    fn tour() -> Catalog {
        Catalog::from_bytes("tour.json", include_bytes!("../../samples/tour.json")).unwrap()
    }

    fn written(matrix: &Matrix, format: ReportFormat) -> String {
        let mut out = Vec::new();
        Report { matrix, gate: &Gate::default(), tokens: false }.write(format, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_report_converts_no_cell_twice_and_says_the_same_with_sizes_kept_or_not() {
        let targets = Targets::default().main();
        for format in [ReportFormat::Json, ReportFormat::Sarif, ReportFormat::Markdown, ReportFormat::Html] {
            let plain = Matrix::new(&tour(), &targets, &Options::default());
            let sized = Matrix::with_sizes(&tour(), &targets, &Options::default(), false);
            assert_eq!(written(&plain, format), written(&sized, format));
            assert_eq!(sized.most_repeats(), 1, "{format:?}");
            if format != ReportFormat::Markdown {
                assert_eq!(plain.most_repeats(), 1, "{format:?}");
            }
        }
    }

    #[test]
    fn the_totals_convert_nothing() {
        let matrix = Matrix::with_sizes(&tour(), &Targets::default().main(), &Options::default(), false);
        assert_eq!(matrix.totals().len(), 14);
        assert_eq!(matrix.most_repeats(), 0);
    }

    #[test]
    fn tokens_are_counted_or_refused_and_never_left_out() {
        let matrix = Matrix::with_sizes(&tour(), &Targets::default().main()[..1], &Options::default(), false);
        let mut out = Vec::new();
        let result =
            Report { matrix: &matrix, gate: &Gate::default(), tokens: true }.write(ReportFormat::Markdown, &mut out);
        if cfg!(feature = "tokens") {
            assert!(String::from_utf8(out).unwrap().contains(" tokens |"));
        } else {
            assert_eq!(result.unwrap_err().kind(), io::ErrorKind::Unsupported);
        }
    }
}
