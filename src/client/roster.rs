//! What depends on all the tools of a request together: their names, their order, and the size of their enums.

use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};
use sha1_smol::Sha1;

use super::Passage;
use crate::json::Keyword;
use crate::load::Tool;
use crate::schema::{Limits, walk};
use crate::target::{ClientStep, Collisions, Naming, Order, Route, TooLong};

/// Of the hash that ends a name which is too long or taken.
const HASH_DIGITS: usize = 12;
/// Stands for the middle of a name that is too long.
const ELLIPSIS: &str = "...";

/// What a client calls a tool, or why it has no name for it.
pub(super) enum Name {
    Sent(String),
    TooLong(usize),
    /// Another tool has this one.
    Taken(String),
}

/// The bytes of the values in all enums that a request would hold, if the client kept them.
#[derive(Clone, Copy, Default)]
pub(super) struct EnumBytes {
    pub of_strings: usize,
    pub of_integers: usize,
}

/// A catalog as one client lists it.
pub(crate) struct Roster {
    route: Arc<Route>,
    /// By position in the catalog.
    names: Vec<Name>,
    /// Likewise, the prefixes where they name a namespace.
    namespaces: Vec<String>,
    /// The positions of tools whose name an earlier one is sent under too.
    repeated: FxHashSet<usize>,
    /// Counted only where a step asks.
    pub(super) enum_bytes: EnumBytes,
}

impl Roster {
    /// `server_name` replaces that of each tool's own server.
    pub fn new(route: Arc<Route>, tools: &[Tool], server_name: Option<&str>) -> Self {
        let spellings: Vec<_> = tools
            .iter()
            .map(|tool| Spelling {
                naming: &route.names,
                server: server_name.unwrap_or(tool.server_name()),
                tool: tool.name(),
            })
            .collect();
        let names = names(&spellings, route.names.collisions);
        let namespaces: Vec<_> = spellings.iter().map(Spelling::namespace).collect();
        let mut seen = FxHashSet::default();
        let mut repeated = FxHashSet::default();
        for (position, name) in names.iter().enumerate() {
            if let Name::Sent(name) = name
                && !seen.insert((&namespaces[position], name))
            {
                repeated.insert(position);
            }
        }
        let mut roster = Self { route, names, namespaces, repeated, enum_bytes: EnumBytes::default() };
        if roster.route.steps.iter().any(|step| matches!(step, ClientStep::TypedEnumsUpTo(_))) {
            roster.enum_bytes = roster.count_enums(tools);
        }
        roster
    }

    fn count_enums(&self, tools: &[Tool]) -> EnumBytes {
        let mut bytes = EnumBytes::default();
        let mut arena = Bump::new();
        for tool in tools {
            arena.reset();
            let Some(sent) =
                Passage::through_steps(&arena, &self.route, EnumBytes::default(), tool.definition(), Limits::default())
                    .schema
            else {
                continue;
            };
            walk::each_schema(sent, &mut |node| {
                let own: usize =
                    node.list(Keyword::Enum).iter().map(|value| value.as_str().map_or(value.size(), str::len)).sum();
                if node.text("type") == Some("integer") {
                    bytes.of_integers += own;
                } else {
                    bytes.of_strings += own;
                }
            });
        }
        bytes
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    pub(super) fn name(&self, index: usize) -> &Name {
        &self.names[index]
    }

    /// The name that the model calls, if the tool has one.
    pub fn sent_name(&self, index: usize) -> Option<&str> {
        if let Name::Sent(name) = self.names.get(index)? { Some(name) } else { None }
    }

    pub fn is_sent_twice(&self, index: usize) -> bool {
        self.repeated.contains(&index)
    }

    /// The index of each of the `sent` tools, by position in the catalog: in the request's list, or in its namespace.
    pub fn indexes(&self, sent: &[usize]) -> FxHashMap<usize, usize> {
        let own = &self.route.own_tools;
        let name = |position: usize| self.sent_name(position).unwrap_or_default();
        let mut ordered = sent.to_vec();
        match self.route.order {
            Order::AsListed => {}
            Order::Alphabetical | Order::AlphabeticalWithOwn => {
                ordered.sort_by_cached_key(|position| in_dictionary(name(*position)))
            }
            Order::InNamespaces => ordered.sort_by_key(|position| (&self.namespaces[*position], name(*position))),
        }
        let mut indexes = FxHashMap::default();
        for group in ordered.chunk_by(|a, b| self.namespaces[*a] == self.namespaces[*b]) {
            for (rank, &position) in group.iter().enumerate() {
                let own_before = match self.route.order {
                    Order::AsListed | Order::Alphabetical => own.len(),
                    Order::AlphabeticalWithOwn => {
                        own.iter().filter(|own| in_dictionary(own) < in_dictionary(name(position))).count()
                    }
                    Order::InNamespaces => 0,
                };
                indexes.insert(position, own_before + rank);
            }
        }
        indexes
    }
}

/// As JavaScript's `localeCompare` orders these names: `_`, `-`, digits, then letters of either case.
fn in_dictionary(name: &str) -> Vec<u8> {
    name.bytes().map(|byte| if byte == b'_' { 0 } else { byte.to_ascii_lowercase() }).collect()
}

/// The parts of one tool's name.
struct Spelling<'s> {
    naming: &'s Naming,
    server: &'s str,
    tool: &'s str,
}

