//! What the words of an error say is wrong, whoever wrote it.

use enumset::enum_set;
use rustc_hash::FxHashMap;

use super::text::{Gap, Pattern, Text, pattern};
use crate::json::{Keyword, Keywords};
use crate::schema::Shape::*;
use crate::schema::{Shapes, Types};
use crate::target::{Measure, Subject};

/// Bytes behind "required" in which a word shows that the keyword is meant.
const NEXT_WORD: usize = 8;

const ROOT: &str = "top level|top-level|toplevel|root|outermost";
const UNION: &str = "anyof|oneof|allof|any_of|one_of|all_of|union*|combinator*|composition";
const REGEX: &str = "pattern*|regex*|regular expression*";
const REFERENCE: &str = "$ref*|ref|refs|reference*|$defs|definition*|pointer*|schema.ref";
const NULL: &str = "null|none|nil|nonetype";
const EMPTY: &str = "empty|non-empty|nonempty|at least one|at least 1|too short|blank";
const TOO_MUCH: &str = "too many|too long|too large|too big|exceed*|at most|maximum|max|limit*|more than|longer than|less than or equal|or fewer|or less";
const BESIDE: &str = "alongside|sibling*|beside*|together|only field|other fields|other keywords|cannot have keywords|combined|both|same level|next to|parent";
const LITERAL: &str = "enum*|const|literal*";
const SCHEMA: &str = "parameters|input_schema|inputschema|schema";
const UNDECLARED: &str = "not defined|undefined|unspecified|not in|not found|not present|not exist*|unknown|undeclared|extra|not declared|not listed|missing from";
const WRONG_KIND: &str = "is not of type|not valid under|unmarshal*|deserializ*|invalid type|must be a|must be an|should be a|should be an|\
    expected a|expected an|expected array|expected object|expected string|expected boolean|expected number|wrong type|has no attribute|not iterable|\
    not a valid json schema|metaschema|meta-schema|draft*|schema is invalid|valid dictionary|valid list";

pub(super) const MALFORMED: Shapes = enum_set!(
    Illegal
        | WrongKind
        | TypeName
        | MixedCaseType
        | UpperCaseType
        | QuotedCount
        | Tuple
        | BooleanBound
        | RepeatedRequired
        | RootMalformed
);

/// What clients and providers most often choke on, and so the first things to look at where an error fits nothing.
pub(super) const NOTORIOUS: Shapes = enum_set!(
    MALFORMED
        | BrokenReference
        | Recursion
        | ArrayWithoutItems
        | Untyped
        | TypeList
        | BooleanSchema
        | RootUnion
        | RootUntyped
        | RootNotObject
        | RootWithoutProperties
        | NoSchema
);

/// What errors call a keyword when they do not spell it.
const OTHER_WORDS: &[(&str, Keywords)] = &[
    ("regex*|regular expression*", enum_set!(Keyword::Pattern)),
    ("union*", enum_set!(Keyword::AnyOf | Keyword::OneOf)),
    ("intersection*", enum_set!(Keyword::AllOf)),
    ("references|refs", enum_set!(Keyword::Ref)),
    ("literal*", enum_set!(Keyword::Const)),
];

/// Words that together describe some shapes. One phrase of each cue must be in the error.
struct Symptom {
    cues: &'static [&'static str],
    shapes: Shapes,
}

macro_rules! symptoms {
    ($([$($cue:expr),+] => $shapes:expr;)*) => { &[$(Symptom { cues: &[$($cue),+], shapes: $shapes }),*] };
}

