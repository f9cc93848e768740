use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::prelude::*;
use super::{constraint_described, free_form, property_declared};
use crate::schema::{Budget, Site, pattern, walk};

pub(crate) static RULE: Rule = Rule {
    id: "object-closed",
    label: "closed",
    did: "the object now takes only the keys that it lists{}",
    what: "Sets `additionalProperties: false`. That is `tighter` only where other keys had a meaning: \
           a schema for them, a pattern, or a sibling branch that declares them.",
    why: "Strict modes need every object closed.",
    example: Example::Argument("anthropic-strict", r#"{"type":"object","properties":{"x":{"type":"number"}}}"#),
};

pub(super) const HOOKS: &[Hook] =
    &[Hook::Prepare(note_sibling_keys), Hook::Prepare(close_with_plain_keyword), Hook::Prepare(close)];

/// Keywords whose subschemas can declare more keys of the same object, if a condition holds.
pub(super) const CONDITIONAL: Keywords = enum_set!(Then | Else | DependentSchemas | Dependencies);
/// Siblings further down are looked at again from their own parent.
const MOST_SIBLING_LEVELS: usize = 3;

/// `schema` and the schemas that describe the same value with it.
fn in_place_parts<'a>(lowering: &Lowering<'a>, schema: Json<'a>) -> Vec<Json<'a>> {
    let mut parts = Vec::new();
    let mut waiting = VecDeque::from([(schema, 0)]);
    let mut followed = FxHashSet::default();
    while let Some((part, level)) = waiting.pop_front() {
        parts.push(part);
        if let Some(target) = lowering.build.references.target_of(part)
            && followed.insert(target.at)
        {
            waiting.push_back((target, level));
        }
        for member in part.among(COMBINATORS | CONDITIONAL).filter(|_| level < MOST_SIBLING_LEVELS) {
            walk::each_child(member, |_, child| waiting.push_back((child, level + 1)));
        }
    }
    parts
}

/// The parts of `node` that list properties, but not all that their siblings speak of.
pub(super) fn parts_lacking_keys<'a>(lowering: &Lowering<'a>, node: Node<'a>) -> Vec<Json<'a>> {
    // Most unions are of scalars, such as a string or null.
    let may_list_keys = |part: &Json| part.has_any(Properties | Ref | COMBINATORS | CONDITIONAL);
    let mut branches = node.json().among(COMBINATORS).flat_map(|union| union.value.items());
    if !node.has_any(Properties | Ref | CONDITIONAL) && !branches.any(may_list_keys) {
        return Vec::new();
    }
    let mut parts = in_place_parts(lowering, node.json());
    let mut names = FxHashSet::default();
    for part in &parts {
        names.extend(part.properties().iter().map(|property| property.key).chain(part.required()));
    }
    parts.retain(|part| (1..names.len()).contains(&part.properties().len()));
    parts
}

fn note_sibling_keys<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, _: Place) {
    if lowering.dialect.objects != Objects::Closed || !node.has_any(COMBINATORS) {
        return;
    }
    let claim = lowering.dialect.shape(Shape::OpenObject);
    for part in parts_lacking_keys(lowering, *node) {
        if !part.is_closed() && Types::declared(part).meets(Types::OBJECT) {
            let at = part.keyword_member(AdditionalProperties).map_or(part.at, |rest| rest.at);
            lowering.notes.add(&RULE, at, Effect::Tighter, claim, ", and not those of a sibling branch");
        }
    }
}

/// With no branch beside it, `unevaluatedProperties` is `additionalProperties`.
fn close_with_plain_keyword<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, _: Place) {
    let Some(member) = node.member(UnevaluatedProperties) else { return };
    let claim = lowering.dialect.keyword(UnevaluatedProperties);
    let is_object = node.get(Type).is_some_and(|names| Types::listed(names).meets(Types::OBJECT));
    let is_alone = !node.has_any(IN_PLACE | Ref | AdditionalProperties);
    if claim.binds && is_object && is_alone && !lowering.dialect.bars_keyword(AdditionalProperties) {
        node.replace(member, AdditionalProperties, member.value);
        lowering.notes.add(&RULE, member.at, Effect::None, claim, ", said with `additionalProperties`");
    }
}

