//! Every shortcut does what the help says, and Enter and Escape work in every field.

use std::collections::BTreeSet;

use egui::{Event, Key, KeyboardShortcut, Modifiers, Role, ViewportCommand, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::{SEARCH, TOUR, Window};

const COMMAND: Modifiers = Modifiers::COMMAND;
const NONE: Modifiers = Modifiers::NONE;

/// A window that notes which shortcuts were tried on it.
struct Keyboard {
    window: Window,
    tried: BTreeSet<String>,
}

impl Keyboard {
    fn note(&mut self, modifiers: Modifiers, key: Key) {
        let keys = self.window.harness.ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key));
        self.tried.insert(keys.replace("OpenBracket", "[").replace("CloseBracket", "]").replace("Comma", ","));
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.note(modifiers, key);
        self.window.press(modifiers, key);
    }

    fn shows(&mut self, modifiers: Modifiers, key: Key, text: &str) {
        assert!(!self.window.shows(text), "{text} is on show before {key:?} is pressed");
        self.press(modifiers, key);
        self.window.see(text);
    }

    fn opens_dialog(&mut self, modifiers: Modifiers, key: Key, text: &str) {
        self.shows(modifiers, key, text);
        self.window.escape_from(text);
    }

    fn selects(&mut self, modifiers: Modifiers, key: Key, text: &str) {
        assert!(!self.window.is_selected(text), "{text} is selected before {key:?} is pressed");
        self.press(modifiers, key);
        self.window.until(text, |window| window.is_selected(text));
        self.window.settle();
    }

    /// The shortcuts that the help lists, in a grid of names and keys.
    fn listed(&mut self) -> BTreeSet<String> {
        self.shows(NONE, Key::F1, "Keyboard shortcuts");
        let labels = self.window.harness.query_all_by_role(Role::Label).filter_map(|node| node.value());
        let from_heading = labels.skip_while(|label| label != "Keyboard shortcuts");
        let grid = from_heading.skip(1).take_while(|label| !label.starts_with("Tab moves"));
        let listed = grid.skip(1).step_by(2).collect();
        self.window.escape_from("Keyboard shortcuts");
        listed
    }

    fn dialogs(&mut self) {
        self.opens_dialog(COMMAND, Key::O, "Open tools");
        self.opens_dialog(COMMAND, Key::K, "Capture what a client sends");
        self.opens_dialog(COMMAND | Modifiers::SHIFT, Key::S, "Save a copy");
        self.opens_dialog(COMMAND, Key::E, "Copy as a command");
        self.opens_dialog(COMMAND, Key::L, "Error text");
        self.opens_dialog(COMMAND, Key::G, "Open another version");
        self.opens_dialog(COMMAND, Key::J, "Put the proxy in front");
        self.opens_dialog(COMMAND, Key::Comma, "Add a provider…");
    }

    fn moving(&mut self) {
        self.shows(COMMAND, Key::Num1, "Problems, the worst first");
        self.shows(COMMAND, Key::Num3, "By argument");
        self.shows(COMMAND, Key::Num2, "Whole declaration");
        self.window.settle();
        let rows = self.window.tool_rows();
        let own = rows.iter().position(|row| row.starts_with("send_report")).unwrap();
        self.selects(Modifiers::ALT, Key::ArrowDown, &rows[own + 1]);
        self.selects(Modifiers::ALT, Key::ArrowUp, &rows[own]);
        self.shows(COMMAND, Key::CloseBracket, "Sent to Gemini JSON");
        self.selects(COMMAND, Key::OpenBracket, "Gemini");
        self.window.click("− encrypted: true");
        self.selects(NONE, Key::F7, "→ Answer");
        self.selects(Modifiers::SHIFT, Key::F7, "− encrypted: true");
    }

    fn inspecting(&mut self) {
        self.press(COMMAND, Key::P);
        assert!(self.window.field(SEARCH).is_focused());
        self.shows(COMMAND, Key::F, "Next match");
        self.window.escape_from("Next match");
        self.shows(COMMAND, Key::T, "Fits the declaration");
        self.press(COMMAND, Key::D);
        assert!(self.window.copied.as_ref().unwrap().contains("\"name\": \"send_report\""));
    }

    fn files(&mut self) {
        self.shows(NONE, Key::F2, "Schema text");
        self.window.fill("Schema text", r#"{"title": "typed"}"#);
        self.opens_dialog(COMMAND, Key::R, "Save your edits?");
        self.shows(COMMAND, Key::S, "Saved");
        assert!(self.window.read("tour.json").contains("typed"));
        self.window.settle();
        self.shows(COMMAND, Key::W, "See what each provider receives");

        // The window system turns this shortcut into an event.
        self.note(COMMAND, Key::V);
        self.window.harness.event(Event::Paste(TOUR.into()));
        self.window.see("pasted text · 9 tools");
    }

    fn quitting(&mut self) {
        self.note(COMMAND, Key::Q);
        self.window.hold(COMMAND, Key::Q);
        let commands = &self.window.harness.output().viewport_output[&ViewportId::ROOT].commands;
        assert!(commands.contains(&ViewportCommand::Close));
    }
}

