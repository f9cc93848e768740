//! Groups of keywords that rules treat alike.

use super::Types;
use crate::json::Keyword::{self, *};
use crate::json::Keywords;

pub const OBJECT: Keywords = Keywords::of(&[
    Properties,
    Required,
    AdditionalProperties,
    PatternProperties,
    PropertyNames,
    MinProperties,
    MaxProperties,
    DependentRequired,
    DependentSchemas,
    Dependencies,
    UnevaluatedProperties,
]);
pub const ARRAY: Keywords =
    Keywords::of(&[Items, PrefixItems, MinItems, MaxItems, UniqueItems, UnevaluatedItems]).and(CONTAINS);
pub const STRING: Keywords = Keywords::of(&[MinLength, MaxLength, Pattern]);
pub const NUMBER: Keywords = Keywords::of(&[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf]);
pub const CONTAINS: Keywords = Keywords::of(&[Contains, MinContains, MaxContains]);
pub const CONDITION: Keywords = Keywords::of(&[If, Then, Else]);
pub const LITERALS: Keywords = Keywords::of(&[Enum, Const]);
pub const UNIONS: Keywords = Keywords::of(&[AnyOf, OneOf]);
pub const COMBINATORS: Keywords = UNIONS.and(Keywords::of(&[AllOf]));
pub const UNEVALUATED: Keywords = Keywords::of(&[UnevaluatedProperties, UnevaluatedItems]);
pub const DEFINITIONS: Keywords = Keywords::of(&[Defs, Definitions, BareDefs]);
pub const REFERENCES: Keywords = Keywords::of(&[Ref, BareRef, DynamicRef, RecursiveRef]);
pub const IDENTIFIERS: Keywords = Keywords::of(&[Id, OldId, Anchor, DynamicAnchor, RecursiveAnchor]);
pub const COUNTS: Keywords =
    Keywords::of(&[MinLength, MaxLength, MinItems, MaxItems, MinProperties, MaxProperties, MinContains, MaxContains]);

/// Keywords whose subschemas apply to the same value as their parent.
pub const IN_PLACE: Keywords = COMBINATORS.and(CONDITION).and(Keywords::of(&[Not, DependentSchemas, Dependencies]));

/// Keywords that can refuse a value.
pub const CONSTRAINTS: Keywords =
    OBJECT.and(ARRAY).and(STRING).and(NUMBER).and(LITERALS).and(IN_PLACE).and(Keywords::of(&[Type, Ref]));

/// Annotations that tell a model something, and so move into the description when they must go.
pub const HINTS: Keywords = Keywords::of(&[
    DefaultValue,
    Format,
    Examples,
    Example,
    Deprecated,
    ContentEncoding,
    ContentMediaType,
    ContentSchema,
]);

/// The keywords that belong to one type, with that type.
pub const BY_TYPE: [(Keywords, Types); 4] =
    [(OBJECT, Types::OBJECT), (ARRAY, Types::ARRAY), (STRING, Types::STRING), (NUMBER, Types::NUMBER)];

/// The types of value that a keyword says anything about.
pub fn applies_to(keyword: Keyword) -> Types {
    BY_TYPE.iter().find(|(group, _)| group.has(keyword)).map_or(Types::ALL, |&(_, types)| types)
}
