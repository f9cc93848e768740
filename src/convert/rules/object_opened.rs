use super::object_closed::{CONDITIONAL, parts_lacking_keys};
use super::prelude::*;
use crate::schema::Site;

pub(crate) static RULE: Rule = Rule {
    id: "object-opened",
    label: "opened",
    did: "{}",
    what: "Removes `additionalProperties: false` where the target lacks it, and writes `true` where its absence would close a map. \
           Removing it is `looser` only where the object lists no property, or a sibling branch declares other keys.",
    why: "Models keep to the listed properties anyway.",
    example: Example::Argument(
        "gemini",
        r#"{"type":"object","properties":{"x":{"type":"number"}},"additionalProperties":false}"#,
    ),
};

pub(super) const HOOKS: &[Hook] =
    &[Hook::Prepare(note_sibling_keys), Hook::Prepare(say_open), Hook::Remedy(enum_set!(AdditionalProperties), open)];

fn note_sibling_keys<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, _: Place) {
    if lowering.dialect.objects != Objects::Opened || !node.has_any(COMBINATORS | CONDITIONAL) {
        return;
    }
    let claim = lowering.dialect.keyword(AdditionalProperties);
    for part in parts_lacking_keys(lowering, *node) {
        if let Some(rest) = part.keyword_member(AdditionalProperties).filter(|rest| rest.value.is_false()) {
            let detail = "the object now also takes the keys of a sibling branch";
            lowering.notes.add(&RULE, rest.at, Effect::Looser, claim, detail);
        }
    }
}

/// An object that lists no property is a map, which some targets take for an empty one.
fn say_open<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, place: Place) {
    let is_minded = lowering.dialect.minds(Shape::EmptyObject) || lowering.dialect.minds(Shape::ImplicitlyOpen);
    if !is_minded || !node.json().properties().is_empty() || !Site::new(node.json(), place).is(Shape::EmptyObject) {
        return;
    }
    lowering.notes.warn(lowering.dialect.shape(Shape::EmptyObject), node.at, "");
    if let Some(claim) = lowering.objects_to_node(Shape::ImplicitlyOpen, *node, place, node.at) {
        node.set(AdditionalProperties, Kind::Bool(true).made(node.at));
        lowering.notes.add(&RULE, node.at, Effect::None, claim, "`additionalProperties: true` now says so");
    }
}

/// Removes a `false` that only shuts out keys which no model would send.
fn open<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, barred: Barred<'a>) -> bool {
    let schema = node.json();
    // Patterns count also where they are already on their way into the description.
    let has_patterns = schema.get(PatternProperties.name()).is_some();
    if !barred.member.value.is_false()
        || has_patterns
        || (schema.properties().is_empty() && barred.place != Place::Root)
    {
        return false;
    }
    // Beside these, other keys can turn a refused call into a valid one.
    let declared = Lookup::new(schema.properties());
    let is_looser = node.has(MinProperties) || schema.required().any(|name| !declared.has(name));
    node.remove(AdditionalProperties);
    let detail = "it was removed; the listed properties stay";
    lowering.notes.add(&RULE, barred.member.at, Effect::Looser.when(is_looser), barred.claim, detail);
    lowering.notes.count_ignored_change();
    true
}
