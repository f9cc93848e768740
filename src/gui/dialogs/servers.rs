//! The servers of an MCP configuration. None is started until it is picked.

use egui::{RichText, Ui};

use super::parts::{Then, body, footer};
use crate::Server;
use crate::gui::state::action::Action;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::theme::colors;
use crate::text::printable;

/// The sentence under the heading.
const NOTE_HEIGHT: f32 = 30.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, servers: &[Server], height: f32) -> Then {
    ui.heading("This is an MCP configuration");
    ui.quiet("None of its servers has been started. Pick one to start it and list its tools.");
    let mut then = Then::Stay;
    body(ui, height - NOTE_HEIGHT, |ui| {
        for server in servers {
            if ui.button(format!("Start {}", printable(&server.name))).clicked() {
                scene.ask(Action::ConnectTo(server.clone()));
                then = Then::Close;
            }
            ui.label(RichText::new(printable(&server.transport.summary())).monospace().color(colors(ui).quiet));
        }
    });
    footer(ui, "Cancel", |_| then)
}
