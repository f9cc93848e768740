//! Find an error: paste a provider's text, and land on the tool, the line, the rule and the fix.

use egui::{Frame, RichText, ScrollArea, Stroke, TextEdit, Ui};

use super::{Then, focus_once, footer};
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::document::Document;
use crate::gui::jobs::Derived;
use crate::gui::theme::{self, colors};
use crate::gui::widgets::{Mark, Widgets};
use crate::locate::{Confidence, Located, Match, locate};
use crate::text::{clipped, printable};

const MOST_SHOWN: usize = 20;

#[derive(Default)]
pub struct FindError {
    text: String,
    has_focused: bool,
    located: Derived<(String, u64), Located>,
}

impl FindError {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, height: f32) -> Then {
        ui.heading("Find an error");
        ScrollArea::vertical().id_salt("error").max_height(96.0).show(ui, |ui| {
            let field = TextEdit::multiline(&mut self.text)
                .font(theme::code())
                .hint_text("Paste the provider's error, however it is wrapped or escaped");
            let response =
                ui.add(field.desired_width(f32::INFINITY).desired_rows(4).margin(8)).accessible_name("Error text");
            focus_once(&mut self.has_focused, &response);
        });
        let located = self.located.update(scene.workers, (self.text.clone(), document.revision), || {
            let (catalog, text, known) = (document.catalog.clone(), self.text.clone(), scene.known.clone());
            move |_| if text.trim().is_empty() { Located::default() } else { locate(&catalog, &text, &known) }
        });
        let mut chosen = None;
        let results = (height - 200.0).clamp(80.0, 400.0);
        ScrollArea::vertical()
            .id_salt("matches")
            .max_height(results)
            .min_scrolled_height(results)
            .auto_shrink(false)
            .show(ui, |ui| {
                for note in located.iter().flat_map(|located| &located.notes) {
                    ui.quiet(&printable(note));
                }
                chosen = located
                    .iter()
                    .flat_map(|located| &located.matches)
                    .take(MOST_SHOWN)
                    .filter(|found| card(ui, found))
                    .last();
            });
        scene.actions.extend(
            chosen.map(|found| Action::Reveal(found.index, scene.known.get(&found.target).ok(), Some(found.origin))),
        );
        footer(ui, "Close", |_| Then::close_if(chosen.is_some()))
    }
}

/// Says whether the match was chosen.
fn card(ui: &mut Ui, found: &Match) -> bool {
    let colors = colors(ui);
    let frame = Frame::new()
        .fill(colors.canvas)
        .stroke(Stroke::new(1.0, colors.line))
        .corner_radius(theme::RADIUS)
        .inner_margin(10);
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        let name = printable(&clipped(&found.tool, 60)).into_owned();
        let head = ui.horizontal(|ui| {
            ui.mark([Mark::Unknown, Mark::Changed, Mark::Bad][found.confidence as usize]);
            let label = format!("Show {name}, line {}", found.line);
            let button = if found.confidence == Confidence::High { ui.primary(&label, true) } else { ui.button(label) };
            ui.add(egui::Label::new(RichText::new(printable(&found.pointer)).monospace()).truncate());
            button.clicked()
        });
        found.fix.iter().for_each(|fix| {
            drop(ui.say(&format!("{} (`{}`).", printable(fix), found.rule.unwrap_or_default()), colors.text))
        });
        ui.quiet(&format!("Confidence is {}: {}.", found.confidence, found.reasons.join("; ")));
        head.inner
    });
    shown.inner
}
