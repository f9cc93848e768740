//! The window, driven by its labels. No display is needed.
#![allow(clippy::unwrap_used, clippy::panic)]

mod editing;
mod flows;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, OutputCommand};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use toolprism::gui::{App, Launch};

const TOUR: &str = include_str!("../../samples/tour.json");
const PATIENCE: Duration = Duration::from_secs(60);

struct Window {
    harness: Harness<'static, Option<App>>,
    folder: tempfile::TempDir,
    copied: Option<String>,
}

impl Window {
    /// A window on these files, which are written into a scratch folder first.
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let paths = files.iter().map(|(name, _)| folder.path().join(name)).collect();
        Self::start(folder, paths)
    }

    fn tour() -> Self {
        let mut window = Self::with(&[("tour.json", TOUR)]);
        window.see("send_report, looser");
        window
    }

    fn start(folder: tempfile::TempDir, files: Vec<PathBuf>) -> Self {
        let mut launch = Some(Launch {
            files,
            settings_path: Some(folder.path().join("settings/settings.json")),
            ..Launch::default()
        });
        // Fonts are ready one frame after the app installs them.
        let draw = move |ui: &mut egui::Ui, app: &mut Option<App>| match launch.take() {
            Some(launch) => *app = Some(App::new(ui.ctx(), launch)),
            None => app.as_mut().unwrap().frame(ui),
        };
        let harness = Harness::builder().with_size([1440.0, 900.0]).allow_missing_glyphs().build_ui_state(draw, None);
        Self { harness, folder, copied: None }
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

    /// Waits until something whose label contains `text` is on show, and has found its place.
    fn see(&mut self, text: &str) {
        self.until(text, |window| window.shows(text));
        (0..3).for_each(|_| self.step());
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
        (0..2).for_each(|_| self.step());
    }

    fn is_selected(&self, text: &str) -> bool {
        let node = self.node(text);
        node.accesskit_node().is_selected() == Some(true)
            || node.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        (0..2).for_each(|_| self.step());
    }

    /// Replaces the text of a field.
    fn fill(&mut self, name: &str, text: &str) {
        let is_field = |node: &Node| {
            matches!(node.accesskit_node().role(), egui::Role::TextInput | egui::Role::MultilineTextInput)
        };
        self.until(name, |window| window.harness.query_all_by_label(name).any(|node| is_field(&node)));
        (0..3).for_each(|_| self.step());
        self.harness.query_all_by_label(name).find(is_field).unwrap().focus();
        self.step();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Paste(text.to_owned()));
        (0..2).for_each(|_| self.step());
    }

    fn type_path(&mut self, name: &str) {
        self.fill("Path", &self.path(name).display().to_string());
        self.press(Modifiers::NONE, Key::Enter);
    }
}
