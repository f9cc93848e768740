//! The one search for a witness: probes for one place, each put into a whole value, until one is confirmed.

use super::{Gap, Meaning, StrayKeys};
use crate::json::Keyword::*;
use crate::json::{Json, Step};
use crate::schema::Types;
use crate::schema::vocabulary::OBJECT;

/// Bytes past which a witness is no longer readable.
pub(crate) const LARGEST_WITNESS: usize = 4096;
/// One place must not use up the budget of all the others.
const MOST_TRIES: usize = 600;
/// Stands for a key that no `properties` lists.
pub(super) const OTHER_KEY: &str = "key";

/// The step from a value into one of its parts.
#[derive(Clone, Copy)]
pub(crate) enum Hop<'a> {
    Key(&'a str),
    /// One that no `properties` lists.
    OtherKey,
    Item(usize),
}

impl<'a> Hop<'a> {
    /// As it is taken in a witness.
    pub fn step(self) -> Step<'a> {
        match self {
            Self::Key(key) => Step::Key(key),
            Self::OtherKey => Step::Key(OTHER_KEY),
            Self::Item(position) => Step::Item(position),
        }
    }

    pub(super) fn part_of(self, value: Json<'a>) -> Option<Json<'a>> {
        match self.step() {
            Step::Key(key) => value.get(key),
            Step::Item(position) => value.items().get(position).copied(),
        }
    }
}

/// One level around the place in question.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub schema: Json<'a>,
    pub hop: Hop<'a>,
}

impl<'a> Meaning<'a> {
    /// The first whole value, with one of `probes` at the end of `frames`, that `confirms` accepts.
    pub fn find_witness(
        &self,
        frames: &[Frame<'a>],
        probes: impl Iterator<Item = Json<'a>>,
        confirms: impl Fn(Json<'a>) -> bool,
    ) -> Option<Json<'a>> {
        let containers: Vec<_> = frames.iter().map(|frame| self.container(*frame)).collect::<Option<_>>()?;
        for probe in probes.take(MOST_TRIES) {
            let mut whole = probe;
            for (frame, container) in frames.iter().zip(&containers).rev() {
                whole = self.with_part(*container, frame.hop, whole);
            }
            self.work.budget.spend(1)?;
            let is_usable = Types::of(whole).meets(self.work.role.root_types())
                && self.weigh(whole, self.work.largest_sample).is_some();
            if is_usable && confirms(whole) {
                return Some(whole);
            }
        }
        None
    }

    /// A plain value that is valid once the hop's part is in place.
    fn container(&self, Frame { schema, hop }: Frame<'a>) -> Option<Json<'a>> {
        match hop {
            Hop::Key(_) | Hop::OtherKey => self.sample_as(schema, Types::OBJECT, 0),
            Hop::Item(position) => {
                let arrays =
                    *self.alternatives(schema)?.iter().find(|one| Types::possible(**one).meets(Types::ARRAY))?;
                self.array_of(arrays, arrays.count_of(MinItems).unwrap_or(0).max(position + 1), 0)
            }
        }
    }

    fn with_part(&self, container: Json<'a>, hop: Hop<'a>, part: Json<'a>) -> Json<'a> {
        match hop.step() {
            Step::Key(key) => self.with_key(container, key, Some(part)),
            Step::Item(position) => {
                let mut items = container.items().to_vec();
                if let Some(slot) = items.get_mut(position) {
                    *slot = part;
                }
                self.list(&items)
            }
        }
    }
}

impl<'a> Gap<'a> {
    /// A whole value that `narrow` takes and `wide` refuses, because of this gap.
    pub fn witness(&self, narrow: &Meaning<'a>, wide: &Meaning<'a>) -> Option<Json<'a>> {
        let is_about_keys =
            self.keyword.is_some_and(|member| (OBJECT - Properties - Required).contains(member.keyword));
        let stray_keys = if is_about_keys { StrayKeys::Tried } else { StrayKeys::LeftOut };
        let edges = [(narrow, self.narrow), (wide, self.wide)]
            .into_iter()
            .flat_map(|(side, schema)| side.probes(schema, stray_keys));
        let is_blamed = |probe: &Json| match &self.keyword {
            Some(member) => {
                member.keyword == If || wide.evaluator().keyword_takes(self.wide, member, *probe) != Some(true)
            }
            None => wide.evaluator().takes(self.wide, *probe) != Some(true),
        };
        let confirms = |call| matches!(narrow.takes(call), Ok(true)) && matches!(wide.takes(call), Ok(false));
        // A missing name shows in the plainest value, and the probes of a large object are costly.
        let is_about_required = self.keyword.is_some_and(|member| member.keyword == Required);
        let plainest = if is_about_required { narrow.sample(self.narrow) } else { None };
        let probes = self.hints.iter().copied().chain(plainest).chain(edges);
        narrow.find_witness(&self.frames, probes.filter(is_blamed), confirms)
    }
}
