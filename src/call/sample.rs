//! Plain valid values for a schema, and whole calls built around one value.

use super::Meaning;
use crate::json::Keyword::{self, *};
use crate::json::{Json, Kind, Member, Origin};
use crate::schema::vocabulary::BY_TYPE;
use crate::schema::{Types, pattern};

const MOST_DEPTH: usize = 32;
const MOST_TRIED: usize = 8;
pub(super) const MOST_LENGTH: usize = 1 << 20;
pub(super) const MOST_ITEMS: usize = 10_001;

/// The step from a value into one of its parts.
#[derive(Clone, Copy)]
pub(crate) enum Hop<'a> {
    Key(&'a str),
    Item(usize),
}

/// One level around the value in question: the schema there, and the step taken.
pub(crate) type Frame<'a> = (Json<'a>, Hop<'a>);

pub(super) fn value(kind: Kind<'_>) -> Json<'_> {
    kind.made(Origin::default())
}

pub(super) fn number_at(schema: Json<'_>, keyword: Keyword) -> Option<f64> {
    Some(schema.keyword(keyword)?.decimal()?.to_f64())
}

pub(super) fn count_at(schema: Json<'_>, keyword: Keyword) -> Option<usize> {
    schema.keyword(keyword)?.count()
}

/// A schema's types, those that its keywords speak of first.
pub(super) fn likely_types(schema: Json<'_>) -> impl Iterator<Item = Types> {
    let declared = Types::declared(schema);
    let implied = BY_TYPE
        .iter()
        .filter(|(group, _)| schema.keywords().meets(*group))
        .fold(Types::NONE, |all, (_, types)| all | *types);
    (declared & implied).each().chain((declared - implied).each())
}

/// The schema for the item at `position`.
pub(crate) fn item_schema(schema: Json<'_>, position: usize) -> Json<'_> {
    schema
        .list(PrefixItems)
        .get(position)
        .copied()
        .or(schema.keyword(Items))
        .unwrap_or(Kind::Bool(true).made(schema.at))
}

impl<'a> Meaning<'a> {
    pub(super) fn number(&self, number: f64) -> Json<'a> {
        value(if number.is_finite() { Kind::number(self.pass.arena, number + 0.0) } else { Kind::Null })
    }

    pub(super) fn string(&self, text: &str) -> Json<'a> {
        value(Kind::String(self.pass.text(text)))
    }

    pub(super) fn list(&self, items: &[Json<'a>]) -> Json<'a> {
        value(Kind::array(self.pass.arena, items))
    }

    /// `object` with `key` set, or without it.
    pub(super) fn with_key(&self, object: Json<'a>, key: &'a str, new: Option<Json<'a>>) -> Json<'a> {
        let mut members: Vec<_> = object.members().iter().copied().filter(|member| member.key != key).collect();
        members.extend(new.map(|new| Member::made(key, new)));
        value(Kind::object(self.pass.arena, &members))
    }

    /// A small value that the schema probably takes. A validator has the last word.
    pub(super) fn sample(&mut self, schema: Json<'a>) -> Option<Json<'a>> {
        self.sample_within(schema, 0, &mut 5000)
    }

    fn sample_within(&mut self, schema: Json<'a>, depth: usize, steps: &mut usize) -> Option<Json<'a>> {
        *steps = steps.checked_sub(1).filter(|_| depth < MOST_DEPTH)?;
        let mut alternatives = self.alternatives(schema)?;
        // Deep down, a branch that ends is better than one that may recur.
        alternatives
            .sort_by_key(|one| if depth > 2 { one.has(Required) } else { Types::possible(*one) == Types::NULL });
        let mut fallback = None;
        for one in alternatives.into_iter().take(MOST_TRIED) {
            let candidates: Vec<_> = match one.literals() {
                Some(values) => values.iter().copied().take(32).collect(),
                None => likely_types(one).take(2).filter_map(|kind| self.sample_of(one, kind, depth, steps)).collect(),
            };
            fallback = fallback.or(candidates.first().copied());
            if let Some(found) =
                candidates.into_iter().find(|candidate| self.pass.evaluator().takes(schema, *candidate) != Some(false))
            {
                return Some(found);
            }
        }
        fallback
    }

    pub(super) fn sample_of(
        &mut self,
        schema: Json<'a>,
        kind: Types,
        depth: usize,
        steps: &mut usize,
    ) -> Option<Json<'a>> {
        match kind {
            Types::STRING => self.string_of_length(
                schema,
                count_at(schema, MinLength).unwrap_or(0),
                count_at(schema, MaxLength).unwrap_or(usize::MAX),
            ),
            Types::INTEGER | Types::NUMBER => Some(self.number(plain_number(schema, kind))),
            Types::BOOLEAN => Some(value(Kind::Bool(true))),
            Types::ARRAY => {
                let least = count_at(schema, MinItems).unwrap_or(0).max(usize::from(schema.has(Contains)));
                self.array_of(schema, least, depth, steps)
            }
            Types::OBJECT => {
                let least = count_at(schema, MinProperties).unwrap_or(0).saturating_sub(schema.required().count());
                let optional = schema
                    .properties()
                    .iter()
                    .map(|own| own.key)
                    .filter(|key| schema.required().all(|name| name != *key));
                let (declared, mut members) = (crate::json::Lookup::new(schema.properties()), Vec::new());
                for name in schema.required().chain(optional.chain(["key", "other"]).take(least)) {
                    let own = declared.get(name).map(|own| own.value).or(schema.keyword(AdditionalProperties));
                    members.push(Member::made(
                        name,
                        self.sample_within(own.unwrap_or(value(Kind::Bool(true))), depth + 1, steps)?,
                    ));
                }
                Some(value(Kind::object(self.pass.arena, &members)))
            }
            _ => Some(value(Kind::Null)),
        }
    }

    /// A string that fits the pattern, and the lengths if it can.
    pub(super) fn string_of_length(&self, schema: Json<'a>, least: usize, most: usize) -> Option<Json<'a>> {
        if least > MOST_LENGTH {
            return None;
        }
        let Some(text) = schema.keyword(Pattern).and_then(Json::as_str) else {
            return Some(self.string(
                &"text".chars().chain(std::iter::repeat('x')).take(least.max(4).min(most)).collect::<String>(),
            ));
        };
        let examples = [0, 1, least as u32 / 2, least as u32].map(|extra| pattern::example(text, extra));
        let fitting = examples.iter().flatten().find(|example| (least..=most).contains(&example.chars().count()));
        Some(self.string(fitting.or(examples[0].as_ref()).map_or("text", String::as_str)))
    }

    pub(super) fn array_of(
        &mut self,
        schema: Json<'a>,
        length: usize,
        depth: usize,
        steps: &mut usize,
    ) -> Option<Json<'a>> {
        let (mut items, distinct): (Vec<Json>, _) =
            (Vec::new(), schema.keyword(UniqueItems).is_some_and(Json::is_true));
        let own_positions = schema.list(PrefixItems).len() + usize::from(schema.has(Contains));
        for position in 0..Some(length).filter(|length| *length <= MOST_ITEMS)? {
            let each = item_schema(schema, position);
            let item = match items.last().copied().filter(|_| position > own_positions) {
                Some(last) if !distinct => last,
                Some(last) => match (self.pass.references.follow(each).literals(), last.kind) {
                    (Some(values), _) => values.get(position).copied().unwrap_or(last),
                    (_, Kind::Number(_)) => self.number(last.decimal()?.to_f64() + 1.0),
                    (_, Kind::String(_)) => {
                        self.string(&format!("{}{position}", items[0].as_str().unwrap_or_default()))
                    }
                    _ => last,
                },
                None => {
                    let wanted = schema
                        .keyword(Contains)
                        .filter(|_| position == 0)
                        .map_or(each, |contains| self.pass.merge(each, contains));
                    self.sample_within(wanted, depth + 1, steps).unwrap_or(value(Kind::Number("1")))
                }
            };
            items.push(item);
        }
        Some(self.list(&items))
    }

    /// For each frame, a plain container that is valid with the hop's part in place.
    pub fn containers(&mut self, frames: &[Frame<'a>]) -> Option<Vec<(Json<'a>, Hop<'a>)>> {
        let container = |meaning: &mut Self, &(schema, hop): &Frame<'a>| {
            let kind = if matches!(hop, Hop::Key(_)) { Types::OBJECT } else { Types::ARRAY };
            let typed = meaning.pass.merge(schema, meaning.pass.typed(kind, schema.at));
            let container = match hop {
                Hop::Key(_) => meaning.sample(typed)?,
                Hop::Item(position) => {
                    let one = *meaning.alternatives(typed)?.first()?;
                    meaning.array_of(one, count_at(one, MinItems).unwrap_or(0).max(position + 1), 0, &mut 5000)?
                }
            };
            Some((container, hop))
        };
        frames.iter().map(|frame| container(self, frame)).collect()
    }

    /// The whole call with `inner` in its place.
    pub fn embedded(&self, containers: &[(Json<'a>, Hop<'a>)], inner: Json<'a>) -> Json<'a> {
        containers.iter().rev().fold(inner, |inner, &(container, hop)| match hop {
            Hop::Key(key) => self.with_key(container, key, Some(inner)),
            Hop::Item(at) => self.list(
                &container
                    .items()
                    .iter()
                    .enumerate()
                    .map(|(i, item)| if i == at { inner } else { *item })
                    .collect::<Vec<_>>(),
            ),
        })
    }
}

/// The number nearest to 1 that the bounds and the step allow.
pub(super) fn plain_number(schema: Json<'_>, kind: Types) -> f64 {
    let at = |keyword| number_at(schema, keyword);
    let low = at(Minimum).unwrap_or(f64::MIN).max(at(ExclusiveMinimum).unwrap_or(f64::MIN));
    let high = at(Maximum).unwrap_or(f64::MAX).min(at(ExclusiveMaximum).unwrap_or(f64::MAX));
    let step = at(MultipleOf).unwrap_or(1.0);
    let near = (1.0_f64.max(low).min(high) / step).round();
    let fits = |number: &f64| {
        let inside = (low..=high).contains(number)
            && at(ExclusiveMinimum) != Some(*number)
            && at(ExclusiveMaximum) != Some(*number);
        inside && (kind == Types::NUMBER || number.fract() == 0.0)
    };
    [0.0, 1.0, -1.0, 2.0, -2.0]
        .map(|offset| (near + offset) * step)
        .into_iter()
        .find(fits)
        .unwrap_or(low / 2.0 + high / 2.0)
}
