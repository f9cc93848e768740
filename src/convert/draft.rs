//! A declaration in the making: the name, description and fields around a lowered schema.

use bumpalo::Bump;

use super::names::NewName;
use super::notes::Notes;
use crate::json::{Json, Kind, Member, Origin};
use crate::load::{Definition, ToolKind};
use crate::schema::Limits;
use crate::target::{Caution, Dialect, Entry, Profile};

pub(crate) struct Draft<'a> {
    pub arena: &'a Bump,
    pub tool: &'a Definition<'a>,
    pub new_name: Option<&'a NewName>,
    pub profile: &'a Profile,
    pub dialect: &'a Dialect,
    pub caution: Caution,
    pub limits: Limits,
    pub notes: Notes<'a>,
    pub description: Option<&'a str>,
    /// What lowering took off the schema's root, for the tool's own description.
    pub root_description: Option<&'a str>,
    pub schema: Option<Json<'a>>,
    /// The tool's own fields that are sent.
    pub fields: bumpalo::collections::Vec<'a, Member<'a>>,
    /// The argument that holds the tool's whole input.
    pub wrapper: Option<&'a str>,
    pub is_strict: bool,
}

impl<'a> Draft<'a> {
    pub fn name(&self) -> &'a str {
        self.new_name.map_or(self.tool.name, |new| &new.name)
    }

    /// Whether it is sent as a tool that takes free text.
    pub fn stays_custom(&self) -> bool {
        self.tool.kind == ToolKind::Custom && self.profile.wire.native_tools
    }

    pub fn description_at(&self) -> Origin {
        self.tool.description.map_or(self.tool.name_at, |member| member.at)
    }

    pub fn add_paragraph(&mut self, paragraph: &str) {
        let text = match self.description {
            None | Some("") => paragraph.to_owned(),
            Some(before) => format!("{before}\n\n{paragraph}"),
        };
        self.description = Some(self.arena.alloc_str(&text));
    }

    /// The element of the wire list.
    pub fn entry(&self) -> Json<'a> {
        let placed = |text, is_written, at: Origin| Kind::String(text).at(if is_written { at } else { at.made() });
        let written = self.tool.description.and_then(|member| member.value.as_str());
        let at = self.description_at();
        let description = self.description.map(|text| {
            let is_written = written.is_some_and(|written| std::ptr::eq(written, text));
            Member::new("description", at, placed(text, is_written, at))
        });
        let entry = Entry {
            at: self.tool.name_at,
            is_custom: self.stays_custom(),
            name: placed(self.name(), self.new_name.is_none(), self.tool.name_at),
            description,
            schema: self.schema,
            fields: &self.fields,
        };
        self.profile.wire.entry(self.arena, &entry)
    }
}
