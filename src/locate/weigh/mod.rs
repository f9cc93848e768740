//! Holds one error against the places of one tool.

mod keyword;

use std::cmp::Reverse;

use enum_map::EnumMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clue::{Clue, Clues};
use super::complaint::{COMMON, Complaint, Output};
use super::outline::{Node, Objection, Outline, Side, Spot};
use super::path::Arrival;
use super::printed::Likeness;
use super::symptoms::{MALFORMED, NOTORIOUS};
use crate::json::Keyword::*;
use crate::json::{Json, Keyword, Keywords, Origin};
use crate::schema::{Place, Shape, Shapes, Types, vocabulary};
use crate::target::{AsIs, Measure, Subject};

/// What is this far past a limit is surely past it, and more tenths say no more.
const MOST_TENTHS: usize = 15;
/// Characters that clients add to a name at the most, for all but unusually long names of servers.
const LONGEST_PREFIX: usize = 40;

/// A place that an error may be about.
#[derive(Clone)]
pub(super) struct Candidate {
    /// The tool's position in the catalog.
    pub tool: usize,
    /// The index that an error would give for it.
    pub counted_as: usize,
    pub at: Origin,
    pub clues: Clues,
    /// The finding that explains it best.
    pub objection: Option<Objection>,
    /// Whether nothing in the error speaks for it, so that it is listed only where no place fits.
    pub is_last_resort: bool,
}

impl Candidate {
    /// A tool as a whole, at its name.
    pub fn tool(tool: usize, counted_as: usize, at: Origin, clues: Clues) -> Self {
        Self { tool, counted_as, at, clues, objection: None, is_last_resort: false }
    }
}

/// One error beside one tool.
pub(super) struct Scales<'a> {
    complaint: &'a Complaint,
    outline: &'a Outline<'a>,
    arrivals: EnumMap<Side, FxHashMap<Origin, Arrival>>,
}

impl<'a> Scales<'a> {
    pub fn new(complaint: &'a Complaint, outline: &'a Outline<'a>) -> Self {
        let mut arrivals = EnumMap::default();
        if let Some(path) = &complaint.path {
            for (side, root, references) in &outline.roots {
                let inner = outline.nodes.iter().filter(|node| node.side == *side).map(|node| node.site.schema);
                arrivals[*side] = path.arrivals_from_within(inner, references);
                arrivals[*side].extend(path.arrivals(*root, references, outline.definition.role()));
            }
        }
        Self { complaint, outline, arrivals }
    }

    /// The best place in each schema that has any, the best first. `of_tool` speaks for all of them.
    pub fn candidates(&self, of_tool: &Candidate) -> Vec<Candidate> {
        let mut found = Vec::new();
        for spot in self.outline.spots.iter().filter(|spot| self.is_on_right_side(spot)) {
            let mut clues = of_tool.clues.clone();
            let objection = self.weigh(spot, &mut clues);
            let is_last_resort = !self.is_worth_listing(spot, &clues);
            if !is_last_resort || (clues.is_suspect() && self.complaint.blames_tools) {
                let schema = spot.node.map_or(spot.at, |node| self.outline.nodes[node].site.schema.at.input());
                found.push((schema, Candidate { at: spot.at, clues, objection, is_last_resort, ..*of_tool }));
            }
        }
        if of_tool.clues.point_here() {
            found.retain(|(_, candidate)| !candidate.is_last_resort);
        }
        found.sort_by_key(|(_, candidate)| (candidate.is_last_resort, Reverse(candidate.clues.weight())));
        let mut schemas = FxHashSet::default();
        let mut best: Vec<_> =
            found.into_iter().filter(|(schema, _)| schemas.insert(*schema)).map(|(_, candidate)| candidate).collect();
        if best.is_empty() && of_tool.clues.point_here() {
            best.push(of_tool.clone());
        }
        best
    }

