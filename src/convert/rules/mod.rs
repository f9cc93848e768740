//! The rules, one file each with its explanation, its example, its check and its rewrite, and their order.

mod hook;
mod prelude;
#[cfg(test)]
mod tests;

pub(crate) mod all_of_merged;
pub(crate) mod annotation_described;
pub(crate) mod any_value_spelled;
pub(crate) mod argument_renamed;
pub(crate) mod at_risk;
pub(crate) mod boolean_schema;
pub(crate) mod bound_rewritten;
pub(crate) mod branch_argument_shared;
pub(crate) mod built_in_left_out;
pub(crate) mod claims_conflict;
pub(crate) mod const_as_enum;
pub(crate) mod constraint_described;
pub(crate) mod constraint_lost;
pub(crate) mod custom_as_function;
pub(crate) mod definition_renamed;
pub(crate) mod definitions_removed;
pub(crate) mod description_changed;
pub(crate) mod description_cut;
pub(crate) mod enum_rewritten;
pub(crate) mod envelope_mended;
pub(crate) mod expansion_limit;
pub(crate) mod field_dropped;
pub(crate) mod field_malformed;
pub(crate) mod free_form;
pub(crate) mod header_removed;
pub(crate) mod host_unknown;
pub(crate) mod items_added;
pub(crate) mod key_repeated;
pub(crate) mod keyword_removed;
pub(crate) mod limit_passed;
pub(crate) mod marker_stripped;
pub(crate) mod much_larger;
pub(crate) mod namespace_changed;
pub(crate) mod no_valid_call;
pub(crate) mod not_enforced;
pub(crate) mod nullable_rewritten;
pub(crate) mod object_closed;
pub(crate) mod object_opened;
pub(crate) mod one_of_as_any_of;
pub(crate) mod optional_as_null;
pub(crate) mod order_written;
pub(crate) mod output_left_out;
pub(crate) mod output_widened;
pub(crate) mod pattern_anchored;
pub(crate) mod pattern_respelled;
pub(crate) mod property_declared;
pub(crate) mod property_described;
pub(crate) mod provider_may_refuse;
pub(crate) mod provider_refuses;
pub(crate) mod recursion_unrolled;
pub(crate) mod ref_ambiguous;
pub(crate) mod ref_dangling;
pub(crate) mod ref_external;
pub(crate) mod ref_inlined;
pub(crate) mod ref_moved;
pub(crate) mod ref_recursive;
pub(crate) mod ref_wrapped;
pub(crate) mod request_limit;
pub(crate) mod response_left_out;
pub(crate) mod response_unsupported;
pub(crate) mod root_completed;
pub(crate) mod root_wrapped;
pub(crate) mod said_twice;
pub(crate) mod schema_misplaced;
pub(crate) mod schema_omitted;
pub(crate) mod schema_unseen;
pub(crate) mod sent_as_json_text;
pub(crate) mod sent_non_strict;
pub(crate) mod shared_keywords_pushed;
pub(crate) mod smaller_loss;
pub(crate) mod still_lost;
pub(crate) mod strict_set;
pub(crate) mod tool_malformed;
pub(crate) mod tool_renamed;
pub(crate) mod tuple_widened;
pub(crate) mod type_added;
pub(crate) mod type_list_split;
pub(crate) mod union_merged;

pub(crate) use self::hook::{Hook, Stages, stages};
use super::{Converter, Options, WayOut};
use crate::client::rules::*;
use crate::load::Catalog;
use crate::rule::Rule;
use crate::schema::repair::{
    keyword_slipped, required_repaired, spelling_updated, type_repaired, value_repaired, value_unreadable,
};
use crate::target::Target;
use crate::text::suggestion;

macro_rules! in_order {
    ($($rule:ident $(: $hooks:ident)?,)*) => {
        const RULES: &[&Rule] = &[$(&$rule::RULE),*];
        const HOOKS: &[&[Hook]] = &[$($($rule::$hooks,)?)*];
    };
}

