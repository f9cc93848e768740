//! A schema as numbered lines that know their input nodes, for panes that are read side by side.

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::{Tag, Tone, tags};
use crate::convert::Conversion;
use crate::convert::rules::REF_INLINED;
use crate::json::{Index, Json, Keyword, Origin, Step, push_step};
use crate::load::Tool;
use crate::schema::{References, walk};

/// The most characters of a value that is kept on one line.
const INLINE: usize = 48;

/// One line of a [`Listing`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Its text, indented.
    pub text: String,
    /// The gravest finding on it.
    pub tone: Option<Tone>,
    /// The outermost node that starts on it, or else the one that it closes.
    node: usize,
}

#[derive(Clone, Debug)]
struct Placed {
    key_at: Origin,
    value_at: Origin,
    lines: Range<usize>,
    parent: Option<usize>,
    /// The last step of its pointer.
    step: String,
}

/// Indented JSON, line by line.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    lines: Vec<Line>,
    first_number: usize,
    nodes: Vec<Placed>,
    by_origin: FxHashMap<Origin, Vec<usize>>,
}

impl Listing {
    /// A tool's schema, on the file's own lines unless it is minified or not JSON.
    pub fn of_tool(tool: &Tool) -> Self {
        let Some(schema) = tool.definition().schema else { return Self::default() };
        let (text, first_number) = tool.schema_text();
        if tool.base().is_none() && tool.schema_span().is_none_or(|span| !tool.source().text()[span].contains('\n')) {
            return Self::printed(schema);
        }
        let lines =
            text.lines().map(|line| Line { text: line.replace('\t', "  "), tone: None, node: usize::MAX }).collect();
        let mut listing = Self { lines, first_number, ..Self::default() };
        listing.find(tool, schema, schema.at, None);
        listing.indexed()
    }

    /// The input of a conversion, with its findings marked.
    pub fn input(conversion: &Conversion) -> Self {
        let mut listing = Self::of_tool(conversion.tool());
        for (at, tag) in by_rising_tone(conversion) {
            for node in listing.by_origin.get(&at).cloned().unwrap_or_default() {
                // A finding on a whole schema marks its first line; one on a keyword marks the keyword.
                let Placed { lines, key_at, .. } = listing.nodes[node].clone();
                let is_whole = key_at == at && tag.tone >= Tone::Stripped && lines.len() <= 12;
                listing.paint(if is_whole { lines } else { lines.start..lines.start + 1 }, tag.tone);
            }
        }
        listing
    }

    /// The schema that is sent, or the whole declaration, with what the rules made of it marked.
    pub fn output(conversion: &Conversion, whole_declaration: bool) -> Self {
        let arena = Bump::new();
        let schema = conversion.converted().schema;
        let Some(shown) = schema.filter(|_| !whole_declaration).or(conversion.shown_declaration(&arena)) else {
            return Self::default();
        };
        let (mut listing, links) = (Self::printed(shown), Links::new(conversion.tool()));
        for (at, tag) in by_rising_tone(conversion) {
            let related = if tag.rule == &REF_INLINED { links.related(at) } else { vec![at] };
            for node in
                related.iter().flat_map(|at| listing.by_origin.get(at).cloned().unwrap_or_default()).collect::<Vec<_>>()
            {
                let Placed { lines, key_at, value_at, parent, .. } = listing.nodes[node].clone();
                if tag.rule == &REF_INLINED && parent.is_some()
                    || (key_at.is_made() && key_at.input() == at && parent.is_some() && lines.len() <= 40)
                {
                    listing.paint(lines, tag.tone);
                } else if tag.tone == Tone::Warned || key_at.input() == at || (value_at.is_made() && lines.len() == 1) {
                    listing.paint(lines.start..lines.start + 1, tag.tone);
                }
            }
        }
        let mut markers: Vec<&crate::json::Member> = Vec::new();
        schema.inspect(|schema| {
            walk::each_schema(*schema, &mut |node| markers.extend(node.keyword_member(Keyword::Encrypted)))
        });
        for lines in listing.lines_of(&markers.iter().map(|marker| marker.at).collect::<Vec<_>>()) {
            listing.paint(lines, Tone::Rewritten);
        }
        listing
    }

    fn paint(&mut self, lines: Range<usize>, tone: Tone) {
        self.lines.get_mut(lines).into_iter().flatten().for_each(|line| line.tone = line.tone.max(Some(tone)));
    }

