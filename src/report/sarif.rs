//! SARIF 2.1.0, with each finding on its line.

use std::cmp::Reverse;
use std::io::{self, Write};

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::advice::Adviser;
use super::matrix::OnRequest;
use super::{Cells, Mark, Remark, Report, Routine};
use crate::convert::joined;
use crate::load::{Position, Source, Tool};
use crate::rule::Rule;
use crate::target::Target;
use crate::text::{grouped, printable};

/// What is encoded in the path of a URI.
const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// GitHub shows no more of one run.
const MOST_RESULTS: usize = 5000;
/// The gravest first.
const LEVELS: [&str; 3] = ["error", "warning", "note"];

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let tools = (0..report.matrix.rows().len()).into_par_iter();
    let cells = Cells::of(report.matrix);
    // Each result is an alert that someone has to dismiss.
    let mut remarks: Vec<_> = tools.flat_map_iter(|index| report.remarks(&cells, index, Routine::LeftOut)).collect();
    remarks.sort_by_cached_key(|remark| Reverse(remark.gravity()));
    let mut results = request_results(report);
    let notifications = notifications(report, results.len() + remarks.len());
    remarks.truncate(MOST_RESULTS);
    results.par_extend(remarks.into_par_iter().map_init(Adviser::default, remark_result));
    results.sort_by_cached_key(|result| LEVELS.iter().position(|level| result["level"] == *level));
    results.truncate(MOST_RESULTS);
    let rules: Vec<_> = Rule::ALL.iter().map(|rule| rule_descriptor(rule)).collect();
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "toolprism", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
        }],
    });
    if !notifications.is_empty() {
        let is_whole = report.matrix.catalog().failed_servers().is_empty() && report.matrix.unread().is_empty();
        log["runs"][0]["invocations"] =
            json!([{"executionSuccessful": is_whole, "toolExecutionNotifications": notifications}]);
    }
    // Moved in, since `json!` would copy them.
    log["runs"][0]["results"] = results.into();
    serde_json::to_writer(&mut *out, &log)?;
    writeln!(out)
}

/// What the results do not show.
fn notifications(report: Report<'_>, results: usize) -> Vec<Value> {
    let catalog = report.matrix.catalog();
    let notification = |level: &str, text: String| json!({"level": level, "message": message(&text)});
    let mut all = Vec::new();
    for failed in catalog.failed_servers() {
        all.push(notification("error", format!("{}: {}", failed.server, failed.cause)));
    }
    for file in report.matrix.unread() {
        all.push(notification("error", format!("{file} could not be read.")));
    }
    if results > MOST_RESULTS {
        let text = format!("Only the gravest {} of {} results are listed.", grouped(MOST_RESULTS), grouped(results));
        all.push(notification("warning", text));
    }
    let sources = catalog.tools().iter().map(Tool::source);
    let unsaved: IndexSet<_> = sources.filter(|source| source.path().is_none()).map(|source| source.name()).collect();
    for name in unsaved {
        let text = format!(
            "The tools of {name} are in no file, so their results point at none. Save them with `toolprism list`, and check that file."
        );
        all.push(notification("warning", text));
    }
    all
}

fn rule_descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.label},
        "fullDescription": message(rule.what),
        "help": message(rule.why),
    })
}

fn remark_result(adviser: &mut Adviser, remark: Remark) -> Value {
    let (finding, tool) = (remark.finding(), remark.tool());
    let mut text =
        format!("{}: {} ({}).", joined(tool.name(), &finding.argument), finding.message, remark.target_ids());
    if let Some(advice) = remark.advice(adviser) {
        text += &format!(" {}", advice.sentence);
        text.extend(advice.changes.first().map(|change| format!(" In {}: {}.", change.language, change.in_one_line())));
    }
    let position = Position { line: finding.line, column: finding.column };
    let mut result = result(finding.rule, finding.mark(), remark.fails, &text, location(tool, position));
    result["properties"] = json!({
        "tool": tool.name(),
        "argument": finding.argument,
        "pointer": finding.pointer,
        "mark": finding.mark(),
        "targets": remark.targets.iter().map(Target::id).collect::<Vec<_>>(),
        "effect": finding.effect,
        "evidence": finding.citation.evidence,
    });
    if let Some(pointer) = &finding.output_pointer {
        result["properties"]["output_pointer"] = json!(pointer);
    }
    if let Some(witness) = &finding.witness {
        result["properties"]["witness"] = witness.clone();
    }
    result
}

