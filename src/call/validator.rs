//! The `jsonschema` crate, behind a check that the work is bounded. The crate has no limits of its own.

use serde_json::{Map, Value, json};

use super::Meaning;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Origin};
use crate::schema::vocabulary::{CONSTRAINTS, IN_PLACE};
use crate::schema::{Cycle, References, walk};

const MOST_CHAINED: usize = 64;
const MOST_STEPS: usize = 300_000;
const MOST_DEPTH: usize = 200;
const MOST_ERRORS: usize = 20;

pub(crate) struct Validator {
    compiled: jsonschema::Validator,
    /// Without references, work is at most the schema's size times the value's.
    has_references: bool,
}

impl Validator {
    /// The error says why this schema cannot be validated here.
    pub fn new(meaning: &Meaning<'_>) -> Result<Self, String> {
        let references = &meaning.pass.references;
        if references.longest_chain() > MOST_CHAINED || references.cycle(Cycle::InPlace).is_some() {
            return Err("its references loop or chain too far".into());
        }
        let mut definitions = Map::new();
        for (link, _) in references.reachable(meaning.root) {
            let target = link.target.ok().and_then(|at| references.schema_at(at).zip(Some(at)));
            let (target, at) = target.ok_or("a reference leads nowhere")?;
            definitions.entry(key(at)).or_insert_with(|| constraints(references, target));
        }
        let has_references = !definitions.is_empty();
        let schema = json!({"allOf": [constraints(references, meaning.root)], "$defs": definitions});
        let options =
            jsonschema::options().with_draft(jsonschema::Draft::Draft202012).should_validate_formats(false).offline();
        Ok(Self { compiled: options.build(&schema).map_err(|error| error.to_string())?, has_references })
    }

    /// `None` where it would take too long to tell.
    pub fn takes(&self, meaning: &Meaning<'_>, value: Json<'_>) -> Option<bool> {
        self.is_affordable(meaning, value).then(|| self.compiled.is_valid(&value.to_value()))
    }

    /// Where the value fails, and why.
    pub fn errors(&self, meaning: &Meaning<'_>, value: Json<'_>) -> Option<Vec<(String, String)>> {
        let instance = self.is_affordable(meaning, value).then(|| value.to_value())?;
        let described = |error: jsonschema::ValidationError| {
            (error.instance_path().to_string(), crate::text::clipped(&error.to_string(), 300).into_owned())
        };
        Some(self.compiled.iter_errors(&instance).take(MOST_ERRORS).map(described).collect())
    }

    fn is_affordable(&self, meaning: &Meaning<'_>, value: Json<'_>) -> bool {
        !self.has_references
            || steps(&meaning.pass.references, meaning.root, value, 0, &mut (MOST_STEPS + 20 * value.size())).is_some()
    }
}

fn key(at: Origin) -> String {
    format!("d{}", at.offset())
}

/// Only what can refuse a value, with every reference pointing into one flat `$defs`.
fn constraints(references: &References<'_>, schema: Json<'_>) -> Value {
    if !schema.is_object() {
        return (!schema.is_false()).into();
    }
    let mut plain = Map::new();
    for member in schema.members().iter().filter(|member| CONSTRAINTS.has(member.keyword)) {
        let child = |value: Json| if value.is_array() { value.to_value() } else { constraints(references, value) };
        let value = match (member.keyword, member.value.kind) {
            (Ref, _) => references
                .link(member.value)
                .and_then(|link| link.target.ok())
                .map(|at| format!("#/$defs/{}", key(at)))
                .into(),
            (Pattern, Kind::String(pattern)) => portable(pattern).into(),
            (keyword, Kind::Object(named)) if walk::holds_names(keyword) => {
                named.iter().map(|one| (one.key, child(one.value))).collect()
            }
            (keyword, Kind::Array(items)) if walk::holds_list(keyword) => {
                items.iter().map(|item| child(*item)).collect()
            }
            (keyword, _) if walk::holds_one(keyword) => child(member.value),
            _ => member.value.to_value(),
        };
        plain.insert(member.key.to_owned(), value);
    }
    plain.into()
}

/// JavaScript reads the dash in `[\w-.]` as itself; the validator's engine refuses it.
fn portable(pattern: &str) -> String {
    [r"\w-", r"\d-", r"\s-"]
        .iter()
        .fold(pattern.to_owned(), |text, class| text.replace(class, &class.replace('-', r"\-")))
}

/// Counts down once for each time that a validator could apply a subschema to a part of `value`.
fn steps(references: &References<'_>, schema: Json<'_>, value: Json<'_>, depth: usize, left: &mut usize) -> Option<()> {
    *left = left.checked_sub(1).filter(|_| depth < MOST_DEPTH)?;
    for member in schema.members().iter().filter(|member| CONSTRAINTS.has(member.keyword)) {
        let mut go = |schema: Json, value: Json| steps(references, schema, value, depth + 1, left);
        if member.keyword == Ref {
            go(references.target(member.value)?, value)?;
        } else if member.keyword == Properties {
            let declared = Lookup::new(member.value.members());
            value
                .members()
                .iter()
                .try_for_each(|given| declared.get(given.key).map_or(Some(()), |own| go(own.value, given.value)))?;
        } else {
            let mut affordable = Some(());
            walk::each_child(member, |_, child| {
                let mut parts = value.items().iter().copied().chain(value.members().iter().map(|given| given.value));
                affordable = affordable.and_then(|()| {
                    if IN_PLACE.has(member.keyword) {
                        go(child, value)
                    } else {
                        parts.try_for_each(|part| go(child, part))
                    }
                });
            });
            affordable?;
        }
    }
    Some(())
}
