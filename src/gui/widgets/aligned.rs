//! Input and output as one aligned diff, or one side of it.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::text_selection::LabelSelectionState;
use egui::{Align2, Color32, Galley, Id, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use enum_map::EnumMap;

use super::code::{Digits, gutter};
use super::list::{Events, List};
use super::outline::Fold;
use super::text::plain;
use super::theme::{self, CODE_CHARACTER, CODE_ROW, colors};
use super::wrapped::{self, Laid, Placed};
use super::{input, paint, syntax};
use crate::diff::aligned::{self, Aligned, Length, Line, Pane, Spot};
use crate::gui::code::{Panes, Reading, Reveal, Shown};

/// The part of a pane that indentation may take. In a deeper schema each level takes less.
const INDENT_SHARE: f32 = 0.3;
/// One level, and what a wrapped row hangs by.
const INDENT: f32 = 2.0 * CODE_CHARACTER;
/// Behind the text, where the scroll bar floats.
const RIGHT_MARGIN: f32 = 10.0;
/// What a line's sign adds to the gutter.
const SIGN_WIDTH: f32 = 4.0;
const FOLD_ROW: f32 = 22.0;
const STRIPE_WIDTH: f32 = 4.0;
const STRIPE_PERIOD: f32 = 12.0;

pub struct Diff<'a> {
    /// Of the list. With one side, it is also that of each line.
    pub name: &'a str,
    pub aligned: &'a Aligned,
    pub panes: Panes,
    /// With both sides, where the output starts.
    pub divider: f32,
}

/// Where one side's lines stand.
#[derive(Clone, Copy)]
struct Column {
    span: Rangef,
    gutter: f32,
    indent: f32,
}

impl Column {
    /// Sides of one width get the same measures, so that the same text wraps alike and is laid out once.
    fn new(aligned: &Aligned, span: Rangef) -> Self {
        let gutter = gutter(aligned.highest_number.values().copied().max().unwrap_or(0)) + SIGN_WIDTH;
        let indent = ((span.span() - gutter) * INDENT_SHARE / aligned.deepest.max(1) as f32).clamp(0.0, INDENT).floor();
        Self { span, gutter, indent }
    }

    /// In whole characters.
    fn text_width(self, depth: usize) -> f32 {
        ((self.span.max - RIGHT_MARGIN - self.text_left(depth)) / CODE_CHARACTER).floor() * CODE_CHARACTER + 1.0
    }

    fn text_left(self, depth: usize) -> f32 {
        (self.span.min + self.gutter + self.indent * depth as f32).round()
    }
}

enum LaidRow {
    Lines(EnumMap<Pane, Option<Arc<Galley>>>),
    Fold,
}

impl Laid for LaidRow {
    fn height(&self) -> f32 {
        match self {
            Self::Lines(galleys) => galleys.values().flatten().map(|galley| galley.size().y).fold(0.0, f32::max),
            Self::Fold => FOLD_ROW,
        }
    }
}

/// One frame of a [`Diff`].
struct Drawing<'a> {
    diff: &'a Diff<'a>,
    reading: &'a Reading,
    columns: EnumMap<Pane, Option<Column>>,
    id: Id,
    digits: Digits,
}

/// What the pointer hit.
#[derive(Clone, Copy)]
enum Hit {
    Line(Spot),
    Fold(usize),
}

