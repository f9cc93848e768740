//! The target chips, and the verdict in one sentence.

use egui::text::LayoutJob;
use egui::{Panel, ScrollArea, Ui};

use crate::gui::mark::Mark;
use crate::gui::state::action::Action;
use crate::gui::state::choices::Choices;
use crate::gui::state::command::Command;
use crate::gui::state::document::Document;
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, bar_frame, chip_text_width};
use crate::gui::widgets::text::append;
use crate::gui::widgets::theme::{self, colors};
use crate::report::{Cell, wording};
use crate::{Options, Target};

const MORE_WIDTH: f32 = 96.0;
/// What a chip takes besides its text: its mark, its margins and the gap to the next.
const CHIP_PADDING: f32 = 47.0;

/// The targets that have a chip, and those that go into the menu.
struct Placed<'t> {
    in_bar: Vec<&'t Target>,
    in_menu: Vec<&'t Target>,
}

/// The current target always has a chip.
fn place<'t>(ui: &Ui, choices: &'t Choices) -> Placed<'t> {
    let width = |target: &Target| chip_text_width(ui, target.title()) + CHIP_PADDING;
    let mut room = ui.available_width() - MORE_WIDTH - width(&choices.target);
    let mut placed = Placed { in_bar: Vec::new(), in_menu: Vec::new() };
    for target in &choices.shown {
        if *target == choices.target {
            placed.in_bar.push(target);
            continue;
        }
        room -= width(target);
        if room >= 0.0 {
            placed.in_bar.push(target);
        } else {
            placed.in_menu.push(target);
        }
    }
    placed
}

pub fn chips(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document) {
    let survey = scene.survey.clone();
    let cell = |target: &Target| survey.as_ref()?.cell(document.selected, target);
    Panel::top("chips").resizable(false).exact_size(44.0).frame(bar_frame(colors(ui).canvas, 0)).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            let Placed { in_bar, in_menu } = place(ui, scene.choices);
            for target in in_bar {
                chip(ui, scene, target, cell(target));
            }
            let more = if in_menu.is_empty() { "More ▾".to_owned() } else { format!("{} more ▾", in_menu.len()) };
            ui.menu_button(more, |ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    for target in in_menu {
                        menu_item(ui, scene, target, cell(target));
                    }
                    if ui.button(Command::ChooseTargets.label()).clicked() {
                        scene.ask(Command::ChooseTargets);
                    }
                });
            });
        });
    });
}

fn chip(ui: &mut Ui, scene: &mut Scene<'_>, target: &Target, cell: Option<&Cell>) {
    let mut about = target.about().to_owned();
    if let Some(cell) = cell {
        about += &format!("\n{} as written; {} after conversion", cell.as_is, wording::cell(cell));
    }
    if ui.chip(target.title(), Some(cell.into()), *target == scene.choices.target).on_hover_text(about).clicked() {
        scene.ask(Action::SelectTarget(target.clone()));
    }
}

fn menu_item(ui: &mut Ui, scene: &mut Scene<'_>, target: &Target, cell: Option<&Cell>) {
    ui.horizontal(|ui| {
        ui.mark(cell.into());
        if ui.button(target.title()).clicked() {
            scene.ask(Action::SelectTarget(target.clone()));
        }
    });
}

pub fn verdict(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection) {
    Panel::top("verdict").resizable(false).frame(bar_frame(colors(ui).canvas, 10)).show(ui, |ui| {
        ui.label(sentence(ui, inspection));
        if inspection.conversion.target().is_relay() {
            ui.quiet("The rules are those of the host behind this relay. Pick that host under Providers and clients.");
        }
        let chosen = chosen(&scene.choices.options);
        if !chosen.is_empty() {
            ui.horizontal(|ui| {
                ui.quiet(&format!("You chose: {}.", chosen.join(", ")));
                if ui.quiet_button("Back to the defaults", true).clicked() {
                    scene.ask(Action::SetOptions(Options::default()));
                }
            });
        }
    });
}

fn sentence(ui: &Ui, inspection: &Inspection) -> LayoutJob {
    let colors = colors(ui);
    let Inspection { summary, conversion, .. } = inspection;
    let verdict = conversion.verdict();
    let mut job = LayoutJob::default();
    let mark = if summary.fails { Mark::Bad } else { conversion.as_is().into() };
    append(&mut job, &summary.as_written, theme::strong(13.0), colors.mark(mark));
    append(&mut job, &format!("  {}", summary.lead), theme::body(), colors.text);
    append(&mut job, &verdict.to_string(), theme::strong(13.0), colors.mark(verdict.into()));
    append(&mut job, &summary.tail, theme::body(), colors.text);
    job
}

/// The options that differ from the defaults, in words.
fn chosen(options: &Options) -> Vec<&'static str> {
    let mut chosen = Vec::new();
    if options.cautious {
        chosen.push("changing what is only at risk");
    }
    if options.unroll.is_some() {
        chosen.push("unrolling recursion");
    }
    if options.json_text {
        chosen.push("free-form arguments as JSON text");
    }
    if options.non_strict {
        chosen.push("non-strict where needed");
    }
    chosen
}
