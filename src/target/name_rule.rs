//! The names that a target takes for tools and arguments.

use super::Claim;

/// The characters that a name may hold at some place.
#[derive(Clone, Debug)]
pub(crate) enum Characters {
    Any,
    /// Whether each byte is allowed. Only ASCII can be.
    Ascii(Box<[bool; 256]>),
}

impl Characters {
    /// Reads ranges as in `a-zA-Z0-9_-`.
    pub fn from_ranges(ranges: &str) -> Self {
        let mut set = Box::new([false; 256]);
        let mut rest = ranges.as_bytes();
        while let [low, after @ ..] = rest {
            let (high, after) = match after {
                [b'-', high, after @ ..] => (high, after),
                _ => (low, after),
            };
            for byte in (*low..=*high).filter(u8::is_ascii) {
                set[usize::from(byte)] = true;
            }
            rest = after;
        }
        Self::Ascii(set)
    }

    pub fn contains(&self, c: char) -> bool {
        match self {
            Self::Any => true,
            Self::Ascii(set) => c.is_ascii() && set[c as usize],
        }
    }

    fn contains_all(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            // Nearly every name passes, and a loop without an early end is unrolled.
            Self::Ascii(set) => text.bytes().fold(true, |all, byte| all & set[usize::from(byte)]),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NameRule {
    pub first: Characters,
    pub all: Characters,
    pub most_characters: usize,
    pub barred: Vec<String>,
    /// Characters that no name may hold, even where `all` has them.
    pub barred_characters: Vec<char>,
    /// Whether a rule for arguments is also about the properties of objects inside them.
    pub covers_nested: bool,
    /// What a client puts before the name, and so counts toward its length. `{}` stands for the server's name.
    pub prefix: String,
    /// What becomes of a name that breaks this rule.
    pub claim: Claim,
}

/// A server with a very long name leaves no room that a name could use.
const LEAST_ROOM: usize = 16;

impl NameRule {
    /// A rule that takes every name.
    pub fn any(claim: Claim) -> Self {
        Self {
            first: Characters::Any,
            all: Characters::Any,
            most_characters: usize::MAX,
            barred: Vec::new(),
            barred_characters: Vec::new(),
            covers_nested: false,
            prefix: String::new(),
            claim,
        }
    }

    /// This rule for the tools of one server.
    pub fn behind_prefix(&self, server: &str) -> Self {
        let room = self.most_characters.saturating_sub(self.prefix.replace("{}", server).chars().count());
        Self { most_characters: room.max(LEAST_ROOM.min(self.most_characters)), ..self.clone() }
    }

    pub fn takes(&self, name: &str) -> bool {
        name.starts_with(|c| self.first.contains(c))
            && self.all.contains_all(name)
            && (name.len() <= self.most_characters || name.chars().count() <= self.most_characters)
            && !self.barred.iter().any(|barred| barred == name)
            && !self.barred_characters.iter().any(|barred| name.contains(*barred))
    }

    pub fn allows(&self, c: char) -> bool {
        self.all.contains(c) && !self.barred_characters.contains(&c)
    }

    /// Like [`broken_by`](Self::broken_by), with every target that objects.
    pub fn objection(rules: &[Self], name: &str) -> Option<Claim> {
        let broken = rules.iter().filter(|rule| !rule.takes(name)).map(|rule| rule.claim.clone());
        broken.reduce(|all, claim| all.joined(&claim))
    }

    /// The gravest claim among the rules that `name` breaks.
    pub fn broken_by<'r>(rules: &'r [Self], name: &str) -> Option<&'r Claim> {
        rules.iter().filter(|rule| !rule.takes(name)).map(|rule| &rule.claim).max_by_key(|claim| claim.standing)
    }
}
