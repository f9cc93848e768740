//! A rule's explanation, with its example converted afresh and the sources that profiles give for it.

use super::advice::Advice;
use crate::convert::Conversion;
use crate::json::Json;
use crate::rule::{Example, Rule};
use crate::target::{Citation, Target, Targets};

/// One rule at work.
pub(crate) struct Explanation {
    rule: &'static Rule,
    /// `None` where only a large input shows the rule.
    example: Option<WorkedExample>,
    /// What backs the rule on each main target where the example makes it fire.
    sources: Vec<SharedSource>,
    /// For the example. `None` where the rule has a reason to give none.
    advice: Option<Advice>,
}

struct WorkedExample {
    target_id: &'static str,
    input: &'static str,
    output: String,
}

/// A source, and the targets whose profiles cite it.
struct SharedSource {
    citation: Citation,
    target_ids: Vec<String>,
}

impl Explanation {
    pub fn of(rule: &'static Rule) -> Self {
        let conversion = rule.demonstration().and_then(|converter| converter.convert(0));
        let advice = conversion.as_ref().and_then(|conversion| {
            let mut findings = conversion.findings().into_iter().filter(|finding| finding.rule == rule);
            findings.find_map(|finding| Advice::for_finding(conversion, &finding))
        });
        let (Example::Argument(target_id, input) | Example::Input(target_id, input)) = rule.example else {
            return Self { rule, example: None, sources: Vec::new(), advice };
        };
        let example = conversion.map(|conversion| {
            let output = match changed_part(rule, &conversion) {
                Some(sent) => format!("{sent} ({})", conversion.verdict()),
                None => conversion.verdict().to_string(),
            };
            WorkedExample { target_id, input, output }
        });
        Self { rule, example, sources: sources(rule), advice }
    }

    /// The explanation as Markdown that also reads well as plain text.
    pub fn text(&self) -> String {
        let mut text = format!("{}\n\nWhy: {}\n", self.rule.what, self.rule.why);
        if let Some(WorkedExample { target_id, input, output }) = &self.example {
            text += &format!("\nExample, for `{target_id}`:\n\n    in:  {input}\n    out: {output}\n");
        }
        if let Some(advice) = &self.advice {
            text += &what_to_change(advice);
        } else if let Some(reason) = Advice::why_none(self.rule) {
            text += &format!("\nWhat to change: nothing in the schema. {reason}\n");
        }
        text += if self.sources.is_empty() { "\nSources: each finding cites its own.\n" } else { "\nSources:\n\n" };
        for SharedSource { citation: Citation { evidence, source, date }, target_ids } in &self.sources {
            text += &format!("- {}: {evidence}, {source} ({date})\n", target_ids.join(", "));
        }
        text
    }
}

fn what_to_change(advice: &Advice) -> String {
    let mut text = format!("\nWhat to change there: {}", advice.with_consequence());
    text += if advice.changes.is_empty() { "\n" } else { "\n\n" };
    for change in &advice.changes {
        let mut heading = change.language.to_string();
        for (sign, line) in change.signed_lines() {
            text += &format!("    {:<9} {sign} {line}\n", std::mem::take(&mut heading));
        }
    }
    text
}

/// The part of the declaration that answers to the example's input.
fn changed_part<'c>(rule: &Rule, conversion: &'c Conversion) -> Option<Json<'c>> {
    let converted = conversion.converted();
    if let Example::Argument(..) = rule.example {
        return converted.schema?.get("properties")?.get("value");
    }
    let definition = conversion.tool().definition();
    let is_bare_schema = definition.schema.is_some_and(|schema| schema.at == definition.entry.at);
    let writes_strict_false = converted.notes.iter().any(|note| note.rule == rule && note.detail == "false");
    if is_bare_schema && !writes_strict_false { converted.schema } else { converted.declaration }
}

/// The sources on the main targets, and last on the example's own.
fn sources(rule: &Rule) -> Vec<SharedSource> {
    let is_route = Target::named(rule.example.target()).is_ok_and(|own| own.is_route());
    let mut targets = if is_route { Targets::default().routes() } else { Targets::default().main() };
    targets.retain(|target| target.id() != rule.example.target());
    targets.extend(Target::named(rule.example.target()));
    let mut sources: Vec<SharedSource> = Vec::new();
    for target in targets {
        let Some(conversion) = rule.demonstration_on(&target).and_then(|converter| converter.convert(0)) else {
            continue;
        };
        let Some(finding) = conversion.findings().into_iter().find(|finding| finding.rule == rule) else { continue };
        let id = target.id().to_owned();
        match sources.iter_mut().find(|known| known.citation == finding.citation) {
            Some(known) => known.target_ids.push(id),
            None => sources.push(SharedSource { citation: finding.citation, target_ids: vec![id] }),
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_has_advice_or_a_reason_to_have_none() {
        let is_silent =
            |rule: &'static Rule| Explanation::of(rule).advice.is_none() && Advice::why_none(rule).is_none();
        let silent: Vec<_> = Rule::ALL.iter().filter(|rule| is_silent(rule)).map(|rule| rule.id).collect();
        assert_eq!(silent, [""; 0]);
    }
}
