//! What one portable list would do for the tools. The list is written, read back and taken through every target on show.

use indexmap::IndexMap;

use super::digest::Problems;
use super::headline::{said, stressed, too_much_for};
use super::limits::over_limit;
use crate::convert::rules::{constraint_described, recursion_unrolled, sent_as_json_text};
use crate::gui::mark::{Blame, ShownMark};
use crate::gui::state::choices::{Choices, is_among};
use crate::gui::state::command_line::{Convert, Inputs, Secrets};
use crate::gui::state::derived::Shared;
use crate::gui::state::document::Document;
use crate::gui::state::jobs::{Progress, Stopped};
use crate::gui::state::survey::Survey;
use crate::live::{Concern, Offers, Proxy};
use crate::report::{Mark, Matrix, Phrase};
use crate::text::{counted, grouped};
use crate::{
    Catalog, ConfiguredServer, Conversion, Converter, Effect, Export, ExportOptions, Options, Target, Tool, ToolKind,
    Verdict,
};

#[derive(Clone, PartialEq)]
pub struct RemedyInput {
    survey: Shared<Survey>,
    /// The list as the user has set it up. A running server gets the proxy's own.
    list: Target,
    inputs: Inputs,
}

impl RemedyInput {
    pub fn new(survey: &Shared<Survey>, document: &Document, choices: &Choices) -> Option<Self> {
        let list = if document.live.is_some() { &choices.usual_portable } else { &choices.portable };
        let inputs = Inputs::new(document, &choices.profiles, Secrets::Masked);
        Some(Self { survey: survey.clone(), list: list.clone()?, inputs })
    }
}

/// Where a tool went.
#[derive(Clone, Copy)]
struct Listed {
    /// Its position among the tools of the list.
    position: usize,
    /// The list's own change of meaning, which no target sees.
    verdict: Verdict,
}

pub struct Remedy {
    pub survey: Shared<Survey>,
    pub list: Target,
    /// The ways out that the list needs.
    pub options: Options,
    /// Whether a tool has a fault on one of the list's members.
    pub is_needed: bool,
    pub sentence: Vec<Phrase>,
    /// For running servers.
    pub offers: Offers,
    /// For a file: the command that writes the list.
    pub command: Option<String>,
    /// What is wrong with the list on the targets on show.
    pub problems: Problems,
    /// One for each open tool; `None` where the list leaves it out.
    listed: Vec<Option<Listed>>,
    /// The tools of the list, on the targets on show.
    arrivals: Matrix,
}

impl Remedy {
    pub fn new(RemedyInput { survey, list, inputs }: RemedyInput, progress: &Progress) -> Result<Self, Stopped> {
        let catalog = survey.matrix.catalog().without_failed_servers();
        let converter = Converter::with_options(&catalog, &list, &Proxy::options(None, Proxy::USUAL_UNROLL));
        let mut listed = vec![None; catalog.tools().len()];
        let mut served = Vec::new();
        let mut exports = Vec::new();
        let mut position = 0;
        for tools in by_server(&catalog) {
            progress.check()?;
            let Ok(export) = converter.export(&whatever_can_be_sent(tools)) else { continue };
            let Some(read) = read_back(&export) else { continue };
            for conversion in &export.written {
                listed[conversion.index()] = Some(Listed { position, verdict: conversion.verdict() });
                position += 1;
            }
            served.push(read);
            exports.push(export);
        }
        let targets: Vec<_> = survey.matrix.targets().cloned().collect();
        let served: Catalog = served.into_iter().collect();
        let arrivals = Matrix::watched(&served, &targets, &Options::default(), &progress.done, &progress.cancelled);
        progress.check()?;

        let written: Vec<_> = exports.iter().flat_map(|export| &export.written).collect();
        let mut remedy = Self {
            options: ways_out_taken(&written, converter.options()),
            is_needed: false,
            sentence: Vec::new(),
            offers: Offers::for_faults(&survey.matrix, Concern::Usual),
            command: None,
            problems: Problems::of(&arrivals),
            survey,
            list,
            listed,
            arrivals,
        };
        remedy.is_needed = remedy.has_faults_on_members();
        remedy.sentence = remedy.arrival();
        remedy.sentence.extend(price(&written));
        if catalog.tools().iter().all(|tool| tool.configured_server().is_none()) {
            remedy.command = exports.first().and_then(|export| remedy.write_command(&inputs, export));
        }
        Ok(remedy)
    }

    /// The mark that an open tool would have in one of the survey's columns.
    pub fn mark(&self, tool: usize, column: usize) -> ShownMark {
        let Some(Listed { position, verdict }) = self.listed[tool] else {
            if !belongs_in_a_list(&self.survey.matrix.catalog().tools()[tool]) {
                return ShownMark::of(&self.survey.matrix.rows()[tool][column]);
            }
            return ShownMark::new(Mark::Fails, "left out", Blame::List);
        };
        let arrival = ShownMark::of(&self.arrivals.rows()[position][column]);
        match verdict {
            _ if arrival.mark >= Mark::MeaningChanges => arrival,
            Verdict::Looser => ShownMark::new(Mark::MeaningChanges, "looser", Blame::List),
            Verdict::Tighter => ShownMark::new(Mark::MeaningChanges, "tighter", Blame::List),
            Verdict::Drifted => ShownMark::new(Mark::MeaningChanges, "drifted", Blame::List),
            Verdict::Exact | Verdict::Rejected => arrival,
        }
    }

