//! One self-contained page: the answer, the matrix, and each tool's findings and diffs. It has no script.
//!
//! The markup is in `assets/report/`, and every value in it passes through [`PrintableHtml`].

use std::cmp::Reverse;
use std::fmt;
use std::io::{self, Write};

use askama::Template;
use askama::filters::{Escaper, Html};
use rayon::prelude::*;

use super::advice::{Advice, Adviser};
use super::servers::SERVER_HEADINGS;
use super::wording::VERIFIED;
use super::{Answer, Cause, Cell, Cells, Mark, Report, Size, Summary, Totals};
use crate::convert::{Conversion, Finding, FindingKind};
use crate::diff::{Row, tree};
use crate::load::Tool;
use crate::text::{counted, listed, printable, spans};

const STYLE: &str = include_str!("../../assets/report/style.css");
/// Rows of a diff that are shown for one tool on one target. More would stall a browser.
const MOST_ROWS: usize = 300;
/// Places that are listed for one cause in one tool.
const MOST_PLACES: usize = 20;
/// Problems that start unfolded, so that the others and the matrix are still in sight.
const MOST_OPEN: usize = 3;
/// Targets that one problem names.
const MOST_TARGETS: usize = 14;

/// The templates' escaper, as `askama.toml` says. It also spells out control and direction characters.
#[derive(Clone, Copy)]
struct PrintableHtml;

impl Escaper for PrintableHtml {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &printable(text))
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: Report<'a>,
    answer: Answer<'a>,
    /// Each with its figures.
    totals: Vec<(Totals<'a>, Vec<String>)>,
    sections: Vec<Section<'a>>,
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let matrix = report.matrix;
    let answer = report.answer();
    let section = |adviser: &mut Adviser, index| Section::new(report, &answer.cells, index, adviser);
    let tools = (0..matrix.rows().len()).into_par_iter();
    let sections: Vec<_> = tools.map_init(Adviser::default, section).collect::<io::Result<_>>()?;
    let mut totals = Vec::new();
    for (column, own) in matrix.totals().into_iter().enumerate() {
        let figures = own.figures(sections.iter().filter_map(|section| section.sizes[column]).sum());
        totals.push((own, figures));
    }
    Page { report, answer, totals, sections }.write_into(out)?;
    writeln!(out)
}

/// A mark as the style sheet names it.
fn class(mark: impl fmt::Display) -> String {
    mark.to_string().replace(' ', "-")
}

/// All that the page says about one tool.
struct Section<'a> {
    index: usize,
    tool: &'a Tool,
    /// The server whose tools begin with this one.
    first_of_server: Option<&'a str>,
    cells: &'a [Cell],
    /// By column.
    sizes: Vec<Option<Size>>,
    /// Its [`Details`] as markup, which takes far less memory than what it is made from.
    details: String,
}

#[derive(Template)]
#[template(path = "tool.html")]
struct Details<'a> {
    index: usize,
    tool: &'a Tool,
    groups: Vec<Group>,
}

impl<'a> Section<'a> {
    fn new(report: Report<'a>, converted: &Cells<'_>, index: usize, adviser: &mut Adviser) -> io::Result<Self> {
        let (tool, cells) = (&report.matrix.catalog().tools()[index], &report.matrix.rows()[index]);
        let mut sizes = Vec::new();
        let mut groups: Vec<Group> = Vec::new();
        for (column, cell) in cells.iter().enumerate() {
            let Some(conversion) = converted.conversion(index, column) else { continue };
            sizes.push(Size::after(&conversion, report.tokens));
            let outcome = Outcome::of(&conversion, cell);
            match groups.iter_mut().find(|group| group.outcome == outcome) {
                Some(group) => group.titles.push(conversion.target().title().to_owned()),
                None => groups.push(Group::new(&conversion, outcome, adviser)),
            }
        }
        groups.sort_by_key(|group| Reverse(group.outcome.mark));
        let details = Details { index, tool, groups }.render().map_err(askama::Error::into_io_error)?;
        Ok(Self { index, tool, first_of_server: report.server_from(index), cells, sizes, details })
    }
}

/// Targets that do the same to a tool. The words are those of the first.
struct Group {
    outcome: Outcome,
    titles: Vec<String>,
    summary: Summary,
    /// Those that are not routine.
    causes: Vec<CauseInFull>,
    /// The others, counted.
    routine: Option<String>,
}

impl Group {
    fn new(conversion: &Conversion, outcome: Outcome, adviser: &mut Adviser) -> Self {
        let findings = conversion.explained_findings();
        let (routine, causes): (Vec<_>, Vec<_>) = Cause::of(&findings).into_iter().partition(|cause| cause.is_routine);
        let routine: usize = routine.iter().map(|cause| cause.findings.len()).sum();
        let in_full = |cause: Cause| CauseInFull {
            advice: adviser.advise(conversion, &findings[cause.findings[0]]),
            findings: Capped::new(cause.findings.iter().map(|position| findings[*position].clone()), MOST_PLACES),
            cause,
        };
        Self {
            outcome,
            titles: vec![conversion.target().title().to_owned()],
            summary: Summary::of(conversion),
            causes: causes.into_iter().map(in_full).collect(),
            routine: (routine > 0).then(|| counted(routine, "routine change")),
        }
    }
}

struct CauseInFull {
    cause: Cause,
    findings: Capped<Finding>,
    /// For the first finding.
    advice: Option<Advice>,
}

/// What the targets of a group have in common.
#[derive(PartialEq)]
struct Outcome {
    mark: Mark,
    /// Without these, a target that accepts what it is sent could stand under another's refusal.
    kinds: Vec<FindingKind>,
    is_stranded: bool,
    diff: Capped<DiffRow>,
}

impl Outcome {
    fn of(conversion: &Conversion, cell: &Cell) -> Self {
        // Every difference has a finding, so a cell without one has no row to show.
        let rows = if cell.kinds.is_empty() { Vec::new() } else { tree(conversion) };
        Self {
            mark: cell.mark(),
            kinds: cell.kinds.iter().copied().filter(|kind| !kind.is_routine()).collect(),
            is_stranded: cell.is_stranded,
            diff: Capped::new(rows.iter().filter(|row| row.is_notable).map(DiffRow::of), MOST_ROWS),
        }
    }
}

#[derive(PartialEq)]
struct DiffRow {
    /// The tone, as the style sheet names it.
    class: &'static str,
    line: String,
    label: &'static str,
}

impl DiffRow {
    fn of(row: &Row) -> Self {
        Self {
            class: row.tag.map_or("", |tag| tag.tone.into()),
            line: row.line(),
            label: row.tag.map_or("", |tag| tag.rule.label),
        }
    }
}

/// The start of a list, and how much follows it.
#[derive(PartialEq)]
struct Capped<T> {
    shown: Vec<T>,
    more: usize,
}

impl<T> Capped<T> {
    fn new(items: impl Iterator<Item = T>, most: usize) -> Self {
        let mut items = items.fuse();
        let shown = items.by_ref().take(most).collect();
        Self { shown, more: items.count() }
    }
}
