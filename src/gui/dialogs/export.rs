//! Export: choosing the targets, the options and the tools. The bytes are those of `convert`.

use egui::{Align, Button, CollapsingHeader, DragValue, Layout, Rect, ScrollArea, Stroke, Ui, vec2};

use indexmap::IndexMap;

use super::export_preview;
use super::parts::{Then, footer};
use crate::gui::state::action::Action;
use crate::gui::state::choices::{Choices, is_among, toggle};
use crate::gui::state::command::Command;
use crate::gui::state::document::Document;
use crate::gui::state::export::{Copied, ExportForm};
use crate::gui::state::purpose::Purpose;
use crate::gui::state::scene::Scene;
use crate::gui::state::tools::full_name;
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::list::List;
use crate::gui::widgets::theme::colors;
use crate::gui::widgets::{input, paint};
use crate::text::counted;
use crate::{Target, WayOut};

const CHOICES_WIDTH: f32 = 290.0;
/// The most of their column that the targets and the options take. The tools get the rest.
const CHOICES_SHARE: f32 = 0.72;
const HEADING_AND_BUTTONS: f32 = 84.0;
const MOST_HEIGHT: f32 = 620.0;
const TOOL_ROW: f32 = 22.0;
/// Each round adds schema levels, and more would only meet the limit on those.
const MOST_UNROLL_ROUNDS: usize = 16;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, form: &mut ExportForm, height: f32) -> Then {
    form.follow(document);
    ui.heading("Export");
    let height = (height - HEADING_AND_BUTTONS).min(MOST_HEIGHT);
    let column = Layout::top_down(Align::Min);
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(CHOICES_WIDTH, height), column, |ui| choices(ui, scene, document, form));
        ui.add_space(8.0);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), height), column, |ui| {
            export_preview::show(ui, scene, document, form);
        });
    });
    form.refresh(scene.workers, document, scene.choices);
    footer(ui, "Close", |ui| {
        save_and_copy(ui, scene, form);
        Then::Stay
    })
}

fn save_and_copy(ui: &mut Ui, scene: &mut Scene<'_>, form: &mut ExportForm) {
    let files = form.files();
    let save = ui.primary("Save…", files.is_some()).on_hover_text(Command::Save.hint(ui));
    if let Some(files) = &files
        && (save.clicked() || input::take_shortcut(ui, Command::Save.shortcut()))
    {
        scene.ask(Action::RememberExport(form.targets.clone()));
        scene.ask(Action::Pick(Purpose::Export(files.clone())));
    }
    let previewed = files.as_ref().and_then(|files| files.get(form.previewed));
    let label = if form.copied == Some(Copied::Declarations) { "Copied" } else { "Copy to clipboard" };
    if ui.add_enabled(previewed.is_some(), Button::new(label)).clicked()
        && let Some(file) = previewed
    {
        ui.copy_text(String::from_utf8_lossy(&file.export.json).into_owned());
        form.copied = Some(Copied::Declarations);
        scene.ask(Action::RememberExport(form.targets.clone()));
    }
    let commands = form.commands();
    let label = if form.copied == Some(Copied::Command) { "Copied the command" } else { "Copy as a command" };
    if ui.add_enabled(commands.is_some(), Button::new(label)).clicked()
        && let Some(commands) = commands
    {
        ui.copy_text(commands);
        form.copied = Some(Copied::Command);
        scene.ask(Action::RememberExport(form.targets.clone()));
    }
}

fn choices(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, form: &mut ExportForm) {
    ui.set_width(CHOICES_WIDTH);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 20.0;
    ScrollArea::vertical().id_salt("choices").max_height(ui.available_height() * CHOICES_SHARE).show(ui, |ui| {
        if targets(ui, scene.choices, &mut form.targets) {
            scene.ask(Action::RememberExport(form.targets.clone()));
        }
        members(ui, scene, &mut form.targets);
        ui.add_space(8.0);
        options(ui, scene, form);
    });
    ui.add_space(8.0);
    ui.horizontal(|ui| tool_sets(ui, document, form));
    tools(ui, document, form);
}

/// Says whether a tick was changed. A client gets the portable list for that client alone.
fn targets(ui: &mut Ui, choices: &Choices, ticked: &mut Vec<Target>) -> bool {
    let mut offered: IndexMap<_, _> = IndexMap::new();
    for target in choices.portable.iter().chain(choices.in_order()).chain(ticked.iter()) {
        offered.entry(target.id().to_owned()).or_insert_with(|| target.clone());
    }
    let (clients, providers): (Vec<_>, Vec<_>) = offered.into_values().partition(Target::is_route);
    let mut is_changed = false;
    ui.columns(2, |columns| {
        for (ui, (title, targets)) in columns.iter_mut().zip([("Targets", providers), ("A list for", clients)]) {
            if !targets.is_empty() {
                ui.title(title);
            }
            for target in &targets {
                let mut is_ticked = is_among(target, ticked);
                if ui.checkbox(&mut is_ticked, choices.short_title(target)).changed() {
                    toggle(ticked, target);
                    is_changed = true;
                }
            }
        }
    });
    is_changed
}

