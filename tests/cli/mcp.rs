//! MCP lists in `check`, its reports and `diff`.

use serde_json::json;

use crate::Scratch;

const LIST: &str = r#"{"tools": [{
  "name": "get", "description": "Gets.",
  "inputSchema": {"type": "object", "properties": {"data": {"type": "string"}}},
  "outputSchema": {"type": "object", "properties": {
    "data": true}}
}]}"#;

#[test]
fn a_bare_check_fails_on_mcp_only_for_the_tools_of_an_mcp_list() {
    let scratch = Scratch::new();
    scratch.write("list.json", LIST);
    scratch.write("sound.json", &LIST.replace("true", "{}"));
    let function = json!({"name": "chat", "parameters": {"type": "object", "properties": {"any": true}}});
    scratch.write("chat.json", &json!({"tools": [{"type": "function", "function": function}]}).to_string());
    let fails_on_mcp = |arguments: &str| {
        let report = scratch.run(&format!("check {arguments} --format json")).json();
        report["failed_on"].as_array().unwrap().contains(&json!("mcp"))
    };
    assert_eq!((scratch.run("check list.json").code, scratch.run("check sound.json").code), (1, 0));
    assert!(fails_on_mcp("list.json") && fails_on_mcp("chat.json --to mcp"));
    assert!(!fails_on_mcp("chat.json") && !fails_on_mcp("chat.json sound.json"));
    assert!(!scratch.run("check chat.json").out.contains("mcp"));
}

#[test]
fn every_view_tells_a_place_in_the_output_schema_from_one_in_the_input_schema() {
    let scratch = Scratch::new();
    scratch.write("list.json", LIST);
    let check = |format: &str| scratch.run(&format!("check list.json --to mcp --format {format}"));
    for format in ["text", "html", "markdown"] {
        assert!(check(format).out.replace('\\', "").contains("outputSchema.data"), "{format}");
    }
    let finding = &check("json").json()["tools"][0]["targets"]["mcp"]["findings"][0];
    let result = &check("sarif").json()["runs"][0]["results"][0];
    for place in [finding, &result["properties"]] {
        assert_eq!((&place["pointer"], &place["output_pointer"]), (&json!(""), &json!("/properties/data")));
    }
    assert_eq!(finding["line"], 5);
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 5);

    scratch.write("lost.json", &LIST.replace("true", r##"{"$ref": "#/$defs/Data"}"##));
    let trees = ["list", "lost"].map(|name| scratch.run(&format!("diff {name}.json --to mcp")).out);
    insta::assert_snapshot!(trees.join("\n"));
}

#[test]
fn convert_says_that_it_left_out_an_output_schema() {
    let scratch = Scratch::new();
    let listing = |output| json!({"name": "ids", "inputSchema": {"type": "object"}, "outputSchema": {"type": output}});
    for (output, is_lost) in [("array", true), ("object", false)] {
        scratch.write("list.json", &json!({"tools": [listing(output)]}).to_string());
        let run = scratch.run("convert list.json --to mcp");
        assert_eq!((run.code, run.out.contains("outputSchema")), (0, !is_lost));
        assert_eq!(run.err.contains("1 tool (ids) sent without an output schema"), is_lost, "{}", run.err);
    }
}

#[test]
fn convert_says_what_else_its_verdict_does_not_show() {
    let scratch = Scratch::new();
    let schema =
        json!({"type": "object", "properties": {"id": {"type": "integer", "enum": [1_234_567_890_123_456_789_u64]}}});
    let tool = json!({"name": "drop", "inputSchema": schema, "annotations": {"destructiveHint": "true"}});
    scratch.write("list.json", &json!({"tools": [tool]}).to_string());
    let said = scratch.run("convert list.json --to claude-code").err;
    assert!(said.contains("1 tool (drop) sent without a malformed field"), "{said}");
    assert!(said.contains("1 tool (drop) sent with a part that a client still damages"), "{said}");
}

#[test]
fn an_output_schema_gets_its_own_advice_and_no_line_twice() {
    let scratch = Scratch::new();
    let pair = json!({"type": "array", "items": [{"type": "string"}], "additionalItems": false});
    let output = json!({"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": {"any": true, "pair": pair}});
    let tool = json!({"name": "get", "inputSchema": {"type": "object"}, "outputSchema": output});
    scratch.write("list.json", &json!({"tools": [tool]}).to_string());
    let report = scratch.run("check list.json --to mcp").out;
    assert!(report.contains("Write `{}` in place of `true`"), "{report}");
    assert_eq!(report.matches("may not take a list as `items`").count(), 1, "{report}");
}
