//! Fixing a server: connect, change it, reload, and see what is left.

use std::io::{BufRead, Write};
use std::path::Path;

use egui::{Key, Modifiers};
use serde_json::{Value, json};

use crate::{Window, server};

/// Members of a schema that Anthropic refuses.
pub const UNION: &str = r#"{"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}"#;
/// Members of a schema that Gemini refuses.
const STEPPED: &str = r#"{"properties": {"a": {"type": "number", "multipleOf": 0.5}}}"#;
const UNIQUE: &str = r#"{"properties": {"a": {"type": "array", "items": {"type": "string"}, "uniqueItems": true}}}"#;
const SECRET: &str = "hunter2hunter2";

/// Tools by their names, each with two string arguments unless its own members say otherwise.
pub fn list_of(tools: &[(&str, &str)]) -> String {
    let tool = |(name, members): &(&str, &str)| {
        let mut schema = json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}}});
        schema.as_object_mut().unwrap().append(&mut serde_json::from_str(members).unwrap());
        json!({"name": name, "description": "Does it.", "inputSchema": schema})
    };
    format!("{:#}", json!({"tools": tools.iter().map(tool).collect::<Vec<_>>()}))
}

/// A server named `test` that lists the `tools.json` in its folder, and counts its starts in `starts`.
#[test]
#[ignore = "other tests start this as their server"]
fn serve() {
    if std::env::var_os("API_KEY").is_none_or(|key| key != SECRET) {
        return;
    }
    std::fs::File::options().append(true).create(true).open("starts").unwrap().write_all(b"x").unwrap();
    let list: Value = serde_json::from_str(&std::fs::read_to_string("tools.json").unwrap()).unwrap();
    for line in std::io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let Some(mut answer) = server::answer("", &request) else { continue };
        if request["method"] == "tools/list" {
            answer["result"] = list.clone();
        }
        writeln!(std::io::stdout(), "\n{answer}").unwrap();
    }
}

fn command() -> Vec<String> {
    server::command().into_iter().map(|word| word.replace("server::serve", "reloading::serve")).collect()
}

pub fn entry(folder: &Path) -> Value {
    json!({"command": command()[0], "args": command()[1..], "cwd": folder, "env": {"API_KEY": SECRET}})
}

fn serving(window: &Window, tools: &[(&str, &str)]) {
    std::fs::write(window.path("tools.json"), list_of(tools)).unwrap();
}

fn connected(tools: &[(&str, &str)]) -> Window {
    let mut window = Window::with(&[]);
    serving(&window, tools);
    window.click("Connect or capture");
    window.fill("Command or address", &format!("API_KEY={SECRET} {}", shell_words::join(command())));
    window.fill("Working folder", &window.folder.path().display().to_string());
    window.click("List the tools");
    window.see("test · live");
    window
}

#[test]
fn reload_lists_a_server_again_and_says_what_was_fixed() {
    let mut window = connected(&[("first", STEPPED), ("second", STEPPED), ("third", UNIQUE), ("fourth", "{}")]);
    assert_eq!(window.title, "test – toolprism");
    window.pick("second");
    assert!(!window.shows("Since the last reload"));

    serving(&window, &[("second", "{}"), ("first", "{}"), ("third", UNIQUE), ("fourth", STEPPED)]);
    window.click("Reload");
    window.see("2 fixed, 1 new, 1 left");
    window.settle();
    assert!(window.is_selected("second, works"));
    window.node("2 fixed").hover();
    window.see("• second: Gemini refuses multipleOf");
    window.press(Modifiers::COMMAND, Key::R);
    window.see("nothing fixed, 2 left");
    assert_eq!(window.read("starts"), "xxx");
}

#[test]
fn a_tool_that_is_gone_is_not_fixed_by_another_that_is_new() {
    let mut window = Window::with(&[("tools.json", &list_of(&[("first", STEPPED), ("second", UNIQUE)]))]);
    window.pick("second");
    serving(&window, &[("second", UNIQUE), ("third", "{}")]);
    window.see("nothing fixed, 1 left, 1 in tools that are gone");
}

#[test]
fn a_new_name_fixes_the_name_and_leaves_the_rest() {
    let mut window = Window::with(&[("tools.json", &list_of(&[("first step", STEPPED)]))]);
    window.pick("first step");
    serving(&window, &[("first_step", STEPPED)]);
    window.see("1 fixed, 1 left");
    assert!(!window.shows("gone"));
}

#[test]
fn a_server_that_no_longer_starts_leaves_its_tools_until_it_does() {
    let mut window = connected(&[("first", STEPPED)]);
    std::fs::write(window.path("tools.json"), "{").unwrap();
    window.click("Reload");
    window.see("Reloading failed");
    assert!(window.shows("first, meaning changes"));
    serving(&window, &[("first", "{}")]);
    window.click("Reload");
    window.see("1 fixed, 0 left");
    assert!(!window.shows("Reloading failed"));
}

