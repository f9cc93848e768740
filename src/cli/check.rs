//! `check`: every tool on several targets, as a report in one of five formats.

use anyhow::Result;

use super::args::{CheckArgs, CheckFormat, FailOn};
use super::output::{Syntax, print_as, print_styled};
use super::{Outcome, offer, text_report};
use crate::live::Concern;
use crate::report::{Failure, Gate, Matrix, Report, ReportFormat};
use crate::{Rule, Target, Targets, Tool};

pub fn run(args: &CheckArgs, known: &Targets) -> Result<Outcome> {
    let mut targets = targets(args, known)?;
    let gate = gate(args)?;
    let catalog = args.input.load_available()?;
    if args.to.is_empty() && catalog.tools().iter().any(Tool::is_mcp) && !targets.iter().any(Target::is_mcp) {
        targets.extend(known.mcp());
    }
    let options = args.choices.options();
    let matrix = match args.format {
        // These show every size, but the details of only a few tools.
        CheckFormat::Text | CheckFormat::Markdown => Matrix::with_sizes(&catalog, &targets, &options, args.tokens),
        CheckFormat::Json | CheckFormat::Sarif | CheckFormat::Html => Matrix::new(&catalog, &targets, &options),
    };
    let report = Report { matrix: &matrix, gate: &gate, tokens: args.tokens };
    match args.format {
        CheckFormat::Text => print_styled(|out| text_report::write(report, args.verbose, out)),
        CheckFormat::Json => print_as(Syntax::Json, |out| report.write(ReportFormat::Json, out)),
        CheckFormat::Sarif => print_as(Syntax::Json, |out| report.write(ReportFormat::Sarif, out)),
        CheckFormat::Markdown => print_as(Syntax::Markup, |out| report.write(ReportFormat::Markdown, out)),
        CheckFormat::Html => print_as(Syntax::Markup, |out| report.write(ReportFormat::Html, out)),
    }?;
    let names_each = !args.to.is_empty() && !args.to.iter().any(|id| matches!(id.trim(), "all" | "routes"));
    offer::say(&matrix, if names_each { Concern::Named } else { Concern::Usual });
    Ok(Outcome::failed_if(!gate.failing(&matrix).is_empty()).unless_partial(&catalog))
}

/// The targets that `--to` names, each once.
fn targets(args: &CheckArgs, known: &Targets) -> Result<Vec<Target>> {
    let ids = &args.to;
    args.choices.check_members(ids)?;
    if ids.is_empty() {
        return Ok(known.main());
    }
    let mut by_id = indexmap::IndexMap::new();
    for id in ids {
        let named = match id.trim() {
            "all" => known.all(),
            "routes" => known.routes(),
            id => vec![args.choices.target(id, known)?],
        };
        for target in named {
            by_id.entry(target.id().to_owned()).or_insert(target);
        }
    }
    Ok(by_id.into_values().collect())
}

fn gate(args: &CheckArgs) -> Result<Gate> {
    let failure = |kind: &FailOn| match kind {
        FailOn::Refused => Some(Failure::Refused),
        FailOn::Changed => Some(Failure::Changed),
        FailOn::Rejected => Some(Failure::Rejected),
        FailOn::None => None,
    };
    Ok(Gate {
        fail_on: args.fail_on.iter().filter_map(failure).collect(),
        ignored: args.ignore.iter().map(|id| Rule::named(id)).collect::<Result<_, _>>()?,
        plain_only: args.to.is_empty(),
    })
}
