//! What the last reload fixed, and what is left. A problem is one cause in one tool.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choices;
use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::{Progress, Stopped, Workers};
use super::survey::{Survey, SurveyInput};
use crate::convert::FindingKind;
use crate::report::{Cause, Mark};
use crate::{Target, Tool};

/// More would not fit a tooltip.
const MOST_NAMED: usize = 8;

/// A tool goes by its names, since a reload moves it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name<'s> {
    server: &'s str,
    namespace: Option<&'s str>,
    tool: &'s str,
}

impl<'s> Name<'s> {
    fn of(tool: &'s Tool) -> Self {
        Self { server: tool.server_name(), namespace: tool.namespace(), tool: tool.name() }
    }
}

/// What a tool keeps when it is only renamed.
#[derive(PartialEq, Eq, Hash)]
struct Contents<'s> {
    server: &'s str,
    description: Option<&'s str>,
    schema: Option<String>,
}

impl<'s> Contents<'s> {
    fn of(tool: &'s Tool) -> Self {
        let schema = tool.definition().schema.map(|schema| schema.to_string());
        Self { server: tool.server_name(), description: tool.description(), schema }
    }
}

/// New names, by the old ones.
type Renames<'s> = FxHashMap<Name<'s>, Name<'s>>;

/// One cause in one tool.
#[derive(PartialEq, Eq, Hash)]
struct Fault<'s> {
    name: Name<'s>,
    kind: FindingKind,
}

struct CellAt {
    tool: usize,
    column: usize,
}

/// Each with the first cell that has it.
type Faults<'s> = IndexMap<Fault<'s>, CellAt>;

/// Some of the problems.
pub struct Share {
    pub count: usize,
    /// The first few, each as its tool and its headline.
    pub named: Vec<String>,
}

pub struct Changes {
    pub fixed: Share,
    pub new: Share,
    /// Those that were there before too.
    pub left: usize,
    /// Those of tools that are no longer listed, which is no fix.
    pub gone: usize,
}

#[derive(Clone, PartialEq)]
struct Surveys {
    before: Shared<Survey>,
    now: Shared<Survey>,
    /// `None` for every target on show.
    target: Option<Target>,
}

impl Changes {
    fn new(Surveys { before, now, target }: Surveys, progress: &Progress) -> Result<Self, Stopped> {
        let (old_tools, tools) = (before.matrix.catalog().tools(), now.matrix.catalog().tools());
        let listed = names(tools);
        let mut old_faults = faults(&before, target.as_ref(), &renames(old_tools, tools));
        let all_before = old_faults.len();
        old_faults.retain(|fault, _| listed.contains(&fault.name));

        let mut faults = faults(&now, target.as_ref(), &Renames::default());
        progress.check()?;
        let (all_now, fixed) = (faults.len(), Share::only_in(&before, &old_faults, &faults));
        // Nothing says that a fault is new in a server that did not start the time before.
        let failed = before.matrix.catalog().failed_servers();
        faults.retain(|fault, _| failed.iter().all(|failed| failed.server != fault.name.server));
        let new = Share::only_in(&now, &faults, &old_faults);
        Ok(Self { fixed, left: all_now - new.count, new, gone: all_before - old_faults.len() })
    }
}

impl Share {
    /// The faults of `survey` that are not among the `others`.
    fn only_in(survey: &Survey, faults: &Faults<'_>, others: &Faults<'_>) -> Self {
        let own = faults.iter().filter(|(fault, _)| !others.contains_key(*fault));
        let name = |(fault, at): (&Fault<'_>, &CellAt)| {
            let conversion = survey.matrix.converters()[at.column].convert(at.tool)?;
            let mut findings = conversion.findings();
            findings.retain(|finding| finding.kind == fault.kind);
            Some(format!("`{}`: {}", conversion.tool().name(), Cause::of(&findings).first()?.headline))
        };
        Self { count: own.clone().count(), named: own.take(MOST_NAMED).filter_map(name).collect() }
    }
}

fn names(tools: &[Tool]) -> FxHashSet<Name<'_>> {
    tools.iter().map(Name::of).collect()
}

/// A new name may be a tool's fix. A tool has one where its name is gone, and one with the same contents has come.
fn renames<'s>(before: &'s [Tool], now: &'s [Tool]) -> Renames<'s> {
    let (names_before, names_now) = (names(before), names(now));
    let mut newcomers = FxHashMap::<_, Vec<_>>::default();
    for tool in now.iter().rev().filter(|tool| !names_before.contains(&Name::of(tool))) {
        newcomers.entry(Contents::of(tool)).or_default().push(Name::of(tool));
    }
    let mut renames = Renames::default();
    for tool in before.iter().filter(|tool| !names_now.contains(&Name::of(tool))) {
        if let Some(new_name) = newcomers.get_mut(&Contents::of(tool)).and_then(Vec::pop) {
            renames.insert(Name::of(tool), new_name);
        }
    }
    renames
}

/// Each under the name that its tool has after `renames`.
fn faults<'s>(survey: &'s Survey, target: Option<&Target>, renames: &Renames<'s>) -> Faults<'s> {
    let mut faults = Faults::new();
    for (index, (tool, row)) in survey.matrix.catalog().tools().iter().zip(survey.matrix.rows()).enumerate() {
        let name = renames.get(&Name::of(tool)).copied().unwrap_or(Name::of(tool));
        for column in (0..row.len()).filter(|column| target.is_none_or(|target| target == survey.target(*column))) {
            for &kind in row[column].kinds.iter().filter(|kind| kind.mark() >= Mark::NeedsConverting) {
                faults.entry(Fault { name, kind }).or_insert(CellAt { tool: index, column });
            }
        }
    }
    faults
}

#[derive(Default)]
pub struct Recap {
    /// The tools before the reload, on the targets that are shown now.
    before: Derived<SurveyInput, Survey>,
    changes: Derived<Surveys, Changes>,
}

impl Recap {
    /// `survey` is the current one, if that is ready. Without a `target`, all that are on show count.
    pub fn refresh(
        &mut self,
        workers: &Workers,
        document: &Document,
        choices: &Choices,
        survey: Option<Shared<Survey>>,
        target: Option<Target>,
    ) {
        let Some(catalog) = document.before_reload.clone() else {
            *self = Self::default();
            return;
        };
        let Some(now) = survey else { return };
        let mut input = SurveyInput::new(document, choices);
        input.catalog = catalog;
        self.before.update(workers, input, Survey::new);
        if let Some(before) = self.before.current() {
            self.changes.update(workers, Surveys { before, now, target }, Changes::new);
        }
    }

    /// `None` before the first reload.
    pub fn changes(&self) -> Option<Shared<Changes>> {
        self.changes.last()
    }
}
