//! The schema that a request gives for the model's answer, in any provider's envelope.

use super::entry::is_schema;
use super::envelope::{DESCRIPTIONS, Keys, NAMES, TAG, is_same_key};
use super::reader::Reader;
use super::shapes::fault_of;
use super::{ToolKind, Written};
use crate::json::{Json, Keyword, Kind, Member};
use crate::schema::{self, Types, vocabulary};

/// What a response schema is called where its request has no name for it.
const NAMELESS: &str = "response";
/// The `type` of the object that holds one, where it stands by itself or in a list.
pub(super) const TYPE: &str = "json_schema";
/// Bedrock has the most: `outputConfig.textFormat.structure.jsonSchema`.
const MOST_LEVELS: usize = 4;

/// Keys whose value is the schema itself.
const SCHEMAS: Keys = Keys(&["responseSchema", "responseJsonSchema", "guidedJson"]);
/// The one of those that is a protobuf message.
const MESSAGE: &str = "responseSchema";
/// Keys that lead to one wherever they stand.
const ENVELOPES: Keys = Keys(&["responseFormat", "outputConfig", "outputFormat", "structuredOutputs"]);
/// Keys that do so only in a request, since any file may have them.
const PLAIN_ENVELOPES: Keys = Keys(&["format", "jsonSchema", "text"]);
/// Keys by which an object is a request.
const OF_REQUEST: Keys = Keys(&["model", "messages", "prompt", "input", "tools"]);
/// Keys further in.
const INNER: Keys = Keys(&["jsonSchema", "format", "text", "textFormat", "structure", "json"]);
/// Keys beside a schema that only say what the envelope is.
const LABELS: Keys = Keys(&["type", "mimeType", "schema"]);

/// A response schema in its place.
#[derive(Clone, Copy)]
pub(super) struct Response<'a> {
    /// The object in which it stands under `schema`, beside its name.
    holder: Option<Json<'a>>,
    pub schema: Json<'a>,
    is_protobuf: bool,
    /// The key of its envelope, where that is of a kind that has a name.
    named_under: Option<&'a str>,
}

impl<'a> Response<'a> {
    pub fn bare(schema: Json<'a>) -> Self {
        Self { holder: None, schema, is_protobuf: false, named_under: None }
    }

    /// Those under one member of `object`.
    pub fn under(object: Json<'a>, member: &Member<'a>) -> Vec<Self> {
        let mut found = Vec::new();
        let is_in_request = || object.members().len() == 1 || OF_REQUEST.find(object).is_some();
        if SCHEMAS.has(member.key) && (member.value.is_object() || is_json_text(member.value)) {
            found.push(Self { is_protobuf: is_same_key(MESSAGE, member.key), ..Self::bare(member.value) });
        } else if member.key == "text" && member.value.get("format").is_none() {
            // What is said to a model is no envelope.
        } else if member.key == "format" && is_in_request() && has_only_annotations(member.value) {
            found.push(Self::bare(member.value));
        } else if ENVELOPES.has(member.key) || (PLAIN_ENVELOPES.has(member.key) && is_in_request()) {
            descend(member.value, MOST_LEVELS, &mut found);
            let is_tagged = |value: Json<'_>| value.text("type") == Some(TYPE);
            if is_tagged(member.value) || (member.key == "text" && member.value.get("format").is_some_and(is_tagged)) {
                for response in &mut found {
                    response.named_under = Some(member.key);
                }
            }
        }
        found
    }

    /// The one in an object that says by its `type` that it holds one.
    pub fn tagged(value: Json<'a>) -> Option<Self> {
        TAG.find(value).filter(|tag| tag.value.as_str() == Some(TYPE))?;
        Self::alone(value).or_else(|| Self::alone(value.get(TYPE)?))
    }

    /// `value` as one, if it is a schema, or a schema beside its name.
    pub fn alone(value: Json<'a>) -> Option<Self> {
        let mut found = Vec::new();
        descend(value, 0, &mut found);
        found.pop().filter(|_| value.is_object())
    }
}

