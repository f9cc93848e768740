use super::prelude::*;
use crate::convert::Note;
use crate::schema::{Broken, Link};

pub(crate) static RULE: Rule = Rule {
    id: "ref-dangling",
    label: "dangling reference",
    did: "`{}` leads to no schema in this document",
    what: "Rejects a tool with a reference that leads nowhere.",
    why: "The definition was usually lost when the schema was cut out of a larger one. The argument has no known shape.",
    example: Example::Argument("anthropic", r##"{"$ref":"#/$defs/Missing"}"##),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Document(REFERENCES, reject)];

/// Each broken reference has a chain of its own, so long ones would add up.
const LONGEST_CHAIN: usize = 64;

fn reject<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    reject_broken(lowering, root, Broken::Dangling, &RULE);
    root
}

/// Rejects the tool for each such reference that a call can meet.
pub(super) fn reject_broken<'a>(lowering: &mut Lowering<'a>, root: Json<'a>, cause: Broken, rule: &'static Rule) {
    if lowering.build.references.links().iter().all(|link| link.target != Err(cause)) {
        return;
    }
    let reachable = lowering.build.references.reachable(root);
    for broken in reachable.iter().filter(|reached| reached.link.target == Err(cause)) {
        let backward = std::iter::successors(Some(broken), |reached| reachable.get(reached.through?));
        let mut chain: Vec<_> = backward.take(LONGEST_CHAIN).map(|reached| reached.link).collect();
        chain.reverse();
        reject_chain(lowering, rule, &chain, Shape::BrokenReference);
    }
}

/// Rejects the tool at the last link.
pub(super) fn reject_chain<'a>(lowering: &mut Lowering<'a>, rule: &'static Rule, chain: &[Link<'a>], shape: Shape) {
    let Some(last) = chain.last() else { return };
    let claim = lowering.dialect.shape(shape).or_graver(lowering.against_references());
    let chain = lowering.build.arena.alloc_slice_copy(chain);
    lowering.notes.push(Note { rule, at: last.member.at, effect: Effect::Rejected, claim, detail: last.text(), chain });
    lowering.definitions.are_abandoned = true;
}
