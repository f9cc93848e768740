//! Counts what expansion adds as it goes, and stops it at the limits.

use rustc_hash::FxHashSet;

use super::rules::{Example, Rule};
use super::{Effect, Limits, Note, Pass};
use crate::json::{Json, Origin};
use crate::schema::walk;
use crate::target::Basis;
use crate::text::grouped;

pub(crate) static EXPANSION_LIMIT: Rule = Rule {
    id: "expansion-limit",
    label: "expands too far",
    did: "expansion stopped at the limit of {}",
    what: "Rejects a tool whose references or unions expand past 24 schema levels, 32 chained references, \
           10,000 added nodes or 256 KiB of added text. The first use of a definition adds nothing.",
    why: "A few definitions that use each other twice can expand to gigabytes. \
          `--max-depth`, `--max-refs`, `--max-nodes` and `--max-bytes` raise the limits.",
    example: Example::None,
};

/// Rewrites nest, so this bounds the stack where no other limit does. Plain input stays far below it.
const MOST_OPEN_REWRITES: usize = 280;

#[derive(Clone, Copy)]
pub(crate) enum Bound {
    Depth,
    References,
    Nodes,
    Bytes,
}

#[derive(Clone, Default)]
pub(crate) struct Budget {
    nodes: usize,
    bytes: usize,
    open_rewrites: usize,
    /// References that are being expanded around the current node.
    pub open_references: usize,
    /// Targets that have had their one free use.
    pub expanded: FxHashSet<Origin>,
    /// The note that says where it stopped. Unlike others it is never taken back.
    stopped: Option<(Bound, Origin)>,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.stopped.is_some()
    }
}

impl<'a> Pass<'a> {
    pub fn limit(&self, bound: Bound) -> usize {
        let limits = self.options.limits;
        match bound {
            Bound::Depth => limits.depth.min(Limits::MOST_DEPTH),
            Bound::References => limits.references.min(Limits::MOST_REFERENCES),
            Bound::Nodes => limits.nodes,
            Bound::Bytes => limits.bytes,
        }
    }

    /// Whether work may go on with `used` of `bound` taken.
    pub fn within(&mut self, bound: Bound, used: usize, at: Origin) -> bool {
        if used > self.limit(bound) {
            self.budget.stopped.get_or_insert((bound, at));
        }
        !self.budget.is_spent()
    }

    pub fn spend(&mut self, nodes: usize, bytes: usize, at: Origin) -> bool {
        self.budget.nodes = self.budget.nodes.saturating_add(nodes);
        self.budget.bytes = self.budget.bytes.saturating_add(bytes);
        self.within(Bound::Nodes, self.budget.nodes, at) && self.within(Bound::Bytes, self.budget.bytes, at)
    }

    /// Pays for further copies of a whole schema.
    pub fn spend_copies(&mut self, schema: Json<'a>, copies: usize, at: Origin) -> bool {
        if copies == 0 || self.budget.is_spent() {
            return !self.budget.is_spent();
        }
        let mut nodes = 0_usize;
        walk::each_schema(schema, &mut |_| nodes += 1);
        self.spend(nodes.saturating_mul(copies), schema.size().saturating_mul(copies), at)
    }

    /// Runs `work` one level further in, or gives `schema` back once the budget is spent.
    pub fn nested(&mut self, schema: Json<'a>, work: impl FnOnce(&mut Self) -> Json<'a>) -> Json<'a> {
        if self.budget.open_rewrites >= MOST_OPEN_REWRITES {
            self.budget.stopped.get_or_insert((Bound::Depth, schema.at));
        }
        if self.budget.is_spent() {
            return schema;
        }
        self.budget.open_rewrites += 1;
        let result = work(self);
        self.budget.open_rewrites -= 1;
        result
    }

    /// Adds the rejection, if the budget was spent and nothing says so yet.
    pub fn note_spent_budget(&mut self, chain: &'a [(Origin, &'a str)], basis: &'a Basis) {
        let Some((bound, at)) = self.budget.stopped else { return };
        if self.notes.iter().all(|note| note.rule != &EXPANSION_LIMIT) {
            let unit = match bound {
                Bound::Depth => "schema levels (--max-depth)",
                Bound::References => "chained references (--max-refs)",
                Bound::Nodes => "added nodes (--max-nodes)",
                Bound::Bytes => "added bytes (--max-bytes)",
            };
            let detail = self.text(&format!("{} {unit}", grouped(self.limit(bound))));
            let at = chain.last().map_or(at, |last| last.0);
            self.push_note(Note { rule: &EXPANSION_LIMIT, at, effect: Effect::Rejected, basis, detail, chain });
        }
    }
}
