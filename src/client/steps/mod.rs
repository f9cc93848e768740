//! What each step does. All of it is written from recordings of the clients.

mod basic_types;
mod hazards;
mod numbers;
pub(super) mod references;
mod removals;
mod root;
mod shrink;
mod text;
mod types;
mod unions;

use super::{Fate, Passage};
use crate::json::Json;
use crate::json::Keyword::*;
use crate::schema::{Shape, Types};
use crate::target::ClientStep::{self, *};

pub(super) fn apply<'a>(passage: &mut Passage<'a>, step: &'a ClientStep) {
    match step {
        Fatal(hazards) => hazards::check(passage, hazards, Fate::Fatal),
        Drop(hazards) => hazards::check(passage, hazards, Fate::Dropped),

        Keep(kept) => passage.edit_each(|passage, node| passage.strip(node, kept.complement())),
        KeepAtRoot(kept) => passage.edit_root(|passage, root| passage.strip(root, kept.complement())),
        KeepInArguments(kept) => removals::keep_in_arguments(passage, *kept),
        KeepFormats(kept) => {
            removals::remove_if(passage, Format, |_, format| !kept.iter().any(|one| format.as_str() == Some(one)))
        }
        Remove(keywords) => passage.edit_each(|passage, node| passage.strip(node, *keywords)),
        RemoveAtRoot(keywords) => passage.edit_root(|passage, root| passage.strip(root, *keywords)),
        RemoveTitles => removals::titles(passage),
        RemoveLookaround => removals::patterns(passage, Shape::PatternLookaround),
        RemovePatternsNotPython => removals::patterns(passage, Shape::PatternNotPython),
        RemoveNullDefaults => {
            let is_misfit = |schema: Json, value: Json| value.is_null() && !Types::declared(schema).meets(Types::NULL);
            removals::remove_if(passage, DefaultValue, is_misfit);
        }
        RemoveUnusedDefinitions => references::remove_unused(passage),
        RemoveUndeclaredRequired => removals::undeclared_required(passage),
        RemoveRequiredFlags => removals::remove_if(passage, Required, |_, names| !names.is_array()),
        RemoveProperty(name) => removals::property(passage, name),
        RemoveNullProperties => removals::remove_if(passage, Properties, |_, all| all.is_null()),
        RemoveEmptyProperties => removals::empty_properties(passage),
        RemoveObjectKeywordsElsewhere => removals::object_keywords_elsewhere(passage),

        Inline(inlining) => references::inline(passage, inlining),
        Shrink(most) => shrink::to_fit(passage, *most),

        AddRootProperties => root::add_properties(passage),
        AddRootRequired => root::add_required(passage),
        CloseRoot => root::close(passage),
        CloseRootIfUnsaid if passage.schema.is_some_and(|root| root.has(AdditionalProperties)) => {}
        CloseRootIfUnsaid => root::close(passage),
        MergeRootUnion => root::merge_union(passage),
        OmitRootWithoutProperties => root::omit_without_properties(passage),
        RootUnionGoesTo { target, steps } => root::divert_union(passage, target, steps),
        AddArgument(name) => root::add_argument(passage, name),

        RoundLiterals => numbers::round_literals(passage),
        ConstAsEnum => types::const_as_enum(passage),
        TypedEnumsUpTo(most) => types::typed_enums(passage, *most),
        QuoteEnums => types::quote_enums(passage),
        KeepStringEnums => types::keep_string_enums(passage),
        BooleansAsStrings => types::booleans_as_strings(passage),
        BooleansAsBooleans => types::booleans_as_booleans(passage),
        GuessTypes => types::guess(passage),
        UntypedAsObject => types::untyped_as_object(passage),
        AddProperties => types::add_properties(passage),
        AddItems(name) => types::add_items(passage, name),
        FillItems(name) => types::fill_items(passage, name),
        BareObjects => removals::bare_objects(passage),
        ReduceToBasicTypes => basic_types::reduce(passage),

        NullInListAsKeyword => unions::null_in_list_as_keyword(passage),
        TypeListsAsBareUnion => unions::type_lists_as_bare_union(passage),
        TypeListsAsUnion => unions::type_lists_as_union(passage),
        NullBranchAsKeyword => unions::null_branch_as_keyword(passage),
        BareUnions => unions::make_bare(passage),

        NormalizeUnicode => text::normalize_unicode(passage),
        CutDescription(most) => text::cut_description(passage, *most),
        FillDescription => passage.description = passage.description.or(Some("")),
        NameAsDescription => text::name_as_description(passage),
        Field(key, value) => text::add_field(passage, key, value),
        ReadAsTypescript => text::warn_of_typescript(passage),
    }
}
