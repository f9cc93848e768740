//! One target's export as the dialog shows it, or why there is none.

use std::ops::Range;
use std::sync::Arc;

use super::command_line::NoCommand;
use super::jobs::{Progress, Stopped};
use crate::gui::mark::Sign;
use crate::report::export::{ExportSummary, Omission};
use crate::text::{bytes, counted, listed, printable};
use crate::{Blocked, Conversion, Export, RequestFinding, Target, Tool, Verdict, WayOut};

/// More tools than this are counted, so that the remarks leave room for the preview.
const MOST_NAMED_TOOLS: usize = 6;
/// The same for the steps that restore a call.
const MOST_STEPS: usize = 6;
/// Finding a tool's ways out converts it several times, and there are only a few kinds to find.
const MOST_TOOLS_TRIED_FOR_WAYS_OUT: usize = 200;

pub struct Remark {
    pub mark: Sign,
    pub text: String,
}

impl Remark {
    fn new(mark: Sign, text: &str) -> Self {
        Self { mark, text: printable(text).into_owned() }
    }
}

pub struct Prepared {
    pub target: Target,
    pub export: Option<Arc<Export>>,
    /// The bytes of each line of the export.
    pub lines: Vec<Range<usize>>,
    /// `None` without an export.
    pub command: Option<Result<String, NoCommand>>,
    pub remarks: Vec<Remark>,
    pub has_rejected: bool,
    pub is_over_limit: bool,
    pub lacks_servers: bool,
    pub ways_out: Vec<WayOut>,
}

impl Prepared {
    pub fn written(target: Target, export: Export, command: Result<String, NoCommand>) -> Self {
        let summary = ExportSummary::of(&export);
        let mut remarks = vec![totals(&export, &summary)];
        remarks.extend(summary.by_caveat.iter().filter_map(|(caveat, tools)| sent(tools, caveat.how_sent())));
        remarks.extend(what_to_restore(&summary));
        remarks.extend(name_each(summary.left_out.into_iter(), Sign::Unknown, "is left out"));
        remarks.extend(export.request_findings.iter().map(about_request));
        Self {
            target,
            lines: lines(&export.json),
            export: Some(Arc::new(export)),
            command: Some(command),
            remarks,
            has_rejected: false,
            is_over_limit: false,
            lacks_servers: false,
            ways_out: Vec::new(),
        }
    }

    /// That of the totals, which are the first remark. The others count only where the request fails.
    pub fn sign(&self) -> Sign {
        let fails = self.export.is_none() || self.remarks.iter().any(|remark| remark.mark == Sign::Bad);
        match self.remarks.first() {
            Some(totals) if !fails => totals.mark,
            _ => Sign::Bad,
        }
    }

    pub fn blocked(target: Target, blocked: Blocked, progress: &Progress) -> Result<Self, Stopped> {
        let mut remarks = name_each(blocked.rejected.iter().map(Omission::of), Sign::Bad, "cannot be converted");
        remarks.extend(blocked.over_limit.iter().map(about_request));
        for failed in &blocked.failed_servers {
            remarks.push(Remark::new(
                Sign::Bad,
                &format!("The tools of `{}` are missing: {}.", failed.server, failed.cause),
            ));
        }
        if !blocked.responses.is_empty() {
            let names: Vec<_> = blocked.responses.iter().map(|one| format!("`{}`", one.tool().name())).collect();
            let text =
                format!("A request has one response schema. Tick only one of {}.", listed(&names, MOST_NAMED_TOOLS));
            remarks.push(Remark::new(Sign::Bad, &text));
        }
        let mut ways_out = Vec::new();
        for conversion in blocked.rejected.iter().take(MOST_TOOLS_TRIED_FOR_WAYS_OUT) {
            progress.check()?;
            for (way, _) in conversion.ways_out() {
                if !ways_out.contains(&way) {
                    ways_out.push(way);
                }
            }
        }
        Ok(Self {
            target,
            export: None,
            command: None,
            lines: Vec::new(),
            remarks,
            has_rejected: !blocked.rejected.is_empty(),
            is_over_limit: !blocked.over_limit.is_empty(),
            lacks_servers: !blocked.failed_servers.is_empty(),
            ways_out,
        })
    }
}

/// "6 tools, 2.1 KiB: 4 exact, 2 looser."
fn totals(export: &Export, summary: &ExportSummary<'_>) -> Remark {
    let mut mark = Sign::Good;
    let mut counts = Vec::new();
    for (verdict, tools) in &summary.by_verdict {
        if !tools.is_empty() {
            counts.push(format!("{} {verdict}", tools.len()));
            if verdict != Verdict::Exact {
                mark = Sign::Changed;
            }
        }
    }
    let tools = Tool::counted(export.written.iter().map(Conversion::tool));
    Remark::new(mark, &format!("{tools}, {}: {}.", bytes(export.json.len()), counts.join(", ")))
}

/// "1 tool is sent non-strict: `set_headers`."
fn sent(tools: &[&Tool], how: &str) -> Option<Remark> {
    let names: Vec<_> = tools.iter().map(|tool| format!("`{}`", tool.name())).collect();
    let verb = if tools.len() == 1 { "is" } else { "are" };
    let text = format!("{} {verb} sent {how}: {}.", counted(tools.len(), "tool"), listed(&names, MOST_NAMED_TOOLS));
    (!tools.is_empty()).then(|| Remark::new(Sign::Changed, &text))
}

fn what_to_restore(summary: &ExportSummary<'_>) -> Option<Remark> {
    if summary.restore_steps.is_empty() {
        return None;
    }
    let mut text =
        format!("Calls to {} need restoring before they reach the tool.", counted(summary.needs_restore, "tool"));
    for (step, tools) in summary.restore_steps.iter().take(MOST_STEPS) {
        text += &format!(" For `{}`, {step}.", tools.first()?.name());
    }
    if summary.restore_steps.len() > MOST_STEPS {
        text += &format!(" And {}.", counted(summary.restore_steps.len() - MOST_STEPS, "more step"));
    }
    Some(Remark::new(Sign::Converts, &text))
}

fn name_each<'e>(omissions: impl ExactSizeIterator<Item = Omission<'e>>, mark: Sign, fate: &str) -> Vec<Remark> {
    let unnamed = omissions.len().saturating_sub(MOST_NAMED_TOOLS);
    let mut remarks = Vec::new();
    for Omission { tool, cause } in omissions.take(MOST_NAMED_TOOLS) {
        let reason = cause.map(|finding| finding.message).unwrap_or_default();
        remarks.push(Remark::new(mark, &format!("`{}` {fate}: {reason}.", tool.name())));
    }
    if unnamed > 0 {
        remarks.push(Remark::new(mark, &format!("And {unnamed} more.")));
    }
    remarks
}

fn about_request(finding: &RequestFinding) -> Remark {
    Remark::new(finding.mark().into(), &finding.message)
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        lines.push(start..end);
        start = end + 1;
    }
    lines
}
