//! Where references stay: keeps each one pointing at its schema, and the definitions in step with their uses.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::keywords::KEYWORD_REMOVED;
use super::root::NO_VALID_CALL;
use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Member, Origin, Step, pointer_steps, push_step};
use crate::schema::vocabulary::IDENTIFIERS;
use crate::schema::{Node, walk};
use crate::target::{Basis, Shape};

pub(crate) static REF_MOVED: Rule = Rule {
    id: "ref-moved",
    label: "moved to $defs",
    did: "the reference now points at {}",
    what: "Copies a reference's target into the top-level `$defs`, and points the reference there.",
    why: "Some targets take only such references, and on the others a pointer breaks when the node that it names is rewritten.",
    example: Example::Input(
        "openai-strict",
        r##"{"type":"object","properties":{"from":{"type":"integer"},"to":{"$ref":"#/properties/from"}},"required":["from","to"]}"##,
    ),
};

pub(crate) static DEFINITIONS_REMOVED: Rule = Rule {
    id: "definitions-removed",
    label: "not needed",
    did: "`{}` is no longer needed",
    what: "Removes definitions once their uses are inlined, and unused ones that the target would refuse.",
    why: "They add nothing to the meaning.",
    example: Example::Input(
        "gemini",
        r#"{"type":"object","properties":{"n":{"type":"integer"}},"$defs":{"Unused":{"type":"string"}}}"#,
    ),
};

const SECTIONS: Keywords = Keywords::of(&[Defs, Definitions]);
const FRAGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'$').remove(b'_').remove(b'-').remove(b'.');

/// How far references are moved. A conversion starts with the least, and goes up while a pointer would break.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relocation {
    #[default]
    None,
    AllButRoot,
    All,
}

#[derive(Default)]
pub(crate) struct Homes<'a> {
    pub root: Origin,
    pub relocation: Relocation,
    /// Whether a reference has rejected the tool, so that none is followed any further.
    pub is_unsettled: bool,
    why: Option<&'a Basis>,
    /// The top-level definition that each target is, or is inside.
    definition_of: FxHashMap<Origin, Origin>,
    /// The pointer to each top-level definition.
    pointers: FxHashMap<Origin, &'a str>,
    /// The targets of the references that were kept, in the order met.
    wanted: Vec<Origin>,
}

