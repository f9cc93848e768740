//! The ways in which errors spell a place in a schema, and where each leads in one tool.

use indexmap::IndexMap;
use regex::Captures;
use rustc_hash::FxHashSet;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::reading::squashed;
use crate::json::Keyword::*;
use crate::json::{Json, Keyword, Member, Origin};
use crate::schema::{References, walk};

/// Steps of a path that are followed, which bounds the stack. No input that loads is nested half as deep.
const MOST_STEPS: usize = 256;
/// References and branches in a row that a path may pass without spelling them out. This ends a cycle of references.
const MOST_DETOURS: usize = 4;
/// Steps of a dotted path that are tried together as one key with dots in it.
const MOST_KEY_PARTS: usize = 6;

/// How an error spells a path. An error form's regular expression has a group of this name.
#[derive(Clone, Copy, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Spelling {
    /// `.properties[3].value.any_of[1]`
    Proto,
    /// `.properties[owner].any_of[1]`
    Named,
    /// `('properties', 'owner')`
    Tuple,
    /// `.owner.lead`: only property names, so `items` and branches may lie between and below them.
    Names,
    /// `properties.owner.anyOf.1`: a dot may belong to a key, and branch numbers may be missing.
    Dotted,
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    /// A key, or a position in a list.
    Key(String),
    /// The n-th key, in the order that the server received.
    Nth(usize),
}

impl Step {
    fn key(text: &str) -> Self {
        Self::Key(text.to_owned())
    }

    fn into_property(name: &str) -> [Self; 2] {
        [Self::key(Properties.name()), Self::key(name)]
    }
}

/// A place in a schema, as an error gives it.
pub(super) struct Path {
    steps: Vec<Step>,
    spelling: Spelling,
}

impl Path {
    /// The path in an error that matched a form, if the form has one.
    pub fn read(found: &Captures<'_>) -> Option<Self> {
        let (spelling, text) =
            Spelling::iter().find_map(|spelling| Some((spelling, found.name(spelling.into())?.as_str())))?;
        let mut steps = match spelling {
            Spelling::Proto | Spelling::Named => protobuf_steps(text, spelling),
            Spelling::Tuple => text.split('\'').skip(1).step_by(2).map(Step::key).collect(),
            Spelling::Names => text.split('.').skip(1).flat_map(Step::into_property).collect(),
            Spelling::Dotted if matches!(text, "root" | "top-level") => Vec::new(),
            Spelling::Dotted => text.split(['.', '[', ']']).filter(|step| !step.is_empty()).map(Step::key).collect(),
        };
        steps.truncate(MOST_STEPS);
        Some(Self { steps, spelling })
    }

    /// Where the path leads in `root`, and then to `property` if that is given.
    pub fn ends(&self, root: Json<'_>, property: Option<&str>, pointer_of: impl Fn(Origin) -> String) -> Ends {
        let mut steps = self.steps.clone();
        if let Some(name) = property {
            steps.extend(Step::into_property(name));
        }
        let mut walker = Walker {
            spelling: self.spelling,
            references: References::new(root),
            is_sorted: false,
            visited: FxHashSet::default(),
            ends: Vec::new(),
        };
        walker.schema(root, &steps, 0);
        if steps.iter().any(|step| matches!(step, Step::Nth(_))) {
            walker.is_sorted = true;
            walker.visited.clear();
            walker.schema(root, &steps, 0);
        }
        let mut by_pointer = IndexMap::new();
        for end in walker.ends {
            by_pointer.entry(pointer_of(end.at)).or_insert(end);
        }
        Ends { by_pointer }
    }
}

fn protobuf_steps(text: &str, spelling: Spelling) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut rest = text;
    while let Some(after_dot) = rest.strip_prefix('.') {
        let (field, after_field) = after_dot.split_at(after_dot.find(['.', '[']).unwrap_or(after_dot.len()));
        // Protobuf writes a map as a list of entries, each with a `key` and a `value`.
        if field != "value" {
            steps.push(Step::key(keyword_of_field(field)));
        }
        rest = after_field;
        if let Some(inside) = rest.strip_prefix('[') {
            let end = inside.find("].").or_else(|| inside.rfind(']')).unwrap_or(inside.len());
            let subscript = &inside[..end];
            match subscript.parse() {
                Ok(position) if spelling == Spelling::Proto && field == Properties.name() => {
                    steps.push(Step::Nth(position));
                }
                _ => steps.push(Step::key(subscript)),
            }
            rest = inside.get(end + 1..).unwrap_or_default();
        }
    }
    steps
}

/// Protobuf spells `anyOf` as `any_of`.
fn keyword_of_field(field: &str) -> &str {
    Keyword::from_snake_case(field).map_or(field, |keyword| keyword.name())
}

/// A schema that a path leads to.
pub(super) struct End {
    pub at: Origin,
    /// Whether it takes sorted keys to get there.
    pub is_sorted: bool,
    /// Whether the path also stands for the items and branches of this schema.
    reaches_below: bool,
}

