//! One self-contained page: the totals, the matrix, and each tool's findings and diffs. It has no script.

use std::fmt::Write as _;
use std::io::{self, Write};

use rayon::prelude::*;

use super::Report;
use super::wording::{self, SUMMARY_COLUMNS, Summary, VERIFIED};
use crate::convert::{Conversion, Verdict};
use crate::diff::tree;
use crate::text::printable;

const STYLE: &str = include_str!("../../assets/report.css");
const MOST_ROWS: usize = 300;

fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let matrix = report.matrix;
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">"
    )?;
    writeln!(
        out,
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
    )?;
    writeln!(out, "<title>toolprism report</title><style>{STYLE}</style></head><body>")?;
    writeln!(
        out,
        "<h1>toolprism <small>{}</small></h1><p><b>{}</b></p>",
        report.heading(),
        escaped(&report.outcome())
    )?;
    writeln!(out, "<table class=\"totals\"><tr><th>{}</th></tr>", SUMMARY_COLUMNS.join("</th><th>"))?;
    for row in report.summary_rows() {
        writeln!(out, "<tr><td>{}</td></tr>", row.map(|cell| escaped(&cell)).join("</td><td>"))?;
    }
    writeln!(
        out,
        "</table><p class=\"quiet\">Refused and at risk count the tools as written; the other columns count them after conversion. {VERIFIED}</p>"
    )?;
    for finding in matrix.request_findings().flat_map(|(_, findings)| findings) {
        writeln!(out, "<p><b>Whole request:</b> {}</p>", escaped(&finding.message))?;
    }
    write!(out, "<h2>After conversion</h2><table class=\"matrix\"><tr><th>Tool</th>")?;
    matrix.targets().try_for_each(|target| write!(out, "<th>{}</th>", escaped(target.title())))?;
    for (index, (tool, row)) in matrix.catalog().tools().iter().zip(matrix.rows()).enumerate() {
        write!(out, "</tr>\n<tr><td><a href=\"#t{index}\">{}</a></td>", escaped(tool.name()))?;
        for cell in row {
            let word = if cell.verdict == Verdict::Exact && !cell.needs_restore {
                "●".to_owned()
            } else {
                wording::cell(cell).replace(", needs restore", " ↺")
            };
            write!(
                out,
                "<td><a class=\"{}\" href=\"#t{index}\" title=\"{}; {} as written\">{word}</a></td>",
                cell.verdict,
                wording::cell(cell),
                cell.as_is
            )?;
        }
    }
    writeln!(out, "</tr></table><p class=\"quiet\">● exact. ↺ Calls need restoring.</p><h2>Tools</h2>")?;
    let sections: Vec<_> = (0..matrix.rows().len()).into_par_iter().map(|index| section(report, index)).collect();
    sections.iter().try_for_each(|section| out.write_all(section.as_bytes()))?;
    writeln!(out, "</body></html>")
}

fn section(report: Report<'_>, index: usize) -> String {
    let tool = &report.matrix.catalog().tools()[index];
    let mut html = format!(
        "<section id=\"t{index}\"><h3>{} <small>{}</small></h3>",
        escaped(tool.name()),
        escaped(tool.source().name())
    );
    // Targets that change the tool in the same way share one diff.
    let mut groups: Vec<(String, Vec<Conversion>)> = Vec::new();
    for conversion in report.matrix.converters().iter().filter_map(|converter| converter.convert(index)) {
        let diff = diff(&conversion);
        match groups.iter_mut().find(|(known, same)| {
            *known == diff && same[0].verdict() == conversion.verdict() && same[0].as_is() == conversion.as_is()
        }) {
            Some((_, same)) => same.push(conversion),
            None => groups.push((diff, vec![conversion])),
        }
    }
    for (diff, same) in groups {
        let (first, summary) = (&same[0], Summary::of(&same[0]));
        let titles: Vec<_> = same.iter().map(|conversion| escaped(conversion.target().title())).collect();
        let verdict = format!("<span class=\"{0}\">{0}</span>", first.verdict());
        let restore = if first.needs_restore() { " ↺" } else { "" };
        let _ = write!(html, "<details><summary>{verdict}{restore} {}</summary>", titles.join(", "));
        let _ = write!(
            html,
            "<p>{} {}{verdict}{}</p>{diff}<ul>",
            escaped(&summary.as_written),
            summary.lead,
            escaped(&summary.tail)
        );
        for finding in first.explained_findings().iter().take(MOST_ROWS) {
            let witness = finding
                .witness
                .as_ref()
                .map(|call| format!("<br>Witness: <code>{}</code>", escaped(&call.to_string())))
                .unwrap_or_default();
            let (pointer, message) = (escaped(&finding.pointer), escaped(&finding.message));
            let _ = write!(
                html,
                "<li><code>{pointer}</code> {message} <small>line {}, {}</small>{witness}</li>",
                finding.line, finding.citation.evidence
            );
        }
        html += "</ul></details>";
    }
    html + "</section>\n"
}

fn diff(conversion: &Conversion) -> String {
    let row = |row: &crate::diff::Row| {
        let (tone, label) = row.tag.map_or((String::new(), ""), |tag| (format!("{:?}", tag.tone), tag.rule.label));
        format!(
            "<div class=\"{tone}\">{}{} {}<small>{}</small></div>",
            "  ".repeat(row.depth),
            row.change.symbol(),
            escaped(&row.text),
            escaped(label)
        )
    };
    let rows: String = tree(conversion).iter().filter(|row| row.is_notable).take(MOST_ROWS).map(row).collect();
    if rows.is_empty() { rows } else { format!("<div class=\"diff\">{rows}</div>") }
}
