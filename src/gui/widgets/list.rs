//! Rows of one height. Only the visible ones are laid out, and the whole list is one stop for the keyboard.

use egui::style::ScrollAnimation;
use egui::{Align, Id, Key, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::input;
use super::theme::colors;

pub struct List<'a> {
    pub name: &'a str,
    pub count: usize,
    pub row_height: f32,
    /// Wider than the view, it scrolls sideways.
    pub width: f32,
    pub cursor: Option<usize>,
    /// A row to scroll to.
    pub reveal: Option<usize>,
}

/// What the user did in a list.
#[derive(Default)]
pub struct Events {
    /// Clicked with either button, or reached with the keys.
    pub picked: Option<usize>,
    /// Whether it was picked with the primary button.
    pub clicked: bool,
    /// Enter or Space on the cursor's row.
    pub activated: bool,
    /// Presses of Right, less those of Left.
    pub sideways: isize,
    pub copy: bool,
}

impl<'a> List<'a> {
    pub fn new(name: &'a str, count: usize, row_height: f32) -> Self {
        Self { name, count, row_height, width: 0.0, cursor: None, reveal: None }
    }

    /// Makes `rect` a stop for the keyboard, and reads the keys while it has the focus.
    pub fn keyboard(&self, ui: &Ui, id: Id, rect: Rect) -> Events {
        let stop = ui.interact(rect, id, Sense::focusable_noninteractive());
        stop.widget_info(|| WidgetInfo::labeled(Role::List, true, self.name));
        if !stop.has_focus() {
            return Events::default();
        }
        input::keep_arrow_keys(ui, id);
        let copy = input::is_copy_requested(ui);
        if input::modifiers(ui).any() {
            return Events { copy, ..Events::default() };
        }
        let presses = |key| input::presses(ui, key) as isize;
        let page = (rect.height() / self.row_height) as isize;
        let step = presses(Key::ArrowDown) - presses(Key::ArrowUp)
            + (presses(Key::PageDown) - presses(Key::PageUp)) * page
            + (presses(Key::End) - presses(Key::Home)) * self.count as isize;
        Events {
            picked: self.moved_cursor(step),
            clicked: false,
            activated: presses(Key::Enter) + presses(Key::Space) > 0,
            sideways: presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            copy,
        }
    }

    fn moved_cursor(&self, step: isize) -> Option<usize> {
        if step == 0 || self.count == 0 {
            return None;
        }
        let row = match self.cursor {
            Some(cursor) => cursor.saturating_add_signed(step),
            // The first step down lands on the first row.
            None => usize::try_from(step - 1).unwrap_or(0),
        };
        Some(row.min(self.count - 1))
    }

    /// `paint_row` paints one row, and gives its accessible name.
    pub fn show(self, ui: &mut Ui, mut paint_row: impl FnMut(&Ui, usize, &Response) -> String) -> Events {
        let id = ui.scope_id().with(self.name);
        let outer = ui.available_rect_before_wrap();
        let mut events = self.keyboard(ui, id, outer);
        let area = ScrollArea::new([self.width > outer.width(), true])
            .id_salt(self.name)
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        area.show_viewport(ui, |ui, viewport| {
            let top_left = ui.max_rect().min;
            let row_size = vec2(self.width.max(viewport.width()), self.row_height);
            ui.set_min_size(vec2(row_size.x, row_size.y * self.count as f32));
            let place = |index: usize| Rect::from_min_size(top_left + vec2(0.0, row_size.y * index as f32), row_size);
            match (events.picked, self.reveal) {
                (Some(index), _) => scroll_into_view(ui, place(index), None),
                (None, Some(index)) if index < self.count => scroll_into_view(ui, place(index), Some(Align::Center)),
                _ => {}
            }
            let first = (viewport.top().max(0.0) / self.row_height) as usize;
            let end = self.count.min((viewport.bottom() / self.row_height) as usize + 1);
            for index in first..end {
                let row = ui.interact(place(index), id.with(index), Sense::CLICK);
                let name = paint_row(ui, index, &row);
                row.widget_info(|| WidgetInfo::selected(Role::ListItem, true, self.cursor == Some(index), &name));
                if row.clicked() || row.secondary_clicked() {
                    events.picked = Some(index);
                    events.clicked = row.clicked();
                    input::request_focus(ui, id);
                }
            }
        });
        self.paint_focus(ui, id, outer);
        events
    }

    /// Without a cursor to show that the list has the focus, a frame around it does.
    pub fn paint_focus(&self, ui: &Ui, id: Id, rect: Rect) {
        if input::has_focus(ui, id) && self.cursor.is_none() {
            ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.0, colors(ui).accent), StrokeKind::Inside);
        }
    }
}

/// A row that is in view stays where it is, and the view never moves sideways.
fn scroll_into_view(ui: &Ui, row: Rect, align: Option<Align>) {
    let view = ui.clip_rect();
    if row.top() < view.top() || row.bottom() > view.bottom() {
        let wanted = Rect::from_x_y_ranges(view.x_range(), row.y_range());
        ui.scroll_to_rect_animation(wanted, align, ScrollAnimation::none());
    }
}
