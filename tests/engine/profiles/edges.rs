//! Where each provider's rules begin and end. What llama.cpp, xgrammar and Moonshot's validator say was found by running them.

use serde_json::{Value, json};
use toolprism::AsIs::{self, Accepted, AtRisk, Refused};
use toolprism::Verdict::{self, Exact, Looser};
use toolprism::{Converter, ExportOptions, Target, Targets};

use crate::{catalog, convert, rules, tool, with_value};

/// Asserts what `target` makes of one argument, and gives that argument as it is sent.
#[track_caller]
fn sent(target: &str, argument: Value, as_is: AsIs, verdict: Verdict) -> Value {
    sent_whole(target, &with_value(argument), as_is, verdict)["properties"]["value"].take()
}

#[track_caller]
fn sent_whole(target: &str, schema: &Value, as_is: AsIs, verdict: Verdict) -> Value {
    let conversion = convert(schema, target);
    assert_eq!((conversion.as_is(), conversion.verdict()), (as_is, verdict), "{schema}: {:?}", rules(&conversion));
    conversion.schema().unwrap()
}

#[track_caller]
fn stays(target: &str, argument: Value, as_is: AsIs) {
    assert_eq!(sent(target, argument.clone(), as_is, Exact), argument);
}

fn with_definitions(argument: Value, definitions: Value) -> Value {
    let mut schema = with_value(argument);
    schema["$defs"] = definitions;
    schema
}

fn pattern(text: &str) -> Value {
    json!({"type": "string", "pattern": text})
}

#[test]
fn llama_cpp_gets_tuples_that_its_grammar_keeps() {
    let positions = json!([{"type": "string"}, {"type": "integer"}]);
    let closed = json!({"type": "array", "prefixItems": positions, "items": false});
    assert_eq!(
        sent("llama-cpp", closed, Refused, Exact),
        json!({"type": "array", "prefixItems": positions, "maxItems": 2})
    );
    let with_tail = json!({"type": "array", "prefixItems": positions, "items": {"type": "string"}});
    assert_eq!(sent("llama-cpp", with_tail, Refused, Looser)["items"], json!({"anyOf": positions}));
}

#[test]
fn llama_cpp_gets_references_that_it_can_follow() {
    let tree = json!({"type": "object", "properties": {"child": {"$ref": "#"}}});
    let moved = sent_whole("llama-cpp", &tree, Refused, Exact);
    assert_eq!(moved["$defs"]["Shared"]["properties"]["child"], json!({"$ref": "#/$defs/Shared"}));

    let text = json!({"type": "string", "$anchor": "text"});
    for (reference, name) in
        [("#/$defs/a~1b", "a/b"), ("#/$defs/a%20b", "a b"), ("#text", "a b"), ("#/$defs/a%5Fb", "a_b")]
    {
        let schema = with_definitions(json!({"$ref": reference}), json!({name: text}));
        let plain = sent_whole("llama-cpp", &schema, Refused, Exact);
        assert_eq!(plain["properties"]["value"]["$ref"], "#/$defs/a_b");
        assert_eq!(plain["$defs"]["a_b"]["type"], "string");
    }
    let unescaped = with_definitions(json!({"$ref": "#/$defs/Page[User]"}), json!({"Page[User]": {"type": "string"}}));
    assert_eq!(sent_whole("llama-cpp", &unescaped, Accepted, Exact), unescaped);
}

#[test]
fn what_only_an_older_llama_cpp_refuses_is_at_risk_and_stays() {
    for argument in [pattern(r"^\d{4}$"), pattern("abc"), json!({"type": "string", "maxLength": 5000})] {
        stays("llama-cpp", argument, AtRisk);
    }
    sent("llama-cpp", json!({"type": "string", "minLength": 2001}), Refused, Looser);
    sent("llama-cpp", json!({"type": "string", "maxLength": 1_u64 << 31}), Refused, Looser);
}

