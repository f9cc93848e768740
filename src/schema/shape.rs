//! Ways of writing a schema or a tool that some provider objects to, under the names that profiles use.

use enum_map::Enum;
use enumset::{EnumSet, EnumSetType};
use strum::{EnumMessage, IntoStaticStr};

pub(crate) type Shapes = EnumSet<Shape>;

/// Each doc comment is the noun phrase that messages and the manual use. `survey.rs` says where each is found.
#[derive(Debug, Hash, Enum, EnumMessage, EnumSetType, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Shape {
    /// a value that JSON Schema 2020-12 does not allow
    Illegal,
    /// a constraint or `format` with the wrong kind of value
    WrongKind,
    /// a `required` that is not a list
    RequiredNotList,
    /// a type name from another language
    TypeName,
    /// a type name in upper case
    UpperCaseType,
    /// a type name in mixed case
    MixedCaseType,
    /// a count written as a string
    QuotedCount,
    /// a list as `items`
    Tuple,
    /// `prefixItems` beside `items`
    PrefixItemsWithItems,
    /// `true` or `false` as an exclusive bound
    BooleanBound,
    /// a name given twice in `required`
    RepeatedRequired,
    /// a `$schema` that names an older draft
    OlderDraft,
    /// a list of types
    TypeList,
    /// an `enum` beside a list of types
    EnumWithTypeList,
    /// a constraint or `default` beside a list of types
    TypeListWithKeywords,
    /// the type `null`
    NullType,
    /// a `nullable` without a type, or against it
    StrayNullable,
    /// a schema without a type
    Untyped,
    /// an `enum` or `const` without a type
    UntypedEnum,
    /// `true` or `false` as a schema
    BooleanSchema,
    /// `false` as a property or a branch
    FalseSchema,
    /// `properties`, `required` or `items` without the matching type
    MisplacedKeyword,
    /// an array without `items`
    ArrayWithoutItems,
    /// an object without `properties`
    ObjectWithoutProperties,
    /// an object that lists no property
    EmptyObject,
    /// an object without `additionalProperties: false`
    OpenObject,
    /// an object that takes any key without saying so
    ImplicitlyOpen,
    /// a property that is not required
    OptionalProperty,
    /// a required name that is not in `properties`
    UndeclaredRequired,
    /// an empty `required`
    EmptyRequired,
    /// required names without `properties`
    RequiredWithoutProperties,
    /// an empty `required` on an object that lists no property
    EmptyRequiredAlone,
    /// a name in `propertyOrdering` that is not in `properties`
    UndeclaredOrdering,
    /// a `minItems` above 1
    MinItemsAboveOne,
    /// a `minProperties` that only unlisted keys can meet, on an object that does not say it takes them
    MinPropertiesPastListed,
    /// a bound that the keywords beside it let no value meet
    UnmeetableBound,
    /// a `maxItems` below the length of its tuple
    MaxItemsInsideTuple,
    /// `true` as a position of a tuple
    BooleanPosition,
    /// a `propertyNames` of another type than `string`
    NonStringKeys,
    /// a `format` outside the supported list
    OtherFormat,
    /// an `enum` member that is not a string
    NonStringEnum,
    /// numbers or booleans written as strings in an `enum`
    QuotedEnum,
    /// an `enum` with no members
    EmptyEnum,
    /// an empty string in an `enum`
    EmptyEnumMember,
    /// null in an `enum`
    NullEnumMember,
    /// an `enum` member that does not fit the type
    EnumOutsideType,
    /// an object or array in `enum` or `const`
    StructuredLiteral,
    /// a quote or line break in `enum` or `const`
    QuoteInLiteral,
    /// a slash in `enum` or `const`
    SlashInLiteral,
    /// a lower bound above the upper one
    ContradictoryBounds,
    /// an integer's bound past 64 bits
    #[strum(serialize = "bound-past-64-bits")]
    BoundPast64Bits,
    /// an integer's bound with a fraction
    FractionalBound,
    /// a count written with a point or an exponent
    DecimalCount,
    /// a bound past 2^53
    HugeNumber,
    /// a pattern that is no regular expression
    PatternMalformed,
    /// a pattern that Python cannot compile
    PatternNotPython,
    /// a pattern that JavaScript cannot compile with the flag `u`
    PatternNotJavascript,
    /// lookaround in a pattern
    PatternLookaround,
    /// lookbehind in a pattern
    PatternLookbehind,
    /// flags or a condition inside a pattern
    PatternFlags,
    /// `[]`, or a brace that starts no count, in a pattern
    PatternLenient,
    /// a backreference in a pattern
    PatternBackreference,
    /// a word boundary in a pattern
    PatternWordBoundary,
    /// a Unicode class in a pattern
    PatternUnicodeClass,
    /// `\0` in a pattern
    PatternNulEscape,
    /// `\d`, `\s` or `\w` in a pattern
    PatternClassEscape,
    /// a pattern without both `^` and `$`
    PatternUnanchored,
    /// a length bound beside `pattern` or `format`
    PatternWithLength,
    /// `propertyNames` or `patternProperties` beside other rules for keys
    KeyRulesWithProperties,
    /// any keyword beside `anyOf`
    UnionAnnotations,
    /// a type or constraint beside `anyOf`
    UnionConstraints,
    /// `properties` beside a union
    UnionWithProperties,
    /// a union or a reference as a branch of `anyOf`
    IndirectBranch,
    /// a type or constraint beside `allOf`
    AllOfConstraints,
    /// a reference, `anyOf` or `allOf` as one of several members of `allOf`
    IndirectMember,
    /// members of `allOf` that give one keyword different values
    ConflictingMembers,
    /// an annotation that a branch or a reference's target has too
    RepeatedAnnotation,
    /// any keyword beside `$ref`
    RefAnnotations,
    /// a type or constraint beside `$ref`
    RefConstraints,
    /// a reference to anything but a top-level definition
    RefOutsideDefinitions,
    /// a reference to the root or to an anchor
    RefWithoutPointer,
    /// an escape in a reference, or a slash in a definition's name
    EscapedReference,
    /// a definition whose name is empty or has a brace
    OddDefinitionName,
    /// a key with a slash inside a definition
    SlashInDefinition,
    /// definitions below the root
    NestedDefinitions,
    /// a reference right under `not`, `propertyNames` or their like, outside the definitions
    ReferenceInCondition,
    /// a key `$ref` inside a default or another annotation
    ReferenceInAnnotation,
    /// `$defs` and `definitions` together
    MixedDefinitions,
    /// a reference that it cannot follow
    BrokenReference,
    /// references that only lead to each other
    ReferenceLoop,
    /// recursion
    Recursion,
    /// recursion through required properties
    EndlessRecursion,
    /// a reference that it takes for endless, as nothing required there is a scalar or an object without required keys
    SeeminglyEndless,
    /// a root without `type: object`
    RootUntyped,
    /// a root that is not an object
    RootNotObject,
    /// a malformed `type`, `properties`, `required` or `$schema` at the root
    RootMalformed,
    /// `true` or `false` as a property of the root
    RootBooleanProperty,
    /// a root without `properties`
    RootWithoutProperties,
    /// a root without `required`
    RootWithoutRequired,
    /// `anyOf`, `oneOf` or `allOf` at the root
    RootUnion,
    /// `anyOf` at the root, beside definitions
    RootUnionWithDefinitions,
    /// a union at the root with a branch that does not say `type: object`
    RootUntypedBranch,
    /// `enum`, `const` or `not` at the root
    RootCondition,
    /// a root keyword besides `type`, `properties` and `required`
    RootExtras,
    /// a description at the root
    RootDescription,
    /// a schema for a tool without arguments
    EmptyRoot,
    /// a tool without a schema
    NoSchema,
    /// an empty description
    EmptyDescription,
    /// a tool without a description
    NoDescription,
    /// a namespace without a description
    NoNamespaceDescription,
    /// a tool's own field with the wrong kind of value
    MalformedField,
    /// a mark for an HTTP header that is not valid where it stands
    MisplacedHeader,
    /// two tools with one name
    DuplicateName,
}

impl Shape {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn about(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}
