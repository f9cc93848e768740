//! One whole tool for one target: its schema through the passes, and its name, description and fields around it.

use bumpalo::Bump;

use super::names::{NewName, loses_letters};
use super::rules::limits::over_limit;
use super::rules::relocate::Relocation;
use super::rules::{Example, Rule};
use super::{Effect, Note, Options, Pass, Verdict};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member, Origin};
use crate::load::{Definition, Tool, ToolKind};
use crate::schema::vocabulary::REFERENCES;
use crate::schema::{References, Types};
use crate::target::{AsIs, Basis, Measure, Profile, Shape};

pub(crate) static KEY_REPEATED: Rule = Rule {
    id: "key-repeated",
    label: "given twice",
    did: "`{}` is given twice with different values; only the last is sent",
    what: "Reports a key that one object gives twice. The last value wins, as in JavaScript and Python.",
    why: "Parsers disagree about it, and it is usually a slip.",
    example: Example::Argument("anthropic", r#"{"type":"string","type":"integer"}"#),
};

pub(crate) static SCHEMA_MISPLACED: Rule = Rule {
    id: "schema-misplaced",
    label: "schema moved",
    did: "a provider would not read `{}` here; it was taken as the tool's schema and moved",
    what: "Takes a tool's schema from a key or a place that no provider reads, and sends it where the target does.",
    why: "Sent as written, the tool would be refused, or would reach the model without its arguments.",
    example: Example::Input(
        "anthropic",
        r#"{"tools":[{"name":"ping","schema":{"type":"object","properties":{"host":{"type":"string"}}}}]}"#,
    ),
};

pub(crate) static SCHEMA_OMITTED: Rule = Rule {
    id: "schema-omitted",
    label: "no arguments",
    did: "the schema was left out",
    what: "Leaves out the schema of a tool that takes no arguments.",
    why: "Google documents that form, and has refused an object without properties.",
    example: Example::Input("gemini", r#"{"name":"ping","inputSchema":{"type":"object","properties":{}}}"#),
};

pub(crate) static DESCRIPTION_CHANGED: Rule = Rule {
    id: "description-changed",
    label: "description changed",
    did: "{}",
    what: "Leaves out an empty description, or fills it with the tool's name where one is needed.",
    why: "Bedrock refuses an empty description, and Kiro's client a missing one.",
    example: Example::Input("bedrock", r#"{"name":"ping","description":"","inputSchema":{"type":"object"}}"#),
};

pub(crate) static DESCRIPTION_CUT: Rule = Rule {
    id: "description-cut",
    label: "description cut",
    did: "it was cut to fit",
    what: "With `--cautious`, cuts a tool's description to the shortest limit that has been reported.",
    why: "Such limits were mostly lifted, so by default a long description only gets a warning.",
    example: Example::None,
};

pub(crate) static FIELD_DROPPED: Rule = Rule {
    id: "field-dropped",
    label: "field dropped",
    did: "the target's API has no place for `{}`, so it was dropped",
    what: "Drops a tool's own field, such as `annotations` or `cache_control`, where the target's API lacks it.",
    why: "It says nothing about the arguments, and an unknown field can fail the request.",
    example: Example::Input(
        "gemini-json",
        r#"{"name":"ping","input_schema":{"type":"object"},"cache_control":{"type":"ephemeral"}}"#,
    ),
};

pub(crate) static STRICT_SET: Rule = Rule {
    id: "strict-set",
    label: "strict set",
    did: "`strict: {}` is written out",
    what: "Writes `strict: true` on strict targets, and `strict: false` on the Responses API.",
    why: "Without it the Responses API makes the schema strict by itself, and optional arguments arrive as empty strings.",
    example: Example::Input("openai-responses", r#"{"type":"object","properties":{"city":{"type":"string"}}}"#),
};

pub(crate) static SENT_NON_STRICT: Rule = Rule {
    id: "sent-non-strict",
    label: "sent non-strict",
    did: "strict mode cannot express this tool, so it is sent without, and the model is not held to its schema",
    what: "With `--rejected non-strict`, sends a tool that strict mode rejects by the same API's ordinary rules.",
    why: "The other tools can then stay strict.",
    example: Example::Argument("anthropic-strict", r#"{"type":"object"}"#),
};

pub(crate) static CUSTOM_AS_FUNCTION: Rule = Rule {
    id: "custom-as-function",
    label: "now a function",
    did: "the custom tool is now a function of one string, `input`{}",
    what: "Declares a custom tool, which takes free text, as a function of one string. A grammar is described, \
           and the verdict is then `looser`. Restore gives the bare string.",
    why: "Only the Responses API has such tools.",
    example: Example::Input("anthropic", r#"{"type":"custom","name":"run_sql","description":"Runs a query"}"#),
};

pub(crate) static BUILT_IN_LEFT_OUT: Rule = Rule {
    id: "built-in-left-out",
    label: "left out",
    did: "`{}` is a provider's built-in tool with no schema, and is left out",
    what: "Leaves out a built-in tool, such as web search. It does not fail a check or an export.",
    why: "Only its own provider can run it. Add that provider's tool to the request yourself.",
    example: Example::Input("gemini", r#"{"tools":[{"type":"web_search"}]}"#),
};

pub(crate) static TOOL_MALFORMED: Rule = Rule {
    id: "tool-malformed",
    label: "malformed",
    did: "this entry is not a tool: {}",
    what: "Rejects an entry that has no name, or whose schema is not an object. The other tools are not affected.",
    why: "There is nothing to declare.",
    example: Example::Input("anthropic", r#"{"tools":[{"name":"ping","inputSchema":42}]}"#),
};

pub(crate) struct Converted<'a> {
    pub notes: Vec<Note<'a>>,
    pub as_is: AsIs,
    pub verdict: Verdict,
    pub name: &'a str,
    /// The schema in the target's dialect, also where the declaration leaves it out.
    pub schema: Option<Json<'a>>,
    pub declaration: Option<Json<'a>>,
    pub renamed_arguments: Vec<(&'a str, &'a str)>,
    pub is_strict: bool,
}

/// What one conversion is made of.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub arena: &'a Bump,
    pub tool: &'a Tool,
    pub new_name: Option<&'a NewName>,
    pub options: &'a Options,
    pub profile: &'a Profile,
    /// The same API with strict mode the other way.
    pub counterpart: Option<&'a Profile>,
}

impl<'a> Job<'a> {
    pub fn run(self) -> Converted<'a> {
        let asks_strict = self.tool.definition().field("strict").is_some_and(|field| field.value.is_true());
        let (first, other) = match self.counterpart.filter(|other| asks_strict && other.strict) {
            Some(strict) => (strict, Some(self.profile)),
            None => (self.profile, self.counterpart),
        };
        let rejected = self.attempt(first, false, None);
        if rejected.verdict != Verdict::Rejected {
            return rejected;
        }
        let has_ways_out = self.options.json_text || self.options.unroll.is_some();
        let cause = rejected.notes.iter().find(|note| note.effect == Effect::Rejected).copied();
        let non_strict = other.filter(|_| first.strict && self.options.non_strict);
        let retries = [has_ways_out.then_some((first, None)), non_strict.map(|profile| (profile, cause))];
        let mut outcome = rejected;
        for (profile, cause) in retries.into_iter().flatten() {
            if outcome.verdict == Verdict::Rejected {
                outcome = Converted { as_is: outcome.as_is, ..self.attempt(profile, has_ways_out, cause) };
            }
        }
        outcome
    }

    fn attempt(self, profile: &'a Profile, ways_out: bool, non_strict_because: Option<Note<'a>>) -> Converted<'a> {
        let definition = self.tool.definition();
        let mut relocation = Relocation::None;
        loop {
            let mut pass = Pass::new(self.arena, profile, self.options);
            (pass.ways_out, pass.homes.relocation) = (ways_out, relocation);
            let (name, schema, renamed_arguments) = match definition.kind {
                ToolKind::Malformed(_) | ToolKind::BuiltIn => (definition.name, None, Vec::new()),
                ToolKind::Custom if profile.wire.native_tools => {
                    (pass.note_tool_name(self.tool, self.new_name), None, Vec::new())
                }
                _ => {
                    let (schema, renames) = pass.convert_schema(definition).unzip();
                    if let Some(needed) = schema
                        .filter(|_| !pass.references.is_empty() && !pass.homes.is_unsettled)
                        .and_then(|s| pass.relocation_needed(s))
                    {
                        relocation = needed;
                        continue;
                    }
                    (pass.note_tool_name(self.tool, self.new_name), schema, renames.unwrap_or_default())
                }
            };
            if let Some(cause) = non_strict_because {
                pass.note(&SENT_NON_STRICT, cause.at, Effect::None, &profile.envelope, "");
            }
            let is_strict = profile.strict
                || (non_strict_because.is_none()
                    && definition.field("strict").is_some_and(|field| field.value.is_true()));
            let (declaration, schema) = pass.declare(definition, name, schema, is_strict);
            let notes = tidy(pass.notes);
            let verdict = Verdict::from(notes.iter().fold(Effect::None, |effect, note| effect.and(note.effect)));
            let kept = |json: Option<Json<'a>>| json.filter(|_| verdict != Verdict::Rejected);
            let is_strict = is_strict && profile.strict;
            return Converted {
                notes,
                as_is: pass.as_is,
                verdict,
                name,
                schema: kept(schema),
                declaration: kept(declaration),
                renamed_arguments,
                is_strict,
            };
        }
    }
}

/// In the input's order, with one note for each rule and place, however often a definition was used.
fn tidy(mut notes: Vec<Note<'_>>) -> Vec<Note<'_>> {
    notes.sort_by_key(|note| (note.at, note.rule.id, std::cmp::Reverse(note.effect)));
    notes.dedup_by(|later, first| {
        let same = later.at == first.at
            && later.rule == first.rule
            && (later.effect != Effect::None
                || first.effect != Effect::None
                || later.basis.subject == first.basis.subject);
        if same {
            first.effect = first.effect.and(later.effect);
        }
        same
    });
    notes
}

impl<'a> Pass<'a> {
    /// The schema with the marker gone and every keyword legal, and its references resolved.
    pub fn read(&mut self, schema: Json<'a>, uses: Keywords) -> Json<'a> {
        self.uses = uses;
        self.homes.root = schema.at;
        let says_upper = schema.keyword(Type).and_then(Json::as_str) == Some(Types::OBJECT.name(true));
        self.is_protobuf |= says_upper;
        self.upper_case = says_upper && !self.bars(Shape::UpperCaseType);
        if uses.meets(REFERENCES) {
            self.references = References::new(schema);
        }
        let repaired = self.repair(schema);
        for at in self.references.strays.clone() {
            self.references.schema_at(at).map(|stray| self.repair(stray));
        }
        self.repair_dialect(repaired)
    }

    fn convert_schema(&mut self, definition: &Definition<'a>) -> Option<(Json<'a>, Vec<(&'a str, &'a str)>)> {
        let Some(input) = definition.schema else {
            let at = definition.name_at;
            let basis = self.objects_to(Shape::NoSchema, at).or(self.profile.strict.then_some(Basis::NONE))?;
            let mark = self.mark();
            let as_is = self.as_is;
            let empty = self.lower_root(
                self.node(self.typed(Types::OBJECT, at)).with(Properties, Kind::Object(&[]).made(at)).json(),
            );
            self.take_back(mark);
            self.as_is = as_is;
            self.note(&super::rules::ROOT_COMPLETED, at, Effect::None, basis, "");
            return Some((empty, Vec::new()));
        };
        self.is_protobuf = definition.is_protobuf;
        let mut root = self.read(input, definition.keywords());
        if !self.references.is_empty() {
            root = self.settle_references(root);
            self.homes.is_unsettled = self.is_rejected();
        }
        if !self.homes.is_unsettled
            && root.is_object()
            && root.keywords().and(self.uses).meets(crate::schema::vocabulary::DEFINITIONS.and(REFERENCES))
            && !self.bars_keyword(Ref)
        {
            root = self.plan_homes(root);
        }
        let lowered = self.lower_root(root);
        self.note_spent_budget(&[], Basis::NONE);
        if self.budget.is_spent() {
            return None;
        }
        let (renamed, renames) = self.rename_arguments(lowered);
        self.check_limits(input, renamed);
        Some((renamed, renames))
    }

    /// The entry of the wire list, and the schema as it ended up.
    fn declare(
        &mut self,
        tool: &Definition<'a>,
        name: &'a str,
        schema: Option<Json<'a>>,
        is_strict: bool,
    ) -> (Option<Json<'a>>, Option<Json<'a>>) {
        let (wire, envelope, at) = (&self.profile.wire, &self.profile.envelope, tool.name_at);
        match tool.kind {
            ToolKind::Malformed(cause) => {
                self.note(&TOOL_MALFORMED, at, Effect::Rejected, envelope, cause);
                self.as_is = AsIs::Refused;
                return (None, None);
            }
            ToolKind::BuiltIn if wire.native_tools && is_responses_built_in(tool.entry) => {
                return (Some(tool.entry), None);
            }
            ToolKind::BuiltIn => {
                self.note(&BUILT_IN_LEFT_OUT, at, Effect::Rejected, envelope, tool.name);
                return (None, None);
            }
            ToolKind::Function | ToolKind::Custom => {}
        }
        tool.repeated_keys.iter().for_each(|member| self.note_on(&KEY_REPEATED, *member, Effect::None, Basis::NONE));
        if let Some(stray) = tool.stray_key
            && !(stray.is_beside_name && wire.schema.first().is_some_and(|key| key == stray.key))
        {
            self.note(&SCHEMA_MISPLACED, stray.at, Effect::None, envelope, stray.key);
        }
        let text = |text| Kind::String(text).made(at);
        let is_custom = tool.kind == ToolKind::Custom;
        let stays_custom = is_custom && wire.native_tools;
        let mut remarks = Vec::new();
        if is_custom && !stays_custom {
            let grammar = tool.field("format").filter(|format| format.value.text("type") == Some("grammar"));
            remarks.extend(grammar.map(|grammar| format!("{{input: {}}}", grammar.value)));
            let detail = if grammar.is_some() { ", and its grammar is text in the description" } else { "" };
            self.note(&CUSTOM_AS_FUNCTION, at, Effect::Looser.when(grammar.is_some()), envelope, detail);
        }
        if loses_letters(tool.name, name) {
            remarks.push(format!("{{name: {}}}", text(tool.name)));
        }
        let mut schema = schema;
        if let Some(root) = schema.filter(|root| root.has(Description) && self.bars(Shape::RootExtras)) {
            remarks.extend(root.keyword(Description).and_then(Json::as_str).map(str::to_owned));
            schema = Some(self.node(root).without(Keywords::of(&[Description])).json());
        }

        let mut members = bumpalo::collections::Vec::with_capacity_in(5, self.arena);
        let tag = wire.tag.as_deref().map(|tag| Member::made("type", text(if stays_custom { "custom" } else { tag })));
        members.extend(tag.filter(|_| wire.wrapper.is_none()));
        members.push(Member::new("name", at, Kind::String(name).at(if name == tool.name { at } else { at.made() })));
        members.extend(self.description(tool, name, &remarks));
        if let Some(schema) = schema.filter(|schema| !self.omits(*schema)) {
            members.extend(wrapped(self.arena, schema, &wire.schema).members());
        }
        let has_field = |key: &str| wire.fields.iter().any(|known| known == key);
        for field in tool.fields {
            match field.key {
                "format" if stays_custom => members.push(field.with(flat_grammar(self.arena, field.value))),
                "format" if is_custom => {}
                "strict" if has_field("strict") => {}
                key if has_field(key) => members.push(*field),
                _ => self.note_on(&FIELD_DROPPED, *field, Effect::None, envelope),
            }
        }
        let given = tool.field("strict");
        if has_field("strict") && !stays_custom && (is_strict || wire.explicit_strict || given.is_some()) {
            if given.and_then(|field| field.value.as_bool()) != Some(is_strict) {
                self.note(
                    &STRICT_SET,
                    given.map_or(at, |field| field.at),
                    Effect::None,
                    envelope,
                    if is_strict { "true" } else { "false" },
                );
            }
            members.push(Member::made("strict", Kind::Bool(is_strict).made(at)));
        }
        let body = Kind::Object(members.into_bump_slice()).made(at);
        let Some(wrapper) = &wire.wrapper else { return (Some(body), schema) };
        let outer: Vec<_> = tag.into_iter().chain([Member::made(wrapper, body)]).collect();
        (Some(Kind::object(self.arena, &outer).made(at)), schema)
    }

    fn omits(&mut self, schema: Json<'a>) -> bool {
        let says_nothing = |member: &Member| {
            matches!(member.keyword, Type | Title)
                || (matches!(member.keyword, Properties | Required) && member.value.size() == 2)
        };
        if !self.bars(Shape::EmptyRoot) || !schema.properties().is_empty() || !schema.members().iter().all(says_nothing)
        {
            return false;
        }
        self.note(&SCHEMA_OMITTED, schema.at, Effect::None, self.profile.shape(Shape::EmptyRoot), "");
        true
    }

    fn description(&mut self, tool: &Definition<'a>, name: &'a str, remarks: &[String]) -> Option<Member<'a>> {
        let at = tool.description.map_or(tool.name_at, |member| member.at);
        let written = tool.description.and_then(|member| member.value.as_str());
        let mut text = written;
        if !remarks.is_empty() {
            let parts: Vec<_> =
                written.filter(|text| !text.is_empty()).into_iter().chain(remarks.iter().map(String::as_str)).collect();
            text = Some(self.text(&parts.join("\n\n")));
        }
        if text.is_none_or(str::is_empty) {
            if let Some(basis) = self.objects_to(Shape::NoDescription, at) {
                let empty = self.profile.shape(Shape::EmptyDescription);
                let basis = if text.is_some() && empty.standing > basis.standing { empty } else { basis };
                self.note(&DESCRIPTION_CHANGED, at, Effect::None, basis, "the tool's name stands in for it");
                text = Some(name);
            } else if let Some(basis) = text.and_then(|_| self.objects_to(Shape::EmptyDescription, at)) {
                self.note(&DESCRIPTION_CHANGED, at, Effect::None, basis, "it was left out");
                text = None;
            }
        }
        let mut text = text?;
        let length = self.profile.passed(Measure::Description, text.len()).map_or(0, |_| text.chars().count());
        if let Some(limit) = self.profile.passed(Measure::Description, length) {
            let detail = self.text(&over_limit(length, Measure::Description, limit.most));
            match self.objection(&limit.basis, at, detail) {
                Some(basis) if self.options.cautious => {
                    let most = self
                        .profile
                        .limits(Measure::Description)
                        .iter()
                        .map(|limit| limit.most)
                        .min()
                        .unwrap_or(limit.most);
                    text = self.text(&crate::text::clipped(text, most));
                    self.note(&DESCRIPTION_CUT, at, Effect::None, basis, detail);
                }
                Some(basis) => self.note(&super::rules::limits::LIMIT_PASSED, at, Effect::Rejected, basis, detail),
                None => {}
            }
        }
        Some(Member::new("description", at, Kind::String(text).at(if Some(text) == written { at } else { at.made() })))
    }
}

/// `value` at the end of `path`, in which `[]` is a list of one.
pub(crate) fn wrapped<'a>(arena: &'a Bump, value: Json<'a>, path: &'a [String]) -> Json<'a> {
    path.iter().rev().fold(value, |inner, step| {
        let at = Origin::made(inner.at);
        if step == "[]" {
            Kind::array(arena, &[inner]).at(at)
        } else {
            Kind::object(arena, &[Member::made(step, inner)]).at(at)
        }
    })
}

/// Anthropic's built-in tools have a dated type and a name; Google's and Bedrock's have no type.
fn is_responses_built_in(entry: Json<'_>) -> bool {
    let is_dated = |tag: &str| {
        tag.rsplit('_').next().is_some_and(|date| date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()))
    };
    entry.text("type").is_some_and(|tag| !is_dated(tag))
}

/// Chat Completions nests a custom tool's grammar one level deeper than the Responses API.
fn flat_grammar<'a>(arena: &'a Bump, format: Json<'a>) -> Json<'a> {
    let flat = format
        .members()
        .iter()
        .flat_map(|member| if member.key == "grammar" { member.value.members() } else { std::slice::from_ref(member) });
    if format.get("grammar").is_some() {
        Kind::object(arena, &flat.copied().collect::<Vec<_>>()).made(format.at)
    } else {
        format
    }
}
