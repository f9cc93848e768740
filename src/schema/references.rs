//! Resolves a schema's references inside its own document, and finds their cycles. Nothing is ever fetched.

use std::sync::Arc;

use jsonschema::{Uri, uri};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Types, vocabulary, walk};
use crate::json::Keyword::*;
use crate::json::{Json, Lookup, Member, Origin, Step, pointer_steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Broken {
    External,
    Dangling,
}

/// One reference, and where it leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link<'a> {
    pub member: Member<'a>,
    pub target: Result<Origin, Broken>,
}

/// References that lead back to where they began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cycle {
    Any,
    /// Through required properties only, so that no finite value fits.
    Endless,
    /// Without entering a property or an item, so that it says nothing at all.
    InPlace,
}

#[derive(Clone, Copy)]
struct Edge {
    link: usize,
    descends: bool,
    avoidable: bool,
}

#[derive(Default)]
pub(crate) struct References<'a> {
    pub links: Vec<Link<'a>>,
    /// Links by the origin of their text, which survives rewriting.
    by_text: FxHashMap<Origin, usize>,
    targets: FxHashMap<Origin, Json<'a>>,
    /// The links inside the root and inside each target.
    edges: FxHashMap<Origin, Vec<Edge>>,
    root: Origin,
    /// Targets that stand where the walker sees data, such as under `components`.
    pub strays: Vec<Origin>,
    /// Whether an inner `$id` changes what references mean.
    pub has_inner_ids: bool,
}

type Base = Option<Arc<Uri<String>>>;

/// A part of the document with a base URI of its own.
struct Resource<'a> {
    base: Base,
    schema: Json<'a>,
}

