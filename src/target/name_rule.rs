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
            Self::Ascii(set) => text.bytes().all(|byte| set[usize::from(byte)]),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NameRule {
    pub first: Characters,
    pub all: Characters,
    pub most_characters: usize,
    pub barred: Vec<String>,
    /// What becomes of a name that breaks this rule.
    pub claim: Claim,
}

impl NameRule {
    pub fn takes(&self, name: &str) -> bool {
        name.starts_with(|c| self.first.contains(c))
            && self.all.contains_all(name)
            && (name.len() <= self.most_characters || name.chars().count() <= self.most_characters)
            && !self.barred.iter().any(|barred| barred == name)
    }

    /// The gravest claim among the rules that `name` breaks.
    pub fn broken_by<'r>(rules: &'r [Self], name: &str) -> Option<&'r Claim> {
        rules.iter().filter(|rule| !rule.takes(name)).map(|rule| &rule.claim).max_by_key(|claim| claim.standing)
    }
}
