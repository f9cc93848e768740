//! Every way of writing the same tools gives the same declarations, and every bad input names its cause.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use toolprism::{Catalog, Converter, ExportOptions, LoadErrorKind, Target, Targets, ToolKind};

use crate::sample;

const SCHEMA: &str = r#"{"type": "object", "properties": {"城市": {"type": "string", "enum": ["no", "1.10"], "nullable": true, "default": null}}}"#;
const YAML: &str = "base: &base {type: string, nullable: false}\ntools:\n  - name: t\n    description: d\n    inputSchema:\n      type: object\n      properties:\n        城市:\n          <<: *base\n          enum: [no, '1.10']\n          nullable: true\n          default: ~\n";

fn spellings() -> Vec<String> {
    let tool = |key: &str| format!(r#"{{"name": "t", "description": "d", "{key}": {SCHEMA}}}"#);
    let (mcp, chat) = (tool("inputSchema"), format!(r#"{{"type": "function", "function": {}}}"#, tool("parameters")));
    let bedrock = format!(r#"{{"name": "t", "description": "d", "inputSchema": {{"json": {SCHEMA}}}}}"#);
    let python = mcp.replace('"', "'").replace("true", "True").replace("null}", "None}");
    vec![
        mcp.clone(),
        format!("[{mcp}]"),
        format!(r#"{{"jsonrpc": "2.0", "id": 1, "result": {{"tools": [{mcp}]}}}}"#),
        format!(
            r#"{{"messages": [{{"tool_calls": [{{"type": "function", "function": {{"name": "x", "arguments": "{{}}"}}}}]}}], "tools": [{chat}], "tool_choice": {{"type": "function", "function": {{"name": "t"}}}}}}"#
        ),
        format!(r#"{{"input": [{{"type": "additional_tools", "tools": [{}]}}]}}"#, tool("parameters")),
        format!(r#"{{"request": {{"tools": [{{"function_declarations": [{}]}}]}}}}"#, tool("parameters_json_schema")),
        format!(r#"{{"toolConfig": {{"tools": [{{"toolSpec": {bedrock}}}, {{"cachePoint": {{}}}}]}}}}"#),
        format!(r#"{{"conversationState": {{"currentMessage": {{"tools": [{{"toolSpecification": {bedrock}}}]}}}}}}"#),
        format!(r#"{{"mcpTools": {{"mcpTools": [{mcp}]}}}}"#),
        format!("{{\"functions\": [{0}]}}\r\n\r\n{{\"functions\": [{0}]}}\r\n", tool("parameters")),
        format!("// tools\n[{mcp}, /* no more */ ]"),
        format!("[{python}]"),
        format!("Here they are:\n```json\n{mcp}\n```\nThanks {{name}}"),
        format!("Config:\n```yaml\n{YAML}```\n"),
        format!("event: message\ndata: {{\"result\": {{\"tools\": [{mcp}]}}}}\n\ndata: [DONE]\n"),
        format!("[2027-01-02 10:00:00] DEBUG [http] it's sending {{'tools': [{python}]}} now"),
        json!({"level": "debug", "body": format!("{{\"tools\": [{chat}]}}")}).to_string(),
        format!("Request options: {{'json_data': {{'tools': [{python}]}}}}"),
        YAML.to_owned(),
    ]
}

fn load(text: &str) -> Result<Catalog, toolprism::LoadError> {
    Catalog::from_bytes("in.txt", text.as_bytes())
}

#[test]
fn every_envelope_format_and_encoding_gives_the_same_tool() {
    for text in spellings() {
        let utf16: Vec<_> =
            format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16] {
            let tools = Catalog::from_bytes("in.txt", bytes).unwrap_or_else(|error| panic!("{error}: {text}"));
            let found: Vec<_> =
                tools.tools().iter().map(|tool| (tool.name(), tool.description(), tool.schema())).collect();
            assert_eq!(found, [("t", Some("d"), serde_json::from_str::<Value>(SCHEMA).ok())], "{text}");
        }
    }
}

#[test]
fn whatever_is_exported_or_listed_loads_again() {
    let options = ExportOptions { skip_rejected: true, ..ExportOptions::default() };
    for target in Targets::default().all() {
        let first = Converter::new(&sample("tour.json"), &target).export(&options).unwrap();
        let again = Converter::new(&Catalog::from_bytes("out", &first.json).unwrap(), &target)
            .export(&ExportOptions::default())
            .unwrap();
        assert_eq!(String::from_utf8(again.json), String::from_utf8(first.json), "{target:?}");
    }
    assert_eq!(load(&sample("tour.json").to_mcp()).unwrap().to_mcp(), sample("tour.json").to_mcp());
}

#[test]
fn findings_point_to_the_line_in_any_format() {
    let place = |text: &str| {
        let findings =
            Converter::new(&load(text).unwrap(), &Target::named("gemini").unwrap()).convert(0).unwrap().findings();
        findings.last().map(|last| (last.line, last.column)).unwrap()
    };
    assert_eq!(place("{\"type\": \"object\",\r\n /* é */ \"x-a\": 1}"), (2, 10));
    assert_eq!(place("type: object\nproperties:\n  a:\n    type: string\n    x-a: 1\n"), (5, 5));
    assert_eq!(place("log\nINFO {'name': 'é', 'inputSchema': {'type': 'object', 'x-a': 1}}"), (2, 54));
}

#[test]
fn no_entry_of_a_list_is_dropped() {
    let tools = load(r#"{"tools": [{"name": "a"}, {"name": "a"}, 7, {"type": "web_search"}, {"googleSearch": {}}, {"name": "b", "inputSchema": 1}]}"#).unwrap();
    let kinds: Vec<_> = tools.tools().iter().map(|tool| tool.kind()).collect();
    assert!(matches!(
        kinds[..],
        [
            ToolKind::Function,
            ToolKind::Function,
            ToolKind::Malformed(_),
            ToolKind::BuiltIn,
            ToolKind::BuiltIn,
            ToolKind::Malformed(_)
        ]
    ));
    let both = load(r#"{"functions": [{"name": "old"}], "tools": [{"name": "new"}]}"#).unwrap();
    assert_eq!((both.tools().len(), both.tools()[0].name(), both.notices().len()), (1, "new", 1));
    assert_eq!(load(r#"{"tools": [{"name": "a"}], "tools": [{"name": "b"}]}"#).unwrap().notices().len(), 1);
}

#[test]
fn an_argument_list_becomes_a_schema() {
    let tools = load(
        r#"[{"name": "q", "description": "", "arguments": [{"name": "a", "type": "string", "desc": "A"}, {"name": "b", "type": "integer", "optional": true}]}]"#,
    );
    let expected = json!({"type": "object", "properties": {"a": {"type": "string", "description": "A"}, "b": {"type": "integer"}}, "required": ["a"]});
    assert_eq!(tools.unwrap().tools()[0].schema(), Some(expected));
}

#[test]
fn bad_input_names_its_cause_and_place() {
    let tool = r#"{"name": "a", "inputSchema": {"type": "object"}}"#;
    let bomb: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let inputs = [
        " \n".to_owned(),
        "hello world".to_owned(),
        "{}".to_owned(),
        r#"{"tools": []}"#.to_owned(),
        format!(r#"{{"tools": [{tool}, {{"name": "b", "inp"#),
        format!("{tool}\n{{\"name\": \"b\n{tool}"),
        format!("log: {{\"tools\": [{tool}, oops]}}"),
        format!("{tool}, \"more\": 1}}"),
        r#"{"tools": [{"name": "a" "inputSchema": {}}]}"#.to_owned(),
        "[{'name': 'a', 'parameters': schema_of(a)}]".to_owned(),
        "tools:\n  - name: a\n   description: [".to_owned(),
        "[".repeat(129) + &"]".repeat(129),
        format!("a0: &a0 x\n{bomb}"),
        "openapi: 3.0.0\npaths: {}\n".to_owned(),
        r#"{"mcpServers": {"files": {"command": "npx", "env": {"KEY": "hunter2"}}}}"#.to_owned(),
        "[mcp_servers.docs]\ncommand = \"npx\"\n".to_owned(),
        "{\0\"\0a\0".to_owned(),
        r#"{"type": "number", "maximum": Infinity}"#.to_owned(),
        r#"{"name": “a”}"#.to_owned(),
        "tools:\n- name:\u{a0}a\n  description: b\n".to_owned(),
    ];
    let messages: Vec<_> =
        inputs.iter().map(|text| load(text).err().unwrap_or_else(|| panic!("loaded {text}")).to_string()).collect();
    insta::assert_snapshot!(messages.join("\n"));
    assert!(matches!(Catalog::from_bytes("f", b"{\"a\": \"caf\xe9\"}").err().unwrap().kind, LoadErrorKind::NotText));
}

#[test]
fn the_aliases_of_all_blocks_share_one_limit() {
    let levels: String = (1..6).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let block = format!("```yaml\na0: &a0 x\n{levels}tools: [{{name: a}}]\n```\n");
    assert_eq!(load(&block).unwrap().tools().len(), 1);
    assert!(matches!(load(&block.repeat(20)).err().unwrap().kind, LoadErrorKind::TooManyAliases));
}

#[test]
fn an_edit_replaces_only_its_schema() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (
        folder.path().join("t.json"),
        "\u{feff}// note\r\n[{\"name\": \"a\",\r\n  \"inputSchema\": {\r\n    \"type\": \"object\"\r\n  }}, {\"name\":\"b\"}]",
    );
    std::fs::write(&path, text).unwrap();
    let tool = Catalog::open(&path).unwrap().tools()[0].clone();
    let (schema, first_line) = tool.schema_text();
    assert_eq!((schema.as_str(), first_line), ("{\n  \"type\": \"object\"\n}", 3));
    let edited = tool.with_schema(&schema.replace("object", "dict"), first_line).unwrap();
    assert_eq!(Catalog::file_with_edits(&[edited]), Some(text.replace("object", "dict")));
    assert_eq!(tool.with_schema("{\n  \"type\": ", first_line).err().unwrap().position.unwrap().line, 4);
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_input_never_panics(text in proptest::sample::select(spellings()), edits in proptest::collection::vec((any::<usize>(), 0..6_usize, "[\\]\\[{}\"'`,:\\\\\n#/*&é -]{0,3}"), 1..4)) {
        let mut text = text;
        for (at, length, new) in edits {
            let start = text.floor_char_boundary(at % (text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary((start + length).min(text.len())), &new);
        }
        match load(&text) {
            Err(error) => prop_assert!(error.to_string().starts_with("in.txt ")),
            Ok(tools) => for conversion in Converter::new(&tools, &Target::named("gemini").unwrap()).conversions() {
                prop_assert!(conversion.findings().iter().all(|finding| finding.line <= text.lines().count() + 1));
            },
        }
    }
}
