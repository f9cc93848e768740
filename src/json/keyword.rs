//! The keys that mean something in a schema, as small tags and sets of tags.

use enum_map::Enum;
use enumset::{EnumSet, EnumSetType};
use strum::{EnumString, IntoStaticStr};

pub(crate) type Keywords = EnumSet<Keyword>;

#[derive(Debug, Hash, Enum, EnumSetType, EnumString, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub(crate) enum Keyword {
    Type,
    Enum,
    Const,
    Nullable,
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
    Items,
    PrefixItems,
    AdditionalItems,
    MinItems,
    MaxItems,
    UniqueItems,
    Contains,
    MinContains,
    MaxContains,
    UnevaluatedItems,
    MinLength,
    MaxLength,
    Pattern,
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    AnyOf,
    OneOf,
    AllOf,
    Not,
    If,
    Then,
    Else,
    #[strum(serialize = "$ref")]
    Ref,
    #[strum(serialize = "$defs")]
    Defs,
    Definitions,
    #[strum(serialize = "ref")]
    BareRef,
    #[strum(serialize = "defs")]
    BareDefs,
    #[strum(serialize = "$dynamicRef")]
    DynamicRef,
    #[strum(serialize = "$dynamicAnchor")]
    DynamicAnchor,
    #[strum(serialize = "$recursiveRef")]
    RecursiveRef,
    #[strum(serialize = "$recursiveAnchor")]
    RecursiveAnchor,
    #[strum(serialize = "$anchor")]
    Anchor,
    #[strum(serialize = "$id")]
    Id,
    #[strum(serialize = "id")]
    OldId,
    #[strum(serialize = "$schema")]
    Schema,
    #[strum(serialize = "$vocabulary")]
    Vocabulary,
    #[strum(serialize = "$comment")]
    Comment,
    Description,
    Title,
    #[strum(serialize = "default")]
    DefaultValue,
    Format,
    Examples,
    Example,
    Deprecated,
    ReadOnly,
    WriteOnly,
    ContentEncoding,
    ContentMediaType,
    ContentSchema,
    PropertyOrdering,
    Discriminator,
    Encrypted,
    /// Any other key.
    Unknown,
    /// A keyword on its way into the description. It constrains nothing any more.
    Described,
}

impl Keyword {
    pub fn of(key: &str) -> Self {
        match key.parse() {
            Ok(Self::Described) | Err(_) => Self::Unknown,
            Ok(keyword) => keyword,
        }
    }

    /// The keyword that protobuf spells as `key`: `any_of` is `anyOf`.
    pub fn from_snake_case(key: &str) -> Option<Self> {
        let squeezed = key.replace('_', "");
        (Self::written() - Self::Unknown).iter().find(|known| known.name().eq_ignore_ascii_case(&squeezed))
    }

    /// Those that an input can hold, and so a profile can name.
    pub fn written() -> Keywords {
        Keywords::all() - Self::Described
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
