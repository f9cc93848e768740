//! Targets: one provider's dialect each, described by a profile. The engine knows no provider by name.

mod file;
mod profile;
mod registry;
mod shape;

pub use file::ProfileError;
pub use profile::{AsIs, Citation, Evidence};
pub(crate) use profile::{Basis, ErrorForm, Limit, NameRule, Profile, Standing, Subject};
pub use registry::{Target, Targets, UnknownTarget};
pub(crate) use shape::{Measure, Shape};
