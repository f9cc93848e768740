//! The things besides keywords that a profile can bar or limit, under the names that profiles use.

macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal $about:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            /// A noun phrase for messages and the manual.
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about,)* }
            }
        }
    };
}

named! {
    /// A way of writing a schema or a tool that some provider objects to.
    Shape {
        Illegal "illegal" "a value that JSON Schema 2020-12 does not allow",
        TypeName "type-name" "a type name from another language",
        UpperCaseType "upper-case-type" "a type name in upper case",
        MixedCaseType "mixed-case-type" "a type name in mixed case",
        QuotedCount "quoted-count" "a count written as a string",
        Tuple "tuple" "a list as `items`",
        BooleanBound "boolean-bound" "`true` or `false` as an exclusive bound",
        RepeatedRequired "repeated-required" "a name given twice in `required`",
        OlderDraft "older-draft" "a `$schema` that names an older draft",
        TypeList "type-list" "a list of types",
        EnumWithTypeList "enum-with-type-list" "an `enum` beside a list of types",
        NullType "null-type" "the type `null`",
        Untyped "untyped" "a schema without a type",
        UntypedEnum "untyped-enum" "an `enum` or `const` without a type",
        BooleanSchema "boolean-schema" "`true` or `false` as a schema",
        MisplacedKeyword "misplaced-keyword" "`properties`, `required` or `items` without the matching type",
        ArrayWithoutItems "array-without-items" "an array without `items`",
        ObjectWithoutProperties "object-without-properties" "an object without `properties`",
        EmptyObject "empty-object" "an object that lists no property",
        OpenObject "open-object" "an object without `additionalProperties: false`",
        ImplicitlyOpen "implicitly-open" "an object that takes any key without saying so",
        OptionalProperty "optional-property" "a property that is not required",
        UndeclaredRequired "undeclared-required" "a required name that is not in `properties`",
        EmptyRequired "empty-required" "an empty `required`",
        MinItemsAboveOne "min-items-above-one" "a `minItems` above 1",
        OtherFormat "other-format" "a `format` outside the supported list",
        NonStringEnum "non-string-enum" "an `enum` member that is not a string",
        QuotedEnum "quoted-enum" "numbers or booleans written as strings in an `enum`",
        EmptyEnum "empty-enum" "an `enum` with no members",
        EmptyEnumMember "empty-enum-member" "an empty string in an `enum`",
        NullEnumMember "null-enum-member" "null in an `enum`",
        StructuredLiteral "structured-literal" "an object or array in `enum` or `const`",
        QuoteInLiteral "quote-in-literal" "a quote or line break in `enum` or `const`",
        HugeNumber "huge-number" "a bound past 2^53",
        PatternLookaround "pattern-lookaround" "lookaround in a pattern",
        PatternBackreference "pattern-backreference" "a backreference in a pattern",
        PatternWordBoundary "pattern-word-boundary" "a word boundary in a pattern",
        PatternUnicodeClass "pattern-unicode-class" "a Unicode class in a pattern",
        PatternClassEscape "pattern-class-escape" "`\\d`, `\\s` or `\\w` in a pattern",
        PatternNotPython "pattern-not-python" "a pattern that Python cannot compile",
        PatternUnanchored "pattern-unanchored" "a pattern without both `^` and `$`",
        PatternWithLength "pattern-with-length" "a length bound beside `pattern` or `format`",
        KeyRulesWithProperties "key-rules-with-properties" "`propertyNames` or `patternProperties` beside other rules for keys",
        UnionAnnotations "union-annotations" "any keyword beside `anyOf`",
        UnionConstraints "union-constraints" "a type or constraint beside `anyOf`",
        IndirectBranch "indirect-branch" "a union or a reference as a branch of `anyOf`",
        RefAnnotations "ref-annotations" "any keyword beside `$ref`",
        RefConstraints "ref-constraints" "a type or constraint beside `$ref`",
        RefOutsideDefinitions "ref-outside-definitions" "a reference to anything but a top-level definition",
        MixedDefinitions "mixed-definitions" "`$defs` and `definitions` together",
        BrokenReference "broken-reference" "a reference that it cannot follow",
        Recursion "recursion" "recursion",
        EndlessRecursion "endless-recursion" "recursion through required properties",
        RootUntyped "root-untyped" "a root without `type: object`",
        RootNotObject "root-not-object" "a root that is not an object",
        RootWithoutProperties "root-without-properties" "a root without `properties`",
        RootUnion "root-union" "`anyOf`, `oneOf` or `allOf` at the root",
        RootCondition "root-condition" "`enum`, `const` or `not` at the root",
        RootExtras "root-extras" "a root keyword besides `type`, `properties` and `required`",
        EmptyRoot "empty-root" "a schema for a tool without arguments",
        NoSchema "no-schema" "a tool without a schema",
        EmptyDescription "empty-description" "an empty description",
        NoDescription "no-description" "a tool without a description",
        DuplicateName "duplicate-name" "two tools with one name",
    }
}

named! {
    /// Something that is counted against a limit.
    Measure {
        Description "description" "characters in the description",
        Depth "depth" "levels of nested properties",
        Properties "properties" "properties",
        EnumValues "enum-values" "enum values",
        Characters "characters" "characters in names and literals",
        LongEnum "long-enum" "characters in one enum of more than 250 values",
        Branches "branches" "branches in one union",
        SchemaBytes "schema-bytes" "bytes in the schema",
        MaxItemsTotal "max-items-total" "as the sum of `maxItems`",
        LengthBound "length-bound" "as a bound on a string's length",
        ItemsBound "items-bound" "as a bound on an array's length",
        PatternRepeat "pattern-repeat" "as a count in a pattern",
        Tools "tools" "tools",
        Bytes "bytes" "bytes",
        StrictTools "strict-tools" "strict tools",
        OptionalArguments "optional-arguments" "optional arguments",
        UnionArguments "union-arguments" "arguments with a union",
    }
}

impl Measure {
    /// Those that count all the tools of a request together.
    pub const OF_REQUEST: [Self; 5] =
        [Self::Tools, Self::Bytes, Self::StrictTools, Self::OptionalArguments, Self::UnionArguments];
}