#[test]
fn every_shortcut_in_the_help_does_its_job() {
    let mut keyboard = Keyboard { window: Window::tour(), tried: BTreeSet::new() };
    let listed = keyboard.listed();
    keyboard.dialogs();
    keyboard.moving();
    keyboard.inspecting();
    keyboard.files();
    keyboard.quitting();
    assert_eq!(keyboard.tried, listed);
}

#[test]
fn the_declaration_that_is_copied_from_another_view_is_the_selected_tools() {
    let mut window = Window::tour();
    window.click("Compare");
    window.pick("ping");
    window.press(COMMAND, Key::D);
    window.until("the copy", |window| window.copied.is_some());
    assert!(window.copied.as_ref().unwrap().contains("\"name\": \"ping\""), "{:?}", window.copied);
}

#[test]
fn in_a_filter_enter_and_escape_leave_the_field_and_keep_the_text() {
    let mut window = Window::tour();
    for view in ["Inspect", "Overview"] {
        window.click(view);
        for key in [Key::Enter, Key::Escape] {
            window.fill(SEARCH, "spawn");
            window.press(NONE, key);
            let field = window.field(SEARCH);
            assert!(!field.is_focused() && field.value().as_deref() == Some("spawn"), "{key:?} in {view}");
        }
    }
}

#[test]
fn in_a_text_of_several_lines_enter_adds_one_and_escape_leaves() {
    let mut window = Window::tour();
    for (button, name) in [("Try a call", "Arguments"), ("Edit", "Schema text"), ("Find an error", "Error text")] {
        window.click(button);
        window.fill(name, "{}");
        window.press(NONE, Key::Enter);
        assert_eq!(window.field(name).value().as_deref(), Some("{}\n"), "{name}");
        window.press(NONE, Key::Escape);
        assert!(!window.harness.query_all_by_label(name).any(|node| node.is_focused()), "{name}");
    }
    assert_eq!(window.field("Schema text").value().as_deref(), Some("{}\n"));
}

#[test]
fn in_a_path_enter_opens_and_escape_cancels() {
    let mut window = Window::with(&[]);
    std::fs::write(window.path("tour.json"), TOUR).unwrap();
    window.click("Open a file");
    window.fill("Path", &window.path("tour.json").display().to_string());
    window.escape_from("Open tools");
    window.settle();
    assert!(window.shows("See what each provider receives"));

    window.click("Open a file");
    window.see("Open tools");
    window.press(NONE, Key::Enter);
    assert!(window.shows("Open tools"), "an empty path opens nothing");
    window.type_path("tour.json");
    window.see("9 tools");
}

#[test]
fn in_connect_enter_sends_only_the_address_and_escape_closes() {
    let mut window = Window::with(&[]);
    for name in ["Command or address", "Header name", "Header value"] {
        window.click("Connect or capture");
        window.click("Add a header");
        window.fill("Command or address", "no-such-program-here");
        if name != "Command or address" {
            window.fill(name, "text");
            window.press(NONE, Key::Enter);
            assert!(window.shows("List the tools") && !window.field(name).is_focused(), "{name}");
        }
        window.field(name).focus();
        window.step();
        window.escape_from("List the tools");
    }
    window.settle();
    assert!(!window.shows("could not be started"));

    window.click("Connect or capture");
    window.fill("Command or address", "no-such-program-here");
    window.press(NONE, Key::Enter);
    window.see("no-such-program-here could not be started");
}

#[test]
fn in_the_depth_enter_and_escape_keep_the_typed_number() {
    let mut window = Window::tour();
    window.pick("walk_tree");
    window.click("Unroll the recursion");
    window.click("Export…");
    window.see("Depth");
    for (depth, key) in [(5, Key::Enter), (7, Key::Escape)] {
        window.node("Depth").focus();
        window.steps(2);
        window.press(COMMAND, Key::A);
        window.harness.event(Event::Text(depth.to_string()));
        window.step();
        window.press(NONE, key);
        assert_eq!(window.shows("Depth"), key == Key::Enter, "only Escape closes the dialog");
        window.press(COMMAND, Key::E);
        window.see("Depth");
        assert_eq!(window.node("Depth").accesskit_node().numeric_value(), Some(depth.into()));
    }
}