const SYMPTOMS: &[Symptom] = symptoms! {
    [WRONG_KIND] => MALFORMED;
    ["template", "arrayvalue|unhashable"] => enum_set!(TypeList);
    [ROOT, UNION] => enum_set!(RootUnion);
    [ROOT, "enum|const|'not'"] => enum_set!(RootCondition);
    [SCHEMA, "be an object|be object|be 'object'|type object|type 'object'|type: 'object'|object type|expected 'object'|object schema|: object"] => enum_set!(RootUntyped | RootNotObject);
    [UNION, BESIDE] => enum_set!(UnionAnnotations | UnionConstraints);
    [REFERENCE, BESIDE] => enum_set!(RefAnnotations | RefConstraints);
    [REFERENCE, "resolv*|unresolv*|not found|undefined|not exist*|non-existent|nonexistent|dangling|nowhere|unknown|missing|not find|external|remote|keyerror"] => enum_set!(BrokenReference);
    ["pointertonowhere|unresolvable"] => enum_set!(BrokenReference);
    [REFERENCE, "start with|only point|top level|must point|only local"] => enum_set!(RefOutsideDefinitions);
    ["recurs*|circular*|cycl*|self-referenc*|infinite|call stack|ref loop*"] => enum_set!(Recursion | EndlessRecursion | ReferenceLoop);
    ["$schema|dialect|draft-07|draft-04|draft-06|no schema with key"] => enum_set!(OlderDraft);
    ["type", "list|array of|union|unhashable|sequence|multiple types|not repeating|single|type array*|must be a string|valid string"] => enum_set!(TypeList);
    ["unhashable"] => enum_set!(TypeList);
    ["type*", "unknown|unrecogni*|invalid value|invalid type|not a valid|unsupported|must be one of|should be one of|expected one of|allowed values"] => enum_set!(TypeName | MixedCaseType | UpperCaseType);
    ["type", "unknown|unrecogni*|unsupported"] => enum_set!(Untyped | TypeList);
    ["type", NULL] => enum_set!(NullType | TypeList | Untyped);
    ["tuple*|prefixitems|prefix_items"] => enum_set!(Tuple);
    ["items", "list|must be an object|must be object|not repeating|valid dictionary"] => enum_set!(Tuple);
    ["boolean schema*|bool|boolean|true", "schema*|object|unmarshal*"] => enum_set!(BooleanSchema | RootBooleanProperty);
    ["empty schema|any json value|unrecognized schema|typeless|untyped"] => enum_set!(Untyped | BooleanSchema);
    ["instance {}|instance '{}|schema {}|schema: {}", "not|cannot|unsupported"] => enum_set!(Untyped);
    ["properties|items|required", "only allowed|only valid|only be used|only applies"] => enum_set!(MisplacedKeyword);
    ["properties|object*", EMPTY] => enum_set!(EmptyObject | EmptyRoot | ObjectWithoutProperties);
    [SCHEMA, EMPTY] => enum_set!(NoSchema | EmptyRoot);
    ["additionalproperties|additional_properties|additional properties", "false"] => enum_set!(OpenObject);
    ["required", "every key|all properties|all fields|all keys|every property|include all|all of the"] => enum_set!(OptionalProperty);
    ["optional*", "not supported|unsupported|not allowed"] => enum_set!(OptionalProperty);
    ["required", "at least one|at least 1"] => enum_set!(RootWithoutRequired | EmptyRequired);
    ["required|requires", UNDECLARED] => enum_set!(UndeclaredRequired);
    ["required", EMPTY] => enum_set!(EmptyRequired);
    ["required|non-unique", "non-unique|unique|duplicate*"] => enum_set!(RepeatedRequired);
    [LITERAL, NULL] => enum_set!(NullEnumMember);
    [LITERAL, EMPTY] => enum_set!(EmptyEnum | EmptyEnumMember);
    [LITERAL, "string*|type_string|str"] => enum_set!(NonStringEnum);
    [LITERAL, "match*", "type"] => enum_set!(NullEnumMember | EnumWithTypeList | QuotedEnum);
    ["format*", "unsupported|not supported|not a valid|invalid format|unknown|only|not allowed"] => enum_set!(OtherFormat);
    ["overflow*|out of range|too large|64-bit|int64|int32|safe integer"] => enum_set!(HugeNumber);
    ["lookaround*|look-around*|lookahead*|look-ahead*|lookbehind*|look-behind*|(?!|(?=|(?<|perl syntax"] => enum_set!(PatternLookaround);
    ["backreference*|back-reference*"] => enum_set!(PatternBackreference);
    [REGEX, "anchor*|start with"] => enum_set!(PatternUnanchored);
    [REGEX, "escape*|unicode"] => enum_set!(PatternUnicodeClass | PatternClassEscape | PatternWordBoundary);
    [REGEX, "invalid|not a|compile*|unsupported|not supported|pars*"] => enum_set!(PatternNotPython | PatternNotJavascript | PatternLookaround | PatternBackreference | PatternUnicodeClass);
    ["description", EMPTY] => enum_set!(EmptyDescription | NoDescription);
    ["name*|tool*|function*", "duplicate*|must be unique|already defined|already exists|already registered|more than once|same name"] => enum_set!(DuplicateName);
};

