//! Opening tools, finding one in the list, and what holds for the whole window.

use std::io::Write;

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use serde_json::json;
use toolprism::gui::Launch;
use toolprism::{Catalog, ReadAs};

use crate::{TOUR, Window};

#[test]
fn the_start_page_opens_samples_pastes_and_typed_paths() {
    let mut window = Window::with(&[]);
    window.click("marker.json");
    window.see("at_every_depth, needs converting");
    window.harness.event(Event::Paste(r#"{"name": "订单 🧾", "inputSchema": {}}"#.into()));
    window.see("订单 🧾, needs converting, calls need restoring");
    std::fs::write(window.path("tour.json"), TOUR).unwrap();
    window.press(Modifiers::COMMAND, Key::O);
    window.type_path("tour.json");
    window.see("tour.json · 9 tools · watching");
}

#[test]
fn a_launch_on_no_tools_shows_the_start_page() {
    let launch = Launch { loaded: Some(Catalog::default()), ..Launch::default() };
    Window::launch(tempfile::tempdir().unwrap(), launch).see("See what each provider receives");
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_keeps_what_was_there() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let mut window = Window::with(&[]);
    for (name, text, expected) in [("tour.json", TOUR, "walk_tree, fails"), ("cut.json", "{\"tools\": [", "is cut off")]
    {
        std::fs::write(window.path(name), text).unwrap();
        let file = std::sync::Arc::new(Dropped(window.path(name)));
        window.harness.input_mut().dropped_files.push(file);
        window.see(expected);
    }
    assert!(window.shows("walk_tree, fails"));
}

#[test]
fn a_report_is_saved_and_an_existing_file_is_replaced_only_on_request() {
    let mut window = Window::tour();
    std::fs::write(window.path("report.md"), "before").unwrap();
    for label in ["Menu", "Save a report", "Markdown"] {
        window.click(label);
    }
    window.type_path("report.md");
    window.see("already exists");
    assert_eq!(window.read("report.md"), "before");
    window.click("Replace");
    window.see("Saved");
    assert!(window.read("report.md").contains("walk\\_tree"));
}

#[test]
fn a_configuration_lists_its_servers_and_a_failed_start_is_explained() {
    let mut window = Window::with(&[(
        "mcp.json",
        r#"{"mcpServers": {"files": {"command": "no-such-program-here", "env": {"KEY": "hunter2"}}}}"#,
    )]);
    window.see("KEY=••• no-such-program-here");
    assert!(!window.shows("hunter2"));
    window.click("Show what each would run");
    window.see("KEY=hunter2 no-such-program-here");
    window.click("Start files");
    window.see("could not be started");
    window.click("Connect");
    window.fill("Command or address", "another-missing-program --flag");
    window.click("List the tools");
    window.see("another-missing-program could not be started");
}

#[test]
fn a_captured_request_opens() {
    let mut window = Window::with(&[]);
    window.click("Connect");
    window.click("Start listening");
    window.click("Copy");
    let address = window.copied.as_ref().unwrap().trim_start_matches("http://").to_owned();
    let post = |body: &str| {
        let mut stream = std::net::TcpStream::connect(&address).unwrap();
        write!(stream, "POST /v1/messages HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream
    };
    let _first = post("{}");
    window.see("A request was turned away: the request holds no tools");
    let _second = post(r#"{"tools": [{"name": "caught", "input_schema": {}}]}"#);
    window.see("Captured 1 tool. Waiting until the client is quiet.");
    let _third = post(r#"{"tools": [{"name": "deferred", "input_schema": {}}, {"name": "caught"}]}"#);
    window.see("deferred, ");
}

#[test]
fn an_idle_window_asks_for_no_frame() {
    let mut window = Window::tour();
    window.click("Overview");
    window.see("With one portable list");
    window.until("rest", |window| !window.is_busy() && !window.harness.ctx.has_requested_repaint());
    window.step();
    assert!(!window.harness.ctx.has_requested_repaint());
}

#[test]
fn closing_the_dialog_stops_its_listener() {
    let mut window = Window::with(&[]);
    window.click("Connect");
    window.click("Start listening");
    window.see("Listening");
    assert!(window.is_busy());
    window.escape_from("Listening");
    window.until("the listener to stop", |window| !window.is_busy());
}

#[test]
fn a_ticked_client_comes_into_view_everywhere() {
    let mut window = Window::tour();
    window.press(Modifiers::COMMAND, Key::Comma);
    let ticked = ["Portable list", "Ollama", "LangChain to Gemini"];
    for title in ticked {
        // The list scrolls, so the pointer may not reach the box.
        window.see(title);
        window.harness.get_by_role_and_label(Role::CheckBox, title).click_accesskit();
        window.steps(2);
    }
    window.press(Modifiers::NONE, Key::Escape);
    window.see("Sent by LangChain to Gemini");
    window.click("Ollama");
    window.see("Sent to Ollama");
    window.click("Portable list");
    window.see("In the portable list");

    window.click("Overview");
    for title in ticked {
        let heading = format!("Sort by {title}");
        window.see(&heading);
        assert!(window.node(&heading).rect().right() < crate::SIZE.x, "{title}");
    }
    window.click("Compare");
    window.click("As JSON");
    for title in ticked {
        window.see(title);
    }
}

#[test]
fn the_shortcuts_show_punctuation_as_it_stands_on_the_key() {
    let mut window = Window::tour();
    window.press(Modifiers::NONE, Key::F1);
    window.see("Next target");
    assert!(window.labels().iter().any(|label| label.ends_with(']')));
    assert!(!window.shows("Bracket") && !window.shows("Comma"));
}

#[test]
fn a_file_opens_on_its_worst_tool_and_the_counts_filter() {
    let mut window = Window::with(&[("tour.json", TOUR)]);
    window.see("import_remote, fails");
    window.settle();
    let rows = window.tool_rows();
    assert!(rows[0].starts_with("import_remote, fails") && rows[8].starts_with("ping, "), "{rows:?}");
    assert!(window.is_selected(&rows[0]));

    window.click("marked \"needs converting\" on Gemini");
    window.settle();
    let rows = window.tool_rows();
    assert!(rows.iter().all(|row| row.contains(", needs converting")) && window.is_selected(&rows[0]), "{rows:?}");
}

#[test]
fn the_search_finds_arguments_and_selects_its_first_match() {
    let tool = |name, properties| json!({"name": name, "inputSchema": {"type": "object", "properties": properties}});
    let tools = json!([
        tool(
            "idle",
            json!({"a": {"type": "string", "description": "The owner", "default": {"properties": {"owner": 1}}}})
        ),
        tool("deep", json!({"a": {"type": "array", "items": {"type": "object", "properties": {"Owner_id": {}}}}})),
        tool("get_owner", json!({})),
    ]);
    let mut window = Window::with(&[("t.json", &format!("{tools:#}"))]);
    window.pick("idle");
    window.search("owner");
    let rows = window.tool_rows();
    assert!(matches!(&rows[..], [first, second] if first.starts_with("get_owner") && second.starts_with("deep")));
    assert!(window.is_selected(&rows[0]));
    window.search("owner_");
    assert!(window.is_selected("deep, "));
    window.until("the argument's line", |window| window.has_selected_input("\"Owner_id\""));
}

#[test]
fn a_new_user_sees_providers_and_clients_and_what_was_checked() {
    let window = Window::tour();
    let chips = ["Gemini", "Gemini JSON", "Anthropic", "OpenAI", "OpenAI strict"];
    let chips = chips.into_iter().chain(["Claude Code", "Codex", "Gemini CLI", "opencode"]);
    let lefts: Vec<_> =
        chips.map(|chip| window.harness.get_by_role_and_label(Role::Button, chip).rect().left()).collect();
    assert!(lefts.is_sorted(), "{lefts:?}");
    assert!(window.shows("no provider was asked") && !window.shows("not run"));
}

#[test]
fn an_option_lasts_across_a_reload_and_ends_with_the_file() {
    let mut window = Window::tour();
    window.pick("walk_tree");
    window.click("Unroll the recursion");
    window.see("walk_tree, meaning changes");
    window.press(Modifiers::COMMAND, Key::R);
    window.see("Since the last reload");
    window.click("Overview");
    window.see("unrolling recursion");
    window.paste(TOUR);
    window.see("walk_tree on Gemini: fails");
    assert!(!window.shows("unrolling recursion"));
}

#[test]
fn a_message_goes_with_its_cause() {
    let mut window = Window::tour();
    window.paste("{\"tools\": [");
    window.see("is cut off");
    window.pick("ping");
    assert!(!window.shows("is cut off"));

    std::fs::write(window.path("tour.json"), "{\"tools\": [").unwrap();
    window.see("Reloading failed");
    window.pick("walk_tree");
    assert!(window.shows("is cut off"), "the file is still broken");
    std::fs::write(window.path("tour.json"), TOUR).unwrap();
    window.lose("is cut off");
}

#[test]
fn another_version_is_compared_by_a_command() {
    let mut window = Window::tour();
    std::fs::write(window.path("old.json"), TOUR.replace("0.5", "0.25")).unwrap();
    window.click("Menu");
    window.click("Compare with another version");
    window.type_path("old.json");
    window.see("By argument");
    window.see("0.25");
    assert!(window.shows("tour.json · 9 tools"));
}

#[test]
fn a_response_schema_is_counted_and_exported_beside_its_tool() {
    let mut window = Window::with(&[]);
    window.click("response.json");
    window.see("response.json · 1 tool and 1 response schema");
    window.click("Overview");
    window.see("grades on Codex: left out");
    window.click("Export…");
    window.see("1 tool and 1 response schema");
}

#[test]
fn a_bare_schema_stays_a_response_schema_across_a_reload_and_in_the_command() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("answer.json");
    std::fs::write(&file, r#"{"type": "object", "properties": {"grade": {"type": "number"}}}"#).unwrap();
    let mut window =
        Window::launch(folder, Launch { files: vec![file], read_as: ReadAs::Response, ..Launch::default() });
    window.see("answer.json · 1 response schema");
    window.press(Modifiers::COMMAND, Key::R);
    window.see("Since the last reload");
    assert!(window.shows("answer.json · 1 response schema"));
    window.click("Export…");
    window.see("--as response");
}
