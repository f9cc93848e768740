//! What a schema is for.

use super::Types;

/// What a schema describes, which decides what its root may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The arguments of a call, which are always an object.
    Arguments,
}

impl Role {
    /// The types that a whole value can have, whatever the schema says.
    pub fn root_types(self) -> Types {
        match self {
            Self::Arguments => Types::OBJECT,
        }
    }

    /// Why a value of another type does not fit.
    pub fn demand(self) -> &'static str {
        match self {
            Self::Arguments => "arguments are always an object",
        }
    }
}
