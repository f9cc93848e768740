//! Find, across the three panes.

use std::sync::Arc;

use egui::{Key, Panel, Ui};

use super::model::Inspection;
use super::selection::{Pane, Selection};
use crate::gui::app::Scene;
use crate::gui::jobs::Derived;
use crate::gui::theme::colors;
use crate::gui::widgets::{Widgets, bar_frame};

#[derive(Default)]
pub struct Find {
    is_open: bool,
    wants_focus: bool,
    text: String,
    matches: Derived<(String, usize, bool), Vec<(Pane, usize)>>,
    /// `None` until the first match of a new search has been shown.
    at: Option<usize>,
}

fn search(inspection: &Inspection, text: &str, whole_declaration: bool) -> Vec<(Pane, usize)> {
    let output = if whole_declaration { &inspection.declaration } else { &inspection.schema };
    let lines = [(Pane::Input, &inspection.input), (Pane::Output, output)].into_iter();
    let lines = lines
        .flat_map(|(pane, code)| code.listing.lines().iter().enumerate().map(move |(at, line)| (pane, at, &line.text)));
    let rows = inspection.rows.iter().enumerate().map(|(at, row)| (Pane::Changes, at, &row.text));
    lines
        .chain(rows)
        .filter(|(_, _, own)| !text.is_empty() && own.to_lowercase().contains(text))
        .map(|(pane, at, _)| (pane, at))
        .collect()
}

impl Find {
    pub fn open(&mut self) {
        (self.is_open, self.wants_focus) = (true, true);
    }

    pub fn bar(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_>,
        (serial, shown): (usize, &Option<Arc<Option<Inspection>>>),
        selection: &mut Selection,
    ) {
        let Some((shared, Some(inspection))) =
            shown.as_ref().filter(|_| self.is_open).map(|shared| (shared.clone(), shared.as_ref().as_ref()))
        else {
            return;
        };
        Panel::top("find").resizable(false).frame(bar_frame(colors(ui).panel, 6)).show(ui, |ui| {
            ui.horizontal(|ui| {
                let field = ui.field(&mut self.text, "Find", "Find in the panes", 240.0);
                let (enter, back) =
                    ui.input(|input| (input.key_pressed(Key::Enter) && field.lost_focus(), input.modifiers.shift));
                if std::mem::take(&mut self.wants_focus) || enter {
                    field.request_focus();
                }
                self.at = self.at.filter(|_| !field.changed());
                let (text, whole) = (self.text.to_lowercase(), selection.whole_declaration);
                self.matches.update(scene.workers, (text.clone(), serial, whole), || {
                    move |_| shared.as_ref().as_ref().map_or_else(Vec::new, |one| search(one, &text, whole))
                });
                let (previous, next) = (
                    ui.button("Previous match").clicked() || (enter && back),
                    ui.button("Next match").clicked() || (enter && !back),
                );
                let escaped = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
                self.is_open = !(ui.button("Close").clicked() || escaped);
                let Some(matches) = self.matches.current().filter(|_| !self.text.is_empty()) else { return };
                if matches.is_empty() {
                    ui.quiet("No match");
                    return;
                }
                let at = self
                    .at
                    .map_or(0, |at| (at + usize::from(next) + matches.len() - usize::from(previous)) % matches.len());
                if self.at.replace(at) != Some(at) || next || previous {
                    selection.select_in(inspection, matches[at].0, matches[at].1);
                }
                ui.quiet(&format!(
                    "{} of {}, in {}",
                    at + 1,
                    matches.len(),
                    ["your schema", "what is sent", "the changes"][matches[at].0 as usize]
                ));
            });
        });
    }
}
