//! Tools from running programs: an MCP server's list, and the request that a client really sends.

mod capture;
mod mcp;

pub use capture::{Capture, CaptureError};
pub use mcp::{ConnectError, DEFAULT_TIMEOUT, list_tools};
