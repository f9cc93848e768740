use super::prelude::*;
use super::ref_dangling::reject_broken;
use crate::schema::Broken;

pub(crate) static RULE: Rule = Rule {
    id: "ref-ambiguous",
    label: "ambiguous reference",
    did: "`{}` has no one target, as several schemas have its dynamic anchor",
    what: "Rejects a tool with a `$dynamicRef` or `$recursiveRef` whose target depends on the way that leads to it.",
    why: "It would be sent as a `$ref`, which has one target. Write the generic schema out once for each of its uses.",
    example: Example::Input("anthropic", GENERIC_LIST),
};

const GENERIC_LIST: &str = r##"{"$id":"https://example.com/tool","type":"object","properties":{"sizes":{"$ref":"numbers"}},"$defs":{"list":{"$id":"list","type":"array","items":{"$dynamicRef":"#item"},"$defs":{"any":{"$dynamicAnchor":"item"}}},"numbers":{"$id":"numbers","$ref":"list","$defs":{"number":{"$dynamicAnchor":"item","type":"number"}}}}}"##;

pub(super) const HOOKS: &[Hook] = &[Hook::Document(REFERENCES, reject)];

fn reject<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    reject_broken(lowering, root, Broken::Ambiguous, &RULE);
    root
}
