//! One tool argument by argument, with what each of several targets does to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Tag, tags};
use crate::convert::Conversion;
use crate::json::Keyword::*;
use crate::json::{Json, Origin};
use crate::load::Tool;
use crate::schema::{References, vocabulary, walk};
use crate::text::{clipped, printable};

const MOST_DEPTH: usize = 24;

/// An argument, or one of its keywords that some target changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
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

struct Builder<'a> {
    references: References<'a>,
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
    builder.keyword_row(
        "tool",
        tool.name(),
        &[definition.name_at, definition.schema.map_or(definition.name_at, |schema| schema.at)],
        0,
    );
    for field in definition.description.iter().chain(definition.fields) {
        builder.keyword_row(field.key, &field.value.brief(60), &[field.at], 0);
    }
    if let Some(schema) = definition.schema {
        builder.listed.insert(schema.at);
        builder.inside(schema, 0, 0);
    }
    builder.rows
}

fn summary(schema: Json<'_>) -> String {
    let joined = |parts: &mut dyn Iterator<Item = String>| parts.take(8).collect::<Vec<_>>().join(" | ");
    let branches = schema.keyword(AnyOf).or(schema.keyword(OneOf));
    match (schema.keyword(Ref).and_then(Json::as_str), schema.literals(), schema.keyword(Type), branches) {
        (Some(reference), ..) => format!("$ref {}", reference.rsplit('/').next().unwrap_or(reference)),
        (_, Some(values), ..) => joined(&mut values.iter().map(|value| value.brief(24))),
        (_, _, Some(names), _) if names.is_array() => {
            joined(&mut names.items().iter().filter_map(|name| name.as_str()).map(str::to_owned))
        }
        (_, _, Some(name), _) => match schema.keyword(Items).filter(|items| items.is_object()) {
            Some(items) => format!("array of {}", summary(items)),
            None => name.as_str().map_or_else(|| name.brief(24), str::to_owned),
        },
        (.., Some(branches)) => joined(&mut branches.items().iter().map(|branch| summary(*branch))),
        _ => if schema.is_false() { "never" } else { "any value" }.to_owned(),
    }
}

impl<'a> Builder<'a> {
    fn row(&self, name: &str, summary: &str, origins: &[Origin], depth: usize, is_keyword: bool) -> ArgumentRow {
        let cells = self
            .tags
            .iter()
            .map(|tags| origins.iter().filter_map(|at| tags.get(at)).max_by_key(|tag| tag.tone).copied());
        let [name, summary] = [name, summary].map(|text| printable(&clipped(text, 80)).into_owned());
        ArgumentRow { depth, name, is_keyword, summary, origin: origins[0], cells: cells.collect() }
    }

    fn keyword_row(&mut self, name: &str, summary: &str, origins: &[Origin], depth: usize) {
        if self.tags.iter().any(|tags| origins.iter().any(|at| tags.contains_key(at))) {
            self.rows.push(self.row(name, summary, origins, depth, true));
        }
    }

    fn inside(&mut self, schema: Json<'a>, depth: usize, hops: usize) {
        if depth > MOST_DEPTH || hops > 4 * MOST_DEPTH {
            return;
        }
        let required: FxHashSet<_> = schema.required().collect();
        for member in schema.members() {
            let names = member.value.items().iter().filter(|_| member.keyword == Required).map(|name| name.at);
            self.keyword_row(
                member.key,
                &member.value.brief(60),
                &[member.at].into_iter().chain(names).collect::<Vec<_>>(),
                depth,
            );
            if let Some(target) = self.references.target(member.value).filter(|target| self.listed.insert(target.at)) {
                self.keyword_row("definition", &summary(target), &[target.at], depth);
                self.inside(target, depth, hops + 1);
            }
            if member.keyword == Properties {
                for property in member.value.members() {
                    let optional = if required.contains(property.key) { "" } else { ", optional" };
                    self.rows.push(self.row(
                        property.key,
                        &(summary(property.value) + optional),
                        &[property.at, property.value.at],
                        depth,
                        false,
                    ));
                    self.inside(property.value, depth + 1, hops + 1);
                }
            } else if !vocabulary::DEFINITIONS.has(member.keyword) {
                walk::each_child(member, |_, child| {
                    self.keyword_row(member.key, &summary(child), &[child.at], depth);
                    self.inside(child, depth, hops + 1);
                });
            }
        }
    }
}
