//! The findings, and beside them the selected one in full: its witness, its evidence and what to do.

use egui::text::LayoutJob;
use egui::{Align2, CentralPanel, Frame, Label, Panel, Stroke, Ui, pos2, vec2};

use super::call::TryCall;
use super::model::{Details, Inspection, Witness};
use super::panes::ways_out;
use super::selection::Selection;
use crate::diff::Tone;
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::code::json_box;
use crate::gui::dialogs::Dialog;
use crate::gui::list::List;
use crate::gui::theme::{self, LIST_ROW, colors};
use crate::gui::widgets::{Mark, Widgets, append, append_prose, plain, prose};
use crate::text::{clipped, printable};
use crate::{AsIs, Effect, Finding, Side};

const MOST_READ: usize = 20_000;

pub fn show(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    inspection: &Inspection,
    details: Option<&Details>,
    selection: &mut Selection,
    (call, serial): (&mut TryCall, usize),
) {
    let width = ui.available_width();
    let beside = Panel::right(("details", width as u32))
        .resizable(true)
        .default_size((width * 0.36).max(270.0))
        .size_range(width * 0.2..=width * 0.7);
    beside.frame(Frame::new().fill(colors(ui).panel)).show(ui, |ui| {
        ui.reading_area("details", |ui| {
            match selection.finding.and_then(|index| inspection.findings.get(index).zip(Some(index))) {
                _ if call.is_open => call.result(ui),
                Some((finding, index)) => {
                    explain(
                        ui,
                        scene,
                        inspection,
                        finding,
                        details.and_then(|details| details.witnesses.get(index)?.as_ref()),
                        details,
                        call,
                    );
                    value(ui, selection);
                }
                None if selection.value.is_some() => value(ui, selection),
                None => about_tool(ui, inspection),
            }
        });
    });
    CentralPanel::no_frame().show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), egui::Sense::hover());
        let mut tabs = ui.new_child(
            egui::UiBuilder::new()
                .max_rect(strip.shrink2(vec2(7.0, 0.0)))
                .layout(egui::Layout::left_to_right(egui::Align::Center)),
        );
        call.is_open &= !tabs.quiet_button(&format!("Findings {}", inspection.findings.len()), !call.is_open).clicked();
        if tabs.quiet_button("Try a call", call.is_open).clicked() {
            call.open(None);
        }
        if tabs.quiet_button("About the tool", false).clicked() {
            (call.is_open, *selection) = (false, selection.cleared());
        }
        ui.painter().hline(strip.x_range(), strip.bottom(), Stroke::new(1.0, colors(ui).line));
        if call.is_open {
            call.input(ui, scene, &inspection.conversion, serial)
        } else {
            list(ui, inspection, selection)
        }
    });
}

/// The pointer without the `properties` steps, which only lengthen it.
fn short_place(finding: &Finding) -> String {
    let mut after_properties = false;
    let is_kept = |step: &&str| {
        after_properties = *step == "properties" && !after_properties;
        !after_properties
    };
    match finding.pointer.split('/').filter(is_kept).collect::<Vec<_>>().join("/") {
        place if place.is_empty() => if finding.pointer.is_empty() { "the tool" } else { &finding.pointer }.to_owned(),
        place => place,
    }
}

fn list(ui: &mut Ui, inspection: &Inspection, selection: &mut Selection) {
    if inspection.findings.is_empty() {
        return ui.empty_state("No findings: this tool is sent as it is written.");
    }
    let reveal = selection.finding.filter(|_| std::mem::take(&mut selection.reveal_finding));
    let list = List { cursor: selection.finding, reveal, ..List::new("Findings", inspection.findings.len(), LIST_ROW) };
    let events = list.show(ui, |ui, index, response| {
        let (colors, finding, rect) = (colors(ui), &inspection.findings[index], response.rect);
        ui.painter().rect_filled(rect, 0.0, colors.fill(selection.finding == Some(index), response.hovered()));
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, colors.line));
        let (tone, sign) = (Tone::of(finding.rule, finding.effect), pos2(rect.left() + 18.0, rect.center().y));
        match tone {
            Tone::Changed | Tone::Rejected => Mark::from(finding.effect).paint(ui, sign),
            Tone::Warned => Mark::Unknown.paint(ui, sign),
            _ => drop(ui.painter().text(
                sign,
                Align2::CENTER_CENTER,
                if tone == Tone::Stripped { "−" } else { "→" },
                theme::code(),
                colors.tone(tone),
            )),
        }
        let (place_end, message_end) = (
            rect.left() + 36.0 + (rect.width() * 0.25).min(320.0),
            rect.right() - if rect.width() > 560.0 { 100.0 } else { 8.0 },
        );
        let place = short_place(finding);
        ui.paint_line(
            rect.with_min_x(rect.left() + 36.0).with_max_x(place_end),
            Align2::LEFT_CENTER,
            plain(&place, theme::code(), colors.text),
        );
        ui.paint_line(
            rect.with_min_x(place_end + 10.0).with_max_x(message_end),
            Align2::LEFT_CENTER,
            prose(&printable(&finding.message), colors.text),
        );
        if rect.right() - message_end > 20.0 {
            ui.paint_line(
                rect.with_min_x(message_end + 10.0),
                Align2::LEFT_CENTER,
                plain(&finding.citation.evidence.to_string(), theme::body(), colors.quiet),
            );
        }
        format!("{} at {place}: {}", finding.rule.id, finding.message)
    });
    events.picked.into_iter().for_each(|index| selection.select_finding(inspection, index));
}

