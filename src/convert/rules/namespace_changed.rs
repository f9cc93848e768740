use bumpalo::Bump;

use super::field_dropped;
use super::prelude::*;
use crate::target::{Dialect, NameRule};

pub(crate) static RULE: Rule = Rule {
    id: "namespace-changed",
    label: "namespace changed",
    did: "{}",
    what: "Sends the members of a namespace whose name is refused as tools of their own, called `<namespace>__<name>`. \
           A namespace without a description gets its name as one.",
    why: "Hosts of the Responses API refuse the whole request for either.",
    example: Example::Input(
        "openai-responses",
        r#"{"type":"namespace","name":"crm.v2","description":"Customers","tools":[{"type":"function","name":"find","parameters":{"type":"object","properties":{}}}]}"#,
    ),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(note)];

/// Names are handed out for the whole catalog, and namespaces are written around their members; this tells the user.
fn note(draft: &mut Draft<'_>) {
    let Some(namespace) = draft.tool.namespace else { return };
    let (name, at) = (draft.tool.namespace_name().unwrap_or_default(), draft.tool.name_at);
    if !draft.profile.wire.native_tools {
        if !lacks_description(namespace) {
            draft.notes.add(&field_dropped::RULE, at, Effect::None, &draft.profile.envelope, "namespace.description");
        }
        return;
    }
    let against_name = NameRule::broken_by(draft.dialect.namespace_names(), name).unwrap_or(Claim::NONE);
    if let Some(claim) = draft.notes.objection(against_name, at, "") {
        let outcome = format!("the tool is sent outside `{name}`, and without that namespace's description");
        draft.notes.add(&RULE, at, Effect::None, claim, draft.arena.alloc_str(&outcome));
    } else if lacks_description(namespace)
        && let Some(claim) = draft.notes.objection(draft.dialect.shape(Shape::NoNamespaceDescription), at, "")
    {
        draft.notes.add(&RULE, at, Effect::None, claim, "the namespace's name stands in for it");
    }
}

fn lacks_description(namespace: Json<'_>) -> bool {
    namespace.text("description").is_none_or(str::is_empty)
}

/// `namespace` with a description, where the target needs one.
pub(crate) fn described<'a>(arena: &'a Bump, namespace: Json<'a>, dialect: &Dialect) -> Json<'a> {
    match namespace.get("name") {
        Some(name) if dialect.bars(Shape::NoNamespaceDescription) && lacks_description(namespace) => {
            Node::new(arena, namespace).with(Description, name).json()
        }
        _ => namespace,
    }
}
