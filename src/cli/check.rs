//! `check`: totals first, then findings with their source lines, as a compiler shows them.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::Result;

use super::args::{CheckArgs, CheckFormat, FailOn};
use super::style::{self, paint};
use super::{Outcome, print, print_styled};
use crate::report::wording::{self, SUMMARY_COLUMNS, VERIFIED};
use crate::report::{Failure, Gate, Matrix, Remark, Report, ReportFormat, Size};
use crate::text::{clipped, counted, printable};
use crate::{AsIs, Effect, Rule, Target, Targets, Tool};

/// Up to this many findings are all shown; more are grouped by rule.
const MOST_UNGROUPED: usize = 40;
const EXAMPLES_EACH: usize = 3;
const MOST_LISTED_TOOLS: usize = 30;

pub fn run(args: &CheckArgs, known: &Targets) -> Result<Outcome> {
    let mut targets: Vec<Target> = if args.to.is_empty() { known.main() } else { Vec::new() };
    for id in &args.to {
        for target in if id == "all" { known.all() } else { vec![known.get(id.trim())?] } {
            targets.extend(targets.iter().all(|earlier| earlier.id() != target.id()).then_some(target));
        }
    }
    let failure = |kind: &FailOn| match kind {
        FailOn::Refused => Some(Failure::Refused),
        FailOn::Changed => Some(Failure::Changed),
        FailOn::Rejected => Some(Failure::Rejected),
        FailOn::None => None,
    };
    let gate = Gate {
        fail_on: args.fail_on.iter().filter_map(failure).collect(),
        ignored: args.ignore.iter().map(|id| Rule::named(id)).collect::<Result<_, _>>()?,
        plain_only: args.to.is_empty(),
    };
    let matrix = Matrix::new(&args.input.load()?, &targets, &args.choices.options());
    let report = Report { matrix: &matrix, gate: &gate, tokens: args.tokens };
    match args.format {
        CheckFormat::Text => print_styled(|out| text(report, args.verbose, out)),
        CheckFormat::Json => print(|out| report.write(ReportFormat::Json, out)),
        CheckFormat::Sarif => print(|out| report.write(ReportFormat::Sarif, out)),
        CheckFormat::Markdown => print(|out| report.write(ReportFormat::Markdown, out)),
        CheckFormat::Html => print(|out| report.write(ReportFormat::Html, out)),
    }?;
    Ok(Outcome::failed_if(!gate.failing(&matrix).is_empty()))
}

pub fn summary(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let rows = report.summary_rows();
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).fold(SUMMARY_COLUMNS[column].len(), usize::max)
    };
    let line = |cells: [&str; 10]| {
        let padded = cells.iter().enumerate().map(|(column, cell)| {
            if column == 0 { format!("{cell:0$}", width(0)) } else { format!("{cell:>0$}", width(column)) }
        });
        padded.collect::<Vec<_>>().join("  ")
    };
    writeln!(out, "{}\n", paint(style::BOLD, report.heading()))?;
    writeln!(out, "{}", paint(style::QUIET, format!("{}  as written        after conversion", " ".repeat(width(0)))))?;
    writeln!(out, "{}", paint(style::BOLD, line(SUMMARY_COLUMNS)))?;
    rows.iter().try_for_each(|row| writeln!(out, "{}", printable(&line(row.each_ref().map(String::as_str)))))
}

