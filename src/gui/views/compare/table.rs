//! By argument: one row for each argument, with what each column receives for it and every change on the way.

use egui::text::LayoutJob;
use egui::{FontId, Pos2, Rangef, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use crate::Effect;
use crate::diff::aligned::{self, Received, TableRow};
use crate::diff::{Difference, Tone};
use crate::gui::state::action::Action;
use crate::gui::state::compare::Compare;
use crate::gui::state::document::Document;
use crate::gui::state::scene::Scene;
use crate::gui::state::sheet::Sheet;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::diff_row::{Noted, change_name, change_note, change_text};
use crate::gui::widgets::outline::{self, Fold, Rows};
use crate::gui::widgets::paint;
use crate::gui::widgets::text::{plain, prose};
use crate::gui::widgets::theme::{self, INDENT, colors};
use crate::gui::widgets::wrapped::Laid;
use crate::text::{grouped, printable};

/// Six fit the smallest window: the input, the usual targets and another version.
const LEAST_COLUMN: f32 = 108.0;
/// In a narrower column, a change that keeps the meaning goes without its note.
const ROOMY_COLUMN: f32 = 230.0;
/// Around the text of a cell.
const MARGIN: f32 = 7.0;
/// Above and below each of a cell's entries.
const PADDING: f32 = 1.5;
/// The room of a heading's mark.
const MARK_WIDTH: f32 = 16.0;
/// The part of the first column that indentation may take.
const INDENT_SHARE: f32 = 0.25;
/// A cell is laid out whole in every frame. Inspect lists any number.
const MOST_CHANGES_IN_A_CELL: usize = 40;

fn cell_font() -> FontId {
    FontId::monospace(11.5)
}

pub fn least_width(sheet: &Sheet) -> f32 {
    (1 + sheet.columns.len()) as f32 * LEAST_COLUMN
}

/// The argument's column and then the sheet's, all of one width.
struct Columns<'s> {
    sheet: &'s Sheet,
    left: f32,
    width: f32,
}

/// Entries one under the other, each with its tint.
#[derive(Default)]
struct Cell {
    entries: Vec<(Noted, Option<Tone>)>,
}

impl Cell {
    fn height(&self) -> f32 {
        self.entries.iter().map(|(entry, _)| entry.height()).sum::<f32>() + 2.0 * MARGIN
    }

    fn add(&mut self, ui: &Ui, text: LayoutJob, span: Rangef) {
        self.entries.push((Noted::new(ui, text, None, span).padded(PADDING), None));
    }

    fn add_change(&mut self, entry: Noted, tone: Tone) {
        self.entries.push((entry.padded(PADDING), Some(tone)));
    }

    fn paint(self, ui: &Ui, rect: Rect) {
        let mut corner = rect.min + vec2(0.0, MARGIN);
        for (entry, tone) in self.entries {
            let place = Rect::from_min_size(corner, vec2(rect.width(), entry.height()));
            if let Some(tone) = tone {
                ui.painter().rect_filled(
                    place.shrink2(vec2(MARGIN / 2.0, 0.0)),
                    0.0,
                    colors(ui).wash(colors(ui).tone(tone)),
                );
            }
            entry.paint(ui, corner);
            corner = place.left_bottom();
        }
    }
}

struct Cells(Vec<Cell>);

impl Laid for Cells {
    fn height(&self) -> f32 {
        self.0.iter().map(Cell::height).fold(0.0, f32::max)
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, sheet: &Sheet, compare: &mut Compare) {
    let width = ui.available_width() / (1 + sheet.columns.len()) as f32;
    let columns = Columns { sheet, left: ui.max_rect().left(), width };
    columns.header(ui);
    compare.table.show_only_differences(compare.only_differences);
    if compare.table.shown(&sheet.rows).is_empty() {
        ui.empty_state("No column changes it.");
        return;
    }
    let Some(picked) = outline::show(ui, "Arguments", &columns, &mut compare.table) else { return };
    let row = &sheet.rows[picked.row];
    let column = match picked.pointer {
        _ if row.cells.is_empty() => None,
        Some(pointer) => columns.column_at(pointer),
        None if picked.is_activated => Some(row.cells.iter().position(|cell| !cell.changes.is_empty()).unwrap_or(0)),
        None => None,
    };
    if let Some(target) = column.and_then(|column| sheet.columns.get(column)?.target.clone()) {
        scene.ask(Action::Reveal { tool: document.selected, target: Some(target), origin: row.origin });
    }
}

impl Columns<'_> {
    /// The position among the sheet's columns.
    fn column_at(&self, pointer: Pos2) -> Option<usize> {
        (((pointer.x - self.left) / self.width) as usize).checked_sub(1)
    }

    /// The room for text in a cell, behind `indent`.
    fn span(&self, indent: f32) -> Rangef {
        Rangef::new(MARGIN + indent, self.width - MARGIN)
    }

    fn place(&self, row: Rect, position: usize) -> Rect {
        let left = (row.left() + self.width * position as f32).round();
        Rect::from_x_y_ranges(left..=(left + self.width).round(), row.y_range())
    }

    fn paint_cells(&self, ui: &Ui, row: Rect, cells: Cells) {
        for (position, cell) in cells.0.into_iter().enumerate() {
            cell.paint(ui, self.place(row, position));
        }
        paint::rule_under(ui, row);
    }

