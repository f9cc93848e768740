//! One claim about a provider, with its evidence.

use std::sync::Arc;

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::Measure;
use crate::json::Keyword;
use crate::schema::Shape;

/// What a provider does with a tool as it is written.
#[derive(Clone, Copy, Debug, Default, Display, Enum, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum AsIs {
    /// No known rule objects.
    #[default]
    Accepted,
    /// The evidence against it is old, disputed or a precaution.
    AtRisk,
    /// The provider answers with an error, or silently drops a part of the schema.
    Refused,
}

/// How well a claim about a provider is known.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Evidence {
    /// The provider's specification, documentation or SDK says so.
    Documented,
    /// Someone published what the server answered.
    Reported,
    /// A claim or an inference.
    #[default]
    Unverified,
}

/// Where a claim comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, IntoStaticStr, VariantArray, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Standing {
    #[default]
    Accepted,
    /// Taken, but the model is not held to it.
    Unenforced,
    /// A client removes it on the way. No profile says this.
    Stripped,
    /// Warned about, and changed only on request.
    AtRisk,
    /// At risk, and changed.
    Precaution,
    /// A client changes it on the way, or loses the tool. No profile says this.
    Damaged,
    /// Thrown away without an error.
    Dropped,
    Refused,
}

impl Standing {
    pub fn as_is(self) -> AsIs {
        match self {
            Self::Accepted | Self::Unenforced | Self::Stripped => AsIs::Accepted,
            Self::AtRisk | Self::Precaution => AsIs::AtRisk,
            Self::Damaged | Self::Dropped | Self::Refused => AsIs::Refused,
        }
    }

    /// Those that a profile can give.
    pub fn written() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied().filter(|standing| !matches!(standing, Self::Stripped | Self::Damaged))
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What the provider does, between its name and the thing.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Accepted => "takes",
            Self::Unenforced => "does not enforce",
            Self::AtRisk | Self::Precaution => "may not take",
            Self::Stripped => "removes",
            Self::Damaged => "damages",
            Self::Dropped => "silently drops",
            Self::Refused => "refuses",
        }
    }
}

/// What a claim is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    #[default]
    Nothing,
    Keyword(Keyword),
    Shape(Shape),
    Measure(Measure),
    ToolName,
    NamespaceName,
    ArgumentName,
    /// What a client does, as it was recorded.
    Client,
}

impl Subject {
    /// The name that profiles use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing | Self::Client => "",
            Self::Keyword(keyword) => keyword.name(),
            Self::Shape(shape) => shape.name(),
            Self::Measure(measure) => measure.name(),
            Self::ToolName => "tool-name",
            Self::NamespaceName => "namespace-name",
            Self::ArgumentName => "argument-name",
        }
    }

    /// A noun phrase; `None` where only the finding knows what was met.
    pub fn phrase(self) -> Option<String> {
        match self {
            Self::Nothing | Self::Client | Self::Measure(_) | Self::Keyword(Keyword::Unknown) => None,
            Self::Keyword(keyword) => Some(format!("`{}`", keyword.name())),
            Self::Shape(shape) => Some(shape.about().to_owned()),
            Self::ToolName => Some("this tool's name".to_owned()),
            Self::NamespaceName => Some("the name of this tool's namespace".to_owned()),
            Self::ArgumentName => Some("this argument's name".to_owned()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub subject: Subject,
    pub standing: Standing,
    pub citation: Option<Arc<Citation>>,
    /// Whether its subject has to change. Compiling a dialect decides that.
    pub binds: bool,
    /// Whether it holds only outside `items` and definitions, whose content the host passes on unread.
    pub spares_items: bool,
    /// In an intersection, the targets that object, the gravest first.
    pub owners: Option<Arc<[Owner]>>,
}

/// One target of an intersection.
#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub id: String,
    pub title: String,
}

impl Claim {
    /// For changes that follow from JSON Schema itself, or from another change.
    pub const NONE: &'static Self = &Self {
        subject: Subject::Nothing,
        standing: Standing::Accepted,
        citation: None,
        binds: false,
        spares_items: false,
        owners: None,
    };

    pub fn owners(&self) -> &[Owner] {
        self.owners.as_deref().unwrap_or_default()
    }

    /// The graver of the two, with the owners of both where each would have had the same done.
    pub fn joined(&self, other: &Self) -> Self {
        let (graver, milder) = if other.standing > self.standing { (other, self) } else { (self, other) };
        let mut joined = graver.clone();
        joined.spares_items &= milder.spares_items || milder.standing == Standing::Accepted;
        if milder.standing >= graver.standing.min(Standing::Precaution) && milder.standing != Standing::Accepted {
            let others =
                milder.owners().iter().filter(|other| graver.owners().iter().all(|owner| owner.id != other.id));
            joined.owners = Some(graver.owners().iter().chain(others).cloned().collect());
        }
        joined
    }

    /// The graver of the two; this one where they are alike.
    pub fn or_graver<'c>(&'c self, other: &'c Self) -> &'c Self {
        if other.standing > self.standing { other } else { self }
    }
}