impl Diff<'_> {
    /// Gives the line that was picked.
    pub fn show(&self, ui: &mut Ui, reading: &mut Reading) -> Option<Spot> {
        reading.show(self.aligned, self.panes);
        let cursor = reading.cursor_position(self.aligned);
        let list = List { cursor, ..List::new(self.name, reading.shown().len(), CODE_ROW) };
        let mut scroll = std::mem::take(&mut reading.scroll);
        if std::mem::take(&mut reading.reveals) {
            scroll.reveal = cursor.map(Reveal::Inside);
        }

        let drawing = Drawing {
            diff: self,
            reading,
            columns: self.columns(ui),
            id: wrapped::id(ui, &list),
            digits: Digits::new(ui),
        };
        let mut hit = None;
        let lay_out = |ui: &Ui, position| drawing.lay_out(ui, position);
        let events = wrapped::show(ui, &list, &mut scroll, lay_out, |ui, placed| hit = drawing.paint(ui, &placed));
        if hit.is_some() {
            input::request_focus(ui, drawing.id);
        }
        reading.scroll = scroll;

        // Text that is selected with the pointer is copied afterwards, and so wins.
        if events.copy
            && let Some(value) = reading.cursor_spot().and_then(|spot| self.aligned.value(spot))
        {
            ui.copy_text(value);
        }
        let toggles = hit.is_some() || events.activated;
        let hit = hit.or_else(|| self.reached(reading, &events, cursor))?;
        // Else egui would copy the whole line that has an empty selection in it.
        ui.plugin::<LabelSelectionState>().lock().clear_selection();
        ui.request_repaint();
        let fold = match hit {
            Hit::Line(spot) => return Some(spot),
            Hit::Fold(fold) => fold,
        };
        if toggles {
            reading.set_open(fold, !reading.is_open(fold));
        } else if events.sideways != 0 {
            reading.set_open(fold, events.sideways > 0);
        }
        reading.select_fold(fold);
        None
    }

    fn columns(&self, ui: &Ui) -> EnumMap<Pane, Option<Column>> {
        let all = ui.available_rect_before_wrap().x_range();
        EnumMap::from_fn(|pane| {
            let span = match (self.panes, pane) {
                (Panes::Both, Pane::Input) => Rangef::new(all.min, self.divider),
                (Panes::Both, Pane::Output) => Rangef::new(self.divider, all.max),
                (Panes::Only(only), _) if only == pane => all,
                (Panes::Only(_), _) => return None,
            };
            Some(Column::new(self.aligned, span))
        })
    }

    /// Where the keys lead. Left and Right change the side, which a row with one line decides itself.
    fn reached(&self, reading: &Reading, events: &Events, cursor: Option<usize>) -> Option<Hit> {
        let position = events.picked.or(cursor.filter(|_| events.activated || events.sideways != 0))?;
        let row = match *reading.shown().get(position)? {
            Shown::Fold(fold) => return Some(Hit::Fold(fold)),
            Shown::Row(row) => row,
        };
        let wanted = match (self.panes, events.sideways) {
            (Panes::Only(pane), _) => pane,
            (Panes::Both, ..0) => Pane::Input,
            (Panes::Both, 0) => reading.pane,
            (Panes::Both, _) => Pane::Output,
        };
        let mut spots = [wanted, Pane::Input, Pane::Output].into_iter().map(|pane| Spot { row, pane });
        spots.find(|spot| self.aligned.line(*spot).is_some()).map(Hit::Line)
    }
}

