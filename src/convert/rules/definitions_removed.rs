use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "definitions-removed",
    label: "definitions removed",
    did: "`{}` is no longer needed",
    what: "Removes definitions once their uses are inlined, and unused ones that the target would refuse.",
    why: "They add nothing to the meaning.",
    example: Example::Input(
        "gemini",
        r#"{"type":"object","properties":{"n":{"type":"integer"}},"$defs":{"Unused":{"type":"string"}}}"#,
    ),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Remedy(SECTIONS, remedy)];

fn remedy<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, barred: Barred<'a>) -> bool {
    remove_sections(lowering, node, barred.claim);
    true
}

/// `cause` is why they go, where the target does not object to the keyword itself.
pub(super) fn remove_sections<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, cause: &'a Claim) {
    // Nothing was inlined for a tool that a reference has rejected, so they would still be needed.
    if node.has_any(SECTIONS) && !lowering.definitions.are_abandoned {
        for &section in node.json().among(SECTIONS) {
            let own = lowering.dialect.keyword(section.keyword);
            let claim = if section.at.is_made() {
                Claim::NONE
            } else if own.binds {
                own
            } else {
                own.or_graver(cause)
            };
            lowering.notes.add_on(&RULE, section, Effect::None, claim);
        }
    }
    node.remove(SECTIONS);
}
