//! The target chips, and the verdict in one sentence.

use egui::text::LayoutJob;
use egui::{Panel, Ui};

use super::model::Inspection;
use crate::Options;
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::command::Command;
use crate::gui::document::Document;
use crate::gui::theme::{self, colors};
use crate::gui::widgets::{Mark, Widgets, append, bar_frame, plain};
use crate::report::wording;

const MORE_WIDTH: f32 = 96.0;
const CHIP_PADDING: f32 = 47.0;

pub fn chips(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document) {
    Panel::top("chips").resizable(false).exact_size(44.0).frame(bar_frame(colors(ui).canvas, 0)).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            let (shown, survey) = (scene.shown, scene.survey.clone());
            let cell = |target| survey.as_ref().and_then(|survey| survey.cell(document.selected, target));
            let mut room = ui.available_width() - MORE_WIDTH;
            let mut width = |target: &crate::Target| {
                ui.fitted(plain(target.title(), theme::body(), colors(ui).text), 260.0).size().x + CHIP_PADDING
            };
            // The current target always has a place.
            room -= width(scene.target);
            let fits = |target: &&crate::Target| {
                room -= if *target == scene.target { 0.0 } else { width(target) };
                room >= 0.0 || *target == scene.target
            };
            let (placed, more): (Vec<_>, Vec<_>) = shown.iter().partition(fits);
            for target in placed {
                let chip = ui.chip(target.title(), Some(cell(target).into()), target == scene.target);
                let about = cell(target)
                    .map(|cell| format!("\n{} as written; {} after conversion", cell.as_is, wording::cell(cell)))
                    .unwrap_or_default();
                scene.on_click(
                    chip.on_hover_text(format!("{}{about}", target.about())),
                    Action::SelectTarget(target.clone()),
                );
            }
            ui.menu_button(
                if more.is_empty() { "More ▾".to_owned() } else { format!("{} more ▾", more.len()) },
                |ui| {
                    egui::ScrollArea::vertical().show(ui, |ui| {
                        for target in more {
                            let button =
                                ui.horizontal(|ui| (ui.mark(cell(target).into()), ui.button(target.title())).1).inner;
                            scene.on_click(button, Action::SelectTarget(target.clone()));
                        }
                        scene.on_click(ui.button(Command::ChooseTargets.label()), Command::ChooseTargets);
                    });
                },
            );
        });
    });
}

pub fn verdict(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection) {
    let (colors, summary, conversion) = (colors(ui), &inspection.summary, &inspection.conversion);
    Panel::top("verdict").resizable(false).frame(bar_frame(colors.canvas, 10)).show(ui, |ui| {
        let mut job = LayoutJob::default();
        append(&mut job, &summary.as_written, theme::strong(13.0), Mark::from(conversion.as_is()).color(colors));
        append(&mut job, &format!("  {}", summary.lead), theme::body(), colors.text);
        append(
            &mut job,
            &conversion.verdict().to_string(),
            theme::strong(13.0),
            Mark::from(conversion.verdict()).color(colors),
        );
        append(&mut job, &summary.tail, theme::body(), colors.text);
        ui.label(job);
        if conversion.target().is_relay() {
            ui.quiet("The rules are those of the host behind this relay. Pick that host under Providers.");
        }
        let options = scene.options;
        let chosen = [
            (options.cautious, "changing what is only at risk"),
            (options.unroll.is_some(), "unrolling recursion"),
            (options.json_text, "free-form arguments as JSON text"),
            (options.non_strict, "non-strict where needed"),
        ];
        let chosen: Vec<_> = chosen.into_iter().filter(|choice| choice.0).map(|choice| choice.1).collect();
        if !chosen.is_empty() {
            ui.horizontal(|ui| {
                ui.quiet(&format!("You chose: {}.", chosen.join(", ")));
                scene.on_click(ui.quiet_button("Back to the defaults", true), Action::SetOptions(Options::default()));
            });
        }
    });
}
