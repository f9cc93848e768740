//! What a schema takes: validating, sampling, proofs of inclusion, and the one search for witnesses.
//!
//! It knows no provider. All its work draws on one [`Budget`], and ends in "unknown" once that is spent.

mod alternatives;
mod ambiguity;
mod choices;
mod cost;
mod flatten;
mod inclusion;
mod probe;
mod sample;
mod trail;
mod validator;
mod witness;

use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

use bumpalo::Bump;

use self::alternatives::Splits;
pub(crate) use self::ambiguity::{SharedNull, StandIn, may_be_ambiguous};
pub(crate) use self::choices::Choices;
pub(crate) use self::flatten::Flattener;
pub(crate) use self::inclusion::{Gap, gaps};
pub(crate) use self::probe::StrayKeys;
pub(crate) use self::trail::Trails;
use self::validator::Validator;
pub(crate) use self::validator::{Mismatch, Unchecked};
pub(crate) use self::witness::{Frame, Hop, LARGEST_WITNESS};
use crate::json::Json;
use crate::schema::{Budget, Builder, Evaluator, Form, Node, NormalForm, References, Role};

/// What is worked out once for a schema, and shared by every target.
#[derive(Clone)]
pub(crate) struct Prepared<'a> {
    pub normal: NormalForm<'a>,
    validator: SharedValidator,
}

/// Compiled on first need.
pub(crate) type SharedValidator = OnceLock<Result<Validator, Unchecked>>;

impl<'a> Prepared<'a> {
    /// In a protobuf message, keys may be in snake case.
    pub fn new(arena: &'a Bump, schema: Json<'a>, is_protobuf: bool) -> Self {
        Self { normal: NormalForm::new(arena, schema, is_protobuf), validator: OnceLock::new() }
    }

    /// For a schema that lowering made, in which inlined copies share their origins.
    pub fn of_output(arena: &'a Bump, schema: Json<'a>) -> Self {
        Self::new(arena, schema.renumbered(arena), false)
    }
}

/// Where one piece of work keeps what it makes, and what it may use.
#[derive(Clone, Copy)]
pub(crate) struct Workspace<'a> {
    pub arena: &'a Bump,
    pub budget: &'a Budget<'a>,
    pub role: Role,
    /// Bytes past which a sample is of no use to this work.
    pub largest_sample: usize,
}

/// One schema in plain 2020-12, to ask questions of.
pub(crate) struct Meaning<'a> {
    pub root: Json<'a>,
    pub references: &'a References<'a>,
    pub work: Workspace<'a>,
    validator: &'a SharedValidator,
    splits: RefCell<Splits<'a>>,
    /// Whether a merge has given a schema that takes more than its parts did together.
    has_widened: Cell<bool>,
}

impl<'a> Meaning<'a> {
    pub fn new(prepared: &'a Prepared<'a>, work: Workspace<'a>) -> Self {
        Self::of_form(prepared.normal.plain(), &prepared.validator, work)
    }

    pub fn of_form(form: &'a Form<'a>, validator: &'a SharedValidator, work: Workspace<'a>) -> Self {
        Self {
            root: form.root,
            references: &form.references,
            work,
            validator,
            splits: RefCell::default(),
            has_widened: Cell::new(false),
        }
    }

    pub fn evaluator(&self) -> Evaluator<'_, 'a> {
        Evaluator::new(self.references, self.work.budget)
    }

    pub fn builder(&self) -> Builder<'a> {
        Builder::new(self.work.arena, self.references.clone())
    }

    pub fn node(&self, schema: Json<'a>) -> Node<'a> {
        Node::new(self.work.arena, schema)
    }

    /// Both schemas as one; `None` where that is past the budget or the limits on expansion.
    pub fn merge(&self, outer: Json<'a>, inner: Json<'a>) -> Option<Json<'a>> {
        let listed = |schema: Json| {
            schema
                .members()
                .iter()
                .map(|member| 1 + member.value.members().len() + member.value.items().len())
                .sum::<usize>()
        };
        self.work.budget.spend(listed(outer) + listed(inner))?;
        let mut build = self.builder();
        let merged = build.merge(outer, inner);
        if build.set_aside.iter().any(|member| !member.value.is_unconstrained()) {
            self.has_widened.set(true);
        }
        if build.expansion.is_stopped() { None } else { Some(merged) }
    }
}
