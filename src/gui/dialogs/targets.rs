//! Which targets are on show, grouped by provider, and adding one's own.

use egui::{ComboBox, Ui};

use super::{Then, body, footer};
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::files::Purpose;
use crate::gui::widgets::Widgets;

pub(super) fn show(ui: &mut Ui, scene: &mut Scene<'_>, height: f32) -> Then {
    ui.heading("Providers");
    let (known, shown) = (scene.known.all(), scene.shown);
    let relayed = shown.iter().filter(|target| known.iter().all(|other| other.id() != target.id()));
    let all: Vec<_> = known.iter().chain(relayed).collect();
    let mut providers: Vec<&str> = Vec::new();
    all.iter()
        .for_each(|target| providers.extend((!providers.contains(&target.provider())).then_some(target.provider())));
    body(ui, height, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(16.0, 2.0);
        for provider in providers {
            ui.title(provider);
            ui.horizontal_wrapped(|ui| {
                for target in all.iter().filter(|target| target.provider() == provider) {
                    let mut is_on = shown.iter().any(|other| other.id() == target.id());
                    if ui.checkbox(&mut is_on, target.title()).on_hover_text(target.about()).changed() {
                        scene.actions.push(Action::ShowTarget((*target).clone(), is_on));
                    }
                }
            });
            ui.add_space(8.0);
        }
        for relay in known.iter().filter(|target| target.is_relay()) {
            ui.horizontal(|ui| {
                ui.quiet(&format!("{}'s rules are those of the host behind it.", relay.title()));
                let hosts = ComboBox::from_id_salt(relay.id()).selected_text("Pick the host").show_ui(ui, |ui| {
                    for host in known
                        .iter()
                        .filter(|host| !host.is_relay())
                        .filter(|host| ui.selectable_label(false, host.title()).clicked())
                    {
                        scene.actions.extend(
                            scene.known.get(&format!("{}:{}", relay.id(), host.id())).map(Action::SelectTarget),
                        );
                    }
                });
                hosts.response.accessible_name(format!("The host behind {}", relay.title()));
            });
        }
    });
    footer(ui, "Close", |ui| {
        scene.on_click(
            ui.button("Add a provider…").on_hover_text("Load a TOML profile that extends a built-in one"),
            Action::Pick(Purpose::Profile),
        );
        Then::Stay
    })
}
