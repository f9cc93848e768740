//! One sentence for each argument that changed, from what was done to it and from the calls that show it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::edits::{Edit, EditKind, key_path};
use super::lost_nulls::{LostCall, LostNull};
use crate::json::Keyword::*;
use crate::json::{Json, Member, Origin};
use crate::meaning::{Gap, Hop, LARGEST_WITNESS};
use crate::rule::Effect;
use crate::schema::{BOUNDS, Types};

/// The characters of a keyword's value that a sentence quotes.
const LONGEST_VALUE: usize = 48;
/// The keywords, or the members of an `enum`, that one sentence quotes.
const MOST_QUOTED: usize = 3;

/// A gap that a call has confirmed.
pub(super) struct Shown<'g, 'a> {
    pub gap: &'g Gap<'a>,
    pub effect: Effect,
    /// In the old tool.
    pub at: Origin,
    /// `None` where it is too long to show.
    pub witness: Option<Value>,
}

/// All that changed about one argument.
pub(super) struct Account {
    pub path: String,
    pub kind: EditKind,
    pub at: Origin,
    pub new_at: Option<Origin>,
    pub effect: Effect,
    pub witness: Option<Value>,
    clauses: IndexSet<String>,
}

impl Account {
    pub fn sentence(&self) -> String {
        let subject = if self.path.is_empty() { "The tool".to_owned() } else { format!("Argument `{}`", self.path) };
        format!("{subject} {}", self.clauses.iter().map(String::as_str).collect::<Vec<_>>().join("; "))
    }

    fn confirm(&mut self, shown: &Shown<'_, '_>) {
        self.effect = self.effect.and(shown.effect);
        // A plain call that lacks an argument says more than one with a wrong value for it.
        if self.witness.is_none() || shown.gap.keyword.is_some_and(|member| member.keyword == Required) {
            self.witness.clone_from(&shown.witness);
        }
    }
}

/// The gravest first.
pub(super) fn accounts(edits: Vec<Edit>, shown: &[Shown<'_, '_>], nulls: Vec<LostNull<'_>>) -> Vec<Account> {
    let mut by_path = IndexMap::<String, Account>::new();
    let (hints, edits): (Vec<_>, Vec<_>) = edits.into_iter().partition(|edit| edit.kind == EditKind::Hint);
    for edit in edits {
        add(&mut by_path, edit);
    }
    for one in shown {
        explain(&mut by_path, one);
    }
    // Unions that were laid over each other can look changed where no call tells them apart.
    by_path.retain(|_, account| {
        account.effect != Effect::None || matches!(account.kind, EditKind::Added | EditKind::Removed)
    });
    for LostNull { at, shown } in nulls {
        if let Some(lost) = shown {
            explain_null(&mut by_path, at, lost);
        }
    }
    for hint in hints {
        add(&mut by_path, hint);
    }
    let mut accounts: Vec<_> = by_path.into_values().collect();
    accounts.sort_by_key(|account| (account.effect == Effect::None, account.kind, account.at));
    accounts
}

fn add(by_path: &mut IndexMap<String, Account>, edit: Edit) -> &mut Account {
    let Edit { path, kind, at, new_at, words } = edit;
    let fresh = || Account {
        path: path.clone(),
        kind,
        at,
        new_at,
        effect: Effect::None,
        witness: None,
        clauses: IndexSet::new(),
    };
    let account = by_path.entry(path.clone()).or_insert_with(fresh);
    account.kind = account.kind.min(kind);
    account.clauses.insert(words);
    account
}

fn path_after(path: &str, hop: Hop<'_>) -> String {
    match hop {
        Hop::Key(name) => key_path(path, name),
        Hop::OtherKey => key_path(path, "*"),
        Hop::Item(_) => format!("{path}[]"),
    }
}

fn explain_null(by_path: &mut IndexMap<String, Account>, at: Origin, LostCall { call, hops }: LostCall<'_>) {
    let path = hops.into_iter().fold(String::new(), |path, hop| path_after(&path, hop));
    let words = "loses its null where the call also fits a branch in which it is optional".to_owned();
    let account = add(by_path, Edit { path, kind: EditKind::Constraint, at, new_at: None, words });
    account.effect = account.effect.and(Effect::Tighter);
    if account.witness.is_none() && call.to_string().len() <= LARGEST_WITNESS {
        account.witness = Some(call);
    }
}

