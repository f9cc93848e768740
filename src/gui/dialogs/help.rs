//! Dialogs that are only read: a rule's manual page, and the shortcuts.

use egui::{Grid, Label, Ui};
use strum::IntoEnumIterator;

use super::parts::{Then, body, footer};
use crate::gui::state::command::Command;
use crate::gui::state::dialog::Explain;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::code::json_box;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::text::prose;
use crate::gui::widgets::theme::colors;

pub fn explain(ui: &mut Ui, scene: &Scene<'_>, explain: &mut Explain, height: f32) -> Then {
    ui.heading(explain.rule.id);
    explain.refresh(scene.workers);
    body(ui, height, |ui| {
        let Some(text) = explain.text.last() else { return };
        for paragraph in text.split("\n\n") {
            let is_example = paragraph.starts_with("    ");
            if is_example {
                let lines: Vec<_> = paragraph.lines().map(str::trim_start).collect();
                json_box(ui, &lines.join("\n"));
            } else {
                ui.add(Label::new(prose(paragraph.trim_end(), colors(ui).text)).selectable(true));
            }
        }
    });
    footer(ui, "Close", |_| Then::Stay)
}

pub fn shortcuts(ui: &mut Ui, height: f32) -> Then {
    ui.heading("Keyboard shortcuts");
    let commands: Vec<_> = Command::iter().collect();
    let (left, right) = commands.split_at(commands.len().div_ceil(2));
    body(ui, height, |ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        Grid::new("shortcuts").spacing([18.0, 6.0]).show(ui, |ui| {
            for (row, command) in left.iter().enumerate() {
                shortcut(ui, *command);
                if let Some(command) = right.get(row) {
                    shortcut(ui, *command);
                }
                ui.end_row();
            }
        });
        ui.add_space(6.0);
        ui.quiet(
            "Tab moves between controls and panes. In a list the arrow keys, Home, End and the page keys move, \
             Enter opens, and Left and Right fold. The usual keys copy a selected value, undo an edit, and zoom.",
        );
    });
    footer(ui, "Close", |_| Then::Stay)
}

fn shortcut(ui: &mut Ui, command: Command) {
    ui.label(command.name());
    ui.quiet(&command.keys(ui));
}
