//! The pane with the tree diff.

use std::mem;

use egui::Ui;

use crate::gui::state::command::Command;
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::inspect::selection::{Pane, Selection};
use crate::gui::state::scene::Scene;
use crate::gui::views::command::run_on_click;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::diff_row::{Fold, diff_row};
use crate::gui::widgets::list::List;
use crate::gui::widgets::theme::DIFF_ROW;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, selection: &mut Selection) {
    ui.pane_header("Changes", |ui| {
        run_on_click(scene, ui.quiet_button("Next", false), Command::NextChange);
        run_on_click(scene, ui.quiet_button("Previous", false), Command::PreviousChange);
    });
    let reveals = mem::take(&mut selection.reveal_row);
    let shown = selection.shown_rows(inspection);
    if shown.is_empty() {
        ui.empty_state("Nothing changes.");
        return;
    }
    let cursor = selection.rows.first().and_then(|row| shown.binary_search(row).ok());
    let list =
        List { cursor, reveal: if reveals { cursor } else { None }, ..List::new("Changes", shown.len(), DIFF_ROW) };
    let events = list.show(ui, |ui, position, response| {
        let row = shown[position];
        diff_row(ui, response, &inspection.rows[row], fold(inspection, selection, row), selection.rows.contains(&row))
    });

    let Some(position) = events.picked.or(cursor) else { return };
    let row = shown[position];
    if events.picked.is_some() {
        selection.select_in(inspection, Pane::Changes, row);
    }
    match fold(inspection, selection, row) {
        Fold::Leaf => {}
        _ if events.sideways != 0 => selection.set_folded(inspection, row, events.sideways < 0),
        fold if events.clicked || events.activated => selection.set_folded(inspection, row, fold == Fold::Unfolded),
        _ => {}
    }
}

fn fold(inspection: &Inspection, selection: &Selection, row: usize) -> Fold {
    if inspection.rows[row].descendants == 0 {
        Fold::Leaf
    } else if selection.is_folded(inspection, row) {
        Fold::Folded
    } else {
        Fold::Unfolded
    }
}
