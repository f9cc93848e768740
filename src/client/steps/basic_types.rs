//! Reduces a schema to Google's message, with one upper-case type for each value.
//!
//! The recordings fit two passes. One reads a whole schema, and keeps a few keywords. The other reads a property, and
//! picks one type for it. The first runs over the result of the second, so a nested property is read more than once,
//! and by then its `default`, `nullable` and `additionalProperties` are gone.

use enumset::enum_set;

use super::types::effect_of_type;
use super::unions::is_null_branch;
use crate::client::{Fate, Passage};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member};
use crate::rule::Effect;
use crate::schema::{Node, Types, walk};

const KEPT: Keywords = enum_set!(Type | Title | Description | Enum | Nullable | Properties | Required | Items | AnyOf);

pub(super) fn reduce(passage: &mut Passage<'_>) {
    let Some(root) = passage.schema else { return };
    let mut root = passage.build.node(root);
    if !root.has(Required) {
        root.set(Required, Kind::Array(&[]).made(root.at));
    }
    if !root.has(AnyOf) && !root.has(Type) {
        root.set(Type, Kind::String("object").made(root.at));
    }
    passage.rewrites(root.at, "writes types in upper case");
    passage.schema = Some(whole(passage, root.json()));
}

fn is_type(schema: Json<'_>, name: &str) -> bool {
    schema.text("type").is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The one type that is picked: that of the last branch which has one. `None` for null and for no type.
fn picked_type(schema: Json<'_>) -> Option<&str> {
    match schema.keyword(AnyOf) {
        Some(union) => union.items().iter().rev().find_map(|branch| picked_type(*branch)),
        None if schema.keyword(Type).is_some_and(Json::is_array) => Some("string"),
        None => schema.text("type").filter(|name| *name != "null"),
    }
}

fn set_type<'a>(passage: &mut Passage<'a>, node: &mut Node<'a>, name: &'a str) {
    if !is_type(node.json(), name) {
        let at = node.member(Type).map_or(node.at, |member| member.at);
        let effect = effect_of_type(node.json(), name);
        if node.has_any(Properties | Items | OneOf | AllOf) || is_type(node.json(), "object") {
            passage.loses_shape(at, Effect::Drifted, format_args!("sends this value as a `{name}`"));
        } else {
            passage.changes_values(at, effect, format_args!("gives this value the type `{name}`"));
        }
    }
    node.set(Type, Kind::String(name).made(node.at));
}

fn whole<'a>(passage: &mut Passage<'a>, schema: Json<'a>) -> Json<'a> {
    let mut node = passage.build.node(schema);
    if let Some(parts) = node.member(AllOf).filter(|parts| !parts.value.items().is_empty() && !node.has(Properties)) {
        passage.rewrites(parts.at, "keeps only the first of these parts");
        return whole(passage, parts.value.items()[0]);
    }
    if let Some(list) = node.member(Type).filter(|list| list.value.is_array()) {
        passage.lose(Fate::Fatal, list.at, "a list of types stands in a branch or a nested array");
    }
    if node.json().list(AnyOf).iter().all(|branch| branch.keywords() == Required) {
        passage.strip(&mut node, AnyOf);
    }
    if !node.has_any(Type | AnyOf) {
        set_type(passage, &mut node, "string");
    }
    passage.strip(&mut node, KEPT.complement());
    if node.json().list(Enum).is_empty() {
        passage.strip(&mut node, Enum);
    }
    if let Some(name) = node.json().text("type").filter(|name| Types::named(name).is_some()) {
        node.set(Type, Kind::string(passage.build.arena, &name.to_uppercase()).made(node.at));
    }
    if let Some(all) = node.get(Properties) {
        let read: Vec<_> = properties(passage, all).iter().map(|own| own.with(whole(passage, own.value))).collect();
        node.set(Properties, Kind::object(passage.build.arena, &read).at(all.at));
    }
    if let Some(items) = node.get(Items) {
        node.set(Items, whole(passage, items));
    }
    if let Some(union) = node.take(AnyOf) {
        let branches: Vec<_> = union.value.items().iter().map(|branch| whole(passage, *branch)).collect();
        node.remove(Type);
        node.push(Member { key: "any_of", ..union.with(passage.build.array(&branches, union.at)) });
    }
    node.json()
}

fn properties<'a>(passage: &mut Passage<'a>, all: Json<'a>) -> Vec<Member<'a>> {
    let mut read = Vec::new();
    for own in all.members() {
        if !own.value.is_object() {
            passage.loses_shape(own.at, Effect::Looser, format_args!("removes the property `{}`", own.key));
            continue;
        }
        let mut node = property(passage, own.value);
        if own.key == "title" && !node.has(Description) {
            let text = format!("title is {}", as_python(own.value));
            node.set(Description, Kind::string(passage.build.arena, &text).made(own.at));
            passage.rewrites(own.at, "describes this property by quoting its schema");
        }
        read.push(own.with(node.json()));
    }
    read
}

fn property<'a>(passage: &mut Passage<'a>, schema: Json<'a>) -> Node<'a> {
    let mut node = passage.build.node(schema);
    passage.strip(&mut node, Nullable | Title);
    if node.has(AnyOf) && !schema.list(AnyOf).iter().any(is_null_branch) {
        passage.strip(&mut node, (AnyOf | Description).complement());
        let read = with_properties_read(passage, node.json());
        return passage.build.node(read);
    }
    let name = picked_type(schema).unwrap_or("string");
    if let Some(union) = node.take(AnyOf) {
        node = picked_branch(passage, node, union, name);
    }
    let takes_others = node.get(AdditionalProperties).is_some_and(|rest| rest.is_true() || !rest.members().is_empty());
    let is_empty_object = name.eq_ignore_ascii_case("object") && node.json().properties().is_empty() && !takes_others;
    set_type(passage, &mut node, if is_empty_object { "string" } else { name });

    let mut kept = Type | Description | Enum | Nullable;
    if is_type(node.json(), "array")
        && let Some(written) = node.get(Items)
    {
        kept |= Items;
        node.set(Items, items(passage, written));
    } else if is_type(node.json(), "object")
        && let Some(all) = node.get(Properties).filter(|all| !all.members().is_empty())
    {
        kept |= Properties | Required;
        require_all_without_default(passage, &mut node);
        let read = properties(passage, all);
        node.set(Properties, Kind::object(passage.build.arena, &read).at(all.at));
    }
    passage.strip(&mut node, kept.complement());
    node
}

