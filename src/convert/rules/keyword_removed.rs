use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "keyword-removed",
    label: "removed",
    did: "`{}` constrains nothing here, and was removed",
    what: "Removes a keyword that constrains nothing: an identifier, a vendor's extension, `uniqueItems: false`, \
           or a bound beside a type that it does not apply to.",
    why: "Targets with a closed list of keywords refuse the whole request for one stray key.",
    example: Example::Argument("gemini", r#"{"type":"string","x-order":1}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Remedy(Keywords::all(), remove_if_idle)];

fn remove_if_idle<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, barred: Barred<'a>) -> bool {
    let is_idle = !constrains(lowering, *node, barred.member);
    if is_idle {
        remove(lowering, node, barred.member, barred.claim);
    }
    is_idle
}

pub(crate) fn remove<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, member: Member<'a>, claim: &'a Claim) {
    node.remove(member.keyword);
    lowering.notes.add_on(&RULE, member, Effect::None, claim);
}

pub(super) fn constrains<'a>(lowering: &Lowering<'a>, node: Node<'a>, member: Member<'a>) -> bool {
    // Only where objects stay closed are the listed keys known to be all.
    let lists_all_keys =
        lowering.dialect.objects == Objects::Closed && node.json().is_closed() && !node.has(PatternProperties);
    lowering.build.references.constrains(node.json(), member, lists_all_keys)
}