    fn is_on_right_side(&self, spot: &Spot<'_>) -> bool {
        match (spot.node.map(|node| self.outline.nodes[node].side), self.complaint.output) {
            (Some(Side::Output), output) => output != Output::No,
            (Some(Side::Input), output) => output != Output::Yes,
            (None, _) => true,
        }
    }

    fn is_worth_listing(&self, spot: &Spot<'_>, clues: &Clues) -> bool {
        if !self.complaint.blames_tools {
            // It may be about anything, so only a place that it fits closely is an answer.
            let is_described = clues.any(|clue| matches!(clue, Clue::Described(cues) if cues > 1));
            let is_argument = clues.has(Clue::Argument) && clues.any(|clue| matches!(clue, Clue::Keyword | Clue::Word));
            let is_rare_key =
                clues.has(Clue::Keyword) && spot.member.is_some_and(|member| !COMMON.contains(member.keyword));
            let is_value = clues.has(Clue::Value)
                && (clues.show_fault() || spot.member.is_some_and(|member| member.keyword != Enum));
            let is_bad_name = clues.has(Clue::Argument) && clues.show_fault();
            return is_described || is_bad_name || is_argument || is_rare_key || is_value;
        }
        let is_singled_out = clues.any(|clue| match clue {
            Clue::Path(arrival) => arrival.is_by_name || clues.point_here(),
            Clue::KeywordAsName => true,
            _ => matches!(clue, Clue::Printed(_) | Clue::Value | Clue::Argument | Clue::LongName(_) | Clue::Large(_)),
        });
        if is_singled_out || clues.has(Clue::Known) || clues.has(Clue::Unusual) {
            return true;
        }
        let is_objected_to = clues.any(|clue| matches!(clue, Clue::Objection(_)));
        if !self.complaint.known.is_empty() && !clues.point_here() {
            // It is known what the error means, so the words only help where they say more.
            return clues.any(|clue| matches!(clue, Clue::Described(cues) if cues > 1))
                || (is_objected_to && clues.has(Clue::Keyword));
        }
        // Every schema has a `type`, so naming that picks none.
        let is_named =
            clues.has(Clue::Keyword) || (clues.has(Clue::Word) && (clues.is_objected_to() || clues.point_here()));
        let is_common = spot.member.is_some_and(|member| member.keyword == Type) && !clues.is_objected_to();
        let may_be_any = !self.complaint.is_known() || clues.point_here();
        let is_guess = !self.complaint.has_reason() && clues.is_suspect();
        clues.show_fault() || (is_named && !is_common) || (is_objected_to && may_be_any) || is_guess
    }

    fn weigh(&self, spot: &Spot<'_>, clues: &mut Clues) -> Option<Objection> {
        let node = spot.node.map(|node| &self.outline.nodes[node]);
        self.weigh_fault(spot, node, clues);
        if let Some(node) = node {
            self.weigh_schema(spot, node, clues);
            self.weigh_size(spot, node, clues);
        }
        match &spot.member {
            Some(member) if node.is_some() => self.weigh_keyword(spot, member, clues),
            Some(field) => self.weigh_field(field, clues),
            None if spot.at == self.outline.definition.name_at.input() => self.weigh_tool_name(clues),
            None => {}
        }
        self.weigh_objections(spot, clues)
    }

    fn weigh_fault(&self, spot: &Spot<'_>, node: Option<&Node<'_>>, clues: &mut Clues) {
        let complaint = self.complaint;
        if spot.subjects.iter().any(|subject| complaint.known.contains(*subject)) {
            clues.add(Clue::Known);
        }
        let mut cues = spot.subjects.iter().filter_map(|subject| complaint.described.get(subject)).max().copied();
        if let Some(node) = node.filter(|_| spot.member.is_none()) {
            let lacked = (complaint.missing_keywords - node.site.keywords) & usual_keywords(node);
            let breaks_rule = complaint.is_about(Subject::ArgumentName.name())
                && node.argument.is_some_and(|name| complaint.refuses_name(name) || complaint.quotes(name));
            if !lacked.is_empty() || breaks_rule {
                cues = cues.max(Some(2));
            }
        }
        let has = |shapes: Shapes| shapes.iter().any(|shape| spot.subjects.contains(&shape.name()));
        match cues {
            Some(cues) => clues.add(Clue::Described(cues)),
            None if complaint.is_known() => {}
            None if has(MALFORMED | Shape::BrokenReference) => clues.add(Clue::Illegal),
            None if has(NOTORIOUS) => clues.add(Clue::Notorious),
            None => {}
        }
    }

