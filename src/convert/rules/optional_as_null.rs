use bumpalo::Bump;

use super::prelude::*;
use super::sent_as_json_text;
use crate::meaning::{Meaning, Prepared, StandIn, Workspace, may_be_ambiguous};
use crate::schema::Budget;

pub(crate) static RULE: Rule = Rule {
    id: "optional-as-null",
    label: "required, null if unset",
    did: "it is now required, and null stands for leaving it out{}",
    what: "Makes an optional property required and nullable. Restore removes those nulls. Where the property could \
           already be null and its default is not null, the verdict is `tighter`: an explicit null cannot be sent. \
           So it is where a like branch of a union requires the property and takes null.",
    why: "OpenAI's strict mode has no optional properties, and many tools read null as \"clear this field\".",
    example: Example::Input("openai-strict", r#"{"type":"object","properties":{"limit":{"type":"integer"}}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Output(note_ambiguities)];

/// A reference to a union of references is as far as generators go.
const MOST_LEVELS_TO_NULL: usize = 2;

/// The lowered property with null added, and marked for the restore plan.
pub(crate) fn fill<'a>(lowering: &mut Lowering<'a>, written: Member<'a>, mut lowered: Member<'a>) -> Member<'a> {
    let references = &lowering.build.references;
    let default = || written.value.keyword(DefaultValue).or(references.follow(written.value).keyword(DefaultValue));
    let loses_null =
        !lowered.marks.json_text && references.takes_null(written.value) && !default().is_some_and(Json::is_null);
    let detail = if loses_null { ", so an explicit null cannot be sent" } else { "" };
    let claim = lowering.dialect.shape(Shape::OptionalProperty);
    lowering.notes.add(&RULE, written.at, Effect::Tighter.when(loses_null), claim, detail);
    if !names_null(lowering, lowered.value, 0) {
        lowered.value = lowering.build.or_null(lowered.value);
    }
    lowered.marks.filler_null = true;
    lowering.may_have_marks = true;
    lowered
}

/// Whether a schema names null, and so still takes it once all that it refers to is lowered.
fn names_null<'a>(lowering: &Lowering<'a>, schema: Json<'a>, level: usize) -> bool {
    if level > MOST_LEVELS_TO_NULL {
        return false;
    }
    let names_types = match lowering.build.references.target_of(schema) {
        Some(target) => names_null(lowering, target, level + 1),
        None if schema.has(Type) => Types::declared(schema).meets(Types::NULL) || schema.is_nullable(),
        None => schema.list(AnyOf).iter().any(|branch| names_null(lowering, *branch, level + 1)),
    };
    names_types && lowering.build.references.takes_null(schema)
}

/// Where one call fits two branches, restoring reads it as one of them. The other's meaning cannot be sent.
fn note_ambiguities<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    if !lowering.may_have_marks || lowering.notes.is_rejected() || !may_be_ambiguous(root) {
        return root;
    }
    // Inlined copies share their origins, so each node gets a number, which is its position here.
    let mut origins = Vec::new();
    let arena = Bump::new();
    let numbered = root.placed(&arena, &mut |at| {
        origins.push(at);
        Origin::new(origins.len() - 1)
    });
    let (prepared, budget) = (Prepared::new(&arena, numbered, false), Budget::new(&arena, root.size()));
    let work = Workspace { arena: &arena, budget: &budget, role: lowering.role, largest_sample: 0 };
    for ambiguity in Meaning::new(&prepared, work).ambiguities() {
        let (rule, shape, detail) = match ambiguity.stand_in {
            StandIn::FillerNull => {
                (&RULE, Shape::OptionalProperty, ", so the null that another branch takes cannot be sent")
            }
            StandIn::JsonText => {
                (&sent_as_json_text::RULE, Shape::OpenObject, lowering.build.text(ambiguity.property.key))
            }
        };
        let at = origins[ambiguity.property.at.offset()];
        lowering.notes.add(rule, at, Effect::Tighter, lowering.dialect.shape(shape), detail);
    }
    root
}