/// Like [`SYMPTOMS`], for names and limits.
const OTHER_SYMPTOMS: &[(&[&str], Subject)] = &[
    (
        &["tool name*|function name*|.name|'name'|tool_name|function_name|name must|name should", NAME_RULE],
        Subject::ToolName,
    ),
    (
        &[
            "property key*|property name*|parameter name*|argument name*|field name*|names with|keys should|keys must",
            NAME_RULE,
        ],
        Subject::ArgumentName,
    ),
    (&["description", TOO_MUCH], Subject::Measure(Measure::Description)),
    (&["description", TOO_MUCH], Subject::Measure(Measure::DescriptionBytes)),
    (&["nesting|nested|depth|deep*", TOO_MUCH], Subject::Measure(Measure::Depth)),
    (
        &["too many properties|number of properties|too many parameters|too many fields"],
        Subject::Measure(Measure::Properties),
    ),
    (
        &["tool definitions|tools are|tools is|schema*|grammar", "too large|too big|too complex"],
        Subject::Measure(Measure::Bytes),
    ),
    (&["enum*", TOO_MUCH], Subject::Measure(Measure::EnumValues)),
    (
        &[
            "too many tools|too many functions|number of tools|number of functions|tools limit|tool limit|'tools': array too long|'tools' : maximum number",
        ],
        Subject::Measure(Measure::Tools),
    ),
];
const NAME_RULE: &str = "pattern|match*|character*|too long|length|invalid|a-z*|alphanumeric|letter*|exceed*|underscore*|reserved|not a valid";

