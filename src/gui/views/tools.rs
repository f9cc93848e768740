//! The list of tools beside Inspect and Compare, with its filters.

use std::mem;

use egui::{Align2, Button, Color32, Frame, Id, Panel, Rect, Response, Ui, vec2};

use super::recap;
use crate::gui::mark::{Blame, ShownMark, Sign};
use crate::gui::state::action::Action;
use crate::gui::state::command::Direction;
use crate::gui::state::document::Document;
use crate::gui::state::filter::{Argument, Filter, Row, Visible};
use crate::gui::state::recap::Changes;
use crate::gui::state::scene::Scene;
use crate::gui::state::survey::Counts;
use crate::gui::state::tools::{ToolList, tag};
use crate::gui::widgets::controls::{Controls, Tip, bar_frame, text_field};
use crate::gui::widgets::list::List;
use crate::gui::widgets::text::{plain, prose_line};
use crate::gui::widgets::theme::{self, LIST_ROW, RADIUS, colors};
use crate::gui::widgets::{input, paint};
use crate::report::{Cell, Mark};
use crate::text::{counted, grouped};
use crate::{FailedServer, Target};

const LEAST_WIDTH: f32 = 130.0;
/// What the words on the last reload take under the list.
const RECAP_HEIGHT: f32 = 64.0;
/// The most of a row that its note takes.
const NOTE_SHARE: f32 = 0.4;
/// A row's margins and its mark.
const NAME_PADDING: f32 = 56.0;
/// A narrower field has no room for the whole hint.
const LEAST_WIDTH_FOR_HINT: f32 = 196.0;
const SEARCH: &str = "Search tools and arguments";

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, tools: &mut ToolList, changes: Option<&Changes>) {
    let room = ui.available_width();
    let for_names = NAME_PADDING + theme::CODE_CHARACTER * document.longest_name as f32;
    let panel = Panel::left(("tools", document.longest_name))
        .default_size(for_names.min(room * 0.19).max((room * 0.17).clamp(176.0, 226.0)))
        .size_range(LEAST_WIDTH..=(room * 0.3).max(LEAST_WIDTH))
        .frame(Frame::new().fill(colors(ui).panel));
    panel.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        bar_frame(colors(ui).panel, 0).show(ui, |ui| filters(ui, scene, tools));
        let Some(visible) = tools.visible.clone() else { return ui.take_available_space() };
        if visible.tools.is_empty() {
            ui.empty_state("No tool passes the filter.");
        } else {
            let room = ui.available_height() - if changes.is_some() { RECAP_HEIGHT } else { 0.0 };
            let size = vec2(ui.available_width(), room.min(LIST_ROW * visible.rows.len() as f32).max(LIST_ROW));
            ui.allocate_ui(size, |ui| list(ui, scene, document, tools, &visible));
        }
        if let Some(changes) = changes {
            bar_frame(colors(ui).panel, 14).show(ui, |ui| recap::show(ui, changes, "\n"));
        }
        ui.take_available_space();
    });
}

pub fn filter_field(ui: &mut Ui, tools: &mut ToolList, width: f32) {
    let hint = if ui.available_width().min(width) < LEAST_WIDTH_FOR_HINT { "Search" } else { SEARCH };
    let id = Id::unique(SEARCH);
    // Before the field is added, so that it gets what is typed in this very frame.
    if mem::take(&mut tools.wants_focus) {
        input::request_focus(ui, id);
    }
    ui.add(text_field(&mut tools.filter.text, hint, width).id(id)).accessible_name(SEARCH);
}

fn filters(ui: &mut Ui, scene: &Scene<'_>, tools: &mut ToolList) {
    ui.add_space(10.0);
    filter_field(ui, tools, f32::INFINITY);
    ui.add_space(6.0);
    ui.spacing_mut().interact_size.y = 22.0;
    let target = &scene.choices.target;
    ui.horizontal_wrapped(|ui| {
        if let Some(all) = scene.survey.as_ref().and_then(|survey| survey.counts_on(target)) {
            counts(ui, &mut tools.filter, target, all);
        }
    });
    filter_from_overview(ui, &mut tools.filter);
    ui.add_space(6.0);
}

/// Each count is a filter. A mark that no tool has is left out, unless the filter is on it.
fn counts(ui: &mut Ui, filter: &mut Filter, target: &Target, counts: Counts) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for mark in Mark::SHOWN.into_iter().rev() {
        let is_on = filter.mark == Some(mark);
        if counts[mark] == 0 && !is_on {
            continue;
        }
        let name = format!("Show only the {} marked \"{mark}\" on {}", counted(counts[mark], "tool"), target.title());
        if ui.count(mark.into(), &grouped(counts[mark]), &name, is_on).on_hover_text(name).clicked() {
            filter.mark = if is_on { None } else { Some(mark) };
        }
    }
}

