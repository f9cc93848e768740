//! Tries to prove that one schema takes every value that another does, and says where the proof fails.
//!
//! A proof is sound; a gap is only a suspicion until a witness confirms it.

mod keywords;
mod same;

use rustc_hash::FxHashSet;

use super::{Choices, Frame, Hop, Meaning};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member};
use crate::schema::vocabulary::{COMBINATORS, IN_PLACE};
use crate::schema::walk::HOLDS_SCHEMAS;
use crate::schema::{Bound, End, Types};

/// The proof recurses once for each level of the value.
const MOST_PROOF_LEVELS: usize = 100;
/// Each gap costs a search for a witness, and nobody reads more.
const MOST_GAPS: usize = 200;
/// A range of integers up to this long is tried value by value.
const MOST_ENUMERATED: i128 = 512;
const MOST_HINTS: usize = 8;

/// A place where the narrow schema may take what the wide one refuses.
pub(crate) struct Gap<'a> {
    pub frames: Vec<Frame<'a>>,
    pub narrow: Json<'a>,
    pub wide: Json<'a>,
    /// The wide schema's keyword that could not be shown to hold.
    pub keyword: Option<Member<'a>>,
    /// Values that are likely to show it.
    pub hints: Vec<Json<'a>>,
}

/// Two schemas that a loop of references can come back to.
#[derive(Clone, Copy)]
struct Assumption<'a> {
    narrow: Json<'a>,
    wide: Json<'a>,
}

impl PartialEq for Assumption<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.narrow.is(other.narrow) && self.wide.is(other.wide)
    }
}

struct Proof<'m, 'a> {
    narrow: &'m Meaning<'a>,
    wide: &'m Meaning<'a>,
    frames: Vec<Frame<'a>>,
    /// What is being proved further up; a loop back to it holds.
    assumed: Vec<Assumption<'a>>,
    gaps: Vec<Gap<'a>>,
}

/// The values of one type that one alternative of the narrow schema takes.
#[derive(Clone, Copy)]
struct Case<'s, 'a> {
    schema: Json<'a>,
    kind: Types,
    /// The keys that any alternative declares, where there are several.
    sibling_keys: &'s FxHashSet<&'a str>,
}

/// Empty where every whole value that `narrow` takes is taken by `wide`.
pub(crate) fn gaps<'a>(narrow: &Meaning<'a>, wide: &Meaning<'a>) -> Vec<Gap<'a>> {
    let mut proof = Proof { narrow, wide, frames: Vec::new(), assumed: Vec::new(), gaps: Vec::new() };
    if proof.same(narrow.root, wide.root) {
        return Vec::new();
    }
    let holds = proof.holds(narrow.root, wide.root, narrow.work.role.root_types());
    // Where merging had to widen a part, the wide side is not what was compared.
    if (!holds || wide.has_widened.get()) && proof.gaps.is_empty() {
        proof.gap(narrow.root, wide.root, None);
    }
    proof.gaps
}

