//! A client as a child process, which does not outlive the capture.

use std::io::{self, PipeReader, Read};
use std::process::{ExitStatus, Stdio};
use std::thread;

use process_wrap::std::ChildWrapper;
use tempfile::TempDir;

use super::setup::{self, Place};
use crate::live::tail::{Tail, last_lines};
use crate::live::{Orphans, group, inherited};
use crate::load::{Secret, without_secrets};

/// How much of the client's output is kept, and how much of that is shown: enough for a stack trace and its cause.
const OUTPUT_BYTES: usize = 8192;
const OUTPUT_LINES: usize = 20;

/// A client that talks to the listener. Dropping it ends the client and all that it started.
pub struct RunningClient {
    child: Box<dyn ChildWrapper>,
    output: Tail,
    arguments: Vec<String>,
    /// Dropped in this order, so that nothing still writes into the folder.
    _orphans: Orphans,
    _scratch: TempDir,
}

impl RunningClient {
    /// Starts it without input, and with its output kept from ours.
    pub fn start(program: &str, arguments: &[String], url: &str) -> io::Result<Self> {
        let mut folder = tempfile::Builder::new();
        // It may get a copy of settings that hold keys.
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = folder.prefix("toolprism-").tempdir()?;
        let mut command = setup::command(program, arguments, Place { url, scratch: scratch.path() })?;

        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let output = Tail::new(OUTPUT_BYTES);
        let tail = output.clone();
        thread::Builder::new().spawn(move || keep_tail(reader, &tail))?;

        let orphans = Orphans::adopt();
        Ok(Self {
            child: group::start(command)?,
            output,
            arguments: arguments.to_vec(),
            _orphans: orphans,
            _scratch: scratch,
        })
    }

    /// How the program itself ended, if it has. What it started may still run.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().try_wait().ok().flatten()
    }

    /// The end of its output, without its arguments and the secrets of its environment.
    pub fn last_lines(&self) -> String {
        let text = self.masked(&anstream::adapter::strip_str(&self.output.text()).to_string());
        last_lines(text.lines().filter(|line| !line.trim().is_empty()), OUTPUT_LINES)
    }

    fn masked(&self, text: &str) -> String {
        let inherited = inherited::secrets();
        without_secrets(text, self.arguments.iter().map(String::as_str).chain(inherited.iter().map(Secret::expose)), "")
    }
}

impl Drop for RunningClient {
    fn drop(&mut self) {
        group::end(&mut *self.child);
    }
}

fn keep_tail(mut reader: PipeReader, tail: &Tail) {
    let mut chunk = [0; OUTPUT_BYTES];
    while let Ok(length @ 1..) = reader.read(&mut chunk) {
        tail.add(&chunk[..length]);
    }
}
