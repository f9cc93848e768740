//! The commands that answer one question: `call`, `locate`, `targets` and `explain`.

use std::io::Read;

use annotate_snippets::Level;
use anyhow::{Context, Result};

use super::args::{CallArgs, LocateArgs, Plain};
use super::check::Place;
use super::style::{self, paint};
use super::{Outcome, input, print, print_json, print_styled};
use crate::locate::Confidence;
use crate::report::Explanation;
use crate::text::printable;
use crate::{Converter, MAX_BYTES, Rule, Side, Target, Targets};

const MOST_SHOWN: usize = 8;

fn given_or_piped(text: &str) -> Result<String> {
    if text != "-" {
        return Ok(text.to_owned());
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_BYTES as u64).read_to_end(&mut bytes).context("standard input cannot be read")?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub fn call(args: &CallArgs, targets: &Targets) -> Result<Outcome> {
    let (target, catalog) = (targets.get(&args.to)?, args.input.load()?);
    let arguments = serde_json::from_str(&given_or_piped(&args.arguments)?).context("--arguments is not valid JSON")?;
    let found = Converter::with_options(&catalog, &target, &args.choices.options()).find(&args.tool);
    if found.is_none() {
        input::chosen(&catalog, std::slice::from_ref(&args.tool))?;
    }
    let trial = found.context("no such tool")?.try_call(&arguments);
    match args.format {
        Plain::Json => print_json(&trial),
        Plain::Text => print_styled(|out| {
            for (side, question, fits) in [
                (Side::Declaration, "Fits the declaration", trial.fits_declaration),
                (Side::Tool, "Fits the tool", trial.fits_tool),
            ] {
                if let Some(restored) = trial.restored.as_ref().filter(|_| side == Side::Tool) {
                    writeln!(out, "Restored: {}", printable(&restored.to_string()))?;
                }
                let answer = fits.map_or(paint(style::CHANGED, "unknown"), |fits| {
                    if fits { paint(style::GOOD, "yes") } else { paint(style::BAD, "no") }
                });
                writeln!(out, "{question}: {answer}")?;
                for error in trial.errors.iter().filter(|error| error.against == side) {
                    writeln!(out, "  {}", printable(format!("{} {}", error.pointer, error.message).trim_start()))?;
                }
            }
            writeln!(out, "{}", paint(style::QUIET, "Validated locally. Live provider: not run."))
        }),
    }?;
    Ok(Outcome::failed_if(trial.fits_declaration != Some(true) || trial.fits_tool != Some(true)))
}

pub fn locate(args: &LocateArgs, targets: &Targets) -> Result<Outcome> {
    let catalog = args.input.load()?;
    let located = crate::locate::locate(&catalog, &given_or_piped(&args.error)?, targets);
    match args.format {
        Plain::Json => print_json(&located),
        Plain::Text => print_styled(|out| {
            located.notes.iter().try_for_each(|note| writeln!(out, "{}\n", printable(note)))?;
            let shown =
                MOST_SHOWN.max(located.matches.iter().filter(|found| found.confidence == Confidence::High).count());
            for found in located.matches.iter().take(shown) {
                let label = format!("{} confidence", found.confidence);
                let place = Place {
                    tool: &catalog.tools()[found.index],
                    origin: found.origin,
                    pointer: &found.pointer,
                    label: &label,
                };
                let mut notes = vec![("why", found.reasons.join("; "))];
                notes.extend(found.fix.as_ref().map(|_| {
                    (
                        "fix",
                        format!(
                            "`toolprism convert --to {}` makes this change, or make it in the source",
                            found.target
                        ),
                    )
                }));
                let level = if found.confidence == Confidence::High { Level::ERROR } else { Level::WARNING };
                writeln!(
                    out,
                    "{}\n",
                    place.render(
                        level,
                        found.rule.unwrap_or("no-rule"),
                        found.fix.as_deref().unwrap_or("the error points here"),
                        &notes
                    )
                )?;
            }
            match located.matches.len().saturating_sub(shown) {
                0 => Ok(()),
                more => writeln!(out, "and {more} more; --format json lists them"),
            }
        }),
    }?;
    Ok(Outcome::failed_if(located.matches.is_empty()))
}

pub fn targets(show: Option<&str>, targets: &Targets) -> Result<Outcome> {
    if let Some(id) = show {
        let text = Target::built_in_text(id)?;
        return print(|out| out.write_all(text.as_bytes()));
    }
    print_styled(|out| {
        targets.all().iter().try_for_each(|target| {
            writeln!(out, "{} {}", paint(style::BOLD, format!("{:24}", target.id())), printable(target.about()))
        })
    })
}

pub fn explain(id: Option<&str>) -> Result<Outcome> {
    let Some(id) = id else {
        return print_styled(|out| {
            Rule::ALL
                .iter()
                .try_for_each(|rule| writeln!(out, "{} {}", paint(style::BOLD, format!("{:24}", rule.id)), rule.label))
        });
    };
    let explanation = Explanation::of(Rule::named(id)?);
    print_styled(|out| write!(out, "{}\n\n{}", paint(style::BOLD, id), explanation.text()))
}
