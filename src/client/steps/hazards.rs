//! What costs a client one tool, or the whole server.

use crate::client::rules::client_hides_tool;
use crate::client::{Fate, Passage};
use crate::json::Keyword::*;
use crate::json::{Json, Origin};
use crate::rule::Effect;
use crate::schema::repair::Flaw;
use crate::schema::{References, Shape, spelling, walk};
use crate::target::{Caution, Hazard, NameRule, Target};

pub(super) fn check(passage: &mut Passage<'_>, hazards: &[Hazard], fate: Fate) {
    for &hazard in hazards {
        let Some(at) = find(passage, hazard) else { continue };
        if let Hazard::AppOnly = hazard {
            passage.note(
                &client_hides_tool::RULE,
                at,
                Effect::Rejected,
                "does not show the model a tool that is only for the app",
            );
            passage.fate = fate;
            passage.has_ended = true;
        } else {
            passage.lose(fate, at, cause(hazard));
        }
        return;
    }
}

fn cause(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::NoSchema => "this entry lacks a name, or an object as its `inputSchema`",
        Hazard::RootNotObject => "this schema does not say `type: \"object\"`",
        Hazard::NullProperties => "`properties` is null",
        Hazard::NonObjectArgument | Hazard::NonSchemaArgument => "this argument's schema is not an object",
        Hazard::BooleanProperty | Hazard::NestedBooleanProperty => "this property's schema is `true` or `false`",
        Hazard::BooleanItems => "`items` is `true` or `false`",
        Hazard::Tuple => "`items` is a list",
        Hazard::RootRequiredNotList => "`required` is not a list",
        Hazard::WrongKind => "this value is of the wrong kind",
        Hazard::BrokenReference => "it cannot follow this reference",
        Hazard::NonStringEnum => "this `enum` has a member that is not a string",
        Hazard::Marker => "it has the marker `encrypted: true`",
        Hazard::InvalidSchema => "this is not valid JSON Schema 2020-12",
        Hazard::ArgumentName => "the provider would refuse this argument's name",
        Hazard::AppOnly => "it is only for the app",
        Hazard::OutputNotObject => "its `outputSchema` does not say `type: \"object\"`",
        Hazard::NonObjectOutputProperty => "this property of its `outputSchema` is not an object",
    }
}

fn find(passage: &Passage<'_>, hazard: Hazard) -> Option<Origin> {
    let tool = passage.tool;
    match (hazard, passage.schema) {
        (Hazard::NoSchema, _) => {
            (tool.name.is_empty() || !tool.schema.is_some_and(Json::is_object)).then_some(tool.name_at)
        }
        (Hazard::AppOnly, _) => {
            let field = tool.field("_meta")?;
            let visibility = field.value.get("ui")?.get("visibility").filter(|list| list.is_array())?;
            visibility.items().iter().all(|reader| reader.as_str() != Some("model")).then_some(field.at)
        }
        (Hazard::OutputNotObject, _) => {
            tool.field("outputSchema").filter(|field| field.value.text("type") != Some("object")).map(|field| field.at)
        }
        (Hazard::NonObjectOutputProperty, _) => property(tool.field("outputSchema")?.value, |own| !own.is_object()),
        (_, None) => None,
        (Hazard::RootNotObject, Some(root)) => (root.text("type") != Some("object")).then_some(root.at),
        (Hazard::NullProperties, Some(root)) => {
            root.keyword_member(Properties).filter(|all| all.value.is_null()).map(|all| all.at)
        }
        (Hazard::NonObjectArgument, Some(root)) => property(root, |own| !own.is_object()),
        (Hazard::NonSchemaArgument, Some(root)) => property(root, is_no_schema),
        (Hazard::RootRequiredNotList, Some(root)) => {
            root.keyword_member(Required).filter(|names| !names.value.is_array()).map(|names| names.at)
        }
        (Hazard::BrokenReference, Some(root)) => {
            let references = References::new(root);
            let is_pointer = |text: &str| text == "#" || text.starts_with("#/");
            let mut links = references.links().iter().filter(|link| link.member.keyword == Ref);
            links.find(|link| link.target.is_err() || !is_pointer(link.text())).map(|link| link.member.at)
        }
        (Hazard::InvalidSchema, Some(root)) => invalid_part(passage, root),
        (Hazard::ArgumentName, Some(root)) => {
            let target = Target::named(passage.target).ok()?;
            let rules = target.dialect(Caution::Usual).argument_names();
            root.properties().iter().find(|own| NameRule::broken_by(rules, own.key).is_some()).map(|own| own.at)
        }
        (_, Some(root)) => first_in(root, |schema| in_node(hazard, schema, schema.is(root))),
    }
}

