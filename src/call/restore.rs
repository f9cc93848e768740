//! Between a call in the tool's own terms and the same call on the wire.

use std::cell::Cell;

use bumpalo::Bump;
use serde_json::Value;

use super::Meaning;
use crate::convert::{CUSTOM_AS_FUNCTION, Conversion, Converter};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Member, Parser};
use crate::load::Tool;
use crate::schema::{Evaluator, Types};

const MOST_STEPS: usize = 4_000_000;
const MOST_DEPTH: usize = 400;

/// A model's call, in the tool's own terms.
pub struct Call {
    /// The tool to run.
    pub tool: Tool,
    /// Its arguments.
    pub arguments: Value,
}

/// Why a call could not be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The model called a name that was not declared.
    #[error("no tool is called `{0}`")]
    UnknownTool(String),
    /// The tool was never declared to this target.
    #[error("the tool is rejected on this target, so there is no call to restore")]
    Rejected,
    /// An argument that is sent as JSON text holds something else.
    #[error("`{0}` should hold JSON text, and does not")]
    NotJson(String),
    /// The call and the declaration together are past the bound on work.
    #[error("the call is too intricate to restore within the limits")]
    TooIntricate,
}

impl Converter {
    /// Turns the model's call of `name` back into the tool's own terms.
    pub fn restore(&self, name: &str, arguments: &Value) -> Result<Call, RestoreError> {
        let conversion = self.find(name).ok_or_else(|| RestoreError::UnknownTool(name.to_owned()))?;
        Ok(Call { tool: conversion.tool().clone(), arguments: conversion.restore(arguments)? })
    }
}

impl Conversion {
    /// Maps argument names back, removes filler nulls at every depth and parses JSON text. It does not validate.
    pub fn restore(&self, arguments: &Value) -> Result<Value, RestoreError> {
        self.converted().declaration.ok_or(RestoreError::Rejected)?;
        if !self.needs_restore() {
            return Ok(arguments.clone());
        }
        let arena = Bump::new();
        let Some(wire) = Wire::new(&arena, self) else { return Ok(arguments.clone()) };
        let restored = wire.restore(Json::from_value(&arena, arguments))?;
        Ok(restored.get("input").filter(|_| self.has(&CUSTOM_AS_FUNCTION)).unwrap_or(restored).to_value())
    }

    /// A call in the tool's own terms, as a model would send it under this declaration.
    pub fn as_sent(&self, arguments: &Value) -> Value {
        let arena = Bump::new();
        let sent = Wire::new(&arena, self).and_then(|wire| wire.send(Json::from_value(&arena, arguments)));
        sent.map_or_else(|| arguments.clone(), Json::to_value)
    }
}

/// A declaration's schema, whose marks say how its calls differ from the tool's.
pub(super) struct Wire<'a> {
    pub meaning: Meaning<'a>,
    renamed: &'a [(&'a str, &'a str)],
    has_marks: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Send,
    Restore,
}

impl<'a> Wire<'a> {
    pub fn new(arena: &'a Bump, conversion: &'a Conversion) -> Option<Self> {
        let schema = conversion.converted().schema?;
        let mut has_marks = false;
        schema.each_member(&mut |member| has_marks |= member.marks.filler_null || member.marks.json_text);
        Some(Self {
            meaning: Meaning::of_declaration(arena, schema),
            renamed: conversion.renamed_arguments(),
            has_marks,
        })
    }

