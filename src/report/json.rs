//! The JSON report. Tools are converted in batches and written as they come, so memory stays flat.

use std::io::{self, Write};

use bumpalo::Bump;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::advice::{Advice, Adviser};
use super::{Mark, Report, Size};
use crate::client::Fate;
use crate::convert::{Conversion, Finding, Verdict};
use crate::json::Json;
use crate::load::{Tool, ToolKind};
use crate::target::{AsIs, Target};

/// Tools whose text is held at once: enough to keep every core busy.
const BATCH: usize = 256;

#[derive(Serialize)]
struct ToolReport<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<&'a str>,
    server: &'a str,
    kind: &'static str,
    file: &'a str,
    line: usize,
    size: Size,
    #[serde(serialize_with = "as_map")]
    targets: Vec<(&'a str, TargetReport<'a>)>,
}

#[derive(Serialize)]
struct TargetReport<'a> {
    mark: Mark,
    #[serde(skip_serializing_if = "Option::is_none")]
    fate: Option<Fate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost_with: Option<&'a str>,
    as_is: AsIs,
    verdict: Verdict,
    needs_restore: bool,
    declaration: Option<Json<'a>>,
    #[serde(serialize_with = "as_map")]
    renamed_arguments: &'a [(&'a str, &'a str)],
    size: Option<Size>,
    findings: Vec<FindingReport>,
}

#[derive(Serialize)]
struct FindingReport {
    #[serde(flatten)]
    finding: Finding,
    mark: Mark,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<Advice>,
}

impl<'a> TargetReport<'a> {
    fn new(arena: &'a Bump, conversion: &'a Conversion, tokens: bool, adviser: &mut Adviser) -> Self {
        let finding = |finding: Finding| {
            let advice = if finding.kind.is_routine() { None } else { adviser.advise(conversion, &finding) };
            FindingReport { mark: finding.mark(), advice, finding }
        };
        Self {
            mark: conversion.mark(),
            fate: conversion.fate(),
            lost_with: conversion.lost_with().map(Tool::name),
            as_is: conversion.as_is(),
            verdict: conversion.verdict(),
            needs_restore: conversion.needs_restore(),
            declaration: conversion.shown_declaration(arena),
            renamed_arguments: conversion.renamed_arguments(),
            size: Size::after(conversion, tokens),
            findings: conversion.explained_findings().into_iter().map(finding).collect(),
        }
    }
}

fn as_map<K: Serialize, V: Serialize, S: Serializer>(
    pairs: &impl AsRef<[(K, V)]>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.as_ref().iter().map(|(key, value)| (key, value)))
}

fn tool_text(report: Report<'_>, index: usize, adviser: &mut Adviser) -> serde_json::Result<Vec<u8>> {
    let arena = Bump::new();
    let tool = &report.matrix.catalog().tools()[index];
    let conversions = report.matrix.conversions(index);
    let targets = conversions
        .iter()
        .map(|conversion| (conversion.target().id(), TargetReport::new(&arena, conversion, report.tokens, adviser)))
        .collect();
    serde_json::to_vec(&ToolReport {
        name: tool.name(),
        namespace: tool.namespace(),
        server: tool.server_name(),
        kind: match tool.kind() {
            ToolKind::Function => "function",
            ToolKind::Custom => "custom",
            ToolKind::BuiltIn => "built-in",
            ToolKind::Response => "response",
            ToolKind::Malformed(_) => "malformed",
        },
        file: tool.source().name(),
        line: tool.position(tool.definition().name_at).line,
        size: Size::before(tool, report.tokens),
        targets,
    })
}

/// By target.
fn request_findings(report: Report<'_>) -> IndexMap<&str, Vec<Value>> {
    let mut by_target: IndexMap<_, _> = report.matrix.targets().map(|target| (target.id(), Vec::new())).collect();
    for request in report.matrix.on_requests() {
        let mut finding = json!(request.finding);
        finding["mark"] = json!(request.finding.mark());
        finding["file"] = json!(request.tool.source().name());
        by_target.entry(request.target.id()).or_default().push(finding);
    }
    by_target
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"{{"report": 1,"#)?;
    write!(out, r#" "tools": ["#)?;
    let count = report.matrix.rows().len();
    let mut separator = "";
    for start in (0..count).step_by(BATCH) {
        let batch = (start..count.min(start + BATCH)).into_par_iter();
        let texts: Vec<_> =
            batch.map_init(Adviser::default, |adviser, index| tool_text(report, index, adviser)).collect();
        for text in texts {
            write!(out, "{separator}\n  ")?;
            out.write_all(&text?)?;
            separator = ",";
        }
    }
    writeln!(out, "],")?;
    writeln!(out, r#" "request_findings": {},"#, json!(request_findings(report)))?;
    if !report.matrix.unread().is_empty() {
        writeln!(out, r#" "unread_files": {},"#, json!(report.matrix.unread()))?;
    }
    writeln!(out, r#" "failed_servers": {},"#, json!(report.matrix.catalog().failed_servers()))?;
    let failing: Value = report.gate.failing(report.matrix).into_iter().map(Target::id).collect();
    writeln!(out, r#" "failed_on": {failing},"#)?;
    writeln!(out, r#" "verified": {}}}"#, json!({"conversion": true, "arguments": true, "provider": false}))
}
