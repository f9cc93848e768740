//! Inspect: one tool on one target, with its input, its output and the changes side by side.

mod call;
mod editor;
mod find;
mod findings;
mod header;
mod model;
mod panes;
mod selection;

use std::sync::Arc;

use egui::{Frame, Panel, Ui};

use self::model::{Details, Inspection};
use self::selection::Selection;
use super::actions::Action;
use super::app::Scene;
use super::bars::Status;
use super::command::Command;
use super::document::Document;
use super::jobs::Derived;
use super::theme::colors;
use super::widgets::Mark;
use crate::report::Size;
use crate::text::{bytes, counted};
use crate::{Converter, Options, Origin, Target};

/// The catalog's revision, the tool, the target and the options.
type Key = (u64, usize, Target, Options);

#[derive(Default)]
pub struct Inspect {
    inspection: Derived<Key, Option<Inspection>>,
    /// These two follow the inspection that is on show.
    details: Derived<usize, Details>,
    tokens: Derived<usize, Option<Size>>,
    shown: Option<Arc<Option<Inspection>>>,
    shown_count: usize,
    selection: Selection,
    editor: editor::Editor,
    find: find::Find,
    call: call::TryCall,
    /// An input node to select once the inspection is current.
    pub wanted_origin: Option<Origin>,
    pub commands: Vec<Command>,
}

impl Inspect {
    pub fn status(&self) -> Option<Status> {
        let (before, after) = self.shown.as_ref()?.as_ref().as_ref()?.bytes;
        let after = after.map(|after| format!(" → {}", bytes(after))).unwrap_or_default();
        let tokens = self
            .tokens
            .current()
            .and_then(|size| (*size)?.tokens)
            .map(|tokens| format!(" · about {} (estimate)", counted(tokens, "token")));
        let validated = self.call.has_result()
            || self.details.current().is_some_and(|details| details.witnesses.iter().any(Option::is_some));
        Some(Status { size: format!("{}{after}{}", bytes(before), tokens.unwrap_or_default()), validated })
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, document: &mut Document) {
        let key = (document.revision, document.selected, scene.target.clone(), scene.options.clone());
        let latest = self.inspection.update(scene.workers, key.clone(), || {
            let (catalog, generation, (_, index, target, options)) =
                (document.catalog.clone(), document.generation, key);
            move |_| {
                Converter::with_options(&catalog, &target, &options)
                    .convert(index)
                    .map(|conversion| Inspection::new(conversion, generation))
            }
        });
        header::chips(ui, scene, document);
        let Some(inspection) = latest.as_deref().and_then(Option::as_ref) else { return };
        if self.shown.as_ref().map(Arc::as_ptr) != latest.as_ref().map(Arc::as_ptr) {
            self.take_over(inspection);
            self.shown.clone_from(&latest);
        }
        if let Some(origin) = self.wanted_origin.take_if(|_| self.inspection.current().is_some()) {
            self.selection.select(inspection, &[origin]);
        }
        let conversion = inspection.conversion.clone();
        self.details.update(scene.workers, self.shown_count, || move |_| Details::new(&conversion));
        // The tokenizer takes a moment to load, so it waits until everything else is on show.
        if scene.survey.is_some() && self.details.current().is_some() {
            let conversion = inspection.conversion.clone();
            self.tokens.update(scene.workers, self.shown_count, || move |_| Size::after(&conversion, true));
        }
        std::mem::take(&mut self.commands).into_iter().for_each(|command| self.command(ui, scene, inspection, command));

        header::verdict(ui, scene, inspection);
        self.find.bar(ui, scene, (self.shown_count, &self.shown), &mut self.selection);
        let details = self.details.current();
        let height = ui.available_height();
        let bottom = Panel::bottom("findings")
            .resizable(true)
            .default_size((height * 0.31).clamp(130.0, 340.0))
            .size_range(70.0..=(height * 0.7).max(70.0));
        bottom.frame(Frame::new().fill(colors(ui).canvas)).show(ui, |ui| {
            findings::show(
                ui,
                scene,
                inspection,
                details.as_deref(),
                &mut self.selection,
                (&mut self.call, self.shown_count),
            );
        });
        panes::show(ui, scene, document, inspection, details.as_deref(), &mut self.selection, &mut self.editor);
    }

    /// A new result keeps the place in the same tool; another tool starts on its gravest finding.
    fn take_over(&mut self, new: &Inspection) {
        let old = self
            .shown
            .as_deref()
            .and_then(Option::as_ref)
            .filter(|old| old.conversion.tool().name() == new.conversion.tool().name());
        let place = old.zip(self.selection.input.cursor).map(|(old, line)| old.input.listing.pointer(line));
        let was_on_finding = old.is_none() || (self.selection.finding.is_some() && self.selection.line.is_none());
        (self.selection, self.shown_count) = (self.selection.cleared(), self.shown_count + 1);
        if let Some(line) = place.and_then(|pointer| new.input.listing.line_at(&pointer)) {
            self.selection.select_in(new, selection::Pane::Input, line);
            if was_on_finding {
                self.selection.select_finding(new, self.selection.finding.unwrap_or(0));
            }
        } else if was_on_finding {
            self.selection.select_finding(new, 0);
        }
        if old.is_none() {
            [&mut self.selection.input, &mut self.selection.output]
                .into_iter()
                .for_each(|pane| pane.reveal = pane.reveal.or(Some(0)));
            self.call.restart();
        }
    }

    fn command(&mut self, ui: &Ui, scene: &mut Scene<'_>, inspection: &Inspection, command: Command) {
        match command {
            Command::NextChange | Command::PreviousChange => {
                self.selection.walk(inspection, command == Command::NextChange)
            }
            Command::Find => self.find.open(),
            Command::TryCall => self.call.open(None),
            Command::Edit if inspection.input.listing.lines().len() > editor::MOST_LINES && !self.editor.is_open => {
                let text = "This schema is too long to edit here. Edit the file in your own editor; the window follows each save.";
                scene.actions.push(Action::Tell(Mark::Changed, text.into()));
            }
            Command::Edit => self.editor.toggle(),
            Command::CopyDeclaration => {
                inspection.conversion.declaration().inspect(|declaration| ui.copy_text(format!("{declaration:#}")));
            }
            _ => {}
        }
    }
}
