//! `convert`: the declarations on standard output, and what the caller must know on standard error.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{ConvertArgs, Rejected};
use super::style::{self, say};
use super::{Outcome, input, print};
use crate::report::wording;
use crate::text::{counted, printable};
use crate::{Blocked, Conversion, Converter, Effect, Export, ExportOptions, Targets, Verdict, save};

const MOST_NAMED: usize = 8;

pub fn run(args: &ConvertArgs, targets: &Targets, profiles: &[PathBuf]) -> Result<Outcome> {
    let target = targets.get(&args.to)?;
    let catalog = args.input.load()?;
    let output = args.output.as_deref().filter(|path| *path != Path::new("-"));
    if let Some(output) = output {
        let sources = catalog.tools().iter().filter_map(|tool| tool.source().path());
        save::spare_inputs(output, sources.chain(args.input.files.iter().chain(profiles).map(PathBuf::as_path)))?;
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
            explain(&blocked);
            return Ok(Outcome::Failed);
        }
    };
    match output {
        Some(path) => save::atomically(path, |out| out.write_all(&export.json))?,
        None => drop(print(|out| out.write_all(&export.json))?),
    }
    report(&export);
    // The program ends here, and freeing thousands of trees one by one would only delay that.
    std::mem::forget((export, catalog));
    Ok(Outcome::Clean)
}

fn reason(conversion: &Conversion) -> String {
    let cause = conversion.findings().into_iter().find(|finding| finding.effect == Effect::Rejected);
    let place = cause.map(|cause| {
        let chain = if cause.chain.len() > 1 {
            format!(" (through {})", crate::text::clipped(&cause.chain.join(" → "), 200))
        } else {
            String::new()
        };
        format!(" ({}:{}): {}{chain} [{}]", conversion.tool().source().name(), cause.line, cause.message, cause.rule.id)
    });
    printable(&format!("{}{}", conversion.tool().name(), place.unwrap_or_default())).into_owned()
}

fn explain(blocked: &Blocked) {
    for conversion in &blocked.rejected {
        let ways =
            conversion.ways_out().into_iter().map(|(way, verdict)| format!("{} ({verdict})", wording::flag(way)));
        let ways: Vec<_> =
            ways.chain(conversion.exact_sibling().map(|sibling| format!("--to {} (exact)", sibling.id()))).collect();
        let ways = if ways.is_empty() { String::new() } else { format!("\n  ways out: {}", ways.join(", ")) };
        say(style::BAD, "rejected", &(reason(conversion) + &ways));
    }
    blocked.over_limit.iter().for_each(|finding| say(style::BAD, "over the limit", &finding.message));
    let skip = (!blocked.rejected.is_empty()).then_some(" --rejected skip leaves such tools out.");
    let allow =
        (!blocked.over_limit.is_empty()).then_some(" --tool picks fewer tools; --allow-over-limit writes them anyway.");
    say(style::BAD, "error", &format!("{blocked}.{}{}", skip.unwrap_or_default(), allow.unwrap_or_default()));
}

fn names<'a>(conversions: impl Iterator<Item = &'a Conversion>) -> Option<(String, String)> {
    let all: Vec<_> = conversions.collect();
    let shown: Vec<_> = all.iter().take(MOST_NAMED).map(|conversion| printable(conversion.tool().name())).collect();
    let more = if all.len() > MOST_NAMED { format!(" and {} more", all.len() - MOST_NAMED) } else { String::new() };
    (!all.is_empty()).then(|| (counted(all.len(), "tool"), shown.join(", ") + &more))
}

fn report(export: &Export) {
    export.left_out.iter().for_each(|conversion| say(style::CHANGED, "left out", &reason(conversion)));
    export.request_findings.iter().for_each(|finding| say(style::CHANGED, "warning", &finding.message));
    for verdict in [Verdict::Looser, Verdict::Tighter, Verdict::Drifted] {
        if let Some((count, names)) = names(export.written.iter().filter(|conversion| conversion.verdict() == verdict))
        {
            say(style::CHANGED, &verdict.to_string(), &format!("{count} ({names}); `check` shows where"));
        }
    }
    if let Some((count, names)) = names(export.written.iter().filter(|conversion| conversion.is_sent_non_strict())) {
        say(style::CHANGED, "non-strict", &format!("{count} ({names})"));
    }
    // Tools that need the same are named together, so that a rename is never lost among them.
    let mut steps: Vec<(String, Vec<&Conversion>)> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for conversion in export.written.iter().filter(|conversion| conversion.needs_restore()) {
        for step in conversion.restore_steps() {
            let position = *positions.entry(step.clone()).or_insert(steps.len());
            steps.extend((position == steps.len()).then(|| (step, Vec::new())));
            steps[position].1.push(conversion);
        }
    }
    let lines = steps
        .iter()
        .filter_map(|(step, tools)| Some(format!("\n  {}: {}", names(tools.iter().copied())?.1, printable(step))));
    if !steps.is_empty() {
        say(
            style::INFO,
            "restore",
            &format!("undo this in each call before it reaches the tool{}", lines.collect::<String>()),
        );
    }
}
