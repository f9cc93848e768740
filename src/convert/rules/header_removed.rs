use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use super::{at_risk, keyword_removed};
use crate::convert::notes::Checkpoint;
use crate::schema::walk;

pub(crate) static RULE: Rule = Rule {
    id: "header-removed",
    label: "header mark removed",
    did: "`{}` was removed",
    what: "Removes an `x-mcp-header` that is not valid. A valid one names a header that no other does, on a string, \
           integer or boolean that only `properties` lead to. It stays, even where another target of `mcp+…` bars it.",
    why: "A client drops a tool with an invalid one, and a server refuses a call that lacks the header of a valid one.",
    example: Example::Argument("mcp", r#"{"type":"array","items":{"type":"string","x-mcp-header":"Region"}}"#),
};

pub(super) const HOOKS: &[Hook] = &[Hook::Tool(keep_valid)];

/// What a header's name may hold besides letters and digits, by RFC 9110.
const PUNCTUATION: &str = "!#$%&'*+-.^_`|~";

fn keep_valid(draft: &mut Draft<'_>) {
    let normal = &draft.tool.prepared.normal;
    let (Some(key), Some(lowered)) = (&draft.profile.wire.header, draft.schema) else { return };
    if !normal.uses.contains(Unknown) {
        return;
    }
    let mut marks = Marks { draft, key, names: FxHashSet::default(), kept: FxHashSet::default() };
    let schema = marks.settle(lowered, Some(normal.written.root), Place::Root);
    let kept = marks.kept;
    draft.schema = Some(schema);
    // Lowering takes a mark for any vendor's keyword.
    for note in draft.notes.since(Checkpoint::default()) {
        if note.rule == &keyword_removed::RULE && kept.contains(&note.at) {
            note.rule = &at_risk::RULE;
        }
    }
}

/// The walk over a lowered schema that puts valid marks back and takes the others out.
struct Marks<'d, 'a> {
    draft: &'d mut Draft<'a>,
    key: &'a str,
    /// The headers that are taken, in lower case.
    names: FxHashSet<String>,
    kept: FxHashSet<Origin>,
}

impl<'a> Marks<'_, 'a> {
    /// `written` is what `schema` was made from, as long as only `properties` have led here.
    fn settle(&mut self, schema: Json<'a>, written: Option<Json<'a>>, place: Place) -> Json<'a> {
        if !schema.is_object() {
            return schema;
        }
        let arena = self.draft.arena;
        let mut members = schema.members().to_vec();
        let written_mark = written.and_then(|written| written.member(self.key));
        let valid = written_mark.filter(|mark| place != Place::Root && self.claim_name(schema, mark));
        match (members.iter().position(|member| member.key == self.key), valid) {
            (None, Some(mark)) => members.push(*mark),
            (Some(position), None) => {
                let claim = self.draft.dialect.shape(Shape::MisplacedHeader);
                self.draft.notes.add_on(&RULE, members.remove(position), Effect::None, claim);
            }
            _ => {}
        }
        for member in &mut members {
            if member.keyword == Properties {
                member.value = self.properties(member.value, written);
            } else if walk::HOLDS_SCHEMAS.contains(member.keyword) {
                member.value = walk::map_children(arena, member, |child| self.settle(child, None, Place::Inner));
            }
        }
        Kind::object(arena, &members).at(schema.at)
    }

    fn properties(&mut self, properties: Json<'a>, holder: Option<Json<'a>>) -> Json<'a> {
        // An argument may have a new name, but it keeps its origin.
        let written: FxHashMap<_, _> =
            holder.iter().flat_map(|holder| holder.properties()).map(|own| (own.at.input(), own.value)).collect();
        let mut settled = properties.members().to_vec();
        for property in &mut settled {
            property.value = self.settle(property.value, written.get(&property.at.input()).copied(), Place::Inner);
        }
        Kind::object(self.draft.arena, &settled).at(properties.at)
    }

    /// Whether `mark` is valid on `schema`. If so, its name is taken from now on.
    fn claim_name(&mut self, schema: Json<'a>, mark: &Member<'a>) -> bool {
        let name = mark.value.as_str().unwrap_or_default();
        let is_token = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || PUNCTUATION.contains(c));
        let is_primitive = matches!(schema.text("type"), Some("string" | "integer" | "boolean"));
        let is_valid = is_token && is_primitive && self.names.insert(name.to_ascii_lowercase());
        if is_valid {
            self.kept.insert(mark.at.input());
        }
        is_valid
    }
}
