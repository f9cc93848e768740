//! Steps that change types and listed values.

use enumset::enum_set;

use crate::client::Passage;
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member, Origin};
use crate::rule::Effect;
use crate::schema::vocabulary::{COMBINATORS, CONSTRAINTS, LITERALS, NUMBER};
use crate::schema::{Node, Place, Types, walk};

/// What a type is guessed from, the surest first.
const SIGNS: [(Keywords, &str); 4] = [
    (enum_set!(Properties | Required | AdditionalProperties), "object"),
    (enum_set!(Items | PrefixItems), "array"),
    (enum_set!(Enum | Format), "string"),
    (NUMBER, "number"),
];

fn typed<'a>(passage: &Passage<'a>, name: &'a str, from: Origin) -> Json<'a> {
    passage.build.schema(Type, Kind::String(name).made(from))
}

/// Whether `type` is this name, or lists it.
pub(super) fn has_type(schema: Json<'_>, name: &str) -> bool {
    schema.text("type") == Some(name) || schema.list(Type).iter().any(|one| one.as_str() == Some(name))
}

/// What giving the schema this one type does to the values that it takes.
pub(super) fn effect_of_type(schema: Json<'_>, name: &str) -> Effect {
    let (before, after) = (Types::possible(schema), Types::named(name).unwrap_or(Types::ALL));
    let keeps_literals = schema.has_any(LITERALS);
    Effect::Tighter
        .when(!(before - after).is_empty())
        .and(Effect::Looser.when(!keeps_literals && !(after - before).is_empty()))
}

fn set_type<'a>(passage: &mut Passage<'a>, node: &mut Node<'a>, name: &'a str) {
    passage.changes_values(
        node.at,
        effect_of_type(node.json(), name),
        format_args!("gives this value the type `{name}`"),
    );
    node.set(Type, Kind::String(name).made(node.at));
}

fn list_const<'a>(passage: &mut Passage<'a>, node: &mut Node<'a>, constant: Member<'a>) {
    node.replace(constant, Enum, passage.build.array(&[constant.value], constant.at));
    passage.rewrites(constant.at, "writes `const` as an `enum` of one");
}

pub(super) fn const_as_enum(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        if let Some(constant) = node.member(Const) {
            list_const(passage, node, constant);
        }
    });
}

fn quoted<'a>(passage: &Passage<'a>, list: Json<'a>) -> Json<'a> {
    let quote = |value: &Json<'a>| match value.kind {
        Kind::String(_) => *value,
        _ => Kind::string(passage.build.arena, &value.to_string()).made(value.at),
    };
    passage.build.array(&list.items().iter().map(quote).collect::<Vec<_>>(), list.at)
}

/// A string or integer `const` becomes an `enum` with its type, and integers are quoted as Google's message wants them.
pub(super) fn typed_enums(passage: &mut Passage<'_>, most_bytes: usize) {
    let bytes = passage.enum_bytes;
    if bytes.of_strings > most_bytes {
        return;
    }
    let goes_whole = passage.schema.is_some_and(|root| root.has_any(COMBINATORS));
    let quotes = !goes_whole && bytes.of_strings + bytes.of_integers <= most_bytes;
    passage.edit_each(|passage, node| {
        if let Some(constant) = node.member(Const)
            && let kind @ (Types::STRING | Types::INTEGER) = Types::of(constant.value)
        {
            list_const(passage, node, constant);
            if !node.has(Type) {
                node.set(Type, passage.build.type_names(kind, constant.at));
            }
        }
        if let Some(list) = node.member(Enum).filter(|_| quotes && node.json().text("type") == Some("integer")) {
            node.set(Enum, quoted(passage, list.value));
            passage.rewrites(list.at, "writes these integers as strings, as Google's message wants them");
        }
    });
}

pub(super) fn quote_enums(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let Some(list) = node.member(Enum).filter(|list| list.value.is_array()) else { return };
        let has_others = list.value.items().iter().any(|value| value.as_str().is_none());
        let type_comes_first = node
            .members()
            .iter()
            .find(|own| (Type | Enum).contains(own.keyword))
            .is_some_and(|own| own.keyword == Type);
        if type_comes_first && matches!(node.json().text("type"), Some("integer" | "number")) {
            node.set(Type, Kind::String("string").made(node.at));
            passage.changes_values(
                list.at,
                Effect::Drifted,
                "turns these numbers into strings, so the model sends strings",
            );
        } else if has_others {
            let effect = Effect::Drifted.when(Types::declared(node.json()).meets(Types::STRING));
            passage.changes_values(list.at, effect, "writes the members of this `enum` as strings");
        }
        if has_others {
            node.set(Enum, quoted(passage, list.value));
        }
    });
}

