//! Finds the references in a document, and the node that each one's text names.

use std::collections::VecDeque;

use jsonschema::{Uri, uri};
use rustc_hash::{FxHashMap, FxHashSet};

use super::references::is_reference;
use super::{Broken, walk};
use crate::json::Keyword::*;
use crate::json::{Json, Lookup, Member, Origin, pointer_steps};

/// A position in the list of resources.
type ResourceId = usize;
const ROOT: ResourceId = 0;

/// A part of the document with a base URI of its own.
struct Resource<'a> {
    base: Option<Uri<String>>,
    schema: Json<'a>,
}

#[derive(Default)]
pub(super) struct Resolver<'a> {
    resources: Vec<Resource<'a>>,
    by_uri: FxHashMap<String, ResourceId>,
    anchors: FxHashMap<(ResourceId, &'a str), Json<'a>>,
    /// How many resources have a dynamic anchor of each name.
    dynamic_anchors: FxHashMap<&'a str, usize>,
    /// How many have `$recursiveAnchor`.
    recursive_anchors: usize,
    /// References that are still to be resolved, each with the resource that it stands in.
    waiting: VecDeque<(ResourceId, Member<'a>)>,
    scanned: FxHashSet<Origin>,
    /// Many references point into one `$defs`, so each object on a pointer's way is indexed once.
    lookups: FxHashMap<*const Member<'a>, Lookup<'a, 'a>>,
    /// Targets that stand where the walker sees data.
    pub strays: Vec<Origin>,
}

impl<'a> Resolver<'a> {
    pub fn new(root: Json<'a>) -> Self {
        let mut resolver = Self { resources: vec![Resource { base: None, schema: root }], ..Self::default() };
        resolver.scan(root, ROOT);
        resolver
    }

    pub fn has_inner_ids(&self) -> bool {
        self.resources.len() > 1
    }

    /// The next reference with its target. A stray target's own references follow later.
    pub fn next_reference(&mut self) -> Option<(Member<'a>, Result<Json<'a>, Broken>)> {
        let (resource, member) = self.waiting.pop_front()?;
        let target = self.resolve(resource, &member);
        if let Ok((resource, target)) = target
            && !self.scanned.contains(&target.at)
        {
            self.strays.push(target.at);
            self.scan(target, resource);
        }
        Some((member, target.map(|(_, target)| target)))
    }

    fn scan(&mut self, schema: Json<'a>, around: ResourceId) {
        if !self.scanned.insert(schema.at) {
            return;
        }
        let resource = self.identify(schema, around);
        for member in schema.members() {
            if let (Anchor | DynamicAnchor, Some(anchor)) = (member.keyword, member.value.as_str()) {
                let is_new = self.anchors.insert((resource, anchor), schema).is_none_or(|old| old.at == schema.at);
                if is_new && member.keyword == DynamicAnchor {
                    *self.dynamic_anchors.entry(anchor).or_default() += 1;
                }
            } else if member.keyword == RecursiveAnchor {
                self.recursive_anchors += usize::from(member.value.is_true());
            } else if is_reference(member) {
                self.waiting.push_back((resource, *member));
            } else {
                walk::each_child(member, |_, child| self.scan(child, resource));
            }
        }
    }

    /// Records the schema's `$id`, and gives the resource that its references count from.
    fn identify(&mut self, schema: Json<'a>, around: ResourceId) -> ResourceId {
        let Some(id) = schema.keyword(Id).or(schema.keyword(OldId)).and_then(Json::as_str) else { return around };
        if let Some(anchor) = id.strip_prefix('#') {
            self.anchors.insert((around, anchor), schema);
            return around;
        }
        // Below the root, a plain `id` is more often a note than draft 4's identifier.
        let is_root = self.scanned.len() == 1;
        let Some(base) = self.absolute(around, id).filter(|_| is_root || schema.has(Id)) else { return around };
        if !is_root {
            self.resources.push(Resource { base: None, schema });
        }
        let own = self.resources.len() - 1;
        self.by_uri.insert(base.as_str().to_owned(), own);
        self.resources[own].base = Some(base);
        own
    }

    fn absolute(&self, resource: ResourceId, address: &str) -> Option<Uri<String>> {
        let address = address.split('#').next().unwrap_or_default();
        match &self.resources[resource].base {
            Some(base) => uri::resolve_against(&base.borrow(), address).ok(),
            None => uri::from_str(address).ok(),
        }
    }

    fn resolve(&mut self, mut resource: ResourceId, member: &Member<'a>) -> Result<(ResourceId, Json<'a>), Broken> {
        let text = member.value.as_str().ok_or(Broken::Dangling)?;
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        if !address.is_empty() {
            let absolute = self.absolute(resource, address).ok_or(Broken::External)?;
            resource = *self.by_uri.get(absolute.as_str()).ok_or(Broken::External)?;
        }
        let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            let start = self.start_of_pointer(resource, member.keyword == RecursiveRef)?;
            match self.pointer(start, &fragment) {
                // Generators that embed a schema with its `$id` often leave pointers that count from the root.
                None if address.is_empty() => self.pointer(self.resources[ROOT].schema, &fragment),
                found => found,
            }
        } else {
            Some(self.anchor(resource, &fragment, member.keyword == DynamicRef)?)
        };
        match target {
            Some(target) if target.is_object() || target.as_bool().is_some() => Ok((resource, target)),
            _ => Err(Broken::Dangling),
        }
    }

    /// A dynamic reference leads to the outermost anchor on a value's way. Every way begins at the root, so an anchor
    /// there wins. Without one, the target is known only where no other resource could stand in.
    fn anchor(&self, resource: ResourceId, name: &str, is_dynamic: bool) -> Result<Json<'a>, Broken> {
        let near = *self.anchors.get(&(resource, name)).ok_or(Broken::Dangling)?;
        if !is_dynamic || !near.has(DynamicAnchor) {
            return Ok(near);
        }
        match self.anchors.get(&(ROOT, name)) {
            Some(outermost) if outermost.has(DynamicAnchor) => Ok(*outermost),
            _ if self.dynamic_anchors.get(name).is_some_and(|count| *count > 1) => Err(Broken::Ambiguous),
            _ => Ok(near),
        }
    }

    /// The same for draft 2019-09, whose dynamic anchors have no names.
    fn start_of_pointer(&self, resource: ResourceId, is_recursive: bool) -> Result<Json<'a>, Broken> {
        let (root, near) = (self.resources[ROOT].schema, self.resources[resource].schema);
        let is_anchor = |schema: Json| schema.keyword(RecursiveAnchor).is_some_and(Json::is_true);
        if !is_recursive || !is_anchor(near) {
            Ok(near)
        } else if is_anchor(root) {
            Ok(root)
        } else if self.recursive_anchors > 1 {
            Err(Broken::Ambiguous)
        } else {
            Ok(near)
        }
    }

    fn pointer(&mut self, start: Json<'a>, pointer: &str) -> Option<Json<'a>> {
        let mut current = start;
        for step in pointer_steps(pointer) {
            current = match current.members() {
                [] => *current.items().get(step.parse::<usize>().ok()?)?,
                members => {
                    self.lookups.entry(members.as_ptr()).or_insert_with(|| Lookup::new(members)).get(&step)?.value
                }
            };
        }
        Some(current)
    }
}
