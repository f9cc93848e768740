//! Arrays: missing `items`, tuples, and items that nothing fits.

use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member};
use crate::schema::vocabulary::IN_PLACE;
use crate::schema::{Node, Types};
use crate::target::{Basis, Shape};

pub(crate) static ITEMS_ADDED: Rule = Rule {
    id: "items-added",
    label: "items added",
    did: "`items` now says that any item will do",
    what: "Adds `items: {}` to an array that has none.",
    why: "Several providers refuse an array without `items`. Guessing a type for them would rule out valid calls.",
    example: Example::Argument("openai", r#"{"type":"array"}"#),
};

pub(crate) static TUPLE_WIDENED: Rule = Rule {
    id: "tuple-widened",
    label: "tuple widened",
    did: "every position now takes what any of them did{}",
    what: "Rewrites `prefixItems` as `items` that take what any position took, and describes the order. \
           It is exact where all positions are alike.",
    why: "The target has one schema for all items.",
    example: Example::Argument(
        "gemini",
        r#"{"type":"array","prefixItems":[{"type":"string"},{"type":"number"}],"items":false}"#,
    ),
};

impl<'a> Pass<'a> {
    pub fn complete_array(&mut self, node: &mut Node<'a>) {
        if node.has(Items) || !node.get(Type).is_some_and(|names| Types::listed(names).meets(Types::ARRAY)) {
            return;
        }
        if let Some(basis) = self.objects_to(Shape::ArrayWithoutItems, node.at) {
            // With `items`, no item is left unevaluated.
            let rest = self.unevaluated_items(*node);
            self.note(
                &ITEMS_ADDED,
                node.at,
                Effect::Looser.when(self.uses.has(UnevaluatedItems) && rest.is_none()),
                basis,
                "",
            );
            node.set(Items, rest.unwrap_or(Kind::Object(&[]).made(node.at)));
        }
    }

    /// The schema in `unevaluatedItems`, where it means the same as `items` would.
    fn unevaluated_items(&self, node: Node<'a>) -> Option<Json<'a>> {
        node.get(UnevaluatedItems).filter(|_| !node.has_any(IN_PLACE.and(Keywords::of(&[Ref, Contains]))))
    }

    pub(super) fn widen_tuple(&mut self, node: &mut Node<'a>, tuple: Member<'a>, basis: &'a Basis) {
        if !node.has(Items) {
            match self.unevaluated_items(*node).and_then(|_| node.take(UnevaluatedItems)) {
                Some(rest) => node.set(Items, rest.value),
                None => self.describe_unevaluated(node),
            }
        }
        let most = node.get(MaxItems).or(node.json().get(MaxItems.name())).and_then(Json::count).unwrap_or(usize::MAX);
        let positions = tuple.value.items();
        let positions = &positions[..positions.iter().take(most).take_while(|item| !item.is_false()).count()];
        let rest = node.get(Items).unwrap_or(Kind::Object(&[]).made(tuple.at));
        let is_bounded = rest.is_false() || positions.len() < tuple.value.items().len() || most <= positions.len();
        // An open tail would leave no type at all. Strict modes cannot say that, and nobody means it.
        let drops_tail = !is_bounded && rest.is_unconstrained() && self.bars(Shape::Untyped);
        let choices = if is_bounded || drops_tail { positions.to_vec() } else { [positions, &[rest]].concat() };
        let is_uniform = choices.iter().all(|choice| choice.equals(choices[0]));
        let items = match choices.iter().find(|choice| choice.is_unconstrained()) {
            Some(anything) => *anything,
            None => self.union_of(&choices, tuple.at),
        };
        let mut effect = Effect::Looser.when(!is_uniform).and(Effect::Tighter.when(drops_tail));
        node.replace(tuple, Items, items);
        if !is_uniform {
            node.remark(tuple);
        }
        if is_bounded && most > positions.len() {
            effect = effect.and(self.bound_length(node, positions.len(), tuple));
        }
        self.note(
            &TUPLE_WIDENED,
            tuple.at,
            effect,
            basis,
            if is_uniform { "" } else { ", and the description gives their order" },
        );
    }

    fn bound_length(&mut self, node: &mut Node<'a>, most: usize, cause: Member<'a>) -> Effect {
        node.set(MaxItems, Kind::number(self.arena, most).made(cause.at));
        if !self.bars_keyword(MaxItems) {
            return Effect::None;
        }
        node.describe(MaxItems);
        Effect::Looser
    }

    pub fn lower_items(&mut self, node: &mut Node<'a>) -> bool {
        let Some(items) = node.member(Items) else { return true };
        self.lower_member(node, items, Place::Items);
        if node.get(Items).is_some_and(Json::is_false) && self.bars(Shape::BooleanSchema) {
            let most =
                node.json().list(PrefixItems).len().min(node.get(MaxItems).and_then(Json::count).unwrap_or(usize::MAX));
            let effect = self.bound_length(node, most, items);
            self.note_impossible(items.at, effect);
            // No item is ever checked against it.
            node.set(Items, self.typed(Types::STRING, items.at));
        }
        true
    }
}
