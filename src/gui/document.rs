//! The tools that are open, the edits made to them, and the watch on their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use notify::{RecursiveMode, Watcher};

use super::jobs::{Task, Workers};
use crate::text::counted;
use crate::{Catalog, LoadError, Tool};

/// What a worker hands over once an input is read.
pub struct Loaded {
    pub catalog: Catalog,
    pub label: String,
    pub paths: Vec<PathBuf>,
    pub watch: Option<Watch>,
}

impl Loaded {
    pub fn unwatched(catalog: Catalog) -> Self {
        let label = catalog.tools().first().map_or("", |tool| tool.source().name()).to_owned();
        Self { catalog, label, paths: Vec::new(), watch: None }
    }

    pub fn from_files(paths: Vec<PathBuf>, context: &egui::Context) -> Result<Self, LoadError> {
        // Watching starts first, so that a save during the read is not missed.
        let watch = Watch::start(&paths, context);
        let catalog = paths.iter().map(Catalog::open).collect::<Result<_, _>>()?;
        let label = match &paths[..] {
            [only] => only.file_name().unwrap_or(only.as_os_str()).to_string_lossy().into_owned(),
            several => counted(several.len(), "file"),
        };
        Ok(Self { catalog, label, paths, watch })
    }
}

pub struct Watch {
    _watcher: notify::RecommendedWatcher,
    changed: Arc<AtomicBool>,
}

impl Watch {
    /// Watches each file's folder, since editors save by renaming a new file over the old one.
    fn start(paths: &[PathBuf], context: &egui::Context) -> Option<Self> {
        let real: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let changed = Arc::new(AtomicBool::new(false));
        let (flag, context, wanted) = (changed.clone(), context.clone(), real.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let concerns_us = |path: &PathBuf| wanted.iter().any(|own| path.starts_with(own));
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(concerns_us)) {
                flag.store(true, Ordering::Relaxed);
                context.request_repaint();
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).ok()?;
        for path in &real {
            let (folder, mode) = if path.is_dir() {
                (path.as_path(), RecursiveMode::Recursive)
            } else {
                (path.parent()?, RecursiveMode::NonRecursive)
            };
            watcher.watch(folder, mode).ok()?;
        }
        Some(Self { _watcher: watcher, changed })
    }
}

/// One schema's text in the editor.
pub struct Edit {
    pub text: String,
    pub first_line: usize,
    /// Why the text does not read; the last good result then stays on show.
    pub error: Option<LoadError>,
    saved: String,
    /// The text that the catalog or the error stands for.
    parsed: String,
}

struct Parsed {
    index: usize,
    text: String,
    outcome: Result<Catalog, LoadError>,
}

pub struct Document {
    pub label: String,
    pub paths: Vec<PathBuf>,
    /// With the edits in it.
    pub catalog: Catalog,
    /// Changes whenever the catalog does.
    pub revision: u64,
    /// Changes whenever tools are loaded, but not with an edit.
    pub generation: u64,
    pub selected: usize,
    pub edits: BTreeMap<usize, Edit>,
    watch: Option<Watch>,
    parsing: Option<Task<Parsed>>,
}

fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Document {
    /// The selection stays on the tool of the same name as in `before`.
    pub fn new(loaded: Loaded, before: Option<&Self>) -> Self {
        let Loaded { catalog, label, paths, watch } = loaded;
        let kept = before.and_then(|before| {
            let in_place = catalog.tools().get(before.selected).is_some_and(|tool| tool.name() == before.tool().name());
            in_place.then_some(before.selected).or_else(|| catalog.position(before.tool().name()))
        });
        let revision = next_revision();
        Self {
            label,
            paths,
            catalog,
            revision,
            generation: revision,
            selected: kept.unwrap_or(0),
            edits: BTreeMap::new(),
            watch,
            parsing: None,
        }
    }

    /// A catalog is never empty, and the selection never leaves it.
    pub fn tool(&self) -> &Tool {
        &self.catalog.tools()[self.selected]
    }

    pub fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    pub fn take_change_on_disk(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.changed.swap(false, Ordering::Relaxed))
    }

    pub fn begin_edit(&mut self, text: &str, first_line: usize) -> &mut Edit {
        self.edits.entry(self.selected).or_insert_with(|| Edit {
            text: text.to_owned(),
            first_line,
            error: None,
            saved: text.to_owned(),
            parsed: text.to_owned(),
        })
    }

    pub fn is_unsaved(&self, index: usize) -> bool {
        self.edits.get(&index).is_some_and(|edit| edit.text != edit.saved)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.edits.keys().any(|index| self.is_unsaved(*index))
    }

    /// Whether the catalog holds everything that was typed.
    pub fn is_parsed(&self) -> bool {
        self.edits.values().all(|edit| edit.text == edit.parsed)
    }

    /// The tools whose schema differs from their file's.
    pub fn edited_tools(&self) -> Vec<Tool> {
        self.edits
            .keys()
            .map(|index| self.catalog.tools()[*index].clone())
            .filter(|tool| tool.base().is_some())
            .collect()
    }

    pub fn texts(&self) -> Vec<(usize, String)> {
        self.edits.iter().map(|(index, edit)| (*index, edit.text.clone())).collect()
    }

    pub fn mark_saved(&mut self, texts: Vec<(usize, String)>) {
        for (index, text) in texts {
            self.edits.entry(index).and_modify(|edit| edit.saved = text);
        }
    }

    pub fn source_paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            self.catalog.tools().iter().filter_map(|tool| tool.base().unwrap_or(tool).source().path()).collect();
        paths.dedup();
        paths.into_iter().map(Path::to_owned).collect()
    }

    /// Takes in a finished parse, and starts the next one that is due.
    pub fn follow_edits(&mut self, workers: &Workers) {
        if let Some(Parsed { index, text, outcome }) = Task::finished(&mut self.parsing)
            && let Some(edit) = self.edits.get_mut(&index)
        {
            (edit.parsed, edit.error) = (text, outcome.as_ref().err().cloned());
            if let Ok(catalog) = outcome {
                (self.catalog, self.revision) = (catalog, next_revision());
            }
        }
        if let Some((&index, edit)) =
            self.edits.iter().find(|(_, edit)| edit.text != edit.parsed).filter(|_| self.parsing.is_none())
        {
            let (catalog, text, first_line) = (self.catalog.clone(), edit.text.clone(), edit.first_line);
            self.parsing = Some(workers.spawn(move |_| {
                let outcome =
                    catalog.tools()[index].with_schema(&text, first_line).map(|tool| catalog.with_tool(index, &tool));
                Parsed { index, text, outcome }
            }));
        }
    }
}
