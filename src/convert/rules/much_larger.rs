use super::expansion_limit::doubling;
use super::prelude::*;
use super::ref_inlined;
use crate::text::grouped;

pub(crate) static RULE: Rule = Rule {
    id: "much-larger",
    label: "much larger",
    did: "inlining made the schema {}",
    what: "Points out a schema that inlining made at least three times as large, and larger than 2 KiB.",
    why: "Every request pays for those tokens. A target that keeps references would not.",
    example: Example::Large("gemini", || doubling(7)),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Output(point_out)];

const LEAST_FACTOR: usize = 3;
const LEAST_BYTES: usize = 2048;

fn point_out<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    if !lowering.uses.contains(Ref) || !lowering.notes.has(&ref_inlined::RULE) {
        return root;
    }
    let after = root.size();
    if after > LEAST_BYTES
        && let Some(before) = lowering.input.size_within(after / LEAST_FACTOR)
    {
        let detail =
            lowering.build.text(&format!("{} times as large ({} bytes)", after / before.max(1), grouped(after)));
        lowering.notes.add(&RULE, lowering.input.at, Effect::None, Claim::NONE, detail);
    }
    root
}
