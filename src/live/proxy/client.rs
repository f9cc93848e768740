//! The client's end: standard input and output, one message a line.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use memchr::memchr;

use crate::live::stdio::PIPE_BYTES;

/// Hands over each line with its line break, until the input ends or fails.
pub(super) fn each_line(input: impl Read, mut take: impl FnMut(&[u8])) {
    let mut input = BufReader::with_capacity(PIPE_BYTES, input);
    let mut line = Vec::new();
    loop {
        let chunk = match input.fill_buf() {
            Ok([]) => break,
            Ok(chunk) => chunk,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) => return,
        };
        // `read_until` does the same, but its search is several times slower, which a large call would wait for.
        let length = memchr(b'\n', chunk).map_or(chunk.len(), |at| at + 1);
        line.extend_from_slice(&chunk[..length]);
        input.consume(length);
        if line.ends_with(b"\n") {
            take(&line);
            line.clear();
        }
    }
    if !line.is_empty() {
        take(&line);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_whole_whatever_their_length_and_the_last_needs_no_break() {
        let long = format!("{}\n", "a".repeat(2 * PIPE_BYTES));
        let lines = ["one\r\n", "\n", &long, "last"];
        let mut taken = Vec::new();
        each_line(lines.concat().as_bytes(), |line| taken.push(line.to_vec()));
        assert_eq!(taken, lines.map(str::as_bytes));
    }
}
