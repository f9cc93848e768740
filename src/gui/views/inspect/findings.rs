//! Under the diff: the findings by cause, a call to try, and in a narrow window the changes.

use egui::{Align, Layout, Response, Ui, vec2};

use super::terms::Terms;
use super::{call, changes};
use crate::gui::state::derived::Shared;
use crate::gui::state::inspect::causes::{CauseRow, Causes};
use crate::gui::state::inspect::inspection::Inspection;
use crate::gui::state::inspect::{Inspect, Tab};
use crate::gui::state::scene::Scene;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::diff_row::Noted;
use crate::gui::widgets::outline::{self, Fold, Rows};
use crate::gui::widgets::paint;
use crate::gui::widgets::text::{plain, prose};
use crate::gui::widgets::theme::{self, GAP, INDENT, colors};
use crate::text::{clipped, printable};

/// Where the text starts, behind the mark.
const TEXT_LEFT: f32 = 38.0;
/// Above and below the text of a row.
const PADDING: f32 = 7.0;
/// A headline may quote users' text of any length. The details have the rest.
const MOST_HEADLINE_CHARACTERS: usize = 300;

pub fn show(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    inspection: &Shared<Inspection>,
    inspect: &mut Inspect,
    has_changes_tab: bool,
) {
    if !has_changes_tab {
        inspect.tab = Tab::Findings;
    }
    ui.strip("tabs", 7.0, Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        tabs(ui, inspect, has_changes_tab, Terms::of(inspection));
        if inspect.tab == Tab::Changes && !inspect.call.is_open() {
            let stepper = |ui: &mut Ui| changes::stepper(ui, scene, inspection, &inspect.selection);
            ui.with_layout(Layout::right_to_left(Align::Center), stepper);
        }
    });
    if inspect.call.is_open() {
        inspect.call.refresh(scene.workers, inspection);
        call::arguments(ui, &mut inspect.call);
        // What was just typed need not wait for another frame.
        inspect.call.refresh(scene.workers, inspection);
    } else if inspect.tab == Tab::Changes {
        changes::tree(ui, inspection, &mut inspect.selection);
    } else if inspection.findings.is_empty() {
        ui.empty_state("No findings: it is sent as it is written.");
    } else if let Some(picked) = outline::show(ui, "Findings", &inspection.causes, &mut inspect.selection.causes) {
        inspect.selection.select_cause_row(inspection, picked.row);
    }
}

fn tabs(ui: &mut Ui, inspect: &mut Inspect, has_changes_tab: bool, terms: &Terms) {
    for (name, tab) in [("Findings", Tab::Findings), ("Changes", Tab::Changes)] {
        let is_offered = tab == Tab::Findings || has_changes_tab;
        if is_offered && ui.quiet_button(name, inspect.tab == tab && !inspect.call.is_open()).clicked() {
            inspect.tab = tab;
            inspect.call.close();
        }
    }
    if ui.quiet_button(&format!("Try {}", terms.a_call), inspect.call.is_open()).clicked() {
        inspect.call.open();
    }
}

impl Rows for Causes {
    type Row = CauseRow;
    type Laid = Noted;
    const LEAST_HEIGHT: f32 = 30.0;

    fn rows(&self) -> &[CauseRow] {
        &self.rows
    }

    fn lay_out(&self, ui: &Ui, row: &CauseRow, fold: Fold, width: f32) -> Noted {
        let colors = colors(ui);
        let text = format!("{}{}", fold.lead(), printable(&clipped(&row.text, MOST_HEADLINE_CHARACTERS)));
        let text = prose(&text, if row.is_quiet { colors.quiet } else { colors.text });
        let place = plain(&row.place, theme::code(), colors.quiet);
        Noted::new(ui, text, Some(place), (TEXT_LEFT + INDENT * row.depth as f32..=width - GAP).into()).padded(PADDING)
    }

    fn paint(&self, ui: &Ui, row: &CauseRow, laid: Noted, response: &Response, is_selected: bool) {
        paint::background(ui, response, is_selected);
        paint::rule_under(ui, response.rect);
        if let Some(mark) = row.mark {
            let center = vec2(TEXT_LEFT / 2.0 + INDENT * row.depth as f32, Self::LEAST_HEIGHT / 2.0);
            paint::mark(ui, response.rect.min + center, mark.into());
        }
        laid.paint(ui, response.rect.min);
    }

    fn name(&self, row: &CauseRow) -> String {
        let text = row.text.replace('`', "");
        if row.place.is_empty() { text } else { format!("{text}, at {}", row.place) }
    }
}
