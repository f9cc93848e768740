//! Steps that change the root of a schema.

use indexmap::{IndexMap, IndexSet};

use crate::client::Passage;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member};
use crate::rule::Effect;
use crate::schema::vocabulary::{COMBINATORS, CONSTRAINTS, SECTIONS};
use crate::schema::{References, Types};
use crate::target::ClientStep;

/// Stands where a client writes words of its own.
const OWN_WORDS: &str = "[the client's own words]";

pub(super) fn add_properties(passage: &mut Passage<'_>) {
    passage.edit_root(|passage, root| {
        if !root.has(Properties) {
            root.set(Properties, Kind::Object(&[]).made(root.at));
            passage.rewrites(root.at, "adds an empty `properties`");
        }
    });
}

pub(super) fn add_required(passage: &mut Passage<'_>) {
    passage.edit_root(|passage, root| {
        if !root.has(Required) {
            root.set(Required, Kind::Array(&[]).made(root.at));
            passage.rewrites(root.at, "adds an empty `required`");
        }
    });
}

pub(super) fn close(passage: &mut Passage<'_>) {
    passage.edit_root(|passage, root| {
        match root.member(AdditionalProperties) {
            Some(rest) if rest.value.is_false() => return,
            Some(rest) if !rest.value.is_unconstrained() || root.json().properties().is_empty() => {
                passage.loses_shape(
                    rest.at,
                    Effect::Tighter,
                    "closes the root, so the model cannot send these other arguments",
                );
            }
            Some(rest) => passage.rewrites(rest.at, "sets `additionalProperties` to false"),
            None => passage.rewrites(root.at, "adds `additionalProperties: false`"),
        }
        root.set(AdditionalProperties, Kind::Bool(false).made(root.at));
    });
}

pub(super) fn omit_without_properties(passage: &mut Passage<'_>) {
    let Some(root) = passage.schema.filter(|root| root.properties().is_empty()) else { return };
    passage.schema = None;
    let says_more = |member: &&Member| match member.keyword {
        AdditionalProperties => !member.value.is_false(),
        keyword => (COMBINATORS | Ref | PatternProperties).contains(keyword),
    };
    match root.members().iter().find(says_more) {
        Some(member) => {
            let did = "sends no schema, as the root lists no property, so the model sees no argument at all";
            passage.loses_shape(member.at, Effect::Tighter, did);
        }
        None => passage.rewrites(root.at, "sends no schema, as the tool has no arguments"),
    }
}

pub(super) fn divert_union<'a>(passage: &mut Passage<'a>, target: &'a str, steps: &'a [ClientStep]) {
    if let Some(union) = passage.schema.and_then(|root| root.among(COMBINATORS).next()) {
        passage.rewrites(
            union.at,
            format_args!("sends this schema whole, as for `{target}`, because its root has a union"),
        );
        passage.target = target;
        for step in steps {
            super::apply(passage, step);
        }
        passage.has_ended = true;
    }
}

pub(super) fn add_argument<'a>(passage: &mut Passage<'a>, name: &'a str) {
    passage.edit_root(|passage, root| {
        let mut all = root.json().properties().to_vec();
        match all.iter().position(|own| own.key == name) {
            Some(position) => {
                let did = format!("replaces the argument `{name}` by a boolean of its own");
                passage.loses_shape(all.remove(position).at, Effect::Drifted, did);
            }
            None => {
                passage.rewrites(root.at, format_args!("adds the optional argument `{name}`, for its own use"));
                passage.own_argument = Some(name);
            }
        }
        let build = &passage.build;
        let own =
            build.node(build.typed(Types::BOOLEAN, root.at)).with(Description, Kind::String(OWN_WORDS).made(root.at));
        all.push(Member::made(name, own.json()));
        root.set(Properties, build.object(&all, root.at));
    });
}

/// One object with the properties of all branches.
pub(super) fn merge_union(passage: &mut Passage<'_>) {
    let mut is_choice = false;
    passage.edit_root(|passage, root| {
        let schema = root.json();
        if !root.has_any(COMBINATORS) {
            return;
        }
        let references = References::new(schema);
        let mut choices = IndexMap::<&str, Vec<Member>>::new();
        let mut required: IndexSet<_> = schema.required().collect();
        for union in schema.among(COMBINATORS) {
            let branches: Vec<_> = union.value.items().iter().map(|branch| references.follow(*branch)).collect();
            for own in branches.iter().flat_map(|branch| branch.properties()) {
                let known = choices.entry(own.key).or_default();
                let is_known = known.iter().any(|other| union.keyword == AllOf || other.value.equals(own.value));
                if !is_known {
                    known.push(*own);
                }
            }
            if union.keyword == AllOf {
                required.extend(branches.iter().flat_map(|branch| branch.required()));
                // Only their properties survive, and of two with one name the first. A proof withdraws this where that is all.
                passage.changes_values(union.at, Effect::Looser, "merges these parts into one object");
            } else {
                required.extend(required_by_all(&branches));
                passage.changes_values(
                    union.at,
                    Effect::Looser,
                    "merges these branches into one object, and only describes the choice",
                );
                is_choice = true;
            }
        }
        let build = &passage.build;
        let mut properties = schema.properties().to_vec();
        for (name, uses) in choices.iter().filter(|(name, _)| schema.properties().iter().all(|own| own.key != **name)) {
            let schemas: Vec<_> = uses.iter().map(|one| one.value).collect();
            let value = if let [only] = schemas[..] { only } else { build.any_of(&schemas, uses[0].at) };
            properties.push(Member::new(name, uses[0].at, value));
        }
        let names: Vec<_> = required.into_iter().map(|name| Kind::String(name).made(root.at)).collect();
        root.remove(COMBINATORS);
        root.set(Properties, build.object(&properties, root.at));
        root.set(Required, build.array(&names, root.at));
        if !root.has(AdditionalProperties) {
            root.set(AdditionalProperties, Kind::Bool(true).made(root.at));
        }
        passage.strip(root, CONSTRAINTS - SECTIONS - Type - Properties - Required - AdditionalProperties);
    });
    if is_choice {
        passage.description =
            Some(passage.build.text(&format!("{OWN_WORDS}\n\n{}", passage.description.unwrap_or_default())));
    }
}

fn required_by_all<'a>(branches: &[Json<'a>]) -> IndexSet<&'a str> {
    let mut lists = branches.iter().map(|branch| branch.required().collect::<IndexSet<_>>());
    let first = lists.next().unwrap_or_default();
    lists.fold(first, |shared, list| &shared & &list)
}
