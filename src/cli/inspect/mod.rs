//! The commands that answer one question: `call`, `locate`, `targets` and `explain`.

mod locate;

use std::io::{self, Read, Write};

use anyhow::{Context, Result};

use super::args::{CallArgs, Plain};
use super::output::{Syntax, print_as, print_json, print_styled};
use super::style::{self, paint};
use super::{Outcome, input};
use crate::report::wording::VERIFIED;
use crate::report::{Explanation, Summary};
use crate::text::{left_aligned, printable};
use crate::{Conversion, Converter, MAX_BYTES, RestoreError, Rule, Side, Target, Targets, ToolKind, Trial};

pub use locate::locate;

/// Fits the id of every rule and built-in target.
const ID_WIDTH: usize = 24;

fn given_or_piped(text: &str) -> Result<String> {
    if text != "-" {
        return Ok(text.to_owned());
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_BYTES as u64).read_to_end(&mut bytes).context("standard input cannot be read")?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

pub fn call(args: &CallArgs, targets: &Targets) -> Result<Outcome> {
    args.choices.check_members([&args.to])?;
    let target = args.choices.target(&args.to, targets)?;
    let catalog = args.input.load()?;
    let arguments = serde_json::from_str(&given_or_piped(&args.arguments)?)
        .context("the arguments, or the answer, are not valid JSON")?;
    let converter = Converter::with_options(&catalog, &target, &args.choices.options());
    let conversion = match &args.tool {
        Some(name) => named(&converter, name)?,
        None => evident(&converter).context("say which tool with --tool NAME")?,
    };
    if conversion.lost_with().is_some() {
        style::say(style::CHANGED, "warning", &printable(&Summary::of(&conversion).to_string()));
    }
    let trial = conversion.try_call(&arguments);
    match args.format {
        Plain::Json => print_json(&trial),
        Plain::Text => print_styled(|out| write_trial(&trial, conversion.tool().kind(), out)),
    }?;
    Ok(Outcome::failed_if(trial.fits_declaration != Some(true) || trial.fits_tool != Some(true)))
}

fn named(converter: &Converter, name: &str) -> Result<Conversion> {
    input::ensure_one_server(converter.catalog(), name)?;
    let called = converter.called(name);
    if matches!(called, Err(RestoreError::UnknownTool(_))) {
        // This fails with the nearest name.
        input::chosen(converter.catalog(), &[name.to_owned()])?;
    }
    converter.convert(called?).context("no such tool")
}

/// The only response schema, which no answer names, or else the only tool.
fn evident(converter: &Converter) -> Option<Conversion> {
    let tools = converter.catalog().tools();
    let responses: Vec<_> = (0..tools.len()).filter(|index| tools[*index].kind() == ToolKind::Response).collect();
    match (&responses[..], tools) {
        ([index], _) => converter.convert(*index),
        (_, [_]) => converter.convert(0),
        _ => None,
    }
}

fn write_trial(trial: &Trial, kind: ToolKind, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Fits the declaration: {}", answer(trial.fits_declaration))?;
    write_call_errors(trial, Side::Declaration, out)?;
    if let Some(restored) = &trial.restored {
        writeln!(out, "Restored: {}", printable(&restored.to_string()))?;
    }
    let own = if kind == ToolKind::Response { "your schema" } else { "the tool" };
    writeln!(out, "Fits {own}: {}", answer(trial.fits_tool))?;
    write_call_errors(trial, Side::Tool, out)?;
    writeln!(out, "{}", paint(style::QUIET, VERIFIED))
}

fn answer(fits: Option<bool>) -> String {
    match fits {
        Some(true) => paint(style::GOOD, "yes"),
        Some(false) => paint(style::BAD, "no"),
        None => paint(style::CHANGED, "unknown"),
    }
}

fn write_call_errors(trial: &Trial, side: Side, out: &mut dyn Write) -> io::Result<()> {
    for error in trial.errors.iter().filter(|error| error.against == side) {
        let line = format!("{} {}", error.pointer, error.message);
        writeln!(out, "  {}", printable(line.trim_start()))?;
    }
    Ok(())
}

pub fn targets(show: Option<&str>, targets: &Targets) -> Result<Outcome> {
    let Some(id) = show else {
        return print_index(
            [targets.all(), vec![targets.portable(&[])?], targets.routes()]
                .iter()
                .flatten()
                .map(|target| (target.id(), target.about())),
        );
    };
    let profile = Target::built_in_text(id)?;
    print_as(Syntax::Text, |out| out.write_all(profile.as_bytes()))
}

pub fn explain(id: Option<&str>) -> Result<Outcome> {
    let Some(id) = id else {
        return print_index(Rule::ALL.iter().map(|rule| (rule.id, rule.label)));
    };
    let explanation = Explanation::of(Rule::named(id)?);
    print_styled(|out| write!(out, "{}\n\n{}", paint(style::BOLD, id), explanation.text()))
}

/// Ids, each with a few words.
fn print_index<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Outcome> {
    print_styled(|out| {
        for (id, about) in entries {
            writeln!(out, "{} {}", paint(style::BOLD, left_aligned(id, ID_WIDTH)), printable(about))?;
        }
        Ok(())
    })
}
