//! Two tools compared by the calls that they take, with a proof or a witness for each direction.

use std::cell::OnceCell;
use std::sync::atomic::AtomicBool;

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::account::{Account, Shown, accounts, subject};
use super::edits::{EditKind, edits};
use super::lost_nulls::{LostNull, lost_nulls};
use super::restored::{self, Fillers};
use super::{Difference, Outcome};
use crate::json::{Index, Json, Origin};
use crate::load::{Definition, Tool};
use crate::meaning::{Gap, LARGEST_WITNESS, Meaning, SharedValidator, Workspace, gaps};
use crate::rule::Effect;
use crate::schema::{Budget, Form, Role, WRAPPED};
use crate::target::Target;
use crate::text::counted;

/// A call of this size still confirms a verdict, though it is too long to show.
const LARGEST_SAMPLE: usize = 1 << 20;

/// The differences of one pair of tools, placed in the old one.
pub(super) struct Differences<'t> {
    tool: &'t Tool,
    new: &'t Tool,
    index: Option<Index<'t>>,
    said: FxHashSet<(String, String)>,
    pub found: Vec<Difference>,
}

impl<'t> Differences<'t> {
    pub fn new(tool: &'t Tool, new: &'t Tool) -> Self {
        Self { tool, new, index: None, said: FxHashSet::default(), found: Vec::new() }
    }

    /// One that changes no call.
    pub fn remark(&mut self, rule: &'static str, at: Origin, message: String) {
        self.add(rule, at, Some(Effect::None), message, None);
    }

    fn add(&mut self, rule: &'static str, at: Origin, effect: Option<Effect>, message: String, witness: Option<Value>) {
        let pointer = match self.tool.definition().schema {
            Some(schema) => self.index.get_or_insert_with(|| Index::new(schema)).pointer(at),
            None => String::new(),
        };
        if self.said.insert((pointer.clone(), message.clone())) {
            let position = self.tool.position(at);
            let (line, column) = (position.line, position.column);
            let (argument, new_line, origin) = (None, None, at.input());
            self.found.push(Difference {
                rule,
                argument,
                pointer,
                line,
                column,
                new_line,
                effect,
                message,
                witness,
                origin,
            });
        }
    }

    fn add_account(&mut self, account: Account) {
        let rule = match (account.effect, account.kind) {
            (Effect::None, EditKind::Hint) => "hint-changed",
            (Effect::None, _) => "argument-changed",
            (Effect::Looser, _) => "accepts-more",
            _ => "accepts-less",
        };
        let count = self.found.len();
        self.add(rule, account.at, Some(account.effect), account.sentence(), account.witness);
        if let Some(added) = self.found.get_mut(count) {
            added.new_line = account.new_at.map(|at| self.new.position(at).line);
            added.argument = Some(account.path).filter(|path| !path.is_empty());
        }
    }
}

/// What a comparison may draw on.
#[derive(Clone, Copy)]
pub(super) struct Context<'c> {
    /// Besides the built-in ones, the targets whose new names for arguments are recognised.
    pub targets: &'c [Target],
    /// The arguments that a client added to the new tool for itself.
    pub own_arguments: &'c [&'c str],
    pub cancelled: &'c AtomicBool,
}

/// Holds one rewritten form of the new tool's schema, for its [`Meaning`] to borrow.
#[derive(Default)]
struct Stage<'a> {
    form: OnceCell<Form<'a>>,
    validator: SharedValidator,
}

impl<'a> Stage<'a> {
    fn meaning(&'a self, form: Form<'a>, work: Workspace<'a>) -> Meaning<'a> {
        Meaning::of_form(self.form.get_or_init(|| form), &self.validator, work)
    }
}

/// The forms that the new tool's schema may go through on its way to the old tool's terms, in order.
#[derive(Default)]
struct Stages<'a> {
    trimmed: Stage<'a>,
    unwrapped: Stage<'a>,
    renamed: Stage<'a>,
    marked: Stage<'a>,
    unfilled: Stage<'a>,
}

impl<'a> Stages<'a> {
    /// `new` with the root and the arguments' names of `old`.
    fn with_old_root(
        &'a self,
        old: &Meaning<'a>,
        mut new: Meaning<'a>,
        context: Context<'_>,
        differences: &mut Differences<'_>,
    ) -> Meaning<'a> {
        if !context.own_arguments.is_empty() {
            new = self.trimmed.meaning(restored::without_arguments(&new, context.own_arguments), old.work);
        }
        if old.work.role == Role::Response
            && let Some(inner) = restored::unwrapped(old, &new)
        {
            let message = format!("The answer is now the property `{WRAPPED}` of an object");
            differences.remark("needs-restore", old.root.at, message);
            new = self.unwrapped.meaning(inner, old.work);
        }
        let renames = restored::renames(old, &new, context.targets);
        for rename in &renames {
            let message = format!("`{}` is now called `{}`", rename.old.key, rename.new);
            differences.remark("needs-restore", rename.old.at, message);
        }
        if renames.is_empty() { new } else { self.renamed.meaning(restored::with_old_names(&new, &renames), old.work) }
    }
}

