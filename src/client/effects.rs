//! Holds what the steps said about the meaning against proofs and witnesses.
//!
//! A step sees one node. Under `not` or `oneOf`, or beside a union, its change can do the opposite, or more.

use rustc_hash::FxHashMap;

use super::rules::{client_changes_values, client_loses_shape, client_removes_constraint, client_rewrites};
use super::{Change, Passage};
use crate::json::Keyword::*;
use crate::json::{Index, Json, Kind, Origin};
use crate::meaning::{Gap, LARGEST_WITNESS, Meaning, Prepared, Workspace, gaps};
use crate::rule::Effect;
use crate::schema::{Budget, Role};

pub(super) fn confirm(passage: &mut Passage<'_>) {
    let (arena, prepared) = (bumpalo::Bump::new(), &passage.tool.prepared);
    let sent = meant_schema(passage);
    if sent.is(prepared.normal.input) {
        return;
    }
    let budget = Budget::new(&arena, prepared.normal.input.size() + sent.size());
    let work = Workspace { arena: &arena, budget: &budget, role: Role::Arguments, largest_sample: LARGEST_WITNESS };
    let declaration = Prepared::of_output(&arena, sent);
    let (tool, sent) = (Meaning::new(prepared, work), Meaning::new(&declaration, work));
    for (narrow, wide, direction) in [(&tool, &sent, Effect::Tighter), (&sent, &tool, Effect::Looser)] {
        let found = gaps(narrow, wide);
        if found.is_empty() {
            if !prepared.normal.is_partial() {
                withdraw(passage, direction);
            }
        } else if !passage.changes.iter().any(|change| has(change.effect, direction)) {
            let shown = found.iter().filter(|gap| gap.witness(narrow, wide).is_some());
            let places: Vec<_> = shown.map(|gap| place_in_tool(gap, direction)).collect();
            blame(passage, &places, direction);
        }
    }
}

/// What the model may send, without the client's own argument. No schema at all means no arguments.
fn meant_schema<'a>(passage: &Passage<'a>) -> Json<'a> {
    let build = &passage.build;
    let Some(schema) = passage.schema else {
        return build.schema(AdditionalProperties, Kind::Bool(false).made(passage.tool.name_at));
    };
    let Some(name) = passage.own_argument else { return schema };
    let others: Vec<_> = schema.properties().iter().filter(|own| own.key != name).copied().collect();
    let without = build.node(schema).with(Properties, build.object(&others, schema.at)).json();
    passage.tool.schema.filter(|written| written.equals(without)).unwrap_or(without)
}

fn has(effect: Effect, direction: Effect) -> bool {
    effect == direction || effect == Effect::Drifted
}

/// No change has an effect that is proved not to be there.
fn withdraw(passage: &mut Passage<'_>, direction: Effect) {
    let other = if direction == Effect::Tighter { Effect::Looser } else { Effect::Tighter };
    for change in passage.changes.iter_mut().filter(|change| has(change.effect, direction)) {
        change.effect = other.when(change.effect == Effect::Drifted);
        if change.effect == Effect::None && change.rule == &client_changes_values::RULE {
            change.rule = &client_rewrites::RULE;
        }
    }
}

fn place_in_tool(gap: &Gap<'_>, direction: Effect) -> Origin {
    let at = match gap.keyword {
        _ if direction == Effect::Tighter => gap.narrow.at,
        Some(member) => member.at,
        None => gap.wide.at,
    };
    at.input()
}

/// A change at a node or inside it. The least is the likeliest to have changed what that node takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Suspect {
    is_idle: bool,
    distance: usize,
    /// Among the changes.
    position: usize,
}

/// Gives the effect to the change that is nearest to each place.
fn blame(passage: &mut Passage<'_>, places: &[Origin], direction: Effect) {
    if places.is_empty() {
        return;
    }
    let index = Index::new(passage.tool.prepared.normal.input);
    let outward = |at: Origin| [at].into_iter().chain(index.ancestors(at).map(|(container, _)| container.at.input()));
    let suspects = [
        &client_loses_shape::RULE,
        &client_changes_values::RULE,
        &client_removes_constraint::RULE,
        &client_rewrites::RULE,
    ];
    let mut likeliest = FxHashMap::<Origin, Suspect>::default();
    for (position, change) in passage.changes.iter().enumerate().filter(|(_, change)| suspects.contains(&change.rule)) {
        for (distance, node) in outward(change.at).enumerate() {
            let suspect = Suspect { is_idle: change.is_idle, distance, position };
            let known = likeliest.entry(node).or_insert(suspect);
            *known = suspect.min(*known);
        }
    }
    for &place in places {
        match outward(place).find_map(|node| likeliest.get(&node)) {
            Some(suspect) => add_effect(&mut passage.changes[suspect.position], direction),
            None => passage.changes_values(place, direction, "changes which values fit here"),
        }
    }
}

fn add_effect(change: &mut Change<'_>, direction: Effect) {
    change.effect = change.effect.and(direction);
    if change.rule == &client_rewrites::RULE {
        change.rule = &client_changes_values::RULE;
    }
}
