//! Overview: tools by targets, with totals, and the findings grouped by rule.

mod cells;
mod header;
mod problems;
mod table;

use egui::{CentralPanel, Frame, Panel, Ui};

use self::cells::Cells;
use crate::gui::state::document::Document;
use crate::gui::state::overview::Overview;
use crate::gui::state::scene::Scene;
use crate::gui::state::tools::ToolList;
use crate::gui::widgets::controls::{Controls, bar_frame};
use crate::gui::widgets::theme::colors;

const LEAST_PROBLEMS_HEIGHT: f32 = 60.0;
const LEAST_TABLE_HEIGHT: f32 = 120.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, overview: &mut Overview, tools: &mut ToolList) {
    let Some(survey) = scene.survey.clone() else {
        ui.empty_state("The tools are being converted.");
        return;
    };
    let above = Panel::top("overview").resizable(false).frame(bar_frame(colors(ui).canvas, 10));
    above.show(ui, |ui| header::show(ui, &survey, overview, tools));
    tools.refresh(document, Some(survey.clone()), None);
    let sizes = overview.refresh(scene.workers, &survey);

    let height = ui.available_height();
    let spare = height - table::height(document.catalog.tools().len());
    let below = Panel::bottom(("problems", document.generation))
        .resizable(true)
        .default_size(spare.max(height * 0.3))
        .size_range(LEAST_PROBLEMS_HEIGHT..=(height - LEAST_TABLE_HEIGHT).max(LEAST_PROBLEMS_HEIGHT))
        .frame(Frame::new());
    below.show(ui, |ui| problems::show(ui, &survey, &mut tools.filter));

    let cells = Cells {
        survey: &survey,
        sizes: sizes.as_deref(),
        as_written: tools.filter.as_written,
        shows_sizes: overview.shows_sizes,
    };
    CentralPanel::no_frame().show(ui, |ui| table::show(ui, scene, document, &cells, overview, tools));
}
