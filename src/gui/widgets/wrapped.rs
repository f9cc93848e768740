//! Rows that wrap. Only those in view are laid out, and the whole list is one stop for the keyboard.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Galley, Id, Rect, ScrollArea, Ui, vec2};
use rustc_hash::FxHashMap;

use super::list::{Events, List};
use crate::gui::code::{Reveal, Scroll, Viewport};

/// Narrower than this, text would wrap after every letter.
const LEAST_TEXT_WIDTH: f32 = 24.0;
/// Less movement than this is the rounding of a large offset.
const LEAST_MOVEMENT: f32 = 0.5;

/// A row's text once it is wrapped.
pub trait Laid {
    fn height(&self) -> f32;
}

/// A row that is in view.
pub struct Placed<T> {
    pub position: usize,
    pub rect: Rect,
    pub laid: T,
}

/// `job` wrapped to `width`, with `hang` in front of every row but the first.
pub fn wrap(ui: &Ui, mut job: LayoutJob, width: f32, hang: f32) -> Arc<Galley> {
    job.wrap.max_width = width.max(LEAST_TEXT_WIDTH + hang).floor();
    if let Some(first) = job.sections.first_mut() {
        first.wrap_indent = hang;
    }
    let galley = ui.painter().layout_job(job);
    // A word that must be broken anyway is broken behind its opening quote first, which leaves that alone on a row.
    let has_lone_quote =
        galley.rows.iter().rev().skip(1).any(|row| matches!(&row.glyphs[..], [only] if only.chr == '"'));
    if !has_lone_quote {
        return galley;
    }
    let mut job = LayoutJob::clone(&galley.job);
    job.wrap.break_anywhere = true;
    ui.painter().layout_job(job)
}

pub fn id(ui: &Ui, list: &List<'_>) -> Id {
    ui.scope_id().with(list.name)
}

/// Fills the room that is left, and gives what the keys did. The list's `row_height` is that of a row that does not wrap.
pub fn show<T: Laid>(
    ui: &mut Ui,
    list: &List<'_>,
    scroll: &mut Scroll,
    lay_out: impl Fn(&Ui, usize) -> T,
    paint: impl FnOnce(&Ui, Vec<Placed<T>>),
) -> Events {
    let (id, outer) = (id(ui, list), ui.available_rect_before_wrap());
    let events = list.keyboard(ui, id, outer);
    if let Some(position) = events.picked {
        scroll.reveal = Some(Reveal::AtEdge(position));
    }

    let mut laid = FxHashMap::default();
    let height = |row: &T| row.height().ceil().max(list.row_height);
    let view = Viewport { count: list.count, least_row: list.row_height, width: outer.width(), height: outer.height() };
    if let Some(cursor) = list.cursor {
        scroll.hold_on_to(cursor, view);
    }
    let in_view = scroll.settle(view, |position| height(laid.entry(position).or_insert_with(|| lay_out(ui, position))));
    let mut placed = Vec::new();
    let mut corner = outer.min - vec2(0.0, scroll.hidden().round());
    for position in in_view {
        let laid = laid.remove(&position).unwrap_or_else(|| lay_out(ui, position));
        let rect = Rect::from_min_size(corner, vec2(outer.width(), height(&laid)));
        corner = rect.left_bottom();
        placed.push(Placed { position, rect, laid });
    }

    // The area only has the bar and reads the wheel. The rows have their places already.
    // It springs back from an offset beyond what it held in the last frame, so the bar may follow a frame later.
    let reach = scroll.bar_reach.filter(|(of, _)| *of == id).map_or(0.0, |(_, reach)| reach);
    let offset = scroll.offset().min(reach);
    scroll.bar_reach = Some((id, (scroll.total() - outer.height()).max(0.0)));
    if scroll.offset() - offset > LEAST_MOVEMENT {
        ui.request_repaint();
    }
    let area = ScrollArea::vertical().id_salt(list.name).auto_shrink(false).min_scrolled_height(0.0);
    let area = area.vertical_scroll_offset(offset).show(ui, |ui| {
        ui.set_min_height(scroll.total());
        paint(ui, placed);
    });
    let moved = area.state.clamped_offset().y - offset;
    if moved.abs() > LEAST_MOVEMENT {
        scroll.moved = moved;
        ui.request_repaint();
    }
    list.paint_focus(ui, id, outer);
    events
}
