//! The house widgets, each written once.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, FontId, Frame, Galley, Layout, Margin, Pos2, Rect, Response, RichText, Role, Sense,
    Shape, Stroke, StrokeKind, TextEdit, TextFormat, Ui, WidgetInfo, pos2, vec2,
};

use super::theme::{self, Colors, GAP, RADIUS, colors};
use crate::diff::Outcome;
use crate::report::Cell;
use crate::text::{clipped, printable};
use crate::{AsIs, Effect, Verdict};

/// An outcome as a shape and a colour, so that it reads without colour too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Unknown,
    Good,
    Changed,
    Bad,
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Exact => Self::Good,
            Verdict::Rejected => Self::Bad,
            _ => Self::Changed,
        }
    }
}

impl From<AsIs> for Mark {
    fn from(as_is: AsIs) -> Self {
        [Self::Good, Self::Changed, Self::Bad][as_is as usize]
    }
}

impl From<Effect> for Mark {
    fn from(effect: Effect) -> Self {
        Verdict::from(effect).into()
    }
}

impl From<Outcome> for Mark {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Exact | Outcome::Added => Self::Good,
            Outcome::Removed => Self::Bad,
            Outcome::Unknown => Self::Unknown,
            _ => Self::Changed,
        }
    }
}

impl From<Option<&Cell>> for Mark {
    fn from(cell: Option<&Cell>) -> Self {
        cell.filter(|cell| !cell.is_left_out).map_or(Self::Unknown, |cell| cell.verdict.into())
    }
}

impl Mark {
    pub fn color(self, colors: &Colors) -> Color32 {
        [colors.quiet, colors.good, colors.changed, colors.bad][self as usize]
    }

    pub fn paint(self, ui: &Ui, center: Pos2) {
        let color = self.color(colors(ui));
        ui.painter().add(match self {
            Self::Unknown => Shape::circle_stroke(center, 4.0, Stroke::new(1.2, color)),
            Self::Good => Shape::circle_filled(center, 4.8, color),
            Self::Changed => Shape::convex_polygon(
                vec![center + vec2(0.0, -5.5), center + vec2(6.0, 4.8), center + vec2(-6.0, 4.8)],
                color,
                Stroke::NONE,
            ),
            Self::Bad => Shape::rect_filled(Rect::from_center_size(center, vec2(9.0, 9.0)), 1.0, color),
        });
    }
}

/// Text with `code` spans, as messages write them.
pub fn prose(text: &str, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    append_prose(&mut job, text, color);
    job
}

pub fn append_prose(job: &mut LayoutJob, text: &str, color: Color32) {
    let text = clipped(text, 4000);
    let balanced = text.matches('`').count().is_multiple_of(2);
    for (position, part) in text.split(|c| c == '`' && balanced).enumerate() {
        append(job, part, if position % 2 == 1 { theme::code() } else { theme::body() }, color);
    }
}

pub fn append(job: &mut LayoutJob, text: &str, font: FontId, color: Color32) {
    job.append(text, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font, color) });
}

pub fn plain(text: &str, font: FontId, color: Color32) -> LayoutJob {
    LayoutJob::single_section(printable(&clipped(text, 400)).into_owned(), TextFormat::simple(font, color))
}

pub fn bar_frame(fill: Color32, vertical: i8) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(GAP as i8, vertical))
}

pub trait Widgets {
    fn ui(&mut self) -> &mut Ui;

    /// One line, cut to `width` with an ellipsis.
    fn fitted(&mut self, mut job: LayoutJob, width: f32) -> Arc<Galley> {
        job.wrap = TextWrapping::truncate_at_width(width.max(8.0));
        self.ui().painter().layout_job(job)
    }

    /// Paints one line at the left or right of `rect`, and gives the room that it took.
    fn paint_line(&mut self, rect: Rect, align: Align2, job: LayoutJob) -> Rect {
        let galley = self.fitted(job, rect.width());
        let place = align.align_size_within_rect(galley.size(), rect);
        self.ui().painter().galley(place.min, galley, Color32::PLACEHOLDER);
        place
    }

    /// Paints a tinted label, with a mark in front if it has one.
    fn paint_badge(&mut self, rect: Rect, align: Align2, mark: Option<Mark>, text: &str, color: Color32) {
        let lead = if mark.is_some() { 20.0 } else { 8.0 };
        let galley = self.fitted(plain(text, theme::small(), color), rect.width() - lead - 7.0);
        let badge = align.align_size_within_rect(vec2(galley.size().x + lead + 7.0, 21.0), rect);
        let ui = self.ui();
        ui.painter().rect_filled(badge, 5.0, colors(ui).wash(color));
        mark.inspect(|mark| mark.paint(ui, pos2(badge.left() + 11.0, badge.center().y)));
        ui.painter().galley(pos2(badge.left() + lead, badge.center().y - galley.size().y / 2.0), galley, color);
    }

