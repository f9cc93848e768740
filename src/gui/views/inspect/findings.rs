//! Under the panes: the list of findings or a call to try, with the details beside it.

use std::mem;

use egui::{Align, Align2, CentralPanel, Frame, Layout, Panel, Pos2, Rect, Ui};

use super::{call, details};
use crate::Finding;
use crate::diff::Tone;
use crate::gui::mark::Mark;
use crate::gui::state::derived::Shared;
use crate::gui::state::inspect::Inspect;
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::inspect::selection::Selection;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::list::List;
use crate::gui::widgets::paint;
use crate::gui::widgets::text::{plain, prose};
use crate::gui::widgets::theme::{self, LIST_ROW, colors};
use crate::text::printable;

/// A narrower row leaves the evidence out.
const ROOMY_ROW: f32 = 560.0;
const EVIDENCE_WIDTH: f32 = 100.0;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Shared<Inspection>, inspect: &mut Inspect) {
    if inspect.call.is_open() {
        inspect.call.refresh(scene.workers, inspection);
    }
    let width = ui.available_width();
    let beside = Panel::right(("details", width as u32))
        .resizable(true)
        .default_size((width * 0.36).max(270.0))
        .size_range(width * 0.2..=width * 0.7)
        .frame(Frame::new().fill(colors(ui).panel));
    beside.show(ui, |ui| ui.reading_area("details", |ui| details::show(ui, scene, inspection, inspect)));
    CentralPanel::no_frame().show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.strip("tabs", 7.0, Layout::left_to_right(Align::Center), |ui| tabs(ui, inspection, inspect));
        if inspect.call.is_open() {
            call::arguments(ui, &mut inspect.call);
            // What was just typed or opened need not wait for another frame.
            inspect.call.refresh(scene.workers, inspection);
        } else {
            list(ui, inspection, &mut inspect.selection);
        }
    });
}

fn tabs(ui: &mut Ui, inspection: &Inspection, inspect: &mut Inspect) {
    if ui.quiet_button(&format!("Findings {}", inspection.findings.len()), !inspect.call.is_open()).clicked() {
        inspect.call.close();
    }
    if ui.quiet_button("Try a call", inspect.call.is_open()).clicked() {
        inspect.call.open();
    }
    if ui.quiet_button("About the tool", false).clicked() {
        inspect.call.close();
        inspect.selection.clear();
    }
}

fn list(ui: &mut Ui, inspection: &Inspection, selection: &mut Selection) {
    if inspection.findings.is_empty() {
        ui.empty_state("No findings: this tool is sent as it is written.");
        return;
    }
    let mut list = List { cursor: selection.finding, ..List::new("Findings", inspection.findings.len(), LIST_ROW) };
    if mem::take(&mut selection.reveal_finding) {
        list.reveal = selection.finding;
    }
    let events = list.show(ui, |ui, index, response| {
        paint::background(ui, response, selection.finding == Some(index));
        row(ui, response.rect, &inspection.findings[index])
    });
    if let Some(index) = events.picked {
        selection.select_finding(inspection, index);
    }
}

fn row(ui: &Ui, rect: Rect, finding: &Finding) -> String {
    let colors = colors(ui);
    paint::rule_under(ui, rect);
    sign(ui, paint::along(rect, 18.0), finding);

    let place = short_place(&finding.place());
    let rest = paint::after(rect, 36.0);
    let place_end = rest.left() + (rect.width() * 0.25).min(320.0);
    paint::line(ui, rest.with_max_x(place_end), plain(&place, theme::code(), colors.text));

    let mut message_end = rect.right() - 8.0;
    if rect.width() > ROOMY_ROW {
        message_end = rect.right() - EVIDENCE_WIDTH;
        let evidence = finding.citation.evidence.to_string();
        paint::line(ui, rect.with_min_x(message_end + 10.0), plain(&evidence, theme::body(), colors.quiet));
    }
    let message = prose(&printable(&finding.message), colors.text);
    paint::line(ui, rect.with_min_x(place_end + 10.0).with_max_x(message_end), message);
    format!("{} at {place}: {}", finding.rule.id, finding.message)
}

fn sign(ui: &Ui, center: Pos2, finding: &Finding) {
    let tone = Tone::of(finding.rule, finding.effect);
    let symbol = |text: &str| {
        ui.painter().text(center, Align2::CENTER_CENTER, text, theme::code(), colors(ui).tone(tone));
    };
    match tone {
        Tone::Changed => paint::mark(ui, center, Mark::Changed),
        Tone::Rejected => paint::mark(ui, center, Mark::Bad),
        Tone::Warned => paint::mark(ui, center, Mark::Unknown),
        Tone::Stripped => symbol("−"),
        Tone::Rewritten => symbol("→"),
    }
}

/// The pointer without its `properties` keywords: `/properties/a/properties/properties` is `/a/properties`.
fn short_place(pointer: &str) -> String {
    if pointer.is_empty() {
        return "the tool".to_owned();
    }
    let mut kept = Vec::new();
    let mut steps = pointer.split('/');
    while let Some(step) = steps.next() {
        if step == "properties" {
            kept.extend(steps.next());
        } else {
            kept.push(step);
        }
    }
    let place = kept.join("/");
    if place.is_empty() { pointer.to_owned() } else { place }
}
