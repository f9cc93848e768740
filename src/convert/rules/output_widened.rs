use bumpalo::Bump;

use super::prelude::*;
use crate::convert::notes::Notes;
use crate::schema::{References, walk};
use crate::target::Dialect;

pub(crate) static RULE: Rule = Rule {
    id: "output-widened",
    label: "output widened",
    did: "`{}` would refuse more results than it did, so it was removed",
    what: "Removes from an output schema what its own draft ignores, such as a keyword beside `$ref` in draft-07, \
           a tuple's `additionalItems`, and a slip that a repair would turn into a constraint.",
    why: "Without its `$schema`, the first would start to count. The second becomes `items`, which a client that reads \
          every schema as draft-07 applies to the whole list. No result was ever held to the third.",
    example: Example::Input(
        "mcp",
        r#"{"name":"locate","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"at":{"items":[{"type":"number"}],"additionalItems":false}}}}"#,
    ),
};

/// Keywords under which a wider subschema can make a narrower whole.
const TURNING: Keywords = enum_set!(Not | OneOf | If | Contains);

/// A part of the `$schema` of each older draft, newest first, with the constraints that the draft after it brought.
const DRAFTS: [(&str, Keywords); 5] = [
    ("2019-09", enum_set!(PrefixItems | DynamicRef)),
    ("draft-07", enum_set!(UNEVALUATED | DependentRequired | DependentSchemas | MinContains | MaxContains)),
    ("draft-06", CONDITION),
    ("draft-04", enum_set!(Const | Contains | PropertyNames)),
    ("draft-03", enum_set!(COMBINATORS | Not | MultipleOf | MinProperties | MaxProperties)),
];

/// `root` without what would narrow it once it is said in 2020-12. Where removing that could narrow it too, the note
/// is a rejection.
pub(super) fn widen<'a>(arena: &'a Bump, dialect: &'a Dialect, root: Json<'a>, notes: &mut Notes<'a>) -> Json<'a> {
    let mut uses = Keywords::empty();
    walk::each_schema(root, &mut |schema| uses.extend(schema.members().iter().map(|member| member.keyword)));
    let uri = root.keyword(Schema).and_then(Json::as_str).unwrap_or_default();
    let draft = DRAFTS.iter().position(|(name, _)| uri.contains(name));
    let unknown = DRAFTS[..draft.map_or(0, |position| position + 1)].iter().flat_map(|(_, newer)| *newer).collect();
    let mut widener = Widener {
        arena,
        dialect,
        notes,
        root: root.at,
        unknown,
        ignores_siblings: draft.is_some_and(|position| position > 0),
        references: if uses.contains(Ref) { References::new(root) } else { References::default() },
    };
    // A reference can put any part under such a keyword.
    widener.schema(root, uses.contains(Ref) && !uses.is_disjoint(TURNING))
}

struct Widener<'n, 'a> {
    arena: &'a Bump,
    dialect: &'a Dialect,
    notes: &'n mut Notes<'a>,
    root: Origin,
    /// The constraints that the schema's own draft does not have.
    unknown: Keywords,
    /// Whether that draft reads nothing beside `$ref`.
    ignores_siblings: bool,
    references: References<'a>,
}

impl<'a> Widener<'_, 'a> {
    fn schema(&mut self, schema: Json<'a>, may_turn: bool) -> Json<'a> {
        if !schema.is_object() {
            return schema;
        }
        let mut node = Node::new(self.arena, schema);
        for &member in schema.members() {
            let Some(shape) = self.cause(schema, member, may_turn) else { continue };
            self.note(member.at, member.key, shape, may_turn);
            node.remove(member.keyword);
        }
        walk::map_schema(self.arena, node.json(), |keyword, child| {
            let may_turn = may_turn || TURNING.contains(keyword);
            let Some(name) = child.as_str() else { return self.schema(child, may_turn) };
            // Clients mind a type's name in a schema's place only where they look for an object.
            let is_minded = walk::holds_one(keyword) || (keyword == Properties && schema.at == self.root);
            self.note(child.at, name, if is_minded { Shape::WrongKind } else { Shape::Illegal }, may_turn);
            Kind::Object(&[]).made(child.at)
        })
    }

    fn note(&mut self, at: Origin, detail: &'a str, shape: Shape, may_turn: bool) {
        let effect = if may_turn { Effect::Rejected } else { Effect::Looser };
        self.notes.add(&RULE, at, effect, self.dialect.shape(shape), detail);
    }

    /// Why `member` of `schema` would be read otherwise after conversion, if it would.
    fn cause(&self, schema: Json<'a>, member: Member<'a>, may_turn: bool) -> Option<Shape> {
        let is_tuple = schema.keyword(Items).is_some_and(Json::is_array);
        let is_beside_reference = self.ignores_siblings && schema.has(Ref);
        match member.keyword {
            AdditionalItems if is_tuple && !member.value.is_unconstrained() => Some(Shape::Tuple),
            Required if member.value.is_true() || member.value.as_str().is_some() => Some(Shape::WrongKind),
            BareRef if member.value.as_str().is_some_and(|text| text.starts_with("#/defs/")) => Some(Shape::Illegal),
            // Some clients will ignore these two, which only widens.
            Items if is_tuple && may_turn => Some(Shape::Tuple),
            Dependencies if may_turn && !self.unknown.is_empty() => Some(Shape::OlderDraft),
            Type if is_beside_reference && self.is_implied_type(schema) => None,
            keyword if is_beside_reference && (CONSTRAINTS - Ref).contains(keyword) => Some(Shape::OlderDraft),
            keyword if self.unknown.contains(keyword) => Some(Shape::OlderDraft),
            _ => None,
        }
    }

    /// Whether the target of the schema's reference takes no other types than the schema names.
    fn is_implied_type(&self, schema: Json<'a>) -> bool {
        let Some(target) = self.references.target_of(schema) else { return false };
        (self.references.possible_types(target) - Types::declared(schema)).is_empty()
    }
}
