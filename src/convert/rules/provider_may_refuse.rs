use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "provider-may-refuse",
    label: "at risk as sent",
    did: "that is what the client sends here",
    what: "Warns about something in the declaration that a client sends which the provider may refuse.",
    why: "The evidence is old or disputed. The client may have made it, and so it need not be in what you wrote.",
    example: Example::Argument("litellm:gemini", r#"{"oneOf":[{"type":"string"},{"type":"integer"}]}"#),
};