/// Whether a key leads to a response schema wherever it stands.
pub(super) fn is_key(key: &str) -> bool {
    SCHEMAS.has(key) || ENVELOPES.has(key)
}

/// Whether a member of a request's `object` holds a response schema.
#[cfg(feature = "live")]
pub(crate) fn holds_response(object: Json<'_>, member: &Member<'_>) -> bool {
    !Response::under(object, member).is_empty()
}

fn descend<'a>(value: Json<'a>, levels: usize, found: &mut Vec<Response<'a>>) {
    if describes_a_value(value) || is_json_text(value) {
        found.push(Response::bare(value));
    } else if let Some(schema) = value.get("schema").filter(|schema| !schema.is_null()) {
        found.push(Response { holder: Some(value), ..Response::bare(schema) });
    } else if levels > 0 {
        let inner = value.members().iter().filter(|member| INNER.has(member.key)).map(|member| member.value);
        for part in inner.chain(value.items().iter().copied()) {
            descend(part, levels - 1, found);
        }
    }
}

/// Unlike a tool's arguments, an answer need not be an object.
fn describes_a_value(value: Json<'_>) -> bool {
    let is_type = |name: Json<'_>| name.as_str().is_some_and(|name| Types::named(&name.to_lowercase()).is_some());
    is_schema(value)
        || value.has_any(vocabulary::CONSTRAINTS - Keyword::Type)
        || value
            .keyword(Keyword::Type)
            .is_some_and(|names| is_type(names) || names.items().iter().copied().any(is_type))
}

/// A schema for any value.
fn has_only_annotations(value: Json<'_>) -> bool {
    let says_something = value.members().iter().any(|member| member.keyword != Keyword::Unknown);
    says_something && !value.has(Keyword::Type) && value.get("schema").is_none()
}

fn is_json_text(value: Json<'_>) -> bool {
    value.as_str().is_some_and(|text| text.trim_start().starts_with('{'))
}

impl<'a> Reader<'a> {
    /// `default_name` is for a schema that stands alone, and has no title.
    pub(super) fn response(&mut self, response: Response<'a>, default_name: Option<&'a str>) -> Written<'a> {
        let entry = response.holder.unwrap_or(response.schema);
        let schema = self.unquoted(response.schema).unwrap_or(response.schema);
        let unnamed = default_name.map_or(NAMELESS, |stem| schema.text("title").unwrap_or(stem));
        let mut written = Written {
            schema: Some(schema),
            is_protobuf: response.is_protobuf,
            repeated_keys: self.repeated_keys(entry),
            ..Written::new(ToolKind::Response, entry, unnamed)
        };
        if let Some(holder) = response.holder {
            if let Some(name) = NAMES.find_text(holder) {
                written.name = name.value.as_str().unwrap_or(unnamed);
                written.name_at = name.at;
            }
            written.description = DESCRIPTIONS.find_text(holder).copied();
            let is_field = |member: &&Member| {
                !member.value.is_null() && ![LABELS, NAMES, DESCRIPTIONS].iter().any(|keys| keys.has(member.key))
            };
            let fields: Vec<_> = holder.members().iter().filter(is_field).copied().collect();
            written.fields = self.parser.arena.alloc_slice_copy(&fields);
        }
        written.nameless_under = response.named_under.filter(|_| !written.is_named());
        match fault_of(schema) {
            Some(cause) => written.kind = ToolKind::Malformed(cause),
            None => written.wrapped = self.wrapped(schema),
        }
        written
    }

    /// `schema` inside an object whose nodes all point at it.
    pub(super) fn wrapped(&mut self, schema: Json<'a>) -> Option<Json<'a>> {
        let wrapper = self.unquoted(Kind::String(schema::WRAPPER).at(schema.at))?;
        Some(schema::wrapped(self.parser.arena, schema, wrapper))
    }
}
