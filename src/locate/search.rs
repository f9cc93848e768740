//! The places in a catalog that one error may be about.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::client::ClientRequest;
use super::fit::{self, Fit};
use super::path::Ends;
use super::reading::{Complaint, squashed};
use super::{Confidence, Match};
use crate::convert::{Conversion, Converter, Finding};
use crate::json::{Index, Json, Keyword, Origin};
use crate::load::{Catalog, Tool};
use crate::rule::Effect;
use crate::schema::{Types, walk};
use crate::target::{AsIs, Measure, Target};
use crate::text::counted;

/// Matches that are listed for one error. Past these, a list no longer locates anything.
const MOST_MATCHES: usize = 50;
/// Matches that are listed in one tool, so that it does not crowd out the others.
const MOST_IN_ONE_TOOL: usize = 5;
/// Characters of a value that are searched for the one that an error quotes. A value can be a whole schema.
const SEARCHED_CHARACTERS: usize = 2000;

/// The matches for `complaint`, best first. What else there is to say goes into `notes`.
pub(super) fn matches(
    complaint: &Complaint,
    catalog: &Catalog,
    request: Option<&ClientRequest>,
    notes: &mut Vec<String>,
) -> Vec<Match> {
    // An MCP client's own errors are about the list as the server wrote it.
    let request = request.filter(|_| !complaint.targets.first().is_some_and(Target::is_mcp));
    let converters: Vec<_> = match request {
        Some(request) => vec![request.converter.clone()],
        None => complaint.targets.iter().map(|target| Converter::new(catalog, target)).collect(),
    };
    let Some(likeliest) = converters.first() else { return Vec::new() };
    let mut named = request.zip(complaint.tool.as_ref()).map(|(request, said)| request.named(said)).unwrap_or_default();
    if named.is_empty() {
        named = named_tools(complaint, catalog);
    }
    if let Some(name) = &complaint.tool
        && named.is_empty()
    {
        notes.push(format!("The error names the tool `{name}`, which is not in this input."));
    }
    let mut matches = if Measure::OF_REQUEST.iter().any(|measure| complaint.is_about(measure.name())) {
        largest_in_request(complaint, likeliest, notes)
    } else {
        let search = Search { complaint, converters: &converters, request, is_named: !named.is_empty() };
        let suspects = if search.is_named { named } else { (0..catalog.tools().len()).collect() };
        suspects.into_par_iter().flat_map_iter(|index| search.in_tool(index)).collect()
    };
    fit::rank(complaint, &mut matches);

    let title = likeliest.target().title();
    if matches.is_empty() {
        notes.push(format!(
            "Nothing in this input fits that error from {title}. The tool may be another server's, \
             or the client may have changed it; `capture` shows what is really sent."
        ));
    } else if !complaint.has_reason() && complaint.tool.is_none() {
        notes.push(format!("The error gives no cause, so these are the tools that {title} may refuse."));
    }
    let found = matches.len();
    keep_best(&mut matches);
    if matches.len() < found {
        notes.push(format!(
            "That error fits {}, and the best {} are kept; `check --verbose` shows every finding.",
            counted(found, "place"),
            matches.len()
        ));
    }
    matches
}

fn keep_best(ranked: &mut Vec<Match>) {
    let mut in_tool = FxHashMap::<usize, usize>::default();
    ranked.retain(|found| {
        let count = in_tool.entry(found.index).or_default();
        *count += 1;
        *count <= MOST_IN_ONE_TOOL
    });
    ranked.truncate(MOST_MATCHES);
}

/// How an error spells a tool's name, the surer way last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// Behind a prefix, or run into the words that follow.
    Embedded,
    Exact,
}

fn naming(tool: &Tool, said: &str) -> Option<Naming> {
    let own = squashed(tool.name());
    if said == own || said == squashed(&tool.definition().flat_name()) || tool.is_called(said) {
        return Some(Naming::Exact);
    }
    let behind_prefix = said.strip_suffix(&own).is_some_and(|prefix| prefix.ends_with(['_', '.', '-', ':', '/']));
    let runs_on = said.strip_prefix(&own).is_some_and(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '.'));
    (!own.is_empty() && (behind_prefix || runs_on)).then_some(Naming::Embedded)
}

