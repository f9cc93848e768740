//! The servers that gave no tools. They stay on show for as long as the load is not whole.

use egui::{Align, Layout, Panel, ScrollArea, Ui};

use crate::gui::mark::Mark;
use crate::gui::state::action::Action;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::{Controls, bar_frame};
use crate::gui::widgets::theme::colors;
use crate::{Catalog, FailedServer};

/// Past this the causes scroll, which leaves the window to the tools.
const MOST_HEIGHT: f32 = 110.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, catalog: &Catalog) {
    let failed_servers = catalog.failed_servers();
    if failed_servers.is_empty() {
        return;
    }
    let fill = colors(ui).wash(colors(ui).mark(Mark::Bad));
    Panel::top("failed servers").resizable(false).frame(bar_frame(fill, 6)).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let label = if failed_servers.len() == 1 { "Go on without it" } else { "Go on without them" };
            if ui.button(label).on_hover_text("Until then nothing is exported, as tools are missing").clicked() {
                scene.ask(Action::GoOnWithoutFailedServers);
            }
            if let [configuration] = catalog.paths()
                && ui.button("Try again…").on_hover_text("Read the configuration again, and pick its servers").clicked()
            {
                scene.ask(Action::OpenFiles(vec![configuration.clone()]));
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| causes(ui, failed_servers));
        });
    });
}

fn causes(ui: &mut Ui, failed_servers: &[FailedServer]) {
    let area =
        ScrollArea::vertical().min_scrolled_height(MOST_HEIGHT).max_height(MOST_HEIGHT).auto_shrink([false, true]);
    area.show(ui, |ui| {
        ui.add_space(5.0);
        for failed in failed_servers {
            ui.marked(Mark::Bad, &format!("The server {} failed: {}", failed.server, failed.details()));
        }
    });
}
