use super::limit_passed;
use super::prelude::*;
use crate::convert::notes::Notes;
use crate::schema::Growth;
use crate::target::{Subject, Violation};

pub(crate) static RULE: Rule = Rule {
    id: "claims-conflict",
    label: "no way to say it",
    did: "{}",
    what: "Rejects a tool whose declaration would still break a claim of its own target. Every output is checked for that. \
           The finding names that claim, and the one that stood in the way of meeting it.",
    why: "A profile, or several targets together, can demand a thing and bar the only way to say it.",
    example: Example::Argument("openai-strict+gemini", r#"{"type":"string"}"#),
};

/// Answers for what lowering has left in the output.
pub(crate) fn check<'a>(lowering: &mut Lowering<'a>, violations: &[Violation<'a>]) {
    // What is wrong with a tool that is not sent has been said.
    if violations.is_empty() || lowering.notes.is_rejected() {
        return;
    }
    for &Violation { claim, at, key } in violations {
        if let Subject::Measure(measure) = claim.subject {
            let detail = lowering.build.text(&format!("so many {}", measure.about()));
            lowering.notes.add(&limit_passed::RULE, at, Effect::Rejected, claim, detail);
            continue;
        }
        match lowering.dialect.obstacle(claim.subject).or_else(|| met_by_breaking(lowering, claim)) {
            // No rule can help, and the provider may well take it.
            None if claim.standing <= Standing::Precaution => lowering.notes.warn(claim, at, key),
            obstacle => {
                let other = obstacle.or_else(|| last_other_claim(lowering, claim, |note_at| note_at == at.input()));
                reject(lowering, at, claim, other);
                return;
            }
        }
    }
}

/// The claim that a rule met by writing what `broken` bars, as `items` is written for an array that needs it.
fn met_by_breaking<'a>(lowering: &Lowering<'a>, broken: &Claim) -> Option<&'a Claim> {
    let needs_it = |met: &&Claim| {
        met.binds && lowering.dialect.obstacle(met.subject).is_some_and(|needed| needed.subject == broken.subject)
    };
    lowering.notes.all().iter().map(|note| note.claim).find(needs_it)
}

/// Stops lowering where two rules keep undoing each other.
pub(crate) fn stop_endless(lowering: &mut Lowering<'_>, at: Origin) {
    let claim = last_other_claim(lowering, Claim::NONE, |_| true).unwrap_or(Claim::NONE);
    let other = lowering.dialect.obstacle(claim.subject).or_else(|| last_other_claim(lowering, claim, |_| true));
    reject(lowering, at, claim, other);
    lowering.build.expansion.stopped = Some((Growth::Rewrites, at));
}

pub(super) fn no_name_left<'a>(notes: &mut Notes<'a>, at: Origin, claim: &'a Claim) {
    notes.add(&RULE, at, Effect::Rejected, claim, "its rules for names leave no other");
}

fn last_other_claim<'a>(lowering: &Lowering<'a>, claim: &Claim, is_near: impl Fn(Origin) -> bool) -> Option<&'a Claim> {
    let mut nearby = lowering.notes.all().iter().rev().filter(|note| is_near(note.at)).map(|note| note.claim);
    nearby.find(|other| other.binds && other.subject != claim.subject)
}

fn reject<'a>(lowering: &mut Lowering<'a>, at: Origin, claim: &'a Claim, other: Option<&Claim>) {
    lowering.notes.add(&RULE, at, Effect::Rejected, claim, lowering.build.text(&no_way(other)));
}

/// The half of the message that names the claim which stands in the way.
pub(super) fn no_way(other: Option<&Claim>) -> String {
    let Some((other, thing)) = other.and_then(|other| Some((other, other.subject.phrase()?))) else {
        return "there is no other way to say this".to_owned();
    };
    let obstacle = match (other.standing, other.owners().first()) {
        (Standing::Accepted, _) => format!("{thing} cannot stay either"),
        (standing, Some(owner)) => format!("{} {} {thing}", owner.title, standing.verb()),
        (standing, None) => format!("it also {} {thing}", standing.verb()),
    };
    format!("{obstacle}, so there is no way to say this")
}