impl<'a> Pass<'a> {
    /// Adds the targets that need it to the top-level definitions.
    pub fn plan_homes(&mut self, root: Json<'a>) -> Json<'a> {
        let mut node = self.node(root);
        let mixed = node.member(Definitions).filter(|_| node.has(Defs) && self.bars(Shape::MixedDefinitions));
        let misnamed = node.member(Definitions).filter(|_| self.bars_keyword(Definitions));
        let dissolved = mixed
            .map(|_| self.profile.shape(Shape::MixedDefinitions))
            .or(misnamed.map(|_| self.profile.keyword(Definitions)));
        let mut taken = FxHashSet::default();
        for section in
            node.members().iter().filter(|m| m.keyword == Defs || (m.keyword == Definitions && dissolved.is_none()))
        {
            for definition in section.value.members() {
                taken.insert(definition.key.to_owned());
                self.add_home(section.keyword, definition);
            }
        }
        if let Some(why) = dissolved.or_else(|| self.reason_to_relocate(root)) {
            self.homes.why = Some(why);
            self.homes.relocation = self.homes.relocation.max(Relocation::AllButRoot);
        }
        if let Some((basis, section)) = dissolved.zip(node.member(Definitions)) {
            node.take(Definitions);
            self.note_on(&DEFINITIONS_REMOVED, section, Effect::None, basis);
        }
        if self.homes.relocation == Relocation::None {
            for definition in node.members().iter().filter(|m| SECTIONS.has(m.keyword)).flat_map(|m| m.value.members())
            {
                walk::each_schema(definition.value, &mut |inner| {
                    self.homes.definition_of.insert(inner.at.input(), definition.value.at.input());
                });
            }
            return node.json();
        }

        let section = if node.has(Definitions) && !node.has(Defs) { Definitions } else { Defs };
        let mut definitions = node.get(section).map_or(&[][..], Json::members).to_vec();
        for link in self.references.links.clone() {
            let Some(target) = link.target.ok().and_then(|at| self.references.schema_at(at)) else { continue };
            let stays_root = target.at.input() == self.homes.root && self.homes.relocation < Relocation::All;
            if stays_root || self.homes.pointers.contains_key(&target.at.input()) {
                continue;
            }
            let last = link.member.value.as_str().and_then(|text| text.rsplit(['/', '#']).next()).unwrap_or_default();
            let stem: String = last.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(48).collect();
            let mut name = if stem.is_empty() { "Shared".to_owned() } else { stem };
            while !taken.insert(name.clone()) {
                name = format!("{name}{}", definitions.len());
            }
            let definition = Member::new(self.text(&name), link.member.at.made(), self.without_local(target));
            self.add_home(section, &definition);
            definitions.push(definition);
        }
        if !definitions.is_empty() {
            let at = node.get(section).map_or(definitions[0].at, |value| value.at);
            node.set(section, Kind::object(self.arena, &definitions).at(at));
        }
        node.json()
    }

    fn add_home(&mut self, section: Keyword, definition: &Member<'a>) {
        let mut pointer = format!("/{}", section.name());
        push_step(&mut pointer, Step::Key(definition.key));
        let at = definition.value.at.input();
        self.homes.pointers.insert(at, self.text(&format!("#{}", utf8_percent_encode(&pointer, FRAGMENT))));
        self.homes.definition_of.insert(at, at);
    }

    fn reason_to_relocate(&mut self, root: Json<'a>) -> Option<&'a Basis> {
        let references = &self.references;
        let mut reason = (references.has_inner_ids || !references.strays.is_empty()).then_some(Basis::NONE);
        for link in references.links.clone() {
            let text = link.member.value.as_str().unwrap_or_default();
            let is_home = link.target.is_ok_and(|at| at == root.at.input() || self.homes.pointers.contains_key(&at));
            let is_pointer = text == "#" || text.starts_with("#/");
            if link.target.is_ok() && !(is_home && is_pointer) {
                reason = self.objects_to(Shape::RefOutsideDefinitions, link.member.at).or(reason);
            }
            let anchor_goes =
                !is_pointer && (self.bars_keyword(Anchor) || self.uses.meets(Keywords::of(&[OldId, DynamicAnchor])));
            if link.member.keyword != Ref || link.target.is_err() || !text.starts_with('#') || anchor_goes {
                reason = reason.or(Some(Basis::NONE));
            }
        }
        reason
    }

    /// Records a reference that stays, and points it at its target's home.
    pub fn keep_reference(&mut self, node: &mut Node<'a>, place: Place) {
        if self.homes.is_unsettled {
            return;
        }
        let relocating = self.homes.relocation != Relocation::None;
        if relocating && place != Place::Root {
            self.remove_definitions(node);
            for member in node.members().iter().filter(|member| IDENTIFIERS.has(member.keyword)) {
                self.note_on(&KEYWORD_REMOVED, *member, Effect::None, self.profile.keyword(member.keyword));
            }
            node.remove_all(IDENTIFIERS);
        }
        let Some(member) = node.member(Ref) else { return };
        self.warn(self.profile.keyword(Ref), member.at, member.key);
        let Some(target) = self.references.link(member.value).and_then(|link| link.target.ok()) else { return };
        self.homes.wanted.push(target);
        let home = self.homes.pointers.get(&target).copied().unwrap_or("#");
        let decoded = |text: &str| percent_decode_str(text).collect::<Vec<u8>>();
        if relocating && member.value.as_str().is_none_or(|text| decoded(text) != decoded(home)) {
            node.set(Ref, Kind::String(home).made(member.value.at));
            self.note(&REF_MOVED, member.at, Effect::None, self.homes.why.unwrap_or(Basis::NONE), home);
        }
    }

    pub(super) fn remove_definitions(&mut self, node: &mut Node<'a>) {
        let is_inlined = !self.homes.is_unsettled;
        for member in node.members().iter().filter(|member| is_inlined && SECTIONS.has(member.keyword)) {
            let basis = if member.at.is_made() { Basis::NONE } else { self.profile.keyword(member.keyword) };
            self.note_on(&DEFINITIONS_REMOVED, *member, Effect::None, basis);
        }
        node.remove_all(SECTIONS);
    }

    /// Lowers the root's definitions last, when it is known which of them a call can reach.
    pub(super) fn lower_definitions(&mut self, root: &mut Node<'a>) {
        let sections: Vec<_> = root.members().iter().filter(|member| SECTIONS.has(member.keyword)).copied().collect();
        let definitions = || sections.iter().flat_map(|section| section.value.members());
        if self.homes.is_unsettled {
            // Nothing is sent, but what the provider would refuse in them is still worth saying.
            return definitions().for_each(|definition| _ = self.lower(definition.value, Place::Inner));
        }
        let mut waiting: FxHashMap<_, _> =
            definitions().map(|definition| (definition.value.at.input(), *definition)).collect();
        let mut lowered = FxHashMap::default();
        self.lower_wanted(&mut waiting, &mut lowered);
        for definition in definitions() {
            let at = definition.value.at.input();
            if !waiting.contains_key(&at) {
                continue;
            }
            let mark = self.mark();
            let flaw = self.flaw_in_unused(definition.value);
            if flaw.is_none() && !definition.at.is_made() && !self.budget.expanded.contains(&definition.value.at) {
                let mut unused = FxHashMap::default();
                self.homes.wanted.push(at);
                let skipped = self.lower_wanted(&mut waiting, &mut unused);
                let notes = self.notes_since(mark);
                if notes.iter().all(|note| note.effect != Effect::Rejected) && !skipped {
                    notes.iter_mut().for_each(|note| note.effect = Effect::None);
                    lowered.extend(unused);
                    continue;
                }
                self.take_back(mark);
                // Other unused definitions may refer to these, and must fail in the same way.
                self.homes.definition_of.retain(|_, home| !unused.contains_key(home));
            }
            self.note(&DEFINITIONS_REMOVED, definition.at, Effect::None, flaw.unwrap_or(Basis::NONE), definition.key);
        }
        for section in &sections {
            let with_lowered =
                |definition: &Member<'a>| Some(definition.with(*lowered.get(&definition.value.at.input())?));
            let kept: Vec<_> = section.value.members().iter().filter_map(with_lowered).collect();
            let same = |(new, old): (&Member, &Member)| new.value.is(old.value);
            if kept.is_empty() && !section.value.members().is_empty() {
                root.take(section.keyword);
            } else if kept.len() != section.value.members().len() || !kept.iter().zip(section.value.members()).all(same)
            {
                root.set(section.keyword, Kind::object(self.arena, &kept).at(section.value.at));
            }
        }
    }

    /// Lowers what the kept references want, and says whether one of them wanted a definition that is gone.
    fn lower_wanted(
        &mut self,
        waiting: &mut FxHashMap<Origin, Member<'a>>,
        lowered: &mut FxHashMap<Origin, Json<'a>>,
    ) -> bool {
        let mut missing = false;
        while let Some(target) = self.homes.wanted.pop() {
            let home = self.homes.definition_of.get(&target).copied();
            missing |= home.is_none() && self.homes.pointers.contains_key(&target);
            let Some(definition) = home.and_then(|home| waiting.remove(&home)) else { continue };
            let value = self.lower(definition.value, Place::Inner);
            if value.is_false() && self.bars(Shape::BooleanSchema) {
                self.note(
                    &NO_VALID_CALL,
                    definition.at,
                    Effect::Rejected,
                    self.profile.shape(Shape::BooleanSchema),
                    "no value fits it",
                );
            }
            lowered.insert(definition.value.at.input(), value);
        }
        missing
    }

    fn flaw_in_unused(&self, definition: Json<'a>) -> Option<&'a Basis> {
        if self.homes.relocation == Relocation::None && !self.bars(Shape::Recursion) {
            return None;
        }
        let reachable = self.references.reachable(definition);
        let broken = reachable.iter().any(|(link, _)| link.target.is_err()).then_some(Shape::BrokenReference);
        let loops = reachable.iter().any(|(link, _)| link.target == Ok(definition.at.input()));
        let recursion = (!reachable.is_empty() && self.bars(Shape::Recursion)).then_some(Shape::Recursion);
        broken
            .or(recursion)
            .map(|shape| if broken.is_some() || loops { self.profile.shape(shape) } else { Basis::NONE })
    }

    /// The next relocation to try, if a reference in `output` no longer leads to the schema that it meant.
    pub fn relocation_needed(&self, output: Json<'a>) -> Option<Relocation> {
        let (mut needed, mut anchors, mut references) = (None, FxHashMap::default(), Vec::new());
        walk::each_schema(output, &mut |schema| {
            anchors.extend(schema.keyword(Anchor).and_then(Json::as_str).map(|name| (name, schema)));
            references.extend(schema.keyword(Ref));
        });
        for reference in references {
            let (Some(text), Some(Ok(target))) =
                (reference.as_str(), self.references.link(reference).map(|link| link.target))
            else {
                continue;
            };
            if self
                .homes
                .pointers
                .get(&target)
                .is_some_and(|home| *home == text || self.homes.relocation != Relocation::None)
            {
                continue;
            }
            let fragment = percent_decode_str(text.trim_start_matches('#')).decode_utf8_lossy();
            let step = |at: Json<'a>, step: String| {
                at.get(&step).or_else(|| at.items().get(step.parse::<usize>().ok()?).copied())
            };
            let found = anchors.get(&*fragment).copied().or_else(|| pointer_steps(&fragment).try_fold(output, step));
            if found.is_none_or(|found| found.at != target) {
                needed =
                    needed.max(Some(if target == self.homes.root { Relocation::All } else { Relocation::AllButRoot }));
            }
        }
        needed.filter(|needed| *needed > self.homes.relocation)
    }
}
