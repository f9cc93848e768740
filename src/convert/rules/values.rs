//! Keywords that the target has, with values that it does not take.

use super::keywords::{CONSTRAINT_DESCRIBED, KEYWORD_REMOVED};
use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member};
use crate::schema::vocabulary::NUMBER;
use crate::schema::{Node, Types, pattern};
use crate::target::{Basis, Measure, Shape, Standing};
use crate::text::grouped;

pub(crate) static PATTERN_ANCHORED: Rule = Rule {
    id: "pattern-anchored",
    label: "anchored",
    did: "the pattern now spans the whole string, and matches the same ones",
    what: "Pads a pattern that may match a part of a string so that it matches the whole.",
    why: "JSON Schema searches for a pattern anywhere, but some hosts match it against the whole string.",
    example: Example::Argument("xai", r#"{"type":"string","pattern":"^https://"}"#),
};

const CHECKED: Keywords = NUMBER.and(Keywords::of(&[
    Format,
    Pattern,
    PatternProperties,
    PropertyNames,
    MinItems,
    MaxItems,
    MinLength,
    MaxLength,
    Required,
    Properties,
    Items,
]));
const LARGEST_EXACT_DOUBLE: f64 = 9_007_199_254_740_992.0;

impl<'a> Pass<'a> {
    pub fn values(&mut self, node: &mut Node<'a>) {
        if !node.has_any(CHECKED) {
            return;
        }
        for &member in node.members().iter().filter(|member| CHECKED.has(member.keyword)) {
            if let Some(basis) = node.has(member.keyword).then(|| self.objection_to_value(node, member)).flatten() {
                self.remove_keyword(node, member, basis, Place::Inner);
            }
        }
    }

    /// Why the keyword has to go. Where it can be mended instead, that is done here.
    fn objection_to_value(&mut self, node: &mut Node<'a>, member: Member<'a>) -> Option<&'a Basis> {
        let (schema, value) = (node.json(), member.value);
        let shape = match member.keyword {
            Format if !self.profile.formats.iter().any(|known| Some(known.as_str()) == value.as_str()) => {
                Shape::OtherFormat
            }
            Pattern => {
                return self
                    .objection_to_pattern(value.as_str()?, member)
                    .or_else(|| self.anchor_pattern(node, member));
            }
            PatternProperties | PropertyNames => {
                let patterns = value.members().iter().filter(|_| member.keyword == PatternProperties);
                if let Some(basis) = patterns.into_iter().find_map(|entry| self.objection_to_pattern(entry.key, member))
                {
                    return Some(basis);
                }
                let crowded = match member.keyword {
                    PatternProperties => value.members().len() > 1 || node.has(Properties),
                    _ => {
                        node.has_any(Keywords::of(&[Properties, PatternProperties, UnevaluatedProperties]))
                            || node.get(AdditionalProperties).is_some_and(Json::is_object)
                    }
                };
                crowded.then_some(Shape::KeyRulesWithProperties)?
            }
            MinItems if value.count()? > 1 && self.bars(Shape::MinItemsAboveOne) => {
                let effect = Effect::Looser.when(self.constrains(*node, member));
                self.note_on(&CONSTRAINT_DESCRIBED, member, effect, self.profile.shape(Shape::MinItemsAboveOne));
                node.set(MinItems, Kind::Number("1").made(member.at));
                node.remark(member);
                return None;
            }
            MinItems | MaxItems => return self.large_bound(node, Measure::ItemsBound, member),
            MinLength | MaxLength
                if node.has_any(Keywords::of(&[Pattern, Format])) && self.bars(Shape::PatternWithLength) =>
            {
                Shape::PatternWithLength
            }
            MinLength | MaxLength => return self.large_bound(node, Measure::LengthBound, member),
            Required if value.items().is_empty() && self.bars(Shape::EmptyRequired) => Shape::EmptyRequired,
            Required | Properties if !Types::declared(schema).meets(Types::OBJECT) => Shape::MisplacedKeyword,
            Items if !Types::declared(schema).meets(Types::ARRAY) => Shape::MisplacedKeyword,
            keyword if NUMBER.has(keyword) && is_huge(value) => Shape::HugeNumber,
            _ => return None,
        };
        self.objects_to(shape, member.at)
    }

    fn large_bound(&mut self, node: &mut Node<'a>, measure: Measure, member: Member<'a>) -> Option<&'a Basis> {
        self.profile.limits(measure).first()?;
        let limit = self.profile.passed(measure, member.value.count()?)?;
        let detail = self.text(&format!("more than {} {}", grouped(limit.most), measure.about()));
        let basis = self.objection(&limit.basis, member.at, detail)?;
        let constrains = self.constrains(*node, member);
        node.describe(member.keyword);
        self.note(
            if constrains { &CONSTRAINT_DESCRIBED } else { &KEYWORD_REMOVED },
            member.at,
            Effect::Looser.when(constrains),
            basis,
            detail,
        );
        None
    }

    fn objection_to_pattern(&mut self, text: &str, member: Member<'a>) -> Option<&'a Basis> {
        let features = pattern::features(text);
        if let Some(limit) = self.profile.passed(Measure::PatternRepeat, features.largest_repeat) {
            self.warn(&limit.basis, member.at, "a count this large in a pattern");
        }
        let shapes = [
            (Shape::PatternNotPython, features.not_python),
            (Shape::PatternLookaround, features.lookaround),
            (Shape::PatternBackreference, features.backreference),
            (Shape::PatternWordBoundary, features.word_boundary),
            (Shape::PatternUnicodeClass, features.unicode_class),
            (Shape::PatternClassEscape, features.class_escape),
        ];
        shapes.into_iter().filter(|(_, found)| *found).find_map(|(shape, _)| self.objects_to(shape, member.at))
    }

    fn anchor_pattern(&mut self, node: &mut Node<'a>, member: Member<'a>) -> Option<&'a Basis> {
        let text = member
            .value
            .as_str()
            .filter(|_| self.profile.shape(Shape::PatternUnanchored).standing != Standing::Accepted)?;
        let basis =
            pattern::features(text).unanchored.then(|| self.objects_to(Shape::PatternUnanchored, member.at))??;
        if self.bars(Shape::PatternClassEscape) {
            return Some(basis);
        }
        const ANY: &str = r"[\s\S]*";
        let is_one_branch = !text.contains('|');
        let anchored = match (text.starts_with('^'), text.ends_with('$') && !text.ends_with(r"\$")) {
            (true, false) if is_one_branch => format!("{text}{ANY}$"),
            (false, true) if is_one_branch => format!("^{ANY}{text}"),
            _ => format!("^{ANY}(?:{text}){ANY}$"),
        };
        node.set(Pattern, Kind::String(self.text(&anchored)).made(member.at));
        self.note_on(&PATTERN_ANCHORED, member, Effect::None, basis);
        None
    }
}

fn is_huge(value: Json<'_>) -> bool {
    matches!(value.kind, Kind::Number(digits) if digits.parse().is_ok_and(|number: f64| number.abs() > LARGEST_EXACT_DOUBLE))
}
