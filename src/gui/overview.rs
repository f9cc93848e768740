//! Overview: tools by targets, with totals, and the findings grouped by rule.

use std::sync::Arc;

use egui::{
    Align, Align2, CentralPanel, ComboBox, Frame, Layout, Panel, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo,
    pos2, vec2,
};
use egui_extras::{Column, TableBuilder};

use super::actions::Action;
use super::app::{Scene, Survey};
use super::bars::request_finding;
use super::document::Document;
use super::jobs::Derived;
use super::list::{List, keyboard};
use super::theme::{self, GAP, LIST_ROW, colors};
use super::tools::{Filter, Order, ToolList};
use super::widgets::{Mark, Widgets, append, bar_frame, plain};
use crate::report::{Cell, Size, wording};
use crate::text::{bytes, counted, grouped};
use crate::{AsIs, Effect, Target, Verdict};

const ROW: f32 = 32.0;
const HEADER: f32 = 46.0;
const LEAST_COLUMN: f32 = 76.0;
const SIZE_COLUMN: f32 = 72.0;

/// For each column, and first for the input: each tool's size, and their sum.
type Sizes = Vec<(Vec<Size>, Size)>;

#[derive(Default)]
pub struct Overview {
    shows_sizes: bool,
    /// Keyed by the survey's address, which the value keeps alive.
    sizes: Derived<(usize, bool), (Arc<Survey>, Sizes)>,
    column: usize,
}

