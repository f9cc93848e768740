//! References: which reject a tool, and how the others are written out.

use super::{Example, Rule};
use crate::convert::budget::Bound;
use crate::convert::pass::never;
use crate::convert::{Effect, Note, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member, Origin};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, IDENTIFIERS};
use crate::schema::{Broken, Cycle, Link, Node, walk};
use crate::target::{Basis, Shape};

const ANSWER: &str = r##"{"type":"object","properties":{"answer":{"$ref":"#/$defs/Answer","description":"The result"}},"required":["answer"],"$defs":{"Answer":{"type":"string","enum":["pass","fail"]}}}"##;
const TREE: &str = r##"{"type":"object","properties":{"name":{"type":"string"},"child":{"$ref":"#"}}}"##;

pub(crate) static REF_INLINED: Rule = Rule {
    id: "ref-inlined",
    label: "inlined",
    did: "`{}` was inlined",
    what: "Writes a reference's target in its place, merged with the keywords beside it.",
    why: "Dropping the reference would leave `{}`, and the model would never see the fields that it is validated against.",
    example: Example::Input("gemini", ANSWER),
};

pub(crate) static REF_WRAPPED: Rule = Rule {
    id: "ref-wrapped",
    label: "wrapped",
    did: "the reference now stands alone inside an `anyOf`",
    what: "Puts a reference into an `anyOf` of one branch, so that its description can stay.",
    why: "Some strict modes take no keyword beside `$ref`.",
    example: Example::Input("openai-strict", ANSWER),
};