// At each stage, the hooks run in this order. A rule without hooks is called by the step or the rule that meets its case.
in_order! {
    // The tool as it was loaded.
    tool_malformed,
    built_in_left_out,
    key_repeated: HOOKS,
    schema_misplaced: HOOKS,
    custom_as_function: HOOKS,
    tool_renamed: HOOKS,
    namespace_changed: HOOKS,
    sent_non_strict,
    // Repairs, which make the normal form.
    type_repaired,
    required_repaired,
    spelling_updated,
    value_repaired,
    keyword_slipped,
    value_unreadable,
    // The marker and references.
    marker_stripped: HOOKS,
    ref_external: HOOKS,
    ref_dangling: HOOKS,
    ref_ambiguous: HOOKS,
    ref_recursive: HOOKS,
    recursion_unrolled,
    ref_inlined: HOOKS,
    ref_wrapped: HOOKS,
    ref_moved: HOOKS,
    definition_renamed,
    definitions_removed: HOOKS,
    expansion_limit,
    // A node's form.
    no_valid_call,
    root_completed: HOOKS,
    all_of_merged: HOOKS,
    boolean_schema: HOOKS,
    one_of_as_any_of: HOOKS,
    union_merged: HOOKS,
    branch_argument_shared,
    nullable_rewritten: HOOKS,
    shared_keywords_pushed: HOOKS,
    const_as_enum: HOOKS,
    type_list_split: HOOKS,
    type_added: HOOKS,
    free_form: HOOKS,
    any_value_spelled: HOOKS,
    enum_rewritten: HOOKS,
    // A node's keywords and children.
    property_declared: HOOKS,
    property_described: HOOKS,
    object_closed: HOOKS,
    annotation_described: HOOKS,
    keyword_removed: HOOKS,
    object_opened: HOOKS,
    tuple_widened: HOOKS,
    bound_rewritten: HOOKS,
    pattern_anchored,
    pattern_respelled,
    constraint_described: HOOKS,
    items_added: HOOKS,
    said_twice: HOOKS,
    optional_as_null: HOOKS,
    sent_as_json_text,
    // The finished schema.
    argument_renamed: HOOKS,
    much_larger: HOOKS,
    limit_passed,
    claims_conflict,
    at_risk,
    not_enforced,
    // The declaration and the request.
    description_changed: HOOKS,
    description_cut: HOOKS,
    schema_omitted: HOOKS,
    header_removed: HOOKS,
    field_dropped: HOOKS,
    field_malformed: HOOKS,
    output_widened,
    output_left_out: HOOKS,
    strict_set: HOOKS,
    request_limit,
    host_unknown,
    // A response schema.
    response_unsupported,
    response_left_out,
    envelope_mended,
    root_wrapped,
    order_written,
    constraint_lost,
    schema_unseen,
    // Through a client.
    client_fatal,
    client_drops_tool,
    client_hides_tool,
    client_loses_shape,
    client_changes_values,
    client_removes_constraint,
    client_removes_hint,
    client_rewrites,
    client_renames,
    client_expands,
    lost_in_typescript,
    provider_refuses,
    provider_may_refuse,
    // In a portable list.
    smaller_loss,
    still_lost,
}

/// A name that no rule has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownRule(String);

impl Rule {
    /// Every rule, in the order of the manual.
    pub const ALL: &[&Self] = RULES;

    /// Whether it only points something out, and changes nothing.
    pub fn only_warns(&self) -> bool {
        [
            &at_risk::RULE,
            &not_enforced::RULE,
            &much_larger::RULE,
            &schema_unseen::RULE,
            &lost_in_typescript::RULE,
            &smaller_loss::RULE,
            &still_lost::RULE,
            &provider_refuses::RULE,
            &provider_may_refuse::RULE,
        ]
        .contains(&self)
    }

    /// Whether its lack of a declaration is expected, and fails nothing.
    pub fn leaves_out(&self) -> bool {
        [&built_in_left_out::RULE, &response_left_out::RULE, &client_hides_tool::RULE].contains(&self)
    }

    /// Whether it says that a provider refuses what a client sends.
    pub(crate) fn fails_as_sent(&self) -> bool {
        self == &provider_refuses::RULE
    }

    /// Whether a whole shape is lost, which is worse than any one constraint.
    pub(crate) fn loses_shape(&self) -> bool {
        self == &client_loses_shape::RULE
    }

    /// A converter for the rule's example on which it fires. Some rules fire only on request, so options are tried in turn.
    pub(crate) fn demonstration(&self) -> Option<Converter> {
        self.demonstration_on(&Target::named(self.example.target()).ok()?)
    }

    pub(crate) fn demonstration_on(&self, target: &Target) -> Option<Converter> {
        let catalog = Catalog::from_bytes("example", self.example.input().as_bytes()).ok()?;
        let none = Options::default();
        let choices = [
            none.clone(),
            WayOut::JsonText.apply(&WayOut::Unroll.apply(&none)),
            WayOut::NonStrict.apply(&none),
            Options { cautious: true, ..none },
        ];
        choices.iter().map(|options| Converter::with_options(&catalog, target, options)).find(|converter| {
            converter.convert(0).is_some_and(|conversion| conversion.has(self))
                || converter.findings_on_all().iter().any(|finding| finding.rule == self)
        })
    }

    /// The rule with this id.
    pub fn named(id: &str) -> Result<&'static Self, UnknownRule> {
        match Self::ALL.iter().find(|rule| rule.id == id) {
            Some(rule) => Ok(rule),
            None => {
                Err(UnknownRule(format!("unknown rule `{id}`{}", suggestion(id, Self::ALL.iter().map(|rule| rule.id)))))
            }
        }
    }
}
