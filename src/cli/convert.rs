//! `convert`: the declarations on standard output, and what the caller must know on standard error.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::args::{ConvertArgs, Rejected};
use super::output::write_json;
use super::style::{self, say};
use super::{Outcome, input, offer};
use crate::convert::Caveat;
use crate::live::Concern;
use crate::report::export::{ExportSummary, Omission};
use crate::report::wording;
use crate::text::printable;
use crate::{Blocked, Conversion, Converter, Export, ExportOptions, Targets, Tool, Verdict, save};

/// Tools that one line names. The others are counted.
const MOST_NAMED: usize = 8;

pub fn run(args: &ConvertArgs, targets: &Targets, profiles: &[PathBuf]) -> Result<Outcome> {
    args.choices.check_members([&args.to])?;
    let target = args.choices.target(&args.to, targets)?.for_export();
    let catalog = args.input.load()?;
    let output = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let inputs = || catalog.paths().iter().chain(&args.input.files).chain(profiles).map(PathBuf::as_path);
    for path in output.into_iter().chain(args.restore_plan.as_deref()) {
        save::spare_inputs(path, inputs())?;
    }
    if let Some(plan) = &args.restore_plan {
        ensure!(plan != Path::new("-"), "--restore-plan takes a file, as standard output is for the declarations");
        ensure!(!output.is_some_and(|output| save::is_same_place(plan, output)), "-o and --restore-plan name one file");
        // Declarations must not go out without their plan.
        save::check_writable(plan)?;
    }
    let options = ExportOptions {
        tools: input::chosen(&catalog, &args.tool)?,
        skip_rejected: args.choices.rejected == Rejected::Skip,
        allow_over_limit: args.allow_over_limit,
        compact: args.compact,
    };
    let export = match Converter::with_options(&catalog, &target, &args.choices.options()).export(&options) {
        Ok(export) => export,
        Err(blocked) => {
            say_why_blocked(&blocked, options.skip_rejected);
            offer::say_for(&catalog, &[target], &args.choices.options(), Concern::Named);
            return Ok(Outcome::Failed);
        }
    };
    write_json(output, &export.json)?;
    if let Some(path) = &args.restore_plan {
        write_json(Some(path), format!("{:#}\n", serde_json::to_value(export.restore_plan())?).as_bytes())?;
    }
    say_summary(&export, args.restore_plan.as_deref());
    // The program ends here, and freeing thousands of trees one by one would only delay that.
    std::mem::forget((export, catalog));
    Ok(Outcome::Clean)
}

/// `skips` says whether rejected tools were to be left out already.
fn say_why_blocked(blocked: &Blocked, skips: bool) {
    for conversion in &blocked.rejected {
        let mut message = reason(&Omission::of(conversion));
        let ways = ways_out(conversion);
        if !ways.is_empty() {
            message += &format!("\n  ways out: {}", ways.join(", "));
        }
        say(style::BAD, "rejected", &message);
    }
    for finding in &blocked.over_limit {
        say(style::BAD, "over the limit", &finding.message);
    }
    let mut message = format!("{blocked}.");
    if !blocked.rejected.is_empty() && !skips {
        message += " --rejected skip leaves such tools out.";
    }
    if !blocked.over_limit.is_empty() {
        message += " --tool picks fewer tools; --allow-over-limit writes them anyway.";
    }
    if !blocked.responses.is_empty() {
        let responses: Vec<_> = blocked.responses.iter().map(Conversion::tool).collect();
        message += &format!(" --tool picks one of {}.", names(&responses));
    }
    say(style::BAD, "error", &message);
}

/// The flags that would give a rejected tool a declaration, each with its verdict.
fn ways_out(conversion: &Conversion) -> Vec<String> {
    let mut ways = Vec::new();
    for (way, verdict) in conversion.ways_out() {
        ways.push(format!("{} ({verdict})", wording::flag(way)));
    }
    if let Some(sibling) = conversion.exact_sibling() {
        ways.push(format!("--to {} (exact)", sibling.id()));
    }
    ways
}

fn say_summary(export: &Export, plan: Option<&Path>) {
    let summary = ExportSummary::of(export);
    for omission in &summary.left_out {
        say(style::CHANGED, "left out", &reason(omission));
    }
    for finding in &export.request_findings {
        say(style::CHANGED, "warning", &finding.message);
    }
    for (verdict, tools) in &summary.by_verdict {
        if verdict != Verdict::Exact && !tools.is_empty() {
            say(style::CHANGED, &verdict.to_string(), &format!("{}; `check` shows where", count_and_names(tools)));
        }
    }
    for (caveat, tools) in summary.by_caveat.iter().filter(|(_, tools)| !tools.is_empty()) {
        let (tools, how) = (count_and_names(tools), caveat.how_sent());
        if caveat == Caveat::NonStrict {
            say(style::CHANGED, how, &tools);
        } else {
            say(style::CHANGED, "warning", &format!("{tools} sent {how}; `check` shows why"));
        }
    }
    if summary.needs_restore > 0 {
        let mut message = "undo this in what the model sends, before you use it".to_owned();
        message += &match plan {
            Some(path) => format!(", as {} says", printable(&path.to_string_lossy())),
            None => "; --restore-plan FILE saves the steps".to_owned(),
        };
        for (step, tools) in &summary.restore_steps {
            message += &format!("\n  {}: {}", names(tools), printable(step));
        }
        say(style::INFO, "restore", &message);
    }
}

/// "walk_tree (tour.json:40): Gemini refuses … [ref-recursive]", on one line.
fn reason(Omission { tool, cause }: &Omission<'_>) -> String {
    let mut reason = tool.name().to_owned();
    if let Some(cause) = cause {
        reason += &format!(" ({}:{}): {}", tool.source().name(), cause.line, cause.message);
        if let Some(chain) = style::chain(cause) {
            reason += &format!(" (through {chain})");
        }
        reason += &format!(" [{}]", cause.rule.id);
    }
    printable(&reason).into_owned()
}

/// "2 tools (ping, pong)".
fn count_and_names(tools: &[&Tool]) -> String {
    format!("{} ({})", Tool::counted(tools.iter().copied()), names(tools))
}

fn names(tools: &[&Tool]) -> String {
    let in_full = |tool: &Tool| match tool.namespace() {
        Some(namespace) => format!("{namespace}.{}", tool.name()),
        None => tool.name().to_owned(),
    };
    let named: Vec<_> = tools.iter().take(MOST_NAMED).map(|tool| printable(&in_full(tool)).into_owned()).collect();
    match tools.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
