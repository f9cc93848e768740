//! Schemas and calls over a vocabulary so small that random calls often sit on a schema's edges.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Map, Value, json};
use toolprism::{Target, Targets};

const NAMES: [&str; 3] = ["a", "b", "encrypted"];
const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "null", "object", "array"];

fn scalar() -> impl Strategy<Value = Value> {
    select(vec![
        json!(null),
        json!(true),
        json!(false),
        json!(0),
        json!(1),
        json!(2),
        json!(3),
        json!(1.5),
        json!(""),
        json!("a"),
        json!("bb"),
    ])
}

fn object_of(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    btree_map(select(&NAMES[..]), values, 0..=3).prop_map(Value::from_iter)
}

pub fn call() -> impl Strategy<Value = Value> {
    object_of(answer())
}

/// Any value.
pub fn answer() -> impl Strategy<Value = Value> {
    scalar()
        .prop_recursive(3, 8, 3, |inner| prop_oneof![vec(inner.clone(), 0..3).prop_map(Value::from), object_of(inner)])
}

fn joined(parts: Vec<Value>) -> Value {
    parts.into_iter().flat_map(|part| part.as_object().cloned().unwrap_or_default()).collect::<Map<_, _>>().into()
}

fn plain_keyword() -> impl Strategy<Value = Value> {
    let bounds = [
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
        "minProperties",
        "maxProperties",
    ];
    let others = vec![
        json!({"pattern": "^a"}),
        json!({"pattern": "^(?!a)\\p{L}*$"}),
        json!({"pattern": "^[^\\0]"}),
        json!({"multipleOf": 2}),
        json!({"minimum": 0.5}),
        json!({"uniqueItems": true}),
        json!({"nullable": true}),
        json!({"description": "Text"}),
        json!({"default": null}),
        json!({"format": "uri"}),
        json!({"encrypted": true}),
        json!({"x-order": 1}),
        json!({"additionalProperties": false}),
        json!({"dependentRequired": {"a": ["b"]}}),
        json!({"propertyNames": {"maxLength": 1}}),
    ];
    prop_oneof![
        3 => (select(bounds.to_vec()), 0..3).prop_map(|(keyword, bound)| json!({keyword: bound})),
        5 => select(others),
        2 => vec(scalar(), 1..4).prop_map(|values| json!({"enum": values})),
        1 => scalar().prop_map(|value| json!({"const": value})),
        1 => subsequence(&NAMES[..], 0..3).prop_map(|names| json!({"required": names})),
    ]
}

fn typed() -> impl Strategy<Value = Value> {
    prop_oneof![
        8 => select(&TYPES[..4]).prop_map(|name| json!({"type": name})),
        2 => subsequence(&TYPES[..], 1..4).prop_map(|names| json!({"type": names})),
        1 => Just(json!({})),
    ]
}

fn object(inner: BoxedStrategy<Value>) -> impl Strategy<Value = Value> {
    (btree_map(select(&NAMES[..]), inner, 1..=3), any::<u8>()).prop_map(|(properties, bits)| {
        let required: Vec<_> =
            properties.keys().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, name)| *name).collect();
        json!({"type": "object", "properties": properties, "required": required})
    })
}

fn applicator(inner: BoxedStrategy<Value>) -> impl Strategy<Value = Value> {
    let single = ["not", "additionalProperties", "items", "contains", "unevaluatedProperties", "unevaluatedItems"];
    prop_oneof![
        6 => (select(vec!["anyOf", "oneOf", "allOf"]), vec(inner.clone(), 1..=3)).prop_map(|(keyword, parts)| json!({keyword: parts})),
        2 => (select(single.to_vec()), inner.clone()).prop_map(|(keyword, schema)| json!({keyword: schema})),
        1 => (inner.clone(), inner.clone()).prop_map(|(test, then)| json!({"if": test, "then": then})),
        1 => vec(inner.clone(), 1..3).prop_map(|items| json!({"prefixItems": items})),
        1 => vec(inner.clone(), 1..3).prop_map(|items| json!({"type": "array", "prefixItems": items, "items": false})),
        1 => inner.prop_map(|schema| json!({"patternProperties": {"^a": schema}})),
    ]
}

