//! The right half of Export: what would be written for one target, or what blocks it.

use egui::{Frame, Label, Panel, ScrollArea, StrokeKind, Ui};

use crate::gui::mark::Sign;
use crate::gui::state::action::Action;
use crate::gui::state::command_line::{Secrets, has_typed_server};
use crate::gui::state::document::Document;
use crate::gui::state::export::ExportForm;
use crate::gui::state::prepared::Prepared;
use crate::gui::state::scene::Scene;
use crate::gui::widgets::code::{gutter, numbered_line};
use crate::gui::widgets::controls::Controls;
use crate::gui::widgets::list::List;
use crate::gui::widgets::text::plain;
use crate::gui::widgets::theme::{self, CODE_ROW, colors};
use crate::report::wording;
use crate::text::printable;
use crate::{Export, ExportOptions};

/// The most of the height that the remarks take above a preview.
const REMARKS_SHARE: f32 = 0.34;
/// Room for the longest line that is shown.
const PREVIEW_WIDTH: f32 = 1300.0;
/// More than a row shows. A compact export is one line, which would otherwise be decoded whole in every frame.
const MOST_DECODED_BYTES: usize = 1000;
/// A command that names many tools is cut here, and copied whole.
const MOST_COMMAND_ROWS: usize = 3;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, form: &mut ExportForm) {
    ui.set_min_size(ui.available_size());
    if let Some(why) = document.broken_edit() {
        ui.title("Nothing is exported until your edit is mended");
        ui.marked(Sign::Bad, &format!("As it stands in the editor, {}.", printable(&why)));
        return;
    }
    let all = form.last_prepared();
    let Some(all) = all.as_deref().filter(|all| !all.is_empty()) else {
        ui.quiet(if form.targets.is_empty() { "Choose a target." } else { "Converting…" });
        return;
    };
    form.previewed = form.previewed.min(all.len() - 1);
    if all.len() > 1 {
        ui.horizontal_wrapped(|ui| tabs(ui, all, &mut form.previewed));
    }
    let prepared = &all[form.previewed];
    let share = if prepared.export.is_some() { REMARKS_SHARE } else { 1.0 };
    let area = ScrollArea::vertical().id_salt("remarks").max_height(ui.available_height() * share);
    area.min_scrolled_height(0.0).auto_shrink([false, true]).show(ui, |ui| {
        if prepared.export.is_none() {
            ui.title(&format!("Nothing is exported for {} until this is settled", prepared.target.title()));
            ui.horizontal_wrapped(|ui| ways_out(ui, scene, prepared, &mut form.options));
        }
        for remark in &prepared.remarks {
            ui.marked(remark.mark, &remark.text);
        }
    });
    if let Some(export) = &prepared.export {
        at_the_foot(ui, &mut form.command_height, |ui| command(ui, document, prepared, &mut form.secrets));
        ui.scope(|ui| preview(ui, prepared, export));
    }
}

/// A panel as high as its contents. Left to itself, it would cut them off when they wrap into more rows.
fn at_the_foot(ui: &mut Ui, height: &mut f32, contents: impl FnOnce(&mut Ui)) {
    let panel = Panel::bottom("foot")
        .resizable(false)
        .show_separator_line(false)
        .frame(Frame::new())
        .exact_size(height.max(CODE_ROW));
    let needed = panel.show(ui, |ui| ui.scope(contents).response.rect.height().round()).inner;
    if needed != *height {
        *height = needed;
        ui.request_repaint();
    }
}

/// The command line that writes the same.
fn command(ui: &mut Ui, document: &Document, prepared: &Prepared, secrets: &mut Secrets) {
    ui.add_space(8.0);
    match &prepared.command {
        Some(Ok(line)) => {
            let mut job = plain(line, theme::code(), colors(ui).quiet);
            job.wrap.max_rows = MOST_COMMAND_ROWS;
            ui.add(Label::new(job).wrap());
        }
        Some(Err(why)) => ui.quiet(&format!("There is no command for this: {why}.")),
        None => {}
    }
    if document.has_unsaved_edits() {
        ui.marked(Sign::Changed, "The command does not see your unsaved edits.");
    } else if !document.can_reload() {
        ui.quiet("The command reads the tools from standard input.");
    }
    if has_typed_server(document) {
        let mut is_written = *secrets == Secrets::Written;
        ui.checkbox(&mut is_written, "Write the server's own values in place of •••, which may be secrets");
        *secrets = if is_written { Secrets::Written } else { Secrets::Masked };
    }
}

fn tabs(ui: &mut Ui, all: &[Prepared], previewed: &mut usize) {
    for (position, prepared) in all.iter().enumerate() {
        let title = format!("For {}", prepared.target.title());
        if ui.chip(&title, Some(prepared.sign()), position == *previewed).clicked() {
            *previewed = position;
        }
    }
}

fn ways_out(ui: &mut Ui, scene: &mut Scene<'_>, prepared: &Prepared, options: &mut ExportOptions) {
    if prepared.has_rejected && !options.skip_rejected && ui.button("Leave them out").clicked() {
        options.skip_rejected = true;
    }
    if prepared.is_over_limit && ui.button("Export over the limit").clicked() {
        options.allow_over_limit = true;
    }
    if prepared.lacks_servers && ui.button("Export without the failed servers").clicked() {
        scene.ask(Action::GoOnWithoutFailedServers);
    }
    for way in &prepared.ways_out {
        if ui.button(wording::way_out(*way)).clicked() {
            scene.ask(Action::SetOptions(way.apply(&scene.choices.options)));
        }
    }
    if prepared.remarks.is_empty() {
        ui.quiet("No tool is chosen.");
    }
}

fn preview(ui: &mut Ui, prepared: &Prepared, export: &Export) {
    let colors = colors(ui);
    ui.painter().rect(ui.available_rect_before_wrap(), 0.0, colors.canvas, colors.rule(), StrokeKind::Outside);
    let gutter = gutter(prepared.lines.len());
    let list = List { width: PREVIEW_WIDTH, ..List::new("Preview", prepared.lines.len(), CODE_ROW) };
    list.show(ui, |ui, index, response| {
        let line = &export.json[prepared.lines[index].clone()];
        let text = String::from_utf8_lossy(&line[..line.len().min(MOST_DECODED_BYTES)]);
        let number = index + 1;
        format!("Preview {number}: {}", numbered_line(ui, response.rect, gutter, number, &text))
    });
}
