use super::prelude::*;
use super::ref_inlined::ANSWER;

pub(crate) static RULE: Rule = Rule {
    id: "ref-wrapped",
    label: "wrapped",
    did: "the reference now stands alone inside an `anyOf`",
    what: "Puts a reference into an `anyOf` of one branch, so that its description can stay.",
    why: "Some strict modes take no keyword beside `$ref`.",
    example: Example::Input("openai-strict", ANSWER),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Form(enum_set!(Ref), wrap)];

fn wrap<'a>(lowering: &mut Lowering<'a>, mut node: Node<'a>, place: Place) -> Option<Json<'a>> {
    let member = node.member(Ref)?;
    // Beside a constraint it is inlined instead.
    if lowering.definitions.are_abandoned || node.has_any(CONSTRAINTS - Ref) {
        return None;
    }
    lowering.build.references.target(member.value)?;
    let claim = lowering.objects_to_node(Shape::RefAnnotations, node, place, member.at)?;
    lowering.notes.add_on(&RULE, member, Effect::None, claim);
    let alone = lowering.build.object(&[member], member.at);
    node.replace(member, AnyOf, lowering.build.array(&[alone], member.at));
    Some(node.json())
}
