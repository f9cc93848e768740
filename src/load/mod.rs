//! From bytes to a catalog. The content decides how a file is read, never its name.
//!
//! `formats` turns text into values, `finder` finds the lists of tools in them, and `entry` takes one tool apart.

mod catalog;
mod config;
mod cut_short;
mod document;
mod edit;
mod embedded;
mod entry;
mod envelope;
mod error;
mod files;
mod finder;
mod formats;
mod jsonc;
mod literal;
mod mask;
mod mcp_list;
mod reader;
mod server;
mod shapes;
mod source;
mod tool;
mod yaml;

pub use catalog::Catalog;
pub use error::{LoadError, LoadErrorKind};
pub(crate) use mask::without_credentials;
pub use server::{Secret, Server, Transport};
pub(crate) use shapes::Definition;
use shapes::Written;
#[cfg(feature = "cli")]
pub(crate) use source::STANDARD_INPUT;
pub use source::{Format, MAX_BYTES, Position, Source};
pub use tool::{Tool, ToolKind};
