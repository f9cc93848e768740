//! Whether each value of one case passes one keyword of the wide schema.

use rustc_hash::FxHashSet;

use super::{Case, Proof};
use crate::json::Keyword::*;
use crate::json::{Decimal, Json, Kind, Lookup, Member};
use crate::meaning::Hop;
use crate::schema::vocabulary::{self, CONDITION, CONSTRAINTS, CONTAINS};
use crate::schema::{BOUNDS, Bound, End, Types};

/// The items that an array can have at most.
fn most_items(schema: Json<'_>) -> usize {
    let most = schema.count_of(MaxItems).unwrap_or(usize::MAX);
    if schema.keyword(Items).is_some_and(Json::is_false) { most.min(schema.list(PrefixItems).len()) } else { most }
}

/// The bound on a size that follows from keywords other than bounds.
fn implied_bound(case: Case<'_, '_>, end: End) -> Option<Bound> {
    let schema = case.schema;
    let size = match (case.kind, end) {
        (Types::STRING, End::Lower) => 0,
        (Types::ARRAY, End::Lower) => usize::from(schema.has(Contains) && !schema.has(MinContains)),
        (Types::ARRAY, End::Upper) => Some(most_items(schema)).filter(|most| *most < usize::MAX)?,
        (Types::OBJECT, End::Lower) => schema.required().count(),
        _ => return None,
    };
    Some(Bound { end, limit: Decimal::from_integer(size as i128), is_exclusive: false })
}

fn keeps_bound(case: Case<'_, '_>, member: &Member<'_>) -> bool {
    let Some(mut theirs) = Bound::of(member.keyword, member.value) else { return false };
    if case.kind == Types::INTEGER {
        theirs = theirs.for_integers();
    }
    let ours = [Bound::tightest(case.schema, case.kind, theirs.end), implied_bound(case, theirs.end)];
    ours.iter().flatten().any(|bound| bound.implies(&theirs))
}

fn own_step(case: Case<'_, '_>) -> Option<Decimal> {
    match case.schema.keyword(MultipleOf) {
        Some(step) => step.decimal(),
        None if case.kind == Types::INTEGER => Some(Decimal::from_integer(1)),
        None => None,
    }
}

