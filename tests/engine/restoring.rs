//! Restore plans, as the manual gives their format.

use serde_json::{Value, json};
use toolprism::{Converter, ExportOptions, Options, RestoreError, RestorePlan, Target};

use crate::catalog;

/// A plan of format 1 with every kind of step, as gateways have stored it.
fn stored() -> Value {
    json!({"restore_plan": 1, "target": "mine", "tools": [
        {"sent_as": "run_sql", "name": "run.sql", "unwrap": "input"},
        {"sent_as": "draw", "name": "draw", "rename": {"tree_": "tree[]"},
         "arguments": {"parse_json": ["style"], "keys": {
             "tree_": {"use": "step1"},
             "pair": {"positions": [{}], "items": {"other_keys": {"drop_null": ["x"]}}},
             "shape": {"all": [{"cases": [{"when": "dot", "then": {"drop_null": ["size"]}}, {"when": "box", "then": {}}]}]}}},
         "steps": {"step1": {"drop_null": ["next"], "keys": {"next": {"use": "step1"}}}},
         "$defs": {"dot": {"properties": {"kind": {"const": "dot"}}}, "box": {"properties": {"kind": {"const": "box"}}}}}]})
}

fn restored(plan: Value, tool: &str, arguments: Value) -> Result<Value, RestoreError> {
    serde_json::from_value::<RestorePlan>(plan).unwrap().tool(tool).unwrap().restore(&arguments)
}

#[test]
fn each_step_of_a_stored_plan_does_what_the_manual_says() {
    assert_eq!(restored(stored(), "run_sql", json!({"input": "select 1"})), Ok(json!("select 1")));
    let calls = [
        (json!({"tree_": {"next": {"next": null}}}), json!({"tree[]": {"next": {}}})),
        (json!({"tree_": 1, "tree[]": 2}), json!({"tree[]": 1})),
        (json!({"style": "{\"a\": null}"}), json!({"style": {"a": null}})),
        (json!({"pair": [{"k": {"x": null}}, {"k": {"x": null}}]}), json!({"pair": [{"k": {"x": null}}, {"k": {}}]})),
        (json!({"shape": {"kind": "dot", "size": null}}), json!({"shape": {"kind": "dot"}})),
        (json!({"shape": {"kind": "box", "size": null}}), json!({"shape": {"kind": "box", "size": null}})),
    ];
    for (sent, own) in calls {
        assert_eq!(restored(stored(), "draw", sent), Ok(own));
    }
    assert_eq!(restored(stored(), "draw", json!({"style": "{"})), Err(RestoreError::NotJson("style".into())));
}

#[test]
fn a_later_format_and_a_damaged_plan_are_refused() {
    let mut later = stored();
    later["restore_plan"] = json!(2);
    assert!(serde_json::from_value::<RestorePlan>(later).unwrap_err().to_string().contains("plan format 2"));
    for (steps, error) in [
        (json!({}), RestoreError::DamagedPlan("step1".into())),
        (json!({"step1": {"use": "step1"}}), RestoreError::TooIntricate),
    ] {
        let mut damaged = stored();
        damaged["tools"][1]["steps"] = steps;
        assert_eq!(restored(damaged, "draw", json!({"tree_": {}})), Err(error));
    }
}

#[test]
fn the_manuals_example_is_what_an_export_gives() {
    let page = include_str!("../../docs/restoring.md");
    let blocks = page.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap());
    let blocks: Vec<Value> = blocks.map(|block| serde_json::from_str(block).unwrap()).collect();
    let options = Options { json_text: true, ..Options::default() };
    let converter = Converter::with_options(&catalog(&blocks[0]), &Target::named("openai-strict").unwrap(), &options);
    assert_eq!(json!(converter.export(&ExportOptions::default()).unwrap().restore_plan()), blocks[1]);
}

#[test]
fn a_tool_is_planned_once() {
    let converter = Converter::new(&crate::sample("tour.json"), &Target::named("openai-strict").unwrap());
    converter.restore("ticket_update", &json!({"id": 1})).unwrap();
    let [first, second] = [(); 2].map(|()| converter.find("ticket_update").unwrap());
    assert!(std::ptr::eq(first.restore_plan().unwrap(), second.restore_plan().unwrap()));
}

fn in_namespace(name: &str) -> Value {
    let find = json!({"type": "function", "name": "find", "parameters": {"type": "object", "properties": {}}});
    json!({"type": "namespace", "name": name, "description": "Never delete.", "tools": [find]})
}

#[test]
fn a_name_that_namespaces_share_is_not_taken_for_the_first_of_them() {
    for target in ["openai-responses", "openai"] {
        let converter =
            |tools: Value| Converter::new(&catalog(&json!({"tools": tools})), &Target::named(target).unwrap());
        let namespace_of = |converter: &Converter, name| {
            converter.restore(name, &json!({})).map(|call| call.tool.namespace().map(str::to_owned))
        };
        let shared = converter(json!([in_namespace("crm"), in_namespace("hr")]));
        let choices = vec!["crm.find".to_owned(), "hr.find".to_owned()];
        assert_eq!(namespace_of(&shared, "find"), Err(RestoreError::SharedName(choices)));
        assert_eq!(namespace_of(&shared, "hr.find"), Ok(Some("hr".to_owned())));
        let with_own = converter(json!([in_namespace("crm"), in_namespace("hr")["tools"][0]]));
        assert_eq!(namespace_of(&with_own, "find"), Ok(None));
    }
}

#[test]
fn a_namespaces_description_is_not_lost_without_a_finding() {
    for (namespace, target, is_lost) in
        [("crm", "openai", true), ("crm.v2", "openai-responses", true), ("crm", "openai-responses", false)]
    {
        let converter = Converter::new(&catalog(&in_namespace(namespace)), &Target::named(target).unwrap());
        let findings = converter.convert(0).unwrap().findings();
        assert_eq!(findings.iter().any(|finding| finding.message.contains("description")), is_lost, "{target}");
    }
}

#[test]
fn a_custom_tool_is_called_with_a_string_where_it_stays_one() {
    let custom = catalog(&json!({"tools": [{"type": "custom", "name": "sql", "description": "Runs a query"}]}));
    let conversion = Converter::new(&custom, &Target::named("openai-responses").unwrap()).convert(0).unwrap();
    let fits = |call: Value| conversion.try_call(&call).fits_tool;
    assert_eq!([fits(json!("select 1")), fits(conversion.example_call())], [Some(true); 2]);
    assert_eq!(fits(json!({"input": "select 1"})), Some(false));
}
