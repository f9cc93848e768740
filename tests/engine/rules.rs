//! What the rules make of particular inputs.

use std::fmt::Write;

use serde_json::{Value, json};
use toolprism::{AsIs, Catalog, Converter, ExportOptions, Options, RestoreError, Target, Targets, Verdict};

use crate::oracle::Oracle;
use crate::{catalog, convert, convert_with, rules, sample, with_value};

fn exported(tools: &Catalog, target: &str) -> Value {
    serde_json::from_slice(
        &Converter::new(tools, &Target::named(target).unwrap()).export(&ExportOptions::default()).unwrap().json,
    )
    .unwrap()
}

#[test]
fn the_tour_on_every_target() {
    for target in Targets::default().all() {
        let mut text = String::new();
        for conversion in Converter::new(&sample("tour.json"), &target).conversions() {
            writeln!(
                text,
                "## {}: {} as written, {}",
                conversion.tool().name(),
                conversion.as_is(),
                conversion.verdict()
            )
            .unwrap();
            conversion.declaration().inspect(|declaration| writeln!(text, "{declaration}").unwrap());
            for finding in conversion.explained_findings() {
                let witness = finding.witness.map(|call| format!(" {call}")).unwrap_or_default();
                writeln!(text, "- {} at {:?}: {}{witness}", finding.rule.id, finding.pointer, finding.effect).unwrap();
            }
            text.push('\n');
        }
        insta::assert_snapshot!(format!("tour-{}", target.id()), text);
    }
}

