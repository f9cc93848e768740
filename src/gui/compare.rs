//! Compare: one tool on several targets side by side, and against what a client or proxy really sent.

use std::sync::Arc;

use egui::{Align, Align2, CentralPanel, Frame, Layout, Panel, Rect, ScrollArea, Stroke, Ui, pos2, vec2};
use egui_extras::{Size, StripBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Action;
use super::app::Scene;
use super::code::{Code, Highlight, code_pane, json_box, paint_diff_row};
use super::dialogs::{Connect, Dialog};
use super::document::Document;
use super::files::Purpose;
use super::jobs::Derived;
use super::list::List;
use super::theme::{self, CODE_ROW, GAP, colors};
use super::widgets::{Mark, Widgets, bar_frame, plain};
use crate::diff::{ArgumentRow, Comparison, Links, Listing, Outcome, Row, arguments, compare, tree};
use crate::text::{clipped, printable};
use crate::{Catalog, Conversion, Converter, Effect, Options, Target, Targets, Verdict};

const ROW: f32 = 32.0;
const LEAST_COLUMN: f32 = 130.0;
const LEAST_PANE: f32 = 300.0;

struct Column {
    conversion: Conversion,
    code: Code,
    changes: Vec<Row>,
}

/// One tool on the chosen targets.
struct Sheet {
    input: Code,
    columns: Vec<Column>,
    rows: Vec<ArgumentRow>,
    /// The rows that some column changes, with the arguments around them.
    differing: Vec<usize>,
    /// The other document's tool, and what differs in each row.
    other: Option<(Comparison, Code, FxHashMap<usize, Option<Effect>>)>,
}

pub struct Compare {
    pub targets: Vec<Target>,
    pub other: Option<Arc<Catalog>>,
    as_json: bool,
    only_differences: bool,
    comparisons: Derived<(u64, usize), (Arc<Catalog>, Vec<Comparison>)>,
    sheet: Derived<(u64, usize, Vec<Target>, Options, usize), Sheet>,
    cursor: Option<usize>,
    highlights: Vec<Highlight>,
}

impl Sheet {
    fn new(
        catalog: &Catalog,
        index: usize,
        targets: &[Target],
        options: &Options,
        other: Option<&(Arc<Catalog>, Vec<Comparison>)>,
    ) -> Self {
        let tool = &catalog.tools()[index];
        let conversions: Vec<_> = targets
            .iter()
            .filter_map(|target| Converter::with_options(catalog, target, options).convert(index))
            .collect();
        let rows = arguments(tool, &conversions);
        let other = other.and_then(|(other, comparisons)| {
            let comparison = comparisons.iter().find(|one| one.positions.0 == Some(index))?;
            let (links, row_of): (_, FxHashMap<_, _>) =
                (Links::new(tool), rows.iter().enumerate().map(|(at, row)| (row.origin, at)).collect());
            let nearest_row = |at| {
                std::iter::successors(Some(at), |at| links.parent(*at))
                    .find_map(|at| row_of.get(links.related(at).first()?).copied())
            };
            let effects = comparison
                .findings
                .iter()
                .filter(|one| one.effect != Some(Effect::None))
                .filter_map(|one| Some((nearest_row(one.origin)?, one.effect)));
            Some((
                comparison.clone(),
                comparison.positions.1.map(|at| Listing::of_tool(&other.tools()[at])).unwrap_or_default().into(),
                effects.collect::<FxHashMap<_, _>>(),
            ))
        });
        let (mut kept, mut open) = (FxHashSet::default(), Vec::<usize>::new());
        for (at, row) in rows.iter().enumerate() {
            open.retain(|above| rows[*above].depth < row.depth);
            open.push(at);
            if row.cells.iter().any(Option::is_some) || other.as_ref().is_some_and(|other| other.2.contains_key(&at)) {
                kept.extend(open.iter().copied());
            }
        }
        let column = |conversion: Conversion| Column {
            code: Listing::output(&conversion, false).into(),
            changes: tree(&conversion).into_iter().filter(|row| row.is_notable).collect(),
            conversion,
        };
        Self {
            input: Listing::of_tool(tool).into(),
            columns: conversions.into_iter().map(column).collect(),
            differing: (0..rows.len()).filter(|at| kept.contains(at)).collect(),
            rows,
            other,
        }
    }
}

impl Column {
    fn title(&self) -> String {
        let restore = if self.conversion.needs_restore() { ", needs restore" } else { "" };
        format!("{}: {}{restore}", self.conversion.target().title(), self.conversion.verdict())
    }
}

impl Compare {
    pub fn new(remembered: &[String], known: &Targets) -> Self {
        let mut targets: Vec<_> = remembered.iter().filter_map(|id| known.get(id).ok()).collect();
        if targets.is_empty() {
            targets = known.varied();
        }
        Self {
            targets,
            other: None,
            as_json: false,
            only_differences: false,
            comparisons: Derived::default(),
            sheet: Derived::default(),
            cursor: None,
            highlights: Vec::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document) {
        Panel::top("compare")
            .resizable(false)
            .frame(bar_frame(colors(ui).canvas, 8))
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.controls(ui, scene)));
        let compared = self.other.clone().and_then(|other| {
            let (catalog, targets) = (document.catalog.clone(), scene.shown.to_vec());
            self.comparisons.update(scene.workers, (document.revision, Arc::as_ptr(&other).addr()), || {
                move |_| (other.clone(), compare(&catalog, &other, &targets))
            });
            self.comparisons.current()
        });
        let key = (
            document.revision,
            document.selected,
            self.targets.clone(),
            scene.options.clone(),
            compared.as_ref().map_or(0, |all| Arc::as_ptr(all).addr()),
        );
        let sheet = self.sheet.update(scene.workers, key.clone(), || {
            let (catalog, compared, (_, index, targets, options, _)) =
                (document.catalog.clone(), compared.clone(), key);
            move |_| Sheet::new(&catalog, index, &targets, &options, compared.as_deref())
        });
        let Some(sheet) = sheet else { return };
        if let Some((all, (own, ..))) = compared.as_ref().zip(sheet.other.as_ref()) {
            let height = ui.available_height();
            let below =
                Panel::bottom("compared").resizable(true).default_size(height * 0.36).size_range(60.0..=height * 0.8);
            below.frame(Frame::new().fill(colors(ui).panel)).show(ui, |ui| differences(ui, scene, own, &all.1));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            let count = sheet.columns.len()
                + usize::from(sheet.other.is_some())
                + if self.as_json { usize::from(!self.only_differences) } else { 2 };
            let least = if self.as_json { LEAST_PANE } else { LEAST_COLUMN };
            let size = vec2(ui.available_width().max(count as f32 * least), ui.available_height());
            ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
                ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                    if self.as_json {
                        self.panes(ui, &sheet, count)
                    } else {
                        self.table(ui, scene, document, &sheet, count)
                    }
                });
            });
        });
    }

    fn controls(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        self.as_json &= !ui.chip("By argument", None, !self.as_json).clicked();
        self.as_json |= ui.chip("As JSON", None, self.as_json).clicked();
        self.only_differences ^= ui.chip("Only differences", None, self.only_differences).clicked();
        ui.add_space((ui.available_size_before_wrap().x - 330.0).max(0.0));
        let columns = egui::containers::menu::MenuButton::new("Add a provider ▾").config(
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside),
        );
        columns.ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().show(ui, |ui| {
                let hidden: Vec<_> =
                    self.targets.iter().filter(|target| !scene.shown.contains(target)).cloned().collect();
                for target in scene.shown.iter().chain(&hidden) {
                    let mut is_on = self.targets.contains(target);
                    if ui.checkbox(&mut is_on, target.title()).changed() {
                        self.targets.retain(|column| column != target);
                        self.targets.extend(is_on.then(|| target.clone()));
                    }
                }
                if ui.button("More providers, or your own…").clicked() {
                    scene.actions.push(super::command::Command::ChooseTargets.into());
                    ui.close();
                }
            });
        });
        if self.other.is_some() {
            self.other.take_if(|_| ui.button("Remove the request").clicked());
            return;
        }
        ui.menu_button("Add a captured request…", |ui| {
            scene.on_click(ui.button("From a file…"), Action::Pick(Purpose::Compare));
            scene.on_click(
                ui.button("Capture one now…"),
                Action::Show(Dialog::Connect(Connect::capturing_to_compare())),
            );
        });
    }

    fn table(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document, sheet: &Sheet, count: usize) {
        let (colors, width) = (colors(ui), ui.available_width() / count as f32);
        let slot = |row: Rect, column: usize| {
            Rect::from_min_size(
                pos2(row.left() + width * column as f32 + GAP, row.top()),
                vec2(width - GAP - 2.0, row.height()),
            )
        };
        let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 10.0), egui::Sense::hover());
        for (column, title) in ["Argument", "Your schema"].into_iter().enumerate() {
            ui.paint_line(slot(header, column), Align2::LEFT_CENTER, plain(title, theme::body(), colors.quiet));
        }
        let own = sheet.columns.iter().map(|column| (Mark::from(column.conversion.verdict()), column.title()));
        for (column, (mark, title)) in own
            .chain(sheet.other.iter().map(|other| (other.0.verdict.into(), format!("Request: {}", other.0.verdict))))
            .enumerate()
        {
            let (place, (name, verdict)) = (slot(header, column + 2), title.rsplit_once(": ").unwrap_or_default());
            mark.paint(ui, pos2(place.left() + 5.0, place.center().y - 7.0));
            ui.paint_line(
                place.with_min_x(place.left() + 16.0).translate(vec2(0.0, -7.0)),
                Align2::LEFT_CENTER,
                plain(name, theme::body(), colors.text),
            );
            ui.paint_line(
                place.with_min_x(place.left() + 16.0).translate(vec2(0.0, 9.0)),
                Align2::LEFT_CENTER,
                plain(verdict, theme::small(), colors.quiet),
            );
        }
        ui.painter().hline(header.x_range(), header.bottom(), Stroke::new(1.0, colors.line));
        let length = if self.only_differences { sheet.differing.len() } else { sheet.rows.len() };
        if length == 0 {
            return ui.empty_state(if self.only_differences {
                "No column changes this tool."
            } else {
                "This tool has no arguments."
            });
        }
        let row_at = |position: usize| if self.only_differences { sheet.differing[position] } else { position };
        let mut opened = None;
        let events =
            List { cursor: self.cursor, ..List::new("Arguments", length, ROW) }.show(ui, |ui, position, response| {
                let (rect, row) = (response.rect, &sheet.rows[row_at(position)]);
                ui.painter().rect_filled(rect, 0.0, colors.fill(self.cursor == Some(position), response.hovered()));
                ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, colors.line));
                let name = slot(rect, 0).with_min_x(slot(rect, 0).left() + (14.0 * row.depth as f32).min(width / 2.0));
                ui.paint_line(
                    name,
                    Align2::LEFT_CENTER,
                    plain(&row.name, theme::code(), if row.is_keyword { colors.quiet } else { colors.text }),
                );
                ui.paint_line(slot(rect, 1), Align2::LEFT_CENTER, plain(&row.summary, theme::code(), colors.text));
                let own = row.cells.iter().zip(&sheet.columns).map(|(tag, column)| match tag {
                    Some(tag) => (tag.rule.label.to_owned(), Some(colors.tone(tag.tone))),
                    None => (
                        if column.conversion.verdict() == Verdict::Rejected { "not sent" } else { "kept" }.to_owned(),
                        None,
                    ),
                });
                let other = sheet.other.iter().map(|(comparison, _, effects)| match effects.get(&row_at(position)) {
                    Some(effect) => {
                        (effect.map_or("cannot tell".into(), |effect| effect.to_string()), Some(colors.changed))
                    }
                    None => (if comparison.verdict == Outcome::Removed { "not sent" } else { "" }.to_owned(), None),
                });
                let cells: Vec<_> = own.chain(other).collect();
                for (column, (words, color)) in cells.iter().enumerate() {
                    match color {
                        Some(color) => ui.paint_badge(slot(rect, column + 2), Align2::LEFT_CENTER, None, words, *color),
                        None => drop(ui.paint_line(
                            slot(rect, column + 2),
                            Align2::LEFT_CENTER,
                            plain(words, theme::body(), colors.quiet),
                        )),
                    }
                }
                let column = response
                    .interact_pointer_pos()
                    .filter(|_| response.clicked())
                    .and_then(|at| (((at.x - rect.left()) / width) as usize).checked_sub(2));
                opened =
                    opened.or(column.and_then(|column| sheet.columns.get(column)).map(|column| (row.origin, column)));
                format!("{}: {}", row.name, cells.into_iter().map(|cell| cell.0).collect::<Vec<_>>().join(", "))
            });
        let by_key = self
            .cursor
            .filter(|position| events.activated && *position < length)
            .map(|position| &sheet.rows[row_at(position)]);
        let by_key = by_key.and_then(|row| {
            Some((row.origin, sheet.columns.get(row.cells.iter().position(Option::is_some).unwrap_or(0))?))
        });
        scene.actions.extend(opened.or(by_key).map(|(origin, column)| {
            Action::Reveal(document.selected, Some(column.conversion.target().clone()), Some(origin))
        }));
        self.cursor = events.picked.or(self.cursor);
    }

    fn panes(&mut self, ui: &mut Ui, sheet: &Sheet, count: usize) {
        let input = (!self.only_differences).then(|| ("Your schema".to_owned(), &sheet.input, None));
        let columns = sheet.columns.iter().map(|column| (column.title(), &column.code, Some(column)));
        let other = sheet.other.iter().map(|other| (format!("Request: {}", other.0.verdict), &other.1, None));
        let panes: Vec<_> = input.into_iter().chain(columns).chain(other).collect();
        self.highlights.resize(panes.len(), Highlight::default());
        let mut picked = None;
        StripBuilder::new(ui).sizes(Size::remainder(), count).clip(true).horizontal(|mut strip| {
            for (position, (title, code, column)) in panes.iter().enumerate() {
                strip.cell(|ui| {
                    ui.painter().vline(
                        ui.max_rect().right() - 0.5,
                        ui.max_rect().y_range(),
                        Stroke::new(1.0, colors(ui).line),
                    );
                    ui.pane_header(title, |_| {});
                    match column
                        .filter(|column| self.only_differences || column.conversion.verdict() == Verdict::Rejected)
                    {
                        Some(column) if column.changes.is_empty() => ui.empty_state("Nothing changes."),
                        Some(column) => {
                            List::new(title, column.changes.len(), CODE_ROW + 2.0).show(ui, |ui, at, response| {
                                paint_diff_row(ui, response, &column.changes[at], None, false)
                            });
                        }
                        None => {
                            picked = code_pane(ui, title, code, &mut self.highlights[position])
                                .picked
                                .map(|line| (position, line))
                                .or(picked)
                        }
                    }
                });
            }
        });
        // The request is another document, so its nodes link to no others.
        if let Some((position, line)) = picked {
            let is_own = |position: usize| sheet.other.is_none() || position + 1 < panes.len();
            let origins = if is_own(position) { panes[position].1.listing.origins(line) } else { Vec::new() };
            self.highlights = panes
                .iter()
                .enumerate()
                .map(|(at, pane)| {
                    Highlight::of(if is_own(at) { pane.1.listing.lines_of(&origins) } else { Vec::new() })
                })
                .collect();
            (self.highlights[position].cursor, self.highlights[position].reveal) = (Some(line), None);
        }
    }
}

