//! From a provider's error to its line, and on until the fault is gone.

use egui::{Key, Modifiers};
use serde_json::json;

use crate::reloading::{UNION, entry, list_of};
use crate::{TOUR, Window};

const ERROR: &str = "API Error: 400 tools.57.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf \
                     at the top level";

#[test]
fn an_error_leads_to_its_line() {
    let mut window = Window::tour();
    window.click("Find an error");
    window.fill(
        "Error text",
        "tools.57.custom.input_schema: input_schema does not sup\nport oneOf, allOf, or anyOf at the top level",
    );
    window.click("Show search_orders");
    window.see("Sent to Anthropic");
    window.until("its line", |window| window.has_selected_input("\"oneOf\""));
}

/// Writes a configuration whose server `shop` has the fault of `ERROR`, beside one that has none.
fn configure_two_servers(window: &Window) {
    for (server, tools) in [("calm", list_of(&[("ping", "{}")])), ("shop", list_of(&[("a", "{}"), ("pay", UNION)]))] {
        std::fs::create_dir(window.path(server)).unwrap();
        std::fs::write(window.path(server).join("tools.json"), tools).unwrap();
    }
    let servers = json!({"calm": entry(&window.path("calm")), "shop": entry(&window.path("shop"))});
    std::fs::write(window.path(".mcp.json"), json!({"mcpServers": servers}).to_string()).unwrap();
}

#[test]
fn a_server_that_no_longer_starts_has_fixed_nothing() {
    let mut window = Window::with(&[]);
    configure_two_servers(&window);
    window.paste(ERROR);
    window.click("Open a file or a configuration");
    window.type_path(".mcp.json");
    window.click("Start all");
    window.see("Sent to Anthropic");
    let tools = window.read("shop/tools.json");
    let reload_with = |window: &mut Window, text: &str| {
        std::fs::write(window.path("shop/tools.json"), text).unwrap();
        window.click("Reload");
    };

    reload_with(&mut window, "broken");
    window.see("shop did not start");
    reload_with(&mut window, &tools);
    window.see("about pay");
    window.see("nothing fixed, 2 left");

    reload_with(&mut window, "broken");
    window.click("Go on without it");
    window.settle();
    assert!(window.shows("shop did not start") && !window.shows("any more"));
    assert!(window.shows("nothing fixed, 0 left, 2 in tools that are gone"), "{:#?}", window.labels());
}

#[test]
fn a_chip_that_happens_to_be_selected_does_not_hide_the_cause() {
    for client in ["Codex", "Claude Code"] {
        let tools = list_of(&[("log_time", r#"{"properties": {"period": {"type": "array"}}}"#)]);
        let mut window = Window::with(&[("tracker.json", &tools)]);
        window.pick("log_time");
        window.click(client);
        window.see(&format!("Sent by {client}"));
        window.paste(
            "Invalid schema for function 'mcp__tracker__log_time': In context=('properties', 'period'), \
             array schema missing items.",
        );
        window.see("Sent to OpenAI");
        window.see(": OpenAI refuses an array without items.");
    }
}

#[test]
fn an_error_is_read_again_through_a_client_that_is_selected_later_and_that_reading_stays() {
    let tuple = r#"{"properties": {"a": {"type": "array", "items": [{"type": "string"}]}}}"#;
    let mut window = Window::only_on("anthropic", &list_of(&[("mid", tuple), ("zeta", tuple), ("alpha", tuple)]));
    window.pick("mid");
    // opencode sorts the tools, and puts six of its own before them.
    window.paste("tools.8.custom.input_schema: JSON schema is invalid. It must match JSON Schema draft 2020-12");
    window.see("The error is probably about");
    window.press(Modifiers::COMMAND, Key::Comma);
    window.see("opencode to Anthropic");
    window.node("opencode to Anthropic").click_accesskit();
    window.see("The error is about zeta");
    window.escape_from("Add a provider…");
    window.click("Anthropic");
    window.see("Sent to Anthropic");
    window.settle();
    assert!(window.shows("The error is about zeta"));
}

#[test]
fn an_error_on_the_start_page_asks_for_a_configuration_and_is_kept_until_it_is_fixed() {
    let mut window = Window::with(&[]);
    configure_two_servers(&window);

    window.paste(ERROR);
    window.click("Open a file or a configuration");
    window.type_path(".mcp.json");
    window.see("Start all 2 servers");
    window.settle();
    assert!(!window.path("shop/starts").exists() && !window.path("calm/starts").exists());
    window.click("Start all");
    window.see("about pay");
    window.see("Sent to Anthropic");
    window.until("its line", |window| window.has_selected_input("\"oneOf\""));
    assert!(window.shows("tools.57.custom.input_schema"));

    window.click("Use the proxy");
    window.click("Copy the entry of shop");
    assert!(window.copied.as_ref().unwrap().contains(r#""proxy", "--server-name=shop""#));
    window.click("Close");

    std::fs::write(window.path("shop/tools.json"), list_of(&[("a", "{}"), ("pay", "{}")])).unwrap();
    window.click("Reload");
    window.see("No tool has this fault any more");
    window.click("Done");
    assert!(!window.shows("tools.57.custom.input_schema"));
    window.settle();
    assert!(!window.read("settings/settings.json").contains("input_schema"));
}

#[test]
fn an_error_waits_for_the_right_tools_and_ends_with_them() {
    let mut window = Window::with(&[("t.json", &list_of(&[("ping", "{}")]))]);
    window.pick("ping");
    window.paste(ERROR);
    window.see("tools.57.custom.input_schema");
    assert!(window.shows("t.json · 1 tool") && !window.shows("any more"));
    window.paste(TOUR);
    window.see("about search_orders");
    window.until("its line", |window| window.has_selected_input("\"oneOf\""));
    window.paste(&list_of(&[("other", "{}")]));
    window.see("other, ");
    window.settle();
    assert!(!window.shows("tools.57.custom.input_schema"));
}

#[test]
fn text_that_is_neither_tools_nor_a_known_error_can_be_traced_on_request() {
    let mut window = Window::with(&[]);
    window.paste("it went wrong");
    window.click("Look for it as an error");
    window.see("Which tools were in the request?");
    window.click("Forget the error");
    window.see("See what each provider receives");
}

#[test]
fn tools_that_quote_an_error_are_tools() {
    let mut window = Window::with(&[]);
    window.paste(&json!({"name": "quoting", "description": ERROR, "inputSchema": {}}).to_string());
    window.see("quoting, ");
    window.settle();
    assert!(!window.shows("Done"));
}
