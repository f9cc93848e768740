//! What the conditions of a piece can ask about a finding: its rule, what the provider's claim is about, the keyword
//! that it stands on, and the facts below.

use strum::EnumString;

use super::pieces::BOOK;
use super::site::{Part, Site};
use super::{Language, maker};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Kind};
use crate::load::ToolKind;
use crate::rule::Effect;
use crate::schema::{Types, all_disjoint, vocabulary};
use crate::target::AsIs;

#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Fact {
    /// The meaning is kept, and no provider objects.
    Harmless,
    /// A client would have spared a smaller schema.
    ForSize,
    /// A client removes the property because of what it is called.
    RemovedByName,
    /// A client requires an optional property.
    MadeRequired,
    Pydantic,
    Fastmcp,
    Zod,
    #[strum(serialize = "zod-3")]
    Zod3,
    /// The tool is an entry of an MCP server's list.
    Mcp,
    /// It is a response schema.
    Response,
    /// One that only becomes a grammar, which the model never reads.
    Unseen,

    AtName,
    AtDescription,
    /// The finding is about the output schema as a whole.
    AtOutput,
    /// The finding is somewhere in the output schema.
    InOutput,
    /// The tool has no object as its schema.
    LacksSchema,
    Root,
    /// The finding is about a schema, and not about one of its keywords.
    Whole,
    IsProperty,

    /// The schema is `true` or `false`.
    Boolean,
    /// It is neither that nor an object.
    NotASchema,
    Never,
    AnyValue,
    LacksType,
    LacksItems,
    MayBeObject,
    Integer,
    /// Both its bounds are those that Zod gives every integer.
    SafeIntegers,
    /// `type` lists several.
    SeveralTypes,
    /// It takes one kind of value, or null.
    OrNull,
    /// An object without properties.
    ListsNothing,
    /// One that has a schema for its values.
    Map,
    /// The finding is about a tuple, or about the length that comes with one.
    Tuple,
    /// The tuple has a fixed length, and the same schema at every position.
    Alike,
    /// No value fits two branches of its `oneOf`.
    Disjoint,
    /// Its literals are all strings.
    Strings,
    KnownFormat,
    /// It is a URL with the least length that Pydantic gives one.
    Url,
    HasUnion,
    HasAllOf,
    /// It is a reference, or its first branch is.
    HasRef,
    /// Its reference leads to another argument, and not to a definition.
    RefersToArgument,
    RefersToObject,
    /// Its reference leads nowhere.
    Broken,
    Recursive,

    /// The keyword's value is null.
    Null,
    False,
    BooleanValue,
    SafeInteger,
    /// As a `propertyNames`, the value takes every name.
    AnyName,
    /// The value looks like a schema.
    HoldsSchema,
    /// The description holds the value.
    AlreadySaid,
    MisspeltType,
    /// The keyword is an annotation that tells the model something.
    Hint,
    Constraint,
    /// A constraint that a few words can say.
    SimpleConstraint,
    /// The keyword constrains nothing.
    Idle,
}

/// A name in a condition. It can be both a shape and a fact, as `tuple` is. Then either will do.
pub(super) struct Trait {
    pub name: String,
    pub fact: Option<Fact>,
}

impl Trait {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), fact: name.parse().ok() }
    }
}

