use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::schema::{is_odd_name, walk};
use crate::target::Dialect;

pub(crate) static RULE: Rule = Rule {
    id: "definition-renamed",
    label: "definition renamed",
    did: "the definition is now called `{}`",
    what: "Gives a definition a name that a reference can hold without an escape. Calls are not affected.",
    why: "Some hosts read a reference as it is written, so `a~1b` or `Page%3CUser%3E` leads nowhere.",
    example: Example::Input(
        "llama-cpp",
        r##"{"type":"object","properties":{"page":{"$ref":"#/$defs/Page%3CUser%3E"}},"$defs":{"Page<User>":{"type":"integer"}}}"##,
    ),
};

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.$".contains(c)
}

/// The claim against a name that is odd, or that no reference can hold without an escape.
pub(super) fn objection<'a>(lowering: &mut Lowering<'a>, root: Node<'a>) -> Option<&'a Claim> {
    let with_slash = root.json().definitions().find(|definition| definition.key.contains('/'));
    let odd = root.json().definitions().find(|definition| is_odd_name(definition.key));
    let against_slash = with_slash.and_then(|definition| lowering.objects_to(Shape::EscapedReference, definition.at));
    let against_odd = odd.and_then(|definition| lowering.objects_to(Shape::OddDefinitionName, definition.at));
    against_slash.or(against_odd)
}

fn claim_against<'a>(dialect: &'a Dialect, name: &str) -> Option<&'a Claim> {
    if dialect.bars(Shape::OddDefinitionName) && is_odd_name(name) {
        Some(dialect.shape(Shape::OddDefinitionName))
    } else if dialect.bars(Shape::EscapedReference) && !name.chars().all(is_plain) {
        Some(dialect.shape(Shape::EscapedReference))
    } else {
        None
    }
}

/// Called once references are being pointed anew.
pub(super) fn rename<'a>(lowering: &mut Lowering<'a>, root: &mut Node<'a>) {
    let dialect = lowering.dialect;
    if root.json().definitions().all(|definition| claim_against(dialect, definition.key).is_none()) {
        return;
    }
    for section in root.json().among(SECTIONS) {
        let written = section.value.members();
        let mut taken: FxHashSet<_> = written.iter().map(|definition| definition.key.to_owned()).collect();
        let renamed = walk::map_shared(lowering.build.arena, written, |definition| {
            let claim = claim_against(dialect, definition.key)?;
            let mut name = definition.key.replace(|c| !is_plain(c), "_");
            while !taken.insert(name.clone()) {
                name += &taken.len().to_string();
            }
            let name = lowering.build.text(&name);
            lowering.notes.add(&RULE, definition.at, Effect::None, claim, name);
            Some(Member::new(name, definition.at.made(), definition.value))
        });
        root.set(section.keyword, Kind::Object(renamed).at(section.value.at));
    }
}
