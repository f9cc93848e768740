//! Colours, and messages on standard error. Users' text goes through `printable` before it reaches a terminal.

use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::Verdict;
use crate::diff::Tone;
use crate::text::printable;

pub const BOLD: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CHANGED: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const INFO: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl ToString) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Exact => GOOD,
        Verdict::Rejected => BAD,
        _ => CHANGED,
    }
}

pub fn of_tone(tone: Tone) -> Style {
    match tone {
        Tone::Rewritten => INFO,
        Tone::Warned => Style::new(),
        Tone::Changed => CHANGED,
        Tone::Stripped | Tone::Rejected => BAD,
    }
}

/// A message on standard error. If that is closed, there is nobody to tell.
pub fn say(style: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    let _ = anstream::stderr().write_all(format!("{}: {}\n", paint(style, label), lines.join("\n")).as_bytes());
}
