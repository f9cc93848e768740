//! Export: it fails closed, remembers its choices, and copies itself as a command.

use egui::{Key, Modifiers, Shape};
use egui_kittest::kittest::NodeT;
use serde_json::Value;
use toolprism::{Catalog, Converter, ExportOptions, Target};

use crate::reloading::list_of;
use crate::{TOUR, Window};

#[test]
fn export_fails_closed_and_then_writes_the_bytes_of_convert() {
    let mut window = Window::tour();
    window.click("Export…");
    window.see("Nothing is exported for Gemini");
    assert!(window.shows("walk_tree cannot be converted") && !window.shows("Preview 1:"));
    window.click("Leave them out");
    window.click("Export ping: yes");
    window.see("6 tools");
    window.click("Copy to clipboard");
    window.click("Save…");
    window.type_path("tour.json");
    window.see("is an input");
    window.click("OK");
    window.click("Save…");
    window.type_path("out.json");
    window.see("Saved");
    let options = ExportOptions { skip_rejected: true, tools: Some((0..8).collect()), ..ExportOptions::default() };
    let expected =
        Converter::new(&Catalog::from_bytes("t", TOUR.as_bytes()).unwrap(), &Target::named("gemini").unwrap())
            .export(&options)
            .unwrap()
            .json;
    assert_eq!(
        (window.read("out.json").into_bytes(), window.copied.clone().unwrap().into_bytes()),
        (expected.clone(), expected)
    );
}

#[test]
fn several_targets_export_to_a_file_each_and_say_what_needs_restoring() {
    let mut window = Window::with(&[("t.json", r#"{"name": "a.b", "inputSchema": {}}"#)]);
    window.click("Export…");
    window.see("Preview 1:");
    window.click("Anthropic");
    window.click("For Anthropic");
    window.see("Calls to 1 tool need restoring");
    window.click("Save…");
    window.type_path("out.json");
    window.see("Saved");
    assert!(
        window.read("out.gemini.json").contains("\"a.b\"") && window.read("out.anthropic.json").contains("\"a_b\"")
    );
}

/// Runs the copied commands in a new folder, with this build as `toolprism`.
#[cfg(unix)]
pub fn run_copied(window: &Window) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("set -e; toolprism() {{ \"$PROGRAM\" \"$@\"; }}\n{}", window.copied.as_ref().unwrap());
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script]).env("PROGRAM", env!("CARGO_BIN_EXE_toolprism")).current_dir(&folder);
    let output = output.output().unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    folder
}

#[test]
#[cfg(unix)]
fn the_copied_command_writes_the_same_declarations_and_plans() {
    let mut window = Window::with(&[("it's a $tour.json", TOUR)]);
    window.pick("ping");
    window.click("Export…");
    for label in ["OpenAI strict", "Portable list", "Codex", "Save the restore plan too", "Export ping: yes"] {
        window.click(label);
    }
    for label in ["Unroll recursion", "Send non-strict where needed", "Leave out what cannot be converted"] {
        window.click(label);
    }
    window.click("For OpenAI strict");
    window.see("1 tool is sent non-strict: set_headers");
    window.click("Copy as a command");
    let by_command = run_copied(&window);
    window.click("Save…");
    window.type_path("tools.json");
    window.see("Saved");
    for target in ["gemini", "openai-strict", "portable", "codex"] {
        for name in [format!("tools.{target}.json"), format!("tools.{target}.restore.json")] {
            assert_eq!(window.read(&name), std::fs::read_to_string(by_command.path().join(&name)).unwrap(), "{name}");
        }
    }
    assert!(!window.read("tools.gemini.json").contains("ping"));
}

