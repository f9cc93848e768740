//! Settings: what can be read is used, and the rest is never destroyed.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, Role, Theme, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use tempfile::TempDir;
use toolprism::Targets;
use toolprism::gui::Launch;

use crate::{TOUR, Window};

/// Byte for byte as version 0.1.0 wrote it, with its files in `/tmp/tools`. It must open whole for ever.
const FIRST_RELEASE: &str = include_str!("settings-0.1.0.json");
const TOOL: &str = r#"{"name": "send_report", "inputSchema": {"type": "object"}}"#;
const PROFILE: &str = "format = 1\nid = \"mine\"\nextends = \"openai\"\n";

/// A user's folder, with a settings file and some tools.
struct Home(TempDir);

impl Home {
    fn with(settings: &str) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::write(home.path("settings.json"), settings).unwrap();
        fs::write(home.path("mine.toml"), PROFILE).unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn stored(&self) -> Value {
        serde_json::from_str(&self.text("settings.json")).unwrap()
    }

    /// A window on these settings and these files, each with one tool.
    fn window(&self, names: &[&str]) -> Window {
        let files: Vec<_> = names.iter().map(|name| self.path(name)).collect();
        for file in &files {
            fs::write(file, TOOL).unwrap();
        }
        let mut window = Window::start(tempfile::tempdir().unwrap(), files, self.path("settings.json"));
        window.settle();
        window
    }
}

fn close(mut window: Window) {
    window.settle();
    window.harness.state_mut().as_mut().unwrap().remember();
}

fn choose_theme(window: &mut Window, name: &str) {
    for label in ["Menu", "Theme", name] {
        window.click(label);
    }
}

fn toggle_provider(window: &mut Window, title: &str) {
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click(title);
    window.escape_from("Add a provider…");
}

fn add_profile(window: &mut Window, path: &Path) {
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click("Add a provider…");
    window.fill("Path", &path.display().to_string());
    window.press(Modifiers::NONE, Key::Enter);
    window.settle();
    window.escape_from("Add a provider…");
}

#[test]
fn the_settings_of_the_first_release_open_whole() {
    let home = Home::with("");
    let folder = json!(home.0.path()).to_string();
    let settings = FIRST_RELEASE.replace("/tmp/tools", folder.trim_matches('"'));
    fs::write(home.path("settings.json"), &settings).unwrap();
    fs::write(home.path("tour.json"), TOUR).unwrap();

    let mut window = home.window(&[]);
    assert_eq!(window.first_size, vec2(1200.0, 800.0));
    assert_eq!(window.theme_chosen(), Some(Theme::Dark));
    assert!(window.shows(&format!("{}/marker.json", home.0.path().display())));
    window.click(&format!("{}/tour.json", home.0.path().display()));
    window.pick("send_report");
    window.see("Sent to mine");
    assert!(window.shows("Anthropic") && !window.shows("Vertex"));
    window.click("Compare");
    window.click("As JSON");
    window.see("mine: ");
    assert!(window.shows("Anthropic: ") && !window.shows("Gemini: "));
    close(window);
    assert_eq!(home.text("settings.json"), settings);
}

#[test]
fn choices_are_remembered_but_no_contents() {
    let home = Home::with("");
    fs::remove_file(home.path("settings.json")).unwrap();
    let mut window = home.window(&["tour.json"]);
    window.press(Modifiers::COMMAND, Key::Comma);
    window.click("Ollama");
    window.click("Add a provider…");
    window.fill("Path", &home.path("mine.toml").display().to_string());
    window.press(Modifiers::NONE, Key::Enter);
    window.see("Sent to mine");
    window.harness.set_size(vec2(1000.0, 700.0));
    close(window);
    assert_eq!(home.stored()["format"], 1);
    assert!(!home.text("settings.json").contains("send_report"));

    let mut window = home.window(&[]);
    assert_eq!(window.first_size, vec2(1000.0, 700.0));
    window.click(&home.path("tour.json").display().to_string());
    window.see("Sent to mine");
    window.click("Overview");
    window.see("Sort by Ollama");
}

#[test]
fn unknown_fields_and_values_stay_and_the_rest_is_used() {
    let settings = json!({
        "format": 1,
        "size": "maximised",
        "theme": "sepia",
        "shown": ["anthropic", "from-the-future", 7, "vertex"],
        "target": "from-the-future",
        "compared": ["from-the-future"],
        "recent": [{"pinned": true}, "/gone.json"],
        "profiles": ["/gone.toml"],
        "layout": {"panes": [1, 2.50]},
    });
    let home = Home::with(&settings.to_string());
    let mut window = home.window(&[]);
    assert!(window.shows("/gone.json"));
    assert_eq!(window.theme_chosen(), None);
    close(window);
    assert_eq!(home.text("settings.json"), settings.to_string());

    let mut window = home.window(&["tour.json"]);
    window.see("Sent to Anthropic");
    toggle_provider(&mut window, "Vertex");
    toggle_provider(&mut window, "Ollama");
    close(window);
    let mut expected = settings;
    expected["shown"] = json!(["ollama", "anthropic", "from-the-future", 7]);
    expected["target"] = json!("ollama");
    expected["compared"] = home.stored()["compared"].clone();
    assert_eq!(expected["compared"][0], "ollama");
    expected["recent"] = json!([home.path("tour.json"), {"pinned": true}, "/gone.json"]);
    assert_eq!(home.stored(), expected);
}

