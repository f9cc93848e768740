//! The top bar, the banner and the status bar.

use std::sync::atomic::Ordering;

use egui::{Align, Button, Label, Layout, Panel, RichText, Ui, UiBuilder};

use super::actions::Action;
use super::app::{Banner, Scene, Survey, View};
use super::command::Command;
use super::document::Document;
use super::files::Purpose;
use super::jobs::Task;
use super::settings::{Settings, Theme};
use super::theme::{self, colors};
use super::widgets::{Mark, Widgets, bar_frame};
use crate::report::ReportFormat;
use crate::text::{counted, grouped, printable};

const VIEWS: [(View, Command); 3] =
    [(View::Overview, Command::Overview), (View::Inspect, Command::Inspect), (View::Compare, Command::Compare)];
const VIEWS_WIDTH: f32 = 250.0;
/// Below this, what the menu also holds leaves the bar.
const ROOMY: f32 = 860.0;

pub fn top(ui: &mut Ui, scene: &mut Scene<'_>, document: Option<&Document>, view: View, settings: &Settings) {
    Panel::top("top").resizable(false).exact_size(44.0).frame(bar_frame(colors(ui).panel, 0)).show(ui, |ui| {
        let (whole, is_roomy) = (ui.max_rect(), ui.max_rect().width() > ROOMY);
        let part = |ui: &mut Ui, name: &str, rect, layout| {
            ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout))
        };
        let mut left = part(ui, "left", whole, Layout::left_to_right(Align::Center));
        if is_roomy {
            left.label(RichText::new("toolprism").font(theme::strong(14.5)));
            left.add_space(6.0);
        }
        for command in [Command::Open, Command::Paste, Command::Connect].into_iter().take(if is_roomy { 3 } else { 1 })
        {
            scene.command(left.button(command.label()), command);
        }
        let mut right = part(ui, "right", whole, Layout::right_to_left(Align::Center));
        if document.is_some() {
            scene.command(right.primary(Command::Export.label(), true), Command::Export);
            if is_roomy {
                scene.command(right.button(Command::FindError.label()), Command::FindError);
            }
        }
        right.menu_button("Menu", |ui| menu(ui, scene, document.is_some(), settings));
        let Some(document) = document else { return };
        let start = (whole.center().x - VIEWS_WIDTH / 2.0)
            .max(left.min_rect().right() + 240.0)
            .min(right.min_rect().left() - VIEWS_WIDTH - 12.0);
        let mut middle = part(ui, "middle", whole.with_min_x(start), Layout::left_to_right(Align::Center));
        for (own, command) in VIEWS {
            scene.command(middle.chip(command.label(), None, own == view), command);
        }
        let state = if document.has_unsaved_edits() {
            " · edited"
        } else if document.is_watched() {
            " · watching"
        } else {
            ""
        };
        let about =
            format!("{} · {}{state}", printable(&document.label), counted(document.catalog.tools().len(), "tool"));
        let room = whole.with_min_x(left.min_rect().right() + 14.0).with_max_x(start - 10.0);
        if room.width() > 30.0 {
            part(ui, "about", room, Layout::left_to_right(Align::Center))
                .add(Label::new(RichText::new(about).color(colors(ui).quiet)).truncate());
        }
    });
}

