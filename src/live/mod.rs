//! Tools from running programs: an MCP server's list, the request that a client really sends, and the proxy.

mod address;
mod capture;
#[cfg(windows)]
mod console;
mod env_file;
mod failure;
#[cfg(feature = "cli")]
mod group;
mod http;
mod inherited;
mod mcp;
#[cfg(feature = "cli")]
mod offer;
#[cfg(feature = "cli")]
mod orphans;
mod pages;
#[cfg(feature = "cli")]
mod proxy;
mod script;
mod search_path;
mod session;
mod sse;
mod stdio;
mod tail;
mod variables;
mod words;

pub use capture::{Capture, CaptureError, Refusal};
#[cfg(feature = "cli")]
pub(crate) use capture::{Fullest, RunningClient};
pub use failure::ConnectError;
#[cfg(feature = "gui")]
pub(crate) use mcp::list_servers_watched;
pub use mcp::{DEFAULT_TIMEOUT, list_servers, list_tools};
#[cfg(feature = "gui")]
pub(crate) use offer::screen::command as masked_command;
#[cfg(feature = "cli")]
pub(crate) use offer::{Concern, Offer, Offers};
#[cfg(feature = "cli")]
pub(crate) use orphans::Orphans;
#[cfg(feature = "cli")]
pub(crate) use proxy::{Proxy, Warnings};