#[test]
fn the_marker_stays_only_on_responses_and_names_and_data_always_do() {
    let tools = sample("marker.json");
    for target in Targets::default().all() {
        let converter = Converter::new(&tools, &target);
        let markers = |index| {
            converter.convert(index).unwrap().schema().unwrap().to_string().matches(r#""encrypted":true"#).count()
        };
        let kept = if target.id().starts_with("openai-responses") { (3, 1) } else { (0, 0) };
        assert_eq!((markers(0), markers(1)), kept, "{target:?}");
        let names = converter.convert(2).unwrap().schema().unwrap();
        assert_eq!(
            (&names["properties"]["encrypted"]["type"], &names["required"][0]),
            (&json!("boolean"), &json!("encrypted"))
        );
        assert!(names["properties"]["__proto__"].is_object());
    }
    assert_eq!(
        Converter::new(&tools, &Target::named("anthropic").unwrap()).convert(2).unwrap().schema(),
        tools.tools()[2].schema()
    );
}

#[test]
fn a_reference_reaches_google_with_all_that_it_stood_for() {
    let tools = sample("references.json");
    let written = tools.tools()[0].schema().unwrap();
    assert_eq!(written["properties"]["answer"], json!({"$ref": "#/$defs/Answer"}));
    for target in ["gemini", "antigravity"] {
        let sent = Converter::new(&tools, &Target::named(target).unwrap()).convert(0).unwrap().schema().unwrap();
        let source = json!({"type": "object", "properties": {"page": {"type": "integer"}}, "required": ["page"]});
        let properties = json!({"verdict": {"type": "string", "enum": ["pass", "fail"]}, "source": source});
        assert_eq!(
            sent["properties"]["answer"],
            json!({"type": "object", "properties": properties, "required": ["verdict", "source"]})
        );
        let calls =
            [("pass", json!({"page": 1}), true), ("maybe", json!({"page": 1}), false), ("pass", json!({}), false)];
        for (verdict, source, is_valid) in calls {
            let call = json!({"answer": {"verdict": verdict, "source": source}});
            assert_eq!([&written, &sent].map(|schema| Oracle::new(schema).takes(&call)), [is_valid; 2]);
        }
    }
}

#[test]
fn a_dynamic_reference_is_sent_only_where_it_has_one_target() {
    let dynamic = (json!({"$dynamicAnchor": "item"}), json!({"$dynamicRef": "#item"}));
    let recursive = (json!({"$recursiveAnchor": true}), json!({"$recursiveRef": "#"}));
    for (anchor, reference) in [dynamic, recursive] {
        let anchored = |mut schema: Value| {
            schema.as_object_mut().unwrap().extend(anchor.as_object().cloned().unwrap());
            schema
        };
        let list = anchored(json!({"$id": "list", "type": "array", "items": reference}));
        let short = anchored(json!({"$id": "short", "$ref": "list", "maxItems": 1}));
        let document = |used: &str, definitions: Value| json!({"$id": "https://example.com/tool", "type": "object", "properties": {"value": {"$ref": used}}, "$defs": definitions});
        assert_eq!(convert(&document("list", json!({"list": list})), "anthropic").verdict(), Verdict::Exact);
        let extended = document("short", json!({"list": list, "short": short}));
        assert!(rules(&convert(&extended, "anthropic")).contains(&"ref-ambiguous"));
        assert_eq!(convert(&anchored(extended), "anthropic").verdict(), Verdict::Exact);
    }
}

#[test]
fn every_spelling_of_a_local_reference_resolves() {
    let integer = json!({"type": "integer"});
    let spellings = [
        (json!({"$ref": "#/$defs/a~1b%20c"}), json!({"$defs": {"a/b c": integer}})),
        (json!({"$ref": "#n"}), json!({"$defs": {"x": {"$anchor": "n", "type": "integer"}}})),
        (json!({"$ref": "#n"}), json!({"definitions": {"x": {"$id": "#n", "type": "integer"}}})),
        (json!({"$dynamicRef": "#n"}), json!({"$defs": {"x": {"$dynamicAnchor": "n", "type": "integer"}}})),
        (
            json!({"$ref": "n.json"}),
            json!({"$id": "https://example.com/a.json", "$defs": {"x": {"$id": "n.json", "type": "integer"}}}),
        ),
        (json!({"$ref": "#/components/n"}), json!({"components": {"n": {"type": "int"}}})),
        (json!({"ref": "#/defs/n"}), json!({"defs": {"n": {"type": "INTEGER"}}})),
        (json!({"$ref": "#/$defs/t/items/0"}), json!({"$defs": {"t": {"type": "array", "items": [integer]}}})),
    ];
    for (reference, rest) in spellings {
        let mut schema = with_value(reference);
        schema.as_object_mut().unwrap().extend(rest.as_object().cloned().unwrap());
        for target in Targets::default().all() {
            let conversion = convert(&schema, target.id());
            let fits = |value: Value| conversion.try_call(&json!({"value": value})).fits_declaration;
            assert_eq!(
                (conversion.verdict(), fits(json!(1)), fits(json!("one"))),
                (Verdict::Exact, Some(true), Some(false)),
                "{target:?} {schema}"
            );
        }
    }
}

#[test]
fn a_rejected_reference_shows_its_chain() {
    let converter = Converter::new(&sample("references.json"), &Target::named("gemini").unwrap());
    let chain = |name| {
        converter
            .find(name)
            .unwrap()
            .findings()
            .into_iter()
            .map(|finding| (finding.rule.id, finding.chain))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        chain("org_chart"),
        [("ref-recursive", ["#/$defs/Team", "#/$defs/Person", "#/$defs/Team"].map(String::from).into())]
    );
    assert_eq!(
        chain("lost_definition"),
        [("ref-dangling", ["#/$defs/Order", "#/$defs/Customer"].map(String::from).into())]
    );
}

#[test]
fn recursion_that_null_can_end_is_not_endless() {
    let list = |kind| {
        json!({"type": "object", "required": ["next"], "properties": {
        "next": {"type": kind, "required": ["rest"], "properties": {"rest": {"$ref": "#"}}}}})
    };
    assert_eq!(convert(&list(json!(["object", "null"])), "moonshot").verdict(), Verdict::Exact);
    assert_eq!(convert(&list(json!("object")), "moonshot").verdict(), Verdict::Rejected);
}

#[test]
fn a_branch_that_turns_out_to_be_a_reference_is_written_out() {
    let mut schema = with_value(json!({"anyOf": [{"allOf": [{"$ref": "#/$defs/Id"}]}, {"type": "boolean"}]}));
    schema["$defs"] = json!({"Id": {"type": "string"}});
    let sent = convert(&schema, "deepseek-strict").schema().unwrap();
    assert_eq!(sent["properties"]["value"], json!({"anyOf": [{"type": "string"}, {"type": "boolean"}]}));
}

#[test]
fn digits_order_and_letter_case_stay() {
    let text = r#"{"required":["n"],"type":"OBJECT","properties":{"n":{"maximum":1E400,"type":"NUMBER","minimum":1.10,"default":18446744073709551617}}}"#;
    let tools = Catalog::from_bytes("t", text.as_bytes()).unwrap();
    let export = Converter::new(&tools, &Target::named("gemini").unwrap())
        .export(&ExportOptions { compact: true, ..Default::default() });
    assert!(String::from_utf8(export.unwrap().json).unwrap().contains(text));
}

#[test]
fn what_cannot_be_said_is_described_in_order() {
    let sent = convert(
        &with_value(json!({"type": "integer", "minimum": 1, "description": "Page size", "multipleOf": 5})),
        "kiro",
    )
    .schema()
    .unwrap();
    assert_eq!(
        sent["properties"]["value"],
        json!({"type": "integer", "description": "Page size\n\n{minimum: 1, multipleOf: 5}"})
    );
}

#[test]
fn a_constraint_that_says_nothing_raises_no_alarm() {
    let idle = [
        json!({"type": "integer", "minLength": 3, "multipleOf": 1}),
        json!({"type": "array", "items": {"type": "string", "minLength": 0}, "uniqueItems": false}),
        json!({"type": "string", "enum": ["ab"], "maxLength": 5, "pattern": "^a"}),
        json!({"type": "object", "propertyNames": {"type": "string"}, "additionalProperties": {}}),
    ];
    idle.into_iter().for_each(|schema| {
        assert_eq!(convert(&with_value(schema.clone()), "kiro").verdict(), Verdict::Exact, "{schema}")
    });
}

#[test]
fn widening_under_a_negation_never_narrows() {
    let conversion = convert(&with_value(json!({"type": "integer", "not": {"minimum": 5}})), "kiro");
    assert_eq!(
        (conversion.verdict(), conversion.try_call(&json!({"value": 1})).fits_declaration),
        (Verdict::Looser, Some(true))
    );
}

#[test]
fn narrowing_one_of_two_overlapping_branches_lets_calls_in() {
    let schema = with_value(json!({"oneOf": [{"additionalProperties": {"type": "string"}}, {"type": "string"}]}));
    let cautious = Options { cautious: true, ..Options::default() };
    assert_eq!(convert_with(&schema, "fireworks", &cautious).verdict(), Verdict::Drifted);
}

#[test]
fn a_quoted_enum_still_meets_its_negation() {
    let schema = with_value(json!({"enum": [3, 4], "not": {"enum": [3]}}));
    assert_eq!(convert(&schema, "vertex").verdict(), Verdict::Looser);
}

#[test]
fn a_root_union_loses_no_argument() {
    let branch = |kind: &str, more: &str| json!({"properties": {"id": {"type": kind}, more: {"type": "boolean"}}, "required": ["id", more], "additionalProperties": false});
    let sent =
        convert(&json!({"anyOf": [branch("string", "a"), branch("integer", "b")]}), "anthropic").schema().unwrap();
    assert_eq!(
        sent["properties"],
        json!({"id": {"anyOf": [{"type": "string"}, {"type": "integer"}]}, "a": {"type": "boolean"}, "b": {"type": "boolean"}})
    );
    assert_eq!(sent["required"], json!(["id"]));
}

#[test]
fn new_names_are_stable_distinct_and_restored() {
    let long = "x".repeat(70);
    let names = ["a.b", "a_b", "a_b", "订单", &format!("{long}1"), &format!("{long}2")];
    let converter = Converter::new(
        &catalog(&names.iter().map(|name| json!({"name": name, "inputSchema": {}})).collect()),
        &Target::named("bedrock").unwrap(),
    );
    let sent: Vec<_> = converter.conversions().map(|conversion| conversion.name().to_owned()).collect();
    insta::assert_debug_snapshot!(sent);
    assert!(
        sent.iter().enumerate().all(|(index, name)| converter.find(name).unwrap().index() == index && name.len() <= 64)
    );
}

#[test]
fn a_name_in_another_script_still_reaches_the_model() {
    let schema = json!({"type": "object", "properties": {"城市": {"type": "string"}, "a[b]": {"type": "string"}}});
    let tools = catalog(&json!({"name": "天气", "description": "Weather.", "inputSchema": schema}));
    let sent = &exported(&tools, "anthropic")["tools"][0];
    assert_eq!(sent["description"], "Weather.\n\n{name: \"天气\"}");
    let arguments: Vec<_> = sent["input_schema"]["properties"].as_object().unwrap().values().collect();
    assert_eq!(arguments, [&json!({"type": "string", "description": "{name: \"城市\"}"}), &json!({"type": "string"})]);
}

#[test]
fn a_null_that_a_like_branch_takes_for_filler_is_lost() {
    let object = |properties, required| json!({"type": "object", "properties": properties, "required": required});
    let optional = |kind, required| object(json!({"kind": kind, "b": {"type": "string"}}), required);
    let nullable = |kind, required| object(json!({"kind": kind, "b": {"type": ["string", "null"]}}), required);
    let (x, y) = (|| json!({"const": "x"}), || json!({"const": "y"}));
    let inside = |schema| object(json!({"list": {"type": "array", "items": schema}}), json!(["list"]));
    let (first, second) = (optional(x(), json!([])), nullable(y(), json!(["b"])));
    let many = (0..400).map(|number| optional(json!({"const": number}), json!([])));
    for (branches, verdict) in [
        (json!([first, second]), Verdict::Tighter),
        (json!([{"anyOf": [first, {"type": "integer"}]}, second]), Verdict::Tighter),
        (many.clone().chain([second.clone()]).collect(), Verdict::Tighter),
        (many.collect(), Verdict::Exact),
        (json!([inside(second.clone()), inside(first.clone())]), Verdict::Tighter),
        (json!([first, nullable(y(), json!(["kind", "b"]))]), Verdict::Exact),
        (json!([first, optional(y(), json!(["b"]))]), Verdict::Exact),
    ] {
        let conversion = convert(&with_value(json!({"anyOf": branches})), "openai-strict");
        assert_eq!(conversion.verdict(), verdict, "{branches}");
    }
}

#[test]
fn restore_removes_filler_nulls_at_every_depth_and_keeps_required_ones() {
    let item = json!({"type": "object", "properties": {"note": {"type": ["string", "null"]}, "due": {"type": ["string", "null"]}}, "required": ["due"]});
    let schema = json!({"type": "object", "properties": {"items": {"type": "array", "items": {"anyOf": [{"type": "string"}, {"$ref": "#/$defs/item"}]}}, "tag": {"type": "string"}}, "$defs": {"item": item}});
    let conversion = convert(&schema, "openai-strict");
    assert_eq!(
        conversion.restore(&json!({"items": ["a", {"note": null, "due": null}], "tag": null})),
        Ok(json!({"items": ["a", {"due": null}]}))
    );
    assert_eq!((conversion.verdict(), conversion.needs_restore()), (Verdict::Tighter, true));
}

#[test]
fn ways_out_are_taken_only_on_request() {
    let map = with_value(json!({"type": "object", "additionalProperties": {"type": "integer"}}));
    assert_eq!(convert(&map, "openai-strict").verdict(), Verdict::Rejected);
    let as_text = convert_with(&map, "openai-strict", &Options { json_text: true, ..Options::default() });
    assert_eq!(
        (as_text.verdict(), as_text.restore(&json!({"value": r#"{"a":1}"#}))),
        (Verdict::Looser, Ok(json!({"value": {"a": 1}})))
    );
    assert_eq!(as_text.restore(&json!({"value": "{"})), Err(RestoreError::NotJson("value".into())));
    let loose = convert_with(&map, "openai-strict", &Options { non_strict: true, ..Options::default() });
    assert_eq!((loose.schema(), &loose.declaration().unwrap()["function"]["strict"]), (Some(map), &Value::Null));

    let chain = json!({"type": "object", "properties": {"next": {"$ref": "#"}, "n": {"type": "integer"}}});
    let unrolled = |target| convert_with(&chain, target, &Options { unroll: Some(2), ..Options::default() });
    assert_eq!(
        [unrolled("gemini").verdict(), unrolled("anthropic-strict").verdict()],
        [Verdict::Looser, Verdict::Tighter]
    );
    assert_eq!(
        unrolled("gemini").schema().unwrap()["properties"]["next"]["properties"]["n"],
        json!({"type": "integer"})
    );
    assert_eq!(convert(&chain, "gemini").explained_findings()[0].exact_on.as_deref(), Some("gemini-json"));
}

#[test]
fn a_sibling_is_named_only_where_the_same_conversion_is_exact() {
    let chain = json!({"type": "object", "properties": {"next": {"$ref": "#"}}});
    let cautious = Options { cautious: true, ..Options::default() };
    assert_eq!(convert_with(&chain, "gemini-json", &cautious).verdict(), Verdict::Rejected);
    assert_eq!(convert_with(&chain, "gemini", &cautious).exact_sibling(), None);

    let stepped = with_value(json!({"type": "number", "multipleOf": 2}));
    assert_eq!(convert(&stepped, "codex").verdict(), Verdict::Looser);
    let profile = "format = 1\nid = 'mine'\nextends = 'gemini'\nsiblings = ['codex', 'gemini-json']";
    let mut targets = Targets::default();
    targets.add("mine.toml", profile).unwrap();
    let conversion = Converter::new(&crate::tool(&stepped), &targets.get("mine").unwrap()).convert(0).unwrap();
    assert_eq!(conversion.exact_sibling().unwrap().id(), "gemini-json");
}

#[test]
fn responses_get_their_own_kinds_of_tool_back_and_others_get_functions() {
    let find = json!({"type": "function", "name": "find", "parameters": {"type": "object", "properties": {}}, "strict": false, "defer_loading": true});
    let tools = json!([{"type": "namespace", "name": "crm", "description": "d", "tools": [find]}, {"type": "custom", "name": "sql"}, {"type": "web_search"}]);
    let input = catalog(&json!({"tools": tools}));
    assert_eq!(exported(&input, "openai-responses")["tools"], tools);
    let flat = exported(&input, "anthropic");
    assert_eq!(
        flat["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>(),
        ["crm__find", "sql"]
    );
    let call = Converter::new(&input, &Target::named("anthropic").unwrap())
        .restore("sql", &json!({"input": "select 1"}))
        .unwrap();
    assert_eq!(call.arguments, json!("select 1"));
}

#[test]
fn a_tool_that_asks_for_strict_mode_gets_its_rules() {
    let tools = catalog(
        &json!({"name": "t", "strict": true, "parameters": {"type": "object", "properties": {"a": {"type": "string"}}}}),
    );
    let function = &exported(&tools, "openai")["tools"][0]["function"];
    assert_eq!((&function["strict"], &function["parameters"]["required"]), (&json!(true), &json!(["a"])));
    assert_eq!(
        rules(&Converter::new(&tools, &Target::named("gemini").unwrap()).convert(0).unwrap()),
        ["field-dropped"]
    );
}

#[test]
fn a_risk_only_warns_unless_the_user_is_cautious() {
    let tools = catalog(
        &json!({"name": "t", "description": "é".repeat(1500), "inputSchema": {"type": "object", "properties": {}}}),
    );
    let length = |cautious| {
        let conversion = Converter::with_options(
            &tools,
            &Target::named("azure").unwrap(),
            &Options { cautious, ..Options::default() },
        )
        .convert(0)
        .unwrap();
        assert_eq!(conversion.as_is(), AsIs::AtRisk);
        conversion.declaration().unwrap()["function"]["description"].as_str().unwrap().chars().count()
    };
    assert_eq!((length(false), length(true)), (1500, 1024));
}

#[test]
fn a_null_that_the_enum_rules_out_is_not_let_in_by_its_const() {
    let schema = json!({"type": "object", "properties": {"a": {"type": ["null"], "enum": [true], "const": null}}});
    assert_eq!(convert(&schema, "anthropic-strict").try_call(&json!({"a": null})).fits_declaration, Some(false));
}

#[test]
fn an_enum_of_strings_on_another_type_is_lowered_whether_or_not_anything_else_is() {
    let alone = with_value(json!({"type": "boolean", "enum": ["yes", "no"]}));
    let (mut repaired, mut commented) = (alone.clone(), alone.clone());
    repaired["type"] = json!("dict");
    commented["$comment"] = json!("Gemini refuses this.");
    for schema in [alone, repaired, commented] {
        let sent = convert(&schema, "gemini").schema().unwrap();
        assert_eq!(sent["properties"]["value"].get("enum"), None, "{schema}");
    }
}

#[test]
fn a_finding_names_the_strict_mode_that_a_tool_asked_for() {
    let schema = with_value(json!({"type": "number", "multipleOf": 5}));
    let strict = catalog(&json!({"name": "a", "input_schema": schema, "strict": true}));
    let findings = Converter::new(&strict, &Target::named("anthropic").unwrap()).convert(0).unwrap().findings();
    assert!(findings.iter().any(|finding| finding.message.starts_with("Anthropic strict refuses `multipleOf`")));
}