fn text(report: Report<'_>, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let (matrix, tools) = (report.matrix, report.matrix.catalog().tools());
    summary(report, out)?;
    if let ([converter], true) = (matrix.converters(), tools.len() <= MOST_LISTED_TOOLS || verbose) {
        let width = tools.iter().map(|tool| tool.name().chars().count()).max().unwrap_or(0).min(48);
        writeln!(out)?;
        for (conversion, row) in converter.conversions().zip(matrix.rows()) {
            let after = Size::after(&conversion, report.tokens).map(|size| format!(" → {size}")).unwrap_or_default();
            let (verdict, before) = (
                paint(style::of_verdict(row[0].verdict), format!("{:22}", wording::cell(&row[0]))),
                Size::before(conversion.tool(), report.tokens),
            );
            writeln!(
                out,
                "{:width$}  {:9} {verdict} {}",
                printable(conversion.tool().name()),
                row[0].as_is,
                paint(style::QUIET, format!("{before}{after}"))
            )?;
        }
    }
    let problems: Vec<_> =
        matrix.problems().into_iter().filter(|problem| !report.gate.ignored.contains(&problem.rule)).collect();
    let is_small = problems.iter().map(|problem| problem.tools.len()).sum::<usize>() <= MOST_UNGROUPED;
    let every = || (0..tools.len()).flat_map(|index| report.remarks(index));
    if verbose || (is_small && every().nth(2 * MOST_UNGROUPED).is_none()) {
        every().try_for_each(|remark| diagnostic(&remark, out))?;
    } else {
        for problem in problems {
            let effect =
                if problem.effect == Effect::None { "meaning kept".to_owned() } else { problem.effect.to_string() };
            let heading = format!(
                "{}: {} on {} ({effect}, {} as written)",
                problem.rule.id,
                counted(problem.tools.len(), "tool"),
                counted(problem.columns.len(), "target"),
                problem.as_is
            );
            writeln!(out, "\n{}", paint(style::BOLD, format!("── {heading}")))?;
            let shown =
                if problem.effect == Effect::None && problem.as_is != AsIs::Refused { 1 } else { EXAMPLES_EACH };
            let (examples, others) = problem.tools.split_at(shown.min(problem.tools.len()));
            examples
                .iter()
                .filter_map(|index| report.example(&problem, *index))
                .try_for_each(|remark| diagnostic(&remark, out))?;
            if !others.is_empty() {
                let names: Vec<_> = others.iter().take(20).map(|index| tools[*index].name()).collect();
                writeln!(
                    out,
                    "\n{}",
                    paint(style::QUIET, format!("and {} more: {}", others.len(), clipped(&names.join(", "), 160)))
                )?;
            }
        }
        writeln!(
            out,
            "\n{}",
            paint(style::QUIET, "--verbose shows every finding; `toolprism explain RULE` says more about one.")
        )?;
    }
    for finding in matrix
        .request_findings()
        .flat_map(|(_, findings)| findings)
        .filter(|finding| !report.gate.ignored.contains(&finding.rule))
    {
        let style = if finding.effect == Effect::Rejected { style::BAD } else { style::CHANGED };
        writeln!(
            out,
            "\n{}: {}",
            paint(style, format!("whole request[{}]", finding.rule.id)),
            printable(&finding.message)
        )?;
    }
    writeln!(out, "\n{}\n{}", paint(style::BOLD, report.outcome()), paint(style::QUIET, VERIFIED))
}

fn diagnostic(remark: &Remark, out: &mut dyn Write) -> io::Result<()> {
    let finding = &remark.finding;
    let level = if remark.fails {
        Level::ERROR
    } else if remark.matters() {
        Level::WARNING
    } else {
        Level::NOTE
    };
    let mut notes = vec![("on", remark.target_ids())];
    notes.extend((finding.chain.len() > 1).then(|| ("chain", clipped(&finding.chain.join(" → "), 400).into_owned())));
    notes.extend(finding.witness.as_ref().map(|call| ("witness", clipped(&call.to_string(), 400).into_owned())));
    notes.extend(finding.exact_on.as_ref().map(|id| ("help", format!("{id} takes this tool exactly"))));
    let citation = &finding.citation;
    notes.push(("evidence", format!("{}, {} {}", citation.evidence, citation.source, citation.date)));
    let label = if finding.effect == Effect::None {
        finding.rule.label.to_owned()
    } else {
        format!("{}: {}", finding.effect, finding.rule.label)
    };
    let place = Place { tool: &remark.tool, origin: finding.origin, pointer: &finding.pointer, label: &label };
    writeln!(out, "\n{}", place.render(level, finding.rule.id, &finding.message, &notes))
}

/// A place in a tool's source, to show with its line.
pub struct Place<'a> {
    pub tool: &'a Tool,
    pub origin: crate::Origin,
    pub pointer: &'a str,
    pub label: &'a str,
}

impl Place<'_> {
    pub fn render(&self, level: Level<'_>, id: &str, message: &str, notes: &[(&str, String)]) -> String {
        let position = self.tool.position(self.origin);
        let title = level.primary_title(printable(&format!("{}: {message}", self.tool.name())).into_owned()).id(id);
        let path = printable(self.tool.source().name());
        let excerpt = self.tool.excerpt(self.origin);
        let (group, fragment) = match excerpt.filter(|(before, _)| {
            before.chars().count() + 1 == position.column && !before.contains(|c: char| c.is_control() && c != '\t')
        }) {
            Some((before, from)) => {
                let from = printable(from);
                let span = before.len()
                    ..before.len() + from.trim_end_matches([',', ' ', '{', '[']).len().max(from.len().min(1));
                let line = Snippet::source(format!("{before}{from}")).path(path).line_start(position.line);
                (title.element(line.annotation(AnnotationKind::Primary.span(span).label(self.label))), None)
            }
            // A snippet counts columns from its own start, so a piece of a long line is shown as a note.
            None => {
                let place = Origin::path(path).line(position.line).char_column(position.column);
                (title.element(place), excerpt.map(|(_, from)| (self.label, clipped(from, 80).into_owned())))
            }
        };
        let pointer = (!self.pointer.is_empty()).then(|| ("at", self.pointer.to_owned()));
        let notes = fragment
            .iter()
            .chain(&pointer)
            .chain(notes)
            .map(|(name, text)| Level::NOTE.with_name(*name).message(printable(text).into_owned()));
        Renderer::styled().render(&[group.elements(notes.collect::<Vec<_>>())])
    }
}
