//! The proxy in front of a command. One thread serves each direction, so a message costs one read and one write.

use std::io::{self, Write};
use std::process::{ChildStdin, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;

use super::client::{Client, each_line};
use super::relay::Relay;
use super::{LAST_ANSWERS, Proxy, TURN, locked, spawn};
use crate::live::{group, stdio};

/// How long a server gets to end once its input has, as the official clients give it.
const TIME_TO_END: Duration = Duration::from_secs(2);
/// How long output is waited for after the server's end. Only a process that left its group can still hold the pipe.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
/// How often a server that is about to end is looked at.
const SHORT_TURN: Duration = Duration::from_millis(2);

/// What the threads share.
struct Link {
    relay: Mutex<Relay>,
    client: Client,
    /// The server's input; `None` once it is closed.
    input: Mutex<Option<ChildStdin>>,
    /// For the thread that reads the server's output. If it wrote by itself, each could wait for the other's pipe.
    queue: Sender<Queued>,
    queued: AtomicUsize,
    has_client_ended: AtomicBool,
    has_output_ended: AtomicBool,
    supervisor: Thread,
}

enum Queued {
    Line(Vec<u8>),
    End,
}

impl Proxy {
    /// Serves until the server ends, and gives its status; `None` where the proxy had to end it.
    pub fn run_command(
        self,
        program: &str,
        arguments: &[String],
        cancelled: &AtomicBool,
    ) -> io::Result<Option<ExitStatus>> {
        let mut command = stdio::command(program, &[], None).into_std();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::inherit());
        let mut server = group::start(command)?;
        let _guard = Guard::over(&*server);
        let finished = serve(self, &mut *server, cancelled);
        group::end(&mut *server);
        let Finished { link, reader, status } = finished?;
        link.await_last_output(&reader, cancelled);
        Ok(status)
    }
}

/// A connection that is over, but for the server's last output.
struct Finished {
    link: Arc<Link>,
    reader: JoinHandle<()>,
    status: Option<ExitStatus>,
}

fn serve(proxy: Proxy, server: &mut dyn ChildWrapper, cancelled: &AtomicBool) -> io::Result<Finished> {
    let output = server.stdout().take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (queue, queued_lines) = mpsc::channel();
    let link = Arc::new(Link {
        relay: Mutex::new(Relay::new(proxy)),
        client: Client::default(),
        input: Mutex::new(server.stdin().take()),
        queue,
        queued: AtomicUsize::new(0),
        has_client_ended: AtomicBool::new(false),
        has_output_ended: AtomicBool::new(false),
        supervisor: thread::current(),
    });
    let own = link.clone();
    spawn(move || own.write_queued(&queued_lines))?;
    let own = link.clone();
    spawn(move || {
        each_line(io::stdin(), |line| own.client_sent(line));
        own.announce(&own.has_client_ended);
    })?;
    let own = link.clone();
    let reader = spawn(move || {
        each_line(output, |line| own.server_sent(line));
        own.announce(&own.has_output_ended);
    })?;
    let status = link.supervise(server, cancelled)?;
    Ok(Finished { link, reader, status })
}

impl Link {
    fn client_sent(&self, line: &[u8]) {
        let mut relay = locked(&self.relay);
        let mut outbox = relay.client_sent(line);
        // A cancellation must not overtake its call.
        if self.queued.load(Ordering::SeqCst) > 0 {
            for line in outbox.to_server.drain(..) {
                self.enqueue(Queued::Line(line.into_owned()));
            }
        }
        drop(relay);
        for line in &outbox.to_server {
            self.write(line);
        }
        for line in &outbox.to_client {
            self.client.send(line);
        }
    }

    fn server_sent(&self, line: &[u8]) {
        let mut relay = locked(&self.relay);
        let outbox = relay.server_sent(line);
        for line in outbox.to_server {
            self.enqueue(Queued::Line(line.into_owned()));
        }
        drop(relay);
        for line in &outbox.to_client {
            self.client.send(line);
        }
    }

    fn enqueue(&self, next: Queued) {
        self.queued.fetch_add(1, Ordering::SeqCst);
        // Its receiver lives as long as this link.
        let _ = self.queue.send(next);
    }

    fn write_queued(&self, queue: &Receiver<Queued>) {
        for next in queue {
            match next {
                Queued::Line(line) => self.write(&line),
                Queued::End => *locked(&self.input) = None,
            }
            self.queued.fetch_sub(1, Ordering::SeqCst);
        }
    }

    fn write(&self, line: &[u8]) {
        if let Some(input) = &mut *locked(&self.input) {
            // A server that has closed its input is ending, and its status will say why.
            let _ = input.write_all(line);
        }
    }

    fn announce(&self, end: &AtomicBool) {
        end.store(true, Ordering::SeqCst);
        self.supervisor.unpark();
    }

    /// Waits for the server's end, through the steps by which a connection closes.
    fn supervise(&self, server: &mut dyn ChildWrapper, cancelled: &AtomicBool) -> io::Result<Option<ExitStatus>> {
        let is_cut = || self.client.is_gone() || self.has_output_ended.load(Ordering::SeqCst);
        let mut wait = |most: Duration, turn: Duration, is_done: &dyn Fn() -> bool| {
            let started = Instant::now();
            loop {
                let status = server.inner_mut().try_wait()?;
                if status.is_some() || cancelled.load(Ordering::SeqCst) || is_done() || started.elapsed() >= most {
                    return io::Result::Ok(status);
                }
                thread::park_timeout(turn);
            }
        };
        wait(Duration::MAX, TURN, &|| is_cut() || self.has_client_ended.load(Ordering::SeqCst))?;
        wait(LAST_ANSWERS, SHORT_TURN, &|| is_cut() || !locked(&self.relay).may_ask_more())?;
        self.enqueue(Queued::End);
        wait(LAST_ANSWERS, TURN, &|| is_cut() || !locked(&self.relay).owes_answers())?;
        wait(TIME_TO_END, SHORT_TURN, &|| false)
    }

    fn await_last_output(&self, reader: &JoinHandle<()>, cancelled: &AtomicBool) {
        let mut last_busy = Instant::now();
        while !reader.is_finished() && !cancelled.load(Ordering::SeqCst) && last_busy.elapsed() < LAST_OUTPUT {
            if self.client.is_receiving() || self.relay.try_lock().is_err() {
                last_busy = Instant::now();
            }
            thread::park_timeout(SHORT_TURN);
        }
    }
}

/// Ends the server's group if the proxy is killed outright, as some clients do to their servers. It is a shell in that
/// group, which waits for a pipe of ours to close. On Windows the job object does the same.
struct Guard {
    #[cfg(unix)]
    shell: Option<std::process::Child>,
}

impl Guard {
    #[cfg(unix)]
    fn over(server: &dyn ChildWrapper) -> Self {
        use std::os::unix::process::CommandExt;

        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", "trap '' TERM; read -r line; kill -s KILL 0"]).process_group(server.id().cast_signed());
        // Without a shell, the server still sees its input end.
        Self { shell: shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok() }
    }

    #[cfg(not(unix))]
    fn over(_: &dyn ChildWrapper) -> Self {
        Self {}
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.shell {
            // This closes its input, so it ends if it has not already.
            let _ = shell.wait();
        }
    }
}
