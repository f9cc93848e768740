//! Two documents in any dialects, compared by what their tools accept.

use std::fmt;

use bumpalo::Bump;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value;

use super::inclusion::{Gap, gaps};
use super::pairing::pair;
use crate::call::{LARGEST_WITNESS, Meaning, Validator};
use crate::convert::{Converter, Effect};
use crate::json::Keyword::*;
use crate::json::{Index, Json, Keywords, Kind, Member, Origin};
use crate::load::{Catalog, Tool, ToolKind};
use crate::schema::vocabulary::OBJECT;
use crate::schema::{Node, Types, walk};
use crate::target::{AsIs, Target};

const MOST_TRIES_EACH: usize = 400;

/// How the new tool's meaning compares with the old one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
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

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["exact", "looser", "tighter", "drifted", "unknown", "added", "removed"][*self as usize])
    }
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
    /// The places where they differ.
    pub findings: Vec<Difference>,
    /// The targets that refuse the new tool as written, and did not refuse the old.
    pub newly_refused: Vec<String>,
    /// Positions in the old and the new catalog.
    #[serde(skip)]
    pub positions: (Option<usize>, Option<usize>),
}

/// One place where two tools differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// `accepts-more`, `accepts-less`, `cannot-tell`, `needs-restore` or `description-changed`.
    pub rule: &'static str,
    /// The place in the old tool's schema.
    pub pointer: String,
    /// Its line in the old document.
    pub line: usize,
    /// Its column in the old document.
    pub column: usize,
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
pub fn compare(old: &Catalog, new: &Catalog, targets: &[Target]) -> Vec<Comparison> {
    let new_of = pair(old.tools(), new.tools());
    let paired: FxHashSet<_> = new_of.iter().flatten().collect();
    let added =
        (0..new.tools().len()).filter(|position| !paired.contains(position)).map(|position| (None, Some(position)));
    let positions: Vec<_> =
        new_of.iter().enumerate().map(|(at, position)| (Some(at), *position)).chain(added).collect();
    let converters: Vec<_> =
        targets.iter().map(|target| (Converter::new(old, target), Converter::new(new, target))).collect();
    let is_refused = |converter: &Converter, at: Option<usize>| {
        at.and_then(|at| converter.convert(at)).is_some_and(|one| one.as_is() == AsIs::Refused)
    };
    let one = |positions: (Option<usize>, Option<usize>)| {
        let lone = |tool: &Tool, verdict| Comparison::new(tool, verdict);
        let comparison = match (positions.0.map(|at| &old.tools()[at]), positions.1.map(|at| &new.tools()[at])) {
            (Some(old), Some(new)) => compare_tools(old, new),
            (Some(old), None) => lone(old, Outcome::Removed),
            (None, new) => lone(new?, Outcome::Added),
        };
        let newly =
            converters.iter().filter(|(old, new)| is_refused(new, positions.1) && !is_refused(old, positions.0));
        Some(Comparison {
            newly_refused: newly.map(|(old, _)| old.target().id().to_owned()).collect(),
            positions,
            ..comparison
        })
    };
    positions.into_par_iter().filter_map(one).collect()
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
            positions: (None, None),
        }
    }
}

/// Compares two tools, whatever their names.
pub fn compare_tools(old: &Tool, new: &Tool) -> Comparison {
    let mut comparison = Comparison::new(old, Outcome::Unknown);
    comparison.new_name = (old.name() != new.name()).then(|| new.name().to_owned());
    if [old, new].iter().any(|tool| matches!(tool.kind(), ToolKind::BuiltIn | ToolKind::Malformed(_))) {
        let is_same = old.definition().entry.equals(new.definition().entry);
        return Comparison { verdict: if is_same { Outcome::Exact } else { Outcome::Unknown }, ..comparison };
    }
    let arena = Bump::new();
    let mut pair = Pair {
        tool: old,
        index: old.definition().schema.map(Index::new),
        sides: [old, new].map(|tool| Meaning::of_tool(&arena, tool.definition())),
        findings: Vec::new(),
    };
    pair.match_arguments();
    if new.definition().field("strict").is_some_and(|field| field.value.is_true()) {
        pair.read_nulls_as_omitted();
    }
    comparison.needs_restore = !pair.findings.is_empty() || comparison.new_name.is_some();
    let (tighter, looser) = (pair.direction(0, Effect::Tighter), pair.direction(1, Effect::Looser));
    // What could not be read, such as an unknown type name or a grammar, is known to agree only if it is identical.
    let written = |tool: &Tool| {
        [tool.definition().schema, tool.definition().field("format").map(|field| field.value)]
            .map(|part| part.map(Json::fingerprint))
    };
    let is_partial = pair.sides.iter().any(|side| side.is_partial)
        || [old, new].iter().any(|tool| tool.definition().field("format").is_some());
    comparison.verdict = match (tighter, looser) {
        (Some(true), Some(true)) => Outcome::Drifted,
        (Some(true), Some(false)) => Outcome::Tighter,
        (Some(false), Some(true)) => Outcome::Looser,
        (Some(false), Some(false)) if !is_partial || written(old) == written(new) => Outcome::Exact,
        _ => Outcome::Unknown,
    };
    if old.description().is_some_and(|text| !new.description().unwrap_or_default().contains(text.trim())) {
        pair.note(
            "description-changed",
            old.definition().name_at,
            Some(Effect::None),
            "The tool's description is not the same".into(),
            None,
        );
    }
    pair.findings.sort_by_key(|finding| (finding.line, finding.column));
    Comparison { findings: pair.findings, ..comparison }
}

