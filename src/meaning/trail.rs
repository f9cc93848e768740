//! How a whole value reaches each schema of a document.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Frame, Hop, Meaning};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Origin, Step};
use crate::schema::vocabulary::{DEFINITIONS, UNIONS};
use crate::schema::{pattern, walk};

/// One schema, and the shortest way to it.
#[derive(Clone, Copy)]
struct Stop<'a> {
    schema: Json<'a>,
    /// `None` for the root.
    from: Option<Turn<'a>>,
}

#[derive(Clone, Copy)]
struct Turn<'a> {
    /// A position in the list of stops.
    parent: usize,
    keyword: Keyword,
    step: Option<Step<'a>>,
}

/// One value on the way to a schema.
pub(crate) struct Spot<'a> {
    /// The levels around it.
    pub frames: Vec<Frame<'a>>,
    /// The schema for the whole value there.
    pub schema: Json<'a>,
    /// The same, narrowed to the branches that the way takes, if it takes any.
    pub narrowed: Option<Json<'a>>,
}

pub(crate) struct Trails<'m, 'a> {
    meaning: &'m Meaning<'a>,
    stops: Vec<Stop<'a>>,
    by_origin: FxHashMap<Origin, usize>,
}

impl<'m, 'a> Trails<'m, 'a> {
    pub fn new(meaning: &'m Meaning<'a>) -> Self {
        let mut stops = vec![Stop { schema: meaning.root, from: None }];
        let mut by_origin = FxHashMap::default();
        let mut followed = FxHashSet::default();
        let mut parent = 0;
        while let Some(&Stop { schema, .. }) = stops.get(parent) {
            by_origin.entry(schema.at.input()).or_insert(parent);
            if let Some(target) = meaning.references.target_of(schema)
                && followed.insert(target.at)
            {
                stops.push(Stop { schema: target, from: Some(Turn { parent, keyword: Ref, step: None }) });
            }
            for member in schema.among(walk::HOLDS_SCHEMAS - DEFINITIONS) {
                walk::each_child(member, |step, schema| {
                    stops.push(Stop { schema, from: Some(Turn { parent, keyword: member.keyword, step }) });
                });
            }
            parent += 1;
        }
        Self { meaning, stops, by_origin }
    }

    /// Every schema that a value can reach.
    pub fn schemas(&self) -> impl Iterator<Item = Json<'a>> {
        self.stops.iter().map(|stop| stop.schema)
    }

    /// The schema that the input node at `at` became, if a value can reach it.
    pub fn schema_at(&self, at: Origin) -> Option<Json<'a>> {
        Some(self.stops[*self.by_origin.get(&at)?].schema)
    }

    /// Each value from the whole one down to that which the schema at `at` judges.
    pub fn spots(&self, at: Origin) -> Option<Vec<Spot<'a>>> {
        let last = self.stops[*self.by_origin.get(&at)?];
        let backward: Vec<_> = std::iter::successors(Some(last), |stop| Some(self.stops[stop.from?.parent])).collect();
        let mut spots = Vec::new();
        let mut spot = Spot { frames: Vec::new(), schema: self.meaning.root, narrowed: None };
        for stop in backward.iter().rev() {
            let Some(turn) = stop.from else { continue };
            // No value is a part of what these judge, or fits it.
            if matches!(turn.keyword, Not | PropertyNames) {
                break;
            }
            let mut current = spot.narrowed.unwrap_or(spot.schema);
            if let Some(hop) = self.hop(turn) {
                let frames = [&spot.frames[..], &[Frame { schema: current, hop }]].concat();
                spots.push(std::mem::replace(&mut spot, Spot { frames, schema: stop.schema, narrowed: None }));
                continue;
            }
            if (UNIONS | Ref).contains(turn.keyword) {
                current = self.meaning.node(current).without(turn.keyword).json();
            }
            spot.narrowed = Some(self.meaning.merge(current, stop.schema)?);
        }
        spots.push(spot);
        Some(spots)
    }

    /// `None` where the turn stays with the same value.
    fn hop(&self, turn: Turn<'a>) -> Option<Hop<'a>> {
        match (turn.keyword, turn.step) {
            (Properties, Some(Step::Key(name))) => Some(Hop::Key(name)),
            (PatternProperties, Some(Step::Key(text))) => {
                Some(Hop::Key(self.meaning.work.arena.alloc_str(&pattern::example(text, 0).unwrap_or_default())))
            }
            (AdditionalProperties | UnevaluatedProperties, _) => Some(Hop::OtherKey),
            (PrefixItems, Some(Step::Item(position))) => Some(Hop::Item(position)),
            (Items | UnevaluatedItems | Contains, _) => {
                Some(Hop::Item(self.stops[turn.parent].schema.list(PrefixItems).len()))
            }
            _ => None,
        }
    }
}