impl Overview {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, tools: &mut ToolList) {
        let Some(survey) = scene.survey.clone() else { return ui.empty_state("The tools are being converted.") };
        Panel::top("overview")
            .resizable(false)
            .frame(bar_frame(colors(ui).canvas, 10))
            .show(ui, |ui| self.header(ui, &survey, tools));
        tools.refresh(scene, document, None);
        let (shared, all) = (survey.clone(), self.shows_sizes);
        let sizes = self.sizes.update(scene.workers, (Arc::as_ptr(&survey).addr(), all), || {
            move |progress| {
                let columns = [None].into_iter().chain((0..shared.tallies.len()).filter(|_| all).map(Some));
                let columns = columns.take_while(|_| !progress.cancelled.load(std::sync::atomic::Ordering::Relaxed));
                let sizes = columns
                    .map(|column| shared.matrix.sizes(column, true))
                    .map(|each| (each.clone(), each.into_iter().sum()))
                    .collect();
                (shared, sizes)
            }
        });
        let sizes = sizes.as_ref().filter(|sizes| Arc::ptr_eq(&sizes.0, &survey)).map_or(&[][..], |sizes| &sizes.1);
        let height = ui.available_height();
        let rows_height = HEADER + ROW * (document.catalog.tools().len() + 1) as f32 + 14.0;
        let below = Panel::bottom(("problems", document.generation))
            .resizable(true)
            .default_size((height - rows_height).max(height * 0.3))
            .size_range(60.0..=(height - 120.0).max(60.0));
        below.frame(Frame::new()).show(ui, |ui| problems(ui, &survey, &mut tools.filter));
        CentralPanel::no_frame().show(ui, |ui| self.table(ui, scene, document, &survey, tools, sizes));
    }

    fn header(&mut self, ui: &mut Ui, survey: &Survey, tools: &mut ToolList) {
        let (colors, is_narrow) = (colors(ui), ui.available_width() < 1150.0);
        let (count, claim) = match tools.filter.as_written {
            true => (survey.intact[1], " are refused by none of these providers as written."),
            false => (survey.intact[0], " reach all these providers with their meaning intact."),
        };
        let mut headline = plain(
            &format!("{} of {}", grouped(count), counted(survey.matrix.rows().len(), "tool")),
            theme::strong(15.0),
            colors.text,
        );
        append(&mut headline, claim, egui::FontId::proportional(15.0), colors.text);
        if is_narrow {
            ui.label(headline.clone());
        }
        ui.horizontal(|ui| {
            if !is_narrow {
                ui.label(headline);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                tools.filter_field(ui, 150.0);
                let filter = &mut tools.filter;
                let choices = [
                    (None, None, "All tools"),
                    (Some(Mark::Bad), None, if filter.as_written { "Refused" } else { "Rejected" }),
                    (Some(Mark::Changed), None, if filter.as_written { "At risk" } else { "Changed" }),
                ];
                let choices = choices.into_iter().chain(
                    [(Verdict::Looser, "Looser"), (Verdict::Tighter, "Tighter"), (Verdict::Drifted, "Drifted")]
                        .map(|(verdict, name)| (None, Some(verdict), name)),
                );
                let current = choices
                    .clone()
                    .find(|choice| (choice.0, choice.1) == (filter.mark, filter.verdict))
                    .map_or("Exact", |choice| choice.2);
                let combo = ComboBox::from_id_salt("verdict").selected_text(current).width(92.0).show_ui(ui, |ui| {
                    for (mark, verdict, name) in choices {
                        if ui.selectable_label(name == current, name).clicked() {
                            (filter.mark, filter.verdict) = (mark, verdict);
                        }
                    }
                });
                combo.response.accessible_name("Filter by verdict");
                for (name, as_written, sizes) in
                    [("Sizes", false, true), ("As written", true, false), ("After conversion", false, false)]
                {
                    if ui.chip(name, None, (filter.as_written, self.shows_sizes) == (as_written, sizes)).clicked() {
                        (filter.as_written, self.shows_sizes) = (as_written, sizes);
                    }
                }
            });
        });
    }

    fn table(
        &mut self,
        ui: &mut Ui,
        scene: &mut Scene<'_>,
        document: &Document,
        survey: &Survey,
        tools: &mut ToolList,
        sizes: &[(Vec<Size>, Size)],
    ) {
        let (targets, visible, outer): (Vec<_>, _, _) =
            (survey.matrix.targets().collect(), tools.visible.clone(), ui.available_rect_before_wrap());
        let cursor = visible.iter().position(|index| *index == document.selected);
        let id = ui.scope_id().with("matrix");
        let keys = keyboard(ui, id, outer, &List { cursor, ..List::new("Tools by targets", visible.len(), ROW) });
        self.column = self.column.saturating_add_signed(keys.sideways).min(targets.len() - 1);
        scene.actions.extend(keys.picked.map(|row| Action::SelectTool(visible[row])));
        scene.actions.extend(
            keys.activated.then(|| Action::Reveal(document.selected, Some(targets[self.column].clone()), None)),
        );
        let focus = cursor.filter(|_| ui.memory(|memory| memory.has_focus(id))).map(|row| (row, self.column));
        let name_width = (outer.width() * 0.16).clamp(150.0, 340.0);
        let width = ((outer.width() - name_width - SIZE_COLUMN) / targets.len() as f32).clamp(LEAST_COLUMN, 170.0);
        let grid = Grid { survey, sizes, filter: tools.filter.clone(), shows_sizes: self.shows_sizes };
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let body_height = (outer.height() - HEADER - ROW - 6.0).max(ROW);
            let table = TableBuilder::new(ui)
                .cell_margin(0)
                .min_scrolled_height(0.0)
                .max_scroll_height(body_height)
                .auto_shrink([true, true])
                .animate_scrolling(false);
            let mut table = table
                .column(Column::exact(name_width))
                .columns(Column::exact(width), targets.len())
                .column(Column::exact(SIZE_COLUMN));
            if let Some(row) = keys.picked {
                table = table.scroll_to_row(row, None);
            }
            let table = table.header(HEADER, |mut header| {
                let orders = [("Tool", Order::Name)]
                    .into_iter()
                    .chain(targets.iter().map(|target| (target.title(), Order::Target((*target).clone()))));
                orders.for_each(|(title, order)| {
                    drop(header.col(|ui| heading(ui, title, Some((order, &mut tools.filter.order)))))
                });
                header.col(|ui| heading(ui, "Tokens (estimate)", None));
            });
            table.body(|body| {
                body.rows(ROW, visible.len(), |mut row| {
                    let (position, index) = (row.index(), visible[row.index()]);
                    let name = document.catalog.tools()[index].name();
                    row.col(|ui| {
                        let (rect, response) = cell(ui, name, false);
                        ui.paint_line(
                            rect.shrink2(vec2(GAP, 0.0)),
                            Align2::LEFT_CENTER,
                            plain(name, theme::code(), colors(ui).text),
                        );
                        scene.on_click(response.on_hover_text(name), Action::Reveal(index, None, None));
                    });
                    for (column, target) in targets.iter().enumerate() {
                        row.col(|ui| {
                            scene.on_click(
                                grid.cell(ui, (index, name), (column, target), focus == Some((position, column))),
                                Action::Reveal(index, Some((*target).clone()), None),
                            )
                        });
                    }
                    row.col(|ui| size_cell(ui, sizes.first().map(|input| input.0[index])));
                });
            });
            grid.totals(ui, name_width, width);
        });
    }
}

/// Fills a table cell, with the rule under it.
fn cell(ui: &mut Ui, name: &str, is_focused: bool) -> (Rect, egui::Response) {
    let (rect, colors) = (ui.max_rect(), colors(ui));
    let response = ui.allocate_rect(rect, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Cell, true, name));
    ui.painter().rect_filled(rect, 0.0, colors.fill(is_focused, response.hovered()));
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, colors.line));
    (rect, response)
}

