use super::prelude::*;
use crate::convert::notes::Notes;
use crate::load::Definition;
use crate::target::AsIs;

pub(crate) static RULE: Rule = Rule {
    id: "tool-malformed",
    label: "malformed",
    did: "this entry is not a tool: {}",
    what: "Rejects an entry that has no name, or whose schema is not an object. The other tools are not affected.",
    why: "There is nothing to declare.",
    example: Example::Input("anthropic", r#"{"tools":[{"name":"ping","inputSchema":42}]}"#),
};

pub(crate) fn reject<'a>(notes: &mut Notes<'a>, tool: &Definition<'a>, envelope: &'a Claim, cause: &'a str) {
    notes.add(&RULE, tool.name_at, Effect::Rejected, envelope, cause);
    notes.as_is = AsIs::Refused;
}
