use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "items-added",
    label: "items added",
    did: "`items` now says that any item will do",
    what: "Adds `items: {}` to an array that has none.",
    why: "Several providers refuse an array without `items`. Guessing a type for them would rule out valid calls.",
    example: Example::Argument("openai", r#"{"type":"array"}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Complete(add)];

fn add<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, place: Place) {
    if node.has(Items) {
        return;
    }
    let Some(claim) = lowering.objects_to_node(Shape::ArrayWithoutItems, *node, place, node.at) else { return };
    let rest = unevaluated_as_items(*node);
    // With `items`, no item is left for an `unevaluatedItems` further up.
    let effect = Effect::Looser.when(lowering.uses.contains(UnevaluatedItems) && rest.is_none());
    lowering.notes.add(&RULE, node.at, effect, claim, "");
    node.set(Items, rest.unwrap_or(Kind::Object(&[]).made(node.at)));
}

/// The schema in `unevaluatedItems`, where it means the same as `items` would.
pub(super) fn unevaluated_as_items(node: Node<'_>) -> Option<Json<'_>> {
    if node.has_any(IN_PLACE | Ref | Contains) { None } else { node.get(UnevaluatedItems) }
}
