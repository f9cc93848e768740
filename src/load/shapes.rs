//! Finds the tools in a value, whichever provider's envelope or framework's file holds them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::ToolKind;
use super::formats::Reader;
use crate::json::{Json, Keyword, Keywords, Kind, MAX_DEPTH, Member, Origin};
use crate::schema::{vocabulary, walk};

const LISTS: [&str; 6] =
    ["tools", "functions", "functionDeclarations", "function_declarations", "mcpTools", "mcp_tools"];
const WRAPPERS: [&str; 6] = ["function", "toolSpec", "tool_spec", "toolSpecification", "tool_specification", "custom"];
const SCHEMAS: [&str; 7] = [
    "inputSchema",
    "input_schema",
    "parametersJsonSchema",
    "parameters_json_schema",
    "parameters",
    "params_json_schema",
    "args_schema",
];
const STRING_INPUT: &str = r#"{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}"#;

/// One tool as it was written.
#[derive(Clone)]
pub(crate) struct Definition<'a> {
    pub kind: ToolKind,
    /// The list entry, wrapper included.
    pub entry: Json<'a>,
    pub name: &'a str,
    pub name_at: Origin,
    pub description: Option<Member<'a>>,
    pub schema: Option<Json<'a>>,
    /// Everything else that the tool says about itself.
    pub fields: &'a [Member<'a>],
    pub namespace: Option<Json<'a>>,
    /// Whether it stood in Google's `parameters`, where keys may be in snake case.
    pub is_protobuf: bool,
    pub repeated_keys: &'a [Member<'a>],
    /// Set where the schema stood in a place that no provider reads.
    pub stray_key: Option<StrayKey<'a>>,
    keywords: OnceLock<Keywords>,
}

/// The key that held a tool's schema, where that is not a key or a place that providers know.
#[derive(Clone, Copy)]
pub(crate) struct StrayKey<'a> {
    pub key: &'a str,
    pub at: Origin,
    /// Whether it stood beside the tool's name, so that a profile with this key does read it.
    pub is_beside_name: bool,
}

impl<'a> Definition<'a> {
    fn new(kind: ToolKind, entry: Json<'a>, name: &'a str) -> Self {
        Self {
            kind,
            entry,
            name,
            name_at: entry.at,
            description: None,
            schema: None,
            fields: &[],
            namespace: None,
            is_protobuf: false,
            repeated_keys: &[],
            stray_key: None,
            keywords: OnceLock::new(),
        }
    }

    /// This tool with another schema, and its other parts moved into the reader's source.
    pub(super) fn with_schema(&self, reader: &mut Reader<'a>, schema: Json<'a>) -> Self {
        let arena = reader.parser.arena;
        let mut moved = |value| reader.distinct(value, Some(schema.at));
        let entry = moved(self.entry);
        Self {
            entry,
            name_at: entry.at,
            description: moved(Kind::object(arena, self.description.as_slice()).at(entry.at))
                .members()
                .first()
                .copied(),
            fields: moved(Kind::Object(self.fields).at(entry.at)).members(),
            schema: Some(schema),
            repeated_keys: arena.alloc_slice_copy(&reader.parser.repeated),
            stray_key: self.stray_key.map(|stray| StrayKey { at: entry.at, ..stray }),
            keywords: OnceLock::new(),
            ..self.clone()
        }
    }

    pub fn field(&self, key: &str) -> Option<&'a Member<'a>> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn namespace_name(&self) -> Option<&'a str> {
        self.namespace?.text("name")
    }

    /// Every keyword that the schema uses, worked out once for all targets.
    pub fn keywords(&self) -> Keywords {
        *self.keywords.get_or_init(|| {
            let mut all = Keywords::default();
            self.schema.inspect(|schema| walk::each_schema(*schema, &mut |node| all = all.and(node.keywords())));
            all
        })
    }
}

fn wrapped<'a>(entry: Json<'a>) -> Option<&'a Member<'a>> {
    entry.members().iter().find(|member| member.value.is_object() && WRAPPERS.contains(&member.key))
}

fn schema_member<'a>(body: Json<'a>) -> Option<&'a Member<'a>> {
    SCHEMAS.iter().chain(&["schema"]).find_map(|key| body.member(key).filter(|member| !member.value.is_null()))
}

