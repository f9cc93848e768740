//! The keys that mean something in a schema, as small tags and sets of tags.

macro_rules! keywords {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Keyword {
            $($variant,)*
            Unknown,
            /// A keyword on its way into the description. It constrains nothing any more.
            Described,
        }

        impl Keyword {
            pub const KNOWN: &[Self] = &[$(Self::$variant,)*];

            pub fn of(key: &str) -> Self {
                match key {
                    $($name => Self::$variant,)*
                    _ => Self::Unknown,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Unknown | Self::Described => "unknown",
                }
            }
        }
    };
}

keywords! {
    Type "type" Enum "enum" Const "const" Nullable "nullable"
    Properties "properties" Required "required" AdditionalProperties "additionalProperties"
    PatternProperties "patternProperties" PropertyNames "propertyNames" MinProperties "minProperties"
    MaxProperties "maxProperties" DependentRequired "dependentRequired" DependentSchemas "dependentSchemas"
    Dependencies "dependencies" UnevaluatedProperties "unevaluatedProperties"
    Items "items" PrefixItems "prefixItems" AdditionalItems "additionalItems" MinItems "minItems"
    MaxItems "maxItems" UniqueItems "uniqueItems" Contains "contains" MinContains "minContains"
    MaxContains "maxContains" UnevaluatedItems "unevaluatedItems"
    MinLength "minLength" MaxLength "maxLength" Pattern "pattern"
    Minimum "minimum" Maximum "maximum" ExclusiveMinimum "exclusiveMinimum" ExclusiveMaximum "exclusiveMaximum"
    MultipleOf "multipleOf"
    AnyOf "anyOf" OneOf "oneOf" AllOf "allOf" Not "not" If "if" Then "then" Else "else"
    Ref "$ref" Defs "$defs" Definitions "definitions" BareRef "ref" BareDefs "defs"
    DynamicRef "$dynamicRef" DynamicAnchor "$dynamicAnchor" RecursiveRef "$recursiveRef"
    RecursiveAnchor "$recursiveAnchor" Anchor "$anchor" Id "$id" OldId "id" Schema "$schema"
    Vocabulary "$vocabulary" Comment "$comment"
    Description "description" Title "title" DefaultValue "default" Format "format" Examples "examples"
    Example "example" Deprecated "deprecated" ReadOnly "readOnly" WriteOnly "writeOnly"
    ContentEncoding "contentEncoding" ContentMediaType "contentMediaType" ContentSchema "contentSchema"
    PropertyOrdering "propertyOrdering" Discriminator "discriminator" Encrypted "encrypted"
}

impl Keyword {
    pub const COUNT: usize = Self::Described as usize + 1;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keywords(u128);

impl Keywords {
    pub const fn of(keywords: &[Keyword]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < keywords.len() {
            bits |= 1 << keywords[index] as u32;
            index += 1;
        }
        Self(bits)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, keyword: Keyword) -> bool {
        self.0 >> keyword as u32 & 1 == 1
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn insert(&mut self, keyword: Keyword) {
        self.0 |= 1 << keyword as u32;
    }
}

impl FromIterator<Keyword> for Keywords {
    fn from_iter<I: IntoIterator<Item = Keyword>>(keywords: I) -> Self {
        Self(keywords.into_iter().fold(0, |bits, keyword| bits | 1 << keyword as u32))
    }
}
