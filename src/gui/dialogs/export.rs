//! Export: the targets, the tools, a preview, and what blocks it. The bytes are those of `convert`.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align, Align2, Layout, ScrollArea, Stroke, Ui, pos2, vec2};

use super::{Then, footer};
use crate::gui::actions::Action;
use crate::gui::app::Scene;
use crate::gui::bars::request_finding;
use crate::gui::code::{gutter, paint_code, paint_row};
use crate::gui::command::Command;
use crate::gui::document::Document;
use crate::gui::files::Purpose;
use crate::gui::jobs::Derived;
use crate::gui::list::List;
use crate::gui::theme::{self, CODE_ROW, colors};
use crate::gui::widgets::{Mark, Widgets, plain};
use crate::text::{bytes, counted, printable};
use crate::{Catalog, Converter, Effect, ExportOptions, Options, RequestFinding, Target, Verdict, WayOut};

const MOST_NAMED: usize = 6;
const CHOICES_WIDTH: f32 = 290.0;

/// One target's export, or why there is none.
struct Prepared {
    target: Target,
    export: Option<Arc<crate::Export>>,
    lines: Vec<Range<usize>>,
    remarks: Vec<(Mark, String)>,
    request_findings: Vec<RequestFinding>,
    has_rejected: bool,
    is_over_limit: bool,
    ways_out: Vec<WayOut>,
}

/// What an export depends on: the input's generation, the targets, the choice of tools and the options.
type Choices = (u64, Vec<Target>, usize, ExportOptions, Options);

pub struct Export {
    targets: Vec<Target>,
    is_chosen: Vec<bool>,
    filtered: Arc<[usize]>,
    generation: u64,
    /// Counts changes to `is_chosen`, which is too long to compare in every frame.
    choice: usize,
    cursor: Option<usize>,
    options: ExportOptions,
    previewed: usize,
    prepared: Derived<Choices, Vec<Prepared>>,
    copied: bool,
}

impl Prepared {
    fn new(catalog: &Catalog, target: Target, options: &Options, export_options: &ExportOptions) -> Self {
        let mut prepared = Self {
            target,
            export: None,
            lines: Vec::new(),
            remarks: Vec::new(),
            request_findings: Vec::new(),
            has_rejected: false,
            is_over_limit: false,
            ways_out: Vec::new(),
        };
        let name_each = |conversions: &[crate::Conversion], mark: Mark, what: &str| {
            let reason = |conversion: &crate::Conversion| {
                conversion
                    .findings()
                    .into_iter()
                    .find(|finding| finding.effect == Effect::Rejected)
                    .map(|finding| finding.message)
            };
            let named = conversions
                .iter()
                .take(MOST_NAMED)
                .map(|one| format!("`{}` {what}: {}.", one.tool().name(), reason(one).unwrap_or_default()));
            let more =
                (conversions.len() > MOST_NAMED).then(|| format!("And {} more.", conversions.len() - MOST_NAMED));
            named.chain(more).map(|text| (mark, printable(&text).into_owned())).collect::<Vec<_>>()
        };
        match Converter::with_options(catalog, &prepared.target, options).export(export_options) {
            Err(blocked) => {
                prepared.remarks = name_each(&blocked.rejected, Mark::Bad, "is rejected");
                for (way, _) in blocked.rejected.iter().take(200).flat_map(crate::Conversion::ways_out) {
                    prepared.ways_out.extend((!prepared.ways_out.contains(&way)).then_some(way));
                }
                (prepared.has_rejected, prepared.is_over_limit) =
                    (!blocked.rejected.is_empty(), !blocked.over_limit.is_empty());
                prepared.request_findings = blocked.over_limit;
            }
            Ok(export) => {
                let count =
                    |verdict| export.written.iter().filter(|conversion| conversion.verdict() == verdict).count();
                let verdicts: Vec<_> = Verdict::ALL
                    .into_iter()
                    .filter(|verdict| count(*verdict) > 0)
                    .map(|verdict| format!("{} {verdict}", count(verdict)))
                    .collect();
                let mark = if count(Verdict::Exact) == export.written.len() { Mark::Good } else { Mark::Changed };
                prepared.remarks.push((
                    mark,
                    format!(
                        "{}, {}: {}.",
                        counted(export.written.len(), "tool"),
                        bytes(export.json.len()),
                        verdicts.join(", ")
                    ),
                ));
                let restored: Vec<_> = export.written.iter().filter(|conversion| conversion.needs_restore()).collect();
                if let Some((first, step)) =
                    restored.first().and_then(|first| Some((first, first.restore_steps().into_iter().next()?)))
                {
                    let text = format!(
                        "Calls to {} need restoring before they reach the tool. For `{}`, {step}.",
                        counted(restored.len(), "tool"),
                        first.tool().name()
                    );
                    prepared.remarks.push((Mark::Changed, printable(&text).into_owned()));
                }
                prepared.remarks.extend(name_each(&export.left_out, Mark::Unknown, "is left out"));
                let ends = memchr::memchr_iter(b'\n', &export.json);
                prepared.lines = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect();
                (prepared.request_findings, prepared.export) =
                    (export.request_findings.clone(), Some(Arc::new(export)));
            }
        }
        prepared
    }
}