/// What the portable list is for, once that is ticked.
fn members(ui: &mut Ui, scene: &mut Scene<'_>, ticked: &mut [Target]) {
    let Some(list) = scene.choices.portable.clone() else { return };
    let Some(chosen) = ticked.iter_mut().find(|target| target.id() == list.id()) else { return };
    *chosen = list.clone();
    let heading = format!("The portable list is for {}", counted(list.members().len(), "target"));
    CollapsingHeader::new(heading).id_salt("members").show(ui, |ui| {
        let providers = scene.choices.known.all();
        let offered = [&scene.choices.routes[..], &providers].concat();
        for target in offered.iter().filter(|target| !target.is_mcp() && !target.is_relay()) {
            let mut is_member = is_among(target, list.members());
            if ui.checkbox(&mut is_member, format!("Works for {}", target.title())).changed() {
                let mut members = list.members().to_vec();
                toggle(&mut members, target);
                scene.ask(Action::SetMembers(members));
            }
        }
    });
}

fn options(ui: &mut Ui, scene: &mut Scene<'_>, form: &mut ExportForm) {
    let export_options = &mut form.options;
    ui.title("Options");
    ui.checkbox(&mut form.with_plan, "Save the restore plan too")
        .on_hover_text("How to turn each call back into the tool's own terms, as JSON beside the declarations");
    ui.checkbox(&mut export_options.compact, "Write one line");
    ui.checkbox(&mut export_options.skip_rejected, "Leave out what cannot be converted");
    ui.checkbox(&mut export_options.allow_over_limit, "Allow going over a limit");

    // The rest hold for the whole window.
    let mut options = scene.choices.options.clone();
    ui.checkbox(&mut options.cautious, "Also change what is only at risk");
    ui.checkbox(&mut options.non_strict, "Send non-strict where needed");
    ui.checkbox(&mut options.json_text, "Send free-form values as JSON text");
    ui.horizontal(|ui| {
        let mut unrolls = options.unroll.is_some();
        if ui.checkbox(&mut unrolls, "Unroll recursion").changed() {
            options.unroll = WayOut::Unroll.apply(&options).unroll.filter(|_| unrolls);
        }
        if let Some(rounds) = &mut options.unroll {
            ui.spacing_mut().button_padding.y = 1.0;
            ui.label("to depth");
            ui.add(DragValue::new(rounds).range(1..=MOST_UNROLL_ROUNDS)).accessible_name("Depth");
        }
    });
    if options != scene.choices.options {
        scene.ask(Action::SetOptions(options));
    }
}

fn tool_sets(ui: &mut Ui, document: &Document, form: &mut ExportForm) {
    ui.title("Tools");
    if ui.quiet_button("All", true).clicked() {
        form.choose_all();
    }
    if ui.quiet_button("Selected", true).clicked() {
        form.choose_only(&[document.selected]);
    }
    if ui.quiet_button("Filtered", true).clicked() {
        form.choose_only(&form.filtered.clone());
    }
}

fn tools(ui: &mut Ui, document: &Document, form: &mut ExportForm) {
    let list = List { cursor: form.cursor, ..List::new("Tools to export", form.is_chosen.len(), TOOL_ROW) };
    let events = list.show(ui, |ui, index, response| {
        let name = full_name(&document.catalog, &document.catalog.tools()[index]);
        let is_chosen = form.is_chosen[index];
        paint::toned_background(ui, response, None, form.cursor == Some(index));
        paint_tick(ui, response.rect, is_chosen);
        paint::name(ui, paint::after(response.rect, 22.0), &name, colors(ui).text);
        format!("Export {name}: {}", if is_chosen { "yes" } else { "no" })
    });
    if events.picked.is_some() {
        form.cursor = events.picked;
    }
    if let Some(index) = form.cursor
        && (events.clicked || events.activated)
    {
        form.toggle_tool(index);
    }
}

fn paint_tick(ui: &Ui, row: Rect, is_chosen: bool) {
    let center = paint::along(row, 8.0);
    ui.painter().rect_filled(Rect::from_center_size(center, vec2(13.0, 13.0)), 3.0, colors(ui).line);
    if is_chosen {
        let points = vec![center + vec2(-3.5, 0.0), center + vec2(-1.0, 3.0), center + vec2(3.5, -3.0)];
        ui.painter().line(points, Stroke::new(1.5, colors(ui).text));
    }
}