impl Spelling<'_> {
    fn cleaned(&self, text: &str) -> String {
        let Some(allowed) = &self.naming.characters else { return text.to_owned() };
        let stays = |c: char| allowed.contains(c) || (self.naming.any_script && c.is_alphanumeric());
        text.chars().map(|c| if stays(c) { c } else { '_' }).collect()
    }

    fn prefix(&self) -> String {
        self.cleaned(&self.naming.prefix.replace("{}", self.server))
    }

    fn namespace(&self) -> String {
        if self.naming.prefix_is_namespace { self.prefix() } else { String::new() }
    }

    /// Before any limit on its length.
    fn whole(&self) -> String {
        let start = if self.tool.starts_with(char::is_alphabetic) { "" } else { &self.naming.before_non_letter };
        let prefix = if self.naming.prefix_is_namespace { String::new() } else { self.prefix() };
        format!("{prefix}{start}{}", self.cleaned(self.tool))
    }

    /// The characters that the name may have.
    fn room(&self) -> usize {
        self.naming.length.map_or(usize::MAX, |most| most.saturating_sub(self.namespace().len()))
    }

    fn with_suffix(&self, suffix: &str) -> String {
        self.whole().chars().take(self.room().saturating_sub(suffix.len())).chain(suffix.chars()).collect()
    }

    fn hashed(&self) -> String {
        let identity = [self.server, self.server, "", self.tool, self.tool].join("\0");
        self.with_suffix(&format!("_{}", &Sha1::from(identity).digest().to_string()[..HASH_DIGITS]))
    }

    fn fitted(&self) -> Name {
        let (whole, room) = (self.whole(), self.room());
        let length = whole.chars().count();
        if length <= room {
            return Name::Sent(whole);
        }
        match self.naming.too_long {
            TooLong::Cut => Name::Sent(self.with_suffix("")),
            TooLong::Elided => {
                let half = room.saturating_sub(ELLIPSIS.len()) / 2;
                let end: String = whole.chars().skip(length - half).collect();
                Name::Sent(self.with_suffix(&format!("{ELLIPSIS}{end}")))
            }
            TooLong::Hashed => Name::Sent(self.hashed()),
            TooLong::Dropped => Name::TooLong(room),
        }
    }
}

fn names(spellings: &[Spelling<'_>], collisions: Collisions) -> Vec<Name> {
    let mut names: Vec<_> = spellings.iter().map(Spelling::fitted).collect();
    let mut sharers = FxHashMap::<(String, String), Vec<usize>>::default();
    for (position, name) in names.iter().enumerate() {
        if let Name::Sent(name) = name {
            sharers.entry((spellings[position].namespace(), name.clone())).or_default().push(position);
        }
    }
    for ((_, name), mut positions) in sharers.into_iter().filter(|(_, positions)| positions.len() > 1) {
        match collisions {
            Collisions::LastKept => positions.reverse(),
            // A name that needed no change stays.
            Collisions::Numbered => positions.sort_by_key(|position| spellings[*position].tool != name),
            _ => {}
        }
        let differ = positions.iter().any(|position| spellings[*position].tool != spellings[positions[0]].tool);
        let mut originals = FxHashSet::default();
        for (earlier, position) in positions.into_iter().enumerate() {
            let spelling = &spellings[position];
            let is_twin = !originals.insert(spelling.tool);
            names[position] = match collisions {
                Collisions::Hashed if differ && !is_twin => Name::Sent(spelling.hashed()),
                _ if earlier == 0 => continue,
                Collisions::AllSent => continue,
                Collisions::Numbered if is_twin => continue,
                Collisions::Numbered => Name::Sent(spelling.with_suffix(&format!("_{}", earlier + 1))),
                Collisions::FirstKept | Collisions::LastKept | Collisions::Hashed => Name::Taken(name.clone()),
            };
        }
    }
    names
}
