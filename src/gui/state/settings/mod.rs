//! What is remembered between runs: never a file's contents, a command or a header.
//!
//! A window writes only what was changed in it, into the file as it is at that moment.
//! So what another window or another version has stored there stays.

mod file;
mod remembered;
mod values;

pub use self::remembered::Remembered;
pub use self::values::{Settings, Theme};
