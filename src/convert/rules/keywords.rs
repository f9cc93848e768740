//! Keywords that the target lacks: rewritten, else described, else dropped if they say nothing.

use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Member};
use crate::schema::vocabulary::{self, COMBINATORS, CONDITION, CONSTRAINTS, CONTAINS, HINTS, IN_PLACE};
use crate::schema::{Node, Types};
use crate::target::Basis;

pub(crate) static CONSTRAINT_DESCRIBED: Rule = Rule {
    id: "constraint-described",
    label: "now only described",
    did: "it is now text in the description",
    what: "Moves a constraint that the target cannot express into the description, as `{multipleOf: 5}`. The verdict is `looser`.",
    why: "The model can still read it, and the tool still validates its calls.",
    example: Example::Argument("gemini", r#"{"type":"integer","description":"Page size","multipleOf":5}"#),
};

pub(crate) static ANNOTATION_DESCRIBED: Rule = Rule {
    id: "annotation-described",
    label: "moved to description",
    did: "it is now text in the description",
    what: "Moves `default`, `format`, `examples` and their like into the description. The meaning does not change.",
    why: "They constrain nothing, but they tell the model what to send.",
    example: Example::Argument("openai-strict", r#"{"type":"integer","default":20}"#),
};

pub(crate) static KEYWORD_REMOVED: Rule = Rule {
    id: "keyword-removed",
    label: "removed",
    did: "`{}` constrains nothing here, and was removed",
    what: "Removes a keyword that constrains nothing: an identifier, a vendor's extension, `uniqueItems: false`, \
           or a bound beside a type that it does not apply to.",
    why: "Targets with a closed list of keywords refuse the whole request for one stray key.",
    example: Example::Argument("gemini", r#"{"type":"string","x-order":1}"#),
};

pub(crate) static BOUND_REWRITTEN: Rule = Rule {
    id: "bound-rewritten",
    label: "bound rewritten",
    did: "it is now {}",
    what: "Moves an integer's exclusive bound by one, which is exact. For other numbers the bound becomes inclusive, \
           and the description says the rest.",
    why: "Some targets have only `minimum` and `maximum`.",
    example: Example::Argument("gemini", r#"{"type":"integer","exclusiveMinimum":0}"#),
};

/// Keywords whose own rules have already run.
const SETTLED: Keywords = COMBINATORS.and(Keywords::of(&[Ref, Const, Encrypted]));

impl<'a> Pass<'a> {
    pub fn keywords(&mut self, node: &mut Node<'a>, place: Place) {
        let watched = self.profile.watched.without(SETTLED);
        if !node.has_any(watched) {
            return;
        }
        for &member in node.members().iter().filter(|member| watched.has(member.keyword)) {
            if (node.has(member.keyword) || member.keyword == Unknown)
                && let Some(basis) = self.objects_to_keyword(member)
            {
                self.remove_keyword(node, member, basis, place);
            }
        }
    }

    pub(super) fn remove_keyword(&mut self, node: &mut Node<'a>, member: Member<'a>, basis: &'a Basis, place: Place) {
        match member.keyword {
            Defs | Definitions => self.remove_definitions(node),
            keyword if HINTS.has(keyword) => {
                node.describe(keyword);
                self.note_on(&ANNOTATION_DESCRIBED, member, Effect::None, basis);
            }
            keyword if !self.constrains(*node, member) => {
                node.take(keyword);
                self.note_on(&KEYWORD_REMOVED, member, Effect::None, basis);
            }
            AdditionalProperties => self.open_object(node, member, basis, place),
            PrefixItems => self.widen_tuple(node, member, basis),
            ExclusiveMinimum if !self.bars_keyword(Minimum) => self.include_bound(node, member, Minimum, basis),
            ExclusiveMaximum if !self.bars_keyword(Maximum) => self.include_bound(node, member, Maximum, basis),
            _ => self.describe_constraint(node, member, basis),
        }
    }

    /// Describes a keyword, with those that would mean something else without it.
    pub(super) fn describe_constraint(&mut self, node: &mut Node<'a>, member: Member<'a>, basis: &'a Basis) {
        let others = match member.keyword {
            keyword if CONDITION.has(keyword) => CONDITION,
            Contains | MinContains => CONTAINS,
            PatternProperties | Properties if !self.bars(crate::target::Shape::OpenObject) => {
                Keywords::of(&[AdditionalProperties])
            }
            _ => Keywords::default(),
        };
        node.describe_all(others.and(Keywords::of(&[member.keyword])));
        self.note_on(&CONSTRAINT_DESCRIBED, member, Effect::Looser, basis);
        if member.keyword == Contains
            && !node.has(MinItems)
            && !self.bars_keyword(MinItems)
            && !node.members().iter().any(|m| m.key == MinContains.name())
        {
            node.set(MinItems, Kind::Number("1").made(member.at));
        }
    }

    fn include_bound(&mut self, node: &mut Node<'a>, member: Member<'a>, inclusive: Keyword, basis: &'a Basis) {
        let inward = |bound: crate::json::Decimal| {
            if inclusive == Minimum { Some(bound.floor()? + 1) } else { Some(bound.ceil()? - 1) }
        };
        let whole =
            member.value.decimal().filter(|_| !Types::declared(node.json()).meets(Types::FRACTION)).and_then(inward);
        let bound = whole.map_or(member.value, |whole| Kind::number(self.arena, whole).made(member.at));
        let past = |old: Json| (old.decimal().cmp(&bound.decimal()), inclusive);
        let is_covered = node.get(inclusive).is_some_and(|old| {
            matches!(past(old), (std::cmp::Ordering::Greater, Minimum) | (std::cmp::Ordering::Less, Maximum))
        });
        if is_covered {
            node.take(member.keyword);
            self.note_on(&KEYWORD_REMOVED, member, Effect::None, basis);
        } else if whole.is_some() {
            node.replace(member, inclusive, bound);
            self.note(
                &BOUND_REWRITTEN,
                member.at,
                Effect::None,
                basis,
                self.text(&format!("`{}: {bound}`, which means the same", inclusive.name())),
            );
        } else {
            node.replace(member, inclusive, bound);
            node.remark(member);
            self.note(
                &BOUND_REWRITTEN,
                member.at,
                Effect::Looser,
                basis,
                "inclusive, and the description says the rest",
            );
        }
    }

    /// Whether a keyword refuses any value that the rest of its node takes.
    pub(super) fn constrains(&self, node: Node<'a>, member: Member<'a>) -> bool {
        let (schema, value, evaluator) = (node.json(), member.value, self.evaluator());
        if !CONSTRAINTS.has(member.keyword) || !vocabulary::applies_to(member.keyword).meets(Types::declared(schema)) {
            return false;
        }
        let own_type = |values: &&[Json]| Types::declared(schema).meets(Types::of_all(values));
        if let Some(values) = schema
            .literals()
            .filter(own_type)
            .filter(|_| !vocabulary::LITERALS.has(member.keyword) && member.keyword != Type)
            && values.iter().all(|literal| evaluator.keyword_takes(schema, &member, *literal) == Some(true))
            && !matches!(member.keyword, If | PrefixItems)
        {
            return false;
        }
        let says_something = |keyword| node.get(keyword).is_some_and(|schema| !schema.is_unconstrained());
        let lists_all_keys = schema.is_closed() && !node.has(PatternProperties);
        match member.keyword {
            MinLength | MinItems => value.count() != Some(0),
            MinProperties => value.count().is_none_or(|least| least > schema.required().count()),
            MaxProperties => {
                !(lists_all_keys
                    && self.bars(crate::target::Shape::OpenObject)
                    && value.count() >= Some(schema.properties().len()))
            }
            UniqueItems => value.is_true() && node.get(MaxItems).and_then(Json::count).is_none_or(|most| most > 1),
            MultipleOf => {
                Types::declared(schema).meets(Types::FRACTION)
                    || crate::json::Decimal::parse("1")
                        .zip(value.decimal())
                        .and_then(|(one, step)| one.is_multiple_of(&step))
                        != Some(true)
            }
            Pattern => !matches!(value.as_str(), Some("" | ".*" | "^.*" | r"^[\s\S]*$")),
            Required => !value.items().is_empty(),
            DependentRequired | DependentSchemas | Dependencies => {
                value.members().iter().any(|entry| !entry.value.items().is_empty() || !entry.value.is_unconstrained())
            }
            PatternProperties => {
                says_something(AdditionalProperties)
                    || value.members().iter().any(|entry| !entry.value.is_unconstrained())
            }
            PropertyNames => {
                let takes = |name: &Member| evaluator.takes(value, Kind::String(name.key).at(name.at)) == Some(true);
                let any_string = Types::declared(value).meets(Types::STRING)
                    && !value.keywords().meets(CONSTRAINTS.without(Keywords::of(&[Type])));
                let is_closed = lists_all_keys && self.bars(crate::target::Shape::OpenObject);
                !(any_string || (is_closed && schema.properties().iter().all(takes)))
            }
            UnevaluatedProperties => !value.is_unconstrained() && !node.has(AdditionalProperties),
            UnevaluatedItems => !value.is_unconstrained() && !node.has(Items),
            AdditionalProperties | Items => !value.is_unconstrained(),
            If | Then | Else => node.has(If) && (says_something(Then) || says_something(Else)),
            MinContains | MaxContains => node.has(Contains),
            Not => {
                // An enum that was quoted for the target no longer shows its members' type.
                let own =
                    Some(Types::possible(schema)).filter(|types| !types.is_empty()).unwrap_or(Types::declared(schema));
                !value.is_false()
                    && (value.keywords().meets(IN_PLACE) || value.is_nullable() || Types::possible(value).meets(own))
            }
            _ => true,
        }
    }
}