#[test]
fn connect_keeps_its_command_for_the_run_and_saves_none_of_it() {
    let mut window = connected(&[("first", "{}")]);
    window.click("Connect");
    window.see("List the tools");
    assert!(window.field("Command or address").value().unwrap().contains(SECRET));
    window.fill("Working folder", &window.path("nowhere").display().to_string());
    window.click("List the tools");
    window.see("nowhere is no folder");
    window.click("Change the command");
    window.see("List the tools");
    assert!(window.field("Working folder").value().unwrap().ends_with("nowhere"));
    window.click("Close");

    window.click("Anthropic");
    window.settle();
    let settings = window.read("settings/settings.json");
    assert!(settings.contains("anthropic") && !settings.contains(SECRET) && !settings.contains("serve"), "{settings}");
}

#[test]
#[cfg(unix)]
fn a_command_line_has_a_typed_secret_only_on_request() {
    let mut window = connected(&[("first", "{}")]);
    window.click("Export…");
    window.click("Copy as a command");
    assert!(window.copied.as_ref().unwrap().contains("API_KEY=•••"), "{:?}", window.copied);
    assert!(!window.copied.as_ref().unwrap().contains(SECRET) && !window.shows(SECRET));

    window.click("Write the server's own values");
    window.see(SECRET);
    window.click("Copy as a command");
    crate::exporting::run_copied(&window);
    window.click("Copy to clipboard");
    assert_eq!(window.copied.as_ref(), Some(&window.read("tools.gemini.json")));

    window.escape_from("Copy as a command");
    window.click("Export…");
    window.see("API_KEY=•••");
    assert!(!window.shows(SECRET));
}

#[test]
fn an_entry_that_changed_is_shown_before_reload_starts_it() {
    let mut window = Window::with(&[]);
    serving(&window, &[("first", STEPPED)]);
    let configure = |window: &Window, entry| {
        std::fs::write(window.path(".mcp.json"), json!({"mcpServers": {"shop": entry}}).to_string()).unwrap();
    };
    let mut entry = entry(window.folder.path());
    configure(&window, entry.clone());
    window.click("Open a file");
    window.type_path(".mcp.json");
    window.click("Start shop");
    window.see("shop · live · 1 tool");
    window.click("Reload");
    window.see("nothing fixed");
    window.click("Export…");
    window.click("Copy as a command");
    assert!(window.copied.as_ref().unwrap().contains(".mcp.json --server shop --to gemini"));
    window.click("Close");

    entry["env"]["MORE"] = json!("1");
    configure(&window, entry);
    serving(&window, &[("first", "{}")]);
    window.click("Reload");
    window.see("MORE=•••");
    window.settle();
    assert_eq!(window.read("starts"), "xx");
    window.click("Start shop");
    window.see("1 fixed");
}

#[test]
fn a_saved_file_says_what_was_fixed_too() {
    let mut window = Window::with(&[("t.json", &list_of(&[("first", STEPPED), ("second", STEPPED)]))]);
    window.pick("first");
    window.press(Modifiers::NONE, Key::F2);
    window.fill("Schema text", r#"{"type": "object", "properties": {"a": {"type": "number"}}}"#);
    window.see("first, works");
    window.press(Modifiers::COMMAND, Key::S);
    window.until("the reload", |window| {
        assert!(window.shows("second, meaning changes"), "the marks stay across a save");
        window.shows("1 fixed, 1 left")
    });
    window.settle();
    assert!(window.shows("1 fixed, 1 left"));
}

#[test]
fn the_question_on_quitting_saves_and_quits_only_once_that_is_done() {
    let mut window = Window::with(&[("t.json", &list_of(&[("first", "{}")]))]);
    window.pick("first");
    window.press(Modifiers::NONE, Key::F2);
    window.fill("Schema text", "{oops");
    window.press(Modifiers::COMMAND, Key::Q);
    window.see("Save your edits?");
    window.click("Save");
    window.see("Nothing was saved");

    window.fill("Schema text", r#"{"title": "once"}"#);
    window.lose("Nothing was saved");
    window.press(Modifiers::COMMAND, Key::S);
    window.see("Saved");
    window.settle();
    assert!(!window.has_quit, "the save that failed has called the quitting off");

    window.fill("Schema text", r#"{"title": "twice"}"#);
    window.lose("Saved");
    window.press(Modifiers::COMMAND, Key::Q);
    window.see("Save your edits?");
    window.click("Save");
    window.until("the end", |window| window.has_quit);
    assert!(window.read("t.json").contains("twice"));
}
