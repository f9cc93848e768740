//! The one walker. It alone knows which values are schemas, which keys are names, and what is data.

use bumpalo::Bump;

use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Member, Step};

const ONE: Keywords = Keywords::of(&[
    Items,
    AdditionalItems,
    AdditionalProperties,
    Contains,
    PropertyNames,
    Not,
    If,
    Then,
    Else,
    UnevaluatedItems,
    UnevaluatedProperties,
    ContentSchema,
]);
const LISTED: Keywords = Keywords::of(&[AnyOf, OneOf, AllOf, PrefixItems, Items]);
const NAMED: Keywords =
    Keywords::of(&[Properties, PatternProperties, Defs, Definitions, BareDefs, DependentSchemas, Dependencies]);
pub const HOLDS_SCHEMAS: Keywords = ONE.and(LISTED).and(NAMED);

pub fn holds_one(keyword: Keyword) -> bool {
    ONE.has(keyword)
}

pub fn holds_list(keyword: Keyword) -> bool {
    LISTED.has(keyword)
}

pub fn holds_names(keyword: Keyword) -> bool {
    NAMED.has(keyword)
}

/// Under `dependencies` a list holds names, not a schema.
fn is_schema(keyword: Keyword, named: &Member<'_>) -> bool {
    !(keyword == Dependencies && named.value.is_array())
}

/// Visits the subschemas of one keyword, each with its name or position.
pub fn each_child<'a>(member: &Member<'a>, mut visit: impl FnMut(Option<Step<'a>>, Json<'a>)) {
    match member.value.kind {
        Kind::Object(named) if NAMED.has(member.keyword) => {
            for child in named.iter().filter(|child| is_schema(member.keyword, child)) {
                visit(Some(Step::Key(child.key)), child.value);
            }
        }
        Kind::Array(items) if LISTED.has(member.keyword) => {
            items.iter().enumerate().for_each(|(position, item)| visit(Some(Step::Item(position)), *item));
        }
        _ if ONE.has(member.keyword) => visit(None, member.value),
        _ => {}
    }
}

/// Visits a schema and every schema inside it, parents first.
pub fn each_schema<'a>(schema: Json<'a>, visit: &mut impl FnMut(Json<'a>)) {
    visit(schema);
    for member in schema.members().iter().filter(|member| HOLDS_SCHEMAS.has(member.keyword)) {
        each_child(member, |_, child| each_schema(child, visit));
    }
}

/// The value of `member` with `change` applied to each subschema. What did not change is shared.
pub fn map_children<'a>(
    arena: &'a Bump,
    member: &Member<'a>,
    mut change: impl FnMut(Json<'a>) -> Json<'a>,
) -> Json<'a> {
    let kind = match member.value.kind {
        Kind::Object(named) if NAMED.has(member.keyword) => Kind::Object(map_shared(arena, named, |child| {
            let value = if is_schema(member.keyword, child) { change(child.value) } else { child.value };
            (!value.is(child.value)).then(|| child.with(value))
        })),
        Kind::Array(items) if LISTED.has(member.keyword) => {
            Kind::Array(map_shared(arena, items, |item| Some(change(*item)).filter(|new| !new.is(*item))))
        }
        _ if ONE.has(member.keyword) => return change(member.value),
        kind => kind,
    };
    kind.at(member.value.at)
}

/// `schema` with `change` applied to each of its direct subschemas.
pub fn map_schema<'a>(
    arena: &'a Bump,
    schema: Json<'a>,
    mut change: impl FnMut(Keyword, Json<'a>) -> Json<'a>,
) -> Json<'a> {
    let Kind::Object(members) = schema.kind else { return schema };
    let members = map_shared(arena, members, |member| {
        if !HOLDS_SCHEMAS.has(member.keyword) {
            return None;
        }
        let value = map_children(arena, member, |child| change(member.keyword, child));
        (!value.is(member.value)).then(|| member.with(value))
    });
    Kind::Object(members).at(schema.at)
}

/// Copies `items` only once `change` gives a replacement.
pub fn map_shared<'a, T: Copy>(arena: &'a Bump, items: &'a [T], mut change: impl FnMut(&'a T) -> Option<T>) -> &'a [T] {
    let mut copy: Option<&'a mut [T]> = None;
    for (position, item) in items.iter().enumerate() {
        if let Some(new) = change(item) {
            copy.get_or_insert_with(|| arena.alloc_slice_copy(items))[position] = new;
        }
    }
    copy.map_or(items, |copy| copy)
}
