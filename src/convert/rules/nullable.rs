//! The ways to say "or null", and moving between them.

use super::{Example, Rule};
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, IN_PLACE};
use crate::schema::{Node, Types};
use crate::target::{Measure, Shape};

pub(crate) static NULLABLE_REWRITTEN: Rule = Rule {
    id: "nullable-rewritten",
    label: "null respelled",
    did: "\"or null\" is now said in the way that it takes",
    what: "Moves between OpenAPI's `nullable: true`, a type list with `null`, and a `null` branch.",
    why: "Each dialect takes only some of the three.",
    example: Example::Argument("openai-strict", r#"{"type":"string","nullable":true}"#),
};

pub(crate) fn is_only_null(schema: Json<'_>) -> bool {
    Types::possible(schema) == Types::NULL && !schema.keywords().meets(IN_PLACE.and(Keywords::of(&[Ref])))
}

impl<'a> Pass<'a> {
    pub(super) fn rewrite_nullable(&mut self, schema: Json<'a>) -> Json<'a> {
        let Some(&member) = schema.keyword_member(Nullable) else { return schema };
        let Some(basis) = self.objects_to_keyword(member) else { return schema };
        self.note_on(&NULLABLE_REWRITTEN, member, Effect::None, basis);
        let bare = self.node(schema).without(Keywords::of(&[Nullable])).json();
        if member.value.is_true() { self.or_null(bare) } else { bare }
    }

    /// `schema`, or null.
    pub fn or_null(&mut self, schema: Json<'a>) -> Json<'a> {
        let mut node = self.node(schema);
        let (null, at) = (self.typed(Types::NULL, schema.at), schema.at);
        let branches = schema.list(AnyOf);
        let is_bare_union = !branches.is_empty() && !node.has_any(CONSTRAINTS.without(Keywords::of(&[AnyOf])));
        if schema.is_false() {
            return null;
        } else if schema.is_true() || (schema.is_unconstrained() && !self.bars(Shape::TypeList)) {
            return schema;
        } else if !self.bars_keyword(Nullable) {
            match branches {
                [first, rest @ ..] if is_bare_union && self.bars(Shape::UnionAnnotations) => {
                    let first = self.or_null(*first);
                    node.set(AnyOf, self.array(&[&[first], rest].concat(), at));
                }
                _ => {
                    // A description that is written later comes last, so one that is last stays so.
                    let last = node.members().last().filter(|member| member.keyword == Description);
                    last.inspect(|_| node.remove_all(Keywords::of(&[Description])));
                    node.set(Nullable, Kind::Bool(true).made(at));
                    last.inspect(|description| node.push(**description));
                }
            }
        } else if is_bare_union {
            if !branches.iter().any(|branch| is_only_null(*branch)) {
                node.set(AnyOf, self.array(&[branches, &[null]].concat(), at));
            }
        } else if node.has_any(IN_PLACE.and(Keywords::of(&[Ref, Const])))
            || self.bars(Shape::TypeList)
            || (node.has(Enum) && !self.has_room_for_enum_value())
        {
            let inner = node.only(CONSTRAINTS.and(Keywords::of(&[Format])).without(DEFINITIONS));
            node.remove_all(inner.keywords());
            node.set(AnyOf, self.array(&[Kind::Object(inner.members()).made(at), null], at));
        } else {
            if let Some(types) = node.get(Type).map(Types::listed).filter(|types| !types.meets(Types::NULL)) {
                node.set(Type, self.type_names(types | Types::NULL, at));
            }
            if let Some(list) = node.get(Enum).filter(|list| !list.items().iter().any(|member| member.is_null())) {
                node.set(Enum, self.array(&[list.items(), &[Kind::Null.made(at)]].concat(), list.at));
            }
        }
        node.json()
    }

    /// Counts one more member against the provider's limit on enum values, if that leaves room.
    fn has_room_for_enum_value(&mut self) -> bool {
        let has_room = self.profile.passed(Measure::EnumValues, self.enum_values + 1).is_none();
        self.enum_values += usize::from(has_room);
        has_room
    }

    /// Where nothing may stand beside `anyOf`, `nullable` moves into a branch.
    pub fn nullable_beside_union(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(Nullable).filter(|_| node.has(AnyOf) && self.bars(Shape::UnionAnnotations))?;
        self.note_on(&NULLABLE_REWRITTEN, member, Effect::None, self.profile.shape(Shape::UnionAnnotations));
        Some(self.or_null(node.without(Keywords::of(&[Nullable])).json()))
    }

    /// Turns a union's `null` branch into `nullable`.
    pub(super) fn null_branch_as_nullable(&mut self, mut node: Node<'a>) -> Option<Json<'a>> {
        let union = node.member(AnyOf)?;
        let null = union.value.items().iter().find(|branch| is_only_null(**branch))?;
        let others: Vec<_> = union.value.items().iter().copied().filter(|branch| !is_only_null(*branch)).collect();
        others.first()?;
        let crowded = self.profile.shape(Shape::UnionAnnotations);
        let basis = if node.members().len() > 1 && self.must_change(crowded) {
            crowded
        } else {
            self.objects_to(Shape::NullType, null.at)?
        };
        self.note_on(&NULLABLE_REWRITTEN, union, Effect::None, basis);
        let takes_null = self.evaluator().takes_null(node.json());
        let rest = if let [only] = others[..] {
            self.merge(node.without(Keywords::of(&[AnyOf])).json(), only)
        } else {
            node.set(AnyOf, Kind::array(self.arena, &others).at(union.value.at));
            node.json()
        };
        Some(if takes_null { self.or_null(rest) } else { rest })
    }
}
