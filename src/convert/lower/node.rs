//! The stages that each schema goes through, from the root down.

use enumset::enum_set;

use super::Lowering;
use crate::convert::rules::{
    all_of_merged, boolean_schema, claims_conflict, constraint_described, no_valid_call, nullable_rewritten,
};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind};
use crate::schema::vocabulary::{COMBINATORS, UNEVALUATED};
use crate::schema::{Node, Place, Shape, Types, never};

/// One round may follow each of the longest chain of references. Only rules that undo each other need more.
const MOST_ROUNDS: usize = 200;

/// Keywords that a rule looks at only where a claim is about them.
const INERT: Keywords = enum_set!(Type | Description | Title | DefaultValue | Examples);

/// What became of a node in one round.
enum Round<'a> {
    Finished(Json<'a>),
    /// It has a form that the rules have not seen yet.
    Again(Json<'a>),
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_document(&mut self, mut root: Json<'a>) -> Json<'a> {
        for rule in &self.stages.document {
            if !self.uses.is_disjoint(rule.keywords) {
                root = (rule.apply)(self, root);
            }
        }
        let lowered = self.lower(root, self.root_place());
        if lowered.is_false() {
            no_valid_call::reject(self, root.at, "its keywords contradict each other");
        }
        lowered
    }

    /// `schema` in the target's dialect. A result of `false` is left for the parent to deal with.
    pub fn lower(&mut self, schema: Json<'a>, place: Place) -> Json<'a> {
        if (place != Place::Root && self.is_plain_scalar(schema)) || !self.build.expansion.enter(schema.at) {
            return schema;
        }
        let open_references = self.build.expansion.open_references;
        let lowered = self.go_round(schema, place);
        self.build.expansion.open_references = open_references;
        self.build.expansion.leave();
        lowered
    }

    /// Most schemas are a string, a number or a boolean with a description.
    fn is_plain_scalar(&self, schema: Json<'a>) -> bool {
        let harmless = INERT - self.dialect.noticed_keywords - self.dialect.stripped_keywords;
        let mut is_scalar = false;
        for member in schema.members() {
            if !harmless.contains(member.keyword) || member.value.is_object() {
                return false;
            }
            if let (Type, Kind::String(name)) = (member.keyword, member.value.kind) {
                is_scalar =
                    Types::named(name).is_some_and(|kind| kind.meets(Types::STRING | Types::NUMBER | Types::BOOLEAN));
            }
        }
        is_scalar
    }

    fn go_round(&mut self, mut schema: Json<'a>, place: Place) -> Json<'a> {
        for _ in 0..MOST_ROUNDS {
            let Some(node) = boolean_schema::open(self, schema, place) else { return schema };
            let round = match self.restructure(node, place) {
                Some(rewritten) => Round::Again(rewritten),
                None => self.finish_node(node, place),
            };
            match round {
                Round::Again(next) if !self.build.expansion.is_stopped() => schema = next,
                Round::Again(last) | Round::Finished(last) => return last,
            }
        }
        claims_conflict::stop_endless(self, schema.at);
        schema
    }

    /// The first rewrite of the node's form that applies.
    fn restructure(&mut self, node: Node<'a>, place: Place) -> Option<Json<'a>> {
        if place == Place::Root && no_valid_call::root_type_fits(self, node) {
            let stages = self.stages;
            if let Some(rewritten) = stages.root.iter().find_map(|rule| rule(self, node)) {
                // A reference to the root would now mean something else.
                return Some(rewritten.kind.made(node.at));
            }
        }
        if !node.get(Nullable).is_some_and(Json::is_true) {
            return self.rewrite_form(node, place);
        }
        // `nullable` lets null past every other keyword, so it steps aside while they are rewritten.
        match self.rewrite_form(node.without(Nullable), place) {
            Some(rewritten) => Some(self.build.or_null(rewritten)),
            None => nullable_rewritten::move_into_branch(self, node),
        }
    }

    fn rewrite_form(&mut self, node: Node<'a>, place: Place) -> Option<Json<'a>> {
        let stages = self.stages;
        // A list of types, or none, is what rules about the type look for.
        let has_one_type = node.get(Type).is_some_and(|names| !names.is_array());
        let present = if has_one_type { node.keywords() - Type } else { node.keywords() | Type };
        let mut applying = stages.form.iter().filter(|rule| !present.is_disjoint(rule.keywords));
        applying.find_map(|rule| (rule.apply)(self, node, place))
    }

    pub fn prepare_node(&mut self, node: &mut Node<'a>, place: Place) {
        for rule in &self.stages.prepare {
            rule(self, node, place);
        }
    }

    fn finish_node(&mut self, mut node: Node<'a>, place: Place) -> Round<'a> {
        let (checkpoint, before) = (self.notes.checkpoint(), node);
        self.prepare_node(&mut node, place);
        self.lower_keywords(&mut node, place);
        self.lower_misread_annotations(&mut node, place);
        self.lower_values(&mut node, place);
        for rule in &self.stages.complete {
            rule(self, &mut node, place);
        }
        if self.lower_children(&mut node, place).is_err() {
            return Round::Finished(never(node.at));
        }
        // Merging inside a branch can bring an annotation up to it.
        self.lower_repeated_annotations(&mut node, place);
        if node.has_any(UNEVALUATED) && self.changed_since(checkpoint, before.json()).is_some() {
            // Describing the lowered form would quote its descriptions again at every level.
            for written in before.json().among(UNEVALUATED & node.keywords()) {
                node.set(written.keyword, written.value);
            }
            constraint_described::describe_unevaluated(self, &mut node);
        }
        if self.has_new_form(before, node) {
            return Round::Again(node.json());
        }
        if place == Place::Root {
            self.lower_root_extras(&mut node);
            self.under(self.dialect.in_items(), |this| this.lower_definitions(&mut node));
        }
        for rule in &self.stages.finish {
            rule(self, &mut node, place);
        }
        self.write_description(&mut node);
        Round::Finished(node.json())
    }

    /// Whether lowering its children gave the node a form that the rules have not seen yet.
    fn has_new_form(&self, before: Node<'a>, node: Node<'a>) -> bool {
        if !node.has_any(COMBINATORS) {
            return false;
        }
        let has_null_branch = |node: Node| node.json().list(AnyOf).iter().any(|branch| branch.is_only_null());
        let became_any_of = before.has(OneOf) && !node.has(OneOf) && node.has(AnyOf);
        let gained_null = self.dialect.bars(Shape::NullType) && has_null_branch(node) && !has_null_branch(before);
        became_any_of || gained_null || all_of_merged::objection_to_parts(self, node).is_some()
    }

    /// Writes what was set aside as `Page size\n\n{minimum: 1, multipleOf: 5}`.
    pub fn write_description(&self, node: &mut Node<'a>) {
        let Some(first) = node.member(Described) else { return };
        let mut text = bumpalo::collections::String::new_in(self.build.arena);
        let before = node.get(Description).and_then(Json::as_str).unwrap_or_default();
        text.push_str(before);
        let mut lead = if before.is_empty() { "{" } else { "\n\n{" };
        for one in node.json().among(Described.into()) {
            text.extend([lead, one.key, ": ", &one.value.to_string()]);
            lead = ", ";
        }
        text.push('}');
        node.remove(Described);
        if !self.dialect.bars_keyword(Description) {
            node.set(Description, Kind::String(text.into_bump_str()).made(first.at));
        }
    }
}
