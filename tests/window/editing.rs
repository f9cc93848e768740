//! Editing, saving and watching: an edit is never lost, and never written where it does not belong.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::NodeT;
use toolprism::gui::Launch;
use toolprism::{Catalog, Content};

use crate::Window;

const FILE: &str =
    "[{\"name\": \"a\", \"inputSchema\": {}},\n {\"name\": \"b\", \"inputSchema\": {\n   \"type\": \"object\"\n }}]\n";
const EDITED: &str = "{\n  \"type\": \"object\", \"properties\": {\"fresh\": {\"type\": \"string\"}}\n}";

fn edited(name: &str, text: &str) -> Window {
    let mut window = Window::with(&[(name, text)]);
    window.pick("b");
    window.click("Edit");
    window.fill("Schema text", EDITED);
    window.see("Output 4: \"fresh\": {");
    window
}

#[test]
fn half_typed_json_keeps_the_last_good_result_and_undo_works() {
    let mut window = edited("t.json", FILE);
    window.steps(12);
    window.fill("Schema text", "{\n  \"type\": oops");
    window.see("Line 3, column 11");
    assert!(window.shows("\"fresh\""));
    window.press(Modifiers::COMMAND, Key::S);
    window.see("Nothing was saved");
    window.press(Modifiers::COMMAND, Key::Z);
    window.until("the error to go", |window| !window.shows("Line 3, column 11"));
    assert_eq!(window.read("t.json"), FILE);
}

#[test]
fn save_replaces_only_the_schema() {
    let mut window = edited("t.json", FILE);
    window.click("Save");
    window.see("t.json · 2 tools · watching");
    assert_eq!(
        window.read("t.json"),
        FILE.replace("\"object\"", "\"object\", \"properties\": {\"fresh\": {\"type\": \"string\"}}")
    );
}

#[test]
fn saving_a_file_keeps_the_tools_that_were_loaded_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("t.json");
    std::fs::write(&file, FILE).unwrap();
    let piped = Catalog::from_bytes("piped", br#"{"name": "c", "inputSchema": {}}"#).unwrap();
    let loaded = [Content::open(&file).unwrap().into_tools().unwrap(), piped].into_iter().collect();
    let mut window = Window::launch(folder, Launch { loaded: Some(loaded), ..Launch::default() });
    window.pick("b");
    window.click("Edit");
    window.fill("Schema text", EDITED);
    window.click("Save");
    window.see("Saved");
    window.settle();
    assert!(window.read("t.json").contains("fresh") && window.shows("Output 4: \"fresh\": {"));
    assert!(window.tool_rows().len() == 3 && !window.title.contains("edited"));
}

#[test]
fn a_change_on_disk_neither_drops_an_edit_nor_is_overwritten_unasked() {
    let mut window = edited("t.json", FILE);
    let theirs = FILE.replace("\"a\"", "\"theirs\"");
    std::fs::write(window.path("t.json"), &theirs).unwrap();
    window.see("Your unsaved edits are still here");
    window.click("Save");
    window.see("Saving would undo that change");
    window.click("Cancel");
    assert_eq!(window.read("t.json"), theirs);
    window.click("Reload");
    window.click("Discard");
    window.see("theirs, ");
}

#[test]
fn closing_opening_and_quitting_ask_first() {
    let mut window = edited("t.json", FILE);
    for key in [Key::W, Key::Q, Key::R] {
        window.press(Modifiers::COMMAND, key);
        window.see("Save your edits?");
        window.click("Cancel");
    }
    window
        .harness
        .input_mut()
        .viewports
        .entry(egui::ViewportId::ROOT)
        .or_default()
        .events
        .push(egui::ViewportEvent::Close);
    window.see("Save your edits?");
    assert!(window.shows("\"fresh\""));
}

#[test]
fn another_format_is_saved_as_a_copy() {
    let yaml = "- name: b\n  inputSchema: {type: object}\n";
    let mut window = edited("t.yaml", yaml);
    window.click("Save as…");
    window.type_path("copy.json");
    window.see("copy.json · 1 tool · watching");
    assert!(window.read("copy.json").contains("fresh") && window.read("t.yaml") == yaml);
}

#[test]
fn a_save_by_rename_reloads_and_keeps_the_selection() {
    let mut window = Window::with(&[("t.json", FILE)]);
    window.pick("b");
    for name in ["second", "third"] {
        std::fs::write(window.path("t.tmp"), FILE.replacen('[', &format!("[{{\"name\": \"{name}\"}}, "), 1)).unwrap();
        std::fs::rename(window.path("t.tmp"), window.path("t.json")).unwrap();
        window.see(&format!("{name}, "));
        assert!(window.is_selected("b, "));
    }
}