impl Drawing<'_> {
    fn lay_out(&self, ui: &Ui, position: usize) -> LaidRow {
        let Shown::Row(row) = self.reading.shown()[position] else { return LaidRow::Fold };
        LaidRow::Lines(self.columns.map(|pane, column| {
            let (spot, column) = (Spot { row, pane }, column?);
            let line = self.diff.aligned.line(spot)?;
            let width = column.text_width(line.depth);
            Some(wrapped::wrap(ui, self.text(ui, spot, line), width, INDENT))
        }))
    }

    fn text(&self, ui: &Ui, spot: Spot, line: &Line) -> LayoutJob {
        let colors = colors(ui);
        let found = self.reading.found.clone().filter(|(at, _)| *at == spot).map(|(_, bytes)| bytes);
        let shown = line.abridged(if self.reading.is_unfolded() { Length::Full } else { Length::Short }, found);
        let mut job = LayoutJob::default();
        syntax::append_member(&mut job, &shown.text, shown.value_start, colors);
        for section in &mut job.sections {
            section.format.line_height = Some(CODE_ROW);
            section.format.valign = egui::Align::Center;
        }
        let emphasis = line.tone.map_or(Color32::TRANSPARENT, |tone| colors.emphasis(colors.tone(tone)));
        for words in shown.words {
            syntax::highlight(&mut job, words, emphasis);
        }
        for gap in shown.gaps {
            syntax::restyle(&mut job, gap, |format| format.color = colors.quiet);
        }
        if let Some(found) = shown.found {
            syntax::restyle(&mut job, found, |format| {
                (format.background, format.color) = (colors.accent, colors.on_accent)
            });
        }
        job
    }

    /// One side is drawn whole before the other, so that selected text runs down a side and not across.
    fn paint(&self, ui: &Ui, placed: &[Placed<LaidRow>]) -> Option<Hit> {
        let mut hit = None;
        for (pane, column) in self.columns {
            let Some(column) = column else { continue };
            let mut gap: Option<Rect> = None;
            for one in placed {
                let rect = Rect::from_x_y_ranges(column.span, one.rect.y_range());
                match (self.reading.shown()[one.position], &one.laid) {
                    (Shown::Row(_), LaidRow::Lines(galleys)) if galleys[pane].is_none() => {
                        gap = Some(gap.map_or(rect, |above| above.union(rect)));
                        continue;
                    }
                    (Shown::Row(row), LaidRow::Lines(galleys)) => {
                        let spot = Spot { row, pane };
                        if galleys[pane].as_ref().is_some_and(|galley| self.line(ui, rect, column, spot, galley)) {
                            hit = Some(Hit::Line(spot));
                        }
                    }
                    _ => {}
                }
                stripes(ui, gap.take());
            }
            stripes(ui, gap);
        }
        if self.diff.panes == Panes::Both {
            ui.painter().vline(self.diff.divider, ui.clip_rect().y_range(), colors(ui).rule());
        }
        for one in placed {
            if let Shown::Fold(fold) = self.reading.shown()[one.position]
                && self.fold(ui, one.rect, fold)
            {
                hit = Some(Hit::Fold(fold));
            }
        }
        hit
    }

    /// Gives whether it was clicked.
    fn line(&self, ui: &Ui, rect: Rect, column: Column, spot: Spot, galley: &Arc<Galley>) -> bool {
        let (colors, aligned) = (colors(ui), self.diff.aligned);
        let Some(line) = aligned.line(spot) else { return false };
        let response = ui.interact(rect, self.id.with(spot), Sense::CLICK | Sense::DRAG);
        let is_selected = self.reading.is_selected(spot);
        paint::toned_background(ui, &response, line.tone, is_selected);
        if line.is_borrowed {
            let rail = Stroke::new(1.0, colors.emphasis(colors.accent));
            ui.painter().vline(rect.left() + column.gutter - 1.5, rect.y_range(), rail);
        }
        if let Some(number) = line.number.filter(|_| !line.shares_number) {
            self.digits.paint(
                ui,
                number,
                pos2(rect.left() + column.gutter - 12.0 - SIGN_WIDTH, rect.top() + CODE_ROW / 2.0),
            );
        }
        // Colour tells how grave a change is, so it cannot also tell what is gone from what is new.
        if let Some(tone) = line.tone.filter(|_| matches!(line.role, aligned::Role::Added | aligned::Role::Removed)) {
            let center = pos2(rect.left() + column.gutter - 8.0, rect.top() + CODE_ROW / 2.0);
            ui.painter().text(center, Align2::CENTER_CENTER, line.role.sign(), theme::code(), colors.tone(tone));
        }
        let corner = pos2(column.text_left(line.depth), rect.top());
        LabelSelectionState::label_text_selection(ui, &response, corner, galley.clone(), colors.text, Stroke::NONE);

        response.context_menu(|ui| copy_menu(ui, aligned, spot));
        response.widget_info(|| {
            let side = if self.diff.panes == Panes::Both { spot.pane.to_string() } else { self.diff.name.to_owned() };
            let number = line.number.map_or_else(String::new, |number| format!(" {number}"));
            WidgetInfo::selected(Role::ListItem, true, is_selected, format!("{side}{number}: {}", galley.text()))
        });
        let selects_text = response.double_clicked() || response.triple_clicked() || input::modifiers(ui).shift;
        if response.drag_started() || (response.clicked() && selects_text) {
            // The keys go to the diff, but the selected text stays.
            input::request_focus(ui, self.id);
            return false;
        }
        response.clicked() || response.secondary_clicked()
    }

    /// Gives whether it was clicked.
    fn fold(&self, ui: &Ui, rect: Rect, position: usize) -> bool {
        let (colors, aligned) = (colors(ui), self.diff.aligned);
        let fold = &aligned.folds[position];
        let response = ui.interact(rect, self.id.with(position), Sense::CLICK);
        let is_selected = self.reading.cursor == Some(Shown::Fold(position));
        ui.painter().rect_filled(rect, 0.0, colors.panel);
        paint::toned_background(ui, &response, None, is_selected);

        let first_line =
            self.columns.iter().find_map(|(pane, column)| column.zip(aligned.rows[fold.rows.start][pane].as_ref()));
        let left = first_line.map_or(rect.left(), |(column, line)| column.text_left(line.depth));
        let lead = if self.reading.is_open(position) { Fold::Unfolded } else { Fold::Folded }.lead();
        let text = plain(&format!("{lead}{}", fold.label), theme::body(), colors.quiet);
        paint::line(ui, rect.with_min_x(left).with_max_x(rect.right() - RIGHT_MARGIN), text);
        response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_selected, &fold.label));
        response.clicked()
    }
}

/// Fills the room of lines that only the other side has.
fn stripes(ui: &Ui, gap: Option<Rect>) {
    let Some(gap) = gap.map(|gap| gap.intersect(ui.clip_rect())).filter(Rect::is_positive) else { return };
    let painter = ui.painter().with_clip_rect(gap);
    let stroke = Stroke::new(STRIPE_WIDTH, colors(ui).panel);
    let run = gap.height() + 2.0 * STRIPE_WIDTH;
    let mut foot = gap.left_bottom() + vec2(-run, STRIPE_WIDTH);
    while foot.x < gap.right() {
        painter.line_segment([foot, foot + vec2(run, -run)], stroke);
        foot.x += STRIPE_PERIOD;
    }
}

fn copy_menu(ui: &mut Ui, aligned: &Aligned, spot: Spot) {
    if ui.button("Copy value").clicked() {
        ui.copy_text(aligned.value(spot).unwrap_or_default());
    }
    if ui.button("Copy pointer").clicked() {
        ui.copy_text(aligned.pointer(spot));
    }
}
