use super::prelude::*;
use super::ref_dangling::reject_broken;
use crate::schema::Broken;

pub(crate) static RULE: Rule = Rule {
    id: "ref-external",
    label: "external reference",
    did: "`{}` is in another document, and nothing is ever fetched",
    what: "Rejects a tool that refers to another document.",
    why: "No provider fetches it, so the model would not see that part. Copy it into `$defs`.",
    example: Example::Argument("anthropic", r#"{"$ref":"https://example.com/address.json"}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Document(REFERENCES, reject)];

fn reject<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    reject_broken(lowering, root, Broken::External, &RULE);
    root
}