impl End {
    /// Whether the place at the pointer `below`, from this schema on, is this schema's own and not a child's.
    fn owns(&self, below: &str) -> bool {
        let steps: Vec<_> = below.split('/').skip(1).collect();
        let enters_child = steps.len() > 1 && walk::HOLDS_SCHEMAS.contains(Keyword::of(steps[0]));
        !enters_child || (self.reaches_below && !steps.contains(&Properties.name()))
    }
}

/// All the schemas that a path leads to, the likeliest first.
#[derive(Default)]
pub(super) struct Ends {
    by_pointer: IndexMap<String, End>,
}

impl Ends {
    pub fn first(&self) -> Option<&End> {
        self.by_pointer.values().next()
    }

    /// The likeliest end whose own place `pointer` is.
    pub fn holding(&self, pointer: &str) -> Option<&End> {
        let step_starts = pointer.match_indices('/').map(|(at, _)| at);
        let holders = step_starts.chain([pointer.len()]).filter_map(|at| {
            let (above, below) = pointer.split_at(at);
            self.by_pointer.get_index_of(above).filter(|rank| self.by_pointer[*rank].owns(below))
        });
        holders.min().map(|rank| &self.by_pointer[rank])
    }
}

/// A state of the walk. Each is entered once, however many references lead to it.
#[derive(PartialEq, Eq, Hash)]
struct Visit {
    schema: Origin,
    steps_left: usize,
    detours: usize,
}

/// Follows a path through a schema in every way that it can be read.
struct Walker<'a> {
    spelling: Spelling,
    references: References<'a>,
    /// Whether positions count among sorted keys.
    is_sorted: bool,
    visited: FxHashSet<Visit>,
    ends: Vec<End>,
}

impl<'a> Walker<'a> {
    /// `detours` counts the moves in a row that the path does not spell out.
    fn schema(&mut self, schema: Json<'a>, steps: &[Step], detours: usize) {
        if detours > MOST_DETOURS || !self.visited.insert(Visit { schema: schema.at, steps_left: steps.len(), detours })
        {
            return;
        }
        self.follow_step(schema, steps);
        // Clients inline references before the provider sees them.
        if let Some(target) = schema.keyword(Ref).and_then(|text| self.references.target(text)) {
            self.schema(target, steps, detours + 1);
        }
        for member in schema.members() {
            if !steps.is_empty() && self.may_go_unsaid(member.keyword) {
                walk::each_child(member, |_, child| self.schema(child, steps, detours + 1));
            }
        }
    }

    fn may_go_unsaid(&self, keyword: Keyword) -> bool {
        matches!((self.spelling, keyword), (Spelling::Names, Items | AnyOf) | (Spelling::Dotted, AnyOf))
    }

    fn follow_step(&mut self, schema: Json<'a>, steps: &[Step]) {
        let member = match steps.first() {
            Some(Step::Key(key)) => schema.members().iter().find(|member| squashed(member.key) == *key),
            _ => None,
        };
        match (member, steps) {
            // `'type', '1'` names a member of a type list, which is no child.
            (Some(member), [_, _, rest @ ..]) if member.keyword == Type => self.schema(schema, rest, 0),
            (Some(member), [_, rest @ ..])
                if walk::HOLDS_SCHEMAS.contains(member.keyword)
                    && (!rest.is_empty() || walk::holds_one(member.keyword)) =>
            {
                self.child(member, rest);
            }
            (Some(_), [_]) | (_, []) => {
                let reaches_below = self.spelling == Spelling::Names;
                self.ends.push(End { at: schema.at, is_sorted: self.is_sorted, reaches_below });
            }
            _ => {}
        }
    }

    /// Enters the schema under `member` that the next steps choose.
    fn child(&mut self, member: &Member<'a>, steps: &[Step]) {
        let children = member.value;
        match steps {
            _ if walk::holds_one(member.keyword) && !children.is_array() => self.schema(children, steps, 0),
            [Step::Nth(position), rest @ ..] => {
                let mut in_order: Vec<_> = children.members().iter().collect();
                if self.is_sorted {
                    in_order.sort_by_key(|child| child.key);
                }
                if let Some(child) = in_order.get(*position) {
                    self.schema(child.value, rest, 0);
                }
            }
            [Step::Key(first), rest @ ..] if children.is_array() => {
                let Ok(position) = first.parse::<usize>() else {
                    for branch in children.items() {
                        self.schema(*branch, steps, 1);
                    }
                    return;
                };
                if let Some(branch) = children.items().get(position) {
                    self.schema(*branch, rest, 0);
                }
            }
            _ => self.named_child(children.members(), steps),
        }
    }

    fn named_child(&mut self, children: &[Member<'a>], steps: &[Step]) {
        let most_parts = if self.spelling == Spelling::Dotted { MOST_KEY_PARTS } else { 1 };
        let mut parts = Vec::new();
        for step in steps.iter().take(most_parts) {
            let Step::Key(part) = step else { break };
            parts.push(part.as_str());
            let name = parts.join(".");
            for child in children.iter().filter(|child| squashed(child.key) == name) {
                self.schema(child.value, &steps[parts.len()..], 0);
            }
        }
    }
}
