//! Calls: restoring them, validating them, and finding those on which two schemas disagree.

mod meaning;
mod probe;
mod restore;
mod sample;
mod trial;
mod validator;
mod witness;

pub(crate) use meaning::Meaning;
pub use restore::{Call, RestoreError};
pub(crate) use sample::{Frame, Hop, item_schema};
pub use trial::{CallError, Side, Trial};
pub(crate) use validator::Validator;
pub(crate) use witness::{LARGEST_WITNESS, add_witnesses};
