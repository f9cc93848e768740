//! Where references stay, keeps the root's definitions in step with their uses.

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::convert::rules::{definitions_removed, no_valid_call};
use crate::json::{Json, Kind, Member, Origin};
use crate::rule::Effect;
use crate::schema::vocabulary::SECTIONS;
use crate::schema::{Node, Place, Shape, has_key_with_slash};
use crate::target::Claim;

/// How far references are moved. Lowering starts with the least, and goes up while a pointer would break.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relocation {
    #[default]
    None,
    AllButRoot,
    All,
}

/// What an earlier pass over the schema found to be needed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pass<'a> {
    pub relocation: Relocation,
    /// The claim that the output broke while it had references.
    pub inlined_for: Option<&'a Claim>,
}

/// The root's definitions, and the references that lead into them. A definition is known by its schema's origin.
#[derive(Default)]
pub(crate) struct Definitions<'a> {
    pub relocation: Relocation,
    /// The claim that made references move.
    pub relocated_for: Option<&'a Claim>,
    /// The claim for which they are inlined, on a target that takes others.
    pub inlined_for: Option<&'a Claim>,
    /// Whether a reference has rejected the tool, so that none is followed any further.
    pub are_abandoned: bool,
    /// For each target, the definition that it is, or is inside.
    pub holding: FxHashMap<Origin, Origin>,
    /// The pointer to each definition.
    pub pointers: FxHashMap<Origin, &'a str>,
    /// The targets of the references that were kept, and that have not been lowered yet.
    pub wanted: Vec<Origin>,
}

impl<'a> Definitions<'a> {
    pub fn new(Pass { relocation, inlined_for }: Pass<'a>) -> Self {
        Self { relocation, inlined_for, ..Self::default() }
    }
}

/// Definitions, by the origin of their schema as written.
type Schemas<'a> = FxHashMap<Origin, Json<'a>>;

impl<'a> Lowering<'a> {
    pub(super) fn lower_definitions(&mut self, root: &mut Node<'a>) {
        if !root.has_any(SECTIONS) {
            return;
        }
        let written = root.json();
        if self.definitions.are_abandoned {
            // Nothing is sent, but what the provider would refuse in them is still worth saying.
            for definition in written.definitions() {
                self.lower(definition.value, Place::Inner);
            }
            return;
        }
        let mut waiting: FxHashMap<_, _> = written.definitions().map(|one| (one.value.at.input(), *one)).collect();
        let mut lowered = Schemas::default();
        self.lower_wanted(&mut waiting, &mut lowered);
        for &definition in written.definitions() {
            if waiting.contains_key(&definition.value.at.input()) {
                self.lower_unused(definition, &mut waiting, &mut lowered);
            }
        }
        for section in written.among(SECTIONS) {
            let before = section.value.members();
            let kept: Vec<_> =
                before.iter().filter_map(|one| Some(one.with(*lowered.get(&one.value.at.input())?))).collect();
            if kept.is_empty() && !before.is_empty() {
                root.remove(section.keyword);
            } else if kept.len() != before.len() || kept.iter().zip(before).any(|(new, old)| !new.value.is(old.value)) {
                root.set(section.keyword, Kind::object(self.build.arena, &kept).at(section.value.at));
            }
        }
    }

    /// Lowers what the kept references want, and says whether all of it was still there.
    fn lower_wanted(&mut self, waiting: &mut FxHashMap<Origin, Member<'a>>, lowered: &mut Schemas<'a>) -> bool {
        let mut is_whole = true;
        while let Some(target) = self.definitions.wanted.pop() {
            let Some(holder) = self.definitions.holding.get(&target) else {
                is_whole &= !self.definitions.pointers.contains_key(&target);
                continue;
            };
            let Some(definition) = waiting.remove(holder) else { continue };
            let schema = self.lower(definition.value, Place::Inner);
            if schema.is_false() && self.dialect.on_false().binds {
                no_valid_call::reject(self, definition.at, "no value fits it");
            }
            lowered.insert(definition.value.at.input(), schema);
        }
        is_whole
    }

    /// A definition that no call can reach stays if it can, and then its changes do not touch the meaning.
    fn lower_unused(
        &mut self,
        definition: Member<'a>,
        waiting: &mut FxHashMap<Origin, Member<'a>>,
        lowered: &mut Schemas<'a>,
    ) {
        let flaw = self.flaw_in_unused(definition.value);
        let was_ever_used = definition.at.is_made() || self.build.expansion.expanded.contains(&definition.value.at);
        if flaw.is_none() && !was_ever_used {
            let checkpoint = self.notes.checkpoint();
            let mut unused = Schemas::default();
            self.definitions.wanted.push(definition.value.at.input());
            let is_whole = self.lower_wanted(waiting, &mut unused);
            let notes = self.notes.since(checkpoint);
            if is_whole && notes.iter().all(|note| note.effect != Effect::Rejected) {
                for note in notes {
                    note.effect = Effect::None;
                }
                lowered.extend(unused);
                return;
            }
            self.notes.take_back(checkpoint);
            // Other unused definitions may refer to these, and must fail in the same way.
            self.definitions.holding.retain(|_, holder| !unused.contains_key(holder));
        }
        self.notes.add_on(&definitions_removed::RULE, definition, Effect::None, flaw.unwrap_or(Claim::NONE));
    }

    fn flaw_in_unused(&self, definition: Json<'a>) -> Option<&'a Claim> {
        if self.dialect.bars(Shape::SlashInDefinition) && has_key_with_slash(definition) {
            return Some(self.dialect.shape(Shape::SlashInDefinition));
        }
        let bars_recursion = self.dialect.bars(Shape::Recursion);
        let bars_broken = self.dialect.bars(Shape::BrokenReference);
        if self.definitions.relocation == Relocation::None && !bars_recursion && !bars_broken {
            return None;
        }
        let reachable = self.build.references.reachable(definition);
        if reachable.iter().any(|reached| reached.link.target.is_err()) {
            return Some(self.dialect.shape(Shape::BrokenReference));
        }
        if reachable.is_empty() || !bars_recursion {
            return None;
        }
        let loops = reachable.iter().any(|reached| reached.link.target == Ok(definition.at.input()));
        Some(if loops { self.dialect.shape(Shape::Recursion) } else { Claim::NONE })
    }
}
