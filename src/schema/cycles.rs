//! References as a graph: what a value can meet, and what leads back to itself.

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{Table, is_reference};
use super::{Link, References, Types, vocabulary, walk};
use crate::json::Keyword::*;
use crate::json::{Json, Origin, Step};

/// References that lead back to where they began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cycle {
    Any,
    /// Through required properties only, so that no finite value fits.
    Endless,
    /// Without entering a property or an item, so that it says nothing at all.
    InPlace,
}

/// The way from a schema to one reference inside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    link: usize,
    /// Whether it enters a property or an item.
    descends: bool,
    /// Whether a valid value can do without it.
    is_avoidable: bool,
}

impl Edge {
    fn counts_for(self, kind: Cycle) -> bool {
        match kind {
            Cycle::Any => true,
            Cycle::Endless => !self.is_avoidable,
            Cycle::InPlace => !self.descends,
        }
    }
}

/// A link that a value can meet.
pub(crate) struct Reached<'a> {
    pub link: Link<'a>,
    /// The position, in the same list, of the link that led to it.
    pub through: Option<usize>,
}

/// A schema on the way of a depth-first search, and the edges that are still to be taken from it.
struct Visit<'t> {
    at: Origin,
    edges: std::slice::Iter<'t, Edge>,
    /// The link that was taken last.
    link: usize,
}

impl<'a> Table<'a> {
    pub(super) fn edges_in(&self, schema: Json<'a>) -> Vec<Edge> {
        let mut edges = Vec::new();
        self.collect_edges(schema, Edge::default(), &mut edges);
        edges
    }

    fn collect_edges(&self, schema: Json<'a>, mut way: Edge, edges: &mut Vec<Edge>) {
        way.is_avoidable |= schema.is_nullable() || (schema.has(Type) && Types::declared(schema).meets(Types::NULL));
        for member in schema.among(vocabulary::REFERENCES | (walk::HOLDS_SCHEMAS - vocabulary::DEFINITIONS)) {
            if is_reference(member)
                && let Some(&link) = self.by_text.get(&member.value.at.input())
            {
                edges.push(Edge { link, ..way });
            }
            let mut required = FxHashSet::default();
            if member.keyword == Properties {
                required.extend(schema.required());
            }
            let descends = way.descends || !vocabulary::IN_PLACE.contains(member.keyword);
            walk::each_child(member, |step, child| {
                let is_needed = match (member.keyword, step) {
                    (Properties, Some(Step::Key(name))) => required.contains(name),
                    (Items, _) => schema.count_of(MinItems).is_some_and(|least| least > 0),
                    (keyword, _) => keyword == AllOf,
                };
                self.collect_edges(
                    child,
                    Edge { descends, is_avoidable: way.is_avoidable || !is_needed, ..way },
                    edges,
                );
            });
        }
    }

    fn edges_from(&self, at: Origin) -> &[Edge] {
        self.edges.get(&at).map_or(&[], Vec::as_slice)
    }

    fn visit(&self, at: Origin) -> Visit<'_> {
        Visit { at, edges: self.edges_from(at).iter(), link: 0 }
    }

    pub(super) fn cycle(&self, kind: Cycle) -> Option<Vec<Link<'a>>> {
        // A narrower cycle may lie behind edges that do not count, so every reachable schema is a start.
        let mut starts = vec![self.root];
        let mut known_starts = FxHashSet::from_iter([self.root]);
        let mut finished = FxHashSet::default();
        while let Some(start) = starts.pop() {
            let mut open = FxHashSet::from_iter([start]);
            let mut trail = vec![self.visit(start)];
            while let Some(visit) = trail.last_mut() {
                let Some(edge) = visit.edges.next() else {
                    open.remove(&visit.at);
                    finished.insert(visit.at);
                    trail.pop();
                    continue;
                };
                visit.link = edge.link;
                let Ok(target) = self.links[edge.link].target else { continue };
                if !edge.counts_for(kind) {
                    if known_starts.insert(target) {
                        starts.push(target);
                    }
                } else if open.contains(&target) {
                    return Some(trail.iter().map(|visit| self.links[visit.link]).collect());
                } else if !finished.contains(&target) {
                    open.insert(target);
                    trail.push(self.visit(target));
                }
            }
        }
        None
    }

    fn targets_from(&self, at: Origin) -> impl DoubleEndedIterator<Item = Origin> {
        self.edges_from(at).iter().filter_map(|edge| self.links[edge.link].target.ok())
    }
}

impl<'a> References<'a> {
    /// The links that a value of `schema` can meet, the nearest first.
    pub fn reachable(&self, schema: Json<'a>) -> Vec<Reached<'a>> {
        let table = self.table();
        let reached = |edge: &Edge, through| Reached { link: table.links[edge.link], through };
        let mut found: Vec<_> = table.edges_in(schema).iter().map(|edge| reached(edge, None)).collect();
        let mut seen = FxHashSet::from_iter([schema.at]);
        let mut next = 0;
        while let Some(current) = found.get(next) {
            if let Ok(target) = current.link.target
                && seen.insert(target)
            {
                found.extend(table.edges_from(target).iter().map(|edge| reached(edge, Some(next))));
            }
            next += 1;
        }
        found
    }

    /// These targets, and every target from which a chain of references leads to one of them.
    pub fn leading_to(&self, mut ends: FxHashSet<Origin>) -> FxHashSet<Origin> {
        let table = self.table();
        let mut users: FxHashMap<Origin, Vec<Origin>> = FxHashMap::default();
        for &user in table.edges.keys() {
            for target in table.targets_from(user) {
                users.entry(target).or_default().push(user);
            }
        }
        let mut waiting: Vec<_> = ends.iter().copied().collect();
        while let Some(target) = waiting.pop() {
            for user in users.remove(&target).unwrap_or_default() {
                if ends.insert(user) {
                    waiting.push(user);
                }
            }
        }
        ends
    }

    /// The links from the root into the first such cycle, and once round it.
    pub fn cycle(&self, kind: Cycle) -> Option<Vec<Link<'a>>> {
        if self.is_recursive() { self.table().cycle(kind) } else { None }
    }

    /// The most links that a depth-first reader of this schema would have open at once.
    pub fn longest_chain(&self) -> usize {
        let table = self.table();
        let mut seen = FxHashSet::default();
        let mut longest = 0;
        let mut waiting = vec![(table.root, 0)];
        while let Some((at, length)) = waiting.pop() {
            if seen.insert(at) {
                longest = longest.max(length);
                waiting.extend(table.targets_from(at).rev().map(|target| (target, length + 1)));
            }
        }
        longest
    }
}
