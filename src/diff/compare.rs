//! Two documents in any dialects, compared by what their tools accept.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use bumpalo::Bump;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value;

use super::calls::{Context, Differences, compare_calls};
use super::fields;
use super::pairing::pair;
use super::sender::Sender;
use crate::convert::Converter;
use crate::json::Origin;
use crate::load::{Catalog, Tool, ToolKind};
use crate::rule::Effect;
use crate::target::{AsIs, Target};

/// How the new tool's meaning compares with the old one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    /// Proved to take the same calls.
    Exact,
    /// Takes more calls, and is proved to take all that the old one did.
    Looser,
    /// Takes fewer calls, and is proved to take no new ones.
    Tighter,
    /// Each takes a call that the other refuses.
    Drifted,
    /// Neither a proof nor a witness was found.
    Unknown,
    /// Only in the new document.
    Added,
    /// Only in the old document.
    Removed,
}

/// One tool in both documents, or in only one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The old name, or the new one for a tool that was added.
    pub name: String,
    /// The new name, where it is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_name: Option<String>,
    /// The verdict.
    pub verdict: Outcome,
    /// Whether the verdict holds only once names are mapped back and filler nulls removed.
    pub needs_restore: bool,
    /// The places where they differ, the gravest first.
    pub findings: Vec<Difference>,
    /// The targets that refuse the new tool as written, and did not refuse the old.
    ///
    /// For a client's request, only the target that it is written for counts.
    pub newly_refused: Vec<String>,
    /// For a tool that a client added to its request for itself, that client. It is no change to the user's tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<&'static str>,
    /// Positions in the old and the new catalog.
    #[serde(skip)]
    pub positions: (Option<usize>, Option<usize>),
}

/// One place where two tools differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// `accepts-more`, `accepts-less` (also where it does both), `cannot-tell`, `needs-restore`, or for what changes no
    /// call `argument-changed`, `hint-changed`, `description-changed`, `field-changed` or `output-changed`.
    pub rule: &'static str,
    /// The argument's path, as in `owner.teams[].lead`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// The place in the old tool's schema.
    pub pointer: String,
    /// Its line in the old document.
    pub line: usize,
    /// Its column in the old document.
    pub column: usize,
    /// For an argument that was added, its line in the new document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_line: Option<usize>,
    /// What it does; `None` where that is unknown.
    #[serde(serialize_with = "effect_or_unknown")]
    pub effect: Option<Effect>,
    /// One sentence for people.
    pub message: String,
    /// A call, in the old tool's terms, on which the two disagree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
    /// The old tool's node, for linking views.
    #[serde(skip)]
    pub origin: Origin,
}

fn effect_or_unknown<S: serde::Serializer>(effect: &Option<Effect>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&effect.map_or("unknown".to_owned(), |effect| effect.to_string()))
}

/// Pairs the tools by name and compares each pair, in the old document's order and then the added ones.
///
/// A client's own tools pair with none, and are marked by [`Comparison::client`].
pub fn compare(old: &Catalog, new: &Catalog, targets: &[Target]) -> Vec<Comparison> {
    compare_until(old, new, targets, &AtomicBool::new(false))
}

/// Once `cancelled` is set, the result is not whole.
pub(crate) fn compare_until(
    old: &Catalog,
    new: &Catalog,
    targets: &[Target],
    cancelled: &AtomicBool,
) -> Vec<Comparison> {
    let old_sender = Sender::of(old, new);
    let new_sender = Sender::of(new, old);
    let mut new_of = pair_among(&Candidates::of(old, &old_sender), &Candidates::of(new, &new_sender));
    pair_responses(old, new, &mut new_of);
    let mut pairs: Vec<_> = new_of.iter().enumerate().map(|(at, position)| (Some(at), *position)).collect();
    let paired: FxHashSet<_> = new_of.iter().flatten().collect();
    pairs.extend((0..new.tools().len()).filter(|at| !paired.contains(at)).map(|at| (None, Some(at))));

    let converters: Vec<_> =
        targets.iter().map(|target| (Converter::new(old, target), Converter::new(new, target))).collect();
    let compare_pair = |arena: &mut Bump, (before, after): (Option<usize>, Option<usize>)| {
        if cancelled.load(Ordering::Relaxed) {
            return None;
        }
        let mut comparison = match (before, after) {
            (Some(before), Some(after)) => {
                let (original, sent) = (&old.tools()[before], &new.tools()[after]);
                let own_arguments = &new_sender.own_arguments(sent, original);
                compare_in(original, sent, Context { targets, own_arguments, cancelled })
            }
            (Some(before), None) => Comparison {
                client: old_sender.owner(before),
                ..Comparison::new(&old.tools()[before], Outcome::Removed)
            },
            (None, after) => {
                Comparison { client: new_sender.owner(after?), ..Comparison::new(&new.tools()[after?], Outcome::Added) }
            }
        };
        comparison.positions = (before, after);
        // A client maps back the names that it gave.
        comparison.needs_restore |= comparison.new_name.is_some() && !old_sender.is_client() && !new_sender.is_client();
        let addressee = after.and_then(|after| new_sender.addressee(&new.tools()[after]));
        for (old, new) in &converters {
            if addressee.is_some_and(|id| id != new.target().id()) {
                continue;
            }
            if is_refused(arena, new, after) && !is_refused(arena, old, before) {
                comparison.newly_refused.push(new.target().id().to_owned());
            }
        }
        Some(comparison)
    };
    pairs.into_par_iter().map_init(Bump::new, compare_pair).flatten().collect()
}

