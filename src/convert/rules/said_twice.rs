use super::keyword_removed;
use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "said-twice",
    label: "also described",
    did: "it stays, and the description now says it too",
    what: "In a portable list, repeats in the description each bound, default or format that a chosen client removes.",
    why: "The keyword still serves the other readers, and the words come through that client.",
    example: Example::Argument("portable", r#"{"type":"integer","description":"Page size","minimum":1}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Finish(repeat)];

/// In bytes. A subschema holds the repeats of its own parts, so without a limit each level would double the text.
const LONGEST_REPEATED: usize = 1000;

fn repeat<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, place: Place) {
    for &member in node.json().among(lowering.dialect.stripped_keywords) {
        let says_something = match member.keyword {
            _ if member.value.size_within(LONGEST_REPEATED).is_none() => false,
            Properties | Required if place == Place::Root => false,
            DefaultValue => !member.value.is_null(),
            AdditionalProperties => member.value.is_object() && !member.value.is_unconstrained(),
            keyword => HINTS.contains(keyword) || keyword_removed::constrains(lowering, *node, member),
        };
        if says_something && !is_said(*node, member) {
            node.remark(member);
            lowering.notes.add_on(&RULE, member, Effect::None, lowering.dialect.stripped(member.keyword));
        }
    }
}

/// Whether an earlier conversion has written it there.
fn is_said(node: Node<'_>, member: Member<'_>) -> bool {
    let text = node.get(Description).and_then(Json::as_str).unwrap_or_default();
    text.contains(&format!("{}: {}", member.key, member.value))
        || node.json().among(Described.into()).any(|said| said.key == member.key && said.value.equals(member.value))
}
