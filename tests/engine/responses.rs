//! Response schemas: read from every envelope, written to every envelope, and restored.

use serde_json::{Value, json};
use toolprism::diff::{Outcome, compare};
use toolprism::report::advice::Advice;
use toolprism::{
    AsIs, Catalog, Content, Conversion, Converter, ExportOptions, ReadAs, RestorePlan, Target, Targets, ToolKind,
    Verdict,
};

use crate::{catalog, response, rules};

fn sample() -> Catalog {
    crate::sample("response.json")
}

fn converter(catalog: &Catalog, id: &str) -> Converter {
    Converter::new(catalog, &Target::named(id).unwrap())
}

fn on(id: &str, schema: Value) -> Conversion {
    converter(&response(&schema), id).convert(0).unwrap()
}

fn exported(catalog: &Catalog, id: &str) -> Value {
    serde_json::from_slice(&converter(catalog, id).export(&ExportOptions::default()).unwrap().json).unwrap()
}

fn person() -> Value {
    json!({"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"], "additionalProperties": false})
}

#[test]
fn every_envelope_is_read() {
    let schema = json!({"type": "array", "items": person()});
    let named = json!({"name": "people", "schema": schema});
    let text = json!({"text": {"mimeType": "APPLICATION_JSON", "schema": schema}});
    let parts = [
        ("people", json!({"response_format": {"type": "json_schema", "json_schema": named}})),
        ("people", json!({"text": {"format": {"type": "json_schema", "name": "people", "schema": schema}}})),
        ("people", json!({"type": "response.create", "text": {"verbosity": "low", "format": named}})),
        (
            "people",
            json!({"outputConfig": {"textFormat": {"structure": {"jsonSchema": {"name": "people", "schema": schema.to_string()}}}}}),
        ),
        ("response", json!({"output_config": {"effort": "low", "format": {"type": "json_schema", "schema": schema}}})),
        ("response", json!({"output_format": {"type": "json_schema", "schema": schema}})),
        ("response", json!({"generationConfig": {"responseMimeType": "application/json", "responseSchema": schema}})),
        ("response", json!({"generation_config": {"response_json_schema": schema}})),
        ("response", json!({"generationConfig": {"responseFormat": text}})),
        ("response", json!({"generationConfig": {"responseFormat": [text]}})),
        ("response", json!({"response_format": {"type": "text", "mime_type": "application/json", "schema": schema}})),
        ("response", json!({"response_format": {"type": "json_object", "schema": schema}})),
        ("response", json!({"format": schema})),
        ("response", json!({"json_schema": schema})),
        ("response", json!({"structured_outputs": {"json": schema}})),
        ("response", json!({"guided_json": schema.to_string()})),
    ];
    for (name, mut request) in parts {
        request["model"] = json!("m");
        for tools in [0, 1] {
            if tools == 1 {
                request["tools"] = json!([{"name": name, "input_schema": person()}]);
            }
            let loaded = catalog(&request);
            let last = loaded.tools().last().unwrap();
            assert_eq!(
                (last.kind(), last.name(), last.schema()),
                (ToolKind::Response, name, Some(schema.clone())),
                "{request}"
            );
            assert_eq!((loaded.tools().len(), loaded.notices()), (tools + 1, &[][..]), "{request}");
        }
    }
}

#[test]
fn one_in_source_code_is_read_by_its_key() {
    let code = r#"client.generate(model=m, config=Config(temperature=t, response_schema={"type": "ARRAY", "items": {"type": "STRING"}}))"#;
    assert_eq!(Catalog::from_bytes("app.py", code.as_bytes()).unwrap().tools()[0].kind(), ToolKind::Response);
}

#[test]
fn what_asks_for_no_schema_is_none() {
    let parts = [
        json!({"response_format": {"type": "json_object"}}),
        json!({"text": {"format": {"type": "text"}}}),
        json!({"format": "json"}),
        json!({"settings": {"size": 1, "format": {"type": "string"}}}),
        json!({"messages": [{"role": "user", "text": {"type": "object", "properties": {}}}]}),
    ];
    for mut request in parts {
        request["tools"] = json!([{"name": "t", "input_schema": person(), "responseJsonSchema": person()}]);
        assert_eq!(catalog(&request).tools().len(), 1, "{request}");
    }
}

