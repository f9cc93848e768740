//! A union as one schema: at the root, and on targets that have no unions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nullable::is_only_null;
use super::{Example, Rule};
use crate::convert::budget::Bound;
use crate::convert::pass::never;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Lookup, Member, Origin};
use crate::schema::vocabulary::{CONSTRAINTS, LITERALS, UNIONS};
use crate::schema::{Node, Types};
use crate::target::Basis;

const BY_ID_OR_NAME: &str = r#"{"type":"object","anyOf":[{"properties":{"id":{"type":"integer"}},"required":["id"]},{"properties":{"name":{"type":"string"}},"required":["name"]}]}"#;

pub(crate) static UNION_MERGED: Rule = Rule {
    id: "union-merged",
    label: "union merged",
    did: "the branches were merged into one schema{}",
    what: "Merges a union into one schema. No branch's argument is lost, an argument that branches define differently \
           becomes a union of those, and `required` is what every branch needs. The choice between branches is described.",
    why: "Most providers refuse a union at the root, and some refuse one anywhere.",
    example: Example::Input("anthropic", BY_ID_OR_NAME),
};

pub(crate) static BRANCH_ARGUMENT_SHARED: Rule = Rule {
    id: "branch-argument-shared",
    label: "applies to all branches",
    did: "`{}` now has this shape in every call, where other branches took any value for it",
    what: "Reports an argument of a merged union that only some branches define, while the others let any value pass under its name.",
    why: "Strictly, such a call was valid and now is not. Close the branches with `additionalProperties: false` to rule that out.",
    example: Example::Input("anthropic", BY_ID_OR_NAME),
};

const KEYS: Keywords = Keywords::of(&[Type, Properties, Required, AdditionalProperties]);

