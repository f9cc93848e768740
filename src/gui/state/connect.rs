//! What is entered to reach an MCP server, and the listener that captures a client's request.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::jobs::{Stopped, Task, Workers};
use super::loaded::Use;
use crate::live::{Capture, Refusal};
use crate::{Catalog, Server};

/// How long the listener waits before it looks whether it is still needed.
const LISTENER_TURN: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Header {
    pub name: String,
    pub value: String,
}

pub struct Connect {
    pub purpose: Use,
    pub address: String,
    pub headers: Vec<Header>,
    pub problem: Option<String>,
    pub has_focused: bool,
    /// Dropping the task stops the listener.
    listening: Option<Task<Catalog>>,
    refusals: Option<Receiver<Refusal>>,
    base_url: String,
}

impl Connect {
    pub fn new(purpose: Use) -> Self {
        Self {
            purpose,
            address: String::new(),
            headers: Vec::new(),
            problem: None,
            has_focused: false,
            listening: None,
            refusals: None,
            base_url: String::new(),
        }
    }

    /// The server that was entered. Where there is none, `problem` says why.
    pub fn submit(&mut self) -> Option<Server> {
        let named = self.headers.iter().filter(|header| !header.name.is_empty());
        let headers: Vec<_> = named.map(|header| format!("{}: {}", header.name, header.value)).collect();
        match Server::from_address(self.address.trim(), &headers) {
            Ok(server) => Some(server),
            Err(error) => {
                self.problem = Some(error.cause);
                None
            }
        }
    }

    pub fn start_listening(&mut self, workers: &Workers) {
        let capture = match Capture::start(0) {
            Ok(capture) => capture,
            Err(error) => {
                self.problem = Some(error.to_string());
                return;
            }
        };
        self.base_url = capture.base_url();
        let (refusals, received) = mpsc::channel();
        self.refusals = Some(received);
        let context = workers.context().clone();
        self.listening = Some(workers.spawn(move |progress| {
            loop {
                progress.check()?;
                match capture.receive(LISTENER_TURN) {
                    Some(Ok((_, catalog))) => return Ok(catalog),
                    Some(Err(refusal)) => {
                        refusals.send(refusal).map_err(|_| Stopped)?;
                        context.request_repaint();
                    }
                    None => {}
                }
            }
        }));
    }

    /// Where the listener is, while it listens.
    pub fn base_url(&self) -> Option<&str> {
        self.listening.is_some().then_some(&self.base_url)
    }

    /// The tools, once a request had some. Until then `problem` says why the last one was turned away.
    pub fn take_captured(&mut self) -> Option<Catalog> {
        if let Some(refusal) = self.refusals.as_ref().and_then(|refusals| refusals.try_iter().last()) {
            self.problem = Some(format!("A request was turned away: {refusal}."));
        }
        Task::finished(&mut self.listening)
    }
}
