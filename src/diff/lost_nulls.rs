//! Nulls that a strict tool takes, and that restoring removes all the same, as they are filler in a like branch.

use bumpalo::Bump;
use serde_json::Value;

use super::restored::Fillers;
use crate::convert::ToolPlan;
use crate::json::{Json, Origin, push_step};
use crate::meaning::{Hop, Meaning, SharedNull, Trails, may_be_ambiguous};

/// Each is restored with a budget of its own.
const MOST_CONFIRMED: usize = 20;

/// An optional property whose filler may be a real null in another branch.
pub(super) struct LostNull<'a> {
    /// In the old tool.
    pub at: Origin,
    /// `None` where no call confirms it.
    pub shown: Option<LostCall<'a>>,
}

/// A call that the old tool takes, and that would reach it without its null.
pub(super) struct LostCall<'a> {
    pub call: Value,
    /// The way to that null.
    pub hops: Vec<Hop<'a>>,
}

/// `marked` is the new tool's schema with the marks of `fillers`.
pub(super) fn lost_nulls<'a>(old: &Meaning<'a>, marked: &Meaning<'a>, fillers: &Fillers) -> Vec<LostNull<'a>> {
    if marked.references.is_empty() && !may_be_ambiguous(marked.root) {
        return Vec::new();
    }
    let ambiguities = marked.ambiguities();
    if ambiguities.is_empty() {
        return Vec::new();
    }
    let (plan, trails) = (ToolPlan::of_marked(marked.root, marked.references), Trails::new(marked));
    let mut lost = Vec::new();
    for ambiguity in ambiguities.iter().take(MOST_CONFIRMED) {
        let shown = ambiguity.shared_null(marked, &trails).and_then(|shared| lost_call(old, &plan, shared));
        lost.push(LostNull { at: fillers.old_place(&ambiguity.property).unwrap_or(old.root.at), shown });
    }
    lost
}

fn lost_call<'a>(old: &Meaning<'a>, plan: &ToolPlan, shared: SharedNull<'a>) -> Option<LostCall<'a>> {
    let (Hop::Key(key), around) = shared.hops.split_last()? else { return None };
    let mut holder = String::new();
    for hop in around {
        push_step(&mut holder, hop.step());
    }
    let sent = shared.value.to_value();
    let mut with_one_null = plan.restore(&sent).ok()?;
    with_one_null.pointer_mut(&holder)?.as_object_mut()?.insert((*key).to_owned(), Value::Null);

    let is_taken = |call: &Value| matches!(old.takes(Json::from_value(&Bump::new(), call)), Ok(true));
    let loses_null = |call: &Value| {
        let arrived = plan.as_sent(call).and_then(|sent| plan.restore(&sent));
        arrived.is_ok_and(|arrived| arrived.pointer(&holder).is_some_and(|object| object.get(key).is_none()))
    };
    // The branch that needs this null may need the others too.
    let call = [with_one_null, sent].into_iter().find(|call| is_taken(call) && loses_null(call))?;
    Some(LostCall { call, hops: shared.hops })
}
