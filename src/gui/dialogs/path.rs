//! A typed path, where the system has no file dialog.

use egui::{Key, Ui};

use super::parts::{Then, footer};
use crate::gui::state::action::Action;
use crate::gui::state::dialog::TypedPath;
use crate::gui::state::purpose::Consent;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::input;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, typed: &mut TypedPath) -> Then {
    ui.heading(typed.purpose.title());
    ui.quiet("No file dialog is available on this system, so type the path.");
    let name = typed.purpose.file_name();
    let field = ui.field(&mut typed.text, "Path", name.as_deref().unwrap_or("A file or a folder"), f32::INFINITY);
    input::focus_once(&mut typed.has_focused, &field);
    let path = typed.path();
    footer(ui, "Cancel", |ui| {
        let button = ui.primary(if name.is_some() { "Save here" } else { "Open this" }, path.is_some());
        if let Some(path) = path
            && (button.clicked() || input::left_with(&field, Key::Enter))
        {
            let purpose = typed.purpose.clone();
            scene.ask(Action::Picked { purpose, paths: vec![path], consent: Consent::NotAsked });
            return Then::Close;
        }
        Then::Stay
    })
}