impl<'a> Proof<'_, 'a> {
    pub(super) fn passes_each_keyword(&mut self, case: Case<'_, 'a>, wide: Json<'a>) -> bool {
        let mut passes_all = true;
        for member in wide.among(CONSTRAINTS).filter(|member| vocabulary::applies_to(member.keyword).meets(case.kind)) {
            // These record the gaps inside the value themselves.
            passes_all &= match member.keyword {
                PrefixItems | Items => self.items_pass(case.schema, wide, member),
                Properties => self.properties_pass(case.schema, member),
                AdditionalProperties => self.other_keys_pass(case, wide, member),
                _ => self.passes(case, wide, member) || self.gap(case.schema, wide, Some(*member)),
            };
        }
        passes_all
    }

    fn passes(&self, case: Case<'_, 'a>, wide: Json<'a>, member: &Member<'a>) -> bool {
        let (narrow, value) = (case.schema, member.value);
        if self.narrow.work.budget.spend(1 + value.items().len()).is_none() {
            return false;
        }
        let same_group =
            |group| self.same(self.narrow.node(narrow).only(group).json(), self.wide.node(wide).only(group).json());
        match member.keyword {
            Type => {
                let is_whole = case.kind == Types::NUMBER && own_step(case).is_some_and(|step| step.is_integer());
                (if is_whole { Types::INTEGER } else { case.kind } - Types::listed(value)).is_empty()
            }
            keyword if BOUNDS.contains(keyword) => keeps_bound(case, member),
            MultipleOf => own_step(case)
                .zip(value.decimal())
                .is_some_and(|(ours, theirs)| ours.is_multiple_of(&theirs) == Some(true)),
            UniqueItems => {
                value.is_false() || most_items(narrow) < 2 || narrow.keyword(UniqueItems).is_some_and(Json::is_true)
            }
            Required => {
                let ours: FxHashSet<_> = narrow.required().collect();
                wide.required().all(|name| ours.contains(name))
            }
            PropertyNames if value.takes_any_string() => true,
            // These depend on their neighbours, so only the same neighbours are known to imply them.
            UnevaluatedProperties | UnevaluatedItems => value.is_unconstrained() || self.same(narrow, wide),
            Contains | MinContains | MaxContains => same_group(CONTAINS),
            If | Then | Else => same_group(CONDITION),
            keyword => narrow.keyword_member(keyword).is_some_and(|ours| self.same_keyword(ours, member)),
        }
    }

    fn items_pass(&mut self, narrow: Json<'a>, wide: Json<'a>, member: &Member<'a>) -> bool {
        let their_positions = wide.list(PrefixItems).len();
        // One position past both tuples stands for all the rest.
        let positions = match member.keyword {
            Items => their_positions..narrow.list(PrefixItems).len().max(their_positions) + 1,
            _ => 0..their_positions,
        };
        let mut pass = true;
        for position in positions.take_while(|position| *position < most_items(narrow)) {
            pass &= self.holds_inside(
                narrow,
                Hop::Item(position),
                narrow.item_schema(position),
                wide.item_schema(position),
            );
        }
        pass
    }

    fn properties_pass(&mut self, narrow: Json<'a>, member: &Member<'a>) -> bool {
        let ours = Lookup::new(narrow.properties());
        let rest = match narrow.keyword(AdditionalProperties) {
            Some(rest) if !narrow.has(PatternProperties) => rest,
            _ => Kind::Bool(true).made(narrow.at),
        };
        let mut pass = true;
        for theirs in member.value.members() {
            let own = ours.get(theirs.key).map_or(rest, |own| own.value);
            pass &= self.holds_inside(narrow, Hop::Key(theirs.key), own, theirs.value);
        }
        pass
    }

    fn other_keys_pass(&mut self, case: Case<'_, 'a>, wide: Json<'a>, member: &Member<'a>) -> bool {
        let (narrow, their_rest) = (case.schema, member.value);
        if their_rest.is_unconstrained() {
            return true;
        }
        let listed = Lookup::new(wide.properties());
        let mut pass = true;
        for own in narrow.properties().iter().filter(|own| !listed.has(own.key)) {
            pass &= self.holds_inside(narrow, Hop::Key(own.key), own.value, their_rest);
        }
        let mut rest_passes = match narrow.keyword_member(PatternProperties) {
            Some(ours) => wide.keyword_member(PatternProperties).is_some_and(|theirs| self.same_keyword(ours, theirs)),
            None => true,
        };
        let our_rest = narrow.keyword(AdditionalProperties).unwrap_or(Kind::Bool(true).made(narrow.at));
        if !their_rest.is_false() {
            pass &= self.holds_inside(narrow, Hop::OtherKey, our_rest, their_rest);
        } else if !our_rest.is_false() {
            rest_passes &= our_rest.is_unconstrained() && self.is_closing_ignored(case, wide, &listed);
        }
        (rest_passes || self.gap(narrow, wide, Some(*member))) && pass
    }

    /// Verdicts ignore closing an object that lists its properties, unless other keys are spoken of.
    fn is_closing_ignored(&self, case: Case<'_, 'a>, wide: Json<'a>, listed: &Lookup<'_, '_>) -> bool {
        let takes_no_arguments = self.frames.is_empty() && !case.schema.has(AdditionalProperties);
        // Its own properties are compared one by one.
        let own = Lookup::new(case.schema.properties());
        let lists_a_property = !wide.properties().is_empty() || !case.schema.properties().is_empty();
        let mut spoken_of = case.sibling_keys.iter().copied().chain(case.schema.required());
        (lists_a_property || takes_no_arguments)
            && !wide.has(PatternProperties)
            && spoken_of.all(|name| listed.has(name) || own.has(name))
    }
}
