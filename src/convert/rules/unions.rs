//! `anyOf` and `oneOf`, on targets that have unions.

use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::pass::never;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Lookup, Member};
use crate::schema::vocabulary::{COMBINATORS, CONSTRAINTS, UNEVALUATED};
use crate::schema::{Node, Types, all_disjoint, walk};
use crate::target::{Basis, Shape};

pub(crate) static ONE_OF_AS_ANY_OF: Rule = Rule {
    id: "one-of-as-any-of",
    label: "now anyOf",
    did: "`oneOf` is now `anyOf`{}",
    what: "Rewrites `oneOf` as `anyOf`. That is exact where no value can fit two branches, and `looser` otherwise.",
    why: "Few targets have `oneOf`. Where one does and its branches had to be widened, keeping it would rule out valid calls.",
    example: Example::Argument("gemini", r#"{"oneOf":[{"type":"string"},{"type":"integer"}]}"#),
};

pub(crate) static SHARED_KEYWORDS_PUSHED: Rule = Rule {
    id: "shared-keywords-pushed",
    label: "pushed into branches",
    did: "each branch now says what it shared with the others",
    what: "Moves the keywords beside `anyOf` into its branches, and makes each branch a schema of its own.",
    why: "Some targets take nothing beside `anyOf`; others check or close each branch by itself.",
    example: Example::Argument(
        "vertex",
        r#"{"description":"Name or number","anyOf":[{"type":"string"},{"type":"integer"}]}"#,
    ),
};

const ANY_OF: Keywords = Keywords::of(&[AnyOf]);
/// Past this many bytes in all, annotations go into the first branch only.
const MOST_REPEATED_TEXT: usize = 2048;
/// Copies this small cannot add up to more than a constant times the input.
const FREE_COPY: usize = 200;

fn lacks_type(branch: &Json<'_>) -> bool {
    !branch.is_false() && !branch.has(Type) && (!branch.has(AnyOf) || branch.list(AnyOf).iter().any(lacks_type))
}

impl<'a> Pass<'a> {
    pub fn one_of(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(OneOf)?;
        let basis = self.objects_to_keyword(member)?;
        Some(self.one_of_as_any_of(node, member, basis))
    }

    pub(super) fn one_of_as_any_of(&mut self, mut node: Node<'a>, member: Member<'a>, basis: &'a Basis) -> Json<'a> {
        if all_disjoint(&self.references, node.json(), member.value.items()) {
            self.note(
                &ONE_OF_AS_ANY_OF,
                member.at,
                Effect::None,
                basis,
                ", which means the same as no value fits two branches",
            );
        } else {
            self.note(&ONE_OF_AS_ANY_OF, member.at, Effect::Looser, basis, ", so a value may fit several branches");
            node.remark(Member::made("alternatives", Kind::String("exactly one must fit").made(member.at)));
        }
        if !node.has(AnyOf) {
            node.replace(member, AnyOf, member.value);
            return node.json();
        }
        node.take(OneOf);
        self.merge(node.json(), self.schema(AnyOf, member.value))
    }

    pub fn any_of(&mut self, node: Node<'a>, place: Place) -> Option<Json<'a>> {
        let member = node.member(AnyOf)?;
        if let Some(basis) = self.objects_to_keyword(member) {
            return Some(self.flatten(node, Types::ALL, basis));
        }
        if let Some(rewritten) = self.null_branch_as_nullable(node) {
            return Some(rewritten);
        }
        let is_constrained = node.has_any(CONSTRAINTS.without(ANY_OF));
        if node.members().len() > 1
            && let Some(basis) = self.objects_to(Shape::UnionAnnotations, member.at)
        {
            return Some(self.push_into_branches(node, node.keywords().without(ANY_OF), basis));
        }
        if !is_constrained {
            return None;
        }
        let needs_whole_branches = [
            (Shape::UnionConstraints, true),
            (Shape::OpenObject, true),
            (Shape::TypeList, node.get(Type).is_some_and(Json::is_array)),
            (
                Shape::MisplacedKeyword,
                !node.has(Type) || node.has(Enum) || (Types::declared(node.json()) == Types::ARRAY && !node.has(Items)),
            ),
        ];
        match needs_whole_branches.into_iter().find(|(shape, found)| *found && self.bars(*shape)) {
            Some((shape, _)) if place != Place::Root => {
                Some(self.push_into_branches(node, CONSTRAINTS.without(ANY_OF), self.profile.shape(shape)))
            }
            _ => self.type_branches(node, member),
        }
    }

    pub(super) fn push_into_branches(&mut self, mut node: Node<'a>, moving: Keywords, basis: &'a Basis) -> Json<'a> {
        let Some(union) = node.member(AnyOf) else { return node.json() };
        self.note_on(&SHARED_KEYWORDS_PUSHED, union, Effect::None, basis);
        let moving = if moving.has(Description) && node.has_any(UNEVALUATED) {
            moving.and(Keywords::of(&[Described]))
        } else {
            moving
        };
        self.describe_unevaluated(&mut node);
        let (everything, constraints) = (node.only(moving).json(), node.only(moving).only(CONSTRAINTS).json());
        let copies = union.value.items().len().saturating_sub(1);
        if constraints.size() > FREE_COPY && !self.spend_copies(constraints, copies, union.at) {
            return node.json();
        }
        let repeats_text = (everything.size() - constraints.size()).saturating_mul(copies) <= MOST_REPEATED_TEXT;
        let mut branches = Vec::new();
        for branch in union.value.items() {
            let merged =
                self.merge(if repeats_text || branches.is_empty() { everything } else { constraints }, *branch);
            branches.extend((!merged.is_false()).then_some(merged.kind.made(branch.at)));
        }
        node.remove_all(moving);
        match branches[..] {
            [] => never(node.at),
            [only] => self.merge(node.without(ANY_OF).json(), only),
            _ => node.with(AnyOf, Kind::array(self.arena, &branches).at(union.value.at)).json(),
        }
    }

    /// Lends untyped branches their parent's type, and the properties that they require.
    fn type_branches(&mut self, node: Node<'a>, union: Member<'a>) -> Option<Json<'a>> {
        let kind = node
            .get(Type)
            .filter(|_| self.bars(Shape::MisplacedKeyword) && union.value.items().iter().any(lacks_type))?;
        self.note_on(&SHARED_KEYWORDS_PUSHED, union, Effect::None, self.profile.shape(Shape::MisplacedKeyword));
        let shared = Lookup::new(node.json().properties());
        let branches = walk::map_children(self.arena, &union, |branch| {
            if !lacks_type(&branch) {
                return branch;
            }
            let own = Lookup::new(branch.properties());
            let lent: Vec<_> =
                branch.required().filter(|name| !own.has(name)).filter_map(|name| shared.get(name).copied()).collect();
            let mut typed = self.node(branch).with(Type, kind);
            typed.at = branch.at.made();
            if !lent.is_empty() {
                let lent = self.schema(Properties, Kind::object(self.arena, &lent).made(branch.at));
                self.spend_copies(lent, 1, branch.at);
                return self.merge(typed.json(), lent);
            }
            typed.json()
        });
        Some(node.with(AnyOf, branches).json())
    }

    /// Where each branch needs a type of its own, a reference among them is written out.
    pub fn direct_branch(&mut self, node: Node<'a>, place: Place) -> Option<Json<'a>> {
        let is_barred = place == Place::Branch && self.bars(Shape::IndirectBranch) && !self.homes.is_unsettled;
        is_barred.then(|| self.expand(node, self.profile.shape(Shape::IndirectBranch)))?
    }

    /// `false` where no branch is left.
    pub fn lower_branches(&mut self, node: &mut Node<'a>) -> bool {
        let Some(union) = node.member(AnyOf) else { return true };
        let lowered = walk::map_children(self.arena, &union, |branch| self.lower(branch, Place::Branch));
        let flat_only = self.bars(Shape::IndirectBranch);
        if lowered.is(union.value) && !flat_only && !lowered.items().iter().any(|branch| branch.is_false()) {
            return true;
        }
        let mut branches = Vec::new();
        for (&branch, before) in lowered.items().iter().zip(union.value.items()) {
            let is_bare_union = branch.has(AnyOf) && (branch.members().len() == 1 || flat_only);
            if branch.is_false() && self.bars(Shape::BooleanSchema) {
                self.note_impossible(before.at, Effect::None);
            } else if is_bare_union && (flat_only || !before.has(AnyOf) || before.at.is_made()) {
                self.note_on(&SHARED_KEYWORDS_PUSHED, union, Effect::None, self.profile.shape(Shape::IndirectBranch));
                let annotations = self.node(branch).without(COMBINATORS).json();
                for (position, inner) in branch.list(AnyOf).iter().enumerate() {
                    branches.push(if position == 0 { self.merge(*inner, annotations) } else { *inner });
                }
            } else {
                branches.push(branch);
            }
        }
        if branches.len() != union.value.items().len()
            || branches.iter().zip(union.value.items()).any(|(new, old)| !new.is(*old))
        {
            node.set(AnyOf, Kind::array(self.arena, &branches).at(union.value.at));
        }
        !branches.is_empty()
    }

    /// A `oneOf` stays only while its branches keep their meaning, or still cannot overlap.
    pub fn lower_exclusive_branches(&mut self, node: &mut Node<'a>, union: Member<'a>) -> bool {
        let (mark, before) = (self.mark(), *node);
        self.lower_member(node, union, Place::Inner);
        let (Some(basis), Some(lowered)) =
            (self.changed_since(mark, before.only(Keywords::of(&[OneOf])).json()), node.member(OneOf))
        else {
            return true;
        };
        let alone = Kind::Bool(true).at(union.at);
        let exact = all_disjoint(&self.references, before.json(), union.value.items());
        // A value that fitted two branches may now fit only one, and so get in.
        let narrowed =
            self.notes_since(mark).iter().any(|note| matches!(note.effect, Effect::Tighter | Effect::Drifted));
        if (exact || !narrowed)
            && all_disjoint(&self.references, alone, lowered.value.items())
            && !self.refers_to_changed(self.schema(OneOf, union.value))
        {
            return true;
        }
        if node.has(AnyOf) && self.bars_keyword(AllOf) {
            self.take_back(mark);
            *node = before;
            self.describe_constraint(node, union, basis);
            return true;
        }
        self.note(&ONE_OF_AS_ANY_OF, union.at, Effect::Looser.when(!exact), basis, ", as its branches were changed");
        if node.has(AnyOf) {
            let parts = [node.json().list(AllOf), &[self.schema(AnyOf, lowered.value)]].concat();
            node.replace(lowered, AllOf, self.array(&parts, union.at));
        } else {
            node.replace(lowered, AnyOf, lowered.value);
        }
        true
    }
}
