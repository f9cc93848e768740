//! What the user must hear about a tool that is exported, though its verdict does not show it.

use enum_map::Enum;
use enumset::{EnumSet, EnumSetType};

use super::Converted;
use super::rules::{field_malformed, output_left_out, sent_non_strict, still_lost};
use crate::rule::Rule;

#[derive(Debug, Enum, EnumSetType)]
pub(crate) enum Caveat {
    NonStrict,
    OutputSchemaLeftOut,
    FieldLeftOut,
    StillLost,
}

impl Caveat {
    fn rule(self) -> &'static Rule {
        match self {
            Self::NonStrict => &sent_non_strict::RULE,
            Self::OutputSchemaLeftOut => &output_left_out::RULE,
            Self::FieldLeftOut => &field_malformed::RULE,
            Self::StillLost => &still_lost::RULE,
        }
    }

    /// Ends a sentence that begins "2 tools are sent".
    #[cfg(feature = "cli")]
    pub fn how_sent(self) -> &'static str {
        match self {
            Self::NonStrict => "non-strict",
            Self::OutputSchemaLeftOut => "without an output schema",
            Self::FieldLeftOut => "without a malformed field",
            Self::StillLost => "with a part that a client still damages",
        }
    }
}

impl Converted<'_> {
    pub(super) fn caveats(&self) -> EnumSet<Caveat> {
        EnumSet::<Caveat>::all().iter().filter(|caveat| self.has(caveat.rule())).collect()
    }
}
