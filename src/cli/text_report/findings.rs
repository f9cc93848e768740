//! Every finding, tool by tool.

use std::io::{self, Write};

use annotate_snippets::Level;

use crate::cli::snippet::Diagnostic;
use crate::cli::style::{self, LONGEST_NOTE, paint};
use crate::report::advice::Adviser;
use crate::report::{Cells, Excerpts, Mark, Remark, Report, Routine, Size};
use crate::text::clipped;

pub fn write(report: Report<'_>, cells: &Cells<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut adviser = Adviser::default();
    for (index, tool) in report.matrix.catalog().tools().iter().enumerate() {
        if let Some(server) = report.server_from(index) {
            writeln!(out, "\n{}", paint(style::BOLD, format!("══ {server}")))?;
        }
        write_heading(report, index, out)?;
        let excerpts = Excerpts::of(tool);
        let (routine, others): (Vec<_>, Vec<_>) =
            report.remarks(cells, index, Routine::Listed).into_iter().partition(Remark::is_routine);
        for remark in &others {
            write_with_source(remark, &excerpts, &mut adviser, out)?;
        }
        if !routine.is_empty() {
            writeln!(out)?;
        }
        for remark in &routine {
            let place = format!("{}:{}", tool.source().name(), remark.finding().line);
            let details = format!("[{}] {place}, on {}", remark.finding().rule.id, remark.target_ids());
            writeln!(
                out,
                "routine: {} {}",
                paint(style::PLAIN, &remark.finding().message),
                paint(style::QUIET, details)
            )?;
        }
    }
    Ok(())
}

/// The tool's name and size, and its targets under their marks.
fn write_heading(report: Report<'_>, index: usize, out: &mut dyn Write) -> io::Result<()> {
    let (tool, row) = (&report.matrix.catalog().tools()[index], &report.matrix.rows()[index]);
    let mut size = Size::before(tool, report.tokens).to_string();
    if row.len() == 1
        && let Some(after) = report.matrix.size(index, 0, report.tokens)
    {
        size += &format!(" → {after}");
    }
    writeln!(out, "\n{}  {}", paint(style::BOLD, format!("── {}", tool.name())), paint(style::QUIET, size))?;
    for mark in Mark::SHOWN.into_iter().rev().chain([Mark::LeftOut]) {
        let mut targets = Vec::new();
        for (target, cell) in report.matrix.targets().zip(row).filter(|(_, cell)| cell.mark() == mark) {
            let details = cell.details().join(", ");
            targets.push(if details.is_empty() {
                target.id().to_owned()
            } else {
                format!("{} ({details})", target.id())
            });
        }
        if !targets.is_empty() {
            writeln!(out, "{} {mark}: {}", style::symbol(mark), paint(style::PLAIN, targets.join(", ")))?;
        }
    }
    Ok(())
}

fn write_with_source(
    remark: &Remark,
    excerpts: &Excerpts<'_>,
    adviser: &mut Adviser,
    out: &mut dyn Write,
) -> io::Result<()> {
    let finding = remark.finding();
    let mark = finding.mark();
    let level = match mark {
        _ if remark.fails => Level::ERROR,
        Mark::LeftOut | Mark::Works => Level::NOTE,
        _ => Level::WARNING,
    };
    let diagnostic = Diagnostic {
        level,
        id: finding.rule.id,
        message: &finding.message,
        origin: finding.origin,
        pointer: &finding.place(),
        label: &format!("{} {mark}", mark.symbol()),
        notes: notes(remark, adviser),
    };
    writeln!(out, "\n{}", diagnostic.render_at(&finding.argument, remark.tool(), excerpts))
}

fn notes(remark: &Remark, adviser: &mut Adviser) -> Vec<(&'static str, String)> {
    let finding = remark.finding();
    let mut notes = vec![("on", remark.target_ids())];
    if let Some(chain) = style::chain(finding) {
        notes.push(("chain", chain));
    }
    if let Some(call) = &finding.witness {
        notes.push(("witness", clipped(&call.to_string(), LONGEST_NOTE).into_owned()));
    }
    if let Some(advice) = remark.advice(adviser) {
        notes.push(("fix", advice.sentence));
        for change in &advice.changes {
            notes.push(("in", format!("{}, {}", change.language, change.in_one_line())));
        }
        notes.extend(advice.consequence.into_iter().chain(advice.note).map(|sentence| ("note", sentence)));
    }
    let citation = &finding.citation;
    notes.push(("evidence", format!("{}, {} {}", citation.evidence, citation.source, citation.date)));
    notes
}
