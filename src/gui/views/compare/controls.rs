//! Above the columns: how they are shown, and which there are.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Checkbox, PopupCloseBehavior, ScrollArea, Ui};

use crate::gui::state::action::Action;
use crate::gui::state::choices::{is_among, toggle};
use crate::gui::state::command::Command;
use crate::gui::state::compare::Compare;
use crate::gui::state::connect::Connect;
use crate::gui::state::dialog::Dialog;
use crate::gui::state::loaded::Use;
use crate::gui::state::purpose::Purpose;
use crate::gui::state::scene::Scene;
use crate::gui::state::sheet::Presentation;
use crate::gui::widgets::controls::Controls;
use crate::{Target, ToolKind};

/// The two menus, which stand at the right.
const MENUS_WIDTH: f32 = 222.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, kind: ToolKind, compare: &mut Compare) {
    let by_member = if kind == ToolKind::Response { "By field" } else { "By argument" };
    ui.horizontal_wrapped(|ui| {
        for (name, presentation) in [(by_member, Presentation::ByArgument), ("As JSON", Presentation::AsJson)] {
            if ui.chip(name, None, compare.presentation == presentation).clicked() {
                compare.presentation = presentation;
            }
        }
        if ui.chip("Only differences", None, compare.only_differences).clicked() {
            compare.only_differences = !compare.only_differences;
        }
        ui.add_space((ui.available_size_before_wrap().x - MENUS_WIDTH).max(0.0));

        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Columns ▾").config(stays_open).ui(ui, |ui| target_menu(ui, scene, &mut compare.targets));
        if compare.request.is_none() {
            ui.menu_button("Compare with ▾", |ui| request_menu(ui, scene));
        } else if ui.button("Stop comparing").clicked() {
            compare.request = None;
        }
    });
}

fn target_menu(ui: &mut Ui, scene: &mut Scene<'_>, columns: &mut Vec<Target>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let shown = &scene.choices.shown;
    let only_here: Vec<_> = columns.iter().filter(|target| !is_among(target, shown)).cloned().collect();
    ScrollArea::vertical().show(ui, |ui| {
        for target in shown.iter().chain(&only_here) {
            if *target == scene.choices.target {
                let current = ui.add_enabled(false, Checkbox::new(&mut true, target.title()));
                current.on_disabled_hover_text("The current target always has a column");
            } else if ui.checkbox(&mut is_among(target, columns), target.title()).changed() {
                toggle(columns, target);
            }
        }
        if ui.button("More providers, or your own…").clicked() {
            scene.ask(Command::ChooseTargets);
            ui.close();
        }
    });
}

fn request_menu(ui: &mut Ui, scene: &mut Scene<'_>) {
    if ui.button("Another version…").clicked() {
        scene.ask(Command::CompareVersion);
    }
    if ui.button("A captured request…").clicked() {
        scene.ask(Action::Pick(Purpose::Compare));
    }
    if ui.button("What a client sends now…").clicked() {
        scene.ask(Action::Show(Dialog::Connect(Connect::new(Use::Compare))));
    }
}
