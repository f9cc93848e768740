use super::prelude::*;
use super::{definitions_removed, expansion_limit, recursion_unrolled};
use crate::schema::{Growth, Link, References, walk};
use crate::target::{ReferenceUse, Subject, Violation};

pub(crate) static RULE: Rule = Rule {
    id: "ref-inlined",
    label: "inlined",
    did: "`{}` was inlined",
    what: "Writes a reference's target in its place, merged with the keywords beside it.",
    why: "Dropping the reference would leave `{}`, and the model would never see the fields that it is validated against.",
    example: Example::Input("gemini", ANSWER),
};

pub(super) const ANSWER: &str = r##"{"type":"object","properties":{"answer":{"$ref":"#/$defs/Answer","description":"The result"}},"required":["answer"],"$defs":{"Answer":{"type":"string","enum":["pass","fail"]}}}"##;

pub(super) const HOOKS: &[Hook] = &[
    Hook::Document(REFERENCES, inline_where_needed),
    Hook::Root(inline_at_root),
    Hook::Form(enum_set!(Ref), inline_one),
];

/// Quotes, colon and comma around a key.
const BYTES_AROUND_KEY: usize = 4;

fn inline_where_needed<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    // JSON text describes an argument's schema, and that must not lean on a definition.
    let is_needed = lowering.references == ReferenceUse::Inlined || lowering.ways_out.json_text;
    let references = &lowering.build.references;
    if !is_needed || references.is_empty() || references.is_recursive() || lowering.definitions.are_abandoned {
        return root;
    }
    inline_all(lowering, root)
}

/// The claim, among those that an output still breaks, that a pass without any references would meet.
pub(crate) fn mends_one_of<'a>(lowering: &Lowering<'a>, violations: &[Violation<'a>]) -> Option<&'a Claim> {
    let mended =
        Shape::SlashInDefinition | Shape::SeeminglyEndless | Shape::ReferenceInCondition | Shape::RepeatedAnnotation;
    let is_mended = |claim: &&Claim| matches!(claim.subject, Subject::Shape(shape) if mended.contains(shape));
    if lowering.references == ReferenceUse::Inlined {
        return None;
    }
    violations.iter().map(|violation| violation.claim).find(is_mended)
}

pub(super) fn inline_all<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    let inlined = Inliner { lowering, open: Vec::new(), open_copies: 0 }.inline(root, 1);
    if !lowering.build.expansion.is_stopped() {
        lowering.build.references = References::default();
    }
    inlined
}

struct Inliner<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    /// The references that are being inlined around the current node.
    open: Vec<Link<'a>>,
    /// How many of them are not their target's first use.
    open_copies: usize,
}

