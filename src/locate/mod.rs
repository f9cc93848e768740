//! From a provider's error text to the tool, the line and the rule.

mod path;
mod reading;

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use self::reading::{Complaint, squashed};
use crate::convert::{Conversion, Converter, Finding};
use crate::json::{Index, Json, Keyword, Origin};
use crate::load::{Catalog, Tool};
use crate::schema::{Types, walk};
use crate::target::{AsIs, Targets};

const MOST_MATCHES: usize = 50;
const MOST_IN_ONE_TOOL: usize = 5;

/// How sure a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    /// It has a fault, but the text does not single it out.
    Low,
    /// It fits, and so may others.
    Medium,
    /// The text points here, and the fault is here.
    High,
}

impl fmt::Display for Confidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["low", "medium", "high"][*self as usize])
    }
}

/// A place that an error may be about.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The tool's name.
    pub tool: String,
    /// The place inside its schema.
    pub pointer: String,
    /// The tool's source.
    pub file: String,
    /// The line there.
    pub line: usize,
    /// The column there.
    pub column: usize,
    /// The target whose rules the error matches.
    pub target: String,
    /// The rule that converts this place.
    pub rule: Option<&'static str>,
    /// How sure this is.
    pub confidence: Confidence,
    /// Why it fits.
    pub reasons: Vec<String>,
    /// What is wrong, and what conversion does about it.
    pub fix: Option<String>,
    /// Which of the errors in the text it answers, from 0.
    pub error: usize,
    /// The tool's position in the catalog.
    pub index: usize,
    /// The input node, for linking views.
    #[serde(skip)]
    pub origin: Origin,
    #[serde(skip)]
    fit: Fit,
}

/// The answer to an error text.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Located {
    /// Best first.
    pub matches: Vec<Match>,
    /// What could not be matched, and what concerns the whole request.
    pub notes: Vec<String>,
}

/// What speaks for a match, the weightiest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    named: bool,
    on_path: bool,
    has_fault: bool,
    has_value: bool,
    at_index: bool,
    in_written_order: bool,
    as_is: AsIs,
}

/// Finds what `error` is about. The provider is worked out from the text.
pub fn locate(catalog: &Catalog, error: &str, targets: &Targets) -> Located {
    let mut located = Located::default();
    let complaints = reading::complaints(error, targets);
    if complaints.is_empty() {
        located
            .notes
            .push("This text matches no error form that is known. `check` lists what each provider refuses.".into());
    }
    for (number, complaint) in complaints.iter().enumerate() {
        let converters: Vec<_> = complaint.targets.iter().map(|target| Converter::new(catalog, target)).collect();
        let mut matches = matches_for(complaint, &converters, &mut located.notes);
        matches.iter_mut().for_each(|found| found.error = number);
        located.matches.extend(matches);
    }
    // The best answer to each error comes before the second best to any.
    let mut seen = rustc_hash::FxHashSet::default();
    located.matches.retain(|found| seen.insert((found.index, found.pointer.clone())));
    located.matches.sort_by_key(|found| std::cmp::Reverse(found.confidence));
    located.notes.dedup();
    located
}

/// Whether `said` is this tool's name: `Some(true)` exactly, `Some(false)` behind a prefix or run into other words.
fn is_named(tool: &Tool, said: &str) -> Option<bool> {
    let name = squashed(&tool.definition().flat_name());
    let own = squashed(tool.name());
    let behind_prefix = said.strip_suffix(&own).is_some_and(|prefix| prefix.ends_with(['_', '.', '-', ':', '/']));
    let run_on = said.strip_prefix(&own).is_some_and(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '.'));
    (said == name || said == own || tool.is_called(said))
        .then_some(true)
        .or((!own.is_empty() && (behind_prefix || run_on)).then_some(false))
}

