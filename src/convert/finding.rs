//! Changes and risks: cheap notes while converting, and findings with words and places when someone asks.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::Rule;
use crate::json::{Keyword, Origin};
use crate::target::{AsIs, Basis, Citation, Standing, Subject};

/// What one change does to the set of valid calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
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

    pub(crate) fn when(self, applies: bool) -> Self {
        if applies { self } else { Self::None }
    }

    /// Whether there is a declaration, and it means something else.
    pub fn changes_meaning(self) -> bool {
        !matches!(self, Self::None | Self::Rejected)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["none", "looser", "tighter", "drifted", "rejected"][*self as usize])
    }
}

/// How a declaration's meaning compares with the input's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, enum_map::Enum)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The same calls are valid.
    Exact,
    /// It lets in calls that the tool refuses.
    Looser,
    /// It rules out calls that the tool takes.
    Tighter,
    /// Both.
    Drifted,
    /// There is no declaration.
    Rejected,
}

impl Verdict {
    /// From best to worst.
    pub const ALL: [Self; 5] = [Self::Exact, Self::Looser, Self::Tighter, Self::Drifted, Self::Rejected];
}

impl From<Effect> for Verdict {
    fn from(effect: Effect) -> Self {
        Self::ALL[effect as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["exact", "looser", "tighter", "drifted", "rejected"][*self as usize])
    }
}

/// One change or risk.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that made it.
    pub rule: &'static Rule,
    /// Its place inside the input tool's schema; empty for the root and for the tool's own fields.
    pub pointer: String,
    /// Its line in the source.
    pub line: usize,
    /// Its column in the source.
    pub column: usize,
    /// What it does to the meaning.
    pub effect: Effect,
    /// What the provider does with this part unconverted.
    pub as_is: AsIs,
    /// What backs it.
    #[serde(flatten)]
    pub citation: Citation,
    /// One sentence for people.
    pub message: String,
    /// The references that led here, first to last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chain: Vec<String>,
    /// A call on which input and declaration disagree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
    /// A target of the same provider that takes this tool exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_on: Option<String>,
    /// The input node, for linking views.
    #[serde(skip)]
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) struct Note<'a> {
    pub rule: &'static Rule,
    pub at: Origin,
    pub effect: Effect,
    pub basis: &'a Basis,
    /// Fills the `{}` of the rule's sentence; usually the keyword.
    pub detail: &'a str,
    /// The references that led here: where each stands, and its text.
    pub chain: &'a [(Origin, &'a str)],
}

impl Note<'_> {
    /// Why, where a provider's rule is behind it, and then what was done.
    pub fn message(&self, target: &str) -> String {
        let did = self.rule.did.replace("{}", self.detail);
        let verb = match self.basis.standing {
            Standing::Accepted => return did.get(..1).map_or(did.clone(), |first| first.to_uppercase() + &did[1..]),
            Standing::Unenforced => "does not enforce",
            Standing::AtRisk | Standing::Precaution => "may not take",
            Standing::Dropped => "silently drops",
            Standing::Refused => "refuses",
        };
        let object = match self.basis.subject {
            Subject::Keyword(Keyword::Unknown) => format!("`{}`", self.detail),
            Subject::Keyword(keyword) => format!("`{}`", keyword.name()),
            Subject::Shape(shape) => shape.about().to_owned(),
            Subject::Measure(_) | Subject::Nothing => self.detail.to_owned(),
            Subject::ToolName => "this tool's name".to_owned(),
            Subject::ArgumentName => "this argument's name".to_owned(),
        };
        // The keyword has just been named.
        let did = if object.trim_matches('`') == self.detail && did.starts_with(&object) {
            did.replacen(&object, "it", 1)
        } else {
            did
        };
        format!("{target} {verb} {object}; {did}")
    }

    pub fn citation(&self) -> Citation {
        let by_specification = || Citation {
            evidence: crate::Evidence::Documented,
            source: "https://json-schema.org/draft/2020-12".to_owned(),
            date: "2022-06".to_owned(),
        };
        self.basis.citation.as_deref().cloned().unwrap_or_else(by_specification)
    }
}
