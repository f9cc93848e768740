//! The error that is being traced, and where it leads. It stays while the tools are mended.

use egui::{Align, Label, Layout, Ui};

use super::command::run_on_click;
use crate::convert::joined;
use crate::gui::mark::Sign;
use crate::gui::state::action::Action;
use crate::gui::state::command::Command;
use crate::gui::state::document::Document;
use crate::gui::state::find_error::{FaultStatus, FindError, cause};
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, Tip};
use crate::gui::widgets::text::{plain, prose_line};
use crate::gui::widgets::theme::{self, colors};
use crate::locate::{Confidence, Located, Match};

/// The answer, and the error's start under it.
const HEIGHT: f32 = 48.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, error: &mut FindError) {
    let (Some(kept), Some(located)) = (error.kept.clone(), error.located()) else { return };
    let found = located.matches.get(error.position).filter(|_| error.status == FaultStatus::Open);
    let (sign, sentence) = match (&error.status, found) {
        (FaultStatus::Open, Some(found)) => (Sign::Bad, blame(found)),
        (FaultStatus::Open, None) => (Sign::Changed, no_match(&located)),
        (FaultStatus::Fixed, _) => (Sign::Good, "No tool has this fault any more.".to_owned()),
        (FaultStatus::Unknown { server }, _) => (
            Sign::Unknown,
            format!("There is no telling whether this is fixed, as the server `{server}` did not start."),
        ),
    };
    let fill = colors(ui).wash(colors(ui).mark(sign));
    ui.bar("error", fill, 0, |ui| {
        ui.set_height(HEIGHT);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Done").on_hover_text("Forget the error").clicked() {
                *error = FindError::default();
            }
            if let Some(found) = found {
                buttons(ui, scene, document, found, located.matches.len());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.mark(sign);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.add_space(7.0);
                    let line = Label::new(prose_line(&sentence, colors(ui).text)).truncate();
                    ui.add(line.show_tooltip_when_elided(false)).tip(|| sentence.clone());
                    ui.add(Label::new(plain(&kept.excerpt, theme::small(), colors(ui).quiet)).truncate());
                });
            });
        });
    });
}

/// From the right.
fn buttons(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, found: &Match, matches: usize) {
    if found.has_fault {
        run_on_click(scene, ui.button(Command::UseProxy.label()), Command::UseProxy);
    }
    if matches > 1 {
        run_on_click(scene, ui.button(format!("All {matches} places…")), Command::FindError);
    }
    if document.catalog.tools().get(found.index).is_some() && ui.button("Show the line").clicked() {
        scene.ask(Action::reveal(found, &scene.choices.known));
    }
}

/// "The error is about `search`, line 12: Gemini refuses …".
fn blame(found: &Match) -> String {
    let verb = match found.confidence {
        Confidence::High => "is",
        Confidence::Medium => "is probably",
        Confidence::Low => "may be",
    };
    let place = format!("The error {verb} about `{}`, line {}", joined(&found.tool, &found.argument), found.line);
    match cause(found) {
        Some(cause) => format!("{place}: {cause}"),
        None => format!("{place}."),
    }
}

fn no_match(located: &Located) -> String {
    if located.notes.is_empty() { "None of these tools fits the error.".to_owned() } else { located.notes.join(" ") }
}