fn schema(references: &'static [&'static str]) -> BoxedStrategy<Value> {
    let reference = if references.is_empty() {
        Just(json!({})).boxed()
    } else {
        select(references).prop_map(|to| json!({"$ref": to})).boxed()
    };
    let leaf = prop_oneof![
        16 => (typed(), vec(plain_keyword(), 0..3)).prop_map(|(kind, more)| joined([vec![kind], more].concat())),
        3 => (reference, vec(plain_keyword(), 0..2)).prop_map(|(to, more)| joined([vec![to], more].concat())),
        1 => any::<bool>().prop_map(Value::from),
    ];
    let branch = |inner: BoxedStrategy<Value>| {
        let array = inner.clone().prop_map(|items| json!({"type": "array", "items": items}));
        let base = prop_oneof![4 => object(inner.clone()), 2 => array, 3 => applicator(inner.clone())];
        let more = prop_oneof![3 => plain_keyword(), 1 => applicator(inner)];
        (base, vec(more, 0..2)).prop_map(|(base, more)| joined([vec![base], more].concat()))
    };
    leaf.prop_recursive(3, 10, 3, branch).boxed()
}

/// A tool's schema, with definitions that it may refer to.
pub fn root() -> impl Strategy<Value = Value> {
    let inner =
        || schema(&["#/$defs/x", "#/$defs/x", "#/$defs/y", "#/$defs/y/properties/a", "#/$defs/y/properties/a", "#"]);
    let extra = prop_oneof![6 => Just(json!({})), 1 => plain_keyword(), 2 => applicator(object(schema(&[])).boxed())];
    (object(inner()), extra, schema(&[]), schema(&["#/$defs/x"])).prop_map(|(root, extra, x, a)| {
        joined(vec![root, extra, json!({"$defs": {"x": x, "y": {"type": "object", "properties": {"a": a}}}})])
    })
}

/// A response schema: a tool's, or one with any other root. Only an item refers to the root, so that no loop is endless.
pub fn answer_schema() -> impl Strategy<Value = Value> {
    let list = schema(&["#/$defs/x", "#", "#"]).prop_map(|items| json!({"type": "array", "items": items}));
    let other = prop_oneof![3 => schema(&["#/$defs/x"]), 1 => list];
    let with_definitions = (other, schema(&[])).prop_map(|(root, x)| {
        let is_used = root.to_string().contains("#/$defs/x");
        let definitions = if is_used { json!({"$defs": {"x": x}}) } else { json!({}) };
        joined(vec![root, definitions, json!({"title": "Answer"})])
    });
    prop_oneof![1 => root(), 3 => with_definitions]
}

/// An argument that is a union of objects with much the same names, some optional and some nullable.
pub fn like_branches() -> impl Strategy<Value = Value> {
    let leaf = select(vec![
        json!({"type": "string"}),
        json!({"type": "string"}),
        json!({"type": ["string", "null"]}),
        json!({"type": ["string", "null"], "default": null}),
        json!({"type": "integer"}),
        json!({"const": "a"}),
        json!({"$ref": "#/$defs/x"}),
    ]);
    let object = |inner: BoxedStrategy<Value>| {
        (btree_map(select(&NAMES[..2]), inner, 1..=2), subsequence(&NAMES[..2], 0..=2)).prop_map(
            |(properties, mut required)| {
                required.retain(|name| properties.contains_key(name));
                json!({"type": "object", "properties": properties, "required": required})
            },
        )
    };
    let part = leaf.prop_recursive(2, 4, 2, move |inner| {
        prop_oneof![
            2 => object(inner.clone()),
            1 => inner.clone().prop_map(|items| json!({"type": "array", "items": items})),
            2 => vec(inner, 2..=3).prop_map(|branches| json!({"anyOf": branches})),
        ]
    });
    (vec(object(part.clone().boxed()), 2..=3), object(part.boxed())).prop_map(|(branches, x)| {
        json!({"type": "object", "properties": {"a": {"anyOf": branches}}, "required": ["a"], "$defs": {"x": x}})
    })
}

