//! A quick, bounded opinion on whether a schema takes a value.
//!
//! Rules use it on nulls and enum members, where compiling a validator for each node would cost too much.
//! It answers `None` rather than guess.

use super::{BOUNDS, Bound, Budget, References, Types, pattern, vocabulary};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Member};

/// References can nest without end, and the stack cannot.
const MOST_NESTED_SCHEMAS: usize = 160;
/// Looking at a name or a literal is this much cheaper than applying a schema.
const LOOKS_PER_STEP: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'r, 'a> {
    references: &'r References<'a>,
    budget: &'r Budget<'r>,
    depth: usize,
}

/// Single questions.
impl References<'_> {
    pub fn takes(&self, schema: Json<'_>, value: Json<'_>) -> Option<bool> {
        Evaluator::new(self, &Budget::for_a_question()).takes(schema, value)
    }

    pub fn takes_null(&self, schema: Json<'_>) -> bool {
        self.takes(schema, Kind::Null.unplaced()) == Some(true)
    }

    pub fn keyword_takes(&self, schema: Json<'_>, member: &Member<'_>, value: Json<'_>) -> Option<bool> {
        Evaluator::new(self, &Budget::for_a_question()).keyword_takes(schema, member, value)
    }
}

impl<'r, 'a> Evaluator<'r, 'a> {
    pub fn new(references: &'r References<'a>, budget: &'r Budget<'r>) -> Self {
        Self { references, budget, depth: 0 }
    }

    pub fn takes(self, schema: Json<'_>, value: Json<'_>) -> Option<bool> {
        self.budget.spend(1)?;
        if self.depth > MOST_NESTED_SCHEMAS {
            return None;
        }
        if value.is_null() && schema.is_nullable() {
            return Some(true);
        }
        if let Some(answer) = schema.as_bool() {
            return Some(answer);
        }
        let inner = Self { depth: self.depth + 1, ..self };
        all(schema.members().iter().map(|member| inner.keyword_takes(schema, member, value)))
    }

    /// The opinion of one keyword of `schema`.
    pub fn keyword_takes(self, schema: Json<'_>, member: &Member<'_>, value: Json<'_>) -> Option<bool> {
        let Member { keyword, value: argument, .. } = *member;
        if !vocabulary::CONSTRAINTS.contains(keyword) || !vocabulary::applies_to(keyword).meets(Types::of(value)) {
            return Some(true);
        }
        self.budget.spend((argument.items().len() + argument.members().len()) / LOOKS_PER_STEP)?;
        let branches = || argument.items().iter().map(|branch| self.takes(*branch, value));
        match keyword {
            Type => Some(Types::listed(argument).meets(Types::of(value))),
            Const => Some(argument.equals(value)),
            Enum => Some(argument.items().iter().any(|literal| literal.equals(value))),
            Ref => self.takes(self.references.target(argument)?, value),
            AllOf => all(branches()),
            AnyOf => {
                let none_takes = all(branches().map(|takes| Some(!takes?)))?;
                Some(!none_takes)
            }
            OneOf => {
                let mut taking = 0;
                for takes in branches() {
                    taking += usize::from(takes?);
                }
                Some(taking == 1)
            }
            Not => Some(!self.takes(argument, value)?),
            If => Some(true),
            Then | Else => match schema.keyword(If) {
                Some(test) if self.takes(test, value)? == (keyword == Then) => self.takes(argument, value),
                _ => Some(true),
            },
            _ if BOUNDS.contains(keyword) => Bound::of(keyword, argument)?.takes(value),
            MultipleOf => value.decimal()?.is_multiple_of(&argument.decimal()?),
            Pattern => pattern::matches(argument.as_str()?, value.as_str()?, self.budget),
            PrefixItems => all(argument.items().iter().zip(value.items()).map(|(own, item)| self.takes(*own, *item))),
            Items => {
                let rest = value.items().iter().skip(schema.list(PrefixItems).len());
                all(rest.map(|item| self.takes(argument, *item)))
            }
            _ => self.object_keyword_takes(schema, member, value.members()),
        }
    }

    fn object_keyword_takes(self, schema: Json<'_>, member: &Member<'_>, given: &[Member<'_>]) -> Option<bool> {
        self.budget.spend(given.len())?;
        match member.keyword {
            Required => {
                let given = Lookup::new(given);
                Some(schema.required().all(|name| given.has(name)))
            }
            Properties => {
                let given = Lookup::new(given);
                let fits = |own: &Member| Some(self.takes(own.value, given.get(own.key)?.value));
                all(member.value.members().iter().filter_map(fits))
            }
            AdditionalProperties if !schema.has(PatternProperties) => {
                self.budget.spend(schema.properties().len())?;
                let declared = Lookup::new(schema.properties());
                let others = given.iter().filter(|other| !declared.has(other.key));
                all(others.map(|other| self.takes(member.value, other.value)))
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
