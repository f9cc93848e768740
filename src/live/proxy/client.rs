//! The client's end: standard input and output, one message a line.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::live::stdio::PIPE_BYTES;

/// Hands over each line with its line break, until the input ends or fails.
pub(super) fn each_line(input: impl Read, mut take: impl FnMut(&[u8])) {
    let mut input = BufReader::with_capacity(PIPE_BYTES, input);
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        take(&line);
        line.clear();
    }
}

/// Standard output.
#[derive(Default)]
pub(super) struct Client {
    is_gone: AtomicBool,
    writers: AtomicUsize,
}

impl Client {
    pub fn send(&self, line: &[u8]) {
        self.writers.fetch_add(1, Ordering::SeqCst);
        let mut out = io::stdout().lock();
        if out.write_all(line).and_then(|()| out.flush()).is_err() {
            self.is_gone.store(true, Ordering::SeqCst);
        }
        self.writers.fetch_sub(1, Ordering::SeqCst);
    }

    /// Whether it has closed its end, so that no answer can reach it.
    pub fn is_gone(&self) -> bool {
        self.is_gone.load(Ordering::SeqCst)
    }

    /// Whether a message is on its way to it.
    pub fn is_receiving(&self) -> bool {
        self.writers.load(Ordering::SeqCst) > 0
    }
}
