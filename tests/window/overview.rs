//! Overview: the table, the problems by cause, and the portable list.

use egui::{Key, Modifiers, Theme};
use serde_json::json;

use crate::Window;
use crate::reloading::{entry, list_of};

const FATAL: &str = r#"{"properties": {"content": true}}"#;
const BOUNDED: &str = r#"{"properties": {"page": {"type": "integer", "minimum": 1}}}"#;

/// Two servers, of which some clients lose one.
pub fn two_servers(window: &mut Window) {
    let files = list_of(&[("read_file", "{}"), ("write_file", FATAL)]);
    let tracker = list_of(&[("whoami", "{}"), ("list_issues", BOUNDED)]);
    for (server, tools) in [("files", files), ("tracker", tracker)] {
        std::fs::create_dir(window.path(server)).unwrap();
        std::fs::write(window.path(server).join("tools.json"), tools).unwrap();
    }
    let servers = json!({"tracker": entry(&window.path("tracker")), "files": entry(&window.path("files"))});
    window.paste(&json!({"mcpServers": servers}).to_string());
    window.click("Start all");
    window.click("Overview");
    window.see("With one portable list");
}

#[test]
fn a_tool_that_takes_its_server_down_leads_and_the_others_do_not_look_fine() {
    let mut window = Window::with(&[]);
    two_servers(&mut window);
    assert!(window.shows("One tool takes a whole server down in "));
    assert!(window.shows("files.write_file on Gemini CLI: fails, all lost"));
    assert!(window.shows("files.read_file on Gemini CLI: fails, as another tool takes its server down"));
    assert!(window.shows("files.read_file on Claude Code: ") && window.shows("tracker.whoami on Gemini CLI: works"));
    assert!(window.node("files.write_file").rect().top() < window.node("files.read_file").rect().top());
    assert!(window.node("Sort by Codex").rect().left() < window.node("Sort by Gemini").rect().left());

    window.click("Problems only");
    window.lose("tracker.whoami");
    assert!(window.shows("files.read_file") && window.shows("tracker.list_issues"));
    window.click("Server files");
    window.lose("files.read_file");
    window.click("Server files");
    window.click("files.read_file on Gemini CLI");
    window.see("Gemini CLI never sends this tool");
    window.see("read_file, fails");
}

#[test]
fn the_portable_list_is_tried_previewed_and_offered_for_each_server() {
    let mut window = Window::with(&[]);
    two_servers(&mut window);
    assert!(window.shows("all 4 tools arrive in these clients"));
    window.click("Preview the result");
    window.see("files.read_file on Gemini CLI: works");
    assert!(!window.shows("all lost"));
    window.click("Back to your tools' marks");
    window.see("all lost");

    window.click("The entry of files");
    window.click("Copy this entry");
    let copied = window.copied.as_ref().unwrap();
    assert!(copied.contains("--server-name=files") && copied.contains("hunter2") && !window.shows("hunter2"));
}

#[test]
#[cfg(unix)]
fn a_file_gets_the_command_and_the_export_for_its_list() {
    let mut window = Window::tour();
    window.click("Overview");
    window.see("8 of 9 tools arrive");
    window.click("Copy command");
    let folder = crate::exporting::run_copied(&window);
    window.click("Export the list…");
    window.click("Leave them out");
    window.click("Copy to clipboard");
    assert_eq!(window.copied, std::fs::read_to_string(folder.path().join("tools.portable.json")).ok());
}

#[test]
fn a_problem_filters_the_tools_and_its_place_opens_the_line() {
    let mut window = Window::tour();
    window.click("Overview");
    window.click("recursion");
    window.lose("ping on Gemini");
    assert!(window.shows("walk_tree on Gemini: fails, recursive"));
    window.click("Show all tools");
    window.see("ping on Gemini");
    window.click("Inspect walk_tree");
    window.until("the reference", |window| window.has_selected_input("$ref"));
}

