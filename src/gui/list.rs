//! Rows of one height. Only the visible ones are laid out, and the whole list is one stop for the keyboard.

use egui::style::ScrollAnimation;
use egui::{
    Align, EventFilter, Id, Key, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};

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

#[derive(Default)]
pub struct Events {
    /// Clicked, or reached with the arrow keys.
    pub picked: Option<usize>,
    /// Enter or Space on the cursor's row.
    pub activated: bool,
    /// -1 for Left, 1 for Right.
    pub sideways: isize,
    pub copy: bool,
}

/// Makes `rect` a stop for the keyboard, and reads the keys while it has the focus.
pub fn keyboard(ui: &mut Ui, id: Id, rect: Rect, list: &List<'_>) -> Events {
    let focus = ui.interact(rect, id, Sense::focusable_noninteractive());
    focus.widget_info(|| WidgetInfo::labeled(Role::List, true, list.name));
    if !focus.has_focus() {
        return Events::default();
    }
    ui.memory_mut(|memory| {
        memory.set_focus_lock_filter(
            id,
            EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() },
        )
    });
    let page = (rect.height() / list.row_height) as isize;
    ui.input(|input| {
        let presses = |key| if input.modifiers.is_none() { input.num_presses(key) as isize } else { 0 };
        let far = list.count as isize;
        let moves = [
            (Key::ArrowDown, 1),
            (Key::ArrowUp, -1),
            (Key::PageDown, page),
            (Key::PageUp, -page),
            (Key::End, far),
            (Key::Home, -far),
        ];
        let step: isize = moves.into_iter().map(|(key, step)| presses(key) * step).sum();
        let to = list.cursor.map_or(step - 1, |at| at as isize + step);
        Events {
            picked: (step != 0 && far > 0).then(|| to.clamp(0, far - 1) as usize),
            activated: presses(Key::Enter) + presses(Key::Space) > 0,
            sideways: presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            copy: input.events.contains(&egui::Event::Copy),
        }
    })
}

impl<'a> List<'a> {
    pub fn new(name: &'a str, count: usize, row_height: f32) -> Self {
        Self { name, count, row_height, width: 0.0, cursor: None, reveal: None }
    }

    /// `row` paints one row, and gives its accessible name.
    pub fn show(self, ui: &mut Ui, mut row: impl FnMut(&mut Ui, usize, &Response) -> String) -> Events {
        let (id, outer) = (ui.scope_id().with(self.name), ui.available_rect_before_wrap());
        let mut events = keyboard(ui, id, outer, &self);
        let reveal = events.picked.or(self.reveal);
        let area = ScrollArea::new([self.width > outer.width(), true])
            .id_salt(self.name)
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        area.show_viewport(ui, |ui, viewport| {
            let (top_left, width) = (ui.max_rect().min, self.width.max(viewport.width()));
            ui.set_min_size(vec2(width, self.row_height * self.count as f32));
            let place = |index: usize| {
                Rect::from_min_size(top_left + vec2(0.0, self.row_height * index as f32), vec2(width, self.row_height))
            };
            if let Some(wanted) = reveal.filter(|index| *index < self.count).map(place).filter(|rect| {
                !ui.clip_rect().y_range().contains(rect.top()) || rect.bottom() > ui.clip_rect().bottom()
            }) {
                let align = events.picked.is_none().then_some(Align::Center);
                ui.scroll_to_rect_animation(
                    Rect::from_x_y_ranges(ui.clip_rect().x_range(), wanted.y_range()),
                    align,
                    ScrollAnimation::none(),
                );
            }
            let first = (viewport.top().max(0.0) / self.row_height) as usize;
            for index in first..self.count.min((viewport.bottom() / self.row_height) as usize + 1) {
                let response = ui.interact(place(index), id.with(index), Sense::CLICK);
                let name = row(ui, index, &response);
                response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, self.cursor == Some(index), &name));
                if response.clicked() || response.secondary_clicked() {
                    events.picked = Some(index);
                    ui.memory_mut(|memory| memory.request_focus(id));
                }
            }
        });
        if ui.memory(|memory| memory.has_focus(id)) && self.cursor.is_none() {
            ui.painter().rect_stroke(outer, 0.0, Stroke::new(1.0, colors(ui).accent), StrokeKind::Inside);
        }
        events
    }
}
