//! The result for all tools, in a sentence or two.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::limits::over_limit;
use crate::report::{Cell, Mark, Matrix, Phrase};
use crate::text::{counted, grouped, listed};
use crate::{Fate, Target, ToolKind};

/// The gravest kinds of news that are told. The table has the rest.
const MOST_SENTENCES: usize = 3;
/// More would make the headline wrap.
const MOST_NAMED_TARGETS: usize = 2;

/// The worst that happens to a tool. The gravest is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    TakesServerDown,
    Fails,
    MeaningChanges,
    NeedsConverting,
    AtRisk,
}

impl News {
    fn of(cell: &Cell) -> Option<Self> {
        match cell.mark() {
            Mark::Fails if cell.fate == Some(Fate::Fatal) => Some(Self::TakesServerDown),
            Mark::Fails => Some(Self::Fails),
            Mark::MeaningChanges => Some(Self::MeaningChanges),
            Mark::NeedsConverting => Some(Self::NeedsConverting),
            Mark::AtRisk => Some(Self::AtRisk),
            Mark::Works | Mark::LeftOut => None,
        }
    }

    fn mark(self) -> Mark {
        match self {
            Self::TakesServerDown | Self::Fails => Mark::Fails,
            Self::MeaningChanges => Mark::MeaningChanges,
            Self::NeedsConverting => Mark::NeedsConverting,
            Self::AtRisk => Mark::AtRisk,
        }
    }

    fn predicate(self, tools: usize) -> &'static str {
        let (one, several) = match self {
            Self::TakesServerDown => ("takes a whole server down", "take a whole server down"),
            Self::Fails => ("fails", "fail"),
            Self::MeaningChanges => ("changes its meaning", "change their meaning"),
            Self::NeedsConverting => ("needs converting", "need converting"),
            Self::AtRisk => ("is at risk", "are at risk"),
        };
        if tools == 1 { one } else { several }
    }

    /// How the first sentence ends.
    fn place(self, tools: usize, targets: &[&Target]) -> String {
        let clients: IndexSet<_> = targets.iter().filter_map(|target| Some(&*target.route()?.client)).collect();
        let providers: Vec<_> = targets.iter().filter(|target| !target.is_route()).map(|one| one.title()).collect();
        let clients: Vec<_> = clients.into_iter().collect();
        let (clients, providers) = (named(&clients, "client"), named(&providers, "provider"));
        // Each of several tools may have its fault on another target.
        if tools > 1 && targets.len() > 1 && self != Self::TakesServerDown {
            return format!(
                ", across {}.",
                [clients, providers].into_iter().flatten().collect::<Vec<_>>().join(" and ")
            );
        }
        let on = if self == Self::NeedsConverting { "for" } else { "on" };
        let places = [clients.map(|name| format!("in {name}")), providers.map(|name| format!("{on} {name}"))];
        format!(" {}.", places.into_iter().flatten().collect::<Vec<_>>().join(" and "))
    }
}

/// "Gemini", or "3 providers".
fn named(names: &[&str], noun: &str) -> Option<String> {
    match names {
        [] => None,
        [only] => Some((*only).to_owned()),
        _ => Some(counted(names.len(), noun)),
    }
}

/// The tools with one kind of news.
#[derive(Default)]
struct Spread {
    tools: Vec<usize>,
    columns: BTreeSet<usize>,
}

pub fn headline(matrix: &Matrix) -> Vec<Phrase> {
    let mut spreads = BTreeMap::<News, Spread>::new();
    for (tool, row) in matrix.rows().iter().enumerate() {
        let Some(worst) = row.iter().filter_map(News::of).min() else { continue };
        let spread = spreads.entry(worst).or_default();
        spread.tools.push(tool);
        spread.columns.extend((0..row.len()).filter(|column| News::of(&row[*column]) == Some(worst)));
    }
    let mut phrases = Vec::new();
    for (news, Spread { tools, columns }) in spreads.iter().take(MOST_SENTENCES) {
        let (noun, tools) = (noun(matrix, tools), tools.len());
        let predicate = news.predicate(tools);
        if phrases.is_empty() {
            let subject = if tools == 1 { format!("One {noun}") } else { counted(tools, noun) };
            let targets: Vec<_> = columns.iter().map(|column| matrix.converters()[*column].target()).collect();
            phrases.push(stressed(news.mark(), format!("{subject} {predicate}")));
            phrases.push(said(news.place(tools, &targets)));
        } else {
            phrases.push(said(format!(" {} more {predicate}.", grouped(tools))));
        }
    }
    if phrases.is_empty() {
        phrases = all_work(matrix);
    }
    phrases.extend(too_much_for(matrix, &over_limit(matrix)));
    phrases
}

/// What to call the rows at these positions, as a response schema is no tool.
pub fn noun(matrix: &Matrix, rows: &[usize]) -> &'static str {
    match rows.iter().filter(|row| matrix.catalog().tools()[**row].kind() == ToolKind::Response).count() {
        0 => "tool",
        responses if responses == rows.len() => "response schema",
        _ => "schema",
    }
}

pub fn noun_for_all(matrix: &Matrix) -> &'static str {
    noun(matrix, &Vec::from_iter(0..matrix.rows().len()))
}

fn all_work(matrix: &Matrix) -> Vec<Phrase> {
    let (noun, count) = (noun_for_all(matrix), matrix.rows().len());
    let claim = if count == 1 { format!("The {noun} works") } else { format!("All {} work", counted(count, noun)) };
    vec![stressed(Mark::Works, claim), said(" as written, by the known rules of everything on show.".into())]
}

/// Says that the tools pass a limit in these columns, if there are any.
pub fn too_much_for(matrix: &Matrix, columns: &[usize]) -> Option<Phrase> {
    let titles: Vec<_> = columns.iter().map(|column| matrix.converters()[*column].target().title()).collect();
    let sentence = format!(" Together they are too much for {}.", listed(&titles, MOST_NAMED_TARGETS));
    (!titles.is_empty()).then(|| stressed(Mark::Fails, sentence))
}

pub fn said(text: String) -> Phrase {
    Phrase { text, mark: None }
}

pub fn stressed(mark: Mark, text: String) -> Phrase {
    Phrase { text, mark: Some(mark) }
}
