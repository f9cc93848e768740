use super::claims_conflict;
use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "schema-omitted",
    label: "no arguments",
    did: "the schema was left out",
    what: "Leaves out the schema of a tool that takes no arguments.",
    why: "Google documents that form, and has refused an object without properties.",
    example: Example::Input("gemini", r#"{"name":"ping","inputSchema":{"type":"object","properties":{}}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(omit)];

fn omit(draft: &mut Draft<'_>) {
    let claim = draft.dialect.shape(Shape::EmptyRoot);
    let says_nothing = |member: &Member| match member.keyword {
        Type | Title => true,
        Properties | Required => member.value.members().is_empty() && member.value.items().is_empty(),
        _ => false,
    };
    let Some(schema) = draft.schema.filter(|schema| claim.binds && schema.members().iter().all(says_nothing)) else {
        return;
    };
    let needs_schema = draft.dialect.shape(Shape::NoSchema);
    if !needs_schema.binds {
        draft.notes.add(&RULE, schema.at, Effect::None, claim, "");
        draft.schema = None;
    } else if claim.standing < Standing::Dropped {
        draft.notes.warn(claim, schema.at, "");
    } else {
        let detail = draft.arena.alloc_str(&claims_conflict::no_way(Some(needs_schema)));
        draft.notes.add(&claims_conflict::RULE, schema.at, Effect::Rejected, claim, detail);
    }
}
