//! Which shapes a schema has. Rules and the check on their output both ask here.

use enumset::enum_set;

use super::Shape::{self, *};
use super::vocabulary::{self, COMBINATORS, CONSTRAINTS, COUNTS, LITERALS, NUMBER, SECTIONS, SIDE_NOTES, UNIONS};
use super::{BOUNDS, Place, Shapes, Types, bound_shapes, pattern, spelling, walk};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Lookup, Member, WORTH_HASHING};

const OF_ROOT: Shapes = enum_set!(
    RootUntyped
        | RootNotObject
        | RootBooleanProperty
        | RootWithoutProperties
        | RootWithoutRequired
        | RootUnion
        | RootUnionWithDefinitions
        | RootUntypedBranch
        | RootDescription
        | EscapedReference
        | RootCondition
        | RootExtras
        | OddDefinitionName
        | SlashInDefinition
        | MixedDefinitions
        | OlderDraft
);
const OF_TYPE: Shapes = enum_set!(UpperCaseType | TypeList | TypeListWithKeywords | NullType);
const OF_UNTYPED: Shapes = enum_set!(Untyped | UntypedEnum | MisplacedKeyword);
const OF_OBJECT: Shapes = enum_set!(ObjectWithoutProperties | EmptyObject | OpenObject | ImplicitlyOpen);
const OF_PROPERTIES: Shapes = enum_set!(OptionalProperty | UndeclaredRequired | RequiredWithoutProperties);
const OF_LITERALS: Shapes = enum_set!(
    EnumWithTypeList
        | NonStringEnum
        | QuotedEnum
        | EmptyEnum
        | EmptyEnumMember
        | NullEnumMember
        | StructuredLiteral
        | QuoteInLiteral
        | SlashInLiteral
        | EnumOutsideType
);
const OF_UNION: Shapes = enum_set!(UnionAnnotations | UnionConstraints | IndirectBranch | RepeatedAnnotation);
const OF_ALL_OF: Shapes = enum_set!(AllOfConstraints | IndirectMember | ConflictingMembers);
const OF_REFERENCE: Shapes =
    enum_set!(RefAnnotations | RefConstraints | RefOutsideDefinitions | RefWithoutPointer | EscapedReference);

/// One schema in its place.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub schema: Json<'a>,
    pub keywords: Keywords,
    pub place: Place,
    /// What its `type` names, if it has one.
    pub types: Option<Types>,
    /// Whether it lies in `items` or in a definition, at any depth. Only a [survey](super::survey) knows that.
    pub is_in_items: bool,
    /// Whether its `type` is one name in lower case, and not `null`. No target minds that.
    has_plain_type: bool,
}

impl<'a> Site<'a> {
    /// Keywords that can have a shape by their own value.
    pub const VALUED: Keywords = enum_set!(
        NUMBER
            | COUNTS
            | Pattern
            | PatternProperties
            | PropertyNames
            | Required
            | Properties
            | Items
            | PrefixItems
            | PropertyOrdering
            | SECTIONS
    );

    #[inline]
    pub fn new(schema: Json<'a>, place: Place) -> Self {
        let mut site =
            Self { schema, keywords: Keywords::empty(), place, types: None, is_in_items: false, has_plain_type: false };
        for member in schema.members() {
            site.keywords.insert(member.keyword);
            if member.keyword == Type {
                site.types = Some(Types::listed(member.value));
                let is_lower_case = |name: &str| name.as_bytes().first().is_some_and(u8::is_ascii_lowercase);
                site.has_plain_type =
                    member.value.as_str().is_some_and(is_lower_case) && site.types != Some(Types::NULL);
            }
        }
        site
    }

    /// One of the subschemas under its `keyword`.
    #[inline]
    pub(super) fn child(&self, keyword: Keyword, schema: Json<'a>) -> Self {
        let is_in_items = self.is_in_items || (SECTIONS | Items).contains(keyword);
        Self { is_in_items, ..Self::new(schema, Place::under(keyword)) }
    }

    fn has(&self, keyword: Keyword) -> bool {
        self.keywords.contains(keyword)
    }

    pub(super) fn has_any(&self, keywords: Keywords) -> bool {
        !self.keywords.is_disjoint(keywords)
    }

    pub(super) fn is_typed_as(&self, kind: Types) -> bool {
        self.types.is_some_and(|types| types.meets(kind))
    }

    pub(super) fn may_be(&self, kind: Types) -> bool {
        self.types.is_none_or(|types| types.meets(kind))
    }

    /// Those of `wanted` that the schema has, by itself or by one of its keywords.
    #[inline]
    pub fn shapes(&self, wanted: Shapes) -> Shapes {
        if self.is_plain_scalar() { Shapes::empty() } else { self.find_shapes(wanted) }
    }

