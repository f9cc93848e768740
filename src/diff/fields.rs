//! What changed in two versions of an MCP tool besides the calls that it takes.

use bumpalo::Bump;
use indexmap::IndexSet;

use super::calls::Differences;
use super::edits::edits;
use crate::json::{Json, Keyword};
use crate::load::Definition;
use crate::meaning::{Meaning, Prepared, Workspace};
use crate::schema::{Budget, Node, Role};

/// The characters of a value that a sentence quotes.
const LONGEST_VALUE: usize = 40;
/// The changes to an output schema that one sentence lists.
const MOST_LISTED: usize = 5;

pub(super) fn compare(old: &Definition<'_>, new: &Definition<'_>, differences: &mut Differences<'_>) {
    let field = |key| [old.field(key).map(|field| field.value), new.field(key).map(|field| field.value)];
    if let Some(change) = changed(field("title")) {
        differences.remark("field-changed", old.name_at, format!("`title` {change}"));
    }
    let [before, after] = field("annotations");
    let names: IndexSet<_> = before.iter().chain(&after).flat_map(|all| all.members()).map(|hint| hint.key).collect();
    for name in names {
        if let Some(change) = changed([before, after].map(|all| all?.get(name))) {
            differences.remark("field-changed", old.name_at, format!("The annotation `{name}` {change}"));
        }
    }
    if let (Some(before), Some(after)) = (old.schema, new.schema)
        && before.is_closed() != after.is_closed()
    {
        let message = if after.is_closed() {
            "The tool now refuses unlisted arguments"
        } else {
            "The tool no longer refuses unlisted arguments"
        };
        differences.remark("argument-changed", before.at, message.to_owned());
    }
    let (at, change) = match (old.field("outputSchema"), new.field("outputSchema")) {
        (Some(before), Some(after)) => (before.at, changed_output(before.value, after.value)),
        (Some(before), None) => (before.at, Some("removed".to_owned())),
        (None, after) => (old.name_at, after.map(|_| "added".to_owned())),
    };
    if let Some(change) = change {
        differences.remark("output-changed", at, format!("`outputSchema` {change}"));
    }
}

fn changed(versions: [Option<Json<'_>>; 2]) -> Option<String> {
    match versions {
        [Some(before), Some(after)] if !before.equals(after) => {
            Some(format!("changed from {} to {}", before.brief(LONGEST_VALUE), after.brief(LONGEST_VALUE)))
        }
        [Some(_), None] => Some("removed".to_owned()),
        [None, Some(after)] => Some(format!("added, as {}", after.brief(LONGEST_VALUE))),
        _ => None,
    }
}

fn changed_output(before: Json<'_>, after: Json<'_>) -> Option<String> {
    let arena = Bump::new();
    let [before, after] = [before, after].map(|schema| Node::new(&arena, schema).without(Keyword::Schema).json());
    if before.equals(after) {
        return None;
    }
    let budget = Budget::new(&arena, before.size() + after.size());
    let work = Workspace { arena: &arena, budget: &budget, role: Role::Output, largest_sample: 0 };
    let [before, after] = [before, after].map(|schema| Prepared::new(&arena, schema, false));
    let mut found = edits(&Meaning::new(&before, work), &Meaning::new(&after, work));
    found.retain(|edit| !edit.path.is_empty());
    found.sort_by_key(|edit| edit.kind);
    let mut listed: Vec<_> =
        found.iter().take(MOST_LISTED).map(|edit| format!("`{}` {}", edit.path, edit.words)).collect();
    if found.len() > MOST_LISTED {
        listed.push(format!("and {} more", found.len() - MOST_LISTED));
    }
    Some(if listed.is_empty() { "changed".to_owned() } else { format!("changed: {}", listed.join("; ")) })
}
