//! The list of tools, and the filter that all views share.

use std::sync::Arc;

use egui::{Align, Align2, Frame, Layout, Panel, Ui, pos2, vec2};

use super::actions::Action;
use super::app::{Scene, Survey};
use super::document::Document;
use super::list::List;
use super::theme::{self, LIST_ROW, RADIUS, colors};
use super::widgets::{Mark, Widgets, bar_frame, plain};
use crate::report::{Cell, Tally, wording};
use crate::text::grouped;
use crate::{AsIs, Effect, Rule, Target, ToolKind, Verdict};

#[derive(Clone, Default, PartialEq)]
pub enum Order {
    #[default]
    Input,
    Name,
    /// The worst on this target first.
    Target(Target),
}

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub text: String,
    /// On the current target in the list, and on any in Overview.
    pub mark: Option<Mark>,
    pub verdict: Option<Verdict>,
    pub rule: Option<(&'static Rule, Effect)>,
    /// Only the tools that the current target refuses as written.
    pub refused: bool,
    pub order: Order,
    pub as_written: bool,
}

#[derive(Default)]
pub struct ToolList {
    pub filter: Filter,
    /// Positions in the catalog.
    pub visible: Arc<[usize]>,
    pub reveal: bool,
    pub wants_focus: bool,
    /// What `visible` was worked out from.
    basis: Option<(Filter, u64, Option<Target>)>,
    survey: Option<Arc<Survey>>,
}

impl ToolList {
    /// Marks are judged on `target`, or else on every target.
    pub fn refresh(&mut self, scene: &Scene<'_>, document: &Document, target: Option<&Target>) {
        let basis = (self.filter.clone(), document.generation, target.cloned());
        if self.basis.as_ref() == Some(&basis)
            && self.survey.as_ref().map(Arc::as_ptr) == scene.survey.as_ref().map(Arc::as_ptr)
        {
            return;
        }
        (self.basis, self.survey) = (Some(basis), scene.survey.clone());
        let (filter, tools, text) = (&self.filter, document.catalog.tools(), self.filter.text.trim().to_lowercase());
        let survey = self.survey.as_deref();
        let mark_of = |cell: &Cell| {
            if filter.as_written && target.is_none() { cell.as_is.into() } else { Mark::from(Some(cell)) }
        };
        let column = survey.zip(target).and_then(|(survey, target)| survey.column(target));
        let passes = |index: &usize| {
            let row = survey.map(|survey| &survey.matrix.rows()[*index][..]);
            let judged = row.map(|row| column.map_or(row, |column| &row[column..=column]));
            (text.is_empty() || tools[*index].name().to_lowercase().contains(&text))
                && filter.mark.zip(judged).is_none_or(|(mark, cells)| cells.iter().any(|cell| mark_of(cell) == mark))
                && judged
                    .filter(|_| filter.refused && target.is_some())
                    .is_none_or(|cells| cells.iter().any(|cell| cell.as_is == AsIs::Refused))
                && filter
                    .verdict
                    .zip(row)
                    .is_none_or(|(verdict, cells)| cells.iter().any(|cell| cell.verdict == verdict))
                && filter.rule.zip(row).is_none_or(|(rule, cells)| {
                    cells.iter().any(|cell| cell.rules.iter().any(|kind| (kind.0, kind.1) == rule))
                })
        };
        let mut visible: Vec<_> = (0..tools.len()).filter(passes).collect();
        match (&filter.order, survey) {
            (Order::Name, _) => visible.sort_by_key(|index| tools[*index].name()),
            (Order::Target(target), Some(survey)) => {
                visible.sort_by_cached_key(|index| {
                    std::cmp::Reverse(survey.cell(*index, target).map(|cell| (mark_of(cell), cell.verdict)))
                });
            }
            _ => {}
        }
        self.visible = visible.into();
    }

    pub fn filter_field(&mut self, ui: &mut Ui, width: f32) {
        let field = ui.field(&mut self.filter.text, "Filter tools", "Filter tools", width);
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
    }