    pub fn send(&self, call: Json<'a>) -> Option<Json<'a>> {
        self.translate(self.rename(call, Direction::Send), Direction::Send).ok()
    }

    pub fn restore(&self, call: Json<'a>) -> Result<Json<'a>, RestoreError> {
        Ok(self.rename(self.translate(call, Direction::Restore)?, Direction::Restore))
    }

    fn rename(&self, call: Json<'a>, direction: Direction) -> Json<'a> {
        if self.renamed.is_empty() || !call.is_object() {
            return call;
        }
        let pairs = || {
            self.renamed.iter().map(|&(old, new)| if direction == Direction::Send { (old, new) } else { (new, old) })
        };
        // Where a call gives both names, the declared one counts.
        let is_shadowed = |member: &&Member| pairs().any(|(from, to)| to == member.key && call.get(from).is_some());
        let renamed = |member: &Member<'a>| Member {
            key: pairs().find(|pair| pair.0 == member.key).map_or(member.key, |pair| pair.1),
            ..*member
        };
        let members: Vec<_> = call.members().iter().filter(|member| !is_shadowed(member)).map(renamed).collect();
        Kind::object(self.meaning.pass.arena, &members).at(call.at)
    }

    fn translate(&self, call: Json<'a>, direction: Direction) -> Result<Json<'a>, RestoreError> {
        if !self.has_marks {
            return Ok(call);
        }
        let evaluator = Evaluator::with_allowance(&self.meaning.pass.references, MOST_STEPS);
        Walk { meaning: &self.meaning, evaluator, direction, steps_left: Cell::new(MOST_STEPS) }.value(
            self.meaning.root,
            call,
            0,
        )
    }
}

struct Walk<'m, 'a> {
    meaning: &'m Meaning<'a>,
    evaluator: Evaluator<'m, 'a>,
    direction: Direction,
    steps_left: Cell<usize>,
}

impl<'a> Walk<'_, 'a> {
    fn value(&self, schema: Json<'a>, mut value: Json<'a>, depth: usize) -> Result<Json<'a>, RestoreError> {
        if !value.is_object() && !value.is_array() {
            return Ok(value);
        }
        let left = self.steps_left.get().checked_sub(1).filter(|_| depth < MOST_DEPTH);
        self.steps_left.set(left.ok_or(RestoreError::TooIntricate)?);
        let pass = &self.meaning.pass;
        let target = schema.keyword(Ref).and_then(|text| pass.references.target(text));
        for part in target.iter().chain(schema.list(AllOf)) {
            value = self.value(*part, value, depth + 1)?;
        }
        if schema.has(AnyOf) {
            value = self.branch(schema.list(AnyOf), value, depth)?;
        }
        match (value.kind, schema.keyword(Items)) {
            (Kind::Array(items), Some(each)) => {
                let items: Vec<_> =
                    items.iter().map(|item| self.value(each, *item, depth + 1)).collect::<Result<_, _>>()?;
                Ok(Kind::array(pass.arena, &items).at(value.at))
            }
            (Kind::Object(given), _) if schema.has(Properties) => {
                Ok(Kind::object(pass.arena, &self.members(schema.properties(), given, depth)?).at(value.at))
            }
            _ => Ok(value),
        }
    }

    fn members(
        &self,
        declared: &'a [Member<'a>],
        given: &'a [Member<'a>],
        depth: usize,
    ) -> Result<Vec<Member<'a>>, RestoreError> {
        let (arena, by_name) = (self.meaning.pass.arena, Lookup::new(declared));
        let mut members = Vec::with_capacity(declared.len());
        for member in given {
            let value = match (by_name.get(member.key), self.direction, member.value.kind) {
                (None, ..) => member.value,
                (Some(own), Direction::Restore, Kind::Null) if own.marks.filler_null => continue,
                (Some(own), Direction::Restore, Kind::String(text)) if own.marks.json_text => {
                    Parser::new(arena).document(text).map_err(|_| RestoreError::NotJson(member.key.to_owned()))?
                }
                (Some(own), Direction::Send, _) if own.marks.json_text => {
                    Kind::String(arena.alloc_str(&member.value.to_string())).at(member.at)
                }
                (Some(own), ..) => self.value(own.value, member.value, depth + 1)?,
            };
            members.push(member.with(value));
        }
        if self.direction == Direction::Send {
            let given = Lookup::new(given);
            members.extend(
                declared
                    .iter()
                    .filter(|own| own.marks.filler_null && !given.has(own.key))
                    .map(|own| own.with(Kind::Null.at(own.at))),
            );
        }
        Ok(members)
    }

    /// Of the branches that fit, the one that leaves the fewest nulls: a null that stays could clear a field.
    /// A call that fits none is read by the branch that knows most of its keys.
    fn branch(&self, branches: &[Json<'a>], value: Json<'a>, depth: usize) -> Result<Json<'a>, RestoreError> {
        let followed = |branch: &Json<'a>| self.meaning.pass.references.follow(*branch);
        let candidates: Vec<_> =
            branches.iter().map(followed).filter(|branch| Types::declared(*branch).meets(Types::of(value))).collect();
        if let [only] = candidates[..] {
            return self.value(only, value, depth + 1);
        }
        let fits = |branch: Json, wire: Json| self.evaluator.takes(branch, wire) != Some(false);
        let mut readings = Vec::new();
        for &branch in candidates.iter().filter(|branch| self.direction == Direction::Send || fits(**branch, value)) {
            let read = self.value(branch, value, depth + 1)?;
            readings.extend((self.direction == Direction::Restore || fits(branch, read)).then_some(read));
        }
        let known_keys = |branch: &&Json| {
            value.members().iter().filter(|given| branch.properties().iter().any(|own| own.key == given.key)).count()
        };
        match (readings.into_iter().min_by_key(|read| nulls(*read)), candidates.iter().rev().max_by_key(known_keys)) {
            (Some(read), _) => Ok(read),
            (None, Some(nearest)) => self.value(*nearest, value, depth + 1),
            (None, None) => Ok(value),
        }
    }
}

fn nulls(value: Json<'_>) -> usize {
    let mut count = 0;
    value.each_member(&mut |member| count += usize::from(member.value.is_null()));
    count
}