    fn printed(value: Json<'_>) -> Self {
        let mut listing = Self { first_number: 1, ..Self::default() };
        listing.print(value, value.at, None, 0, "");
        listing.indexed()
    }

    fn add_node(&mut self, value: Json<'_>, key_at: Origin, parent: Option<(usize, Step<'_>)>, line: usize) -> usize {
        let mut step = String::new();
        parent.inspect(|(_, own)| push_step(&mut step, *own));
        self.nodes.push(Placed {
            key_at,
            value_at: value.at,
            lines: line..line + 1,
            parent: parent.map(|(id, _)| id),
            step,
        });
        self.nodes.len() - 1
    }

    fn print(&mut self, value: Json<'_>, key_at: Origin, parent: Option<(usize, Step<'_>)>, depth: usize, end: &str) {
        let (first, indent) = (self.lines.len(), "  ".repeat(depth));
        let node = self.add_node(value, key_at, parent, first);
        let key = match parent {
            Some((_, Step::Key(key))) => format!("{}: ", serde_json::Value::from(key)),
            _ => String::new(),
        };
        let count = value.members().len() + value.items().len();
        let is_flat = children(value).all(|(_, _, child)| child.members().is_empty() && child.items().is_empty());
        if count == 0
            || (depth > 0 && is_flat && (value.is_array() || count == 1) && count < INLINE && value.size() <= INLINE)
        {
            let parts: Vec<_> = children(value)
                .map(|(step, _, child)| {
                    if let Step::Key(key) = step {
                        format!("{}: {child}", serde_json::Value::from(key))
                    } else {
                        child.to_string()
                    }
                })
                .collect();
            let text = match (count, value.is_array()) {
                (0, _) => value.to_string(),
                (_, true) => format!("[{}]", parts.join(", ")),
                (_, false) => format!("{{ {} }}", parts.join(", ")),
            };
            for (step, at, child) in children(value) {
                self.add_node(child, at, Some((node, step)), first);
            }
            return self.lines.push(Line { text: format!("{indent}{key}{text}{end}"), tone: None, node });
        }
        let (open, close) = if value.is_array() { ('[', ']') } else { ('{', '}') };
        self.lines.push(Line { text: format!("{indent}{key}{open}"), tone: None, node });
        for (position, (step, at, child)) in children(value).enumerate() {
            self.print(child, at, Some((node, step)), depth + 1, if position + 1 < count { "," } else { "" });
        }
        self.lines.push(Line { text: format!("{indent}{close}{end}"), tone: None, node });
        self.nodes[node].lines.end = self.lines.len();
    }

    /// Places the nodes of `value` on the lines that they have in the source.
    fn find(&mut self, tool: &Tool, value: Json<'_>, key_at: Origin, parent: Option<(usize, Step<'_>)>) -> usize {
        let first = tool.position(key_at).line.saturating_sub(self.first_number);
        let node = self.add_node(value, key_at, parent, first);
        if let Some(line) = self.lines.get_mut(first).filter(|line| line.node == usize::MAX) {
            line.node = node;
        }
        let mut end = children(value)
            .map(|(step, at, child)| self.find(tool, child, at, Some((node, step))))
            .fold(first + 1, usize::max);
        if let Some(line) =
            self.lines.get_mut(end).filter(|line| end > first + 1 && line.text.trim_start().starts_with(['}', ']']))
        {
            line.node = node;
            end += 1;
        }
        self.nodes[node].lines.end = end;
        end
    }

    fn indexed(mut self) -> Self {
        for (id, node) in self.nodes.iter().enumerate() {
            self.by_origin.entry(node.key_at.input()).or_default().push(id);
            if node.value_at.input() != node.key_at.input() {
                self.by_origin.entry(node.value_at.input()).or_default().push(id);
            }
        }
        self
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
        let node = self.lines.get(line).and_then(|line| self.nodes.get(line.node));
        node.map_or_else(Vec::new, |node| vec![node.key_at.input(), node.value_at.input()])
    }

    /// The lines that show these input nodes, or what was made from them.
    pub fn lines_of(&self, origins: &[Origin]) -> Vec<Range<usize>> {
        origins
            .iter()
            .filter_map(|at| self.by_origin.get(&at.input()))
            .flatten()
            .map(|&node| self.nodes[node].lines.clone())
            .collect()
    }

    /// The JSON Pointer of a line's node.
    pub fn pointer(&self, line: usize) -> String {
        let node = self.lines.get(line).and_then(|line| self.nodes.get(line.node));
        let steps: Vec<_> =
            std::iter::successors(node, |node| self.nodes.get(node.parent?)).map(|node| node.step.as_str()).collect();
        steps.into_iter().rev().collect()
    }

    /// The first line of the node with this JSON Pointer.
    pub fn line_at(&self, pointer: &str) -> Option<usize> {
        // A node's children follow it, so each step searches on from its parent.
        let child = |parent: usize, step: &str| {
            let mut later = self.nodes.iter().enumerate().skip(parent + 1);
            later.find(|(_, node)| node.parent == Some(parent) && node.step[1..] == *step).map(|(id, _)| id)
        };
        Some(self.nodes.get(pointer.split('/').skip(1).try_fold(0, child)?)?.lines.start)
    }

    /// The value of a line's node: a string's own text, or else its JSON.
    pub fn value(&self, line: usize) -> Option<String> {
        let node = self.nodes.get(self.lines.get(line)?.node)?;
        let lines = self.lines.get(node.lines.clone())?;
        let indent = &lines.first()?.text[..lines.first()?.text.len() - lines.first()?.text.trim_start().len()];
        let text = lines
            .iter()
            .map(|line| line.text.strip_prefix(indent).unwrap_or(&line.text))
            .collect::<Vec<_>>()
            .join("\n");
        let arena = Bump::new();
        let mut parser = crate::json::Parser::new(&arena);
        let (mut value, mut end) = parser.value_at(&text, 0).ok()?;
        if let Some(rest) = text[end..].trim_start().strip_prefix(':') {
            (value, end) = parser.value_at(&text, text.len() - rest.len()).ok()?;
        }
        Some(value.as_str().unwrap_or(&text[value.at.offset()..end]).to_owned())
    }
}