    /// The positions of the tools that the list should have.
    fn tools(&self) -> impl Iterator<Item = usize> {
        let all = self.survey.matrix.catalog().tools();
        (0..all.len()).filter(|index| belongs_in_a_list(&all[*index]))
    }

    /// The columns of the targets that the list is for.
    fn members(&self) -> Vec<usize> {
        (0..self.survey.columns()).filter(|column| is_among(self.survey.target(*column), self.list.members())).collect()
    }

    fn has_faults_on_members(&self) -> bool {
        let members = self.members();
        let has_fault = |tool: usize| {
            // Without a member on show, nothing says that the list is not needed.
            let row = &self.survey.matrix.rows()[tool];
            members.is_empty() || members.iter().any(|column| row[*column].mark() >= Mark::NeedsConverting)
        };
        self.tools().any(has_fault)
    }

    /// "With one portable list, all 9 tools arrive in these clients."
    fn arrival(&self) -> Vec<Phrase> {
        let clients: Vec<_> = (0..self.survey.columns()).filter(|at| self.survey.target(*at).is_route()).collect();
        let (columns, place) =
            if clients.is_empty() { (self.members(), " at its providers.") } else { (clients, " in these clients.") };
        let arrives = |tool: &usize| {
            self.listed[*tool].is_some() && columns.iter().all(|column| self.mark(*tool, *column).mark != Mark::Fails)
        };
        let all = self.tools().count();
        let arriving = self.tools().filter(arrives).count();
        let mut limited = over_limit(&self.arrivals);
        limited.retain(|column| columns.contains(column));
        if let Some(too_much) = too_much_for(&self.arrivals, &limited) {
            return vec![said("A portable list is not enough.".into()), too_much];
        }
        let claim = match arriving {
            0 => stressed(Mark::Fails, "no tool arrives".into()),
            1 if all == 1 => stressed(Mark::Works, "the tool arrives".into()),
            _ if arriving == all => stressed(Mark::Works, format!("all {} tools arrive", grouped(all))),
            _ => stressed(Mark::MeaningChanges, format!("{} of {} arrive", grouped(arriving), counted(all, "tool"))),
        };
        vec![said("With one portable list, ".into()), claim, said(place.into())]
    }

    fn write_command(&self, inputs: &Inputs, export: &Export) -> Option<String> {
        let export_options =
            ExportOptions { skip_rejected: self.tools().any(|tool| self.listed[tool].is_none()), ..Default::default() };
        let convert = Convert {
            target: &self.list,
            options: &self.options,
            export_options: &export_options,
            export,
            with_plan: false,
        };
        inputs.command(self.survey.matrix.catalog(), &convert).ok()
    }
}

fn belongs_in_a_list(tool: &Tool) -> bool {
    !matches!(tool.kind(), ToolKind::BuiltIn | ToolKind::Response)
}

/// The positions of each server's tools.
fn by_server(catalog: &Catalog) -> Vec<Vec<usize>> {
    let mut servers = IndexMap::<_, Vec<_>>::new();
    for (index, tool) in catalog.tools().iter().enumerate() {
        servers.entry(tool.server_name()).or_default().push(index);
    }
    servers.into_values().collect()
}

fn whatever_can_be_sent(tools: Vec<usize>) -> ExportOptions {
    ExportOptions { tools: Some(tools), skip_rejected: true, allow_over_limit: true, compact: true }
}

/// One server's list as its clients would read it, under the server's name.
fn read_back(export: &Export) -> Option<Catalog> {
    let server = export.written.first()?.tool().server_name();
    let named = ConfiguredServer { name: server.to_owned(), ..Default::default() };
    let read = Catalog::from_server(server, named.into(), String::from_utf8(export.json.clone()).ok()?).ok()?;
    (read.tools().len() == export.written.len()).then_some(read)
}

/// Those of the `allowed` ways out that any tool took.
fn ways_out_taken(written: &[&Conversion], allowed: &Options) -> Options {
    let took = |rule| written.iter().any(|conversion| conversion.has(rule));
    Options {
        unroll: allowed.unroll.filter(|_| took(&recursion_unrolled::RULE)),
        json_text: took(&sent_as_json_text::RULE),
        ..Options::default()
    }
}

/// What the list gives up.
fn price(written: &[&Conversion]) -> Vec<Phrase> {
    let mut limits = 0;
    let mut otherwise_changed = 0;
    for conversion in written {
        let changes = || conversion.rules().filter(|(_, effect)| *effect != Effect::None);
        limits += changes().filter(|(rule, _)| *rule == &constraint_described::RULE).count();
        if changes().any(|(rule, _)| rule != &constraint_described::RULE) {
            otherwise_changed += 1;
        }
    }
    let mut sentences = Vec::new();
    match limits {
        0 => {}
        1 => sentences.push(" One limit is then described, not enforced.".to_owned()),
        _ => sentences.push(format!(" {} limits are then described, not enforced.", grouped(limits))),
    }
    match otherwise_changed {
        0 => {}
        1 => sentences.push(" In the list, one tool changes its meaning.".to_owned()),
        _ => sentences.push(format!(" In the list, {} tools change their meaning.", grouped(otherwise_changed))),
    }
    sentences.into_iter().map(said).collect()
}
