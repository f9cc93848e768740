//! One tool through a client: what the client sends, and what the provider makes of that.

use bumpalo::Bump;
use indexmap::IndexMap;

use super::lower::{self, Setting, WaysOut};
use super::notes::{Note, Notes};
use super::rules::{built_in_left_out, provider_refuses, response_left_out};
use super::{Converted, Converter, Options, RequestFinding, Usage};
use crate::client::rules::client_fatal;
use crate::client::{Fate, Passage, Roster};
use crate::json::{Json, Kind, Member, Origin};
use crate::load::{Definition, ToolKind};
use crate::rule::Effect;
use crate::schema::{NormalForm, Role, Shape};
use crate::target::{Caution, Dialect, Entry, NameRule, Target};
use crate::text::{counted, grouped};

/// What a prediction is made of.
#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub arena: &'a Bump,
    pub roster: &'a Roster,
    pub index: usize,
    pub tool: &'a Definition<'a>,
    pub options: &'a Options,
    pub route: &'a Target,
}

impl<'a> Trip<'a> {
    pub fn run(self) -> Converted<'a> {
        let mut notes = Notes::new(self.arena);
        let claim = &self.roster.route().claim;
        if self.tool.kind == ToolKind::BuiltIn {
            built_in_left_out::leave_out(&mut notes, self.tool, claim);
            return Converted { fate: Some(Fate::Dropped), ..Converted::new(self.tool.name, notes, None) };
        }
        if self.tool.kind == ToolKind::Response {
            response_left_out::leave_out(&mut notes, self.tool, claim);
            return Converted { fate: Some(Fate::Dropped), ..Converted::new(self.tool.name, notes, None) };
        }
        let passage = Passage::of(self.arena, self.roster, self.index, self.tool, self.options.limits);
        for change in &passage.changes {
            notes.add(change.rule, change.at, change.effect, claim, change.sentence);
        }
        let mut declaration = None;
        if passage.is_shown() {
            let provider = self.route.provider_named(passage.target);
            self.check_schema(&passage, provider.dialect(Caution::Usual), &mut notes);
            self.check_tool(&passage, provider.dialect(Caution::Usual), &mut notes);
            declaration = Some(provider.profile().wire.entry(self.arena, &self.entry(&passage)));
        }
        Converted {
            fate: Some(passage.fate),
            schema: declaration.and(passage.schema),
            ..Converted::new(passage.name, notes, declaration)
        }
    }

    /// Lowers what was sent, and keeps only the provider's reasons for each change.
    fn check_schema(self, passage: &Passage<'a>, dialect: &'a Dialect, notes: &mut Notes<'a>) {
        let Some(sent) = passage.schema else {
            return provider_refuses::object(notes, dialect.shape(Shape::NoSchema), self.tool.name_at, "");
        };
        let (arena, limits) = (self.arena, self.options.limits);
        let setting = Setting { arena, dialect, role: Role::Arguments, limits, ways_out: WaysOut::default() };
        let own = &self.tool.prepared.normal;
        let lowered = if sent.is(own.input) && !self.tool.is_protobuf {
            lower::lower(own, setting)
        } else {
            lower::lower(&NormalForm::new(arena, sent, false), setting)
        };
        for note in lowered.notes.all() {
            provider_refuses::object(notes, note.claim, note.at, note.detail);
        }
        notes.as_is = notes.as_is.max(lowered.notes.as_is);
    }

    fn check_tool(self, passage: &Passage<'a>, dialect: &'a Dialect, notes: &mut Notes<'a>) {
        let at = self.tool.name_at;
        if let Some(claim) = NameRule::broken_by(dialect.tool_names(), passage.name) {
            provider_refuses::object(notes, claim, at, "");
        }
        if self.roster.is_sent_twice(self.index) {
            provider_refuses::object(notes, dialect.shape(Shape::DuplicateName), at, "");
        }
        let at = self.tool.description.map_or(at, |member| member.at);
        match passage.description {
            None => provider_refuses::object(notes, dialect.shape(Shape::NoDescription), at, ""),
            Some("") => provider_refuses::object(notes, dialect.shape(Shape::EmptyDescription), at, ""),
            Some(text) => {
                if let Some((limit, excess)) = dialect.passed_by_description(text) {
                    provider_refuses::object(notes, &limit.claim, at, self.arena.alloc_str(&excess));
                }
            }
        }
    }

    fn entry<'p>(self, passage: &'p Passage<'a>) -> Entry<'p, 'a> {
        let tool = self.tool;
        let placed = |text: &'a str, written: Option<&str>, at| {
            if written == Some(text) { Kind::String(text).at(at) } else { Kind::String(text).made(at) }
        };
        let description = passage.description.map(|text| {
            let at = tool.description.map_or(tool.name_at, |member| member.at);
            Member::new("description", at, placed(text, tool.description.and_then(|member| member.value.as_str()), at))
        });
        let name: Json = placed(passage.name, Some(tool.name), tool.name_at);
        Entry { at: tool.name_at, is_custom: false, name, description, schema: passage.schema, fields: &passage.fields }
    }
}

/// A finding for each server whose tools a client loses together.
pub(super) fn lost_servers(converter: &Converter, usages: &[(usize, Usage)]) -> Vec<RequestFinding> {
    let Some(route) = converter.target().route() else { return Vec::new() };
    let tools = converter.catalog().tools();
    let mut by_server = IndexMap::<&str, Vec<(usize, Usage)>>::new();
    for &(index, usage) in usages {
        let Some(tool) = tools.get(index) else { continue };
        by_server
            .entry(converter.options().server_name.as_deref().unwrap_or(tool.server_name()))
            .or_default()
            .push((index, usage));
    }
    let mut findings = Vec::new();
    for (server, own) in by_server {
        let culprits: Vec<_> =
            own.iter().filter(|(_, usage)| usage.is_fatal()).map(|(index, _)| tools[*index].name()).collect();
        let cause = match (&culprits[..], route.most_tools) {
            ([only], _) => format!("of `{only}`"),
            ([first, others @ ..], _) => format!("of `{first}` and {}", counted(others.len(), "other")),
            ([], Some(most)) if own.len() > most => format!("it takes at most {}", grouped(most)),
            ([], _) => continue,
        };
        let detail =
            format!("{} sends no tool of `{server}` ({} in all), because {cause}", route.client, grouped(own.len()));
        let (rule, claim) = (&client_fatal::RULE, &route.claim);
        let note = Note { rule, at: Origin::default(), effect: Effect::Rejected, claim, detail: &detail, chain: &[] };
        let tools = culprits.iter().map(|name| (name.to_string(), 1)).collect();
        findings.push(RequestFinding { tools, ..RequestFinding::new(note, converter.target()) });
    }
    findings
}
