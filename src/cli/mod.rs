//! The command line. It presents what the library works out, and knows nothing of schemas or providers.

mod args;
mod check;
mod convert;
mod diff;
mod input;
mod inspect;
mod open;
mod style;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use crate::Targets;

/// How a command that ran to its end turned out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Clean,
    Failed,
}

impl Outcome {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Clean }
    }
}

/// Runs the program: exit 0 is clean, 1 a failed check or a refused export, 2 bad usage or unreadable input.
pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            style::say(style::BAD, "error", &format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Outcome> {
    let mut targets = Targets::default();
    for path in &cli.profile {
        targets.add_file(path)?;
    }
    match cli.command {
        None => open::run(cli.window, targets),
        Some(Command::Convert(args)) => convert::run(&args, &targets, &cli.profile),
        Some(Command::Check(args)) => check::run(&args, &targets),
        Some(Command::Diff(args)) => diff::run(&args, &targets),
        Some(Command::Call(args)) => inspect::call(&args, &targets),
        Some(Command::Locate(args)) => inspect::locate(&args, &targets),
        Some(Command::List(input)) => {
            let catalog = input.load()?;
            print(|out| out.write_all(catalog.to_mcp().as_bytes()))
        }
        Some(Command::Capture(args)) => input::capture(&args),
        Some(Command::Targets { show }) => inspect::targets(show.as_deref(), &targets),
        Some(Command::Explain { rule }) => inspect::explain(rule.as_deref()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "toolprism", &mut script);
            print(|out| out.write_all(&script))
        }
        Some(Command::Man) => print(|out| clap_mangen::Man::new(Cli::command()).render(out)),
    }
}

/// Writes a result to standard output as it is.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Outcome> {
    finish(io::BufWriter::with_capacity(1 << 16, io::stdout().lock()), write)
}

/// Writes text to standard output, with its colours only where they are wanted.
fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Outcome> {
    finish(io::BufWriter::with_capacity(1 << 16, anstream::stdout().lock()), write)
}

/// A reader that closed the pipe has had all that it wanted.
fn finish(mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Outcome> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("standard output cannot be written"))
        }
        _ => Ok(Outcome::Clean),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<Outcome> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}
