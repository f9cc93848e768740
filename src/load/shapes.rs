//! One tool in one shape, whichever provider's envelope or framework's file it came in.

use std::borrow::Cow;
use std::ops::Deref;

use bumpalo::Bump;

use super::ToolKind;
use super::entry::{Arguments, Entry, is_argument_list, is_schema};
use super::envelope::{NAMES, SCHEMA_WRAPPERS, TAG, is_same_key};
use super::reader::Reader;
use crate::json::{Json, Keyword, Kind, Member, Origin};
use crate::meaning::Prepared;
use crate::schema::{NormalForm, Role};

/// The schema of a custom tool, which takes free text.
const STRING_INPUT: &str = r#"{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}"#;

/// One tool as it was written.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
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
    /// Whether it is an entry of an MCP server's list.
    pub is_mcp: bool,
    pub repeated_keys: &'a [Member<'a>],
    /// Set where the schema stood in a place that no provider reads.
    pub stray_key: Option<StrayKey<'a>>,
    /// A response schema as the one property of an object.
    pub wrapped: Option<Json<'a>>,
    /// For a response schema that says `type: json_schema` and has no name, the key of its envelope.
    pub nameless_under: Option<&'a str>,
}

/// One tool, with what is worked out about its schema once for all targets.
pub(crate) struct Definition<'a> {
    written: Written<'a>,
    /// Of the empty schema, where the tool has none.
    pub prepared: Prepared<'a>,
    /// That of [`Written::wrapped`].
    pub wrapped_form: Option<Box<NormalForm<'a>>>,
}

impl<'a> Definition<'a> {
    pub(super) fn new(arena: &'a Bump, written: Written<'a>) -> Self {
        let schema = written.schema.unwrap_or(Kind::Object(&[]).made(written.name_at));
        let prepared = Prepared::new(arena, schema, written.is_protobuf);
        let is_protobuf = written.is_protobuf || prepared.normal.is_upper_case;
        let wrapped_form = written.wrapped.map(|wrapped| Box::new(NormalForm::new(arena, wrapped, is_protobuf)));
        Self { written, prepared, wrapped_form }
    }

    /// This tool as an entry that was made for an MCP list.
    pub fn as_listed(&self, arena: &'a Bump, entry: Json<'a>, schema: Option<Json<'a>>) -> Self {
        let name = entry.text("name").unwrap_or(self.name);
        let description = entry.member("description").copied();
        let fields = entry.members();
        Self::new(arena, Written { entry, name, description, schema, fields, is_protobuf: false, ..self.written })
    }
}

impl<'a> Deref for Definition<'a> {
    type Target = Written<'a>;

    fn deref(&self) -> &Written<'a> {
        &self.written
    }
}

/// The key that held a tool's schema, where that is not a key or a place that providers know.
#[derive(Clone, Copy)]
pub(crate) struct StrayKey<'a> {
    pub key: &'a str,
    pub at: Origin,
    /// Whether it stood beside the tool's name, so that a profile with this key does read it.
    pub is_beside_name: bool,
}

impl<'a> Written<'a> {
    pub(super) fn new(kind: ToolKind, entry: Json<'a>, name: &'a str) -> Self {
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
            is_mcp: false,
            repeated_keys: &[],
            stray_key: None,
            wrapped: None,
            nameless_under: None,
        }
    }

    /// This tool with another schema, and its other parts moved into the reader's source.
    pub(super) fn with_schema(&self, reader: &mut Reader<'a>, schema: Json<'a>) -> Self {
        let arena = reader.parser.arena;
        let wrapped = self.wrapped.and_then(|_| reader.wrapped(schema));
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
            wrapped,
            repeated_keys: arena.alloc_slice_copy(&reader.parser.repeated),
            stray_key: self.stray_key.map(|stray| StrayKey { at: entry.at, ..stray }),
            ..*self
        }
    }

    /// What its schema describes.
    pub fn role(&self) -> Role {
        if self.kind == ToolKind::Response { Role::Response } else { Role::Arguments }
    }

    /// Whether the input gives it a name. A bare schema is called after its title or its file.
    pub fn is_named(&self) -> bool {
        NAMES.find_text(self.entry).is_some()
    }

    pub fn field(&self, key: &str) -> Option<&'a Member<'a>> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn namespace_name(&self) -> Option<&'a str> {
        self.namespace?.text("name")
    }

    /// The name where there are no namespaces. `functions` is the default namespace, and adds nothing.
    pub fn flat_name(&self) -> Cow<'a, str> {
        match self.namespace_name() {
            None | Some("functions") => self.name.into(),
            Some(namespace) => format!("{namespace}__{}", self.name).into(),
        }
    }

    /// Whether nothing is known about the entry's fields, so that any of them may be a credential.
    pub fn may_hold_credentials(&self) -> bool {
        self.kind != ToolKind::Function && self.schema.is_none()
    }
}

