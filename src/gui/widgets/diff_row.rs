//! The tree of changes, and one change as text.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, FontId, Galley, Pos2, Rangef, Rect, Response, Stroke, Ui, Vec2, vec2};

use super::outline::{Fold, Rows};
use super::text::plain;
use super::theme::{self, CODE_CHARACTER, Colors, DIFF_ROW, GAP, colors};
use super::wrapped::{Laid, wrap};
use super::{paint, syntax};
use crate::diff::Tone;
use crate::diff::aligned::{Change, ChangeTree, Item, TreeRow};

/// One level of the tree.
const INDENT: f32 = 10.0;
/// The part of a row that indentation may take.
const INDENT_SHARE: f32 = 0.3;
/// The room of a row's sign, which wrapped text hangs by.
pub const HANG: f32 = 2.0 * CODE_CHARACTER;
/// Above and below the text of a row.
const PADDING: f32 = 3.5;

/// The sign and the text, with what is gone struck out and what is new marked.
pub fn change_text(change: &Change, font: FontId, colors: &Colors) -> LayoutJob {
    // The sign never wraps away from its text.
    let lead = format!("{}\u{a0}", change.role.sign());
    let behind_lead = |bytes: &std::ops::Range<usize>| bytes.start + lead.len()..bytes.end + lead.len();
    let mut job = LayoutJob::simple_singleline(format!("{lead}{}", change.text), font, colors.text);
    syntax::restyle(&mut job, behind_lead(&change.struck), |format| {
        format.strikethrough = Stroke::new(1.0, colors.text)
    });
    syntax::highlight(&mut job, behind_lead(&change.marked), colors.emphasis(colors.tone(change.tone())));
    job
}

/// The finding behind a change, in its colour if it is grave.
pub fn change_note(change: &Change, colors: &Colors) -> LayoutJob {
    let color = if change.tone() >= Tone::Stripped { colors.tone(change.tone()) } else { colors.quiet };
    plain(if change.continues { "" } else { change.note() }, theme::small(), color)
}

/// "− encrypted: true, marker stripped".
pub fn change_name(change: &Change) -> String {
    let comma = if change.note().is_empty() { "" } else { ", " };
    format!("{} {}{comma}{}", change.role.sign(), change.text, change.note())
}

/// Text with a note at its right, which takes a row of its own where both do not fit.
pub struct Noted {
    text: Arc<Galley>,
    text_at: Vec2,
    note: Option<(Arc<Galley>, Vec2)>,
    padding: f32,
}

impl Noted {
    /// `span` is the room from the left of the row.
    pub fn new(ui: &Ui, text: LayoutJob, note: Option<LayoutJob>, span: Rangef) -> Self {
        // Only a sign or a fold's triangle stands out in front.
        let has_lead = text.text.chars().nth(1) == Some('\u{a0}');
        let text = wrap(ui, text, span.span(), if has_lead { HANG } else { 0.0 });
        let note = note.filter(|note| !note.is_empty()).map(|note| {
            let note = wrap(ui, note, span.span(), 0.0);
            let last_row = text.rows.last().map_or(Rect::ZERO, |row| row.rect());
            let fits_beside = last_row.right() + GAP + note.size().x <= span.span();
            let top = if fits_beside { last_row.center().y - note.size().y / 2.0 } else { text.size().y };
            let at = vec2(span.max - note.size().x, top);
            (note, at)
        });
        Self { text, text_at: vec2(span.min, 0.0), note, padding: PADDING }
    }

    pub fn padded(self, padding: f32) -> Self {
        Self { padding, ..self }
    }

    pub fn paint(self, ui: &Ui, corner: Pos2) {
        for (galley, at) in self.note.into_iter().chain([(self.text, self.text_at)]) {
            ui.painter().galley(corner + at + vec2(0.0, self.padding), galley, Color32::PLACEHOLDER);
        }
    }
}

impl Laid for Noted {
    fn height(&self) -> f32 {
        let bottom = self.note.iter().map(|(note, at)| at.y + note.size().y).fold(self.text.size().y, f32::max);
        bottom + 2.0 * self.padding
    }
}

impl Rows for ChangeTree {
    type Row = TreeRow;
    type Laid = Noted;
    const LEAST_HEIGHT: f32 = DIFF_ROW;

    fn rows(&self) -> &[TreeRow] {
        &self.rows
    }

    fn lay_out(&self, ui: &Ui, row: &TreeRow, fold: Fold, width: f32) -> Noted {
        let colors = colors(ui);
        let heading = |text: &str, color| plain(&format!("{}{text}", fold.lead()), theme::code(), color);
        let (text, note) = match &row.item {
            Item::Change(change) => (change_text(change, theme::code(), colors), Some(change_note(change, colors))),
            Item::Argument { path, .. } if fold != Fold::Leaf => (heading(path, colors.text), None),
            Item::Argument { path, .. } => (heading(path, colors.quiet), None),
            Item::Section(title) => (heading(title, colors.quiet), None),
            Item::Unchanged(count) => (heading(count, colors.quiet), None),
        };
        let left = GAP + (INDENT * row.depth as f32).min(width * INDENT_SHARE);
        Noted::new(ui, text, note, (left..=width - GAP).into())
    }

    fn paint(&self, ui: &Ui, row: &TreeRow, laid: Noted, response: &Response, is_selected: bool) {
        let tone = if let Item::Change(change) = &row.item { Some(change.tone()) } else { None };
        paint::toned_background(ui, response, tone, is_selected);
        laid.paint(ui, response.rect.min);
    }

    fn name(&self, row: &TreeRow) -> String {
        match &row.item {
            Item::Change(change) => change_name(change),
            Item::Argument { path, .. } => format!("Argument {path}"),
            Item::Section(title) => (*title).to_owned(),
            Item::Unchanged(count) => count.clone(),
        }
    }
}
