//! The message under the top bar.

use egui::{Align, Layout, Panel, Ui};

use crate::gui::state::Banner;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, bar_frame};
use crate::gui::widgets::theme::colors;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, slot: &mut Option<Banner>) {
    let Some(banner) = slot.as_ref() else { return };
    let fill = colors(ui).wash(colors(ui).mark(banner.mark));
    let mut is_dismissed = false;
    Panel::top("banner").resizable(false).frame(bar_frame(fill, 6)).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            is_dismissed = ui.button("Dismiss").clicked();
            if let Some(offer) = banner.offer
                && ui.button(offer.label).clicked()
            {
                scene.ask(offer.command);
                is_dismissed = true;
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(5.0);
                ui.marked(banner.mark, &banner.text);
            });
        });
    });
    if is_dismissed {
        *slot = None;
    }
}
