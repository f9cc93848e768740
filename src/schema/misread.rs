//! Legal references that a validator may misread, as Moonshot's does. Each is a shape of a whole document.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::{COMBINATORS, DEFINITIONS, SIDE_NOTES};
use super::{References, Types, walk};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Origin};

impl<'a> References<'a> {
    /// Whether a search for an end finds none below the root, nor below one of the references outside the definitions.
    ///
    /// It goes through required properties, items, branches and references, until it meets a scalar type, `{}`, or an
    /// object that requires nothing. An empty array does not count, nor does a schema without a type.
    pub fn seem_endless(&self, root: Json<'a>) -> bool {
        let ending = self.schemas_that_end(root);
        !ending.contains(&root.at.input()) && self.has_reference_outside(&ending, root)
    }

    /// Whether an annotation beside a reference is also on its target, or on one of that target's branches.
    pub fn repeat_an_annotation(&self, root: Json<'a>) -> bool {
        let mut found = false;
        walk::each_schema(root, &mut |schema| {
            let Some(target) = self.target_of(schema).filter(|_| schema.has_any(SIDE_NOTES)) else { return };
            let target = self.follow(target);
            let repeats = |below: &Json| schema.among(SIDE_NOTES).any(|own| below.member(own.key).is_some());
            found = found || repeats(&target) || target.list(AnyOf).iter().any(repeats);
        });
        found
    }

    /// Among the root and the targets.
    fn schemas_that_end(&self, root: Json<'a>) -> FxHashSet<Origin> {
        let targets: FxHashSet<_> = self.links().iter().filter_map(|link| link.target.ok()).collect();
        let mut waiting = Vec::new();
        let mut users: FxHashMap<Origin, Vec<Origin>> = FxHashMap::default();
        for schema in targets.into_iter().filter_map(|at| self.schema_at(at)).chain([root]) {
            let at = schema.at.input();
            if self.ends_by_itself(schema, &mut |target| users.entry(target).or_default().push(at)) {
                waiting.push(at);
            }
        }
        let mut ending = FxHashSet::default();
        while let Some(at) = waiting.pop() {
            ending.insert(at);
            waiting.extend(users.remove(&at).unwrap_or_default());
        }
        ending
    }

    /// References are not followed; `leans_on` gets their targets.
    fn ends_by_itself(&self, schema: Json<'a>, leans_on: &mut impl FnMut(Origin)) -> bool {
        let types = schema.keyword(Type).map_or(Types::NONE, Types::listed);
        if schema.members().is_empty() || types.meets(Types::ALL - Types::OBJECT - Types::ARRAY) {
            return true;
        }
        let mut below = schema.list(AnyOf).to_vec();
        if types.meets(Types::ARRAY) {
            below.push(schema.keyword(Items).unwrap_or(Kind::Object(&[]).made(schema.at)));
        }
        if types.meets(Types::OBJECT) {
            if schema.list(Required).is_empty() || schema.properties().is_empty() {
                return true;
            }
            let properties = Lookup::new(schema.properties());
            below.extend(schema.required().filter_map(|name| properties.get(name)).map(|property| property.value));
        }
        if let Some(target) = self.target_of(schema) {
            leans_on(target.at.input());
        }
        below.into_iter().any(|child| self.ends_by_itself(child, leans_on))
    }

    fn has_reference_outside(&self, ending: &FxHashSet<Origin>, schema: Json<'a>) -> bool {
        let mut found = self.target_of(schema).is_some_and(|target| !ending.contains(&target.at.input()));
        for member in schema.among(walk::HOLDS_SCHEMAS - DEFINITIONS - AdditionalProperties) {
            walk::each_child(member, |_, child| found = found || self.has_reference_outside(ending, child));
        }
        found
    }
}

/// Whether, outside the definitions, a reference is anything but a property, a branch, or the schema of items or other keys.
pub(crate) fn has_reference_in_condition(schema: Json<'_>) -> bool {
    let usual = COMBINATORS | Properties | AdditionalProperties | Items | PrefixItems;
    let mut found = false;
    for member in schema.among(walk::HOLDS_SCHEMAS - DEFINITIONS) {
        walk::each_child(member, |_, child| {
            found = found || (child.has(Ref) && !usual.contains(member.keyword)) || has_reference_in_condition(child);
        });
    }
    found
}

/// Whether an annotation's value is an object with the key `$ref`, at any depth.
pub(crate) fn looks_like_reference(value: Json<'_>) -> bool {
    let mut found = false;
    if value.is_object() {
        value.each_member(&mut |member| found |= member.keyword == Ref);
    }
    found
}
