//! The window, driven by its labels. No display is needed.
#![allow(clippy::unwrap_used, clippy::panic)]

mod editing;
mod exporting;
mod flows;
mod keys;
mod layout;
mod overview;
mod random;
mod reading;
mod reloading;
mod routes;
#[path = "../cli/server.rs"]
mod server;
mod servers;
mod settings;
mod tracing;

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use egui::{Color32, Event, Key, Modifiers, OutputCommand, Role, Shape, Theme, Vec2, ViewportCommand, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node, SnapshotOptions};
use toolprism::gui::{App, Launch};

const TOUR: &str = include_str!("../../samples/tour.json");
const SIZE: Vec2 = vec2(1440.0, 900.0);
const SEARCH: &str = "Search tools and arguments";
const MARKS: [&str; 6] = ["left out", "works", "at risk", "needs converting", "meaning changes", "fails"];
const PATIENCE: Duration = Duration::from_secs(60);
/// Graphics drivers round the edges of glyphs differently. Anything that moves differs in far more pixels.
const PIXEL_TOLERANCE: f32 = 2.0;
const MOST_ODD_PIXELS: usize = 100;

fn is_field(node: &Node) -> bool {
    matches!(node.accesskit_node().role(), Role::TextInput | Role::MultilineTextInput | Role::PasswordInput)
}

fn is_selected(node: &Node) -> bool {
    node.accesskit_node().is_selected() == Some(true)
        || node.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
}

fn label(node: &Node) -> String {
    node.accesskit_node().label().unwrap_or_default()
}

struct Window {
    harness: Harness<'static, Option<App>>,
    folder: tempfile::TempDir,
    copied: Option<String>,
    title: String,
    has_quit: bool,
    first_size: Vec2,
}