static MISSING: Pattern = pattern!(
    r"(?: missing | lacks? | without | (?:must|should) (?:have|specify|include|define|declare|contain|provide) | requires? | needs?
        | (?:not|n't) (?:have|specify|define|declare|find) | keyerror | has no | reading )
      (?: an? | the | at least one of | valid | explicit | field | key | keyword | required | schema | property | parameter | [:'(] )*?
      (?<after> type | items | properties | required | additional_?properties | description | parameters | input_?schema )
    | (?<before> type | items | properties | required | additional_?properties | description | parameters | input_?schema )
      (?: field | key | keyword | property | definition | false | is | are | was | a | invalid input | expected \w+?,received | [:',~\]\}] )*
      (?: missing | required | not (?:defined|set|specified|found|present) | undefined | absent
        | must be (?:specified|defined|present|set|supplied|provided|explicitly|an array) )"
);

/// How parsers say what kind of value they met, and what kind they wanted.
static FOUND_KIND: Pattern = pattern!(
    r"(?: unmarshal | invalid type: | got:? | received':? | received:? | found:? | input_type= | unhashable type: | but was ) (?:an?)?? '?
      (?<kind> array|list|sequence|object|map|dict|bool|null|none|number|integer|int|float|string|str )
    | '(?<owner> list|dict|bool|nonetype|str|int )' object
    | (?: from | json ) (?<class> array|object|boolean|null|string ) (?: value | is not )"
);
static WANTED_KIND: Pattern = pattern!(
    r"(?: expected | of type | converted to | (?:must|should) be ) [:']* (?:an?)?? (?:valid)? '? (?:java\.\w+\.|system\.)? (?<kind> \[\] | array|list|sequence|object|map|dict|struct|bool|number|integer|string )"
);

static REFUSED_TYPE: Pattern = pattern!(
    r"(?: unknown | unsupported | unrecognized ) (?:json)? (?:schema)? (?: variant | type | enum label ) [:']* (?<name> integer|number|null|boolean|array|object )"
);

static LIMIT: Pattern =
    pattern!(r"(?: limit | max | at most | exceed | than | up to ) [a-z:=']{0,24} (?<digits> [0-9]+ )");

/// How errors say that a keyword may not be there.
const REFUSES_KEYWORD: &str = "unsupported|not supported|not support|not permitted|not allowed|unknown|unrecogni*|unexpected|extra inputs|extra_forbidden|\
    unimplemented|not implemented|not a valid field|cannot find field|disallowed|forbidden|should not be|must not|cannot be used|not handle|cannot handle|protocol message";

/// The subjects that `prose` describes, as profiles name them, each with the count of cues that say so.
pub(super) fn described(prose: &Text) -> FxHashMap<&'static str, usize> {
    let mut subjects = FxHashMap::default();
    let mut add = |name, cues: usize| {
        let most: &mut usize = subjects.entry(name).or_default();
        *most = cues.max(*most);
    };
    let is_said = |cues: &[&str]| cues.iter().all(|cue| prose.says(cue));
    for symptom in SYMPTOMS.iter().filter(|symptom| is_said(symptom.cues)) {
        for shape in symptom.shapes {
            add(shape.name(), symptom.cues.len());
        }
    }
    for (cues, subject) in OTHER_SYMPTOMS.iter().filter(|(cues, _)| is_said(cues)) {
        add(subject.name(), cues.len());
    }
    for shape in missing_words(prose).flat_map(shapes_without) {
        // The keyword, the word for its absence, and that they stand together.
        add(shape.name(), 3);
    }
    subjects
}

fn missing_words(prose: &Text) -> impl Iterator<Item = &str> {
    // Protobuf's "message has no such field" is about its own message.
    let is_of_message = prose.says("protocol message");
    MISSING.all(prose.lower()).filter(move |_| !is_of_message).filter_map(|found| {
        let word = found.name("after").or(found.name("before"))?;
        // In `'properties', 'required'` both are items of a list.
        let is_listed = found.get_match().as_str().ends_with("','required");
        // In "missing required arguments" it is an adjective.
        let behind = prose.part(word.end()..word.end() + NEXT_WORD);
        let is_adjective = word.as_str() == "required"
            && behind.byte(0).is_ascii_lowercase()
            && !behind.says("array|list|is|must|key*");
        (prose.is_edge(word.start()) && !is_listed && !is_adjective).then_some(word.as_str())
    })
}

/// The keywords that `prose` says are missing.
pub(super) fn missing(prose: &Text) -> Keywords {
    let mut missing: Keywords = missing_words(prose).filter_map(Keyword::from_snake_case).collect();
    // What a template reads of every argument is its `type`.
    if prose.says("template") && prose.says("undefinedvalue|out of range") {
        missing.insert(Keyword::Type);
    }
    missing
}

fn shapes_without(word: &str) -> Shapes {
    match Keyword::from_snake_case(word) {
        Some(Keyword::Type) => Untyped | UntypedEnum | RootUntyped | MisplacedKeyword,
        Some(Keyword::Items) => ArrayWithoutItems.into(),
        Some(Keyword::Properties) => ObjectWithoutProperties | RootWithoutProperties | EmptyObject | EmptyRoot,
        Some(Keyword::Required) => OptionalProperty.into(),
        Some(Keyword::AdditionalProperties) => OpenObject.into(),
        Some(Keyword::Description) => NoDescription | EmptyDescription,
        _ => NoSchema.into(),
    }
}

/// The keywords that `prose` speaks of in other words.
pub(super) fn paraphrased(prose: &Text) -> Keywords {
    OTHER_WORDS.iter().filter(|(words, _)| prose.says(words)).flat_map(|(_, keywords)| *keywords).collect()
}

/// The kind of value that a parser says it met.
pub(super) fn found_kind(prose: &Text) -> Option<Types> {
    let found = FOUND_KIND.all(prose.lower()).next()?;
    Some(kind_named(found.name("kind").or(found.name("owner")).or(found.name("class"))?.as_str()))
}

/// The kind that it wanted instead.
pub(super) fn wanted_kind(prose: &Text) -> Option<Types> {
    WANTED_KIND.all(prose.lower()).next().map(|found| kind_named(&found["kind"]))
}

/// The type that it says it does not know.
pub(super) fn refused_type(prose: &Text) -> Option<Types> {
    REFUSED_TYPE.all(prose.lower()).find_map(|found| Types::named(&found["name"]))
}

fn kind_named(word: &str) -> Types {
    match word {
        "array" | "list" | "sequence" | "[]" => Types::ARRAY,
        "object" | "map" | "dict" | "struct" => Types::OBJECT,
        "bool" | "boolean" => Types::BOOLEAN,
        "null" | "none" | "nonetype" => Types::NULL,
        "string" | "str" => Types::STRING,
        _ => Types::NUMBER,
    }
}

pub(super) fn refuses_keyword(prose: &Text) -> bool {
    prose.says(REFUSES_KEYWORD)
}

/// The first number that it gives as a limit.
pub(super) fn stated_limit(prose: &Text) -> Option<usize> {
    let digits = LIMIT.all(prose.lower()).next()?.name("digits")?.range();
    // The next line of a log may start with a time.
    let end = (digits.start + 1..digits.end).find(|at| prose.gap_before(*at) != Gap::None).unwrap_or(digits.end);
    prose.as_str()[digits.start..end].parse().ok()
}
