//! Applies a plan to a call, forward or backward.

use std::cell::OnceCell;

use bumpalo::Bump;

use super::RestoreError;
use crate::convert::{Case, Step, ToolPlan};
use crate::json::{Json, Kind, Lookup, Member, Parser};
use crate::schema::{Budget, Evaluator, References};

/// Shared steps can use each other, and the stack must hold.
const MOST_NESTED_STEPS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Send,
    Restore,
}

/// The plan's schemas, which tell the cases of a union apart.
struct Guards<'a> {
    by_name: Lookup<'a, 'a>,
    references: References<'a>,
}

pub(super) struct Translator<'a> {
    plan: &'a ToolPlan,
    arena: &'a Bump,
    budget: &'a Budget<'a>,
    guards: OnceCell<Guards<'a>>,
}

/// One walk over a call.
#[derive(Clone, Copy)]
struct Walk<'t, 'a> {
    translator: &'t Translator<'a>,
    direction: Direction,
    depth: usize,
}

impl<'a> Translator<'a> {
    pub fn new(plan: &'a ToolPlan, arena: &'a Bump, budget: &'a Budget<'a>) -> Self {
        Self { plan, arena, budget, guards: OnceCell::new() }
    }

    /// All but the unwrapping, so that the result can still be validated.
    pub fn restore(&self, call: Json<'a>) -> Result<Json<'a>, RestoreError> {
        let walk = Walk { translator: self, direction: Direction::Restore, depth: 0 };
        Ok(self.rename(walk.apply(&self.plan.arguments, call)?, Direction::Restore))
    }

    pub fn send(&self, call: Json<'a>) -> Result<Json<'a>, RestoreError> {
        let walk = Walk { translator: self, direction: Direction::Send, depth: 0 };
        walk.apply(&self.plan.arguments, self.rename(call, Direction::Send))
    }

    fn rename(&self, call: Json<'a>, direction: Direction) -> Json<'a> {
        if self.plan.rename.is_empty() || !call.is_object() {
            return call;
        }
        let given = Lookup::new(call.members());
        let mut new_keys = rustc_hash::FxHashMap::default();
        for (sent, own) in &self.plan.rename {
            let (from, to) = if direction == Direction::Restore { (sent, own) } else { (own, sent) };
            if given.has(from) {
                new_keys.insert(from.as_str(), Some(to.as_str()));
                // Where a call gives both names, the declared one counts.
                new_keys.entry(to.as_str()).or_insert(None);
            }
        }
        let renamed = |member: &Member<'a>| match new_keys.get(member.key) {
            Some(new_key) => Some(member.renamed((*new_key)?)),
            None => Some(*member),
        };
        Kind::object(self.arena, &call.members().iter().filter_map(renamed).collect::<Vec<_>>()).at(call.at)
    }

    fn guards(&self) -> &Guards<'a> {
        self.guards.get_or_init(|| {
            let schemas =
                self.plan.schemas.iter().map(|(name, schema)| Member::made(name, Json::from_value(self.arena, schema)));
            let section = Kind::object(self.arena, &schemas.collect::<Vec<_>>()).unplaced();
            let root = Kind::object(self.arena, &[Member::made("$defs", section)]).unplaced().renumbered(self.arena);
            Guards { by_name: Lookup::new(root.members()[0].value.members()), references: References::new(root) }
        })
    }

    fn guard(&self, case: &Case) -> Result<Json<'a>, RestoreError> {
        let named =
            self.guards().by_name.get(&case.when).ok_or_else(|| RestoreError::DamagedPlan(case.when.clone()))?;
        Ok(named.value)
    }

    fn may_fit(&self, case: &Case, sent: Json<'a>) -> Result<bool, RestoreError> {
        Ok(Evaluator::new(&self.guards().references, self.budget).takes(self.guard(case)?, sent) != Some(false))
    }
}

