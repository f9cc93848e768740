//! Routes and the portable list in each command.

use serde_json::json;

use crate::Scratch;

fn with_server() -> Scratch {
    let scratch = Scratch::new();
    let tool = |name, argument| json!({"name": name, "inputSchema": {"type": "object", "properties": {"a": argument}}});
    let tools = [tool("count", json!({"type": "integer", "minimum": 1})), tool("any", json!(true))];
    scratch.write("notes.json", &json!({"tools": tools}).to_string());
    scratch
}

#[test]
fn a_routes_cell_has_its_fate_and_what_the_client_sends() {
    let run = with_server().run("check notes.json --to opencode:openai,codex --server-name srv --format json");
    let report = run.json();
    let cell = |tool: usize, route: &str| report["tools"][tool]["targets"][route].clone();
    assert_eq!(
        (cell(0, "opencode:openai")["declaration"]["name"].clone(), cell(0, "codex")["verdict"].clone()),
        (json!("srv_count"), json!("looser"))
    );
    assert_eq!(
        (cell(1, "opencode:openai")["fate"].clone(), cell(1, "opencode:openai")["declaration"].clone()),
        (json!("fatal"), json!(null))
    );
    assert_eq!((run.code, report["failed_on"].clone()), (1, json!(["opencode:openai"])));
}

#[test]
fn the_list_for_a_route_comes_through_it() {
    let scratch = with_server();
    let for_route = scratch.run("convert notes.json --to opencode:openai").out;
    assert_eq!(for_route, scratch.run("convert notes.json --to portable --for opencode:openai").out);
    scratch.write("portable.json", &for_route);
    assert_eq!(scratch.run("check portable.json --to opencode:openai").code, 0);
}

#[test]
fn members_without_the_portable_list_are_an_error() {
    let run = with_server().run("check notes.json --to gemini --for codex");
    assert_eq!((run.code, run.err.trim()), (2, "error: --for goes with --to portable"));
}
