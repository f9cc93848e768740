//! A schema as numbered lines that know their input nodes, for panes that are read side by side.

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::Links;
use super::tags::{Tag, Tone, tags};
use crate::convert::Conversion;
use crate::convert::rules::ref_inlined;
use crate::json::{Json, Keyword, Origin, Parser, Step, push_step};
use crate::load::Tool;
use crate::schema::walk;

/// Bytes of a list or an object that is kept on one line, so that it fits a pane.
const LONGEST_INLINE: usize = 48;
/// Lines of a keyword in the input that are marked whole. A larger block of colour hides the findings inside it.
const MOST_MARKED_INPUT_LINES: usize = 12;
/// The same for what a rule made, which seldom has findings of its own.
const MOST_MARKED_MADE_LINES: usize = 40;

/// One line of a [`Listing`].
#[derive(Clone, Debug)]
pub struct Line {
    /// Its text, indented.
    pub text: String,
    /// The gravest finding on it.
    pub tone: Option<Tone>,
    /// The outermost node that starts on it, or else the one that it closes.
    node: Option<usize>,
}

/// A JSON value, and the lines that it stands on.
#[derive(Clone, Debug)]
struct Node {
    key_at: Origin,
    value_at: Origin,
    lines: Range<usize>,
    parent: Option<usize>,
    /// The last step of its pointer.
    step: String,
}

/// A value that is about to become a [`Node`].
#[derive(Clone, Copy)]
struct Entry<'a> {
    value: Json<'a>,
    key_at: Origin,
    /// `None` for the root.
    step: Option<Step<'a>>,
}

impl<'a> Entry<'a> {
    fn root(value: Json<'a>) -> Self {
        Self { value, key_at: value.at, step: None }
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let members = self.value.members().iter();
        let members =
            members.map(|member| Self { value: member.value, key_at: member.at, step: Some(Step::Key(member.key)) });
        let items = self.value.items().iter().enumerate();
        members.chain(items.map(|(position, item)| Self { step: Some(Step::Item(position)), ..Self::root(*item) }))
    }

    fn child_count(self) -> usize {
        self.value.members().len() + self.value.items().len()
    }

    /// `"key": `, or nothing for an item.
    fn key_text(self) -> String {
        match self.step {
            Some(Step::Key(key)) => format!("{}: ", serde_json::Value::from(key)),
            _ => String::new(),
        }
    }

    /// The value on one line, if it is a leaf, a short list of leaves, or a short object of one leaf.
    fn inline_text(self) -> Option<String> {
        let count = self.child_count();
        if count == 0 {
            return Some(self.value.to_string());
        }
        let fits = self.step.is_some()
            && (self.value.is_array() || count == 1)
            && self.children().all(|child| child.child_count() == 0)
            && self.value.size() <= LONGEST_INLINE;
        if !fits {
            return None;
        }
        let parts: Vec<_> = self.children().map(|child| format!("{}{}", child.key_text(), child.value)).collect();
        let parts = parts.join(", ");
        Some(if self.value.is_array() { format!("[{parts}]") } else { format!("{{ {parts} }}") })
    }
}

/// Indented JSON, line by line.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    lines: Vec<Line>,
    first_number: usize,
    /// Each before its children.
    nodes: Vec<Node>,
    /// Nodes by the input node that their key or value is or was made from.
    by_origin: FxHashMap<Origin, Vec<usize>>,
}

impl Listing {
    /// A tool's schema, on the file's own lines unless it is minified or not JSON.
    pub fn of_tool(tool: &Tool) -> Self {
        let Some(schema) = tool.definition().schema else { return Self::default() };
        let has_own_lines =
            tool.base().is_some() || tool.schema_span().is_some_and(|span| tool.source().text()[span].contains('\n'));
        if !has_own_lines {
            return Self::printed(schema);
        }
        let (text, first_number) = tool.schema_text();
        let lines = text.lines().map(|line| Line { text: line.replace('\t', "  "), tone: None, node: None }).collect();
        let mut listing = Self { lines, first_number, ..Self::default() };
        listing.place(tool, Entry::root(schema), None);
        listing
    }

    /// The input of a conversion, with its findings marked.
    pub fn input(conversion: &Conversion) -> Self {
        let mut listing = Self::of_tool(conversion.tool());
        for (at, tag) in tags(conversion) {
            let marked = listing.nodes_of(at).map(|node| node.marked_in_input(at, tag)).collect();
            listing.paint(marked, tag.tone);
        }
        listing
    }

