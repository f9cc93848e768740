use serde_json::{Value, json};

use super::claims_conflict;
use super::prelude::*;
use crate::convert::Note;
use crate::schema::{Growth, Link};
use crate::text::grouped;

pub(crate) static RULE: Rule = Rule {
    id: "expansion-limit",
    label: "expands too far",
    did: "expansion stopped at the limit of {}",
    what: "Rejects a tool whose references or unions expand past 24 schema levels, 32 chained references, \
           10,000 added nodes or 256 KiB of added text. The first use of a definition adds nothing.",
    why: "A few definitions that use each other twice can expand to gigabytes. \
          `--max-depth`, `--max-refs`, `--max-nodes` and `--max-bytes` raise the limits.",
    example: Example::Large("gemini", || doubling(20)),
};

/// A schema in which each of `count` definitions uses the next one twice.
pub(super) fn doubling(count: usize) -> Value {
    let mut schema = json!({"type": "object", "properties": {"value": {"$ref": "#/$defs/0"}}});
    for number in 0..count {
        let next = json!({"$ref": format!("#/$defs/{}", number + 1)});
        schema["$defs"][number.to_string()] = json!({"anyOf": [next, next]});
    }
    schema["$defs"][count.to_string()] = json!({"type": "string", "description": "The end of the chain"});
    schema
}

/// Adds the rejection, if expansion has stopped and nothing says so yet. `chain` holds the references that were open.
pub(crate) fn reject<'a>(lowering: &mut Lowering<'a>, chain: &[Link<'a>], claim: &'a Claim) {
    let expansion = &lowering.build.expansion;
    let Some((growth, at)) = expansion.stopped else { return };
    if lowering.notes.has(&RULE) || lowering.notes.has(&claims_conflict::RULE) {
        return;
    }
    let unit = match growth {
        Growth::Depth => "schema levels (--max-depth)",
        Growth::References => "chained references (--max-refs)",
        Growth::Nodes => "added nodes (--max-nodes)",
        Growth::Bytes => "added bytes (--max-bytes)",
        Growth::Rewrites => "rewrites inside one another",
    };
    let detail = lowering.build.text(&format!("{} {unit}", grouped(expansion.limit(growth))));
    let at = chain.last().map_or(at, |last| last.member.at);
    let chain = lowering.build.arena.alloc_slice_copy(chain);
    lowering.notes.push(Note { rule: &RULE, at, effect: Effect::Rejected, claim, detail, chain });
}
