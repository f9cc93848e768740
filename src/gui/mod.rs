//! The window. It presents what the library works out, and never computes or waits in a frame.
//!
//! A frame collects finished work, draws, and then applies the actions that drawing returned.

mod actions;
mod app;
mod bars;
mod code;
mod command;
mod compare;
mod dialogs;
mod document;
mod files;
mod inspect;
mod jobs;
mod list;
mod overview;
mod settings;
mod start;
mod syntax;
mod theme;
mod tools;
mod widgets;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use self::app::App;
use crate::{Catalog, Target, Targets};

const PACKAGES: &str =
    "On Debian or Ubuntu a window needs: libegl1 libgl1-mesa-dri libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0.";

/// What the window starts with. The default touches nothing of the user's.
#[derive(Default)]
pub struct Launch {
    /// Files to open and watch.
    pub files: Vec<PathBuf>,
    /// Tools that were already loaded from elsewhere.
    pub loaded: Option<Catalog>,
    /// The target to show first.
    pub target: Option<Target>,
    /// The known targets.
    pub targets: Targets,
    /// Where settings are kept; without it nothing is remembered.
    pub settings_path: Option<PathBuf>,
    /// Whether to try the system's file dialogs before asking for a typed path.
    pub native_dialogs: bool,
}

impl Launch {
    /// With the user's settings and the system's dialogs.
    pub fn for_user() -> Self {
        Self {
            settings_path: dirs::config_dir().map(|folder| folder.join("toolprism").join("settings.json")),
            native_dialogs: true,
            ..Self::default()
        }
    }
}

/// Runs the window until it is closed. The error says what is missing.
pub fn run(launch: Launch) -> Result<(), String> {
    // The app is made first, so that files load while the window system starts.
    let context = egui::Context::default();
    let app = App::new(&context, launch);
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default().with_title("toolprism").with_app_id("toolprism").with_icon(icon);
    let options = eframe::NativeOptions {
        viewport: viewport.with_inner_size(app.settings.size).with_min_inner_size([720.0, 480.0]),
        ..Default::default()
    };

    // A missing system library is a panic inside the window system, which is no crash of ours.
    let opened = Arc::new(AtomicBool::new(false));
    let (usual_hook, is_open) = (panic::take_hook(), opened.clone());
    panic::set_hook(Box::new(move |info| {
        if is_open.load(Ordering::Relaxed) {
            usual_hook(info)
        }
    }));
    let create: eframe::AppCreator = Box::new(|_| {
        opened.store(true, Ordering::Relaxed);
        Ok(Box::new(app))
    });
    let outcome =
        panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native_ext("toolprism", options, Some(context), create)));
    crate::interrupt::Interrupt::end_servers();
    let has_display = !cfg!(all(unix, not(target_os = "macos")))
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    let cause = match outcome {
        Ok(Ok(())) => return Ok(()),
        Err(crash) if opened.load(Ordering::Relaxed) => panic::resume_unwind(crash),
        _ if !has_display => return Err("there is no display, as neither DISPLAY nor WAYLAND_DISPLAY is set.".into()),
        Err(crash) => jobs::crash_message(&*crash),
        Ok(Err(error)) => error.to_string(),
    };
    // The window system puts its own source path in front of the cause.
    let cause = cause.rsplit_once(".rs:").map_or(cause.as_str(), |(_, after)| {
        after.trim_start_matches(|c: char| c.is_ascii_digit() || ": ".contains(c))
    });
    Err(format!("{}. {PACKAGES}", cause.trim_end_matches('.')))
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn on_exit(&mut self) {
        self.remember();
    }
}
