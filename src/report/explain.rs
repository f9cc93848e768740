//! A rule's explanation, with its example converted afresh and the sources that profiles give for it.

use crate::convert::rules::Example;
use crate::convert::{Conversion, Converter, Options, Rule};
use crate::json::Json;
use crate::load::Catalog;
use crate::target::{Citation, Target, Targets};

/// One rule at work.
pub(crate) struct Explanation {
    rule: &'static Rule,
    /// `None` where only a large input shows the rule.
    example: Option<WorkedExample>,
    /// What backs the rule on each main target where the example makes it fire.
    sources: Vec<SharedSource>,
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
        let bare = Self { rule, example: None, sources: Vec::new() };
        let (target_id, input, document) = match rule.example {
            Example::Argument(id, schema) => {
                (id, schema, format!(r#"{{"type":"object","properties":{{"value":{schema}}},"required":["value"]}}"#))
            }
            Example::Input(id, input) => (id, input, input.to_owned()),
            Example::None => return bare,
        };
        let Ok(catalog) = Catalog::from_bytes("example", document.as_bytes()) else { return bare };
        let Ok(target) = Target::named(target_id) else { return bare };
        let example = firing(rule, &catalog, &target).map(|conversion| {
            let output = match changed_part(rule, &conversion) {
                Some(sent) => format!("{sent} ({})", conversion.verdict()),
                None => conversion.verdict().to_string(),
            };
            WorkedExample { target_id, input, output }
        });
        Self { rule, example, sources: sources(rule, &catalog, target) }
    }

    /// The explanation as Markdown that also reads well as plain text.
    pub fn text(&self) -> String {
        let mut text = format!("{}\n\nWhy: {}\n", self.rule.what, self.rule.why);
        if let Some(WorkedExample { target_id, input, output }) = &self.example {
            text += &format!("\nExample, for `{target_id}`:\n\n    in:  {input}\n    out: {output}\n");
        }
        text += if self.sources.is_empty() { "\nSources: each finding cites its own.\n" } else { "\nSources:\n\n" };
        for SharedSource { citation: Citation { evidence, source, date }, target_ids } in &self.sources {
            text += &format!("- {}: {evidence}, {source} ({date})\n", target_ids.join(", "));
        }
        text
    }
}

/// A conversion of the example in which `rule` fires. Some rules do so only when a way out is taken.
fn firing(rule: &Rule, catalog: &Catalog, target: &Target) -> Option<Conversion> {
    let choices = [
        Options::default(),
        Options { unroll: Some(2), json_text: true, ..Options::default() },
        Options { non_strict: true, ..Options::default() },
    ];
    choices
        .iter()
        .filter_map(|options| Converter::with_options(catalog, target, options).convert(0))
        .find(|conversion| conversion.has(rule))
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
fn sources(rule: &Rule, catalog: &Catalog, own: Target) -> Vec<SharedSource> {
    let mut targets = Targets::default().main();
    targets.retain(|target| *target != own);
    targets.push(own);
    let mut sources: Vec<SharedSource> = Vec::new();
    for target in targets {
        let Some(conversion) = firing(rule, catalog, &target) else { continue };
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
    fn only_rules_of_size_lack_an_example_that_fires() {
        let without: Vec<_> =
            Rule::ALL.iter().filter(|rule| Explanation::of(rule).example.is_none()).map(|rule| rule.id).collect();
        assert_eq!(
            without,
            ["expansion-limit", "description-cut", "limit-passed", "much-larger", "request-limit", "host-unknown"]
        );
    }
}
