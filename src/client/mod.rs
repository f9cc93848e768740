//! What each client does to a tool on its way from an MCP server to a provider, faults and all.
//!
//! A client is a data file in `assets/clients` that lists [steps](crate::target::ClientStep). Clients share steps.

mod effects;
mod losses;
mod passage;
mod roster;
pub(crate) mod rules;
mod steps;

use serde::Serialize;

pub(crate) use self::losses::{Loss, LossKind, losses};
use self::passage::Change;
pub(crate) use self::passage::Passage;
pub(crate) use self::roster::Roster;

/// What a client does with a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Fate {
    /// It goes to the provider, perhaps changed.
    Sent,
    /// It is left out, and the others go.
    Dropped,
    /// The whole server or request is lost with it.
    Fatal,
}
