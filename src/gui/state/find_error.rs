//! A provider's error, and the places that it points to. It is kept while its tools are opened, mended and reloaded.

use rustc_hash::FxHashSet;

use super::choices::Choices;
use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::{Progress, Stopped, Workers};
use crate::locate::{Confidence, Located, Match, locate, locate_through};
use crate::report::Cause;
use crate::text::clipped;
use crate::{Catalog, Options, Target, Targets};

/// More than a line of the widest window shows.
const MOST_EXCERPT_CHARACTERS: usize = 400;

/// An error that was pasted or typed.
pub struct Kept {
    text: String,
    /// Its start, on one line.
    pub excerpt: String,
}

#[derive(Clone, PartialEq)]
struct Search {
    error: Shared<Kept>,
    catalog: Shared<Catalog>,
    /// The clients that the error may have come through. Of two that explain it equally well, the last counts.
    routes: Vec<Target>,
}

/// How much one reading of an error gives. The most is last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Yield {
    Nothing,
    Place,
    Fault,
    Cause,
}

impl Yield {
    fn of(located: &Located) -> Self {
        let of_match = |found: &Match| match (is_fault(found), &found.fix) {
            (false, _) => Self::Place,
            (true, None) => Self::Fault,
            (true, Some(_)) => Self::Cause,
        };
        located.matches.iter().map(of_match).max().unwrap_or(Self::Nothing)
    }
}

/// The best reading of an error, and the servers that it rests on.
struct Answer {
    located: Shared<Located>,
    /// The client through which it finds the fault.
    route: Option<Target>,
    faulty_servers: FxHashSet<String>,
    listed_servers: FxHashSet<String>,
    failed_servers: Vec<String>,
}

impl Answer {
    /// A client's chip may only happen to be selected, so its reading has to be at least as good as the plain one.
    fn new(search: Search, known: &Targets, options: &Options, progress: &Progress) -> Result<Self, Stopped> {
        let Search { error, catalog, routes } = search;
        progress.check()?;
        let mut located = locate(&catalog, &error.text, known);
        let mut route = None;
        for candidate in routes {
            progress.check()?;
            let through = locate_through(&catalog, &error.text, known, &candidate, options);
            if Yield::of(&through) >= Yield::of(&located).max(Yield::Fault) {
                located = through;
                route = Some(candidate);
            } else if located.matches.is_empty() && !through.matches.is_empty() {
                located = through;
            }
        }
        let tools = catalog.tools();
        let faulty = located.matches.iter().filter(|found| is_fault(found)).filter_map(|found| tools.get(found.index));
        Ok(Self {
            faulty_servers: faulty.map(|tool| tool.server_name().to_owned()).collect(),
            listed_servers: tools.iter().map(|tool| tool.server_name().to_owned()).collect(),
            failed_servers: catalog.failed_servers().iter().map(|failed| failed.server.clone()).collect(),
            located: located.into(),
            route,
        })
    }
}

/// What has become of the fault that an error was traced to.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum FaultStatus {
    /// It is still there, or has not been found.
    #[default]
    Open,
    Fixed,
    /// The server that had it has not started since.
    Unknown {
        server: String,
    },
}

#[derive(Default)]
pub struct FindError {
    /// What the dialog's field holds.
    pub text: String,
    pub has_focused: bool,
    pub kept: Option<Shared<Kept>>,
    /// The match that the bar shows.
    pub position: usize,
    /// Whether to go to the best match as soon as there is an answer.
    pub lands: bool,
    pub status: FaultStatus,
    /// The servers, or files, in whose tools the fault has been found.
    faulty_servers: FxHashSet<String>,
    /// The last client through which it was found, which counts whatever chip is selected later.
    route: Option<Target>,
    answer: Derived<Search, Answer>,
}

impl FindError {
    /// Starts on what `text` holds now.
    pub fn keep_text(&mut self) {
        let start = clipped(self.text.trim(), MOST_EXCERPT_CHARACTERS);
        let excerpt = start.split_whitespace().collect::<Vec<_>>().join(" ");
        let kept = Kept { text: self.text.clone(), excerpt };
        self.kept = (!kept.excerpt.is_empty()).then(|| kept.into());
        self.position = 0;
        self.status = FaultStatus::Open;
        self.faulty_servers.clear();
        self.route = None;
    }

    /// An error that was traced ends with its tools. Any other waits for the right ones.
    pub fn leave_tools(&mut self) {
        if !self.faulty_servers.is_empty() {
            *self = Self::default();
        }
        self.answer = Derived::default();
        self.lands = true;
    }

    /// Gives the match to go to, once.
    pub fn refresh(&mut self, workers: &Workers, document: &Document, choices: &Choices) -> Option<Match> {
        let error = self.kept.clone()?;
        let (known, options) = (choices.known.clone(), choices.options.clone());
        let mut routes: Vec<_> =
            self.route.iter().chain([&choices.target]).filter(|one| one.is_route()).cloned().collect();
        routes.dedup();
        let search = Search { error, catalog: document.catalog.clone(), routes };
        self.answer.update(workers, search, move |search, progress| Answer::new(search, &known, &options, progress));
        let answer = self.answer.current()?;
        self.status = self.status_after(&answer);
        if self.status == FaultStatus::Open {
            self.faulty_servers.extend(answer.faulty_servers.iter().cloned());
        }
        if answer.route.is_some() {
            self.route.clone_from(&answer.route);
        }
        let located = &answer.located;
        if self.position >= located.matches.len() {
            self.position = 0;
        }
        if std::mem::take(&mut self.lands) { located.matches.first().cloned() } else { None }
    }

    fn status_after(&self, answer: &Answer) -> FaultStatus {
        if self.faulty_servers.is_empty() || !self.faulty_servers.is_disjoint(&answer.faulty_servers) {
            return FaultStatus::Open;
        }
        if let Some(server) = answer.failed_servers.iter().find(|server| self.faulty_servers.contains(*server)) {
            return FaultStatus::Unknown { server: server.clone() };
        }
        match &self.status {
            // The user has gone on without it.
            FaultStatus::Unknown { server } if !answer.listed_servers.contains(server) => self.status.clone(),
            _ if answer.faulty_servers.is_empty() => FaultStatus::Fixed,
            _ => FaultStatus::Open,
        }
    }

    /// It may be a keystroke or an edit behind.
    pub fn located(&self) -> Option<Shared<Located>> {
        self.kept.as_ref().and(self.answer.last()).map(|answer| answer.located.clone())
    }
}

/// What is wrong at a match, as a sentence. A finding's own message would also tell of a conversion that nobody made.
pub fn cause(found: &Match) -> Option<String> {
    let text = match found.finding() {
        Some(finding) => Cause::of(std::slice::from_ref(finding)).pop()?.headline,
        None => found.fix.clone()?,
    };
    Some(format!("{}.", text.trim_end_matches('.')))
}

fn is_fault(found: &Match) -> bool {
    found.has_fault && found.confidence > Confidence::Low
}
