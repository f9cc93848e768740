//! What must not outlive the program when a signal ends it: servers, which Ctrl+C does not reach in their own process
//! groups, and half-written files.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

/// The exit code that shells use for Ctrl+C.
const INTERRUPTED: i32 = 130;
/// Ending a server takes well under a second. A signal is never ignored for longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// The flag that cancels each open connection.
static CONNECTIONS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
static CONNECTION_CLOSED: Condvar = Condvar::new();
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// These lists are whole at every moment, so a panic elsewhere does not spoil them.
fn locked<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

fn handle_signals() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler a signal still ends us, and a server then sees its input close.
        let _ = ctrlc::set_handler(|| {
            Interrupt::end_servers();
            // The lock is held to the end, so that no other file is made.
            let files = locked(&TEMPORARY_FILES);
            for path in files.iter() {
                // It may have just been renamed.
                let _ = std::fs::remove_file(path);
            }
            std::process::exit(INTERRUPTED);
        });
    });
}

/// While one lives, a signal sets its flag and waits for it to be dropped before the program ends.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn guard(cancelled: &Arc<AtomicBool>) -> Self {
        handle_signals();
        locked(&CONNECTIONS).push(cancelled.clone());
        Self(cancelled.clone())
    }

    /// Drops the guard. After a signal it never returns, so that nothing is written while the program ends.
    pub fn finish(self) {
        let cancelled = self.0.clone();
        drop(self);
        while cancelled.load(Ordering::SeqCst) {
            std::thread::park();
        }
    }

    /// Cancels every open connection, and waits a moment for its server to be gone.
    pub fn end_servers() {
        let connections = locked(&CONNECTIONS);
        for cancelled in connections.iter() {
            cancelled.store(true, Ordering::SeqCst);
        }
        let _waited = CONNECTION_CLOSED.wait_timeout_while(connections, LONGEST_WAIT, |open| !open.is_empty());
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        locked(&CONNECTIONS).retain(|cancelled| !Arc::ptr_eq(cancelled, &self.0));
        CONNECTION_CLOSED.notify_all();
    }
}

/// Makes a temporary file and hands it to `fill`. A signal in the meantime removes the file.
pub fn with_temporary_file(
    make: impl FnOnce() -> io::Result<NamedTempFile>,
    fill: impl FnOnce(NamedTempFile) -> io::Result<()>,
) -> io::Result<()> {
    handle_signals();
    let mut files = locked(&TEMPORARY_FILES);
    let file = make()?;
    let path = file.path().to_owned();
    files.push(path.clone());
    drop(files);
    let outcome = fill(file);
    locked(&TEMPORARY_FILES).retain(|other| *other != path);
    outcome
}
