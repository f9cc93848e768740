//! What a target accepts, with the evidence for each claim.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Measure, Shape};
use crate::json::{Keyword, Keywords};

/// What a provider does with a tool as it is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, enum_map::Enum)]
#[serde(rename_all = "kebab-case")]
pub enum AsIs {
    /// No known rule objects.
    #[default]
    Accepted,
    /// The evidence against it is old, disputed or a precaution.
    AtRisk,
    /// The provider answers with an error, or silently drops a part of the schema.
    Refused,
}

impl fmt::Display for AsIs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["accepted", "at-risk", "refused"][*self as usize])
    }
}

/// How well a claim about a provider is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// The provider's specification, documentation or SDK says so.
    Documented,
    /// Someone published what the server answered.
    Reported,
    /// A claim or an inference.
    #[default]
    Unverified,
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["documented", "reported", "unverified"][*self as usize])
    }
}

/// Where a claim comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    /// How well it is known.
    pub evidence: Evidence,
    /// An address, or the name of a package.
    #[serde(default)]
    pub source: String,
    /// The month of the report, or else the month as of which the claim holds.
    #[serde(default)]
    pub date: String,
}

/// What a provider does with one keyword or shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    #[default]
    Accepted,
    /// Taken, but the model is not held to it.
    Unenforced,
    /// Warned about, and changed only on request.
    AtRisk,
    /// At risk, and changed.
    Precaution,
    /// Thrown away without an error.
    Dropped,
    Refused,
}

impl Standing {
    pub fn as_is(self) -> AsIs {
        match self {
            Self::Accepted | Self::Unenforced => AsIs::Accepted,
            Self::AtRisk | Self::Precaution => AsIs::AtRisk,
            Self::Dropped | Self::Refused => AsIs::Refused,
        }
    }

    pub fn name(self) -> &'static str {
        ["accepted", "unenforced", "at-risk", "precaution", "dropped", "refused"][self as usize]
    }
}

/// What a claim is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Subject {
    #[default]
    Nothing,
    Keyword(Keyword),
    Shape(Shape),
    Measure(Measure),
    ToolName,
    ArgumentName,
}

impl Subject {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "",
            Self::Keyword(keyword) => keyword.name(),
            Self::Shape(shape) => shape.name(),
            Self::Measure(measure) => measure.name(),
            Self::ToolName => "tool-name",
            Self::ArgumentName => "argument-name",
        }
    }
}

/// One claim about a provider.
#[derive(Clone, Debug, Default)]
pub(crate) struct Basis {
    pub subject: Subject,
    pub standing: Standing,
    pub citation: Option<Arc<Citation>>,
}

impl Basis {
    /// For changes that follow from JSON Schema itself, or from another change.
    pub const NONE: &'static Self = &Self { subject: Subject::Nothing, standing: Standing::Accepted, citation: None };
}

#[derive(Clone, Debug)]
pub(crate) struct Limit {
    pub most: usize,
    pub basis: Basis,
}

#[derive(Clone, Debug)]
pub(crate) struct NameRule {
    /// Sets of ASCII characters, one bit each; `None` takes any character.
    pub first: Option<u128>,
    pub rest: Option<u128>,
    pub most: usize,
    pub barred: Vec<String>,
    pub basis: Basis,
}

impl NameRule {
    pub fn takes_char(set: Option<u128>, c: char) -> bool {
        set.is_none_or(|set| set.to_le_bytes().get(c as usize / 8).is_some_and(|byte| byte >> (c as u32 % 8) & 1 == 1))
    }

    pub fn takes(&self, name: &str) -> bool {
        name.chars().next().is_some_and(|c| Self::takes_char(self.first, c))
            && self.rest.is_none_or(|set| name.bytes().all(|byte| Self::takes_char(Some(set), byte.into())))
            && (name.len() <= self.most || name.chars().count() <= self.most)
            && !self.barred.iter().any(|barred| barred == name)
    }
}

/// How declarations are written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Wire {
    /// The way from the top of the request to the list; `[]` is a list of one.
    pub list: Vec<String>,
    /// The value of each entry's `type`.
    pub tag: Option<String>,
    pub wrapper: Option<String>,
    /// The way from a declaration to its schema.
    pub schema: Vec<String>,
    /// The tool's own fields that this API has.
    #[serde(default)]
    pub fields: Vec<String>,
    /// Whether `strict: false` must be written out.
    #[serde(default)]
    pub explicit_strict: bool,
    /// Whether namespaces, custom tools and built-in tools exist.
    #[serde(default)]
    pub native_tools: bool,
}

/// One form of a provider's error text. Its named groups are listed in the manual's page on profiles.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ErrorForm {
    /// Matched against the text without its white space and backslashes.
    pub pattern: String,
    /// Names of keywords, shapes or limits, any of which the error can mean.
    #[serde(default)]
    pub about: Vec<String>,
    #[serde(default)]
    pub first_index: usize,
    #[serde(skip)]
    pub compiled: Arc<OnceLock<Option<regex::Regex>>>,
}

impl ErrorForm {
    pub fn regex(&self) -> Option<&regex::Regex> {
        self.compiled
            .get_or_init(|| regex::RegexBuilder::new(&self.pattern).ignore_whitespace(true).build().ok())
            .as_ref()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub id: String,
    pub title: String,
    pub provider: String,
    pub about: String,
    /// Whether `check` fails on it when no target is named.
    pub plain: bool,
    /// Whether its rules are those of a host that the user names.
    pub relay: bool,
    pub strict: bool,
    /// The same API with strict mode the other way.
    pub counterpart: Option<String>,
    pub siblings: Vec<String>,
    pub wire: Wire,
    pub keywords: Vec<Basis>,
    /// The keywords that are anything but accepted.
    pub watched: Keywords,
    pub shapes: Vec<Basis>,
    pub formats: Vec<String>,
    pub limits: Vec<Vec<Limit>>,
    pub tool_names: Vec<NameRule>,
    pub argument_names: Vec<NameRule>,
    pub errors: Vec<ErrorForm>,
    pub citations: std::collections::BTreeMap<String, Arc<Citation>>,
    /// What backs the envelope.
    pub envelope: Basis,
}

impl Profile {
    pub fn keyword(&self, keyword: Keyword) -> &Basis {
        self.keywords.get(keyword as usize).unwrap_or(Basis::NONE)
    }

    pub fn shape(&self, shape: Shape) -> &Basis {
        self.shapes.get(shape as usize).unwrap_or(Basis::NONE)
    }

    pub fn limits(&self, measure: Measure) -> &[Limit] {
        self.limits.get(measure as usize).map_or(&[], Vec::as_slice)
    }

    /// The gravest limit that `total` passes.
    pub fn passed(&self, measure: Measure, total: usize) -> Option<&Limit> {
        self.limits(measure).iter().filter(|limit| total > limit.most).max_by_key(|limit| limit.basis.standing)
    }
}
