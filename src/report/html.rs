//! One self-contained page: the totals, the matrix, and each tool's findings and diffs. It has no script.
//!
//! The markup is in `assets/report/`, and every value in it passes through [`PrintableHtml`].

use std::fmt;
use std::io::{self, Write};

use askama::Template;
use askama::filters::{Escaper, Html};
use rayon::prelude::*;

use super::servers::SERVER_HEADINGS;
use super::totals::HEADINGS;
use super::wording::{self, Summary, TOTALS_LEGEND, VERIFIED};
use super::{Cell, Report, Size};
use crate::convert::{Conversion, Finding, Verdict};
use crate::diff::{Row, tree};
use crate::load::Tool;
use crate::target::AsIs;
use crate::text::printable;

const STYLE: &str = include_str!("../../assets/report/style.css");
/// Rows of a diff, and findings, that are shown for one tool on one target. More would stall a browser.
const MOST_SHOWN: usize = 300;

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
    totals: Vec<Vec<String>>,
    sections: Vec<Section<'a>>,
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let matrix = report.matrix;
    let sections: Vec<_> = (0..matrix.rows().len()).into_par_iter().map(|index| Section::new(report, index)).collect();
    let totals_row = |column| {
        let size = sections.iter().filter_map(|section| section.sizes[column]).sum();
        matrix.totals_row(column, size)
    };
    let totals = (0..matrix.converters().len()).map(totals_row).collect();
    Page { report, totals, sections }.write_into(out)?;
    writeln!(out)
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
    groups: Vec<Group>,
}

impl<'a> Section<'a> {
    fn new(report: Report<'a>, index: usize) -> Self {
        let matrix = report.matrix;
        let mut sizes = Vec::new();
        let mut groups: Vec<Group> = Vec::new();
        for conversion in matrix.conversions(index) {
            sizes.push(Size::after(&conversion, report.tokens));
            let outcome = Outcome::of(&conversion);
            match groups.iter_mut().find(|group| group.outcome == outcome) {
                Some(group) => group.titles.push(conversion.target().title().to_owned()),
                None => groups.push(Group::new(&conversion, outcome)),
            }
        }
        Self {
            index,
            tool: &matrix.catalog().tools()[index],
            first_of_server: report.server_from(index),
            cells: &matrix.rows()[index],
            sizes,
            groups,
        }
    }
}

/// Targets that do the same to a tool. The words are those of the first.
struct Group {
    outcome: Outcome,
    titles: Vec<String>,
    needs_restore: bool,
    summary: Summary,
    findings: Capped<Finding>,
}

impl Group {
    fn new(conversion: &Conversion, outcome: Outcome) -> Self {
        Self {
            outcome,
            titles: vec![conversion.target().title().to_owned()],
            needs_restore: conversion.needs_restore(),
            summary: Summary::of(conversion),
            findings: conversion.explained_findings().into_iter().collect(),
        }
    }
}

/// What the targets of a group have in common.
#[derive(PartialEq)]
struct Outcome {
    as_is: AsIs,
    verdict: Verdict,
    diff: Capped<DiffRow>,
}

impl Outcome {
    fn of(conversion: &Conversion) -> Self {
        let diff = tree(conversion).iter().filter(|row| row.is_notable).map(DiffRow::of).collect();
        Self { as_is: conversion.as_is(), verdict: conversion.verdict(), diff }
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

impl<T> FromIterator<T> for Capped<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter().fuse();
        let shown = items.by_ref().take(MOST_SHOWN).collect();
        Self { shown, more: items.count() }
    }
}
