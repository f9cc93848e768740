//! Sets of JSON types. `number` is `integer` plus the numbers with a fraction.

use std::ops::{BitAnd, BitOr, Sub};

use bumpalo::Bump;

use crate::json::{Json, Keyword, Kind, Origin};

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

    /// The types that have a name, in the order in which lists are written.
    const NAMED: [Self; 7] =
        [Self::STRING, Self::NUMBER, Self::INTEGER, Self::BOOLEAN, Self::OBJECT, Self::ARRAY, Self::NULL];

    /// One of JSON Schema's seven names, in lower or upper case.
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "string" | "STRING" => Some(Self::STRING),
            "number" | "NUMBER" => Some(Self::NUMBER),
            "integer" | "INTEGER" => Some(Self::INTEGER),
            "boolean" | "BOOLEAN" => Some(Self::BOOLEAN),
            "object" | "OBJECT" => Some(Self::OBJECT),
            "array" | "ARRAY" => Some(Self::ARRAY),
            "null" | "NULL" => Some(Self::NULL),
            _ => None,
        }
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
        let mut types = Self::declared(schema);
        for member in schema.among(Keyword::Const | Keyword::Enum) {
            let is_list = member.keyword == Keyword::Enum;
            types = types & if is_list { Self::of_all(member.value.items()) } else { Self::of(member.value) };
        }
        types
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
        let skipped = if self.meets(Self::FRACTION) { Self::INTEGER } else { Self::NUMBER };
        Self::NAMED.into_iter().filter(move |&one| one != skipped && self.meets(one))
    }

    /// The name of one of the types that [`each`](Self::each) gives.
    pub fn name(self) -> &'static str {
        match self {
            Self::STRING => "string",
            Self::INTEGER => "integer",
            Self::BOOLEAN => "boolean",
            Self::OBJECT => "object",
            Self::ARRAY => "array",
            Self::NULL => "null",
            _ => "number",
        }
    }

    /// The value of a `type` keyword that names these.
    pub fn as_value(self, arena: &Bump, upper_case: bool, from: Origin) -> Json<'_> {
        let mut names = bumpalo::collections::Vec::new_in(arena);
        for one in self.each() {
            let name =
                if upper_case { Kind::string(arena, &one.name().to_uppercase()) } else { Kind::String(one.name()) };
            names.push(name.made(from));
        }
        match names.into_bump_slice() {
            [only] => *only,
            several => Kind::Array(several).made(from),
        }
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
