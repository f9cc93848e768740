//! Spellings that JSON Schema lacks and that some targets read: those of OpenAPI and of Google's messages.
//!
//! They stay in the normal form, so that a target that takes them gets them as written.

use super::vocabulary::COUNTS;
use super::{Builder, Node, Types};
use crate::json::Keyword::*;
use crate::json::{Decimal, Json, Kind, Member};

/// Whether the value of a `type` has a name in upper case.
pub fn is_upper_case(names: Json<'_>) -> bool {
    let starts_upper =
        |name: Json| name.as_str().is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase()));
    starts_upper(names) || names.items().iter().any(|name| starts_upper(*name))
}

/// Whether the value of a `$schema` names anything but 2020-12.
pub fn is_older_draft(uri: Json<'_>) -> bool {
    uri.as_str().is_some_and(|uri| !uri.contains("2020-12"))
}

/// Protobuf writes 64-bit counts as strings.
pub fn is_quoted_count(member: &Member<'_>) -> bool {
    COUNTS.contains(member.keyword) && member.value.as_str().is_some()
}

/// The number or boolean that a string spells.
pub fn unquoted(value: Json<'_>) -> Option<Json<'_>> {
    match value.as_str()? {
        "true" => Some(Kind::Bool(true).made(value.at)),
        "false" => Some(Kind::Bool(false).made(value.at)),
        digits => Decimal::parse(digits).map(|_| Kind::Number(digits).made(value.at)),
    }
}

/// Google writes the members of a numeric or boolean `enum` as strings. Read as written, nothing would fit.
pub fn unquoted_enum(schema: Json<'_>) -> Option<Vec<Json<'_>>> {
    let types = Types::declared(schema);
    if types.meets(Types::STRING) || schema.list(Enum).is_empty() {
        return None;
    }
    let fitting = |member| unquoted(member).filter(|value| types.meets(Types::of(*value)));
    schema.list(Enum).iter().copied().map(fitting).collect()
}

pub fn lower_type_case<'a>(build: &Builder<'a>, node: &mut Node<'a>, member: Member<'a>) {
    node.set(Type, Types::listed(member.value).as_value(build.arena, false, member.at));
}

pub fn unquote_count<'a>(node: &mut Node<'a>, member: Member<'a>) {
    if let Some(count) = unquoted(member.value) {
        node.set(member.keyword, count);
    }
}

/// Whether the node had a quoted `enum`.
pub fn unquote_enum<'a>(build: &Builder<'a>, node: &mut Node<'a>) -> bool {
    let (Some(member), Some(values)) = (node.member(Enum), unquoted_enum(node.json())) else { return false };
    node.set(Enum, build.array(&values, member.at));
    true
}

/// `format: enum` only says that the members are quoted.
pub fn drop_enum_format(node: &mut Node<'_>) {
    if node.get(Format).and_then(Json::as_str) == Some("enum") {
        node.remove(Format);
    }
}

/// The schema without `nullable`, and with null in the builder's spelling if it took that.
pub fn respell_nullable<'a>(build: &mut Builder<'a>, node: Node<'a>) -> Json<'a> {
    let bare = node.without(Nullable).json();
    if node.json().is_nullable() { build.or_null(bare) } else { bare }
}

/// One schema with all of these said in JSON Schema's words.
pub(super) fn respell_all<'a>(build: &mut Builder<'a>, schema: Json<'a>) -> Json<'a> {
    let mut node = build.node(schema);
    for &member in node.members() {
        if member.keyword == Type && is_upper_case(member.value) {
            lower_type_case(build, &mut node, member);
        } else if is_quoted_count(&member) {
            unquote_count(&mut node, member);
        }
    }
    if unquote_enum(build, &mut node) {
        drop_enum_format(&mut node);
    }
    respell_nullable(build, node)
}