fn menu(ui: &mut Ui, scene: &mut Scene<'_>, has_tools: bool, settings: &Settings) {
    let item = |ui: &mut Ui, scene: &mut Scene, command: Command, enabled: bool| {
        let button = Button::new(command.label()).shortcut_text(ui.format_shortcut(&command.shortcut()));
        scene.on_click(ui.add_enabled(enabled, button), command);
    };
    ui.spacing_mut().item_spacing.y = 1.0;
    [Command::Open, Command::Paste, Command::Connect].into_iter().for_each(|command| item(ui, scene, command, true));
    if !settings.recent.is_empty() {
        ui.menu_button("Open recent", |ui| {
            settings.recent.iter().for_each(|path| {
                scene.on_click(ui.button(path.display().to_string()), Action::OpenFiles(vec![path.clone()]))
            })
        });
    }
    ui.separator();
    [Command::Reload, Command::Save, Command::SaveAs, Command::FindError, Command::Close]
        .into_iter()
        .for_each(|command| item(ui, scene, command, has_tools));
    if let Some(survey) = scene.survey.clone() {
        ui.menu_button("Save a report", |ui| {
            for (format, name) in [
                (ReportFormat::Html, "HTML"),
                (ReportFormat::Markdown, "Markdown"),
                (ReportFormat::Sarif, "SARIF"),
                (ReportFormat::Json, "JSON"),
            ] {
                scene.on_click(ui.button(name), Action::Pick(Purpose::Report(format, survey.matrix.clone())));
            }
        });
    }
    ui.separator();
    item(ui, scene, Command::ChooseTargets, true);
    ui.menu_button("Theme", |ui| {
        for (theme, name) in [(Theme::System, "Follow the system"), (Theme::Light, "Light"), (Theme::Dark, "Dark")] {
            scene.on_click(ui.radio(settings.theme == theme, name), Action::SetTheme(theme));
        }
    });
    [Command::Shortcuts, Command::Quit].into_iter().for_each(|command| item(ui, scene, command, true));
}

pub fn banner(ui: &mut Ui, scene: &mut Scene<'_>, slot: &mut Option<Banner>) {
    let Some(banner) = slot.as_ref() else { return };
    let (colors, mut dismissed) = (colors(ui), false);
    Panel::top("banner").resizable(false).frame(bar_frame(colors.wash(banner.mark.color(colors)), 6)).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            dismissed = ui.button("Dismiss").clicked();
            if let Some((_, command)) = banner.offer.filter(|(label, _)| ui.button(*label).clicked()) {
                scene.actions.push(command.into());
                dismissed = true;
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(5.0);
                ui.marked(banner.mark, &banner.text);
            });
        });
    });
    slot.take_if(|_| dismissed);
}

pub fn converting(ui: &Ui, task: Option<&Task<Survey>>, count: usize) -> Option<String> {
    let done = task.filter(|task| task.is_slow(ui))?.progress.done.load(Ordering::Relaxed);
    Some(format!("Converting {} of {}", grouped(done.min(count)), counted(count, "tool")))
}

/// What the status bar says about the tool on show.
pub struct Status {
    pub size: String,
    pub validated: bool,
}

pub fn status(ui: &mut Ui, scene: &mut Scene<'_>, work: Option<String>, status: Option<Status>) {
    let colors = colors(ui);
    Panel::bottom("status").resizable(false).exact_size(26.0).frame(bar_frame(colors.panel, 0)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.horizontal_centered(|ui| {
            if let Some(work) = work {
                ui.add(egui::Spinner::new().size(13.0).color(colors.accent));
                ui.label(RichText::new(work).small());
                return scene.on_click(ui.quiet_button("Cancel", true), Action::Cancel);
            }
            let converted = scene.survey.is_some() || status.is_some();
            let validated = status.as_ref().is_some_and(|status| status.validated);
            let layers = [
                ("Conversion", converted.then_some("checked")),
                ("Arguments", validated.then_some("validated locally")),
                ("Live provider", None),
            ];
            for (layer, done) in layers {
                let mut job = super::widgets::plain(&format!("{layer}: "), theme::small(), colors.quiet);
                super::widgets::append(
                    &mut job,
                    done.unwrap_or("not run"),
                    theme::small(),
                    if done.is_some() { colors.good } else { colors.quiet },
                );
                ui.label(job);
                ui.add_space(14.0);
            }
            if let Some(status) = status {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(status.size).small().color(colors.quiet)).truncate())
                });
            }
        });
    });
}

pub fn request_finding(ui: &mut Ui, finding: &crate::RequestFinding) {
    ui.marked(if finding.effect == crate::Effect::Rejected { Mark::Bad } else { Mark::Changed }, &finding.message);
}
