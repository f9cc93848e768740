//! The ways in which errors spell a place in a schema, and where each leads in one tool.

use regex::Captures;

use super::reading::squashed;
use crate::json::Keyword::*;
use crate::json::{Json, Keyword, Member, Origin};
use crate::schema::{References, walk};

const MOST_ENDS: usize = 32;
const MOST_STEPS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
enum Step {
    /// A key, or a position in a list.
    Key(String),
    /// The n-th key, in the order that the server received.
    Nth(usize),
}

pub(super) struct Path {
    steps: Vec<Step>,
    /// Only property names are given, so `items` and branches may lie between and below them.
    names_only: bool,
    /// A dot may belong to a key, and branch numbers may be missing.
    is_dotted: bool,
}

/// A schema that a path leads to.
pub(super) struct End {
    pub at: Origin,
    /// Whether it takes sorted keys to get there.
    pub is_sorted: bool,
    reaches_below: bool,
}

impl End {
    /// Whether the place `inner` is this schema's own, given this schema's pointer.
    pub fn holds(&self, own: &str, inner: &str) -> bool {
        let Some(rest) = inner.strip_prefix(own).filter(|rest| rest.is_empty() || rest.starts_with('/')) else {
            return false;
        };
        let steps: Vec<_> = rest.split('/').skip(1).collect();
        let enters_child = steps.len() > 1 && walk::HOLDS_SCHEMAS.has(Keyword::of(steps[0]));
        !enters_child || (self.reaches_below && !steps.contains(&Properties.name()))
    }
}

/// Protobuf spells `anyOf` as `any_of`.
fn camel_case(field: &str) -> String {
    let squeezed = field.replace('_', "");
    Keyword::KNOWN
        .iter()
        .map(|known| known.name())
        .find(|known| known.eq_ignore_ascii_case(&squeezed))
        .unwrap_or(field)
        .to_owned()
}

impl Path {
    pub fn read(found: &Captures<'_>) -> Option<Self> {
        let key = |text: &str| Step::Key(text.to_owned());
        let (style, text) = ["proto", "named", "tuple", "names", "dotted"]
            .into_iter()
            .find_map(|style| Some((style, found.name(style)?.as_str())))?;
        let mut steps = Vec::new();
        match style {
            "proto" | "named" => {
                let mut rest = text;
                while let Some(after_dot) = rest.strip_prefix('.') {
                    let (field, after) = after_dot.split_at(after_dot.find(['.', '[']).unwrap_or(after_dot.len()));
                    steps.extend((field != "value").then(|| Step::Key(camel_case(field))));
                    rest = after;
                    if let Some(inside) = after.strip_prefix('[') {
                        let end = inside.find("].").or(inside.rfind(']')).unwrap_or(inside.len());
                        let by_position =
                            inside[..end].parse().ok().filter(|_| style == "proto" && field == Properties.name());
                        steps.push(by_position.map_or(key(&inside[..end]), Step::Nth));
                        rest = inside.get(end + 1..).unwrap_or_default();
                    }
                }
            }
            "tuple" => steps.extend(text.split('\'').skip(1).step_by(2).map(key)),
            "names" => steps.extend(text.split('.').skip(1).flat_map(|name| [key(Properties.name()), key(name)])),
            _ if matches!(text, "root" | "top-level") => {}
            _ => steps.extend(text.split(['.', '[', ']']).filter(|step| !step.is_empty()).map(key)),
        }
        steps.truncate(MOST_STEPS);
        Some(Self { steps, names_only: style == "names", is_dotted: style == "dotted" })
    }

    /// Where the path leads in `root`, and then to `property` if that is given.
    pub fn ends(&self, root: Json<'_>, property: Option<&str>) -> Vec<End> {
        let more =
            property.into_iter().flat_map(|name| [Properties.name(), name]).map(|text| Step::Key(text.to_owned()));
        let steps: Vec<_> = self.steps.iter().cloned().chain(more).collect();
        let mut walker = Walker {
            path: self,
            references: References::new(root),
            is_sorted: false,
            ends: Vec::new(),
            moves_left: 10_000,
        };
        walker.schema(root, &steps, 0);
        if steps.iter().any(|step| matches!(step, Step::Nth(_))) {
            walker.is_sorted = true;
            walker.schema(root, &steps, 0);
        }
        walker.ends
    }
}

struct Walker<'p, 'a> {
    path: &'p Path,
    references: References<'a>,
    is_sorted: bool,
    ends: Vec<End>,
    moves_left: usize,
}

impl<'a> Walker<'_, 'a> {
    /// `detours` counts the moves in a row that the path does not spell out.
    fn schema(&mut self, schema: Json<'a>, steps: &[Step], detours: usize) {
        if self.ends.len() >= MOST_ENDS || self.moves_left == 0 || detours > 4 {
            return;
        }
        self.moves_left -= 1;
        let keyword = match steps.first() {
            Some(Step::Key(key)) => schema.members().iter().find(|member| squashed(member.key) == *key),
            _ => None,
        };
        match (keyword, steps) {
            // `'type', '1'` names a member of a type list, which is no child.
            (Some(member), [_, _, rest @ ..]) if member.keyword == Type => self.schema(schema, rest, 0),
            (Some(member), [_, rest @ ..])
                if walk::HOLDS_SCHEMAS.has(member.keyword) && (!rest.is_empty() || walk::holds_one(member.keyword)) =>
            {
                self.child(member, rest)
            }
            (Some(_), [_]) | (_, []) => {
                self.ends.push(End { at: schema.at, is_sorted: self.is_sorted, reaches_below: self.path.names_only })
            }
            _ => {}
        }
        // Clients inline references before the provider sees them.
        if let Some(target) = schema.keyword(Ref).and_then(|text| self.references.target(text)) {
            self.schema(target, steps, detours + 1);
        }
        let may_skip = |member: &&Member| {
            (self.path.names_only && member.keyword == Items)
                || ((self.path.names_only || self.path.is_dotted) && member.keyword == AnyOf)
        };
        for member in schema.members().iter().filter(may_skip).filter(|_| !steps.is_empty()).collect::<Vec<_>>() {
            walk::each_child(member, |_, child| self.schema(child, steps, detours + 1));
        }
    }

    fn child(&mut self, member: &Member<'a>, steps: &[Step]) {
        let named = member.value.members();
        match steps {
            _ if walk::holds_one(member.keyword) && !member.value.is_array() => self.schema(member.value, steps, 0),
            [Step::Nth(position), rest @ ..] => {
                let mut order: Vec<_> = named.iter().collect();
                if self.is_sorted {
                    order.sort_by_key(|member| member.key);
                }
                order.get(*position).inspect(|member| self.schema(member.value, rest, 0));
            }
            [Step::Key(first), rest @ ..] if member.value.is_array() => match first.parse::<usize>() {
                Ok(position) => drop(member.value.items().get(position).inspect(|item| self.schema(**item, rest, 0))),
                Err(_) => member.value.items().iter().for_each(|item| self.schema(*item, steps, 1)),
            },
            _ => {
                let mut name = String::new();
                for (used, step) in steps.iter().enumerate().take(if self.path.is_dotted { 6 } else { 1 }) {
                    let Step::Key(part) = step else { break };
                    name = if used == 0 { part.clone() } else { format!("{name}.{part}") };
                    named
                        .iter()
                        .filter(|member| squashed(member.key) == name)
                        .for_each(|member| self.schema(member.value, &steps[used + 1..], 0));
                }
            }
        }
    }
}
