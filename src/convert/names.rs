//! New names for those that a target refuses: the same on every run, and without collisions.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{Json, Member};
use crate::load::{Definition, SharedNames, Tool, ToolKind};
use crate::target::{Claim, Dialect, NameRule, Wire};

/// Rules that leave only a few names can run out of them.
const MOST_COLLISIONS: usize = 1000;

/// A tool's name on the wire, where it differs from the one that was written.
#[derive(Clone, Debug)]
pub(crate) struct NewName {
    pub name: String,
    pub cause: Renaming,
    /// The gravest claim against the name as it was written.
    pub broken: Option<Claim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Renaming {
    /// The name was refused, or it got its namespace in front.
    Spelling,
    Duplicate,
    /// Another server has a tool of this name, so it got its own server in front.
    Shared,
    /// It needed a new name, and the rules leave none.
    Impossible,
}

/// FNV-1a. Callers store the names that it gives, so it must never change.
fn stable_hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Whether a new name lacks letters that told the model what the old one was for.
pub(super) fn loses_letters(old: &str, new: &str) -> bool {
    !old.is_ascii() && old.chars().any(|letter| !letter.is_ascii() && letter.is_alphabetic() && !new.contains(letter))
}

/// Hands out names that the binding rules take and that nobody has yet.
struct Namer<'r, 'n> {
    rules: Vec<&'r NameRule>,
    taken: FxHashSet<Cow<'n, str>>,
    /// For each original that met a collision, how many names were tried.
    attempts: FxHashMap<String, usize>,
}

impl<'r, 'n> Namer<'r, 'n> {
    fn new(rules: &'r [NameRule], taken: FxHashSet<Cow<'n, str>>) -> Self {
        Self { rules: rules.iter().filter(|rule| rule.claim.binds).collect(), taken, attempts: FxHashMap::default() }
    }

    fn takes(&self, name: &str) -> bool {
        self.rules.iter().all(|rule| rule.takes(name))
    }

    fn allows(&self, c: char) -> bool {
        self.rules.iter().all(|rule| rule.allows(c))
    }

    fn allows_first(&self, c: char) -> bool {
        self.rules.iter().all(|rule| rule.first.contains(c) && rule.allows(c))
    }

    /// `original` in the characters that are allowed.
    fn stem(&self, original: &str) -> String {
        if self.takes(original) {
            return original.to_owned();
        }
        let mut stem = String::with_capacity(original.len());
        for c in original.chars() {
            if self.allows(c) {
                stem.push(c);
                continue;
            }
            let other_case = if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
            stem.extend([other_case, '_', '-'].into_iter().find(|choice| self.allows(*choice)));
        }
        if !stem.starts_with(|c| self.allows_first(c)) {
            let preferred = if stem.is_empty() { "t" } else { "_t" };
            if let Some(first) = preferred.chars().chain('!'..='~').find(|c| self.allows_first(*c)) {
                stem.insert(0, first);
            }
        }
        stem
    }

    /// `usual` if its characters are allowed, and otherwise `number` in the letters and digits that are.
    fn suffix(&self, usual: String, mut number: usize) -> String {
        if usual.chars().all(|c| self.allows(c)) {
            return usual;
        }
        let alphabet: Vec<_> = ('a'..='z').chain('A'..='Z').chain('0'..='9').filter(|c| self.allows(*c)).collect();
        let mut suffix = String::new();
        while number > 0 && alphabet.len() > 1 {
            suffix.push(alphabet[number % alphabet.len()]);
            number /= alphabet.len();
        }
        suffix
    }

    fn candidate(&self, original: &str, attempt: usize) -> String {
        let stem = self.stem(original);
        let most = self.rules.iter().map(|rule| rule.most_characters).min().unwrap_or(usize::MAX);
        // A name in another script would be nothing but underscores.
        let is_telling = stem.contains(char::is_alphanumeric) && original.contains(|c| self.allows(c));
        if attempt == 0 && is_telling && stem.chars().count() <= most {
            return stem;
        }
        let suffix = if self.takes(original) {
            self.suffix(format!("_{}", attempt + 1), attempt + 1)
        } else {
            let hash = stable_hash(original).wrapping_add(attempt.saturating_sub(1) as u32);
            self.suffix(format!("_{hash:08x}"), hash as usize)
        };
        // A short limit cuts the suffix too, at the end that changes least.
        let kept = most.saturating_sub(suffix.len()).max(1);
        let mut name = stem;
        if let Some((end, _)) = name.char_indices().nth(kept) {
            name.truncate(end);
        }
        let room = most.saturating_sub(name.chars().count());
        if suffix.starts_with('_') {
            name + &suffix[suffix.len().saturating_sub(room)..]
        } else {
            name.extend(suffix.chars().take(room));
            name
        }
    }

