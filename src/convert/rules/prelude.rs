//! What nearly every rule needs.

pub(super) use enumset::enum_set;

pub(super) use super::Hook;
pub(super) use crate::convert::draft::Draft;
pub(super) use crate::convert::lower::{Barred, Lowering};
pub(super) use crate::json::Keyword::*;
pub(super) use crate::json::{Json, Keywords, Kind, Lookup, Member, Origin};
pub(super) use crate::rule::{Effect, Example, Rule};
pub(super) use crate::schema::vocabulary::*;
pub(super) use crate::schema::{Node, Place, Shape, Types, never};
pub(super) use crate::target::{Claim, Objects, Standing};
