use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "schema-misplaced",
    label: "schema moved",
    did: "a provider would not read `{}` here; it was taken as the tool's schema and moved",
    what: "Takes a tool's schema from a key or a place that no provider reads, and sends it where the target does.",
    why: "Sent as written, the tool would be refused, or would reach the model without its arguments.",
    example: Example::Input(
        "anthropic",
        r#"{"tools":[{"name":"ping","schema":{"type":"object","properties":{"host":{"type":"string"}}}}]}"#,
    ),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(point_out)];

fn point_out(draft: &mut Draft<'_>) {
    let Some(stray) = draft.tool.stray_key else { return };
    let is_read_here = stray.is_beside_name && draft.profile.wire.schema.first().is_some_and(|key| key == stray.key);
    if !is_read_here {
        draft.notes.add(&RULE, stray.at, Effect::None, &draft.profile.envelope, stray.key);
    }
}