#[test]
fn the_table_sorts_searches_shows_sizes_and_opens_a_cell() {
    let mut window = Window::tour();
    window.click("Overview");
    window.click("Sort by name");
    window.settle();
    assert!(window.node("ping").rect().top() < window.node("walk_tree").rect().top());
    window.click("Show the sizes");
    window.see("in estimated tokens and in bytes");
    window.search("spawn");
    assert!(!window.shows("ping on Gemini"));
    window.click("spawn_agent on Vertex: needs converting");
    window.see("Sent to Vertex");
    window.see("spawn_agent, needs converting");
    assert!(window.is_selected("spawn_agent, needs converting"));
}

#[test]
fn the_keys_walk_the_table_fold_a_server_and_open_a_cell() {
    let mut window = Window::with(&[]);
    two_servers(&mut window);
    window.node("Tools by targets").focus();
    window.steps(2);
    for key in [Key::Home, Key::ArrowLeft] {
        window.press(Modifiers::NONE, key);
    }
    window.lose("tracker.whoami");
    for key in [Key::ArrowDown, Key::ArrowDown, Key::ArrowRight, Key::ArrowRight, Key::Enter] {
        window.press(Modifiers::NONE, key);
    }
    window.see("Gemini CLI loses the whole server with this tool");
}

#[test]
fn a_problem_that_stands_for_several_keywords_filters_by_all_of_them() {
    let unique = r#"{"properties": {"a": {"type": "array", "items": {"type": "string"}, "uniqueItems": true}}}"#;
    let stepped = r#"{"properties": {"a": {"type": "number", "multipleOf": 0.5}}}"#;
    let mut window = Window::with(&[("t.json", &list_of(&[("one", unique), ("two", stepped), ("plain", "{}")]))]);
    window.click("Overview");
    window.click("only described: 2 tools");
    window.lose("plain on Gemini");
    assert!(window.shows("one on Gemini") && window.shows("two on Gemini"));
}

#[test]
fn tools_that_pass_a_limit_together_are_not_said_to_arrive() {
    let names: Vec<_> = (0..513).map(|number| format!("tool_{number}")).collect();
    let tools: Vec<_> = names.iter().map(|name| (name.as_str(), BOUNDED)).collect();
    let mut window = Window::with(&[("t.json", &list_of(&tools))]);
    window.click("Overview");
    window.see("A portable list is not enough. Together they are too much for Gemini CLI");
    assert!(window.shows("(the limit is 512)") && !window.shows("tools arrive"));
}

#[test]
fn the_rows_are_called_what_they_are() {
    let schema = json!({"type": "object", "properties": {"a": {"type": "number", "multipleOf": 2}}});
    let format = json!({"type": "json_schema", "json_schema": {"name": "r", "schema": schema}});
    let tools = json!([{"type": "function", "function": {"name": "t", "parameters": schema}}]);
    let cases = [
        (json!({"tools": tools}), "Tool", "One tool "),
        (json!({"response_format": format}), "Response schema", "One response schema "),
        (json!({"tools": tools, "response_format": format}), "Schema", "2 schemas "),
    ];
    for (request, heading, headline) in cases {
        let mut window = Window::with(&[("request.json", &request.to_string())]);
        window.click("Overview");
        window.see(headline);
        assert!(window.color_of(heading).is_some(), "{heading}");
    }
}

#[test]
fn the_news_has_the_colour_of_its_mark_but_a_risk_is_not_green() {
    let color = |members, news| {
        let mut window = Window::only_on("gemini-json", &list_of(&[("t", members)]));
        window.harness.ctx.set_theme(Theme::Dark);
        window.click("Overview");
        window.see(news);
        (window.color_of(news).unwrap(), window.color_of("Straight to a provider").unwrap())
    };
    let (works, _) = color("{}", "The tool works");
    assert!(works.g() > works.r() && works.g() > works.b(), "{works:?}");
    let (fails, _) = color(r#"{"properties": {"a": {"$ref": "other.json"}}}"#, "One tool fails");
    assert!(fails.r() > fails.g() && fails.r() > fails.b(), "{fails:?}");
    let (at_risk, usual) = color(r##"{"properties": {"a": {"$ref": "#"}}}"##, "One tool is at risk");
    assert_eq!(at_risk, usual);
}