impl<'a> Reader<'a> {
    /// The tool that a list entry defines. `key` names it if it has no name. A nameless one is left with an empty name.
    pub(super) fn definition(&mut self, entry: &Entry<'a>, key: Option<&Member<'a>>) -> Written<'a> {
        let mut definition = Written::new(entry.kind(key.is_some()), entry.whole, "");
        if let Some(name) = entry.name {
            definition.name = name.value.as_str().unwrap_or_default();
            definition.name_at = name.at;
        } else if let Some(key) = key {
            definition.name = key.key;
            definition.name_at = key.at;
        }
        if definition.kind == ToolKind::BuiltIn {
            let name =
                if entry.name.is_some() || key.is_some() { Some(definition.name) } else { entry.built_in_name() };
            return Written::new(ToolKind::BuiltIn, entry.whole, name.unwrap_or_default());
        }
        definition.description = entry.description.map(|own| Member::new("description", own.at, own.value));
        definition.is_mcp = key.is_none() && entry.is_bare() && entry.whole.member("inputSchema").is_some();
        definition.fields = self.fields(entry);
        definition.repeated_keys = self.repeated_keys(entry.whole);
        if let Arguments::Stray(member) = entry.arguments {
            let is_beside_name = entry.body().members().iter().any(|own| std::ptr::eq(own, member));
            definition.stray_key = Some(StrayKey { key: member.key, at: member.at, is_beside_name });
        }
        if definition.kind == ToolKind::Custom {
            definition.schema = self.unquoted(Kind::String(STRING_INPUT).at(entry.whole.at));
        } else if let Some(member) = entry.schema_member() {
            let schema = self.schema(member);
            definition.schema = Some(schema);
            if let Some(cause) = fault_of(schema) {
                definition.kind = ToolKind::Malformed(cause);
            }
        }
        definition
    }

    /// A schema that stands alone, as a tool. It is called `default_name` unless it has a title.
    pub(super) fn bare_definition(&self, schema: Json<'a>, default_name: &'a str) -> Written<'a> {
        Written {
            schema: Some(schema),
            repeated_keys: self.repeated_keys(schema),
            ..Written::new(ToolKind::Function, schema, schema.text("title").unwrap_or(default_name))
        }
    }

    /// The members of an entry besides its type, name, description and schema.
    fn fields(&self, entry: &Entry<'a>) -> &'a [Member<'a>] {
        let parts = [entry.name, entry.description, entry.schema_member()];
        let parts = parts.map(|part| part.map_or(std::ptr::null(), std::ptr::from_ref));
        let mut fields = bumpalo::collections::Vec::new_in(self.parser.arena);
        for layer in entry.layers() {
            for member in layer.members() {
                let is_part = parts.contains(&std::ptr::from_ref(member)) || entry.is_wrapper(member);
                if !is_part && !TAG.has(member.key) && !member.value.is_null() {
                    fields.push(*member);
                }
            }
        }
        fields.into_bump_slice()
    }

    pub(super) fn repeated_keys(&self, entry: Json<'a>) -> &'a [Member<'a>] {
        let mut repeated = Vec::new();
        if !self.parser.repeated.is_empty() {
            entry.each_member(&mut |member| {
                if member.marks.repeated {
                    repeated.push(*member);
                }
            });
        }
        self.parser.arena.alloc_slice_copy(&repeated)
    }

    /// Bedrock wraps a schema in `json`, some clients send it as text, and PHP writes an empty one as `[]`.
    fn schema(&mut self, &Member { key, value, .. }: &Member<'a>) -> Json<'a> {
        let value = match value.members() {
            [only] if only.key == "json" || only.key == "jsonSchema" => only.value,
            [only] if SCHEMA_WRAPPERS.has(only.key) && is_schema(only.value) => only.value,
            _ => value,
        };
        match value.kind {
            Kind::Array([]) if key != "arguments" => Kind::Object(&[]).at(value.at),
            Kind::Array(_) if is_argument_list(value) => self.argument_list(value),
            _ => self.unquoted(value).unwrap_or(value),
        }
    }

    /// The schema for a registry's list of arguments. They are required unless they say otherwise.
    fn argument_list(&mut self, list: Json<'a>) -> Json<'a> {
        let arena = self.parser.arena;
        let mut properties = Vec::new();
        let mut required = Vec::new();
        for argument in list.items() {
            let Some(name) = argument.text("name") else { continue };
            let mut keywords = Vec::new();
            let mut is_required = true;
            for member in argument.members() {
                match (member.key, member.value.as_bool()) {
                    ("name", _) => {}
                    ("optional", Some(optional)) => is_required &= !optional,
                    ("required", Some(required)) => is_required &= required,
                    ("desc", _) => keywords.push(Member::new("description", member.at, member.value)),
                    _ => keywords.push(*member),
                }
            }
            properties.push(Member::new(name, argument.at, self.parser.object(&keywords).at(argument.at)));
            if is_required {
                required.push(Kind::String(name).at(argument.at));
            }
        }
        let mut members = vec![
            Member::made("type", Kind::String("object").at(list.at)),
            Member::made("properties", self.parser.object(&properties).at(list.at)),
        ];
        if !required.is_empty() {
            members.push(Member::made("required", Kind::array(arena, &required).at(list.at)));
        }
        self.distinct(Kind::object(arena, &members).at(list.at), None)
    }
}

/// Why a value cannot be read as a tool's schema.
pub(super) fn fault_of(schema: Json<'_>) -> Option<&'static str> {
    let is_miscased = |member: &Member| is_same_key("properties", member.key) && member.value.is_object();
    if !schema.is_object() && !schema.is_true() {
        Some("its schema is not an object")
    } else if !schema.has(Keyword::Properties) && schema.members().iter().any(is_miscased) {
        Some("its schema's keywords are in another letter case than JSON Schema's, as in `Properties`")
    } else {
        None
    }
}
