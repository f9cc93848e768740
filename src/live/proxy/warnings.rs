//! Warnings, written on a thread of their own. Some clients never read standard error, and no list may wait for that.

use std::io;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// How long the last warnings get to be written.
const LAST_WARNINGS: Duration = Duration::from_secs(1);

enum Note {
    Warning(String),
    /// Its sender is dropped once all before it has been written.
    Mark(Sender<()>),
}

#[derive(Clone)]
pub(crate) struct Warnings(Sender<Note>);

impl Warnings {
    pub fn to(write: fn(&str)) -> io::Result<Self> {
        let (sender, notes) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            for note in notes {
                match note {
                    Note::Warning(warning) => write(&warning),
                    Note::Mark(sender) => drop(sender),
                }
            }
        })?;
        Ok(Self(sender))
    }

    /// No warning may hold a call's arguments.
    pub fn say(&self, warning: String) {
        // The writer lives as long as any sender.
        let _ = self.0.send(Note::Warning(warning));
    }

    pub fn flush(&self) {
        let (mark, reached) = mpsc::channel();
        let _ = self.0.send(Note::Mark(mark));
        let _ = reached.recv_timeout(LAST_WARNINGS);
    }
}
