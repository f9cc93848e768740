//! `const` and `enum`, where the target takes only some values in them.

use super::keywords::{CONSTRAINT_DESCRIBED, KEYWORD_REMOVED};
use super::repairs::unquoted_members;
use super::{Example, Rule};
use crate::convert::pass::never;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Decimal, Json, Keywords, Kind, Member};
use crate::schema::vocabulary::{CONSTRAINTS, LITERALS};
use crate::schema::{Node, Types};
use crate::target::{Basis, Measure, Shape};

pub(crate) static CONST_AS_ENUM: Rule = Rule {
    id: "const-as-enum",
    label: "now enum",
    did: "it is now an `enum` of one value",
    what: "Rewrites `const` as an `enum` of one value.",
    why: "It means the same, and more targets have it.",
    example: Example::Argument("gemini", r#"{"type":"string","const":"circle"}"#),
};

pub(crate) static ENUM_REWRITTEN: Rule = Rule {
    id: "enum-rewritten",
    label: "enum rewritten",
    did: "the same values are now said {}",
    what: "Says an `enum` another way: numbers in quotes under their own type where the host reads that, else as ranges; \
           the empty string as `maxLength: 0`; null as a branch. The argument's type never changes.",
    why: "Google's `enum` holds only strings that are not empty.",
    example: Example::Argument("gemini", r#"{"type":"integer","enum":[1,2,3,10]}"#),
};

/// More branches than this would weigh on a provider's grammar more than they help.
const MOST_RANGES: usize = 12;
const LARGEST_EXACT_DOUBLE: f64 = 9_007_199_254_740_991.0;
const LONG_ENUM: usize = 250;

impl<'a> Pass<'a> {
    pub fn const_as_enum(&mut self, mut node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(Const)?;
        let basis = self.objects_to_keyword(member)?;
        self.note_on(&CONST_AS_ENUM, member, Effect::None, basis);
        if node.get(Enum).is_some_and(|list| !list.items().iter().any(|value| value.equals(member.value))) {
            return Some(never(node.at));
        }
        node.replace(member, Enum, self.array(&[member.value], member.at));
        Some(node.json())
    }

    pub fn literals(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(Const).or(node.member(Enum))?;
        let values = node.json().literals()?;
        let every_value = || values.iter().chain(node.json().list(Enum));
        if node.get(Enum).is_some_and(|list| list.items().is_empty()) {
            let basis = self.objects_to(Shape::EmptyEnum, member.at)?;
            self.note_on(&KEYWORD_REMOVED, member, Effect::None, basis);
            return Some(never(node.at));
        }
        let types = Types::of_all(values);
        let is_awkward = |value: &Json| value.as_str().is_some_and(|text| text.contains(['"', '\n']));
        let unsayable = [
            (Shape::StructuredLiteral, every_value().any(|value| value.is_object() || value.is_array())),
            (Shape::QuoteInLiteral, self.bars(Shape::QuoteInLiteral) && every_value().any(is_awkward)),
        ];
        let basis =
            unsayable.into_iter().filter(|(_, found)| *found).find_map(|(shape, _)| self.objects_to(shape, member.at));
        if let Some(basis) = basis
            .or_else(|| self.enum_past_limit(member))
            .or_else(|| self.bars_keyword(Enum).then(|| self.profile.keyword(Enum)))
        {
            return Some(self.describe_literals(node, member, basis));
        }
        if member.keyword == Const {
            return None;
        }
        let declared = Types::declared(node.json());
        if (types != Types::STRING || !declared.meets(Types::STRING)) && self.bars(Shape::NonStringEnum) {
            return self.non_string_enum(node, member, declared);
        }
        let without = |pass: &Self, unwanted: fn(Json) -> bool| {
            pass.array(&values.iter().copied().filter(|v| !unwanted(*v)).collect::<Vec<_>>(), member.at)
        };
        if types.meets(Types::NULL)
            && let Some(basis) = self.objects_to(Shape::NullEnumMember, member.at)
        {
            let null = self.typed(Types::NULL, member.at);
            return Some(self.enum_or(
                node,
                member,
                without(self, |value| value.is_null()),
                null,
                basis,
                "with null as a branch",
            ));
        }
        let basis = values
            .iter()
            .any(|value| value.as_str() == Some(""))
            .then(|| self.objects_to(Shape::EmptyEnumMember, member.at))??;
        let others = without(self, |value| value.as_str() == Some(""));
        if self.bars_keyword(MaxLength) || (self.bars_keyword(AnyOf) && !others.items().is_empty()) {
            return Some(self.describe_literals(node, member, basis));
        }
        let empty =
            self.node(self.typed(Types::STRING, member.at)).with(MaxLength, Kind::Number("0").made(member.at)).json();
        Some(self.enum_or(node, member, others, empty, basis, "with `maxLength: 0` for the empty string"))
    }

    fn enum_or(
        &mut self,
        node: Node<'a>,
        member: Member<'a>,
        others: Json<'a>,
        last: Json<'a>,
        basis: &'a Basis,
        how: &'a str,
    ) -> Json<'a> {
        let listed = self.node(self.typed(Types::of_all(others.items()), member.at)).with(Enum, others).json();
        let branches = if others.items().is_empty() { vec![last] } else { vec![listed, last] };
        self.enum_as_branches(node.without(LITERALS), member, &branches, basis, how)
    }

    fn enum_as_branches(
        &mut self,
        node: Node<'a>,
        member: Member<'a>,
        branches: &[Json<'a>],
        basis: &'a Basis,
        how: &'a str,
    ) -> Json<'a> {
        self.note(&ENUM_REWRITTEN, member.at, Effect::None, basis, how);
        let union = self.merge(node.json(), self.schema(AnyOf, self.array(branches, member.at)));
        let mark = self.mark();
        let pushed = self.push_into_branches(self.node(union), CONSTRAINTS.without(Keywords::of(&[AnyOf])), basis);
        if !self.meaning_changed_since(mark) {
            self.take_back(mark);
        }
        pushed
    }

    fn enum_past_limit(&mut self, member: Member<'a>) -> Option<&'a Basis> {
        let values = member.value.items();
        if self.profile.limits(Measure::EnumValues).is_empty() || member.keyword != Enum {
            return None;
        }
        let characters = || values.iter().filter_map(|value| value.as_str()).map(|text| text.chars().count()).sum();
        let total = self.enum_values + values.len();
        let passed = self.profile.passed(Measure::EnumValues, total);
        let passed = passed.or_else(|| {
            self.profile.passed(Measure::LongEnum, if values.len() >= LONG_ENUM { characters() } else { 0 })
        });
        let basis = passed.map(|limit| &limit.basis).filter(|basis| self.must_change(basis));
        if basis.is_none() {
            self.enum_values = total;
        }
        basis
    }

    fn describe_literals(&mut self, mut node: Node<'a>, member: Member<'a>, basis: &'a Basis) -> Json<'a> {
        let types = Types::possible(node.json());
        if !node.has(Type) {
            node.set(Type, self.type_names(types, member.at));
        }
        node.describe_all(LITERALS);
        let detail = if matches!(basis.subject, crate::target::Subject::Measure(_)) {
            "an `enum` this large"
        } else {
            member.key
        };
        self.note(&CONSTRAINT_DESCRIBED, member.at, Effect::Looser, basis, detail);
        node.json()
    }

    /// By now the node has one type.
    fn non_string_enum(&mut self, mut node: Node<'a>, member: Member<'a>, declared: Types) -> Option<Json<'a>> {
        let is_quoted = member.value.items().iter().all(|value| value.as_str().is_some());
        let basis = self.profile.shape(if is_quoted { Shape::QuotedEnum } else { Shape::NonStringEnum });
        if unquoted_members(member.value, declared).is_some() && !self.must_change(basis) {
            return None;
        }
        // Members that the repair took out of their quotes were no fault as written.
        let was_quoted = member.value.items().iter().all(|value| value.at.is_made());
        let basis = match (was_quoted, self.must_change(basis)) {
            (true, _) => self.profile.shape(Shape::QuotedEnum),
            (_, true) => basis,
            _ => self.profile.shape(Shape::NonStringEnum),
        };
        let values: Vec<_> =
            member.value.items().iter().copied().filter(|value| declared.meets(Types::of(*value))).collect();
        let is_everything = declared == Types::NULL
            || (declared == Types::BOOLEAN
                && values.iter().any(|v| v.is_true())
                && values.iter().any(|v| v.is_false()));
        if values.is_empty() || declared.meets(Types::OBJECT | Types::ARRAY) {
            return Some(self.describe_literals(node, member, basis));
        } else if is_everything {
            self.note_on(&KEYWORD_REMOVED, member, Effect::None, basis);
            node.take(Enum);
        } else if declared == Types::STRING {
            self.note(&ENUM_REWRITTEN, member.at, Effect::None, basis, "without those that the type rules out");
            node.set(Enum, self.array(&values, member.at));
        } else if !self.bars(Shape::QuotedEnum) {
            self.note(&ENUM_REWRITTEN, member.at, Effect::None, basis, "in quotes, under the same type");
            let digits = |value: &Json| {
                value
                    .decimal()
                    .filter(|_| declared == Types::INTEGER)
                    .and_then(|whole| whole.floor())
                    .map_or_else(|| value.to_string(), |whole| whole.to_string())
            };
            let quoted: Vec<_> =
                values.iter().map(|value| Kind::String(self.text(&digits(value))).made(value.at)).collect();
            node.set(Enum, self.array(&quoted, member.at));
            if node.get(Format).is_some_and(|format| format.as_str() != Some("enum")) {
                node.describe(Format);
            }
            node.set(Format, Kind::String("enum").made(member.at));
        } else {
            let Some(ranges) = self.ranges(&values, declared) else {
                return Some(self.describe_literals(node, member, basis));
            };
            node.describe(Enum);
            return Some(self.enum_as_branches(
                node,
                member,
                &ranges,
                basis,
                "as ranges, and listed in the description",
            ));
        }
        Some(node.json())
    }

    /// One schema for each run of consecutive integers, or for each other number.
    fn ranges(&self, values: &[Json<'a>], declared: Types) -> Option<Vec<Json<'a>>> {
        let exact = |value: &Json<'a>| {
            value.decimal().filter(|number| number.to_f64().abs() <= LARGEST_EXACT_DOUBLE).zip(Some(*value))
        };
        let mut numbers: Vec<(Decimal, Json)> = values.iter().map(exact).collect::<Option<_>>()?;
        numbers.sort_by(|a, b| a.0.cmp(&b.0));
        let follows = |a: &(Decimal, Json), b: &(Decimal, Json)| {
            a.0 == b.0 || (declared == Types::INTEGER && a.0.floor().map(|a| a + 1) == b.0.floor())
        };
        let range = |run: &[(Decimal, Json<'a>)]| {
            let (low, high) = (run[0].1, run[run.len() - 1].1);
            self.node(self.typed(declared, low.at)).with(Minimum, low).with(Maximum, high).json()
        };
        let ranges: Vec<_> = numbers.chunk_by(follows).map(range).collect();
        let most = if self.bars_keyword(AnyOf) { 1 } else { MOST_RANGES };
        (ranges.len() <= most && !self.bars_keyword(Minimum) && !self.bars_keyword(Maximum)).then_some(ranges)
    }
}
