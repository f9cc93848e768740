//! Which tool of one document is which tool of another, when a client has prefixed, cleaned or shortened names.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convert::fitting_name;
use crate::load::Tool;
use crate::target::{Caution, NameRule, Targets};

/// Clients shorten only names that are at least about this long.
const SHORTEST_CUT: usize = 24;
/// What is left of a name must be this long to tell which name it was.
const SHORTEST_REMNANT: usize = 12;
/// A shorter run of hexadecimal digits may be a word, such as `add` or `face`.
const SHORTEST_HASH: usize = 6;
/// Bytes that a client's prefix can have. Providers take no whole name that is longer.
const LONGEST_PREFIX: usize = 256;

/// For each old tool, the position of its new one. Surer matches are made first.
pub(super) fn pair(old: &[&Tool], new: &[&Tool]) -> Vec<Option<usize>> {
    let may_have_prefix = !new.iter().any(|tool| is_listed_by_server(tool));
    let old: Vec<_> = old.iter().map(|tool| Names::of(tool)).collect();
    let new: Vec<_> = new.iter().map(|tool| Names::of(tool)).collect();
    let mut pairs = Pairs { old: &old, new: &new, new_of: vec![None; old.len()], is_taken: vec![false; new.len()] };
    if may_have_prefix {
        pairs.by_name(|old| &old.squeezed_with_server, |new| tails(&new.squeezed).collect());
    }
    if may_have_prefix && let Some(prefix) = commonest_prefix(&old, &new) {
        pairs.by_name(|old| &old.written, |new| new.written_after(prefix).into_iter().collect());
        pairs.by_name(|old| &old.cleaned, |new| new.cleaned.strip_prefix(prefix).into_iter().collect());
    }
    pairs.by_name(Names::with_server, |new| vec![new.with_server()]);
    pairs.by_name(|old| &old.written, |new| vec![&new.written]);
    pairs.by_name(|old| &old.cleaned, |new| vec![&new.cleaned]);
    pairs.by_name(|old| &old.cleaned, |new| tails(&new.cleaned).collect());
    pairs.by_name(|old| &old.cleaned, |new| stem(&new.cleaned).into_iter().flat_map(tails).collect());
    pairs.by_renaming();
    pairs.by_remnant();
    pairs.new_of
}

/// No provider takes this key as it stands in a server's list. Bedrock's is inside a wrapper.
pub(super) fn is_listed_by_server(tool: &Tool) -> bool {
    tool.definition().entry.get("inputSchema").is_some()
}

/// What a tool can be recognised by.
struct Names<'t> {
    written: String,
    /// In lower case, with `_` for all but ASCII letters and digits.
    cleaned: String,
    /// `server__name` for the tool of a running server, as `list` writes a name that servers share.
    qualified: Option<String>,
    /// Cleaned, with `_` for `__`, as clients put either after a server's name.
    squeezed: String,
    /// The same of `qualified`, or empty.
    squeezed_with_server: String,
    /// Never empty.
    description: Option<&'t str>,
}

impl<'t> Names<'t> {
    fn of(tool: &'t Tool) -> Self {
        let written = tool.definition().flat_name().into_owned();
        let qualified = tool.qualified_name();
        let squeeze = |name: &str| clean(name).replace("__", "_");
        Self {
            cleaned: clean(&written),
            squeezed: squeeze(&written),
            squeezed_with_server: qualified.as_deref().map(squeeze).unwrap_or_default(),
            written,
            qualified,
            description: tool.description().filter(|text| !text.is_empty()),
        }
    }

    fn with_server(&self) -> &str {
        self.qualified.as_deref().unwrap_or(&self.written)
    }

    /// The name as written, after a cleaned prefix.
    fn written_after(&self, prefix: &str) -> Option<&str> {
        let (end, _) = self.written.char_indices().nth(prefix.len())?;
        self.cleaned.starts_with(prefix).then(|| &self.written[end..])
    }
}

fn clean(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' }).collect()
}

/// The prefix under which the most old names are found, if those are more than stand as they were.
///
/// With it, `git_status` is the tool `status` of the server `git`, even where that has a `git_status` too.
fn commonest_prefix<'n>(old: &[Names], new: &'n [Names]) -> Option<&'n str> {
    let old_names: FxHashSet<_> = old.iter().map(|names| names.cleaned.as_str()).collect();
    let mut counts = IndexMap::<&str, usize>::from([("", 0)]);
    for name in new.iter().map(|names| names.cleaned.as_str()) {
        for tail in tails(name).filter(|tail| old_names.contains(tail)) {
            *counts.entry(&name[..name.len() - tail.len()]).or_default() += 1;
        }
    }
    let (prefix, _) = counts.into_iter().min_by_key(|(prefix, count)| (Reverse(*count), prefix.len()))?;
    (!prefix.is_empty()).then_some(prefix)
}

/// `name`, and what follows each prefix that it may have, longest first.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    let after_separators = name.match_indices('_').map(|(at, _)| at + 1).take_while(|at| *at <= LONGEST_PREFIX);
    [0].into_iter().chain(after_separators).map(|at| &name[at..]).filter(|tail| !tail.is_empty())
}

/// `name` without the hash or counter at its end, if it has one.
fn stem(name: &str) -> Option<&str> {
    let (stem, end) = name.rsplit_once('_')?;
    let is_counter = !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_digit());
    let is_hash = end.len() >= SHORTEST_HASH && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_counter || is_hash).then_some(stem)
}

