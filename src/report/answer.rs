//! What a report starts with: whether the check passed, and each problem with its places and what to do.

use indexmap::{IndexMap, IndexSet};

use super::advice::Advice;
use super::headline::holds_everywhere;
use super::matrix::OnRequest;
use super::{Cells, Mark, Problem, Report};
use crate::convert::{Finding, joined};
use crate::load::{Tool, ToolKind};
use crate::rule::Rule;
use crate::schema::Shape;
use crate::target::{Citation, Subject, Target};
use crate::text::{clipped, counted, grouped, listed};

/// Places that one problem names. The others are counted.
const MOST_PLACES: usize = 5;
/// Targets or files that one sentence names.
const MOST_NAMED: usize = 8;
/// Kinds of routine change that are named, to show what is meant.
const MOST_ROUTINE_NAMED: usize = 3;
/// Characters of a tool's name with an argument's path.
const LONGEST_PLACE: usize = 120;

pub(crate) struct Answer<'m> {
    pub passed: bool,
    /// "The check failed on codex and openai: 2 of 7 tools."
    pub outcome: String,
    /// Which targets can fail it, where not all can.
    pub scope: Option<String>,
    /// Those that fail the check first, and then the gravest. None is routine.
    pub entries: Vec<Entry>,
    /// Sentences that count the routine changes, and name the rules that are ignored.
    pub unlisted: Vec<String>,
    /// For the details that follow the answer.
    pub cells: Cells<'m>,
}

/// One problem, or one finding on a whole request.
pub(crate) struct Entry {
    pub mark: Mark,
    /// Whether it fails the check.
    pub fails: bool,
    /// One line, with code between backticks.
    pub headline: String,
    /// Whether the headline says who objects.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub names_target: bool,
    pub rule: &'static Rule,
    /// The ids of the targets that have it; in a portable list, of those that made it necessary.
    pub targets: Vec<String>,
    /// The first few, from as many tools as may be. A whole request has none.
    pub places: Vec<Place>,
    /// How many tools have it.
    pub tools: usize,
    /// Whether those tools have it in more places.
    pub has_more_places: bool,
    /// Whether the other tools of the request bring it about, as with a limit or a name that is taken.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub is_about_company: bool,
    /// For the first place.
    pub advice: Option<Advice>,
    pub citation: Citation,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Place {
    /// As `create_issue.owner.name`.
    pub name: String,
    /// Its file, or its running server.
    pub source: String,
    /// `None` in a running server's list, which the user has never seen.
    pub line: Option<usize>,
}

impl Place {
    fn new(tool: &Tool, finding: &Finding) -> Self {
        let name = clipped(&joined(tool.name(), &finding.argument), LONGEST_PLACE).into_owned();
        match tool.live_server() {
            Some(server) => Self { name, source: server.to_owned(), line: None },
            None => Self { name, source: tool.source().name().to_owned(), line: Some(finding.line) },
        }
    }

    /// As `tools.json:17`.
    pub fn location(&self) -> String {
        self.line.map_or_else(|| self.source.clone(), |line| format!("{}:{line}", self.source))
    }
}

impl Entry {
    fn of_problem(report: Report<'_>, problem: &Problem) -> Option<Self> {
        let example = problem.examples.first()?;
        let finding = example.findings.first()?;
        // The branches of a union have one path.
        let mut places = IndexMap::new();
        for round in 0..=MOST_PLACES {
            for example in &problem.examples {
                if let Some(place) = example.findings.get(round).map(|own| Place::new(example.conversion.tool(), own)) {
                    places.entry((example.tool, place.name.clone())).or_insert(place);
                }
            }
        }
        let has_unread = problem.examples.iter().any(|example| example.findings.len() > MOST_PLACES + 1);
        let targets: Vec<_> = report.matrix.targets().collect();
        let mut ids = IndexSet::new();
        for &column in &problem.columns {
            match &finding.needed_by {
                members if !members.is_empty() && !targets[column].members().is_empty() => ids.extend(members.clone()),
                _ => ids.extend([targets[column].id().to_owned()]),
            }
        }
        Some(Self {
            mark: problem.mark,
            fails: problem.fails,
            headline: problem.headline.clone(),
            names_target: problem.kind.subject == Subject::Client
                || (finding.objection.is_some() && !holds_everywhere(finding.rule)),
            rule: problem.kind.rule,
            targets: ids.into_iter().collect(),
            has_more_places: has_unread || places.len() > MOST_PLACES || problem.tools.len() > problem.examples.len(),
            places: places.into_values().take(MOST_PLACES).collect(),
            tools: problem.tools.len(),
            is_about_company: problem.kind.subject == Subject::Shape(Shape::DuplicateName),
            advice: Advice::for_finding(&example.conversion, finding),
            citation: finding.citation.clone(),
        })
    }

    /// `alike` are findings on one thing that a request has too much of. The lowest limit speaks for them.
    fn of_requests(report: Report<'_>, alike: &[OnRequest<'_>]) -> Option<Self> {
        let request = alike.iter().min_by_key(|request| request.finding.limit)?;
        Some(Self {
            mark: request.finding.mark(),
            fails: report.gate.fails_request(request.target, request.finding),
            headline: request.sentence(),
            names_target: true,
            rule: request.finding.rule,
            targets: alike.iter().map(|request| request.target.id().to_owned()).collect(),
            places: Vec::new(),
            tools: 0,
            has_more_places: false,
            is_about_company: !request.finding.measure.is_empty(),
            advice: None,
            citation: request.finding.citation.clone(),
        })
    }