    /// Most schemas are a string, a number or a boolean with annotations, and that has no shape.
    fn is_plain_scalar(&self) -> bool {
        self.has_plain_type
            && self.place != Place::Root
            && !self.is_typed_as(Types::OBJECT | Types::ARRAY)
            && !self.has_any(Self::VALUED | LITERALS | COMBINATORS | Ref)
    }

    fn find_shapes(&self, wanted: Shapes) -> Shapes {
        let mut found: Shapes = (self.possible_shapes() & wanted).iter().filter(|shape| self.is(*shape)).collect();
        if self.has_any(Self::VALUED) {
            for member in self.schema.among(Self::VALUED) {
                found |= self.shapes_of_keyword(member) & wanted;
            }
        }
        found
    }

    /// Saves asking about the shapes that its keywords rule out.
    fn possible_shapes(&self) -> Shapes {
        if !self.schema.is_object() {
            return BooleanSchema | FalseSchema;
        }
        let mut shapes = Shapes::empty();
        let groups = [
            (!self.has(Type), OF_UNTYPED),
            (self.has(Type) && !self.has_plain_type, OF_TYPE),
            (self.place == Place::Root, OF_ROOT),
            (self.is_typed_as(Types::OBJECT), OF_OBJECT),
            (self.is_typed_as(Types::ARRAY), ArrayWithoutItems.into()),
            (self.has_any(Properties | Required), OF_PROPERTIES),
            (self.has_any(LITERALS), OF_LITERALS),
            (self.has(AnyOf), OF_UNION),
            (self.has_any(UNIONS), UnionWithProperties.into()),
            (self.has(AllOf), OF_ALL_OF),
            (self.has(Ref), OF_REFERENCE),
            (self.has(Nullable), StrayNullable.into()),
        ];
        for (applies, group) in groups {
            if applies {
                shapes |= group;
            }
        }
        shapes
    }

