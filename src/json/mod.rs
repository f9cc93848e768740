//! The document tree: immutable, arena-backed, and faithful to key order, number digits and source positions.

mod index;
mod keyword;
mod number;
mod parse;
mod print;

pub(crate) use index::{Index, Step, pointer_steps, push_step};
pub(crate) use keyword::{Keyword, Keywords};
pub(crate) use number::Decimal;
pub(crate) use parse::{MAX_DEPTH, ParseError, Parser, Syntax};
pub(crate) use print::Layout;

use bumpalo::Bump;

/// The input node that a node is, or was made from. This one link drives diffs, selection and error places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(u32);

impl Origin {
    pub(crate) fn new(offset: usize) -> Self {
        Self((offset as u32) << 1)
    }

    pub(crate) fn offset(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// The origin of a node that a rule made from this one.
    pub(crate) fn made(self) -> Self {
        Self(self.0 | 1)
    }

    pub(crate) fn is_made(self) -> bool {
        self.0 & 1 == 1
    }

    /// The input node itself.
    pub(crate) fn input(self) -> Self {
        Self(self.0 & !1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Json<'a> {
    pub kind: Kind<'a>,
    pub at: Origin,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind<'a> {
    Null,
    Bool(bool),
    /// The digits as written.
    Number(&'a str),
    String(&'a str),
    Array(&'a [Json<'a>]),
    Object(&'a [Member<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<'a> {
    pub key: &'a str,
    /// What `key` would mean in a schema, looked up once. It means nothing among names or data.
    pub keyword: Keyword,
    pub marks: Marks,
    pub at: Origin,
    pub value: Json<'a>,
}

/// Facts about a member that its JSON does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// The source gave this key twice, with different values.
    pub repeated: bool,
    /// On a lowered property, until the restore plan is read off: null stands for leaving it out.
    pub filler_null: bool,
    /// Likewise: its string holds JSON.
    pub json_text: bool,
}

impl<'a> Member<'a> {
    pub fn new(key: &'a str, at: Origin, value: Json<'a>) -> Self {
        Self { key, keyword: Keyword::of(key), marks: Marks::default(), at, value }
    }

    /// A member that a rule made, with the origin of its value.
    pub fn made(key: &'a str, value: Json<'a>) -> Self {
        Self::new(key, value.at.made(), value)
    }

    pub fn renamed(self, key: &'a str) -> Self {
        Self { key, keyword: Keyword::of(key), ..self }
    }

    pub fn with(self, value: Json<'a>) -> Self {
        Self { value, ..self }
    }
}

impl<'a> Kind<'a> {
    pub fn at(self, at: Origin) -> Json<'a> {
        Json { kind: self, at }
    }

    pub fn made(self, from: Origin) -> Json<'a> {
        self.at(from.made())
    }

    /// A value that stands for no input node, such as a sample.
    pub fn unplaced(self) -> Json<'a> {
        self.made(Origin::default())
    }

    pub fn array(arena: &'a Bump, items: &[Json<'a>]) -> Self {
        Self::Array(arena.alloc_slice_copy(items))
    }

    pub fn object(arena: &'a Bump, members: &[Member<'a>]) -> Self {
        Self::Object(arena.alloc_slice_copy(members))
    }

    pub fn string(arena: &'a Bump, text: &str) -> Self {
        Self::String(arena.alloc_str(text))
    }

    pub fn number(arena: &'a Bump, value: impl ToString) -> Self {
        Self::Number(arena.alloc_str(&value.to_string()))
    }
}

