//! Which targets are on show, grouped by provider, and adding one's own.

use egui::{ComboBox, Ui, vec2};
use indexmap::IndexMap;

use super::parts::{Then, body, footer};
use crate::Target;
use crate::gui::state::action::Action;
use crate::gui::state::choices::is_among;
use crate::gui::state::purpose::Purpose;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, Tip};

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, height: f32) -> Then {
    ui.heading("Providers and clients");
    let known = scene.choices.known.all();
    let listed = [&scene.choices.routes, scene.choices.portable.as_slice(), &known].concat();
    let groups = by_provider(&listed, &scene.choices.shown);
    body(ui, height, |ui| {
        ui.spacing_mut().item_spacing = vec2(16.0, 2.0);
        for (provider, targets) in groups {
            ui.title(provider);
            ui.horizontal_wrapped(|ui| {
                for target in targets {
                    checkbox(ui, scene, target);
                }
            });
            ui.add_space(8.0);
        }
        for relay in known.iter().filter(|target| target.is_relay()) {
            ui.horizontal(|ui| host_picker(ui, scene, relay, &known));
        }
    });
    footer(ui, "Close", |ui| {
        if ui.button("Add a provider…").on_hover_text("Load a TOML profile that extends a built-in one").clicked() {
            scene.ask(Action::Pick(Purpose::Profile));
        }
        Then::Stay
    })
}

/// A relay with its host is on show without being among the known targets.
fn by_provider<'t>(known: &'t [Target], shown: &'t [Target]) -> IndexMap<&'t str, Vec<&'t Target>> {
    let relayed = shown.iter().filter(|target| !is_among(target, known));
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for target in known.iter().chain(relayed) {
        groups.entry(target.provider()).or_default().push(target);
    }
    groups
}

fn checkbox(ui: &mut Ui, scene: &mut Scene<'_>, target: &Target) {
    let mut is_shown = scene.choices.is_shown(target);
    if ui.checkbox(&mut is_shown, target.title()).tip(|| target.about().to_owned()).changed() {
        scene.ask(if is_shown { Action::ShowTarget(target.clone()) } else { Action::HideTarget(target.clone()) });
    }
}

fn host_picker(ui: &mut Ui, scene: &mut Scene<'_>, relay: &Target, known: &[Target]) {
    ui.quiet(&format!("{}'s rules are those of the host behind it.", relay.title()));
    let hosts = ComboBox::from_id_salt(relay.id()).selected_text("Pick the host").show_ui(ui, |ui| {
        for host in known.iter().filter(|host| !host.is_relay()) {
            if ui.selectable_label(false, host.title()).clicked()
                && let Ok(relayed) = scene.choices.known.get(&format!("{}:{}", relay.id(), host.id()))
            {
                scene.ask(Action::SelectTarget(relayed));
            }
        }
    });
    hosts.response.accessible_name(format!("The host behind {}", relay.title()));
}