fn differences(ui: &mut Ui, scene: &mut Scene<'_>, own: &Comparison, all: &[Comparison]) {
    let changed: Vec<_> = all.iter().filter(|one| one.verdict != Outcome::Exact).collect();
    let width = ui.available_width();
    Panel::right(("changed tools", width as u32)).default_size(width * 0.3).frame(Frame::new()).show(ui, |ui| {
        ui.pane_header(&format!("{} of {} differ", changed.len(), all.len()), |_| {});
        let cursor = changed.iter().position(|one| one.positions == own.positions);
        let events =
            List { cursor, ..List::new("Tools that differ", changed.len(), 24.0) }.show(ui, |ui, at, response| {
                super::code::paint_row(ui, response, None, cursor == Some(at));
                Mark::from(changed[at].verdict).paint(ui, pos2(response.rect.left() + 16.0, response.rect.center().y));
                let words = format!("{}: {}", changed[at].name, changed[at].verdict);
                ui.paint_line(
                    response.rect.with_min_x(response.rect.left() + 30.0),
                    Align2::LEFT_CENTER,
                    plain(&words, theme::code(), colors(ui).text),
                );
                words
            });
        scene.actions.extend(events.picked.and_then(|at| changed[at].positions.0).map(Action::SelectTool));
    });
    ui.reading_area("differences", |ui| {
        let name =
            own.new_name.as_ref().map(|name| format!(", as {}", printable(&clipped(name, 100)))).unwrap_or_default();
        ui.title(&format!(
            "In the request{name}: {}{}",
            own.verdict,
            if own.needs_restore { ", needs restore" } else { "" }
        ));
        if !own.newly_refused.is_empty() {
            ui.marked(Mark::Bad, &format!("Newly refused as written by {}.", own.newly_refused.join(", ")));
        }
        for finding in own.findings.iter().take(30) {
            ui.marked(
                finding.effect.map_or(Mark::Unknown, Mark::from),
                &printable(&format!("{} at `{}/`", finding.message, finding.pointer)),
            );
            finding.witness.iter().for_each(|call| json_box(ui, &call.to_string()));
        }
    });
}