/// The pairs that have been made so far.
struct Pairs<'n> {
    old: &'n [Names<'n>],
    new: &'n [Names<'n>],
    /// For each old tool, its new one.
    new_of: Vec<Option<usize>>,
    /// For each new tool, whether it has an old one.
    is_taken: Vec<bool>,
}

impl<'n> Pairs<'n> {
    fn join(&mut self, old: usize, new: usize) {
        self.new_of[old] = Some(new);
        self.is_taken[new] = true;
    }

    /// Gives each free new tool the first free old one whose name is among its guesses.
    fn by_name(&mut self, name: fn(&'n Names<'n>) -> &'n str, guesses: impl Fn(&'n Names<'n>) -> Vec<&'n str>) {
        let mut free = FxHashMap::<&str, VecDeque<usize>>::default();
        for (old, names) in self.old.iter().enumerate() {
            if self.new_of[old].is_none() {
                free.entry(name(names)).or_default().push_back(old);
            }
        }
        for (new, names) in self.new.iter().enumerate() {
            if !self.is_taken[new]
                && let Some(old) = guesses(names).into_iter().find_map(|guess| free.get_mut(guess)?.pop_front())
            {
                self.join(old, new);
            }
        }
    }

    /// Gives each free old tool the free new one that has the name which some target would send it under.
    fn by_renaming(&mut self) {
        let free = self.new.iter().enumerate().filter(|(new, _)| !self.is_taken[*new]);
        let mut free: FxHashMap<_, _> = free.map(|(new, names)| (names.written.as_str(), new)).collect();
        if free.is_empty() || self.new_of.iter().all(Option::is_some) {
            return;
        }
        for target in Targets::default().all() {
            let rules = target.dialect(Caution::Usual).tool_names();
            for (old, names) in self.old.iter().enumerate() {
                if self.new_of[old].is_none()
                    && NameRule::broken_by(rules, &names.written).is_some()
                    && let Some(new) = free.remove(fitting_name(&names.written, rules).as_str())
                {
                    self.join(old, new);
                }
            }
        }
    }

    /// Gives each free old tool the first free new one that has a part of its name, if it can with its description.
    fn by_remnant(&mut self) {
        let mut remnants = Remnants::default();
        for (new, names) in self.new.iter().enumerate() {
            if !self.is_taken[new] {
                remnants.add(new, names);
            }
        }
        for (old, names) in self.old.iter().enumerate() {
            if self.new_of[old].is_none()
                && let Some(new) = remnants.find(names, &self.is_taken)
            {
                self.join(old, new);
            }
        }
    }
}

/// What a new name may have kept of an old one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Remnant<'n> {
    /// Its start: the end was cut off.
    Start(&'n str),
    /// Its end: the middle became `___`.
    End(&'n str),
    /// All but its prefix. That is weak evidence, so it counts only with the same description.
    Unprefixed(&'n str),
}

/// Stands for a description's text, which is too long to hash with each remnant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DescriptionId(usize);

/// New tools by what their names may have kept, so that no old name is compared with every new one.
#[derive(Default)]
struct Remnants<'n> {
    /// Positions in rising order: under `None` whatever their description, and again under their own.
    tools: FxHashMap<(Remnant<'n>, Option<DescriptionId>), VecDeque<usize>>,
    descriptions: FxHashMap<&'n str, DescriptionId>,
    /// The lengths of the starts and ends in `tools`.
    lengths: BTreeSet<usize>,
}

impl<'n> Remnants<'n> {
    fn add(&mut self, position: usize, new: &'n Names<'n>) {
        let name = new.cleaned.as_str();
        let mut remnants = Vec::new();
        if name.len() >= SHORTEST_CUT {
            for start in tails(stem(name).unwrap_or(name)).filter(|start| start.len() >= SHORTEST_REMNANT) {
                remnants.push(Remnant::Start(start));
                self.lengths.insert(start.len());
            }
            if let Some((_, end)) = name.rsplit_once("___")
                && end.len() >= SHORTEST_REMNANT
            {
                remnants.push(Remnant::End(end));
                self.lengths.insert(end.len());
            }
        }
        for remnant in &remnants {
            self.tools.entry((*remnant, None)).or_default().push_back(position);
        }
        if let Some(text) = new.description {
            let unused = DescriptionId(self.descriptions.len());
            let description = *self.descriptions.entry(text).or_insert(unused);
            remnants.push(Remnant::Unprefixed(name));
            for remnant in remnants {
                self.tools.entry((remnant, Some(description))).or_default().push_back(position);
            }
        }
    }

    fn find(&mut self, old: &'n Names<'n>, is_taken: &[bool]) -> Option<usize> {
        let name = old.cleaned.as_str();
        let mut remnants: Vec<_> = tails(name).map(Remnant::Unprefixed).collect();
        for &length in self.lengths.range(..=name.len()) {
            remnants.push(Remnant::Start(&name[..length]));
            remnants.push(Remnant::End(&name[name.len() - length..]));
        }
        if let Some(&description) = old.description.and_then(|text| self.descriptions.get(text))
            && let Some(position) = self.first_free(&remnants, Some(description), is_taken)
        {
            return Some(position);
        }
        self.first_free(&remnants, None, is_taken)
    }

    fn first_free(
        &mut self,
        remnants: &[Remnant<'n>],
        description: Option<DescriptionId>,
        is_taken: &[bool],
    ) -> Option<usize> {
        let mut firsts = Vec::new();
        for remnant in remnants {
            let Some(positions) = self.tools.get_mut(&(*remnant, description)) else { continue };
            while positions.front().is_some_and(|position| is_taken[*position]) {
                positions.pop_front();
            }
            firsts.extend(positions.front().copied());
        }
        firsts.into_iter().min()
    }
}
