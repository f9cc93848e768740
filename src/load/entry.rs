//! Takes one entry of a list of tools apart, and tells tools and schemas from other values.

use super::ToolKind;
use super::envelope::{self, DESCRIPTIONS, LISTS, NAMES, SCHEMA_WRAPPERS, SCHEMAS, TAG, WRAPPERS, is_same_key};
use crate::json::{Json, Keyword, Kind, Member};
use crate::schema::vocabulary;

/// How many objects may lie between an entry and its name, or its name and its schema. SDKs add one or two.
const MOST_WRAPPERS: usize = 3;
/// How keys for a tool's arguments end, whatever a framework puts in front.
const ARGUMENT_WORDS: [&str; 8] =
    ["schema", "parameters", "parameterdefinitions", "params", "arguments", "args", "input", "inputs"];
/// Words in the keys of a tool's other fields that may hold a schema.
const OTHER_WORDS: [&str; 10] =
    ["config", "setting", "output", "response", "result", "return", "example", "meta", "annotations", "$"];

/// Where a tool's arguments are described.
#[derive(Clone, Copy)]
pub(super) enum Arguments<'a> {
    None,
    /// Beside the name, under a key that providers or frameworks read.
    InPlace(&'a Member<'a>),
    /// Under another key, or at another level.
    Stray(&'a Member<'a>),
    /// Something describes them, but not as one schema.
    Unclear,
}

/// The parts of one entry.
pub(super) struct Entry<'a> {
    pub whole: Json<'a>,
    /// The members that lead from the entry to its body.
    pub wrappers: Vec<&'a Member<'a>>,
    pub name: Option<&'a Member<'a>>,
    pub description: Option<&'a Member<'a>>,
    pub arguments: Arguments<'a>,
}

impl<'a> Entry<'a> {
    /// An entry of a list of tools, where any key around a named tool is a wrapper.
    pub fn listed(whole: Json<'a>) -> Self {
        Self::unwrapped(whole, |layer| known_wrapper(layer).or_else(|| other_wrapper(layer, MOST_WRAPPERS)))
    }

    /// A value that may be anything.
    pub fn loose(whole: Json<'a>) -> Self {
        Self::unwrapped(whole, known_wrapper)
    }

