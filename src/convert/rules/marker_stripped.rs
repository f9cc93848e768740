use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "marker-stripped",
    label: "marker stripped",
    did: "the Responses-only marker was stripped",
    what: "Removes the keyword `encrypted` at every depth. An argument or definition of that name stays, \
           and so does that key inside `const`, `default`, `enum` and `examples`.",
    why: "Codex sets it for OpenAI's Responses API. Google answers 400, and some other hosts return empty arguments.",
    example: Example::Argument("gemini", r#"{"type":"string","encrypted":true}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Document(enum_set!(Encrypted), strip_everywhere)];

/// Before any other rule, so that no marker is quoted in a description or missed inside a part that is removed.
fn strip_everywhere<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    lowering.rewrite_document(root, strip)
}

fn strip<'a>(lowering: &mut Lowering<'a>, mut node: Node<'a>) -> Json<'a> {
    if let Some(marker) = node.member(Encrypted)
        && let Some(claim) = lowering.objects_to_keyword(marker)
    {
        node.remove(Encrypted);
        lowering.notes.add_on(&RULE, marker, Effect::None, claim);
    }
    node.json()
}
