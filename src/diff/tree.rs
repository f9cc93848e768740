//! The tree diff of a tool and its declaration, as flat rows. Origins pair the nodes, so nothing is guessed.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::partners::{Part, Partners};
use super::tags::{Tag, tags};
use crate::convert::rules::{field_malformed, ref_inlined};
use crate::convert::{Conversion, Note};
use crate::json::{Index, Json, Kind, Lookup, Member, Origin};
use crate::text::printable;

/// Characters of a value in a row, so that most rows fit a line.
const LONGEST_VALUE: usize = 72;
/// Characters of a value that was replaced, which shares its row with the new one.
const LONGEST_OLD_VALUE: usize = 36;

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
        match self {
            Self::Kept => " ",
            Self::Added => "+",
            Self::Removed => "−",
            Self::Replaced => "~",
            Self::Inlined => "→",
        }
    }
}

/// One row of a tree diff.
#[derive(Clone, Debug)]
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
    /// Whether it, or a row inside it, is a change or has a finding.
    pub is_notable: bool,
}

impl Row {
    fn new(depth: usize, change: Change, text: &str, origin: Origin, tag: Option<Tag>) -> Self {
        Self {
            depth,
            change,
            text: printable(text).into_owned(),
            tag,
            origin,
            is_notable: change != Change::Kept || tag.is_some(),
        }
    }

    /// The row as one line of text: indented, and after its sign.
    pub fn line(&self) -> String {
        format!("{}{} {}", "  ".repeat(self.depth), self.change.symbol(), self.text)
    }
}

/// The rows for one conversion. A rejected tool shows its input, with the reasons in their places.
pub fn tree(conversion: &Conversion) -> Vec<Row> {
    let schema = conversion.tool().definition().schema;
    let input = schema.map(Index::new);
    let output = conversion.output_schema().map(|field| Index::new(field.value));
    let is_in = |index: &Option<Index>, note: &Note| index.as_ref().is_some_and(|index| index.value(note.at).is_some());
    let mut rows = Vec::new();
    let mut has_output_notes = false;
    for note in conversion.converted().notes {
        if is_in(&output, note) {
            has_output_notes = true;
        } else if !is_in(&input, note) {
            rows.push(row_on_tool(conversion, note));
        }
    }
    if let (Some(schema), Some(input)) = (schema, input) {
        let mut builder = Builder { input, tags: tags(conversion), rows: Vec::new() };
        builder.members(schema, conversion.converted().schema.unwrap_or(schema), 0);
        if let Some(tag) = builder.tag_unless_shown(schema.at, 0) {
            rows.push(Row::new(0, Change::Kept, "the schema", schema.at, Some(tag)));
        }
        rows.append(&mut builder.rows);
    }
    if has_output_notes && let (Some(field), Some(output)) = (conversion.output_schema(), output) {
        rows.append(&mut output_rows(conversion, field, output));
    }
    rows
}

/// The output schema under its key. One that is left out shows its input, with the reasons in their places.
fn output_rows<'a>(conversion: &'a Conversion, field: &Member<'a>, input: Index<'a>) -> Vec<Row> {
    let declaration = conversion.converted().declaration;
    let sent = declaration.and_then(|declaration| unwrapped(declaration).get(field.key));
    let mut builder = Builder { input, tags: tags(conversion), rows: Vec::new() };
    builder.value(field.key, Pair { at: field.at, old: Some(field.value), new: sent.unwrap_or(field.value) }, 0);
    if declaration.is_some()
        && sent.is_none()
        && let Some(first) = builder.rows.first_mut()
    {
        first.change = Change::Removed;
    }
    builder.rows
}

/// The row of a finding outside the schema.
fn row_on_tool(conversion: &Conversion, note: &Note<'_>) -> Row {
    let row = |change, text: &str| Row::new(0, change, text, note.at, Some(Tag::of(note)));
    let tool = conversion.tool().definition();
    if let Some(field) = tool.fields.iter().chain(&tool.description).find(|field| field.at == note.at) {
        let change = match conversion.converted().declaration.map(unwrapped) {
            None => Change::Kept,
            Some(_) if note.rule.only_warns() => Change::Kept,
            Some(sent) if sent.get(field.key).is_some() => Change::Replaced,
            Some(_) => Change::Removed,
        };
        row(change, field.key)
    } else if note.rule == &field_malformed::RULE {
        row(Change::Removed, note.detail)
    } else if note.detail == conversion.name() && note.detail != tool.name {
        row(Change::Replaced, &format!("name: {:?} → {:?}", tool.name, note.detail))
    } else if matches!(note.detail, "true" | "false") {
        row(Change::Added, &format!("strict: {}", note.detail))
    } else {
        row(Change::Kept, "the tool")
    }
}

/// The object that holds a declaration's name, inside a wrapper such as `{"function": …}`.
fn unwrapped(declaration: Json<'_>) -> Json<'_> {
    if declaration.get("name").is_some() {
        return declaration;
    }
    let mut values = declaration.members().iter().map(|member| member.value);
    values.find(|value| value.get("name").is_some()).unwrap_or(declaration)
}

/// Whether a value gets rows of its own.
fn unfolds(value: Json<'_>) -> bool {
    !value.members().is_empty() || value.items().iter().any(|item| item.is_object())
}

/// A node of the declaration, and what it was in the input.
#[derive(Clone, Copy)]
struct Pair<'a> {
    /// The place of its key.
    at: Origin,
    /// `None` for what a rule made.
    old: Option<Json<'a>>,
    new: Json<'a>,
}

/// Walks a schema and its declaration side by side.
struct Builder<'a> {
    input: Index<'a>,
    tags: FxHashMap<Origin, Tag>,
    rows: Vec<Row>,
}

