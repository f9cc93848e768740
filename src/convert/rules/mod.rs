//! Every rule: its code, and the one explanation that feeds `explain`, the window and the manual.

mod all_of;
mod arrays;
pub(super) mod flatten;
pub(super) mod keywords;
pub(super) mod limits;
mod literals;
pub(super) mod nullable;
mod objects;
mod properties;
mod references;
pub(super) mod relocate;
mod repairs;
pub(super) mod risks;
mod root;
mod types;
mod unions;
mod values;

pub(crate) use properties::OPTIONAL_AS_NULL;
pub(crate) use properties::{FREE_FORM, SENT_AS_JSON_TEXT};
pub(crate) use references::{REF_INLINED, REF_RECURSIVE};
pub(crate) use repairs::MARKER_STRIPPED;
pub(crate) use root::ROOT_COMPLETED;

use super::{budget, declaration, names, request};

/// One kind of change or risk, under an id that stays the same from release to release.
#[derive(Debug)]
pub struct Rule {
    /// The id, as in `constraint-described`.
    pub id: &'static str,
    /// A few words for the tree diff.
    pub label: &'static str,
    /// The second half of a finding's message. `{}` stands for the note's detail.
    pub(crate) did: &'static str,
    /// What the rule does.
    pub what: &'static str,
    /// Why.
    pub why: &'static str,
    pub(crate) example: Example,
}

/// An input that makes a rule fire. Explanations convert it, so they cannot go stale.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Example {
    /// A target, and the schema of one required argument.
    Argument(&'static str, &'static str),
    /// A target, and anything that loads.
    Input(&'static str, &'static str),
    /// Only a large input shows it.
    None,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}

/// A name that no rule has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownRule(String);

impl Rule {
    /// Every rule, in the order of the manual.
    pub const ALL: &[&Self] = &[
        &MARKER_STRIPPED,
        &REF_INLINED,
        &relocate::REF_MOVED,
        &references::REF_WRAPPED,
        &relocate::DEFINITIONS_REMOVED,
        &references::REF_EXTERNAL,
        &references::REF_DANGLING,
        &REF_RECURSIVE,
        &references::RECURSION_UNROLLED,
        &budget::EXPANSION_LIMIT,
        &keywords::CONSTRAINT_DESCRIBED,
        &keywords::ANNOTATION_DESCRIBED,
        &keywords::KEYWORD_REMOVED,
        &keywords::BOUND_REWRITTEN,
        &values::PATTERN_ANCHORED,
        &literals::CONST_AS_ENUM,
        &literals::ENUM_REWRITTEN,
        &types::TYPE_LIST_SPLIT,
        &types::TYPE_ADDED,
        &types::ANY_VALUE_SPELLED,
        &types::BOOLEAN_SCHEMA,
        &nullable::NULLABLE_REWRITTEN,
        &all_of::ALL_OF_MERGED,
        &unions::ONE_OF_AS_ANY_OF,
        &unions::SHARED_KEYWORDS_PUSHED,
        &flatten::UNION_MERGED,
        &flatten::BRANCH_ARGUMENT_SHARED,
        &arrays::ITEMS_ADDED,
        &arrays::TUPLE_WIDENED,
        &objects::PROPERTY_DECLARED,
        &objects::OBJECT_CLOSED,
        &objects::OBJECT_OPENED,
        &OPTIONAL_AS_NULL,
        &FREE_FORM,
        &SENT_AS_JSON_TEXT,
        &ROOT_COMPLETED,
        &root::NO_VALID_CALL,
        &repairs::TYPE_REPAIRED,
        &repairs::REQUIRED_REPAIRED,
        &repairs::SPELLING_UPDATED,
        &repairs::VALUE_REPAIRED,
        &repairs::VALUE_UNREADABLE,
        &declaration::KEY_REPEATED,
        &names::TOOL_RENAMED,
        &names::ARGUMENT_RENAMED,
        &declaration::SCHEMA_MISPLACED,
        &declaration::SCHEMA_OMITTED,
        &declaration::DESCRIPTION_CHANGED,
        &declaration::DESCRIPTION_CUT,
        &declaration::FIELD_DROPPED,
        &declaration::STRICT_SET,
        &declaration::SENT_NON_STRICT,
        &declaration::CUSTOM_AS_FUNCTION,
        &declaration::BUILT_IN_LEFT_OUT,
        &declaration::TOOL_MALFORMED,
        &risks::AT_RISK,
        &risks::NOT_ENFORCED,
        &limits::LIMIT_PASSED,
        &limits::MUCH_LARGER,
        &request::REQUEST_LIMIT,
        &request::HOST_UNKNOWN,
    ];

    /// Whether it only points something out, and changes nothing.
    pub fn only_warns(&self) -> bool {
        [&risks::AT_RISK, &risks::NOT_ENFORCED, &limits::MUCH_LARGER].contains(&self)
    }

    /// Whether its lack of a declaration is expected, and fails nothing.
    pub fn leaves_out(&self) -> bool {
        self == &declaration::BUILT_IN_LEFT_OUT
    }

    /// The rule with this id.
    pub fn named(id: &str) -> Result<&'static Self, UnknownRule> {
        let unknown = || {
            UnknownRule(format!(
                "unknown rule `{id}`{}",
                crate::text::suggestion(id, Self::ALL.iter().map(|rule| rule.id))
            ))
        };
        Self::ALL.iter().copied().find(|rule| rule.id == id).ok_or_else(unknown)
    }
}
