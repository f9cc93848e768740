//! The tools that are open, and the edits made to them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::derived::Shared;
use super::jobs::{Task, Workers};
use super::live::Live;
use super::loaded::{Loaded, Watch};
use crate::{Catalog, LoadError, ReadAs, Tool};

/// Tells one load of tools from another. An edit does not change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Generation(u64);

impl Generation {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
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

/// The editor's texts, by the position of their tool.
pub type Texts = BTreeMap<usize, String>;

/// A job that reads one edited schema into the catalog.
struct Parsing {
    index: usize,
    text: String,
    task: Option<Task<Result<Catalog, LoadError>>>,
}

pub struct Document {
    pub label: String,
    /// The files that were opened, which are watched.
    pub paths: Vec<PathBuf>,
    pub read_as: ReadAs,
    pub live: Option<Shared<Live>>,
    /// With the edits in it. It is never empty.
    pub catalog: Shared<Catalog>,
    pub generation: Generation,
    /// Lasts for as long as each position stands for the same tool, and so across a save or a reload.
    pub lineup: Generation,
    /// "9 tools", or "1 tool and 1 response schema".
    pub counted: String,
    /// The bytes in the longest name of a tool.
    pub longest_name: usize,
    /// A position in the catalog.
    pub selected: usize,
    /// What the same source gave the time before.
    pub before_reload: Option<Shared<Catalog>>,
    /// Without the edits.
    as_read: Shared<Catalog>,
    fingerprint: Option<u64>,
    /// Until it has, the selection is on the first tool for want of marks.
    has_chosen_tool: bool,
    edits: BTreeMap<usize, Edit>,
    watch: Option<Watch>,
    parsing: Option<Parsing>,
}

impl Document {
    /// `before` is the same tools as they were read last. The selection stays on the tool of the same name.
    pub fn new(loaded: Loaded, before: Option<&Self>) -> Self {
        let same_source = before.filter(|before| before.has_the_source_of(&loaded));
        let Loaded { catalog, label, paths, read_as, watch, live, fingerprint } = loaded;
        let catalog = Shared::from(catalog);
        let same_tools = before.filter(|before| before.has_the_tools_of(&catalog));
        let selected = before.and_then(|before| before.selection_in(&catalog));
        let before_reload = same_source.map(|before| match &before.before_reload {
            // One save is often noticed twice.
            Some(earlier) if fingerprint.is_some() && fingerprint == before.fingerprint => earlier.clone(),
            _ => before.as_read.clone(),
        });
        Self {
            label,
            paths,
            read_as,
            live: live.map(Shared::from),
            selected: selected.unwrap_or(0),
            has_chosen_tool: selected.is_some() && before.is_some_and(Self::has_chosen_tool),
            counted: catalog.counted(),
            longest_name: catalog.tools().iter().map(|tool| tool.name().len()).max().unwrap_or(0),
            as_read: catalog.clone(),
            catalog,
            before_reload,
            fingerprint,
            generation: Generation::next(),
            lineup: same_tools.map_or_else(Generation::next, |before| before.lineup),
            edits: BTreeMap::new(),
            watch,
            parsing: None,
        }
    }

    pub fn has_the_source_of(&self, loaded: &Loaded) -> bool {
        match (&self.live, &loaded.live) {
            (Some(own), Some(other)) => own.is_same(other),
            _ => !self.paths.is_empty() && self.paths == loaded.paths,
        }
    }

    /// Tools that were pasted or captured cannot be had again.
    pub fn can_reload(&self) -> bool {
        self.live.is_some() || !self.paths.is_empty()
    }

    fn has_the_tools_of(&self, other: &Catalog) -> bool {
        self.catalog.tools().iter().map(Tool::name).eq(other.tools().iter().map(Tool::name))
    }

    /// Names may repeat, so the same position is tried first.
    fn selection_in(&self, other: &Catalog) -> Option<usize> {
        let own = &self.catalog.tools()[self.selected];
        let is_same = |tool: &Tool| tool.name() == own.name() && tool.server_name() == own.server_name();
        if other.tools().get(self.selected).is_some_and(is_same) {
            return Some(self.selected);
        }
        other.tools().iter().position(is_same).or_else(|| other.position(own.name()))
    }

