//! Clients and the portable list in the window.

use serde_json::{Value, json};

use crate::Window;

/// Two tools with one argument each, and only `target` on show.
fn with_arguments(first: Value, second: Value, target: &str) -> Window {
    let tool = |name, schema| json!({"name": name, "inputSchema": {"type": "object", "properties": {"a": schema}}});
    let tools = json!({"tools": [tool("first", first), tool("second", second)]});
    let mut window = Window::only_on(target, &tools.to_string());
    window.see("first, ");
    window
}

#[test]
fn a_tool_of_a_lost_server_says_so() {
    let mut window = with_arguments(json!({"type": "string"}), json!(true), "gemini-cli");
    window.pick("first");
    window.see("Gemini CLI never sends this tool");
    window.see("second, fails, all lost");
}

#[test]
fn the_portable_list_is_exported_for_the_ticked_members() {
    let mut window = with_arguments(json!({"type": "integer", "minimum": 1}), json!({"type": "string"}), "gemini");
    window.click("Export");
    window.click("Portable list");
    window.click("The portable list is for 17 targets");
    let mut copied = |unticked: &[&str]| {
        for member in unticked {
            window.click(member);
        }
        window.click("For Portable list");
        window.click("Copy to clipboard");
        serde_json::from_str::<Value>(window.copied.as_ref().unwrap()).unwrap()["tools"][0]["inputSchema"]["properties"]
            ["a"]
            .clone()
    };
    assert_eq!(copied(&[]), json!({"type": "integer", "minimum": 1, "description": "{minimum: 1}"}));
    assert_eq!(
        copied(&["Works for Codex", "Works for opencode to Gemini", "Works for opencode to Responses"]),
        json!({"type": "integer", "minimum": 1})
    );
}
