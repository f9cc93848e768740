//! Writes schemas for a validator: only what can refuse a value, with every reference pointing into one flat `$defs`.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use crate::json::Keyword::*;
use crate::json::{Json, Kind, Origin};
use crate::schema::vocabulary::CONSTRAINTS;
use crate::schema::{References, walk};

pub(crate) struct Flattener<'r, 'a> {
    references: &'r References<'a>,
    /// The schemas that have a name, in the order of their numbers.
    named: Vec<Json<'a>>,
    origins: IndexSet<Origin>,
}

fn name(position: usize) -> String {
    format!("schema{}", position + 1)
}

impl<'r, 'a> Flattener<'r, 'a> {
    pub fn new(references: &'r References<'a>) -> Self {
        Self { references, named: Vec::new(), origins: IndexSet::new() }
    }

    /// The schema's name among the [definitions](Self::definitions).
    pub fn define(&mut self, schema: Json<'a>) -> String {
        let (position, is_new) = self.origins.insert_full(schema.at);
        if is_new {
            self.named.push(schema);
        }
        name(position)
    }

    /// The schemas that were defined, and all that they refer to.
    pub fn definitions(&mut self) -> Map<String, Value> {
        let mut definitions = Map::new();
        while let Some(&schema) = self.named.get(definitions.len()) {
            definitions.insert(name(definitions.len()), self.constraints(schema));
        }
        definitions
    }

    pub fn constraints(&mut self, schema: Json<'a>) -> Value {
        if !schema.is_object() {
            // Under `dependencies` a list holds names.
            return if schema.is_array() { schema.to_value() } else { Value::Bool(!schema.is_false()) };
        }
        let mut plain = Map::new();
        for member in schema.among(CONSTRAINTS) {
            let value = match (member.keyword, member.value.kind) {
                (Ref, _) => match self.references.target(member.value) {
                    Some(target) => format!("#/$defs/{}", self.define(target)).into(),
                    None => continue,
                },
                (Pattern, Kind::String(pattern)) => portable(pattern).into(),
                (keyword, Kind::Object(named)) if walk::holds_names(keyword) => {
                    named.iter().map(|one| (one.key, self.constraints(one.value))).collect()
                }
                (keyword, Kind::Array(items)) if walk::holds_list(keyword) => {
                    items.iter().map(|item| self.constraints(*item)).collect()
                }
                (keyword, _) if walk::holds_one(keyword) => self.constraints(member.value),
                _ => member.value.to_value(),
            };
            plain.insert(member.key.to_owned(), value);
        }
        plain.into()
    }
}

/// JavaScript reads the dash in `[\w-.]` as itself; other engines refuse it.
fn portable(pattern: &str) -> String {
    pattern.replace(r"\w-", r"\w\-").replace(r"\d-", r"\d\-").replace(r"\s-", r"\s\-")
}
