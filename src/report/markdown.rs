//! A report that fits a pull-request comment.

use std::io::{self, Write};

use super::Report;
use super::wording::{SUMMARY_COLUMNS, VERIFIED};
use crate::convert::Effect;
use crate::target::AsIs;
use crate::text::{clipped, counted, printable};

const MOST_EXAMPLES: usize = 5;

/// Users' text with nothing left that Markdown, HTML, a mention or an automatic link would act on.
fn escaped(text: &str) -> String {
    let is_plain = |c: char| !c.is_ascii_punctuation() || ",;'\"/-".contains(c);
    let escape = |c: char| match c {
        _ if is_plain(c) => c.to_string(),
        // Mentions and links are found after entities are read, so a joiner has to break them.
        '@' | '#' => format!("&#{};&#8288;", c as u32),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ => format!("\\{c}"),
    };
    printable(&clipped(text, 300)).chars().map(escape).collect()
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## toolprism: {}\n\n**{}**\n", report.heading(), escaped(&report.outcome()))?;
    writeln!(out, "| {} |\n|---|{}", SUMMARY_COLUMNS.join(" | "), "--:|".repeat(SUMMARY_COLUMNS.len() - 1))?;
    for row in report.summary_rows() {
        writeln!(out, "| {} | {} |", escaped(&row[0]), row[1..].join(" | "))?;
    }
    writeln!(
        out,
        "\nRefused and at risk count the tools as written; the other columns count them after conversion.\n"
    )?;
    for finding in report.matrix.request_findings().flat_map(|(_, findings)| findings) {
        writeln!(out, "- **Whole request:** {}", escaped(&finding.message))?;
    }
    let matters = |problem: &super::Problem| {
        (problem.effect != Effect::None || problem.as_is != AsIs::Accepted)
            && !report.gate.ignored.contains(&problem.rule)
    };
    for problem in report.matrix.problems().into_iter().filter(matters) {
        writeln!(
            out,
            "\n### `{}`: {}\n\n| tool | place | effect | finding |\n|---|---|---|---|",
            problem.rule.id,
            counted(problem.tools.len(), "tool")
        )?;
        for remark in problem.tools.iter().take(MOST_EXAMPLES).filter_map(|index| report.example(&problem, *index)) {
            let place = format!("{}:{} {}", remark.tool.source().name(), remark.finding.line, remark.finding.pointer);
            writeln!(
                out,
                "| {} | {} | {} | {} |",
                escaped(remark.tool.name()),
                escaped(&place),
                remark.finding.effect,
                escaped(&remark.finding.message)
            )?;
        }
        if problem.tools.len() > MOST_EXAMPLES {
            writeln!(out, "\nAnd {} more.", problem.tools.len() - MOST_EXAMPLES)?;
        }
    }
    writeln!(out, "\n{VERIFIED}")
}