#[derive(Default)]
struct Scan<'a> {
    resources: Vec<Resource<'a>>,
    by_uri: FxHashMap<String, usize>,
    anchors: FxHashMap<(usize, &'a str), Json<'a>>,
    uses: Vec<(usize, Member<'a>)>,
    seen: FxHashSet<Origin>,
    lookups: FxHashMap<*const Member<'a>, Lookup<'a, 'a>>,
}

/// Google spells references `ref`; elsewhere that key is nobody's keyword.
fn is_reference(member: &Member<'_>) -> bool {
    match member.keyword {
        BareRef => member.value.as_str().is_some_and(|text| text.starts_with("#/defs/")),
        keyword => vocabulary::REFERENCES.has(keyword) && !member.value.is_null(),
    }
}

impl<'a> References<'a> {
    pub fn new(root: Json<'a>) -> Self {
        let mut references = Self { root: root.at, ..Self::default() };
        let mut scan = Scan::default();
        scan.resources.push(Resource { base: None, schema: root });
        scan.schema(root, 0);
        references.has_inner_ids = scan.resources.len() > 1;
        let mut next = 0;
        while let Some(&(resource, member)) = scan.uses.get(next) {
            next += 1;
            let target = scan.resolve(resource, &member);
            if let Ok((resource, target)) = target {
                references.targets.insert(target.at.input(), target);
                if !scan.seen.contains(&target.at) {
                    references.strays.push(target.at);
                    scan.schema(target, resource);
                }
            }
            references.by_text.insert(member.value.at.input(), references.links.len());
            references.links.push(Link { member, target: target.map(|(_, target)| target.at.input()) });
        }
        let schemas: Vec<_> = references.targets.values().copied().chain([root]).collect();
        for schema in schemas {
            let edges = references.edges_in(schema);
            references.edges.insert(schema.at.input(), edges);
        }
        references
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// The link whose text is `reference`.
    pub fn link(&self, reference: Json<'_>) -> Option<&Link<'a>> {
        self.by_text.get(&reference.at.input()).map(|&link| &self.links[link])
    }

    pub fn target(&self, reference: Json<'_>) -> Option<Json<'a>> {
        self.schema_at(self.link(reference)?.target.ok()?)
    }

    pub fn schema_at(&self, at: Origin) -> Option<Json<'a>> {
        self.targets.get(&at.input()).copied()
    }

    /// Makes references to the node at `at` lead to its repaired form.
    pub fn update(&mut self, at: Origin, schema: Json<'a>) {
        if let Some(target) = self.targets.get_mut(&at) {
            *target = schema;
        }
    }

    /// Steps through schemas that are only a reference.
    pub fn follow(&self, mut schema: Json<'a>) -> Json<'a> {
        for _ in 0..64 {
            let constrains = |m: &Member| m.keyword != Ref && vocabulary::CONSTRAINTS.has(m.keyword);
            match schema.keyword(Ref).and_then(|reference| self.target(reference)) {
                Some(target) if !schema.is_nullable() && !schema.members().iter().any(constrains) => schema = target,
                _ => break,
            }
        }
        schema
    }

    fn edges_in(&self, schema: Json<'a>) -> Vec<Edge> {
        let mut edges = Vec::new();
        self.collect_edges(schema, Edge { link: 0, descends: false, avoidable: false }, &mut edges);
        edges
    }

    fn collect_edges(&self, schema: Json<'a>, way: Edge, edges: &mut Vec<Edge>) {
        let may_be_null = schema.is_nullable() || (schema.has(Type) && Types::declared(schema).meets(Types::NULL));
        let way = Edge { avoidable: way.avoidable || may_be_null, ..way };
        for member in schema.members().iter().filter(|member| !vocabulary::DEFINITIONS.has(member.keyword)) {
            if let Some(&link) = self.by_text.get(&member.value.at.input()).filter(|_| is_reference(member)) {
                edges.push(Edge { link, ..way });
            }
            let required: FxHashSet<_> = schema.required().filter(|_| member.keyword == Properties).collect();
            walk::each_child(member, |step, child| {
                let unavoidable = match (member.keyword, step) {
                    (Properties, Some(Step::Key(name))) => required.contains(name),
                    (Items, _) => schema.keyword(MinItems).and_then(Json::count).is_some_and(|least| least > 0),
                    (keyword, _) => keyword == AllOf,
                };
                let descends = way.descends || !vocabulary::IN_PLACE.has(member.keyword);
                self.collect_edges(child, Edge { descends, avoidable: way.avoidable || !unavoidable, ..way }, edges);
            });
        }
    }

    /// The links that a value of `schema` can meet, each with the link that led to it.
    pub fn reachable(&self, schema: Json<'a>) -> Vec<(&Link<'a>, Option<usize>)> {
        let mut found: Vec<_> = self.edges_in(schema).iter().map(|edge| (&self.links[edge.link], None)).collect();
        let (mut seen, mut next) = (FxHashSet::from_iter([schema.at]), 0);
        while let Some(&(link, _)) = found.get(next) {
            if let Some(edges) = link.target.ok().filter(|at| seen.insert(*at)).and_then(|at| self.edges.get(&at)) {
                found.extend(edges.iter().map(|edge| (&self.links[edge.link], Some(next))));
            }
            next += 1;
        }
        found
    }

    /// The links from the root into the first such cycle, and once round it.
    pub fn cycle(&self, kind: Cycle) -> Option<Vec<&Link<'a>>> {
        let counts = |edge: &Edge| match kind {
            Cycle::Any => true,
            Cycle::Endless => !edge.avoidable,
            Cycle::InPlace => !edge.descends,
        };
        // A narrower cycle may lie behind edges that do not count, so every reachable schema is a start.
        let mut starts = vec![self.root.input()];
        let mut known = FxHashSet::from_iter([self.root.input()]);
        let mut finished = FxHashSet::default();
        while let Some(start) = starts.pop() {
            let mut open = FxHashSet::from_iter([start]);
            let mut trail: Vec<(Origin, usize)> = vec![(start, 0)];
            while let Some((at, next)) = trail.last_mut() {
                let Some(edge) = self.edges.get(at).and_then(|edges| edges.get(*next)) else {
                    open.remove(at);
                    finished.insert(*at);
                    trail.pop();
                    continue;
                };
                *next += 1;
                let Ok(target) = self.links[edge.link].target else { continue };
                if !counts(edge) {
                    starts.extend(known.insert(target).then_some(target));
                } else if open.contains(&target) {
                    return Some(trail.iter().map(|(at, next)| &self.links[self.edges[at][next - 1].link]).collect());
                } else if !finished.contains(&target) {
                    open.insert(target);
                    trail.push((target, 0));
                }
            }
        }
        None
    }

    /// The most links that a depth-first reader of this schema would have open at once.
    pub fn longest_chain(&self) -> usize {
        let (mut seen, mut longest) = (FxHashSet::default(), 0);
        let mut waiting = vec![(self.root.input(), 0)];
        while let Some((at, length)) = waiting.pop() {
            if seen.insert(at) {
                longest = longest.max(length);
                let edges = self.edges.get(&at).into_iter().flatten().rev();
                waiting.extend(edges.filter_map(|edge| self.links[edge.link].target.ok()).map(|at| (at, length + 1)));
            }
        }
        longest
    }
}

impl<'a> Scan<'a> {
    fn schema(&mut self, schema: Json<'a>, mut resource: usize) {
        if !self.seen.insert(schema.at) {
            return;
        }
        let id = schema.keyword(Id).or(schema.keyword(OldId)).and_then(Json::as_str);
        if let Some(anchor) = id.and_then(|id| id.strip_prefix('#')) {
            self.anchors.insert((resource, anchor), schema);
        } else if let Some(base) =
            id.filter(|_| schema.has(Id) || self.seen.len() == 1).and_then(|id| self.absolute(resource, id))
        {
            if self.seen.len() > 1 {
                resource = self.resources.len();
                self.resources.push(Resource { base: None, schema });
            }
            self.by_uri.insert(base.as_str().to_owned(), resource);
            self.resources[resource].base = Some(Arc::new(base));
        }
        for member in schema.members() {
            match (member.keyword, member.value.as_str()) {
                (Anchor | DynamicAnchor, Some(anchor)) => drop(self.anchors.insert((resource, anchor), schema)),
                _ if is_reference(member) => self.uses.push((resource, *member)),
                _ => walk::each_child(member, |_, child| self.schema(child, resource)),
            }
        }
    }

    fn absolute(&self, resource: usize, address: &str) -> Option<Uri<String>> {
        let address = address.split('#').next().unwrap_or_default();
        match &self.resources[resource].base {
            Some(base) => uri::resolve_against(&base.borrow(), address).ok(),
            None => uri::from_str(address).ok(),
        }
    }

    fn resolve(&mut self, mut resource: usize, member: &Member<'a>) -> Result<(usize, Json<'a>), Broken> {
        let text = member.value.as_str().ok_or(Broken::Dangling)?;
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        if !address.is_empty() {
            let absolute = self.absolute(resource, address).ok_or(Broken::External)?;
            resource = *self.by_uri.get(absolute.as_str()).ok_or(Broken::External)?;
        }
        let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let root = self.resources[0].schema;
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            let start = self.resources[resource].schema;
            let recursive = member.keyword == RecursiveRef && start.has(RecursiveAnchor) && root.has(RecursiveAnchor);
            // Generators that embed a schema with its `$id` often leave pointers that count from the root.
            self.pointer(if recursive { root } else { start }, &fragment)
                .or_else(|| self.pointer(root, &fragment).filter(|_| address.is_empty()))
        } else {
            let anchor = |resource| self.anchors.get(&(resource, &*fragment)).copied();
            let dynamic = |schema: &Json| member.keyword == DynamicRef && schema.has(DynamicAnchor);
            anchor(resource).map(|near| anchor(0).filter(|outer| dynamic(&near) && dynamic(outer)).unwrap_or(near))
        };
        let target = target.filter(|target| target.is_object() || target.as_bool().is_some());
        Ok((resource, target.ok_or(Broken::Dangling)?))
    }

    fn pointer(&mut self, start: Json<'a>, pointer: &str) -> Option<Json<'a>> {
        pointer_steps(pointer).try_fold(start, |at, step| match at.members() {
            [] => at.items().get(step.parse::<usize>().ok()?).copied(),
            members => {
                Some(self.lookups.entry(members.as_ptr()).or_insert_with(|| Lookup::new(members)).get(&step)?.value)
            }
        })
    }
}
