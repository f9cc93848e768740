//! Sets of JSON types. `number` is `integer` plus the numbers with a fraction.

use std::ops::{BitAnd, BitOr, Sub};

use crate::json::{Json, Keyword, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    pub const FRACTION: Self = Self(4);
    pub const NUMBER: Self = Self(6);
    pub const BOOLEAN: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ALL: Self = Self(127);

    const NAMED: [(Self, &str, &str); 7] = [
        (Self::STRING, "string", "STRING"),
        (Self::NUMBER, "number", "NUMBER"),
        (Self::INTEGER, "integer", "INTEGER"),
        (Self::BOOLEAN, "boolean", "BOOLEAN"),
        (Self::OBJECT, "object", "OBJECT"),
        (Self::ARRAY, "array", "ARRAY"),
        (Self::NULL, "null", "NULL"),
    ];

    /// One of JSON Schema's seven names, in lower or upper case.
    pub fn named(name: &str) -> Option<Self> {
        // This runs several times for each node, and the initial leaves one or two names to compare.
        let initial = name.bytes().next()?.to_ascii_lowercase();
        let is_it = |(_, lower, upper): &&(Self, &str, &str)| {
            lower.as_bytes()[0] == initial && (name == *lower || name == *upper)
        };
        Self::NAMED.iter().find(is_it).map(|entry| entry.0)
    }

    /// What the value of a `type` keyword names.
    pub fn listed(value: Json<'_>) -> Self {
        match value.kind {
            Kind::String(name) => Self::named(name).unwrap_or(Self::ALL),
            Kind::Array(names) => names.iter().fold(Self::NONE, |types, name| types | Self::listed(*name)),
            _ => Self::ALL,
        }
    }

    /// What a schema's `type` allows.
    pub fn declared(schema: Json<'_>) -> Self {
        if schema.is_false() { Self::NONE } else { schema.keyword(Keyword::Type).map_or(Self::ALL, Self::listed) }
    }

    /// What a schema's `type`, `enum` and `const` allow together, leaving `nullable` aside.
    pub fn possible(schema: Json<'_>) -> Self {
        Self::declared(schema) & schema.literals().map_or(Self::ALL, Self::of_all)
    }

    pub fn of(value: Json<'_>) -> Self {
        match value.kind {
            Kind::Null => Self::NULL,
            Kind::Bool(_) => Self::BOOLEAN,
            Kind::Number(_) if value.decimal().is_some_and(|number| number.is_integer()) => Self::INTEGER,
            Kind::Number(_) => Self::FRACTION,
            Kind::String(_) => Self::STRING,
            Kind::Array(_) => Self::ARRAY,
            Kind::Object(_) => Self::OBJECT,
        }
    }

    pub fn of_all(values: &[Json<'_>]) -> Self {
        values.iter().fold(Self::NONE, |types, value| types | Self::of(*value))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The fewest named types that cover this set.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let fractions = self.meets(Self::FRACTION);
        let skipped = if fractions { Self::INTEGER } else { Self::NUMBER };
        Self::NAMED.into_iter().map(|entry| entry.0).filter(move |&one| one != skipped && self.meets(one))
    }

    /// The name of one of the types that [`each`](Self::each) gives.
    pub fn name(self, upper_case: bool) -> &'static str {
        let entry = Self::NAMED.iter().find(|entry| entry.0 == self).unwrap_or(&Self::NAMED[1]);
        if upper_case { entry.2 } else { entry.1 }
    }
}

impl BitOr for Types {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
