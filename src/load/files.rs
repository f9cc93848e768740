//! Reading files, folders and streams, within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Catalog, LoadError, LoadErrorKind, MAX_BYTES, Source};

/// A folder holds all sorts of things, so there, and only there, the name picks what is tried.
const EXTENSIONS: [&str; 6] = ["json", "jsonc", "jsonl", "ndjson", "yaml", "yml"];

impl Catalog {
    /// Reads a file, or the JSON and YAML files in a folder and below it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        if path.is_dir() { open_folder(path) } else { open_file(path) }
    }

    /// Reads a stream to its end.
    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self, LoadError> {
        Self::from_source(read(name, reader, 0)?)
    }
}

fn unreadable(name: &str, error: impl ToString) -> LoadError {
    LoadError::new(name, LoadErrorKind::Unreadable(error.to_string()))
}

fn read(name: &str, reader: impl Read, expected: u64) -> Result<Source, LoadError> {
    if expected > MAX_BYTES as u64 {
        return Err(LoadError::new(name, LoadErrorKind::TooLarge));
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, error))?;
    Source::decode(name, &bytes)
}

fn open_file(path: &Path) -> Result<Catalog, LoadError> {
    let name = path.display().to_string();
    let opened = || -> io::Result<_> { File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) };
    let (length, file) = opened().map_err(|error| unreadable(&name, error))?;
    let mut source = read(&name, file, length)?;
    source.path = Some(path.to_owned());
    Catalog::from_source(source)
}

fn open_folder(folder: &Path) -> Result<Catalog, LoadError> {
    let name = folder.display().to_string();
    let is_foreign = |name: &str| name.starts_with('.') || name == "node_modules";
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_foreign(&entry.file_name().to_string_lossy()));
    let paths: Vec<PathBuf> = entries
        .map(|entry| entry.map(walkdir::DirEntry::into_path))
        .collect::<Result<_, _>>()
        .map_err(|error| unreadable(&name, error))?;
    let wanted = |path: &&PathBuf| {
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let mut catalogs = Vec::new();
    for path in paths.iter().filter(wanted).filter(|path| path.is_file()) {
        catalogs.push(match open_file(path) {
            // A well-formed file of another kind hides no tools; a broken one might.
            Err(error)
                if matches!(
                    error.kind,
                    LoadErrorKind::NoTools | LoadErrorKind::Empty | LoadErrorKind::OpenApi | LoadErrorKind::Servers(_)
                ) =>
            {
                let mut passed_over = Catalog::default();
                passed_over.notices = [format!("passed over: {error}")].into();
                passed_over
            }
            other => other?,
        });
    }
    Some(Catalog::from_iter(catalogs))
        .filter(|all| !all.tools().is_empty())
        .ok_or(LoadError::new(&name, LoadErrorKind::NoTools))
}
