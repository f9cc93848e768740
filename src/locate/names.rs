//! The tools that an error names, under whatever prefix, suffix or spelling a client gave them.

use rustc_hash::FxHashMap;

use super::client::ClientRequest;
use super::text::{Pattern, Text, pattern};
use crate::load::Catalog;

/// Letters of a name that are compared. No provider takes a longer one.
const LONGEST_NAME: usize = 128;
/// Letters at the start or the end of a name that identify it, where a client cut it to fit a limit.
const SURE_PART: usize = 24;
/// Bytes behind a name in which a verb shows that the sentence is about it.
const NEXT_WORD: usize = 12;

/// How an error spells a tool's name, the surer way last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    /// Cut short, in another case or with more behind it; so it may be another tool's.
    InPart,
    /// Whole, maybe behind a client's prefix.
    Whole,
}

/// The tools that an error names most surely.
pub(super) struct Named {
    pub tools: Vec<usize>,
    pub naming: Naming,
}

/// A catalog's names by their letters and digits, which no client changes.
#[derive(Default)]
pub(super) struct Names<'a> {
    by_letters: FxHashMap<String, Vec<Name<'a>>>,
    /// Whether any name has several words. If none has, a search ends with the word.
    has_spaces: bool,
}

struct Name<'a> {
    tool: usize,
    text: &'a str,
    is_part: bool,
}

/// Words that say that a name follows.
static BEFORE_NAME: Pattern = pattern!(
    r"(?: tool | function | declaration | because | found | was | value | response_format | schema ) (?:_?name|named|withname)? (?:':|[:=\]])? ['(\[]? $"
);

/// Words that follow "tool" or "function" in a sentence, and may be a tool's name too.
const AFTER_NOUN: &str =
    "name*|call*|use|result*|choice|input*|output*|schema*|list|error*|execution|response*|search|type|config*";

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).take(LONGEST_NAME).collect()
}

fn is_joiner(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b'.' | b'/' | b':')
}

impl<'a> Names<'a> {
    pub fn new(catalog: &'a Catalog, request: Option<&'a ClientRequest>) -> Self {
        let mut by_letters = FxHashMap::<String, Vec<Name>>::default();
        let mut add = |key: String, name| by_letters.entry(key).or_default().push(name);
        for (position, tool) in catalog.tools().iter().enumerate() {
            let whole = |text| Name { tool: position, text, is_part: false };
            let own = letters(tool.name());
            if own.is_ascii() && own.len() > SURE_PART {
                for part in [&own[..SURE_PART], &own[own.len() - SURE_PART..]] {
                    add(part.to_owned(), Name { is_part: true, ..whole(tool.name()) });
                }
            }
            // Tells tools of one name apart.
            add(letters(tool.namespace().unwrap_or(tool.server_name())) + &own, whole(tool.name()));
            add(own, whole(tool.name()));
            if let Some(sent) = request.and_then(|request| request.sent_name(position)) {
                add(letters(sent), whole(sent));
            }
        }
        Self { by_letters, has_spaces: catalog.tools().iter().any(|tool| tool.name().contains(char::is_whitespace)) }
    }

    /// The tools of the longest name in `prose`. With `is_name`, the text is known to be a name.
    pub fn find(&self, prose: &Text, is_name: bool) -> Option<Named> {
        let mut best = None;
        let mut tools = Vec::new();
        for (start, _) in prose.lower().char_indices().filter(|(at, c)| c.is_alphanumeric() && is_part_edge(prose, *at))
        {
            let mut key = String::new();
            let mut has_space = false;
            for (offset, character) in prose.lower()[start..].char_indices().take(LONGEST_NAME) {
                has_space |= offset > 0 && prose.gap_before(start + offset).is_firm();
                if has_space && !self.has_spaces {
                    break;
                }
                if !character.is_alphanumeric() {
                    continue;
                }
                key.push(character);
                let end = start + offset + character.len_utf8();
                for name in self.by_letters.get(&key).into_iter().flatten() {
                    let mention = Mention { prose, start, end, has_space };
                    let Some(naming) = mention.naming(name, is_name) else { continue };
                    let rank = Some((key.len(), naming, prose.as_str()[start..end] == *name.text));
                    if rank > best {
                        best = rank;
                        tools.clear();
                    }
                    if rank == best {
                        tools.push(name.tool);
                    }
                }
            }
        }
        tools.sort_unstable();
        tools.dedup();
        best.map(|(_, naming, _)| Named { tools, naming })
    }
}

/// Whether a part of a name can start or end at `at`.
fn is_part_edge(prose: &Text, at: usize) -> bool {
    prose.is_edge(at) || prose.byte(at) == b'_' || prose.byte(at - 1) == b'_'
}

/// A stretch of an error that has the letters of a name.
struct Mention<'t> {
    prose: &'t Text,
    start: usize,
    end: usize,
    has_space: bool,
}

impl Mention<'_> {
    fn naming(&self, name: &Name<'_>, is_name: bool) -> Option<Naming> {
        let Self { prose, end, has_space, .. } = *self;
        if has_space && !name.text.contains(char::is_whitespace) {
            return None;
        }
        if name.is_part {
            return Some(Naming::InPart);
        }
        let runs_into_sentence = is_name && prose.byte(end).is_ascii_uppercase();
        if !is_part_edge(prose, end) && !runs_into_sentence {
            return None;
        }
        // A name like `search` is also a word, so something must say that it is a name.
        let is_plain_word = name.text.chars().skip(1).all(char::is_lowercase);
        if is_plain_word && !is_name && !self.is_introduced() {
            return None;
        }
        let has_suffix = matches!(prose.byte(end), b'_' | b'-') && prose.byte(end + 1).is_ascii_alphanumeric();
        let is_upper = |text: &str| text.contains(char::is_uppercase);
        // Clients lower a name's case, and never raise it.
        let own_start = prose.as_str().floor_char_boundary(end.saturating_sub(name.text.len())).max(self.start);
        let is_other_case = is_upper(&prose.as_str()[own_start..end]) && !is_upper(name.text);
        Some(if has_suffix || is_other_case { Naming::InPart } else { Naming::Whole })
    }

    fn is_introduced(&self) -> bool {
        let prose = self.prose;
        let is_in_name = |at: usize| prose.byte(at).is_ascii_alphanumeric() || is_joiner(prose.byte(at));
        let mut start = self.start;
        while start > 0
            && self.start - start < LONGEST_NAME
            && is_in_name(start - 1)
            && !prose.gap_before(start).is_firm()
        {
            start -= 1;
        }
        let prefix = &prose.lower()[start..self.start];
        if prefix.starts_with("mcp") && prefix.ends_with('_') || prefix.ends_with("__") {
            return true;
        }
        let before = prose.before(start);
        let follows_noun = before.ends_with("tool") || before.ends_with("function");
        if follows_noun && prose.gap_before(start).is_firm() && !prose.part(start..self.end).says(AFTER_NOUN) {
            return true;
        }
        let is_set_apart = before.ends_with('\'')
            || !prose.byte(self.end).is_ascii_alphanumeric()
            || prose.part(self.end..self.end + NEXT_WORD).says("has|is");
        is_set_apart && BEFORE_NAME.is_in(before) && !prose.lower()[self.end..].starts_with("':'")
    }
}
