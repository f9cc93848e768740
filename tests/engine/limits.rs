//! Work is bounded, and requests are checked as a whole.

use serde_json::{Value, json};
use toolprism::diff::{Outcome, compare_tools};
use toolprism::{Converter, Effect, ExportOptions, Limits, Options, Target, Targets, Verdict};

use crate::{catalog, convert, convert_with, rules, tool, with_value};

/// `count` definitions, each made from a reference to the next, ending in a string.
fn chained(count: usize, link: impl Fn(Value) -> Value) -> Value {
    let mut schema = with_value(json!({"$ref": "#/$defs/0"}));
    schema["$defs"] = (0..count)
        .map(|n| (n.to_string(), link(json!({"$ref": format!("#/$defs/{}", n + 1)}))))
        .chain([(count.to_string(), json!({"type": "string"}))])
        .collect();
    schema
}

fn doubling(next: Value) -> Value {
    json!({"type": "object", "properties": {"a": next, "b": next}})
}

fn rejection(schema: &Value) -> String {
    convert(schema, "gemini").findings().into_iter().find(|finding| finding.effect == Effect::Rejected).unwrap().message
}

#[test]
fn each_limit_is_named() {
    assert!(rejection(&chained(40, |next| next)).contains("32 chained references"));
    assert!(rejection(&chained(28, |next| json!({"type": "array", "items": next}))).contains("24 schema levels"));
    assert!(rejection(&chained(20, |next| json!({"anyOf": [next, next]}))).contains("10,000 added nodes"));
    let wordy = |next| json!({"description": "x".repeat(9000), "anyOf": [next, next]});
    assert!(rejection(&chained(8, wordy)).contains("262,144 added bytes"));
}

#[test]
fn a_limit_can_be_raised() {
    let options = Options { limits: Limits { references: 50, ..Limits::default() }, ..Options::default() };
    assert_eq!(convert_with(&chained(40, |next| next), "gemini", &options).verdict(), Verdict::Exact);
}

#[test]
fn hostile_schemas_end_on_every_target_without_overflow() {
    let unions: Vec<_> =
        (0..30).map(|n| json!({"anyOf": [{"required": [format!("a{n}")]}, {"required": [format!("b{n}")]}]})).collect();
    let nested = |wrap: fn(Value) -> Value| {
        (0..58).fold(json!({"type": ["string", "integer"], "description": "d"}), |inner, _| wrap(inner))
    };
    let hostile = [
        chained(5000, |next| next),
        chained(40, doubling),
        chained(30, |next| json!({"allOf": [{"anyOf": [next, next]}, {"anyOf": [next, next]}], "multipleOf": 2})),
        with_value(json!({"type": "object", "allOf": unions})),
        with_value(nested(|inner| json!({"oneOf": [inner, {"type": "null"}], "description": "d", "minLength": 1}))),
        with_value(nested(|inner| json!({"not": {"not": inner}}))),
        json!({"type": "object", "properties": {"a": {"$ref": "#", "minProperties": 1}}}),
        json!({"$ref": "#"}),
    ];
    for schema in hostile {
        let input = tool(&schema);
        for target in Targets::default().main() {
            let conversion = Converter::new(&input, &target).convert(0).unwrap();
            let size = conversion.schema().map_or(0, |sent| sent.to_string().len());
            assert!(size < schema.to_string().len() * 4 + 2 * Limits::default().bytes, "{target:?}");
            assert_eq!(conversion.explained_findings().len(), conversion.findings().len());
        }
        assert_ne!(convert(&schema, "anthropic").try_call(&json!([])).fits_tool, Some(true));
        assert_ne!(
            compare_tools(&input.tools()[0], &tool(&with_value(json!({"const": 1}))).tools()[0]).verdict,
            Outcome::Exact
        );
    }
}

/// The smallest call has 500^4 numbers.
fn nested_arrays(factor: u32) -> Value {
    let array = |items, _| json!({"type": "array", "minItems": 500, "maxItems": 500, "items": items});
    with_value((0..4).fold(json!({"type": "number", "multipleOf": factor}), array))
}

#[test]
fn a_schema_whose_calls_are_all_huge_gets_a_verdict_and_no_witness() {
    let conversion = convert(&nested_arrays(2), "gemini");
    let findings = conversion.explained_findings();
    assert_eq!((conversion.verdict(), findings.len(), &findings[0].witness), (Verdict::Looser, 1, &None));
    let [old, new] = [2, 3].map(|factor| tool(&nested_arrays(factor)));
    assert_eq!(compare_tools(&old.tools()[0], &new.tools()[0]).verdict, Outcome::Unknown);
}

#[test]
fn validation_that_doubles_with_each_level_is_given_up() {
    let innermost = json!({"type": "object", "properties": {"a": {"type": "number", "multipleOf": 2}}});
    let closed = |inner, _| json!({"type": "object", "allOf": [inner], "unevaluatedProperties": false});
    let conversion = convert(&with_value((0..25).fold(innermost, closed)), "gemini");
    assert_eq!(conversion.verdict(), Verdict::Looser);
    assert!(conversion.explained_findings().iter().all(|finding| finding.witness.is_none()));
    assert_eq!(conversion.try_call(&json!({"value": {"a": 2}})).fits_tool, None);
}