    /// The schema that is sent, or the whole declaration, with what the rules made of it marked.
    pub fn output(conversion: &Conversion, whole_declaration: bool) -> Self {
        let arena = Bump::new();
        let schema = conversion.converted().schema;
        let shown = match schema {
            Some(schema) if !whole_declaration => Some(schema),
            _ => conversion.shown_declaration(&arena),
        };
        let Some(shown) = shown else { return Self::default() };
        let mut listing = Self::printed(shown);
        let links = Links::new(conversion.tool());
        for (at, tag) in tags(conversion) {
            let related = if tag.rule == &ref_inlined::RULE { links.related(at) } else { vec![at] };
            let nodes = related.into_iter().flat_map(|related| listing.nodes_of(related));
            let marked = nodes.filter_map(|node| node.marked_in_output(at, tag)).collect();
            listing.paint(marked, tag.tone);
        }
        if let Some(schema) = schema {
            listing.paint(listing.lines_of(&kept_markers(schema)), Tone::Rewritten);
        }
        listing
    }

    /// The lines.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The number to show beside the first line.
    pub fn first_number(&self) -> usize {
        self.first_number
    }

    /// The input nodes that a line shows: its key's, and its value's.
    pub fn origins(&self, line: usize) -> Vec<Origin> {
        self.node_on(line).map_or_else(Vec::new, |node| vec![node.key_at.input(), node.value_at.input()])
    }

    /// The lines that show these input nodes, or what was made from them.
    pub fn lines_of(&self, origins: &[Origin]) -> Vec<Range<usize>> {
        origins.iter().flat_map(|at| self.nodes_of(at.input())).map(|node| node.lines.clone()).collect()
    }

    /// The JSON Pointer of a line's node.
    pub fn pointer(&self, line: usize) -> String {
        let outwards = std::iter::successors(self.node_on(line), |node| self.nodes.get(node.parent?));
        let steps: Vec<_> = outwards.map(|node| node.step.as_str()).collect();
        steps.into_iter().rev().collect()
    }

    /// The first line of the node with this JSON Pointer.
    pub fn line_at(&self, pointer: &str) -> Option<usize> {
        let mut found = 0;
        for step in pointer.split('/').skip(1) {
            let is_child = |node: &Node| node.parent == Some(found) && node.step.strip_prefix('/') == Some(step);
            found = (found + 1..self.nodes.len()).find(|id| is_child(&self.nodes[*id]))?;
        }
        Some(self.nodes.get(found)?.lines.start)
    }

    /// The value of a line's node: a string's own text, or else its JSON.
    pub fn value(&self, line: usize) -> Option<String> {
        let text = unindented(self.lines.get(self.node_on(line)?.lines.clone())?);
        let arena = Bump::new();
        let mut parser = Parser::new(&arena);
        // What stands first is the value's key, if a colon follows it.
        let (_, first_end) = parser.value_at(&text, 0).ok()?;
        let start = text[first_end..].trim_start().strip_prefix(':').map_or(0, |rest| text.len() - rest.len());
        let (value, end) = parser.value_at(&text, start).ok()?;
        Some(value.as_str().unwrap_or(&text[value.at.offset()..end]).to_owned())
    }

    fn node_on(&self, line: usize) -> Option<&Node> {
        self.nodes.get(self.lines.get(line)?.node?)
    }

    fn nodes_of(&self, at: Origin) -> impl Iterator<Item = &Node> {
        self.by_origin.get(&at).into_iter().flatten().map(|id| &self.nodes[*id])
    }

    /// A line keeps the gravest tone that it is given.
    fn paint(&mut self, ranges: Vec<Range<usize>>, tone: Tone) {
        for range in ranges {
            for line in self.lines.get_mut(range).unwrap_or_default() {
                line.tone = line.tone.max(Some(tone));
            }
        }
    }

    fn add_node(&mut self, entry: Entry<'_>, parent: Option<usize>, line: usize) -> usize {
        let id = self.nodes.len();
        let mut step = String::new();
        if let Some(own) = entry.step {
            push_step(&mut step, own);
        }
        let node = Node { key_at: entry.key_at, value_at: entry.value.at, lines: line..line + 1, parent, step };
        self.by_origin.entry(node.key_at.input()).or_default().push(id);
        if node.value_at.input() != node.key_at.input() {
            self.by_origin.entry(node.value_at.input()).or_default().push(id);
        }
        self.nodes.push(node);
        id
    }

