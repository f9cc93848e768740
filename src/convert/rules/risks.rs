//! Findings that change nothing.

use super::{Example, Rule};

pub(crate) static AT_RISK: Rule = Rule {
    id: "at-risk",
    label: "at risk",
    did: "it was left as written",
    what: "Warns about something that may be refused, and leaves it. `--cautious` changes it where a rule can.",
    why: "The evidence is old or disputed, and a change would cost something.",
    example: Example::Argument("gemini", r#"{"type":"string","format":"uri"}"#),
};

pub(crate) static NOT_ENFORCED: Rule = Rule {
    id: "not-enforced",
    label: "not enforced",
    did: "the model can break it, so validate each call",
    what: "Points out a keyword that the provider takes but does not hold the model to. The verdict does not change.",
    why: "The request succeeds, so nothing else tells you.",
    example: Example::Argument("antigravity", r#"{"type":"string","enum":["on","off"]}"#),
};