/// The verdict on the calls that the two take.
pub(super) fn compare_calls(
    old: &Definition<'_>,
    new: &Definition<'_>,
    context: Context<'_>,
    differences: &mut Differences<'_>,
) -> Outcome {
    let arena = Bump::new();
    let bytes = old.prepared.normal.input.size() + new.prepared.normal.input.size();
    let budget = Budget::new(&arena, bytes).until(context.cancelled);
    let work = Workspace { arena: &arena, budget: &budget, role: old.role(), largest_sample: LARGEST_SAMPLE };
    let stages = Stages::default();
    let before = Meaning::new(&old.prepared, work);
    let mut after = stages.with_old_root(&before, Meaning::new(&new.prepared, work), context, differences);
    let mut strict = None;
    if new.field("strict").is_some_and(|field| field.value.is_true()) {
        let fillers = Fillers::find(&before, &after);
        let (marked, count) = fillers.marked(&after);
        if count > 0 {
            let message = format!("Null stands for an omitted value in {}", counted(count, "place"));
            differences.remark("needs-restore", before.root.at, message);
            let marked = stages.marked.meaning(marked, work);
            after = stages.unfilled.meaning(fillers.removed(&marked), work);
            strict = Some((marked, fillers));
        }
    }

    // Both proofs come first, as the search for witnesses may use up the budget.
    let lost = Direction::new(&before, &after, Effect::Tighter);
    let gained = Direction::new(&after, &before, Effect::Looser);
    let edits = edits(&before, &after);
    let nulls = strict.map(|(marked, fillers)| lost_nulls(&before, &marked, &fillers)).unwrap_or_default();
    let mut shown = Vec::new();
    let loses_calls = lost.settle(&mut shown, differences).or(settle_nulls(&nulls, differences));
    let gains_calls = gained.settle(&mut shown, differences);
    for account in accounts(edits, &shown, nulls) {
        differences.add_account(account);
    }
    match (loses_calls, gains_calls) {
        (Answer::Witnessed, Answer::Witnessed) => Outcome::Drifted,
        (Answer::Witnessed, Answer::Disproved) => Outcome::Tighter,
        (Answer::Disproved, Answer::Witnessed) => Outcome::Looser,
        (Answer::Disproved, Answer::Disproved) if unread_parts_agree(old, new) => Outcome::Exact,
        _ => Outcome::Unknown,
    }
}

/// Whether restoring takes a null out of a call that needs it. Says so where it cannot tell.
fn settle_nulls(nulls: &[LostNull<'_>], differences: &mut Differences<'_>) -> Answer {
    if nulls.iter().any(|null| null.shown.is_some()) {
        return Answer::Witnessed;
    }
    for null in nulls {
        let message = "Cannot tell whether this filler null is a real one in another branch".to_owned();
        differences.add("cannot-tell", null.at, None, message, None);
    }
    if nulls.is_empty() { Answer::Disproved } else { Answer::Unknown }
}

/// What could not be read, such as an unknown type name or a grammar, is known to agree only if it is identical.
fn unread_parts_agree(old: &Definition<'_>, new: &Definition<'_>) -> bool {
    let is_partial = |tool: &Definition| tool.prepared.normal.is_partial() || tool.field("format").is_some();
    let written = |tool: &Definition| {
        [tool.schema, tool.field("format").map(|field| field.value)].map(|part| part.map(Json::fingerprint))
    };
    !(is_partial(old) || is_partial(new)) || written(old) == written(new)
}

/// Whether one side takes a call that the other refuses.
#[derive(Clone, Copy)]
enum Answer {
    Witnessed,
    Disproved,
    Unknown,
}

impl Answer {
    /// For two ways in which there may be such a call.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Witnessed, _) | (_, Self::Witnessed) => Self::Witnessed,
            (Self::Disproved, Self::Disproved) => Self::Disproved,
            _ => Self::Unknown,
        }
    }
}

/// The question whether `narrow` takes a call that `wide` refuses.
struct Direction<'m, 'a> {
    narrow: &'m Meaning<'a>,
    wide: &'m Meaning<'a>,
    /// What such a call shows about the new tool.
    effect: Effect,
    gaps: Vec<Gap<'a>>,
}

impl<'m, 'a> Direction<'m, 'a> {
    fn new(narrow: &'m Meaning<'a>, wide: &'m Meaning<'a>, effect: Effect) -> Self {
        Self { narrow, wide, effect, gaps: gaps(narrow, wide) }
    }

    /// Adds the gaps that a call confirms to `shown`, or else says that it cannot tell.
    fn settle<'g>(&'g self, shown: &mut Vec<Shown<'g, 'a>>, differences: &mut Differences<'_>) -> Answer {
        if self.gaps.is_empty() {
            return Answer::Disproved;
        }
        // The other direction needs its share of the budget.
        let budget = self.narrow.work.budget;
        let reserve = if self.effect == Effect::Tighter { budget.steps_left() / 2 } else { 0 };
        let mut answer = Answer::Unknown;
        for gap in self.gaps.iter().take_while(|_| budget.steps_left() > reserve) {
            let Some(call) = gap.witness(self.narrow, self.wide) else { continue };
            answer = Answer::Witnessed;
            let witness = call.size_within(LARGEST_WITNESS).map(|_| call.to_value());
            shown.push(Shown { gap, effect: self.effect, at: self.place(gap), witness });
        }
        if let Answer::Unknown = answer {
            let side = if self.effect == Effect::Tighter { "old" } else { "new" };
            for gap in &self.gaps {
                let message = format!("Cannot tell whether the {side} tool keeps to {}", subject(gap));
                differences.add("cannot-tell", self.place(gap), None, message, None);
            }
        }
        answer
    }

    /// Where the gap is in the old tool.
    fn place(&self, gap: &Gap<'a>) -> Origin {
        if self.effect == Effect::Tighter { gap.narrow.at } else { gap.keyword.map_or(gap.wide.at, |member| member.at) }
    }
}