    fn mark(&mut self, mark: Mark) {
        let (rect, _) = self.ui().allocate_exact_size(vec2(12.0, 14.0), Sense::hover());
        mark.paint(self.ui(), rect.center());
    }

    /// A choice among several, with a mark in front if it has one.
    fn chip(&mut self, text: &str, mark: Option<Mark>, selected: bool) -> Response {
        let (colors, lead) = (colors(self.ui()), if mark.is_some() { 28.0 } else { 11.0 });
        let galley = self.fitted(plain(text, theme::body(), colors.text), 260.0);
        let ui = self.ui();
        let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + lead + 11.0, 27.0), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), selected, text));
        let fill = colors.fill(selected, response.hovered());
        let outline = if response.has_focus() {
            Stroke::new(2.0, colors.accent)
        } else {
            Stroke::new(1.0, if selected { colors.accent } else { colors.line })
        };
        ui.painter().rect(rect, RADIUS, fill, outline, StrokeKind::Inside);
        mark.inspect(|mark| mark.paint(ui, pos2(rect.left() + 16.0, rect.center().y)));
        ui.painter().galley(pos2(rect.left() + lead, rect.center().y - galley.size().y / 2.0), galley, colors.text);
        response
    }

    fn primary(&mut self, text: &str, enabled: bool) -> Response {
        let colors = colors(self.ui());
        self.ui().add_enabled(
            enabled,
            Button::new(RichText::new(text).font(theme::strong(13.0)).color(colors.on_accent)).fill(colors.accent),
        )
    }

    /// A button that looks like text until it is pointed at.
    fn quiet_button(&mut self, text: &str, active: bool) -> Response {
        let ui = self.ui();
        let color = if active { colors(ui).accent } else { colors(ui).quiet };
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(5.0, 2.0));
        let response = ui.add(Button::new(RichText::new(text).color(color)).frame_when_inactive(false));
        ui.spacing_mut().button_padding = padding;
        response
    }

    fn title(&mut self, text: &str) -> Response {
        self.ui().label(RichText::new(text).font(theme::strong(13.0)))
    }

    fn quiet(&mut self, text: &str) -> Response {
        let color = colors(self.ui()).quiet;
        self.say(text, color)
    }

    fn say(&mut self, text: &str, color: Color32) -> Response {
        self.ui().label(prose(text, color))
    }

    /// A mark, and a sentence that wraps beside it.
    fn marked(&mut self, mark: Mark, text: &str) {
        self.ui().horizontal_top(|ui| {
            ui.mark(mark);
            ui.add(egui::Label::new(prose(text, colors(ui).text)).wrap());
        });
    }

    fn field(&mut self, text: &mut String, name: &str, hint: &str, width: f32) -> Response {
        self.ui()
            .add(
                TextEdit::singleline(text)
                    .hint_text(hint.to_owned())
                    .desired_width(width)
                    .margin(Margin::symmetric(9, 5)),
            )
            .accessible_name(name)
    }

    /// The strip above a pane: its title, and its buttons from the right.
    fn pane_header(&mut self, title: &str, buttons: impl FnOnce(&mut Ui)) {
        let ui = self.ui();
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::hover());
        let mut inner = ui.new_child(
            egui::UiBuilder::new()
                .id_salt(title)
                .max_rect(rect.shrink2(vec2(GAP - 4.0, 0.0)))
                .layout(Layout::right_to_left(Align::Center)),
        );
        inner.spacing_mut().item_spacing.x = 2.0;
        buttons(&mut inner);
        inner.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(4.0);
            ui.add(egui::Label::new(RichText::new(title).font(theme::strong(13.0))).truncate());
        });
        ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, colors(ui).line));
    }

    fn empty_state(&mut self, text: &str) {
        bar_frame(Color32::TRANSPARENT, 12).show(self.ui(), |ui| ui.quiet(text));
    }

    /// A scrolling area for wrapped text, with margins.
    fn reading_area(&mut self, name: &str, contents: impl FnOnce(&mut Ui)) {
        egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(self.ui(), |ui| {
            bar_frame(Color32::TRANSPARENT, 10).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(8.0, 7.0);
                ui.set_width(ui.available_width());
                contents(ui);
            });
        });
    }
}

impl Widgets for Ui {
    fn ui(&mut self) -> &mut Ui {
        self
    }
}
