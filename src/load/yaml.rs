//! YAML, read by the 1.2 core schema: `no` stays a string and `1.10` keeps its digits.

use std::ops::Range;

use granit_parser::{ErrorKind, Event, ScalarStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reader::{Failure, Piece, Reader};
use crate::json::{Decimal, Json, Kind, MAX_DEPTH, Member, Origin, ParseError, Parser, Syntax};

/// A few lines of aliases can stand for billions of values. Real files add thousands.
const MOST_ALIASED_VALUES: usize = 1_000_000;
const MOST_ALIASED_BYTES: usize = 64 << 20;
/// The parser's id for a node without an anchor.
const NO_ANCHOR: usize = 0;

/// What a node amounts to once its aliases are written out.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    values: usize,
    bytes: usize,
    depth: usize,
}

impl Weight {
    fn add(&mut self, child: Self) {
        self.values += child.values;
        self.bytes += child.bytes;
        self.depth = self.depth.max(child.depth + 1);
    }
}

/// A finished node.
#[derive(Clone, Copy)]
struct Node<'a> {
    value: Json<'a>,
    weight: Weight,
}

/// A sequence or mapping whose end has not come yet.
struct Open<'a> {
    at: Origin,
    anchor: usize,
    /// For a mapping, keys and values in turn.
    children: Vec<Json<'a>>,
    weight: Weight,
}

/// Builds trees from the parser's events. Aliased nodes are shared, and so repeat their origins.
#[derive(Default)]
struct Builder<'a> {
    documents: Vec<Json<'a>>,
    open: Vec<Open<'a>>,
    anchors: FxHashMap<usize, Node<'a>>,
    /// What all aliases have added so far.
    aliased: Weight,
}

/// The documents in a part of the reader's text.
pub(super) fn pieces<'a>(reader: &mut Reader<'a>, part: Range<usize>) -> Result<Vec<Piece<'a>>, Failure> {
    let mut builder = Builder { aliased: reader.aliased, ..Builder::default() };
    for event in granit_parser::Parser::new_from_str(&reader.text[part.clone()]) {
        let (event, span) = event.map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::RecursionLimitExceeded => Syntax::TooDeep,
                _ => Syntax::Invalid(error.info()),
            };
            Failure::new("YAML", ParseError { offset: part.start + error.marker().byte_offset().unwrap_or(0), cause })
        })?;
        let at = Origin::new(part.start + span.start.byte_offset().unwrap_or(0));
        builder.take(&mut reader.parser, event, at).map_err(|error| Failure::new("YAML", error))?;
    }
    reader.aliased = builder.aliased;
    Ok(builder.documents.into_iter().map(|document| Piece::whole(reader.distinct(document, None))).collect())
}

impl<'a> Builder<'a> {
    fn take(&mut self, parser: &mut Parser<'a>, event: Event<'_>, at: Origin) -> Result<(), ParseError> {
        let fail = |cause| ParseError { offset: at.offset(), cause };
        match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if self.open.len() == MAX_DEPTH {
                    return Err(fail(Syntax::TooDeep));
                }
                let weight = Weight { values: 1, bytes: 0, depth: 1 };
                self.open.push(Open { at, anchor: anchor_id, children: Vec::new(), weight });
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(done) = self.open.pop() else { return Ok(()) };
                let kind = match event {
                    Event::SequenceEnd { .. } => Kind::array(parser.arena, &done.children),
                    _ => mapping(parser, &done.children)?,
                };
                self.attach(Node { value: kind.at(done.at), weight: done.weight }, done.anchor);
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let text = &*parser.arena.alloc_str(&value);
                let is_quoted = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let kind = if is_quoted { Kind::String(text) } else { plain(parser, text) };
                let weight = Weight { values: 1, bytes: text.len(), depth: 0 };
                self.attach(Node { value: kind.at(at), weight }, anchor_id);
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id).map_err(fail)?,
            _ => {}
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize) -> Result<(), Syntax> {
        let node = *self.anchors.get(&anchor).ok_or_else(|| Syntax::Invalid("an alias contains itself".into()))?;
        self.aliased.add(node.weight);
        if self.aliased.values > MOST_ALIASED_VALUES || self.aliased.bytes > MOST_ALIASED_BYTES {
            return Err(Syntax::TooManyAliases);
        }
        if self.open.len() + node.weight.depth > MAX_DEPTH {
            return Err(Syntax::TooDeep);
        }
        self.attach(node, NO_ANCHOR);
        Ok(())
    }

    fn attach(&mut self, node: Node<'a>, anchor: usize) {
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, node);
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.children.push(node.value);
                parent.weight.add(node.weight);
            }
            None => self.documents.push(node.value),
        }
    }
}

fn mapping<'a>(parser: &mut Parser<'a>, children: &[Json<'a>]) -> Result<Kind<'a>, ParseError> {
    let own_keys = || children.iter().step_by(2).filter_map(|key| key.as_str()).collect::<FxHashSet<_>>();
    let mut taken = None;
    let mut members = Vec::with_capacity(children.len() / 2);
    for &[key, value] in children.as_chunks().0 {
        let name = match key.kind {
            Kind::String("<<") if value.is_object() || value.is_array() => {
                // The mapping's own keys win over merged ones, and earlier merges over later.
                let merged = value.members().iter().chain(value.items().iter().flat_map(|item| item.members()));
                let taken = taken.get_or_insert_with(own_keys);
                members.extend(merged.filter(|member| taken.insert(member.key)));
                continue;
            }
            Kind::String(name) | Kind::Number(name) => name,
            Kind::Null | Kind::Bool(_) => parser.arena.alloc_str(&key.to_string()),
            _ => {
                return Err(ParseError {
                    offset: key.at.offset(),
                    cause: Syntax::Invalid("a key is not a plain value".into()),
                });
            }
        };
        members.push(Member::new(name, key.at, value));
    }
    Ok(parser.object(&members))
}

fn plain<'a>(parser: &Parser<'a>, text: &'a str) -> Kind<'a> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        _ if Decimal::parse(text).is_some() => Kind::Number(text),
        _ => respelled(text).map_or(Kind::String(text), |digits| Kind::number(parser.arena, digits)),
    }
}

/// JSON's spelling of `0x1f`, `0o17`, `+1`, `.5` and `5.`. Digits with a leading zero stay text, as YAML's
/// versions disagree about them.
fn respelled(text: &str) -> Option<String> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u128::from_str_radix(digits, radix).ok().map(|number| number.to_string());
        }
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let size = text.strip_prefix(['-', '+']).unwrap_or(text);
    let zero = if size.starts_with('.') { "0" } else { "" };
    let spelled = format!("{sign}{zero}{}", size.strip_suffix('.').unwrap_or(size));
    (size != "." && Decimal::parse(&spelled).is_some()).then_some(spelled)
}
