//! As JSON: one pane for each column, with one selection across them.

use egui::Ui;
use egui_extras::{Size, StripBuilder};

use crate::diff::Row;
use crate::gui::code::{Code, Highlight};
use crate::gui::state::compare::Compare;
use crate::gui::state::sheet::Sheet;
use crate::gui::widgets::code::code_pane;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::diff_row::{Fold, diff_row};
use crate::gui::widgets::list::List;
use crate::gui::widgets::theme::{DIFF_ROW, colors};

const LEAST_PANE: f32 = 300.0;

struct Pane<'s> {
    title: String,
    code: &'s Code,
    /// Shown in place of the code.
    changes: Option<&'s [Row]>,
    /// The request is another document, so its nodes link to no others.
    is_linked: bool,
}

fn panes(sheet: &Sheet, only_differences: bool) -> Vec<Pane<'_>> {
    let mut panes = Vec::new();
    if !only_differences {
        panes.push(Pane { title: "Your schema".into(), code: &sheet.input, changes: None, is_linked: true });
    }
    for column in &sheet.columns {
        let title = format!("{}: {}", column.conversion.target().title(), column.outcome());
        let changes = if only_differences || column.is_rejected() { Some(&column.changes[..]) } else { None };
        panes.push(Pane { title, code: &column.code, changes, is_linked: true });
    }
    if let Some(request) = &sheet.request {
        let title = format!("Request: {}", request.comparison.verdict);
        panes.push(Pane { title, code: &request.code, changes: None, is_linked: false });
    }
    panes
}

pub fn least_width(sheet: &Sheet, compare: &Compare) -> f32 {
    panes(sheet, compare.only_differences).len() as f32 * LEAST_PANE
}

pub fn show(ui: &mut Ui, sheet: &Sheet, compare: &mut Compare) {
    let panes = panes(sheet, compare.only_differences);
    let highlights = &mut compare.highlights;
    highlights.resize(panes.len(), Highlight::default());
    StripBuilder::new(ui).sizes(Size::remainder(), panes.len()).clip(true).horizontal(|mut strip| {
        for (position, pane) in panes.iter().enumerate() {
            strip.cell(|ui| {
                if let Some(line) = show_pane(ui, pane, &mut highlights[position]) {
                    select(&panes, highlights, position, line);
                    // The panes to the left are drawn already.
                    ui.request_repaint();
                }
            });
        }
    });
}

/// Gives the line that was picked.
fn show_pane(ui: &mut Ui, pane: &Pane<'_>, highlight: &mut Highlight) -> Option<usize> {
    let rect = ui.max_rect();
    ui.painter().vline(rect.right() - 0.5, rect.y_range(), colors(ui).rule());
    ui.pane_title(&pane.title);
    match pane.changes {
        None => return code_pane(ui, &pane.title, pane.code, highlight),
        Some([]) => ui.empty_state("Nothing changes."),
        Some(rows) => {
            let list = List::new(&pane.title, rows.len(), DIFF_ROW);
            list.show(ui, |ui, index, response| diff_row(ui, response, &rows[index], Fold::Leaf, false));
        }
    }
    None
}

fn select(panes: &[Pane<'_>], highlights: &mut [Highlight], picked: usize, line: usize) {
    let origins = panes[picked].code.listing.origins(line);
    for (pane, highlight) in panes.iter().zip(highlights.iter_mut()) {
        *highlight = if pane.is_linked && panes[picked].is_linked {
            Highlight::of(pane.code.listing.lines_of(&origins))
        } else {
            Highlight::default()
        };
    }
    highlights[picked].cursor = Some(line);
    highlights[picked].reveal = None;
}
