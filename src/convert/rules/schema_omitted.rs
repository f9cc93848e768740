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
    if claim.binds
        && let Some(schema) = draft.schema.filter(|schema| schema.members().iter().all(says_nothing))
    {
        draft.notes.add(&RULE, schema.at, Effect::None, claim, "");
        draft.schema = None;
    }
}
