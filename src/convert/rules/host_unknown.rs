use super::prelude::*;
use crate::convert::{Note, RequestFinding};
use crate::target::Target;

pub(crate) static RULE: Rule = Rule {
    id: "host-unknown",
    label: "host not named",
    did: "the rules are those of the host behind this relay; name it, as in `{}:anthropic`",
    what: "Reminds you that a relay has no dialect of its own. `--to openrouter:gemini` applies Gemini's rules in the relay's envelope.",
    why: "The host can differ from request to request, so only what nearly every host asks for is checked until you name one.",
    example: Example::Input("openrouter", r#"{"name":"ping","inputSchema":{"type":"object","properties":{}}}"#),
};

pub(crate) fn check(target: &Target) -> Option<RequestFinding> {
    if !target.is_relay() {
        return None;
    }
    let claim = &target.profile().envelope;
    let note =
        Note { rule: &RULE, at: Origin::default(), effect: Effect::None, claim, detail: target.id(), chain: &[] };
    Some(RequestFinding::new(note, target))
}