fn is_schema(value: Json<'_>) -> bool {
    let says = |keyword| value.keyword(keyword).is_some_and(|value| value.as_str().is_some());
    let is_object =
        value.keyword(Keyword::Type).and_then(Json::as_str).is_some_and(|name| name.eq_ignore_ascii_case("object"));
    let structured = value.keyword(Keyword::Properties).is_some_and(Json::is_object)
        || value.keywords().meets(vocabulary::COMBINATORS);
    let is_container = LISTS.iter().any(|key| value.get(key).is_some_and(Json::is_array));
    (is_object || structured || says(Keyword::Ref) || says(Keyword::Schema)) && !is_container && !is_tool(value)
}

/// Whether a value is surely a tool wherever it stands, unlike a call or a `tool_choice`.
fn is_tool(value: Json<'_>) -> bool {
    let body = wrapped(value).map_or(value, |wrapper| wrapper.value);
    body.text("name").is_some()
        && schema_member(body).is_some_and(|schema| {
            let is_typed = schema.value.has(Keyword::Properties) || schema.value.has(Keyword::Type);
            schema.key != "schema" && (schema.key != "parameters" || is_typed)
        })
}

/// Whether a value that stands alone, or in a bare list, reads as a tool.
fn may_be_tool(value: Json<'_>) -> bool {
    let body = wrapped(value).map_or(value, |wrapper| wrapper.value);
    let typed = matches!(value.text("type"), Some("function" | "custom" | "namespace"));
    let only_described = body.members().len() == 2 && body.text("description").is_some();
    let has_arguments = body.get("arguments").is_some_and(Json::is_array) && body.text("description").is_some();
    body.text("name").is_some() && (typed || only_described || has_arguments || schema_member(body).is_some())
}

pub(super) fn is_open_api(value: Json<'_>) -> bool {
    (value.get("openapi").is_some() || value.get("swagger").is_some())
        && (value.get("paths").or(value.get("info"))).is_some()
}

/// Whether a parsed value is anything that the loader has an answer for.
pub(super) fn is_recognised(value: Json<'_>) -> bool {
    let mut found =
        is_open_api(value) || is_schema(value) || may_be_tool(value) || value.items().iter().any(|v| may_be_tool(*v));
    value.each_member(&mut |member| found |= LISTS.contains(&member.key) || is_tool(member.value));
    found || !super::config::servers(value).is_empty()
}

pub(super) struct Finder<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Each tool with the number of its outermost list.
    found: Vec<(usize, Definition<'a>)>,
    list: usize,
}

/// The tools in `values`. Where there are none, each bare schema is one, called `default_name` unless it has a title.
pub(super) fn tools<'a>(reader: &mut Reader<'a>, values: &[Json<'a>], default_name: &'a str) -> Vec<Definition<'a>> {
    let mut finder = Finder { reader, found: Vec::new(), list: 0 };
    for &value in values.iter().filter(|value| !is_schema(**value)) {
        finder.top(value, 0);
    }
    if finder.found.is_empty() {
        let bare = |&schema: &Json<'a>| Definition {
            schema: Some(schema),
            repeated_keys: finder.repeated_keys(schema),
            ..Definition::new(ToolKind::Function, schema, schema.text("title").unwrap_or(default_name))
        };
        return values.iter().filter(|value| is_schema(**value)).map(bare).collect();
    }
    without_repeats(finder.found)
}

