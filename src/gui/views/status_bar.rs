//! The status bar: the work under way, or else what has been checked.

use egui::{Align, Label, Layout, Panel, RichText, Spinner, Ui};

use crate::gui::state::action::Action;
use crate::gui::state::inspect::Status;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, bar_frame};
use crate::gui::widgets::text::{append, plain};
use crate::gui::widgets::theme::{self, colors};

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, activity: Option<String>, status: Option<Status>) {
    Panel::bottom("status").resizable(false).exact_size(26.0).frame(bar_frame(colors(ui).panel, 0)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.horizontal_centered(|ui| match activity {
            Some(activity) => busy(ui, scene, &activity),
            None => checks(ui, scene, status),
        });
    });
}

fn busy(ui: &mut Ui, scene: &mut Scene<'_>, activity: &str) {
    ui.add(Spinner::new().size(13.0).color(colors(ui).accent));
    ui.label(RichText::new(activity).small());
    if ui.quiet_button("Cancel", true).clicked() {
        scene.ask(Action::Cancel);
    }
}

fn checks(ui: &mut Ui, scene: &Scene<'_>, status: Option<Status>) {
    let is_converted = scene.survey.is_some() || status.is_some();
    let is_validated = status.as_ref().is_some_and(|status| status.is_validated);
    layer(ui, "Conversion", is_converted.then_some("checked"));
    layer(ui, "Arguments", is_validated.then_some("validated locally"));
    layer(ui, "Live provider", None);
    if let Some(status) = status {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(status.size).small().color(colors(ui).quiet)).truncate());
        });
    }
}

fn layer(ui: &mut Ui, name: &str, done: Option<&str>) {
    let colors = colors(ui);
    let mut job = plain(&format!("{name}: "), theme::small(), colors.quiet);
    match done {
        Some(done) => append(&mut job, done, theme::small(), colors.good),
        None => append(&mut job, "not run", theme::small(), colors.quiet),
    }
    ui.label(job);
    ui.add_space(14.0);
}
