//! Type lists, missing types, and `true` and `false` as schemas.

use super::{Example, FREE_FORM, Rule};
use crate::convert::lower::Place;
use crate::convert::pass::never;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Origin};
use crate::schema::vocabulary::{BY_TYPE, COMBINATORS, CONSTRAINTS, LITERALS};
use crate::schema::{Node, Types};
use crate::target::{Basis, Shape};

pub(crate) static TYPE_LIST_SPLIT: Rule = Rule {
    id: "type-list-split",
    label: "types split",
    did: "the same is now said with one type for each schema",
    what: "Rewrites a list of types as `nullable`, or as an `anyOf` in which each branch has its type's keywords.",
    why: "Google's message holds one type, and Anthropic's strict mode refuses an `enum` beside a list.",
    example: Example::Argument("gemini", r#"{"type":["string","integer"],"minimum":1}"#),
};

pub(crate) static TYPE_ADDED: Rule = Rule {
    id: "type-added",
    label: "type added",
    did: "the type was taken from {}",
    what: "Adds the type that a schema's other keywords imply. From an `enum` that is exact. \
           From `properties` or a bound it is `tighter`, since those let values of other types pass.",
    why: "Some targets need a type on every schema, or beside these keywords.",
    example: Example::Argument("gemini", r#"{"enum":["pass","fail"]}"#),
};

pub(crate) static ANY_VALUE_SPELLED: Rule = Rule {
    id: "any-value-spelled",
    label: "any value spelled out",
    did: "\"any value\" is now a union of types, which leaves out arrays inside arrays",
    what: "Writes \"any value\" as an `anyOf` of the types that the target can express.",
    why: "Every schema needs a type there, and so does every array's `items`, so the nesting has to stop.",
    example: Example::Argument("vertex", r#"{"description":"Any value"}"#),
};

pub(crate) static BOOLEAN_SCHEMA: Rule = Rule {
    id: "boolean-schema",
    label: "boolean rewritten",
    did: "{}",
    what: "Writes `true` as `{}`, and leaves out a property or branch that no value can fit.",
    why: "Some targets take only objects as schemas.",
    example: Example::Argument("gemini", "true"),
};

impl<'a> Pass<'a> {
    /// The node to work on; `None` for a boolean that stays.
    pub fn open(&mut self, schema: Json<'a>, place: Place) -> Option<Node<'a>> {
        if schema.is_object() {
            return Some(self.node(schema));
        }
        if schema.is_false() || place == Place::OtherKeys {
            return None;
        }
        let basis =
            self.objects_to(Shape::BooleanSchema, schema.at).or((place == Place::Root).then_some(Basis::NONE))?;
        self.note(&BOOLEAN_SCHEMA, schema.at, Effect::None, basis, "`true` is now `{}`");
        Some(Node::empty(self.arena, schema.at))
    }

    pub(super) fn note_impossible(&mut self, at: Origin, effect: Effect) {
        self.note(
            &BOOLEAN_SCHEMA,
            at,
            effect,
            self.profile.shape(Shape::BooleanSchema),
            "what no value can fit was left out",
        );
    }

    /// `not: {}` is how some generators write `false`.
    pub fn give_up_on_negation(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(Not).filter(|member| member.value.is_unconstrained() && self.bars_keyword(Not))?;
        self.note(
            &BOOLEAN_SCHEMA,
            member.at,
            Effect::None,
            self.profile.keyword(Not),
            "what no value can fit was left out",
        );
        Some(if node.json().is_nullable() { self.typed(Types::NULL, node.at) } else { never(node.at) })
    }

    pub fn type_list(&mut self, mut node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(Type).filter(|member| member.value.is_array())?;
        let with_enum =
            |pass: &mut Self| node.has(Enum).then(|| pass.objects_to(Shape::EnumWithTypeList, member.at)).flatten();
        let basis = self.objects_to(Shape::TypeList, member.at).or_else(|| with_enum(self))?;
        self.note_on(&TYPE_LIST_SPLIT, member, Effect::None, basis);
        let possible = Types::possible(node.json());
        let types: Vec<_> = Types::listed(member.value).each().filter(|one| one.meets(possible)).collect();
        match types[..] {
            [] => Some(never(node.at)),
            [only] => Some(self.narrowed(node, only, member.at).json()),
            [one, Types::NULL] if !self.bars_keyword(Nullable) => {
                let takes_null = self.evaluator().takes_null(node.json());
                let narrowed = self.narrowed(node, one, member.at).json();
                Some(if takes_null { self.or_null(narrowed) } else { narrowed })
            }
            _ => {
                let own = |one: Types| {
                    BY_TYPE
                        .iter()
                        .filter(|(_, types)| types.meets(one))
                        .fold(LITERALS, |all, (group, _)| all.and(*group))
                };
                let branches: Vec<_> = types
                    .iter()
                    .map(|&one| self.narrowed(node.only(own(one)), one, member.at).json().kind.made(member.at))
                    .collect();
                node.remove_all(own(Types::ALL).and(Keywords::of(&[Type])));
                let split = self.merge(node.json(), self.schema(AnyOf, self.array(&branches, member.at)));
                Some(split.kind.made(node.at))
            }
        }
    }

    /// `node` for one of its types, with the literals of that type.
    fn narrowed(&self, mut node: Node<'a>, one: Types, from: Origin) -> Node<'a> {
        node.set(Type, self.type_names(one, from));
        if let Some(list) = node.get(Enum) {
            let own: Vec<_> = list.items().iter().copied().filter(|value| one.meets(Types::of(*value))).collect();
            node.set(Enum, Kind::array(self.arena, &own).at(list.at));
        }
        if one == Types::NULL {
            node.remove_all(LITERALS);
        }
        node
    }

    pub fn untyped(&mut self, mut node: Node<'a>, place: Place) -> Option<Json<'a>> {
        if node.has_any(COMBINATORS.and(Keywords::of(&[Type, Ref]))) || place == Place::Root {
            return None;
        }
        if let Some(values) = node.json().literals() {
            let types = Types::of_all(values);
            let needs_quoting = types != Types::STRING && self.bars(Shape::NonStringEnum);
            let basis = self
                .objects_to(Shape::UntypedEnum, node.at)
                .or(needs_quoting.then(|| self.profile.shape(Shape::NonStringEnum)))?;
            let basis = Some(basis).filter(|_| !values.is_empty())?;
            self.note(&TYPE_ADDED, node.at, Effect::None, basis, "the listed values");
            return Some(node.with(Type, self.type_names(types, node.at)).json());
        }
        let implied =
            BY_TYPE.iter().filter(|(group, _)| node.has_any(*group)).fold(Types::NONE, |all, (_, types)| all | *types);
        let is_misplaced = node.has(Items)
            || node.has(PrefixItems)
            || !node.json().properties().is_empty()
            || node.json().required().next().is_some();
        let is_harmless =
            implied.is_empty() && (place == Place::OtherKeys || (place == Place::Items && !self.bars(Shape::Untyped)));
        let misplaced = is_misplaced.then(|| self.objects_to(Shape::MisplacedKeyword, node.at)).flatten();
        let basis = misplaced.or_else(|| (!is_harmless).then(|| self.objects_to(Shape::Untyped, node.at))?)?;
        if !implied.is_empty() {
            self.note(
                &TYPE_ADDED,
                node.at,
                Effect::Tighter,
                basis,
                "the keywords beside it, so values of other types no longer pass",
            );
            return Some(node.with(Type, self.type_names(implied, node.at)).json());
        }
        if self.bars(Shape::OpenObject) {
            self.note(&FREE_FORM, node.at, Effect::Rejected, basis, "any value");
            return None;
        }
        self.note(&ANY_VALUE_SPELLED, node.at, Effect::Tighter, basis, "");
        // What constrains every type has to go before the node stands for only the first.
        self.keywords(&mut node, place);
        for &member in node.members().iter().filter(|member| CONSTRAINTS.has(member.keyword)) {
            self.describe_constraint(&mut node, member, basis);
        }
        let at = node.at;
        let [string, number, boolean, object, array] =
            [Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::OBJECT, Types::ARRAY].map(|one| self.typed(one, at));
        let item = self.or_null(string);
        let array =
            self.node(array).with(Items, self.schema(AnyOf, self.array(&[item, number, boolean, object], at))).json();
        node.set(Type, self.type_names(Types::STRING, at));
        let first = self.or_null(node.json().kind.made(at));
        Some(self.schema(AnyOf, self.array(&[first, number, boolean, object, array], at)))
    }
}