impl Site<'_> {
    pub fn has(&self, wanted: &Trait) -> bool {
        self.own_names.contains(&wanted.name.as_str()) || wanted.fact.is_some_and(|fact| self.is(fact))
    }

    pub fn is(&self, fact: Fact) -> bool {
        let (schema, tool) = (self.schema, self.conversion.tool());
        let is_in_schema = self.is_root() || !self.way.is_empty();
        let types = Types::declared(schema);
        match fact {
            Fact::Harmless => self.finding.effect == Effect::None && self.finding.as_is == AsIs::Accepted,
            // A client's step records its cause only in its sentence. Each of these has a test.
            Fact::ForSize => self.note.detail.contains("as the schema has over"),
            Fact::RemovedByName => self.note.detail.contains("as it takes that for a"),
            Fact::MadeRequired => self.note.detail.contains("makes the optional `"),
            Fact::Pydantic => self.language == Language::Pydantic,
            Fact::Fastmcp => maker::is_fastmcp(tool),
            Fact::Zod => self.language == Language::Zod,
            Fact::Zod3 => self.is(Fact::Zod) && maker::is_zod_3(tool),
            Fact::Mcp => tool.is_mcp(),
            Fact::Response => tool.kind() == ToolKind::Response,
            Fact::Unseen => {
                let form = || Some(self.conversion.target().for_responses()?.1);
                self.is(Fact::Response) && form().is_some_and(|form| form.unseen.is_some())
            }

            Fact::AtName => self.part == Part::Name,
            Fact::AtDescription => self.part == Part::Description,
            Fact::InOutput => self.part == Part::Output,
            Fact::AtOutput => self.part == Part::Output && self.way.is_empty() && self.member.is_none(),
            Fact::LacksSchema => !tool.definition().schema.is_some_and(Json::is_object),
            Fact::Root => self.is_root(),
            Fact::Whole => is_in_schema && self.member.is_none(),
            Fact::IsProperty => self.way.last() == Some(&Properties),

            Fact::Boolean => schema.as_bool().is_some(),
            Fact::NotASchema => is_in_schema && !schema.is_object() && schema.as_bool().is_none(),
            Fact::Never => schema.is_false() || schema.keyword(Not).is_some_and(Json::is_unconstrained),
            Fact::AnyValue => match self.value().filter(|_| self.keyword() == Some(Items)) {
                Some(items) => items.is_unconstrained(),
                None => {
                    !schema.is_false()
                        && self.repaired_types() == Types::ALL
                        && !schema.has_any(vocabulary::CONSTRAINTS - Type)
                }
            },
            Fact::LacksType => !schema.has(Type),
            Fact::LacksItems => types.meets(Types::ARRAY) && schema.has(Type) && !schema.has_any(Items | PrefixItems),
            Fact::MayBeObject => self.repaired_types().meets(Types::OBJECT),
            Fact::Integer => types.meets(Types::INTEGER) && !types.meets(Types::FRACTION),
            Fact::SafeIntegers => {
                [Minimum, Maximum].iter().all(|end| schema.keyword(*end).is_some_and(maker::is_safe_integer_bound))
                    && self.is(Fact::Zod)
            }
            Fact::SeveralTypes => schema.list(Type).len() > 1,
            Fact::OrNull => is_one_kind_or_null(schema),
            Fact::ListsNothing => self.repaired_types() == Types::OBJECT && schema.properties().is_empty(),
            Fact::Map => {
                let values = schema.keyword(AdditionalProperties);
                self.is(Fact::ListsNothing) && values.is_some_and(|values| values.has_any(vocabulary::CONSTRAINTS))
            }
            Fact::Tuple => {
                let is_about_it =
                    |keyword| (PrefixItems | Items | AdditionalItems | MinItems | MaxItems).contains(keyword);
                self.tuple().is_some() && self.keyword().is_none_or(is_about_it)
            }
            Fact::Alike => self.tuple().is_some_and(|tuple| is_fixed_list(schema, tuple.value.items())),
            Fact::Disjoint => schema.has(OneOf) && all_disjoint(self.references(), schema, schema.list(OneOf)),
            Fact::Strings => schema.literals().is_some_and(|values| Types::of_all(values) == Types::STRING),
            Fact::KnownFormat => schema.text("format").is_some_and(|format| BOOK.formats.contains_key(format)),
            Fact::Url => schema.text("format") == Some("uri") && schema.count_of(MinLength) == Some(1),
            Fact::HasAllOf => schema.has(AllOf),
            Fact::HasUnion => self.union().is_some(),
            Fact::RefersToArgument => schema.text("$ref").is_some_and(|text| text.starts_with("#/properties/")),
            Fact::RefersToObject => self.referenced().is_some_and(|target| target.has(Properties)),
            Fact::HasRef => schema.has(Ref) || self.first_branch().is_some_and(|branch| branch.has(Ref)),
            Fact::Broken => self.part == Part::Input && schema.has(Ref) && self.referenced().is_none(),
            Fact::Recursive => self.referenced().is_some_and(|target| self.leads_back(target)),

            _ => self.value().is_some_and(|value| self.is_of_keyword(fact, value)),
        }
    }

    fn is_of_keyword(&self, fact: Fact, value: Json<'_>) -> bool {
        let Some(keyword) = self.keyword() else { return false };
        let is_constraint = vocabulary::CONSTRAINTS.contains(keyword);
        match fact {
            Fact::Null => value.is_null(),
            Fact::False => value.is_false(),
            Fact::BooleanValue => value.as_bool().is_some(),
            Fact::SafeInteger => self.language == Language::Zod && maker::is_safe_integer_bound(value),
            Fact::AnyName => value.takes_any_string(),
            Fact::HoldsSchema => self.schema.has(Properties) && value.text("type").is_some(),
            Fact::AlreadySaid => self.schema.text("description").is_some_and(|text| says(text, keyword, value)),
            Fact::MisspeltType => match value.kind {
                Kind::Array(names) => names.iter().any(|name| is_misspelt(*name)),
                _ => is_misspelt(value),
            },
            Fact::Hint => vocabulary::HINTS.contains(keyword),
            Fact::Constraint => is_constraint,
            Fact::SimpleConstraint => is_constraint && BOOK.keywords.contains_key(keyword.name()),
            Fact::Idle => match keyword {
                AdditionalProperties => value.is_unconstrained(),
                UniqueItems if value.is_false() => true,
                Required if value.is_array() && value.items().is_empty() => true,
                _ if is_constraint => !vocabulary::applies_to(keyword).meets(Types::declared(self.schema)),
                _ => (Unknown | Title | Comment | Discriminator | ReadOnly | WriteOnly).contains(keyword),
            },
            _ => false,
        }
    }
}

fn is_misspelt(name: Json<'_>) -> bool {
    name.as_str().is_none_or(|name| Types::named(name).is_none())
}

/// Whether the description has the value as a word of its own, and calls a default one.
fn says(description: &str, keyword: Keyword, value: Json<'_>) -> bool {
    let description = description.to_lowercase();
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned).to_lowercase();
    let stands_alone = |(start, _)| {
        let (before, after) = (&description[..start], &description[start + text.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    };
    description.match_indices(&text).any(stands_alone) && (keyword != DefaultValue || description.contains("default"))
}

fn is_one_kind_or_null(schema: Json<'_>) -> bool {
    match (schema.list(AnyOf), schema.list(Type)) {
        ([first, second], _) => first.is_only_null() != second.is_only_null(),
        (_, [first, second]) => (first.as_str() == Some("null")) != (second.as_str() == Some("null")),
        _ => schema.is_nullable(),
    }
}

fn is_fixed_list(schema: Json<'_>, positions: &[Json<'_>]) -> bool {
    let length = Some(positions.len());
    let most = schema.count_of(MaxItems);
    let rest = if schema.has(PrefixItems) { Items } else { AdditionalItems };
    let has_end = most == length || (most.is_none() && schema.keyword(rest).is_some_and(Json::is_false));
    has_end && !positions.is_empty() && positions.windows(2).all(|pair| pair[0].equals(pair[1]))
}
