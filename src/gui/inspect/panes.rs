//! The three panes: the input, what is sent, and the changes.

use egui::{CentralPanel, Frame, Panel, RichText, Ui};

use super::editor::Editor;
use super::model::{Details, Inspection};
use super::selection::{Pane, Selection};
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::code::{code_pane, paint_diff_row};
use crate::gui::command::Command;
use crate::gui::document::Document;
use crate::gui::list::List;
use crate::gui::theme::{self, CODE_ROW, colors};
use crate::gui::widgets::{Mark, Widgets};
use crate::{Effect, Verdict};

const MOST_CHAIN: usize = 40;
const NARROW: f32 = 330.0;

pub fn show(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    document: &mut Document,
    inspection: &Inspection,
    details: Option<&Details>,
    selection: &mut Selection,
    editor: &mut Editor,
) {
    let width = ui.available_width();
    // Panes remember a width that was dragged, and share the room out afresh when the window changes size.
    let side = |panel: Panel| {
        panel.resizable(true).default_size(width / 3.0).size_range(width * 0.12..=width * 0.6).frame(Frame::new())
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    side(Panel::left(("input", width as u32))).show(ui, |ui| input(ui, scene, document, inspection, selection, editor));
    side(Panel::right(("changes", width as u32))).show(ui, |ui| changes(ui, scene, inspection, selection));
    CentralPanel::no_frame().show(ui, |ui| output(ui, scene, inspection, details, selection));
}

fn input(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    document: &mut Document,
    inspection: &Inspection,
    selection: &mut Selection,
    editor: &mut Editor,
) {
    let tool = inspection.conversion.tool();
    let is_current = inspection.conversion.index() == document.selected && inspection.generation == document.generation;
    let can_edit =
        tool.kind() == crate::ToolKind::Function && inspection.input.listing.lines().len() <= super::editor::MOST_LINES;
    ui.pane_header("Your schema", |ui| {
        if tool.kind() == crate::ToolKind::Function {
            scene.command(ui.quiet_button(if editor.is_open { "Done" } else { "Edit" }, editor.is_open), Command::Edit);
        }
        if document.has_unsaved_edits() {
            let command =
                if tool.base().unwrap_or(tool).is_editable_in_place() { Command::Save } else { Command::SaveAs };
            scene.command(ui.quiet_button(command.label(), true), command);
        }
    });
    if editor.is_open
        && (can_edit || document.edits.contains_key(&document.selected))
        && (is_current || document.edits.contains_key(&document.selected))
    {
        let id = (document.paths.clone(), document.selected);
        editor.show(ui, id, document.begin_edit(&inspection.editable.0, inspection.editable.1));
    } else if inspection.input.listing.lines().is_empty() {
        ui.empty_state("This tool has no schema.");
    } else if let Some(line) = code_pane(ui, "Input", &inspection.input, &mut selection.input).picked {
        selection.select_in(inspection, Pane::Input, line);
    }
}

fn output(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    inspection: &Inspection,
    details: Option<&Details>,
    selection: &mut Selection,
) {
    let (conversion, is_narrow) = (&inspection.conversion, ui.available_width() < NARROW);
    if conversion.verdict() == Verdict::Rejected {
        ui.pane_header(&format!("Not sent to {}", conversion.target().title()), |_| {});
        return ui.reading_area("rejection", |ui| rejection(ui, scene, inspection, details));
    }
    ui.pane_header(&format!("Sent to {}", conversion.target().title()), |ui| {
        scene.command(ui.quiet_button("Copy", false), Command::CopyDeclaration);
        if ui
            .quiet_button(if is_narrow { "All" } else { "Whole declaration" }, selection.whole_declaration)
            .accessible_name("Whole declaration")
            .clicked()
        {
            selection.whole_declaration ^= true;
            let origins = selection.input.cursor.map(|line| inspection.input.listing.origins(line)).unwrap_or_default();
            selection.select(inspection, &origins);
        }
    });
    let code = if selection.whole_declaration { &inspection.declaration } else { &inspection.schema };
    if let Some(line) = code_pane(ui, "Output", code, &mut selection.output).picked {
        selection.select_in(inspection, Pane::Output, line);
    }
}

fn rejection(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, details: Option<&Details>) {
    let colors = colors(ui);
    for finding in inspection.findings.iter().filter(|finding| finding.effect == Effect::Rejected).take(5) {
        ui.marked(if inspection.conversion.is_left_out() { Mark::Unknown } else { Mark::Bad }, &finding.message);
        if !finding.chain.is_empty() {
            Frame::new().fill(colors.wash(colors.bad)).corner_radius(theme::RADIUS).inner_margin(9).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(RichText::new("Reference chain").small().color(colors.quiet));
                let links = finding
                    .chain
                    .iter()
                    .take(MOST_CHAIN)
                    .map(|link| format!("→ {}", crate::text::printable(&crate::text::clipped(link, 200))));
                ui.label(RichText::new(links.collect::<Vec<_>>().join("\n")).monospace());
            });
        }
        ui.add_space(4.0);
    }
    if let Some(details) = details.filter(|details| details.exact_sibling.is_some() || !details.ways_out.is_empty()) {
        ui.title("Ways out");
        ways_out(ui, scene, details);
    }
}

pub fn ways_out(ui: &mut Ui, scene: &mut Scene<'_>, details: &Details) {
    if let Some(sibling) = &details.exact_sibling {
        scene.on_click(ui.button(format!("Use {}: exact", sibling.title())), Action::SelectTarget(sibling.clone()));
    }
    for (way, verdict) in &details.ways_out {
        let words = crate::report::wording::way_out(*way);
        scene.on_click(ui.button(format!("{words}: {verdict}")), Action::SetOptions(way.apply(scene.options)));
    }
}

fn changes(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, selection: &mut Selection) {
    ui.pane_header("Changes", |ui| {
        scene.command(ui.quiet_button("Next", false), Command::NextChange);
        scene.command(ui.quiet_button("Previous", false), Command::PreviousChange);
    });
    let reveal = std::mem::take(&mut selection.reveal_row);
    let shown = selection.shown_rows(inspection);
    if shown.is_empty() {
        return ui.empty_state("Nothing changes.");
    }
    let cursor = selection.rows.first().and_then(|row| shown.binary_search(row).ok());
    let mut clicked = false;
    let events =
        List { cursor, reveal: cursor.filter(|_| reveal), ..List::new("Changes", shown.len(), CODE_ROW + 2.0) }.show(
            ui,
            |ui, position, response| {
                let (at, row) = (shown[position], &inspection.rows[shown[position]]);
                clicked |= response.clicked();
                paint_diff_row(
                    ui,
                    response,
                    row,
                    (row.descendants > 0).then(|| selection.is_folded(inspection, at)),
                    selection.rows.contains(&at),
                )
            },
        );
    let Some(row) = events.picked.or(cursor).map(|position| shown[position]) else { return };
    if events.picked.is_some() {
        selection.select_in(inspection, Pane::Changes, row);
    }
    if inspection.rows[row].descendants > 0 && (clicked || events.activated || events.sideways != 0) {
        let folded = if events.sideways == 0 { !selection.is_folded(inspection, row) } else { events.sideways < 0 };
        selection.fold(inspection, [row], folded);
    }
}