    /// What speaks for all spots of one schema.
    fn weigh_schema(&self, spot: &Spot<'_>, node: &Node<'_>, clues: &mut Clues) {
        let complaint = self.complaint;
        let is_named = node.argument.is_some_and(|name| complaint.names_argument(name));
        if is_named {
            clues.add(Clue::Argument);
        }
        let is_keyword = |name| COMMON.contains(Keyword::of(name));
        if spot.member.is_none() && node.argument.is_some_and(is_keyword) && complaint.prose.says("template") {
            clues.add(Clue::KeywordAsName);
        }
        if let Some(arrival) = self.arrival(spot, node, is_named) {
            clues.add(Clue::Path(arrival));
        }
        if let Some(likeness) = self.likeness(spot, node, clues) {
            clues.add(Clue::Printed(likeness));
        }
        if let Some(said) = complaint.schema_type {
            clues.add(if has_type(node, said) { Clue::Kind } else { Clue::OtherKind });
        }
        let is_plain = node.site.schema.keyword(Type).and_then(Json::as_str).is_some()
            && !node.site.schema.has_any(vocabulary::COMBINATORS);
        if !is_plain && clues.arrival().is_some_and(|arrival| arrival.is_by_name) {
            clues.add(Clue::Unusual);
        }
        if spot.member.is_some_and(|member| complaint.keywords.contains(member.keyword))
            && ((node.site.keywords & complaint.keywords) - Type).len() > 1
        {
            clues.add(Clue::MoreKeywords);
        }
        if node.side == Side::Output && complaint.output == Output::Likely {
            clues.add(Clue::Output);
        }
        if spot.member.is_none() && !node.site.schema.is_object() && node.site.place != Place::Rest {
            self.weigh_malformed(node.site.schema, Types::OBJECT, clues);
        }
    }

    /// How the error's path leads to the spot. `is_named` says that the error names the node's argument.
    fn arrival(&self, spot: &Spot<'_>, node: &Node<'_>, is_named: bool) -> Option<Arrival> {
        let arrival_at = |node: &Node<'_>| self.arrivals[node.side].get(&node.site.schema.at.input()).copied();
        // An error about a property's name, or its place in `required`, has the path of the object.
        let is_about_key = spot.member.is_none() && (is_named || spot.subjects.contains(&Subject::ArgumentName.name()));
        match node.parent {
            Some(parent) if is_about_key => arrival_at(node).max(arrival_at(&self.outline.nodes[parent])),
            _ => arrival_at(node),
        }
    }

    /// How much the node that the error prints is like the spot's.
    fn likeness(&self, spot: &Spot<'_>, node: &Node<'_>, clues: &Clues) -> Option<Likeness> {
        let printed = self.complaint.printed.as_ref()?;
        let likeness = |node: &Node<'_>| printed.likeness(node.words()?);
        // A validator prints the whole node in which it found a fault.
        let mut around = std::iter::successors(node.parent, |parent| self.outline.nodes[*parent].parent);
        let named_keywords = self.complaint.keywords - COMMON;
        let is_faulty = clues.show_fault() || spot.member.is_some_and(|member| named_keywords.contains(member.keyword));
        if is_faulty && around.any(|outer| likeness(&self.outline.nodes[outer]) == Some(Likeness::Same)) {
            return Some(Likeness::Same);
        }
        likeness(node)
    }

