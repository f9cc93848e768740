//! Which shapes a schema has, and what it adds up to. Rules and the check on their output both ask here.

use enumset::enum_set;

use super::Shape::{self, *};
use super::vocabulary::{self, COMBINATORS, CONSTRAINTS, COUNTS, DEFINITIONS, LITERALS, NUMBER};
use super::{Place, Shapes, Types, pattern, spelling, walk};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Lookup, Member, Origin, WORTH_HASHING};

const LARGEST_EXACT_DOUBLE: f64 = 9_007_199_254_740_992.0;

const OF_ROOT: Shapes = enum_set!(
    RootUntyped
        | RootNotObject
        | RootBooleanProperty
        | RootWithoutProperties
        | RootUnion
        | RootCondition
        | RootExtras
        | MixedDefinitions
        | OlderDraft
);
const OF_TYPE: Shapes = enum_set!(UpperCaseType | TypeList | NullType);
const OF_UNTYPED: Shapes = enum_set!(Untyped | UntypedEnum | MisplacedKeyword);
const OF_OBJECT: Shapes = enum_set!(ObjectWithoutProperties | EmptyObject | OpenObject | ImplicitlyOpen);
const OF_PROPERTIES: Shapes = enum_set!(OptionalProperty | UndeclaredRequired);
const OF_LITERALS: Shapes = enum_set!(
    EnumWithTypeList
        | NonStringEnum
        | QuotedEnum
        | EmptyEnum
        | EmptyEnumMember
        | NullEnumMember
        | StructuredLiteral
        | QuoteInLiteral
);
const OF_UNION: Shapes = enum_set!(UnionAnnotations | UnionConstraints | IndirectBranch);
const OF_REFERENCE: Shapes = enum_set!(RefAnnotations | RefConstraints | RefOutsideDefinitions);

/// One schema in its place.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub schema: Json<'a>,
    pub keywords: Keywords,
    pub place: Place,
    /// What its `type` names, if it has one.
    pub types: Option<Types>,
    /// Whether its `type` is one name in lower case, and not `null`. No target minds that.
    has_plain_type: bool,
}

impl<'a> Site<'a> {
    /// Keywords that can have a shape by their own value.
    pub const VALUED: Keywords =
        enum_set!(NUMBER | COUNTS | Pattern | PatternProperties | PropertyNames | Required | Properties | Items);