impl<'a> Inliner<'_, 'a> {
    fn inline(&mut self, schema: Json<'a>, level: usize) -> Json<'a> {
        if !self.may_go_on(schema, level) || !schema.is_object() {
            return schema;
        }
        let mut node = self.lowering.build.node(schema);
        let cause = self.lowering.definitions.inlined_for.unwrap_or(Claim::NONE);
        definitions_removed::remove_sections(self.lowering, &mut node, cause);
        let arena = self.lowering.build.arena;
        let inlined = walk::map_schema(arena, node.json(), |_, child| self.inline(child, level + 1));
        let Some(&member) = inlined.keyword_member(Ref) else { return inlined };
        let references = &self.lowering.build.references;
        let (Some(&link), Some(target)) = (references.link(member.value), references.target(member.value)) else {
            return inlined;
        };
        let inner = match recursion_unrolled::cut(self.lowering, link, &self.open) {
            Some(stub) => stub,
            None => self.inline_target(member, link, target, level),
        };
        self.lowering.merge_beside(Node::new(arena, inlined).without(Ref), inner)
    }

    fn inline_target(&mut self, member: Member<'a>, link: Link<'a>, target: Json<'a>, level: usize) -> Json<'a> {
        // A reference that was respelled has had its say on the input as written.
        let claim = if member.at.is_made() { Claim::NONE } else { self.lowering.against_references() };
        self.lowering.notes.add(&RULE, member.at, Effect::None, claim, link.text());
        let copies = usize::from(!self.lowering.build.expansion.expanded.insert(target.at));
        self.open.push(link);
        self.open_copies += copies;
        let inner = self.inline(self.lowering.build.movable(target), level);
        self.open_copies -= copies;
        self.open.pop();
        inner
    }

    /// Counts one node, and rejects the tool where that passes a limit.
    fn may_go_on(&mut self, schema: Json<'a>, level: usize) -> bool {
        let expansion = &mut self.lowering.build.expansion;
        if self.open.is_empty() || expansion.is_stopped() {
            return !expansion.is_stopped();
        }
        let is_within = expansion.allows(Growth::Depth, level, schema.at)
            && expansion.allows(Growth::References, self.open.len(), schema.at)
            && (self.open_copies == 0 || expansion.add(1, own_bytes(schema), schema.at));
        if !is_within {
            let claim = self.lowering.against_references();
            expansion_limit::reject(self.lowering, &self.open, claim);
        }
        is_within
    }
}

/// The bytes of a schema without its subschemas.
fn own_bytes(schema: Json<'_>) -> usize {
    let key_bytes = |member: &Member| member.key.len() + BYTES_AROUND_KEY;
    let value_bytes = |member: &Member| match member.value.kind {
        Kind::String(text) => text.len() + 2,
        _ if walk::HOLDS_SCHEMAS.contains(member.keyword) => {
            member.value.members().iter().map(key_bytes).sum::<usize>() + 2
        }
        _ => member.value.size(),
    };
    schema.members().iter().map(|member| key_bytes(member) + value_bytes(member)).sum()
}

/// A root that must say `type` or `properties` cannot leave that to a definition.
fn inline_at_root<'a>(lowering: &mut Lowering<'a>, root: Node<'a>) -> Option<Json<'a>> {
    if !root.has(Ref) || lowering.definitions.are_abandoned {
        return None;
    }
    let shape = if !root.has(Type) && lowering.dialect.bars(Shape::RootUntyped) {
        Shape::RootUntyped
    } else if !root.has(Properties) && lowering.dialect.bars(Shape::RootWithoutProperties) {
        Shape::RootWithoutProperties
    } else {
        return None;
    };
    let mut claim = lowering.dialect.shape(shape);
    if root.has_any(CONSTRAINTS - Ref) {
        claim = claim.or_graver(lowering.dialect.shape(Shape::RefConstraints));
    }
    expand(lowering, root, claim)
}

/// Where references stay, one still goes if the target objects to its place or to what stands beside it.
fn inline_one<'a>(lowering: &mut Lowering<'a>, node: Node<'a>, place: Place) -> Option<Json<'a>> {
    let member = node.member(Ref).filter(|_| !lowering.definitions.are_abandoned)?;
    let target = lowering.build.references.target(member.value)?;
    let claim = if place == Place::Branch && lowering.dialect.bars(Shape::IndirectBranch) {
        lowering.dialect.shape(Shape::IndirectBranch)
    } else if target.is_false() && lowering.dialect.on_false().binds {
        lowering.dialect.on_false()
    } else if target.is_true() && lowering.dialect.bars(Shape::BooleanSchema) {
        lowering.dialect.shape(Shape::BooleanSchema)
    } else {
        lowering.objects_to_node(Shape::RefConstraints, node, place, member.at)?
    };
    expand(lowering, node, claim)
}

/// Replaces the node's reference by its target, one level deep. `None` if it has none that resolves.
fn expand<'a>(lowering: &mut Lowering<'a>, node: Node<'a>, claim: &'a Claim) -> Option<Json<'a>> {
    let member = node.member(Ref)?;
    let target = lowering.build.movable(lowering.build.references.target(member.value)?);
    let expansion = &mut lowering.build.expansion;
    expansion.open_references += 1;
    let copies = usize::from(!expansion.expanded.insert(target.at));
    if !expansion.allows(Growth::References, expansion.open_references, member.at)
        || !expansion.add_copies(target, copies, member.at)
    {
        return None;
    }
    lowering.notes.add(&RULE, member.at, Effect::None, claim, member.value.as_str().unwrap_or_default());
    Some(lowering.merge_beside(node.without(Ref), target))
}

/// `schema` with no reference of its own left.
pub(super) fn expanded<'a>(lowering: &mut Lowering<'a>, mut schema: Json<'a>) -> Json<'a> {
    let open_references = lowering.build.expansion.open_references;
    while let Some(next) = expand(lowering, lowering.build.node(schema), Claim::NONE) {
        schema = next;
    }
    lowering.build.expansion.open_references = open_references;
    schema
}
