//! A rule's explanation, with its example converted afresh and the sources that profiles give for it.

use crate::convert::rules::Example;
use crate::convert::{Conversion, Converter, Options, Rule};
use crate::load::Catalog;
use crate::target::{Citation, Target, Targets};

/// One rule at work.
#[non_exhaustive]
pub struct Explanation {
    /// The rule.
    pub rule: &'static Rule,
    /// The example's target, input and result; `None` where only a large input shows the rule.
    pub example: Option<(String, String, String)>,
    /// What backs the rule on each main target where the example makes it fire.
    pub sources: Vec<(Vec<String>, Citation)>,
}

/// Converts with each way out in turn, as some rules fire only on request.
fn showing(rule: &Rule, catalog: &Catalog, target: &Target) -> Option<Conversion> {
    let all = Options::default();
    let choices =
        [all.clone(), Options { unroll: Some(2), json_text: true, ..all.clone() }, Options { non_strict: true, ..all }];
    choices
        .iter()
        .filter_map(|options| Converter::with_options(catalog, target, options).convert(0))
        .find(|conversion| conversion.has(rule))
}

impl Explanation {
    /// Explains `rule`.
    pub fn of(rule: &'static Rule) -> Self {
        let mut explanation = Self { rule, example: None, sources: Vec::new() };
        let (id, shown, input) = match rule.example {
            Example::Argument(id, schema) => {
                (id, schema, format!(r#"{{"type":"object","properties":{{"value":{schema}}},"required":["value"]}}"#))
            }
            Example::Input(id, input) => (id, input, input.to_owned()),
            Example::None => return explanation,
        };
        let (Ok(catalog), Ok(own)) = (Catalog::from_bytes("example", input.as_bytes()), Target::named(id)) else {
            return explanation;
        };
        explanation.example = showing(rule, &catalog, &own).map(|conversion| {
            let (converted, tool) = (conversion.converted(), conversion.tool().definition());
            let sent = match rule.example {
                Example::Argument(..) => converted.schema.and_then(|schema| schema.get("properties")?.get("value")),
                _ if tool.schema.is_some_and(|schema| schema.at == tool.entry.at)
                    && converted.notes.iter().all(|note| note.rule != rule || note.detail != "false") =>
                {
                    converted.schema
                }
                _ => converted.declaration,
            };
            let result = sent
                .map_or_else(|| conversion.verdict().to_string(), |sent| format!("{sent} ({})", conversion.verdict()));
            (id.to_owned(), shown.to_owned(), result)
        });
        for target in Targets::default().main().into_iter().filter(|target| *target != own).chain([own.clone()]) {
            let finding = showing(rule, &catalog, &target)
                .and_then(|conversion| conversion.findings().into_iter().find(|finding| finding.rule == rule));
            let Some(citation) = finding.map(|finding| finding.citation) else { continue };
            match explanation.sources.iter_mut().find(|(_, known)| *known == citation) {
                Some((ids, _)) => ids.push(target.id().to_owned()),
                None => explanation.sources.push((vec![target.id().to_owned()], citation)),
            }
        }
        explanation
    }

    /// The explanation as Markdown that also reads well as plain text.
    pub fn text(&self) -> String {
        let mut text = format!("{}\n\nWhy: {}\n", self.rule.what, self.rule.why);
        if let Some((target, input, result)) = &self.example {
            text += &format!("\nExample, for `{target}`:\n\n    in:  {input}\n    out: {result}\n");
        }
        text += if self.sources.is_empty() { "\nSources: each finding cites its own.\n" } else { "\nSources:\n\n" };
        for (targets, Citation { evidence, source, date }) in &self.sources {
            text += &format!("- {}: {evidence}, {source} ({date})\n", targets.join(", "));
        }
        text
    }
}