/// The branches of a union are read as whole schemas twice. All that the first reading leaves behind is in their properties.
fn with_properties_read<'a>(passage: &mut Passage<'a>, schema: Json<'a>) -> Json<'a> {
    let arena = passage.build.arena;
    let inner = walk::map_schema(arena, schema, |keyword, child| match keyword {
        AnyOf | Items => with_properties_read(passage, child),
        _ => child,
    });
    let Some(all) = inner.keyword(Properties) else { return inner };
    let read = properties(passage, all);
    passage.build.node(inner).with(Properties, Kind::object(arena, &read).at(all.at)).json()
}

/// The branch that stands for a union with null, with the parent's description if it has none.
fn picked_branch<'a>(passage: &mut Passage<'a>, mut parent: Node<'a>, union: Member<'a>, name: &str) -> Node<'a> {
    let others: Vec<_> = union.value.items().iter().copied().filter(|branch| !is_null_branch(branch)).collect();
    let has_parts = name == "object" || name == "array";
    let picked = others.iter().copied().rfind(|branch| !has_parts || is_type(*branch, name));
    if picked.is_none() && has_parts {
        passage.lose(Fate::Fatal, union.at, "null stands beside another union that holds an array or an object");
    }
    let mut picked = picked.unwrap_or(Kind::Object(&[]).made(union.at));
    if others.len() > 1 || picked.has(AnyOf) {
        passage.loses_shape(union.at, Effect::Tighter, "keeps only one of these branches beside null");
    } else {
        passage.rewrites(union.at, "says \"or null\" with `nullable: true`");
    }
    if has_parts && let Some(inner) = picked.list(AnyOf).iter().find(|inner| inner.has(Properties)) {
        picked = *inner;
    }
    let mut node = passage.build.node(picked).without(AnyOf | Nullable);
    node.at = parent.at;
    if !node.has(Description)
        && let Some(description) = parent.take(Description)
    {
        node.push(description);
    }
    passage.strip(&mut parent, Keywords::all());
    node.with(Nullable, Kind::Bool(true).made(union.at))
}

fn require_all_without_default<'a>(passage: &mut Passage<'a>, node: &mut Node<'a>) {
    let written: rustc_hash::FxHashSet<_> = node.json().required().collect();
    let mut names = Vec::new();
    for own in node.json().properties() {
        let is_required = !own.value.has(DefaultValue);
        if is_required {
            names.push(Kind::String(own.key).made(own.at));
        }
        match (written.contains(own.key), is_required) {
            (false, true) => passage.changes_values(
                own.at,
                Effect::Tighter,
                format_args!("makes the optional `{}` required", own.key),
            ),
            (true, false) => passage.changes_values(
                own.at,
                Effect::Looser,
                format_args!("makes `{}` optional, as it has a default", own.key),
            ),
            _ => {}
        }
    }
    node.set(Required, passage.build.array(&names, node.at));
}

fn items<'a>(passage: &mut Passage<'a>, schema: Json<'a>) -> Json<'a> {
    let mut node = passage.build.node(schema);
    let name = picked_type(schema).unwrap_or("string");
    passage.strip(&mut node, Nullable | Title);
    if let Some(union) = node.take(AnyOf) {
        passage.loses_shape(union.at, Effect::Drifted, format_args!("sends a bare `{name}` for this union"));
        node.set(Type, Kind::String(name).made(union.at));
        if union.value.items().iter().any(|branch| picked_type(*branch).is_none()) {
            node.set(Nullable, Kind::Bool(true).made(union.at));
        }
    }
    set_type(passage, &mut node, name);
    let mut kept = Type | Description | Enum | Nullable | Required;
    if is_type(node.json(), "array") {
        kept |= Items;
    } else if is_type(node.json(), "object")
        && let Some(all) = node.get(Properties)
    {
        kept |= Properties;
        let read = properties(passage, all);
        node.set(Properties, Kind::object(passage.build.arena, &read).at(all.at));
    }
    passage.strip(&mut node, kept.complement());
    node.json()
}

/// As Python prints a value.
fn as_python(value: Json<'_>) -> String {
    let quoted = |text: &str| {
        let text = text.replace('\\', "\\\\").replace('\n', "\\n");
        if text.contains('\'') && !text.contains('"') {
            format!("\"{text}\"")
        } else {
            format!("'{}'", text.replace('\'', "\\'"))
        }
    };
    match value.kind {
        Kind::Null => "None".to_owned(),
        Kind::Bool(true) => "True".to_owned(),
        Kind::Bool(false) => "False".to_owned(),
        Kind::Number(digits) => digits.to_owned(),
        Kind::String(text) => quoted(text),
        Kind::Array(items) => format!("[{}]", items.iter().map(|item| as_python(*item)).collect::<Vec<_>>().join(", ")),
        Kind::Object(members) => {
            let pairs: Vec<_> =
                members.iter().map(|own| format!("{}: {}", quoted(own.key), as_python(own.value))).collect();
            format!("{{{}}}", pairs.join(", "))
        }
    }
}
