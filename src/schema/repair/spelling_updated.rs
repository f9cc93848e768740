use enumset::enum_set;

use super::value_repaired::is_anchor;
use super::{Flaw, Repair, Repairer};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Member};
use crate::rule::{Example, Rule};
use crate::schema::{Node, Shape, Shapes};

pub(crate) static RULE: Rule = Rule {
    id: "spelling-updated",
    label: "respelled",
    did: "`{}` was rewritten in the words of JSON Schema 2020-12",
    what: "Rewrites tuple `items`, boolean exclusive bounds, `$id` anchors, dynamic references and Google's spellings, \
           and drops a `$schema` that would then be wrong.",
    why: "Providers read schemas as 2020-12, whatever draft they name.",
    example: Example::Argument("anthropic", r#"{"type":"number","minimum":0,"exclusiveMinimum":true}"#),
};

const MAY_BE_OUTDATED: Keywords = enum_set!(
    Items
        | ExclusiveMinimum
        | ExclusiveMaximum
        | BareRef
        | BareDefs
        | DynamicRef
        | RecursiveRef
        | RecursiveAnchor
        | Id
        | Unknown
);

pub(super) fn repair<'a>(repairer: &mut Repairer<'a>, node: &mut Node<'a>) {
    if !node.has_any(MAY_BE_OUTDATED) {
        return;
    }
    for &member in node.json().among(MAY_BE_OUTDATED) {
        if let Some(flaw) = update(repairer, node, member) {
            repairer.repairs.push(Repair::of(&RULE, member, flaw));
        }
    }
}

/// `None` where the keyword is up to date.
fn update<'a>(repairer: &Repairer<'a>, node: &mut Node<'a>, member: Member<'a>) -> Option<Flaw> {
    let build = &repairer.build;
    match (member.keyword, member.value.kind) {
        (Items, Kind::Array(_)) => {
            update_tuple(node, member);
            Some(Shape::Tuple.into())
        }
        (ExclusiveMinimum | ExclusiveMaximum, Kind::Bool(is_exclusive)) => {
            let inclusive = if member.keyword == ExclusiveMinimum { Minimum } else { Maximum };
            let bound = if is_exclusive { node.take(inclusive) } else { None };
            match bound {
                Some(bound) => node.set(member.keyword, bound.value),
                None => node.remove(member.keyword),
            }
            Some(Shape::BooleanBound.into())
        }
        (BareRef | DynamicRef | RecursiveRef, _) if build.references.link(member.value).is_some() => {
            if node.has(Ref) {
                let parts = [node.json().list(AllOf), &[build.schema(Ref, member.value)]].concat();
                node.replace(member, AllOf, build.array(&parts, member.at));
            } else {
                node.replace(member, Ref, member.value);
            }
            Some(Flaw::Keyword(member.keyword))
        }
        (BareDefs, Kind::Object(_)) if repairer.uses.contains(BareRef) && !node.has(Defs) => {
            node.replace(member, Defs, member.value);
            Some(Flaw::Keyword(BareDefs))
        }
        (RecursiveAnchor, _) => {
            node.remove(RecursiveAnchor);
            Some(Shape::Illegal.into())
        }
        (Id, Kind::String(id)) => {
            let anchor = id.strip_prefix('#').filter(|name| is_anchor(name))?;
            node.replace(member, Anchor, Kind::String(anchor).made(member.at));
            Some(Shape::Illegal.into())
        }
        (Unknown, _) if repairer.is_protobuf && member.key.contains('_') => {
            node.replace(member, Keyword::from_snake_case(member.key)?, member.value);
            Some(Flaw::Shapes(Shapes::empty()))
        }
        _ => None,
    }
}

fn update_tuple<'a>(node: &mut Node<'a>, tuple: Member<'a>) {
    let rest = node.take(AdditionalItems);
    // PHP writes `{}` as `[]`.
    if tuple.value.items().is_empty() {
        let anything: Json = Kind::Object(&[]).made(tuple.at);
        node.set(Items, rest.map_or(anything, |rest| rest.value));
        return;
    }
    node.replace(tuple, PrefixItems, tuple.value);
    if let Some(rest) = rest {
        node.push(Member::new(Items.name(), rest.at.made(), rest.value));
    }
}
