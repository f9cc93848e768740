//! The page before anything is open.

use std::path::PathBuf;

use egui::{RichText, ScrollArea, Ui, vec2};

use super::actions::Action;
use super::app::Scene;
use super::command::Command;
use super::theme::{self, colors};
use super::widgets::Widgets;

const WIDTH: f32 = 560.0;
const SAMPLES: [(&str, &str, &str); 3] = [
    ("tour.json", "Nine small tools that show each verdict", include_str!("../../samples/tour.json")),
    (
        "marker.json",
        "Codex's `encrypted` marker, and the names that only look like it",
        include_str!("../../samples/marker.json"),
    ),
    (
        "references.json",
        "References that are inlined, moved and rejected",
        include_str!("../../samples/references.json"),
    ),
];

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, recent: &[PathBuf]) {
    let margin = ((ui.available_size() - vec2(WIDTH, 480.0)) * vec2(0.5, 0.4)).max(vec2(16.0, 16.0));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_space(margin.y);
        ui.horizontal_top(|ui| {
            ui.add_space(margin.x);
            ui.vertical(|ui| {
                ui.set_max_width(WIDTH.min(ui.available_width() - 16.0));
                contents(ui, scene, recent);
            });
        });
    });
}

fn contents(ui: &mut Ui, scene: &mut Scene<'_>, recent: &[PathBuf]) {
    ui.label(RichText::new("See what each provider receives").font(theme::strong(24.0)));
    ui.quiet("Open your tool definitions, or drop them here: an MCP tools list, a provider request, a log, YAML, or an MCP configuration. Nothing leaves this computer.");
    ui.add_space(12.0);
    ui.horizontal_wrapped(|ui| {
        scene.command(ui.primary("Open a file", true), Command::Open);
        scene.command(ui.button("Paste from the clipboard"), Command::Paste);
        scene.command(ui.button("Connect or capture"), Command::Connect);
    });
    ui.add_space(22.0);
    ui.title("Samples");
    for (name, about, text) in SAMPLES {
        ui.horizontal(|ui| {
            scene.on_click(
                ui.add_sized([140.0, 26.0], egui::Button::new(RichText::new(name).monospace())),
                Action::OpenText(name, text.into()),
            );
            ui.quiet(about);
        });
    }
    if !recent.is_empty() {
        ui.add_space(16.0);
        ui.title("Recent");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for path in recent {
        let button = egui::Button::new(RichText::new(path.display().to_string()).color(colors(ui).accent))
            .frame_when_inactive(false)
            .truncate();
        scene.on_click(ui.add(button), Action::OpenFiles(vec![path.clone()]));
    }
}
