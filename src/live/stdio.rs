//! A server as a child process, which does not outlive the request.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::pin::pin;
use std::process::Stdio;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::process::{ChildStderr, ChildStdout, Command};

use super::failure::{Failure, Stage};
use super::pages::{Inbox, List};
use super::search_path;
use super::session::{GRACE, Session};
use super::tail::{Tail, last_lines};
use crate::load::{MAX_BYTES, Secret};

/// How much of stderr is kept, and how much of that is shown: enough for the end of a stack trace.
const STDERR_BYTES: usize = 4096;
const STDERR_LINES: usize = 12;
/// The size of a system's pipe.
pub(super) const PIPE_BYTES: usize = 64 << 10;

/// The program is looked up from its own folder, and on its own `PATH` if it is given one.
pub(super) fn command(program: &str, environment: &[(String, Secret)], folder: Option<&Path>) -> Command {
    let is_path = |name: &str| if cfg!(windows) { name.eq_ignore_ascii_case("PATH") } else { name == "PATH" };
    let own_path = environment.iter().rfind(|(name, _)| is_path(name)).map(|(_, value)| value.expose().into());
    let path: Option<OsString> = own_path.or_else(|| search_path::replacement().map(OsString::from));
    let folder = folder.unwrap_or(Path::new("."));
    // On Windows this also finds `npx.cmd` for `npx`, which starting it would not.
    let found = which::which_in(program, path.clone().or_else(|| std::env::var_os("PATH")), folder);
    // Where it is not found, starting it gives the system's reason.
    let mut command = Command::new(found.unwrap_or_else(|_| program.into()));
    if let Some(path) = path {
        command.env("PATH", path);
    }
    command.envs(environment.iter().map(|(name, value)| (name, value.expose()))).current_dir(folder);
    command
}

pub(super) fn start(mut command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Launchers such as npx start the real server as a child, so the whole group is ended.
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command
        .wrap(process_wrap::tokio::CreationFlags(super::console::creation_flags()))
        .wrap(process_wrap::tokio::JobObject);
    command.wrap(KillOnDrop).spawn()
}

pub(super) async fn list(mut child: Box<dyn ChildWrapper>, session: Session<'_>) -> Result<List, Failure> {
    let (Some(stdin), Some(stdout), Some(stderr)) =
        (child.stdin().take(), child.stdout().take(), child.stderr().take())
    else {
        return Err(Failure::new("it has no pipes"));
    };
    let tail = Tail::new(STDERR_BYTES);
    let stderr_reader = tokio::spawn(keep_tail(stderr, tail.clone()));
    let (messages, relayed) = tokio::io::duplex(PIPE_BYTES);
    let relaying = tokio::spawn(relay(stdout, relayed, session.inbox.clone()));
    let mut talk = pin!(session.run(AsyncRwTransport::new(messages, stdin)));
    let outcome = tokio::select! {
        outcome = &mut talk => outcome,
        // A process that it started may hold its output open, so the connection is closed from this end.
        () = crash(child.inner_mut()) => {
            relaying.abort();
            talk.await
        }
    };

    // Its input is closed by now. A server that ends by itself can clean up, such as a container that it runs.
    let _ = tokio::time::timeout(GRACE, child.wait()).await;
    // The program's own, as the rest of its group may still run.
    let status = child.inner_mut().try_wait().ok().flatten();
    // Both fail only where the group is gone already.
    let _ = child.start_kill();
    let _ = tokio::time::timeout(GRACE, async { (child.wait().await, stderr_reader.await) }).await;

    let Err(mut failure) = outcome else { return outcome };
    if let Some(status) = status
        && (failure.stage == Stage::Closed
            || (matches!(failure.stage, Stage::Unreached | Stage::Other) && !status.success()))
    {
        failure = Failure::new(format!("it ended before it listed its tools ({status})"));
    }
    Err(Failure { stderr: last_lines(tail.text().lines(), STDERR_LINES), ..failure })
}

/// Waits until the program has failed, and its last output has had time to arrive. A launcher that ends well may have
/// left the real server running.
async fn crash(program: &mut dyn ChildWrapper) {
    match program.wait().await {
        Ok(status) if !status.success() => tokio::time::sleep(GRACE).await,
        _ => std::future::pending().await,
    }
}

/// Passes the server's lines on to the MCP library, but for the pages of its list.
async fn relay(stdout: ChildStdout, mut library: DuplexStream, inbox: Inbox) -> io::Result<()> {
    let mut stdout = BufReader::with_capacity(PIPE_BYTES, stdout);
    let mut line = Vec::new();
    while (&mut stdout).take(MAX_BYTES as u64).read_until(b'\n', &mut line).await? > 0 {
        if let Some(emptied) = inbox.intercept(&line) {
            line = (emptied + "\n").into_bytes();
        }
        library.write_all(&line).await?;
        line.clear();
    }
    Ok(())
}

async fn keep_tail(mut stderr: ChildStderr, tail: Tail) {
    let mut chunk = [0; STDERR_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        tail.add(&chunk[..length]);
    }
}
