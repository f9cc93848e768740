//! From bytes to a catalog. The content decides how a file is read, never its name.

mod catalog;
mod config;
mod error;
mod files;
mod formats;
mod jsonc;
mod python;
mod shapes;
mod source;
mod yaml;

pub use catalog::{Catalog, Tool, ToolKind};
pub(crate) use config::without_credentials;
pub use config::{Secret, Server, Transport};
pub use error::{LoadError, LoadErrorKind};
pub(crate) use shapes::Definition;
pub use source::{Format, MAX_BYTES, Position, Source};
