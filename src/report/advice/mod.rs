//! What to change, in the words of the library that made the schema.

mod adviser;
mod blanks;
mod code;
mod edit;
mod maker;
mod nearby;
mod parts;
mod pieces;
mod site;
mod traits;
mod trial;
mod ways_round;

use serde::{Deserialize, Serialize};
use strum::Display;

pub(crate) use adviser::Adviser;
pub use edit::Edit;
use pieces::BOOK;

use crate::convert::{Conversion, Finding};
use crate::rule::Rule;

/// What a schema's author can do about one finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// Names the piece of advice, as in `constraint-in-words`. Findings that share it have the same remedy.
    pub id: &'static str,
    /// What to do, in one short sentence. Code is in backticks.
    pub sentence: String,
    /// The change in each language that can make such a schema, first the one that this schema looks made by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// What the change does to the calls that the schema takes.
    pub meaning: Meaning,
    /// What follows for the tool's own code. There is always something unless the meaning is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consequence: Option<String>,
    /// Which framework wrote the keyword, where the user did not, and the ways round it that need no change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// One line before and after, with the user's own names and values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What the lines are written in.
    pub language: Language,
    /// Empty where something is only added.
    pub before: String,
    /// Empty where something is only removed.
    pub after: String,
}

/// What a schema is written in.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    /// Python's type hints, as Pydantic 2 and FastMCP read them.
    Pydantic,
    /// Zod 4.
    Zod,
    /// JSON Schema itself.
    #[strum(serialize = "JSON")]
    Json,
}

/// What following a piece of advice does to the calls that a schema takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    /// The same calls are valid.
    #[default]
    Kept,
    /// More are, so the tool has to check something itself.
    Looser,
    /// Fewer are.
    Tighter,
    /// Calls look different, so the tool has to read them differently.
    Reshaped,
}

impl Advice {
    /// What to do, and then what follows from it.
    pub(crate) fn with_consequence(&self) -> String {
        match &self.consequence {
            Some(consequence) => format!("{} {consequence}", self.sentence),
            None => self.sentence.clone(),
        }
    }

    /// The advice for one of the conversion's findings; `None` where there is nothing to do.
    pub fn for_finding(conversion: &Conversion, finding: &Finding) -> Option<Self> {
        Adviser::default().advise(conversion, finding)
    }

    /// Why no finding of this rule has advice, if that is so.
    pub fn why_none(rule: &Rule) -> Option<&'static str> {
        let exemption = BOOK.exemptions.iter().find(|exemption| exemption.on.holds(|wanted| wanted.name == rule.id))?;
        Some(&exemption.why)
    }
}

impl Language {
    /// In the order in which they are offered.
    pub const ALL: [Self; 3] = [Self::Pydantic, Self::Zod, Self::Json];
}
