//! One tool argument by argument, with what each of several targets does to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tags::{Tag, tags};
use crate::convert::Conversion;
use crate::json::Keyword::*;
use crate::json::{Json, Member, Origin};
use crate::load::Tool;
use crate::schema::{References, vocabulary, walk};
use crate::text::{clipped, printable};

/// Levels of arguments that are listed. Deeper rows would be indented out of sight.
const MOST_LEVELS: usize = 24;
/// Schemas on the way to a row, references included. This bounds the stack.
const MOST_HOPS: usize = 96;
/// Characters of a row's name or summary, which share a narrow column.
const LONGEST_TEXT: usize = 80;
/// Characters of a keyword's value, which leaves room for the keyword.
const LONGEST_VALUE: usize = 60;
/// Characters of one alternative, so that several fit a summary.
const LONGEST_ALTERNATIVE: usize = 24;
/// Alternatives that a summary names: about as many as fit.
const MOST_ALTERNATIVES: usize = 8;

/// An argument, or one of its keywords that some target changes.
#[derive(Clone, Debug)]
pub struct ArgumentRow {
    /// Its indentation.
    pub depth: usize,
    /// The argument's name, or the keyword.
    pub name: String,
    /// Whether it is a keyword.
    pub is_keyword: bool,
    /// What the input says, in a few words.
    pub summary: String,
    /// The input node.
    pub origin: Origin,
    /// For each conversion, its gravest finding here.
    pub cells: Vec<Option<Tag>>,
}

/// Walks a tool's schema, through its references.
struct Builder<'a> {
    references: References<'a>,
    /// For each conversion.
    tags: Vec<FxHashMap<Origin, Tag>>,
    /// Each definition is listed once, at its first use.
    listed: FxHashSet<Origin>,
    rows: Vec<ArgumentRow>,
}

/// The rows for conversions of one tool.
pub fn arguments(tool: &Tool, conversions: &[Conversion]) -> Vec<ArgumentRow> {
    let definition = tool.definition();
    let references = definition.schema.map(References::new).unwrap_or_default();
    let mut builder = Builder {
        references,
        tags: conversions.iter().map(tags).collect(),
        listed: FxHashSet::default(),
        rows: Vec::new(),
    };
    let schema_at = definition.schema.map_or(definition.name_at, |schema| schema.at);
    builder.keyword_row("tool", tool.name(), &[definition.name_at, schema_at], 0);
    for field in definition.description.iter().chain(definition.fields) {
        builder.keyword_row(field.key, &field.value.brief(LONGEST_VALUE), &[field.at], 0);
    }
    if let Some(schema) = definition.schema {
        builder.listed.insert(schema.at);
        builder.inside(schema, 0, 0);
    }
    builder.rows
}

/// What a schema takes, in a few words.
fn summary(schema: Json<'_>) -> String {
    if let Some(reference) = schema.keyword(Ref).and_then(Json::as_str) {
        format!("$ref {}", reference.rsplit('/').next().unwrap_or(reference))
    } else if let Some(values) = schema.literals() {
        alternatives(values.iter().map(|value| value.brief(LONGEST_ALTERNATIVE)))
    } else if let Some(types) = schema.keyword(Type) {
        type_summary(schema, types)
    } else if let Some(branches) = schema.keyword(AnyOf).or(schema.keyword(OneOf)) {
        alternatives(branches.items().iter().map(|branch| summary(*branch)))
    } else if schema.is_false() {
        "never".to_owned()
    } else {
        "any value".to_owned()
    }
}

fn type_summary(schema: Json<'_>, types: Json<'_>) -> String {
    if types.is_array() {
        alternatives(types.items().iter().filter_map(|name| name.as_str()).map(str::to_owned))
    } else if let Some(items) = schema.keyword(Items).filter(|items| items.is_object()) {
        format!("array of {}", summary(items))
    } else {
        types.as_str().map_or_else(|| types.brief(LONGEST_ALTERNATIVE), str::to_owned)
    }
}

fn alternatives(texts: impl Iterator<Item = String>) -> String {
    texts.take(MOST_ALTERNATIVES).collect::<Vec<_>>().join(" | ")
}

impl<'a> Builder<'a> {
    /// An argument's row, with the findings at any of `origins`. The first of those is its own.
    fn row(&self, name: &str, summary: &str, origins: &[Origin], depth: usize) -> ArgumentRow {
        let shown = |text| printable(&clipped(text, LONGEST_TEXT)).into_owned();
        let gravest = |tags: &FxHashMap<Origin, Tag>| {
            origins.iter().filter_map(|at| tags.get(at).copied()).max_by_key(|tag| tag.tone)
        };
        ArgumentRow {
            depth,
            name: shown(name),
            is_keyword: false,
            summary: shown(summary),
            origin: origins[0],
            cells: self.tags.iter().map(gravest).collect(),
        }
    }

    /// Adds a keyword's row, if some target has a finding on it.
    fn keyword_row(&mut self, name: &str, summary: &str, origins: &[Origin], depth: usize) {
        if self.tags.iter().any(|tags| origins.iter().any(|at| tags.contains_key(at))) {
            self.rows.push(ArgumentRow { is_keyword: true, ..self.row(name, summary, origins, depth) });
        }
    }

    fn inside(&mut self, schema: Json<'a>, depth: usize, hops: usize) {
        if depth > MOST_LEVELS || hops > MOST_HOPS {
            return;
        }
        for member in schema.members() {
            let mut origins = vec![member.at];
            if member.keyword == Required {
                origins.extend(member.value.items().iter().map(|name| name.at));
            }
            self.keyword_row(member.key, &member.value.brief(LONGEST_VALUE), &origins, depth);
            if let Some(target) = self.references.target(member.value)
                && self.listed.insert(target.at)
            {
                self.keyword_row("definition", &summary(target), &[target.at], depth);
                self.inside(target, depth, hops + 1);
            }
            if member.keyword == Properties {
                self.properties(schema, member.value.members(), depth, hops);
            } else if !vocabulary::DEFINITIONS.contains(member.keyword) {
                walk::each_child(member, |_, child| {
                    self.keyword_row(member.key, &summary(child), &[child.at], depth);
                    self.inside(child, depth, hops + 1);
                });
            }
        }
    }

    fn properties(&mut self, schema: Json<'a>, properties: &[Member<'a>], depth: usize, hops: usize) {
        let required: FxHashSet<_> = schema.required().collect();
        for property in properties {
            let mut summary = summary(property.value);
            if !required.contains(property.key) {
                summary += ", optional";
            }
            self.rows.push(self.row(property.key, &summary, &[property.at, property.value.at], depth));
            self.inside(property.value, depth + 1, hops + 1);
        }
    }
}