fn heading(ui: &mut Ui, title: &str, sorting: Option<(Order, &mut Order)>) {
    let (rect, colors) = (ui.max_rect(), colors(ui));
    let is_name = sorting.as_ref().is_some_and(|(order, _)| *order == Order::Name);
    let mut color = colors.quiet;
    if let Some((order, current)) = sorting {
        let response = ui.allocate_rect(rect, Sense::click()).on_hover_text(if is_name {
            "Sort by name"
        } else {
            "Sort with the worst first"
        });
        response.widget_info(|| {
            WidgetInfo::selected(Role::ColumnHeader, true, *current == order, format!("Sort by {title}"))
        });
        color = if *current == order || response.has_focus() {
            colors.accent
        } else if response.hovered() {
            colors.text
        } else {
            color
        };
        if response.clicked() {
            *current = if *current == order { Order::Input } else { order };
        }
    }
    let mut job = plain(title, egui::FontId::proportional(12.0), color);
    (job.wrap.max_width, job.wrap.max_rows, job.halign) =
        (rect.width() - 4.0, 2, if is_name { Align::LEFT } else { Align::Center });
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(
        pos2(if is_name { rect.left() + GAP } else { rect.center().x }, rect.center().y - galley.size().y / 2.0),
        galley,
        color,
    );
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, colors.line));
}

fn size_cell(ui: &mut Ui, size: Option<Size>) {
    let (rect, response) = cell(ui, &size.map_or("being counted".into(), |size| size.to_string()), false);
    let text = size.and_then(|size| size.tokens).map_or("…".into(), grouped);
    ui.paint_line(rect, Align2::CENTER_CENTER, plain(&text, theme::body(), colors(ui).quiet));
    size.inspect(|size| drop(response.on_hover_text(format!("{size} as written"))));
}

struct Grid<'a> {
    survey: &'a Survey,
    sizes: &'a [(Vec<Size>, Size)],
    filter: Filter,
    shows_sizes: bool,
}

impl Grid<'_> {
    fn cell(
        &self,
        ui: &mut Ui,
        (index, name): (usize, &str),
        (column, target): (usize, &Target),
        is_focused: bool,
    ) -> egui::Response {
        let (colors, own): (_, &Cell) = (colors(ui), &self.survey.matrix.rows()[index][column]);
        let words = format!(
            "{name} on {}: {}",
            target.title(),
            if self.filter.as_written { own.as_is.to_string() } else { wording::cell(own) }
        );
        let (rect, response) = cell(ui, &words, is_focused);
        let (mark, word) = match self.filter.as_written {
            _ if own.is_left_out => (Mark::Unknown, "left out".to_owned()),
            true => (own.as_is.into(), own.as_is.to_string().replace('-', " ")),
            false => (own.verdict.into(), own.verdict.to_string()),
        };
        if let Some((after, before)) = self
            .sizes
            .get(column + 1)
            .zip(self.sizes.first())
            .filter(|_| self.shows_sizes && own.verdict != Verdict::Rejected)
        {
            let (after, before) = (after.0[index], before.0[index]);
            let color = if after.bytes >= 3 * before.bytes { colors.changed } else { colors.text };
            ui.paint_line(
                rect.translate(vec2(0.0, -6.0)),
                Align2::CENTER_CENTER,
                plain(&grouped(after.tokens.unwrap_or(0)), theme::small(), color),
            );
            ui.paint_line(
                rect.translate(vec2(0.0, 7.0)),
                Align2::CENTER_CENTER,
                plain(&bytes(after.bytes), egui::FontId::proportional(10.0), colors.quiet),
            );
            return response.on_hover_text(format!("{before} as written\n{after} on {}", target.title()));
        }
        let restores = own.needs_restore && !self.filter.as_written;
        if mark == Mark::Good {
            mark.paint(ui, rect.center());
        } else {
            ui.paint_badge(rect.shrink(1.0), Align2::CENTER_CENTER, Some(mark), &word, mark.color(colors));
        }
        if restores {
            let place = if mark == Mark::Good {
                rect.center() + vec2(14.0, 0.0)
            } else {
                pos2(rect.center().x + 33.0, rect.top() + 8.0)
            };
            ui.painter().text(place, Align2::CENTER_CENTER, "↺", theme::small(), colors.quiet);
        }
        response.on_hover_text(words)
    }

    fn totals(&self, ui: &mut Ui, name_width: f32, width: f32) {
        let (colors, count) = (colors(ui), self.survey.tallies.len());
        let (rect, _) =
            ui.allocate_exact_size(vec2(name_width + width * count as f32 + SIZE_COLUMN, ROW), Sense::hover());
        let title = if self.shows_sizes {
            "Tokens in all"
        } else if self.filter.as_written {
            "Not refused"
        } else {
            "Exact (↺ restore)"
        };
        ui.paint_line(
            rect.with_min_x(rect.left() + GAP).with_max_x(rect.left() + name_width),
            Align2::LEFT_CENTER,
            plain(title, theme::body(), colors.quiet),
        );
        let tokens =
            |column: usize| self.sizes.get(column).and_then(|sizes| sizes.1.tokens).map_or("…".into(), grouped);
        let totals = self.survey.tallies.iter().enumerate().map(|(column, tally)| {
            let all: usize = tally.verdicts.iter().sum();
            let good =
                if self.filter.as_written { all - tally.as_is[AsIs::Refused as usize] } else { tally.verdicts[0] };
            if self.shows_sizes {
                tokens(column + 1)
            } else if all < 1000 {
                format!("{good} of {all}")
            } else {
                grouped(good)
            }
        });
        for (column, total) in totals.chain([tokens(0)]).enumerate() {
            let place = Rect::from_min_size(
                rect.min + vec2(name_width + width * column as f32, 0.0),
                vec2(if column == count { SIZE_COLUMN } else { width }, ROW),
            );
            ui.paint_line(place, Align2::CENTER_CENTER, plain(&total, egui::FontId::proportional(12.0), colors.quiet));
        }
    }
}

