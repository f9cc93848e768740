//! YAML, read by the 1.2 core schema: `no` stays a string and `1.10` keeps its digits.

use granit_parser::{ErrorKind, Event, ScalarStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{Decimal, Json, Kind, MAX_DEPTH, Member, Origin, ParseError, Parser, Syntax};

const MOST_ALIASED_VALUES: usize = 1_000_000;
const MOST_ALIASED_BYTES: usize = 64 << 20;

/// What a node amounts to once its aliases are written out.
#[derive(Clone, Copy, Default)]
struct Weight {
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

struct Open<'a> {
    at: Origin,
    anchor: usize,
    /// For a mapping, keys and values in turn.
    children: Vec<Json<'a>>,
    weight: Weight,
}

/// Aliased nodes are shared, and so repeat their origins.
pub(super) fn documents<'a>(parser: &mut Parser<'a>, text: &'a str, base: usize) -> Result<Vec<Json<'a>>, ParseError> {
    let mut documents = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: FxHashMap<usize, (Json, Weight)> = FxHashMap::default();
    let mut aliased = Weight::default();
    for event in granit_parser::Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| ParseError {
            offset: base + error.marker().byte_offset().unwrap_or(0),
            cause: match error.kind() {
                ErrorKind::RecursionLimitExceeded => Syntax::TooDeep,
                _ => Syntax::Invalid(error.info()),
            },
        })?;
        let offset = base + span.start.byte_offset().unwrap_or(0);
        let (at, fail) = (Origin::new(offset), |cause| ParseError { offset, cause });
        let (value, weight, anchor) = match event {
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() == MAX_DEPTH => {
                return Err(fail(Syntax::TooDeep));
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push(Open {
                    at,
                    anchor: anchor_id,
                    children: Vec::new(),
                    weight: Weight { values: 1, bytes: 0, depth: 1 },
                });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(done) = open.pop() else { continue };
                let kind = match event {
                    Event::SequenceEnd { .. } => Kind::array(parser.arena, &done.children),
                    _ => mapping(parser, &done.children)?,
                };
                (kind.at(done.at), done.weight, done.anchor)
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let text = &*parser.arena.alloc_str(&value);
                let quoted = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let kind = if quoted { Kind::String(text) } else { plain(parser, text) };
                (kind.at(at), Weight { values: 1, bytes: text.len(), depth: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let &(value, weight) =
                    anchors.get(&anchor_id).ok_or(fail(Syntax::Invalid("an alias contains itself".into())))?;
                aliased.add(weight);
                if aliased.values > MOST_ALIASED_VALUES || aliased.bytes > MOST_ALIASED_BYTES {
                    return Err(fail(Syntax::TooManyAliases));
                }
                if open.len() + weight.depth > MAX_DEPTH {
                    return Err(fail(Syntax::TooDeep));
                }
                (value, weight, 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, (value, weight));
        }
        match open.last_mut() {
            Some(parent) => {
                parent.children.push(value);
                parent.weight.add(weight);
            }
            None => documents.push(value),
        }
    }
    Ok(documents)
}

fn mapping<'a>(parser: &mut Parser<'a>, children: &[Json<'a>]) -> Result<Kind<'a>, ParseError> {
    let mut taken: FxHashSet<_> = children.iter().step_by(2).filter_map(|key| key.as_str()).collect();
    let mut members = Vec::new();
    for &[key, value] in children.as_chunks().0 {
        let name = match key.kind {
            Kind::String("<<") if value.is_object() || value.is_array() => {
                // The mapping's own keys win over merged ones, and earlier merges over later.
                let merged = value.members().iter().chain(value.items().iter().flat_map(|item| item.members()));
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
    if let Some((digits, radix)) = text.strip_prefix("0x").zip(Some(16)).or(text.strip_prefix("0o").zip(Some(8))) {
        return u128::from_str_radix(digits, radix).ok().map(|number| number.to_string());
    }
    let (sign, size) = text.strip_prefix('-').map_or(("", text.strip_prefix('+').unwrap_or(text)), |size| ("-", size));
    let spelled =
        format!("{sign}{}{}", if size.starts_with('.') { "0" } else { "" }, size.strip_suffix('.').unwrap_or(size));
    (size != "." && Decimal::parse(&spelled).is_some()).then_some(spelled)
}
