//! A survey as Overview tells it: the headline, the order of the columns, and the problems by cause.

use std::cmp::Reverse;
use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::headline::{headline, noun, noun_for_all};
use super::limits::{is_about_a_limit, over_limit};
use crate::client::rules::client_fatal;
use crate::convert::joined;
use crate::gui::state::choices::short_title;
use crate::gui::state::derived::Shared;
use crate::gui::state::filter::Cause;
use crate::gui::state::jobs::{Progress, Stopped};
use crate::gui::state::survey::Survey;
use crate::report::{Mark, Matrix, Phrase, Problem};
use crate::text::counted;
use crate::{Finding, Origin, Target};

/// A problem's first place.
pub struct Spot {
    pub tool: usize,
    pub target: Target,
    pub origin: Origin,
}

/// How far a problem reaches.
pub struct Extent {
    /// "create_issue", "4 tools" or "the whole request".
    pub tools: String,
    /// The path of the one argument that has it; else empty.
    pub argument: String,
}

impl Extent {
    fn whole(tools: String) -> Self {
        Self { tools, argument: String::new() }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&joined(&self.tools, &self.argument))
    }
}

pub struct ProblemRow {
    pub mark: Mark,
    pub headline: String,
    pub place: Extent,
    /// The providers and clients that have it.
    pub targets: String,
    /// `None` for a problem of the whole request, as is the spot.
    pub cause: Option<Cause>,
    pub spot: Option<Spot>,
}

/// The worst first.
pub struct Problems {
    pub rows: Vec<ProblemRow>,
    /// Those that are only worth counting.
    pub routine: Vec<ProblemRow>,
}

impl Problems {
    pub fn of(matrix: &Matrix) -> Self {
        let (mut rows, mut routine) = (Vec::new(), Vec::new());
        for (target, findings) in matrix.request_findings() {
            for finding in findings.iter().filter(|finding| is_about_a_limit(finding)) {
                rows.push(ProblemRow {
                    mark: finding.mark(),
                    headline: finding.message.clone(),
                    place: Extent::whole("the whole request".to_owned()),
                    targets: target.title().to_owned(),
                    cause: None,
                    spot: None,
                });
            }
        }
        for problem in matrix.problems() {
            let list = if problem.is_routine { &mut routine } else { &mut rows };
            list.push(ProblemRow::new(matrix, problem));
        }
        let is_fatal = |row: &ProblemRow| {
            row.cause.as_ref().is_some_and(|cause| cause.kinds.iter().any(|kind| kind.rule == &client_fatal::RULE))
        };
        rows.sort_by_key(|row| Reverse((row.mark, is_fatal(row))));
        Self { rows, routine }
    }
}

impl ProblemRow {
    fn new(matrix: &Matrix, problem: Problem) -> Self {
        let target = |column: usize| matrix.converters()[column].target();
        let titles: Vec<_> =
            problem.columns.iter().map(|column| short_title(target(*column), matrix.targets())).collect();
        let is_everywhere = titles.len() == matrix.converters().len() && titles.len() > 2;
        let kinds: IndexSet<_> = findings(&problem).map(|finding| finding.kind).collect();
        let spot = problem.examples.first().and_then(|first| {
            Some(Spot {
                tool: first.tool,
                target: target(first.column).clone(),
                origin: first.findings.first()?.origin,
            })
        });
        Self {
            mark: problem.mark,
            place: place(matrix, &problem),
            targets: if is_everywhere { "everywhere".to_owned() } else { titles.join(", ") },
            cause: Some(Cause { kinds: kinds.into_iter().collect(), headline: problem.headline.clone() }),
            headline: problem.headline,
            spot,
        }
    }
}

fn findings(problem: &Problem) -> impl Iterator<Item = &Finding> {
    problem.examples.iter().flat_map(|example| &example.findings)
}

fn place(matrix: &Matrix, problem: &Problem) -> Extent {
    let [tool] = problem.tools[..] else {
        return Extent::whole(counted(problem.tools.len(), noun(matrix, &problem.tools)));
    };
    let name = matrix.catalog().tools()[tool].name().to_owned();
    let arguments: IndexSet<_> = findings(problem).map(|finding| &finding.argument).collect();
    match arguments.first() {
        Some(only) if arguments.len() == 1 => Extent { tools: name, argument: only.to_string() },
        _ => Extent::whole(name),
    }
}

pub struct Digest {
    pub survey: Shared<Survey>,
    pub headline: Vec<Phrase>,
    /// What a row is: "tool", "response schema", or "schema" where there are both.
    pub noun: &'static str,
    pub problems: Problems,
    /// The survey's columns from left to right: the clients, and then each provider's targets together.
    pub columns: Vec<usize>,
    /// How many of them are clients.
    pub clients: usize,
    /// Those whose target takes no request with all the tools.
    pub over_limit: Vec<usize>,
}

impl Digest {
    pub fn new(survey: Shared<Survey>, progress: &Progress) -> Result<Self, Stopped> {
        let matrix = &survey.matrix;
        let mut columns = Vec::new();
        let mut by_provider = IndexMap::<_, Vec<_>>::new();
        for (column, target) in matrix.targets().enumerate() {
            if target.is_route() {
                columns.push(column);
            } else {
                by_provider.entry(target.provider()).or_default().push(column);
            }
        }
        let clients = columns.len();
        columns.extend(by_provider.into_values().flatten());
        let headline = headline(matrix);
        progress.check()?;
        let problems = Problems::of(matrix);
        Ok(Self {
            over_limit: over_limit(matrix),
            noun: noun_for_all(matrix),
            survey,
            headline,
            problems,
            columns,
            clients,
        })
    }
}
