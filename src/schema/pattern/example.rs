//! A string that a pattern matches.

use regex_syntax::hir::{Class, Hir, HirKind};

/// Counted repetitions multiply, and a longer string would be no use as a sample.
const LONGEST_EXAMPLE: usize = 4096;
/// Tried in this order wherever a class leaves the choice.
const READABLE: &str = "aA1 ";

/// A short string that matches, with `extra` more rounds of each open repetition. Lookarounds are ignored.
pub(crate) fn example(pattern: &str, extra: u32) -> Option<String> {
    let mut without_lookaround = pattern.to_owned();
    for opening in ["(?=", "(?!", "(?<=", "(?<!"] {
        // The group's first, empty alternative is the one that gets written.
        without_lookaround = without_lookaround.replace(opening, "(?:|");
    }
    let mut text = String::new();
    write(&regex_syntax::parse(&without_lookaround).ok()?, extra, &mut text)?;
    Some(text)
}

fn write(hir: &Hir, extra: u32, text: &mut String) -> Option<()> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(std::str::from_utf8(&literal.0).ok()?),
        HirKind::Class(Class::Unicode(class)) => {
            let holds = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            let first = class.ranges().first()?.start();
            text.push(READABLE.chars().find(holds).unwrap_or(first));
        }
        HirKind::Class(Class::Bytes(_)) => return None,
        HirKind::Repetition(repetition) => {
            let rounds = repetition.min.saturating_add(extra).min(repetition.max.unwrap_or(u32::MAX));
            for _ in 0..rounds {
                let before = text.len();
                write(&repetition.sub, extra.min(1), text)?;
                if text.len() == before {
                    break;
                }
            }
        }
        HirKind::Capture(capture) => write(&capture.sub, extra, text)?,
        HirKind::Concat(parts) => {
            for part in parts {
                write(part, extra, text)?;
            }
        }
        HirKind::Alternation(choices) => write(choices.first()?, extra, text)?,
    }
    if text.len() > LONGEST_EXAMPLE { None } else { Some(()) }
}
