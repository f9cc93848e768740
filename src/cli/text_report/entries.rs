//! The problems of an answer, in as much detail as there is room for.

use rustc_hash::FxHashSet;

use crate::cli::style::{self, paint};
use crate::report::advice::Advice;
use crate::report::{Entry, Mark};
use crate::text::{clipped, counted, listed};

/// Lines for the problems, even where a table that was asked for leaves none.
const LEAST_ROOM: usize = 20;
/// Problems for which those in full leave room.
const LEAST_IN_SHORT: usize = 7;
/// A blank line and a heading above those, and one below that counts the rest.
const HEADING_LINES: usize = 3;
/// Problems that are given in full where none fails the check.
const MOST_IN_FULL_WHEN_PASSING: usize = 3;
/// Short lines for problems that fail nothing, which must not draw the eye from those that do.
const MOST_PASSING: usize = 8;
/// Characters of a headline: two lines.
const LONGEST_HEADLINE: usize = 200;
/// Characters after which a line names no further place.
const PLACES_WIDTH: usize = 80;
/// Targets that one line names.
const MOST_TARGETS: usize = 6;
const MOST_TARGETS_IN_SHORT: usize = 2;

const PASSING: &str = "These do not fail the check:";

/// At most `room` lines, or else every problem. `targets` is how many the report has.
pub fn lines(entries: &[Entry], room: Option<usize>, targets: usize) -> Vec<String> {
    let is_brief = room.is_some();
    let room = room.map_or(usize::MAX, |room| room.max(LEAST_ROOM));
    let failing = entries.iter().take_while(|entry| entry.fails).count();
    let wanted_in_full = if failing > 0 {
        failing
    } else {
        entries.iter().take(MOST_IN_FULL_WHEN_PASSING).take_while(|entry| entry.mark >= Mark::NeedsConverting).count()
    };

    let mut lines = Vec::new();
    if failing == 0 && !entries.is_empty() {
        lines.extend([String::new(), paint(style::BOLD, PASSING)]);
    }
    let mut in_full = 0;
    for entry in &entries[..wanted_in_full] {
        let own = full(entry, &entries[..in_full], targets);
        let rest = entries[in_full + 1..].iter().take(LEAST_IN_SHORT);
        let for_the_rest = rest.map(|other| short(other, targets).len()).sum::<usize>() + HEADING_LINES;
        if lines.len() + own.len() + for_the_rest > room {
            break;
        }
        lines.extend(own);
        in_full += 1;
    }

    let mut said_in_short = FxHashSet::default();
    for (position, entry) in entries.iter().enumerate().skip(in_full) {
        let mut own = Vec::new();
        let follows_heading = failing == 0 && position == 0;
        if (position == in_full || position == failing) && !follows_heading {
            own.push(String::new());
        }
        if position == failing && failing > 0 {
            own.push(paint(style::BOLD, PASSING));
        }
        let in_short = short(entry, targets);
        // Two rules can act on one cause, and then their short lines read alike.
        if !said_in_short.insert(in_short.clone()) {
            lines.extend(own);
            continue;
        }
        own.extend(in_short);
        let is_last = position + 1 == entries.len();
        let is_past_the_few = is_brief && position >= failing.max(in_full) + MOST_PASSING && !is_last;
        if is_past_the_few || lines.len() + own.len() + usize::from(!is_last) > room {
            lines.push(paint(style::QUIET, left_out(&entries[position..])));
            break;
        }
        lines.extend(own);
    }
    lines
}

fn left_out(entries: &[Entry]) -> String {
    let more = format!("  and {}", counted(entries.len(), "more problem"));
    match entries.iter().filter(|entry| entry.fails).count() {
        0 => more,
        failing => format!("{more}, {failing} of them failing the check"),
    }
}

fn headline(entry: &Entry) -> String {
    clipped(&entry.headline, LONGEST_HEADLINE).into_owned()
}

/// One line, and for a problem that fails the check a second with what to do.
fn short(entry: &Entry, targets: usize) -> Vec<String> {
    let mut details = Vec::from_iter(entry.places.first().map(|first| first.name.clone()));
    details.extend(entry.more_than(1));
    if !entry.names_target && targets > 1 {
        details.push(format!("on {}", listed(&entry.targets, MOST_TARGETS_IN_SHORT)));
    }
    if entry.fails {
        details.push(format!("[{}]", entry.rule.id));
    }
    let line = format!(
        "{} {}  {}",
        style::symbol(entry.mark),
        paint(style::PLAIN, headline(entry)),
        paint(style::QUIET, details.join(" "))
    );
    let advice = entry.advice.iter().filter(|_| entry.fails);
    [line].into_iter().chain(advice.map(|advice| labelled("fix", paint(style::PLAIN, &advice.sentence)))).collect()
}

/// `above` are the entries that are already given in full.
fn full(entry: &Entry, above: &[Entry], targets: usize) -> Vec<String> {
    let title = paint(style::BOLD, headline(entry));
    let rule = paint(style::QUIET, format!("[{}]", entry.rule.id));
    let mut lines = vec![String::new(), format!("{} {title} {rule}", style::symbol(entry.mark))];
    if !entry.places.is_empty() {
        lines.push(labelled("at", paint(style::PLAIN, places(entry))));
    }
    if targets > 1 || entry.targets.len() > 1 {
        lines.push(labelled("on", paint(style::PLAIN, listed(&entry.targets, MOST_TARGETS))));
    }
    match &entry.advice {
        Some(advice) if above.iter().any(|other| has_same_remedy(other, entry, advice)) => {
            lines.push(labelled("fix", paint(style::PLAIN, format!("As above: {}", advice.sentence))));
        }
        Some(advice) => lines.extend(advice_lines(advice)),
        None => {}
    }
    lines
}

fn has_same_remedy(other: &Entry, entry: &Entry, advice: &Advice) -> bool {
    other.places.first() == entry.places.first()
        && other.advice.as_ref().is_some_and(|other| other.id == advice.id && other.changes == advice.changes)
}

fn labelled(label: &str, text: String) -> String {
    format!("  {} {text}", paint(style::QUIET, format!("{label:3}")))
}

/// As many as fit a line, and at least one.
fn places(entry: &Entry) -> String {
    let mut line = String::new();
    let mut shown = 0;
    for own in &entry.places {
        let is_in_same_source = shown > 0 && own.source == entry.places[shown - 1].source;
        let place = match own.line {
            _ if !is_in_same_source => format!("{} ({})", own.name, own.location()),
            Some(number) => format!("{} (line {number})", own.name),
            None => own.name.clone(),
        };
        if shown > 0 && line.chars().count() > PLACES_WIDTH {
            break;
        }
        line += if shown > 0 { ", " } else { "" };
        line += &place;
        shown += 1;
    }
    match entry.more_than(shown) {
        Some(more) => format!("{line} {more}"),
        None => line,
    }
}

/// What to do, and the change in the language that the schema looks made by.
fn advice_lines(advice: &Advice) -> Vec<String> {
    let mut lines = vec![labelled("fix", paint(style::PLAIN, advice.with_consequence()))];
    if let Some(change) = advice.changes.first() {
        let mut language = paint(style::QUIET, format!("   {}", change.language));
        for (sign, code) in change.signed_lines() {
            let style = if sign == '-' { style::REMOVED } else { style::GOOD };
            lines.push(labelled("", paint(style, format!("{sign} {code}")) + &std::mem::take(&mut language)));
        }
    }
    lines.extend(advice.note.iter().map(|note| labelled("", paint(style::QUIET, note))));
    lines
}
