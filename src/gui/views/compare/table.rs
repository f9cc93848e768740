//! By argument: one row for each argument, and what each column does to it.

use egui::{Align2, Color32, Rect, Sense, Ui, pos2, vec2};

use crate::diff::Outcome;
use crate::gui::mark::Mark;
use crate::gui::state::action::Action;
use crate::gui::state::compare::Compare;
use crate::gui::state::document::Document;
use crate::gui::state::scene::Scene;
use crate::gui::state::sheet::Sheet;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::list::List;
use crate::gui::widgets::paint;
use crate::gui::widgets::text::plain;
use crate::gui::widgets::theme::{self, Colors, GAP, INDENT, colors};

const ROW: f32 = 32.0;
const HEADER: f32 = 42.0;
const LEAST_COLUMN: f32 = 130.0;
/// The columns before those of the targets.
const LEADING: [&str; 2] = ["Argument", "Your schema"];

fn column_count(sheet: &Sheet) -> usize {
    LEADING.len() + sheet.columns.len() + usize::from(sheet.request.is_some())
}

pub fn least_width(sheet: &Sheet) -> f32 {
    column_count(sheet) as f32 * LEAST_COLUMN
}

/// Columns of one width.
#[derive(Clone, Copy)]
struct Columns {
    width: f32,
}

impl Columns {
    fn place(self, row: Rect, column: usize) -> Rect {
        let left = row.left() + self.width * column as f32 + GAP;
        Rect::from_min_size(pos2(left, row.top()), vec2(self.width - GAP - 2.0, row.height()))
    }

    /// The position among the targets of the column at `x`.
    fn target_at(self, row: Rect, x: f32) -> Option<usize> {
        let column = ((x - row.left()) / self.width) as usize;
        column.checked_sub(LEADING.len())
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, sheet: &Sheet, compare: &mut Compare) {
    let columns = Columns { width: ui.available_width() / column_count(sheet) as f32 };
    header(ui, sheet, columns);
    let only_differences = compare.only_differences;
    let count = if only_differences { sheet.differing.len() } else { sheet.rows.len() };
    if count == 0 {
        ui.empty_state(if only_differences { "No column changes this tool." } else { "This tool has no arguments." });
        return;
    }
    let index_of = |position: usize| if only_differences { sheet.differing[position] } else { position };
    let mut open = |index: usize, target: usize| {
        if let Some(column) = sheet.columns.get(target) {
            let target = Some(column.conversion.target().clone());
            scene.ask(Action::Reveal { tool: document.selected, target, origin: Some(sheet.rows[index].origin) });
        }
    };

    let list = List { cursor: compare.cursor, ..List::new("Arguments", count, ROW) };
    let events = list.show(ui, |ui, position, response| {
        if response.clicked()
            && let Some(pointer) = response.interact_pointer_pos()
            && let Some(target) = columns.target_at(response.rect, pointer.x)
        {
            open(index_of(position), target);
        }
        paint::background(ui, response, compare.cursor == Some(position));
        row(ui, response.rect, columns, sheet, index_of(position))
    });
    if events.activated
        && let Some(position) = compare.cursor
        && position < count
    {
        let index = index_of(position);
        let first_that_changes = sheet.rows[index].cells.iter().position(Option::is_some);
        open(index, first_that_changes.unwrap_or(0));
    }
    if events.picked.is_some() {
        compare.cursor = events.picked;
    }
}

fn header(ui: &mut Ui, sheet: &Sheet, columns: Columns) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEADER), Sense::hover());
    for (position, title) in LEADING.into_iter().enumerate() {
        paint::line(ui, columns.place(rect, position), plain(title, theme::body(), colors(ui).quiet));
    }
    for (position, column) in sheet.columns.iter().enumerate() {
        let conversion = &column.conversion;
        let place = columns.place(rect, LEADING.len() + position);
        heading(ui, place, conversion.verdict().into(), conversion.target().title(), &column.outcome());
    }
    if let Some(request) = &sheet.request {
        let verdict = request.comparison.verdict;
        heading(ui, columns.place(rect, column_count(sheet) - 1), verdict.into(), "Request", &verdict.to_string());
    }
    ui.painter().hline(rect.x_range(), rect.bottom(), colors(ui).rule());
}

fn heading(ui: &Ui, place: Rect, mark: Mark, name: &str, outcome: &str) {
    let upper = place.translate(vec2(0.0, -7.0));
    let lower = place.translate(vec2(0.0, 9.0));
    paint::mark(ui, paint::along(upper, 5.0), mark);
    paint::line(ui, paint::after(upper, 16.0), plain(name, theme::body(), colors(ui).text));
    paint::line(ui, paint::after(lower, 16.0), plain(outcome, theme::small(), colors(ui).quiet));
}

/// What one column does to one argument.
struct Entry {
    words: String,
    /// The colour of its badge; `None` where nothing changes.
    color: Option<Color32>,
}

impl Entry {
    fn quiet(words: &str) -> Self {
        Self { words: words.to_owned(), color: None }
    }
}

fn entries(sheet: &Sheet, index: usize, colors: &Colors) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (tag, column) in sheet.rows[index].cells.iter().zip(&sheet.columns) {
        entries.push(match tag {
            Some(tag) => Entry { words: tag.rule.label.to_owned(), color: Some(colors.tone(tag.tone)) },
            None if column.is_rejected() => Entry::quiet("not sent"),
            None => Entry::quiet("kept"),
        });
    }
    if let Some(request) = &sheet.request {
        entries.push(match request.effects.get(&index) {
            Some(Some(effect)) => Entry { words: effect.to_string(), color: Some(colors.changed) },
            Some(None) => Entry { words: "cannot tell".into(), color: Some(colors.changed) },
            None if request.comparison.verdict == Outcome::Removed => Entry::quiet("not sent"),
            None => Entry::quiet(""),
        });
    }
    entries
}

fn row(ui: &Ui, rect: Rect, columns: Columns, sheet: &Sheet, index: usize) -> String {
    let colors = colors(ui);
    let row = &sheet.rows[index];
    paint::rule_under(ui, rect);
    let indent = (INDENT * row.depth as f32).min(columns.width / 2.0);
    let name_color = if row.is_keyword { colors.quiet } else { colors.text };
    paint::line(ui, paint::after(columns.place(rect, 0), indent), plain(&row.name, theme::code(), name_color));
    paint::line(ui, columns.place(rect, 1), plain(&row.summary, theme::code(), colors.text));

    let mut all_words = Vec::new();
    for (position, Entry { words, color }) in entries(sheet, index, colors).into_iter().enumerate() {
        let place = columns.place(rect, LEADING.len() + position);
        match color {
            Some(color) => paint::badge(ui, place, Align2::LEFT_CENTER, None, &words, color),
            None => paint::line(ui, place, plain(&words, theme::body(), colors.quiet)),
        }
        all_words.push(words);
    }
    format!("{}: {}", row.name, all_words.join(", "))
}
