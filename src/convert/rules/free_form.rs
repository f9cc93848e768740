use super::prelude::*;
use super::type_added;
use crate::schema::Role;

pub(crate) static RULE: Rule = Rule {
    id: "free-form",
    label: "cannot be expressed",
    did: "{} cannot be expressed, so the value would lose its whole shape",
    what: "Rejects a tool with a free-form object or an untyped value where every object must be closed.",
    why: "Closed, it could only ever hold `{}`. `--json-text` sends it as text, and `--rejected non-strict` sends the tool without strict mode.",
    example: Example::Argument("openai-strict", MAP),
};

pub(super) const MAP: &str = r#"{"type":"object","additionalProperties":{"type":"string"}}"#;

pub(super) const HOOKS: &[Hook] = &[Hook::Form(enum_set!(Type), reject_any_value)];

fn reject_any_value<'a>(lowering: &mut Lowering<'a>, node: Node<'a>, place: Place) -> Option<Json<'a>> {
    if lowering.dialect.objects == Objects::Closed {
        let claim = type_added::objection_to_any_value(lowering, node, place)?;
        lowering.notes.add(&RULE, node.at, Effect::Rejected, claim, "any value");
    }
    None
}

/// Rejects an object that would take nothing but `{}` once it is closed, and says whether it did.
pub(super) fn reject_object<'a>(lowering: &mut Lowering<'a>, node: Node<'a>, place: Place) -> bool {
    // A tool that lists no argument means to take none. An answer that lists no property means any object.
    let takes_no_arguments = place == Place::Root
        && lowering.role == Role::Arguments
        && !node.has_any(AdditionalProperties | PatternProperties | PropertyNames);
    if !node.json().properties().is_empty() || takes_no_arguments || node.json().count_of(MaxProperties) == Some(0) {
        return false;
    }
    lowering.notes.add(
        &RULE,
        node.at,
        Effect::Rejected,
        lowering.dialect.shape(Shape::OpenObject),
        "a free-form object",
    );
    true
}
