//! One tool in a portable list: converted, taken through each chosen client, and made lighter where that loses less.

use bumpalo::Bump;

use super::Converted;
use super::job::Job;
use super::notes::Notes;
use super::rules::{smaller_loss, still_lost};
use crate::client::{Loss, LossKind, losses};
use crate::json::Json;
use crate::load::ToolKind;
use crate::rule::Effect;
use crate::target::{Route, Target};

/// One way to write the tool, with what the clients would still lose.
struct Candidate<'a> {
    converted: Converted<'a>,
    losses: Vec<(&'a Route, Loss)>,
}

impl<'a> Candidate<'a> {
    fn new(job: Job<'a>, list: &'a Target) -> Self {
        let converted = job.run();
        let mut candidate = Self { converted, losses: Vec::new() };
        let Some(declaration) = converted.declaration.filter(|_| job.tool.kind != ToolKind::BuiltIn) else {
            return candidate;
        };
        let arena = Bump::new();
        let listed = job.tool.as_listed(&arena, declaration, converted.schema);
        for route in list.members().iter().filter_map(Target::route) {
            candidate
                .losses
                .extend(losses(route, &listed, job.options.limits).into_iter().map(|loss| (&**route, loss)));
        }
        candidate
    }

    /// Less is better.
    fn cost(&self) -> impl Ord + use<> {
        let count = |kind| self.losses.iter().filter(|(_, loss)| loss.kind == kind).count();
        (
            self.converted.declaration.is_none(),
            count(LossKind::Tool),
            count(LossKind::Shape),
            count(LossKind::Descriptions),
        )
    }
}

pub(super) fn run(job: Job<'_>) -> Converted<'_> {
    let list = job.target;
    let mut best = Candidate::new(job, list);
    let mut notes = Notes::new(job.arena);
    if let Some((route, loss)) = best.losses.iter().find(|(_, loss)| loss.is_for_size).cloned() {
        let mut taken = None;
        for (saving, target) in list.lighter() {
            let lighter = Candidate::new(Job { target, ..job }, list);
            if lighter.cost() < best.cost() {
                best = lighter;
                taken = Some(*saving);
            }
        }
        if let Some(saving) = taken {
            let at = job.tool.schema.map_or(job.tool.name_at, |schema: Json| schema.at);
            smaller_loss::note(&mut notes, job.arena, at, saving, &route.claim, &loss.sentence);
        }
    }
    for (route, loss) in &best.losses {
        notes.add(&still_lost::RULE, loss.at, Effect::None, &route.claim, job.arena.alloc_str(&loss.sentence));
    }
    if notes.all().is_empty() {
        return best.converted;
    }
    for note in best.converted.notes {
        notes.push(*note);
    }
    Converted { notes: notes.finish(), ..best.converted }
}