struct Pair<'a> {
    tool: &'a Tool,
    index: Option<Index<'a>>,
    /// Old, then new.
    sides: [Meaning<'a>; 2],
    findings: Vec<Difference>,
}

impl<'a> Pair<'a> {
    fn note(
        &mut self,
        rule: &'static str,
        at: Origin,
        effect: Option<Effect>,
        message: String,
        witness: Option<Value>,
    ) {
        let pointer = self.index.as_ref().map(|index| index.pointer(at)).unwrap_or_default();
        let position = self.tool.position(at);
        if !self.findings.iter().any(|known| known.pointer == pointer && known.message == message) {
            self.findings.push(Difference {
                rule,
                pointer,
                line: position.line,
                column: position.column,
                effect,
                message,
                witness,
                origin: at.input(),
            });
        }
    }

    /// Reads a new argument as an old one whose name was only cleaned of characters that providers refuse.
    fn match_arguments(&mut self) {
        let (old, new) = (self.sides[0].root, self.sides[1].root);
        let is_plain = |c: &char| c.is_ascii_alphanumeric() || "_.-".contains(*c);
        let lost = old.properties().iter().filter(|own| {
            !own.key.chars().all(|c| is_plain(&c))
                && new.keyword(Properties).is_some_and(|all| all.get(own.key).is_none())
        });
        let letters = |name: &str| name.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
        let mut names = FxHashMap::default();
        for own in lost.take(256) {
            let is_twin = |other: &&Member| {
                letters(other.key) == letters(own.key) && old.properties().iter().all(|old| old.key != other.key)
            };
            if let Some(twin) = new.properties().iter().filter(is_twin).find(|twin| !names.contains_key(twin.key)) {
                names.insert(twin.key, own.key);
                self.note(
                    "needs-restore",
                    own.at,
                    Some(Effect::None),
                    format!("`{}` is now called `{}`", own.key, twin.key),
                    None,
                );
            }
        }
        if !names.is_empty() {
            self.sides[1].root = self.sides[1].pass.renamed(new, &names);
        }
    }

    /// In a strict tool, a required and nullable property stands for one that was optional.
    fn read_nulls_as_omitted(&mut self) {
        // For each name that is optional somewhere: whether null is its default, and so no loss.
        let mut optional = FxHashMap::default();
        walk::each_schema(self.sides[0].root, &mut |schema| {
            let required: FxHashSet<_> = schema.required().collect();
            let own = schema.properties().iter().filter(|property| !required.contains(property.key));
            let evaluator = self.sides[0].pass.evaluator();
            optional.extend(own.map(|own| {
                (own.key, own.value.keyword(DefaultValue).is_some_and(Json::is_null) && evaluator.takes_null(own.value))
            }));
        });
        let (root, mut count) = (self.sides[1].root, 0);
        self.sides[1].root = without_fillers(&mut self.sides[1], root, &optional, &mut count);
        if count > 0 {
            let message = format!("Null stands for an omitted value in {}", crate::text::counted(count, "place"));
            self.note("needs-restore", self.sides[0].root.at, Some(Effect::None), message, None);
        }
    }