/// The tools of a catalog that may be paired, and where each stands in it.
struct Candidates<'c> {
    tools: Vec<&'c Tool>,
    positions: Vec<usize>,
    catalog_length: usize,
    is_from_client: bool,
}

impl<'c> Candidates<'c> {
    fn of(catalog: &'c Catalog, sender: &Sender) -> Self {
        let positions: Vec<_> = (0..catalog.tools().len())
            .filter(|at| sender.owner(*at).is_none() && !is_response(&catalog.tools()[*at]))
            .collect();
        Self {
            tools: positions.iter().map(|at| &catalog.tools()[*at]).collect(),
            positions,
            catalog_length: catalog.tools().len(),
            is_from_client: sender.is_client(),
        }
    }
}

/// For each tool of the old catalog, the position of its new one.
fn pair_among(old: &Candidates, new: &Candidates) -> Vec<Option<usize>> {
    let mut new_of = vec![None; old.catalog_length];
    // `pair` looks for prefixes in its second list.
    if old.is_from_client && !new.is_from_client {
        for (position, partner) in new.positions.iter().zip(pair(&new.tools, &old.tools)) {
            if let Some(partner) = partner {
                new_of[old.positions[partner]] = Some(*position);
            }
        }
    } else {
        for (position, partner) in old.positions.iter().zip(pair(&old.tools, &new.tools)) {
            new_of[*position] = partner.map(|partner| new.positions[partner]);
        }
    }
    new_of
}

fn is_response(tool: &Tool) -> bool {
    tool.kind() == ToolKind::Response
}

/// By name, and then the one that is left on each side, since many requests give a response schema no name.
fn pair_responses(old: &Catalog, new: &Catalog, new_of: &mut [Option<usize>]) {
    let responses = |catalog: &Catalog| -> Vec<usize> {
        (0..catalog.tools().len()).filter(|at| is_response(&catalog.tools()[*at])).collect()
    };
    let mut by_name = FxHashMap::<&str, VecDeque<usize>>::default();
    for at in responses(new) {
        by_name.entry(new.tools()[at].name()).or_default().push_back(at);
    }
    let mut left = Vec::new();
    for at in responses(old) {
        new_of[at] = by_name.get_mut(old.tools()[at].name()).and_then(VecDeque::pop_front);
        if new_of[at].is_none() {
            left.push(at);
        }
    }
    if let ([at], [other]) = (&left[..], &by_name.into_values().flatten().collect::<Vec<_>>()[..]) {
        new_of[*at] = Some(*other);
    }
}

fn is_refused(arena: &mut Bump, converter: &Converter, position: Option<usize>) -> bool {
    arena.reset();
    position.is_some_and(|position| converter.convert_in(arena, position).as_is == AsIs::Refused)
}

/// One line for each client, such as `21 tools of Claude Code's own, not compared`.
#[cfg(feature = "cli")]
pub(crate) fn folded_lines(comparisons: &[Comparison]) -> Vec<String> {
    let mut counts = indexmap::IndexMap::<&str, usize>::new();
    for client in comparisons.iter().filter_map(|comparison| comparison.client) {
        *counts.entry(client).or_default() += 1;
    }
    let line = |(client, count)| format!("{} of {client}'s own, not compared", crate::text::counted(count, "tool"));
    counts.into_iter().map(line).collect()
}

impl Comparison {
    fn new(tool: &Tool, verdict: Outcome) -> Self {
        let name = tool.name().to_owned();
        Self {
            name,
            new_name: None,
            verdict,
            needs_restore: false,
            findings: Vec::new(),
            newly_refused: Vec::new(),
            client: None,
            positions: (None, None),
        }
    }
}

/// Compares two tools, whatever their names.
pub fn compare_tools(old: &Tool, new: &Tool) -> Comparison {
    let context = Context { targets: &[], own_arguments: &[], cancelled: &AtomicBool::new(false) };
    let mut comparison = compare_in(old, new, context);
    comparison.needs_restore |= comparison.new_name.is_some();
    comparison
}

fn compare_in(old: &Tool, new: &Tool, context: Context<'_>) -> Comparison {
    let mut comparison = Comparison::new(old, Outcome::Unknown);
    // No model calls a response schema by its name.
    if old.name() != new.name() && !is_response(old) {
        comparison.new_name = Some(new.name().to_owned());
    }
    if [old, new].iter().any(|tool| matches!(tool.kind(), ToolKind::BuiltIn | ToolKind::Malformed(_))) {
        if old.definition().entry.equals(new.definition().entry) {
            comparison.verdict = Outcome::Exact;
        }
        return comparison;
    }
    let mut differences = Differences::new(old, new);
    comparison.verdict = compare_calls(old.definition(), new.definition(), context, &mut differences);
    comparison.needs_restore = differences.found.iter().any(|found| found.rule == "needs-restore");
    let at_root = new.definition().schema.filter(|_| is_response(new)).and_then(|root| root.text("description"));
    let is_kept =
        |text: &str| [new.description(), at_root].iter().any(|own| own.unwrap_or_default().contains(text.trim()));
    if old.description().is_some_and(|text| !is_kept(text)) {
        let has_one = new.description().is_some_and(|text| !text.is_empty());
        let message =
            if has_one { "The tool has another description" } else { "The tool lost its description" }.to_owned();
        differences.remark("description-changed", old.definition().name_at, message);
    }
    // No provider's request holds these.
    if old.is_mcp() && new.is_mcp() {
        fields::compare(old.definition(), new.definition(), &mut differences);
    }
    comparison.findings = differences.found;
    comparison.findings.sort_by_key(|finding| (finding.effect == Some(Effect::None), finding.effect.is_none()));
    comparison
}