    #[inline]
    pub fn new(schema: Json<'a>, place: Place) -> Self {
        let mut site = Self { schema, keywords: Keywords::empty(), place, types: None, has_plain_type: false };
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

    fn has(&self, keyword: Keyword) -> bool {
        self.keywords.contains(keyword)
    }

    fn has_any(&self, keywords: Keywords) -> bool {
        !self.keywords.is_disjoint(keywords)
    }

    fn is_typed_as(&self, kind: Types) -> bool {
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
            && !self.has_any(Self::VALUED | LITERALS | AnyOf | Ref)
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
            return BooleanSchema.into();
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

    /// Whether the schema as a whole has this shape.
    pub fn is(&self, shape: Shape) -> bool {
        let schema = self.schema;
        let is_root = self.place == Place::Root;
        let is_type_list = || schema.keyword(Type).is_some_and(Json::is_array);
        let lacks_type = !is_root && schema.is_object() && !self.has_any(COMBINATORS | Type | Ref);
        let literals = || schema.keyword(Const).into_iter().chain(schema.list(Enum).iter().copied());
        let enum_has = |test: fn(Json<'a>) -> bool| schema.list(Enum).iter().any(|value| test(*value));
        match shape {
            BooleanSchema => schema.as_bool().is_some() && self.place != Place::Rest,
            UpperCaseType => schema.keyword(Type).is_some_and(spelling::is_upper_case),
            TypeList => is_type_list(),
            EnumWithTypeList => self.has(Enum) && is_type_list(),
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
            EmptyObject => self.is_typed_as(Types::OBJECT) && !is_root && schema.properties().is_empty(),
            OpenObject => self.is_typed_as(Types::OBJECT) && (!schema.is_closed() || self.has(PatternProperties)),
            ImplicitlyOpen => !self.has_any(COMBINATORS | AdditionalProperties | Ref) && self.is(EmptyObject),
            OptionalProperty => self.may_be(Types::OBJECT) && declared_and_required(schema) < schema.properties().len(),
            UndeclaredRequired => {
                let is_object = self.is_typed_as(Types::OBJECT) || (self.types.is_none() && self.has(Properties));
                is_object && declared_and_required(schema) < schema.list(Required).len()
            }
            NonStringEnum => enum_has(|value| value.as_str().is_none()),
            QuotedEnum => !self.may_be(Types::STRING) && spelling::unquoted_enum(schema).is_some(),
            EmptyEnum => self.has(Enum) && schema.list(Enum).is_empty(),
            EmptyEnumMember => enum_has(|value| value.as_str() == Some("")),
            NullEnumMember => enum_has(Json::is_null),
            StructuredLiteral => literals().any(|value| value.is_object() || value.is_array()),
            QuoteInLiteral => literals().any(|value| value.as_str().is_some_and(|text| text.contains(['"', '\n']))),
            UnionAnnotations => self.has(AnyOf) && schema.members().len() > 1,
            UnionConstraints => self.has(AnyOf) && self.has_any(CONSTRAINTS - AnyOf),
            IndirectBranch => schema.list(AnyOf).iter().any(|branch| branch.has_any(AnyOf | Ref)),
            RefAnnotations => self.has(Ref) && schema.members().len() > 1,
            RefConstraints => self.has(Ref) && self.has_any(CONSTRAINTS - Ref),
            RefOutsideDefinitions => schema.keyword(Ref).and_then(Json::as_str).is_some_and(leaves_definitions),
            MixedDefinitions => is_root && self.has(Defs) && self.has(Definitions),
            OlderDraft => is_root && schema.keyword(Schema).is_some_and(spelling::is_older_draft),
            RootUntyped => is_root && (self.types != Some(Types::OBJECT) || is_type_list()),
            RootNotObject => is_root && !self.may_be(Types::OBJECT),
            RootBooleanProperty => is_root && schema.properties().iter().any(|own| own.value.as_bool().is_some()),
            RootWithoutProperties => is_root && !self.has(Properties),
            RootUnion => is_root && self.has_any(COMBINATORS),
            RootCondition => is_root && self.has_any(LITERALS | Not),
            RootExtras => is_root && self.has_any(!(Type | Properties | Required | Described)),
            _ => false,
        }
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
            }
            MinItems if value.count() > Some(1) => found |= MinItemsAboveOne,
            MinLength | MaxLength if self.has_any(Pattern | Format) => found |= PatternWithLength,
            keyword if NUMBER.contains(keyword) && is_huge(value) => found |= HugeNumber,
            _ => {}
        }
        if member.keyword == Required && value.items().is_empty() {
            found |= EmptyRequired;
        }
        if spelling::is_quoted_count(member) {
            found |= QuotedCount;
        }
        found
    }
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

fn is_huge(value: Json<'_>) -> bool {
    let Kind::Number(digits) = value.kind else { return false };
    digits.parse::<f64>().is_ok_and(|number| number.abs() > LARGEST_EXACT_DOUBLE)
}

/// What providers count in a whole schema.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    /// Levels of nested properties.
    pub depth: usize,
    /// The first schema at that depth.
    pub deepest: Origin,
    pub properties: usize,
    /// Bytes of names and literals, which is at least their characters.
    pub text_bytes: usize,
    /// The branches of the widest union.
    pub branches: usize,
    pub max_items: usize,
}

/// Visits every schema under `root` in its place, and adds up the totals on the way.
pub(crate) fn survey<'a>(root: Json<'a>, visit: &mut impl FnMut(&Site<'a>)) -> Totals {
    let mut totals = Totals::default();
    totals.add(root, Place::Root, 0, visit);
    totals
}

impl Totals {
    const COUNTED: Keywords = enum_set!(walk::HOLDS_SCHEMAS | LITERALS | MaxItems);

    fn add<'a>(&mut self, schema: Json<'a>, place: Place, depth: usize, visit: &mut impl FnMut(&Site<'a>)) {
        let site = Site::new(schema, place);
        visit(&site);
        if depth > self.depth {
            self.depth = depth;
            self.deepest = schema.at;
        }
        if !site.has_any(Self::COUNTED) {
            return;
        }
        for member in schema.among(Self::COUNTED) {
            each_text(member, |text| self.text_bytes += text.len());
            let mut inner_depth = depth;
            match member.keyword {
                Properties => {
                    self.properties += member.value.members().len();
                    inner_depth += 1;
                }
                AnyOf => self.branches = self.branches.max(member.value.items().len()),
                MaxItems => self.max_items = self.max_items.saturating_add(member.value.count().unwrap_or(0)),
                keyword if DEFINITIONS.contains(keyword) => inner_depth = 0,
                _ => {}
            }
            let place = Place::under(member.keyword);
            walk::each_child(member, |_, child| self.add(child, place, inner_depth, visit));
        }
    }

    /// The characters of the names and literals under `root`.
    pub fn characters(root: Json<'_>) -> usize {
        let mut count = 0;
        walk::each_schema(root, &mut |schema| {
            for member in schema.members() {
                each_text(member, |text| count += text.chars().count());
            }
        });
        count
    }
}

/// Visits the names or the string literals that one keyword lists.
fn each_text(member: &Member<'_>, mut visit: impl FnMut(&str)) {
    match member.keyword {
        Properties | Defs | Definitions => {
            for named in member.value.members() {
                visit(named.key);
            }
        }
        Enum => {
            for text in member.value.items().iter().filter_map(|value| value.as_str()) {
                visit(text);
            }
        }
        Const => visit(member.value.as_str().unwrap_or_default()),
        _ => {}
    }
}
