//! Beside the problems: what one portable list would do, and how to get it.

use egui::{Button, Color32, Label, ScrollArea, Ui, vec2};

use crate::gui::mark::Sign;
use crate::gui::state::action::Action;
use crate::gui::state::overview::remedy::Remedy;
use crate::gui::state::overview::{Mode, Overview};
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, bar_frame, card_frame};
use crate::gui::widgets::entry::entry_box;
use crate::gui::widgets::text::{phrases, plain};
use crate::gui::widgets::theme::{self, colors};
use crate::live::Offer;
use crate::text::printable;

pub const TITLE: &str = "Make them work everywhere";
/// What the buttons take under the text, which scrolls so that they stay in view.
const BUTTONS_HEIGHT: f32 = 36.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, remedy: Option<&Remedy>, overview: &mut Overview, has_title: bool) {
    bar_frame(Color32::TRANSPARENT, 11).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(8.0, 7.0);
        if has_title {
            ui.title(TITLE);
        }
        match remedy {
            None => ui.quiet("The portable list is being tried."),
            Some(remedy) if !remedy.is_needed => {
                ui.quiet(
                    "A portable list would gain nothing: no tool has a fault on those of its providers and clients \
                     that are on show.",
                );
            }
            Some(remedy) => {
                let offer = remedy.offers.made.get(overview.entry).or(remedy.offers.made.first());
                let height = (ui.available_height() - BUTTONS_HEIGHT).max(0.0);
                let area = ScrollArea::vertical().max_height(height).min_scrolled_height(0.0);
                area.auto_shrink([false, true]).show(ui, |ui| explanation(ui, remedy, offer, overview));
                ui.horizontal_wrapped(|ui| buttons(ui, scene, remedy, offer, overview));
            }
        }
    });
    ui.take_available_space();
}

fn explanation(ui: &mut Ui, remedy: &Remedy, offer: Option<&Offer>, overview: &mut Overview) {
    ui.label(phrases(&remedy.sentence, colors(ui), theme::body(), theme::body()));
    if let Some(offer) = offer {
        pick_server(ui, &remedy.offers.made, offer, overview);
        entry_box(ui, offer);
    } else if let Some(command) = &remedy.command {
        ui.quiet("Ship the list in place of these tools:");
        card_frame(ui, 8).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(plain(command, theme::code(), colors(ui).text)).wrap());
        });
    }
    for sentence in &remedy.offers.withheld {
        ui.marked(Sign::Changed, &printable(sentence));
    }
}

fn pick_server(ui: &mut Ui, offers: &[Offer], shown: &Offer, overview: &mut Overview) {
    if offers.len() == 1 {
        ui.quiet("Put toolprism in front of the server:");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
        ui.quiet("Put toolprism in front of each server:");
        for (position, offer) in offers.iter().enumerate() {
            let name = printable(&offer.server.name);
            let button = ui.quiet_button(&name, std::ptr::eq(offer, shown));
            if button.accessible_name(format!("The entry of {name}")).clicked() {
                overview.entry = position;
                overview.is_copied = false;
            }
        }
    });
}

fn buttons(ui: &mut Ui, scene: &mut Scene<'_>, remedy: &Remedy, offer: Option<&Offer>, overview: &mut Overview) {
    let copy = match offer {
        Some(offer) => Some(("Copy this entry", offer.whole.expose())),
        None => remedy.command.as_deref().map(|command| ("Copy command", command)),
    };
    if let Some((label, text)) = copy {
        let mut button = ui.button(if overview.is_copied { "Copied" } else { label });
        if offer.is_some_and(Offer::has_masks) {
            button = button.on_hover_text("The copy has your own values in place of each •••");
        }
        if button.clicked() {
            ui.copy_text(text.to_owned());
            overview.is_copied = true;
        }
    }
    if ui.add(Button::new("Preview the result").selected(overview.mode == Mode::Preview)).clicked() {
        overview.toggle(Mode::Preview);
    }
    if ui.button("Export the list…").clicked() {
        scene.ask(Action::SetOptions(remedy.options.clone()));
        scene.ask(Action::ExportFor(remedy.list.clone()));
    }
}