#[test]
fn a_bare_schema_is_one_only_on_request() {
    let read = |schema: Value, read_as| {
        let content = Content::from_reader_as("answer", schema.to_string().as_bytes(), read_as);
        content.and_then(Content::into_tools).ok().map(|loaded| loaded.tools()[0].kind())
    };
    assert_eq!(read(person(), ReadAs::Tool), Some(ToolKind::Function));
    assert_eq!(read(json!({"enum": ["a"]}), ReadAs::Tool), None);
    for schema in [person(), json!({"enum": ["a"]}), json!({"type": "array"}), json!({"name": "n", "schema": person()})]
    {
        assert_eq!(read(schema, ReadAs::Response), Some(ToolKind::Response));
    }
    assert_eq!(
        read(json!({"tools": [{"name": "t", "inputSchema": person()}]}), ReadAs::Response),
        Some(ToolKind::Function)
    );
}

#[test]
fn the_sample_in_each_envelope() {
    let ids = [
        "openai-strict",
        "openai-responses",
        "anthropic",
        "gemini",
        "gemini-json",
        "gemini-interactions",
        "bedrock",
        "ollama",
    ];
    let mut text = String::new();
    for id in ids {
        let conversion = converter(&sample(), id).convert(1).unwrap();
        text += &format!(
            "{id}: {} as written, {}\n{}\n",
            conversion.as_is(),
            conversion.verdict(),
            conversion.declaration().unwrap()
        );
        for finding in conversion.findings() {
            text += &format!("- {} [{}] {}\n", finding.argument, finding.rule.id, finding.message);
        }
        text.push('\n');
    }
    insta::assert_snapshot!(text);
}

#[test]
fn an_export_holds_both_and_reads_back_as_both() {
    let mut count = 0;
    for target in Targets::default().all().iter().filter(|target| target.takes_responses()) {
        let sent = catalog(&exported(&sample(), target.id()));
        let kinds: Vec<_> = sent.tools().iter().map(|tool| tool.kind()).collect();
        assert_eq!((kinds, sent.notices()), (vec![ToolKind::Function, ToolKind::Response], &[][..]), "{target:?}");

        let verdict = converter(&sample(), target.id()).convert(1).unwrap().verdict();
        let comparisons = compare(&sample(), &sent, &[]);
        let expected = if verdict == Verdict::Exact { Outcome::Exact } else { Outcome::Looser };
        assert_eq!((comparisons.len(), comparisons[1].verdict), (2, expected), "{target:?}: {comparisons:#?}");
        count += 1;
    }
    assert!(count > 20);
    assert_eq!(exported(&response(&person()), "ollama"), json!({"format": person()}));
}

#[test]
fn a_list_keeps_it() {
    let listed = Catalog::from_bytes("listed", sample().to_mcp().as_bytes()).unwrap();
    assert_eq!(exported(&listed, "openai-strict"), exported(&sample(), "openai-strict"));
}

#[test]
fn a_provider_without_one_blocks_the_export_and_a_list_leaves_it_out() {
    let blocked = converter(&sample(), "deepseek").export(&ExportOptions::default()).err().unwrap();
    assert_eq!(rules(&blocked.rejected[0]), ["response-unsupported"]);
    for id in ["mcp", "portable", "codex"] {
        let export = converter(&sample(), id).export(&ExportOptions::default()).unwrap();
        assert_eq!((export.written.len(), rules(&export.left_out[0])), (1, vec!["response-left-out"]), "{id}");
    }
}

#[test]
fn a_request_has_room_for_one() {
    let both: Catalog = [response(&person()), response(&json!({"type": "string"}))].into_iter().collect();
    let converter = converter(&both, "gemini");
    let anyway = ExportOptions { skip_rejected: true, allow_over_limit: true, ..ExportOptions::default() };
    assert_eq!(converter.export(&anyway).err().unwrap().responses.len(), 2);
    assert!(converter.export(&ExportOptions { tools: Some(vec![1]), ..anyway }).is_ok());
}

