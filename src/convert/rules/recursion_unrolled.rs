use super::prelude::*;
use super::ref_recursive::TREE;
use crate::schema::Link;

pub(crate) static RULE: Rule = Rule {
    id: "recursion-unrolled",
    label: "recursion cut",
    did: "the recursion through {} was written out and then cut",
    what: "With `--unroll N`, writes a recursive schema out N times. Below that only its type is left (`looser`), \
           or, in a strict mode, nothing may follow (`tighter`).",
    why: "Most calls nest only a little, so this is often better than no tool.",
    example: Example::Input("gemini", TREE),
};

/// What stands for a reference once it has been written out often enough; `None` until then.
pub(super) fn cut<'a>(lowering: &mut Lowering<'a>, link: Link<'a>, open: &[Link<'a>]) -> Option<Json<'a>> {
    let most_rounds = lowering.ways_out.unroll?.max(1);
    let target = lowering.build.references.schema_at(link.target.ok()?)?;
    // The root has been written out once just by being the root.
    let rounds =
        open.iter().filter(|other| other.target == link.target).count() + usize::from(target.at == lowering.input.at);
    if rounds < most_rounds {
        return None;
    }
    let (at, claim) = (link.member.at, lowering.dialect.shape(Shape::Recursion));
    if lowering.dialect.objects == Objects::Closed {
        lowering.notes.add(&RULE, at, Effect::Tighter, claim, link.text());
        return Some(never(at));
    }
    lowering.notes.add(&RULE, at, Effect::Looser, claim, link.text());
    let mut stub = lowering.build.node(target).only(Type | Nullable);
    stub.at = at.made();
    stub.remark(Member::made("shape", Kind::String("the same as one level up").made(at)));
    Some(stub.json())
}