fn children<'a>(value: Json<'a>) -> impl Iterator<Item = (Step<'a>, Origin, Json<'a>)> {
    let items = value.items().iter().enumerate().map(|(position, item)| (Step::Item(position), item.at, *item));
    value.members().iter().map(|member| (Step::Key(member.key), member.at, member.value)).chain(items)
}

fn by_rising_tone(conversion: &Conversion) -> Vec<(Origin, Tag)> {
    let mut tags: Vec<_> = tags(conversion).into_iter().collect();
    tags.sort_by_key(|(at, tag)| (tag.tone, *at));
    tags
}

/// Which input nodes belong together across views.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// For each node: its key, its value, and its parent's key.
    nodes: FxHashMap<Origin, (Origin, Origin, Option<Origin>)>,
    /// For each reference, and each schema that holds one: the reference and its target.
    references: FxHashMap<Origin, (Origin, Origin)>,
}

impl Links {
    /// The links of one tool.
    pub fn new(tool: &Tool) -> Self {
        let mut links = Self::default();
        let Some(schema) = tool.definition().schema else { return links };
        links.add(schema, schema.at, None);
        if tool.definition().keywords().meets(crate::schema::vocabulary::REFERENCES) {
            let index = Index::new(schema);
            for link in References::new(schema).links {
                let (Ok(target), Some((holder, _))) = (link.target, index.ancestors(link.member.at).next()) else {
                    continue;
                };
                links.references.extend([link.member.at, holder.at].map(|at| (at, (link.member.at, target))));
            }
        }
        links
    }

    fn add(&mut self, value: Json<'_>, key_at: Origin, parent: Option<Origin>) {
        self.nodes.extend([key_at, value.at].map(|at| (at, (key_at, value.at, parent))));
        children(value).for_each(|(_, at, child)| self.add(child, at, Some(key_at)));
    }

    /// A node's own origins and, for a reference, those of its use and its definition.
    pub fn related(&self, at: Origin) -> Vec<Origin> {
        let Some(&(key, value, _)) = self.nodes.get(&at) else { return vec![at] };
        let mut related = vec![key, value];
        if let Some(&(reference, target)) = self.references.get(&key).or(self.references.get(&value)) {
            let holder = self.parent(reference).and_then(|holder| self.nodes.get(&holder));
            related.extend(
                [reference]
                    .into_iter()
                    .chain(holder.into_iter().flat_map(|holder| [holder.0, holder.1]))
                    .chain([target]),
            );
        }
        related
    }

    /// The node around this one.
    pub fn parent(&self, at: Origin) -> Option<Origin> {
        self.nodes.get(&at)?.2
    }
}
