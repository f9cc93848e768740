//! The one read-only check of a schema against a dialect. Every output goes through it.

use bumpalo::Bump;

use super::{Claim, Dialect, Measure};
use crate::json::Keyword::*;
use crate::json::{Json, Origin};
use crate::schema::vocabulary::COUNTS;
use crate::schema::{Cycle, References, Shape, Site, Totals, has_reference_in_condition, survey};

/// With more members than this, an `enum` counts against the limit `long-enum`.
pub(crate) const LONG_ENUM: usize = 250;

/// A part of a schema that a binding claim is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Violation<'a> {
    pub claim: &'a Claim,
    pub at: Origin,
    /// The keyword, where it is about one.
    pub key: &'a str,
}

impl Dialect {
    /// What the dialect bars in a schema in normal form, and the schema's totals, which have limits of their own.
    pub fn violations<'a>(&'a self, arena: &'a Bump, schema: Json<'a>) -> (Vec<Violation<'a>>, Totals) {
        let mut found = Vec::new();
        let mut has_references = false;
        let mut enum_values = 0;
        let totals = survey(schema, &mut |site| {
            has_references |= site.keywords.contains(Ref);
            let dialect = if site.is_in_items { self.in_items() } else { self };
            for shape in site.shapes(dialect.barred.shapes) {
                found.push(Violation { claim: dialect.shape(shape), at: site.schema.at, key: "" });
            }
            dialect.check_keywords(site, &mut enum_values, &mut found);
        });
        if has_references && let Some(shape) = self.flaw_in_references(arena, schema) {
            found.push(Violation { claim: self.shape(shape), at: schema.at, key: "" });
        }
        (found, totals)
    }

    fn check_keywords<'a>(&'a self, site: &Site<'a>, enum_values: &mut usize, found: &mut Vec<Violation<'a>>) {
        let checked = self.barred.keywords | Format | Enum | COUNTS;
        if site.keywords.is_disjoint(checked) {
            return;
        }
        let passed = |measure, total| self.passed(measure, total).map(|limit| &limit.claim);
        for member in site.schema.among(checked) {
            let claim = match member.keyword {
                keyword if self.barred.keywords.contains(keyword) => Some(self.keyword(keyword)),
                Format => member.value.as_str().and_then(|name| self.format(name)),
                Enum => {
                    let members = member.value.items().len();
                    *enum_values += members;
                    passed(Measure::EnumValues, *enum_values).or(passed(Measure::EnumMembers, members))
                }
                _ => self.passed_by_bound(member).map(|limit| &limit.claim),
            };
            if let Some(claim) = claim.filter(|claim| claim.binds) {
                found.push(Violation { claim, at: member.at, key: member.key });
            }
        }
    }

    fn flaw_in_references<'a>(&self, arena: &'a Bump, schema: Json<'a>) -> Option<Shape> {
        if self.bars(Shape::ReferenceInCondition) && has_reference_in_condition(schema) {
            return Some(Shape::ReferenceInCondition);
        }
        let barred = self.barred.shapes
            & (Shape::BrokenReference
                | Shape::Recursion
                | Shape::EndlessRecursion
                | Shape::SeeminglyEndless
                | Shape::RepeatedAnnotation);
        if barred.is_empty() {
            return None;
        }
        // Inlined copies share their origins, and references need them distinct.
        let root = schema.renumbered(arena);
        let references = References::new(root);
        barred.iter().find(|shape| match shape {
            Shape::BrokenReference => references.links().iter().any(|link| link.target.is_err()),
            Shape::Recursion => references.cycle(Cycle::Any).is_some(),
            Shape::RepeatedAnnotation => references.repeat_an_annotation(root),
            Shape::SeeminglyEndless => references.seem_endless(root),
            _ => references.cycle(Cycle::Endless).is_some(),
        })
    }
}
