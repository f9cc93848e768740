use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use super::{definition_renamed, definitions_removed, keyword_removed};
use crate::convert::lower::Relocation;
use crate::json::{Keyword, Step, pointer_steps, push_step};
use crate::schema::{Link, has_escape, walk};
use crate::target::ReferenceUse;

pub(crate) static RULE: Rule = Rule {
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

pub(super) const HOOKS: &[Hook] =
    &[Hook::Document(enum_set!(DEFINITIONS | REFERENCES), plan_definitions), Hook::Prepare(keep_reference)];

/// What a URI's fragment cannot hold as it is.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'$').remove(b'_').remove(b'-').remove(b'.');
const LONGEST_NEW_NAME: usize = 48;

/// Records the root's definitions, and adds the targets that have to move there.
fn plan_definitions<'a>(lowering: &mut Lowering<'a>, root: Json<'a>) -> Json<'a> {
    let has_no_definitions = lowering.references == ReferenceUse::Inlined && lowering.dialect.bars_keyword(Defs);
    if lowering.definitions.are_abandoned || has_no_definitions || !root.is_object() {
        return root;
    }
    let mut node = lowering.build.node(root);
    let dissolved = dissolve_old_section(lowering, &mut node);
    record_all(lowering, node);
    let against_names = definition_renamed::objection(lowering, node);
    let against_references = reason_to_relocate(lowering);
    if let Some(claim) = dissolved.or(against_names).or(against_references) {
        lowering.definitions.relocated_for = Some(claim);
        lowering.definitions.relocation = lowering.definitions.relocation.max(Relocation::AllButRoot);
    }
    if lowering.definitions.relocation != Relocation::None {
        definition_renamed::rename(lowering, &mut node);
        record_all(lowering, node);
        move_targets(lowering, &mut node);
        return node.json();
    }
    // A pointer may lead into the middle of a definition.
    for definition in node.json().definitions() {
        walk::each_schema(definition.value, &mut |inner| {
            lowering.definitions.holding.insert(inner.at.input(), definition.value.at.input());
        });
    }
    node.json()
}

/// Takes `definitions` away where the target wants only `$defs`. What is used of it comes back there.
fn dissolve_old_section<'a>(lowering: &mut Lowering<'a>, root: &mut Node<'a>) -> Option<&'a Claim> {
    let section = root.member(Definitions)?;
    let claim = if root.has(Defs) && lowering.dialect.bars(Shape::MixedDefinitions) {
        lowering.dialect.shape(Shape::MixedDefinitions)
    } else {
        lowering.dialect.keyword(Definitions)
    };
    if !claim.binds {
        return None;
    }
    root.remove(Definitions);
    lowering.notes.add_on(&definitions_removed::RULE, section, Effect::None, claim);
    Some(claim)
}

fn record_all<'a>(lowering: &mut Lowering<'a>, root: Node<'a>) {
    for section in root.json().among(SECTIONS) {
        for definition in section.value.members() {
            record(lowering, section.keyword, definition);
        }
    }
}

fn record<'a>(lowering: &mut Lowering<'a>, section: Keyword, definition: &Member<'a>) {
    let mut pointer = format!("/{}", section.name());
    push_step(&mut pointer, Step::Key(definition.key));
    let pointer = lowering.build.text(&format!("#{}", utf8_percent_encode(&pointer, ESCAPED)));
    let at = definition.value.at.input();
    lowering.definitions.pointers.insert(at, pointer);
    lowering.definitions.holding.insert(at, at);
}

fn reason_to_relocate<'a>(lowering: &mut Lowering<'a>) -> Option<&'a Claim> {
    let references = lowering.build.references.clone();
    let anchors_go = lowering.dialect.bars_keyword(Anchor) || !lowering.uses.is_disjoint(OldId | DynamicAnchor);
    let mut is_needed = references.reach_beyond_keywords();
    let mut objection = None;
    for link in references.links() {
        let Ok(target) = link.target else {
            is_needed = true;
            continue;
        };
        let is_pointer = link.text() == "#" || link.text().starts_with("#/");
        let is_at_home = target == lowering.input.at.input() || lowering.definitions.pointers.contains_key(&target);
        if !is_pointer || !is_at_home {
            objection = lowering.objects_to(Shape::RefOutsideDefinitions, link.member.at).or(objection);
        }
        if has_escape(link.text()) {
            objection = lowering.objects_to(Shape::EscapedReference, link.member.at).or(objection);
        }
        if !link.text().starts_with("#/")
            && let Some(claim) = lowering.objects_to(Shape::RefWithoutPointer, link.member.at)
        {
            objection = Some(claim);
            if target == lowering.input.at.input() {
                lowering.definitions.relocation = Relocation::All;
            }
        }
        is_needed |= link.member.keyword != Ref || !link.text().starts_with('#') || (!is_pointer && anchors_go);
    }
    if is_needed { objection.or(Some(Claim::NONE)) } else { objection }
}