/// The positions of the tools that the error names most surely.
fn named_tools(complaint: &Complaint, catalog: &Catalog) -> Vec<usize> {
    let Some(said) = &complaint.tool else { return Vec::new() };
    let namings: Vec<_> = catalog.tools().iter().map(|tool| naming(tool, said)).collect();
    let Some(&surest) = namings.iter().flatten().max() else { return Vec::new() };
    (0..namings.len()).filter(|index| namings[*index] == Some(surest)).collect()
}

/// For an error about the whole request: the tools that use the most of the limit.
fn largest_in_request(complaint: &Complaint, converter: &Converter, notes: &mut Vec<String>) -> Vec<Match> {
    let usages: Vec<_> = converter.conversions().map(|conversion| (conversion.index(), conversion.usage())).collect();
    let mut matches = Vec::new();
    for finding in converter.request_findings(&usages) {
        if !complaint.is_about(finding.measure) {
            continue;
        }
        for (name, _) in &finding.tools {
            let position = converter.catalog().position(name);
            let Some(conversion) = position.and_then(|index| converter.convert(index)) else { continue };
            let fit = Fit { has_fault: true, ..Fit::default() };
            matches.push(Match {
                rule: Some(finding.rule.id),
                fix: Some(finding.message.clone()),
                reasons: vec!["it is among the tools that use the most of this limit".to_owned()],
                ..Match::at(&conversion, conversion.tool().definition().name_at, String::new(), fit)
            });
        }
        notes.push(finding.message);
    }
    matches
}

/// The search of single tools for one error.
struct Search<'a> {
    complaint: &'a Complaint,
    /// The likeliest target first.
    converters: &'a [Converter],
    request: Option<&'a ClientRequest>,
    /// Whether the tools that are searched are those that the error names.
    is_named: bool,
}

/// The places in one tool that have an error's fault, with the conversion that explains them.
struct Faults {
    conversion: Conversion,
    places: Vec<Origin>,
}