impl<'a> Builder<'a> {
    fn tag(&self, at: Origin) -> Option<Tag> {
        self.tags.get(&at.input()).copied()
    }

    /// The tag of a container, unless one of its direct children, which start at row `first`, shows it.
    fn tag_unless_shown(&self, at: Origin, first: usize) -> Option<Tag> {
        let tag = self.tag(at)?;
        let inside = &self.rows[first..];
        let shows = |row: &Row| row.depth == inside[0].depth && row.origin == at.input() && row.tag.is_some();
        (!inside.iter().any(shows)).then_some(tag)
    }

    fn value(&mut self, label: &str, pair: Pair<'a>, depth: usize) {
        let was_filled_object = pair.new.is_object() && pair.old.is_some_and(|old| !old.members().is_empty());
        if unfolds(pair.new) || was_filled_object {
            self.container(label, pair, depth);
        } else {
            self.leaf(label, pair, depth);
        }
    }

    fn leaf(&mut self, label: &str, Pair { at, old, new }: Pair<'a>, depth: usize) {
        let sent = new.brief(LONGEST_VALUE);
        let (change, text) = match old {
            Some(old) if old.equals(new) => (Change::Kept, format!("{label}: {sent}")),
            Some(old) => (Change::Replaced, format!("{label}: {} → {sent}", old.brief(LONGEST_OLD_VALUE))),
            None => (Change::Added, format!("{label}: {sent}")),
        };
        let tag = self.tag(at).or_else(|| self.tag(new.at));
        self.rows.push(Row::new(depth, change, &text, at.input(), tag));
    }

    fn container(&mut self, label: &str, Pair { at, old, new }: Pair<'a>, depth: usize) {
        let same_kind = old.filter(|old| old.is_object() == new.is_object() && old.is_array() == new.is_array());
        let change = match (old, same_kind) {
            (None, _) => Change::Added,
            (Some(_), None) => Change::Replaced,
            (Some(_), Some(_)) => Change::Kept,
        };
        let first_inside = self.rows.len() + 1;
        self.rows.push(Row::new(depth, change, label, at.input(), None));
        let before = same_kind.unwrap_or(Kind::Null.at(new.at));
        if new.is_object() {
            self.members(before, new, depth + 1);
        } else {
            self.items(before, new, depth + 1);
        }
        let tag = self.tag(at).or_else(|| self.tag_unless_shown(old.unwrap_or(new).at, first_inside));
        if let ([.., own], inside) = self.rows.split_at_mut(first_inside) {
            own.tag = tag;
            own.is_notable |= tag.is_some() || inside.iter().any(|row| row.is_notable);
        }
    }

    fn items(&mut self, old_list: Json<'a>, new_list: Json<'a>, depth: usize) {
        let partners = Partners::of(&parts(old_list), &parts(new_list));
        for (position, (&new, partner)) in new_list.items().iter().zip(partners.of_new).enumerate() {
            let old = match partner {
                Some(partner) => Some(old_list.items()[partner]),
                // One that came from elsewhere in the input is compared with what stood there.
                None => self.input.value(new.at).filter(|written| written.is_object() && written.at == new.at),
            };
            self.value(&position.to_string(), Pair { at: old.unwrap_or(new).at, old, new }, depth);
        }
    }

    fn members(&mut self, old: Json<'a>, new: Json<'a>, depth: usize) {
        let partners = Partners::of(&parts(old), &parts(new));
        for (member, partner) in old.members().iter().zip(&partners.of_old) {
            let Some(now) = partner.map(|partner| new.members()[partner]) else {
                self.gone(member, depth);
                continue;
            };
            let pair = Pair { at: member.at, old: Some(member.value), new: now.value };
            if now.key == member.key {
                self.value(member.key, pair, depth);
            } else {
                let row = self.rows.len();
                self.value(&format!("{} → {}", member.key, now.key), pair, depth);
                self.rows[row].change = Change::Replaced;
            }
        }
        let mut donors = IndexMap::new();
        for (member, _) in new.members().iter().zip(&partners.of_new).filter(|(_, partner)| partner.is_none()) {
            // One that came from elsewhere in the input, such as a definition, is compared with what stood there.
            let mut written = None;
            if !member.at.is_made() {
                written = self.input.value(member.at);
                if let Some((donor, _)) = self.input.ancestors(member.at).next()
                    && donor.at != old.at
                {
                    donors.insert(donor.at, donor);
                }
            }
            self.value(member.key, Pair { at: member.at, old: written, new: member.value }, depth);
        }
        // What a rule removed on the way here is missing here too.
        let sent = Lookup::new(new.members());
        for member in donors.into_values().flat_map(Json::members) {
            if !sent.has(member.key) && self.tags.contains_key(&member.at) && !member.value.is_array() {
                self.gone(member, depth);
            }
        }
    }

    fn gone(&mut self, member: &Member<'a>, depth: usize) {
        let tag = self.tag(member.at);
        let (change, text) = match (tag, member.value.as_str()) {
            (Some(tag), Some(target)) if tag.rule == &ref_inlined::RULE => {
                (Change::Inlined, format!("{} {target}", member.key))
            }
            _ if unfolds(member.value) => (Change::Removed, member.key.to_owned()),
            _ => (Change::Removed, format!("{}: {}", member.key, member.value.brief(LONGEST_VALUE))),
        };
        self.rows.push(Row::new(depth, change, &text, member.at.input(), tag));
    }
}

fn parts(value: Json<'_>) -> Vec<Part<'_>> {
    let members = value.members().iter().map(|member| Part { key: Some(member.key), at: member.at });
    members.chain(value.items().iter().map(|item| Part { key: None, at: item.at })).collect()
}
