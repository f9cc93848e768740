use serde_json::{Value, json};

use super::prelude::*;
use crate::schema::Totals;
use crate::target::Measure;

pub(crate) static RULE: Rule = Rule {
    id: "limit-passed",
    label: "over a limit",
    did: "nothing can be left out without losing arguments",
    what: "Rejects a tool that is deeper or larger than the provider allows.",
    why: "One such tool fails the whole request. Split it, or flatten its arguments.",
    example: Example::Large("openai-strict", eleven_levels),
};

fn eleven_levels() -> Value {
    let nest = |inner, _| json!({"type": "object", "properties": {"next": inner}, "required": ["next"], "additionalProperties": false});
    (0..11).fold(json!({"type": "string"}), nest)
}

pub(crate) fn check<'a>(lowering: &mut Lowering<'a>, output: Json<'a>, totals: Totals) {
    let dialect = lowering.dialect;
    for measure in Measure::OF_SCHEMA.iter().filter(|measure| !dialect.limits(*measure).is_empty()) {
        let total = match measure {
            Measure::Depth => totals.depth,
            Measure::Properties => totals.properties,
            Measure::Branches => totals.branches,
            Measure::MaxItemsTotal => totals.max_items,
            Measure::Characters if dialect.passed(measure, totals.text_bytes).is_none() => continue,
            Measure::Characters => Totals::characters(output),
            _ => output.size(),
        };
        let Some(limit) = dialect.passed(measure, total) else { continue };
        let at = if measure == Measure::Depth { totals.deepest } else { lowering.input.at };
        let detail = lowering.build.text(&measure.over_limit(total, limit.most));
        if let Some(claim) = lowering.notes.objection(&limit.claim, at, detail) {
            lowering.notes.add(&RULE, at, Effect::Rejected, claim, detail);
        }
    }
}
