//! A tree of rows that wrap and fold.

use egui::{Pos2, Response, Role, Sense, Ui, WidgetInfo};

use super::input;
use super::list::List;
use super::wrapped::{self, Laid, Placed};
use crate::gui::code::{Nested, Outline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// There is nothing inside.
    Leaf,
    Folded,
    Unfolded,
}

impl Fold {
    /// What stands in front of a row's text.
    pub fn lead(self) -> &'static str {
        match self {
            Self::Leaf => "",
            Self::Folded => "▸\u{a0}",
            Self::Unfolded => "▾\u{a0}",
        }
    }
}

/// How the rows of one tree look.
pub trait Rows {
    type Row: Nested;
    type Laid: Laid;
    /// The height of a row that does not wrap.
    const LEAST_HEIGHT: f32;

    fn rows(&self) -> &[Self::Row];

    fn lay_out(&self, ui: &Ui, row: &Self::Row, fold: Fold, width: f32) -> Self::Laid;

    fn paint(&self, ui: &Ui, row: &Self::Row, laid: Self::Laid, response: &Response, is_selected: bool);

    /// What a screen reader says. It is not asked for without one.
    fn name(&self, row: &Self::Row) -> String;

    /// Whether a click at `pointer`, or else Enter, folds or unfolds a row.
    fn folds_on(&self, _row: &Self::Row, _pointer: Option<Pos2>) -> bool {
        true
    }
}

/// A row that the user has moved to.
#[derive(Clone, Copy)]
pub struct Picked {
    pub row: usize,
    /// Where it was clicked.
    pub pointer: Option<Pos2>,
    /// Whether it was clicked or entered, and not only reached.
    pub is_activated: bool,
}

pub fn show<R: Rows>(ui: &mut Ui, name: &str, rows: &R, outline: &mut Outline) -> Option<Picked> {
    let all = rows.rows();
    let list =
        List { cursor: outline.cursor_position(all), ..List::new(name, outline.shown(all).len(), R::LEAST_HEIGHT) };
    let (id, width) = (wrapped::id(ui, &list), ui.available_width());
    let mut scroll = std::mem::take(&mut outline.scroll);
    let row_at = |position| outline.row_at(position).unwrap_or_default();
    let fold = |row: usize| match all[row].descendants() {
        0 => Fold::Leaf,
        _ if outline.is_folded(all, row) => Fold::Folded,
        _ => Fold::Unfolded,
    };

    let mut clicked = None;
    let lay_out = |ui: &Ui, position| rows.lay_out(ui, &all[row_at(position)], fold(row_at(position)), width);
    let events = wrapped::show(ui, &list, &mut scroll, lay_out, |ui, placed| {
        for Placed { position, rect, laid } in placed {
            let (row, is_selected) = (row_at(position), list.cursor == Some(position));
            let response = ui.interact(rect, id.with(row), Sense::CLICK);
            rows.paint(ui, &all[row], laid, &response, is_selected);
            response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_selected, rows.name(&all[row])));
            if response.clicked() {
                clicked = Some(Picked { row, pointer: response.interact_pointer_pos(), is_activated: true });
                input::request_focus(ui, id);
            }
        }
    });

    let by_key = events.picked.or(list.cursor.filter(|_| events.activated || events.sideways != 0));
    let by_key = by_key.map(|position| Picked { row: row_at(position), pointer: None, is_activated: events.activated });
    let picked = clicked.or(by_key);
    let was = picked.map_or(Fold::Leaf, |picked| fold(picked.row));
    outline.scroll = scroll;
    let picked = picked?;
    outline.cursor = Some(picked.row);
    match was {
        Fold::Leaf => {}
        _ if events.sideways != 0 => outline.set_folded(picked.row, events.sideways < 0),
        _ if picked.is_activated && rows.folds_on(&all[picked.row], picked.pointer) => {
            outline.set_folded(picked.row, was == Fold::Unfolded)
        }
        _ => {}
    }
    // The rows, and whatever follows the selection, are drawn already.
    ui.request_repaint();
    Some(picked)
}