impl Window {
    /// A window on these files, which are written into a scratch folder first.
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let paths = files.iter().map(|(name, _)| folder.path().join(name)).collect();
        let settings = folder.path().join("settings/settings.json");
        Self::start(folder, paths, settings)
    }

    fn sized(size: Vec2, files: &[(&str, &str)]) -> Self {
        let mut window = Self::with(files);
        window.harness.set_size(size);
        window
    }

    /// A window on these tools, with only `target` on show.
    fn only_on(target: &str, tools: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (file, settings) = (folder.path().join("srv.json"), folder.path().join("settings.json"));
        std::fs::write(&file, tools).unwrap();
        std::fs::write(&settings, serde_json::json!({"format": 1, "shown": [target]}).to_string()).unwrap();
        Self::start(folder, vec![file], settings)
    }

    /// The tour, with `send_report` on Gemini.
    fn tour() -> Self {
        let mut window = Self::with(&[("tour.json", TOUR)]);
        window.pick("send_report");
        window
    }

    fn start(folder: tempfile::TempDir, files: Vec<PathBuf>, settings: PathBuf) -> Self {
        Self::launch(folder, Launch { files, settings_path: Some(settings), ..Launch::default() })
    }

    fn launch(folder: tempfile::TempDir, launch: Launch) -> Self {
        let mut launch = Some(launch);
        let first_size = Rc::new(Cell::new(Vec2::ZERO));
        let asked_size = first_size.clone();
        // Fonts are ready one frame after the app installs them.
        let draw = move |ui: &mut egui::Ui, app: &mut Option<App>| match launch.take() {
            Some(launch) => asked_size.set(app.insert(App::new(ui.ctx(), launch)).first_size()),
            None => app.as_mut().unwrap().frame(ui),
        };
        let harness = Harness::builder().with_size(SIZE).allow_missing_glyphs().build_ui_state(draw, None);
        Self { harness, folder, copied: None, title: String::new(), has_quit: false, first_size: first_size.get() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn step(&mut self) {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.copied = Some(text.clone());
            }
        }
        for command in self.harness.output().viewport_output.values().flat_map(|viewport| &viewport.commands) {
            match command {
                ViewportCommand::Title(title) => self.title.clone_from(title),
                ViewportCommand::Close => self.has_quit = true,
                _ => {}
            }
        }
    }

    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            self.step();
        }
    }

    fn is_busy(&self) -> bool {
        self.harness.state().as_ref().unwrap().is_busy()
    }

    /// Waits until the jobs have ended, and so have those that their results start.
    fn settle(&mut self) {
        let started = Instant::now();
        let mut idle_frames = 0;
        while idle_frames < 2 {
            let was_busy = self.is_busy();
            while self.is_busy() {
                assert!(started.elapsed() < PATIENCE, "a job does not end");
                std::thread::sleep(Duration::from_millis(1));
            }
            self.step();
            idle_frames = if was_busy || self.is_busy() { 0 } else { idle_frames + 1 };
        }
    }

    /// Compares the window at rest with `tests/window/images/NAME.png`. `UPDATE_SNAPSHOTS=1` writes that anew.
    fn snapshot(&mut self, name: &str) {
        self.harness.remove_cursor();
        self.settle();
        self.steps(3);
        let options = SnapshotOptions::new()
            .output_path(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/window/images"))
            .threshold(PIXEL_TOLERANCE)
            .max_failed_pixels(MOST_ODD_PIXELS);
        self.harness.snapshot_options(name, &options);
    }

    /// `None` where the window follows the system.
    fn theme_chosen(&mut self) -> Option<Theme> {
        let mut themes = Vec::new();
        for system in [Theme::Light, Theme::Dark] {
            self.harness.input_mut().system_theme = Some(system);
            self.step();
            themes.push(self.harness.ctx.theme());
        }
        (themes[0] == themes[1]).then_some(themes[0])
    }

    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < PATIENCE, "waited in vain for {what}; the window shows {:#?}", self.labels());
            std::thread::sleep(Duration::from_millis(2));
            self.step();
        }
    }

    fn labels(&self) -> Vec<String> {
        self.harness.query_all_by(|_| true).filter_map(|node| node.accesskit_node().label().or(node.value())).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// What the last frame painted, for what has no label.
    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.harness.output().shapes.iter().map(|clipped| &clipped.shape)
    }

    /// The colour in which exactly these words are painted, alone or as a part of a sentence.
    fn color_of(&self, words: &str) -> Option<Color32> {
        self.shapes().find_map(|shape| {
            let Shape::Text(text) = shape else { return None };
            let job = &text.galley.job;
            let mut sections = job.sections.iter();
            let section =
                sections.find(|one| job.text[one.byte_range.start.0..one.byte_range.end.0].trim() == words)?;
            Some(section.format.color)
        })
    }

    /// Waits until something whose label contains `text` is on show, and has found its place.
    fn see(&mut self, text: &str) {
        self.until(text, |window| window.shows(text));
        self.steps(3);
    }

    fn node<'w>(&'w self, text: &'w str) -> Node<'w> {
        self.harness
            .query_all_by_label(text)
            .last()
            .or_else(|| self.harness.query_all_by_label_contains(text).last())
            .unwrap()
    }

    fn click(&mut self, text: &str) {
        self.see(text);
        self.until(text, |window| !window.node(text).accesskit_node().is_disabled());
        self.node(text).click();
        self.steps(2);
    }

    /// The labels of the rows in the list of tools, from the top.
    fn tool_rows(&self) -> Vec<String> {
        let is_tool = |label: &String| MARKS.iter().any(|mark| label.split(", ").nth(1) == Some(mark));
        let rows = self.harness.query_all_by_role(Role::ListItem);
        rows.map(|row| label(&row)).filter(is_tool).collect()
    }

    /// Selects a tool in the list, once that has its marks and so its order.
    fn pick(&mut self, tool: &str) {
        let start = format!("{tool}, ");
        let label = |window: &Self| window.tool_rows().into_iter().find(|label| label.starts_with(&start));
        self.until(tool, |window| label(window).is_some());
        self.settle();
        self.click(&label(self).unwrap());
        self.settle();
    }

    /// Waits until nothing whose label contains `text` is on show.
    fn lose(&mut self, text: &str) {
        self.until(&format!("the end of {text}"), |window| !window.shows(text));
    }

    fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
        self.steps(2);
    }

    fn search(&mut self, text: &str) {
        self.fill(SEARCH, text);
        self.settle();
    }

    fn is_selected(&self, text: &str) -> bool {
        is_selected(&self.node(text))
    }

    /// Whether a line of the input with `text` in it is selected.
    fn has_selected_input(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.starts_with("Input ") && label.contains(text) && self.is_selected(label))
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.hold(modifiers, key);
        self.release(key);
        self.step();
    }

    /// One frame in which the key goes down.
    fn hold(&mut self, modifiers: Modifiers, key: Key) {
        let down = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        self.harness.input_mut().events.extend([Event::ModifiersChanged(modifiers), down]);
        self.step();
    }

    fn release(&mut self, key: Key) {
        let modifiers = Modifiers::NONE;
        let up = Event::Key { key, physical_key: None, pressed: false, repeat: false, modifiers };
        self.harness.input_mut().events.extend([up, Event::ModifiersChanged(modifiers)]);
        self.step();
    }

    /// Presses Escape, which must take `text` away.
    fn escape_from(&mut self, text: &str) {
        assert!(self.shows(text), "{text} is not on show");
        self.press(Modifiers::NONE, Key::Escape);
        assert!(!self.shows(text), "{text} is still on show");
    }

    fn field<'w>(&'w self, name: &'w str) -> Node<'w> {
        self.harness.query_all_by_label(name).find(is_field).unwrap()
    }

    /// Replaces the text of a field.
    fn fill(&mut self, name: &str, text: &str) {
        self.until(name, |window| window.harness.query_all_by_label(name).any(|node| is_field(&node)));
        self.steps(3);
        self.field(name).focus();
        self.step();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Paste(text.to_owned()));
        self.steps(2);
    }

    fn type_path(&mut self, name: &str) {
        self.fill("Path", &self.path(name).display().to_string());
        self.press(Modifiers::NONE, Key::Enter);
    }
}