fn first_in<'a>(root: Json<'a>, find: impl Fn(Json<'a>) -> Option<Origin>) -> Option<Origin> {
    let mut first = None;
    walk::each_schema(root, &mut |schema| first = first.or_else(|| find(schema)));
    first
}

fn property(schema: Json<'_>, is_hazard: fn(Json<'_>) -> bool) -> Option<Origin> {
    schema.properties().iter().find(|own| is_hazard(own.value)).map(|own| own.at)
}

fn is_boolean(value: Json<'_>) -> bool {
    value.as_bool().is_some()
}

fn is_no_schema(value: Json<'_>) -> bool {
    !value.is_object() && !is_boolean(value)
}

/// The hazards that count at any depth.
fn in_node(hazard: Hazard, schema: Json<'_>, is_root: bool) -> Option<Origin> {
    let keyword = |keyword, is_hazard: fn(Json) -> bool| {
        schema.keyword_member(keyword).filter(|own| is_hazard(own.value)).map(|own| own.at)
    };
    match hazard {
        Hazard::BooleanProperty => property(schema, is_boolean),
        Hazard::NestedBooleanProperty if !is_root => property(schema, is_boolean),
        Hazard::BooleanItems => keyword(Items, is_boolean),
        Hazard::Tuple => keyword(Items, |items| items.is_array()),
        Hazard::WrongKind => {
            let is_no_list = |value: Json| !value.is_array() && !value.is_null();
            property(schema, is_no_schema)
                .or(keyword(Required, is_no_list))
                .or(keyword(Enum, is_no_list))
                .or(keyword(Description, |text| text.as_str().is_none() && !text.is_null()))
        }
        Hazard::NonStringEnum => keyword(Enum, |values| values.items().iter().any(|value| value.as_str().is_none())),
        Hazard::Marker => keyword(Encrypted, |marker| marker.is_true()),
        _ => None,
    }
}

/// A schema that names an older draft may use that draft's words.
fn invalid_part(passage: &Passage<'_>, root: Json<'_>) -> Option<Origin> {
    let mut invalid = Shape::Illegal | Shape::TypeName | Shape::MixedCaseType | Shape::RepeatedRequired;
    if !root.keyword(Schema).is_some_and(spelling::is_older_draft) {
        invalid |= Shape::Tuple | Shape::BooleanBound;
    }
    // A root's null `properties` was removed before.
    let mended = passage.tool.schema?.keyword_member(Properties).filter(|all| all.value.is_null()).map(|all| all.at);
    let mut repairs = passage.tool.prepared.normal.repairs.iter().filter(|repair| Some(repair.at) != mended);
    let repaired = repairs.find(|repair| matches!(repair.flaw, Flaw::Shapes(shapes) if !shapes.is_disjoint(invalid)));
    repaired.map(|repair| repair.at).or_else(|| {
        first_in(root, |schema| {
            let mut members = schema.members().iter();
            let found = members.find(|own| {
                (own.keyword == Type && spelling::is_upper_case(own.value)) || spelling::is_quoted_count(own)
            });
            found.map(|own| own.at)
        })
    })
}