#[test]
fn llama_cpp_keeps_the_properties_beside_a_union() {
    let either = json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}},
        "anyOf": [{"required": ["a"]}, {"required": ["b"]}]});
    assert_eq!(sent_whole("llama-cpp", &either, Refused, Looser)["properties"], either["properties"]);
    assert_eq!(sent("llama-cpp", either.clone(), Refused, Exact)["anyOf"][1]["properties"], either["properties"]);
}

#[test]
fn grammars_get_bounds_that_they_can_compile() {
    for target in ["llama-cpp", "vllm"] {
        stays(target, json!({"type": "integer", "minimum": i64::MIN, "maximum": i64::MAX}), Accepted);
        stays(target, json!({"type": "number", "minimum": 1, "maximum": 1}), Accepted);
        sent(target, json!({"type": "integer", "maximum": u64::MAX}), Refused, Looser);
        sent(target, json!({"type": "integer", "exclusiveMinimum": 1, "exclusiveMaximum": 2}), Refused, Looser);
        sent(target, json!({"type": "string", "minLength": 3, "maxLength": 2}), Refused, Looser);
        assert_eq!(
            sent(target, json!({"type": "string", "maxLength": 5.0}), Refused, Exact)["maxLength"].to_string(),
            "5"
        );
    }
    let fractions = json!({"type": "integer", "exclusiveMinimum": 0.5, "minimum": -3.5, "maximum": 9.5});
    assert_eq!(sent("vllm", fractions, Refused, Exact), json!({"type": "integer", "minimum": 1, "maximum": 9}));
    sent("vllm", json!({"type": "object", "minProperties": 1}), Refused, Looser);
}

#[test]
fn vllm_minds_false_and_lookbehind_but_not_true_or_lookahead() {
    for argument in [json!(true), json!({"type": "array", "items": false}), pattern("^(?!a)b$")] {
        stays("vllm", argument, Accepted);
    }
    let branches = json!({"anyOf": [{"type": "string"}, false]});
    assert_eq!(sent("vllm", branches, Refused, Exact), json!({"anyOf": [{"type": "string"}]}));
    for text in ["(?<=a)b", r"\bword", r"^\p{L}$", r"^(a)\1$", "(a"] {
        sent("vllm", pattern(text), Refused, Looser);
    }
}

#[test]
fn moonshot_takes_a_list_of_types_only_alone_or_with_an_enum_of_strings() {
    stays("moonshot", json!({"type": ["string", "integer"], "description": "Either"}), Accepted);
    stays("moonshot", json!({"type": ["string", "null"], "enum": ["a", null]}), Accepted);
    let only_null = json!({"type": "null"});
    assert_eq!(
        sent("moonshot", json!({"type": ["integer", "null"], "enum": [1, null]}), Refused, Exact),
        json!({"anyOf": [{"type": "integer", "enum": [1]}, only_null]})
    );
    assert_eq!(
        sent("moonshot", json!({"type": "string", "minLength": 1, "nullable": true}), Refused, Exact),
        json!({"anyOf": [{"type": "string", "minLength": 1}, only_null]})
    );
}

#[test]
fn moonshot_refuses_null_in_an_enum_of_strings_whatever_nullable_says() {
    let conversion = convert(&with_value(json!({"type": "string", "enum": ["a", null], "nullable": true})), "moonshot");
    let findings = conversion.findings();
    assert!(findings.iter().any(|finding| finding.pointer == "/properties/value/enum" && finding.as_is == Refused));
    assert_eq!(
        conversion.schema().unwrap()["properties"]["value"],
        json!({"type": ["string", "null"], "enum": ["a", null]})
    );
}

