//! One list for several providers and clients.

use serde_json::{Map, Value, json};
use toolprism::{AsIs, Catalog, Conversion, Converter, ExportOptions, Fate, Options, Target, Targets, Verdict};

use crate::{catalog, rules, tool, with_value};

fn list_for(ids: &[&str]) -> Target {
    Targets::default().portable(&ids.iter().map(|id| id.to_string()).collect::<Vec<_>>()).unwrap()
}

fn portable(schema: &Value, ids: &[&str]) -> Conversion {
    Converter::new(&tool(schema), &list_for(ids)).convert(0).unwrap()
}

fn referring(definition: Value, uses: usize) -> Value {
    let properties: Map<_, _> = (0..uses).map(|number| (format!("p{number}"), json!({"$ref": "#/$defs/A"}))).collect();
    json!({"type": "object", "properties": properties, "$defs": {"A": definition}})
}

#[test]
fn a_tool_keeps_its_own_fields() {
    let written = json!({
        "name": "get", "title": "Get", "description": "Gets.", "inputSchema": with_value(json!({"type": "string"})),
        "outputSchema": with_value(json!({"const": 1})), "annotations": {"readOnlyHint": true}, "_meta": {"a": 1}, "x-own": [],
    });
    let export = Converter::new(&catalog(&written), &list_for(&[])).export(&ExportOptions::default()).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&export.json).unwrap(), json!({"tools": [written]}));
}

#[test]
fn it_changes_no_more_than_its_members_need() {
    let schema = referring(json!({"type": "integer", "minimum": 1}), 1);
    let argument = |ids: &[&str]| portable(&schema, ids).schema().unwrap()["properties"]["p0"].clone();
    assert_eq!(portable(&schema, &["anthropic", "claude-code", "gemini-cli"]).schema(), Some(schema.clone()));
    assert_eq!(argument(&["gemini"]), json!({"type": "integer", "minimum": 1}));
    assert_eq!(argument(&["opencode:gemini"]), json!({"type": "integer", "minimum": 1, "description": "{minimum: 1}"}));
    assert_eq!(argument(&["codex"]), json!({"$ref": "#/$defs/A"}));
}

#[test]
fn a_finding_names_the_targets_that_made_it_necessary() {
    let findings = portable(&referring(json!({"type": "integer", "minimum": 1}), 1), &[]).findings();
    let needed_by = |rule: &str| findings.iter().find(|finding| finding.rule.id == rule).unwrap().needed_by.clone();
    assert_eq!(needed_by("ref-inlined"), ["gemini", "opencode:gemini", "litellm:gemini"]);
    assert_eq!(needed_by("said-twice"), ["codex", "opencode:gemini", "opencode:openai"]);
}

#[test]
fn null_and_numbers_are_said_in_plain_json_schema() {
    let argument = |schema| portable(&with_value(schema), &["gemini"]).schema().unwrap()["properties"]["value"].clone();
    assert_eq!(argument(json!({"type": ["string", "null"]})), json!({"anyOf": [{"type": "string"}, {"type": "null"}]}));
    let listed = argument(json!({"type": "integer", "enum": [1, 2, 3]}));
    assert_eq!(listed, json!({"type": "integer", "minimum": 1, "maximum": 3, "description": "{enum: [1,2,3]}"}));
}

#[test]
fn a_name_leaves_room_for_each_clients_prefix() {
    let name = "n".repeat(55);
    let tools = catalog(&json!({"name": name, "inputSchema": with_value(json!({"type": "string"}))}));
    let sent_as = |server: &str, ids: &[&str]| {
        let options = Options { server_name: Some(server.to_owned()), ..Options::default() };
        Converter::with_options(&tools, &list_for(ids), &options).convert(0).unwrap().name().to_owned()
    };
    assert_eq!(sent_as("srv", &[]), name);
    assert_eq!(format!("mcp_server_{}", sent_as("server", &[])).len(), 63);
    assert_eq!(sent_as("server", &["claude-code"]), name);
}

#[test]
fn references_stay_where_inlining_would_cost_more() {
    let fields: Map<_, _> = (0..12).map(|number| (format!("f{number}"), json!({"type": "string"}))).collect();
    let nested = json!({"type": "object", "properties": {"a": {"type": "object", "properties": {"b": {"type": "object", "properties": fields}}}}});
    let mut schema = referring(json!({"type": "array", "items": nested}), 1);
    schema["properties"] = json!({"all": {"$ref": "#/$defs/All"}});
    schema["$defs"]["All"] = json!({"type": "object", "properties": referring(json!({}), 20)["properties"]});
    let both = portable(&schema, &["codex", "opencode:gemini"]);
    assert_eq!(both.schema().as_ref(), Some(&schema));
    assert_eq!(rules(&both), ["smaller-loss", "still-lost"]);
    assert!(rules(&portable(&schema, &["opencode:gemini"])).contains(&"ref-inlined"));
}

#[test]
fn exporting_for_a_route_never_writes_its_damage() {
    let schema = referring(json!({"type": "integer"}), 1);
    let route = Target::named("opencode:gemini").unwrap();
    let export = Converter::new(&tool(&schema), &route).export(&ExportOptions::default()).unwrap();
    let listed = Catalog::from_bytes("list.json", &export.json).unwrap();
    let through = Converter::new(&listed, &route).convert(0).unwrap();
    assert_eq!(
        (through.fate(), through.verdict(), through.as_is()),
        (Some(Fate::Sent), Verdict::Exact, AsIs::Accepted)
    );
    assert_eq!(through.schema().unwrap()["properties"]["p0"], json!({"type": "integer"}));
}

#[test]
fn repeating_nested_maps_does_not_double_at_each_level() {
    let maps =
        (0..22).fold(json!({"type": "string"}), |inner, _| json!({"type": "object", "additionalProperties": inner}));
    let sent = portable(&with_value(maps), &["opencode:gemini"]).schema().unwrap();
    assert!(sent.to_string().len() < 10_000);
}

#[test]
fn a_tuple_keeps_the_type_of_its_items_through_a_client() {
    let date = json!({"type": "string"});
    let period = with_value(json!({"type": "array", "prefixItems": [date, date], "maxItems": 2}));
    for member in ["opencode:gemini", "codex"] {
        let conversion = portable(&period, &[member]);
        assert_eq!(
            (&conversion.schema().unwrap()["properties"]["value"]["items"], conversion.verdict()),
            (&date, Verdict::Exact)
        );
    }
}

#[test]
fn a_conflict_and_a_limit_name_each_member_behind_them() {
    let conflict = portable(&with_value(json!({"type": "string"})), &["gemini", "openai-strict"]).findings();
    let message = &conflict.iter().find(|finding| finding.rule.id == "claims-conflict").unwrap().message;
    assert!(message.contains("OpenAI strict refuses") && message.contains("Gemini refuses"), "{message}");

    let tools: Value =
        (0..129).map(|number| json!({"name": format!("t{number}"), "inputSchema": {"type": "object"}})).collect();
    let converter = Converter::new(&catalog(&tools), &list_for(&["openai", "litellm:openai", "anthropic"]));
    let mut needed_by = converter.export(&ExportOptions::default()).err().unwrap().over_limit.remove(0).needed_by;
    needed_by.sort();
    assert_eq!(needed_by, ["litellm:openai", "openai"]);
}
