//! A schema's references, resolved inside its own document. Nothing is ever fetched.

use std::sync::{Arc, LazyLock};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::cycles::{Cycle, Edge};
use super::resolve::Resolver;
use super::{vocabulary, walk};
use crate::json::Keyword::*;
use crate::json::{Json, Member, Origin};

/// References can lead to each other for ever.
const MOST_FOLLOWED: usize = 64;

/// Why a reference has no target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Broken {
    External,
    Dangling,
    /// A dynamic reference that leads to different schemas, by the way on which a value comes to it.
    Ambiguous,
}

/// One reference, and where it leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link<'a> {
    pub member: Member<'a>,
    pub target: Result<Origin, Broken>,
}

impl<'a> Link<'a> {
    pub fn text(&self) -> &'a str {
        self.member.value.as_str().unwrap_or("the reference")
    }
}

/// Cloning is cheap, and a schema without references allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct References<'a>(Option<Arc<Table<'a>>>);

#[derive(Clone, Default)]
pub(super) struct Table<'a> {
    pub links: Vec<Link<'a>>,
    /// Positions in `links`, by the origin of a reference's text, which survives rewriting.
    pub by_text: FxHashMap<Origin, usize>,
    targets: FxHashMap<Origin, Json<'a>>,
    /// The links inside the root and inside each target.
    pub edges: FxHashMap<Origin, Vec<Edge>>,
    pub root: Origin,
    /// Targets that stand where the walker sees data, such as under `components`.
    strays: Vec<Origin>,
    has_inner_ids: bool,
    is_recursive: bool,
}

/// Google spells references `ref`; elsewhere that key is nobody's keyword.
pub(super) fn is_reference(member: &Member<'_>) -> bool {
    match member.keyword {
        BareRef => member.value.as_str().is_some_and(|text| text.starts_with("#/defs/")),
        keyword => vocabulary::REFERENCES.contains(keyword) && !member.value.is_null(),
    }
}

impl<'a> References<'a> {
    pub fn new(root: Json<'a>) -> Self {
        let mut resolver = Resolver::new(root);
        let mut table = Table { root: root.at.input(), has_inner_ids: resolver.has_inner_ids(), ..Table::default() };
        while let Some((member, target)) = resolver.next_reference() {
            if let Ok(target) = target {
                table.targets.insert(target.at.input(), target);
            }
            table.by_text.insert(member.value.at.input(), table.links.len());
            table.links.push(Link { member, target: target.map(|target| target.at.input()) });
        }
        if table.links.is_empty() {
            return Self::default();
        }
        table.strays = resolver.strays;
        let starts = table.targets.values().copied().chain([root]);
        table.edges = starts.map(|schema| (schema.at.input(), table.edges_in(schema))).collect();
        table.is_recursive = table.cycle(Cycle::Any).is_some();
        Self(Some(Arc::new(table)))
    }

    pub(super) fn table(&self) -> &Table<'a> {
        static EMPTY: LazyLock<Table<'static>> = LazyLock::new(Table::default);
        self.0.as_deref().unwrap_or_else(|| &EMPTY)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn links(&self) -> &[Link<'a>] {
        &self.table().links
    }

    /// Whether a reference depends on an inner `$id`, or on a part of the document that is no schema keyword.
    pub fn reach_beyond_keywords(&self) -> bool {
        self.table().has_inner_ids || !self.table().strays.is_empty()
    }

    /// Whether all are pointers from the root that lead to a schema, and none leads back to itself.
    pub fn are_simple(&self) -> bool {
        let is_simple =
            |link: &Link| link.member.keyword == Ref && link.target.is_ok() && link.text().starts_with("#/");
        self.links().iter().all(is_simple) && !self.reach_beyond_keywords() && !self.is_recursive()
    }

    pub fn is_recursive(&self) -> bool {
        self.table().is_recursive
    }

    /// The link whose text is `reference`.
    pub fn link(&self, reference: Json<'_>) -> Option<&Link<'a>> {
        let table = self.0.as_ref()?;
        Some(&table.links[*table.by_text.get(&reference.at.input())?])
    }

    pub fn target(&self, reference: Json<'_>) -> Option<Json<'a>> {
        self.schema_at(self.link(reference)?.target.ok()?)
    }

    /// The target of the schema's own `$ref`.
    pub fn target_of(&self, schema: Json<'_>) -> Option<Json<'a>> {
        self.target(schema.keyword(Ref)?)
    }

    pub fn schema_at(&self, at: Origin) -> Option<Json<'a>> {
        self.0.as_ref()?.targets.get(&at.input()).copied()
    }

    /// Steps through schemas that are only a reference.
    pub fn follow(&self, mut schema: Json<'a>) -> Json<'a> {
        for _ in 0..MOST_FOLLOWED {
            match self.target_of(schema) {
                Some(target) if !schema.is_nullable() && !schema.has_any(vocabulary::CONSTRAINTS - Ref) => {
                    schema = target;
                }
                _ => break,
            }
        }
        schema
    }

    /// Makes references to the node at `at` lead to its new form.
    pub(super) fn update(&mut self, at: Origin, schema: Json<'a>) {
        let is_outdated = self.schema_at(at).is_some_and(|known| !known.is(schema));
        if is_outdated
            && !at.is_made()
            && let Some(table) = &mut self.0
        {
            Arc::make_mut(table).targets.insert(at, schema);
        }
    }

    /// The targets that walking from the root does not reach.
    pub(super) fn strays(&self) -> Vec<Json<'a>> {
        self.table().strays.iter().filter_map(|at| self.schema_at(*at)).collect()
    }

    /// Applies `change` to every schema of the document, children first, and keeps the references in step.
    pub fn rewrite(
        &mut self,
        arena: &'a Bump,
        root: Json<'a>,
        change: &mut impl FnMut(Json<'a>) -> Json<'a>,
    ) -> Json<'a> {
        for stray in self.strays() {
            self.rewrite_within(arena, stray, change);
        }
        self.rewrite_within(arena, root, change)
    }

    fn rewrite_within(
        &mut self,
        arena: &'a Bump,
        schema: Json<'a>,
        change: &mut impl FnMut(Json<'a>) -> Json<'a>,
    ) -> Json<'a> {
        let with_children = walk::map_schema(arena, schema, |_, child| self.rewrite_within(arena, child, change));
        let changed = if schema.is_object() { change(with_children) } else { schema };
        self.update(schema.at, changed);
        changed
    }
}