    fn printed(value: Json<'_>) -> Self {
        let mut listing = Self { first_number: 1, ..Self::default() };
        listing.print(Entry::root(value), None, "", "");
        listing
    }

    /// Adds the lines of a value, with `comma` after it.
    fn print(&mut self, entry: Entry<'_>, parent: Option<usize>, indent: &str, comma: &str) {
        let first = self.lines.len();
        let id = self.add_node(entry, parent, first);
        let key = entry.key_text();
        let line = |text: String| Line { text, tone: None, node: Some(id) };
        if let Some(text) = entry.inline_text() {
            for child in entry.children() {
                self.add_node(child, Some(id), first);
            }
            self.lines.push(line(format!("{indent}{key}{text}{comma}")));
            return;
        }
        let (open, close) = if entry.value.is_array() { ('[', ']') } else { ('{', '}') };
        self.lines.push(line(format!("{indent}{key}{open}")));
        let deeper = format!("{indent}  ");
        for (position, child) in entry.children().enumerate() {
            let is_last = position + 1 == entry.child_count();
            self.print(child, Some(id), &deeper, if is_last { "" } else { "," });
        }
        self.lines.push(line(format!("{indent}{close}{comma}")));
        self.nodes[id].lines.end = self.lines.len();
    }

    /// Places a value on the lines that it has in the source, and gives the line after it.
    fn place(&mut self, tool: &Tool, entry: Entry<'_>, parent: Option<usize>) -> usize {
        let first = tool.position(entry.key_at).line.saturating_sub(self.first_number);
        let id = self.add_node(entry, parent, first);
        if let Some(line) = self.lines.get_mut(first) {
            line.node.get_or_insert(id);
        }
        let mut end = first + 1;
        for child in entry.children() {
            end = end.max(self.place(tool, child, Some(id)));
        }
        // The tree does not know where a value ends, so its closing line is told by its look.
        if end > first + 1
            && let Some(line) = self.lines.get_mut(end)
            && line.text.trim_start().starts_with(['}', ']'])
        {
            line.node = Some(id);
            end += 1;
        }
        self.nodes[id].lines.end = end;
        end
    }
}

impl Node {
    fn first_line(&self) -> Range<usize> {
        self.lines.start..self.lines.start + 1
    }

    /// A grave finding on a keyword marks all of it; one on a whole schema marks its first line.
    fn marked_in_input(&self, at: Origin, tag: Tag) -> Range<usize> {
        if self.key_at == at && tag.tone >= Tone::Stripped && self.lines.len() <= MOST_MARKED_INPUT_LINES {
            self.lines.clone()
        } else {
            self.first_line()
        }
    }

    /// What was inlined or made for the finding at `at` is marked whole, and what it only touched by its first line.
    fn marked_in_output(&self, at: Origin, tag: Tag) -> Option<Range<usize>> {
        let is_made_for_it = self.key_at == at.made() && self.lines.len() <= MOST_MARKED_MADE_LINES;
        let is_made_leaf = self.value_at.is_made() && self.lines.len() == 1;
        if self.parent.is_some() && (tag.rule == &ref_inlined::RULE || is_made_for_it) {
            Some(self.lines.clone())
        } else if tag.tone == Tone::Warned || self.key_at.input() == at || is_made_leaf {
            Some(self.first_line())
        } else {
            None
        }
    }
}

/// Where the `encrypted` marker is still sent.
fn kept_markers(schema: Json<'_>) -> Vec<Origin> {
    let mut markers = Vec::new();
    walk::each_schema(schema, &mut |node| {
        if let Some(marker) = node.keyword_member(Keyword::Encrypted) {
            markers.push(marker.at);
        }
    });
    markers
}

/// The text of `lines`, without the indentation of the first.
fn unindented(lines: &[Line]) -> String {
    let first = lines.first().map_or("", |line| &line.text);
    let indent = &first[..first.len() - first.trim_start().len()];
    let texts: Vec<_> = lines.iter().map(|line| line.text.strip_prefix(indent).unwrap_or(&line.text)).collect();
    texts.join("\n")
}