pub(crate) static REF_EXTERNAL: Rule = Rule {
    id: "ref-external",
    label: "external reference",
    did: "{} is in another document, and nothing is ever fetched",
    what: "Rejects a tool that refers to another document.",
    why: "No provider fetches it, so the model would not see that part. Copy it into `$defs`.",
    example: Example::Argument("anthropic", r#"{"$ref":"https://example.com/address.json"}"#),
};

pub(crate) static REF_DANGLING: Rule = Rule {
    id: "ref-dangling",
    label: "dangling reference",
    did: "{} leads to no schema in this document",
    what: "Rejects a tool with a reference that leads nowhere.",
    why: "The definition was usually lost when the schema was cut out of a larger one. The argument has no known shape.",
    example: Example::Argument("anthropic", r##"{"$ref":"#/$defs/Missing"}"##),
};

pub(crate) static REF_RECURSIVE: Rule = Rule {
    id: "ref-recursive",
    label: "recursive reference",
    did: "{} leads back to itself",
    what: "Rejects a recursive tool where the target cannot express recursion, and everywhere if the loop never enters a value.",
    why: "Inlining would not end, and cutting it short changes the meaning. `--unroll N` does that on request.",
    example: Example::Input("gemini", TREE),
};

pub(crate) static RECURSION_UNROLLED: Rule = Rule {
    id: "recursion-unrolled",
    label: "recursion cut",
    did: "the recursion through {} was written out and then cut",
    what: "With `--unroll N`, writes a recursive schema out N times. Below that only its type is left (`looser`), \
           or, in a strict mode, nothing may follow (`tighter`).",
    why: "Most calls nest only a little, so this is often better than no tool.",
    example: Example::Input("gemini", TREE),
};

/// What belongs to a definition's own place in the document, and so stays behind when it is copied.
pub(super) const LOCAL: Keywords = DEFINITIONS.and(IDENTIFIERS).and(Keywords::of(&[Schema]));

type Chain<'a> = &'a [(Origin, &'a str)];

/// The references that are being inlined around a node.
#[derive(Default)]
struct Trail<'a> {
    links: Vec<Link<'a>>,
    /// How many of them are not their target's first use.
    copies: usize,
}

fn text_of<'a>(link: &Link<'a>) -> &'a str {
    link.member.value.as_str().unwrap_or("the reference")
}

impl<'a> Pass<'a> {
    fn chain<'l>(&self, links: impl Iterator<Item = &'l Link<'a>>) -> Chain<'a>
    where
        'a: 'l,
    {
        self.arena.alloc_slice_copy(&links.map(|link| (link.member.at, text_of(link))).collect::<Vec<_>>())
    }

    fn reject_chain(&mut self, rule: &'static Rule, chain: Chain<'a>, shape: Shape) {
        let Some(&(at, detail)) = chain.last() else { return };
        let (own, keyword) = (self.profile.shape(shape), self.profile.keyword(Ref));
        let basis = if own.standing < keyword.standing { keyword } else { own };
        self.push_note(Note { rule, at, effect: Effect::Rejected, basis, detail, chain });
    }

    /// Rejects what cannot be sent, and inlines everything where the target needs that.
    pub fn settle_references(&mut self, root: Json<'a>) -> Json<'a> {
        let reachable = self.references.reachable(root);
        let broken = reachable.iter().enumerate().filter_map(|(index, (link, _))| {
            let mut way: Vec<_> =
                std::iter::successors(Some(index), |&at| reachable[at].1).take(64).map(|at| reachable[at].0).collect();
            way.reverse();
            Some((
                if link.target.err()? == Broken::External { &REF_EXTERNAL } else { &REF_DANGLING },
                self.chain(way.into_iter()),
            ))
        });
        let broken: Vec<_> =
            if reachable.iter().any(|(link, _)| link.target.is_err()) { broken.collect() } else { Vec::new() };
        for &(rule, chain) in &broken {
            self.reject_chain(rule, chain, Shape::BrokenReference);
        }

        let must_inline = self.bars_keyword(Ref);
        let cycle = |pass: &Self, kind| pass.references.cycle(kind).map(|links| pass.chain(links.into_iter()));
        let Some(chain) = cycle(self, Cycle::Any) else {
            let wants_text = self.ways_out && self.options.json_text;
            return if broken.is_empty() && (must_inline || wants_text) { self.inline_all(root) } else { root };
        };
        if let Some(chain) = cycle(self, Cycle::InPlace) {
            self.reject_chain(&REF_RECURSIVE, chain, Shape::Recursion);
        } else if let Some(chain) = cycle(self, Cycle::Endless).filter(|_| self.bars(Shape::EndlessRecursion)) {
            self.reject_chain(&REF_RECURSIVE, chain, Shape::EndlessRecursion);
        } else if must_inline
            || self.objects_to(Shape::Recursion, chain.last().map_or(root.at, |last| last.0)).is_some()
        {
            if self.ways_out && self.options.unroll.is_some() && broken.is_empty() {
                return self.inline_all(root);
            }
            self.reject_chain(&REF_RECURSIVE, chain, Shape::Recursion);
        }
        root
    }

    fn inline_all(&mut self, root: Json<'a>) -> Json<'a> {
        let inlined = self.inline(root, 1, &mut Trail::default());
        if !self.budget.is_spent() {
            self.references = Default::default();
        }
        inlined
    }

    fn inline(&mut self, schema: Json<'a>, level: usize, trail: &mut Trail<'a>) -> Json<'a> {
        if !trail.links.is_empty() {
            let own = |member: &Member| member.key.len() + 4 + own_size(member);
            let (nodes, bytes) = if trail.copies > 0 { (1, schema.members().iter().map(own).sum()) } else { (0, 0) };
            let goes_on = self.within(Bound::Depth, level, schema.at)
                && self.within(Bound::References, trail.links.len(), schema.at)
                && self.spend(nodes, bytes, schema.at);
            if !goes_on {
                self.note_spent_budget(self.chain(trail.links.iter()), self.profile.keyword(Ref));
            }
        }
        if self.budget.is_spent() || !schema.is_object() {
            return schema;
        }
        let mut node = self.node(schema);
        self.remove_definitions(&mut node);
        let mut node = Node::new(
            self.arena,
            walk::map_schema(self.arena, node.json(), |_, child| self.inline(child, level + 1, trail)),
        );
        let Some((member, link)) =
            node.member(Ref).and_then(|member| Some((member, *self.references.link(member.value)?)))
        else {
            return node.json();
        };
        let Some(target) = self.references.target(member.value) else { return node.json() };
        node.take(Ref);
        let rounds = trail.links.iter().filter(|open| open.target == link.target).count()
            + usize::from(target.at == self.homes.root);
        let inner = if rounds >= self.options.unroll.unwrap_or(usize::MAX).max(1) {
            self.cut_recursion(member, text_of(&link), target)
        } else {
            // A reference that was respelled has had its say on the input as written.
            let basis = if member.at.is_made() { Basis::NONE } else { self.profile.keyword(Ref) };
            self.note(&REF_INLINED, member.at, Effect::None, basis, text_of(&link));
            let is_copy = usize::from(!self.budget.expanded.insert(target.at));
            trail.links.push(link);
            trail.copies += is_copy;
            let inner = self.inline(self.without_local(target), level, trail);
            trail.copies -= is_copy;
            trail.links.pop();
            inner
        };
        self.merge_beside(node, inner)
    }

    pub fn without_local(&self, target: Json<'a>) -> Json<'a> {
        if target.is_object() { self.node(target).without(LOCAL).json() } else { target }
    }

    fn cut_recursion(&mut self, member: Member<'a>, text: &'a str, target: Json<'a>) -> Json<'a> {
        let basis = self.profile.shape(Shape::Recursion);
        if self.bars(Shape::OpenObject) {
            self.note(&RECURSION_UNROLLED, member.at, Effect::Tighter, basis, text);
            return never(member.at);
        }
        self.note(&RECURSION_UNROLLED, member.at, Effect::Looser, basis, text);
        let mut stub = self.node(target).only(Keywords::of(&[Type, Nullable]));
        stub.at = member.at.made();
        stub.remark(Member::made("shape", Kind::String("the same as one level up").made(member.at)));
        stub.json()
    }

    /// Replaces the node's reference by its target, one level deep. `None` if it has none that resolves.
    pub fn expand(&mut self, node: Node<'a>, basis: &'a Basis) -> Option<Json<'a>> {
        let member = node.member(Ref)?;
        let target = self.without_local(self.references.target(member.value)?);
        self.budget.open_references += 1;
        let copies = usize::from(!self.budget.expanded.insert(target.at));
        if !self.within(Bound::References, self.budget.open_references, member.at)
            || !self.spend_copies(target, copies, member.at)
        {
            return None;
        }
        self.note(&REF_INLINED, member.at, Effect::None, basis, member.value.as_str().unwrap_or_default());
        Some(self.merge_beside(node.without(Keywords::of(&[Ref])), target))
    }

    /// `schema` with no reference of its own left.
    pub fn expanded(&mut self, mut schema: Json<'a>) -> Json<'a> {
        let open_references = self.budget.open_references;
        while let Some(next) = self.expand(self.node(schema), Basis::NONE) {
            schema = next;
        }
        self.budget.open_references = open_references;
        schema
    }

    /// Rewrites a reference that stays, where the target objects to what stands beside it.
    pub fn reference(&mut self, node: Node<'a>) -> Option<Json<'a>> {
        let member = node.member(Ref).filter(|_| !self.homes.is_unsettled)?;
        let target = self.references.target(member.value)?;
        if target.as_bool().is_some() && self.bars(Shape::BooleanSchema) {
            return self.expand(node, self.profile.shape(Shape::BooleanSchema));
        }
        if node.has_any(CONSTRAINTS.without(Keywords::of(&[Ref]))) {
            let basis = self.objects_to(Shape::RefConstraints, member.at)?;
            return self.expand(node, basis);
        }
        let basis = (node.members().len() > 1).then(|| self.objects_to(Shape::RefAnnotations, member.at))??;
        self.note_on(&REF_WRAPPED, member, Effect::None, basis);
        let mut wrapper = node;
        wrapper.replace(member, AnyOf, self.array(&[Kind::object(self.arena, &[member]).made(member.at)], member.at));
        Some(wrapper.json())
    }
}

/// The bytes of a keyword's value, without its subschemas.
fn own_size(member: &Member<'_>) -> usize {
    match member.value.kind {
        Kind::String(text) => text.len() + 2,
        _ if walk::HOLDS_SCHEMAS.has(member.keyword) => {
            member.value.members().iter().map(|named| named.key.len() + 4).sum::<usize>() + 2
        }
        _ => member.value.size(),
    }
}
