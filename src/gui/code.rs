//! Read-only panes: numbered JSON lines, and the rows of a tree diff.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Align2, Frame, Rect, Response, Stroke, Ui, pos2, vec2};

use super::list::{Events, List};
use super::syntax;
use super::theme::{self, CODE_ROW, colors};
use super::widgets::{Mark, Widgets, plain};
use crate::diff::{Change, Listing, Row, Tone};
use crate::text::{clipped, printable};

/// Longer lines are cut; selecting one shows its value in full.
const MOST_CHARACTERS: usize = 160;
const CHARACTER: f32 = 7.55;
const INDENT: f32 = 14.0;

/// A listing, measured off the frame.
#[derive(Default)]
pub struct Code {
    pub listing: Listing,
    longest: usize,
}

impl From<Listing> for Code {
    fn from(listing: Listing) -> Self {
        Self {
            longest: listing.lines().iter().map(|line| line.text.len().min(MOST_CHARACTERS)).max().unwrap_or(0),
            listing,
        }
    }
}

/// What is picked out in one pane.
#[derive(Clone, Default)]
pub struct Highlight {
    pub cursor: Option<usize>,
    /// Sorted by their start.
    pub ranges: Vec<Range<usize>>,
    pub reveal: Option<usize>,
}

impl Highlight {
    pub fn of(mut ranges: Vec<Range<usize>>) -> Self {
        let cursor = ranges.first().map(|range| range.start);
        ranges.sort_by_key(|range| range.start);
        Self { cursor, ranges, reveal: cursor }
    }

    fn starts_at(&self, line: usize) -> bool {
        self.cursor == Some(line) || self.ranges.binary_search_by_key(&line, |range| range.start).is_ok()
    }
}

/// The tint of a row, its bar, and the frame of the selection.
pub fn paint_row(ui: &Ui, response: &Response, tone: Option<Tone>, selected: bool) {
    let (colors, rect) = (colors(ui), response.rect.intersect(ui.clip_rect().expand2(vec2(0.0, CODE_ROW))));
    let plain = colors.fill(selected, response.hovered());
    ui.painter().rect_filled(rect, 0.0, tone.map_or(plain, |tone| colors.wash(colors.tone(tone))));
    if let Some(tone) = tone {
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, colors.tone(tone));
    }
    if selected {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.0, colors.accent), egui::StrokeKind::Inside);
    }
}

/// One line of JSON behind its number.
pub fn paint_code(ui: &mut Ui, rect: Rect, number: usize, gutter: f32, text: &str) -> String {
    let shown = printable(&clipped(text, MOST_CHARACTERS)).into_owned();
    let mut job = LayoutJob::default();
    syntax::append(&mut job, &shown, colors(ui));
    ui.painter().text(
        pos2(rect.left() + gutter - 12.0, rect.center().y),
        Align2::RIGHT_CENTER,
        number,
        theme::code(),
        colors(ui).quiet.gamma_multiply(0.75),
    );
    ui.paint_line(
        Rect::from_min_size(rect.min + vec2(gutter, 0.0), vec2(f32::MAX, rect.height())).with_max_x(rect.left() + 1e5),
        Align2::LEFT_CENTER,
        job,
    );
    shown
}

pub fn gutter(last_number: usize) -> f32 {
    22.0 + CHARACTER * (last_number.max(10).ilog10() + 1) as f32
}

pub fn code_pane(ui: &mut Ui, name: &str, code: &Code, highlight: &mut Highlight) -> Events {
    let (listing, lines) = (&code.listing, code.listing.lines());
    let gutter = gutter(listing.first_number() + lines.len());
    let list = List {
        width: gutter + CHARACTER * code.longest as f32 + 8.0,
        cursor: highlight.cursor,
        reveal: highlight.reveal.take(),
        ..List::new(name, lines.len(), CODE_ROW)
    };
    let events = list.show(ui, |ui, index, response| {
        paint_row(ui, response, lines[index].tone, highlight.starts_at(index));
        response.context_menu(|ui| {
            if ui.button("Copy value").clicked() {
                ui.copy_text(listing.value(index).unwrap_or_default());
            }
            if ui.button("Copy pointer").clicked() {
                ui.copy_text(listing.pointer(index));
            }
        });
        let number = listing.first_number() + index;
        format!("{name} {number}: {}", paint_code(ui, response.rect, number, gutter, &lines[index].text).trim())
    });
    if let Some(value) = highlight.cursor.filter(|_| events.copy).and_then(|line| listing.value(line)) {
        ui.copy_text(value);
    }
    events
}

/// One row of a tree diff. `folded` is `None` for a row with nothing inside.
pub fn paint_diff_row(ui: &mut Ui, response: &Response, row: &Row, folded: Option<bool>, selected: bool) -> String {
    let (colors, tone) = (colors(ui), row.tag.map(|tag| tag.tone));
    paint_row(ui, response, tone.or((row.change != Change::Kept).then_some(Tone::Rewritten)), selected);
    let mut rect = response.rect.shrink2(vec2(10.0, 0.0));
    let words = row.tag.map(|tag| tag.rule.label).or(match row.change {
        Change::Kept => (folded == Some(true) && !row.is_notable).then_some("unchanged"),
        Change::Added => Some("added"),
        Change::Removed => Some("removed"),
        Change::Replaced | Change::Inlined => Some("changed"),
    });
    if let Some(words) = words {
        let color = tone.filter(|tone| *tone >= Tone::Stripped).map_or(colors.quiet, |tone| colors.tone(tone));
        let place = ui.paint_line(
            rect.with_min_x(rect.right() - rect.width() * 0.42),
            Align2::RIGHT_CENTER,
            plain(words, theme::small(), color),
        );
        rect.set_right(place.left() - 8.0);
        if let Some(mark) = tone.and_then(|tone| {
            [(Tone::Changed, Mark::Changed), (Tone::Rejected, Mark::Bad)].into_iter().find(|pair| pair.0 == tone)
        }) {
            mark.1.paint(ui, pos2(rect.right() - 2.0, rect.center().y));
            rect.set_right(rect.right() - 14.0);
        }
    }
    rect.set_left((rect.left() + INDENT * row.depth as f32).min(rect.right() - 60.0));
    let fold = folded.map(|folded| if folded { "▸" } else { "▾" });
    let lead = [fold, (row.change != Change::Kept || fold.is_none()).then_some(row.change.symbol())]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ");
    let mut job = plain(&format!("{lead} "), theme::code(), colors.text);
    let struck = if row.change == Change::Removed { Stroke::new(1.0, colors.text) } else { Stroke::NONE };
    let color = if row.is_notable { colors.text } else { colors.quiet };
    job.append(
        &row.text,
        0.0,
        egui::TextFormat { strikethrough: struck, ..egui::TextFormat::simple(theme::code(), color) },
    );
    ui.paint_line(rect, Align2::LEFT_CENTER, job);
    format!("{} {}, {}", row.change.symbol(), row.text, words.unwrap_or("kept")).trim().to_owned()
}

/// A short piece of JSON in a box, wrapped and selectable.
pub fn json_box(ui: &mut Ui, text: &str) {
    Frame::new()
        .fill(colors(ui).canvas)
        .stroke(Stroke::new(1.0, colors(ui).line))
        .corner_radius(theme::RADIUS)
        .inner_margin(8)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(egui::Label::new(syntax::block(&clipped(text, 3000), colors(ui))).wrap().selectable(true));
        });
}