    /// Holds a limit that the error states against the schema, as no profile may know it.
    fn weigh_size(&self, spot: &Spot<'_>, node: &Node<'_>, clues: &mut Clues) {
        let is_about = |measure: Measure| self.complaint.is_about(measure.name());
        let totals = || self.outline.definition.prepared.normal.totals();
        let size = match spot.member {
            None if is_about(Measure::Depth) && totals().deepest.input() == node.site.schema.at.input() => {
                totals().depth
            }
            Some(member) if member.keyword == Properties && is_about(Measure::Properties) => {
                member.value.members().len()
            }
            Some(member) if member.keyword == Enum && is_about(Measure::EnumValues) => member.value.items().len(),
            _ => return,
        };
        let limit = self.complaint.stated_limit.filter(|limit| *limit > 1);
        if let Some(limit) = limit
            && size > limit / 2
        {
            clues.add(Clue::Large((10 * size / limit).min(MOST_TENTHS)));
        }
    }

    fn weigh_tool_name(&self, clues: &mut Clues) {
        let (complaint, name) = (self.complaint, self.outline.definition.name);
        if !complaint.is_about(Subject::ToolName.name()) {
            return;
        }
        if complaint.refuses_name(name) || complaint.quotes(name) {
            return clues.add(Clue::Value);
        }
        let Some(limit) = complaint.limit().filter(|_| !complaint.restricts_characters()) else { return };
        if name.len() + LONGEST_PREFIX > limit {
            clues.add(Clue::LongName(10 * name.len() / limit));
        }
        // What is wrong with this name is not its length.
        clues.remove(|clue| matches!(clue, Clue::Known | Clue::Described(_)));
    }

    fn weigh_objections(&self, spot: &Spot<'_>, clues: &mut Clues) -> Option<Objection> {
        let (complaint, hosts) = (self.complaint, &self.complaint.hosts);
        let rank = |objection: &Objection| hosts.likely.iter().position(|host| *host == objection.target);
        // Another target's rule explains a place only where the error speaks of the same thing.
        let is_spoken_of =
            clues.any(|clue| matches!(clue, Clue::Known | Clue::Described(_) | Clue::Keyword | Clue::Value));
        let is_only_named = complaint.named.is_some() && complaint.path.is_none() && complaint.printed.is_none();
        let is_heard = |objection: &&Objection| match rank(objection) {
            _ if objection.as_is == AsIs::Accepted && !is_spoken_of => false,
            Some(rank) => rank == 0 || is_spoken_of,
            None => hosts.likely.is_empty() && (is_spoken_of || !complaint.has_reason() || is_only_named),
        };
        let best = spot.objections.iter().filter(is_heard).max_by_key(|objection| {
            let is_meant = complaint.is_about(objection.subject);
            (Reverse(rank(objection)), is_meant, objection.is_fatal, objection.as_is, Reverse(objection.target))
        });
        match best {
            Some(best) if rank(best) == Some(0) => {
                clues.add(Clue::Objection(if best.is_fatal { AsIs::Refused } else { best.as_is }));
            }
            Some(best) if hosts.likely.is_empty() && hosts.usual.contains(&best.target) => {
                clues.add(Clue::Objection(AsIs::AtRisk));
            }
            _ if best.is_some() || (is_spoken_of && !spot.objections.is_empty()) => clues.add(Clue::OtherObjection),
            _ => {}
        }
        best.copied()
    }
}

/// Whether an error that speaks of the type `said` can mean this schema. One about an `integer` means no `number`.
fn has_type(node: &Node<'_>, said: Types) -> bool {
    let is_wider = said == Types::INTEGER && node.site.schema.keyword(Type).and_then(Json::as_str) == Some("number");
    !is_wider && node.site.types.is_some_and(|types| types.meets(said))
}

/// The keywords that some provider wants on such a schema.
fn usual_keywords(node: &Node<'_>) -> Keywords {
    match node.site.types {
        _ if !node.site.schema.is_object() => Keywords::empty(),
        Some(types) if types.meets(Types::OBJECT) => Required | Properties | AdditionalProperties,
        Some(types) if types.meets(Types::ARRAY) => Type | Items,
        _ if node.argument.is_some() => Type | Description,
        _ => Type.into(),
    }
}
