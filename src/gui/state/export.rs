//! What is chosen for an export, and the job that prepares it.

use std::sync::Arc;

use super::derived::{Derived, Shared};
use super::document::{Document, Generation};
use super::jobs::{Progress, Stopped, Workers};
use super::prepared::Prepared;
use super::purpose::ExportFile;
use crate::{Catalog, Converter, ExportOptions, Options, Target};

#[derive(Clone, PartialEq)]
struct ExportInput {
    catalog: Shared<Catalog>,
    targets: Vec<Target>,
    is_chosen: Shared<Vec<bool>>,
    export_options: ExportOptions,
    options: Options,
}

pub struct ExportForm {
    pub targets: Vec<Target>,
    /// One for each tool.
    pub is_chosen: Shared<Vec<bool>>,
    /// The tools that passed the filter when the dialog was opened.
    pub filtered: Arc<[usize]>,
    pub options: ExportOptions,
    /// The keyboard's place in the list of tools.
    pub cursor: Option<usize>,
    /// A position among the targets.
    pub previewed: usize,
    /// Whether what is on show has been copied.
    pub is_copied: bool,
    generation: Generation,
    prepared: Derived<ExportInput, Vec<Prepared>>,
}

impl ExportForm {
    pub fn new(targets: Vec<Target>, document: &Document, filtered: Arc<[usize]>) -> Self {
        Self {
            targets,
            is_chosen: vec![true; document.catalog.tools().len()].into(),
            filtered,
            options: ExportOptions::default(),
            cursor: None,
            previewed: 0,
            is_copied: false,
            generation: document.generation,
            prepared: Derived::default(),
        }
    }

    /// Starts afresh after a reload, when the ticks would stand for other tools.
    pub fn follow(&mut self, document: &Document) {
        if self.generation != document.generation {
            *self = Self::new(self.targets.clone(), document, Arc::default());
        }
    }

    pub fn choose_all(&mut self) {
        self.is_chosen = vec![true; self.is_chosen.len()].into();
    }

    pub fn choose_only(&mut self, tools: &[usize]) {
        let mut is_chosen = vec![false; self.is_chosen.len()];
        for index in tools {
            if let Some(tick) = is_chosen.get_mut(*index) {
                *tick = true;
            }
        }
        self.is_chosen = is_chosen.into();
    }

    pub fn toggle_tool(&mut self, index: usize) {
        let mut is_chosen = self.is_chosen.to_vec();
        is_chosen[index] = !is_chosen[index];
        self.is_chosen = is_chosen.into();
    }

    pub fn refresh(&mut self, workers: &Workers, document: &Document, options: &Options) {
        let input = ExportInput {
            catalog: document.catalog.clone(),
            targets: self.targets.clone(),
            is_chosen: self.is_chosen.clone(),
            export_options: self.options.clone(),
            options: options.clone(),
        };
        self.prepared.update(workers, input, prepare);
        if self.prepared.current().is_none() {
            self.is_copied = false;
        }
    }

    /// What to show, which may be a choice behind.
    pub fn last_prepared(&self) -> Option<Shared<Vec<Prepared>>> {
        self.prepared.last()
    }

    /// The files for the present choices; `None` while any target has no export.
    pub fn files(&self) -> Option<Vec<ExportFile>> {
        let mut files = Vec::new();
        for prepared in self.prepared.current()?.iter() {
            files.push(ExportFile { target: prepared.target.clone(), export: prepared.export.clone()? });
        }
        if files.is_empty() { None } else { Some(files) }
    }
}

fn prepare(input: ExportInput, progress: &Progress) -> Result<Vec<Prepared>, Stopped> {
    let ExportInput { catalog, targets, is_chosen, mut export_options, options } = input;
    export_options.tools = Some((0..is_chosen.len()).filter(|index| is_chosen[*index]).collect());
    let mut prepared = Vec::new();
    for target in targets {
        progress.check()?;
        let outcome = Converter::with_options(&catalog, &target.for_export(), &options).export(&export_options);
        progress.check()?;
        prepared.push(match outcome {
            Ok(export) => Prepared::written(target, export),
            Err(blocked) => Prepared::blocked(target, blocked, progress)?,
        });
    }
    Ok(prepared)
}