impl Export {
    pub fn new(target: &Target, document: &Document, filtered: &Arc<[usize]>) -> Self {
        Self {
            targets: vec![target.clone()],
            is_chosen: vec![true; document.catalog.tools().len()],
            filtered: filtered.clone(),
            generation: document.generation,
            choice: 0,
            cursor: None,
            options: ExportOptions::default(),
            previewed: 0,
            prepared: Derived::default(),
            copied: false,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, height: f32) -> Then {
        // After a reload the ticks would stand for other tools.
        if self.generation != document.generation {
            *self = Self { targets: self.targets.clone(), ..Self::new(scene.target, document, &Arc::default()) };
        }
        ui.heading("Export");
        let height = (height - 84.0).min(620.0);
        let shown = self.prepared.last();
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(CHOICES_WIDTH, height), Layout::top_down(Align::Min), |ui| {
                self.choices(ui, scene, document)
            });
            ui.add_space(8.0);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::top_down(Align::Min), |ui| {
                self.outcome(ui, scene, shown.as_deref().map_or(&[], Vec::as_slice))
            });
        });
        let key = (document.revision, self.targets.clone(), self.choice, self.options.clone(), scene.options.clone());
        self.prepared.update(scene.workers, key.clone(), || {
            let (catalog, (_, targets, _, mut export_options, options)) = (document.catalog.clone(), key);
            export_options.tools = Some((0..self.is_chosen.len()).filter(|index| self.is_chosen[*index]).collect());
            move |_| {
                targets.into_iter().map(|target| Prepared::new(&catalog, target, &options, &export_options)).collect()
            }
        });
        let current = self.prepared.current();
        self.copied &= current.is_some();
        let file = |prepared: &Prepared| Some((prepared.target.id().to_owned(), prepared.export.clone()?));
        let files: Option<Vec<_>> =
            current.and_then(|all| all.iter().map(file).collect()).filter(|files: &Vec<_>| !files.is_empty());
        footer(ui, "Close", |ui| {
            let saves = ui.primary("Save…", files.is_some()).on_hover_text(Command::Save.hint(ui)).clicked()
                || Command::Save.is_pressed(ui);
            scene.actions.extend(files.clone().filter(|_| saves).map(|files| Action::Pick(Purpose::Export(files))));
            let previewed = files.as_ref().and_then(|files| files.get(self.previewed));
            if ui
                .add_enabled(
                    previewed.is_some(),
                    egui::Button::new(if self.copied { "Copied" } else { "Copy to clipboard" }),
                )
                .clicked()
            {
                previewed.inspect(|(_, export)| ui.copy_text(String::from_utf8_lossy(&export.json).into_owned()));
                self.copied = true;
            }
            Then::Stay
        })
    }

    fn choices(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document) {
        ui.set_width(CHOICES_WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 20.0;
        ScrollArea::vertical().id_salt("choices").max_height(ui.available_height() * 0.66).show(ui, |ui| {
            ui.title("Targets");
            ui.columns(2, |columns| {
                for (position, target) in scene.shown.iter().enumerate() {
                    let mut is_on = self.targets.contains(target);
                    if columns[position * 2 / scene.shown.len()].checkbox(&mut is_on, target.title()).changed() {
                        self.targets.retain(|chosen| chosen != target);
                        self.targets.extend(is_on.then(|| target.clone()));
                    }
                }
            });
            ui.add_space(8.0);
            ui.title("Options");
            ui.checkbox(&mut self.options.compact, "Write one line");
            ui.checkbox(&mut self.options.skip_rejected, "Leave rejected tools out");
            ui.checkbox(&mut self.options.allow_over_limit, "Allow going over a limit");
            let mut options = scene.options.clone();
            ui.checkbox(&mut options.cautious, "Also change what is only at risk");
            if let Some(rounds) = &mut options.unroll {
                ui.horizontal(|ui| {
                    (
                        ui.label("Unroll recursion to depth"),
                        ui.add(egui::DragValue::new(rounds).range(1..=16)).accessible_name("Depth"),
                    )
                });
            }
            if options != *scene.options {
                scene.actions.push(Action::SetOptions(options));
            }
        });
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            ui.title("Tools");
            let every: Vec<_> = [
                ("All", None),
                ("Selected", Some(std::slice::from_ref(&document.selected))),
                ("Filtered", Some(&self.filtered[..])),
            ]
            .into();
            for (name, tools) in
                every.into_iter().filter(|(name, _)| ui.quiet_button(name, true).clicked()).collect::<Vec<_>>()
            {
                self.is_chosen.fill(name == "All");
                tools.into_iter().flatten().for_each(|index| self.is_chosen[*index] = true);
                self.choice += 1;
            }
        });
        let mut clicked = false;
        let events = List { cursor: self.cursor, ..List::new("Tools to export", self.is_chosen.len(), 22.0) }.show(
            ui,
            |ui, index, response| {
                let (colors, rect, name) = (colors(ui), response.rect, document.catalog.tools()[index].name());
                clicked |= response.clicked();
                paint_row(ui, response, None, self.cursor == Some(index));
                let tick = egui::Rect::from_center_size(pos2(rect.left() + 8.0, rect.center().y), vec2(13.0, 13.0));
                ui.painter().rect_filled(tick, 3.0, colors.line);
                if self.is_chosen[index] {
                    ui.painter().line(
                        [vec2(-3.5, 0.0), vec2(-1.0, 3.0), vec2(3.5, -3.0)].map(|offset| tick.center() + offset).into(),
                        Stroke::new(1.5, colors.text),
                    );
                }
                ui.paint_line(
                    rect.with_min_x(rect.left() + 22.0),
                    Align2::LEFT_CENTER,
                    plain(name, theme::code(), colors.text),
                );
                format!("Export {name}: {}", if self.is_chosen[index] { "yes" } else { "no" })
            },
        );
        self.cursor = events.picked.or(self.cursor);
        if let Some(index) = self.cursor.filter(|_| clicked || events.activated) {
            self.is_chosen[index] ^= true;
            self.choice += 1;
        }
    }

    fn outcome(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, all: &[Prepared]) {
        ui.set_min_size(ui.available_size());
        self.previewed = self.previewed.min(all.len().saturating_sub(1));
        if all.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                let mark = |prepared: &Prepared| Some(if prepared.export.is_some() { Mark::Good } else { Mark::Bad });
                let previewed = self.previewed;
                let clicked = all
                    .iter()
                    .enumerate()
                    .filter(|(at, one)| {
                        ui.chip(&format!("For {}", one.target.title()), mark(one), *at == previewed).clicked()
                    })
                    .last();
                self.previewed = clicked.map_or(previewed, |(at, _)| at);
            });
        }
        let Some(prepared) = all.get(self.previewed) else { return drop(ui.quiet("Choose a target.")) };
        let room = ui.available_height() * if prepared.export.is_some() { 0.34 } else { 1.0 };
        ScrollArea::vertical()
            .id_salt("remarks")
            .max_height(room)
            .min_scrolled_height(0.0)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                if prepared.export.is_none() {
                    ui.title(&format!("Nothing is exported for {} until this is settled", prepared.target.title()));
                    ui.horizontal_wrapped(|ui| self.ways_out(ui, scene, prepared));
                }
                prepared.remarks.iter().for_each(|(mark, text)| ui.marked(*mark, text));
                prepared.request_findings.iter().for_each(|finding| request_finding(ui, finding));
            });
        let Some(export) = &prepared.export else { return };
        ui.painter().rect(
            ui.available_rect_before_wrap(),
            0.0,
            colors(ui).canvas,
            Stroke::new(1.0, colors(ui).line),
            egui::StrokeKind::Outside,
        );
        let gutter = gutter(prepared.lines.len());
        List { width: 1300.0, ..List::new("Preview", prepared.lines.len(), CODE_ROW) }.show(
            ui,
            |ui, index, response| {
                let line = &export.json[prepared.lines[index].clone()];
                format!(
                    "Preview {}: {}",
                    index + 1,
                    paint_code(
                        ui,
                        response.rect,
                        index + 1,
                        gutter,
                        &String::from_utf8_lossy(&line[..line.len().min(1000)])
                    )
                    .trim()
                )
            },
        );
    }

    fn ways_out(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, prepared: &Prepared) {
        self.options.skip_rejected |=
            prepared.has_rejected && !self.options.skip_rejected && ui.button("Leave them out").clicked();
        self.options.allow_over_limit |= prepared.is_over_limit && ui.button("Export over the limit").clicked();
        for way in &prepared.ways_out {
            scene.on_click(
                ui.button(crate::report::wording::way_out(*way)),
                Action::SetOptions(way.apply(scene.options)),
            );
        }
        if !prepared.has_rejected && !prepared.is_over_limit {
            ui.quiet("No tool is chosen.");
        }
    }
}
