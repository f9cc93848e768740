//! The one read-only check of a schema against a dialect. Every output goes through it.

use bumpalo::Bump;

use super::{Claim, Dialect, Measure};
use crate::json::Keyword::*;
use crate::json::{Json, Origin};
use crate::schema::{Cycle, References, Shape, Site, Totals, survey};

/// From this many members on, an `enum` counts against the limit `long-enum`.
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
            for shape in site.shapes(self.barred.shapes) {
                found.push(Violation { claim: self.shape(shape), at: site.schema.at, key: "" });
            }
            self.check_keywords(site, &mut enum_values, &mut found);
        });
        if has_references && let Some(shape) = self.flaw_in_references(arena, schema) {
            found.push(Violation { claim: self.shape(shape), at: schema.at, key: "" });
        }
        (found, totals)
    }

    fn check_keywords<'a>(&'a self, site: &Site<'a>, enum_values: &mut usize, found: &mut Vec<Violation<'a>>) {
        let checked = self.barred.keywords | Format | Enum | MinLength | MaxLength | MinItems | MaxItems;
        if site.keywords.is_disjoint(checked) {
            return;
        }
        let passed = |measure, total| self.passed(measure, total).map(|limit| &limit.claim);
        let bound_passed = |measure, bound: Json| {
            if self.limits(measure).is_empty() { None } else { passed(measure, bound.count()?) }
        };
        for member in site.schema.among(checked) {
            let claim = match member.keyword {
                keyword if self.barred.keywords.contains(keyword) => Some(self.keyword(keyword)),
                Format => member.value.as_str().and_then(|name| self.format(name)),
                MinLength | MaxLength => bound_passed(Measure::LengthBound, member.value),
                MinItems | MaxItems => bound_passed(Measure::ItemsBound, member.value),
                _ => {
                    *enum_values += member.value.items().len();
                    passed(Measure::EnumValues, *enum_values)
                }
            };
            if let Some(claim) = claim.filter(|claim| claim.binds) {
                found.push(Violation { claim, at: member.at, key: member.key });
            }
        }
    }

    fn flaw_in_references<'a>(&self, arena: &'a Bump, schema: Json<'a>) -> Option<Shape> {
        let barred = self.barred.shapes & (Shape::BrokenReference | Shape::Recursion | Shape::EndlessRecursion);
        if barred.is_empty() {
            return None;
        }
        // Inlined copies share their origins, and references need them distinct.
        let references = References::new(schema.renumbered(arena));
        barred.iter().find(|shape| match shape {
            Shape::BrokenReference => references.links().iter().any(|link| link.target.is_err()),
            Shape::Recursion => references.cycle(Cycle::Any).is_some(),
            _ => references.cycle(Cycle::Endless).is_some(),
        })
    }
}