fn matches_for(complaint: &Complaint, converters: &[Converter], notes: &mut Vec<String>) -> Vec<Match> {
    let Some(catalog) = converters.first().map(Converter::catalog) else { return Vec::new() };
    let naming: Vec<_> = catalog.tools().iter().map(|tool| is_named(tool, complaint.tool.as_deref()?)).collect();
    let best_naming = naming.iter().flatten().max();
    if let Some(name) = complaint.tool.as_ref().filter(|_| best_naming.is_none()) {
        notes.push(format!("The error names the tool `{name}`, which is not in this input."));
    }
    let for_request = request_matches(complaint, converters, notes);
    let candidates = (0..naming.len())
        .into_par_iter()
        .filter(|index| best_naming.is_none() || naming[*index].as_ref() == best_naming);
    let mut matches: Vec<_> = for_request.unwrap_or_else(|| {
        candidates.flat_map_iter(|index| matches_in(complaint, converters, index, best_naming.is_some())).collect()
    });
    let distance = |found: &Match| complaint.index.map_or(0, |index| index.abs_diff(found.index));
    matches.sort_by_key(|found| (std::cmp::Reverse(found.fit), distance(found)));
    let best = matches.first().map(|found| found.fit).unwrap_or_default();
    matches.retain(|found| found.fit.on_path || !best.on_path);
    let rivals = matches
        .iter()
        .filter(|found| found.fit == best)
        .map(|found| found.index)
        .collect::<rustc_hash::FxHashSet<_>>()
        .len();
    for found in &mut matches {
        let Fit { named, on_path, has_fault, .. } = found.fit;
        let misses = (complaint.path.is_some() && !on_path) || (complaint.tool.is_some() && !named);
        found.confidence = match (has_fault && complaint.has_reason(), found.fit == best) {
            (true, true) if rivals == 1 && !misses => Confidence::High,
            (true, true) if !misses => Confidence::Medium,
            _ if named => Confidence::Medium,
            _ => Confidence::Low,
        };
    }
    let title = converters[0].target().title();
    match matches.first() {
        None => notes.push(format!("Nothing in this input fits that error from {title}. The tool may be another server's, or the client may have changed it; `capture` shows what is really sent.")),
        Some(_) if !complaint.has_reason() && complaint.tool.is_none() => notes.push(format!("The error gives no cause, so these are the tools that {title} may refuse.")),
        Some(_) => {}
    }
    matches.truncate(MOST_MATCHES);
    matches
}

/// For an error about the whole request: the tools that use the most.
fn request_matches(complaint: &Complaint, converters: &[Converter], notes: &mut Vec<String>) -> Option<Vec<Match>> {
    crate::target::Measure::OF_REQUEST.iter().find(|measure| complaint.is_about(measure.name()))?;
    let mut matches = Vec::new();
    for converter in converters.iter().take(1) {
        let usages: Vec<_> =
            converter.conversions().map(|conversion| (conversion.index(), conversion.usage())).collect();
        for finding in
            converter.request_findings(&usages).into_iter().filter(|finding| complaint.is_about(finding.measure))
        {
            for conversion in
                finding.tools.iter().filter_map(|(name, _)| converter.convert(converter.catalog().position(name)?))
            {
                let reasons = vec!["it is among the tools that use the most of this limit".to_owned()];
                let place = Match::at(
                    &conversion,
                    conversion.tool().definition().name_at,
                    String::new(),
                    Fit { has_fault: true, ..Fit::default() },
                );
                matches.push(Match {
                    rule: Some(finding.rule.id),
                    fix: Some(finding.message.clone()),
                    reasons,
                    ..place
                });
            }
            notes.push(finding.message);
        }
    }
    Some(matches)
}

impl Match {
    fn at(conversion: &Conversion, origin: Origin, pointer: String, fit: Fit) -> Self {
        let (tool, position) = (conversion.tool(), conversion.tool().position(origin));
        Self {
            tool: tool.name().to_owned(),
            pointer,
            file: tool.source().name().to_owned(),
            line: position.line,
            column: position.column,
            target: conversion.target().id().to_owned(),
            rule: None,
            confidence: Confidence::Low,
            reasons: Vec::new(),
            fix: None,
            error: 0,
            index: conversion.index(),
            origin,
            fit,
        }
    }

    fn explained_by(self, finding: Option<&Finding>) -> Self {
        let fit = Fit { as_is: finding.map_or(AsIs::Accepted, |finding| finding.as_is), ..self.fit };
        Self {
            rule: finding.map(|finding| finding.rule.id),
            fix: finding.map(|finding| finding.message.clone()),
            fit,
            ..self
        }
    }
}