#[test]
fn moonshot_gets_each_default_once_and_each_required_name_declared() {
    let text = json!({"Text": {"type": "string", "default": "a"}});
    let twice = with_definitions(json!({"$ref": "#/$defs/Text", "default": "b"}), text);
    assert_eq!(
        sent_whole("moonshot", &twice, Refused, Exact)["properties"]["value"],
        json!({"$ref": "#/$defs/Text", "description": r#"{default: "b"}"#})
    );
    assert_eq!(sent("moonshot", json!({"required": ["a"]}), Refused, Exact)["properties"], json!({"a": {}}));
    stays("moonshot", json!({"type": "object", "not": {"required": ["a"]}}), Accepted);
}

#[test]
fn moonshot_counts_each_enum_by_itself() {
    let of = |count: u32| json!({"type": "integer", "enum": Vec::from_iter(0..count)});
    stays("moonshot", json!({"anyOf": [of(1000), of(999)]}), Accepted);
    sent("moonshot", of(1001), Refused, Looser);
}

#[test]
fn a_nested_property_that_moonshot_bars_can_still_be_sent() {
    let field = json!({"type": "object", "properties": {"label": {"type": "string"}, "required": {"type": "boolean"}},
        "required": ["label", "required"], "additionalProperties": false});
    let conversion = convert(&with_value(field), "moonshot");
    assert_eq!((conversion.as_is(), conversion.verdict()), (Refused, Looser));
    let declared = &conversion.schema().unwrap()["properties"]["value"];
    assert_eq!(
        (&declared["properties"], &declared["required"]),
        (&json!({"label": {"type": "string"}}), &json!(["label"]))
    );
    let trial = conversion.try_call(&json!({"value": {"label": "a", "required": true}}));
    assert_eq!((trial.fits_declaration, trial.fits_tool), (Some(true), Some(true)));
}

#[test]
fn strict_claude_takes_only_a_plain_all_of() {
    let closed = |argument| {
        let mut schema = with_definitions(argument, json!({"Text": {"type": "string"}}));
        schema["additionalProperties"] = json!(false);
        schema
    };
    let (reference, dated) = (json!({"$ref": "#/$defs/Text"}), json!({"type": "string", "format": "date"}));
    for target in ["anthropic-strict", "bedrock-strict"] {
        for members in [json!([reference]), json!([dated, pattern("^2")])] {
            let schema = closed(json!({"allOf": members}));
            assert_eq!(sent_whole(target, &schema, Accepted, Exact), schema);
        }
        for argument in [json!({"allOf": [reference, dated]}), json!({"type": "string", "allOf": [dated]})] {
            assert_eq!(sent_whole(target, &closed(argument), Refused, Exact)["properties"]["value"], dated);
        }
        sent_whole(target, &closed(json!({"allOf": [pattern("a"), pattern("b")]})), AtRisk, Looser);
    }
}

#[test]
fn ollama_keeps_whatever_is_inside_items_and_definitions() {
    let item = json!({"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}, "additionalProperties": false});
    stays("ollama", json!({"type": "array", "items": item}), Accepted);
    sent("ollama", item.clone(), Refused, Looser);

    let reference = json!({"$ref": "#/$defs/Item"});
    let listed = with_definitions(json!({"type": "array", "items": reference}), json!({"Item": item}));
    assert_eq!(sent_whole("ollama", &listed, Accepted, Exact), listed);
    let direct = sent_whole("ollama", &with_definitions(reference, json!({"Item": item})), Refused, Looser);
    assert_eq!((direct.get("$defs"), &direct["properties"]["value"]["type"]), (None, &json!("object")));
}

#[test]
fn what_is_spared_inside_items_is_not_for_an_heir_or_a_partner_that_bars_it() {
    let schema = with_value(json!({"type": "array", "items": {"type": "integer", "multipleOf": 5}}));
    let heir = "format = 1\nid = 'mine'\nextends = 'ollama'\n[keywords]\nmultipleOf = 'refused'";
    for target in [Targets::default().add("mine.toml", heir).unwrap(), Target::named("ollama+kiro").unwrap()] {
        assert_eq!(Converter::new(&tool(&schema), &target).convert(0).unwrap().verdict(), Looser);
    }
    sent_whole("ollama+openai", &schema, Accepted, Exact);
}

#[test]
fn the_middle_of_a_definition_is_spared_too_when_a_condition_refers_to_it() {
    let profile = "format = 1\nid = 'mine'\nextends = 'anthropic'\n[keywords]\nminimum = 'dropped outside items'";
    let target = Targets::default().add("mine.toml", profile).unwrap();
    let definitions = json!({"Pair": {"properties": {"first": {"minimum": 1}}}});
    let schema = with_definitions(json!({"not": {"$ref": "#/$defs/Pair/properties/first"}}), definitions);
    let conversion = Converter::new(&tool(&schema), &target).convert(0).unwrap();
    assert_eq!((conversion.as_is(), conversion.schema()), (Accepted, Some(schema)));
}

#[test]
fn what_ollama_would_drop_from_the_root_joins_the_tools_description() {
    let schema = json!({"type": "object", "properties": {"a": {"type": "string"}}, "minProperties": 1});
    let declaration = convert(&schema, "ollama").declaration().unwrap();
    assert_eq!(declaration["function"]["description"], "A tool.\n\n{minProperties: 1}");
}

#[test]
fn openai_takes_a_lookbehind_of_one_width_and_250_long_values() {
    stays("openai", pattern("(?<=a|b)x"), Accepted);
    sent("openai", pattern("(?<=a|bc)x"), Refused, Looser);
    for (count, as_is, verdict) in [(250, Accepted, Exact), (251, Refused, Looser)] {
        let values: Vec<_> = (0..count).map(|number| format!("{number:070}")).collect();
        let mut schema = with_value(json!({"type": "string", "enum": values}));
        schema["additionalProperties"] = json!(false);
        sent_whole("openai-strict", &schema, as_is, verdict);
    }
}

#[test]
fn cerebras_gets_a_union_at_the_root_as_one_closed_object() {
    let branch = |name: &str| json!({"type": "object", "properties": {name: {"type": "string"}}, "required": [name]});
    let conversion = convert(&json!({"type": "object", "anyOf": [branch("id"), branch("name")]}), "cerebras");
    for call in [json!({"id": "a"}), json!({"name": "b"})] {
        assert_eq!(conversion.try_call(&call).fits_declaration, Some(true), "{call}");
    }
}

#[test]
fn a_nul_is_respelled_only_where_it_is_one() {
    assert_eq!(sent("deepseek", pattern(r"^\\0[^\0]$"), Refused, Exact), pattern(r"^\\0[^\x00]$"));
    sent("deepseek", pattern(r"^\012$"), Refused, Looser);
    assert_eq!(sent("deepseek+xai", pattern(r"^\0"), Refused, Exact), pattern(r"^\x00[\s\S]*$"));
}

#[test]
fn a_keyword_among_the_properties_is_no_argument_unless_it_is_used_as_one() {
    let names = |schema: Value, verdict| {
        let declared = sent_whole("openai", &schema, Refused, verdict);
        declared["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    let wall = json!({"type": "string"});
    assert_eq!(names(json!({"type": "object", "properties": {"wall": wall, "type": "object"}}), Exact), "wall");
    assert_eq!(names(json!({"type": "object", "properties": {"wall": wall, "required": ["wall"]}}), Looser), "wall");
    assert_eq!(
        names(json!({"type": "object", "properties": {"wall": "string", "type": "object"}}), Exact),
        "wall type"
    );
    assert_eq!(names(json!({"type": "object", "properties": {"type": "object"}, "required": ["type"]}), Exact), "type");
}

#[test]
fn an_interactions_request_is_written_back_flat_with_its_own_fields() {
    let function = json!({"type": "function", "name": "find", "description": "Finds.",
        "parameters": with_value(json!({"type": "string", "minLength": 1})), "short_description": "Finds", "defer_loading": true});
    let request = catalog(&json!({"model": "gemini", "input": "Hello", "tools": [function]}));
    let converter = Converter::new(&request, &Target::named("gemini-interactions").unwrap());
    let export: Value = serde_json::from_slice(&converter.export(&ExportOptions::default()).unwrap().json).unwrap();
    assert_eq!(export, json!({"tools": [function]}));
    assert_eq!(rules(&converter.convert(0).unwrap()), ["not-enforced"]);
}

#[test]
fn a_grammar_compiler_gets_nothing_that_it_cannot_compile() {
    let pair = json!([{"type": "string"}, {"type": "integer"}]);
    let arguments = [
        pattern("^[]$"),
        pattern("^a{,3}$"),
        pattern("^a{$"),
        json!({"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], "maxProperties": 0}),
        json!({"type": "integer", "multipleOf": 5, "minimum": 1, "maximum": 4}),
        json!({"type": "array", "prefixItems": pair, "minItems": 3, "items": false}),
        json!({"type": "array", "prefixItems": pair, "maxItems": 1}),
        json!({"type": "array", "prefixItems": [{"type": "string"}, true]}),
        json!({"type": "object", "propertyNames": {"type": "integer"}}),
    ];
    for argument in arguments {
        sent("vllm", argument, Refused, Looser);
    }
    stays("vllm", pattern(r"^[^]]a{2,3}\{$"), Accepted);
    assert!(sent("llama-cpp", pattern("^a{2001}$"), AtRisk, Looser).get("pattern").is_none());
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

#[test]
fn moonshot_gets_no_definition_that_holds_a_slash_in_a_key() {
    let body = json!({"type": "object", "properties": {"application/json": {"type": "string"}}});
    let used = with_definitions(reference("Body"), json!({"Body": body}));
    assert_eq!(sent_whole("moonshot", &used, Refused, Exact), with_value(body.clone()));
    let unused = with_definitions(json!({"type": "string"}), json!({"Body": body}));
    assert_eq!(sent_whole("moonshot", &unused, Refused, Exact), with_value(json!({"type": "string"})));
    stays("moonshot", body, Accepted);
}

#[test]
fn moonshot_gets_no_default_beside_a_reference_to_branches_that_have_one() {
    let either = json!({"oneOf": [{"type": "string", "default": "a"}, {"type": "integer"}]});
    let schema = with_definitions(json!({"$ref": "#/$defs/Either", "default": 1}), json!({"Either": either}));
    assert_eq!(
        sent_whole("moonshot", &schema, Refused, Exact)["properties"]["value"],
        json!({"$ref": "#/$defs/Either", "description": "{default: 1}"})
    );
}

#[test]
fn a_default_that_only_merging_repeats_does_not_reach_moonshot() {
    let merged = json!({"allOf": [{"type": "string", "default": "a"}, {"minLength": 1}]});
    let either = json!({"anyOf": [merged, {"type": "integer"}]});
    let schema = with_definitions(json!({"$ref": "#/$defs/Either", "default": 1}), json!({"Either": either}));
    let sent = sent_whole("moonshot", &schema, Refused, Exact).to_string();
    assert_eq!(sent.matches(r#""default":"#).count(), 1, "{sent}");
}

#[test]
fn moonshot_gets_no_name_that_its_paths_cannot_hold() {
    for (name, new_name) in [("", "1"), ("Page{T}", "Page_T_")] {
        let schema = with_definitions(reference(name), json!({name: {"type": "string"}}));
        let renamed = with_definitions(reference(new_name), json!({new_name: {"type": "string"}}));
        assert_eq!(sent_whole("moonshot", &schema, Refused, Exact), renamed);
    }
    let templated = json!({"type": "object", "properties": {"{id}": with_value(json!({"type": "string"}))}});
    let conversion = convert(&templated, "moonshot");
    assert_eq!((conversion.as_is(), conversion.renamed_arguments()), (AtRisk, &[("{id}", "_id_")][..]));
}

#[test]
fn moonshot_gets_no_reference_that_it_takes_for_endless() {
    let any = json!({"description": "Any value"});
    let alone = with_definitions(reference("Any"), json!({"Any": any}));
    assert_eq!(sent_whole("moonshot", &alone, Refused, Exact), with_value(any));

    let mut lists = with_definitions(reference("List"), json!({"List": {"type": "array", "items": reference("List")}}));
    let conversion = convert(&lists, "moonshot");
    assert_eq!((conversion.as_is(), rules(&conversion)), (Refused, vec!["ref-recursive"]));
    assert_eq!(conversion.ways_out(), [(toolprism::WayOut::Unroll, Looser)]);
    // One required scalar is an end for the whole schema.
    lists["properties"]["name"] = json!({"type": "string"});
    lists["required"] = json!(["value", "name"]);
    assert_eq!(sent_whole("moonshot", &lists, Accepted, Exact), lists);
}

#[test]
fn moonshot_gets_references_and_definitions_only_where_it_expects_them() {
    let color = json!({"type": "string", "enum": ["red"]});
    let keyed_by = |names: &Value| json!({"type": "object", "propertyNames": names});
    let by_color = with_definitions(keyed_by(&reference("Color")), json!({"Color": color}));
    assert_eq!(sent_whole("moonshot", &by_color, Refused, Exact), with_value(keyed_by(&color)));
    assert_eq!(
        sent("moonshot", json!({"type": "object", "default": {"$ref": "a.json"}}), AtRisk, Exact),
        json!({"type": "object", "description": r#"{default: {"$ref":"a.json"}}"#})
    );
    assert_eq!(
        sent("moonshot", json!({"type": "string", "$defs": {"": {}}}), AtRisk, Exact),
        json!({"type": "string"})
    );
}

#[test]
fn antigravity_gets_no_ordering_of_names_that_do_not_exist() {
    let ordered = |names| json!({"type": "object", "properties": {"a": {"type": "string"}}, "propertyOrdering": names});
    stays("antigravity", ordered(json!(["a"])), Accepted);
    assert_eq!(sent("antigravity", ordered(json!(["a", "b"])), Refused, Exact).get("propertyOrdering"), None);
    stays("gemini", ordered(json!(["a", "b"])), Accepted);
}

#[test]
fn kiro_counts_a_description_in_bytes() {
    let described =
        |text: String| catalog(&json!({"name": "a", "description": text, "inputSchema": {"type": "object"}}));
    let kiro = Target::named("kiro").unwrap();
    let as_is = |text| Converter::new(&described(text), &kiro).convert(0).unwrap().as_is();
    assert_eq!((as_is("é".repeat(5002)), as_is("é".repeat(5003))), (Accepted, AtRisk));

    let cautious = toolprism::Options { cautious: true, ..Default::default() };
    let cut = Converter::with_options(&described("é".repeat(5003)), &kiro, &cautious).convert(0).unwrap();
    assert_eq!(cut.declaration().unwrap()["toolSpecification"]["description"], "é".repeat(5000) + "…");
}

#[test]
fn responses_gets_only_namespaces_that_it_takes() {
    let find = json!({"type": "function", "name": "find", "parameters": {"type": "object", "properties": {}}});
    let namespace =
        |name, description| json!({"type": "namespace", "name": name, "description": description, "tools": [find]});
    let tools = json!({"tools": [namespace("crm.v2", "Customers"), namespace("mail", ""), namespace("web", "Pages")]});
    for target in ["openai-responses", "openai-responses-strict"] {
        let converter = Converter::new(&catalog(&tools), &Target::named(target).unwrap());
        let export = converter.export(&ExportOptions::default()).unwrap();
        let request: Value = serde_json::from_slice(&export.json).unwrap();
        let field =
            |key: &str| request["tools"].as_array().unwrap().iter().map(|one| one[key].clone()).collect::<Value>();
        assert_eq!(field("name"), json!(["crm_v2__find", "mail", "web"]));
        assert_eq!(field("description"), json!([null, "mail", "Pages"]));
        let plan = export.restore_plan();
        let flattened = plan.tool("crm_v2__find").unwrap();
        assert_eq!((flattened.name.as_str(), flattened.namespace.as_deref()), ("find", Some("crm.v2")));
    }
    let converter = Converter::new(&catalog(&tools), &Target::named("openai-responses").unwrap());
    assert!(converter.conversions().map(|conversion| conversion.as_is()).eq([Refused, AtRisk, AtRisk]));
}
