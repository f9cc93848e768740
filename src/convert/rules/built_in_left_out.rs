use super::prelude::*;
use crate::convert::notes::Notes;
use crate::load::Definition;

pub(crate) static RULE: Rule = Rule {
    id: "built-in-left-out",
    label: "left out",
    did: "`{}` is a provider's built-in tool with no schema, and is left out",
    what: "Leaves out a built-in tool, such as web search. It does not fail a check or an export.",
    why: "Only its own provider can run it. Add that provider's tool to the request yourself.",
    example: Example::Input("gemini", r#"{"tools":[{"type":"web_search"}]}"#),
};

pub(crate) fn leave_out<'a>(notes: &mut Notes<'a>, tool: &Definition<'a>, envelope: &'a Claim) {
    notes.add(&RULE, tool.name_at, Effect::Rejected, envelope, tool.name);
}
