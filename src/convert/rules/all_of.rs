//! `allOf`, merged where the target cannot take it as it stands.

use super::keywords::CONSTRAINT_DESCRIBED;
use super::{Example, Rule};
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords};
use crate::schema::vocabulary::{COMBINATORS, CONSTRAINTS, LITERALS, OBJECT};
use crate::schema::{Node, Types};
use crate::target::{Basis, Shape};

pub(crate) static ALL_OF_MERGED: Rule = Rule {
    id: "all-of-merged",
    label: "merged",
    did: "the members of `allOf` were merged into one schema",
    what: "Merges the members of `allOf`: the stricter bound, the common types, all properties. \
           What one schema cannot say twice, such as two patterns, is described.",
    why: "Many targets lack `allOf`, and where objects must be closed, each member would shut out the others' properties.",
    example: Example::Argument("gemini", r#"{"allOf":[{"type":"integer","minimum":1},{"maximum":9}]}"#),
};

impl<'a> Pass<'a> {
    pub fn all_of(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(AllOf)?;
        let basis = self.objects_to_keyword(member).or_else(|| self.objection_to_parts(node))?;
        Some(self.merge_all_of(node, basis))
    }

    /// A target may take `allOf` and still object to members that lean on each other.
    pub fn objection_to_parts(&self, node: Node<'a>) -> Option<&'a Basis> {
        let parts = node.json().list(AllOf);
        let is_wrapper = parts.len() == 1 && !node.has_any(CONSTRAINTS.without(Keywords::of(&[AllOf])));
        let followed = || {
            parts.iter().map(|part| self.references.follow(*part)).chain([node.without(Keywords::of(&[AllOf])).json()])
        };
        let is_untyped =
            |part: &Json| !part.keywords().meets(COMBINATORS.and(LITERALS).and(Keywords::of(&[Type, Ref])));
        let is_involved = |part: Json| {
            part.keywords().meets(OBJECT.and(COMBINATORS).and(Keywords::of(&[Ref])))
                || Types::declared(part) == Types::OBJECT
        };
        let shapes = [
            (Shape::Untyped, parts.iter().any(is_untyped)),
            (Shape::MisplacedKeyword, parts.iter().any(is_untyped)),
            (Shape::OpenObject, !is_wrapper && followed().any(is_involved)),
        ];
        shapes
            .into_iter()
            .find(|(shape, found)| *found && self.bars(*shape))
            .map(|(shape, _)| self.profile.shape(shape))
    }

    pub fn merge_all_of(&mut self, node: Node<'a>, basis: &'a Basis) -> Json<'a> {
        let Some(member) = node.member(AllOf) else { return node.json() };
        self.note_on(&ALL_OF_MERGED, member, Effect::None, basis);
        let mut merged = node.without(Keywords::of(&[AllOf])).json();
        // One reference with only annotations around it can stay a reference.
        let is_wrapper = member.value.items().len() == 1 && merged.is_unconstrained();
        let mut parts = Vec::new();
        member.value.items().iter().for_each(|part| self.gather_parts(*part, is_wrapper, 0, &mut parts));
        if !is_wrapper && let Some(reference) = merged.keyword(Ref) {
            self.gather_parts(self.schema(Ref, reference), false, 0, &mut parts);
            merged = self.node(merged).without(Keywords::of(&[Ref])).json();
        }
        // Pairing the parts off keeps a long list from being copied once for each of them.
        while parts.len() > 1 {
            parts = parts.chunks(2).map(|pair| if let [a, b] = *pair { self.merge(a, b) } else { pair[0] }).collect();
        }
        merged = parts.first().map_or(merged, |whole| self.merge_beside(self.node(merged), *whole));
        let mut result = self.node(merged);
        if let Some(left_over) = result.member(AllOf) {
            result.describe(AllOf);
            self.note(&CONSTRAINT_DESCRIBED, left_over.at, Effect::Looser, basis, AllOf.name());
            return result.json();
        }
        merged
    }

    fn gather_parts(&mut self, part: Json<'a>, keeps_references: bool, depth: usize, parts: &mut Vec<Json<'a>>) {
        let part = if keeps_references && !part.has(AllOf) { part } else { self.expanded(part) };
        let inner = part.list(AllOf);
        if inner.is_empty() || !self.within(crate::convert::budget::Bound::Depth, depth, part.at) {
            return parts.push(part);
        }
        if part.is_nullable() || part.keywords().meets(crate::schema::vocabulary::UNEVALUATED) {
            let whole = self.nested(part, |pass| {
                pass.merge_all_of(pass.node(part).without(Keywords::of(&[Nullable])), Basis::NONE)
            });
            return parts.push(if part.is_nullable() { self.or_null(whole) } else { whole });
        }
        parts.push(self.node(part).without(Keywords::of(&[AllOf])).json());
        inner.iter().for_each(|inner| self.gather_parts(*inner, false, depth + 1, parts));
    }
}
