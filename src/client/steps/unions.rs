//! Steps that change lists of types, unions, and how null is said.

use crate::client::Passage;
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member};
use crate::rule::Effect;
use crate::schema::vocabulary::{ARRAY, OBJECT};
use crate::schema::{Node, walk};

fn is_null(name: &Json<'_>) -> bool {
    name.as_str() == Some("null")
}

pub(super) fn is_null_branch(branch: &Json<'_>) -> bool {
    branch.text("type") == Some("null")
}

fn set_nullable(node: &mut Node<'_>) {
    node.set(Nullable, Kind::Bool(true).made(node.at));
}

/// In data too.
pub(super) fn null_in_list_as_keyword(passage: &mut Passage<'_>) {
    passage.schema = passage.schema.map(|root| with_nullable(passage, root));
}

fn with_nullable<'a>(passage: &mut Passage<'a>, value: Json<'a>) -> Json<'a> {
    let arena = passage.build.arena;
    let mut changed = |old: Json<'a>| Some(with_nullable(passage, old)).filter(|new| !new.is(old));
    let value = match value.kind {
        Kind::Array(items) => return Kind::Array(walk::map_shared(arena, items, |item| changed(*item))).at(value.at),
        Kind::Object(members) => {
            Kind::Object(walk::map_shared(arena, members, |own| Some(own.with(changed(own.value)?)))).at(value.at)
        }
        _ => return value,
    };
    let other = match value.list(Type) {
        [null, other] | [other, null] if is_null(null) => *other,
        _ => return value,
    };
    passage.rewrites(value.keyword(Type).unwrap_or(value).at, "says \"or null\" with `nullable: true`");
    let mut node = passage.build.node(value).with(Type, other);
    set_nullable(&mut node);
    node.json()
}

/// The other keywords stay outside the union, and null is lost.
pub(super) fn type_lists_as_bare_union(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let Some(list) = node.member(Type).filter(|list| list.value.is_array()) else { return };
        let others = list.value.items().iter().filter(|name| !is_null(name));
        let branches: Vec<_> = others.map(|name| passage.build.schema(Type, *name)).collect();
        if branches.is_empty() {
            return node.set(Type, Kind::String("null").made(list.at));
        }
        if branches.len() < list.value.items().len() {
            passage.changes_values(
                list.at,
                Effect::Tighter,
                "writes these types as an `anyOf` without null, so the model cannot send null",
            );
        } else {
            passage.rewrites(list.at, "writes these types as an `anyOf`");
        }
        node.replace(list, AnyOf, passage.build.array(&branches, list.at));
    });
}

/// An object or an array takes its own keywords into its branch.
pub(super) fn type_lists_as_union(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let Some(list) = node.member(Type).filter(|list| list.value.is_array()) else { return };
        passage.rewrites(list.at, "writes these types as an `anyOf`");
        if let [only] = list.value.items() {
            return node.set(Type, *only);
        }
        let mut moved = Keywords::empty();
        let mut branches = Vec::new();
        for name in list.value.items() {
            let own = match name.as_str() {
                Some("object") => OBJECT,
                Some("array") => ARRAY,
                _ => Keywords::empty(),
            };
            moved |= own;
            branches.push(node.only(own).with(Type, *name).json().kind.made(list.at));
        }
        node.remove(moved);
        node.replace(list, AnyOf, passage.build.array(&branches, list.at));
    });
}

/// A single other branch is merged into its parent, and wins.
pub(super) fn null_branch_as_keyword(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        while let Some(union) = node.member(AnyOf).filter(|union| union.value.items().iter().any(is_null_branch)) {
            passage.rewrites(union.at, "says \"or null\" with `nullable: true`");
            let others: Vec<_> = union.value.items().iter().copied().filter(|branch| !is_null_branch(branch)).collect();
            if others.is_empty() {
                passage.changes_values(union.at, Effect::Tighter, "leaves this union without a branch");
            }
            set_nullable(node);
            let [only] = others[..] else { return node.set(AnyOf, passage.build.array(&others, union.at)) };
            node.remove(AnyOf);
            for member in only.members() {
                overwrite(passage, node, *member);
            }
        }
    });
}

fn overwrite<'a>(passage: &mut Passage<'a>, node: &mut Node<'a>, member: Member<'a>) {
    if let Some(old) = node.take(member.keyword).filter(|old| !old.value.equals(member.value)) {
        passage.note_removal(node.json(), old);
    }
    node.push(member);
}

/// Null becomes `nullable` in each branch, title and description move there, and nothing stays beside the union.
pub(super) fn make_bare(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let Some(union) = node.member(AnyOf) else { return };
        let takes_null = union.value.items().iter().any(is_null_branch);
        let takes_more = !union.value.items().iter().all(is_null_branch);
        let mut branches = Vec::new();
        for branch in union.value.items().iter().filter(|branch| !is_null_branch(branch) || !takes_more) {
            let mut branch = passage.build.node(*branch);
            // The flag would be lost with the other neighbours of an inner union.
            if takes_null && branch.has(AnyOf) {
                passage.changes_values(union.at, Effect::Tighter, "loses null beside a nested union");
            } else if takes_null {
                set_nullable(&mut branch);
            }
            for member in node.json().among(Title | Description) {
                overwrite(passage, &mut branch, *member);
            }
            branches.push(branch.json());
        }
        if takes_null || node.has_any(Title | Description) {
            passage.rewrites(union.at, "moves null, title and description into the branches");
        }
        node.remove(Title | Description);
        passage.strip(node, Keywords::all() - AnyOf);
        node.set(AnyOf, passage.build.array(&branches, union.at));
    });
}