    /// Whether the schema as a whole has this shape. Inlined, so that a caller pays only for the shapes that it asks about.
    #[inline(always)]
    pub fn is(&self, shape: Shape) -> bool {
        let schema = self.schema;
        let is_root = self.place == Place::Root;
        let is_type_list = || schema.keyword(Type).is_some_and(Json::is_array);
        let lacks_type = !is_root && schema.is_object() && !self.has_any(COMBINATORS | Type | Ref);
        let is_empty_object = || self.is_typed_as(Types::OBJECT) && !is_root && schema.properties().is_empty();
        let literals = || schema.keyword(Const).into_iter().chain(schema.list(Enum).iter().copied());
        let enum_has = |test: fn(Json<'a>) -> bool| schema.list(Enum).iter().any(|value| test(*value));
        let reference = || schema.keyword(Ref).and_then(Json::as_str);
        match shape {
            BooleanSchema => schema.as_bool().is_some() && self.place != Place::Rest,
            FalseSchema => schema.is_false() && !matches!(self.place, Place::Rest | Place::Items),
            UpperCaseType => schema.keyword(Type).is_some_and(spelling::is_upper_case),
            TypeList => is_type_list(),
            EnumWithTypeList => self.has(Enum) && is_type_list(),
            TypeListWithKeywords => self.has_type_list_with_keywords(),
            NullType => self.types == Some(Types::NULL),
            StrayNullable => {
                let is_denied = self.is_typed_as(Types::NULL) && !schema.is_nullable();
                self.has(Nullable) && (self.types.is_none() || is_denied)
            }
            Untyped if self.place == Place::Rest && vocabulary::implied_types(self.keywords).is_empty() => false,
            Untyped => lacks_type && !self.has_any(LITERALS),
            UntypedEnum => lacks_type && schema.literals().is_some_and(|values| !values.is_empty()),
            MisplacedKeyword => {
                let lists_names = !schema.properties().is_empty() || !schema.list(Required).is_empty();
                lacks_type && !self.has_any(LITERALS) && (self.has_any(Items | PrefixItems) || lists_names)
            }
            ArrayWithoutItems => self.is_typed_as(Types::ARRAY) && !self.has(Items),
            ObjectWithoutProperties => self.is_typed_as(Types::OBJECT) && !self.has(Properties),
            EmptyObject => is_empty_object(),
            OpenObject => self.is_typed_as(Types::OBJECT) && (!schema.is_closed() || self.has(PatternProperties)),
            ImplicitlyOpen => !self.has_any(COMBINATORS | AdditionalProperties | Ref) && is_empty_object(),
            OptionalProperty => self.may_be(Types::OBJECT) && declared_and_required(schema) < schema.properties().len(),
            UndeclaredRequired => {
                let is_object = self.is_typed_as(Types::OBJECT) || (self.types.is_none() && self.has(Properties));
                is_object && declared_and_required(schema) < schema.list(Required).len()
            }
            RequiredWithoutProperties => {
                self.place != Place::Condition && self.may_be(Types::OBJECT) && requires_without_properties(schema)
            }
            EnumOutsideType => schema.list(Enum).iter().any(|value| !self.may_be(Types::of(*value))),
            NonStringEnum => enum_has(|value| value.as_str().is_none()),
            QuotedEnum => !self.may_be(Types::STRING) && spelling::unquoted_enum(schema).is_some(),
            EmptyEnum => self.has(Enum) && schema.list(Enum).is_empty(),
            EmptyEnumMember => enum_has(|value| value.as_str() == Some("")),
            NullEnumMember => enum_has(Json::is_null),
            StructuredLiteral => literals().any(|value| value.is_object() || value.is_array()),
            QuoteInLiteral => literals().any(|value| value.as_str().is_some_and(|text| text.contains(['"', '\n']))),
            SlashInLiteral => literals().any(|value| value.as_str().is_some_and(|text| text.contains('/'))),
            UnionAnnotations => self.has(AnyOf) && schema.members().len() > 1,
            UnionConstraints => self.has(AnyOf) && self.has_any(CONSTRAINTS - AnyOf),
            IndirectBranch => schema.list(AnyOf).iter().any(|branch| branch.has_any(AnyOf | Ref)),
            UnionWithProperties => self.has_any(UNIONS) && !schema.properties().is_empty(),
            RepeatedAnnotation => schema.list(AnyOf).iter().any(|branch| branch.has_any(self.keywords & SIDE_NOTES)),
            AllOfConstraints => self.has(AllOf) && self.has_any(CONSTRAINTS - AllOf),
            IndirectMember => {
                let members = schema.list(AllOf);
                members.len() > 1 && members.iter().any(|member| member.has_any(Ref | AnyOf | AllOf))
            }
            ConflictingMembers => are_in_conflict(schema.list(AllOf)),
            RefAnnotations => self.has(Ref) && schema.members().len() > 1,
            RefConstraints => self.has(Ref) && self.has_any(CONSTRAINTS - Ref),
            RefOutsideDefinitions => reference().is_some_and(leaves_definitions),
            RefWithoutPointer => reference().is_some_and(|text| !text.starts_with("#/")),
            EscapedReference => {
                reference().is_some_and(has_escape)
                    || (is_root && schema.definitions().any(|one| one.key.contains('/')))
            }
            OddDefinitionName => is_root && schema.definitions().any(|one| is_odd_name(one.key)),
            SlashInDefinition => is_root && schema.definitions().any(|one| has_key_with_slash(one.value)),
            MixedDefinitions => is_root && self.has(Defs) && self.has(Definitions),
            OlderDraft => is_root && schema.keyword(Schema).is_some_and(spelling::is_older_draft),
            RootUntyped => is_root && (self.types != Some(Types::OBJECT) || is_type_list()),
            RootNotObject => is_root && !self.may_be(Types::OBJECT),
            RootBooleanProperty => is_root && schema.properties().iter().any(|own| own.value.as_bool().is_some()),
            RootWithoutProperties => is_root && !self.has(Properties),
            RootUnion => is_root && self.has_any(COMBINATORS),
            RootUnionWithDefinitions => is_root && self.has(AnyOf) && self.has_any(vocabulary::DEFINITIONS),
            RootWithoutRequired => is_root && !self.has(Required),
            RootDescription => is_root && self.has(Description),
            RootUntypedBranch => {
                let mut branches = schema.among(UNIONS).flat_map(|union| union.value.items());
                is_root && branches.any(|branch| Types::declared(*branch) != Types::OBJECT && !branch.has(Ref))
            }
            RootCondition => is_root && self.has_any(LITERALS | Not),
            RootExtras => is_root && self.has_any(!(Type | Properties | Required | Described)),
            _ => false,
        }
    }

    /// An `enum` of strings or booleans may stand beside its one type and null.
    fn has_type_list_with_keywords(&self) -> bool {
        let is_optional = |one| self.types == Some(one | Types::NULL);
        let is_optional_enum = self.has(Enum) && (is_optional(Types::STRING) || is_optional(Types::BOOLEAN));
        self.schema.list(Type).len() > 1 && self.has_any(!(Type | Description | Title | Described)) && !is_optional_enum
    }

    /// The shapes that go away with one of the schema's keywords.
    pub fn shapes_of_keyword(&self, member: &Member<'_>) -> Shapes {
        let value = member.value;
        let mut found = Shapes::empty();
        match member.keyword {
            Required | Properties if !self.may_be(Types::OBJECT) => found |= MisplacedKeyword,
            Items if !self.may_be(Types::ARRAY) => found |= MisplacedKeyword,
            Pattern => found |= pattern::features(value.as_str().unwrap_or_default()).shapes,
            PatternProperties => {
                for entry in value.members() {
                    found |= pattern::features(entry.key).shapes - PatternUnanchored;
                }
                if value.members().len() > 1 || self.has(Properties) {
                    found |= KeyRulesWithProperties;
                }
            }
            PropertyNames => {
                let has_map = self.schema.keyword(AdditionalProperties).is_some_and(Json::is_object);
                if has_map || self.has_any(Properties | PatternProperties | UnevaluatedProperties) {
                    found |= KeyRulesWithProperties;
                }
                if !Types::declared(value).meets(Types::STRING) {
                    found |= NonStringKeys;
                }
            }
            PropertyOrdering => {
                let declared = Lookup::new(self.schema.properties());
                if value.items().iter().filter_map(|name| name.as_str()).any(|name| !declared.has(name)) {
                    found |= UndeclaredOrdering;
                }
            }
            Defs | Definitions if self.place != Place::Root => found |= NestedDefinitions,
            MinItems if value.count() > Some(1) => found |= MinItemsAboveOne,
            MinLength | MaxLength if self.has_any(Pattern | Format) => found |= PatternWithLength,
            PrefixItems if self.has(Items) => found |= PrefixItemsWithItems,
            _ => {}
        }
        if member.keyword == PrefixItems && value.items().iter().any(|position| position.is_true()) {
            found |= BooleanPosition;
        }
        if member.keyword == Required {
            found |= self.shapes_of_required(value);
        } else if (BOUNDS | MultipleOf).contains(member.keyword) {
            found |= bound_shapes::of(self, member);
        }
        if spelling::is_quoted_count(member) {
            found |= QuotedCount;
        }
        found
    }

    fn shapes_of_required(&self, names: Json<'_>) -> Shapes {
        if !names.items().is_empty() {
            // On an object the names get declared instead.
            let is_idle = !self.may_be(Types::OBJECT) && requires_without_properties(self.schema);
            return if is_idle { RequiredWithoutProperties.into() } else { Shapes::empty() };
        }
        if self.schema.properties().is_empty() { EmptyRequired | EmptyRequiredAlone } else { EmptyRequired.into() }
    }
}

fn requires_without_properties(schema: Json<'_>) -> bool {
    schema.properties().is_empty() && !schema.list(Required).is_empty()
}

/// Whether members of an `allOf` share no type, or give a bound, a pattern or literals differently.
fn are_in_conflict(members: &[Json<'_>]) -> bool {
    let compared = (CONSTRAINTS | Format) - walk::HOLDS_SCHEMAS - Type - Required - Ref;
    let mut types = Types::ALL;
    let mut first_of_each: Vec<&Member> = Vec::new();
    for member in members {
        types = types & Types::declared(*member);
        for own in member.among(compared) {
            match first_of_each.iter().find(|first| first.keyword == own.keyword) {
                Some(first) if !first.value.equals(own.value) => return true,
                Some(_) => {}
                None => first_of_each.push(own),
            }
        }
    }
    types.is_empty()
}

/// Whether a reference has an escape of a URI or of a pointer.
pub(crate) fn has_escape(reference: &str) -> bool {
    reference.contains(['%', '~'])
}

/// Whether a definition's name is empty or has a brace.
pub(crate) fn is_odd_name(name: &str) -> bool {
    name.is_empty() || name.contains(['{', '}'])
}

/// Whether any key has one, be it a keyword, a name or data.
pub(crate) fn has_key_with_slash(value: Json<'_>) -> bool {
    let mut found = false;
    value.each_member(&mut |member| found |= member.key.contains('/'));
    found
}

/// How many names are both in `properties` and in `required`.
fn declared_and_required(schema: Json<'_>) -> usize {
    let properties = schema.properties();
    // Lowering lists the required names in the order of the properties, and so do most generators.
    if properties.len() > WORTH_HASHING && schema.required().eq(properties.iter().map(|property| property.key)) {
        return properties.len();
    }
    let declared = Lookup::new(properties);
    schema.required().filter(|name| declared.has(name)).count()
}

fn leaves_definitions(reference: &str) -> bool {
    match reference.strip_prefix("#/$defs/").or(reference.strip_prefix("#/definitions/")) {
        Some(name) => name.contains('/'),
        None => reference != "#",
    }
}