impl<'a> Walk<'_, 'a> {
    fn apply(self, step: &'a Step, mut value: Json<'a>) -> Result<Json<'a>, RestoreError> {
        if step.is_empty() || !(value.is_object() || value.is_array()) {
            return Ok(value);
        }
        let Translator { plan, arena, budget, .. } = self.translator;
        if self.depth == MOST_NESTED_STEPS || budget.spend(1 + value.members().len() + value.items().len()).is_none() {
            return Err(RestoreError::TooIntricate);
        }
        let inner = Self { depth: self.depth + 1, ..self };
        if let Some(name) = &step.shared {
            value = inner.apply(plan.steps.get(name).ok_or_else(|| RestoreError::DamagedPlan(name.clone()))?, value)?;
        }
        for part in &step.all {
            value = inner.apply(part, value)?;
        }
        if !step.cases.is_empty() {
            value = inner.choose(&step.cases, value)?;
        }
        match value.kind {
            Kind::Object(members) if step.enters_a_value() => {
                Ok(Kind::object(arena, &inner.members(step, members)?).at(value.at))
            }
            Kind::Array(items) if step.enters_a_value() => {
                Ok(Kind::array(arena, &inner.items(step, items)?).at(value.at))
            }
            _ => Ok(value),
        }
    }

    fn items(self, step: &'a Step, items: &[Json<'a>]) -> Result<Vec<Json<'a>>, RestoreError> {
        let translated = |(position, &item)| match step.positions.get(position).or(step.items.as_deref()) {
            Some(own) => self.apply(own, item),
            None => Ok(item),
        };
        items.iter().enumerate().map(translated).collect()
    }

    fn members(self, step: &'a Step, given: &'a [Member<'a>]) -> Result<Vec<Member<'a>>, RestoreError> {
        let mut members = Vec::with_capacity(given.len());
        for member in given {
            if self.direction == Direction::Restore && member.value.is_null() && step.drop_null.contains(member.key) {
                continue;
            }
            let value = if step.parse_json.contains(member.key) {
                self.json_text(member)?
            } else if let Some(own) = step.keys.get(member.key).or(step.other_keys.as_deref()) {
                self.apply(own, member.value)?
            } else {
                member.value
            };
            members.push(member.with(value));
        }
        if self.direction == Direction::Send {
            self.translator.budget.spend(step.drop_null.len()).ok_or(RestoreError::TooIntricate)?;
            let given = Lookup::new(given);
            let omitted = step.drop_null.iter().filter(|key| !given.has(key));
            members.extend(omitted.map(|key| Member::made(key, Kind::Null.unplaced())));
        }
        Ok(members)
    }

    fn json_text(self, member: &Member<'a>) -> Result<Json<'a>, RestoreError> {
        let arena = self.translator.arena;
        match (self.direction, member.value.kind) {
            (Direction::Send, _) => Ok(Kind::string(arena, &member.value.to_string()).at(member.at)),
            (Direction::Restore, Kind::String(text)) => {
                Parser::new(arena).document(text).map_err(|_| RestoreError::NotJson(member.key.to_owned()))
            }
            (Direction::Restore, _) => Ok(member.value),
        }
    }

    /// Of the cases that fit, the one that leaves the fewest nulls: a null that stays could clear a field.
    fn choose(self, cases: &'a [Case], value: Json<'a>) -> Result<Json<'a>, RestoreError> {
        let mut readings = Vec::new();
        for case in cases {
            match self.direction {
                Direction::Restore if self.translator.may_fit(case, value)? => {
                    readings.push(self.apply(&case.then, value)?)
                }
                Direction::Restore => {}
                Direction::Send => {
                    let sent = self.apply(&case.then, value)?;
                    if self.translator.may_fit(case, sent)? {
                        readings.push(sent);
                    }
                }
            }
        }
        if self.translator.budget.is_spent() {
            return Err(RestoreError::TooIntricate);
        }
        match readings.into_iter().min_by_key(|reading| nulls(*reading)) {
            Some(reading) => Ok(reading),
            None => self.apply(&self.nearest(cases, value)?.then, value),
        }
    }

    /// For a value that fits no case: the first that knows most of its keys.
    fn nearest(self, cases: &'a [Case], value: Json<'a>) -> Result<&'a Case, RestoreError> {
        let given = Lookup::new(value.members());
        let (mut nearest, mut most_known) = (&cases[0], 0);
        for case in cases {
            let known = self.translator.guard(case)?.properties().iter().filter(|own| given.has(own.key)).count();
            if known > most_known {
                nearest = case;
                most_known = known;
            }
        }
        Ok(nearest)
    }
}

fn nulls(value: Json<'_>) -> usize {
    let mut count = 0;
    value.each_member(&mut |member| count += usize::from(member.value.is_null()));
    count
}
