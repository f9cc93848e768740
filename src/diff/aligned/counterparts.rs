//! The parts of two values side by side, each beside its partner or in the place of what it replaces.

use enum_map::{EnumMap, enum_map};
use rustc_hash::FxHashMap;

use super::Pane;
use crate::diff::partners::{Part, Partners};
use crate::json::{Json, Keyword, Origin, Step};
use crate::schema::vocabulary::{COMBINATORS, REFERENCES};

/// Bytes of a list of plain values that stands on one line, which wraps a few times at most.
const LONGEST_LIST_ON_A_LINE: usize = 400;

/// A member or an item.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// `None` for a root.
    pub step: Option<Step<'a>>,
    /// Its place among its siblings.
    pub position: usize,
    /// The origin of its key, or of the value where there is no key.
    pub at: Origin,
    pub value: Json<'a>,
    /// Whether its parts have lines of their own.
    pub is_open: bool,
    /// Whether it is a member of another schema, such as a definition, that is shown here beside its copy.
    pub is_borrowed: bool,
}

/// At least one of the two is there.
pub(super) type Counterparts<'a> = EnumMap<Pane, Option<Entry<'a>>>;

impl<'a> Entry<'a> {
    fn new(step: Option<Step<'a>>, position: usize, at: Origin, value: Json<'a>) -> Self {
        let is_short_list = is_plain_list(value) && value.size_within(LONGEST_LIST_ON_A_LINE).is_some();
        Self { step, position, at, value, is_open: has_parts(&value) && !is_short_list, is_borrowed: false }
    }

    pub fn root(value: Json<'a>) -> Self {
        Self::new(None, 0, value.at, value)
    }

    pub fn key(self) -> Option<&'a str> {
        if let Some(Step::Key(key)) = self.step { Some(key) } else { None }
    }

    fn part(&self) -> Part<'a> {
        Part { key: self.key(), at: self.at }
    }

    /// What its key would mean in a schema.
    pub fn keyword(self) -> Keyword {
        self.key().map_or(Keyword::Unknown, Keyword::of)
    }

    /// The parts that have lines of their own.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let (members, items) =
            if self.is_open { (self.value.members(), self.value.items()) } else { Default::default() };
        let members = members.iter().enumerate();
        let members = members.map(|(position, one)| Self::new(Some(Step::Key(one.key)), position, one.at, one.value));
        let items = items.iter().enumerate();
        members.chain(items.map(|(position, item)| Self::new(Some(Step::Item(position)), position, item.at, *item)))
    }

    /// Whether the first lines of both show the same value. For an open value that is only a bracket.
    pub fn reads_like(self, other: Self) -> bool {
        match (self.is_open, other.is_open) {
            (true, true) => self.value.is_array() == other.value.is_array(),
            (false, false) => self.value.equals(other.value),
            _ => false,
        }
    }

    /// Where one of two lists of plain values is open, so is the other.
    pub fn lay_out_alike(entries: &mut Counterparts<'a>) {
        let is_list =
            |entry: &Option<Self>| entry.is_some_and(|entry| is_plain_list(entry.value) && has_parts(&entry.value));
        if entries.values().all(is_list) && entries.values().flatten().any(|entry| entry.is_open) {
            for entry in entries.values_mut().flatten() {
                entry.is_open = true;
            }
        }
    }
}

fn has_parts(value: &Json<'_>) -> bool {
    !value.members().is_empty() || !value.items().is_empty()
}

fn is_plain_list(value: Json<'_>) -> bool {
    value.is_array() && !value.items().iter().any(has_parts)
}

/// Whether a rule may have given a member another key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    /// As among a tool's fields, where all that is new is made from the name.
    Fixed,
    MayChange,
}

/// The parts of one side.
pub(super) fn parts<'a>(parents: Counterparts<'a>, pane: Pane) -> Vec<Entry<'a>> {
    parents[pane].into_iter().flat_map(Entry::children).collect()
}

/// The parts of two values in the order of the input. What is new follows what it replaces, or else its neighbour.
pub(super) fn counterparts<'a>(old: Vec<Entry<'a>>, new: Vec<Entry<'a>>, keys: Keys) -> Vec<Counterparts<'a>> {
    let [old_parts, new_parts] = [&old, &new].map(|side| side.iter().map(Entry::part).collect::<Vec<_>>());
    let partners = match keys {
        Keys::Fixed => Partners::by_key(&old_parts, &new_parts),
        Keys::MayChange => Partners::of(&old_parts, &new_parts),
    };

    // Slot 0 is in front of the first old part, and slot n is behind the nth.
    let mut slots = vec![Vec::new(); old.len() + 1];
    let gone = Gone::of(&old, &partners);
    let mut slot = gone.end_of_run(0);
    for (entry, partner) in new.iter().zip(&partners.of_new) {
        match partner {
            Some(position) => slot = gone.end_of_run(position + 1),
            None => slots[gone.replaced_by(*entry).unwrap_or(slot)].push(*entry),
        }
    }

    let mut rows = Vec::new();
    for (slot, added) in slots.into_iter().enumerate() {
        if let Some(position) = slot.checked_sub(1) {
            let partner = partners.of_old[position].map(|partner| new[partner]);
            rows.push(enum_map! { Pane::Input => Some(old[position]), Pane::Output => partner });
        }
        rows.extend(added.into_iter().map(|entry| enum_map! { Pane::Input => None, Pane::Output => Some(entry) }));
    }
    rows
}

/// The old parts that have no counterpart, as the slots behind them.
struct Gone {
    /// For each slot, the one behind all the gone parts that follow it directly.
    run_ends: Vec<usize>,
    by_origin: FxHashMap<Origin, usize>,
    /// A reference or a union, whose contents may have taken its place.
    dissolved: Option<usize>,
}

impl Gone {
    fn of(old: &[Entry<'_>], partners: &Partners) -> Self {
        let mut gone = Self { run_ends: (0..=old.len()).collect(), by_origin: FxHashMap::default(), dissolved: None };
        for (index, entry) in old.iter().enumerate().rev().filter(|(index, _)| partners.of_old[*index].is_none()) {
            let slot = index + 1;
            gone.run_ends[index] = gone.run_ends[slot];
            gone.by_origin.insert(entry.at, slot);
            if (REFERENCES | COMBINATORS).contains(entry.keyword()) {
                gone.dissolved = Some(slot);
            }
        }
        if old.iter().any(|entry| entry.is_borrowed) {
            // Its contents have counterparts.
            gone.dissolved = None;
        }
        gone
    }

    fn end_of_run(&self, slot: usize) -> usize {
        self.run_ends[slot]
    }

    /// The slot behind the part that `new` was made from, or came out of.
    fn replaced_by(&self, new: Entry<'_>) -> Option<usize> {
        let slot = self.by_origin.get(&new.at.input()).copied().or(self.dissolved)?;
        Some(self.end_of_run(slot))
    }
}