pub(super) fn keep_string_enums(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let Some(list) = node.member(Enum) else { return };
        // Integers that an earlier step has quoted stay too.
        let is_kept = match node.json().text("type") {
            Some("integer") => list.value.at.is_made(),
            name => name.is_some_and(|name| name.eq_ignore_ascii_case("string")),
        };
        if !is_kept {
            return passage.strip(node, Enum);
        }
        let values = walk::map_shared(passage.build.arena, list.value.items(), |value| {
            if value.as_str() != Some("") {
                return None;
            }
            passage.changes_values(value.at, Effect::Tighter, "turns the empty string into null");
            Some(Kind::Null.made(value.at))
        });
        node.set(Enum, Kind::Array(values).at(list.value.at));
    });
}

pub(super) fn booleans_as_strings(passage: &mut Passage<'_>) {
    replace_booleans(passage, "string", |node| node);
}

pub(super) fn booleans_as_booleans(passage: &mut Passage<'_>) {
    super::removals::remove_if(passage, Items, |_, items| items.is_false());
    replace_booleans(passage, "boolean", |node| node.with(Properties, Kind::Object(&[]).made(node.at)));
}

/// `complete` is given a schema of that type.
fn replace_booleans<'a>(passage: &mut Passage<'a>, name: &'a str, complete: fn(Node<'a>) -> Node<'a>) {
    passage.replace_each(|passage, schema, place| {
        let Some(takes_all) = schema.as_bool().filter(|_| place != Place::Rest) else { return schema };
        let effect = if takes_all { Effect::Tighter } else { Effect::Looser };
        passage.changes_values(schema.at, effect, format_args!("reads `{schema}` as the type `{name}`"));
        complete(passage.build.node(typed(passage, name, schema.at))).json()
    });
}

/// Keeps the type names that JSON Schema has, guesses where there is none, and gives up on the rest.
pub(super) fn guess(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        if let Some(member) = node.member(Type) {
            let written =
                if member.value.is_array() { member.value.items() } else { std::slice::from_ref(&member.value) };
            let is_known = |name: &&Json| {
                name.as_str().is_some_and(|name| Types::named(name).is_some_and(|kind| kind.name() == name))
            };
            match written.iter().filter(is_known).copied().collect::<Vec<_>>()[..] {
                [] => passage.strip(node, Type),
                [only] if member.value.is_array() => {
                    node.set(Type, only);
                    passage.rewrites(member.at, "writes this list of types as one type");
                }
                ref known if known.len() < written.len() => {
                    node.set(Type, passage.build.array(known, member.at));
                    passage.rewrites(member.at, "removes the type names that it does not know");
                }
                _ => {}
            }
        }
        if let Some(name) = node.json().text("type") {
            repeat_type_in_branches(passage, node, name);
        }
        if node.has_any(COMBINATORS | Type | Ref) {
            return;
        }
        match guessed(node.json()) {
            Some(name) => set_type(passage, node, name),
            None => passage.strip(node, Keywords::all()),
        }
    });
}

fn guessed(schema: Json<'_>) -> Option<&'static str> {
    SIGNS.iter().find(|(signs, _)| schema.has_any(*signs)).map(|(_, name)| *name)
}

/// Where the guess for a branch is its parent's own type, it changes nothing.
fn repeat_type_in_branches<'a>(passage: &mut Passage<'a>, node: &mut Node<'a>, name: &'a str) {
    for union in node.json().among(COMBINATORS) {
        let branches = walk::map_children(passage.build.arena, union, |branch| {
            if branch.has_any(COMBINATORS | Type | Ref) || guessed(branch) != Some(name) {
                return branch;
            }
            passage.rewrites(branch.at, format_args!("repeats the type `{name}` in this branch"));
            passage.build.node(branch).with(Type, Kind::String(name).made(branch.at)).json()
        });
        node.set(union.keyword, branches);
    }
}

pub(super) fn untyped_as_object(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        if !node.has_any(COMBINATORS | Type) {
            set_type(passage, node, "object");
        }
    });
}

pub(super) fn add_properties(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        if has_type(node.json(), "object") && !node.has(Properties) {
            node.set(Properties, Kind::Object(&[]).made(node.at));
            passage.rewrites(node.at, "adds an empty `properties`");
        }
    });
}

fn note_items(passage: &mut Passage<'_>, at: Origin, name: &str) {
    passage.changes_values(at, Effect::Tighter, format_args!("gives every item here the type `{name}`"));
}

pub(super) fn add_items<'a>(passage: &mut Passage<'a>, name: &'a str) {
    passage.edit_each(|passage, node| {
        if has_type(node.json(), "array") && !node.has(Items) {
            node.set(Items, typed(passage, name, node.at));
            note_items(passage, node.at, name);
        }
    });
}

/// Also where `items` is there, and says nothing about its values.
pub(super) fn fill_items<'a>(passage: &mut Passage<'a>, name: &'a str) {
    passage.edit_each(|passage, node| {
        if node.json().text("type") != Some("array") || node.has_any(COMBINATORS) {
            return;
        }
        let items = node.get(Items).unwrap_or(Kind::Object(&[]).made(node.at));
        if items.is_object() && !items.has_any(CONSTRAINTS) {
            node.set(Items, passage.build.node(items).with(Type, Kind::String(name).made(items.at)).json());
            note_items(passage, items.at, name);
        }
    });
}