    pub fn tool_count(&self) -> String {
        counted(self.tools, "tool")
    }

    /// "and more, in 12 tools", where only the first `shown` places are named.
    pub fn more_than(&self, shown: usize) -> Option<String> {
        if !self.has_more_places && self.places.len() <= shown {
            return None;
        }
        Some(if self.tools == 1 { "and more".to_owned() } else { format!("and more, in {}", self.tool_count()) })
    }
}

impl<'m> Report<'m> {
    pub(crate) fn answer(self) -> Answer<'m> {
        let mut cells = Cells::of(self.matrix);
        let (routine, problems): (Vec<_>, Vec<_>) =
            self.matrix.problems_under(self.gate, &mut cells).into_iter().partition(|problem| problem.is_routine);
        let mut entries = self.request_entries();
        entries.extend(problems.iter().filter_map(|problem| Entry::of_problem(self, problem)));
        entries.sort_by_key(|entry| std::cmp::Reverse((entry.fails, entry.mark)));

        let failing = self.gate.failing(self.matrix);
        let missing = self.missing();
        Answer {
            passed: failing.is_empty() && missing.is_none(),
            outcome: self.outcome(&failing, missing),
            scope: self.scope(),
            entries,
            unlisted: routine_sentence(&routine).into_iter().chain(self.ignored_sentence()).collect(),
            cells,
        }
    }

    fn request_entries(self) -> Vec<Entry> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for request in self.matrix.on_requests() {
            let finding = request.finding;
            if self.gate.ignores(finding.rule) || finding.repeats_a_tools_finding() {
                continue;
            }
            let about = if finding.measure.is_empty() { finding.message.as_str() } else { finding.measure };
            let fails = self.gate.fails_request(request.target, finding);
            groups.entry((request.tool.source().name(), about, finding.mark(), fails)).or_default().push(request);
        }
        groups.values().filter_map(|alike| Entry::of_requests(self, alike)).collect()
    }

    /// What could not be checked at all.
    fn missing(self) -> Option<String> {
        let mut parts = Vec::new();
        let failed_servers = self.matrix.catalog().failed_servers().len();
        if failed_servers > 0 {
            parts.push(format!("{} failed", counted(failed_servers, "server")));
        }
        if !self.matrix.unread().is_empty() {
            parts.push(format!("{} could not be read", listed(self.matrix.unread(), MOST_NAMED)));
        }
        (!parts.is_empty()).then(|| format!("The check is not complete: {}.", parts.join(", and ")))
    }

    fn outcome(self, failing: &[&Target], missing: Option<String>) -> String {
        let all = self.matrix.rows().len();
        if failing.is_empty() {
            return missing.unwrap_or_else(|| format!("The check passed: {}.", self.matrix.catalog().counted()));
        }
        let ids: Vec<_> = failing.iter().map(|target| target.id()).collect();
        let entries = self.matrix.catalog().tools();
        let failed: Vec<_> = (0..all).filter(|index| self.fails_tool(*index)).map(|index| &entries[index]).collect();
        let responses = entries.iter().filter(|entry| entry.kind() == ToolKind::Response).count();
        let tools = match failed.len() {
            0 => "the request as a whole".to_owned(),
            // "2 of 1 tool and 1 response schema" would not read.
            _ if responses > 0 && responses < all => Tool::counted(failed),
            some => format!("{} of {}", grouped(some), self.matrix.catalog().counted()),
        };
        let failed = format!("The check failed on {}: {tools}.", listed(&ids, MOST_NAMED));
        match missing {
            Some(missing) => format!("{missing} {failed}"),
            None => failed,
        }
    }

    /// Whether the tool at `index` fails the check on some target.
    pub(super) fn fails_tool(self, index: usize) -> bool {
        self.matrix.targets().zip(&self.matrix.rows()[index]).any(|(target, cell)| self.gate.fails_cell(target, cell))
    }

    fn ignored_sentence(self) -> Option<String> {
        let mut ids = IndexSet::new();
        for cell in self.matrix.rows().iter().flatten() {
            ids.extend(cell.kinds.iter().filter(|kind| self.gate.ignores_in(cell, kind.rule)).map(|kind| kind.rule.id));
        }
        (!ids.is_empty())
            .then(|| format!("Ignored, though the marks still show it: {}.", listed(&Vec::from_iter(ids), MOST_NAMED)))
    }

    fn scope(self) -> Option<String> {
        let counting = self.matrix.targets().filter(|target| self.gate.counts(target, true));
        let ids: Vec<_> = counting.map(Target::id).collect();
        self.gate.plain_only.then(|| format!("Without --to, only {} can fail it.", listed(&ids, MOST_NAMED)))
    }
}

fn routine_sentence(problems: &[Problem]) -> Option<String> {
    let labels: IndexSet<_> = problems.iter().map(|problem| problem.kind.rule.label).collect();
    let labels: Vec<_> = labels.into_iter().collect();
    let tools: IndexSet<_> = problems.iter().flat_map(|problem| &problem.tools).collect();
    let sentence = format!(
        "Routine changes in {}, which keep the meaning: {}.",
        counted(tools.len(), "schema"),
        listed(&labels, MOST_ROUTINE_NAMED)
    );
    (!problems.is_empty()).then_some(sentence)
}
