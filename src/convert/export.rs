//! The tools part of a request. It fails closed: either everything chosen is written, or nothing is.

use std::fmt;

use bumpalo::Bump;
use rayon::prelude::*;

use super::declaration::wrapped;
use super::{Conversion, Converter, Effect, RequestFinding, Verdict};
use crate::json::{Json, Kind, Member, Origin};
use crate::text::counted;

/// Fewer tools are converted before threads would have started.
const WORTH_THREADS: usize = 256;

/// What to export, and what may be given up for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExportOptions {
    /// Positions in the catalog; `None` for every tool.
    pub tools: Option<Vec<usize>>,
    /// Leave rejected tools out instead of failing.
    pub skip_rejected: bool,
    /// Write the request although it passes a limit.
    pub allow_over_limit: bool,
    /// Write one line instead of indented JSON.
    pub compact: bool,
}

/// Declarations, ready to send.
#[non_exhaustive]
pub struct Export {
    /// The JSON text, with a final line break.
    pub json: Vec<u8>,
    /// The tools that were written.
    pub written: Vec<Conversion>,
    /// Built-in tools, and rejected ones that were skipped on request.
    pub left_out: Vec<Conversion>,
    /// Findings on the request that did not block it.
    pub request_findings: Vec<RequestFinding>,
}

/// Why nothing was exported.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub struct Blocked {
    /// The chosen tools that have no declaration.
    pub rejected: Vec<Conversion>,
    /// The limits that the request passes.
    pub over_limit: Vec<RequestFinding>,
}

impl fmt::Display for Blocked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rejected =
            (!self.rejected.is_empty()).then(|| format!("{} rejected", counted(self.rejected.len(), "tool")));
        let limits = (!self.over_limit.is_empty())
            .then(|| format!("{} passed", counted(self.over_limit.len(), "request limit")));
        let causes: Vec<_> = rejected.into_iter().chain(limits).collect();
        write!(
            formatter,
            "nothing was exported: {}",
            if causes.is_empty() { "no tool is left".into() } else { causes.join(", ") }
        )
    }
}

impl fmt::Debug for Blocked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Converter {
    /// Converts the chosen tools and writes them in the target's envelope.
    pub fn export(&self, options: &ExportOptions) -> Result<Export, Blocked> {
        let every: Vec<_> = (0..self.catalog().tools().len()).collect();
        let (chosen, convert) = (options.tools.as_ref().unwrap_or(&every), |index: &usize| self.convert(*index));
        let conversions: Vec<_> = if chosen.len() < WORTH_THREADS || rayon::current_num_threads() == 1 {
            chosen.iter().filter_map(convert).collect()
        } else {
            chosen.par_iter().filter_map(convert).collect()
        };
        let (written, left_out): (Vec<_>, Vec<_>) =
            conversions.into_iter().partition(|conversion| conversion.verdict() != Verdict::Rejected);
        let usages: Vec<_> = written.iter().map(|conversion| (conversion.index(), conversion.usage())).collect();
        let request_findings = self.request_findings(&usages);
        let blocks =
            |conversion: &&Conversion| written.is_empty() || (!options.skip_rejected && !conversion.is_left_out());
        let passes = |finding: &&RequestFinding| finding.effect == Effect::Rejected && !options.allow_over_limit;
        let blocked = Blocked {
            rejected: left_out.iter().filter(blocks).cloned().collect(),
            over_limit: request_findings.iter().filter(passes).cloned().collect(),
        };
        if written.is_empty() || !blocked.rejected.is_empty() || !blocked.over_limit.is_empty() {
            return Err(blocked);
        }
        let arena = Bump::new();
        let wire = &self.target().profile().wire;
        let list = Kind::array(&arena, &entries(&arena, &written, wire.native_tools)).made(Origin::default());
        let request = wrapped(&arena, list, &wire.list);
        let mut json = Vec::new();
        // Writing a tree into memory cannot fail.
        let _ = if options.compact {
            serde_json::to_writer(&mut json, &request)
        } else {
            serde_json::to_writer_pretty(&mut json, &request)
        };
        json.push(b'\n');
        Ok(Export { json, written, left_out, request_findings })
    }
}

/// The declarations, with the members of each namespace back inside it where the API has namespaces.
fn entries<'a>(arena: &'a Bump, written: &'a [Conversion], keeps_namespaces: bool) -> Vec<Json<'a>> {
    if !keeps_namespaces {
        return written.iter().filter_map(|conversion| conversion.converted().declaration).collect();
    }
    let namespace = |conversion: &'a Conversion| conversion.tool().definition().namespace;
    let mut groups: Vec<(Option<Json>, Vec<Json>)> = Vec::with_capacity(written.len());
    let mut positions = rustc_hash::FxHashMap::default();
    for conversion in written {
        let own = namespace(conversion);
        let position = own.map_or(groups.len(), |own| *positions.entry(own.text("name")).or_insert(groups.len()));
        if position == groups.len() {
            groups.push((own, Vec::new()));
        }
        groups[position].1.extend(conversion.converted().declaration);
    }
    let entry = |(namespace, members): (Option<Json<'a>>, Vec<Json<'a>>)| {
        let Some(namespace) = namespace else { return members.first().copied() };
        let refill = |field: &Member<'a>| {
            if field.key == "tools" { field.with(Kind::array(arena, &members).at(field.at)) } else { *field }
        };
        Some(Kind::object(arena, &namespace.members().iter().map(refill).collect::<Vec<_>>()).at(namespace.at))
    };
    groups.into_iter().filter_map(entry).collect()
}