/// A schema that grows in one dimension, and takes more calls the larger it is.
fn wide(shape: &str, count: usize) -> Value {
    let branch = |n| {
        let properties = json!({"kind": {"const": format!("k{n}")}, format!("f{n}"): {"type": "string"}});
        json!({"type": "object", "properties": properties, "required": ["kind"]})
    };
    with_value(match shape {
        "tagged" => json!({"oneOf": (0..count).map(branch).collect::<Value>()}),
        "constants" => json!({"oneOf": (0..count).map(|n| json!({"const": format!("v{n}")})).collect::<Value>()}),
        "strings" => json!({"type": "string", "enum": (0..count).map(|n| format!("v{n}")).collect::<Value>()}),
        _ => json!({"type": "integer", "enum": (0..count).collect::<Value>()}),
    })
}

#[test]
fn one_more_of_thousands_of_choices_is_found_within_the_budget() {
    for shape in ["tagged", "constants", "strings", "integers"] {
        let [old, new] = [2000, 2001].map(|count| tool(&wide(shape, count)));
        assert_eq!(compare_tools(&old.tools()[0], &new.tools()[0]).verdict, Outcome::Looser, "{shape}");
    }
}

#[test]
fn one_more_of_thousands_of_required_names_is_found_within_the_budget() {
    let [old, new] = [20_000, 20_001].map(|count| {
        let required: Value = (0..count).map(|n| format!("p{n}")).collect();
        tool(&json!({"type": "object", "properties": {"a": {"type": "string"}}, "required": required}))
    });
    assert_eq!(compare_tools(&old.tools()[0], &new.tools()[0]).verdict, Outcome::Tighter);
}

#[test]
fn a_wide_union_is_converted_for_strict_mode_without_multiplying() {
    let schema = wide("tagged", 2000);
    let conversion = convert(&schema, "openai-strict");
    assert!(conversion.schema().unwrap().to_string().len() < 2 * schema.to_string().len());
    assert_eq!(conversion.explained_findings().len(), conversion.findings().len());
    let call = json!({"value": {"kind": "k1999", "f1999": null}});
    assert_eq!(conversion.restore(&call), Ok(json!({"value": {"kind": "k1999"}})));
}

#[test]
fn only_the_first_hundred_findings_of_a_tool_get_a_witness() {
    let properties: Value = (0..150).map(|n| (format!("p{n}"), json!({"type": "number", "multipleOf": 2}))).collect();
    let findings = convert(&json!({"type": "object", "properties": properties}), "gemini").explained_findings();
    assert_eq!((findings.len(), findings.iter().filter(|finding| finding.witness.is_some()).count()), (150, 100));
}

#[test]
fn size_alone_never_rejects() {
    let properties: Value = (0..12_000)
        .map(|n| (format!("p{n}"), json!({"type": ["string", "integer"], "description": "A value of some length"})))
        .collect();
    assert_eq!(convert(&json!({"type": "object", "properties": properties}), "vertex").verdict(), Verdict::Exact);
}

#[test]
fn growth_by_inlining_is_pointed_out() {
    assert!(rules(&convert(&chained(7, doubling), "gemini")).contains(&"much-larger"));
}

#[test]
fn a_providers_depth_limit_rejects_and_its_enum_limit_describes() {
    let deep = |levels| (0..levels).fold(json!({"type": "string"}), |inner, _| with_value(inner));
    assert_eq!(
        [10, 11].map(|levels| convert(&deep(levels), "openai-strict").verdict()),
        [Verdict::Exact, Verdict::Rejected]
    );
    let listed = |count: usize| with_value(json!({"type": "integer", "enum": (0..count).collect::<Vec<_>>()}));
    assert_eq!(
        [1000, 1001].map(|count| convert(&listed(count), "openai-strict").verdict()),
        [Verdict::Exact, Verdict::Looser]
    );
}

#[test]
fn a_request_over_a_firm_limit_is_blocked_and_one_at_risk_is_not() {
    let tools = catalog(
        &(0..129)
            .map(|n| json!({"name": format!("t{n}"), "inputSchema": with_value(json!({"type": "string"}))}))
            .collect(),
    );
    let export = |target, allow_over_limit| {
        Converter::new(&tools, &Target::named(target).unwrap())
            .export(&ExportOptions { allow_over_limit, ..Default::default() })
    };
    let blocked = export("openai", false).err().unwrap();
    assert_eq!((blocked.over_limit[0].total, blocked.over_limit[0].limit), (129, 128));
    assert_eq!(export("openai", true).unwrap().written.len(), 129);
    assert_eq!(export("vertex", false).unwrap().request_findings[0].as_is, toolprism::AsIs::AtRisk);
}

#[test]
fn a_schema_that_is_only_repaired_still_counts_against_a_limit() {
    let findings = |levels| {
        let nest = |inner, _| json!({"type": "object", "properties": {"a": inner, "b": {"type": "string"}}});
        let mut schema = (0..levels).fold(json!({"type": "string"}), nest);
        schema["type"] = json!("dict");
        let mut findings = convert(&schema, "antigravity").findings();
        findings.retain(|finding| finding.rule.id == "limit-passed");
        findings.into_iter().map(|finding| finding.pointer).collect::<Vec<_>>()
    };
    assert!(findings(30).is_empty());
    assert_eq!(findings(31), ["/properties/a".repeat(31)]);
}
