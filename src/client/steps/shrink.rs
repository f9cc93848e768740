//! Makes a large schema smaller, by ever greater losses, until it fits or nothing is left to take.

use crate::client::Passage;
use crate::client::rules::client_removes_hint;
use crate::json::Keyword::*;
use crate::json::{Json, Kind};
use crate::rule::Effect;
use crate::schema::vocabulary::{COMBINATORS, SECTIONS};
use crate::schema::walk;
use crate::text::{counted, grouped};

/// From this depth on, a schema with parts goes.
const DEEP: usize = 3;

pub(super) fn to_fit(passage: &mut Passage<'_>, most: usize) {
    let because = format!("as the schema has over {} bytes", grouped(most));
    let before = passage.changes.len();
    for cut in [remove_descriptions, remove_references, remove_depth, remove_unions] {
        if passage.schema.is_none_or(|schema| schema.size_within(most).is_some()) {
            return;
        }
        cut(passage, &because);
        passage.changes_for_size = before..passage.changes.len();
    }
}

fn remove_descriptions(passage: &mut Passage<'_>, because: &str) {
    let mut places = Vec::new();
    passage.edit_each(|_, node| places.extend(node.take(Description).map(|member| member.at)));
    if let Some(&first) = places.first() {
        let did = format!("removes every description in the schema ({}), {because}", counted(places.len(), "place"));
        passage.note(&client_removes_hint::RULE, first, Effect::None, did);
    }
}

fn emptied<'a>(passage: &mut Passage<'a>, schema: Json<'a>, what: &str, because: &str) -> Json<'a> {
    passage.loses_shape(schema.at, Effect::Looser, format_args!("sends `{{}}` for this {what}, {because}"));
    Kind::Object(&[]).made(schema.at)
}

fn remove_references(passage: &mut Passage<'_>, because: &str) {
    passage.edit_root(|passage, root| {
        for section in root.json().among(SECTIONS) {
            passage.rewrites(section.at, format_args!("removes `{}`, {because}", section.key));
        }
        root.remove(SECTIONS);
    });
    passage.replace_each(|passage, schema, _| {
        let is_to_definition = |text: &str| text.starts_with("#/$defs/") || text.starts_with("#/definitions/");
        if schema.text("$ref").is_some_and(is_to_definition) {
            emptied(passage, schema, "reference", because)
        } else {
            schema
        }
    });
}

fn remove_depth(passage: &mut Passage<'_>, because: &str) {
    passage.schema = passage.schema.map(|root| shallow(passage, root, 0, because));
}

fn shallow<'a>(passage: &mut Passage<'a>, schema: Json<'a>, depth: usize, because: &str) -> Json<'a> {
    if depth >= DEEP && schema.has_any(COMBINATORS | Properties | Items | AdditionalProperties | Ref) {
        return emptied(passage, schema, "nested value", because);
    }
    walk::map_schema(passage.build.arena, schema, |_, child| shallow(passage, child, depth + 1, because))
}

fn remove_unions(passage: &mut Passage<'_>, because: &str) {
    passage.replace_each(
        |passage, schema, _| {
            if schema.has_any(COMBINATORS) { emptied(passage, schema, "union", because) } else { schema }
        },
    );
}
