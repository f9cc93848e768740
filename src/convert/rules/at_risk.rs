use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "at-risk",
    label: "at risk",
    did: "it was left as written",
    what: "Warns about something that may be refused, and leaves it. `--cautious` changes it where a rule can.",
    why: "The evidence is old or disputed, and a change would cost something.",
    example: Example::Argument("gemini", r#"{"type":"string","format":"uri"}"#),
};
