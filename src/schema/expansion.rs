//! Counts what inlining references and multiplying out unions add, as it goes, and stops it at the limits.

use rustc_hash::FxHashSet;

use super::walk;
use crate::json::{Json, Origin};

/// Rewrites nest, so this bounds the stack where no other limit does. Plain input stays far below it.
const MOST_OPEN_REWRITES: usize = 280;

/// Bounds on what expanding references and unions may add to one tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Schema levels, up to [`Limits::MOST_DEPTH`].
    pub depth: usize,
    /// References inside one another, up to [`Limits::MOST_REFERENCES`].
    pub references: usize,
    /// Schema nodes added.
    pub nodes: usize,
    /// Bytes added.
    pub bytes: usize,
}

impl Limits {
    /// Beyond this a declaration could not be read back, and the stack would be in doubt.
    pub const MOST_DEPTH: usize = 60;
    /// Beyond this the stack would be in doubt.
    pub const MOST_REFERENCES: usize = 128;
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 24, references: 32, nodes: 10_000, bytes: 256 << 10 }
    }
}

/// A way in which a schema grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Growth {
    Depth,
    References,
    Nodes,
    Bytes,
    /// Rewrites inside one another.
    Rewrites,
}

/// What has been added to one schema so far.
#[derive(Clone, Default)]
pub(crate) struct Expansion {
    limits: Limits,
    nodes: usize,
    bytes: usize,
    open_rewrites: usize,
    /// References that are being expanded around the current node.
    pub open_references: usize,
    /// Targets that have had their one free use.
    pub expanded: FxHashSet<Origin>,
    /// The first limit that was passed, and where.
    pub stopped: Option<(Growth, Origin)>,
}

impl Expansion {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn limit(&self, growth: Growth) -> usize {
        match growth {
            Growth::Depth => self.limits.depth.min(Limits::MOST_DEPTH),
            Growth::References => self.limits.references.min(Limits::MOST_REFERENCES),
            Growth::Nodes => self.limits.nodes,
            Growth::Bytes => self.limits.bytes,
            Growth::Rewrites => MOST_OPEN_REWRITES,
        }
    }

    /// Whether work may go on with `used` of `growth` taken.
    pub fn allows(&mut self, growth: Growth, used: usize, at: Origin) -> bool {
        if used > self.limit(growth) {
            self.stopped.get_or_insert((growth, at));
        }
        !self.is_stopped()
    }

    pub fn add(&mut self, nodes: usize, bytes: usize, at: Origin) -> bool {
        self.nodes = self.nodes.saturating_add(nodes);
        self.bytes = self.bytes.saturating_add(bytes);
        self.allows(Growth::Nodes, self.nodes, at) && self.allows(Growth::Bytes, self.bytes, at)
    }

    /// Counts further copies of a whole schema.
    pub fn add_copies(&mut self, schema: Json<'_>, copies: usize, at: Origin) -> bool {
        if copies == 0 || self.is_stopped() {
            return !self.is_stopped();
        }
        let mut nodes = 0_usize;
        walk::each_schema(schema, &mut |_| nodes += 1);
        self.add(nodes.saturating_mul(copies), schema.size().saturating_mul(copies), at)
    }

    /// Whether one more rewrite may begin inside those that are open. If so, [`leave`](Self::leave) must follow.
    pub fn enter(&mut self, at: Origin) -> bool {
        if !self.allows(Growth::Rewrites, self.open_rewrites + 1, at) {
            return false;
        }
        self.open_rewrites += 1;
        true
    }

    pub fn leave(&mut self) {
        self.open_rewrites -= 1;
    }
}
