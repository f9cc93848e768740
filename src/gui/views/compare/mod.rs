//! Compare: one tool on several targets side by side, and against what a client or proxy really sent.

mod controls;
mod differences;
mod panes;
mod table;

use egui::{Align, CentralPanel, Frame, Layout, Panel, ScrollArea, Ui, Vec2, vec2};

use crate::gui::state::compare::{Compare, Presentation};
use crate::gui::state::document::Document;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::bar_frame;
use crate::gui::widgets::theme::colors;

const LEAST_DIFFERENCES_HEIGHT: f32 = 60.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, compare: &mut Compare) {
    let above = Panel::top("compare").resizable(false).frame(bar_frame(colors(ui).canvas, 8));
    above.show(ui, |ui| controls::show(ui, scene, compare));
    let Some(sheet) = compare.refresh(scene.workers, document, scene.choices) else { return };

    if let Some(compared) = compare.compared()
        && let Some(request) = &sheet.request
    {
        let height = ui.available_height();
        let below = Panel::bottom("compared")
            .resizable(true)
            .default_size(height * 0.36)
            .size_range(LEAST_DIFFERENCES_HEIGHT..=(height * 0.8).max(LEAST_DIFFERENCES_HEIGHT))
            .frame(Frame::new().fill(colors(ui).panel));
        below.show(ui, |ui| differences::show(ui, scene, &request.comparison, &compared.comparisons));
    }

    CentralPanel::no_frame().show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        let least_width = match compare.presentation {
            Presentation::ByArgument => table::least_width(&sheet),
            Presentation::AsJson => panes::least_width(&sheet, compare),
        };
        let size = vec2(ui.available_width().max(least_width), ui.available_height());
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| match compare.presentation {
                Presentation::ByArgument => table::show(ui, scene, document, &sheet, compare),
                Presentation::AsJson => panes::show(ui, &sheet, compare),
            });
        });
    });
}