#[test]
fn no_command_is_given_where_none_would_pick_the_same_tools() {
    let mut window =
        Window::with(&[("t.json", r#"[{"name": "a", "inputSchema": {}}, {"name": "a", "inputSchema": {}}]"#)]);
    window.pick("a");
    window.click("Export…");
    window.click("Export a: yes");
    window.see("There is no command for this");
}

#[test]
fn the_targets_are_remembered_and_the_other_choices_end_with_the_file() {
    let mut window = Window::tour();
    window.click("Export…");
    for label in ["Anthropic", "Gemini", "Leave them out"] {
        window.click(label);
    }
    window.escape_from("Copy as a command");
    window.click("Export…");
    window.see("--to anthropic --rejected skip");
    window.press(Modifiers::NONE, Key::Escape);
    window.paste(TOUR);
    window.see("pasted text");
    window.click("Export…");
    window.see("Nothing is exported for Anthropic");

    window.settle();
    let settings = window.path("settings/settings.json");
    let stored: Value = serde_json::from_str(&std::fs::read_to_string(&settings).unwrap()).unwrap();
    assert_eq!(stored["exported"], serde_json::json!(["anthropic"]));
    let mut next = Window::start(tempfile::tempdir().unwrap(), vec![window.path("tour.json")], settings);
    next.click("Export…");
    next.see("Nothing is exported for Anthropic");
}

#[test]
fn a_plan_replaces_no_file_unasked() {
    let mut window = Window::with(&[("t.json", r#"{"name": "a", "inputSchema": {}}"#)]);
    std::fs::write(window.path("out.restore.json"), "mine").unwrap();
    window.click("Export…");
    window.click("Save the restore plan too");
    window.click("Save…");
    window.type_path("out.json");
    window.see("out.restore.json already exists");
    assert!(window.read("out.restore.json") == "mine" && !window.path("out.json").exists());
}

#[test]
fn the_question_names_every_file_that_would_be_replaced() {
    let mut window = Window::with(&[("t.json", r#"{"name": "a", "inputSchema": {}}"#)]);
    let existing = ["out.gemini.json", "out.gemini.restore.json", "out.anthropic.json"];
    for name in existing {
        std::fs::write(window.path(name), "mine").unwrap();
    }
    for label in ["Export…", "Save the restore plan too", "Anthropic", "For Anthropic", "Save…"] {
        window.click(label);
    }
    window.type_path("out.json");
    window.see("Replace these 3 files?");
    for name in existing {
        assert!(window.shows(&format!("{name} already exists")) && window.read(name) == "mine", "{name}");
    }
}

#[test]
fn neither_an_export_nor_a_report_is_written_while_an_edit_does_not_read() {
    let mut window = Window::with(&[("t.json", r#"{"name": "a", "inputSchema": {}}"#)]);
    window.pick("a");
    window.click("Edit");
    window.fill("Schema text", r#"{"type": oops"#);
    window.click("Export…");
    window.see("Nothing is exported until your edit is mended");
    window.settle();
    for button in ["Save…", "Copy to clipboard", "Copy as a command"] {
        assert!(window.node(button).accesskit_node().is_disabled(), "{button}");
    }
    for label in ["Close", "Menu", "Save a report", "Markdown"] {
        window.click(label);
    }
    window.see("Nothing was saved: the schema of a");

    window.fill("Schema text", r#"{"type": "object", "properties": {"fresh": {"type": "string"}}}"#);
    window.click("Export…");
    window.click("Copy to clipboard");
    assert!(window.copied.as_ref().unwrap().contains("fresh"));
}

/// The shape of the mark in front of a tab's title.
fn mark_on(window: &Window, tab: &str) -> Option<char> {
    let room = window.node(tab).rect().shrink(2.0);
    let inside = window.shapes().filter(|shape| room.contains_rect(shape.visual_bounding_rect()));
    let last = inside.filter(|shape| !matches!(shape, Shape::Text(_))).last()?;
    match last {
        Shape::Circle(_) => Some('●'),
        Shape::Path(_) => Some('▲'),
        Shape::Rect(_) => Some('■'),
        _ => None,
    }
}

#[test]
fn each_tab_has_the_mark_of_its_export() {
    let tools = list_of(&[("a.b", r#"{"properties": {"step": {"type": "number", "multipleOf": 2}, "any": {}}}"#)]);
    let mut window = Window::with(&[("t.json", &tools)]);
    for label in ["Export…", "Anthropic", "OpenAI strict", "For Anthropic"] {
        window.click(label);
    }
    window.see("need restoring");
    window.settle();
    let marks = ["For Anthropic", "For Gemini", "For OpenAI strict"].map(|tab| mark_on(&window, tab));
    assert_eq!(marks, ['●', '▲', '■'].map(Some));
}

#[test]
fn a_tab_fails_where_the_export_goes_over_a_limit() {
    let names: Vec<_> = (0..513).map(|number| format!("tool_{number}")).collect();
    let tools: Vec<_> = names.iter().map(|name| (name.as_str(), "{}")).collect();
    let mut window = Window::with(&[("t.json", &list_of(&tools))]);
    for label in ["Export…", "Anthropic", "Export over the limit"] {
        window.click(label);
    }
    window.see("Preview 1:");
    window.settle();
    assert_eq!(["For Gemini", "For Anthropic"].map(|tab| mark_on(&window, tab)), ['■', '●'].map(Some));
}

#[test]
fn export_asks_for_a_target_only_while_none_is_ticked() {
    let mut window = Window::tour();
    window.click("Export…");
    window.see("Nothing is exported for Gemini");
    window.click("Gemini");
    window.see("Choose a target.");
    window.settle();
    // One frame, in which the box is ticked and its job only starts.
    window.node("Anthropic").click_accesskit();
    window.step();
    assert!(window.shows("Converting…") && !window.shows("Choose a target."));
    window.see("Nothing is exported for Anthropic");
}

#[test]
fn an_output_schema_that_is_left_out_is_named() {
    let list = r#"{"tools": [{"name": "ids", "inputSchema": {"type": "object"}, "outputSchema": {"type": "array"}}]}"#;
    let mut window = Window::with(&[("t.json", list)]);
    window.click("Export…");
    window.click("Portable list");
    window.click("Gemini");
    window.see("1 tool is sent without an output schema: ids");
}
