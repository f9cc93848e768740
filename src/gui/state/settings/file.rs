//! The settings file, which other windows and other versions share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};

use super::values::{Change, Fields};
use crate::save;

const FORMAT: u64 = 1;

/// What could be read of a settings file.
struct Stored {
    fields: Fields,
    /// Whether there was something more, which is not JSON.
    is_damaged: bool,
}

impl Stored {
    fn parse(bytes: &[u8]) -> Self {
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut fields = Fields::new();
        let mut parser = serde_json::Deserializer::from_slice(json);
        let outcome = parser.deserialize_map(Collector(&mut fields)).and_then(|()| parser.end());
        Self { fields, is_damaged: outcome.is_err() && !bytes.is_empty() }
    }
}

/// Takes an object's members one by one, so that those before a damaged place are kept.
struct Collector<'f>(&'f mut Fields);

impl<'de> Visitor<'de> for Collector<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.0.insert(key, value);
        }
        Ok(())
    }
}

pub fn read(path: &Path) -> Fields {
    Stored::parse(&fs::read(path).unwrap_or_default()).fields
}

/// Makes these changes to the file as it is now. A file of another format is left alone.
pub fn update(path: &Path, changes: &[Change]) -> anyhow::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Writing replaces the settings file, so the lock that keeps two windows apart is on a file beside it.
    let lock = File::create(path.with_extension("lock"))?;
    lock.lock()?;

    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    let Stored { mut fields, is_damaged } = Stored::parse(&bytes);
    if *fields.entry("format").or_insert(FORMAT.into()) != FORMAT {
        return Ok(());
    }
    if is_damaged || changes.iter().any(|change| change.replaces_unread(&fields)) {
        keep_copy(path, &bytes)?;
    }
    for change in changes {
        change.apply(&mut fields);
    }
    save::atomically(path, |out| Ok(serde_json::to_writer_pretty(out, &fields)?))
}

/// Writes `settings.kept-1.json`, or the next such name that is free.
fn keep_copy(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut number = 1;
    loop {
        match File::create_new(path.with_extension(format!("kept-{number}.json"))) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            copy => return copy?.write_all(bytes),
        }
    }
}
