//! A schema of any draft or dialect, restated as plain 2020-12 so that it can be validated and compared.

use std::sync::LazyLock;

use bumpalo::Bump;

use crate::convert::{Options, Pass};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Origin};
use crate::load::Definition;
use crate::schema::vocabulary::COMBINATORS;
use crate::schema::{Types, all_disjoint, walk};
use crate::target::{Basis, Profile, Shape, Standing};

/// The dialect that takes all of 2020-12 and nothing else.
static PLAIN: LazyLock<(Profile, Options)> = LazyLock::new(|| {
    let refused = Basis { standing: Standing::Refused, ..Basis::default() };
    let mut profile = Profile {
        keywords: vec![Basis::default(); Keyword::COUNT],
        shapes: vec![Basis::default(); Shape::ALL.len()],
        ..Profile::default()
    };
    profile.keywords[Nullable as usize] = refused.clone();
    profile.shapes[Shape::UpperCaseType as usize] = refused.clone();
    profile.shapes[Shape::QuotedCount as usize] = refused;
    (profile, Options::default())
});

const MOST_ALTERNATIVES: usize = 4096;
const MOST_DEPTH: usize = 40;
/// What all the splitting for one tool may allocate. Each split is bounded, but proofs and samples ask for many.
const MOST_ARENA_BYTES: usize = 64 << 20;

pub(crate) struct Meaning<'a> {
    pub root: Json<'a>,
    /// Holds the references, and merges schemas within its budget.
    pub pass: Pass<'a>,
    /// Whether some part could not be read, so that the meaning is not fully known.
    pub is_partial: bool,
}

impl<'a> Meaning<'a> {
    fn read(arena: &'a Bump, schema: Json<'a>, is_protobuf: bool) -> Self {
        let mut pass = Pass::new(arena, &PLAIN.0, &PLAIN.1);
        let mut uses = Keywords::default();
        walk::each_schema(schema, &mut |node| uses = uses.and(node.keywords()));
        pass.is_protobuf = is_protobuf;
        let root = pass.read(schema, uses);
        let is_partial = pass.changes_of_meaning > 0;
        pass.changes_of_meaning = 0;
        Self { root, pass, is_partial }
    }

    /// Its nodes keep the input's origins.
    pub fn of_tool(arena: &'a Bump, tool: &Definition<'a>) -> Self {
        Self::read(arena, tool.schema.unwrap_or(Kind::Object(&[]).made(tool.name_at)), tool.is_protobuf)
    }

    /// A declaration repeats origins, so its nodes are numbered anew.
    pub fn of_declaration(arena: &'a Bump, schema: Json<'a>) -> Self {
        let mut count = 0;
        let mut next = |_| {
            count += 1;
            Origin::new(count)
        };
        Self::read(arena, schema.placed(arena, &mut next), false)
    }

    /// Schemas without references or `anyOf` whose union is `schema`; `None` where there are too many.
    ///
    /// A `oneOf` whose branches may overlap is split too, and stays in each part.
    pub fn alternatives(&mut self, schema: Json<'a>) -> Option<Vec<Json<'a>>> {
        if !schema.keywords().meets(COMBINATORS.and(Keywords::of(&[Ref]))) {
            return Some(if schema.is_false() { Vec::new() } else { vec![schema] });
        }
        if self.pass.arena.allocated_bytes() > MOST_ARENA_BYTES {
            return None;
        }
        self.pass.budget = Default::default();
        let found = self.split(schema, 0, &mut (4 * MOST_ALTERNATIVES));
        found.filter(|_| !self.pass.budget.is_spent())
    }

    fn split(&mut self, schema: Json<'a>, depth: usize, steps: &mut usize) -> Option<Vec<Json<'a>>> {
        *steps = steps.checked_sub(1).filter(|_| depth < MOST_DEPTH)?;
        if !schema.is_object() {
            return Some(Vec::from_iter(schema.is_true().then_some(schema)));
        }
        let mut factors: Vec<Vec<Json>> = schema.list(AllOf).iter().map(|part| vec![*part]).collect();
        if let Some(reference) = schema.keyword(Ref) {
            factors.push(vec![self.pass.without_local(self.pass.references.target(reference)?)]);
        }
        factors.extend(
            [AnyOf, OneOf].into_iter().filter_map(|union| schema.keyword(union)).map(|union| union.items().to_vec()),
        );
        let mut rest = self.pass.node(schema).without(Keywords::of(&[AllOf, AnyOf, Ref]));
        if rest.has(OneOf) && all_disjoint(&self.pass.references, schema, schema.list(OneOf)) {
            rest.take(OneOf);
        }
        let exclusive = rest.take(OneOf);
        let mut found = vec![rest.json()];
        for factor in factors {
            let mut choices = Vec::new();
            for choice in factor {
                choices.extend(self.split(choice, depth + 1, steps)?);
            }
            *steps = steps.checked_sub(found.len().checked_mul(choices.len())?)?;
            let pairs: Vec<_> =
                found.iter().flat_map(|so_far| choices.iter().map(|choice| (*so_far, *choice))).collect();
            let merged = pairs.into_iter().map(|(so_far, choice)| self.pass.merge(so_far, choice).kind.made(choice.at));
            found = merged.filter(|one| !Types::possible(*one).is_empty()).collect();
        }
        if let Some(exclusive) = exclusive {
            let kept = self.pass.schema(OneOf, exclusive.value);
            for one in &mut found {
                let parts = self.pass.array(&[one.list(AllOf), &[kept]].concat(), exclusive.at);
                *one = self.pass.node(*one).with(AllOf, parts).json();
            }
        }
        Some(found).filter(|found| found.len() <= MOST_ALTERNATIVES)
    }
}