    fn header(&self, ui: &mut Ui) {
        let colors = colors(ui);
        let heading = |title: &str, below: &str, indent| {
            let mut cell = Cell::default();
            cell.add(ui, plain(title, theme::strong(13.0), colors.text), self.span(indent));
            cell.add(ui, plain(below, theme::small(), colors.quiet), self.span(indent));
            cell
        };
        let mut cells = Cells(vec![heading("Your schema", "as written", 0.0)]);
        cells.0.extend(self.sheet.columns.iter().map(|column| heading(&column.title, &column.outcome, MARK_WIDTH)));

        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), cells.height().ceil()), Sense::hover());
        self.paint_cells(ui, rect, cells);
        for (position, column) in self.sheet.columns.iter().enumerate() {
            paint::mark(ui, self.place(rect, 1 + position).min + vec2(MARGIN + 5.0, MARGIN + 10.0), column.sign);
        }
        response.widget_info(|| {
            let names: Vec<_> =
                self.sheet.columns.iter().map(|one| format!("{}: {}", one.title, one.outcome)).collect();
            WidgetInfo::labeled(Role::Row, true, names.join("; "))
        });
    }

    fn differences<'c>(&'c self, received: &'c Received) -> impl Iterator<Item = &'c Difference> {
        received.differences.iter().filter_map(|position| self.sheet.comparison.as_ref()?.findings.get(*position))
    }

    fn cell(&self, ui: &Ui, row: &TableRow, received: &Received) -> Cell {
        let (colors, span) = (colors(ui), self.span(0.0));
        let mut cell = Cell::default();
        let color =
            if received.summary.as_ref().is_none_or(|own| *own == row.summary) { colors.quiet } else { colors.text };
        cell.add(ui, plain(summary(row, received), cell_font(), color), span);
        for change in received.changes.iter().take(MOST_CHANGES_IN_A_CELL) {
            let is_noted =
                change.tone() > Tone::Rewritten || change.role == aligned::Role::Kept || self.width >= ROOMY_COLUMN;
            let note = is_noted.then(|| change_note(change, colors));
            cell.add_change(Noted::new(ui, change_text(change, cell_font(), colors), note, span), change.tone());
        }
        for difference in self.differences(received).take(MOST_CHANGES_IN_A_CELL) {
            let tone = if difference.effect == Some(Effect::None) { Tone::Rewritten } else { Tone::Changed };
            cell.add_change(Noted::new(ui, prose(&printable(&difference.message), colors.text), None, span), tone);
        }
        let unlisted = (received.changes.len() + received.differences.len()).saturating_sub(MOST_CHANGES_IN_A_CELL);
        if unlisted > 0 {
            cell.add(ui, plain(&format!("and {} more", grouped(unlisted)), theme::small(), colors.quiet), span);
        }
        cell
    }
}

/// What arrives. A path that no schema of its own declares has nothing to say.
fn summary<'r>(row: &TableRow, received: &'r Received) -> &'r str {
    received.summary.as_deref().unwrap_or(if row.summary.is_empty() { "" } else { "not sent" })
}

impl Rows for Columns<'_> {
    type Row = TableRow;
    type Laid = Cells;
    const LEAST_HEIGHT: f32 = 32.0;

    fn rows(&self) -> &[TableRow] {
        &self.sheet.rows
    }

    fn lay_out(&self, ui: &Ui, row: &TableRow, fold: Fold, width: f32) -> Cells {
        let colors = colors(ui);
        let span = self.span((INDENT * row.depth as f32).min(self.width * INDENT_SHARE));
        let mut own = Cell::default();
        if row.cells.is_empty() {
            let label = plain(&format!("{}{}", fold.lead(), row.name), theme::body(), colors.quiet);
            own.add(ui, label, Rangef::new(span.min, width - MARGIN));
            return Cells(vec![own]);
        }
        let font = if row.origin.is_none() && row.depth == 0 { theme::body() } else { theme::code() };
        own.add(ui, plain(&format!("{}{}", fold.lead(), row.name), font, colors.text), span);
        own.add(ui, plain(&row.summary, cell_font(), colors.quiet), span);
        Cells([own].into_iter().chain(row.cells.iter().map(|received| self.cell(ui, row, received))).collect())
    }

    fn paint(&self, ui: &Ui, _: &TableRow, laid: Cells, response: &Response, is_selected: bool) {
        paint::background(ui, response, is_selected);
        self.paint_cells(ui, response.rect, laid);
    }

    fn name(&self, row: &TableRow) -> String {
        let cell = |received: &Received| {
            let changes = received.changes.iter().take(MOST_CHANGES_IN_A_CELL).map(change_name);
            [summary(row, received).to_owned()].into_iter().chain(changes).collect::<Vec<_>>().join(" ")
        };
        format!("{}: {}", row.name, row.cells.iter().map(cell).collect::<Vec<_>>().join("; "))
    }

    /// The other columns, and Enter, open Inspect.
    fn folds_on(&self, row: &TableRow, pointer: Option<Pos2>) -> bool {
        row.cells.is_empty() || pointer.is_some_and(|pointer| self.column_at(pointer).is_none())
    }
}
