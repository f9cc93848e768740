use super::prelude::*;
use super::union_merged::BY_ID_OR_NAME;

pub(crate) static RULE: Rule = Rule {
    id: "branch-argument-shared",
    label: "applies to all branches",
    did: "`{}` now has this shape in every call, where other branches took any value for it",
    what: "Reports an argument of a merged union that only some branches define, while the others let any value pass under its name.",
    why: "Strictly, such a call was valid and now is not. Close the branches with `additionalProperties: false` to rule that out.",
    example: Example::Input("anthropic", BY_ID_OR_NAME),
};

/// Notes that a property of a merged union was free in a branch that did not define it.
pub(super) fn note<'a>(lowering: &mut Lowering<'a>, parent: Node<'a>, property: Member<'a>) {
    // A closed parent shut the key out of those branches anyway.
    if !property.value.is_unconstrained() && !parent.json().is_closed() {
        lowering.notes.add_on(&RULE, property, Effect::Tighter, Claim::NONE);
    }
}
