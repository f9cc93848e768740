//! Values at the edges of a schema, where another schema is most likely to disagree with it.

use super::Meaning;
use super::sample::{likely_types, plain_number, step_of};
use super::witness::OTHER_KEY;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member};
use crate::schema::vocabulary::{CONDITION, NUMBER};
use crate::schema::{Types, pattern, walk};

/// Parts further down get probes of their own, from their own findings.
const MOST_PROBE_LEVELS: usize = 2;
// These counts are for the value itself, and are halved with each level inside it.
const MOST_ALTERNATIVES_PROBED: usize = 12;
const MOST_PROPERTIES_PROBED: usize = 24;
const MOST_PROBES_OF_A_PROPERTY: usize = 12;
const MOST_PROBES_OF_AN_ITEM: usize = 32;
/// Of literals, positions, patterns and the like, the first few tell as much as all.
const A_FEW: usize = 8;
/// Samples for the other probes of a string or an array stay below this length.
const SHORT: usize = 64;

/// Whether to try keys that nothing declares, which verdicts mostly ignore.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StrayKeys {
    Tried,
    LeftOut,
}

/// An alternative that takes objects, with its plain sample.
#[derive(Clone, Copy)]
struct Object<'a> {
    schema: Json<'a>,
    plain: Json<'a>,
}

/// Collects the probes of one schema.
struct Prober<'m, 'a> {
    meaning: &'m Meaning<'a>,
    level: usize,
    found: Vec<Json<'a>>,
}

fn seven() -> Json<'static> {
    Kind::Number("7").unplaced()
}

fn text() -> Json<'static> {
    Kind::String("text").unplaced()
}

impl<'a> Meaning<'a> {
    /// Values just inside and just outside `schema`, the most telling first, and then one of each type.
    pub fn probes(&self, schema: Json<'a>, stray_keys: StrayKeys) -> Vec<Json<'a>> {
        let mut found = self.probes_at(schema, stray_keys, 0);
        let scalars = [Kind::Number("0.5"), Kind::Bool(true), Kind::Bool(false), Kind::Null, Kind::Object(&[])];
        found.extend([text(), seven()]);
        found.extend(scalars.map(Kind::unplaced));
        let (texts, nested) = (self.list(&[text()]), self.nested_lists());
        found.extend([self.list(&[]), texts, nested, self.list(&[seven()]), self.list(&[nested])]);
        if stray_keys == StrayKeys::Tried {
            found.push(self.with_key(Kind::Object(&[]).unplaced(), OTHER_KEY, Some(text())));
        }
        found
    }

    fn nested_lists(&self) -> Json<'a> {
        self.list(&[self.list(&[text()])])
    }

