//! Which tool of one document is which tool of another, when a client has prefixed, cleaned or shortened names.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::load::Tool;

/// Clients shorten only names that are at least about this long.
const SHORTEST_CUT: usize = 24;

fn cleaned(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' }).collect()
}

/// `name`, and each of its tails that starts after a separator, longest first.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    [0].into_iter()
        .chain(name.match_indices('_').map(|(at, _)| at + 1))
        .map(|at| &name[at..])
        .filter(|tail| !tail.is_empty())
}

/// `name` without a hash or counter at its end.
fn stem(name: &str) -> &str {
    let is_added = |end: &str| {
        !end.is_empty()
            && (end.bytes().all(|b| b.is_ascii_digit())
                || (end.len() >= 6 && end.bytes().all(|b| b.is_ascii_hexdigit())))
    };
    name.rsplit_once('_').filter(|(_, end)| is_added(end)).map_or(name, |(stem, _)| stem)
}

/// Whether `short` is `long` with its end or its middle cut out, perhaps behind a prefix.
fn is_shortening(long: &str, short: &str) -> bool {
    let by_middle =
        short.rsplit_once("___").is_some_and(|(_, end)| end.len() >= SHORTEST_CUT / 2 && long.ends_with(end));
    short.len() >= SHORTEST_CUT
        && (by_middle || tails(stem(short)).any(|tail| tail.len() >= SHORTEST_CUT / 2 && long.starts_with(tail)))
}

/// For each old tool, the position of its new one. Surer matches are made first.
pub(super) fn pair(old: &[Tool], new: &[Tool]) -> Vec<Option<usize>> {
    let names =
        |tools: &[Tool]| tools.iter().map(|tool| tool.definition().flat_name().into_owned()).collect::<Vec<_>>();
    let (written_old, written_new) = (names(old), names(new));
    let [old_names, new_names] =
        [&written_old, &written_new].map(|names| names.iter().map(|name| cleaned(name)).collect::<Vec<_>>());
    let mut pairs = Pairs { new_of: vec![None; old.len()], is_taken: vec![false; new.len()] };
    pairs.by_key(&written_old, |position| vec![&written_new[position]]);
    pairs.by_key(&old_names, |position| vec![&new_names[position]]);
    pairs.by_key(&old_names, |position| tails(&new_names[position]).collect());
    pairs.by_key(&old_names, |position| {
        if new_names[position].len() > stem(&new_names[position]).len() {
            tails(stem(&new_names[position])).collect()
        } else {
            Vec::new()
        }
    });

    let left: Vec<_> = (0..new.len()).filter(|position| !pairs.is_taken[*position]).take(2000).collect();
    for at in (0..old.len()).filter(|at| pairs.new_of[*at].is_none()).take(2000).collect::<Vec<_>>() {
        let same_text = |position: &usize| {
            old[at].description().is_some_and(|text| !text.is_empty())
                && old[at].description() == new[*position].description()
        };
        let is_match = |position: &usize| {
            let unprefixed = tails(&old_names[at]).any(|tail| tail == new_names[*position]);
            !pairs.is_taken[*position]
                && (is_shortening(&old_names[at], &new_names[*position]) || (unprefixed && same_text(position)))
        };
        if let Some(position) = left.iter().copied().filter(is_match).rev().max_by_key(same_text) {
            (pairs.new_of[at], pairs.is_taken[position]) = (Some(position), true);
        }
    }
    pairs.new_of
}

struct Pairs {
    new_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    fn by_key<'n>(&mut self, old_names: &'n [String], keys_of_new: impl Fn(usize) -> Vec<&'n str>) {
        let mut free: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
        for (at, name) in old_names.iter().enumerate().filter(|(at, _)| self.new_of[*at].is_none()) {
            free.entry(name).or_default().push_back(at);
        }
        for (position, is_taken) in self.is_taken.iter_mut().enumerate().filter(|(_, is_taken)| !**is_taken) {
            if let Some(at) = keys_of_new(position).into_iter().find_map(|key| free.get_mut(key)?.pop_front()) {
                (self.new_of[at], *is_taken) = (Some(position), true);
            }
        }
    }
}
