//! Steps that follow references, or remove what none leads to.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use crate::client::Passage;
use crate::client::rules::client_expands;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member, Origin};
use crate::rule::Effect;
use crate::schema::vocabulary::{CONSTRAINTS, SECTIONS};
use crate::schema::{Growth, References, walk};
use crate::target::Inlining;

struct Inliner<'p, 'a> {
    passage: &'p mut Passage<'a>,
    inlining: &'p Inlining,
    references: References<'a>,
    /// The targets that are being written out around the current node.
    open: Vec<Origin>,
}

pub(super) fn inline<'a>(passage: &mut Passage<'a>, inlining: &Inlining) {
    let Some(root) = passage.schema.filter(|_| passage.tool.prepared.normal.uses.contains(Ref)) else { return };
    let references = References::new(root);
    if let Some(start) = &inlining.only_with
        && !references.links().iter().any(|link| link.text().starts_with(start))
    {
        return;
    }
    let mut inliner = Inliner { passage, inlining, references, open: Vec::new() };
    let inlined = inliner.schema(root, 0);
    passage.schema = Some(inlined);
    if let Some((_, at)) = passage.build.expansion.stopped {
        let did = "writes these references out past the limits on expansion, so what it sends was not worked out";
        passage.note(&client_expands::RULE, at, Effect::Rejected, did);
        passage.has_ended = true;
    }
}

impl<'a> Inliner<'_, 'a> {
    fn schema(&mut self, schema: Json<'a>, depth: usize) -> Json<'a> {
        if let Some((reference, target)) = self.followed(schema) {
            let expansion = &mut self.passage.build.expansion;
            let is_affordable = expansion.allows(Growth::Depth, depth, reference.at)
                && expansion.allows(Growth::References, self.open.len(), reference.at)
                && (expansion.expanded.insert(target.at) || expansion.add_copies(target, 1, reference.at));
            if !is_affordable {
                return schema;
            }
            let merged = self.merged(schema, reference, target, depth == 0);
            self.open.push(target.at);
            let inlined = self.schema(merged, depth);
            self.open.pop();
            return inlined;
        }
        if self.inlining.root_only {
            return schema;
        }
        // Definitions that are about to go would only cost work.
        let skipped = self.inlining.only_with.is_none()
            && self.inlining.follows.iter().any(|start| "#/$defs/".starts_with(start.as_str()));
        walk::map_schema(self.passage.build.arena, schema, |keyword, child| match keyword {
            Definitions => child,
            Defs if skipped => child,
            _ => self.schema(child, depth + 1),
        })
    }

    /// The schema's reference with its target, unless that is recursion.
    fn followed(&self, schema: Json<'a>) -> Option<(Member<'a>, Json<'a>)> {
        let reference = *schema.keyword_member(Ref)?;
        let text = reference.value.as_str()?;
        let follows = |start: &String| match text.strip_prefix(start.as_str()) {
            Some(rest) => !start.ends_with('/') || !rest.contains('/'),
            None => false,
        };
        let target = self.references.target(reference.value)?;
        (self.inlining.follows.iter().any(follows) && !self.open.contains(&target.at)).then_some((reference, target))
    }

    fn merged(&mut self, schema: Json<'a>, reference: Member<'a>, target: Json<'a>, is_root: bool) -> Json<'a> {
        self.passage.rewrites(reference.at, "writes this reference out");
        if !target.is_object() {
            return target;
        }
        let build = &self.passage.build;
        let mut definition = build.node(target);
        if reference.value.as_str() == Some("#") {
            // By then the root holds the tool's description.
            let text = Kind::String(self.passage.description.unwrap_or_default()).made(reference.at);
            definition = definition.without(SECTIONS).with(Description, text);
        }
        let own = build.node(schema).without(Ref);
        let (winner, loser) = if self.inlining.loses_neighbours { (definition, own) } else { (own, definition) };
        let mut members = winner.members().to_vec();
        for &member in loser.members() {
            match winner.json().get(member.key) {
                Some(value) if value.equals(member.value) => {}
                None if is_root || !self.inlining.loses_neighbours => members.push(member),
                // A description of the place says more than the definition's.
                Some(_) if !self.inlining.loses_neighbours && !CONSTRAINTS.contains(member.keyword) => {}
                _ => self.passage.note_removal(loser.json(), member),
            }
        }
        Kind::object(self.passage.build.arena, &members).made(schema.at)
    }
}

pub(super) fn remove_unused(passage: &mut Passage<'_>) {
    passage.edit_root(|passage, root| {
        if !root.has_any(SECTIONS) {
            return;
        }
        let references = References::new(root.json());
        let mut used = FxHashSet::default();
        let mut waiting = vec![root.without(SECTIONS).json()];
        while let Some(schema) = waiting.pop() {
            walk::each_schema(schema, &mut |node| {
                let Some(link) = node.keyword(Ref).and_then(|reference| references.link(reference)) else { return };
                let mut steps = crate::json::pointer_steps(link.text());
                let section = steps.next().and_then(|key| root.json().get(&key));
                let definition = section.zip(steps.next()).and_then(|(section, name)| section.get(&name));
                if let Some(definition) = definition.or(references.target_of(node))
                    && used.insert(definition.at)
                {
                    waiting.push(definition);
                }
            });
        }
        for section in root.json().among(SECTIONS) {
            let (kept, unused): (Vec<Member>, Vec<Member>) =
                section.value.members().iter().partition(|one| used.contains(&one.value.at));
            for definition in unused {
                passage.rewrites(definition.at, "removes this definition, which nothing refers to");
            }
            if kept.is_empty() {
                root.remove(section.keyword);
            } else {
                root.set(section.keyword, Kind::object(passage.build.arena, &kept).at(section.value.at));
            }
        }
    });
}

/// A schema that is small as written, and huge once written out.
pub(in crate::client) fn doubling_definitions() -> Value {
    let next = |level: usize| json!({"$ref": format!("#/$defs/D{}", level + 1)});
    let mut definitions: Map<_, _> = (0..16)
        .map(|level| {
            (format!("D{level}"), json!({"type": "object", "properties": {"a": next(level), "b": next(level)}}))
        })
        .collect();
    definitions.insert("D16".to_owned(), json!({"type": "string"}));
    json!({"type": "object", "properties": {"value": next(0)}, "$defs": definitions})
}
