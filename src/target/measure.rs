//! The things that a profile can limit, under the names that profiles use.

use enum_map::Enum;
use enumset::{EnumSet, EnumSetType, enum_set};
use strum::{EnumMessage, IntoStaticStr};

use crate::json::Keyword;
use crate::text::grouped;

/// Each doc comment follows a count in messages and the manual.
#[derive(Debug, Hash, Enum, EnumMessage, EnumSetType, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Measure {
    /// characters in the description
    Description,
    /// bytes in the description
    DescriptionBytes,
    /// levels of nested properties
    Depth,
    /// properties
    Properties,
    /// enum values
    EnumValues,
    /// values in one enum
    EnumMembers,
    /// characters in names and literals
    Characters,
    /// characters in one enum of more than 250 values
    LongEnum,
    /// branches in one union
    Branches,
    /// bytes in the schema
    SchemaBytes,
    /// as the sum of `maxItems`
    MaxItemsTotal,
    /// as a bound on a string's length
    LengthBound,
    /// as `minLength`
    MinLength,
    /// as a bound on an array's length
    ItemsBound,
    /// as a bound on the number of properties
    PropertiesBound,
    /// as a count in a pattern
    PatternRepeat,
    /// tools
    Tools,
    /// bytes
    Bytes,
    /// strict tools
    StrictTools,
    /// optional arguments
    OptionalArguments,
    /// arguments with a union
    UnionArguments,
}

impl Measure {
    /// Those that count all the tools of a request together.
    pub const OF_REQUEST: EnumSet<Self> =
        enum_set!(Self::Tools | Self::Bytes | Self::StrictTools | Self::OptionalArguments | Self::UnionArguments);

    /// Those that count a tool's description.
    pub const OF_DESCRIPTION: EnumSet<Self> = enum_set!(Self::Description | Self::DescriptionBytes);

    /// Those that count one whole schema.
    pub const OF_SCHEMA: EnumSet<Self> = enum_set!(
        Self::Depth | Self::Properties | Self::Characters | Self::Branches | Self::MaxItemsTotal | Self::SchemaBytes
    );

    /// The measures that limit the value of this keyword.
    pub fn of_bound(keyword: Keyword) -> EnumSet<Self> {
        match keyword {
            Keyword::MinLength => Self::LengthBound | Self::MinLength,
            Keyword::MaxLength => Self::LengthBound.into(),
            Keyword::MinItems | Keyword::MaxItems => Self::ItemsBound.into(),
            Keyword::MinProperties | Keyword::MaxProperties => Self::PropertiesBound.into(),
            _ => EnumSet::empty(),
        }
    }

    /// "129 tools (the limit is 128)".
    pub fn over_limit(self, total: usize, most: usize) -> String {
        format!("{} {} (the limit is {})", grouped(total), self.about(), grouped(most))
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn about(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}
