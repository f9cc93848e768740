//! What to change about the selected finding, in the words of the library that made the schema.

use egui::text::LayoutJob;
use egui::{Align, Label, Layout, Ui, vec2};

use super::editor;
use crate::gui::state::document::Document;
use crate::gui::state::inspect::Inspect;
use crate::gui::state::inspect::details::Fix;
use crate::gui::state::inspect::editor::{Obstacle, Subject};
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, Tip, card_frame};
use crate::gui::widgets::diff_row::HANG;
use crate::gui::widgets::text::append;
use crate::gui::widgets::theme::{self, colors};
use crate::report::advice::{Change, Language};
use crate::text::{clipped, printable};

/// In the order of their tabs.
const LANGUAGES: [Language; 3] = [Language::Pydantic, Language::Zod, Language::Json];
/// A line quotes the user's own values, and is laid out whole in every frame.
const MOST_LINE_CHARACTERS: usize = 1000;

pub fn show(ui: &mut Ui, scene: &Scene<'_>, document: &mut Document, inspection: &Inspection, inspect: &mut Inspect) {
    let fix = inspect.fix(scene.workers);
    let Some(Fix { advice, edited }) = fix.as_deref().and_then(Option::as_ref) else { return };
    let chosen = advice.changes.iter().find(|change| Some(change.language) == inspect.language);
    let shown = chosen.or(advice.changes.first());
    let obstacle = edited.as_ref().and_then(|_| Obstacle::of(inspection, document));

    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.horizontal(|ui| {
            ui.title("What to change");
            if let Some(edited) = edited {
                ui.add_enabled_ui(obstacle.is_none(), |ui| apply_button(ui, document, inspection, inspect, edited));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| tabs(ui, &advice.changes, shown, inspect));
        });
    });
    if let Some(Obstacle::Unreadable(reason)) = &obstacle {
        ui.quiet(&printable(&format!("Apply is off, as {reason}.")));
    }
    ui.say(&printable(&advice.sentence));
    if let Some(change) = shown {
        lines(ui, change);
    }
    if let Some(consequence) = &advice.consequence {
        ui.say(&printable(consequence));
    }
    if let Some(note) = &advice.note {
        ui.quiet(&printable(note));
    }
}

fn apply_button(ui: &mut Ui, document: &mut Document, inspection: &Inspection, inspect: &mut Inspect, edited: &str) {
    ui.spacing_mut().button_padding = vec2(8.0, 2.0);
    let tip = || "Makes this change in your JSON. Nothing is written until you save.".to_owned();
    if ui.button("Apply").tip(tip).clicked()
        && let Some(before) = &inspection.text
        && inspect.editor.apply(inspection, document, edited)
    {
        editor::keep_for_undo(ui, Subject::selected_in(document), &before.text);
    }
}

/// From the right.
fn tabs(ui: &mut Ui, changes: &[Change], shown: Option<&Change>, inspect: &mut Inspect) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for language in LANGUAGES.into_iter().rev() {
        let is_shown = shown.is_some_and(|change| change.language == language);
        if changes.iter().any(|change| change.language == language)
            && ui.quiet_button(&language.to_string(), is_shown).clicked()
        {
            inspect.language = Some(language);
            ui.request_repaint();
        }
    }
}

fn lines(ui: &mut Ui, change: &Change) {
    let colors = colors(ui);
    card_frame(ui, 8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        for (sign, text, color) in [('−', &change.before, colors.bad), ('+', &change.after, colors.good)] {
            for line in clipped(text, MOST_LINE_CHARACTERS).lines() {
                let mut job = LayoutJob::default();
                append(&mut job, &format!("{sign} {}", printable(line)), theme::code(), color);
                for section in &mut job.sections {
                    section.wrap_indent = HANG;
                }
                ui.add(Label::new(job).wrap().selectable(true));
            }
        }
    });
}