    fn unwrapped(whole: Json<'a>, wrapper_of: impl Fn(Json<'a>) -> Option<&'a Member<'a>>) -> Self {
        let mut entry = Self { whole, wrappers: Vec::new(), name: None, description: None, arguments: Arguments::None };
        while entry.wrappers.len() < MOST_WRAPPERS
            && let Some(wrapper) = wrapper_of(entry.body())
        {
            entry.wrappers.push(wrapper);
        }
        let name = entry.layers().find_map(|layer| NAMES.find_text(layer));
        let description = entry.layers().find_map(|layer| DESCRIPTIONS.find_text(layer));
        Self { name, description, arguments: entry.find_arguments(), ..entry }
    }

    /// The innermost object, which usually has the name.
    pub fn body(&self) -> Json<'a> {
        self.wrappers.last().map_or(self.whole, |wrapper| wrapper.value)
    }

    /// The body, and then each object around it.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = Json<'a>> {
        self.wrappers.iter().rev().map(|wrapper| wrapper.value).chain([self.whole])
    }

    pub fn is_wrapper(&self, member: &Member<'a>) -> bool {
        self.wrappers.iter().any(|wrapper| std::ptr::eq(*wrapper, member))
    }

    pub fn schema_member(&self) -> Option<&'a Member<'a>> {
        match self.arguments {
            Arguments::InPlace(member) | Arguments::Stray(member) => Some(member),
            Arguments::None | Arguments::Unclear => None,
        }
    }

    /// The outermost `type`.
    pub fn tag(&self) -> Option<&'a str> {
        self.layers().rev().find_map(|layer| TAG.find(layer)?.value.as_str())
    }

    /// Whether it has neither a wrapper nor a `type`.
    pub fn is_bare(&self) -> bool {
        self.wrappers.is_empty() && self.tag().is_none()
    }

    fn is_tagged(&self, tag: &str) -> bool {
        self.tag().is_some_and(|own| own.eq_ignore_ascii_case(tag))
    }

    fn find_arguments(&self) -> Arguments<'a> {
        let body = self.body();
        if let Some(member) = SCHEMAS.find(body) {
            let is_read = SCHEMAS.has_exactly(member.key);
            return if is_read { Arguments::InPlace(member) } else { Arguments::Stray(member) };
        }
        if let Some(list) = body.member("arguments").filter(|list| is_argument_list(list.value)) {
            return Arguments::InPlace(list);
        }
        if let Some(member) = self.layers().skip(1).find_map(|layer| SCHEMAS.find(layer)) {
            return Arguments::Stray(member);
        }
        let members = self.layers().flat_map(Json::members).filter(|member| !self.is_wrapper(member));
        stray_arguments(members, MOST_WRAPPERS)
    }

    /// What sort of entry this is. A tool that is the value of a key may go without a name of its own.
    pub fn kind(&self, is_keyed: bool) -> ToolKind {
        let has_name = self.name.is_some() || is_keyed;
        let has_schema = self.schema_member().is_some();
        let is_declared = || self.tag().is_none() || self.is_tagged("function") || self.is_tagged("custom");
        if !self.whole.is_object() {
            ToolKind::Malformed("it is not an object")
        } else if !matches!(self.arguments, Arguments::InPlace(_)) && is_bare_schema(self.body()) {
            ToolKind::Malformed("it is a schema with no tool around it")
        } else if !((has_name && has_schema) || is_declared()) || (!has_name && self.built_in_member().is_some()) {
            ToolKind::BuiltIn
        } else if !has_name {
            ToolKind::Malformed("it has no name")
        } else if matches!(self.arguments, Arguments::Unclear) {
            ToolKind::Malformed("its arguments are not given as one JSON Schema; put that under `inputSchema`")
        } else if !has_schema && self.is_tagged("custom") {
            ToolKind::Custom
        } else {
            ToolKind::Function
        }
    }

    /// Google and Bedrock write a built-in tool as one key with its settings, as in `{"googleSearch": {}}`.
    pub fn built_in_member(&self) -> Option<&'a Member<'a>> {
        let only = only(self.whole.members().iter().filter(|member| !member.value.is_null()))?;
        let has_settings = only.value.is_object() || only.value.is_array();
        let is_plain = self.wrappers.is_empty() && self.schema_member().is_none();
        (has_settings && is_plain && !holds_schema(only.value, MOST_WRAPPERS)).then_some(only)
    }

    /// What to call a built-in tool that has no name.
    pub fn built_in_name(&self) -> Option<&'a str> {
        self.tag().or_else(|| self.built_in_member().map(|only| only.value.text("name").unwrap_or(only.key)))
    }

    /// Whether it describes arguments as only a tool does. A call has `parameters` too, but no schema in them.
    pub fn has_tool_schema(&self) -> bool {
        let Some(member) = self.schema_member() else { return false };
        if !SCHEMAS.has(member.key) {
            return self.description.is_some() && is_schema(member.value) && !self.holds_other_tools();
        }
        let is_typed = member.value.has(Keyword::Properties) || is_schema(member.value);
        let is_own = self.layers().any(|layer| SCHEMAS.find(layer).is_some());
        (is_typed || !is_same_key("parameters", member.key)) && (is_own || !self.holds_other_tools())
    }

    /// Whether it is the manifest of a server or an agent, which has a name and a description as a tool does.
    pub fn holds_other_tools(&self) -> bool {
        holds_list(self.whole, MOST_WRAPPERS)
    }

    /// Whether it is surely a tool wherever it stands, unlike a call or a `tool_choice`.
    pub fn is_tool(&self) -> bool {
        self.name.is_some() && self.has_tool_schema()
    }

    /// Whether it reads as a tool where it stands alone, or in a bare list.
    pub fn may_be_tool(&self) -> bool {
        if self.name.is_none() {
            return false;
        }
        if self.is_tagged("namespace") || self.is_tool() {
            return true;
        }
        let is_described = self.description.is_some();
        let has_arguments = match self.arguments {
            Arguments::None => is_described && self.body().members().len() == 2,
            Arguments::InPlace(member) => is_described || SCHEMAS.has(member.key),
            Arguments::Stray(member) => {
                SCHEMAS.has(member.key) || (is_argument_key(member.key) && is_schema(member.value))
            }
            Arguments::Unclear => false,
        };
        (has_arguments || self.is_tagged("function") || self.is_tagged("custom")) && !self.holds_other_tools()
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

fn known_wrapper<'a>(layer: Json<'a>) -> Option<&'a Member<'a>> {
    let wrapper = layer.members().iter().find(|member| member.value.is_object() && WRAPPERS.has(member.key))?;
    let is_whole_tool = NAMES.find_text(layer).is_some() && SCHEMAS.find(layer).is_some();
    (!is_whole_tool || SCHEMAS.find(wrapper.value).is_some()).then_some(wrapper)
}

/// The one member of a nameless object that leads to a tool within so many `levels`.
fn other_wrapper<'a>(layer: Json<'a>, levels: usize) -> Option<&'a Member<'a>> {
    if levels == 0 || NAMES.find_text(layer).is_some() {
        return None;
    }
    let declares = |body: Json<'a>| {
        let says_more = DESCRIPTIONS.find_text(body).is_some() || holds_schema(body, MOST_WRAPPERS);
        NAMES.find_text(body).is_some() && says_more
    };
    let objects = layer.members().iter().filter(|member| member.value.is_object());
    only(objects.filter(|member| declares(member.value) || other_wrapper(member.value, levels - 1).is_some()))
}

