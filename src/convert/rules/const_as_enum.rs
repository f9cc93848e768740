use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "const-as-enum",
    label: "now enum",
    did: "it is now an `enum` of one value",
    what: "Rewrites `const` as an `enum` of one value.",
    why: "It means the same, and more targets have it.",
    example: Example::Argument("gemini", r#"{"type":"string","const":"circle"}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Form(enum_set!(Const), rewrite)];

fn rewrite<'a>(lowering: &mut Lowering<'a>, mut node: Node<'a>, _: Place) -> Option<Json<'a>> {
    let member = node.member(Const)?;
    let claim = lowering.objects_to_keyword(member)?;
    lowering.notes.add_on(&RULE, member, Effect::None, claim);
    if node.get(Enum).is_some_and(|list| !list.items().iter().any(|value| value.equals(member.value))) {
        return Some(never(node.at));
    }
    node.replace(member, Enum, lowering.build.array(&[member.value], member.at));
    Some(node.json())
}
