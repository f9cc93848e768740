use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "strict-set",
    label: "strict set",
    did: "`strict: {}` is written out",
    what: "Writes `strict: true` on strict targets, and `strict: false` on the Responses API.",
    why: "Without it the Responses API makes the schema strict by itself, and optional arguments arrive as empty strings.",
    example: Example::Input("openai-responses", r#"{"type":"object","properties":{"city":{"type":"string"}}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(write_out)];

fn write_out(draft: &mut Draft<'_>) {
    let (wire, given) = (&draft.profile.wire, draft.tool.field("strict"));
    let is_needed = draft.is_strict || wire.explicit_strict || given.is_some();
    if !is_needed || !wire.has_field("strict") || draft.stays_custom() {
        return;
    }
    if given.and_then(|field| field.value.as_bool()) != Some(draft.is_strict) {
        let at = given.map_or(draft.tool.name_at, |field| field.at);
        draft.notes.add(
            &RULE,
            at,
            Effect::None,
            &draft.profile.envelope,
            if draft.is_strict { "true" } else { "false" },
        );
    }
    draft.fields.push(Member::made("strict", Kind::Bool(draft.is_strict).made(draft.tool.name_at)));
}
