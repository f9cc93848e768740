//! From a provider's error text to the tool, the line and the rule.

mod client;
mod fit;
mod path;
mod reading;
mod search;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::Serialize;

use self::client::ClientRequest;
use self::fit::Fit;
use crate::convert::Options;
use crate::convert::place;
use crate::json::Origin;
use crate::load::Catalog;
use crate::target::{Target, Targets};

/// How sure a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Confidence {
    /// It has a fault, but the text does not single it out.
    Low,
    /// It fits, and so may others.
    Medium,
    /// The text points here, and the fault is here.
    High,
}

/// A place that an error may be about.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The tool's name.
    pub tool: String,
    /// The place inside its schema; empty for its output schema.
    pub pointer: String,
    /// The place inside its output schema, if it is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_pointer: Option<String>,
    /// The tool's source.
    pub file: String,
    /// The line there.
    pub line: usize,
    /// The column there.
    pub column: usize,
    /// The target whose rules the error matches.
    pub target: String,
    /// The rule that converts this place.
    pub rule: Option<&'static str>,
    /// How sure this is.
    pub confidence: Confidence,
    /// Why it fits.
    pub reasons: Vec<String>,
    /// What is wrong, and what conversion does about it.
    pub fix: Option<String>,
    /// Which of the errors in the text it answers, from 0.
    pub error: usize,
    /// The tool's position in the catalog.
    pub index: usize,
    /// The input node, for linking views.
    #[serde(skip)]
    pub origin: Origin,
    #[serde(skip)]
    fit: Fit,
    /// The index that an error would give for the tool.
    #[serde(skip)]
    counted_as: usize,
}

impl Match {
    /// The place for people: the pointer, behind `outputSchema` if it leads into that.
    pub fn place(&self) -> String {
        place(&self.pointer, self.output_pointer.as_deref())
    }
}

/// The answer to an error text.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Located {
    /// Best first.
    pub matches: Vec<Match>,
    /// What could not be matched, and what concerns the whole request.
    pub notes: Vec<String>,
}

/// Finds what `error` is about. The provider is worked out from the text.
pub fn locate(catalog: &Catalog, error: &str, targets: &Targets) -> Located {
    locate_in(catalog, error, targets, None)
}

/// Like [`locate`], for an error that came through the client of `route`: its names, its indexes and its changes count.
pub fn locate_through(catalog: &Catalog, error: &str, targets: &Targets, route: &Target, options: &Options) -> Located {
    locate_in(catalog, error, targets, ClientRequest::new(catalog, route, options).as_ref())
}

fn locate_in(catalog: &Catalog, error: &str, targets: &Targets, request: Option<&ClientRequest>) -> Located {
    let mut notes = Vec::new();
    let complaints = reading::complaints(error, targets, &mut notes);
    if complaints.is_empty() {
        notes.push("This text matches no error form that is known. `check` lists what each provider refuses.".into());
    }
    let mut matches = Vec::new();
    let mut seen = FxHashSet::default();
    for (number, complaint) in complaints.iter().enumerate() {
        for found in search::matches(complaint, catalog, request, &mut notes) {
            if seen.insert((found.index, found.place())) {
                matches.push(Match { error: number, ..found });
            }
        }
    }
    // The best answer to each error comes before the second best to any.
    matches.sort_by_key(|found| Reverse(found.confidence));
    notes.dedup();
    Located { matches, notes }
}
