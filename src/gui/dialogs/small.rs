//! Dialogs that ask or tell one thing.

use std::path::PathBuf;

use egui::{Grid, Key, Label, RichText, Ui};

use super::{Then, body, focus_once, footer};
use crate::Rule;
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::code::json_box;
use crate::gui::command::COMMANDS;
use crate::gui::files::{Consent, Purpose};
use crate::gui::jobs::Derived;
use crate::gui::theme::colors;
use crate::gui::widgets::{Mark, Widgets, prose};
use crate::report::Explanation;

pub struct Question {
    title: &'static str,
    text: String,
    yes: &'static str,
    action: Option<Box<Action>>,
}

impl Question {
    pub fn new(title: &'static str, text: String, yes: &'static str, action: Action) -> Self {
        Self { title, text, yes, action: Some(Box::new(action)) }
    }

    pub fn discard(action: Action) -> Self {
        Self::new("Discard your edits?", "You have edits that are not saved.".into(), "Discard", action)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) -> Then {
        ui.heading(self.title);
        ui.label(&self.text);
        footer(ui, "Cancel", |ui| {
            let agreed = ui.button(RichText::new(self.yes).color(colors(ui).bad)).clicked();
            scene.actions.extend(self.action.take_if(|_| agreed).map(|action| *action));
            Then::close_if(agreed)
        })
    }
}

/// Stands in for the system's file dialog where there is none.
pub struct TypedPath {
    purpose: Purpose,
    text: String,
    has_focused: bool,
}

impl TypedPath {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, text: String::new(), has_focused: false }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) -> Then {
        ui.heading(self.purpose.title());
        ui.quiet("No file dialog is available on this system, so type the path.");
        let name = self.purpose.file_name();
        let field = ui.field(&mut self.text, "Path", name.as_deref().unwrap_or("A file or a folder"), f32::INFINITY);
        focus_once(&mut self.has_focused, &field);
        let typed = self.text.trim().trim_matches('"');
        let in_home = typed.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let path = in_home.or((!typed.is_empty()).then(|| PathBuf::from(typed))).or(name.as_ref().map(PathBuf::from));
        footer(ui, "Cancel", |ui| {
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let chosen =
                ui.primary(if name.is_some() { "Save here" } else { "Open this" }, path.is_some()).clicked() || entered;
            let picked =
                path.filter(|_| chosen).map(|path| Action::Picked(self.purpose.clone(), vec![path], Consent::NotAsked));
            Then::close_if(picked.map(|action| scene.actions.push(action)).is_some())
        })
    }
}

pub(super) fn message(ui: &mut Ui, text: &str) -> Then {
    ui.marked(Mark::Bad, text);
    footer(ui, "OK", |_| Then::Stay)
}

pub(super) fn explain(
    ui: &mut Ui,
    scene: &Scene<'_>,
    rule: &'static Rule,
    text: &mut Derived<(), String>,
    height: f32,
) -> Then {
    ui.heading(rule.id);
    let text = text.update(scene.workers, (), || move |_| Explanation::of(rule).text());
    body(ui, height, |ui| {
        for paragraph in text.iter().flat_map(|text| text.split("\n\n")) {
            if paragraph.starts_with("    ") {
                json_box(ui, &paragraph.lines().map(str::trim_start).collect::<Vec<_>>().join("\n"));
            } else {
                ui.add(Label::new(prose(paragraph.trim_end(), colors(ui).text)).selectable(true));
            }
        }
    });
    footer(ui, "Close", |_| Then::Stay)
}

pub(super) fn shortcuts(ui: &mut Ui, height: f32) -> Then {
    ui.heading("Keyboard shortcuts");
    body(ui, height, |ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        Grid::new("shortcuts").spacing([18.0, 6.0]).show(ui, |ui| {
            let (left, right) = COMMANDS.split_at(COMMANDS.len() / 2);
            for pair in left.iter().zip(right) {
                for (command, label, ..) in [pair.0, pair.1] {
                    ui.label(label.trim_end_matches('…'));
                    ui.quiet(&ui.format_shortcut(&command.shortcut()));
                }
                ui.end_row();
            }
        });
        ui.add_space(6.0);
        ui.quiet("Tab moves between controls and panes. In a list the arrow keys, Home, End and the page keys move, Enter opens, and Left and Right fold. The usual keys copy a selected value, undo an edit, and zoom.");
    });
    footer(ui, "Close", |_| Then::Stay)
}
