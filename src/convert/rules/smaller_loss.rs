use serde_json::{Map, Value, json};

use super::prelude::*;
use crate::convert::notes::Notes;
use crate::target::Saving;

pub(crate) static RULE: Rule = Rule {
    id: "smaller-loss",
    label: "the smaller loss",
    did: "{}",
    what: "In a portable list, does without repeated bounds, and then without inlining, where they would make a schema so large \
           that a chosen client loses more.",
    why: "Codex removes every description from a schema of over 5,000 bytes, and then whole shapes.",
    example: Example::Large("portable", many_bounds),
};

fn many_bounds() -> Value {
    let bounded = json!({"type": "integer", "description": "A count.", "minimum": 1, "maximum": 100});
    let properties: Map<_, _> = (0..80).map(|number| (format!("n{number}"), bounded.clone())).collect();
    json!({"type": "object", "properties": properties})
}

/// `otherwise` is what a client would do without the saving.
pub(crate) fn note<'a>(
    notes: &mut Notes<'a>,
    arena: &'a bumpalo::Bump,
    at: Origin,
    saving: Saving,
    claim: &'a Claim,
    otherwise: &str,
) {
    let what = match saving {
        Saving::Repeats => "Bounds that clients remove are not repeated in the descriptions",
        Saving::Inlining => "References stay, and bounds are not repeated in the descriptions",
    };
    notes.add(&RULE, at, Effect::None, claim, arena.alloc_str(&format!("{what}. Otherwise {otherwise}")));
}
