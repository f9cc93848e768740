//! Plain values that a schema probably takes. A validator has the last word.

use rustc_hash::FxHashSet;

use super::Meaning;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Member};
use crate::schema::{Bound, End, Types, pattern, vocabulary};

/// Recursion through required properties never ends.
const MOST_SAMPLE_LEVELS: usize = 32;
/// From here down, a branch that ends is better than one that may recur.
const DEEP: usize = 3;
const MOST_ALTERNATIVES_TRIED: usize = 8;
const MOST_LITERALS_TRIED: usize = 32;
const BYTES_PER_STEP: usize = 16;
/// Parsing a pattern to write an example takes about as long as this many steps.
const STEPS_FOR_AN_EXAMPLE: usize = 300;

/// A schema's types, those that its keywords speak of first.
pub(super) fn likely_types(schema: Json<'_>) -> impl Iterator<Item = Types> {
    let (declared, implied) = (Types::declared(schema), vocabulary::implied_types(schema.keywords()));
    (declared & implied).each().chain((declared - implied).each())
}

/// Making values. Each is paid for, and comes out empty once the budget is spent.
impl<'a> Meaning<'a> {
    pub(super) fn number(&self, number: f64) -> Json<'a> {
        // Adding zero turns -0 into 0.
        if number.is_finite() { Kind::number(self.work.arena, number + 0.0) } else { Kind::Null }.unplaced()
    }

    pub(super) fn string(&self, text: &str) -> Json<'a> {
        let paid = self.work.budget.spend(text.len() / BYTES_PER_STEP);
        Kind::string(self.work.arena, paid.map_or("", |()| text)).unplaced()
    }

    pub(super) fn list(&self, items: &[Json<'a>]) -> Json<'a> {
        let paid = self.work.budget.spend(items.len());
        Kind::array(self.work.arena, paid.map_or(&[], |()| items)).unplaced()
    }

    /// `object` with `key` set, or without it.
    pub(super) fn with_key(&self, object: Json<'a>, key: &'a str, new: Option<Json<'a>>) -> Json<'a> {
        let mut members = Vec::new();
        if self.work.budget.spend(object.members().len()).is_some() {
            members.extend(object.members().iter().filter(|member| member.key != key));
            members.extend(new.map(|new| Member::made(key, new)));
        }
        Kind::object(self.work.arena, &members).unplaced()
    }

    /// The value's bytes, paid for; `None` past `most`.
    pub(super) fn weigh(&self, value: Json<'_>, most: usize) -> Option<usize> {
        let size = value.size_within(most);
        self.work.budget.spend(size.unwrap_or(most) / BYTES_PER_STEP)?;
        size
    }
}

impl<'a> Meaning<'a> {
    /// A small whole value.
    pub fn example(&self) -> Option<Json<'a>> {
        self.sample_as(self.root, self.work.role.root_types(), 0)
    }

    pub fn sample(&self, schema: Json<'a>) -> Option<Json<'a>> {
        self.sample_as(schema, Types::ALL, 0)
    }

    /// A sample that has one of `types`.
    pub(super) fn sample_as(&self, schema: Json<'a>, types: Types, level: usize) -> Option<Json<'a>> {
        if level == MOST_SAMPLE_LEVELS {
            return None;
        }
        let is_second_best =
            |one: &&Json| if level >= DEEP { one.has(Required) } else { Types::possible(**one) == Types::NULL };
        let all = self.alternatives(schema)?.iter().take_while(|_| self.work.budget.spend(1).is_some());
        let fitting = all.filter(|one| Types::possible(**one).meets(types));
        let ordered = fitting.clone().filter(|one| !is_second_best(one)).chain(fitting.filter(is_second_best));
        let mut first = None;
        for &one in ordered.take(MOST_ALTERNATIVES_TRIED) {
            let candidates: Vec<_> = match one.literals() {
                Some(values) => values.iter().copied().take(MOST_LITERALS_TRIED).collect(),
                None => {
                    let kinds = likely_types(one).filter(|kind| kind.meets(types)).take(2);
                    kinds.filter_map(|kind| self.sample_of(one, kind, level)).collect()
                }
            };
            for candidate in candidates {
                if self.evaluator().takes(one, candidate) != Some(false) {
                    return Some(candidate);
                }
                first.get_or_insert(candidate);
            }
        }
        first
    }

    /// A sample of one type for one alternative.
    pub(super) fn sample_of(&self, schema: Json<'a>, kind: Types, level: usize) -> Option<Json<'a>> {
        match kind {
            Types::STRING => {
                let least = schema.count_of(MinLength).unwrap_or(0);
                self.string_of_length(schema, least, schema.count_of(MaxLength).unwrap_or(usize::MAX))
            }
            Types::INTEGER | Types::NUMBER => Some(self.number(plain_number(schema, kind))),
            Types::BOOLEAN => Some(Kind::Bool(true).unplaced()),
            Types::ARRAY => {
                let least = schema.count_of(MinItems).unwrap_or(0).max(usize::from(schema.has(Contains)));
                self.array_of(schema, least, level)
            }
            Types::OBJECT => self.object_of(schema, level),
            _ => Some(Kind::Null.unplaced()),
        }
    }

    fn object_of(&self, schema: Json<'a>, level: usize) -> Option<Json<'a>> {
        let mut names: Vec<_> = schema.required().collect();
        let missing = schema.count_of(MinProperties).unwrap_or(0).saturating_sub(names.len());
        if names.is_empty() && missing == 0 {
            return Some(Kind::Object(&[]).unplaced());
        }
        self.work.budget.spend(names.len() + schema.properties().len())?;
        if missing > 0 {
            let required: FxHashSet<_> = schema.required().collect();
            let others = schema.properties().iter().map(|own| own.key).chain(["key", "other"]);
            names.extend(others.filter(|name| !required.contains(name)).take(missing));
        }
        let declared = Lookup::new(schema.properties());
        let rest = schema.keyword(AdditionalProperties).unwrap_or(Kind::Bool(true).unplaced());
        let mut members = Vec::new();
        let mut room = self.work.largest_sample;
        for name in names {
            let value = self.sample_as(declared.get(name).map_or(rest, |own| own.value), Types::ALL, level + 1)?;
            room = room.checked_sub(name.len() + self.weigh(value, room)?)?;
            members.push(Member::made(name, value));
        }
        Some(Kind::object(self.work.arena, &members).unplaced())
    }

    /// A string that fits the pattern, and the lengths if it can.
    pub(super) fn string_of_length(&self, schema: Json<'a>, least: usize, most: usize) -> Option<Json<'a>> {
        if least > self.work.largest_sample || self.work.budget.is_spent() {
            return None;
        }
        let Some(pattern) = schema.keyword(Pattern).and_then(Json::as_str) else {
            let text: String = "text".chars().chain(std::iter::repeat('x')).take(least.max(4).min(most)).collect();
            return Some(self.string(&text));
        };
        let mut shortest = None;
        for extra_rounds in [0, 1, least / 2, least] {
            self.work.budget.spend(STEPS_FOR_AN_EXAMPLE + pattern.len())?;
            let Some(example) = pattern::example(pattern, extra_rounds as u32) else { break };
            if (least..=most).contains(&example.chars().count()) {
                return Some(self.string(&example));
            }
            shortest.get_or_insert(example);
        }
        Some(self.string(shortest.as_deref().unwrap_or("text")))
    }

    pub(super) fn array_of(&self, schema: Json<'a>, length: usize, level: usize) -> Option<Json<'a>> {
        // No item is smaller than a digit and a comma.
        if length > self.work.largest_sample / 2 {
            return None;
        }
        let own_positions = schema.list(PrefixItems).len() + usize::from(schema.has(Contains));
        let is_distinct = schema.keyword(UniqueItems).is_some_and(Json::is_true);
        let mut items: Vec<Json> = Vec::new();
        for position in 0..length.min(own_positions + 1) {
            let item = self.item_of(schema, position, level).unwrap_or(Kind::Number("1").unplaced());
            let copies = if position == own_positions { length - position } else { 1 };
            self.weigh(item, self.work.largest_sample / copies)?;
            items.push(item);
        }
        self.work.budget.spend(length)?;
        for position in items.len()..length {
            let (first, last) = (items[own_positions], items[position - 1]);
            items.push(if is_distinct {
                self.next_distinct(schema.item_schema(position), first, last, position)
            } else {
                last
            });
        }
        Some(self.list(&items))
    }

    fn item_of(&self, schema: Json<'a>, position: usize, level: usize) -> Option<Json<'a>> {
        let mut wanted = schema.item_schema(position);
        if let Some(contains) = schema.keyword(Contains).filter(|_| position == 0) {
            wanted = self.merge(wanted, contains)?;
        }
        self.sample_as(wanted, Types::ALL, level + 1)
    }

    fn next_distinct(&self, schema: Json<'a>, first: Json<'a>, last: Json<'a>, position: usize) -> Json<'a> {
        match (self.references.follow(schema).literals(), first.kind) {
            (Some(values), _) => values.get(position).copied().unwrap_or(last),
            (_, Kind::Number(_)) => self.number(last.decimal().map_or(0.0, |number| number.to_f64()) + 1.0),
            (_, Kind::String(text)) => self.string(&format!("{text}{position}")),
            _ => last,
        }
    }
}

pub(super) fn step_of(schema: Json<'_>) -> f64 {
    schema.keyword(MultipleOf).and_then(Json::decimal).map_or(1.0, |step| step.to_f64())
}

/// The number nearest to 1 that the bounds and the step allow.
pub(super) fn plain_number(schema: Json<'_>, kind: Types) -> f64 {
    let [lower, upper] = [End::Lower, End::Upper].map(|end| Bound::tightest(schema, Types::NUMBER, end));
    let low = lower.as_ref().map_or(f64::MIN, |bound| bound.limit.to_f64());
    let high = upper.as_ref().map_or(f64::MAX, |bound| bound.limit.to_f64());
    let fits = |number: &f64| {
        let is_inside = |bound: &Bound| bound.takes(Kind::Number(&number.to_string()).unplaced()) == Some(true);
        lower.iter().chain(&upper).all(is_inside) && (kind == Types::NUMBER || number.fract() == 0.0)
    };
    let step = step_of(schema);
    let nearest = (1.0_f64.max(low).min(high) / step).round();
    let mut multiples = [0.0, 1.0, -1.0, 2.0, -2.0].into_iter().map(|offset| (nearest + offset) * step);
    multiples.find(fits).unwrap_or(low / 2.0 + high / 2.0)
}
