//! The table of tools by targets: its columns, headings, keys and totals.

use egui::{Align, Rect, Response, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use egui_extras::{Column, TableBuilder, TableRow};

use super::cells::Cells;
use crate::gui::state::action::Action;
use crate::gui::state::document::Document;
use crate::gui::state::overview::Overview;
use crate::gui::state::scene::Scene;
use crate::gui::state::tools::{Order, ToolList};
use crate::gui::widgets::list::List;
use crate::gui::widgets::text::plain;
use crate::gui::widgets::theme::{self, GAP, colors};
use crate::gui::widgets::{input, paint};

const ROW: f32 = 32.0;
const HEADER: f32 = 46.0;
const SIZE_COLUMN: f32 = 72.0;

/// The height at which all these tools and the totals are in view.
pub fn height(tools: usize) -> f32 {
    HEADER + ROW * (tools + 1) as f32 + 14.0
}

#[derive(Clone, Copy)]
struct Widths {
    name: f32,
    target: f32,
}

impl Widths {
    fn sharing(room: f32, targets: usize) -> Self {
        let name = (room * 0.16).clamp(150.0, 340.0);
        Self { name, target: ((room - name - SIZE_COLUMN) / targets as f32).clamp(76.0, 170.0) }
    }
}

pub fn show(
    ui: &mut Ui,
    scene: &mut Scene<'_>,
    document: &Document,
    cells: &Cells<'_>,
    overview: &mut Overview,
    tools: &mut ToolList,
) {
    let outer = ui.available_rect_before_wrap();
    let columns = cells.columns();
    let id = ui.scope_id().with("matrix");
    let list =
        List { cursor: tools.row_of(document.selected), ..List::new("Tools by targets", tools.visible.len(), ROW) };
    let keys = list.keyboard(ui, id, outer);
    overview.column = overview.column.saturating_add_signed(keys.sideways).min(columns - 1);
    if let Some(position) = keys.picked {
        scene.ask(Action::SelectTool(tools.visible[position]));
    }
    if keys.activated {
        let target = Some(cells.target(overview.column).clone());
        scene.ask(Action::Reveal { tool: document.selected, target, origin: None });
    }
    let has_focus = input::has_focus(ui, id);

    let widths = Widths::sharing(outer.width(), columns);
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        let mut table = TableBuilder::new(ui)
            .cell_margin(0)
            .min_scrolled_height(0.0)
            .max_scroll_height((outer.height() - HEADER - ROW - 6.0).max(ROW))
            .auto_shrink(true)
            .animate_scrolling(false)
            .column(Column::exact(widths.name))
            .columns(Column::exact(widths.target), columns)
            .column(Column::exact(SIZE_COLUMN));
        if let Some(position) = keys.picked {
            table = table.scroll_to_row(position, None);
        }
        let table = table.header(HEADER, |row| headings(row, cells, &mut tools.filter.order));
        table.body(|body| {
            body.rows(ROW, tools.visible.len(), |row| {
                let tool = tools.visible[row.index()];
                let focused_column = (has_focus && tool == document.selected).then_some(overview.column);
                tool_row(row, scene, cells, tool, focused_column);
            });
        });
        totals(ui, cells, widths);
    });
}

fn tool_row(
    mut row: TableRow<'_, '_>,
    scene: &mut Scene<'_>,
    cells: &Cells<'_>,
    tool: usize,
    focused_column: Option<usize>,
) {
    row.col(|ui| {
        if cells.name(ui, tool).clicked() {
            scene.ask(Action::Reveal { tool, target: None, origin: None });
        }
    });
    for column in 0..cells.columns() {
        row.col(|ui| {
            if cells.on_target(ui, tool, column, focused_column == Some(column)).clicked() {
                scene.ask(Action::Reveal { tool, target: Some(cells.target(column).clone()), origin: None });
            }
        });
    }
    row.col(|ui| cells.size_as_written(ui, tool));
}

fn headings(mut row: TableRow<'_, '_>, cells: &Cells<'_>, order: &mut Order) {
    row.col(|ui| sorting_heading(ui, "Tool", Order::Name, order));
    for target in cells.survey.matrix.targets() {
        row.col(|ui| sorting_heading(ui, target.title(), Order::Target(target.clone()), order));
    }
    row.col(|ui| heading(ui, ui.max_rect(), "Tokens (estimate)", Align::Center, colors(ui).quiet));
}

/// A click sorts by this column, and another goes back to the input's order.
fn sorting_heading(ui: &mut Ui, title: &str, own: Order, order: &mut Order) {
    let (align, hint) =
        if own == Order::Name { (Align::LEFT, "Sort by name") } else { (Align::Center, "Sort with the worst first") };
    let rect = ui.max_rect();
    let is_sorted = *order == own;
    let response = ui.allocate_rect(rect, Sense::click()).on_hover_text(hint);
    response.widget_info(|| WidgetInfo::selected(Role::ColumnHeader, true, is_sorted, format!("Sort by {title}")));
    heading(ui, rect, title, align, heading_color(ui, &response, is_sorted));
    if response.clicked() {
        *order = if is_sorted { Order::Input } else { own };
    }
}

fn heading_color(ui: &Ui, response: &Response, is_sorted: bool) -> egui::Color32 {
    if is_sorted || response.has_focus() {
        colors(ui).accent
    } else if response.hovered() {
        colors(ui).text
    } else {
        colors(ui).quiet
    }
}

fn heading(ui: &Ui, rect: Rect, title: &str, align: Align, color: egui::Color32) {
    let mut job = plain(title, theme::caption(), color);
    job.wrap.max_width = rect.width() - 4.0;
    job.wrap.max_rows = 2;
    job.halign = align;
    let galley = ui.painter().layout_job(job);
    let x = if align == Align::LEFT { rect.left() + GAP } else { rect.center().x };
    ui.painter().galley(pos2(x, rect.center().y - galley.size().y / 2.0), galley, color);
    paint::rule_under(ui, rect);
}

fn totals(ui: &mut Ui, cells: &Cells<'_>, widths: Widths) {
    let color = colors(ui).quiet;
    let targets_end = widths.name + widths.target * cells.columns() as f32;
    let (row, _) = ui.allocate_exact_size(vec2(targets_end + SIZE_COLUMN, ROW), Sense::hover());
    let place = |left: f32, width: f32| Rect::from_min_size(row.min + vec2(left, 0.0), vec2(width, ROW));
    paint::line(ui, place(GAP, widths.name - GAP), plain(cells.totals_title(), theme::body(), color));
    for column in 0..cells.columns() {
        let left = widths.name + widths.target * column as f32;
        paint::centered(ui, place(left, widths.target), plain(&cells.total(column), theme::caption(), color));
    }
    paint::centered(ui, place(targets_end, SIZE_COLUMN), plain(&cells.total_as_written(), theme::caption(), color));
}
