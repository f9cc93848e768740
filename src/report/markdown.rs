//! A report that fits a pull-request comment.

use std::io::{self, Write};

use super::advice::Advice;
use super::servers::SERVER_HEADINGS;
use super::wording::VERIFIED;
use super::{Entry, Report, Totals};
use crate::text::{clipped, counted, listed, printable, spans};

/// Problems that are given in full, since a comment's length is limited.
const MOST_IN_FULL: usize = 12;
/// Problems that are listed at all, for the same reason.
const MOST_LISTED: usize = 60;
/// Targets that one problem names.
const MOST_TARGETS: usize = 14;
/// Characters of one name, place or sentence.
const LONGEST_TEXT: usize = 300;

/// Users' text with nothing left that Markdown, HTML, a mention or an automatic link would act on.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(&clipped(text, LONGEST_TEXT)).chars() {
        match c {
            // Mentions and links are found after entities are read, so a joiner has to break them.
            '@' | '#' => escaped += &format!("&#{};&#8288;", u32::from(c)),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            ',' | ';' | '\'' | '"' | '/' | '-' => escaped.push(c),
            _ if c.is_ascii_punctuation() => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A tag, since backticks in users' text could end a span of Markdown's own.
fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

/// A sentence whose code is between backticks.
fn sentence(text: &str) -> String {
    let text = clipped(text, LONGEST_TEXT);
    spans(&text).map(|span| if span.is_code { code(span.text) } else { escaped(span.text) }).collect()
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let answer = report.answer();
    writeln!(out, "## toolprism\n\n**{}**", escaped(&answer.outcome))?;
    if let Some(scope) = &answer.scope {
        writeln!(out, "{}", escaped(scope))?;
    }
    writeln!(out)?;
    write_servers(report, out)?;

    let failing = answer.entries.iter().take_while(|entry| entry.fails).count();
    let (in_full, others) = answer.entries.split_at(failing.min(MOST_IN_FULL));
    for entry in in_full {
        write_in_full(entry, out)?;
    }
    write_totals(report, out)?;
    write_folded(others, out)?;
    for sentence in &answer.unlisted {
        writeln!(out, "{}", escaped(sentence))?;
    }
    writeln!(out, "{VERIFIED}")
}

fn write_servers(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    for failed in report.matrix.catalog().failed_servers() {
        writeln!(out, "**Server failed:** {}: {}\n", escaped(&failed.server), escaped(&failed.cause))?;
    }
    let rows = report.servers();
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "| {} |\n|---|--:|--:|---|", SERVER_HEADINGS.join(" | "))?;
    for row in rows {
        writeln!(out, "| {} | {} | {} | {} |", escaped(row.server), row.tools(), row.failing(), escaped(&row.names()))?;
    }
    writeln!(out)
}

fn write_totals(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let headings = Totals::headings();
    writeln!(out, "| {} | {} |\n|---|{}", report.heading(), headings.join(" | "), "--:|".repeat(headings.len()))?;
    for (column, totals) in report.matrix.totals().iter().enumerate() {
        let remark = totals.remark().map(|remark| format!(" ({remark})")).unwrap_or_default();
        let target = format!("{} {}{remark}", totals.gravest.symbol(), escaped(totals.target.id()));
        writeln!(out, "| {target} | {} |", totals.figures(report.size(column)).join(" | "))?;
    }
    writeln!(out)
}

fn write_in_full(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "### {} {}\n", entry.mark.symbol(), sentence(&entry.headline))?;
    writeln!(out, "On {}; rule `{}`.\n", escaped(&listed(&entry.targets, MOST_TARGETS)), entry.rule.id)?;
    for place in &entry.places {
        writeln!(out, "- {} ({})", code(&place.name), escaped(&place.location()))?;
    }
    if let Some(more) = entry.more_than(entry.places.len()) {
        writeln!(out, "- {more}")?;
    }
    if !entry.places.is_empty() {
        writeln!(out)?;
    }
    entry.advice.iter().try_for_each(|advice| write_advice(advice, out))
}

fn write_advice(advice: &Advice, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "**What to change.** {}\n", sentence(&advice.sentence))?;
    if let Some(change) = advice.changes.first() {
        // Each line of code starts with its sign, so none can close the fence.
        writeln!(out, "```diff\n# {}", change.language)?;
        for (sign, line) in change.signed_lines() {
            writeln!(out, "{sign} {}", printable(&clipped(line, LONGEST_TEXT)))?;
        }
        writeln!(out, "```\n")?;
    }
    advice.consequence.iter().chain(&advice.note).try_for_each(|text| writeln!(out, "{}\n", sentence(text)))
}

fn write_folded(entries: &[Entry], out: &mut dyn Write) -> io::Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let failing = entries.iter().filter(|entry| entry.fails).count();
    let about = match failing {
        0 => "none fails the check".to_owned(),
        1 => "1 fails the check too".to_owned(),
        _ => format!("{failing} fail the check too"),
    };
    writeln!(out, "<details><summary>{}; {about}</summary>\n", counted(entries.len(), "other problem"))?;
    writeln!(out, "| | problem | where | on | what to change |\n|---|---|---|---|---|")?;
    for entry in entries.iter().take(MOST_LISTED) {
        let mut place = entry.places.first().map(|place| code(&place.name)).unwrap_or_default();
        place.extend(entry.more_than(1).map(|more| format!(" {more}")));
        let advice = entry.advice.as_ref().map(|advice| sentence(&advice.sentence)).unwrap_or_default();
        let targets = escaped(&listed(&entry.targets, MOST_TARGETS));
        writeln!(out, "| {} | {} | {place} | {targets} | {advice} |", entry.mark.symbol(), sentence(&entry.headline))?;
    }
    if entries.len() > MOST_LISTED {
        writeln!(out, "\nAnd {} more.", entries.len() - MOST_LISTED)?;
    }
    writeln!(out, "\n</details>\n")
}