impl<'a> Proof<'_, 'a> {
    /// Records a gap, and gives `false`.
    fn gap(&mut self, narrow: Json<'a>, wide: Json<'a>, keyword: Option<Member<'a>>) -> bool {
        if self.gaps.len() < MOST_GAPS {
            self.gaps.push(Gap { frames: self.frames.clone(), narrow, wide, keyword, hints: Vec::new() });
        }
        false
    }

    /// `None` where neither is a reference, or has branches that may be.
    fn assumption(&self, narrow: Json<'a>, wide: Json<'a>) -> Option<Assumption<'a>> {
        if !narrow.has_any(COMBINATORS | Ref) && !wide.has_any(COMBINATORS | Ref) {
            return None;
        }
        Some(Assumption { narrow: self.narrow.references.follow(narrow), wide: self.wide.references.follow(wide) })
    }

    /// Whether `wide` takes each value of `types` that `narrow` takes.
    fn holds(&mut self, narrow: Json<'a>, wide: Json<'a>, types: Types) -> bool {
        // Asking this at every level of nested properties would grow with the square of their depth.
        let is_worth_comparing = narrow.has_any(IN_PLACE | Ref) || !narrow.has_any(HOLDS_SCHEMAS);
        if wide.is_unconstrained() || narrow.is_false() || (is_worth_comparing && self.same(narrow, wide)) {
            return true;
        }
        let assumption = self.assumption(narrow, wide).filter(|_| types == Types::ALL);
        if assumption.is_some_and(|assumption| self.assumed.contains(&assumption)) {
            return true;
        }
        let outer = self.assumed.len();
        self.assumed.extend(assumption);
        let holds = self.holds_in_each_case(narrow, wide, types);
        self.assumed.truncate(outer);
        holds
    }

    fn holds_in_each_case(&mut self, narrow: Json<'a>, wide: Json<'a>, types: Types) -> bool {
        let (Some(ours), Some(theirs), true) =
            (self.narrow.alternatives(narrow), Choices::new(self.wide, wide), self.frames.len() <= MOST_PROOF_LEVELS)
        else {
            return self.gap(narrow, wide, None);
        };
        let mut sibling_keys = FxHashSet::default();
        if ours.len() > 1 {
            sibling_keys.extend(ours.iter().flat_map(|one| one.properties()).map(|property| property.key));
        }
        let mut holds = true;
        for &schema in ours {
            if self.narrow.work.budget.spend(1 + schema.properties().len()).is_none() {
                return self.gap(narrow, wide, None);
            }
            for kind in (Types::possible(schema) & types).each() {
                holds &= self.case_holds(Case { schema, kind, sibling_keys: &sibling_keys }, wide, &theirs);
            }
        }
        holds
    }

    fn case_holds(&mut self, case: Case<'_, 'a>, wide: Json<'a>, theirs: &Choices<'_, 'a>) -> bool {
        let mut lost = Vec::new();
        if let Some(values) = self.enumerate(case) {
            let own = self.narrow.without_listing(case.schema);
            let is_lost =
                |value: &Json<'a>| !theirs.take(*value) && self.narrow.evaluator().takes(own, *value) != Some(false);
            lost.extend(values.into_iter().filter(is_lost).take(MOST_HINTS));
            if lost.is_empty() {
                return true;
            }
        }
        let before = self.gaps.len();
        let candidates = theirs.like(case.schema, case.kind);
        if candidates.is_empty() {
            let typed = self
                .narrow
                .node(case.schema)
                .with(Type, case.kind.as_value(self.narrow.work.arena, false, case.schema.at));
            self.gap(typed.json(), wide, wide.keyword_member(Type).copied());
        }
        // Only the gaps to the likeliest candidate are worth showing.
        let mut after_likeliest = None;
        for candidate in candidates {
            if self.passes_each_keyword(case, candidate) {
                self.gaps.truncate(before);
                return true;
            }
            self.gaps.truncate(*after_likeliest.get_or_insert(self.gaps.len()));
        }
        for gap in self.gaps.iter_mut().skip(before) {
            gap.hints.extend(&lost);
        }
        false
    }

    /// Every value that the case could take, where they are few or listed.
    fn enumerate(&self, Case { schema, kind, .. }: Case<'_, 'a>) -> Option<Vec<Json<'a>>> {
        if let Some(values) = schema.literals() {
            return Some(values.iter().copied().filter(|value| kind.meets(Types::of(*value))).collect());
        }
        let bound = |end| Bound::tightest(schema, kind, end);
        let kinds = match kind {
            Types::NULL => vec![Kind::Null],
            Types::BOOLEAN => vec![Kind::Bool(true), Kind::Bool(false)],
            Types::STRING if schema.count_of(MaxLength)? == 0 => vec![Kind::String("")],
            Types::NUMBER if bound(End::Lower)?.limit == bound(End::Upper)?.limit => {
                vec![schema.keyword(Minimum)?.kind]
            }
            Types::INTEGER => {
                let (low, high) = (bound(End::Lower)?.nearest_integer()?, bound(End::Upper)?.nearest_integer()?);
                if high - low >= MOST_ENUMERATED {
                    return None;
                }
                (low..=high).map(|whole| Kind::number(self.narrow.work.arena, whole)).collect()
            }
            _ => return None,
        };
        Some(kinds.into_iter().map(Kind::unplaced).collect())
    }

    /// Like [`holds`](Self::holds), for a part of the values of `parent`.
    fn holds_inside(&mut self, parent: Json<'a>, hop: Hop<'a>, narrow: Json<'a>, wide: Json<'a>) -> bool {
        self.frames.push(Frame { schema: parent, hop });
        let holds = self.holds(narrow, wide, Types::ALL);
        self.frames.pop();
        holds
    }
}
