//! A provider's limits on one tool, measured on the declaration.

use super::{Example, REF_INLINED, Rule};
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Origin};
use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::walk;
use crate::target::{Basis, Measure};
use crate::text::grouped;

pub(crate) static LIMIT_PASSED: Rule = Rule {
    id: "limit-passed",
    label: "over a limit",
    did: "nothing can be left out without losing arguments",
    what: "Rejects a tool that is deeper or larger than the provider allows.",
    why: "One such tool fails the whole request. Split it, or flatten its arguments.",
    example: Example::None,
};

pub(crate) static MUCH_LARGER: Rule = Rule {
    id: "much-larger",
    label: "much larger",
    did: "inlining made the schema {}",
    what: "Points out a schema that inlining made at least three times as large, and larger than 2 KiB.",
    why: "Every request pays for those tokens. A target that keeps references would not.",
    example: Example::None,
};

const OF_SCHEMA: [Measure; 6] = [
    Measure::Depth,
    Measure::Properties,
    Measure::Characters,
    Measure::Branches,
    Measure::MaxItemsTotal,
    Measure::SchemaBytes,
];

#[derive(Default)]
struct Totals {
    depth: (usize, Origin),
    properties: usize,
    characters: usize,
    branches: usize,
    max_items: usize,
}

impl Totals {
    fn add(&mut self, schema: Json<'_>, depth: usize, counts_characters: bool) {
        if depth > self.depth.0 {
            self.depth = (depth, schema.at);
        }
        for member in schema.members() {
            let length = |text: &str| if counts_characters { text.chars().count() } else { 0 };
            match member.keyword {
                Properties | Defs | Definitions => {
                    self.properties += if member.keyword == Properties { member.value.members().len() } else { 0 };
                    self.characters += member.value.members().iter().map(|named| length(named.key)).sum::<usize>();
                }
                Enum => {
                    self.characters +=
                        member.value.items().iter().filter_map(|value| value.as_str()).map(length).sum::<usize>()
                }
                Const => self.characters += member.value.as_str().map_or(0, length),
                AnyOf => self.branches = self.branches.max(member.value.items().len()),
                MaxItems => self.max_items = self.max_items.saturating_add(member.value.count().unwrap_or(0)),
                _ => {}
            }
            if walk::HOLDS_SCHEMAS.has(member.keyword) {
                let depth =
                    if DEFINITIONS.has(member.keyword) { 0 } else { depth + usize::from(member.keyword == Properties) };
                walk::each_child(member, |_, child| self.add(child, depth, counts_characters));
            }
        }
    }
}

impl<'a> Pass<'a> {
    pub fn check_limits(&mut self, input: Json<'a>, output: Json<'a>) {
        if self.uses.has(Ref) && self.notes.iter().any(|note| note.rule == &REF_INLINED) {
            let (before, after) = (input.size().max(1), output.size());
            if after >= 3 * before && after > 2048 {
                let detail = format!("{} times as large ({} bytes)", after / before, grouped(after));
                self.note(&MUCH_LARGER, input.at, Effect::None, Basis::NONE, self.text(&detail));
            }
        }
        let is_limited = |measure: &Measure| !self.profile.limits(*measure).is_empty();
        if !OF_SCHEMA.iter().any(is_limited) {
            return;
        }
        let mut totals = Totals::default();
        totals.add(output, 0, is_limited(&Measure::Characters));
        let bytes = if is_limited(&Measure::SchemaBytes) { output.size() } else { 0 };
        let values = [totals.depth.0, totals.properties, totals.characters, totals.branches, totals.max_items, bytes];
        for (measure, total) in OF_SCHEMA.into_iter().zip(values) {
            let Some(limit) = self.profile.passed(measure, total) else { continue };
            let at = if measure == Measure::Depth { totals.depth.1 } else { input.at };
            let detail = self.text(&over_limit(total, measure, limit.most));
            if let Some(basis) = self.objection(&limit.basis, at, detail) {
                self.note(&LIMIT_PASSED, at, Effect::Rejected, basis, detail);
            }
        }
    }
}

pub(crate) fn over_limit(total: usize, measure: Measure, most: usize) -> String {
    format!("{} {} (the limit is {})", grouped(total), measure.about(), grouped(most))
}
