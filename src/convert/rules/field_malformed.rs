use super::prelude::*;
use crate::schema::References;

pub(crate) static RULE: Rule = Rule {
    id: "field-malformed",
    label: "field malformed",
    did: "`{}` was left out",
    what: "Leaves out a tool's own field, or one key of it, whose value the target cannot read, such as `title: null`.",
    why: "One such value fails the whole list.",
    example: Example::Input(
        "mcp",
        r#"{"name":"ping","inputSchema":{"type":"object"},"annotations":{"title":"Ping","readOnlyHint":"yes"}}"#,
    ),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(leave_out)];

fn leave_out(draft: &mut Draft<'_>) {
    let schemas = &draft.profile.wire.field_schemas;
    if schemas.is_empty() {
        return;
    }
    // A null is no field of the loaded tool, but it was in the list.
    if draft.tool.is_mcp {
        for &member in draft.tool.entry.members() {
            if member.value.is_null() && schemas.contains_key(member.key) {
                note(draft, member);
            }
        }
    }
    let fields = std::mem::replace(&mut draft.fields, bumpalo::collections::Vec::new_in(draft.arena));
    for field in fields {
        let kept = match schemas.get(field.key) {
            Some(schema) => fitting_part(draft, field, Json::from_value(draft.arena, schema)),
            None => Some(field),
        };
        draft.fields.extend(kept);
    }
}

/// `member` without the keys that do not fit; `None` where that is not enough.
fn fitting_part<'a>(draft: &mut Draft<'a>, member: Member<'a>, schema: Json<'a>) -> Option<Member<'a>> {
    let fits = |value| References::default().takes(schema, value) != Some(false);
    if fits(member.value) {
        return Some(member);
    }
    if member.value.is_object() {
        let mut kept = Vec::new();
        for &inner in member.value.members() {
            match schema.keyword(Properties).and_then(|properties| properties.get(inner.key)) {
                Some(own) => kept.extend(fitting_part(draft, inner, own)),
                None => kept.push(inner),
            }
        }
        let rest = Kind::object(draft.arena, &kept).at(member.value.at);
        if fits(rest) {
            return Some(member.with(rest));
        }
    }
    note(draft, member);
    None
}

fn note<'a>(draft: &mut Draft<'a>, member: Member<'a>) {
    draft.notes.add_on(&RULE, member, Effect::None, draft.dialect.shape(Shape::MalformedField));
}