impl<'a> Json<'a> {
    /// Empty unless this is an object.
    pub fn members(self) -> &'a [Member<'a>] {
        if let Kind::Object(members) = self.kind { members } else { &[] }
    }

    /// Empty unless this is an array.
    pub fn items(self) -> &'a [Json<'a>] {
        if let Kind::Array(items) = self.kind { items } else { &[] }
    }

    pub fn member(self, key: &str) -> Option<&'a Member<'a>> {
        self.members().iter().find(|member| member.key == key)
    }

    pub fn get(self, key: &str) -> Option<Json<'a>> {
        self.member(key).map(|member| member.value)
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_str()
    }

    pub fn as_str(self) -> Option<&'a str> {
        if let Kind::String(text) = self.kind { Some(text) } else { None }
    }

    pub fn as_bool(self) -> Option<bool> {
        if let Kind::Bool(value) = self.kind { Some(value) } else { None }
    }

    /// A number, or a number in quotes as protobuf writes 64-bit counts.
    pub fn decimal(self) -> Option<Decimal> {
        match self.kind {
            Kind::Number(digits) | Kind::String(digits) => Decimal::parse(digits),
            _ => None,
        }
    }

    pub fn count(self) -> Option<usize> {
        let whole = self.decimal()?.floor()?;
        (whole >= 0).then(|| usize::try_from(whole).unwrap_or(usize::MAX))
    }

    pub fn is_null(self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_true(self) -> bool {
        matches!(self.kind, Kind::Bool(true))
    }

    pub fn is_false(self) -> bool {
        matches!(self.kind, Kind::Bool(false))
    }

    pub fn is_object(self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    /// Whether both are the very same node, so that a rule changed nothing.
    pub fn is(self, other: Json<'_>) -> bool {
        self.at == other.at
            && match (self.kind, other.kind) {
                (Kind::Object(a), Kind::Object(b)) => a.len() == b.len() && std::ptr::addr_eq(a, b),
                (Kind::Array(a), Kind::Array(b)) => a.len() == b.len() && std::ptr::addr_eq(a, b),
                _ => self.equals(other),
            }
    }

    /// Equality as JSON Schema defines it: key order and the spelling of numbers do not count.
    pub fn equals(self, other: Json<'_>) -> bool {
        match (self.kind, other.kind) {
            (Kind::Null, Kind::Null) => true,
            (Kind::Bool(a), Kind::Bool(b)) => a == b,
            (Kind::String(a), Kind::String(b)) => a == b,
            (Kind::Number(a), Kind::Number(b)) => a == b || Decimal::parse(a) == Decimal::parse(b),
            (Kind::Array(a), Kind::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(*b)),
            (Kind::Object(a), Kind::Object(b)) => {
                let by_key = Lookup::new(b);
                a.len() == b.len() && a.iter().all(|a| by_key.get(a.key).is_some_and(|b| a.value.equals(b.value)))
            }
            _ => false,
        }
    }

    /// A text that two values share exactly when they are [equal](Self::equals).
    pub fn fingerprint(self) -> String {
        match self.kind {
            Kind::Number(digits) => format!("{:?}", Decimal::parse(digits)),
            Kind::Array(items) => format!("[{}]", items.iter().map(|v| v.fingerprint() + ",").collect::<String>()),
            Kind::Object(members) => {
                let mut parts: Vec<_> =
                    members.iter().map(|m| format!("{:?}:{}", m.key, m.value.fingerprint())).collect();
                parts.sort_unstable();
                format!("{{{}}}", parts.join(","))
            }
            _ => self.to_string(),
        }
    }

    /// The first of each group of [equal](Self::equals) values.
    pub fn distinct(values: &[Self]) -> Vec<Self> {
        let mut distinct: Vec<Self> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for &value in values {
            let is_new = if values.len() > WORTH_HASHING {
                seen.insert(value.fingerprint())
            } else {
                !distinct.iter().any(|earlier| earlier.equals(value))
            };
            if is_new {
                distinct.push(value);
            }
        }
        distinct
    }

    /// A deep copy in which `origin` gives every node its place.
    pub fn placed(self, arena: &'a Bump, origin: &mut impl FnMut(Origin) -> Origin) -> Self {
        let at = origin(self.at);
        match self.kind {
            Kind::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| item.placed(arena, origin)).collect();
                Kind::array(arena, &items).at(at)
            }
            Kind::Object(members) => {
                let place = |m: &Member<'a>| Member { at: origin(m.at), value: m.value.placed(arena, origin), ..*m };
                Kind::object(arena, &members.iter().map(place).collect::<Vec<_>>()).at(at)
            }
            kind => kind.at(at),
        }
    }

    /// A deep copy in which no two nodes have the same origin.
    pub fn renumbered(self, arena: &'a Bump) -> Self {
        let mut count = 0;
        self.placed(arena, &mut |_| {
            count += 1;
            Origin::new(count)
        })
    }

    /// Calls `visit` on every member at every depth, whatever it means.
    pub fn each_member(self, visit: &mut impl FnMut(&'a Member<'a>)) {
        for member in self.members() {
            visit(member);
            member.value.each_member(visit);
        }
        for item in self.items() {
            item.each_member(visit);
        }
    }

    pub fn from_value(arena: &'a Bump, value: &serde_json::Value) -> Self {
        use serde_json::Value;
        let kind = match value {
            Value::Null => Kind::Null,
            Value::Bool(value) => Kind::Bool(*value),
            Value::Number(number) => Kind::number(arena, number),
            Value::String(text) => Kind::String(arena.alloc_str(text)),
            Value::Array(items) => {
                Kind::array(arena, &items.iter().map(|v| Self::from_value(arena, v)).collect::<Vec<_>>())
            }
            Value::Object(map) => {
                let member =
                    |(key, value): (&String, _)| Member::made(arena.alloc_str(key), Self::from_value(arena, value));
                Kind::object(arena, &map.iter().map(member).collect::<Vec<_>>())
            }
        };
        kind.unplaced()
    }
}

/// Among fewer keys than this, looking at each is quicker than building a table.
pub(crate) const WORTH_HASHING: usize = 32;

/// Finds members by key, in constant time where there are many.
pub(crate) struct Lookup<'m, 'a> {
    members: &'m [Member<'a>],
    positions: Option<rustc_hash::FxHashMap<&'a str, usize>>,
}

impl<'m, 'a> Lookup<'m, 'a> {
    pub fn new(members: &'m [Member<'a>]) -> Self {
        let mut positions = None;
        if members.len() > WORTH_HASHING {
            positions = Some(members.iter().enumerate().map(|(position, member)| (member.key, position)).collect());
        }
        Self { members, positions }
    }

    pub fn get(&self, key: &str) -> Option<&'m Member<'a>> {
        match &self.positions {
            Some(positions) => positions.get(key).map(|&position| &self.members[position]),
            None => self.members.iter().find(|member| member.key == key),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}
