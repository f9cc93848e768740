//! Finds, among the alternatives of one schema, those that a value or another schema is likely to fit.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Meaning;
use crate::json::Keyword::*;
use crate::json::{Json, Lookup};
use crate::schema::Types;

/// Trying every pair of two wide unions would grow with the square.
const MOST_CANDIDATES: usize = 32;
/// An equal tag says more than several equal names.
const WEIGHT_OF_TAG: usize = 16;
const WEIGHT_OF_NAME: usize = 2;

pub(crate) struct Choices<'m, 'a> {
    meaning: &'m Meaning<'a>,
    /// Those that list no values.
    unlisted: Vec<Json<'a>>,
    /// For each listed value, the alternatives that list it, without their list.
    by_literal: FxHashMap<String, Vec<Json<'a>>>,
    /// Positions, by a property's name and first literal. Empty where there are so few that all are tried.
    by_tag: FxHashMap<(&'a str, String), Vec<usize>>,
    pub all: &'a [Json<'a>],
}

fn tags<'a>(schema: Json<'a>) -> impl Iterator<Item = (&'a str, String)> {
    schema.properties().iter().filter_map(|own| Some((own.key, tag(own.value)?.fingerprint())))
}

/// The first value that a property lists, also in the union with null that strict mode makes of an optional one.
fn tag(schema: Json<'_>) -> Option<&Json<'_>> {
    schema.literals().or_else(|| schema.list(AnyOf).first()?.literals())?.first()
}

impl<'m, 'a> Choices<'m, 'a> {
    pub fn new(meaning: &'m Meaning<'a>, schema: Json<'a>) -> Option<Self> {
        let all = meaning.alternatives(schema)?;
        let mut choices =
            Self { meaning, unlisted: Vec::new(), by_literal: FxHashMap::default(), by_tag: FxHashMap::default(), all };
        for (position, &one) in all.iter().enumerate() {
            meaning.work.budget.spend(1 + one.list(Enum).len())?;
            match one.literals() {
                None => choices.unlisted.push(one),
                Some(values) => {
                    let rest = meaning.without_listing(one);
                    for value in values {
                        choices.by_literal.entry(value.fingerprint()).or_default().push(rest);
                    }
                }
            }
            if all.len() > MOST_CANDIDATES {
                for tag in tags(one) {
                    choices.by_tag.entry(tag).or_default().push(position);
                }
            }
        }
        Some(choices)
    }

    /// Whether one of them surely takes the value.
    pub fn take(&self, value: Json<'a>) -> bool {
        let listing = if self.by_literal.is_empty() { None } else { self.by_literal.get(&value.fingerprint()) };
        let mut candidates = listing.into_iter().flatten().chain(&self.unlisted);
        candidates.any(|one| self.meaning.evaluator().takes(*one, value) == Some(true))
    }

    /// A few that take values of type `kind`, the most like `model` first.
    pub fn like(&self, model: Json<'a>, kind: Types) -> Vec<Json<'a>> {
        let mut positions = IndexSet::new();
        if !self.by_tag.is_empty() {
            let mut tagged: Vec<_> = tags(model).filter_map(|tag| self.by_tag.get(&tag)).collect();
            tagged.sort_by_key(|sharing| sharing.len());
            positions.extend(tagged.into_iter().flatten().copied().take(MOST_CANDIDATES));
        }
        let budget = self.meaning.work.budget;
        let has_kind = |position: &usize| Types::possible(self.all[*position]).meets(kind);
        positions.retain(has_kind);
        if positions.is_empty() {
            let scanned = (0..self.all.len()).take_while(|_| budget.spend(1).is_some());
            positions.extend(scanned.filter(has_kind).take(MOST_CANDIDATES));
        }
        let mut candidates: Vec<_> = positions.into_iter().map(|position| self.all[position]).collect();
        if candidates.len() > 1 {
            let own = Lookup::new(model.properties());
            candidates.sort_by_cached_key(|other| rank(&own, *other));
        }
        candidates
    }

    /// The one that is most like `model`. That is `expected`, unless another is more so.
    pub fn likest(&self, model: Json<'a>, kind: Types, expected: Option<Json<'a>>) -> Option<Json<'a>> {
        let own = Lookup::new(model.properties());
        expected.into_iter().chain(self.like(model, kind).first().copied()).min_by_key(|other| rank(&own, *other))
    }
}

/// The most like the model, whose properties are `own`, comes first.
fn rank(own: &Lookup<'_, '_>, other: Json<'_>) -> impl Ord + use<> {
    (Reverse(likeness(own, other)), other.properties().len())
}

fn likeness(own: &Lookup<'_, '_>, other: Json<'_>) -> usize {
    let mut score = 0;
    for theirs in other.properties() {
        let Some(ours) = own.get(theirs.key) else { continue };
        score += match (tag(ours.value), tag(theirs.value)) {
            (Some(ours), Some(theirs)) if ours.equals(*theirs) => WEIGHT_OF_TAG,
            _ => WEIGHT_OF_NAME + usize::from(types_besides_null(ours.value) == types_besides_null(theirs.value)),
        };
    }
    // A conversion may have listed a name that was only required.
    let listed = Lookup::new(other.properties());
    score + WEIGHT_OF_NAME * other.required().filter(|name| own.has(name) && !listed.has(name)).count()
}

fn types_besides_null(schema: Json<'_>) -> Types {
    Types::possible(schema) - Types::NULL
}

impl<'a> Meaning<'a> {
    /// The schema without the `enum` that its [literals](Json::literals) come from, which need not be searched for them.
    pub(super) fn without_listing(&self, schema: Json<'a>) -> Json<'a> {
        if schema.has(Enum) && !schema.has(Const) { self.node(schema).without(Enum).json() } else { schema }
    }
}
