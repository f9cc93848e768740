//! Finds the keywords that have to go, for what they are or for their values, and hands each to the rules.

use enumset::enum_set;

use super::Lowering;
use crate::convert::rules::{
    annotation_described, constraint_described, keyword_removed, pattern_anchored, pattern_respelled,
};
use crate::json::Keyword::*;
use crate::json::{Keyword, Keywords, Member};
use crate::rule::Effect;
use crate::schema::vocabulary::{COMBINATORS, SIDE_NOTES, UNIONS};
use crate::schema::{Node, Place, Shape, Site, looks_like_reference, pattern};
use crate::target::{Claim, Measure};

/// Keywords whose own rules have already run.
const SETTLED: Keywords = enum_set!(COMBINATORS | Ref | Const | Encrypted);

/// One keyword that the target does not take as it stands.
#[derive(Clone, Copy)]
pub(crate) struct Barred<'a> {
    pub member: Member<'a>,
    pub claim: &'a Claim,
    /// The place of the node that holds it.
    pub place: Place,
}

fn has_javascript_patterns(member: Member<'_>) -> bool {
    match member.keyword {
        Pattern => member.value.as_str().is_none_or(pattern::is_javascript),
        PatternProperties => member.value.members().iter().all(|entry| pattern::is_javascript(entry.key)),
        _ => true,
    }
}

impl<'a> Lowering<'a> {
    pub fn lower_keywords(&mut self, node: &mut Node<'a>, place: Place) {
        let noticed = self.dialect.noticed_keywords - SETTLED;
        if !node.has_any(noticed) {
            return;
        }
        for &member in node.json().among(noticed) {
            // An earlier remedy may have taken this one along. All unknown keywords go at once, but each gets its note.
            let is_left = node.has(member.keyword) || member.keyword == Unknown;
            if is_left && let Some(claim) = self.objects_to_keyword(member) {
                self.remedy(node, Barred { member, claim, place });
            }
        }
    }

    fn remedy(&mut self, node: &mut Node<'a>, barred: Barred<'a>) {
        let stages = self.stages;
        for rule in stages.remedy.iter().filter(|rule| rule.keywords.contains(barred.member.keyword)) {
            if (rule.apply)(self, node, barred) {
                return;
            }
        }
    }

    /// Some targets take an annotation beside a union or a reference only if what is below does not have it too.
    pub(super) fn lower_repeated_annotations(&mut self, node: &mut Node<'a>, place: Place) {
        if !self.dialect.minds(Shape::RepeatedAnnotation) || !node.has_any(SIDE_NOTES) {
            return;
        }
        let references = &self.build.references;
        let target = references.target_of(node.json()).map(|target| references.follow(target));
        // The target may not be lowered yet, and its `oneOf` will then be an `anyOf`.
        let targets_branches = target.iter().flat_map(|target| target.among(UNIONS)).flat_map(|own| own.value.items());
        let branches = node.json().list(AnyOf).iter().chain(targets_branches);
        let below: Keywords = branches.chain(&target).flat_map(|schema| schema.keywords()).collect();
        for &member in node.json().among(below & SIDE_NOTES) {
            if let Some(claim) = self.objects_to(Shape::RepeatedAnnotation, member.at) {
                self.remedy(node, Barred { member, claim, place });
            }
        }
    }

    /// Some targets take every key `$ref` for a reference, even in a default.
    pub(super) fn lower_misread_annotations(&mut self, node: &mut Node<'a>, place: Place) {
        if !self.dialect.minds(Shape::ReferenceInAnnotation) {
            return;
        }
        let misread = node.json().among(SIDE_NOTES).filter(|member| looks_like_reference(member.value));
        // All unknown keywords go at once, so each needs its note.
        for &member in node.json().among(misread.map(|member| member.keyword).collect()) {
            if let Some(claim) = self.objects_to(Shape::ReferenceInAnnotation, member.at) {
                self.remedy(node, Barred { member, claim, place });
            }
        }
    }

    pub(super) fn lower_values(&mut self, node: &mut Node<'a>, place: Place) {
        if node.has_any(Site::VALUED | Format) {
            for written in node.json().among(Site::VALUED | Format) {
                self.lower_value(node, written.keyword, place);
            }
        }
    }

    fn lower_value(&mut self, node: &mut Node<'a>, keyword: Keyword, place: Place) {
        // An earlier remedy may have changed this keyword, or taken it along.
        let Some(member) = node.member(keyword) else { return };
        let Some(claim) = self.objection_to_value(*node, member, place) else { return };
        if pattern_respelled::respell(self, node, member, claim) {
            return self.lower_value(node, keyword, place);
        }
        if !pattern_anchored::anchor(self, node, member, claim)
            && !constraint_described::cut_bound(self, node, member, claim)
        {
            self.remedy(node, Barred { member, claim, place: Place::Inner });
        }
    }

    fn objection_to_value(&mut self, node: Node<'a>, member: Member<'a>, place: Place) -> Option<&'a Claim> {
        if member.keyword == Format {
            return self.notes.objection(self.dialect.format(member.value.as_str()?)?, member.at, "");
        }
        if member.keyword == Pattern && !self.dialect.limits(Measure::PatternRepeat).is_empty() {
            let largest = pattern::features(member.value.as_str()?).largest_repeat;
            if let Some(limit) = self.dialect.passed(Measure::PatternRepeat, largest)
                && let Some(claim) = self.notes.objection(&limit.claim, member.at, "a count this large in a pattern")
            {
                return Some(claim);
            }
        }
        if self.dialect.minds(Shape::PatternNotJavascript)
            && !has_javascript_patterns(member)
            && let Some(claim) = self.objects_to(Shape::PatternNotJavascript, member.at)
        {
            return Some(claim);
        }
        // Quotes around a count were dealt with among the spellings.
        let shapes = Site::new(node.json(), place).shapes_of_keyword(&member) - Shape::QuotedCount;
        let by_shape = shapes.iter().find_map(|shape| self.objects_to(shape, member.at));
        let Some(limit) = self.dialect.passed_by_bound(&member) else { return by_shape };
        let detail = self.build.text(&limit.excess());
        // A bound that is too large goes, however it is written.
        self.notes.objection(&limit.claim, member.at, detail).or(by_shape)
    }

    /// Some targets take nothing at the root but `type`, `properties` and `required`.
    pub(super) fn lower_root_extras(&mut self, root: &mut Node<'a>) {
        if !self.dialect.minds(Shape::RootExtras) {
            return;
        }
        for &member in root.json().among(!(Type | Properties | Required | Described)) {
            let Some(claim) = self.objects_to(Shape::RootExtras, member.at) else { continue };
            match member.keyword {
                // It moves once all that is described at the root has been written into it.
                Description => self.notes.add_on(&annotation_described::RULE, member, Effect::None, claim),
                Nullable => keyword_removed::remove(self, root, member, claim),
                keyword if root.has(keyword) || keyword == Unknown => {
                    self.remedy(root, Barred { member, claim, place: Place::Root });
                }
                _ => {}
            }
        }
    }
}
