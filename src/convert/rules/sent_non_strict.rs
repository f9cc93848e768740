use super::prelude::*;
use crate::convert::Note;

pub(crate) static RULE: Rule = Rule {
    id: "sent-non-strict",
    label: "sent non-strict",
    did: "strict mode cannot express this tool, so it is sent without, and the model is not held to its schema",
    what: "With `--rejected non-strict`, sends a tool that strict mode rejects by the same API's ordinary rules.",
    why: "The other tools can then stay strict.",
    example: Example::Argument("anthropic-strict", r#"{"type":"object"}"#),
};

/// The finding stands where strict mode rejected the tool.
pub(crate) fn note<'a>(draft: &mut Draft<'a>, rejection: Note<'a>) {
    draft.notes.add(&RULE, rejection.at, Effect::None, &draft.profile.envelope, "");
}
