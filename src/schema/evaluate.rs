//! A quick, bounded opinion on whether a schema takes a value.
//!
//! Rules use it on nulls and enum members, where compiling a validator for each node would cost too much.
//! It answers `None` rather than guess.

use std::cell::Cell;

use super::{References, Types, vocabulary};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Member};

const MOST_STEPS: usize = 50_000;
const MOST_DEPTH: usize = 160;

pub(crate) struct Evaluator<'r, 'a> {
    references: &'r References<'a>,
    steps_left: Cell<usize>,
    /// The steps that each question starts with; `None` where all questions share one allowance.
    steps_each: Option<usize>,
}

impl<'r, 'a> Evaluator<'r, 'a> {
    pub fn new(references: &'r References<'a>) -> Self {
        Self { references, steps_left: Cell::new(0), steps_each: Some(MOST_STEPS) }
    }

    pub fn with_allowance(references: &'r References<'a>, steps: usize) -> Self {
        Self { references, steps_left: Cell::new(steps), steps_each: None }
    }

    pub fn takes(&self, schema: Json<'_>, value: Json<'_>) -> Option<bool> {
        self.steps_left.set(self.steps_each.unwrap_or(self.steps_left.get()));
        self.schema(schema, value, 0)
    }

    pub fn takes_null(&self, schema: Json<'_>) -> bool {
        self.takes(schema, Kind::Null.at(schema.at)) == Some(true)
    }

    /// The opinion of one keyword of `schema`.
    pub fn keyword_takes(&self, schema: Json<'_>, member: &Member<'_>, value: Json<'_>) -> Option<bool> {
        self.steps_left.set(self.steps_each.unwrap_or(self.steps_left.get()));
        self.keyword(schema, member, value, 0)
    }

    fn schema(&self, schema: Json<'_>, value: Json<'_>, depth: usize) -> Option<bool> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        if depth > MOST_DEPTH {
            return None;
        }
        if value.is_null() && schema.is_nullable() {
            return Some(true);
        }
        schema.as_bool().or_else(|| all(schema.members().iter().map(|m| self.keyword(schema, m, value, depth + 1))))
    }

    fn keyword(&self, schema: Json<'_>, member: &Member<'_>, value: Json<'_>, depth: usize) -> Option<bool> {
        if !vocabulary::CONSTRAINTS.has(member.keyword)
            || !vocabulary::applies_to(member.keyword).meets(Types::of(value))
        {
            return Some(true);
        }
        let argument = member.value;
        let branches = || argument.items().iter().map(|branch| self.schema(*branch, value, depth));
        let size = || value.as_str().map_or(value.items().len() + value.members().len(), |text| text.chars().count());
        match member.keyword {
            Type => Some(Types::listed(argument).meets(Types::of(value))),
            Const => Some(argument.equals(value)),
            Enum => Some(argument.items().iter().any(|literal| literal.equals(value))),
            Ref => self.schema(self.references.target(argument)?, value, depth),
            AllOf => all(branches()),
            AnyOf => all(branches().map(|taken| taken.map(|taken| !taken))).map(|none| !none),
            OneOf => Some(branches().collect::<Option<Vec<_>>>()?.iter().filter(|taken| **taken).count() == 1),
            Not => self.schema(argument, value, depth).map(|taken| !taken),
            Then | Else => match schema.keyword(If) {
                Some(test) if self.schema(test, value, depth)? == (member.keyword == Then) => {
                    self.schema(argument, value, depth)
                }
                _ => Some(true),
            },
            If => Some(true),
            Minimum => Some(value.decimal()? >= argument.decimal()?),
            Maximum => Some(value.decimal()? <= argument.decimal()?),
            ExclusiveMinimum => Some(value.decimal()? > argument.decimal()?),
            ExclusiveMaximum => Some(value.decimal()? < argument.decimal()?),
            MultipleOf => value.decimal()?.is_multiple_of(&argument.decimal()?),
            MinLength | MinItems | MinProperties => Some(size() >= argument.count()?),
            MaxLength | MaxItems | MaxProperties => Some(size() <= argument.count()?),
            Pattern => super::pattern::matches(argument.as_str()?, value.as_str()?),
            Required => {
                let given = Lookup::new(value.members());
                Some(schema.required().all(|name| given.has(name)))
            }
            Properties => {
                let declared = Lookup::new(argument.members());
                let fits = |given: &Member| declared.get(given.key).map(|d| self.schema(d.value, given.value, depth));
                all(value.members().iter().filter_map(fits))
            }
            AdditionalProperties if !schema.has(PatternProperties) => {
                let declared = Lookup::new(schema.properties());
                all(value
                    .members()
                    .iter()
                    .filter(|m| !declared.has(m.key))
                    .map(|m| self.schema(argument, m.value, depth)))
            }
            PrefixItems => {
                all(argument.items().iter().zip(value.items()).map(|(s, item)| self.schema(*s, *item, depth)))
            }
            Items => {
                let rest = value.items().iter().skip(schema.list(PrefixItems).len());
                all(rest.map(|item| self.schema(argument, *item, depth)))
            }
            _ => None,
        }
    }
}

/// One refusal decides; otherwise one doubt does.
fn all(opinions: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut verdict = Some(true);
    for opinion in opinions {
        match opinion {
            Some(false) => return Some(false),
            None => verdict = None,
            Some(true) => {}
        }
    }
    verdict
}
