//! Follows a piece of advice in JSON text, and keeps the text's layout.

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::adviser::piece_for;
use super::blanks::{Extent, Filler};
use super::code::{one_line, quoted};
use super::pieces::{Lines, Patch};
use super::site::{Part, Site};
use super::trial::{self, Trials};
use super::{Language, Meaning, maker};
use crate::convert::{Conversion, Finding, Verdict};
use crate::json::Keyword::*;
use crate::json::{Json, Member, Parser};
use crate::report::Mark;
use crate::schema::vocabulary;

/// In indented text, a new value that is longer than this gets lines of its own.
const LONGEST_ONE_LINE_VALUE: usize = 60;

/// A change to JSON text that follows a finding's advice, and keeps the layout.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The bytes to replace.
    pub range: Range<usize>,
    /// What stands there afterwards.
    pub replacement: String,
}

impl Edit {
    /// The edit of `text`, which is the tool's schema alone, as [`Tool::schema_text`](crate::Tool::schema_text) gives it.
    /// `None` where the change takes a person's judgement. It costs about two conversions of the tool.
    pub fn in_schema_text(conversion: &Conversion, finding: &Finding, text: &str) -> Option<Self> {
        let site =
            Site::of(conversion, finding, maker::language(conversion)).filter(|site| site.part == Part::Input)?;
        let piece = piece_for(&site, &mut Trials::default()).filter(|piece| is_predictable(&site, piece.meaning))?;
        let (patch, filler) = (piece.edit.as_ref()?, Filler { extent: Extent::Whole, ..site.briefly(Language::Json) });
        let new_members = format!("{{{}}}", filler.fill(&patch.set)?);

        let arena = Bump::new();
        let set = Parser::new(&arena).document(&new_members).ok()?.members();
        let root = Parser::new(&arena).document(text).ok()?;
        let object = site.steps.iter().try_fold(root, |value, step| match value.get(step) {
            Some(member) => Some(member),
            None => value.items().get(step.parse::<usize>().ok()?).copied(),
        })?;
        if !object.equals(site.schema) {
            return None;
        }
        let layout = Layout::of(text, object)?;
        let edit = Self::between(text, layout.range.clone(), &layout.patched(&removed(filler, patch)?, set));
        is_mended(&site, &edit.apply(text)?).then_some(edit)
    }

    /// The same as an edit of the [source's text](crate::Source::text), if the schema stands there as JSON.
    pub fn in_source(conversion: &Conversion, finding: &Finding) -> Option<Self> {
        let tool = conversion.tool();
        let span = tool.schema_span()?;
        let Self { range, replacement } =
            Self::in_schema_text(conversion, finding, &tool.source().text()[span.clone()])?;
        Some(Self { range: span.start + range.start..span.start + range.end, replacement })
    }

    /// `text` with the edit made; `None` if the range is not in it.
    pub fn apply(&self, text: &str) -> Option<String> {
        Some([text.get(..self.range.start)?, &self.replacement, text.get(self.range.end..)?].concat())
    }

    /// The smallest edit that puts `new` in the place of a range.
    fn between(text: &str, range: Range<usize>, new: &str) -> Self {
        let old = &text[range.clone()];
        let start = shared_bytes(old.chars(), new.chars());
        let end = shared_bytes(old[start..].chars().rev(), new[start..].chars().rev());
        Self { range: range.start + start..range.end - end, replacement: new[start..new.len() - end].to_owned() }
    }
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// A patch as the two lines that advice shows.
pub(super) fn lines(filler: Filler<'_, '_>, patch: &Patch) -> Option<Lines> {
    Some(Lines { before: filler.members(removed(filler, patch)?), after: filler.fill(&patch.set)? })
}

/// The members that the patch takes out of the site's schema.
fn removed<'a>(filler: Filler<'_, 'a>, patch: &Patch) -> Option<Vec<&'a Member<'a>>> {
    let site = filler.site;
    // The finding's own key is the user's text, which may have spaces.
    let own = if patch.remove.contains("<keyword>") { Some(site.member?.key) } else { None };
    let others = filler.fill(&patch.remove.replace("<keyword>", ""))?;
    let is_named = |key: &str| own == Some(key) || others.split_whitespace().any(|other| other == key);
    Some(site.schema.members().iter().filter(|member| is_named(member.key)).collect())
}

/// Whether a change to one schema does the same to the whole tool. A looser branch can make a `oneOf` take less, and a
/// reference can lead to the schema from under one.
fn is_predictable(site: &Site<'_>, meaning: Meaning) -> bool {
    let uses = site.conversion.tool().definition().prepared.normal.uses;
    if !uses.is_disjoint(vocabulary::UNEVALUATED) {
        return false;
    }
    let reversing = Not | If | OneOf | Contains;
    let may_be_reached = !site.references().is_empty() && !uses.is_disjoint(reversing);
    meaning == Meaning::Kept || !(site.is_under(reversing) || may_be_reached)
}

