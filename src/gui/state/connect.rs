//! What is entered to reach an MCP server, and the listener that captures a client's request.

use std::time::Duration;

use super::jobs::{Task, Workers};
use super::loaded::Use;
use crate::live::Capture;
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
        self.listening = Some(workers.spawn(move |progress| {
            loop {
                progress.check()?;
                if let Some((_, catalog)) = capture.wait(LISTENER_TURN) {
                    return Ok(catalog);
                }
            }
        }));
    }

    /// Where the listener is, while it listens.
    pub fn base_url(&self) -> Option<&str> {
        self.listening.is_some().then_some(&self.base_url)
    }

    pub fn take_captured(&mut self) -> Option<Catalog> {
        Task::finished(&mut self.listening)
    }
}
