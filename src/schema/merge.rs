//! Says "both schemas at once" as one schema. What cannot be joined stays behind in an `allOf`.

use enumset::enum_set;
use rustc_hash::FxHashSet;

use super::vocabulary::{CONDITION, CONSTRAINTS, CONTAINS, LITERALS, UNEVALUATED};
use super::{BOUNDS, Bound, Builder, Node, Types, never};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Lookup, Member};

/// Keywords that together decide which schema a key answers to.
const KEYS: Keywords = enum_set!(Properties | PatternProperties | AdditionalProperties);
const POSITIONS: Keywords = enum_set!(PrefixItems | Items);

fn says_nothing(schema: Json<'_>) -> bool {
    schema.members().is_empty() && !schema.is_false()
}

/// The schema for keys that `node` does not list, if it restricts them.
fn other_keys<'a>(node: &Node<'a>) -> Option<Json<'a>> {
    node.get(AdditionalProperties).filter(|schema| !schema.is_unconstrained())
}

/// Whether the rules for keys in `one` would mean something else beside those in `other`.
fn keys_entangle(one: &Node<'_>, other: &Node<'_>) -> bool {
    let patterns_meet_names = one.has(PatternProperties) && other.has(Properties);
    if other_keys(one).is_some() && (other.has(PatternProperties) || patterns_meet_names) {
        return true;
    }
    one.has(PatternProperties) && other.has(PatternProperties)
}

/// The groups of keywords that both nodes have, and that one node cannot say twice.
fn kept_apart(outer: &Node<'_>, inner: &Node<'_>) -> Keywords {
    let mut apart = Keywords::empty();
    for group in [CONDITION, CONTAINS] {
        if outer.has_any(group) && inner.has_any(group) {
            apart |= group;
        }
    }
    if keys_entangle(outer, inner) || keys_entangle(inner, outer) {
        apart |= KEYS;
    }
    apart
}

/// The values that the node's `const` and `enum` both allow.
fn literals_of<'a>(node: &Node<'a>) -> Option<Vec<Json<'a>>> {
    let mut values = node.json().literals()?.to_vec();
    if node.has(Const)
        && let Some(list) = node.get(Enum)
    {
        values.retain(|value| list.items().iter().any(|listed| listed.equals(*value)));
    }
    Some(values)
}

