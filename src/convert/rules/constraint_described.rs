use super::keyword_removed;
use super::prelude::*;
use crate::target::Subject;

pub(crate) static RULE: Rule = Rule {
    id: "constraint-described",
    label: "now only described",
    did: "it is now text in the description",
    what: "Moves a constraint that the target cannot express into the description, as `{multipleOf: 5}`. The verdict is `looser`.",
    why: "The model can still read it, and the tool still validates its calls.",
    example: Example::Argument("gemini", r#"{"type":"integer","description":"Page size","multipleOf":5}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Root(describe_root_condition), Hook::Remedy(Keywords::all(), last_resort)];

fn describe_root_condition<'a>(lowering: &mut Lowering<'a>, mut root: Node<'a>) -> Option<Json<'a>> {
    let member = *root.json().among(LITERALS | Not).next()?;
    let claim = lowering.objects_to(Shape::RootCondition, member.at)?;
    describe(lowering, &mut root, member, claim);
    Some(root.json())
}

fn last_resort<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, barred: Barred<'a>) -> bool {
    // A closed object without its properties would take no key. They stay, for the check on the output to answer.
    if barred.member.keyword == Properties && lowering.dialect.objects == Objects::Closed {
        return true;
    }
    describe(lowering, node, barred.member, barred.claim);
    let contains_one = barred.member.keyword == Contains && node.json().get(MinContains.name()).is_none();
    if contains_one && !node.has(MinItems) && !lowering.dialect.bars_keyword(MinItems) {
        node.set(MinItems, Kind::Number("1").made(barred.member.at));
    }
    true
}

/// Describes a keyword, with those that would mean something else without it.
pub(crate) fn describe<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, member: Member<'a>, claim: &'a Claim) {
    // Only a node with a type is closed, and the rule that closes it answers for its other keys.
    let stays_closed = lowering.dialect.objects == Objects::Closed && node.has(Type);
    let dependent = match member.keyword {
        If | Then | Else => CONDITION,
        Contains | MinContains => CONTAINS,
        PrefixItems => Items.into(),
        PatternProperties | Properties if !stays_closed => AdditionalProperties.into(),
        _ => Keywords::empty(),
    };
    node.describe(dependent | member.keyword);
    lowering.notes.add_on(&RULE, member, Effect::Looser, claim);
}

/// Describes a bound whose value the target does not take, and says whether `claim` was about that.
pub(crate) fn cut_bound<'a>(
    lowering: &mut Lowering<'a>,
    node: &mut Node<'a>,
    member: Member<'a>,
    claim: &'a Claim,
) -> bool {
    let effect = |lowering: &Lowering<'a>| Effect::Looser.when(keyword_removed::constrains(lowering, *node, member));
    match claim.subject {
        Subject::Shape(Shape::MinItemsAboveOne) => {
            lowering.notes.add_on(&RULE, member, effect(lowering), claim);
            node.set(MinItems, Kind::Number("1").made(member.at));
            node.remark(member);
        }
        Subject::Shape(Shape::ContradictoryBounds | Shape::UnmeetableBound | Shape::BoundPast64Bits) => {
            describe(lowering, node, member, claim)
        }
        Subject::Measure(_) => {
            let Some(limit) = lowering.dialect.passed_by_bound(&member) else { return false };
            let detail = lowering.build.text(&limit.excess());
            let effect = effect(lowering);
            let rule = if effect == Effect::None { &keyword_removed::RULE } else { &RULE };
            lowering.notes.add(rule, member.at, effect, claim, detail);
            node.describe(member.keyword);
        }
        _ => return false,
    }
    true
}

/// `unevaluated…` means something else once the keywords around it have changed.
pub(crate) fn describe_unevaluated<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>) {
    lowering.build.set_unevaluated_aside(node);
    note_set_aside(lowering);
}

pub(crate) fn note_set_aside(lowering: &mut Lowering<'_>) {
    for member in lowering.build.set_aside.drain(..) {
        let effect = Effect::Looser.when(!member.value.is_unconstrained());
        lowering.notes.add_on(&RULE, member, effect, lowering.dialect.keyword(member.keyword));
    }
}