fn close<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, place: Place) {
    if lowering.dialect.objects != Objects::Closed || !Site::new(node.json(), place).is(Shape::OpenObject) {
        return;
    }
    // A precaution gives way where the root can hold no such keyword. The output's check then warns.
    let is_precaution = lowering.dialect.shape(Shape::OpenObject).standing <= Standing::Precaution;
    if is_precaution && place == Place::Root && lowering.dialect.bars(Shape::RootExtras) {
        return;
    }
    let was_closed = node.json().is_closed();
    let had_conditional_keys = !was_closed && declare_conditional_keys(lowering, node);
    if free_form::reject_object(lowering, *node, place) {
        return;
    }
    let rest = node.member(AdditionalProperties);
    let map = rest.filter(|rest| !was_closed && !rest.value.is_unconstrained());
    if let Some(map) = map {
        node.remark(map);
    }
    describe_patterns(lowering, node);
    if was_closed {
        return;
    }
    let is_tighter = had_conditional_keys || map.is_some() || needs_unlisted_keys(*node);
    let at = rest.map_or(node.at, |rest| rest.at);
    node.set(AdditionalProperties, Kind::Bool(false).made(at));
    lowering.notes.add(&RULE, at, Effect::Tighter.when(is_tighter), lowering.dialect.shape(Shape::OpenObject), "");
    lowering.notes.count_ignored_change();
}

fn describe_patterns<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>) {
    let Some(patterns) = node.member(PatternProperties) else { return };
    let (properties, budget) = (node.json().properties(), Budget::for_a_question());
    let may_match =
        |entry: &Member| properties.iter().any(|own| pattern::matches(entry.key, own.key, &budget) != Some(false));
    let effect = Effect::Tighter.and(Effect::Looser.when(patterns.value.members().iter().any(may_match)));
    node.describe(PatternProperties);
    lowering.notes.add_on(&constraint_described::RULE, patterns, effect, lowering.dialect.keyword(PatternProperties));
}

/// Whether some value is valid only with keys that the object does not list.
fn needs_unlisted_keys(node: Node<'_>) -> bool {
    let schema = node.json();
    if schema.count_of(MinProperties) > Some(schema.properties().len()) {
        return true;
    }
    if node.get(UnevaluatedProperties).is_some_and(|rest| rest.is_object() && !rest.is_unconstrained()) {
        return true;
    }
    if !node.has_any(DEPENDENCIES | Described) {
        return false;
    }
    let listed = Lookup::new(schema.properties());
    let names_others = |entry: &Member| {
        let mut names = entry.value.items().iter().filter_map(|name| name.as_str());
        !listed.has(entry.key) || names.any(|name| !listed.has(name))
    };
    schema.among(DEPENDENCIES).any(|dependencies| dependencies.value.members().iter().any(names_others))
        || schema.among(Described.into()).any(|member| matches!(member.key, "enum" | "const" | "allOf"))
}

/// Lists the properties that only a condition declares, before closing shuts them out.
/// Says whether a condition spoke of any key that was not listed.
fn declare_conditional_keys<'a>(lowering: &Lowering<'a>, node: &mut Node<'a>) -> bool {
    if !node.has_any(CONDITIONAL | If) {
        return false;
    }
    let mut known: FxHashSet<_> = node.json().properties().iter().map(|property| property.key).collect();
    let mut added = Vec::new();
    let mut requires_others = false;
    for branch in node.json().among(CONDITIONAL | If).flat_map(walk::children) {
        for part in in_place_parts(lowering, branch) {
            added.extend(part.properties().iter().filter(|property| known.insert(property.key)));
            requires_others |= part.required().any(|name| !known.contains(name));
        }
    }
    property_declared::add_properties(lowering, node, &added);
    requires_others || !added.is_empty()
}
