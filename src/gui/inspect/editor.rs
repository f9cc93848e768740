//! Editing a schema in place.

use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{Align2, Frame, Galley, Panel, Rect, ScrollArea, Stroke, TextBuffer, TextEdit, TextFormat, Ui, pos2};

use crate::gui::code::gutter;
use crate::gui::document::Edit;
use crate::gui::syntax;
use crate::gui::theme::{self, CODE_ROW, colors};
use crate::gui::widgets::{Mark, Widgets, bar_frame};

/// A text field lays out all its lines, so past this a keystroke would stutter.
pub const MOST_LINES: usize = 10_000;
const MOST_COLOURED_LINES: usize = 2_000;

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
    wants_focus: bool,
    /// The last layout, and whether it was for the dark theme.
    laid_out: Option<(bool, LayoutJob)>,
}

impl Editor {
    pub fn toggle(&mut self) {
        self.is_open ^= true;
        self.wants_focus = self.is_open;
    }

    fn layout(&mut self, ui: &Ui, text: &str) -> Arc<Galley> {
        let is_dark = ui.visuals().dark_mode;
        let job = self
            .laid_out
            .take()
            .filter(|(was_dark, job)| *was_dark == is_dark && job.text == text)
            .map_or_else(|| coloured(ui, text), |(_, job)| job);
        let galley = ui.painter().layout_job(job.clone());
        self.laid_out = Some((is_dark, job));
        galley
    }

    pub fn show(&mut self, ui: &mut Ui, id: impl std::hash::Hash + std::fmt::Debug, edit: &mut Edit) {
        let colors = colors(ui);
        let fault = edit.error.as_ref().and_then(|error| error.position);
        if let Some(error) = &edit.error {
            Panel::bottom("edit error").resizable(false).frame(bar_frame(colors.wash(colors.bad), 7)).show(ui, |ui| {
                let place = fault.map(|at| format!("Line {}, column {}: ", at.line, at.column)).unwrap_or_default();
                ui.marked(Mark::Bad, &format!("{place}the schema {}. The last good result stays on show.", error.kind));
            });
        }
        let (room, wants_focus) = (ui.available_size(), std::mem::take(&mut self.wants_focus));
        let gutter = gutter(edit.first_line + edit.text.len() / 16);
        ScrollArea::both().id_salt("editor").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let backdrop = ui.painter().add(egui::Shape::Noop);
            let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| self.layout(ui, text.as_str());
            let margin = Frame::new().inner_margin(egui::Margin { left: gutter as i8, right: 8, top: 3, bottom: 0 });
            let field =
                TextEdit::multiline(&mut edit.text).id_salt(id).font(theme::code()).frame(margin).cursor_at_end(false);
            let output = field.desired_width(room.x).min_size(room).layouter(&mut layouter).show(ui);
            let response = output.response.response.clone().accessible_name("Schema text");
            if wants_focus {
                response.request_focus();
            }
            let (view, top) = (ui.clip_rect(), output.galley_pos);
            let first = output.galley.rows.partition_point(|row| top.y + row.rect().bottom() < view.top());
            for (index, row) in output
                .galley
                .rows
                .iter()
                .enumerate()
                .skip(first)
                .take_while(|(_, row)| top.y + row.rect().top() < view.bottom())
            {
                ui.painter().text(
                    pos2(top.x - 12.0, top.y + row.rect().top()),
                    Align2::RIGHT_TOP,
                    edit.first_line + index,
                    theme::code(),
                    colors.quiet.gamma_multiply(0.75),
                );
            }
            if let Some(at) = fault {
                let before: usize = edit
                    .text
                    .split_inclusive('\n')
                    .take(at.line.saturating_sub(edit.first_line))
                    .map(|line| line.chars().count())
                    .sum();
                let place = output
                    .galley
                    .pos_from_cursor(CCursor::new(before + at.column - 1))
                    .translate(top.to_vec2() - egui::vec2(0.0, 3.0));
                ui.painter().set(
                    backdrop,
                    egui::Shape::rect_filled(
                        Rect::from_x_y_ranges(view.x_range(), place.y_range()),
                        0.0,
                        colors.wash(colors.bad),
                    ),
                );
                ui.painter().hline(
                    place.left()..=place.left() + 8.0,
                    place.bottom() - 1.0,
                    Stroke::new(2.0, colors.bad),
                );
            }
        });
    }
}

fn coloured(ui: &Ui, text: &str) -> LayoutJob {
    let is_short = text.lines().nth(MOST_COLOURED_LINES).is_none() && !text.is_empty();
    let mut job = if is_short {
        syntax::block(text, colors(ui))
    } else {
        LayoutJob::single_section(text.to_owned(), TextFormat::simple(theme::code(), colors(ui).text))
    };
    job.sections.iter_mut().for_each(|section| section.format.line_height = Some(CODE_ROW));
    job
}
