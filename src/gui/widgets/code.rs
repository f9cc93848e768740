//! Read-only JSON: numbered lines in a pane, or a short piece in a box.

use egui::text::LayoutJob;
use egui::{Align2, Label, Rect, Ui};

use super::controls::card_frame;
use super::list::List;
use super::theme::{self, CODE_ROW, colors};
use super::{paint, syntax};
use crate::diff::Listing;
use crate::gui::code::{Code, Highlight};
use crate::text::{clipped, printable};

/// Longer lines are cut; selecting one shows its value in full.
const MOST_ROW_CHARACTERS: usize = 160;
/// A box is laid out whole in every frame.
const MOST_BOX_CHARACTERS: usize = 3000;
const CHARACTER_WIDTH: f32 = 7.55;

/// The width of the line numbers, with their margins.
pub fn gutter(last_number: usize) -> f32 {
    let digits = last_number.max(10).ilog10() + 1;
    22.0 + CHARACTER_WIDTH * digits as f32
}

/// Paints one line of JSON behind its number, and gives the text that is shown.
pub fn numbered_line(ui: &Ui, row: Rect, gutter: f32, number: usize, text: &str) -> String {
    let colors = colors(ui);
    let shown = printable(&clipped(text, MOST_ROW_CHARACTERS)).into_owned();
    let mut job = LayoutJob::default();
    syntax::append(&mut job, &shown, colors);
    let number_end = paint::along(row, gutter - 12.0);
    ui.painter().text(number_end, Align2::RIGHT_CENTER, number, theme::code(), colors.line_number());
    paint::line(ui, paint::after(row, gutter).with_max_x(f32::INFINITY), job);
    shown.trim().to_owned()
}

/// Gives the line that was picked.
pub fn code_pane(ui: &mut Ui, name: &str, code: &Code, highlight: &mut Highlight) -> Option<usize> {
    let listing = &code.listing;
    let lines = listing.lines();
    let gutter = gutter(listing.first_number() + lines.len());
    let list = List {
        width: gutter + CHARACTER_WIDTH * code.longest.min(MOST_ROW_CHARACTERS) as f32 + 8.0,
        cursor: highlight.cursor,
        reveal: highlight.reveal.take(),
        ..List::new(name, lines.len(), CODE_ROW)
    };
    let events = list.show(ui, |ui, index, row| {
        paint::toned_background(ui, row, lines[index].tone, highlight.is_selected(index));
        row.context_menu(|ui| copy_menu(ui, listing, index));
        let number = listing.first_number() + index;
        let shown = numbered_line(ui, row.rect, gutter, number, &lines[index].text);
        format!("{name} {number}: {shown}")
    });
    if events.copy
        && let Some(line) = highlight.cursor
        && let Some(value) = listing.value(line)
    {
        ui.copy_text(value);
    }
    events.picked
}

fn copy_menu(ui: &mut Ui, listing: &Listing, line: usize) {
    if ui.button("Copy value").clicked() {
        ui.copy_text(listing.value(line).unwrap_or_default());
    }
    if ui.button("Copy pointer").clicked() {
        ui.copy_text(listing.pointer(line));
    }
}

/// A short piece of JSON in a box, wrapped and selectable.
pub fn json_box(ui: &mut Ui, text: &str) {
    card_frame(ui, 8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let job = syntax::block(&clipped(text, MOST_BOX_CHARACTERS), colors(ui));
        ui.add(Label::new(job).wrap().selectable(true));
    });
}
