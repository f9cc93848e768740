use rustc_hash::FxHashMap;

use super::claims_conflict;
use super::prelude::*;
use crate::convert::names::{argument_renames, loses_letters};
use crate::schema::walk;
use crate::target::NameRule;

pub(crate) static RULE: Rule = Rule {
    id: "argument-renamed",
    label: "renamed",
    did: "it is sent as `{}`",
    what: "Renames a top-level argument whose name is refused. A name in another script is repeated in the \
           description. Restore maps it back.",
    why: "Anthropic checks the keys of the root's `properties`, and its error does not say which one failed.",
    example: Example::Input("anthropic", r#"{"type":"object","properties":{"filter[city]":{"type":"string"}}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Output(rename)];

fn rename<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    let rules = lowering.dialect.argument_names();
    if rules.is_empty() {
        return root;
    }
    let mut must_rename = false;
    for property in root.properties() {
        if let Some(claim) = NameRule::broken_by(rules, property.key) {
            must_rename |= lowering.notes.objection(claim, property.at, property.key).is_some();
        }
    }
    if !must_rename {
        return root;
    }
    // Rules about the names themselves would now judge the new ones.
    let effect = Effect::Drifted.when(root.has_any(PatternProperties | PropertyNames | Ref | LITERALS));
    let mut renames = Vec::new();
    for (property, new_name) in argument_renames(root, rules) {
        let claim = NameRule::broken_by(rules, property.key).unwrap_or(Claim::NONE);
        let Some(name) = new_name.map(|name| lowering.build.text(&name)) else {
            claims_conflict::no_name_left(&mut lowering.notes, property.at, claim);
            continue;
        };
        lowering.notes.add(&RULE, property.at, effect, claim, name);
        renames.push((property.key, name));
    }
    lowering.renamed_arguments = lowering.build.arena.alloc_slice_copy(&renames);
    let names = renames.into_iter().collect();
    lowering.build.renamed(describe_lost_names(lowering, root, &names), &names).kind.made(root.at)
}

fn describe_lost_names<'a>(lowering: &Lowering<'a>, root: Json<'a>, names: &FxHashMap<&str, &str>) -> Json<'a> {
    let Some(properties) = root.keyword(Properties) else { return root };
    let described = walk::map_shared(lowering.build.arena, properties.members(), |property| {
        let mut node = lowering.build.node(property.value);
        // Not every target takes a description beside a reference or a union.
        if !loses_letters(property.key, names.get(property.key)?) || !node.has(Type) || node.has_any(Ref | AnyOf) {
            return None;
        }
        node.remark(Member::made("name", Kind::String(property.key).made(property.at)));
        lowering.write_description(&mut node);
        Some(property.with(node.json()))
    });
    lowering.build.node(root).with(Properties, Kind::Object(described).at(properties.at)).json()
}
