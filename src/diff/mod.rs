//! Two documents compared by meaning.

mod account;
#[cfg(feature = "gui")]
pub(crate) mod aligned;
mod calls;
mod compare;
mod edits;
mod fields;
#[cfg(feature = "gui")]
mod links;
mod lost_nulls;
mod pairing;
mod partners;
mod restored;
mod sender;
mod tags;
mod tree;

pub use compare::{Comparison, Difference, Outcome, compare, compare_tools};
pub(crate) use tree::{Row, tree};
#[cfg(feature = "gui")]
pub(crate) use {compare::compare_until, links::Links};
#[cfg(feature = "cli")]
pub(crate) use {compare::folded_lines, sender::only_client_tools, tags::Tone};