    pub fn select(&mut self, index: usize) {
        if index < self.catalog.tools().len() {
            self.selected = index;
            self.has_chosen_tool = true;
        }
    }

    pub fn has_chosen_tool(&self) -> bool {
        self.has_chosen_tool || !self.edits.is_empty()
    }

    pub fn forget_failed_servers(&mut self) {
        self.live = self.live.as_ref().map(|live| live.without(self.catalog.failed_servers()).into());
        self.catalog = self.catalog.without_failed_servers().into();
        // It would bring the catalog back as it was, so it starts again.
        self.parsing = None;
    }

    pub fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    pub fn take_change_on_disk(&self) -> bool {
        self.watch.as_ref().is_some_and(Watch::take_change)
    }

    /// The edit of the selected tool, if one has begun.
    pub fn edit(&self) -> Option<&Edit> {
        self.edits.get(&self.selected)
    }

    pub fn edit_mut(&mut self) -> Option<&mut Edit> {
        self.edits.get_mut(&self.selected)
    }

    /// The edit of the selected tool, which starts on `text` if there is none yet.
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
        self.edits.values().any(|edit| edit.text != edit.saved)
    }

    /// Whether the catalog holds everything that was typed.
    pub fn is_parsed(&self) -> bool {
        self.edits.values().all(|edit| edit.text == edit.parsed)
    }

    /// Names the first edited schema that does not read, and says why. The catalog has its last good text.
    pub fn broken_edit(&self) -> Option<String> {
        let (index, error) = self.edits.iter().find_map(|(index, edit)| Some((*index, edit.error.as_ref()?)))?;
        Some(format!("the schema of {} {}", self.catalog.tools()[index].name(), error.kind))
    }

    /// The tools whose schema differs from their file's.
    pub fn edited_tools(&self) -> Vec<Tool> {
        let tools = self.edits.keys().map(|index| &self.catalog.tools()[*index]);
        tools.filter(|tool| tool.base().is_some()).cloned().collect()
    }

    pub fn texts(&self) -> Texts {
        self.edits.iter().map(|(index, edit)| (*index, edit.text.clone())).collect()
    }

    pub fn mark_saved(&mut self, texts: Texts) {
        for (index, text) in texts {
            if let Some(edit) = self.edits.get_mut(&index) {
                edit.saved = text;
            }
        }
    }

    /// The files that were read.
    pub fn source_paths(&self) -> Vec<PathBuf> {
        self.catalog.paths().to_vec()
    }

    /// Takes in a finished parse, cancels one whose text has been typed over, and starts the next that is due.
    pub fn follow_edits(&mut self, workers: &Workers) {
        self.collect_parse();
        if self.parsing.is_some() {
            return;
        }
        let Some((&index, edit)) = self.edits.iter().find(|(_, edit)| edit.text != edit.parsed) else { return };
        let (catalog, text, first_line) = (self.catalog.clone(), edit.text.clone(), edit.first_line);
        let task = workers.spawn(move |progress| {
            let edited = catalog.tools()[index].with_schema(&text, first_line);
            progress.check()?;
            Ok(edited.map(|tool| catalog.with_tool(index, &tool)))
        });
        self.parsing = Some(Parsing { index, text: edit.text.clone(), task: Some(task) });
    }

    fn collect_parse(&mut self) {
        let Some(mut parsing) = self.parsing.take() else { return };
        let Some(edit) = self.edits.get_mut(&parsing.index) else { return };
        let Some(outcome) = Task::finished(&mut parsing.task) else {
            if edit.text == parsing.text {
                self.parsing = Some(parsing);
            }
            return;
        };
        edit.parsed = parsing.text;
        edit.error = None;
        match outcome {
            Ok(catalog) => self.catalog = catalog.into(),
            Err(error) => edit.error = Some(error),
        }
    }
}
