//! Whether a keyword says anything that the rest of its schema does not.

use super::vocabulary::{self, CONSTRAINTS, IN_PLACE, LITERALS};
use super::{References, Types};
use crate::json::Keyword::*;
use crate::json::{Decimal, Json, Kind, Member};

/// Patterns that every string matches.
const ANY_STRING: [&str; 4] = ["", ".*", "^.*", r"^[\s\S]*$"];

impl<'a> References<'a> {
    /// Whether a keyword refuses any value that the rest of its schema takes.
    /// `lists_all_keys` says that no key but those of `properties` can occur.
    pub fn constrains(&self, schema: Json<'a>, member: Member<'a>, lists_all_keys: bool) -> bool {
        let value = member.value;
        if !CONSTRAINTS.contains(member.keyword)
            || !vocabulary::applies_to(member.keyword).meets(Types::declared(schema))
            || self.takes_every_literal(schema, member)
        {
            return false;
        }
        let says_something = |keyword| schema.keyword(keyword).is_some_and(|own| !own.is_unconstrained());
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
                says_something(AdditionalProperties)
                    || value.members().iter().any(|entry| !entry.value.is_unconstrained())
            }
            PropertyNames => {
                let takes = |own: &Member| self.takes(value, Kind::String(own.key).unplaced()) == Some(true);
                let takes_all_keys =
                    value.takes_any_string() || (lists_all_keys && schema.properties().iter().all(takes));
                !takes_all_keys
            }
            UnevaluatedProperties => !value.is_unconstrained() && !schema.has(AdditionalProperties),
            UnevaluatedItems => !value.is_unconstrained() && !schema.has(Items),
            AdditionalProperties | Items => !value.is_unconstrained(),
            If | Then | Else => schema.has(If) && (says_something(Then) || says_something(Else)),
            MinContains | MaxContains => schema.has(Contains),
            Not => may_negate(schema, value),
            _ => true,
        }
    }

    fn takes_every_literal(&self, schema: Json<'a>, member: Member<'a>) -> bool {
        let Some(values) = schema.literals() else { return false };
        // Quoted members are not the values that they stand for. `if` and `prefixItems` act through other keywords.
        let are_own_values = Types::declared(schema).meets(Types::of_all(values));
        are_own_values
            && !(LITERALS | Type | If | PrefixItems).contains(member.keyword)
            && values.iter().all(|value| self.keyword_takes(schema, &member, *value) == Some(true))
    }
}

/// Whether `negated` can take a value that `schema` takes.
fn may_negate(schema: Json<'_>, negated: Json<'_>) -> bool {
    // An enum that was quoted for the target no longer shows its members' type.
    let possible = Types::possible(schema);
    let own = if possible.is_empty() { Types::declared(schema) } else { possible };
    !negated.is_false() && (negated.has_any(IN_PLACE) || negated.is_nullable() || Types::possible(negated).meets(own))
}