/// Gives a confirmed gap to the edit that accounts for it, or else words of its own.
fn explain(by_path: &mut IndexMap<String, Account>, shown: &Shown<'_, '_>) {
    let gap = shown.gap;
    let mut path = String::new();
    for frame in &gap.frames {
        path = path_after(&path, frame.hop);
        if let Some(account) = by_path.get_mut(&path).filter(|account| account.kind.is_whole()) {
            return account.confirm(shown);
        }
    }
    if Types::possible(gap.narrow) == Types::NULL
        && let Some(account) = by_path.get_mut(&path)
    {
        return account.confirm(shown);
    }
    if gap.keyword.is_some_and(|member| member.keyword == Required) {
        let known: FxHashSet<_> = gap.narrow.required().collect();
        let mut is_explained = true;
        for name in gap.wide.required().filter(|name| !known.contains(name)) {
            match by_path.get_mut(&key_path(&path, name)) {
                Some(account) if account.kind < EditKind::Constraint => account.confirm(shown),
                // It is required in only some branches of a union.
                _ if gap.narrow.properties().iter().any(|own| own.key == name) => {
                    let (kind, words) = match shown.effect {
                        Effect::Tighter => (EditKind::NowRequired, "is now required"),
                        _ => (EditKind::NoLongerRequired, "is no longer required"),
                    };
                    let edit =
                        Edit { path: key_path(&path, name), kind, at: shown.at, new_at: None, words: words.to_owned() };
                    add(by_path, edit).confirm(shown);
                }
                _ => is_explained = false,
            }
        }
        if is_explained {
            return;
        }
    }
    let edit = Edit { path, kind: EditKind::Constraint, at: shown.at, new_at: None, words: words(gap, shown.effect) };
    add(by_path, edit).confirm(shown);
}

fn words(gap: &Gap<'_>, effect: Effect) -> String {
    let is_tighter = effect == Effect::Tighter;
    let takes = if is_tighter { "no longer takes" } else { "now also takes" };
    let Some(member) = gap.keyword else { return format!("{takes} some values") };
    let other = gap.narrow.keyword(member.keyword);
    match (member.keyword, other) {
        (Enum | Const, _) if gap.narrow.literals().is_some() && !gap.hints.is_empty() => {
            let values: Vec<_> = gap.hints.iter().take(MOST_QUOTED).map(|value| value.brief(LONGEST_VALUE)).collect();
            format!("{takes} {}{}", values.join(", "), if gap.hints.len() > MOST_QUOTED { " and more" } else { "" })
        }
        (keyword, Some(other)) if (BOUNDS | MultipleOf | Pattern).contains(keyword) => {
            let (old, new): (Json, Json) = if is_tighter { (other, member.value) } else { (member.value, other) };
            format!("changed `{}` from {} to {}", member.key, old.brief(LONGEST_VALUE), new.brief(LONGEST_VALUE))
        }
        _ if is_tighter => format!("must now keep to {}", subject(gap)),
        _ => format!("no longer keeps to {}", subject(gap)),
    }
}

/// What could not be shown to hold.
pub(super) fn subject(gap: &Gap<'_>) -> String {
    match gap.keyword {
        // A written `allOf` is merged before the proof. This one only holds what could not be.
        Some(member) if member.keyword == AllOf => {
            let parts = member.value.items().iter().flat_map(|part| part.members());
            parts.take(MOST_QUOTED).map(quoted).collect::<Vec<_>>().join(" with ")
        }
        Some(member) => quoted(&member),
        None if gap.wide.is_false() => "a ban on this value".to_owned(),
        None => "the shape of this value".to_owned(),
    }
}

fn quoted(member: &Member<'_>) -> String {
    format!("`{}: {}`", member.key, member.value.brief(LONGEST_VALUE))
}
