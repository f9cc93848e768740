//! What takes a validator or more conversions, and so follows an inspection a moment later.

use super::inspection::{Inspection, gravest_first};
use crate::gui::state::derived::Shared;
use crate::gui::state::jobs::{Progress, Stopped};
use crate::{Conversion, Side, Target, Verdict, WayOut};

/// Each witness is validated again for its reason, and hardly anyone reads further down.
const MOST_EXPLAINED_WITNESSES: usize = 100;

/// A witness, and what the side that refuses it says.
pub struct Witness {
    pub call: String,
    /// The call as the model would send it.
    pub sent: String,
    pub refused_by: Side,
    pub reason: String,
}

impl Witness {
    fn new(conversion: &Conversion, call: &serde_json::Value) -> Self {
        let sent = conversion.as_sent(call);
        let (refused_by, reason) = match conversion.try_call(&sent).errors.into_iter().next() {
            Some(error) => (error.against, error.message),
            None => (Side::Declaration, "its null would be read as an omitted argument".into()),
        };
        Self { call: call.to_string(), sent: format!("{sent:#}"), refused_by, reason }
    }
}

pub struct Details {
    /// In the order of the inspection's findings.
    witnesses: Vec<Option<Witness>>,
    /// A target of the same provider on which the tool is exact.
    pub exact_sibling: Option<Target>,
    /// Each with the verdict that it leads to.
    pub ways_out: Vec<(WayOut, Verdict)>,
}

impl Details {
    pub fn new(inspection: Shared<Inspection>, progress: &Progress) -> Result<Self, Stopped> {
        let conversion = &inspection.conversion;
        let mut witnesses = Vec::new();
        for finding in gravest_first(conversion.explained_findings_until(&progress.cancelled))
            .iter()
            .take(MOST_EXPLAINED_WITNESSES)
        {
            progress.check()?;
            witnesses.push(finding.witness.as_ref().map(|call| Witness::new(conversion, call)));
        }
        progress.check()?;
        let exact_sibling = if conversion.verdict() == Verdict::Exact { None } else { conversion.exact_sibling() };
        progress.check()?;
        Ok(Self { witnesses, exact_sibling, ways_out: conversion.ways_out() })
    }

    pub fn witness(&self, finding: usize) -> Option<&Witness> {
        self.witnesses.get(finding)?.as_ref()
    }

    pub fn has_witness(&self) -> bool {
        self.witnesses.iter().any(Option::is_some)
    }

    pub fn has_way_out(&self) -> bool {
        self.exact_sibling.is_some() || !self.ways_out.is_empty()
    }
}