/// One cause in many tools reads as one problem. Picking one filters the tools.
fn problems(ui: &mut Ui, survey: &Survey, filter: &mut Filter) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let requests: Vec<_> = survey.matrix.request_findings().flat_map(|(_, findings)| findings).collect();
    if !requests.is_empty() {
        let width = ui.available_width();
        Panel::right(("requests", width as u32))
            .default_size(width * 0.34)
            .frame(Frame::new().fill(colors(ui).panel))
            .show(ui, |ui| {
                ui.pane_header("Whole request", |_| {});
                ui.reading_area("requests", |ui| requests.iter().for_each(|finding| request_finding(ui, finding)));
            });
    }
    CentralPanel::no_frame().show(ui, |ui| {
        ui.pane_header("Findings by rule", |ui| {
            filter.rule = filter.rule.filter(|_| !ui.quiet_button("Show all tools", true).clicked());
        });
        let (targets, cursor): (Vec<_>, _) = (
            survey.matrix.targets().collect(),
            survey.problems.iter().position(|problem| Some((problem.rule, problem.effect)) == filter.rule),
        );
        let events = List { cursor, ..List::new("Findings by rule", survey.problems.len(), LIST_ROW) }.show(
            ui,
            |ui, index, response| {
                let (colors, problem, rect) = (colors(ui), &survey.problems[index], response.rect);
                ui.painter().rect_filled(rect, 0.0, colors.fill(cursor == Some(index), response.hovered()));
                let kept = problem.effect == Effect::None;
                (if filter.as_written { Mark::from(problem.as_is) } else { problem.effect.into() })
                    .paint(ui, pos2(rect.left() + 18.0, rect.center().y));
                let titles: Vec<_> = problem.columns.iter().map(|column| targets[*column].title()).collect();
                let on = if titles.len() == targets.len() && titles.len() > 2 {
                    "every target".to_owned()
                } else {
                    titles.join(", ")
                };
                let risk = if problem.as_is == AsIs::Accepted {
                    String::new()
                } else {
                    format!(", {} as written", problem.as_is)
                };
                let effect =
                    format!("{}{risk}", if kept { "meaning kept".to_owned() } else { problem.effect.to_string() });
                let tools = counted(problem.tools.len(), "tool");
                let parts = [
                    (36.0, 180.0, problem.rule.id, theme::code(), colors.text),
                    (222.0, 80.0, &tools, theme::body(), colors.text),
                    (308.0, 230.0, &effect, theme::body(), colors.text),
                    (545.0, 1e4, &on, theme::body(), colors.quiet),
                ];
                for (left, width, text, font, color) in parts.into_iter().filter(|part| part.0 + 40.0 < rect.width()) {
                    ui.paint_line(
                        rect.with_min_x(rect.left() + left)
                            .with_max_x((rect.left() + left + width).min(rect.right() - 10.0)),
                        Align2::LEFT_CENTER,
                        plain(text, font, color),
                    );
                }
                response.clone().on_hover_ui(|ui| drop(ui.say(problem.rule.what, colors.text)));
                format!("{}: {tools}, {effect}", problem.rule.id)
            },
        );
        if let Some(index) = events.picked {
            filter.rule =
                (cursor != Some(index)).then_some((survey.problems[index].rule, survey.problems[index].effect));
        }
    });
}