impl<'a> Finder<'_, 'a> {
    fn top(&mut self, value: Json<'a>, depth: usize) {
        let holds_tools = |entry: &Json| may_be_tool(*entry) || declarations(*entry).is_some();
        if may_be_tool(value) {
            self.list(&[value]);
        } else if value.items().iter().any(holds_tools) {
            self.list(value.items());
        } else {
            self.search(value, depth);
        }
    }

    fn search(&mut self, value: Json<'a>, depth: usize) {
        if depth > MAX_DEPTH {
            return;
        }
        if is_tool(value) {
            return self.list(&[value]);
        }
        if let Some(text) = value.as_str() {
            // A logged request body. A schema-less list is not worth telling from prose.
            if SCHEMAS.iter().any(|key| text.contains(key))
                && let Some(inner) = self.reader.unquoted(value)
            {
                self.top(inner, depth + 1);
            }
            return;
        }
        // A request's own list comes before copies of it in the conversation.
        let is_list =
            |member: &&Member| LISTS.contains(&member.key) && member.value.items().iter().any(|v| v.is_object());
        let has_tools = value.members().iter().filter(is_list).any(|member| member.key == "tools");
        for member in value.members().iter().filter(is_list) {
            if has_tools && member.key == "functions" {
                self.reader.superseded.push(*member);
            } else {
                self.list(member.value.items());
            }
        }
        let is_speech = |member: &Member| {
            matches!(member.key, "content" | "text") && value.get("role").or(value.get("type")).is_some()
        };
        for member in value.members().iter().filter(|member| !is_list(member) && !is_speech(member)) {
            self.search(member.value, depth + 1);
        }
        value.items().iter().for_each(|item| self.search(*item, depth + 1));
    }

    fn list(&mut self, entries: &[Json<'a>]) {
        self.list += 1;
        entries.iter().for_each(|entry| self.entry(*entry, None, false));
    }

    fn entry(&mut self, entry: Json<'a>, namespace: Option<Json<'a>>, in_google_list: bool) {
        if let Some(list) = declarations(entry) {
            list.value.items().iter().for_each(|inner| self.entry(*inner, None, true));
            for other in entry.members().iter().filter(|member| member.key != list.key && member.value.is_object()) {
                self.found.push((self.list, Definition::new(ToolKind::BuiltIn, other.value, other.key)));
            }
        } else if let (Some("namespace"), Some(members)) = (entry.text("type"), entry.get("tools")) {
            members.items().iter().for_each(|member| self.entry(*member, Some(entry), false));
        } else if entry.get("cachePoint").or(entry.get("cache_point")).is_none() {
            let mut definition = self.definition(entry);
            definition.namespace = namespace;
            definition.is_protobuf = in_google_list && entry.get("parameters").is_some();
            self.found.push((self.list, definition));
        }
    }

    fn definition(&mut self, entry: Json<'a>) -> Definition<'a> {
        let arena = self.reader.parser.arena;
        let wrapper = wrapped(entry);
        let body = wrapper.map_or(entry, |wrapper| wrapper.value);
        let (name, schema) = (body.member("name"), schema_member(body));
        let tag = entry.text("type").filter(|tag| !matches!(*tag, "function" | "custom"));
        let mut definition = Definition::new(ToolKind::Function, entry, "");
        match (name.and_then(|name| name.value.as_str()), tag, entry.members()) {
            (name, Some(tag), _) if schema.is_none() || name.is_none() => {
                return Definition::new(ToolKind::BuiltIn, entry, name.unwrap_or(tag));
            }
            (Some(text), ..) => (definition.name, definition.name_at) = (text, name.map_or(entry.at, |name| name.at)),
            (None, _, [only]) if only.value.is_object() && wrapper.is_none() && schema.is_none() => {
                return Definition::new(ToolKind::BuiltIn, entry, only.value.text("name").unwrap_or(only.key));
            }
            (None, ..) => {
                let cause = if entry.is_object() { "it has no name" } else { "it is not an object" };
                (definition.kind, definition.name) =
                    (ToolKind::Malformed(cause), arena.alloc_str(&format!("#{}", self.found.len() + 1)));
            }
        }
        let arguments = body.member("arguments").filter(|list| schema.is_none() && list.value.is_array());
        definition.description = body.member("description").filter(|member| member.value.as_str().is_some()).copied();
        definition.schema =
            schema.map(|schema| self.schema(schema.value)).or(arguments.map(|list| self.argument_list(list.value)));
        if definition.schema.is_some_and(|schema| !schema.is_object() && !schema.is_true()) {
            definition.kind = ToolKind::Malformed("its schema is not an object");
        } else if entry.text("type") == Some("custom") && schema.is_none() && definition.kind == ToolKind::Function {
            definition.kind = ToolKind::Custom;
            definition.schema = self.reader.unquoted(Kind::String(STRING_INPUT).at(entry.at));
        }
        let used =
            [name, schema, arguments, wrapper, definition.description.as_ref()].map(|member| member.map(|m| m.at));
        let outer = entry.members().iter().filter(|_| wrapper.is_some());
        let is_field = |m: &&Member| !used.contains(&Some(m.at)) && m.key != "type" && !m.value.is_null();
        let fields = bumpalo::collections::Vec::from_iter_in(
            body.members().iter().chain(outer).filter(is_field).copied(),
            arena,
        );
        definition.fields = fields.into_bump_slice();
        definition.repeated_keys = self.repeated_keys(entry);
        if let Some(member) = schema.filter(|member| !SCHEMAS.contains(&member.key)) {
            definition.stray_key = Some(StrayKey { key: member.key, at: member.at, is_beside_name: true });
        }
        definition
    }

    fn repeated_keys(&self, entry: Json<'a>) -> &'a [Member<'a>] {
        let mut repeated = Vec::new();
        if !self.reader.parser.repeated.is_empty() {
            entry.each_member(&mut |member| repeated.extend(member.marks.repeated.then_some(*member)));
        }
        self.reader.parser.arena.alloc_slice_copy(&repeated)
    }

    /// Bedrock wraps a schema in `json`, some clients send it as text, and PHP writes an empty one as `[]`.
    fn schema(&mut self, value: Json<'a>) -> Json<'a> {
        let value = match value.members() {
            [only] if only.key == "json" || only.key == "jsonSchema" => only.value,
            _ => value,
        };
        match value.kind {
            Kind::Array([]) => Kind::Object(&[]).at(value.at),
            Kind::Array(items) if items.iter().all(|item| item.text("name").is_some()) => self.argument_list(value),
            _ => self.reader.unquoted(value).unwrap_or(value),
        }
    }

    /// Registries list arguments with a name each; they are required unless they say otherwise.
    fn argument_list(&mut self, list: Json<'a>) -> Json<'a> {
        let arena = self.reader.parser.arena;
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        for argument in list.items() {
            let Some(name) = argument.text("name") else { continue };
            let is_flag = |m: &&Member| matches!(m.key, "optional" | "required") && m.value.as_bool().is_some();
            let keywords = argument.members().iter().filter(|m| m.key != "name" && !is_flag(m));
            let keywords: Vec<_> = keywords
                .map(|m| if m.key == "desc" { Member::new("description", m.at, m.value) } else { *m })
                .collect();
            properties.push(Member::new(name, argument.at, self.reader.parser.object(&keywords).at(argument.at)));
            if !argument.members().iter().filter(is_flag).any(|flag| flag.value.is_true() == (flag.key == "optional")) {
                required.push(Kind::String(name).at(argument.at));
            }
        }
        let members = [
            Member::made("type", Kind::String("object").at(list.at)),
            Member::made("properties", self.reader.parser.object(&properties).at(list.at)),
            Member::made("required", Kind::array(arena, &required).at(list.at)),
        ];
        self.reader.distinct(Kind::object(arena, &members[..if required.is_empty() { 2 } else { 3 }]).at(list.at), None)
    }
}

fn declarations<'a>(entry: Json<'a>) -> Option<&'a Member<'a>> {
    entry.members().iter().find(|member| LISTS[2..4].contains(&member.key) && member.value.is_array())
}

/// Every entry of one list is a tool, but a definition that another list repeats counts once.
fn without_repeats(found: Vec<(usize, Definition<'_>)>) -> Vec<Definition<'_>> {
    let several_lists = found.first().map(|first| first.0) != found.last().map(|last| last.0);
    let mut first_seen = FxHashMap::default();
    let mut is_new = |list: usize, tool: &Definition| {
        let meaning = [tool.description.map(|member| member.value), Some(tool.schema.unwrap_or(tool.entry))];
        let key = (tool.name.to_owned(), meaning.map(|part| part.map(Json::fingerprint)));
        let namespace = tool.namespace_name().map(str::to_owned);
        let (first_list, namespaces) = first_seen.entry(key).or_insert_with(|| (list, Vec::new()));
        let new_namespace = namespace.is_some() && !namespaces.contains(&namespace);
        namespaces.extend(new_namespace.then_some(namespace));
        *first_list == list || new_namespace
    };
    found.into_iter().filter(|(list, tool)| !several_lists || is_new(*list, tool)).map(|(_, tool)| tool).collect()
}
