//! Converts LLM tool definitions for each provider, and says exactly what changed.
//!
//! A gateway converts its tools once, and restores each call that the model makes:
//!
//! ```
//! use serde_json::json;
//! use toolprism::{Catalog, Converter, ExportOptions, Target};
//!
//! let tools = br#"{"name": "files.read", "inputSchema": {"type": "object",
//!     "properties": {"path": {"type": "string"}, "limit": {"type": "integer"}}, "required": ["path"]}}"#;
//! let converter = Converter::new(&Catalog::from_bytes("tools.json", tools)?, &Target::named("openai-strict")?);
//! let request = converter.export(&ExportOptions::default())?.json; // {"tools": [...]}
//!
//! let call = converter.restore("files_read", &json!({"path": "a.txt", "limit": null}))?;
//! assert_eq!((call.tool.name(), call.arguments), ("files.read", json!({"path": "a.txt"})));
//! # assert!(String::from_utf8(request)?.contains("files_read"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Converter::convert`] gives one tool's [`Verdict`] and [`Finding`]s. Nothing here contacts a provider.

mod client;
mod convert;
pub mod diff;
mod json;
#[cfg(feature = "live")]
pub mod live;
mod load;
pub mod locate;
mod meaning;
pub mod report;
mod restore;
mod rule;
mod schema;
mod target;
mod text;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod gui;
#[cfg(feature = "cli")]
mod interrupt;
#[cfg(feature = "cli")]
mod save;
#[cfg(feature = "cli")]
mod shell;

pub use client::Fate;
pub use convert::{
    Blocked, Conversion, Converter, Export, ExportOptions, Finding, Options, RequestFinding, RestorePlan, ToolPlan,
    UnknownRule, Usage, Verdict, WayOut,
};
pub use json::Origin;
pub use load::{
    Catalog, Configuration, ConfiguredServer, Content, FailedServer, Format, LoadError, LoadErrorKind, MAX_BYTES,
    Position, ReadAs, Secret, Server, Source, Tool, ToolKind, Transport, VariableSyntax,
};
pub use restore::{Call, CallError, RestoreError, Side, Trial};
pub use rule::{Effect, Rule};
pub use schema::Limits;
pub use target::{AsIs, Citation, Evidence, ProfileError, Target, Targets, UnknownTarget};