impl Search<'_> {
    fn in_tool(&self, index: usize) -> Vec<Match> {
        let Some(counted_as) = self.request.map_or(Some(index), |request| request.index(index)) else {
            return Vec::new();
        };
        let Some(Faults { conversion, places }) = self.faults(index) else { return Vec::new() };
        // Only a client's own count is sure enough to point at a tool without a known fault.
        let at_index = self.complaint.index == Some(counted_as);
        if places.is_empty() && !self.is_named && !(at_index && self.request.is_some()) {
            return Vec::new();
        }
        let definition = conversion.tool().definition();
        let output = conversion.output_schema().map(|field| field.value).filter(|output| {
            self.complaint.is_on_output && places.first().is_none_or(|at| Index::new(*output).value(*at).is_some())
        });
        let schema = output.or(definition.schema);
        let nodes = schema.map(Index::new);
        let pointer_of = |at| nodes.as_ref().map(|nodes| nodes.pointer(at)).unwrap_or_default();
        let ends = match (&self.complaint.path, output.or(arrived(&conversion))) {
            (Some(path), Some(schema)) => path.ends(schema, self.complaint.property.as_deref(), pointer_of),
            _ => Ends::default(),
        };
        let of_tool = Fit { named: self.is_named, at_index, ..Fit::default() };
        let findings = gravest_findings(&conversion);

        let mut matches = Vec::new();
        for at in places {
            let pointer = pointer_of(at);
            let end = ends.holding(&pointer);
            let finding = findings.get(&at);
            let fit = Fit {
                on_path: end.is_some(),
                has_fault: true,
                has_value: nodes.as_ref().and_then(|nodes| nodes.value(at)).is_some_and(|value| self.quotes(value)),
                in_written_order: end.is_some_and(|end| !end.is_sorted),
                as_is: finding.map_or(AsIs::Accepted, |finding| finding.as_is),
                ..of_tool
            };
            matches.push(Match {
                rule: finding.map(|finding| finding.rule.id),
                fix: finding.map(|finding| finding.message.clone()),
                ..Match::at(&conversion, at, pointer, fit)
            });
        }
        if matches.is_empty() {
            let at = ends.first().map_or(definition.name_at, |end| end.at);
            matches.push(Match::at(
                &conversion,
                at,
                pointer_of(at),
                Fit { on_path: ends.first().is_some(), ..of_tool },
            ));
        }
        matches.sort_by_key(|found| Reverse(found.fit));
        if !self.complaint.has_reason() {
            // Without a cause, the answer is a list of tools.
            matches.truncate(1);
        }
        for found in &mut matches {
            found.counted_as = counted_as;
            found.reasons = found.fit.reasons(self.complaint, counted_as, self.request.map(ClientRequest::client));
            if output.is_some() {
                found.output_pointer = Some(std::mem::take(&mut found.pointer));
            }
        }
        matches
    }

    /// The faults of the tool at `index`, by the rules of the first target that sees any.
    fn faults(&self, index: usize) -> Option<Faults> {
        let (likeliest, others) = self.converters.split_first()?;
        let conversion = likeliest.convert(index)?;
        if self.complaint.about.is_empty() && self.complaint.has_reason() {
            let places = self.quoted_keys(&conversion);
            return Some(Faults { conversion, places });
        }
        let places = self.objections(&conversion);
        if places.is_empty() && self.complaint.has_reason() {
            for conversion in others.iter().filter_map(|converter| converter.convert(index)) {
                let places = self.objections(&conversion);
                if !places.is_empty() {
                    return Some(Faults { conversion, places });
                }
            }
        }
        Some(Faults { conversion, places })
    }

    /// Where a tool has the field or the keywords that the error quotes.
    fn quoted_keys(&self, conversion: &Conversion) -> Vec<Origin> {
        let definition = conversion.tool().definition();
        let fields = definition.fields.iter().filter(|field| self.complaint.field.as_deref() == Some(field.key));
        let mut places: Vec<_> = fields.map(|field| field.at).collect();
        let Some(schema) = arrived(conversion) else { return places };
        let quoted_type = self.complaint.type_name.as_deref().and_then(Types::named);
        walk::each_schema(schema, &mut |node: Json| {
            if quoted_type.is_none_or(|quoted| node.has(Keyword::Type) && Types::declared(node).meets(quoted)) {
                let quoted =
                    node.members().iter().filter(|member| self.complaint.keywords.contains(&squashed(member.key)));
                places.extend(quoted.map(|member| member.at.input()));
            }
        });
        places
    }

    /// Where the target objects to what the error is about, or to anything if the error does not say.
    fn objections(&self, conversion: &Conversion) -> Vec<Origin> {
        let output = conversion.output_schema().map(|field| Index::new(field.value));
        let wants_output = self.complaint.is_on_output && conversion.target().profile().wire.output_schema.is_some();
        let mut places = Vec::new();
        let mut rejections = Vec::new();
        for note in conversion.converted().notes {
            let is_named = self.complaint.is_about(note.claim.subject.name());
            let is_meant = self.complaint.about.is_empty() || is_named;
            let is_on_output = output.as_ref().is_some_and(|output| output.value(note.at).is_some());
            if is_meant && is_on_output == wants_output && note.as_is() != AsIs::Accepted {
                places.push(note.at);
            } else if wants_output && is_named && note.effect == Effect::Rejected {
                rejections.push(note.at);
            }
        }
        // Some clients compile input schemas with the same validator, whose errors do not say which it was.
        if places.is_empty() { rejections } else { places }
    }

    /// Whether the value that the error quotes is in `value`.
    fn quotes(&self, value: Json<'_>) -> bool {
        let Some(quoted) = &self.complaint.value else { return false };
        // A server in Python writes null as `None`.
        let quoted = quoted.to_lowercase().replace("none", "null");
        squashed(&value.brief(SEARCHED_CHARACTERS)).to_lowercase().contains(&quoted)
    }
}

/// The schema that the provider read: a client's, or else the one that was written.
fn arrived(conversion: &Conversion) -> Option<Json<'_>> {
    if conversion.fate().is_some() { conversion.converted().schema } else { conversion.tool().definition().schema }
}

/// For each place, the finding that the provider objects to most. Of equals, the last.
fn gravest_findings(conversion: &Conversion) -> FxHashMap<Origin, Finding> {
    let mut gravest = FxHashMap::<Origin, Finding>::default();
    for finding in conversion.findings() {
        if gravest.get(&finding.origin).is_none_or(|known| finding.as_is >= known.as_is) {
            gravest.insert(finding.origin, finding);
        }
    }
    gravest
}

impl Match {
    /// A match that is neither ranked nor explained yet.
    fn at(conversion: &Conversion, origin: Origin, pointer: String, fit: Fit) -> Self {
        let tool = conversion.tool();
        let position = tool.position(origin);
        Self {
            tool: tool.name().to_owned(),
            pointer,
            output_pointer: None,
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
            counted_as: conversion.index(),
        }
    }
}
