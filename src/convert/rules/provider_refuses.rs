use super::prelude::*;
use super::{not_enforced, provider_may_refuse};
use crate::convert::notes::{Note, Notes};

pub(crate) static RULE: Rule = Rule {
    id: "provider-refuses",
    label: "refused as sent",
    did: "that is what the client sends here",
    what: "Points out what the provider refuses, or silently drops, in the declaration that a client sends.",
    why: "Most clients pass on what they do not know, and one such tool fails the whole request.",
    example: Example::Input("ai-sdk:anthropic", r#"{"type":"object","properties":{"ids[]":{"type":"string"}}}"#),
};

/// Says what the provider makes of something that a client sends, and that nothing converts.
pub(crate) fn object<'a>(notes: &mut Notes<'a>, claim: &'a Claim, at: Origin, detail: &'a str) {
    let rule = match claim.standing {
        Standing::Accepted | Standing::Stripped => return,
        Standing::Unenforced => &not_enforced::RULE,
        Standing::AtRisk | Standing::Precaution => &provider_may_refuse::RULE,
        Standing::Damaged | Standing::Dropped | Standing::Refused => &RULE,
    };
    notes.push(Note { rule, at, effect: Effect::None, claim, detail, chain: &[] });
}
