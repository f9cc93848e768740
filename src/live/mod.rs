//! Tools from running programs: an MCP server's list, and the request that a client really sends.

mod address;
mod capture;
mod env_file;
mod failure;
mod http;
mod mcp;
mod pages;
mod session;
mod sse;
mod stdio;
mod variables;

pub use capture::{Capture, CaptureError, Refusal};
#[cfg(feature = "cli")]
pub(crate) use capture::{Fullest, RunningClient};
pub use failure::ConnectError;
pub use mcp::{DEFAULT_TIMEOUT, list_servers, list_tools};
