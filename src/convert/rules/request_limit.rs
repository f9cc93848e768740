use serde_json::{Value, json};
use std::cmp::Reverse;

use super::prelude::*;
use crate::convert::{Converter, Note, RequestFinding, Usage};
use crate::target::{Dialect, Measure};
use crate::text::grouped;

pub(crate) static RULE: Rule = Rule {
    id: "request-limit",
    label: "request over a limit",
    did: "send fewer tools, or smaller ones",
    what: "Checks the tools of a request together: their number, their bytes, and Anthropic's counts of strict tools, \
           optional arguments and unions. An export that passes a limit writes nothing, unless the limit is only at risk \
           or `--allow-over-limit` is given.",
    why: "Each tool can be fine alone while the request still fails.",
    example: Example::Large("openai", many_tools),
};

const LARGEST_NAMED: usize = 3;

fn many_tools() -> Value {
    (0..129)
        .map(|number| json!({"name": format!("t{number}"), "inputSchema": {"type": "object", "properties": {}}}))
        .collect()
}

/// Tools that ask for strict mode bring its limits with them.
pub(crate) fn dialect_for(converter: &Converter, measure: Measure) -> &Dialect {
    match measure {
        Measure::Tools | Measure::Bytes => converter.dialect(),
        _ => match converter.counterpart() {
            Some(strict) if strict.profile().strict => strict.dialect(converter.options().caution()),
            _ => converter.dialect(),
        },
    }
}

pub(crate) fn check(converter: &Converter, measure: Measure, usages: &[(usize, Usage)]) -> Option<RequestFinding> {
    let total: usize = usages.iter().map(|(_, usage)| usage.of(measure)).sum();
    if total == 0 {
        return None;
    }
    let total = if measure == Measure::Tools {
        converter.roster().map_or(total, |roster| roster.route().entries(total))
    } else {
        total
    };
    let dialect = dialect_for(converter, measure);
    let limit = dialect.passed(measure, total)?;
    // In an intersection, several targets may object.
    let passed = dialect.limits(measure).iter().filter(|other| total > other.most);
    let claim = passed.fold(limit.claim.clone(), |all, other| all.joined(&other.claim));
    let note = Note {
        rule: &RULE,
        at: Origin::default(),
        // `--cautious` changes schemas; it does not make a doubtful limit block the export.
        effect: Effect::Rejected.when(limit.claim.standing >= Standing::Precaution),
        claim: &claim,
        detail: &measure.over_limit(total, limit.most),
        chain: &[],
    };
    let tools = largest_users(converter, measure, usages);
    let mut finding = RequestFinding::new(note, converter.target());
    if !tools.is_empty() {
        let shares: Vec<_> = tools.iter().map(|(name, share)| format!("`{name}` has {}", grouped(*share))).collect();
        finding.message += &format!(" ({})", shares.join(", "));
    }
    Some(RequestFinding { measure: measure.name(), total, limit: limit.most, tools, ..finding })
}

fn largest_users(converter: &Converter, measure: Measure, usages: &[(usize, Usage)]) -> Vec<(String, usize)> {
    let mut shares: Vec<_> = usages.iter().map(|(index, usage)| (*index, usage.of(measure))).collect();
    shares.retain(|(_, share)| *share > 1);
    shares.sort_by_key(|(_, share)| Reverse(*share));
    let named =
        |(index, share): (usize, usize)| Some((converter.catalog().tools().get(index)?.name().to_owned(), share));
    shares.into_iter().take(LARGEST_NAMED).filter_map(named).collect()
}
