//! What is remembered between runs: never a file's contents, a command or a header.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl From<Theme> for egui::ThemePreference {
    fn from(theme: Theme) -> Self {
        [Self::System, Self::Light, Self::Dark][theme as usize]
    }
}

/// Users store this. A later format must keep reading this one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    pub size: [f32; 2],
    pub theme: Theme,
    /// The ids of the targets on show; empty for the main ones.
    pub shown: Vec<String>,
    pub target: Option<String>,
    /// The ids of the columns of Compare.
    pub compared: Vec<String>,
    pub recent: Vec<PathBuf>,
    pub profiles: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            size: [1360.0, 860.0],
            theme: Theme::System,
            shown: Vec::new(),
            target: None,
            compared: Vec::new(),
            recent: Vec::new(),
            profiles: Vec::new(),
        }
    }
}

impl Settings {
    /// The defaults where the file is missing or damaged.
    pub fn read(path: &Path) -> Self {
        let settings: Self =
            std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let is_sane = settings.size.iter().all(|side| (300.0..=8192.0).contains(side));
        Self { size: if is_sane { settings.size } else { Self::default().size }, ..settings }
    }

    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        crate::save::atomically(path, |out| Ok(serde_json::to_writer_pretty(out, self)?))
    }

    /// JSON holds only text, so a path that is not text is not remembered.
    pub fn add_path(paths: &mut Vec<PathBuf>, path: &Path) {
        if let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) {
            paths.retain(|known| *known != path);
            paths.insert(0, path);
        }
    }

    pub fn without_size(&self) -> Self {
        Self { size: [0.0; 2], ..self.clone() }
    }

    pub fn add_recent(&mut self, path: &Path) {
        Self::add_path(&mut self.recent, path);
        self.recent.truncate(MOST_RECENT);
    }
}
