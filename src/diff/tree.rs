//! The tree diff of a tool and its declaration, as flat rows. Origins pair the nodes, so nothing is guessed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Tag, tags};
use crate::convert::Conversion;
use crate::convert::rules::REF_INLINED;
use crate::json::{Index, Json, Keyword, Lookup, Member, Origin};
use crate::text::printable;

const BRIEF: usize = 72;

/// What happened to the node of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Sent as written; its children may have changed.
    Kept,
    /// Only in the declaration.
    Added,
    /// Only in the input.
    Removed,
    /// Sent with another value or name.
    Replaced,
    /// A reference whose target follows in its place.
    Inlined,
}

impl Change {
    /// The sign that a row starts with.
    pub fn symbol(self) -> &'static str {
        [" ", "+", "−", "~", "→"][self as usize]
    }
}

/// One row of a tree diff.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its indentation.
    pub depth: usize,
    /// What happened.
    pub change: Change,
    /// The key, with its value unless rows follow for that.
    pub text: String,
    /// The finding behind it.
    pub tag: Option<Tag>,
    /// The input node.
    pub origin: Origin,
    /// How many of the following rows are inside it.
    pub descendants: usize,
    /// Whether it, or a row inside it, is a change or has a finding.
    pub is_notable: bool,
}

struct Builder<'a> {
    input: Option<Index<'a>>,
    tags: FxHashMap<Origin, Tag>,
    rows: Vec<Row>,
}

/// The rows for one conversion. A rejected tool shows its input, with the reasons in their places.
pub fn tree(conversion: &Conversion) -> Vec<Row> {
    let (input, converted) = (conversion.tool().definition().schema, conversion.converted());
    let mut builder = Builder { input: input.map(Index::new), tags: tags(conversion), rows: Vec::new() };
    for note in &converted.notes {
        let is_on_tool = builder.input.as_ref().is_none_or(|input| input.value(note.at).is_none());
        if is_on_tool {
            let (change, text) = on_tool(conversion, note);
            builder.rows.push(Row {
                depth: 0,
                change,
                text,
                tag: Some(Tag::of(note)),
                origin: note.at,
                descendants: 0,
                is_notable: true,
            });
        }
    }
    if let Some(input) = input {
        let first = builder.rows.len();
        builder.members(input, converted.schema.unwrap_or(input), 0);
        if let Some(tag) = builder.tag_unless_shown(input.at, first) {
            let row = Row {
                depth: 0,
                change: Change::Kept,
                text: "the schema".into(),
                tag: Some(tag),
                origin: input.at,
                descendants: 0,
                is_notable: true,
            };
            builder.rows.insert(first, row);
        }
    }
    builder.rows
}

fn on_tool(conversion: &Conversion, note: &crate::convert::Note<'_>) -> (Change, String) {
    let tool = conversion.tool().definition();
    let sent = conversion
        .converted()
        .declaration
        .map(|entry| entry.members().iter().find(|m| m.value.get("name").is_some()).map_or(entry, |m| m.value));
    let (change, text) = match tool.fields.iter().chain(&tool.description).find(|field| field.at == note.at) {
        Some(field) if note.rule.only_warns() || sent.is_none() => (Change::Kept, field.key.to_owned()),
        Some(field) if sent.is_some_and(|sent| sent.get(field.key).is_some()) => {
            (Change::Replaced, field.key.to_owned())
        }
        Some(field) => (Change::Removed, field.key.to_owned()),
        None if note.detail == conversion.name() && note.detail != tool.name => {
            (Change::Replaced, format!("name: {:?} → {:?}", tool.name, note.detail))
        }
        None if matches!(note.detail, "true" | "false") => (Change::Added, format!("strict: {}", note.detail)),
        None => (Change::Kept, "the tool".to_owned()),
    };
    (change, printable(&text).into_owned())
}

/// Whether a value gets rows of its own.
fn unfolds(value: Json<'_>) -> bool {
    !value.members().is_empty() || value.items().iter().any(|item| item.is_object())
}

impl<'a> Builder<'a> {
    fn leaf(&mut self, depth: usize, change: Change, text: &str, origins: [Origin; 2]) {
        let tag = origins.iter().find_map(|at| self.tags.get(&at.input())).copied();
        let is_notable = change != Change::Kept || tag.is_some();
        self.rows.push(Row {
            depth,
            change,
            text: printable(text).into_owned(),
            tag,
            origin: origins[0].input(),
            descendants: 0,
            is_notable,
        });
    }

    fn tag_unless_shown(&self, at: Origin, first: usize) -> Option<Tag> {
        let depth = self.rows.get(first).map(|row| row.depth);
        let shown = |row: &Row| Some(row.depth) == depth && row.origin == at.input() && row.tag.is_some();
        self.tags.get(&at.input()).copied().filter(|_| !self.rows[first..].iter().any(shown))
    }

