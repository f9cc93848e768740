use super::claims_conflict;
use super::prelude::*;
use crate::convert::names::{Renaming, loses_letters};
use crate::target::NameRule;

pub(crate) static RULE: Rule = Rule {
    id: "tool-renamed",
    label: "renamed",
    did: "the tool is sent as `{}`",
    what: "Renames a tool whose name is refused or taken, and a namespace's member to `<namespace>__<name>`. \
           A name that several servers use becomes `<server>__<name>`. \
           A name that is too long or would collide ends in a hash of the original, and one in another script \
           is repeated in the description. Restore maps it back.",
    why: "Cutting names short can make two tools one.",
    example: Example::Input("anthropic", r#"{"name":"files.read","inputSchema":{"type":"object","properties":{}}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(note)];

/// The names were handed out for the whole catalog; this tells the user.
fn note(draft: &mut Draft<'_>) {
    let (written, at) = (draft.tool.name, draft.tool.name_at);
    let broken = NameRule::broken_by(draft.dialect.tool_names(), written);
    let Some(new) = draft.new_name else {
        draft.notes.warn(broken.unwrap_or(Claim::NONE), at, "");
        return;
    };
    let broken = new.broken.as_ref();
    let duplicate = draft.dialect.shape(Shape::DuplicateName);
    let claim = match new.cause {
        Renaming::Spelling => broken.unwrap_or(&draft.profile.envelope),
        // Clients put the server in front too, so no provider sees the name twice.
        Renaming::Shared => broken.unwrap_or(Claim::NONE),
        Renaming::Duplicate => duplicate,
        Renaming::Impossible => {
            return claims_conflict::no_name_left(&mut draft.notes, at, broken.unwrap_or(duplicate));
        }
    };
    draft.notes.add(&RULE, at, Effect::None, claim, &new.name);
    if loses_letters(written, &new.name) {
        draft.add_paragraph(&format!("{{name: {}}}", Kind::String(written).unplaced()));
    }
}
