//! The three panes: the input, what is sent, and the changes.

use egui::{CentralPanel, Frame, Panel, RichText, Ui};

use super::{changes, editor, ways_out};
use crate::Target;
use crate::gui::mark::Mark;
use crate::gui::state::command::Command;
use crate::gui::state::document::Document;
use crate::gui::state::inspect::Inspect;
use crate::gui::state::inspect::details::Details;
use crate::gui::state::inspect::editor::has_schema;
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::inspect::selection::{Pane, Selection};
use crate::gui::state::scene::Scene;
use crate::gui::views::command::run_on_click;
use crate::gui::widgets::code::code_pane;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::theme::{RADIUS, colors};
use crate::text::{clipped, printable};
use crate::{Effect, Verdict};

/// Below this the buttons of a pane take shorter names.
const NARROW_PANE: f32 = 330.0;
/// The list of findings has them all.
const MOST_SHOWN_REJECTIONS: usize = 5;
/// More than the default limit lets a chain grow to.
const MOST_CHAIN_LINKS: usize = 40;
/// A reference is users' text, of any length.
const MOST_LINK_CHARACTERS: usize = 200;

pub fn show(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    document: &mut Document,
    inspection: &Inspection,
    inspect: &mut Inspect,
) {
    let width = ui.available_width();
    // With the width in their ids, panes remember a drag, and share the room out afresh when the window changes size.
    let side = |panel: Panel| {
        panel.resizable(true).default_size(width / 3.0).size_range(width * 0.12..=width * 0.6).frame(Frame::new())
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    side(Panel::left(("input", width as u32))).show(ui, |ui| input(ui, scene, document, inspection, inspect));
    side(Panel::right(("changes", width as u32)))
        .show(ui, |ui| changes::show(ui, scene, inspection, &mut inspect.selection));
    CentralPanel::no_frame().show(ui, |ui| {
        if inspection.conversion.verdict() == Verdict::Rejected {
            ui.pane_title(&format!("Not sent to {}", inspection.conversion.target().title()));
            ui.reading_area("rejection", |ui| rejection(ui, scene, inspection, inspect.details().as_deref()));
        } else {
            output(ui, scene, inspection, &mut inspect.selection);
        }
    });
}

fn input(ui: &mut Ui, scene: &mut Scene<'_>, document: &mut Document, inspection: &Inspection, inspect: &mut Inspect) {
    ui.pane_header("Your schema", |ui| {
        if has_schema(inspection) {
            let is_open = inspect.editor.is_open;
            run_on_click(scene, ui.quiet_button(if is_open { "Done" } else { "Edit" }, is_open), Command::Edit);
        }
        if document.has_unsaved_edits() {
            let tool = inspection.conversion.tool();
            let save = if tool.base().unwrap_or(tool).is_editable_in_place() { Command::Save } else { Command::SaveAs };
            run_on_click(scene, ui.quiet_button(save.label(), true), save);
        }
    });
    if inspect.editor.is_shown(inspection, document) {
        let id = ui.scope_id().with((&document.paths, document.selected));
        let edit = document.begin_edit(&inspection.schema_text, inspection.schema_first_line);
        editor::show(ui, id, &mut inspect.editor, edit);
    } else if inspection.input.listing.lines().is_empty() {
        ui.empty_state("This tool has no schema.");
    } else if let Some(line) = code_pane(ui, "Input", &inspection.input, &mut inspect.selection.input) {
        inspect.selection.select_in(inspection, Pane::Input, line);
    }
}

fn output_title(target: &Target) -> String {
    if !target.members().is_empty() {
        "In the portable list".to_owned()
    } else if target.is_route() {
        format!("Sent by {}", target.title())
    } else {
        format!("Sent to {}", target.title())
    }
}

fn output(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, selection: &mut Selection) {
    let whole = if ui.available_width() < NARROW_PANE { "All" } else { "Whole declaration" };
    ui.pane_header(&output_title(inspection.conversion.target()), |ui| {
        run_on_click(scene, ui.quiet_button("Copy", false), Command::CopyDeclaration);
        if ui.quiet_button(whole, selection.whole_declaration).accessible_name("Whole declaration").clicked() {
            selection.toggle_whole_declaration(inspection);
        }
    });
    let code = inspection.output(selection.whole_declaration);
    if let Some(line) = code_pane(ui, "Output", code, &mut selection.output) {
        selection.select_in(inspection, Pane::Output, line);
    }
}

fn rejection(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, details: Option<&Details>) {
    let mark = if inspection.conversion.is_left_out() { Mark::Unknown } else { Mark::Bad };
    let reasons = inspection.findings.iter().filter(|finding| finding.effect == Effect::Rejected);
    for finding in reasons.take(MOST_SHOWN_REJECTIONS) {
        ui.marked(mark, &finding.message);
        if !finding.chain.is_empty() {
            chain(ui, &finding.chain);
        }
        ui.add_space(4.0);
    }
    if let Some(details) = details
        && details.has_way_out()
    {
        ui.title("Ways out");
        ways_out::show(ui, scene, details);
    }
}

fn chain(ui: &mut Ui, links: &[String]) {
    let colors = colors(ui);
    let line = |link: &String| format!("→ {}", printable(&clipped(link, MOST_LINK_CHARACTERS)));
    let lines: Vec<_> = links.iter().take(MOST_CHAIN_LINKS).map(line).collect();
    Frame::new().fill(colors.wash(colors.bad)).corner_radius(RADIUS).inner_margin(9).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new("Reference chain").small().color(colors.quiet));
        ui.label(RichText::new(lines.join("\n")).monospace());
    });
}
