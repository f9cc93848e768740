//! A schema as a plain choice between schemas that have no reference, `allOf` or `anyOf` of their own.

use rustc_hash::FxHashMap;

use super::Meaning;
use crate::json::Keyword::*;
use crate::json::{Json, Member};
use crate::schema::vocabulary::{COMBINATORS, UNIONS};
use crate::schema::{Types, all_disjoint};

/// A recursive schema can be split for ever.
const MOST_NESTED_SPLITS: usize = 40;
/// Unions inside an `allOf` multiply. One union may be as wide as it was written.
const MOST_MULTIPLIED: usize = 4096;

/// The schemas that have been split, by their list of members. Proofs and samples ask about the same ones many times.
pub(super) type Splits<'a> = FxHashMap<*const [Member<'a>], Option<&'a [Json<'a>]>>;

impl<'a> Meaning<'a> {
    /// `None` where there are too many. A `oneOf` whose branches may overlap is split too, and stays in each part.
    pub fn alternatives(&self, schema: Json<'a>) -> Option<&'a [Json<'a>]> {
        self.split(schema, 0)
    }

    fn split(&self, schema: Json<'a>, depth: usize) -> Option<&'a [Json<'a>]> {
        self.work.budget.spend(1)?;
        if schema.is_false() {
            return Some(&[]);
        }
        if !schema.has_any(COMBINATORS | Ref) {
            return Some(std::slice::from_ref(self.work.arena.alloc(schema)));
        }
        if let Some(known) = self.splits.borrow().get(&std::ptr::from_ref(schema.members())) {
            return *known;
        }
        if depth == MOST_NESTED_SPLITS {
            return None;
        }
        let found = self.multiply_out(schema, depth).map(|found| &*self.work.arena.alloc_slice_copy(&found));
        self.splits.borrow_mut().insert(schema.members(), found);
        found
    }

    fn multiply_out(&self, schema: Json<'a>, depth: usize) -> Option<Vec<Json<'a>>> {
        let build = self.builder();
        let target = match schema.keyword(Ref) {
            Some(reference) => Some(build.movable(self.references.target(reference)?)),
            None => None,
        };
        // A value fits one schema of each factor.
        let mut factors: Vec<&[Json]> = schema.list(AllOf).chunks(1).chain(target.as_slice().chunks(1)).collect();
        factors.extend(schema.among(UNIONS).map(|union| union.value.items()));
        let mut found = vec![self.node(schema).without(COMBINATORS | Ref).json()];
        for factor in factors {
            let mut choices = Vec::new();
            for choice in factor {
                choices.extend(self.split(*choice, depth + 1)?);
            }
            found = self.combine(&found, &choices)?;
        }
        if let Some(union) = schema.keyword(OneOf)
            && !all_disjoint(self.references, schema, union.items())
        {
            let exclusive = build.schema(OneOf, union);
            for one in &mut found {
                let parts = build.array(&[one.list(AllOf), &[exclusive]].concat(), union.at);
                *one = self.node(*one).with(AllOf, parts).json();
            }
        }
        Some(found)
    }

    /// Each of `firsts` merged with each of `seconds`, without those that no value fits.
    fn combine(&self, firsts: &[Json<'a>], seconds: &[Json<'a>]) -> Option<Vec<Json<'a>>> {
        if firsts.len() > 1 && seconds.len() > 1 && firsts.len().saturating_mul(seconds.len()) > MOST_MULTIPLIED {
            return None;
        }
        let mut combined = Vec::new();
        for &first in firsts {
            for &second in seconds {
                let merged = self.merge(first, second)?;
                if !Types::possible(merged).is_empty() {
                    combined.push(merged.kind.made(second.at));
                }
            }
        }
        Some(combined)
    }
}
