//! Steps that take something out.

use rustc_hash::FxHashSet;

use crate::client::Passage;
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Lookup, Member};
use crate::rule::Effect;
use crate::schema::vocabulary::COMBINATORS;
use crate::schema::{Node, Shape, pattern, walk};

/// Removes a keyword wherever `applies` holds of the schema and the keyword's value.
pub(super) fn remove_if<'a>(passage: &mut Passage<'a>, keyword: Keyword, applies: impl Fn(Json<'a>, Json<'a>) -> bool) {
    passage.edit_each(|passage, node| {
        if node.get(keyword).is_some_and(|value| applies(node.json(), value)) {
            passage.strip(node, keyword);
        }
    });
}

pub(super) fn patterns(passage: &mut Passage<'_>, shape: Shape) {
    remove_if(passage, Pattern, |_, text| {
        text.as_str().is_some_and(|text| pattern::features(text).shapes.contains(shape))
    });
}

pub(super) fn keep_in_arguments(passage: &mut Passage<'_>, kept: Keywords) {
    passage.edit_root(|passage, root| {
        let Some(all) = root.member(Properties) else { return };
        let arguments = walk::map_children(passage.build.arena, &all, |argument| {
            let mut node = passage.build.node(argument);
            passage.strip(&mut node, kept.complement());
            node.json()
        });
        root.set(Properties, arguments);
    });
}

/// Every key `title` outside lists, in data too. A property of that name stays.
pub(super) fn titles(passage: &mut Passage<'_>) {
    passage.schema = passage.schema.map(|root| without_titles(passage, root, ""));
}

fn without_titles<'a>(passage: &mut Passage<'a>, value: Json<'a>, key: &str) -> Json<'a> {
    if !value.is_object() {
        return value;
    }
    let mut members = Vec::new();
    for member in value.members() {
        if member.keyword == Title && !(key == "properties" && member.value.is_object()) {
            passage.removes_idle(*member);
        } else {
            members.push(member.with(without_titles(passage, member.value, member.key)));
        }
    }
    Kind::object(passage.build.arena, &members).at(value.at)
}

pub(super) fn undeclared_required(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let (Some(list), Some(properties)) = (node.member(Required), node.get(Properties)) else { return };
        if node.json().text("type") != Some("object") {
            return;
        }
        let declared = Lookup::new(properties.members());
        let (kept, lost): (Vec<Json>, Vec<Json>) =
            list.value.items().iter().partition(|name| name.as_str().is_some_and(|name| declared.has(name)));
        for name in &lost {
            passage.changes_values(
                name.at,
                Effect::Looser,
                format_args!("no longer requires {name}, as it is no property"),
            );
        }
        if !lost.is_empty() {
            node.set(Required, passage.build.array(&kept, list.at));
        }
    });
}

fn remove_properties<'a>(
    passage: &mut Passage<'a>,
    node: &mut Node<'a>,
    is_removed: impl Fn(&Member<'a>) -> bool,
    why: &str,
) {
    let Some(all) = node.get(Properties).filter(|all| all.members().iter().any(&is_removed)) else { return };
    let (removed, kept): (Vec<Member>, Vec<Member>) = all.members().iter().partition(|own| is_removed(own));
    for own in removed {
        passage.loses_shape(own.at, Effect::Looser, format_args!("removes the property `{}`, {why}", own.key));
    }
    node.set(Properties, Kind::object(passage.build.arena, &kept).at(all.at));
}

pub(super) fn property(passage: &mut Passage<'_>, name: &str) {
    passage.edit_each(|passage, node| {
        remove_properties(passage, node, |own| own.key == name, "as it takes that for a setting")
    });
}

pub(super) fn empty_properties(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let lists_none = node.has(Properties) && node.json().properties().is_empty();
        for member in node.json().among(Properties | Required) {
            let is_empty = matches!(member.value.kind, Kind::Object([]) | Kind::Array([]));
            // An empty `required` goes only with empty `properties`.
            if is_empty && (member.keyword == Properties || lists_none) {
                node.remove(member.keyword);
                passage.rewrites(member.at, format_args!("removes the empty `{}`", member.key));
            }
        }
    });
}

/// `properties` and `required` beside another type. The client does not tell names from keywords.
pub(super) fn object_keywords_elsewhere(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        if node.get(Type).is_some_and(|name| name.as_str() != Some("object")) && !node.has_any(COMBINATORS) {
            passage.strip(node, Properties | Required);
        }
        let names: FxHashSet<_> = node.json().properties().iter().map(|own| own.key).collect();
        if names.contains("type") {
            let is_mistaken = |own: &Member| (Properties | Required).contains(own.keyword);
            remove_properties(passage, node, is_mistaken, "as it takes that for a keyword beside `type`");
        }
    });
}

/// An object that lists no property and takes no others in so many words keeps only its type and description.
pub(super) fn bare_objects(passage: &mut Passage<'_>) {
    passage.edit_each(|passage, node| {
        let schema = node.json();
        let takes_others = node.get(AdditionalProperties).is_some_and(|rest| !rest.is_false());
        if schema.text("type") == Some("object") && schema.properties().is_empty() && !takes_others {
            passage.strip(node, (Type | Description).complement());
        }
    });
}