#[test]
fn a_value_that_cannot_be_read_is_kept_aside_when_the_user_replaces_it() {
    let settings = r#"{"format": 1, "theme": "sepia"}"#;
    let home = Home::with(settings);
    let mut window = home.window(&[]);
    choose_theme(&mut window, "Light");
    close(window);
    assert_eq!(home.stored(), json!({"format": 1, "theme": "light"}));
    assert_eq!(home.text("settings.kept-1.json"), settings);
}

#[test]
fn a_newer_format_is_read_as_far_as_it_goes_and_never_written() {
    let settings = r#"{"format": 2, "target": "anthropic", "recent": {"files": []}}"#;
    let home = Home::with(settings);
    let mut window = home.window(&["tour.json"]);
    window.see("Sent to Anthropic");
    choose_theme(&mut window, "Light");
    close(window);
    assert_eq!(home.text("settings.json"), settings);
}

#[test]
fn a_damaged_file_is_read_up_to_the_damage_and_kept_aside() {
    let cut_short = r#"{"format": 1, "target": "anthropic", "recent": ["/precious.js"#;
    let home = Home::with(cut_short);
    close(home.window(&[]));
    assert_eq!(home.text("settings.json"), cut_short);

    let mut window = home.window(&["tour.json"]);
    window.see("Sent to Anthropic");
    close(window);
    assert_eq!(home.stored(), json!({"format": 1, "target": "anthropic", "recent": [home.path("tour.json")]}));

    fs::write(home.path("settings.json"), b"\xff\0 not text").unwrap();
    close(home.window(&["tour.json"]));
    assert_eq!(home.text("settings.kept-1.json"), cut_short);
    assert_eq!(fs::read(home.path("settings.kept-2.json")).unwrap(), b"\xff\0 not text");
}

#[test]
fn two_windows_keep_each_others_changes() {
    let old: Vec<_> = (1..=8).map(|number| format!("/old-{number}.json")).collect();
    let home = Home::with(&json!({"shown": ["gemini"], "recent": old}).to_string());
    let mut first = home.window(&[]);
    let mut second = home.window(&["second.json"]);
    choose_theme(&mut second, "Light");
    toggle_provider(&mut second, "Vertex");
    second.settle();

    fs::write(home.path("first.json"), TOUR).unwrap();
    first.click("Open a file");
    first.fill("Path", &home.path("first.json").display().to_string());
    first.press(Modifiers::NONE, Key::Enter);
    first.see("9 tools");
    toggle_provider(&mut first, "Ollama");
    close(first);
    close(second);

    let stored = home.stored();
    let mut recent = vec![home.path("first.json"), home.path("second.json")];
    recent.extend(old[..6].iter().map(PathBuf::from));
    assert_eq!(stored["recent"], json!(recent));
    assert_eq!(stored["shown"], json!(["ollama", "gemini", "vertex"]));
    assert_eq!(stored["theme"], "light");
}

#[test]
fn a_stored_target_stays_although_new_users_no_longer_see_it() {
    let home = Home::with(r#"{"format": 1, "target": "kiro"}"#);
    home.window(&["tour.json"]).see("Sent to Kiro");
}

#[test]
fn a_remembered_client_is_listed_once_among_the_columns() {
    let home = Home::with(r#"{"format": 1, "shown": ["gemini", "codex"], "compared": ["codex"]}"#);
    let mut window = home.window(&["tour.json"]);
    window.click("Compare");
    window.click("Columns");
    window.see("More providers");
    let boxes: Vec<_> = window.harness.query_all_by_role_and_label(Role::CheckBox, "Codex").collect();
    assert!(matches!(&boxes[..], [only] if crate::is_selected(only)));
}

#[test]
fn a_profile_that_replaces_a_target_reaches_its_column_and_its_clients() {
    let home = Home::with(r#"{"format": 1, "shown": ["anthropic", "claude-code"], "compared": ["anthropic"]}"#);
    let profile = "format = 1\nid = \"anthropic\"\ntitle = \"Gateway\"\nextends = \"gemini\"\n";
    fs::write(home.path("mine.toml"), profile).unwrap();
    let mut window = home.window(&[]);
    window.paste(&crate::reloading::list_of(&[("t", r#"{"properties": {"a": {"type": "number", "multipleOf": 2}}}"#)]));
    window.click("Overview");
    window.see("t on Claude Code: works");
    add_profile(&mut window, &home.path("mine.toml"));
    window.see("t on Claude Code: fails");
    window.click("Compare");
    window.see("Gateway: looser");
}

#[test]
fn a_profile_on_the_command_line_wins_over_a_remembered_one_with_its_id() {
    let home = Home::with("");
    fs::write(home.path("settings.json"), json!({"profiles": [home.path("mine.toml")]}).to_string()).unwrap();
    let (given, file) = (home.path("given.toml"), home.path("t.json"));
    fs::write(&given, PROFILE.replace("openai", "gemini")).unwrap();
    fs::write(&file, TOOL).unwrap();
    let mut targets = Targets::default();
    let launch = Launch {
        files: vec![file],
        target: Some(targets.add_file(&given).unwrap()),
        targets,
        profiles: vec![given],
        settings_path: Some(home.path("settings.json")),
        ..Launch::default()
    };
    let mut window = Window::launch(tempfile::tempdir().unwrap(), launch);
    window.click("Export…");
    window.click("Copy as a command");
    let command = window.copied.unwrap();
    assert!(command.contains("given.toml") && !command.contains("mine.toml"), "{command}");
}
