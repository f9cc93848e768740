//! Offers the proxy for as long as a running server's tools have a fault.

use egui::{Align, Label, Layout, Panel, Ui};

use crate::gui::state::action::Action;
use crate::gui::state::dialog::{Dialog, ProxyOffers};
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::bar_frame;
use crate::gui::widgets::theme::colors;
use crate::live::Offers;
use crate::text::printable;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, offers: &Offers) {
    if offers.made.is_empty() && offers.withheld.is_empty() {
        return;
    }
    let names: Vec<_> = offers.made.iter().map(|offer| printable(&offer.server.name)).collect();
    Panel::top("proxy offer").resizable(false).frame(bar_frame(colors(ui).panel, 6)).show(ui, |ui| {
        for sentence in &offers.withheld {
            ui.add(Label::new(printable(sentence)).truncate());
        }
        if offers.made.is_empty() {
            return;
        }
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Use the proxy…").clicked() {
                    scene.ask(Action::Show(Dialog::Proxy(ProxyOffers { offers: offers.made.clone(), copied: None })));
                }
                let text = format!("The proxy can convert these servers' tools for your client: {}", names.join(", "));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
            });
        });
    });
}
