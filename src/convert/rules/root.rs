//! The root schema, which most providers want as one plain object.

use super::keywords::{ANNOTATION_DESCRIBED, KEYWORD_REMOVED};
use super::objects::PROPERTY_DECLARED;
use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind};
use crate::schema::vocabulary::{COMBINATORS, LITERALS};
use crate::schema::{Node, Types};
use crate::target::Shape;

pub(crate) static ROOT_COMPLETED: Rule = Rule {
    id: "root-completed",
    label: "root typed",
    did: "the root now says `type: object`",
    what: "Gives the root `type: object`, and gives a tool without a schema an empty one.",
    why: "Providers ask for it, and a call's arguments are always an object, so the meaning stays.",
    example: Example::Input("anthropic", r#"{"properties":{"city":{"type":"string"}}}"#),
};

pub(crate) static NO_VALID_CALL: Rule = Rule {
    id: "no-valid-call",
    label: "no call fits",
    did: "no call can fit this schema: {}",
    what: "Rejects a tool whose root is not an object, or whose keywords contradict each other.",
    why: "A call's arguments are an object. Wrap another type in a property.",
    example: Example::Input("anthropic", r#"{"name":"shout","inputSchema":{"type":"string"}}"#),
};

const BASICS: Keywords = Keywords::of(&[Type, Properties, Required, Described]);

impl<'a> Pass<'a> {
    pub fn lower_root(&mut self, root: Json<'a>) -> Json<'a> {
        let lowered = self.lower(root, Place::Root);
        if lowered.is_false() {
            self.note(
                &NO_VALID_CALL,
                root.at,
                Effect::Rejected,
                self.profile.shape(Shape::BooleanSchema),
                "its keywords contradict each other",
            );
        }
        lowered
    }

    /// The result's origin is marked as made where a reference to the root would now mean something else.
    pub fn restructure_root(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let types = Types::declared(node.json());
        if !types.meets(Types::OBJECT) {
            let at = node.member(Type).map_or(node.at, |member| member.at);
            let basis = self.objects_to(Shape::RootNotObject, at)?;
            self.note(&NO_VALID_CALL, at, Effect::Rejected, basis, "arguments are always an object");
            return None;
        }
        if node.has(Ref) && !self.homes.is_unsettled {
            let lacks = [(Shape::RootUntyped, !node.has(Type)), (Shape::RootWithoutProperties, !node.has(Properties))];
            if let Some((shape, _)) = lacks.into_iter().find(|(shape, lacks)| *lacks && self.bars(*shape)) {
                return self.expand(node, self.profile.shape(shape)).map(|expanded| expanded.kind.made(node.at));
            }
        }
        if (types != Types::OBJECT || node.get(Type).is_some_and(Json::is_array))
            && let Some(basis) = self.objects_to(Shape::RootUntyped, node.at)
        {
            self.note(&ROOT_COMPLETED, node.member(Type).map_or(node.at, |member| member.at), Effect::None, basis, "");
            return Some(node.with(Type, self.type_names(Types::OBJECT, node.at)).json().kind.made(node.at));
        }
        if let Some(member) = node.members().iter().find(|member| COMBINATORS.has(member.keyword))
            && let Some(basis) = self.objects_to(Shape::RootUnion, member.at)
        {
            let node = node.without(Keywords::of(&[Nullable]));
            let merged =
                if node.has(AllOf) { self.merge_all_of(node, basis) } else { self.flatten(node, Types::OBJECT, basis) };
            return Some(merged.kind.made(node.at));
        }
        let member = *node.members().iter().find(|member| LITERALS.has(member.keyword) || member.keyword == Not)?;
        let basis = self.objects_to(Shape::RootCondition, member.at)?;
        let mut node = node;
        self.describe_constraint(&mut node, member, basis);
        Some(node.json())
    }

    pub fn finish_root(&mut self, node: &mut Node<'a>) {
        if !node.has(Properties)
            && let Some(basis) = self.objects_to(Shape::RootWithoutProperties, node.at)
        {
            node.set(Properties, Kind::Object(&[]).made(node.at));
            self.note(&PROPERTY_DECLARED, node.at, Effect::None, basis, "an empty `properties`");
        }
        for &member in node.members().iter().filter(|member| !BASICS.has(member.keyword)) {
            match self.objects_to(Shape::RootExtras, member.at).filter(|_| node.has(member.keyword)) {
                // The declaration moves it into the tool's own description.
                Some(basis) if member.keyword == Description => {
                    self.note_on(&ANNOTATION_DESCRIBED, member, Effect::None, basis)
                }
                Some(basis) if member.keyword == Nullable => {
                    node.take(Nullable);
                    self.note_on(&KEYWORD_REMOVED, member, Effect::None, basis);
                }
                Some(basis) => self.remove_keyword(node, member, basis, Place::Root),
                None => {}
            }
        }
        self.lower_definitions(node);
    }
}