impl<'a> Pass<'a> {
    /// Merges the node's unions, keeping the branches that can take a value of `types`.
    pub(super) fn flatten(&mut self, mut node: Node<'a>, types: Types, basis: &'a Basis) -> Json<'a> {
        if let Some(member) = node.member(OneOf) {
            return self.one_of_as_any_of(node, member, basis);
        }
        let takes_null = self.evaluator().takes_null(node.json()) && types.meets(Types::NULL);
        let Some(union) = node.member(AnyOf) else { return node.json() };
        self.describe_unevaluated(&mut node);
        node.take(AnyOf);
        let is_root = types == Types::OBJECT;
        let types = types & Types::possible(node.json());
        let mut branches = Vec::new();
        union.value.items().iter().for_each(|branch| self.gather_branches(*branch, types, 0, &mut branches));
        let present =
            branches.iter().fold(Types::NONE, |all, branch| all | (Types::possible(*branch) & types)) - Types::NULL;
        let (merged, is_exact) = match branches[..] {
            [] => (never(union.at), true),
            [only] => (only, true),
            _ if branches.iter().all(|branch| is_literals_only(*branch)) => {
                (self.joined_literals(&branches, union.at), true)
            }
            _ if branches.iter().any(|branch| branch.is_unconstrained()) => (Kind::Object(&[]).made(union.at), true),
            // Below the root, a branch that takes any object is better kept than narrowed by the others.
            _ if present == Types::OBJECT && (is_root || !branches.iter().any(|branch| is_type_only(*branch))) => {
                self.joined_objects(node.json(), &branches, union)
            }
            _ => self.joined_values(&branches, present, union),
        };
        let detail = if is_exact { "" } else { ", and the choice between them is now text in the description" };
        self.note(&UNION_MERGED, union.at, Effect::Looser.when(!is_exact), basis, detail);
        let merged = self.merge(node.json(), merged);
        let merged = if takes_null { self.or_null(merged) } else { merged };
        merged.kind.made(node.at)
    }

    /// The branches with references, `allOf` and inner unions written out, and without null.
    fn gather_branches(&mut self, branch: Json<'a>, types: Types, depth: usize, branches: &mut Vec<Json<'a>>) {
        let mut branch = self.expanded(branch);
        if !branch.is_object() {
            return branches.extend(branch.is_true().then_some(Kind::Object(&[]).made(branch.at)));
        }
        branch = self.merge_all_of(self.node(branch).without(Keywords::of(&[Nullable])), Basis::NONE);
        branch = self.expanded(branch);
        if let Some(&member) = branch.keyword_member(OneOf) {
            branch = self.one_of_as_any_of(self.node(branch), member, Basis::NONE);
        }
        if branch.has(AnyOf) && self.within(Bound::Depth, depth, branch.at) {
            let mut shared = self.node(branch).without(UNIONS);
            self.describe_unevaluated(&mut shared);
            self.spend_copies(shared.json(), branch.list(AnyOf).len().saturating_sub(1), branch.at);
            for inner in branch.list(AnyOf) {
                let inner = self.merge(shared.json(), *inner);
                self.gather_branches(inner, types, depth + 1, branches);
            }
        } else if Types::possible(branch).meets(types - Types::NULL) && !is_only_null(branch) {
            branches.push(branch);
        }
    }

    fn joined_literals(&mut self, branches: &[Json<'a>], at: Origin) -> Json<'a> {
        let (mut seen, mut values, mut meanings) = (FxHashSet::default(), Vec::new(), Vec::new());
        for branch in branches {
            let fits = |value: &&Json| self.evaluator().takes(*branch, **value) != Some(false);
            let own: Vec<_> = branch.literals().unwrap_or_default().iter().filter(fits).collect();
            if let (Some(first), Some(text)) = (own.first(), branch.keyword(Description).or(branch.keyword(Title))) {
                meanings.push(Member::made(first.as_str().unwrap_or_else(|| self.text(&first.to_string())), text));
            }
            values.extend(own.into_iter().filter(|value| seen.insert(value.fingerprint())));
        }
        let mut node = self.node(self.schema(Enum, self.array(&values, at)));
        if !values.is_empty() {
            node.set(Type, self.type_names(Types::of_all(&values), at));
        }
        if !meanings.is_empty() {
            node.remark(Member::made("meanings", Kind::object(self.arena, &meanings).made(at)));
        }
        node.json()
    }

    /// Keeps what all branches say alike, and describes the union.
    fn joined_values(&mut self, branches: &[Json<'a>], types: Types, union: Member<'a>) -> (Json<'a>, bool) {
        let one_type = types.each().count() == 1;
        let mut node =
            if one_type { self.node(self.typed(types, union.at)) } else { Node::empty(self.arena, union.at) };
        let is_exact = one_type
            && branches.iter().any(|branch| is_type_only(*branch) && Types::declared(*branch) & types == types);
        if types == Types::ARRAY && branches.iter().all(|branch| branch.has(Items) && !branch.has(PrefixItems)) {
            let items: Vec<_> = branches.iter().filter_map(|branch| branch.keyword(Items)).collect();
            node.set(Items, self.union_of(&items, union.at));
        }
        node.remark(union);
        (node.json(), is_exact)
    }

    /// The distinct schemas among `choices`, as one schema.
    pub(super) fn union_of(&mut self, choices: &[Json<'a>], at: Origin) -> Json<'a> {
        let mut seen = FxHashSet::default();
        let distinct: Vec<_> =
            choices.iter().copied().filter(|choice| !choice.is_false() && seen.insert(choice.fingerprint())).collect();
        match distinct[..] {
            [] => never(at),
            [only] => only,
            _ if distinct.iter().all(|choice| is_literals_only(*choice)) => self.joined_literals(&distinct, at),
            _ => self.schema(AnyOf, self.array(&distinct, at)),
        }
    }

    fn joined_objects(&mut self, parent: Json<'a>, branches: &[Json<'a>], union: Member<'a>) -> (Json<'a>, bool) {
        let mut order: Vec<Member> = Vec::new();
        let mut definitions: FxHashMap<&str, Vec<Json>> = FxHashMap::default();
        let mut demands: FxHashMap<&str, usize> = FxHashMap::default();
        let mut defined_by_open: FxHashMap<&str, usize> = FxHashMap::default();
        let is_open = |branch: &&Json| !branch.is_closed() || branch.has(PatternProperties);
        for branch in branches {
            branch.required().for_each(|name| *demands.entry(name).or_default() += 1);
            for property in branch.properties() {
                let known = definitions.entry(property.key).or_default();
                order.extend(known.is_empty().then_some(*property));
                known.push(property.value);
                *defined_by_open.entry(property.key).or_default() += usize::from(is_open(&branch));
            }
        }
        let open = branches.iter().filter(is_open).count();
        let shared = Lookup::new(parent.properties());
        let (mut properties, mut differing) = (Vec::new(), 0);
        for first in &order {
            let choices = &definitions[first.key];
            differing +=
                usize::from(choices.len() < branches.len() || choices.iter().any(|choice| !choice.equals(first.value)));
            let is_free_somewhere = defined_by_open[first.key] < open;
            // The parent's own definition is enough for the model, and rules nothing out.
            if is_free_somewhere && shared.has(first.key) {
                continue;
            }
            let value = self.union_of(choices, first.value.at);
            if is_free_somewhere && value.is_false() {
                continue;
            }
            if is_free_somewhere && !value.is_unconstrained() && !parent.is_closed() {
                self.note_on(&BRANCH_ARGUMENT_SHARED, *first, Effect::Tighter, Basis::NONE);
            }
            properties.push(first.with(value));
        }
        let mut node = self.node(self.typed(Types::OBJECT, union.at));
        if !properties.is_empty() {
            node.set(Properties, Kind::object(self.arena, &properties).made(union.at));
        }
        let by_all = |name: &&Json| name.as_str().is_some_and(|name| demands[name] == branches.len());
        let required: Vec<_> = branches[0].list(Required).iter().filter(by_all).copied().collect();
        if !required.is_empty() {
            node.set(Required, self.array(&required, union.at));
        }
        if open == 0 {
            node.set(AdditionalProperties, Kind::Bool(false).made(union.at));
        }
        let is_plain = |branch: &Json| {
            let rest = branch.keyword(AdditionalProperties);
            !branch.keywords().meets(CONSTRAINTS.without(KEYS))
                && rest.is_none_or(|rest| rest.is_false() || rest.is_unconstrained())
        };
        let same_names =
            definitions.values().all(|choices| choices.len() == branches.len()) && required.len() == demands.len();
        let is_exact = differing <= 1 && same_names && branches.iter().all(is_plain);
        // Strict modes close the merged object, which would shut out a branch's map or patterns.
        if self.bars(crate::target::Shape::OpenObject) && !branches.iter().all(is_plain) {
            self.note(&super::objects::OBJECT_CLOSED, union.at, Effect::Tighter, Basis::NONE, "");
        }
        if !is_exact || branches.iter().any(|branch| branch.has(Description)) {
            let outlines: Vec<_> = branches.iter().map(|branch| self.outline(*branch)).collect();
            node.remark(union.with(self.array(&outlines, union.at)));
        }
        (node.json(), is_exact)
    }

    /// A branch without the definitions that the merged object now holds: each property keeps only its literals.
    fn outline(&self, branch: Json<'a>) -> Json<'a> {
        let mut node = self.node(branch).without(Keywords::of(&[Type]));
        if let Some(properties) = node.get(Properties) {
            let brief = |property: &Member<'a>| {
                property.with(if property.value.is_object() {
                    self.node(property.value).only(LITERALS).json()
                } else {
                    property.value
                })
            };
            node.set(
                Properties,
                Kind::object(self.arena, &properties.members().iter().map(brief).collect::<Vec<_>>()).at(properties.at),
            );
        }
        node.json()
    }
}

fn is_type_only(schema: Json<'_>) -> bool {
    let says_nothing = |member: &Member| match member.keyword {
        AdditionalProperties => member.value.is_unconstrained(),
        Properties => member.value.members().is_empty(),
        PropertyNames => is_type_only(member.value) && Types::declared(member.value).meets(Types::STRING),
        keyword => keyword == Type || !CONSTRAINTS.has(keyword),
    };
    schema.members().iter().all(says_nothing)
}

fn is_literals_only(schema: Json<'_>) -> bool {
    let others = CONSTRAINTS.without(LITERALS.and(Keywords::of(&[Type]))).and(Keywords::of(&[Nullable, Described]));
    schema.literals().is_some() && !schema.keywords().meets(others)
}
