//! A stdio MCP server that serves the portable list of the server behind it, and restores each call.
//!
//! It relays messages and ends no protocol in the middle, so it need not know the methods that it passes on.

mod child;
mod client;
mod message;
mod relay;
mod remote;
mod served;
mod warnings;

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub(crate) use self::warnings::Warnings;
use super::mcp::STACK_BYTES;
use crate::convert::Options;
use crate::target::Target;

/// How often a signal, and the end of either side, is looked for. No message waits for this.
const TURN: Duration = Duration::from_millis(50);
/// How long open requests get once the client's input has ended, as it does at once in `cat requests | …`.
const LAST_ANSWERS: Duration = Duration::from_secs(30);

/// What a proxy serves, and where it reports.
pub(crate) struct Proxy {
    pub target: Target,
    pub options: Options,
    /// The only tools to serve, by the server's own names.
    pub included_tools: Option<Vec<String>>,
    /// Tools not to serve, included or not.
    pub excluded_tools: Vec<String>,
    pub warnings: Warnings,
}

impl Proxy {
    /// How often recursion is written out by default.
    pub const USUAL_UNROLL: usize = 3;

    /// It restores every call, so it can take each way out by itself.
    pub fn options(server_name: Option<String>, unroll: usize) -> Options {
        Options { unroll: Some(unroll), json_text: true, server_name, ..Options::default() }
    }
}

/// No holder of these locks leaves its value half changed.
fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread on which lists can be converted.
fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work)
}
