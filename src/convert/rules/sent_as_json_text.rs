use super::free_form::{self, MAP};
use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "sent-as-json-text",
    label: "sent as JSON text",
    did: "`{}` is now a string of JSON, which restore parses",
    what: "With `--json-text`, declares a free-form argument as a string and describes its schema. The verdict is `looser`, \
           and `drifted` where a like branch of a union takes a real string there.",
    why: "The rest of the tool can then stay strict.",
    example: Example::Argument("openai-strict", MAP),
};

/// The lowered property, or a string marked for the restore plan where a part of it is free-form.
pub(crate) fn lower_or_send_as_text<'a>(lowering: &mut Lowering<'a>, property: Member<'a>, place: Place) -> Member<'a> {
    let checkpoint = lowering.notes.checkpoint();
    let lowered = lowering.lower(property.value, place);
    let Some(&rejection) = lowering.notes.since(checkpoint).iter().find(|note| note.rule == &free_form::RULE) else {
        return property.with(lowered);
    };
    lowering.notes.take_back(checkpoint);
    lowering.notes.add_on(&RULE, property, Effect::Looser, rejection.claim);
    let written = lowering.build.node(property.value);
    let mut text = written.only(Description);
    text.at = written.at.made();
    text.set(Type, lowering.build.type_names(Types::STRING, property.at));
    text.remark(Member::made(ContentMediaType.name(), Kind::String("application/json").made(property.at)));
    text.remark(Member::made(ContentSchema.name(), written.without(Description).json()));
    let mut sent = property.with(lowering.lower(text.json(), Place::Inner));
    sent.marks.json_text = true;
    lowering.may_have_marks = true;
    sent
}
