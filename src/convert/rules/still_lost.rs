use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "still-lost",
    label: "still lost in a client",
    did: "{}",
    what: "Warns about a tool, a shape or the descriptions that a chosen client loses even from the portable list. \
           Each list is taken through all of its clients to find these. The verdict is about the list itself.",
    why: "Some things cannot be said in a way that survives every client. Leave that client out of `--for`, or change the tool.",
    example: Example::Argument("portable", r#"{"type":"object","properties":{"strict":{"type":"boolean"}}}"#),
};
