//! Limits on all the tools of one request together.

use serde::Serialize;

use super::rules::limits::over_limit;
use super::rules::{Example, Rule};
use super::{Conversion, Converter, Effect, Note};
use crate::json::Keyword::*;
use crate::json::{Json, Origin};
use crate::target::{AsIs, Citation, Measure, Standing};
use crate::text::grouped;

pub(crate) static REQUEST_LIMIT: Rule = Rule {
    id: "request-limit",
    label: "request over a limit",
    did: "send fewer tools, or smaller ones",
    what: "Checks the tools of a request together: their number, their bytes, and Anthropic's counts of strict tools, \
           optional arguments and unions. An export that passes a limit writes nothing, unless the limit is only at risk \
           or `--allow-over-limit` is given.",
    why: "Each tool can be fine alone while the request still fails.",
    example: Example::None,
};

pub(crate) static HOST_UNKNOWN: Rule = Rule {
    id: "host-unknown",
    label: "host not named",
    did: "the rules are those of the host behind this relay; name it, as in `{}:anthropic`",
    what: "Reminds you that a relay has no dialect of its own. `--to openrouter:gemini` applies Gemini's rules in the relay's envelope.",
    why: "The host can differ from request to request, so only what nearly every host asks for is checked until you name one.",
    example: Example::None,
};

/// A finding on a whole request.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RequestFinding {
    /// The rule that made it.
    pub rule: &'static Rule,
    /// `rejected` where it blocks an export.
    pub effect: Effect,
    /// What the provider does with such a request.
    pub as_is: AsIs,
    /// What backs it.
    #[serde(flatten)]
    pub citation: Citation,
    /// One sentence for people.
    pub message: String,
    /// What was counted, as profiles name it.
    pub measure: &'static str,
    /// The count.
    pub total: usize,
    /// The most that is allowed.
    pub limit: usize,
    /// The tools that use the most, each with its share.
    pub tools: Vec<(String, usize)>,
}

/// Optional properties and properties with a union. The server counts through `items` and `anyOf`, not through `$ref`.
fn strict_counts(schema: Json<'_>) -> (usize, usize) {
    let properties = schema.properties();
    let is_union = |schema: Json| schema.has(AnyOf) || schema.keyword(Type).is_some_and(Json::is_array);
    let own = (
        properties.len().saturating_sub(schema.required().count()),
        properties.iter().filter(|p| is_union(p.value)).count(),
    );
    let children = properties
        .iter()
        .map(|property| property.value)
        .chain(schema.keyword(Items))
        .chain(schema.list(AnyOf).iter().copied());
    children.map(strict_counts).fold(own, |sum, child| (sum.0 + child.0, sum.1 + child.1))
}

/// What one tool adds to each of a target's request limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage([u32; Measure::OF_REQUEST.len()]);

impl Conversion {
    /// What this declaration adds to the limits on a request.
    pub fn usage(&self) -> Usage {
        let converted = self.converted();
        let Some(declaration) = converted.declaration else { return Usage::default() };
        let strict = || converted.schema.filter(|_| converted.is_strict).map_or((0, 0), strict_counts);
        Usage(Measure::OF_REQUEST.map(|measure| match measure {
            _ if self.target().profile().limits(measure).is_empty() && !converted.is_strict => 0,
            Measure::Tools => 1,
            Measure::Bytes if self.target().profile().limits(measure).is_empty() => 0,
            Measure::Bytes => declaration.size() as u32 + 1,
            Measure::StrictTools => u32::from(converted.is_strict),
            Measure::OptionalArguments => strict().0 as u32,
            _ => strict().1 as u32,
        }))
    }
}

impl Converter {
    /// The findings on a request that holds these tools, each given by its position in the catalog.
    pub fn request_findings(&self, usages: &[(usize, Usage)]) -> Vec<RequestFinding> {
        let (target, counterpart) = (self.target(), self.counterpart());
        let finding = |note: Note, measure, (total, limit), tools| RequestFinding {
            rule: note.rule,
            effect: note.effect,
            as_is: note.basis.standing.as_is(),
            citation: note.citation(),
            message: note.message(target.title()),
            measure,
            total,
            limit,
            tools,
        };
        let note =
            |rule, effect, basis, detail| Note { rule, at: Origin::default(), effect, basis, detail, chain: &[] };
        let mut findings = Vec::new();
        if target.is_relay() {
            findings.push(finding(
                note(&HOST_UNKNOWN, Effect::None, &target.profile().envelope, target.id()),
                "",
                (0, 0),
                Vec::new(),
            ));
        }
        for (slot, measure) in Measure::OF_REQUEST.into_iter().enumerate() {
            let total = usages.iter().map(|(_, usage)| usage.0[slot] as usize).sum();
            // Tools that ask for strict mode bring its limits with them.
            let strict = counterpart
                .map(|other| other.profile())
                .filter(|other| other.strict && !matches!(measure, Measure::Tools | Measure::Bytes));
            let Some(limit) = strict.unwrap_or(target.profile()).passed(measure, total) else { continue };
            let mut shares: Vec<_> = usages
                .iter()
                .map(|(index, usage)| (*index, usage.0[slot] as usize))
                .filter(|share| share.1 > 1)
                .collect();
            shares.sort_by_key(|share| std::cmp::Reverse(share.1));
            let tools: Vec<_> = shares
                .iter()
                .take(3)
                .map(|&(index, share)| (self.catalog().tools()[index].name().to_owned(), share))
                .collect();
            let largest: Vec<_> =
                tools.iter().map(|(name, share)| format!("`{name}` has {}", grouped(*share))).collect();
            let detail = over_limit(total, measure, limit.most);
            let effect = Effect::Rejected.when(limit.basis.standing >= Standing::Precaution);
            let note = Note {
                rule: &REQUEST_LIMIT,
                at: Origin::default(),
                effect,
                basis: &limit.basis,
                detail: &detail,
                chain: &[],
            };
            let mut found = finding(note, measure.name(), (total, limit.most), tools);
            if !largest.is_empty() {
                found.message += &format!(" ({})", largest.join(", "));
            }
            findings.push(found);
        }
        findings
    }
}
