//! A server runs in a process group of its own, where Ctrl+C does not reach it, so we end it before we go.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

static OPEN: AtomicUsize = AtomicUsize::new(0);
static CANCELS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
const INTERRUPTED: i32 = 130;

/// While one lives, a signal sets its flag and waits for it to be dropped before the program ends.
pub struct Interrupt;

impl Interrupt {
    pub fn guard(cancelled: &Arc<AtomicBool>) -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // Without a handler a signal still ends us, and the server then sees its input close.
            let _ = ctrlc::set_handler(|| {
                Self::end_servers();
                std::process::exit(INTERRUPTED);
            });
        });
        OPEN.fetch_add(1, SeqCst);
        CANCELS.lock().into_iter().for_each(|mut cancels| cancels.push(cancelled.clone()));
        Self
    }

    /// Cancels every open connection, and waits a moment for its server to be gone.
    pub fn end_servers() {
        CANCELS.lock().iter().flat_map(|cancels| cancels.iter()).for_each(|cancelled| cancelled.store(true, SeqCst));
        (0..200).take_while(|_| OPEN.load(SeqCst) > 0).for_each(|_| std::thread::sleep(Duration::from_millis(10)));
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, SeqCst);
    }
}
