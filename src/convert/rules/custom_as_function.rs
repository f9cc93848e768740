use bumpalo::Bump;

use super::prelude::*;
use crate::load::ToolKind;

pub(crate) static RULE: Rule = Rule {
    id: "custom-as-function",
    label: "now a function",
    did: "the custom tool is now a function of one string, `input`{}",
    what: "Declares a custom tool, which takes free text, as a function of one string. A grammar is described, \
           and the verdict is then `looser`. Restore gives the bare string.",
    why: "Only the Responses API has such tools.",
    example: Example::Input("anthropic", r#"{"type":"custom","name":"run_sql","description":"Runs a query"}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(declare)];

/// The one argument of the schema that loading gives a custom tool.
const INPUT: &str = "input";

fn declare(draft: &mut Draft<'_>) {
    if draft.tool.kind != ToolKind::Custom {
        return;
    }
    let format = draft.tool.field("format");
    if draft.stays_custom() {
        draft.fields.extend(format.map(|format| format.with(flat_grammar(draft.arena, format.value))));
        return;
    }
    draft.wrapper = Some(INPUT);
    let (at, claim) = (draft.tool.name_at, &draft.profile.envelope);
    match format.filter(|format| format.value.text("type") == Some("grammar")) {
        Some(grammar) => {
            draft.add_paragraph(&format!("{{{INPUT}: {}}}", grammar.value));
            draft.notes.add(&RULE, at, Effect::Looser, claim, ", and its grammar is text in the description");
        }
        None => draft.notes.add(&RULE, at, Effect::None, claim, ""),
    }
}

/// One API nests a custom tool's grammar a level deeper than the one that it is written for.
fn flat_grammar<'a>(arena: &'a Bump, format: Json<'a>) -> Json<'a> {
    if format.get("grammar").is_none() {
        return format;
    }
    let mut flat = Vec::new();
    for member in format.members() {
        if member.key == "grammar" {
            flat.extend(member.value.members());
        } else {
            flat.push(*member);
        }
    }
    Kind::object(arena, &flat).made(format.at)
}
