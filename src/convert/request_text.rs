//! The text of a request. Each tool is written as soon as it is converted, so one small arena serves them all.

use bumpalo::Bump;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::names::kept_namespace;
use super::rules::namespace_changed;
use super::{Conversion, Converter, Usage};
use crate::json::{Json, Kind, Layout, Member};
use crate::load::ToolKind;

/// Fewer tools are converted before threads would have started.
const WORTH_THREADS: usize = 256;
/// Entries of the list that a thread takes at once.
const ENTRIES_PER_TASK: usize = 32;
/// Entries whose text may wait to be appended: enough to keep every core busy.
const ENTRIES_PER_ROUND: usize = 512;
/// Stands for the entries while the envelope is written. JSON text never holds this character itself.
const GAP: &str = "\0";

pub(super) fn is_worth_threads(tools: usize) -> bool {
    tools >= WORTH_THREADS && rayon::current_num_threads() > 1
}

/// A tool to export.
#[derive(Clone, Copy)]
struct Chosen {
    /// Among the chosen tools.
    position: usize,
    /// In the catalog.
    index: usize,
    /// The position of the first tool of its entry. The members of a namespace share one.
    entry: usize,
}

/// What became of a chosen tool.
pub(super) struct Outcome {
    position: usize,
    pub conversion: Conversion,
    pub usage: Usage,
}

/// Some entries of the list, in a row.
#[derive(Default)]
struct Entries {
    /// Each entry is followed by a comma and the start of the next line.
    text: Vec<u8>,
    outcomes: Vec<Outcome>,
}

/// A request's list of tools, which still lacks its envelope.
pub(super) struct RequestText<'c> {
    converter: &'c Converter,
    layout: Layout,
    list: Vec<u8>,
}

impl<'c> RequestText<'c> {
    /// Converts the tools at these positions in the catalog. The outcomes are in the same order.
    pub fn of(converter: &'c Converter, indices: &[usize], layout: Layout) -> (Self, Vec<Outcome>) {
        let request = Self { converter, layout, list: Vec::new() };
        let chosen = request.by_entry(indices);
        let entries: Vec<_> = chosen.chunk_by(|one, next| one.entry == next.entry).collect();
        let mut all =
            if is_worth_threads(entries.len()) { request.write_on_threads(&entries) } else { request.write(&entries) };
        all.outcomes.sort_unstable_by_key(|outcome| outcome.position);
        (Self { list: all.text, ..request }, all.outcomes)
    }

    /// The whole request, with the declaration of its response schema if it has one, and a final line break.
    pub fn finish(mut self, response: Option<Json<'_>>) -> Vec<u8> {
        let (arena, gap) = (Bump::new(), [Kind::Number(GAP).unplaced()]);
        let tools = (!self.list.is_empty()).then(|| self.converter.target().profile().wire.request(&arena, &gap));
        let request = match (tools, response) {
            (Some(tools), Some(response)) => Some(merged(&arena, tools, response)),
            _ => tools.or(response),
        };
        let mut envelope = Vec::new();
        if let Some(request) = request {
            request.write(self.layout, &mut envelope);
        }
        envelope.push(b'\n');
        let Some(at) = memchr::memmem::find(&envelope, GAP.as_bytes()) else { return envelope };
        let last_comma = memchr::memrchr(b',', &self.list).unwrap_or_default();
        self.list.splice(last_comma.., envelope[at + GAP.len()..].iter().copied());
        self.list.splice(..0, envelope[..at].iter().copied());
        self.list
    }

