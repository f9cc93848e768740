//! Two documents compared by meaning.

#[cfg(feature = "gui")]
mod arguments;
mod calls;
mod compare;
#[cfg(feature = "gui")]
mod links;
#[cfg(feature = "gui")]
mod listing;
mod pairing;
mod restored;
mod tags;
mod tree;

pub use compare::{Comparison, Difference, Outcome, compare, compare_tools};
#[cfg(feature = "cli")]
pub(crate) use tags::Tone;
pub(crate) use tree::{Row, tree};
#[cfg(feature = "gui")]
pub(crate) use {
    arguments::{ArgumentRow, arguments},
    compare::compare_until,
    links::Links,
    listing::Listing,
    tree::Change,
};
