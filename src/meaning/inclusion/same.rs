//! Whether two schemas say the same in the same words, annotations and references aside.

use super::{Assumption, Proof};
use crate::json::Keyword::*;
use crate::json::{Json, Lookup, Member};
use crate::schema::vocabulary::CONSTRAINTS;
use crate::schema::walk;

/// Two references that differ in their loops could be followed for ever.
const MOST_NESTED_COMPARED: usize = 100;

/// What is assumed of an inclusion does not hold of an equality, so this has assumptions of its own.
struct Sameness<'p, 'm, 'a> {
    proof: &'p Proof<'m, 'a>,
    assumed: Vec<Assumption<'a>>,
    depth: usize,
}

impl<'a> Proof<'_, 'a> {
    pub(super) fn same(&self, ours: Json<'a>, theirs: Json<'a>) -> bool {
        Sameness { proof: self, assumed: Vec::new(), depth: 0 }.schemas(ours, theirs)
    }

    pub(super) fn same_keyword(&self, ours: &Member<'a>, theirs: &Member<'a>) -> bool {
        Sameness { proof: self, assumed: Vec::new(), depth: 0 }.keywords(ours, theirs)
    }
}

impl<'a> Sameness<'_, '_, 'a> {
    fn schemas(&mut self, ours: Json<'a>, theirs: Json<'a>) -> bool {
        let proof = self.proof;
        if proof.narrow.work.budget.spend(1).is_none() || self.depth == MOST_NESTED_COMPARED {
            return false;
        }
        // Under `dependencies` a list holds names.
        if ours.is_array() || theirs.is_array() {
            return ours.equals(theirs);
        }
        let assumption = proof.assumption(ours, theirs);
        if assumption.is_some_and(|assumption| self.assumed.contains(&assumption)) {
            return true;
        }
        let (ours, theirs) = (proof.narrow.references.follow(ours), proof.wide.references.follow(theirs));
        if ours.is_false() != theirs.is_false() || ours.keywords() & CONSTRAINTS != theirs.keywords() & CONSTRAINTS {
            return false;
        }
        let outer = self.assumed.len();
        self.assumed.extend(assumption);
        self.depth += 1;
        let are_same = theirs
            .among(CONSTRAINTS)
            .all(|other| ours.keyword_member(other.keyword).is_some_and(|own| self.keywords(own, other)));
        self.depth -= 1;
        self.assumed.truncate(outer);
        are_same
    }

    fn keywords(&mut self, ours: &Member<'a>, theirs: &Member<'a>) -> bool {
        let (narrow, wide) = (self.proof.narrow, self.proof.wide);
        let (a, b) = (ours.value, theirs.value);
        if a.members().len() != b.members().len() || a.items().len() != b.items().len() {
            return walk::holds_one(ours.keyword) && self.schemas(a, b);
        }
        if narrow.work.budget.spend(a.items().len()).is_none() {
            return false;
        }
        match ours.keyword {
            Ref => {
                let resolves = narrow.references.target(a).is_some() && wide.references.target(b).is_some();
                resolves && self.schemas(narrow.builder().schema(Ref, a), wide.builder().schema(Ref, b))
            }
            keyword if walk::holds_names(keyword) => {
                let named = Lookup::new(a.members());
                b.members()
                    .iter()
                    .all(|other| named.get(other.key).is_some_and(|own| self.schemas(own.value, other.value)))
            }
            keyword if walk::holds_one(keyword) => self.schemas(a, b),
            keyword if walk::holds_list(keyword) => a.items().iter().zip(b.items()).all(|(a, b)| self.schemas(*a, *b)),
            _ => a.equals(b),
        }
    }
}
