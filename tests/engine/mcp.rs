//! The target `mcp`: what its clients can list, and output schemas.

use serde_json::{Value, json};
use toolprism::locate::locate;
use toolprism::{AsIs, Catalog, Conversion, Converter, Effect, Target, Targets, Verdict};

use crate::{catalog, convert, rules, with_value};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

fn listed(tool: &Value, target: &str) -> Conversion {
    Converter::new(&catalog(&json!({"tools": [tool]})), &Target::named(target).unwrap()).convert(0).unwrap()
}

fn returning(output: &Value) -> Value {
    json!({"name": "tool", "inputSchema": {"type": "object"}, "outputSchema": output})
}

fn holding(value: Value) -> Value {
    json!({"type": "object", "properties": {"v": value}})
}

fn in_draft_7(mut schema: Value) -> Value {
    schema["$schema"] = json!(DRAFT_7);
    schema
}

fn output_schemas() -> Vec<Value> {
    let object = holding(json!({"type": "string"}));
    let pair = json!({"type": "array", "items": [{"type": "string"}, {"type": "integer"}], "additionalItems": false});
    vec![
        object.clone(),
        json!({"type": "array"}),
        json!({"type": ["object", "null"]}),
        json!({"properties": {"v": {"type": "string"}}}),
        json!({"$ref": "#/$defs/A", "$defs": {"A": object}}),
        json!({"anyOf": [object, {"type": "object", "required": ["w"]}]}),
        json!({"anyOf": [object, {"type": "string"}]}),
        holding(json!(true)),
        holding(json!(false)),
        holding(holding(json!(true))),
        holding(holding(json!("string"))),
        holding(json!({"$ref": "#/$defs/Missing"})),
        json!({"type": "object", "$defs": {"Unused": {"$ref": "#/$defs/Missing"}}}),
        json!({"type": "object", "$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/A"}}}),
        holding(json!({"type": "string", "pattern": "^a\\-b"})),
        holding(json!({"type": "string", "pattern": "^[a\\-b]"})),
        holding(json!({"not": {"type": "string", "pattern": "(?i:a)"}})),
        holding(json!({"type": "string", "required": true})),
        holding(json!({"type": "float", "id": "v"})),
        holding(json!({"enum": ["a"], "nullable": true})),
        holding(json!({"type": "string", "nullable": true, "description": null})),
        in_draft_7(object.clone()),
        in_draft_7(holding(pair.clone())),
        in_draft_7(holding(json!({"not": pair}))),
        in_draft_7(json!({"type": "object", "unevaluatedProperties": false})),
        in_draft_7(json!({
            "type": "object",
            "properties": {"v": {"$ref": "#/definitions/A", "minLength": 3}},
            "definitions": {"A": {"type": "string"}},
        })),
    ]
}

