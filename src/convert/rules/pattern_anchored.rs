use super::prelude::*;
use crate::target::Subject;

pub(crate) static RULE: Rule = Rule {
    id: "pattern-anchored",
    label: "anchored",
    did: "the pattern now spans the whole string, and matches the same ones",
    what: "Pads a pattern that may match a part of a string so that it matches the whole.",
    why: "JSON Schema searches for a pattern anywhere, but some hosts match it against the whole string.",
    example: Example::Argument("xai", r#"{"type":"string","pattern":"^https://"}"#),
};

const ANYTHING: &str = r"[\s\S]*";

/// Pads the pattern if `claim` is about its anchors and the target takes the padding, and says whether it did.
pub(crate) fn anchor<'a>(
    lowering: &mut Lowering<'a>,
    node: &mut Node<'a>,
    member: Member<'a>,
    claim: &'a Claim,
) -> bool {
    if claim.subject != Subject::Shape(Shape::PatternUnanchored) || lowering.dialect.bars(Shape::PatternClassEscape) {
        return false;
    }
    let Some(text) = member.value.as_str() else { return false };
    let is_one_branch = !text.contains('|');
    let anchored = match (text.starts_with('^'), text.ends_with('$') && !text.ends_with(r"\$")) {
        (true, false) if is_one_branch => format!("{text}{ANYTHING}$"),
        (false, true) if is_one_branch => format!("^{ANYTHING}{text}"),
        _ => format!("^{ANYTHING}(?:{text}){ANYTHING}$"),
    };
    node.set(Pattern, Kind::string(lowering.build.arena, &anchored).made(member.at));
    lowering.notes.add_on(&RULE, member, Effect::None, claim);
    true
}