    /// `old` is `None` for what a rule made.
    fn value(&mut self, label: &str, key_at: Origin, old: Option<Json<'a>>, new: Json<'a>, depth: usize) {
        let same_kind = old.filter(|old| old.is_object() == new.is_object() && old.is_array() == new.is_array());
        if !unfolds(new) && !same_kind.is_some_and(|old| old.is_object() && unfolds(old)) {
            let (change, text) = match old {
                Some(old) if old.equals(new) => (Change::Kept, format!("{label}: {}", new.brief(BRIEF))),
                Some(old) => (Change::Replaced, format!("{label}: {} → {}", old.brief(BRIEF / 2), new.brief(BRIEF))),
                None => (Change::Added, format!("{label}: {}", new.brief(BRIEF))),
            };
            return self.leaf(depth, change, &text, [key_at, new.at]);
        }
        let row = self.rows.len();
        let change = same_kind.map(|_| Change::Kept).or(old.map(|_| Change::Replaced)).unwrap_or(Change::Added);
        self.leaf(depth, change, label, [key_at, key_at]);
        let empty = crate::json::Kind::Null.at(new.at);
        if new.is_object() {
            self.members(same_kind.unwrap_or(empty), new, depth + 1);
        }
        for (position, item) in new.items().iter().enumerate() {
            let written = self
                .input
                .as_ref()
                .and_then(|input| input.value(item.at))
                .filter(|written| written.is_object() && written.at == item.at.input());
            let in_place =
                same_kind.filter(|old| old.items().len() == new.items().len()).map(|old| old.items()[position]);
            let before = in_place.or(written.filter(|_| !item.at.is_made()));
            self.value(&position.to_string(), before.map_or(item.at, |before| before.at), before, *item, depth + 1);
        }
        let tag = self.rows[row].tag.or_else(|| self.tag_unless_shown(old.map_or(new.at, |old| old.at), row + 1));
        let (own, inside) = self.rows[row..].split_at_mut(1);
        own[0].tag = tag;
        own[0].descendants = inside.len();
        own[0].is_notable |= tag.is_some() || inside.iter().any(|row| row.is_notable);
    }

    fn members(&mut self, old: Json<'a>, new: Json<'a>, depth: usize) {
        let (written, sent) = (Lookup::new(old.members()), Lookup::new(new.members()));
        let by_origin: FxHashMap<_, _> = new
            .members()
            .iter()
            .rev()
            .filter(|member| !old.is(new) && !written.has(member.key) && member.keyword != Keyword::Description)
            .map(|member| (member.at.input(), member))
            .collect();
        let mut shown = FxHashSet::default();
        for member in old.members() {
            match sent.get(member.key).or(by_origin.get(&member.at).copied()) {
                Some(now) if now.key != member.key => {
                    shown.insert(now.key);
                    let row = self.rows.len();
                    self.value(
                        &format!("{} → {}", member.key, now.key),
                        member.at,
                        Some(member.value),
                        now.value,
                        depth,
                    );
                    self.rows[row].change = Change::Replaced;
                }
                Some(now) => {
                    shown.insert(now.key);
                    self.value(member.key, member.at, Some(member.value), now.value, depth);
                }
                None => self.gone(member, depth),
            }
        }
        // Members that came from elsewhere in the input, such as a definition, are compared with what stood there.
        let mut sources = Vec::new();
        for member in new.members().iter().filter(|member| !shown.contains(member.key)) {
            let input = self.input.as_ref().filter(|_| !member.at.is_made());
            let written = input.and_then(|input| input.value(member.at));
            let source = input.and_then(|input| input.ancestors(member.at).next()).map(|(parent, _)| parent);
            sources.extend(source.filter(|source| {
                source.at != old.at && !sources.iter().take(16).any(|known: &Json| known.at == source.at)
            }));
            self.value(member.key, member.at, written, member.value, depth);
        }
        for member in sources.iter().take(16).flat_map(|source| source.members()) {
            if !sent.has(member.key) && self.tags.contains_key(&member.at) && !member.value.is_array() {
                self.gone(member, depth);
            }
        }
    }

    fn gone(&mut self, member: &Member<'a>, depth: usize) {
        match (self.tags.get(&member.at), member.value.as_str()) {
            (Some(tag), Some(target)) if tag.rule == &REF_INLINED => {
                self.leaf(depth, Change::Inlined, &format!("{} {target}", member.key), [member.at; 2])
            }
            _ if unfolds(member.value) => self.leaf(depth, Change::Removed, member.key, [member.at; 2]),
            _ => self.leaf(
                depth,
                Change::Removed,
                &format!("{}: {}", member.key, member.value.brief(BRIEF)),
                [member.at; 2],
            ),
        }
    }
}