    pub fn panel(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document) {
        let width = (ui.available_width() * 0.165).clamp(176.0, 320.0);
        Panel::left("tools")
            .default_size(width)
            .size_range(130.0..=(ui.available_width() * 0.3).max(130.0))
            .frame(Frame::new().fill(colors(ui).panel))
            .show(ui, |ui| {
                bar_frame(colors(ui).panel, 9).show(ui, |ui| {
                    self.filter_field(ui, f32::INFINITY);
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.spacing_mut().interact_size.y = 22.0;
                    if let Some(tally) = scene
                        .survey
                        .as_ref()
                        .and_then(|survey| survey.tallies.get(survey.column(scene.target)?).copied())
                    {
                        ui.horizontal(|ui| self.counts(ui, scene, tally));
                        let refused = ui.quiet_button(
                            &format!("{} refused as written", grouped(tally.as_is[AsIs::Refused as usize])),
                            self.filter.refused,
                        );
                        self.filter.refused ^= refused.on_hover_text("Show only these").clicked();
                    }
                    let narrowed = self
                        .filter
                        .rule
                        .map(|rule| rule.0.id.to_owned())
                        .or(self.filter.verdict.map(|verdict| verdict.to_string()));
                    if narrowed.is_some_and(|by| {
                        ui.add(egui::Button::new(format!("× {by}")).truncate())
                            .on_hover_text("Show all tools again")
                            .clicked()
                    }) {
                        (self.filter.rule, self.filter.verdict) = (None, None);
                    }
                });
                self.refresh(scene, document, Some(scene.target));
                self.rows(ui, scene, document);
            });
    }

    fn counts(&mut self, ui: &mut Ui, scene: &Scene<'_>, tally: Tally) {
        let [exact, looser, tighter, drifted, rejected] = tally.verdicts;
        ui.spacing_mut().item_spacing.x = 0.0;
        for (mark, count, word) in [
            (Mark::Bad, rejected, "rejected"),
            (Mark::Changed, looser + tighter + drifted, "changed"),
            (Mark::Good, exact, "exact"),
        ] {
            ui.mark(mark);
            let (is_on, name) =
                (self.filter.mark == Some(mark), format!("Show the {count} {word} on {}", scene.target.title()));
            if ui.quiet_button(&grouped(count), is_on).accessible_name(&name).on_hover_text(name).clicked() {
                self.filter.mark = (!is_on).then_some(mark);
            }
            ui.add_space(3.0);
        }
        if ui.available_width() > 50.0 {
            let label = egui::RichText::new(format!("on {}", scene.target.title())).color(colors(ui).quiet);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(egui::Label::new(label).truncate()));
        }
    }

    fn rows(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &Document) {
        if self.visible.is_empty() {
            return ui.empty_state("No tool passes the filter.");
        }
        let cursor = self.visible.iter().position(|index| *index == document.selected);
        let list = List {
            cursor,
            reveal: cursor.filter(|_| std::mem::take(&mut self.reveal)),
            ..List::new("Tools", self.visible.len(), LIST_ROW)
        };
        let events = list.show(ui, |ui, row, response| {
            let (colors, index, rect) = (colors(ui), self.visible[row], response.rect.shrink2(vec2(8.0, 1.0)));
            let (tool, cell) = (
                &document.catalog.tools()[index],
                scene.survey.as_ref().and_then(|survey| survey.cell(index, scene.target)),
            );
            ui.painter().rect_filled(rect, RADIUS, colors.fill(cursor == Some(row), response.hovered()));
            Mark::from(cell).paint(ui, pos2(rect.left() + 14.0, rect.center().y));
            let note = match tool.kind() {
                _ if document.is_unsaved(index) => "edited",
                ToolKind::BuiltIn => "built-in",
                ToolKind::Custom => "custom",
                _ if cell.is_some_and(|cell| cell.needs_restore) => "↺",
                _ => "",
            };
            let end = ui
                .paint_line(
                    rect.with_max_x(rect.right() - 6.0),
                    Align2::RIGHT_CENTER,
                    plain(note, theme::small(), colors.quiet),
                )
                .left();
            ui.paint_line(
                rect.with_min_x(rect.left() + 28.0).with_max_x(end - 3.0),
                Align2::LEFT_CENTER,
                plain(tool.name(), theme::code(), colors.text),
            );
            let name = format!("{}, {}", tool.name(), cell.map_or("not yet converted".into(), wording::cell));
            response.clone().on_hover_text(&name);
            name
        });
        scene.actions.extend(events.picked.map(|row| Action::SelectTool(self.visible[row])));
    }
}
