//! The envelope around declarations.

use std::collections::BTreeMap;

use bumpalo::Bump;
use serde::Deserialize;

use crate::json::{Json, Kind, Member, Origin};

/// In a path, a list of one.
const LIST_OF_ONE: &str = "[]";

/// Among the fields, any that the tool has.
const ANY_FIELD: &str = "*";

/// How declarations are written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Wire {
    /// The way from the top of the request to the list.
    pub list: Vec<String>,
    /// The value of each entry's `type`.
    pub tag: Option<String>,
    pub wrapper: Option<String>,
    /// The way from a declaration to its schema.
    pub schema: Vec<String>,
    /// The tool's own fields that this API has.
    #[serde(default)]
    pub fields: Vec<String>,
    /// The JSON Schema that a field's value has to fit.
    #[serde(default)]
    pub field_schemas: BTreeMap<String, serde_json::Value>,
    /// The field that holds the schema of the tool's results.
    pub output_schema: Option<String>,
    /// The keyword that marks an argument to be copied into an HTTP header.
    pub header: Option<String>,
    /// Whether `strict: false` must be written out.
    #[serde(default)]
    pub explicit_strict: bool,
    /// Whether namespaces, custom tools and built-in tools exist.
    #[serde(default)]
    pub native_tools: bool,
}

/// The parts of one declaration.
pub(crate) struct Entry<'p, 'a> {
    pub at: Origin,
    pub is_custom: bool,
    pub name: Json<'a>,
    pub description: Option<Member<'a>>,
    pub schema: Option<Json<'a>>,
    pub fields: &'p [Member<'a>],
}

impl Wire {
    pub fn has_field(&self, key: &str) -> bool {
        self.fields.iter().any(|field| field == key)
    }

    /// Whether it carries a field that it does not know. None may stand where the name or the schema goes.
    pub fn carries(&self, key: &str) -> bool {
        self.has_field(ANY_FIELD) && key != "name" && self.schema.first().is_none_or(|own| own != key)
    }

    /// Whether this built-in tool can be one of the API's own, which have a `type` without a date at its end.
    pub fn takes_built_in(&self, entry: Json<'_>) -> bool {
        let is_date = |part: &str| part.len() == 8 && part.bytes().all(|byte| byte.is_ascii_digit());
        self.native_tools && entry.text("type").is_some_and(|tag| !tag.rsplit('_').next().is_some_and(is_date))
    }

    /// One element of the list.
    pub fn entry<'a>(&'a self, arena: &'a Bump, entry: &Entry<'_, 'a>) -> Json<'a> {
        let at = entry.at;
        let tag = self.tag.as_deref().map(|tag| if entry.is_custom { "custom" } else { tag });
        let tag = tag.map(|tag| Member::made("type", Kind::String(tag).made(at)));
        let mut members = bumpalo::collections::Vec::with_capacity_in(4 + entry.fields.len(), arena);
        if self.wrapper.is_none() {
            members.extend(tag);
        }
        members.push(Member::new("name", at, entry.name));
        members.extend(entry.description);
        if let (Some(schema), [key, rest @ ..]) = (entry.schema, &self.schema[..]) {
            members.push(Member::made(key, nested(arena, schema, rest)));
        }
        members.extend(entry.fields);
        let body = Kind::Object(members.into_bump_slice()).made(at);
        match (&self.wrapper, tag) {
            (None, _) => body,
            (Some(wrapper), None) => Kind::object(arena, &[Member::made(wrapper, body)]).made(at),
            (Some(wrapper), Some(tag)) => Kind::object(arena, &[tag, Member::made(wrapper, body)]).made(at),
        }
    }

    /// The part of a request that holds these entries.
    pub fn request<'a>(&'a self, arena: &'a Bump, entries: &'a [Json<'a>]) -> Json<'a> {
        nested(arena, Kind::Array(entries).unplaced(), &self.list)
    }
}

/// `value` at the end of `path`.
fn nested<'a>(arena: &'a Bump, mut value: Json<'a>, path: &'a [String]) -> Json<'a> {
    for step in path.iter().rev() {
        let kind = if step == LIST_OF_ONE {
            Kind::array(arena, &[value])
        } else {
            Kind::object(arena, &[Member::made(step, value)])
        };
        value = kind.made(value.at);
    }
    value
}
