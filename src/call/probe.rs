//! Values at the edges of a schema, where another schema is most likely to disagree with it.

use super::Meaning;
use super::sample::{count_at, item_schema, likely_types, number_at, plain_number, value};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member};
use crate::schema::{Types, pattern};

const MOST_ALTERNATIVES: usize = 12;
const MOST_PROPERTIES: usize = 24;
const MOST_DEPTH: usize = 2;

impl<'a> Meaning<'a> {
    /// Values just inside and just outside `schema`, the most telling first.
    ///
    /// `stray_keys` adds objects with keys that nothing declares, which verdicts mostly ignore.
    pub fn probes(&mut self, schema: Json<'a>, stray_keys: bool) -> Vec<Json<'a>> {
        let mut found = self.probes_within(schema, stray_keys, 0);
        let text = self.string("text");
        let scalars =
            [Kind::Number("7"), Kind::Number("0.5"), Kind::Bool(true), Kind::Bool(false), Kind::Null].map(value);
        let object = self.with_key(value(Kind::Object(&[])), "key", Some(text));
        found.extend([text].into_iter().chain(scalars).chain([
            value(Kind::Object(&[])),
            self.list(&[]),
            self.list(&[text]),
        ]));
        found.extend(
            [self.nested_lists(2), self.list(&[scalars[0]]), self.nested_lists(3)]
                .into_iter()
                .chain(stray_keys.then_some(object)),
        );
        found
    }

    fn probes_within(&mut self, schema: Json<'a>, stray_keys: bool, depth: usize) -> Vec<Json<'a>> {
        let alternatives: Vec<_> =
            self.alternatives(schema).unwrap_or_default().into_iter().take(MOST_ALTERNATIVES >> depth).collect();
        let (mut found, mut objects) = (Vec::new(), Vec::new());
        for &one in &alternatives {
            if let Some(values) = one.literals() {
                found.extend(values.iter().take(8).chain(values.iter().rev().take(2)));
                let highest =
                    values.iter().filter_map(|value| value.decimal()).max().map_or(0.0, |number| number.to_f64());
                found.extend([self.string("other"), self.number(highest.floor() + 1.0), self.number(highest + 0.5)]);
            }
            for kind in likely_types(one).take(if one.has(Type) { 7 } else { 2 }) {
                let Some(plain) = self.sample_of(one, kind, 0, &mut 2000) else { continue };
                match kind {
                    Types::STRING => self.strings(one, &mut found),
                    Types::INTEGER | Types::NUMBER => self.numbers(one, kind, &mut found),
                    Types::ARRAY if depth < MOST_DEPTH => self.arrays(one, depth, &mut found),
                    Types::OBJECT if depth < MOST_DEPTH => objects.push((one, plain)),
                    _ => {}
                }
                found.push(plain);
            }
        }
        if depth == 0 && objects.len() > 1 {
            self.mixtures(&objects, &mut found);
        }
        for (one, plain) in objects {
            self.objects(one, plain, stray_keys, depth, &mut found);
        }
        found
    }

    fn nested_lists(&self, depth: usize) -> Json<'a> {
        (0..depth).fold(self.string("text"), |inner, _| self.list(&[inner]))
    }

    fn strings(&self, schema: Json<'a>, found: &mut Vec<Json<'a>>) {
        let (least, most) = (count_at(schema, MinLength).unwrap_or(0), count_at(schema, MaxLength));
        let lengths = [
            least.checked_sub(1),
            most.and_then(|most| most.checked_add(1)),
            Some(least),
            most.filter(|most| *most < 4096),
        ];
        let bare = value(Kind::Bool(true));
        for length in lengths.into_iter().flatten() {
            found.extend([schema, bare].into_iter().filter_map(|schema| self.string_of_length(schema, length, length)));
        }
        found.extend(["?", " ", "A", "1", "\n"].map(|text| self.string(&text.repeat(least.clamp(1, 4096)))));
        found.push(self.string(""));
    }

    fn numbers(&self, schema: Json<'a>, kind: Types, found: &mut Vec<Json<'a>>) {
        for bound in [Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum]
            .into_iter()
            .filter_map(|keyword| schema.keyword(keyword))
        {
            let Some(exact) = bound.decimal() else { continue };
            found.push(bound);
            let neighbours = [
                exact.floor(),
                exact.ceil(),
                exact.ceil().map(|whole| whole - 1),
                exact.floor().map(|whole| whole + 1),
            ];
            found.extend(neighbours.into_iter().flatten().map(|whole| value(Kind::number(self.pass.arena, whole))));
            found.extend([-0.5, 0.5].map(|nudge| self.number(exact.to_f64() + nudge)));
        }
        let (plain, step) = (plain_number(schema, kind), number_at(schema, MultipleOf).unwrap_or(1.0));
        found.extend(
            [step / 2.0, plain + step / 2.0, plain + 1.0, plain - 1.0, plain - step / 2.0, 0.0]
                .map(|number| self.number(number)),
        );
    }

    fn arrays(&mut self, schema: Json<'a>, depth: usize, found: &mut Vec<Json<'a>>) {
        let (least, tuple) = (count_at(schema, MinItems).unwrap_or(0), schema.list(PrefixItems).len());
        let lengths = [
            least.checked_sub(1),
            count_at(schema, MaxItems).and_then(|most| most.checked_add(1)),
            Some(tuple + 1),
            Some(tuple),
            Some(2),
        ];
        for length in lengths.into_iter().flatten() {
            found.extend(self.array_of(schema, length, 0, &mut 2000));
        }
        let Some(full) = self.array_of(schema, least.max(tuple).clamp(1, 64), 0, &mut 2000) else { return };
        let items = full.items();
        found.push(self.list(&vec![items[0]; items.len().max(2)]));
        found.push(self.list(&items.iter().rev().copied().collect::<Vec<_>>()));
        for stranger in [self.string("text"), self.number(7.0), value(Kind::Bool(true))] {
            found.extend([self.list(&[items, &[stranger]].concat()), self.list(&vec![stranger; items.len()])]);
        }
        for position in 0..items.len().min(tuple.clamp(1, 4)) {
            for item in self.probes_within(item_schema(schema, position), false, depth + 1).into_iter().take(32) {
                found.push(self.list(&[&items[..position], &[item], &items[position + 1..]].concat()));
            }
        }
    }

    /// Calls that mix the branches of a union.
    fn mixtures(&mut self, objects: &[(Json<'a>, Json<'a>)], found: &mut Vec<Json<'a>>) {
        for &(own, plain) in objects {
            for &(other, other_plain) in objects.iter().filter(|other| !other.0.is(own)) {
                let lacks = |member: &&Member| plain.get(member.key).is_none();
                found.push(
                    other_plain
                        .members()
                        .iter()
                        .filter(lacks)
                        .fold(plain, |both, extra| self.with_key(both, extra.key, Some(extra.value))),
                );
                for property in other.properties().iter().take(8) {
                    let values =
                        [self.sample(property.value), Some(value(Kind::Number("7"))), Some(self.string("text"))];
                    found.extend(values.into_iter().flatten().map(|new| self.with_key(plain, property.key, Some(new))));
                }
            }
        }
    }

    fn objects(
        &mut self,
        schema: Json<'a>,
        plain: Json<'a>,
        stray_keys: bool,
        depth: usize,
        found: &mut Vec<Json<'a>>,
    ) {
        found.extend(plain.members().iter().take(MOST_PROPERTIES).map(|given| self.with_key(plain, given.key, None)));
        let undeclared = schema
            .required()
            .take(MOST_PROPERTIES)
            .filter(|name| schema.properties().iter().all(|own| own.key != *name));
        found.extend(undeclared.map(|name| self.with_key(plain, name, Some(self.nested_lists(2)))));
        let conditions = [If, Then, Else, Not].into_iter().filter_map(|keyword| schema.keyword(keyword));
        let dependents =
            schema.keyword(DependentSchemas).map_or(&[][..], Json::members).iter().map(|entry| entry.value);
        let conditions: Vec<_> = conditions
            .chain(dependents)
            .chain(schema.list(AllOf).iter().filter_map(|part| part.keyword(If)))
            .take(8)
            .collect();
        let conditional = conditions.iter().flat_map(|condition| condition.properties());
        let mut full = plain;
        for property in
            conditional.take(MOST_PROPERTIES).chain(schema.properties().iter().take(MOST_PROPERTIES >> depth))
        {
            let Some(sample) = self.sample(property.value) else { continue };
            full = self.with_key(full, property.key, Some(sample));
            let edges = self.probes_within(property.value, false, depth + 1).into_iter().take(12 >> depth);
            let values: Vec<_> = [sample, value(Kind::Number("7"))].into_iter().chain(edges).collect();
            found.extend(values.into_iter().map(|new| self.with_key(plain, property.key, Some(new))));
        }
        found.push(full);
        if stray_keys {
            let patterns = schema
                .keyword(PatternProperties)
                .map_or(&[][..], Json::members)
                .iter()
                .filter_map(|entry| pattern::example(entry.key, 0));
            let names = schema
                .keyword(PropertyNames)
                .map(|names| self.pass.merge(names, self.pass.typed(Types::STRING, names.at)));
            let named = names.map(|names| self.probes_within(names, false, 1));
            let keys: Vec<_> = (patterns.take(4).map(|key| self.pass.text(&key)))
                .chain(["key"])
                .chain(named.unwrap_or_default().into_iter().filter_map(Json::as_str).take(8))
                .collect();
            let fitting = schema.keyword(AdditionalProperties).and_then(|rest| self.sample(rest));
            let values: Vec<_> = fitting
                .into_iter()
                .chain([self.string("text"), self.number(7.0), self.list(&[]), value(Kind::Null)])
                .collect();
            found.extend(keys.iter().flat_map(|key| values.iter().map(|new| self.with_key(plain, key, Some(*new)))));
            let crowd = count_at(schema, MaxProperties).filter(|most| *most < 100).map_or(0, |most| most + 1);
            found.push((0..crowd).fold(plain, |object, n| {
                self.with_key(object, self.pass.text(&format!("key{n}")), values.first().copied())
            }));
        }
    }
}