fn move_targets<'a>(lowering: &mut Lowering<'a>, root: &mut Node<'a>) {
    let section = if root.has(Definitions) && !root.has(Defs) { Definitions } else { Defs };
    let mut definitions = root.get(section).map_or(&[][..], Json::members).to_vec();
    let mut taken: FxHashSet<_> = root.json().definitions().map(|definition| definition.key.to_owned()).collect();
    let references = lowering.build.references.clone();
    for link in references.links() {
        let Some(target) = link.target.ok().and_then(|at| references.schema_at(at)) else { continue };
        let stays_root = target.at.input() == lowering.input.at && lowering.definitions.relocation < Relocation::All;
        if stays_root || lowering.definitions.pointers.contains_key(&target.at.input()) {
            continue;
        }
        let mut name = name_for(link);
        while !taken.insert(name.clone()) {
            name += &definitions.len().to_string();
        }
        let definition = Member::new(lowering.build.text(&name), link.member.at.made(), lowering.build.movable(target));
        record(lowering, section, &definition);
        definitions.push(definition);
    }
    if let Some(first) = definitions.first() {
        let at = root.get(section).map_or(first.at, |written| written.at);
        root.set(section, Kind::object(lowering.build.arena, &definitions).at(at));
    }
}

/// The last step of the reference's text.
fn name_for(link: &Link<'_>) -> String {
    let last = link.text().rsplit(['/', '#']).next().unwrap_or_default();
    let last = percent_decode_str(last).decode_utf8_lossy().replace("~1", "").replace("~0", "");
    let name: String = last.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(LONGEST_NEW_NAME).collect();
    if name.is_empty() { "Shared".to_owned() } else { name }
}

/// Asks for the target of a reference that stays, and points the reference at its new place.
fn keep_reference<'a>(lowering: &mut Lowering<'a>, node: &mut Node<'a>, place: Place) {
    if lowering.definitions.are_abandoned {
        return;
    }
    let is_relocating = lowering.definitions.relocation != Relocation::None;
    if is_relocating && place != Place::Root {
        definitions_removed::remove_sections(lowering, node, Claim::NONE);
        for &identifier in node.json().among(IDENTIFIERS) {
            keyword_removed::remove(lowering, node, identifier, lowering.dialect.keyword(identifier.keyword));
        }
    }
    let Some(member) = node.member(Ref) else { return };
    lowering.notes.warn(lowering.dialect.keyword(Ref), member.at, member.key);
    let Some(target) = lowering.build.references.link(member.value).and_then(|link| link.target.ok()) else { return };
    lowering.definitions.wanted.push(target);
    let pointer = lowering.definitions.pointers.get(&target).copied().unwrap_or("#");
    let written = member.value.as_str().unwrap_or_default();
    let is_escape_barred = lowering.dialect.bars(Shape::EscapedReference) && has_escape(written);
    if is_relocating && (is_escape_barred || percent_decode_str(written).ne(percent_decode_str(pointer))) {
        node.set(Ref, Kind::String(pointer).made(member.value.at));
        let claim = lowering.definitions.relocated_for.unwrap_or(Claim::NONE);
        lowering.notes.add(&RULE, member.at, Effect::None, claim, pointer);
    }
}

/// The next relocation to try, if a reference in `output` no longer leads to the schema that it meant.
pub(crate) fn relocation_needed<'a>(lowering: &Lowering<'a>, output: Json<'a>) -> Option<Relocation> {
    let definitions = &lowering.definitions;
    if lowering.build.references.is_empty() || definitions.are_abandoned {
        return None;
    }
    let mut anchors = FxHashMap::default();
    let mut references = Vec::new();
    walk::each_schema(output, &mut |schema| {
        if let Some(name) = schema.keyword(Anchor).and_then(Json::as_str) {
            anchors.insert(name, schema);
        }
        references.extend(schema.keyword(Ref));
    });
    let mut needed = Relocation::None;
    for reference in references {
        let Some(Link { target: Ok(target), .. }) = lowering.build.references.link(reference) else { continue };
        let text = reference.as_str().unwrap_or_default();
        if definitions
            .pointers
            .get(target)
            .is_some_and(|own| *own == text || definitions.relocation != Relocation::None)
        {
            continue;
        }
        let fragment = percent_decode_str(text.trim_start_matches('#')).decode_utf8_lossy();
        let found = anchors.get(&*fragment).copied().or_else(|| at_pointer(output, &fragment));
        if found.is_none_or(|found| found.at != *target) {
            needed = needed.max(if *target == lowering.input.at { Relocation::All } else { Relocation::AllButRoot });
        }
    }
    if needed > definitions.relocation { Some(needed) } else { None }
}

fn at_pointer<'a>(mut value: Json<'a>, pointer: &str) -> Option<Json<'a>> {
    for step in pointer_steps(pointer) {
        value = match value.get(&step) {
            Some(member) => member,
            None => *value.items().get(step.parse::<usize>().ok()?)?,
        };
    }
    Some(value)
}