/// The one schema among `members`, or within so many `levels` below them.
fn stray_arguments<'a>(members: impl Iterator<Item = &'a Member<'a>>, levels: usize) -> Arguments<'a> {
    let mut found = Arguments::None;
    for member in members {
        found = match (found, arguments_in(member, levels)) {
            (Arguments::None, other) | (other, Arguments::None) => other,
            _ => return Arguments::Unclear,
        };
    }
    found
}

fn arguments_in<'a>(member: &'a Member<'a>, levels: usize) -> Arguments<'a> {
    let value = member.value;
    let is_empty = match value.kind {
        Kind::Object(members) => members.is_empty(),
        Kind::Array(items) => items.is_empty(),
        Kind::String(text) => text.is_empty() || !is_argument_key(member.key),
        Kind::Null | Kind::Bool(_) | Kind::Number(_) => true,
    };
    if is_empty || is_list(member) || is_other_field(member.key) {
        return Arguments::None;
    }
    let says_arguments = is_argument_key(member.key) || SCHEMA_WRAPPERS.has(member.key);
    let is_text = value.as_str().is_some_and(|text| text.trim_start().starts_with('{'));
    if says_arguments && (is_schema(value) || is_argument_list(value) || is_text) {
        return Arguments::Stray(member);
    }
    if is_schema(value) {
        // Further down it may as well be one argument's schema.
        return if levels == MOST_WRAPPERS { Arguments::Stray(member) } else { Arguments::Unclear };
    }
    let below = if levels > 1 { stray_arguments(value.members().iter(), levels - 1) } else { Arguments::None };
    let lists_arguments = (says_arguments && levels == MOST_WRAPPERS) || member.keyword == Keyword::Properties;
    match below {
        Arguments::None if lists_arguments || value.items().iter().any(|item| is_schema(*item)) => Arguments::Unclear,
        other => other,
    }
}

fn is_argument_key(key: &str) -> bool {
    let letters: String = envelope::letters(key).collect();
    ARGUMENT_WORDS.iter().any(|word| letters.ends_with(word)) && !is_other_field(key)
}

fn is_other_field(key: &str) -> bool {
    let letters: String = envelope::letters(key).collect();
    OTHER_WORDS.iter().any(|word| letters.contains(word))
}

/// Registries list arguments with a name each.
pub(super) fn is_argument_list(value: Json<'_>) -> bool {
    value.is_array() && value.items().iter().all(|item| item.text("name").is_some())
}

/// Whether a member is a list of tools by its key, and has entries.
pub(super) fn is_list(member: &Member<'_>) -> bool {
    member.value.items().iter().any(|item| item.is_object()) && LISTS.has(member.key)
}

pub(super) fn list_in<'a>(object: Json<'a>) -> Option<&'a Member<'a>> {
    object.members().iter().find(|member| is_list(member))
}

/// Whether a value has keywords that only a schema has. Any settings file may have a `$schema`, so its value counts.
pub(super) fn is_schema(value: Json<'_>) -> bool {
    let text = |keyword| value.keyword(keyword).and_then(Json::as_str);
    let is_subschema = |property: &Member| property.value.is_object() || property.value.as_bool().is_some();
    text(Keyword::Type).is_some_and(|name| name.eq_ignore_ascii_case("object"))
        || value
            .keyword(Keyword::Properties)
            .is_some_and(|all| all.is_object() && all.members().iter().all(is_subschema))
        || value.has_any(vocabulary::COMBINATORS)
        || text(Keyword::Ref).is_some()
        || text(Keyword::Schema).is_some_and(|dialect| dialect.contains("json-schema.org"))
}

/// Whether a value is a schema and nothing else.
pub(super) fn is_bare_schema(value: Json<'_>) -> bool {
    let holds_list = || value.members().iter().any(|member| member.value.is_array() && LISTS.has(member.key));
    is_schema(value) && !holds_list() && (NAMES.find_text(value).is_none() || SCHEMAS.find(value).is_none())
}

fn holds_list(object: Json<'_>, levels: usize) -> bool {
    object.members().iter().any(|member| {
        let is_keyed_list = LISTS.has(member.key) && member.value.members().iter().any(|tool| tool.value.is_object());
        let is_below = || levels > 1 && !is_bare_schema(member.value) && holds_list(member.value, levels - 1);
        is_list(member) || is_keyed_list || is_below()
    })
}

fn holds_schema(value: Json<'_>, levels: usize) -> bool {
    let holds = |inner: Json| holds_schema(inner, levels - 1);
    let below = || value.members().iter().any(|member| holds(member.value)) || value.items().iter().copied().any(holds);
    is_schema(value) || SCHEMAS.find(value).is_some() || (levels > 0 && below())
}
