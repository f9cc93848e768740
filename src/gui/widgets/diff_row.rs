//! One row of a tree diff.

use egui::text::LayoutJob;
use egui::{Align2, Rect, Response, Stroke, TextFormat, Ui, pos2, vec2};

use super::paint;
use super::text::plain;
use super::theme::{self, Colors, INDENT, colors};
use crate::diff::{Change, Row, Tone};
use crate::gui::mark::Mark;

/// However deep a row is, this much is left for its text.
const LEAST_TEXT_WIDTH: f32 = 60.0;
/// The part of a row that its note may take.
const NOTE_SHARE: f32 = 0.42;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// There is nothing inside.
    Leaf,
    Folded,
    Unfolded,
}

/// Paints the row, and gives its accessible name.
pub fn diff_row(ui: &Ui, response: &Response, row: &Row, fold: Fold, is_selected: bool) -> String {
    let tone = row.tag.map(|tag| tag.tone);
    let tint = if tone.is_none() && row.change != Change::Kept { Some(Tone::Rewritten) } else { tone };
    paint::toned_background(ui, response, tint, is_selected);

    let mut rect = response.rect.shrink2(vec2(10.0, 0.0));
    let note = note(row, fold);
    if let Some(note) = note {
        rect = paint_note(ui, rect, note, tone);
    }
    let indent = (INDENT * row.depth as f32).min(rect.width() - LEAST_TEXT_WIDTH);
    paint::line(ui, paint::after(rect, indent), text(row, fold, colors(ui)));
    format!("{} {}, {}", row.change.symbol(), row.text, note.unwrap_or("kept")).trim().to_owned()
}

fn note(row: &Row, fold: Fold) -> Option<&'static str> {
    if let Some(tag) = row.tag {
        return Some(tag.rule.label);
    }
    match row.change {
        Change::Kept if fold == Fold::Folded && !row.is_notable => Some("unchanged"),
        Change::Kept => None,
        Change::Added => Some("added"),
        Change::Removed => Some("removed"),
        Change::Replaced | Change::Inlined => Some("changed"),
    }
}

/// Paints the note at the right of `rect`, and gives the room that is left.
fn paint_note(ui: &Ui, rect: Rect, note: &str, tone: Option<Tone>) -> Rect {
    let color = match tone {
        Some(tone) if tone >= Tone::Stripped => colors(ui).tone(tone),
        _ => colors(ui).quiet,
    };
    let room = rect.with_min_x(rect.right() - rect.width() * NOTE_SHARE);
    let end = paint::aligned(ui, room, Align2::RIGHT_CENTER, plain(note, theme::small(), color)).left() - 8.0;
    let mark = match tone {
        Some(Tone::Changed) => Mark::Changed,
        Some(Tone::Rejected) => Mark::Bad,
        _ => return rect.with_max_x(end),
    };
    paint::mark(ui, pos2(end - 2.0, rect.center().y), mark);
    rect.with_max_x(end - 14.0)
}

fn text(row: &Row, fold: Fold, colors: &Colors) -> LayoutJob {
    let mut lead = String::from(match fold {
        Fold::Leaf => "",
        Fold::Folded => "▸ ",
        Fold::Unfolded => "▾ ",
    });
    if fold == Fold::Leaf || row.change != Change::Kept {
        lead += row.change.symbol();
        lead += " ";
    }
    let mut format = TextFormat::simple(theme::code(), if row.is_notable { colors.text } else { colors.quiet });
    if row.change == Change::Removed {
        format.strikethrough = Stroke::new(1.0, colors.text);
    }
    let mut job = plain(&lead, theme::code(), colors.text);
    job.append(&row.text, 0.0, format);
    job
}