/// A call that often fits one of [`like_branches`].
pub fn call_of_like_branches() -> impl Strategy<Value = Value> {
    let object = |inner| btree_map(select(&NAMES[..2]), inner, 0..=2).prop_map(Value::from_iter);
    let part = select(vec![json!(null), json!(null), json!("a"), json!(1)]).prop_recursive(
        2,
        4,
        2,
        move |inner| prop_oneof![3 => object(inner.clone()), 1 => vec(inner, 1).prop_map(Value::from)],
    );
    object(part.boxed()).prop_map(|value| json!({"a": value}))
}

pub fn target() -> impl Strategy<Value = Target> {
    select(Targets::default().all())
}

const CLAIMED_KEYWORDS: &str = "type enum const anyOf oneOf allOf not if $ref $defs nullable required properties \
    additionalProperties patternProperties propertyNames unevaluatedProperties items prefixItems contains minimum \
    exclusiveMinimum maximum minItems maxItems minLength pattern format default description unknown";
const CLAIMED_SHAPES: &str = "type-list enum-with-type-list null-type untyped untyped-enum boolean-schema \
    misplaced-keyword array-without-items object-without-properties empty-object open-object implicitly-open \
    optional-property undeclared-required empty-required non-string-enum quoted-enum empty-enum-member \
    null-enum-member union-annotations union-constraints indirect-branch ref-annotations ref-constraints \
    ref-outside-definitions recursion root-union root-condition root-extras pattern-lookaround pattern-unanchored \
    false-schema prefix-items-with-items type-list-with-keywords required-without-properties empty-required-alone \
    enum-outside-type contradictory-bounds fractional-bound min-properties-past-listed union-with-properties \
    all-of-constraints indirect-member conflicting-members repeated-annotation ref-without-pointer \
    root-without-required root-untyped-branch root-description";

/// Lines of a profile that claim something about a few of the subjects.
fn claims(subjects: &'static str) -> impl Strategy<Value = String> {
    let standing =
        select(vec!["refused", "refused", "dropped", "dropped outside items", "precaution", "at-risk", "accepted"]);
    btree_map(select(subjects.split_whitespace().collect::<Vec<_>>()), standing, 0..4)
        .prop_map(|claims| claims.iter().map(|(subject, standing)| format!("{subject:?} = {standing:?}\n")).collect())
}

/// A built-in profile with a few other claims, which may well contradict each other.
pub fn profile() -> impl Strategy<Value = String> {
    (target(), claims(CLAIMED_KEYWORDS), claims(CLAIMED_SHAPES)).prop_map(|(base, keywords, shapes)| {
        format!("format = 1\nid = 'mine'\nextends = '{}'\n[keywords]\n{keywords}[shapes]\n{shapes}", base.id())
    })
}

/// A built-in profile, mostly with other rules for names.
pub fn profile_of_names() -> impl Strategy<Value = String> {
    let rule = (select(vec!["a-z", "A-Z", "a-z0-9_", "a-zA-Z0-9_.-", "0-9"]), select(vec![3, 8, 64]))
        .prop_map(|(characters, length)| format!("characters = '{characters}'\nlength = {length}\n"));
    let rules = rule.prop_map(|rule| format!("[[tool-names]]\n{rule}[[argument-names]]\n{rule}"));
    (target(), prop_oneof![2 => rules, 1 => Just(String::new())])
        .prop_map(|(base, rules)| format!("format = 1\nid = 'mine'\nextends = '{}'\n{rules}", base.id()))
}

/// Names that are often refused, and often the same once they are cleaned or cut.
pub fn name() -> impl Strategy<Value = String> {
    let long = "long".repeat(20);
    vec(select(["a", "A", "_", ".", " ", "2", "_2", "城", &long].map(str::to_owned).to_vec()), 1..4)
        .prop_map(|parts| parts.concat())
}
