//! What JSON Schema means, whatever the target: the walker, references, bounds, merging and the normal form.

mod bound_shapes;
mod bounds;
mod budget;
mod build;
mod cycles;
mod disjoint;
mod evaluate;
mod expansion;
mod idle;
mod merge;
mod misread;
mod node;
mod normal;
pub(crate) mod pattern;
mod possible;
mod references;
mod rename;
pub(crate) mod repair;
mod resolve;
mod role;
mod shape;
pub(crate) mod spelling;
mod survey;
mod totals;
mod types;
pub(crate) mod vocabulary;
pub(crate) mod walk;
mod wrap;

pub(crate) use bounds::{BOUNDS, Bound, End};
pub(crate) use budget::Budget;
pub(crate) use build::{Builder, NullSpelling, Style, never};
pub(crate) use cycles::Cycle;
pub(crate) use disjoint::{MOST_PAIRED_BRANCHES, all_disjoint};
pub(crate) use evaluate::Evaluator;
pub use expansion::Limits;
pub(crate) use expansion::{Expansion, Growth};
pub(crate) use misread::{has_reference_in_condition, looks_like_reference};
pub(crate) use node::Node;
pub(crate) use normal::{Form, NormalForm};
pub(crate) use references::{Broken, Link, References};
pub(crate) use role::Role;
pub(crate) use shape::{Shape, Shapes};
pub(crate) use survey::{Site, has_escape, has_key_with_slash, is_odd_name};
pub(crate) use totals::{Totals, survey};
pub(crate) use types::Types;
pub(crate) use walk::Place;
pub(crate) use wrap::{WRAPPED, WRAPPER, wrapped};

use crate::json::{Json, Keyword, Keywords, Kind, Member};

/// Reading a value as a schema.
impl<'a> Json<'a> {
    pub fn keyword_member(self, keyword: Keyword) -> Option<&'a Member<'a>> {
        self.members().iter().find(|member| member.keyword == keyword)
    }

    pub fn keyword(self, keyword: Keyword) -> Option<Json<'a>> {
        self.keyword_member(keyword).map(|member| member.value)
    }

    pub fn has(self, keyword: Keyword) -> bool {
        self.keyword_member(keyword).is_some()
    }

    pub fn has_any(self, keywords: Keywords) -> bool {
        self.members().iter().any(|member| keywords.contains(member.keyword))
    }

    pub fn keywords(self) -> Keywords {
        self.members().iter().map(|member| member.keyword).collect()
    }

    /// The members with one of these keywords, in their written order.
    pub fn among(self, keywords: Keywords) -> impl Iterator<Item = &'a Member<'a>> {
        self.members().iter().filter(move |member| keywords.contains(member.keyword))
    }

    /// The items of a keyword that holds a list; empty where it is absent.
    pub fn list(self, keyword: Keyword) -> &'a [Json<'a>] {
        self.keyword(keyword).map_or(&[], Json::items)
    }

    /// The value of a keyword that holds a count.
    pub fn count_of(self, keyword: Keyword) -> Option<usize> {
        self.keyword(keyword)?.count()
    }

    pub fn properties(self) -> &'a [Member<'a>] {
        self.keyword(Keyword::Properties).map_or(&[], Json::members)
    }

    /// The members of its `$defs` and `definitions`.
    pub fn definitions(self) -> impl Iterator<Item = &'a Member<'a>> {
        self.among(vocabulary::SECTIONS).flat_map(|section| section.value.members())
    }

    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.list(Keyword::Required).iter().filter_map(|name| name.as_str())
    }

    /// The schema for the item at `position`.
    pub fn item_schema(self, position: usize) -> Json<'a> {
        match self.list(Keyword::PrefixItems).get(position) {
            Some(own) => *own,
            None => self.keyword(Keyword::Items).unwrap_or(Kind::Object(&[]).made(self.at)),
        }
    }

    pub fn is_closed(self) -> bool {
        self.keyword(Keyword::AdditionalProperties).is_some_and(Json::is_false)
    }

    pub fn is_nullable(self) -> bool {
        self.keyword(Keyword::Nullable).is_some_and(Json::is_true)
    }

    /// Whether this schema plainly takes null and nothing else.
    pub fn is_only_null(self) -> bool {
        Types::possible(self) == Types::NULL && !self.has_any(vocabulary::IN_PLACE | Keyword::Ref)
    }

    /// The values of `const` or `enum`.
    pub fn literals(self) -> Option<&'a [Json<'a>]> {
        match self.keyword_member(Keyword::Const) {
            Some(constant) => Some(std::slice::from_ref(&constant.value)),
            None => self.keyword(Keyword::Enum).map(Json::items),
        }
    }

    /// Whether this schema plainly takes every value.
    pub fn is_unconstrained(self) -> bool {
        !self.is_false() && !self.has_any(vocabulary::CONSTRAINTS)
    }

    /// Whether this schema, as a `propertyNames`, plainly takes every name.
    pub fn takes_any_string(self) -> bool {
        Types::declared(self).meets(Types::STRING) && !self.has_any(vocabulary::CONSTRAINTS - Keyword::Type)
    }
}