    fn probes_at(&self, schema: Json<'a>, stray_keys: StrayKeys, level: usize) -> Vec<Json<'a>> {
        let mut prober = Prober { meaning: self, level, found: Vec::new() };
        let mut objects = Vec::new();
        for &one in self.alternatives(schema).unwrap_or_default().iter().take(MOST_ALTERNATIVES_PROBED >> level) {
            prober.literals(one);
            for kind in likely_types(one).take(if one.has(Type) { usize::MAX } else { 2 }) {
                let Some(plain) = self.sample_of(one, kind, 0) else { continue };
                match kind {
                    Types::STRING => prober.strings(one),
                    Types::INTEGER | Types::NUMBER => prober.numbers(one, kind),
                    Types::ARRAY if level < MOST_PROBE_LEVELS => prober.arrays(one),
                    Types::OBJECT if level < MOST_PROBE_LEVELS => objects.push(Object { schema: one, plain }),
                    _ => {}
                }
                prober.found.push(plain);
            }
        }
        if level == 0 {
            prober.mixtures(&objects);
        }
        for object in objects {
            prober.missing_keys(object);
            prober.properties(object);
            if stray_keys == StrayKeys::Tried {
                prober.stray_keys(object);
            }
        }
        prober.found
    }
}

impl<'a> Prober<'_, 'a> {
    fn inside(&self, schema: Json<'a>) -> Vec<Json<'a>> {
        self.meaning.probes_at(schema, StrayKeys::LeftOut, self.level + 1)
    }

    fn add_with_key(&mut self, object: Json<'a>, key: &'a str, values: impl IntoIterator<Item = Json<'a>>) {
        self.found.extend(values.into_iter().map(|value| self.meaning.with_key(object, key, Some(value))));
    }

    fn literals(&mut self, schema: Json<'a>) {
        let Some(values) = schema.literals() else { return };
        if self.meaning.work.budget.spend(values.len()).is_none() {
            return;
        }
        self.found.extend(values.iter().take(A_FEW).chain(values.iter().rev().take(2)));
        let highest = values.iter().filter_map(|value| value.decimal()).max().map_or(0.0, |number| number.to_f64());
        self.found.push(Kind::String("other").unplaced());
        self.found.extend([highest.floor() + 1.0, highest + 0.5].map(|number| self.meaning.number(number)));
    }

    fn strings(&mut self, schema: Json<'a>) {
        let (least, most) = (schema.count_of(MinLength).unwrap_or(0), schema.count_of(MaxLength));
        let lengths = [least.checked_sub(1), most.and_then(|most| most.checked_add(1)), Some(least), most];
        for length in lengths.into_iter().flatten() {
            if schema.has(Pattern) {
                self.found.extend(self.meaning.string_of_length(schema, length, length));
            }
            self.found.extend(self.meaning.string_of_length(Kind::Bool(true).unplaced(), length, length));
        }
        let length = least.clamp(1, super::LARGEST_WITNESS);
        self.found.extend(["?", " ", "A", "1", "\n"].map(|unit| self.meaning.string(&unit.repeat(length))));
        self.found.push(Kind::String("").unplaced());
    }

    fn numbers(&mut self, schema: Json<'a>, kind: Types) {
        let meaning = self.meaning;
        for bound in schema.among(NUMBER - MultipleOf) {
            let Some(limit) = bound.value.decimal() else { continue };
            self.found.push(bound.value);
            if let (Some(below), Some(above)) = (limit.floor(), limit.ceil()) {
                self.found.extend(
                    [below, above, above - 1, below + 1]
                        .map(|whole| Kind::number(meaning.work.arena, whole).unplaced()),
                );
            }
            self.found.extend([-0.5, 0.5].map(|nudge| meaning.number(limit.to_f64() + nudge)));
        }
        let (plain, half_step) = (plain_number(schema, kind), step_of(schema) / 2.0);
        let near = [half_step, plain + half_step, plain + 1.0, plain - 1.0, plain - half_step, 0.0];
        self.found.extend(near.map(|number| meaning.number(number)));
    }

    fn arrays(&mut self, schema: Json<'a>) {
        let meaning = self.meaning;
        let (least, positions) = (schema.count_of(MinItems).unwrap_or(0), schema.list(PrefixItems).len());
        let one_too_many = schema.count_of(MaxItems).and_then(|most| most.checked_add(1));
        for length in [least.checked_sub(1), one_too_many].into_iter().flatten().chain([positions + 1, positions, 2]) {
            self.found.extend(meaning.array_of(schema, length, 0));
        }
        let items = meaning.array_of(schema, least.max(positions).clamp(1, SHORT), 0).map_or(&[][..], Json::items);
        let Some(&first) = items.first() else { return };
        self.found.push(meaning.list(&vec![first; items.len().max(2)]));
        self.found.push(meaning.list(&items.iter().rev().copied().collect::<Vec<_>>()));
        for stranger in [text(), seven(), Kind::Bool(true).unplaced()] {
            self.found.push(meaning.list(&[items, &[stranger]].concat()));
            self.found.push(meaning.list(&vec![stranger; items.len()]));
        }
        for position in 0..items.len().min(positions.clamp(1, A_FEW / 2)) {
            for item in self.inside(schema.item_schema(position)).into_iter().take(MOST_PROBES_OF_AN_ITEM) {
                self.found.push(meaning.list(&[&items[..position], &[item], &items[position + 1..]].concat()));
            }
        }
    }

    /// Values that mix the branches of a union.
    fn mixtures(&mut self, objects: &[Object<'a>]) {
        for own in objects {
            for other in objects.iter().filter(|other| !other.schema.is(own.schema)) {
                let mut both = own.plain;
                for extra in other.plain.members().iter().take(MOST_PROPERTIES_PROBED) {
                    if own.plain.get(extra.key).is_none() {
                        both = self.meaning.with_key(both, extra.key, Some(extra.value));
                    }
                }
                self.found.push(both);
                for property in other.schema.properties().iter().take(A_FEW) {
                    let fitting = self.meaning.sample(property.value);
                    self.add_with_key(own.plain, property.key, fitting.into_iter().chain([seven(), text()]));
                }
            }
        }
    }

    fn missing_keys(&mut self, Object { schema, plain }: Object<'a>) {
        for given in plain.members().iter().take(MOST_PROPERTIES_PROBED) {
            self.found.push(self.meaning.with_key(plain, given.key, None));
        }
        for name in schema.required().take(MOST_PROPERTIES_PROBED) {
            if schema.properties().iter().all(|own| own.key != name) {
                self.add_with_key(plain, name, [self.meaning.nested_lists()]);
            }
        }
    }

    /// Each property in turn, those that a condition tests first, and at last all together.
    fn properties(&mut self, Object { schema, plain }: Object<'a>) {
        let own_conditions = schema.among(CONDITION | Not | DependentSchemas).flat_map(walk::children);
        let conditions = own_conditions.chain(schema.list(AllOf).iter().filter_map(|part| part.keyword(If)));
        let tested: Vec<&Member> =
            conditions.take(A_FEW).flat_map(Json::properties).take(MOST_PROPERTIES_PROBED).collect();
        let mut full = plain;
        for property in tested.into_iter().chain(schema.properties().iter().take(MOST_PROPERTIES_PROBED >> self.level))
        {
            let Some(sample) = self.meaning.sample(property.value) else { continue };
            full = self.meaning.with_key(full, property.key, Some(sample));
            let edges = self.inside(property.value).into_iter().take(MOST_PROBES_OF_A_PROPERTY >> self.level);
            self.add_with_key(plain, property.key, [sample, seven()].into_iter().chain(edges));
        }
        self.found.push(full);
    }

    fn stray_keys(&mut self, Object { schema, plain }: Object<'a>) {
        let (meaning, build) = (self.meaning, self.meaning.builder());
        let patterns = schema.keyword(PatternProperties).map_or(&[][..], Json::members).iter().take(A_FEW / 2);
        let mut keys: Vec<_> =
            patterns.filter_map(|entry| pattern::example(entry.key, 0)).map(|key| build.text(&key)).collect();
        keys.push(OTHER_KEY);
        if let Some(names) = schema.keyword(PropertyNames)
            && let Some(names) = meaning.merge(names, build.typed(Types::STRING, names.at))
        {
            keys.extend(
                meaning.probes_at(names, StrayKeys::LeftOut, 1).into_iter().filter_map(Json::as_str).take(A_FEW),
            );
        }
        let fitting = schema.keyword(AdditionalProperties).and_then(|rest| meaning.sample(rest));
        for key in keys {
            self.add_with_key(
                plain,
                key,
                fitting.into_iter().chain([text(), seven(), meaning.list(&[]), Kind::Null.unplaced()]),
            );
        }
        if let Some(most) = schema.count_of(MaxProperties).filter(|most| *most < 2 * SHORT) {
            let mut crowded = plain;
            for number in 0..=most {
                crowded =
                    meaning.with_key(crowded, build.text(&format!("key{number}")), Some(fitting.unwrap_or(text())));
            }
            self.found.push(crowded);
        }
    }
}
