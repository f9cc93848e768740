//! Every tool against several targets, and the reports that are written from that.

mod explain;
mod html;
mod json;
pub mod manual;
mod markdown;
mod matrix;
mod remarks;
mod sarif;
mod size;
pub mod wording;

use std::io::{self, Write};

pub use explain::Explanation;
pub use matrix::{Cell, Failure, Gate, Matrix, Problem, Tally};
pub use remarks::Remark;
pub use size::Size;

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
    /// Whether to estimate tokens, which takes a moment.
    pub tokens: bool,
}

impl Report<'_> {
    /// Writes the report.
    pub fn write(self, format: ReportFormat, out: &mut dyn Write) -> io::Result<()> {
        match format {
            ReportFormat::Json => json::write(self, out),
            ReportFormat::Sarif => sarif::write(self, out),
            ReportFormat::Markdown => markdown::write(self, out),
            ReportFormat::Html => html::write(self, out),
        }
    }
}