/// Whether the edited schema is rid of the finding, and has gained no failure.
fn is_mended(site: &Site<'_>, edited: &str) -> bool {
    let (before, finding) = (site.conversion, site.finding);
    let Some(after) = trial::convert(before, edited, before.target(), before.converter().options()) else {
        return false;
    };
    // What a client loses whole has no findings of its own until it arrives.
    let uncovers = before.target().is_route() && (before.verdict() == Verdict::Rejected || finding.rule.loses_shape());
    let known: FxHashSet<_> = before.findings().into_iter().map(|old| old.message).collect();
    let is_fault = |new: &Finding| {
        let is_left = new.pointer == finding.pointer && new.message == finding.message;
        is_left || (new.mark() > Mark::AtRisk && !uncovers && !known.contains(&new.message))
    };
    broken_references(&after) <= broken_references(before) && !after.findings().iter().any(is_fault)
}

fn broken_references(conversion: &Conversion) -> usize {
    let references = &conversion.tool().definition().prepared.normal.written.references;
    if references.is_empty() { 0 } else { references.links().iter().filter(|link| link.target.is_err()).count() }
}

/// An object as it is written.
struct Layout<'t> {
    range: Range<usize>,
    members: Vec<WrittenMember<'t>>,
    /// The space before the closing brace.
    closing: &'t str,
    is_minified: bool,
}

struct WrittenMember<'t> {
    member: &'t Member<'t>,
    /// The space before the key.
    lead: &'t str,
    /// From the key to the end of the value.
    text: &'t str,
    value_text: &'t str,
}

impl<'t> Layout<'t> {
    /// `None` if a key is given twice, as the tree then lacks a part of the text.
    fn of(text: &'t str, object: Json<'t>) -> Option<Self> {
        if !object.is_object() {
            return None;
        }
        let start = object.at.offset();
        let mut done = start + "{".len();
        let mut members = Vec::new();
        for member in object.members() {
            let (key_start, value_start) = (member.at.offset(), member.value.at.offset());
            let (_, end) = Parser::new(&Bump::new()).value_at(text, value_start).ok()?;
            let gap = text.get(done..key_start).filter(|gap| matches!(gap.trim(), "" | ","))?;
            let lead = gap.rsplit(',').next()?;
            members.push(WrittenMember {
                member,
                lead,
                text: text.get(key_start..end)?,
                value_text: &text[value_start..end],
            });
            done = end;
        }
        let rest = text[done..].trim_start().strip_prefix('}')?;
        let end = text.len() - rest.len();
        let is_minified =
            members.first().is_some_and(|first| first.text[..first.text.len() - first.value_text.len()].ends_with(':'));
        Some(Self { range: start..end, members, closing: &text[done..end - "}".len()], is_minified })
    }

    /// The object's new text. A new member takes the place of its namesake, or else of the first that is removed.
    fn patched(&self, removed: &[&Member<'_>], set: &[Member<'_>]) -> String {
        let has = |key: &str| self.members.iter().any(|old| old.member.key == key);
        let mut homeless: Vec<_> = set.iter().filter(|new| !has(new.key)).collect();
        let usual_lead = self.usual_lead();
        let mut entries = Vec::new();
        for old in &self.members {
            if let Some(new) = set.iter().find(|new| new.key == old.member.key) {
                entries.push((old.lead, self.written(new)));
            } else if removed.iter().any(|member| member.key == old.member.key) {
                entries.extend(homeless.drain(..).map(|new| (usual_lead, self.written(new))));
            } else {
                entries.push((old.lead, old.text.to_owned()));
            }
        }
        entries.extend(homeless.into_iter().map(|new| (usual_lead, self.written(new))));
        let Some((first_lead, _)) = entries.first_mut() else { return "{}".to_owned() };
        *first_lead = self.members.first().map_or("", |first| first.lead);
        let entries: Vec<_> = entries.iter().map(|(lead, text)| format!("{lead}{text}")).collect();
        format!("{{{}{}}}", entries.join(","), self.closing)
    }

    /// The space after a comma.
    fn usual_lead(&self) -> &'t str {
        match &self.members[..] {
            [_, .., last] => last.lead,
            [only] if only.lead.contains('\n') => only.lead,
            _ if self.is_minified => "",
            _ => " ",
        }
    }

    fn written(&self, new: &Member<'_>) -> String {
        let (lead, short) = (self.usual_lead(), one_line(new.value));
        let value = if let Some(moved) = self.members.iter().find(|old| old.member.value.equals(new.value)) {
            moved.value_text.to_owned()
        } else if self.is_minified {
            new.value.to_string()
        } else if lead.contains('\n') && short.len() > LONGEST_ONE_LINE_VALUE {
            indented(new.value, lead, lead.strip_prefix(self.closing).unwrap_or("  "))
        } else {
            short
        };
        format!("{}:{}{value}", quoted(new.key), if self.is_minified { "" } else { " " })
    }
}

/// `value` on several lines that each start with `lead`, and with `step` for each level.
fn indented(value: Json<'_>, lead: &str, step: &str) -> String {
    let pretty = format!("{value:#}");
    let lines = pretty.lines().map(|line| {
        let content = line.trim_start();
        step.repeat((line.len() - content.len()) / "  ".len()) + content
    });
    lines.collect::<Vec<_>>().join(lead)
}
