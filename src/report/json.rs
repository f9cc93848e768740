//! The JSON report. Tools are converted in batches and written as they come, so memory stays flat.

use std::io::{self, Write};

use bumpalo::Bump;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{Report, Size};
use crate::convert::{Finding, Verdict};
use crate::json::Json;
use crate::load::ToolKind;
use crate::target::AsIs;

const BATCH: usize = 256;

#[derive(Serialize)]
struct ToolReport<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<&'a str>,
    kind: &'static str,
    file: &'a str,
    line: usize,
    size: Size,
    #[serde(serialize_with = "as_map")]
    targets: Vec<(&'a str, TargetReport<'a>)>,
}

#[derive(Serialize)]
struct TargetReport<'a> {
    as_is: AsIs,
    verdict: Verdict,
    needs_restore: bool,
    declaration: Option<Json<'a>>,
    #[serde(serialize_with = "as_map")]
    renamed_arguments: &'a [(&'a str, &'a str)],
    size: Option<Size>,
    findings: Vec<Finding>,
}

fn as_map<K: Serialize, V: Serialize, S: Serializer>(
    pairs: &impl AsRef<[(K, V)]>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.as_ref().iter().map(|(key, value)| (key, value)))
}

fn tool(report: Report<'_>, index: usize) -> serde_json::Result<Vec<u8>> {
    let (arena, tool) = (Bump::new(), &report.matrix.catalog().tools()[index]);
    let conversions: Vec<_> =
        report.matrix.converters().iter().filter_map(|converter| converter.convert(index)).collect();
    let targets = conversions.iter().map(|conversion| {
        let own = TargetReport {
            as_is: conversion.as_is(),
            verdict: conversion.verdict(),
            needs_restore: conversion.needs_restore(),
            declaration: conversion.shown_declaration(&arena),
            renamed_arguments: conversion.renamed_arguments(),
            size: Size::after(conversion, report.tokens),
            findings: conversion.explained_findings(),
        };
        (conversion.target().id(), own)
    });
    serde_json::to_vec(&ToolReport {
        name: tool.name(),
        namespace: tool.namespace(),
        kind: match tool.kind() {
            ToolKind::Function => "function",
            ToolKind::Custom => "custom",
            ToolKind::BuiltIn => "built-in",
            ToolKind::Malformed(_) => "malformed",
        },
        file: tool.source().name(),
        line: tool.position(tool.definition().name_at).line,
        size: Size::before(tool, report.tokens),
        targets: targets.collect(),
    })
}

pub(super) fn write(report: Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let count = report.matrix.rows().len();
    write!(out, "{{\"report\": 1,\n \"tools\": [")?;
    for start in (0..count).step_by(BATCH) {
        let batch: Vec<_> =
            (start..count.min(start + BATCH)).into_par_iter().map(|index| tool(report, index)).collect();
        for (offset, text) in batch.into_iter().enumerate() {
            out.write_all(if start + offset == 0 { b"\n  " } else { b",\n  " })?;
            out.write_all(&text?)?;
        }
    }
    let requests: Map<String, Value> =
        report.matrix.request_findings().map(|(target, findings)| (target.id().to_owned(), json!(findings))).collect();
    let failing: Vec<_> = report.gate.failing(report.matrix).iter().map(|target| target.id()).collect();
    let verified = json!({"conversion": true, "arguments": true, "provider": false});
    writeln!(
        out,
        "],\n \"request_findings\": {},\n \"failed_on\": {},\n \"verified\": {verified}}}",
        Value::from(requests),
        json!(failing)
    )
}