fn explain(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    inspection: &Inspection,
    finding: &Finding,
    witness: Option<&Witness>,
    details: Option<&Details>,
    call: &mut TryCall,
) {
    let (colors, title) = (colors(ui), inspection.conversion.target().title());
    ui.title(&match (finding.effect, witness.map(|witness| witness.refused_by)) {
        (Effect::Rejected, _) => "This is why there is no declaration".to_owned(),
        (Effect::None, _) if finding.rule.only_warns() => "Left as written, with a warning".to_owned(),
        (Effect::None, _) => "The meaning is kept".to_owned(),
        (Effect::Looser, _) | (_, Some(Side::Tool)) => format!("{title} may send a call that your tool refuses"),
        _ => format!("{title} cannot send a call that your tool takes"),
    });
    match witness {
        Some(witness) => {
            json_box(ui, &witness.call);
            let (passes, fails) = if witness.refused_by == Side::Tool {
                ("the declaration sent", "your schema")
            } else {
                ("your schema", "the declaration sent")
            };
            let mut job = LayoutJob::default();
            for (word, color, rest) in [
                ("Passes", colors.good, format!(" {passes}. ")),
                ("Fails", colors.bad, format!(" {fails}: {}.", printable(&clipped(&witness.reason, 160)))),
            ] {
                append(&mut job, word, theme::body(), color);
                append_prose(&mut job, &rest, colors.text);
            }
            ui.label(job);
        }
        None => drop(ui.say(&format!("{}.", printable(&finding.message)), colors.text)),
    }
    ui.horizontal_wrapped(|ui| {
        if let Some(witness) = witness.filter(|_| ui.button("Try this call").clicked()) {
            call.open(Some(witness.sent.clone()));
        }
        details
            .filter(|_| finding.effect.changes_meaning())
            .into_iter()
            .for_each(|details| ways_out(ui, scene, details));
        scene.on_click(
            ui.button("Explain").on_hover_text(finding.rule.id),
            Action::Show(Dialog::Explain(finding.rule, Default::default())),
        );
    });
    let risk = match finding.as_is {
        AsIs::Refused => "Sent as written, this fails. ",
        AsIs::AtRisk => "Sent as written, this may fail. ",
        AsIs::Accepted => "",
    };
    let citation = &finding.citation;
    ui.add(
        Label::new(prose(
            &format!("{risk}Evidence: {}, {} {}", citation.evidence, citation.source, citation.date),
            colors.quiet,
        ))
        .selectable(true),
    );
}

fn value(ui: &mut Ui, selection: &Selection) {
    let Some(value) = &selection.value else { return };
    ui.add(
        Label::new(plain(
            if value.pointer.is_empty() { "(the root)" } else { &value.pointer },
            theme::code(),
            colors(ui).accent,
        ))
        .wrap(),
    );
    ui.horizontal(|ui| {
        for (label, text) in [("Copy value", &value.text), ("Copy pointer", &value.pointer)] {
            if ui.button(label).clicked() {
                ui.copy_text(text.clone());
            }
        }
    });
    long_text(ui, &value.text);
}

fn long_text(ui: &mut Ui, text: &str) {
    let shown: Vec<_> =
        clipped(text, MOST_READ).lines().map(|line| printable(&line.replace('\t', "  ")).into_owned()).collect();
    let font = if text.starts_with(['{', '[']) { theme::code() } else { theme::body() };
    ui.add(Label::new(egui::RichText::new(shown.join("\n")).font(font)).wrap().selectable(true));
}

fn about_tool(ui: &mut Ui, inspection: &Inspection) {
    let (conversion, tool) = (&inspection.conversion, inspection.conversion.tool());
    ui.title(&printable(&clipped(tool.name(), 200)));
    ui.quiet(&printable(&format!(
        "From {}{}",
        tool.source().name(),
        tool.namespace().map(|name| format!(", in the namespace `{name}`")).unwrap_or_default()
    )));
    long_text(ui, tool.description().unwrap_or("It has no description."));
    for step in conversion.restore_steps().iter().take(20) {
        ui.marked(Mark::Changed, &format!("To restore a call, {}.", printable(step)));
    }
}