#[test]
fn anthropic_is_always_strict_and_counts_it_with_the_strict_tools() {
    let optional = |count: usize| {
        let properties: Value = (0..count).map(|number| (format!("p{number}"), json!({"type": "string"}))).collect();
        json!({"type": "object", "properties": properties, "additionalProperties": false})
    };
    let bounded = json!({"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}, "additionalProperties": false});
    assert_eq!(converter(&crate::tool(&bounded), "anthropic").convert(0).unwrap().as_is(), AsIs::Accepted);
    assert_eq!(on("anthropic", bounded).as_is(), AsIs::Refused);

    let request = |strict: bool| {
        let tools = json!([{"name": "t", "strict": strict, "input_schema": optional(13)}]);
        catalog(&json!({"tools": tools, "output_config": {"format": {"schema": optional(12)}}}))
    };
    assert!(converter(&request(false), "anthropic").export(&ExportOptions::default()).is_ok());
    let blocked = converter(&request(true), "anthropic").export(&ExportOptions::default()).err().unwrap();
    assert_eq!((blocked.over_limit[0].measure, blocked.over_limit[0].total), ("optional-arguments", 25));
}

#[test]
fn only_a_root_that_the_target_cannot_take_is_wrapped() {
    let union = json!({"anyOf": [person(), {"type": "object", "properties": {}, "additionalProperties": false}]});
    let beside_definitions = json!({"anyOf": [{"$ref": "#/$defs/P"}, union["anyOf"][1]], "$defs": {"P": person()}});
    let list = json!({"type": "array", "items": {"type": "string"}});
    let cases = [
        ("openai-strict", &person(), false),
        ("openai-strict", &union, true),
        ("openai", &list, true),
        ("anthropic", &list, true),
        ("anthropic", &union, false),
        ("anthropic", &beside_definitions, true),
        ("gemini", &list, false),
        ("vertex", &union, false),
        ("ollama", &list, false),
    ];
    for (id, schema, is_wrapped) in cases {
        let conversion = on(id, schema.clone());
        assert_eq!((conversion.needs_restore(), conversion.verdict()), (is_wrapped, Verdict::Exact), "{id} {schema}");
    }
    assert_eq!(on("gemini", json!({"enum": ["a", "b"]})).schema().unwrap()["type"], "string");
}

#[test]
fn references_lead_where_they_did_once_the_root_is_wrapped() {
    let tree = json!({"type": "array", "items": {"anyOf": [{"$ref": "#"}, {"$ref": "#/$defs/Leaf"}, {"$ref": "#/items/anyOf/1"}]}, "$defs": {"Leaf": {"type": "integer"}}});
    for id in ["openai", "openai-strict"] {
        let conversion = on(id, tree.clone());
        let fits = |answer: Value| conversion.try_call(&json!({"value": answer})).fits_declaration;
        assert_eq!([fits(json!([1, [2, []]])), fits(json!([{"value": []}]))], [Some(true), Some(false)], "{id}");
    }
}

#[test]
fn an_answer_is_restored_by_the_converter_and_by_a_stored_plan() {
    let converter = converter(&sample(), "openai-strict");
    let answer = json!({"value": [{"reasoning": "r", "grade": 2, "topics": null}]});
    let own = json!([{"reasoning": "r", "grade": 2}]);
    assert_eq!(converter.restore_answer(&answer).unwrap(), own);

    let plan = converter.export(&ExportOptions::default()).unwrap().restore_plan();
    let stored: RestorePlan = serde_json::from_str(&serde_json::to_string(&plan).unwrap()).unwrap();
    assert_eq!((stored.tools().len(), stored.response().unwrap().restore(&answer).unwrap()), (1, own.clone()));

    let trial = converter.convert(1).unwrap().try_call(&answer);
    assert_eq!((trial.fits_declaration, trial.restored, trial.fits_tool), (Some(true), Some(own), Some(true)));
}

#[test]
fn where_the_model_never_sees_it_a_finding_says_what_is_lost() {
    let schema = json!({"type": "array", "items": {"type": "string"}, "uniqueItems": true, "maxItems": 2000});
    for id in ["llama-cpp", "ollama"] {
        let findings = on(id, schema.clone()).findings();
        for pointer in ["/uniqueItems", "/maxItems"] {
            assert!(
                findings.iter().any(|own| own.pointer == pointer && own.message.contains("never sees")),
                "{id} {pointer}"
            );
        }
    }
    assert!(!rules(&crate::convert(&crate::with_value(schema), "llama-cpp")).contains(&"constraint-lost"));
}

#[test]
fn a_name_is_held_to_the_rules_for_responses() {
    let name = "n".repeat(65);
    let request = json!({"tools": [{"name": name, "parameters": person()}], "response_format": {"name": name, "schema": person()}});
    let sent = exported(&catalog(&request), "openai-responses");
    assert_eq!(sent["tools"][0]["name"], name);
    assert_eq!(sent["text"]["format"]["name"].as_str().unwrap().len(), 64);
}

#[test]
fn a_users_profile_inherits_the_form_and_brings_its_own_rules() {
    let profile = "format = 1\nid = \"mine\"\nextends = \"anthropic\"\n[keywords]\ndefault = \"refused\"";
    let target = Targets::default().add("mine.toml", profile).unwrap();
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer", "minimum": 1, "default": 2}}});
    let sent = Converter::new(&response(&schema), &target).convert(0).unwrap().declaration().unwrap();
    let number = &sent["output_config"]["format"]["schema"]["properties"]["n"];
    assert_eq!((number.get("minimum"), number.get("default")), (None, None));

    let mistake = Targets::default().add("mine.toml", &format!("{profile}\n[response]\nwire = '{{}}'")).unwrap_err();
    assert!(mistake.cause.contains("$schema"), "{mistake}");
}

#[test]
fn a_broken_envelope_is_refused_only_by_an_api_that_has_it() {
    let as_is = |request: &Value, id| converter(&catalog(request), id).convert(0).unwrap().as_is();
    for held in [person(), json!({"schema": person()})] {
        let request = json!({"response_format": {"type": "json_schema", "json_schema": held}});
        assert_eq!(
            ["openai", "openai-responses", "anthropic"].map(|id| as_is(&request, id)),
            [AsIs::Refused, AsIs::Accepted, AsIs::Accepted]
        );
    }
    assert_eq!(
        as_is(&json!({"text": {"format": {"type": "json_schema", "schema": person()}}}), "openai-responses"),
        AsIs::Refused
    );
    assert_eq!(
        as_is(&json!({"output_config": {"format": {"type": "json_schema", "schema": person()}}}), "openai"),
        AsIs::Accepted
    );
}

#[test]
fn asking_for_strict_mode_brings_its_rules_and_their_advice() {
    let open = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    let request = catalog(&json!({"response_format": {"name": "n", "strict": true, "schema": open}}));
    for id in ["openai", "groq"] {
        let conversion = converter(&request, id).convert(0).unwrap();
        assert_eq!(rules(&conversion), ["object-closed", "optional-as-null"], "{id}");
        assert!(
            conversion.findings().iter().all(|finding| Advice::for_finding(&conversion, finding).is_some()),
            "{id}"
        );
    }
}

#[test]
fn a_grammar_gets_null_in_a_spelling_that_it_reads() {
    for id in ["llama-cpp", "ollama", "vllm"] {
        let schema = json!({"type": "object", "properties": {"a": {"type": "string", "nullable": true}}});
        assert_eq!(on(id, schema).schema().unwrap()["properties"]["a"], json!({"type": ["string", "null"]}), "{id}");
    }
}

#[test]
fn a_recursive_root_is_not_told_to_end_where_the_target_takes_recursion() {
    let node = json!({"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/Node"}}}});
    let conversion = on("openai", json!({"$defs": {"Node": node}, "$ref": "#/$defs/Node"}));
    assert_eq!(Advice::for_finding(&conversion, &conversion.findings()[0]).unwrap().id, "root-reference");
}

#[test]
fn an_answer_of_any_object_is_not_closed_to_the_empty_one() {
    let on = |schema: Value, target| {
        Converter::new(&crate::response(&schema), &Target::named(target).unwrap()).convert(0).unwrap()
    };
    for target in ["anthropic", "openai-strict"] {
        assert!(crate::rules(&on(json!({"type": "object"}), target)).contains(&"free-form"), "{target}");
        let empty = json!({"type": "object", "properties": {}, "additionalProperties": false});
        assert_eq!(on(empty, target).verdict(), Verdict::Exact, "{target}");
    }
    let by_pattern =
        on(json!({"patternProperties": {"^a": {"type": "string"}}, "additionalProperties": false}), "anthropic");
    assert_eq!(
        (by_pattern.verdict(), by_pattern.try_call(&json!({"a": "b"})).fits_declaration),
        (Verdict::Looser, Some(true))
    );
}
