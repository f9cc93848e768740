//! Editing a schema in place.

use std::mem;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{
    Align2, Frame, Galley, Id, Margin, Panel, Rect, ScrollArea, Shape, Stroke, TextBuffer, TextEdit, TextFormat, Ui,
    pos2, vec2,
};

use crate::gui::mark::Mark;
use crate::gui::state::document::Edit;
use crate::gui::state::inspect::editor::{Coloured, Editor};
use crate::gui::widgets::code::gutter;
use crate::gui::widgets::controls::{Controls, bar_frame};
use crate::gui::widgets::syntax;
use crate::gui::widgets::theme::{self, CODE_ROW, colors};
use crate::{LoadError, Position};

/// The whole text is coloured after each keystroke, which past this would be felt.
const MOST_COLOURED_LINES: usize = 2_000;
/// Gives the gutter's width without counting lines in every frame.
const BYTES_IN_A_SHORT_LINE: usize = 16;
const TOP_MARGIN: i8 = 3;

/// Each `id` has its own cursor and its own steps to undo.
pub fn show(ui: &mut Ui, id: Id, editor: &mut Editor, edit: &mut Edit) {
    if let Some(error) = &edit.error {
        error_bar(ui, error);
    }
    let room = ui.available_size();
    let gutter = gutter(edit.first_line + edit.text.len() / BYTES_IN_A_SHORT_LINE);
    ScrollArea::both().id_salt("editor").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        // The faulty line's place is known only after layout, but its tint goes under the text.
        let backdrop = ui.painter().add(Shape::Noop);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| layout(ui, &mut editor.coloured, text.as_str());
        let output = TextEdit::multiline(&mut edit.text)
            .id_salt(id)
            .font(theme::code())
            .frame(Frame::new().inner_margin(Margin { left: gutter as i8, right: 8, top: TOP_MARGIN, bottom: 0 }))
            .cursor_at_end(false)
            .desired_width(room.x)
            .min_size(room)
            .layouter(&mut layouter)
            .show(ui);
        let field = output.response.response.clone().accessible_name("Schema text");
        if mem::take(&mut editor.wants_focus) {
            field.request_focus();
        }
        line_numbers(ui, &output, edit.first_line);
        if let Some(LoadError { position: Some(position), .. }) = &edit.error {
            let colors = colors(ui);
            let place = place_of(*position, edit, &output);
            let line = Rect::from_x_y_ranges(ui.clip_rect().x_range(), place.y_range());
            ui.painter().set(backdrop, Shape::rect_filled(line, 0.0, colors.wash(colors.bad)));
            ui.painter().hline(place.left()..=place.left() + 8.0, place.bottom() - 1.0, Stroke::new(2.0, colors.bad));
        }
    });
}

fn error_bar(ui: &mut Ui, error: &LoadError) {
    let place = match error.position {
        Some(position) => format!("Line {}, column {}: ", position.line, position.column),
        None => String::new(),
    };
    let fill = colors(ui).wash(colors(ui).bad);
    Panel::bottom("edit error").resizable(false).frame(bar_frame(fill, 7)).show(ui, |ui| {
        ui.marked(Mark::Bad, &format!("{place}the schema {}. The last good result stays on show.", error.kind));
    });
}

fn line_numbers(ui: &Ui, output: &TextEditOutput, first_line: usize) {
    let view = ui.clip_rect();
    let origin = output.galley_pos;
    let rows = &output.galley.rows;
    let first_visible = rows.partition_point(|row| origin.y + row.rect().bottom() < view.top());
    for (index, row) in rows.iter().enumerate().skip(first_visible) {
        let top = origin.y + row.rect().top();
        if top >= view.bottom() {
            break;
        }
        let color = colors(ui).line_number();
        ui.painter().text(pos2(origin.x - 12.0, top), Align2::RIGHT_TOP, first_line + index, theme::code(), color);
    }
}

/// Where on the screen a line and column of the file are.
fn place_of(position: Position, edit: &Edit, output: &TextEditOutput) -> Rect {
    let lines_before = edit.text.split_inclusive('\n').take(position.line.saturating_sub(edit.first_line));
    let line_start: usize = lines_before.map(|line| line.chars().count()).sum();
    let cursor = CCursor::new(line_start + position.column.saturating_sub(1));
    output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2() - vec2(0.0, TOP_MARGIN.into()))
}

fn layout(ui: &Ui, last: &mut Option<Coloured>, text: &str) -> Arc<Galley> {
    let is_dark = ui.visuals().dark_mode;
    let coloured = match last {
        Some(last) if last.is_dark == is_dark && last.job.text == text => last,
        _ => last.insert(Coloured { is_dark, job: colour(ui, text) }),
    };
    ui.painter().layout_job(coloured.job.clone())
}

fn colour(ui: &Ui, text: &str) -> LayoutJob {
    // Even an empty text needs one section, which gives the cursor its height.
    let mut job = if text.is_empty() || text.lines().count() > MOST_COLOURED_LINES {
        LayoutJob::single_section(text.to_owned(), TextFormat::simple(theme::code(), colors(ui).text))
    } else {
        syntax::block(text, colors(ui))
    };
    for section in &mut job.sections {
        section.format.line_height = Some(CODE_ROW);
    }
    job
}