/// The places in one tool that have the fault, by the first target's rules that sees it.
fn faults(complaint: &Complaint, converters: &[Converter], index: usize) -> Option<(Conversion, Vec<Origin>)> {
    let first = converters.first()?.convert(index)?;
    let tool = first.tool().definition();
    if complaint.about.is_empty() && complaint.has_reason() {
        let mut found: Vec<_> = tool
            .fields
            .iter()
            .filter(|field| complaint.field.as_deref() == Some(field.key))
            .map(|field| field.at)
            .collect();
        let has_type = |node: Json| {
            complaint
                .kind
                .as_deref()
                .and_then(Types::named)
                .is_none_or(|kind| node.has(Keyword::Type) && Types::declared(node).meets(kind))
        };
        let mut visit = |node: Json| {
            found.extend(
                node.members()
                    .iter()
                    .filter(|m| complaint.keywords.contains(&squashed(m.key)) && has_type(node))
                    .map(|m| m.at),
            )
        };
        tool.schema.inspect(|schema| walk::each_schema(*schema, &mut visit));
        return Some((first.clone(), found));
    }
    let seen_by = |conversion: Conversion| {
        let fits = |note: &&crate::convert::Note| {
            note.basis.standing.as_is() != AsIs::Accepted
                && (complaint.about.is_empty() || complaint.is_about(note.basis.subject.name()))
        };
        let found: Vec<_> = conversion.converted().notes.iter().filter(fits).map(|note| note.at).collect();
        (!found.is_empty()).then_some((conversion, found))
    };
    let targets = if complaint.has_reason() { converters } else { &converters[..1] };
    Some(targets.iter().find_map(|converter| seen_by(converter.convert(index)?)).unwrap_or((first.clone(), Vec::new())))
}

fn matches_in(complaint: &Complaint, converters: &[Converter], index: usize, named: bool) -> Vec<Match> {
    let Some((conversion, faults)) =
        faults(complaint, converters, index).filter(|(_, faults)| named || !faults.is_empty())
    else {
        return Vec::new();
    };
    let definition = conversion.tool().definition();
    let (places, findings) = (definition.schema.map(Index::new), conversion.findings());
    let pointer = |at| places.as_ref().map(|places| places.pointer(at)).unwrap_or_default();
    let ends = complaint
        .path
        .as_ref()
        .zip(definition.schema)
        .map(|(path, schema)| path.ends(schema, complaint.property.as_deref()))
        .unwrap_or_default();
    let base = Fit { named, at_index: complaint.index == Some(index), ..Fit::default() };
    let mut matches = Vec::new();
    for at in faults {
        let own = pointer(at);
        let end = ends.iter().find(|end| end.holds(&pointer(end.at), &own));
        let text = places
            .as_ref()
            .and_then(|places| places.value(at))
            .map(|value| squashed(&value.brief(2000)).to_lowercase());
        let has_value = complaint
            .value
            .as_ref()
            .zip(text)
            .is_some_and(|(value, text)| text.contains(&value.to_lowercase().replace("none", "null")));
        let fit = Fit {
            on_path: end.is_some(),
            has_fault: true,
            has_value,
            in_written_order: end.is_some_and(|end| !end.is_sorted),
            ..base
        };
        let finding = findings.iter().filter(|finding| finding.origin == at).max_by_key(|finding| finding.as_is);
        matches.push(Match::at(&conversion, at, own, fit).explained_by(finding));
    }
    if matches.is_empty() {
        let at = ends.first().map_or(definition.name_at, |end| end.at);
        matches.push(Match::at(&conversion, at, pointer(at), Fit { on_path: !ends.is_empty(), ..base }));
    }
    matches.sort_by_key(|found| std::cmp::Reverse(found.fit));
    matches.truncate(if complaint.has_reason() { MOST_IN_ONE_TOOL } else { 1 });
    matches.iter_mut().for_each(|found| found.reasons = reasons(complaint, found));
    matches
}

fn reasons(complaint: &Complaint, found: &Match) -> Vec<String> {
    let fit = found.fit;
    let position = complaint.index.map(|index| match fit.at_index {
        true => format!("it is tool {index}, as the error says"),
        false => format!("it is tool {} here, not {index}, but the error counts the client's whole list", found.index),
    });
    let reasons = [
        (fit.named, "the error names this tool"),
        (fit.on_path && (fit.in_written_order || !fit.has_fault), "the error's path leads here"),
        (
            fit.on_path && fit.has_fault && !fit.in_written_order,
            "the error's path leads here once the keys are sorted, as some clients do",
        ),
        (complaint.path.is_some() && !fit.on_path, "the error's path does not lead here"),
        (fit.has_fault && complaint.has_reason(), "it has the fault that the error describes"),
        (fit.has_fault && !complaint.has_reason(), "this provider may refuse it"),
        (!fit.has_fault, "as written it does not have that fault, so the client may have changed it"),
        (fit.has_value, "it holds the quoted value"),
    ];
    reasons.into_iter().filter(|(holds, _)| *holds).map(|(_, reason)| reason.to_owned()).chain(position).collect()
}
