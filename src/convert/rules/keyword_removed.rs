use super::prelude::*;
use crate::json::Decimal;
use crate::schema::vocabulary;

pub(crate) static RULE: Rule = Rule {
    id: "keyword-removed",
    label: "removed",
    did: "`{}` constrains nothing here, and was removed",
    what: "Removes a keyword that constrains nothing: an identifier, a vendor's extension, `uniqueItems: false`, \
           or a bound beside a type that it does not apply to.",
    why: "Targets with a closed list of keywords refuse the whole request for one stray key.",
    example: Example::Argument("gemini", r#"{"type":"string","x-order":1}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Remedy(Keywords::all(), remove_if_idle)];

/// Patterns that every string matches.
const ANY_STRING: [&str; 4] = ["", ".*", "^.*", r"^[\s\S]*$"];

fn remove_if_idle<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, barred: Barred<'a>) -> bool {
    let is_idle = !constrains(lowering, *node, barred.member);
    if is_idle {
        remove(lowering, node, barred.member, barred.claim);
    }
    is_idle
}

pub(crate) fn remove<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, member: Member<'a>, claim: &'a Claim) {
    node.remove(member.keyword);
    lowering.notes.add_on(&RULE, member, Effect::None, claim);
}

/// Whether a keyword refuses any value that the rest of its node takes.
pub(super) fn constrains<'a>(lowering: &Lowering<'a>, node: Node<'a>, member: Member<'a>) -> bool {
    let (schema, value) = (node.json(), member.value);
    if !CONSTRAINTS.contains(member.keyword)
        || !vocabulary::applies_to(member.keyword).meets(Types::declared(schema))
        || takes_every_literal(lowering, schema, member)
    {
        return false;
    }
    let says_something = |keyword| node.get(keyword).is_some_and(|own| !own.is_unconstrained());
    // Only where objects stay closed are the listed keys known to be all.
    let lists_all_keys =
        lowering.dialect.objects == Objects::Closed && schema.is_closed() && !node.has(PatternProperties);
    match member.keyword {
        MinLength | MinItems => value.count() != Some(0),
        MinProperties => value.count().is_none_or(|least| least > schema.required().count()),
        MaxProperties => !lists_all_keys || value.count() < Some(schema.properties().len()),
        UniqueItems => value.is_true() && schema.count_of(MaxItems).is_none_or(|most| most > 1),
        MultipleOf => {
            let divides_one = value.decimal().and_then(|step| Decimal::from_integer(1).is_multiple_of(&step));
            Types::declared(schema).meets(Types::FRACTION) || divides_one != Some(true)
        }
        Pattern => !value.as_str().is_some_and(|pattern| ANY_STRING.contains(&pattern)),
        Required => !value.items().is_empty(),
        DependentRequired | DependentSchemas | Dependencies => {
            value.members().iter().any(|entry| !entry.value.items().is_empty() || !entry.value.is_unconstrained())
        }
        PatternProperties => {
            says_something(AdditionalProperties) || value.members().iter().any(|entry| !entry.value.is_unconstrained())
        }
        PropertyNames => {
            let takes =
                |own: &Member| lowering.build.references.takes(value, Kind::String(own.key).unplaced()) == Some(true);
            let takes_all_keys = value.takes_any_string() || (lists_all_keys && schema.properties().iter().all(takes));
            !takes_all_keys
        }
        UnevaluatedProperties => !value.is_unconstrained() && !node.has(AdditionalProperties),
        UnevaluatedItems => !value.is_unconstrained() && !node.has(Items),
        AdditionalProperties | Items => !value.is_unconstrained(),
        If | Then | Else => node.has(If) && (says_something(Then) || says_something(Else)),
        MinContains | MaxContains => node.has(Contains),
        Not => may_negate(schema, value),
        _ => true,
    }
}

fn takes_every_literal<'a>(lowering: &Lowering<'a>, schema: Json<'a>, member: Member<'a>) -> bool {
    let Some(values) = schema.literals() else { return false };
    // Quoted members are not the values that they stand for. `if` and `prefixItems` act through other keywords.
    let are_own_values = Types::declared(schema).meets(Types::of_all(values));
    are_own_values
        && !(LITERALS | Type | If | PrefixItems).contains(member.keyword)
        && values.iter().all(|value| lowering.build.references.keyword_takes(schema, &member, *value) == Some(true))
}

/// Whether `negated` can take a value that `schema` takes.
fn may_negate(schema: Json<'_>, negated: Json<'_>) -> bool {
    // An enum that was quoted for the target no longer shows its members' type.
    let possible = Types::possible(schema);
    let own = if possible.is_empty() { Types::declared(schema) } else { possible };
    !negated.is_false() && (negated.has_any(IN_PLACE) || negated.is_nullable() || Types::possible(negated).meets(own))
}
