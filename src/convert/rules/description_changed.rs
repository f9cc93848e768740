use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "description-changed",
    label: "description changed",
    did: "{}",
    what: "Leaves out an empty description, or fills it with the tool's name where one is needed.",
    why: "Bedrock refuses an empty description, and Kiro's client a missing one.",
    example: Example::Input("bedrock", r#"{"name":"ping","description":"","inputSchema":{"type":"object"}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(fill_or_leave_out)];

fn fill_or_leave_out(draft: &mut Draft<'_>) {
    if draft.description.is_some_and(|text| !text.is_empty()) {
        return;
    }
    let (at, is_empty) = (draft.description_at(), draft.description.is_some());
    let against_empty = draft.dialect.shape(Shape::EmptyDescription);
    if let Some(claim) = draft.notes.objection(draft.dialect.shape(Shape::NoDescription), at, "") {
        let claim = if is_empty { claim.or_graver(against_empty) } else { claim };
        draft.notes.add(&RULE, at, Effect::None, claim, "the tool's name stands in for it");
        draft.description = Some(draft.name());
    } else if is_empty && let Some(claim) = draft.notes.objection(against_empty, at, "") {
        draft.notes.add(&RULE, at, Effect::None, claim, "it was left out");
        draft.description = None;
    }
}
