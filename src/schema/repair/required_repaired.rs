use rustc_hash::FxHashSet;

use super::{Flaw, Repair, Repairer};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member};
use crate::rule::{Example, Rule};
use crate::schema::{Node, Shape};

pub(crate) static RULE: Rule = Rule {
    id: "required-repaired",
    label: "required repaired",
    did: "`required` is now a list of distinct names on the object",
    what: "Moves `required: true` from a property to its object's list, and drops repeated names.",
    why: "That is draft 3's spelling, and validators of later drafts refuse the whole schema for it.",
    example: Example::Input("openai", r#"{"type":"object","properties":{"city":{"type":"string","required":true}}}"#),
};

/// Up to this many names, comparing each pair is quicker than a set.
const FEW_NAMES: usize = 12;

pub(super) fn repair<'a>(repairer: &mut Repairer<'a>, node: &mut Node<'a>) {
    if !node.has_any(Properties | Required) {
        return;
    }
    let listed = node.json().list(Required);
    let flagged: Vec<_> = node.json().properties().iter().filter_map(flagged_name).collect();
    if flagged.is_empty() && are_few_and_distinct(listed) {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut names: Vec<_> = listed.iter().copied().filter(|name| seen.insert(name.as_str())).collect();
    let has_repeats = names.len() < listed.len();
    if has_repeats && let Some(member) = node.member(Required) {
        repairer.repairs.push(Repair::of(&RULE, member, Shape::RepeatedRequired));
    }
    names.extend(flagged.into_iter().filter(|name| seen.insert(name.as_str())));
    if has_repeats || names.len() > listed.len() {
        node.set(Required, repairer.build.array(&names, names.last().map_or(node.at, |name| name.at)));
    }
}

/// The property's name, if it says `required: true`.
fn flagged_name<'a>(property: &Member<'a>) -> Option<Json<'a>> {
    let flag = property.value.keyword_member(Required).filter(|flag| flag.value.is_true())?;
    Some(Kind::String(property.key).made(flag.at))
}

fn are_few_and_distinct(names: &[Json<'_>]) -> bool {
    let is_new = |(at, name): (usize, &Json)| names[..at].iter().all(|earlier| earlier.as_str() != name.as_str());
    names.len() < FEW_NAMES && names.iter().enumerate().all(is_new)
}

/// The parent has already taken the flag into its list.
pub(super) fn remove_flag<'a>(repairer: &mut Repairer<'a>, node: &mut Node<'a>, flag: Member<'a>, flaw: Flaw) {
    node.remove(Required);
    repairer.repairs.push(Repair::of(&RULE, flag, flaw));
}
