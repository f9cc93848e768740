//! What is selected, in full: a finding with its witness and evidence, a value, or the tool itself.

use egui::text::LayoutJob;
use egui::{Label, RichText, Ui};

use super::{call, ways_out};
use crate::gui::mark::Mark;
use crate::gui::state::action::Action;
use crate::gui::state::dialog::{Dialog, Explain};
use crate::gui::state::inspect::Inspect;
use crate::gui::state::inspect::details::Witness;
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::inspect::selection::Value;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::code::json_box;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::text::{append, append_prose, plain, prose};
use crate::gui::widgets::theme::{self, colors};
use crate::text::{clipped, printable};
use crate::{AsIs, Conversion, Effect, Finding, Side};

/// A value or a description is laid out whole in every frame.
const MOST_READ_CHARACTERS: usize = 20_000;
/// A validator's reason may quote the whole call, which is shown above it.
const MOST_REASON_CHARACTERS: usize = 160;
/// Keeps the description that follows the name in view.
const MOST_TITLE_CHARACTERS: usize = 200;
/// A tool may have a step for each of thousands of arguments.
const MOST_RESTORE_STEPS: usize = 20;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, inspect: &mut Inspect) {
    if inspect.call.is_open() {
        call::result(ui, &inspect.call);
        return;
    }
    if let Some(index) = inspect.selection.finding {
        about_finding(ui, scene, inspection, inspect, index);
    }
    if let Some(value) = &inspect.selection.value {
        about_value(ui, value);
    } else if inspect.selection.finding.is_none() {
        about_tool(ui, &inspection.conversion);
    }
}

fn about_finding(ui: &mut Ui, scene: &mut Scene<'_>, inspection: &Inspection, inspect: &mut Inspect, index: usize) {
    let Some(finding) = inspection.findings.get(index) else { return };
    let details = inspect.details();
    let witness = details.as_ref().and_then(|details| details.witness(index));
    ui.title(&consequence(finding, witness, inspection.conversion.target().title()));
    match witness {
        Some(witness) => about_witness(ui, witness),
        None => ui.say(&format!("{}.", printable(&finding.message))),
    }
    ui.horizontal_wrapped(|ui| {
        if let Some(witness) = witness
            && ui.button("Try this call").clicked()
        {
            inspect.call.open_with(witness.sent.clone());
        }
        if let Some(details) = &details
            && finding.effect.changes_meaning()
        {
            ways_out::show(ui, scene, details);
        }
        if ui.button("Explain").on_hover_text(finding.rule.id).clicked() {
            scene.ask(Action::Show(Dialog::Explain(Explain::new(finding.rule))));
        }
    });
    ui.add(Label::new(prose(&evidence(finding), colors(ui).quiet)).selectable(true));
}

fn consequence(finding: &Finding, witness: Option<&Witness>, target: &str) -> String {
    let tool_refuses = witness.is_some_and(|witness| witness.refused_by == Side::Tool);
    match finding.effect {
        Effect::Rejected => "This is why there is no declaration".to_owned(),
        Effect::None if finding.rule.fails_as_sent() => "The provider does not take this as it is sent".to_owned(),
        Effect::None if finding.rule.only_warns() => "A warning; it does not change the verdict".to_owned(),
        Effect::None => "The meaning is kept".to_owned(),
        effect if effect == Effect::Looser || tool_refuses => {
            format!("{target} may send a call that your tool refuses")
        }
        _ => format!("{target} cannot send a call that your tool takes"),
    }
}

fn about_witness(ui: &mut Ui, witness: &Witness) {
    let colors = colors(ui);
    json_box(ui, &witness.call);
    let (passes, fails) = match witness.refused_by {
        Side::Tool => ("the declaration sent", "your schema"),
        Side::Declaration => ("your schema", "the declaration sent"),
    };
    let reason = clipped(&witness.reason, MOST_REASON_CHARACTERS);
    let mut job = LayoutJob::default();
    append(&mut job, "Passes", theme::body(), colors.good);
    append_prose(&mut job, &format!(" {passes}. "), colors.text);
    append(&mut job, "Fails", theme::body(), colors.bad);
    append_prose(&mut job, &format!(" {fails}: {}.", printable(&reason)), colors.text);
    ui.label(job);
}

fn evidence(finding: &Finding) -> String {
    let risk = match finding.as_is {
        AsIs::Refused => "Sent as written, this fails. ",
        AsIs::AtRisk => "Sent as written, this may fail. ",
        AsIs::Accepted => "",
    };
    let citation = &finding.citation;
    format!("{risk}Evidence: {}, {} {}", citation.evidence, citation.source, citation.date)
}

fn about_value(ui: &mut Ui, value: &Value) {
    let place = if value.pointer.is_empty() { "(the root)" } else { &value.pointer };
    ui.add(Label::new(plain(place, theme::code(), colors(ui).accent)).wrap());
    ui.horizontal(|ui| {
        if ui.button("Copy value").clicked() {
            ui.copy_text(value.text.clone());
        }
        if ui.button("Copy pointer").clicked() {
            ui.copy_text(value.pointer.clone());
        }
    });
    long_text(ui, &value.text);
}

fn about_tool(ui: &mut Ui, conversion: &Conversion) {
    let tool = conversion.tool();
    ui.title(&printable(&clipped(tool.name(), MOST_TITLE_CHARACTERS)));
    let mut source = format!("From {}", tool.source().name());
    if let Some(namespace) = tool.namespace() {
        source += &format!(", in the namespace `{namespace}`");
    }
    ui.quiet(&printable(&source));
    long_text(ui, tool.description().unwrap_or("It has no description."));
    for step in conversion.restore_steps().iter().take(MOST_RESTORE_STEPS) {
        ui.marked(Mark::Changed, &format!("To restore a call, {}.", printable(step)));
    }
}

fn long_text(ui: &mut Ui, text: &str) {
    let shown = clipped(text, MOST_READ_CHARACTERS).replace('\t', "  ");
    let lines: Vec<_> = shown.lines().map(printable).collect();
    let font = if text.starts_with(['{', '[']) { theme::code() } else { theme::body() };
    ui.add(Label::new(RichText::new(lines.join("\n")).font(font)).wrap().selectable(true));
}
