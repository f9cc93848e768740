//! Counts what the validator would do, before it is let loose.

use rustc_hash::FxHashSet;

use crate::json::Keyword::*;
use crate::json::{Json, Lookup, Member};
use crate::schema::vocabulary::{CONSTRAINTS, IN_PLACE, UNEVALUATED};
use crate::schema::{Budget, References, Shape, pattern, walk};

/// After this many, a pattern with lookaround or backreferences gives up.
pub(super) const MOST_BACKTRACKS: usize = 50_000;
/// Most such patterns decide at once, so a match is charged less than its worst case.
const STEPS_TO_BACKTRACK: usize = 2000;
/// The validator recurses as deeply as this count does.
const MOST_NESTED: usize = 200;
/// Beside `unevaluated…` the crate goes through the subschemas again to see what they evaluate, so nested ones multiply.
const ROUNDS_FOR_UNEVALUATED: usize = 3;
/// Compiled nodes that are only there because of that.
const MOST_RECOMPILED: usize = 20_000;
const BYTES_PER_STEP: usize = 16;

fn rounds_inside(schema: Json<'_>, rounds: usize) -> usize {
    if schema.has_any(UNEVALUATED) { rounds.saturating_mul(ROUNDS_FOR_UNEVALUATED) } else { rounds }
}

pub(super) struct Compiling<'r, 'a> {
    references: &'r References<'a>,
    budget: Budget<'r>,
    pub backtracks: bool,
}

/// `None` where compiling would cost far more than the schema's size accounts for.
pub(super) fn of_compiling<'r, 'a>(references: &'r References<'a>, root: Json<'a>) -> Option<Compiling<'r, 'a>> {
    let mut compiling =
        Compiling { references, budget: Budget::of_steps(MOST_RECOMPILED + root.size()), backtracks: false };
    compiling.count(root, 1, 0)?;
    let targets: FxHashSet<_> =
        references.reachable(root).iter().filter_map(|reached| reached.link.target.ok()).collect();
    for target in targets {
        compiling.count(references.schema_at(target)?, 1, 0)?;
    }
    Some(compiling)
}

impl<'a> Compiling<'_, 'a> {
    fn count(&mut self, schema: Json<'a>, rounds: usize, depth: usize) -> Option<()> {
        self.budget.spend(rounds - 1).filter(|()| depth < MOST_NESTED)?;
        let rounds = rounds_inside(schema, rounds);
        for member in schema.among(CONSTRAINTS) {
            match member.keyword {
                Pattern => self.read_pattern(member.value.as_str()?),
                PatternProperties => {
                    for entry in member.value.members() {
                        self.read_pattern(entry.key);
                    }
                }
                Ref if rounds > 1 => self.count_in_place(self.references.target(member.value)?, rounds, depth + 1)?,
                _ => {}
            }
            for child in walk::children(member) {
                self.count(child, rounds, depth + 1)?;
            }
        }
        Some(())
    }

    /// What `unevaluated…` looks at behind a reference. The target's parts are compiled once, and counted there.
    fn count_in_place(&mut self, schema: Json<'a>, rounds: usize, depth: usize) -> Option<()> {
        self.budget.spend(rounds).filter(|()| depth < MOST_NESTED)?;
        let rounds = rounds_inside(schema, rounds);
        for child in schema.among(IN_PLACE).flat_map(walk::children).chain(self.references.target_of(schema)) {
            self.count_in_place(child, rounds, depth + 1)?;
        }
        Some(())
    }

    fn read_pattern(&mut self, text: &str) {
        self.backtracks |=
            !pattern::features(text).shapes.is_disjoint(Shape::PatternLookaround | Shape::PatternBackreference);
    }
}

/// Spends a step for each time that a validator could apply a subschema to a part of a value.
#[derive(Clone, Copy)]
pub(super) struct Counter<'r, 'a> {
    pub references: &'r References<'a>,
    pub budget: &'r Budget<'r>,
    pub backtracks: bool,
}

impl Counter<'_, '_> {
    pub fn validating(self, schema: Json<'_>, value: Json<'_>, rounds: usize) -> Option<()> {
        self.copying(value)?;
        self.schema(schema, value, rounds, 0)
    }

    /// A sample may share its parts, and a copy of it does not.
    fn copying(self, value: Json<'_>) -> Option<()> {
        self.budget.spend(1 + value.as_str().map_or(0, str::len) / BYTES_PER_STEP)?;
        parts(value).try_for_each(|part| self.copying(part))
    }

    fn schema(self, schema: Json<'_>, value: Json<'_>, rounds: usize, depth: usize) -> Option<()> {
        self.budget.spend(rounds).filter(|()| depth < MOST_NESTED)?;
        let rounds = rounds_inside(schema, rounds);
        schema.among(CONSTRAINTS).try_for_each(|member| self.keyword(member, value, rounds, depth + 1))
    }

    fn keyword(self, member: &Member<'_>, value: Json<'_>, rounds: usize, depth: usize) -> Option<()> {
        let spend = |steps: usize| self.budget.spend(steps.saturating_mul(rounds));
        let matching = if self.backtracks { STEPS_TO_BACKTRACK } else { 1 };
        match member.keyword {
            Ref => return self.schema(self.references.target(member.value)?, value, rounds, depth),
            Properties => {
                spend(
                    member.value.members().len().min(value.members().len())
                        + member.value.members().len() / BYTES_PER_STEP,
                )?;
                let given = Lookup::new(value.members());
                let mut present =
                    member.value.members().iter().filter_map(|own| Some((own.value, given.get(own.key)?.value)));
                return present.try_for_each(|(own, part)| self.schema(own, part, rounds, depth));
            }
            Enum | Required => spend(member.value.items().len() / BYTES_PER_STEP)?,
            UniqueItems => spend(value.items().len())?,
            Pattern => spend(value.as_str().map_or(0, |text| matching + text.len() / BYTES_PER_STEP))?,
            PatternProperties => spend(matching.saturating_mul(member.value.members().len() * value.members().len()))?,
            _ => {}
        }
        let mut affordable = Some(());
        walk::each_child(member, |_, child| {
            affordable = affordable.and_then(|()| match member.keyword {
                keyword if IN_PLACE.contains(keyword) => self.schema(child, value, rounds, depth),
                _ => parts(value).try_for_each(|part| self.schema(child, part, rounds, depth)),
            });
        });
        affordable
    }
}

fn parts<'a>(value: Json<'a>) -> impl Iterator<Item = Json<'a>> {
    value.items().iter().copied().chain(value.members().iter().map(|member| member.value))
}