    /// `None` where the rules leave no name.
    fn fresh(&mut self, original: &str) -> Option<String> {
        let first = self.attempts.get(original).copied().unwrap_or(0);
        for attempt in first..first + MOST_COLLISIONS {
            let name = self.candidate(original, attempt);
            if self.takes(&name) && self.taken.insert(name.clone().into()) {
                if attempt > 0 {
                    self.attempts.insert(original.to_owned(), attempt + 1);
                }
                return Some(name);
            }
        }
        None
    }
}

/// The dialect's rules for tool names, with room for a client's prefix and the longest of the servers' names.
pub(super) fn rules_for<'d>(tools: &[Tool], dialect: &'d Dialect, server_name: Option<&str>) -> Cow<'d, [NameRule]> {
    let rules = dialect.tool_names();
    if rules.iter().all(|rule| rule.prefix.is_empty()) {
        return rules.into();
    }
    let longest = server_name.or_else(|| tools.iter().map(Tool::server_name).max_by_key(|name| name.chars().count()));
    rules.iter().map(|rule| rule.behind_prefix(longest.unwrap_or_default())).collect()
}

/// The namespace that a tool is written back into. The members of one whose name is refused stand alone.
pub(super) fn kept_namespace<'a>(tool: &Definition<'a>, wire: &Wire, dialect: &Dialect) -> Option<Json<'a>> {
    let namespace = tool.namespace.filter(|_| wire.native_tools)?;
    let name = tool.namespace_name().unwrap_or_default();
    let is_refused = dialect.namespace_names().iter().any(|rule| rule.claim.binds && !rule.takes(name));
    if is_refused { None } else { Some(namespace) }
}

/// The new names, by position in the catalog. Names that are fine as written are served first.
pub(super) fn tool_names(
    tools: &[Tool],
    rules: &[NameRule],
    wire: &Wire,
    dialect: &Dialect,
) -> FxHashMap<usize, NewName> {
    let mut namer = Namer::new(rules, FxHashSet::with_capacity_and_hasher(tools.len(), Default::default()));
    let mut new_names = FxHashMap::default();
    let mut waiting = Vec::new();
    let shared = SharedNames::among(tools);
    let mut in_namespaces = FxHashSet::default();
    let named =
        tools.iter().enumerate().filter(|(_, tool)| matches!(tool.kind(), ToolKind::Function | ToolKind::Custom));
    let plain = named.clone().filter(|(_, tool)| tool.namespace().is_none());
    let members = named.filter(|(_, tool)| tool.namespace().is_some());
    for (index, tool) in plain.chain(members) {
        if let Some(qualified) = shared.qualified(tool) {
            waiting.push((index, qualified.into()));
            continue;
        }
        let is_in_namespace = kept_namespace(tool.definition(), wire, dialect).is_some();
        let name = if is_in_namespace { tool.name().into() } else { tool.definition().flat_name() };
        let is_legal = namer.takes(&name);
        let is_free = match tool.namespace() {
            Some(namespace) if is_in_namespace => {
                namer.taken.insert(name.clone());
                in_namespaces.insert((namespace, tool.name()))
            }
            _ => is_legal && namer.taken.insert(name.clone()),
        };
        if !is_free || !is_legal {
            waiting.push((index, name));
        } else if name.len() != tool.name().len() {
            new_names.insert(index, NewName { name: name.into_owned(), cause: Renaming::Spelling, broken: None });
        }
    }
    new_names.reserve(waiting.len());
    for (index, name) in waiting {
        let cause = if shared.qualified(&tools[index]).is_some() {
            Renaming::Shared
        } else if namer.takes(&name) {
            Renaming::Duplicate
        } else {
            Renaming::Spelling
        };
        let broken = NameRule::objection(rules, tools[index].name());
        let new = match namer.fresh(&name) {
            Some(name) => NewName { name, cause, broken },
            None => NewName { name: name.into_owned(), cause: Renaming::Impossible, broken },
        };
        new_names.insert(index, new);
    }
    new_names
}

/// The name that `rules` take for `name`, which has no other beside it.
pub(crate) fn fitting_name(name: &str, rules: &[NameRule]) -> String {
    Namer::new(rules, FxHashSet::default()).fresh(name).unwrap_or_else(|| name.to_owned())
}

/// Each property of `root` whose name has to change, with its new one; `None` where the rules leave none.
pub(crate) fn argument_renames<'a>(root: Json<'a>, rules: &[NameRule]) -> Vec<(Member<'a>, Option<String>)> {
    let is_refused = |property: &&Member| rules.iter().any(|rule| rule.claim.binds && !rule.takes(property.key));
    let refused: Vec<_> = root.properties().iter().filter(is_refused).collect();
    if refused.is_empty() {
        return Vec::new();
    }
    let taken = root.properties().iter().map(|property| property.key).chain(root.required()).map(Cow::from).collect();
    let mut namer = Namer::new(rules, taken);
    refused.into_iter().map(|property| (*property, namer.fresh(property.key))).collect()
}
