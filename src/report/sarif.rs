//! SARIF 2.1.0, with each finding on its line.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Remark, Report};
use crate::convert::{Effect, Rule};
use crate::load::Tool;
use crate::target::AsIs;

const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn uri(tool: &Tool) -> String {
    let name = tool.source().name().replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(name.trim_start_matches("./"), PATH).to_string();
    match tool.source().path().filter(|path| path.is_absolute()) {
        Some(_) => format!("file:///{}", encoded.trim_start_matches('/').replacen("%3A", ":", 1)),
        None => encoded,
    }
}

/// SARIF reads `[text](target)` as a link, and braces as placeholders.
fn message(text: &str) -> Value {
    json!({"text": crate::text::printable(text).replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn result(rule: &Rule, level: &str, text: &str, tool: &Tool, (line, column): (usize, usize)) -> Value {
    let place = json!({"artifactLocation": {"uri": uri(tool)}, "region": {"startLine": line, "startColumn": column}});
    let index = Rule::ALL.iter().position(|known| *known == rule);
    json!({"ruleId": rule.id, "ruleIndex": index, "level": level, "message": message(text), "locations": [{"physicalLocation": place}]})
}

fn level(fails: bool, effect: Effect, as_is: AsIs) -> &'static str {
    match (fails, effect, as_is) {
        (true, ..) => "error",
        (_, Effect::None, AsIs::Accepted | AsIs::AtRisk) => "note",
        _ => "warning",
    }
}

fn remark(remark: Remark) -> Value {
    let finding = &remark.finding;
    let text = format!("{}: {} ({})", remark.tool.name(), finding.message, remark.target_ids());
    let mut result = result(
        finding.rule,
        level(remark.fails, finding.effect, finding.as_is),
        &text,
        &remark.tool,
        (finding.line, finding.column),
    );
    let targets: Vec<_> = remark.targets.iter().map(|target| target.id()).collect();
    result["properties"] = json!({"tool": remark.tool.name(), "pointer": finding.pointer, "targets": targets, "effect": finding.effect, "evidence": finding.citation.evidence});
    if let Some(witness) = &finding.witness {
        result["properties"]["witness"] = witness.clone();
    }
    result
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let tools = report.matrix.catalog().tools();
    let mut results: Vec<_> =
        (0..tools.len()).into_par_iter().flat_map_iter(|index| report.remarks(index).into_iter().map(remark)).collect();
    for (target, findings) in report.matrix.request_findings() {
        for (finding, first) in findings
            .iter()
            .filter(|finding| !report.gate.ignored.contains(&finding.rule))
            .zip(tools.first().into_iter().cycle())
        {
            let level = level(
                report.gate.fails(target, finding.rule, finding.effect, finding.as_is),
                finding.effect,
                finding.as_is,
            );
            results.push(result(finding.rule, level, &finding.message, first, (1, 1)));
        }
    }
    let rule = |rule: &&Rule| json!({"id": rule.id, "shortDescription": {"text": rule.label}, "fullDescription": message(rule.what), "help": message(rule.why)});
    let driver = json!({"name": "toolprism", "version": env!("CARGO_PKG_VERSION"), "rules": Rule::ALL.iter().map(rule).collect::<Vec<_>>()});
    let mut log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints"}]});
    log["runs"][0]["results"] = results.into();
    serde_json::to_writer(&mut *out, &log)?;
    writeln!(out)
}
