use super::{Flaw, Repair, Repairer};
use crate::json::Keyword::Type;
use crate::json::{Json, Member};
use crate::rule::{Effect, Example, Rule};
use crate::schema::Node;
use crate::schema::vocabulary::CONSTRAINTS;

pub(crate) static RULE: Rule = Rule {
    id: "value-unreadable",
    label: "unreadable",
    did: "what `{}` means here is not evident, so it is now text in the description",
    what: "Moves a value whose meaning is not evident into the description. For a constraint the verdict is `looser`.",
    why: "A guess could change the meaning without your knowing. Mend the source.",
    example: Example::Argument("anthropic", r#"{"type":"Customer"}"#),
};

const QUOTED_CHARACTERS: usize = 40;

pub(super) fn describe<'a>(repairer: &mut Repairer<'a>, node: &mut Node<'a>, member: Member<'a>, flaw: Flaw) {
    // An unknown name still claims some type. A map of plain data claims none, so nothing is lost.
    let claims_nothing = member.keyword == Type && member.value.is_object() && member.value.is_unconstrained();
    let effect = Effect::Looser.when(CONSTRAINTS.contains(member.keyword) && !claims_nothing);
    node.describe(member.keyword);
    repairer.repairs.push(Repair { effect, ..Repair::of(&RULE, member, flaw) });
}

/// A schema that takes any value, and describes what stood in its place.
pub(super) fn non_schema<'a>(repairer: &mut Repairer<'a>, value: Json<'a>, flaw: Flaw) -> Node<'a> {
    let detail = repairer.build.text(&value.brief(QUOTED_CHARACTERS));
    repairer.repairs.push(Repair { rule: &RULE, at: value.at, effect: Effect::Looser, flaw, detail });
    let mut node = Node::empty(repairer.build.arena, value.at);
    node.remark(Member::made("schema", value));
    node
}
