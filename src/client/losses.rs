//! What a client loses of a tool, beyond single bounds and hints.

use bumpalo::Bump;

use super::Passage;
use super::roster::EnumBytes;
use super::rules::{client_changes_values, client_hides_tool, client_loses_shape};
use crate::json::Origin;
use crate::load::Definition;
use crate::rule::Effect;
use crate::schema::Limits;
use crate::target::Route;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LossKind {
    Tool,
    Shape,
    Descriptions,
}

#[derive(Clone)]
pub(crate) struct Loss {
    pub kind: LossKind,
    pub at: Origin,
    pub sentence: String,
    /// Whether a smaller schema would have been spared.
    pub is_for_size: bool,
}

pub(crate) fn losses(route: &Route, tool: &Definition<'_>, limits: Limits) -> Vec<Loss> {
    let arena = Bump::new();
    let passage = Passage::through_steps(&arena, route, EnumBytes::default(), tool, limits);
    let mut losses = Vec::new();
    for (position, change) in passage.changes.iter().enumerate() {
        let is_for_size = passage.changes_for_size.contains(&position);
        let kind = if change.rule == &client_hides_tool::RULE {
            continue;
        } else if change.effect == Effect::Rejected {
            LossKind::Tool
        } else if [&client_loses_shape::RULE, &client_changes_values::RULE].contains(&change.rule) {
            LossKind::Shape
        } else if is_for_size && position == passage.changes_for_size.start {
            LossKind::Descriptions
        } else {
            continue;
        };
        losses.push(Loss { kind, at: change.at, sentence: change.sentence.to_owned(), is_for_size });
    }
    losses
}