impl<'a> Builder<'a> {
    /// Where annotations differ, those of `outer` win, but both descriptions are kept.
    pub fn merge(&mut self, outer: Json<'a>, inner: Json<'a>) -> Json<'a> {
        if outer.is_false() || inner.is_false() {
            return never(outer.at);
        }
        if says_nothing(inner) || outer.is(inner) {
            return outer;
        }
        if says_nothing(outer) {
            return inner;
        }
        if outer.is_nullable() || inner.is_nullable() {
            let takes_null = self.references.takes_null(outer) && self.references.takes_null(inner);
            let merged =
                self.merge(self.node(outer).without(Nullable).json(), self.node(inner).without(Nullable).json());
            return if takes_null { self.or_null(merged) } else { merged };
        }
        if !self.expansion.enter(outer.at) {
            return outer;
        }
        let merged = self.merge_nodes(self.node(outer), self.node(inner));
        self.expansion.leave();
        merged.unwrap_or(never(outer.at))
    }

    /// Merges what one of its keywords stood for into `node`, whose `nullable` and `unevaluated…` reach over that.
    pub fn merge_beside(&mut self, node: Node<'a>, inner: Json<'a>) -> Json<'a> {
        let is_nullable = node.json().is_nullable();
        let overarching = if is_nullable { UNEVALUATED | Nullable } else { UNEVALUATED };
        let set_aside_before = self.set_aside.len();
        let mut merged = self.merge(node.without(overarching).json(), inner);
        if node.has_any(UNEVALUATED) && !merged.is_false() {
            let mut own = node.only(UNEVALUATED - merged.keywords());
            let was_widened = self.set_aside[set_aside_before..].iter().any(|lost| !lost.value.is_unconstrained());
            if was_widened || merged.has_any(AllOf | Described) {
                self.set_unevaluated_aside(&mut own);
            }
            merged = self.object(&[merged.members(), own.members()].concat(), node.at);
        }
        if is_nullable { self.or_null(merged) } else { merged }
    }

    /// `None` where nothing fits both.
    fn merge_nodes(&mut self, mut outer: Node<'a>, mut inner: Node<'a>) -> Option<Json<'a>> {
        // Beside more keywords, `unevaluated…` would see more keys as evaluated.
        let evaluating = CONSTRAINTS - Type - Required;
        let inner_evaluates = inner.has_any(evaluating);
        if outer.has_any(evaluating) {
            self.set_unevaluated_aside(&mut inner);
        }
        if inner_evaluates {
            self.set_unevaluated_aside(&mut outer);
        }
        let apart = kept_apart(&outer, &inner);
        if apart.is_disjoint(KEYS) {
            self.merge_properties(&mut outer, &mut inner);
        }
        self.merge_positions(&mut outer, &mut inner);
        self.merge_literals(&mut outer, &mut inner)?;
        self.merge_members(outer, inner, apart)
    }

    fn merge_members(&mut self, outer: Node<'a>, inner: Node<'a>, apart: Keywords) -> Option<Json<'a>> {
        let mut members = outer.members().to_vec();
        let mut left_over = Vec::new();
        let ours = Lookup::new(outer.members());
        for &member in inner.members() {
            if apart.contains(member.keyword) {
                left_over.push(member);
                continue;
            }
            let Some(own) = ours.get(member.key).filter(|own| own.keyword == member.keyword) else {
                members.push(member);
                continue;
            };
            if own.value.equals(member.value) {
                continue;
            }
            match self.merge_values(member.keyword, own.value, member.value) {
                Some(value) if member.keyword == Type && value.is_false() => return None,
                Some(value) => {
                    let slot = members.iter_mut().find(|slot| slot.keyword == member.keyword)?;
                    slot.value = value;
                }
                None if member.keyword == Described => members.push(member),
                None if CONSTRAINTS.contains(member.keyword) => left_over.push(member),
                None => {}
            }
        }
        let mut merged = self.node(self.object(&members, outer.at));
        if let Some(first) = left_over.first() {
            let rest = self.object(&left_over, first.at);
            merged.set(AllOf, self.array(&[merged.json().list(AllOf), &[rest]].concat(), first.at));
        }
        Some(merged.json())
    }

    /// `None` where they have no value in common.
    fn merge_literals(&self, outer: &mut Node<'a>, inner: &mut Node<'a>) -> Option<()> {
        if !outer.has_any(LITERALS) || !inner.has_any(LITERALS) {
            return Some(());
        }
        let theirs: FxHashSet<_> = literals_of(inner)?.iter().map(|value| value.fingerprint()).collect();
        let mut common = literals_of(outer)?;
        common.retain(|value| theirs.contains(&value.fingerprint()));
        if common.is_empty() {
            return None;
        }
        if !outer.has(Const) {
            outer.set(Enum, self.array(&common, outer.at));
        }
        inner.remove(LITERALS);
        Some(())
    }

    /// A name that only one side lists still answers to the other side's `additionalProperties`.
    fn merge_properties(&mut self, outer: &mut Node<'a>, inner: &mut Node<'a>) {
        let (our_rest, their_rest) = (other_keys(outer), other_keys(inner));
        if our_rest.is_none() && their_rest.is_none() && !(outer.has(Properties) && inner.has(Properties)) {
            return;
        }
        let (ours, theirs) = (outer.json().properties(), inner.json().properties());
        for (rest, others) in [(our_rest, theirs), (their_rest, ours)] {
            if let Some(rest) = rest.filter(|rest| rest.is_object()) {
                self.expansion.add_copies(rest, others.len(), rest.at);
            }
        }
        let (in_ours, in_theirs) = (Lookup::new(ours), Lookup::new(theirs));
        let mut merged = Vec::new();
        for own in ours {
            let other = in_theirs.get(own.key).map(|other| other.value).or(their_rest);
            merged.push(self.merge_property(*own, other));
        }
        for other in theirs.iter().filter(|other| !in_ours.has(other.key)) {
            merged.push(self.merge_property(*other, our_rest));
        }
        if our_rest.is_some_and(Json::is_false) || their_rest.is_some_and(Json::is_false) {
            merged.retain(|property| !property.value.is_false());
        }
        if let Some(written) = outer.get(Properties) {
            outer.set(Properties, Kind::object(self.arena, &merged).at(written.at));
            inner.remove(Properties);
        } else if let Some(written) = inner.get(Properties) {
            inner.set(Properties, Kind::object(self.arena, &merged).at(written.at));
        }
    }

    fn merge_property(&mut self, property: Member<'a>, other: Option<Json<'a>>) -> Member<'a> {
        match other {
            Some(other) => property.with(self.merge(property.value, other)),
            None => property,
        }
    }

    fn merge_positions(&mut self, outer: &mut Node<'a>, inner: &mut Node<'a>) {
        if !outer.has_any(POSITIONS) || !inner.has_any(POSITIONS) {
            return;
        }
        let (ours, theirs) = (outer.json(), inner.json());
        let length = ours.list(PrefixItems).len().max(theirs.list(PrefixItems).len());
        if length == 0 {
            return;
        }
        for schema in [ours, theirs] {
            if let Some(rest) = schema.keyword(Items) {
                self.expansion.add_copies(rest, length - schema.list(PrefixItems).len(), rest.at);
            }
        }
        let items: Vec<_> = (0..length).map(|at| self.merge(ours.item_schema(at), theirs.item_schema(at))).collect();
        outer.set(PrefixItems, self.array(&items, outer.at));
        inner.remove(PrefixItems);
    }

    /// One value that says what both do; `None` where there is none, or where the outer annotation wins.
    fn merge_values(&mut self, keyword: Keyword, ours: Json<'a>, theirs: Json<'a>) -> Option<Json<'a>> {
        match keyword {
            Type => match Types::listed(ours) & Types::listed(theirs) {
                Types::NONE => Some(never(ours.at)),
                both if both == Types::listed(ours) => Some(ours),
                both => Some(self.type_names(both, ours.at)),
            },
            _ if BOUNDS.contains(keyword) => {
                let is_tighter = Bound::of(keyword, ours)?.implies(&Bound::of(keyword, theirs)?);
                Some(if is_tighter { ours } else { theirs })
            }
            MultipleOf => {
                let (our_step, their_step) = (ours.decimal()?, theirs.decimal()?);
                if our_step.is_multiple_of(&their_step)? {
                    Some(ours)
                } else if their_step.is_multiple_of(&our_step)? {
                    Some(theirs)
                } else {
                    None
                }
            }
            UniqueItems => Some(if ours.is_true() { ours } else { theirs }),
            Required => {
                let mut seen = FxHashSet::default();
                let mut names = [ours.items(), theirs.items()].concat();
                names.retain(|name| seen.insert(name.as_str()));
                Some(Kind::array(self.arena, &names).at(ours.at))
            }
            AllOf => Some(Kind::array(self.arena, &[ours.items(), theirs.items()].concat()).at(ours.at)),
            Items | AdditionalProperties | PropertyNames => Some(self.merge(ours, theirs)),
            AnyOf | OneOf => {
                let other = self.schema(keyword, theirs);
                self.expansion.add_copies(other, ours.items().len().saturating_sub(1), ours.at);
                let branches: Vec<_> = ours.items().iter().map(|branch| self.merge(*branch, other)).collect();
                Some(Kind::array(self.arena, &branches).at(ours.at))
            }
            Description => {
                let (first, second) = (ours.as_str()?, theirs.as_str()?);
                let joined =
                    if first.contains(second) { first } else { self.text([first, second].join("\n\n").trim_start()) };
                Some(Kind::String(joined).made(ours.at))
            }
            _ => None,
        }
    }
}