    /// The namespace that a tool is written back into.
    fn namespace(&self, index: usize) -> Option<Json<'c>> {
        let tool = self.converter.catalog().tools()[index].definition();
        kept_namespace(tool, &self.converter.target().profile().wire, self.converter.dialect())
    }

    /// The tools that exist, with the members of each namespace together.
    fn by_entry(&self, indices: &[usize]) -> Vec<Chosen> {
        let existing = indices.iter().copied().filter(|index| *index < self.converter.catalog().tools().len());
        let mut first_members = FxHashMap::default();
        let mut chosen = Vec::with_capacity(indices.len());
        for (position, index) in existing.enumerate() {
            let entry = match self.namespace(index) {
                Some(namespace) => *first_members.entry(namespace.text("name")).or_insert(position),
                None => position,
            };
            chosen.push(Chosen { position, index, entry });
        }
        chosen.sort_unstable_by_key(|tool| (tool.entry, tool.position));
        chosen
    }

    fn write_on_threads(&self, entries: &[&[Chosen]]) -> Entries {
        let mut all = Entries::default();
        for round in entries.chunks(ENTRIES_PER_ROUND) {
            let parts: Vec<_> = round.par_chunks(ENTRIES_PER_TASK).map(|task| self.write(task)).collect();
            for part in parts {
                all.text.extend(part.text);
                all.outcomes.extend(part.outcomes);
            }
        }
        all
    }

    fn write(&self, entries: &[&[Chosen]]) -> Entries {
        // Each step on the way to the list is one level, and so is the list.
        let layout = self.layout.deeper(self.converter.target().profile().wire.list.len() + 1);
        let (mut arena, mut written) = (Bump::new(), Entries::default());
        for tools in entries {
            arena.reset();
            if let Some(entry) = self.entry(&arena, tools, &mut written.outcomes) {
                entry.write(layout, &mut written.text);
                written.text.push(b',');
                layout.start_line(&mut written.text);
            }
        }
        written
    }

    /// One tool's declaration, or a namespace around those of its members. `None` where none of them is sent.
    fn entry<'a>(&'a self, arena: &'a Bump, tools: &[Chosen], outcomes: &mut Vec<Outcome>) -> Option<Json<'a>> {
        let mut declarations = bumpalo::collections::Vec::new_in(arena);
        let mut namespace = None;
        for &tool in tools {
            if let Some(declaration) = self.declare(arena, tool, outcomes) {
                declarations.push(declaration);
                namespace = namespace.or(self.namespace(tool.index));
            }
        }
        let declarations = declarations.into_bump_slice();
        let Some(namespace) = namespace else { return declarations.first().copied() };
        let namespace = namespace_changed::described(arena, namespace, self.converter.dialect());
        let refill = |field: &Member<'a>| match field.key {
            "tools" => field.with(Kind::Array(declarations).at(field.at)),
            _ => *field,
        };
        let fields: Vec<_> = namespace.members().iter().map(refill).collect();
        Some(Kind::object(arena, &fields).at(namespace.at))
    }

    /// Converts one tool, and gives its declaration if that belongs in the list.
    fn declare<'a>(&'a self, arena: &'a Bump, tool: Chosen, outcomes: &mut Vec<Outcome>) -> Option<Json<'a>> {
        let (converter, Chosen { position, index, .. }) = (self.converter, tool);
        if converter.catalog().tools()[index].kind() == ToolKind::Response {
            let conversion = Conversion::new(converter, index);
            outcomes.push(Outcome { position, usage: conversion.usage(), conversion });
            return None;
        }
        let converted = converter.convert_in(arena, index);
        let conversion = Conversion::outlined(converter, index, &converted);
        outcomes.push(Outcome { position, usage: converter.usage(&converted), conversion });
        converted.declaration
    }
}

/// Two parts of one request. A profile may put both inside the same object.
fn merged<'a>(arena: &'a Bump, one: Json<'a>, other: Json<'a>) -> Json<'a> {
    let mut members = one.members().to_vec();
    for member in other.members() {
        match members.iter_mut().find(|own| own.key == member.key && own.value.is_object()) {
            Some(own) => own.value = merged(arena, own.value, member.value),
            None => members.push(*member),
        }
    }
    Kind::object(arena, &members).at(one.at)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::ENTRIES_PER_ROUND;
    use crate::convert::{Converter, ExportOptions};
    use crate::load::Catalog;
    use crate::target::Target;

    fn function(number: usize) -> Value {
        let argument = if number % 7 == 6 { json!({"$ref": "#/nowhere"}) } else { json!({"const": "a,\n\0"}) };
        let schema = json!({"type": "object", "properties": {"a": argument}});
        json!({"type": "function", "name": format!("t{number}"), "parameters": schema})
    }

    #[test]
    fn a_request_of_several_rounds_is_the_text_of_its_declarations_in_their_order() {
        let count = 2 * ENTRIES_PER_ROUND + 5;
        let tools: Value = (0..count).map(function).collect();
        let catalog = Catalog::from_bytes("tools", tools.to_string().as_bytes()).unwrap();
        let converter = Converter::new(&catalog, &Target::named("gemini").unwrap());
        let backwards: Vec<_> = (0..count).rev().collect();
        let declarations: Value =
            backwards.iter().filter_map(|index| converter.convert(*index)?.declaration()).collect();
        let request = json!({"tools": [{"functionDeclarations": declarations}]});
        for (threads, compact) in [(1, true), (1, false), (3, true), (3, false)] {
            let tools = Some(backwards.clone());
            let options = ExportOptions { tools, skip_rejected: true, allow_over_limit: true, compact };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let export = pool.install(|| converter.export(&options)).unwrap();
            let expected = if compact { format!("{request}\n") } else { format!("{request:#}\n") };
            assert!(export.json == expected.as_bytes(), "{threads} threads, compact: {compact}");
            assert_eq!(export.left_out.len(), count / 7);
            assert!(
                export.written.iter().filter_map(|written| written.declaration()).collect::<Value>() == declarations
            );
        }
    }

    #[test]
    fn a_namespace_gathers_the_members_that_are_sent() {
        let namespace =
            |name, numbers: [usize; 2]| json!({"type": "namespace", "name": name, "tools": numbers.map(function)});
        let tools = json!([namespace("a", [6, 0]), function(1), namespace("b", [13, 20]), namespace("a", [2, 3])]);
        let catalog = Catalog::from_bytes("tools", json!({"tools": tools}).to_string().as_bytes()).unwrap();
        let options = ExportOptions { skip_rejected: true, ..ExportOptions::default() };
        let export = Converter::new(&catalog, &Target::named("openai-responses").unwrap()).export(&options).unwrap();
        let request: Value = serde_json::from_slice(&export.json).unwrap();
        let names = |list: &Value| list.as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect::<Value>();
        assert_eq!(names(&request["tools"]), json!(["a", "t1"]));
        assert_eq!(names(&request["tools"][0]["tools"]), json!(["t0", "t2", "t3"]));
        assert!(export.written.iter().map(|written| written.name()).eq(["t0", "t1", "t2", "t3"]));
    }
}
