use super::{Flaw, Repair, Repairer, value_repaired, value_unreadable};
use crate::json::Json;
use crate::json::Keyword::Type;
use crate::rule::{Example, Rule};
use crate::schema::{Node, Shape, Shapes, Types, spelling};

pub(crate) static RULE: Rule = Rule {
    id: "type-repaired",
    label: "type repaired",
    did: "the type was read as {}",
    what: "Turns type names from other languages (`dict`, `float`, `String`, `OBJECT`) into JSON Schema's, and drops `any`.",
    why: "Providers check types against JSON Schema's seven names.",
    example: Example::Argument("anthropic", r#"{"type":"float"}"#),
};

/// What a type name from another language means; `ALL` for "any value".
pub(super) fn foreign_type(name: &str) -> Option<Types> {
    match name.trim().to_ascii_lowercase().as_str() {
        "dict" | "hashmap" | "map" | "dictionary" => Some(Types::OBJECT),
        "list" | "tuple" | "arraylist" => Some(Types::ARRAY),
        "float" | "double" | "decimal" | "float32" | "float64" => Some(Types::NUMBER),
        "int" | "long" | "short" | "int32" | "int64" | "bigint" => Some(Types::INTEGER),
        "str" | "char" | "text" => Some(Types::STRING),
        "bool" => Some(Types::BOOLEAN),
        "none" | "nonetype" => Some(Types::NULL),
        "any" | "" | "type_unspecified" => Some(Types::ALL),
        own => Types::named(own),
    }
}

/// The detail for a finding on a `type` that now has this value.
pub(crate) fn read_as(names: Json<'_>) -> &str {
    names.as_str().unwrap_or("a list of JSON Schema's names")
}

pub(super) fn repair<'a>(repairer: &mut Repairer<'a>, node: &mut Node<'a>) {
    let Some(member) = node.member(Type) else { return };
    let names = if member.value.is_array() { member.value.items() } else { std::slice::from_ref(&member.value) };
    let mut flaws = flaws(names);
    if flaws.is_empty() {
        repairer.has_other_spellings |= spelling::is_upper_case(member.value);
        return;
    }
    if repairer.is_root(node.at) {
        flaws |= Shape::RootMalformed;
        // A target that takes any type name may still want `object` at the root.
        if flaws.contains(Shape::TypeName) {
            flaws |= Shape::RootNotObject;
        }
    }
    let flaw = Flaw::Shapes(flaws);
    if member.value.is_null() {
        node.remove(Type);
        repairer.repairs.push(Repair::of(&value_repaired::RULE, member, flaw));
        return;
    }
    let detail = match meaning(names) {
        None => return value_unreadable::describe(repairer, node, member, flaw),
        Some(Types::ALL) => {
            node.remove(Type);
            "any value"
        }
        Some(types) => {
            let names = repairer.build.type_names(types, member.at);
            repairer.has_other_spellings |= spelling::is_upper_case(names);
            node.set(Type, names);
            read_as(names)
        }
    };
    repairer.repairs.push(Repair { detail, ..Repair::of(&RULE, member, flaw) });
}

fn flaws(names: &[Json<'_>]) -> Shapes {
    let mut flaws = Shapes::empty();
    let mut seen = Vec::new();
    for name in names {
        match name.as_str() {
            None => flaws |= Shape::Illegal | Shape::WrongKind,
            Some("") => flaws |= Shape::Illegal,
            Some(text) if Types::named(text).is_none() => {
                let is_known = Types::named(&text.to_ascii_lowercase()).is_some();
                flaws |= if is_known { Shape::MixedCaseType } else { Shape::TypeName };
            }
            Some(text) if seen.contains(&text) => flaws |= Shape::Illegal,
            Some(text) if names.len() > 1 => seen.push(text),
            Some(_) => {}
        }
    }
    if names.is_empty() { Shape::Illegal.into() } else { flaws }
}

/// `None` where a name means nothing that is known.
fn meaning(names: &[Json<'_>]) -> Option<Types> {
    let mut types = Types::NONE;
    for name in names {
        types = types | if name.is_null() { Types::NULL } else { foreign_type(name.as_str()?)? };
    }
    if types.is_empty() { None } else { Some(types) }
}
