//! What every rule has, wherever it works: an id, an explanation, an example, and an effect on the meaning.

use serde::Serialize;
use strum::Display;

/// One kind of change or risk, under an id that stays the same from release to release.
#[derive(Debug)]
pub struct Rule {
    /// The id, as in `constraint-described`.
    pub id: &'static str,
    /// A few words for the tree diff.
    pub label: &'static str,
    /// The second half of a finding's message. `{}` stands for the note's detail.
    pub(crate) did: &'static str,
    /// What the rule does.
    pub what: &'static str,
    /// Why.
    pub why: &'static str,
    pub(crate) example: Example,
}

/// An input that makes a rule fire, with the target that it fires on.
///
/// It is the rule's fixture in the tests. Explanations convert it afresh, so they cannot go stale.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Example {
    /// The schema of one required argument.
    Argument(&'static str, &'static str),
    /// Anything that loads.
    Input(&'static str, &'static str),
    /// An input that is too large to show.
    Large(&'static str, fn() -> serde_json::Value),
}

impl Example {
    pub fn target(self) -> &'static str {
        match self {
            Self::Argument(target, _) | Self::Input(target, _) | Self::Large(target, _) => target,
        }
    }

    /// The text to load.
    pub fn input(self) -> String {
        match self {
            Self::Argument(_, schema) => {
                format!(r#"{{"type":"object","properties":{{"value":{schema}}},"required":["value"]}}"#)
            }
            Self::Input(_, input) => input.to_owned(),
            Self::Large(_, make) => make().to_string(),
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}

/// What one change does to the set of valid calls.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Effect {
    /// Nothing.
    None,
    /// Lets in calls that the tool refuses.
    Looser,
    /// Rules out calls that the tool takes.
    Tighter,
    /// Both.
    Drifted,
    /// There is no declaration.
    Rejected,
}

impl Effect {
    /// The effect of both changes together.
    pub fn and(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Looser, Self::Tighter) => Self::Drifted,
            (_, graver) => graver,
        }
    }

    /// This effect where it applies, and otherwise none.
    pub(crate) fn when(self, applies: bool) -> Self {
        if applies { self } else { Self::None }
    }

    /// Whether there is a declaration, and it means something else.
    pub fn changes_meaning(self) -> bool {
        !matches!(self, Self::None | Self::Rejected)
    }
}
