//! Lowers a tool's output schema, and leaves it out where that would narrow it.

use rustc_hash::FxHashSet;

use super::output_widened;
use super::prelude::*;
use crate::convert::Note;
use crate::convert::lower::{self, Setting, WaysOut};
use crate::convert::notes::Notes;
use crate::json::{Index, Keyword, Step};
use crate::schema::{NormalForm, Role};
use crate::target::AsIs;

pub(crate) static RULE: Rule = Rule {
    id: "output-left-out",
    label: "output schema left out",
    did: "the output schema was left out",
    what: "Leaves out an output schema that cannot be sent without narrowing it, such as one whose root may be a list, \
           or that has a dangling reference. The tool stays, and so does its verdict.",
    why: "One such schema fails the whole list, and a narrower one would fail calls whose results were right.",
    example: Example::Input(
        "mcp",
        r#"{"name":"list_ids","inputSchema":{"type":"object"},"outputSchema":{"type":"array"}}"#,
    ),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(lower_or_leave_out)];

fn lower_or_leave_out(draft: &mut Draft<'_>) {
    let (Some(key), Some(dialect)) = (&draft.profile.wire.output_schema, &draft.dialect.output) else { return };
    let Some(position) = draft.fields.iter().position(|field| field.key == key) else { return };
    let (arena, field) = (draft.arena, draft.fields[position]);
    let mut widening = Notes::new(arena);
    let widened = output_widened::widen(arena, dialect, field.value, &mut widening);
    let normal = NormalForm::new(arena, widened, false);
    let setting = Setting { arena, dialect, role: Role::Output, limits: draft.limits, ways_out: WaysOut::default() };
    let lowered = lower::lower(&normal, setting);

    let mut notes = [widening.all(), lowered.notes.all()].concat();
    excuse_unused_definitions(&normal, &mut notes);
    let narrows = |note: &Note| !matches!(note.effect, Effect::None | Effect::Looser);
    let sent = lowered.schema.filter(|_| !notes.iter().any(narrows));
    match sent {
        Some(schema) => draft.fields[position] = field.with(schema),
        None => {
            draft.fields.remove(position);
            notes.retain(|note| narrows(note) || note.as_is() != AsIs::Accepted);
        }
    }
    for note in notes {
        let rule = if sent.is_some() { note.rule } else { &RULE };
        // The verdict is about calls, which an output schema does not touch.
        draft.notes.push(Note { rule, effect: Effect::None, ..note });
    }
}

/// A validator compiles only the definitions that something refers to, so no client minds a flaw in the others.
fn excuse_unused_definitions<'a>(normal: &NormalForm<'a>, notes: &mut [Note<'a>]) {
    if notes.is_empty() || !normal.input.has_any(SECTIONS) {
        return;
    }
    let index = Index::new(normal.input);
    let definition_at = |at: Origin| match index.ancestors(at).collect::<Vec<_>>()[..] {
        [.., (_, Step::Key(name)), (_, Step::Key(section))] if SECTIONS.contains(Keyword::of(section)) => {
            Some((section, name))
        }
        _ => None,
    };
    let reachable = normal.written.references.reachable(normal.written.root);
    let used: FxHashSet<_> = reachable.iter().filter_map(|reached| definition_at(reached.link.target.ok()?)).collect();
    for note in notes {
        if definition_at(note.at).is_some_and(|definition| !used.contains(&definition)) {
            note.claim = Claim::NONE;
        }
    }
}