#[test]
fn output_schemas_have_findings_of_their_own_and_leave_the_verdict_alone() {
    let mut lines = Vec::new();
    for output in output_schemas() {
        let conversion = listed(&returning(&output), "mcp");
        assert_eq!(conversion.verdict(), Verdict::Exact, "{output}");
        let declaration = conversion.declaration().unwrap();
        lines.push(format!("\n{output}\n{}: {}", conversion.as_is(), declaration["outputSchema"]));
        for finding in conversion.findings() {
            assert_eq!((finding.pointer.as_str(), finding.effect), ("", Effect::None));
            assert!(output.pointer(finding.output_pointer.as_ref().unwrap()).is_some());
            lines.push(format!("- {} at {}: {}", finding.rule.id, finding.place(), finding.message));
        }
        let again = listed(&declaration, "mcp");
        assert_eq!((again.as_is(), again.declaration()), (AsIs::Accepted, Some(declaration)));
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_result_that_fitted_still_fits_in_either_draft() {
    let values = [json!(null), json!("a"), json!("abc"), json!(1), json!(["a", 1]), json!(["a", 1, 2]), json!({})];
    let results: Vec<_> = values.iter().flat_map(|value| [value.clone(), json!({"v": value})]).collect();
    let mut compared = 0;
    for output in output_schemas() {
        let declaration = listed(&returning(&output), "mcp").declaration().unwrap();
        let Some(sent) = declaration.get("outputSchema") else { continue };
        let Ok(before) = jsonschema::validator_for(&output) else { continue };
        for after in [jsonschema::draft202012::new(sent).unwrap(), jsonschema::draft7::new(sent).unwrap()] {
            for result in results.iter().filter(|result| before.is_valid(result)) {
                assert!(after.is_valid(result), "{result} fits {output} but not {sent}");
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn only_the_top_of_an_input_schema_is_refused() {
    for (schema, as_is) in [
        (with_value(json!(true)), AsIs::Refused),
        (with_value(json!(null)), AsIs::Refused),
        (json!({"type": "object", "properties": null}), AsIs::Refused),
        (json!({"type": "OBJECT"}), AsIs::Refused),
        (with_value(with_value(json!(true))), AsIs::Accepted),
        (with_value(json!({"type": "object", "properties": null})), AsIs::AtRisk),
        (with_value(json!({"type": "STRING"})), AsIs::AtRisk),
    ] {
        assert_eq!(convert(&schema, "mcp").as_is(), as_is, "{schema}");
    }
}

#[test]
fn a_tool_keeps_its_fields_and_valid_headers_also_in_an_intersection() {
    let tool = json!({
        "name": "tool",
        "title": "Tool",
        "inputSchema": {"type": "object", "properties": {
            "my region": {"type": "string", "x-mcp-header": "Region"},
            "again": {"type": "string", "x-mcp-header": "region"},
            "ratio": {"type": "number", "x-mcp-header": "Ratio"},
        }},
        "outputSchema": holding(json!({"const": 1})),
        "annotations": {"readOnlyHint": true},
        "_meta": {"a": null},
        "vendor": [1],
    });
    for target in ["mcp", "mcp+anthropic", "mcp+gemini+anthropic+openai"] {
        let conversion = listed(&tool, target);
        let declaration = conversion.declaration().unwrap();
        for key in ["title", "outputSchema", "annotations", "_meta", "vendor"] {
            assert_eq!(declaration[key], tool[key], "{key} on {target}");
        }
        let properties = declaration["inputSchema"]["properties"].as_object().unwrap();
        let headers: Vec<_> = properties.values().filter_map(|property| property.get("x-mcp-header")).collect();
        assert_eq!(headers, ["Region"], "{target}");
        assert_eq!(conversion.schema().unwrap(), declaration["inputSchema"]);
    }
    assert_eq!(rules(&listed(&returning(&json!({"type": "array"})), "mcp+gemini")).last(), Some(&"output-left-out"));
}

#[test]
fn only_the_malformed_part_of_a_field_goes() {
    let mut tool = json!({"name": "t", "inputSchema": {"type": "object"}, "annotations": {"title": "T"}});
    let mended = tool.clone();
    tool["annotations"]["readOnlyHint"] = json!("yes");
    tool["title"] = Value::Null;
    let conversion = listed(&tool, "mcp");
    assert_eq!((conversion.as_is(), conversion.declaration()), (AsIs::Refused, Some(mended)));
    assert_eq!(rules(&conversion), ["field-malformed"; 2]);
}

#[test]
fn only_the_tools_of_an_mcp_list_are_mcps() {
    let tool = json!({"name": "a", "inputSchema": {"type": "object"}});
    let are_mcp = |document| catalog(&document).tools().iter().map(|tool| tool.is_mcp()).collect::<Vec<_>>();
    assert_eq!(are_mcp(json!({"result": {"tools": [tool, {"name": "b"}]}})), [true, true]);
    assert_eq!(are_mcp(json!([tool])), [true]);
    assert_eq!(are_mcp(json!({"mcpTools": [tool]})), [false]);
    assert_eq!(are_mcp(json!({"tools": [{"name": "a", "input_schema": {}}, {"name": "b"}]})), [false, false]);
}

const FAULTY: &str = r##"{"tools": [
{"name": "both", "inputSchema": {"properties": {"data": true}},
 "outputSchema": {"type": "object", "properties": {"other": true,
   "data": true}}},
{"name": "ids", "inputSchema": {"type": "object"}, "outputSchema": {"type": "array"}},
{"name": "old", "inputSchema": {"type": "object"},
 "outputSchema": {"type": "object", "$schema": "http://json-schema.org/draft-07/schema#"}},
{"name": "lost", "inputSchema": {"type": "object"}, "outputSchema": {"type": "object", "properties": {
   "a": {"$ref": "#/$defs/First"},
   "b": {"$ref": "#/$defs/Second"}}}},
{"name": "bare"},
{"name": "cut", "inputSchema": {"type": "object", "properties": {"c": {"$ref": "#/$defs/Third"}}}, "outputSchema": {}}]}"##;

#[test]
fn the_clients_errors_are_located() {
    let catalog = Catalog::from_bytes("tools.json", FAULTY.as_bytes()).unwrap();
    let issue = |path: Value| format!("{:#}", json!([{"code": "custom", "path": path, "message": "Invalid input"}]));
    let dialect = format!(
        "Tool 'old' has an invalid outputSchema: JSON Schema declares an unsupported dialect \
         (\"$schema\": \"{DRAFT_7}\"). The default validator supports JSON Schema 2020-12 only"
    );
    let python = |rest: &str| format!("1 validation error for ListToolsResult\ntools.{rest}");
    let second = "outputSchema/properties/b/$ref";
    for (error, tool, place, line) in [
        (dialect, "old", "outputSchema/$schema", 7),
        (issue(json!(["tools", 1, "outputSchema", "type"])), "ids", "outputSchema/type", 5),
        (issue(json!(["tools", 0, "outputSchema", "properties", "data"])), "both", "outputSchema/properties/data", 4),
        (issue(json!(["tools", 0, "inputSchema", "properties", "data"])), "both", "/properties/data", 2),
        (issue(json!(["tools", 0, "inputSchema", "type"])), "both", "", 2),
        (issue(json!(["tools", 4, "inputSchema"])), "bare", "", 11),
        (python("0.inputSchema.type\n  Field required [type=missing]"), "both", "", 2),
        (python("1.outputSchema.type\n  Input should be 'object'"), "ids", "outputSchema/type", 5),
        (python("4.inputSchema\n  Field required [type=missing]"), "bare", "", 11),
        ("can't resolve reference #/$defs/Second from id #".into(), "lost", second, 10),
        ("can't resolve reference #/$defs/Third from id #".into(), "cut", "/properties/c/$ref", 12),
        ("Invalid schema for tool lost: PointerToNowhere: '/$defs/Second' does not exist".into(), "lost", second, 10),
    ] {
        let located = locate(&catalog, &error, &Targets::default());
        let best = located.matches.first().unwrap_or_else(|| panic!("nothing for {error}"));
        assert_eq!((best.tool.as_str(), best.place().as_str(), best.line), (tool, place, line), "{error}");
        assert_eq!((best.target.as_str(), best.rule.is_some()), ("mcp", true), "{error}");
    }
}
