//! Inspect: one tool on one target, as a diff with its changes, its findings and what to do about them.

mod advice;
mod call;
mod changes;
mod details;
mod editor;
mod find;
mod findings;
mod header;
pub mod options;
mod panes;
mod terms;
mod ways_out;

use egui::Ui;

use crate::gui::mark::Sign;
use crate::gui::state::action::Action;
use crate::gui::state::document::Document;
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::inspect::schema_text::has_schema;
use crate::gui::state::inspect::{Inspect, Request};
use crate::gui::state::scene::Scene;
use crate::gui::widgets::split::{Axis, Split, part};

/// In less room than this the changes become a tab, so that the diff has the whole width.
const LEAST_WIDTH_WITH_CHANGES: f32 = 980.0;
/// Until a divider is dragged. In a large window, the diff gets all the room beyond the two limits.
const FINDINGS_SHARE: f32 = 0.4;
const CHANGES_SHARE: f32 = 0.28;
const MOST_USUAL_FINDINGS_HEIGHT: f32 = 380.0;
const MOST_USUAL_CHANGES_WIDTH: f32 = 480.0;
/// What a divider leaves of a part.
const LEAST_WIDTH: f32 = 160.0;
const LEAST_HEIGHT: f32 = 70.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &mut Document, inspect: &mut Inspect) {
    let inspection = inspect.refresh(scene.workers, document, scene.choices);
    let Some(inspection) = inspection else { return };
    if scene.survey.is_some() && inspect.details().is_some() {
        inspect.count_tokens(scene.workers, &inspection);
    }
    for request in inspect.take_due_requests(document) {
        answer(ui, scene, &inspection, inspect, request);
    }

    header::show(ui, &inspection, inspect);
    options::show(ui, scene);
    if inspect.find.is_open() {
        find::show(ui, scene, &inspection, inspect);
    }

    let room = ui.available_rect_before_wrap();
    let has_room_for_changes = room.width() >= LEAST_WIDTH_WITH_CHANGES;
    let usual = 1.0 - FINDINGS_SHARE.min(MOST_USUAL_FINDINGS_HEIGHT / room.height());
    let rows = Split::new(room, Axis::Stacked, inspect.shares.above_findings.unwrap_or(usual), LEAST_HEIGHT);
    if has_room_for_changes {
        let usual = 1.0 - CHANGES_SHARE.min(MOST_USUAL_CHANGES_WIDTH / room.width());
        let upper =
            Split::new(rows.first, Axis::SideBySide, inspect.shares.beside_changes.unwrap_or(usual), LEAST_WIDTH);
        panes::show(&mut part(ui, "diff", upper.first), scene, document, &inspection, inspect);
        changes::pane(&mut part(ui, "changes", upper.second), scene, &inspection, &mut inspect.selection);
        upper.divider(ui, "changes", &mut inspect.shares.beside_changes);
    } else {
        panes::show(&mut part(ui, "diff", rows.first), scene, document, &inspection, inspect);
    }

    let lower = Split::new(rows.second, Axis::SideBySide, inspect.shares.beside_details.unwrap_or(0.5), LEAST_WIDTH);
    findings::show(&mut part(ui, "findings", lower.first), scene, &inspection, inspect, !has_room_for_changes);
    details::show(&mut part(ui, "details", lower.second), scene, document, &inspection, inspect);
    lower.divider(ui, "details", &mut inspect.shares.beside_details);
    rows.divider(ui, "findings", &mut inspect.shares.above_findings);
}

fn answer(ui: &Ui, scene: &mut Scene<'_>, inspection: &Inspection, inspect: &mut Inspect, request: Request) {
    match request {
        Request::Walk(direction) => inspect.selection.walk(inspection, direction),
        Request::Find => inspect.find.open(),
        Request::TryCall => inspect.call.open(),
        Request::Edit
            if has_schema(inspection.conversion.tool()) && inspection.text.is_none() && !inspect.editor.is_open =>
        {
            let text = "This schema is too long to edit here. \
                        Edit the file in your own editor; the window follows each save.";
            scene.ask(Action::Tell(Sign::Changed, text.into()));
        }
        Request::Edit => inspect.editor.toggle(),
        Request::CopyDeclaration => {
            if let Some(declaration) = inspection.conversion.declaration() {
                ui.copy_text(format!("{declaration:#}"));
            }
        }
    }
}