/// Names the problem that was picked in Overview, and lifts that filter on a click.
fn filter_from_overview(ui: &mut Ui, filter: &mut Filter) {
    let Some(cause) = &filter.cause else { return };
    let button = Button::new(prose_line(&format!("× {}", cause.headline), colors(ui).text)).truncate();
    if ui.add(button).tip(|| format!("Only the tools with this problem: {}", cause.headline)).clicked() {
        filter.cause = None;
    }
}

fn list(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, tools: &mut ToolList, visible: &Visible) {
    let cursor = visible.row_of(document.selected);
    let mut list = List { cursor, ..List::new("Tools", visible.rows.len(), LIST_ROW) };
    if cursor.is_some() && mem::take(&mut tools.reveal) {
        list.reveal = cursor;
    }
    let events = list.show(ui, |ui, position, response| match visible.rows[position] {
        Row::FailedServer(index) => failed_server(ui, response, &visible.query.catalog.failed_servers()[index]),
        Row::Server(index) => heading(ui, response, &visible.servers[index].name, visible.servers[index].tools),
        Row::Tool(index) => {
            let cell = scene.survey.as_ref().and_then(|survey| survey.cell(index, &scene.choices.target));
            row(ui, response, document, index, cell, visible.arguments.get(&index))
        }
    });
    let Some(position) = events.picked else { return };
    let index = match visible.rows[position] {
        Row::Tool(index) => index,
        Row::FailedServer(_) if events.clicked => return,
        Row::FailedServer(_) => visible.tools[0],
        // The Up key passes over a heading.
        Row::Server(server) if !events.clicked && cursor == Some(position + 1) => {
            let first = visible.servers[server].first_tool;
            tools.neighbour(first, Direction::Previous).unwrap_or(first)
        }
        Row::Server(server) => visible.servers[server].first_tool,
    };
    match visible.arguments.get(&index) {
        Some(argument) => scene.ask(Action::SelectArgument { tool: index, origin: argument.origin }),
        None => scene.ask(Action::SelectTool(index)),
    }
}

fn failed_server(ui: &Ui, response: &Response, failed: &FailedServer) -> String {
    paint_server(ui, response.rect, &failed.server, "failed", colors(ui).mark(Sign::Bad));
    response.clone().tip(|| failed.cause.clone());
    format!("Server {}, failed", failed.server)
}

fn heading(ui: &Ui, response: &Response, server: &str, count: usize) -> String {
    paint_server(ui, response.rect, server, &grouped(count), colors(ui).quiet);
    format!("Server {server}, {}", counted(count, "tool"))
}

fn paint_server(ui: &Ui, row: Rect, name: &str, note: &str, color: Color32) {
    let rect = row.shrink2(vec2(14.0, 0.0));
    let note_place = paint::aligned(ui, rect, Align2::RIGHT_CENTER, plain(note, theme::small(), color));
    paint::line(ui, rect.with_max_x(note_place.left() - 3.0), plain(name, theme::caption(), color));
}

fn row(
    ui: &Ui,
    response: &Response,
    document: &Document,
    index: usize,
    cell: Option<&Cell>,
    argument: Option<&Argument>,
) -> String {
    let colors = colors(ui);
    let tool = &document.catalog.tools()[index];
    let shown = cell.map(ShownMark::of);
    let rect = response.rect.shrink2(vec2(10.0, 0.0));
    ui.painter().rect_filled(rect, RADIUS, colors.fill(index == document.selected, response.hovered()));
    paint::mark(ui, paint::along(rect, 13.0), cell.into());

    let note = match (argument, shown) {
        _ if document.is_unsaved(index) => "edited",
        (Some(argument), _) => &argument.name,
        (_, Some(ShownMark { blame: Blame::OtherTool, word: Some(word), .. })) => word,
        _ => tag(tool).unwrap_or_default(),
    };
    let note_room = paint::after(rect, rect.width() * (1.0 - NOTE_SHARE)).with_max_x(rect.right() - 6.0);
    let note_place = paint::aligned(ui, note_room, Align2::RIGHT_CENTER, plain(note, theme::small(), colors.quiet));
    let name_place = paint::after(rect, 25.0).with_max_x(note_place.left() - 3.0);
    paint::name(ui, name_place, tool.name(), colors.text);

    let name = format!("{}, {}", tool.name(), shown.map_or("not yet converted".into(), |shown| shown.to_string()));
    response.clone().on_hover_text(&name);
    name
}
