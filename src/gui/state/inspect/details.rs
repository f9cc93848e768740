//! What takes a validator or more conversions, and so follows an inspection a moment later.

use rustc_hash::{FxHashMap, FxHashSet};

use super::abridged::abridged;
use super::inspection::Inspection;
use crate::gui::state::derived::Shared;
use crate::gui::state::jobs::{Progress, Stopped};
use crate::report::advice::{Advice, Edit};
use crate::{Conversion, Finding, Format, Side, Target, Verdict, WayOut};

/// A witness, and what the side that refuses it says.
pub struct Witness {
    /// With long strings and lists cut short.
    pub call: String,
    /// The whole call, as the model would send it.
    pub sent: String,
    pub refused_by: Side,
    pub reason: String,
}

impl Witness {
    fn new(conversion: &Conversion, call: &serde_json::Value) -> Self {
        let sent = conversion.as_sent(call);
        let (refused_by, reason) = match conversion.try_call(&sent).errors.into_iter().next() {
            Some(error) => (error.against, error.message),
            None => (Side::Declaration, "its null would be read as left out".into()),
        };
        Self { call: abridged(call), sent: format!("{sent:#}"), refused_by, reason }
    }
}

/// A target of the same provider on which the tool is exact.
struct Sibling {
    target: Target,
    /// Where it has something to say too, such as that it does not enforce a keyword. It is no way out there.
    troubled_places: FxHashSet<String>,
}

impl Sibling {
    fn new(inspection: &Inspection, target: Target) -> Option<Self> {
        let conversion = inspection.converted_for(&target).filter(|there| there.verdict() == Verdict::Exact)?;
        let findings = conversion.findings();
        let notable = findings.iter().filter(|finding| !finding.kind.is_routine());
        Some(Self { target, troubled_places: notable.map(Finding::place).collect() })
    }
}

pub struct Details {
    /// By finding.
    witnesses: FxHashMap<usize, Witness>,
    siblings: Vec<Sibling>,
    /// Each with the verdict that it leads to.
    pub ways_out: Vec<(WayOut, Verdict)>,
}

impl Details {
    pub fn new(inspection: Shared<Inspection>, progress: &Progress) -> Result<Self, Stopped> {
        let conversion = &inspection.conversion;
        let mut witnesses = FxHashMap::default();
        for (position, finding) in conversion.explained_findings_until(&progress.cancelled).iter().enumerate() {
            progress.check()?;
            witnesses.extend(finding.witness.as_ref().map(|call| (position, Witness::new(conversion, call))));
        }
        let mut siblings = Vec::new();
        if conversion.verdict() != Verdict::Exact {
            for target in conversion.target().siblings() {
                progress.check()?;
                siblings.extend(Sibling::new(&inspection, target));
            }
        }
        progress.check()?;
        Ok(Self { witnesses, siblings, ways_out: conversion.ways_out() })
    }

    pub fn witness(&self, finding: usize) -> Option<&Witness> {
        self.witnesses.get(&finding)
    }

    pub fn has_witness(&self) -> bool {
        !self.witnesses.is_empty()
    }

    /// A target of the same provider on which the tool is exact, and that has no finding where one of these is.
    pub fn sibling_without(&self, findings: &[&Finding]) -> Option<&Target> {
        let is_clear = |sibling: &&Sibling| findings.iter().all(|own| !sibling.troubled_places.contains(&own.place()));
        self.siblings.iter().find(is_clear).map(|sibling| &sibling.target)
    }

    pub fn has_way_out(&self, findings: &[&Finding]) -> bool {
        self.sibling_without(findings).is_some() || !self.ways_out.is_empty()
    }
}

#[derive(Clone, PartialEq)]
pub struct FixInput {
    pub inspection: Shared<Inspection>,
    pub finding: usize,
}

/// What to change about one finding.
pub struct Fix {
    pub advice: Advice,
    /// The schema's text with the change made, where it is the user's own JSON and the change takes no judgement.
    pub edited: Option<String>,
}

impl Fix {
    pub fn of(input: &FixInput) -> Option<Self> {
        let Inspection { conversion, findings, text, .. } = &*input.inspection;
        let finding = findings.get(input.finding)?;
        let tool = conversion.tool().base().unwrap_or(conversion.tool());
        let is_own_json =
            matches!(tool.format(), Format::Json | Format::JsonWithComments) && tool.live_server().is_none();
        let edited = text
            .as_ref()
            .filter(|_| is_own_json)
            .and_then(|schema| Edit::in_schema_text(conversion, finding, &schema.text)?.apply(&schema.text));
        Some(Self { advice: Advice::for_finding(conversion, finding)?, edited })
    }
}
