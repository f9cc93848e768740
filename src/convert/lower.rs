//! The order in which rules meet each schema node, from the root down.
//!
//! Every rule keeps or widens what a node takes, or says that it narrows it. Where widening a child would
//! narrow its parent (`not`, `if`, `oneOf`), the parent gives way, so effects never need to be turned round.

use super::pass::{Mark, never};
use super::rules::keywords::CONSTRAINT_DESCRIBED;
use super::rules::nullable::is_only_null;
use super::{Effect, Pass};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Member};
use crate::schema::vocabulary::{COMBINATORS, CONDITION, CONTAINS, DEFINITIONS, LITERALS, UNEVALUATED};
use crate::schema::{Node, walk};
use crate::target::{Basis, Shape};

/// Where a schema stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Root,
    Items,
    /// `additionalProperties`, where every dialect takes a boolean.
    OtherKeys,
    /// A branch of `anyOf`, or what will be one beside null.
    Branch,
    Inner,
}

const STRUCTURE: Keywords = COMBINATORS.and(LITERALS).and(Keywords::of(&[Ref]));

impl<'a> Pass<'a> {
    /// `schema` in the target's dialect. A result of `false` is left for the parent to deal with.
    pub fn lower(&mut self, schema: Json<'a>, place: Place) -> Json<'a> {
        self.nested(schema, |pass| {
            let Some(node) = pass.open(schema, place) else { return schema };
            let open_references = pass.budget.open_references;
            let lowered = match pass.restructure(node, place) {
                Some(rewritten) => pass.lower(rewritten, place),
                None => pass.finish(node, place),
            };
            pass.budget.open_references = open_references;
            lowered
        })
    }

    /// The first rewrite of the node's form that applies. The result goes through the rules again.
    fn restructure(&mut self, node: Node<'a>, place: Place) -> Option<Json<'a>> {
        if place == Place::Root
            && let Some(rewritten) = self.restructure_root(node)
        {
            return Some(rewritten);
        }
        if !node.has_any(STRUCTURE) && node.get(Type).is_some_and(|name| !name.is_array()) {
            return self.give_up_on_negation(node);
        }
        if !node.get(Nullable).is_some_and(Json::is_true) {
            return self.rewrite(node, place);
        }
        // `nullable` lets null past every other keyword, so it steps aside while they are rewritten.
        match self.rewrite(node.without(Keywords::of(&[Nullable])), place) {
            Some(rewritten) => Some(self.or_null(rewritten)),
            None => self.nullable_beside_union(node),
        }
    }

    fn rewrite(&mut self, node: Node<'a>, place: Place) -> Option<Json<'a>> {
        self.direct_branch(node, place)
            .or_else(|| self.reference(node))
            .or_else(|| self.all_of(node))
            .or_else(|| self.give_up_on_negation(node))
            .or_else(|| self.one_of(node))
            .or_else(|| self.any_of(node, place))
            .or_else(|| self.const_as_enum(node))
            .or_else(|| self.type_list(node))
            .or_else(|| self.untyped(node, place))
            .or_else(|| self.literals(node))
    }

    fn finish(&mut self, mut node: Node<'a>, place: Place) -> Json<'a> {
        let (mark, before) = (self.mark(), node.json());
        self.keep_reference(&mut node, place);
        self.prepare_object(&mut node, place);
        self.keywords(&mut node, place);
        self.values(&mut node);
        self.complete_array(&mut node);
        if !self.lower_children(&mut node, place) {
            return never(node.at);
        }
        if node.has_any(UNEVALUATED) && self.changed_since(mark, before).is_some() {
            // Describing the lowered form would quote its descriptions again at every level.
            node.edit(|member| {
                Some(
                    before
                        .keyword_member(member.keyword)
                        .filter(|_| UNEVALUATED.has(member.keyword))
                        .map_or(member, |written| *written),
                )
            });
            self.describe_unevaluated(&mut node);
        }
        if self.has_new_form(before, node) {
            return self.lower(node.json(), place);
        }
        if place == Place::Root {
            self.finish_root(&mut node);
        }
        self.write_description(&mut node);
        node.json()
    }

    /// Whether lowering its children gave the node a form that the rules have not seen yet.
    fn has_new_form(&self, before: Json<'a>, node: Node<'a>) -> bool {
        let has_null_branch = |schema: Json| schema.list(AnyOf).iter().any(|branch| is_only_null(*branch));
        node.has_any(COMBINATORS)
            && ((before.has(OneOf) && !node.has(OneOf) && node.has(AnyOf))
                || (self.bars(Shape::NullType) && has_null_branch(node.json()) && !has_null_branch(before))
                || (node.has(AllOf) && self.objection_to_parts(node).is_some()))
    }

    /// `false` where nothing can fit the node any more.
    fn lower_children(&mut self, node: &mut Node<'a>, place: Place) -> bool {
        if !node.has_any(walk::HOLDS_SCHEMAS) {
            return true;
        }
        for &member in node.members().iter().filter(|member| walk::HOLDS_SCHEMAS.has(member.keyword)) {
            let fits = match member.keyword {
                keyword if !node.has(keyword) || (place == Place::Root && DEFINITIONS.has(keyword)) => true,
                Properties => self.lower_properties(node, member),
                AnyOf => self.lower_branches(node),
                OneOf => self.lower_exclusive_branches(node, member),
                Items => self.lower_items(node),
                Not => self.lower_unless_changed(node, member, Keywords::of(&[Not])),
                If => self.lower_unless_changed(node, member, CONDITION),
                Contains if node.has(MaxContains) => self.lower_unless_changed(node, member, CONTAINS),
                AdditionalProperties => self.lower_member(node, member, Place::OtherKeys),
                _ => self.lower_member(node, member, Place::Inner),
            };
            if !fits {
                return false;
            }
        }
        true
    }

    pub fn lower_member(&mut self, node: &mut Node<'a>, member: Member<'a>, place: Place) -> bool {
        let value = walk::map_children(self.arena, &member, |child| self.lower(child, place));
        if !value.is(member.value) {
            node.set(member.keyword, value);
        }
        let impossible = member.keyword == AllOf && value.items().iter().any(|part| part.is_false());
        !(impossible && self.bars(Shape::BooleanSchema))
    }

    /// Keeps a keyword that turns on its subschema's refusals only while that subschema keeps its meaning.
    fn lower_unless_changed(&mut self, node: &mut Node<'a>, member: Member<'a>, group: Keywords) -> bool {
        let (mark, before) = (self.mark(), *node);
        self.lower_member(node, member, Place::Inner);
        if let Some(basis) = self.changed_since(mark, member.value) {
            self.take_back(mark);
            *node = before;
            node.describe_all(group);
            self.note_on(&CONSTRAINT_DESCRIBED, member, Effect::Looser, basis);
        }
        true
    }

    /// Why `schema`, or something that it refers to, has changed its meaning since `mark`.
    pub fn changed_since(&mut self, mark: Mark, schema: Json<'a>) -> Option<&'a Basis> {
        if self.meaning_changed_since(mark) {
            let cause = self.notes_since(mark).iter().max_by_key(|note| note.effect);
            return Some(cause.map_or(Basis::NONE, |note| note.basis));
        }
        self.refers_to_changed(schema).then_some(Basis::NONE)
    }

    pub fn refers_to_changed(&mut self, schema: Json<'a>) -> bool {
        if self.references.is_empty() {
            return false;
        }
        if self.changed_targets.is_none() {
            // While this is empty the trial runs below follow no references, so each target is tried once.
            self.changed_targets = Some(Default::default());
            let (budget, enum_values) = (self.budget.clone(), self.enum_values);
            let mut targets: Vec<_> = self.references.links.iter().filter_map(|link| link.target.ok()).collect();
            targets.sort_unstable();
            targets.dedup();
            targets.retain(|at| {
                let mark = self.mark();
                self.references
                    .schema_at(*at)
                    .map(|target| self.lower(self.node(target).without(DEFINITIONS).json(), Place::Inner));
                let changed = self.meaning_changed_since(mark);
                self.take_back(mark);
                changed
            });
            (self.budget, self.enum_values) = (budget, enum_values);
            self.changed_targets = Some(targets.into_iter().collect());
        }
        let Some(changed) = self.changed_targets.as_ref().filter(|changed| !changed.is_empty()) else { return false };
        self.references.reachable(schema).iter().any(|(link, _)| link.target.is_ok_and(|at| changed.contains(&at)))
    }

    /// Writes what was set aside as `Page size\n\n{minimum: 1, multipleOf: 5}`.
    pub fn write_description(&self, node: &mut Node<'a>) {
        if !node.has(Keyword::Described) {
            return;
        }
        let described = || node.members().iter().filter(|member| member.keyword == Described);
        let said: Vec<_> = described().map(|member| format!("{}: {}", member.key, member.value)).collect();
        let at = described().next().map_or(node.at, |first| first.at);
        let text = match node.get(Description).and_then(Json::as_str).filter(|text| !text.is_empty()) {
            Some(before) => format!("{before}\n\n{{{}}}", said.join(", ")),
            None => format!("{{{}}}", said.join(", ")),
        };
        node.take(Described);
        if !self.bars_keyword(Description) {
            node.set(Description, Kind::String(self.text(&text)).made(at));
        }
    }
}
