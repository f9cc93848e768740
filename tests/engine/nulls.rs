//! A value that stands in for another in one branch of a union, and is itself in the next.

use serde_json::{Value, json};
use toolprism::diff::{Comparison, Outcome, compare_tools};
use toolprism::{Conversion, Options, Verdict};

use crate::oracle::Oracle;
use crate::{catalog, convert, convert_with, with_value};

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

/// Null is filler for its `b`.
fn optional(kind: Value) -> Value {
    object(json!({"kind": kind, "b": {"type": "string"}}), &["kind"])
}

/// Null is a real value of its `b`.
fn nullable(kind: Value) -> Value {
    object(json!({"kind": kind, "b": {"type": ["string", "integer", "null"]}}), &["kind", "b"])
}

fn typed(name: &str) -> Value {
    json!({"type": name})
}

fn any_of(branches: impl IntoIterator<Item = Value>) -> Value {
    json!({"anyOf": Vec::from_iter(branches)})
}

fn inside(schema: Value) -> Value {
    object(json!({"inner": schema}), &["inner"])
}

fn compared(conversion: &Conversion) -> Comparison {
    compare_tools(conversion.tool(), &catalog(&conversion.declaration().unwrap()).tools()[0])
}

/// Schemas in which the two branches stand for the same value, each in another way.
fn arrangements(first: &Value, second: &Value) -> Vec<Value> {
    let wide = |branch: &Value| inside(any_of([typed("string"), typed("integer"), branch.clone()]));
    let in_unions = |branch: &Value| (0..6).fold(branch.clone(), |inner, _| any_of([typed("boolean"), inner]));
    let in_lists = |branch: &Value| (0..9).fold(branch.clone(), |inner, _| json!({"type": "array", "items": inner}));
    let ways: [&dyn Fn(&Value) -> Value; 5] =
        [&Value::clone, &wide, &|branch| wide(&wide(branch)), &in_unions, &in_lists];
    let mut schemas: Vec<_> = ways.iter().map(|way| with_value(any_of([way(first), way(second)]))).collect();

    let reference = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let chain = |name, end: &Value| {
        object(json!({"next": any_of([reference(name), typed("null")]), "end": end}), &["next", "end"])
    };
    let mut recursive = with_value(any_of([reference("first"), reference("second")]));
    recursive["$defs"] = json!({"first": chain("first", first), "second": chain("second", second)});
    schemas.push(recursive);
    schemas
}

#[test]
fn check_and_diff_find_a_lost_null_wherever_the_branches_stand() {
    let (filler, real) = (optional(typed("string")), nullable(json!({"enum": ["x", "y"]})));
    for schema in [arrangements(&filler, &real), arrangements(&real, &filler)].concat() {
        let conversion = convert(&schema, "openai-strict");
        assert_eq!(conversion.verdict(), Verdict::Tighter, "{schema}");
        let comparison = compared(&conversion);
        assert_eq!(comparison.verdict, Outcome::Tighter, "{schema}: {:?}", comparison.findings);
        let call = comparison.findings[0].witness.as_ref().unwrap();
        assert!(Oracle::new(&schema).takes(call), "{schema} on {call}");
        assert_ne!(&conversion.restore(&conversion.as_sent(call)).unwrap(), call, "{schema}");
    }
}

#[test]
fn branches_that_share_no_call_stay_exact_wherever_they_stand() {
    for schema in arrangements(&optional(json!({"const": "x"})), &nullable(json!({"const": "y"}))) {
        let conversion = convert(&schema, "openai-strict");
        assert_eq!((conversion.verdict(), compared(&conversion).verdict), (Verdict::Exact, Outcome::Exact), "{schema}");
    }
    let tagged = (0..400).map(|tag| if tag % 2 == 0 { optional } else { nullable }(json!({"const": tag})));
    assert_eq!(convert(&with_value(any_of(tagged)), "openai-strict").verdict(), Verdict::Exact);
}

#[test]
fn diff_names_the_argument_and_its_place() {
    let schema = with_value(any_of([nullable(typed("string")), optional(typed("string"))]));
    let found = compared(&convert(&schema, "openai-strict")).findings.remove(0);
    assert_eq!(found.pointer, "/properties/value/anyOf/1/properties/b");
    assert_eq!(
        found.message,
        "Argument `value.b` loses its null where the call also fits a branch in which it is optional"
    );
    assert_eq!(found.witness, Some(json!({"value": {"kind": "text", "b": null}})));
}

#[test]
fn what_cannot_be_told_is_not_exact() {
    let matching = |pattern: &str| json!({"type": "string", "pattern": pattern});
    let by_pattern = vec![optional(matching("^a")), nullable(matching("^b"))];
    // No two share a number, but there are too many pairs to try.
    let only = |number: usize| json!({"type": "integer", "minimum": number, "maximum": number});
    let too_many = (1..900).map(|number| optional(only(number))).chain([nullable(only(0))]).collect();
    for branches in [by_pattern, too_many] {
        let conversion = convert(&with_value(any_of(branches)), "openai-strict");
        assert_eq!(conversion.verdict(), Verdict::Tighter);
        assert_ne!(compared(&conversion).verdict, Outcome::Exact);
    }
}

#[test]
fn a_branch_that_takes_any_value_takes_the_null_too() {
    let conversion = convert(&with_value(any_of([optional(typed("string")), json!({})])), "groq-strict");
    assert_eq!(conversion.restore(&json!({"value": {"kind": "x", "b": null}})), Ok(json!({"value": {"kind": "x"}})));
    assert_eq!(conversion.verdict(), Verdict::Tighter);
}

#[test]
fn a_string_that_a_like_branch_takes_for_json_text_is_lost() {
    let map = json!({"type": "object", "additionalProperties": typed("integer")});
    let verdict = |other| {
        let schema = with_value(any_of([inside(map.clone()), inside(typed(other))]));
        convert_with(&schema, "openai-strict", &Options { json_text: true, ..Options::default() }).verdict()
    };
    assert_eq!([verdict("string"), verdict("integer")], [Verdict::Drifted, Verdict::Looser]);
}
