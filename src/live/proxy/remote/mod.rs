//! The proxy in front of an address. Each message is one request, and none waits for another's answer.

mod exchange;
mod headers;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use rustc_hash::FxHashMap;
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};

use self::exchange::{Connection, Outgoing};
use super::client::{Client, each_line};
use super::message::{INITIALIZE, Id, Line, Message, decoded};
use super::relay::{Outbox, Relay};
use super::{LAST_ANSWERS, Proxy, TURN, locked, spawn};
use crate::live::ConnectError;
use crate::live::failure::Failure;
use crate::load::Server;

/// How long later messages wait for one that must arrive first: the handshake, or a notification.
const LONGEST_PRECEDENCE: Duration = Duration::from_secs(10);

/// What the thread that reads the client shares with the requests.
struct Link {
    relay: Mutex<Relay>,
    client: Client,
    to_server: UnboundedSender<Vec<u8>>,
    has_client_ended: AtomicBool,
}

impl Link {
    /// Runs one step of the relay, and sends what comes of it.
    fn pass<'l>(&self, step: impl FnOnce(&mut Relay) -> Outbox<'l>) {
        let mut relay = locked(&self.relay);
        let outbox = step(&mut relay);
        for line in outbox.to_server {
            // It is closed only once the proxy ends.
            let _ = self.to_server.unbounded_send(line.into_owned());
        }
        drop(relay);
        for line in &outbox.to_client {
            self.client.send(line);
        }
    }

    /// Over HTTP a message may span lines. In JSON a line break is only ever white space.
    fn server_sent(&self, message: &str) {
        let line = message.trim().replace(['\n', '\r'], " ") + "\n";
        self.pass(|relay| relay.server_sent(line.as_bytes()));
    }
}

impl Proxy {
    /// Serves until the client's input ends, or a server of the old SSE transport closes its stream.
    pub fn run_remote(self, server: &Server, cancelled: &AtomicBool) -> Result<(), ConnectError> {
        let unstarted = |failure: Failure| ConnectError::from(failure.of(&server.name, str::to_owned));
        let no_threads = |error: io::Error| unstarted(Failure::quoting("it could not be asked", &error));
        let (to_server, lines) = mpsc::unbounded();
        let warnings = self.warnings.clone();
        let relay = Mutex::new(Relay::new(self));
        let link = Arc::new(Link { relay, client: Client::default(), to_server, has_client_ended: false.into() });
        let connection = Arc::new(Connection::new(server, link.clone(), warnings).map_err(unstarted)?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(no_threads)?;
        let own = link.clone();
        let read_client = move || {
            each_line(io::stdin(), |line| own.pass(|relay| relay.client_sent(line)));
            own.has_client_ended.store(true, Ordering::SeqCst);
        };
        spawn(read_client).map_err(no_threads)?;
        runtime.block_on(async {
            let is_cut = || cancelled.load(Ordering::SeqCst) || link.client.is_gone() || connection.is_lost();
            tokio::select! {
                () = send_each(lines, &link, &connection) => {}
                () = async { while !is_cut() { sleep(TURN).await } } => {}
            }
            connection.close().await;
        });
        runtime.shutdown_background();
        if connection.is_lost() { Err(unstarted(Failure::new("it closed the connection"))) } else { Ok(()) }
    }
}

/// A request that is under way.
struct Running {
    task: AbortHandle,
    /// From MCP 2026-07-28 on, closing its stream is what cancels it.
    is_stateless: bool,
}

/// Sends the client's lines until it has said all and got its answers.
async fn send_each(mut lines: UnboundedReceiver<Vec<u8>>, link: &Link, connection: &Arc<Connection>) {
    let mut running = FxHashMap::default();
    let mut ended_at = None;
    loop {
        match timeout(TURN, lines.next()).await {
            Ok(Some(line)) => send(&decoded(&line), link, connection, &mut running).await,
            Ok(None) => return,
            Err(_) if link.has_client_ended.load(Ordering::SeqCst) => {
                let waited = ended_at.get_or_insert_with(Instant::now).elapsed();
                if !locked(&link.relay).owes_answers() || waited >= LAST_ANSWERS {
                    return;
                }
            }
            Err(_) => {}
        }
    }
}

async fn send(text: &str, link: &Link, connection: &Arc<Connection>, running: &mut FxHashMap<Id, Running>) {
    if text.trim().is_empty() {
        return;
    }
    running.retain(|_, request| !request.task.is_finished());
    let message = Message::read(text);
    if let Some(cancelled) = message.cancels().and_then(|id| running.remove(&id)) {
        cancelled.task.abort();
        if cancelled.is_stateless {
            return;
        }
    } else if message.cancels().is_some() && !connection.has_shaken_hands() {
        return;
    }
    let outgoing = Outgoing {
        body: text.trim_end().to_owned(),
        headers: headers::of(&message, &locked(&link.relay).served),
        awaited: Line::read(text).messages.iter().filter_map(|one| Message::read(one).asks()).collect(),
        method: message.method.clone(),
    };
    let is_stateless = !outgoing.headers.is_empty();
    let must_arrive_first = outgoing.awaited.is_empty() || message.is(INITIALIZE);
    let task = tokio::spawn(connection.clone().exchange(outgoing));
    if let Some(id) = message.asks() {
        running.insert(id, Running { task: task.abort_handle(), is_stateless });
    }
    if must_arrive_first {
        // Past the limit it goes on beside the others.
        let _ = timeout(LONGEST_PRECEDENCE, task).await;
    }
}
