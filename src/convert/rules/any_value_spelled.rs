use super::prelude::*;
use super::{constraint_described, type_added};

pub(crate) static RULE: Rule = Rule {
    id: "any-value-spelled",
    label: "any value spelled out",
    did: "\"any value\" is now a union of types, which leaves out arrays inside arrays",
    what: "Writes \"any value\" as an `anyOf` of the types that the target can express.",
    why: "Every schema needs a type there, and so does every array's `items`, so the nesting has to stop.",
    example: Example::Argument("vertex", r#"{"description":"Any value"}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Form(enum_set!(Type), spell_out)];

fn spell_out<'a>(lowering: &mut Lowering<'a>, mut node: Node<'a>, place: Place) -> Option<Json<'a>> {
    if lowering.dialect.objects == Objects::Closed {
        return None;
    }
    let claim = type_added::objection_to_any_value(lowering, node, place)?;
    let at = node.at;
    lowering.notes.add(&RULE, at, Effect::Tighter, claim, "");
    // What constrains every type has to go before the node stands for only the first.
    lowering.lower_keywords(&mut node, place);
    for &member in node.json().among(CONSTRAINTS) {
        constraint_described::describe(lowering, &mut node, member, claim);
    }
    let build = &mut lowering.build;
    let [string, number, boolean, object, array] =
        [Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::OBJECT, Types::ARRAY].map(|one| build.typed(one, at));
    let first_item = build.or_null(string);
    let array = build.node(array).with(Items, build.any_of(&[first_item, number, boolean, object], at)).json();
    node.set(Type, build.type_names(Types::STRING, at));
    let first = build.or_null(node.json().kind.made(at));
    Some(build.any_of(&[first, number, boolean, object, array], at))
}
