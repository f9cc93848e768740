//! Buttons that stand for a command.

use egui::Response;

use crate::gui::state::command::Command;
use crate::gui::state::scene::Scene;

/// Runs `command` on a click, and names its shortcut on hover.
pub fn run_on_click(scene: &mut Scene<'_>, button: Response, command: Command) {
    let button = button.on_hover_ui(|ui| {
        ui.label(command.hint(ui));
    });
    if button.clicked() {
        scene.ask(command);
    }
}
