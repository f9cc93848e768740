use serde_json::{Value, json};

use super::limit_passed;
use super::prelude::*;
use crate::target::{Caution, Measure};
use crate::text::clipped;

pub(crate) static RULE: Rule = Rule {
    id: "description-cut",
    label: "description cut",
    did: "it was cut to fit",
    what: "With `--cautious`, cuts a tool's description to the shortest limit that has been reported.",
    why: "Such limits were mostly lifted, so by default a long description only gets a warning.",
    example: Example::Large("azure", long_description),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(cut)];

fn long_description() -> Value {
    json!({"name": "ping", "description": "Long. ".repeat(200), "inputSchema": {"type": "object", "properties": {}}})
}

fn cut(draft: &mut Draft<'_>) {
    let dialect = draft.dialect;
    let Some(text) = draft.description else { return };
    let Some((limit, excess)) = dialect.passed_by_description(text) else { return };
    let (at, detail) = (draft.description_at(), &*draft.arena.alloc_str(&excess));
    let Some(claim) = draft.notes.objection(&limit.claim, at, detail) else { return };
    if draft.caution == Caution::Usual {
        return draft.notes.add(&limit_passed::RULE, at, Effect::Rejected, claim, detail);
    }
    let shortest = |measure| dialect.limits(measure).iter().map(|limit| limit.most).min().unwrap_or(usize::MAX);
    let mut kept = clipped(text, shortest(Measure::Description));
    let most_bytes = shortest(Measure::DescriptionBytes);
    if kept.len() > most_bytes {
        let end = kept.floor_char_boundary(most_bytes.saturating_sub('…'.len_utf8()));
        kept = format!("{}…", &kept[..end]).into();
    }
    draft.description = Some(draft.arena.alloc_str(&kept));
    draft.notes.add(&RULE, at, Effect::None, claim, detail);
}