/// Findings on a whole request have no line, so they go to the top of its first file.
fn request_results(report: Report<'_>) -> Vec<Value> {
    let mut results = Vec::new();
    for OnRequest { finding, target, tool, .. } in report.matrix.on_requests() {
        if !report.gate.ignores(finding.rule) && !finding.repeats_a_tools_finding() {
            let fails = report.gate.fails_request(target, finding);
            let top = location(tool, Position { line: 1, column: 1 });
            results.push(result(finding.rule, finding.mark(), fails, &finding.message, top));
        }
    }
    results
}

fn result(rule: &Rule, mark: Mark, fails: bool, text: &str, location: Value) -> Value {
    let level = if fails {
        "error"
    } else if mark >= Mark::NeedsConverting {
        "warning"
    } else {
        "note"
    };
    json!({
        "ruleId": rule.id,
        "ruleIndex": Rule::ALL.iter().position(|known| *known == rule),
        "level": level,
        "message": message(text),
        "locations": [{"physicalLocation": location}],
    })
}

fn location(tool: &Tool, position: Position) -> Value {
    json!({
        "artifactLocation": {"uri": uri(tool.source())},
        "region": {"startLine": position.line, "startColumn": position.column},
    })
}

fn uri(source: &Source) -> String {
    match source.path() {
        Some(_) if cfg!(windows) => windows_uri(source.name()),
        Some(_) => path_uri(source.name()),
        None => encoded(source.name()),
    }
}

/// A relative path stays relative, so that code scanning finds it in the repository.
fn path_uri(path: &str) -> String {
    if path.starts_with('/') { format!("file://{}", encoded(path)) } else { encoded(path.trim_start_matches("./")) }
}

/// Drives and shares as RFC 8089 writes them. `\\?\` in front of either only turns off Windows's own parsing.
fn windows_uri(path: &str) -> String {
    let path = path.replace('\\', "/");
    if let Some(share) = path.strip_prefix("//?/UNC/") {
        return format!("file://{}", encoded(share));
    }
    let path = path.trim_start_matches("//?/");
    if let Some(share) = path.strip_prefix("//") {
        return format!("file://{}", encoded(share));
    }
    match path.split_once(":/") {
        Some((drive, rest)) => format!("file:///{}:/{}", encoded(drive), encoded(rest)),
        None => path_uri(path),
    }
}

fn encoded(path: &str) -> String {
    utf8_percent_encode(path, PATH).to_string()
}

/// SARIF reads `[text](target)` as a link, and braces as placeholders.
fn message(text: &str) -> Value {
    let text = printable(text).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({"text": text})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_either_system_becomes_a_uri() {
        for (path, uri) in [("./a b/t.json", "a%20b/t.json"), (r"/a:b/c\d#.json", "file:///a%3Ab/c%5Cd%23.json")] {
            assert_eq!(path_uri(path), uri);
        }
        for (path, uri) in [
            (r".\servers\a b.json", "servers/a%20b.json"),
            (r"..\servers/t.json", "../servers/t.json"),
            (r"D:\a\100%\t.json", "file:///D:/a/100%25/t.json"),
            (r"\\?\D:\a\t.json", "file:///D:/a/t.json"),
            (r"\\host\share\t.json", "file://host/share/t.json"),
            (r"\\?\UNC\host\share\t.json", "file://host/share/t.json"),
        ] {
            assert_eq!(windows_uri(path), uri);
        }
    }
}
