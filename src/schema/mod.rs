//! What JSON Schema means, whatever the target: vocabulary, the walker, references and reasoning about values.

mod disjoint;
mod evaluate;
mod node;
pub(crate) mod pattern;
mod references;
mod types;
pub(crate) mod vocabulary;
pub(crate) mod walk;

pub(crate) use disjoint::all_disjoint;
pub(crate) use evaluate::Evaluator;
pub(crate) use node::Node;
pub(crate) use references::{Broken, Cycle, Link, References};
pub(crate) use types::Types;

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

    pub fn keywords(self) -> Keywords {
        self.members().iter().map(|member| member.keyword).collect()
    }

    /// The items of a keyword that holds a list; empty where it is absent.
    pub fn list(self, keyword: Keyword) -> &'a [Json<'a>] {
        self.keyword(keyword).map_or(&[], Json::items)
    }

    pub fn properties(self) -> &'a [Member<'a>] {
        self.keyword(Keyword::Properties).map_or(&[], Json::members)
    }

    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.list(Keyword::Required).iter().filter_map(|name| name.as_str())
    }

    pub fn is_closed(self) -> bool {
        self.keyword(Keyword::AdditionalProperties).is_some_and(Json::is_false)
    }

    pub fn is_nullable(self) -> bool {
        self.keyword(Keyword::Nullable).is_some_and(Json::is_true)
    }

    /// The values of `const` or `enum`.
    pub fn literals(self) -> Option<&'a [Json<'a>]> {
        let constant = self.keyword_member(Keyword::Const).map(|member| std::slice::from_ref(&member.value));
        constant.or_else(|| self.keyword(Keyword::Enum).map(Json::items))
    }

    /// Whether this schema plainly takes every value.
    pub fn is_unconstrained(self) -> bool {
        match self.kind {
            Kind::Object(_) => !self.keywords().meets(vocabulary::CONSTRAINTS),
            _ => !self.is_false(),
        }
    }
}
