//! Proves that no value fits two branches, which is when `oneOf` and `anyOf` mean the same.

use rustc_hash::FxHashSet;

use super::{Evaluator, References, Types};
use crate::json::Keyword::*;
use crate::json::{Json, Lookup};

const MOST_PAIRWISE: usize = 64;
const MOST_DEPTH: usize = 4;

/// `false` where it cannot be shown. `shared` holds the keywords that apply beside the branches.
pub(crate) fn all_disjoint<'a>(references: &References<'a>, shared: Json<'a>, branches: &[Json<'a>]) -> bool {
    let prover = Prover { references, shared };
    let branches: Vec<_> = branches.iter().map(|branch| references.follow(*branch)).collect();
    prover.tagged(&branches)
        || branches.len() <= MOST_PAIRWISE
            && branches.iter().enumerate().all(|(i, a)| branches[..i].iter().all(|b| prover.pair(*a, *b, 0)))
}

struct Prover<'r, 'a> {
    references: &'r References<'a>,
    shared: Json<'a>,
}

impl<'a> Prover<'_, 'a> {
    /// The usual wide union, in linear time: distinct literals, or objects with a distinct tag.
    fn tagged(&self, branches: &[Json<'a>]) -> bool {
        let distinct = |tag_of: &dyn Fn(Json<'a>) -> Option<Json<'a>>| {
            let mut seen = FxHashSet::default();
            branches.iter().all(|branch| {
                let literals = tag_of(*branch).filter(|tag| !tag.is_nullable()).and_then(Json::literals);
                literals.is_some_and(|literals| literals.iter().all(|literal| seen.insert(literal.fingerprint())))
            })
        };
        let tag = |branch: Json<'a>, name: &str| {
            let binding = self.types(branch, 0) == Types::OBJECT && self.required(branch, 0).any(|other| other == name);
            binding.then(|| branch.keyword(Properties)?.get(name)).flatten().map(|tag| self.references.follow(tag))
        };
        distinct(&Some)
            || branches
                .first()
                .is_some_and(|first| self.required(*first, 0).take(8).any(|name| distinct(&|b| tag(b, name))))
    }

    fn types(&self, schema: Json<'a>, depth: usize) -> Types {
        let own = Types::possible(schema) | if schema.is_nullable() { Types::NULL } else { Types::NONE };
        if depth == 0 { own & Types::possible(self.shared) } else { own }
    }

    fn required(&self, schema: Json<'a>, depth: usize) -> impl Iterator<Item = &'a str> {
        schema.required().chain(self.shared.required().filter(move |_| depth == 0))
    }

    fn pair(&self, a: Json<'a>, b: Json<'a>, depth: usize) -> bool {
        let (a, b) = (self.references.follow(a), self.references.follow(b));
        let common = self.types(a, depth) & self.types(b, depth);
        if common.is_empty() {
            return true;
        }
        if depth > MOST_DEPTH || (common.meets(Types::NULL) && (a.is_nullable() || b.is_nullable())) {
            return false;
        }
        [(a, b), (b, a)].into_iter().any(|(a, b)| self.by_parts(a, b, depth))
            || common.each().all(|one| [(a, b), (b, a)].into_iter().any(|(a, b)| self.within(one, a, b, depth)))
    }

    fn by_parts(&self, a: Json<'a>, b: Json<'a>, depth: usize) -> bool {
        let evaluator = Evaluator::new(self.references);
        let few = |keyword| Some(a.list(keyword)).filter(|branches| (1..=8).contains(&branches.len()));
        a.literals().is_some_and(|literals| literals.iter().all(|value| evaluator.takes(b, *value) == Some(false)))
            || few(AllOf).is_some_and(|parts| parts.iter().any(|part| self.pair(*part, b, depth + 2)))
            || few(AnyOf)
                .or(few(OneOf))
                .is_some_and(|branches| branches.iter().all(|one| self.pair(*one, b, depth + 2)))
    }

    /// Whether no value of type `one` fits both.
    fn within(&self, one: Types, a: Json<'a>, b: Json<'a>, depth: usize) -> bool {
        let bounds = |low, high| Some(a.keyword(low)?.decimal()?.cmp(&b.keyword(high)?.decimal()?));
        let above = |low, high| bounds(low, high).is_some_and(|order| order.is_gt());
        let not_below = |low, high| bounds(low, high).is_some_and(|order| order.is_ge());
        match one {
            Types::STRING => above(MinLength, MaxLength),
            Types::ARRAY => above(MinItems, MaxItems),
            Types::INTEGER | Types::NUMBER => {
                above(Minimum, Maximum)
                    || not_below(ExclusiveMinimum, Maximum)
                    || not_below(Minimum, ExclusiveMaximum)
                    || not_below(ExclusiveMinimum, ExclusiveMaximum)
            }
            Types::OBJECT => {
                let (ours, theirs) = (Lookup::new(a.properties()), Lookup::new(b.properties()));
                self.required(a, depth).take(32).any(|name| match (ours.get(name), theirs.get(name)) {
                    (Some(ours), Some(theirs)) => self.pair(ours.value, theirs.value, depth + 1),
                    (_, None) => b.is_closed() && !b.has(PatternProperties),
                    (None, Some(theirs)) => theirs.value.is_false(),
                })
            }
            _ => false,
        }
    }
}
