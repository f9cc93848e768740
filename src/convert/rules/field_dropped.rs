use super::prelude::*;
use crate::load::ToolKind;

pub(crate) static RULE: Rule = Rule {
    id: "field-dropped",
    label: "field dropped",
    did: "the target's API has no place for `{}`, so it was dropped",
    what: "Drops a tool's own field, such as `annotations` or `cache_control`, where the target's API lacks it.",
    why: "It says nothing about the arguments, and an unknown field can fail the request.",
    example: Example::Input(
        "gemini-json",
        r#"{"name":"ping","input_schema":{"type":"object"},"cache_control":{"type":"ephemeral"}}"#,
    ),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(keep_or_drop)];

/// A wrapper may repeat a key of the tool inside it.
fn is_sent(draft: &Draft<'_>, key: &str) -> bool {
    let is_repeated = || draft.fields.iter().any(|sent| sent.key == key);
    (key == "description" && draft.description.is_some()) || (!draft.tool.is_mcp && is_repeated())
}

fn keep_or_drop(draft: &mut Draft<'_>) {
    for &field in draft.tool.fields {
        let is_known = draft.profile.wire.has_field(field.key);
        match field.key {
            // These have rules of their own.
            "format" if draft.tool.kind == ToolKind::Custom => {}
            "strict" if is_known => {}
            _ if is_known => draft.fields.push(field),
            key if draft.profile.wire.carries(key) && !is_sent(draft, key) => draft.fields.push(field),
            _ => draft.notes.add_on(&RULE, field, Effect::None, &draft.profile.envelope),
        }
    }
}