    /// Whether side `narrow` takes a call that the other refuses; `None` where that is unknown.
    fn direction(&mut self, narrow: usize, effect: Effect) -> Option<bool> {
        let [old, new] = &mut self.sides;
        let found = if narrow == 0 { gaps(old, new) } else { gaps(new, old) };
        if found.is_empty() {
            return Some(false);
        }
        let validators = Validator::new(&self.sides[narrow]).ok().zip(Validator::new(&self.sides[1 - narrow]).ok());
        let witnesses: Vec<_> = found.iter().map(|gap| self.witness(narrow, gap, validators.as_ref()?)).collect();
        let is_confirmed = witnesses.iter().any(Option::is_some);
        for (gap, witness) in found.iter().zip(witnesses).filter(|(_, witness)| witness.is_some() || !is_confirmed) {
            let at = if narrow == 0 { gap.narrow.at } else { gap.keyword.map_or(gap.wide.at, |member| member.at) };
            let what = match gap.keyword {
                Some(member) => format!("`{}: {}`", member.key, member.value.brief(48)),
                None if gap.wide.is_false() => "a ban on this value".to_owned(),
                None => "the shape of this value".to_owned(),
            };
            let (rule, message) = match (witness, narrow) {
                (None, _) => {
                    ("cannot-tell", format!("Cannot tell whether the {} tool keeps to {what}", ["old", "new"][narrow]))
                }
                (_, 0) if gap.keyword.is_none() => {
                    ("accepts-less", "Some values that were valid here are now refused".to_owned())
                }
                (_, 0) => ("accepts-less", format!("The new tool refuses valid calls through {what}")),
                _ => ("accepts-more", format!("The new tool no longer enforces {what}")),
            };
            self.note(
                rule,
                at,
                witness.map(|_| effect),
                message,
                witness.filter(|call| call.size() <= LARGEST_WITNESS).map(Json::to_value),
            );
        }
        is_confirmed.then_some(true)
    }

    fn witness(&mut self, narrow: usize, gap: &Gap<'a>, (takes, refuses): &(Validator, Validator)) -> Option<Json<'a>> {
        let about_keys = OBJECT.without(Keywords::of(&[Properties, Required]));
        let stray_keys = gap.keyword.is_some_and(|member| about_keys.has(member.keyword));
        let containers = self.sides[narrow].containers(&gap.frames)?;
        let both = [(narrow, gap.narrow), (1 - narrow, gap.wide)]
            .map(|(side, schema)| self.sides[side].probes(schema, stray_keys));
        let (ours, theirs) = (&self.sides[narrow], &self.sides[1 - narrow]);
        let is_blamed = |probe: &Json| match &gap.keyword {
            Some(member) => {
                theirs.pass.evaluator().keyword_takes(gap.wide, member, *probe) != Some(true) || member.keyword == If
            }
            None => theirs.pass.evaluator().takes(gap.wide, *probe) != Some(true),
        };
        let confirmed = |call: &Json| {
            call.is_object() && takes.takes(ours, *call) == Some(true) && refuses.takes(theirs, *call) == Some(false)
        };
        let probes = gap.hints.iter().chain(both.iter().flatten()).copied().filter(is_blamed).take(MOST_TRIES_EACH);
        probes.map(|probe| ours.embedded(&containers, probe)).find(confirmed)
    }
}

fn without_fillers<'a>(
    meaning: &mut Meaning<'a>,
    schema: Json<'a>,
    optional: &FxHashMap<&str, bool>,
    count: &mut usize,
) -> Json<'a> {
    let arena = meaning.pass.arena;
    let mut node =
        Node::new(arena, walk::map_schema(arena, schema, |_, child| without_fillers(meaning, child, optional, count)));
    let required: FxHashSet<_> = schema.required().collect();
    if !schema.is_object() || !schema.is_closed() || required.len() != schema.properties().len() {
        meaning.pass.references.update(schema.at, if schema.is_object() { node.json() } else { schema });
        return if schema.is_object() { node.json() } else { schema };
    }
    let mut filled = FxHashSet::default();
    let properties = walk::map_shared(arena, node.json().properties(), |property| {
        let keeps_null = *optional.get(property.key).filter(|_| meaning.pass.evaluator().takes_null(property.value))?;
        filled.insert(property.key);
        let not_null = meaning.pass.typed(Types::ALL - Types::NULL, property.at);
        (!keeps_null).then(|| property.with(meaning.pass.merge(property.value, not_null)))
    });
    if !filled.is_empty() {
        let names: Vec<_> = schema
            .list(Required)
            .iter()
            .copied()
            .filter(|name| name.as_str().is_some_and(|name| !filled.contains(name)))
            .collect();
        node.set(Properties, Kind::Object(properties).at(schema.at));
        node.set(Required, meaning.pass.array(&names, schema.at));
        *count += filled.len();
    }
    meaning.pass.references.update(schema.at, node.json());
    node.json()
}