/// A tool with a limit that Gemini cannot be told, on line 9.
const STEPS: &str = r#"{
  "name": "t",
  "inputSchema": {
    "type": "object",
    "properties": {
      "é": { "type": "string" },
      "hours": {
        "type": "number",
        "multipleOf": 0.5
      }
    }
  }
}
"#;

fn schema_text(window: &Window) -> String {
    window.field("Schema text").value().unwrap()
}

fn type_text(window: &mut Window, text: &str) {
    window.harness.event(Event::Text(text.to_owned()));
    window.step();
}

#[test]
fn the_editor_opens_at_the_selected_line_also_of_a_minified_file() {
    let minified = serde_json::from_str::<serde_json::Value>(STEPS).unwrap().to_string();
    for (text, line) in [(STEPS, "Input 8: \"type\": \"number\""), (&minified, "Input 1: \"type\": \"number\"")] {
        let mut window = Window::with(&[("t.json", text)]);
        window.click(line);
        window.press(Modifiers::NONE, Key::F2);
        window.see("Schema text");
        type_text(&mut window, "@");
        assert!(schema_text(&window).contains("@\"type\": \"number\""), "{}", schema_text(&window));
    }
}

#[test]
fn enter_and_tab_indent() {
    let mut window = Window::with(&[("t.json", STEPS)]);
    window.click("Input 7: \"hours\"");
    window.click("Edit");
    window.press(Modifiers::NONE, Key::End);
    window.press(Modifiers::NONE, Key::Enter);
    type_text(&mut window, "\"minimum\": 1,");
    assert!(schema_text(&window).contains("    \"hours\": {\n      \"minimum\": 1,\n      \"type\""));
    window.press(Modifiers::SHIFT, Key::ArrowLeft);
    window.press(Modifiers::NONE, Key::Tab);
    assert!(schema_text(&window).contains("{\n        \"minimum\": 1,\n"), "a selection is shifted, not replaced");
    window.press(Modifiers::NONE, Key::End);
    window.press(Modifiers::SHIFT, Key::Tab);
    assert!(schema_text(&window).contains("{\n      \"minimum\": 1,\n") && window.field("Schema text").is_focused());
}

#[test]
fn typing_goes_on_through_a_save() {
    let mut window = Window::with(&[("t.json", STEPS)]);
    window.click("Input 8: \"type\"");
    window.click("Edit");
    type_text(&mut window, "\"minimum\": 1, ");
    window.see("\"minimum\": 1");
    window.hold(Modifiers::COMMAND, Key::S);
    window.release(Key::S);
    let is_undisturbed =
        |window: &Window| window.field("Schema text").is_focused() && window.shows("− multipleOf: 0.5");
    window.until("the save", |window| {
        assert!(is_undisturbed(window));
        window.read("t.json").contains("minimum") && !window.is_busy() && window.shows("watching")
    });
    window.settle();
    assert!(is_undisturbed(&window));
    type_text(&mut window, "\"maximum\": 9, ");
    assert!(schema_text(&window).contains("\"minimum\": 1, \"maximum\": 9, \"type\""));
}

#[test]
fn advice_is_applied_with_one_click_and_can_be_undone() {
    let mut window = Window::with(&[("t.json", STEPS)]);
    window.click("Apply");
    window.see("t, works");
    assert_eq!(window.read("t.json"), STEPS, "only Save writes");
    window.click("Undo");
    window.see("t, meaning changes");
    assert!(window.shows("t.json · 1 tool · watching"), "nothing is left to save");

    window.click("Apply");
    window.see("t, works");
    window.click("Edit");
    window.press(Modifiers::COMMAND, Key::Z);
    window.see("t, meaning changes");

    window.click("Apply");
    window.see("t, works");
    window.click("Save");
    window.until("the save", |window| !window.read("t.json").contains("multipleOf"));
    let untouched = STEPS.split_once("\"multipleOf\": 0.5").unwrap();
    assert!(window.read("t.json").starts_with(untouched.0) && window.read("t.json").ends_with(untouched.1));
}

#[test]
fn apply_is_off_and_says_why_while_the_edit_does_not_read() {
    let is_off = |window: &Window| window.node("Apply").accesskit_node().is_disabled();
    let mut window = Window::with(&[("t.json", STEPS)]);
    window.click("Edit");
    window.see("Apply");
    let good = schema_text(&window);
    window.fill("Schema text", "{broken}");
    window.see("Apply is off, as the edited schema is not valid JSON");
    assert!(is_off(&window));
    window.fill("Schema text", &format!("{good}\n"));
    window.lose("Apply is off");
    window.settle();
    window.click("Apply");
    window.see("t, works");
}

#[test]
fn advice_for_a_yaml_file_is_only_shown() {
    let yaml = "name: t\ninputSchema: {type: object, properties: {hours: {type: number, multipleOf: 0.5}}}\n";
    let mut window = Window::with(&[("t.yaml", yaml)]);
    window.see("What to change");
    assert!(!window.shows("Apply"));
}
