//! The tools that were loaded, each of which remembers its source.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;
use self_cell::{MutBorrow, self_cell};
use serde_json::Value;

use super::formats::{Failure, Reader};
use super::{Definition, Format, LoadError, LoadErrorKind, Position, Source, config, shapes};
use crate::json::{Json, Kind, Member, Origin, Parser};

struct Storage {
    source: Source,
    arena: MutBorrow<Bump>,
    /// The tool that this is an edit of.
    base: Option<Tool>,
}

struct Contents<'a> {
    format: Format,
    definitions: Vec<Definition<'a>>,
    stand_ins: Vec<u32>,
    /// What was not read, and why.
    passed_over: Vec<(Member<'a>, &'static str)>,
}

self_cell!(
    struct Document {
        owner: Storage,
        #[covariant]
        dependent: Contents,
    }
);

impl Document {
    fn read(
        source: Source,
        base: Option<Tool>,
        read: impl for<'a> FnOnce(&'a Storage, &mut Reader<'a>) -> Result<(Format, Vec<Definition<'a>>), Failure>,
    ) -> Result<Arc<Self>, LoadError> {
        let document = Self::try_new(Storage { source, arena: MutBorrow::new(Bump::new()), base }, |storage| {
            let mut reader = Reader::new(storage.arena.borrow_mut(), storage.source.text());
            let (format, definitions) =
                read(storage, &mut reader).map_err(|f| storage.source.error(f.offset, f.kind))?;
            let inside: usize = definitions.iter().map(|definition| definition.repeated_keys.len()).sum();
            let repeated = if reader.parser.repeated.len() > inside { reader.parser.repeated } else { Vec::new() };
            let repeated = repeated.into_iter().map(|key| (key, "is given twice, and only its last value was read"));
            let superseded = reader.superseded.into_iter().map(|list| (list, "was not read, as `tools` replaces it"));
            Ok(Contents {
                format,
                definitions,
                stand_ins: reader.stand_ins,
                passed_over: repeated.chain(superseded).collect(),
            })
        });
        document.map(Arc::new)
    }
}

/// What sort of entry a tool is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// A function with a schema, or with no arguments.
    Function,
    /// A tool that takes free text.
    Custom,
    /// A provider's own tool, such as web search. It has no schema.
    BuiltIn,
    /// An entry that is no tool, with the reason.
    Malformed(&'static str),
}

/// One loaded tool. Cloning is cheap.
#[derive(Clone)]
pub struct Tool {
    document: Arc<Document>,
    index: usize,
}

impl Tool {
    pub(crate) fn definition(&self) -> &Definition<'_> {
        &self.document.borrow_dependent().definitions[self.index]
    }

    /// The name as written.
    pub fn name(&self) -> &str {
        self.definition().name
    }

    /// The namespace that it is a member of.
    pub fn namespace(&self) -> Option<&str> {
        self.definition().namespace_name()
    }

    /// The description as written.
    pub fn description(&self) -> Option<&str> {
        self.definition().description?.value.as_str()
    }

    /// The schema as written.
    pub fn schema(&self) -> Option<Value> {
        self.definition().schema.map(Json::to_value)
    }

    /// What sort of entry it is.
    pub fn kind(&self) -> ToolKind {
        self.definition().kind
    }

    /// The text that it came from.
    pub fn source(&self) -> &Source {
        &self.document.borrow_owner().source
    }

    /// How that text was written.
    pub fn format(&self) -> Format {
        self.document.borrow_dependent().format
    }

    /// Whether both are one and the same loaded tool.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) && self.index == other.index
    }

    pub(crate) fn offset(&self, at: Origin) -> usize {
        let stand_in = at.offset().checked_sub(self.source().text().len() + 1);
        stand_in
            .map_or(at.offset(), |id| self.document.borrow_dependent().stand_ins.get(id).map_or(0, |&at| at as usize))
    }

    pub(crate) fn position(&self, at: Origin) -> Position {
        self.source().position(self.offset(at))
    }

    /// Where a value stands in the source, if it stands there as strict JSON.
    pub(crate) fn span(&self, value: Json<'_>) -> Option<Range<usize>> {
        let (arena, start) = (Bump::new(), value.at.offset());
        Parser::new(&arena).value_at(self.source().text(), start).ok().map(|(_, end)| start..end)
    }

    /// Where the schema stands in the source, if it can be edited there.
    pub fn schema_span(&self) -> Option<Range<usize>> {
        self.span(self.definition().schema?)
            .filter(|_| matches!(self.format(), Format::Json | Format::JsonWithComments))
    }

    /// Whether an edit of the schema can be saved into the file that it came from.
    pub fn is_editable_in_place(&self) -> bool {
        let is_json = matches!(self.format(), Format::Json | Format::JsonWithComments);
        let is_written = self.definition().schema.is_some_and(|schema| schema.at.offset() < self.source().text().len());
        is_json && is_written && self.source().path().is_some() && self.source().utf8_prefix.is_some()
    }

    /// The schema's text to edit, and the number of its first line: the file's own, unless it is minified.
    pub fn schema_text(&self) -> (String, usize) {
        let (text, schema) = (self.source().text(), self.definition().schema);
        match self.schema_span().filter(|span| text[span.clone()].contains('\n') || self.base().is_some()) {
            Some(_) if self.base().is_some() => (text.to_owned(), self.source().lines_before + 1),
            Some(span) => {
                let indent = self.indent_at(span.start);
                let lines: Vec<_> =
                    text[span.clone()].lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
                (lines.join("\n"), self.source().position(span.start).line)
            }
            None => (schema.map_or_else(|| "{}".to_owned(), |schema| format!("{schema:#}")), 1),
        }
    }

    fn indent_at(&self, offset: usize) -> &str {
        let before = &self.source().text()[..offset];
        let line = before.rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The loaded tool that this is an edit of.
    pub fn base(&self) -> Option<&Self> {
        self.document.borrow_owner().base.as_ref()
    }

    /// This tool with the schema in `text`, whose lines are numbered from `first_line`.
    pub fn with_schema(&self, text: &str, first_line: usize) -> Result<Self, LoadError> {
        let mut source = Source::new(self.source().name(), text.to_owned());
        source.lines_before = first_line.saturating_sub(1);
        let document = Document::read(source, Some(self.base().unwrap_or(self).clone()), |storage, reader| {
            let schema = reader.parser.document(reader.text).map_err(|error| Failure::new("JSON", error))?;
            let not_a_schema = || LoadErrorKind::Syntax { language: "JSON Schema", cause: "expected an object".into() };
            let base = storage.base.as_ref().filter(|_| schema.is_object()).ok_or_else(not_a_schema)?;
            Ok((Format::Json, vec![base.definition().with_schema(reader, schema)]))
        })?;
        Ok(Self { document, index: 0 })
    }
}

/// The tools that were loaded, in input order. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Catalog {
    tools: Arc<[Tool]>,
    pub(super) notices: Arc<[String]>,
}

impl Catalog {
    /// Reads the tools in `bytes`. Messages call the input `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, LoadError> {
        Self::from_source(Source::decode(name, bytes)?)
    }

    pub(super) fn from_source(source: Source) -> Result<Self, LoadError> {
        let document = Document::read(source, None, |storage, reader| {
            let in_toml = |failure| match config::servers_in_toml(storage.source.text()) {
                servers if servers.is_empty() => failure,
                servers => Failure::from(LoadErrorKind::Servers(servers)),
            };
            let (format, values) = reader.values().map_err(in_toml)?;
            if values.iter().any(|value| shapes::is_open_api(*value)) {
                return Err(LoadErrorKind::OpenApi.into());
            }
            let stem = storage.source.path().and_then(Path::file_stem).and_then(|stem| stem.to_str());
            let definitions = shapes::tools(reader, &values, stem.unwrap_or("tool"));
            if definitions.is_empty() {
                let servers: Vec<_> = values.into_iter().flat_map(config::servers).collect();
                return Err(if servers.is_empty() {
                    in_toml(LoadErrorKind::NoTools.into())
                } else {
                    LoadErrorKind::Servers(servers).into()
                });
            }
            Ok((format, definitions))
        })?;
        let contents = document.borrow_dependent();
        let tools: Arc<[Tool]> =
            (0..contents.definitions.len()).map(|index| Tool { document: document.clone(), index }).collect();
        let notice = |(member, what): &(Member, &str)| {
            format!("{}:{}: `{}` {what}", tools[0].source().name(), tools[0].position(member.at).line, member.key)
        };
        let notices = contents.passed_over.iter().take(20).map(notice).collect();
        Ok(Self { tools, notices })
    }

    /// The tools.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// What was passed over while loading, for the user to read.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The position of the first tool with this name, which may be given as `namespace.name` or `namespace__name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.tools.iter().position(|tool| tool.is_called(name))
    }

    /// This catalog with one tool exchanged.
    pub fn with_tool(&self, index: usize, tool: &Tool) -> Self {
        let tools = self.tools.iter().enumerate().map(|(at, old)| if at == index { tool } else { old }.clone());
        Self { tools: tools.collect(), notices: self.notices.clone() }
    }

    /// The whole file that `edited` came from, with only the schemas of these edited tools replaced.
    ///
    /// `None` unless they all stand as JSON in one UTF-8 file.
    pub fn file_with_edits(edited: &[Tool]) -> Option<String> {
        let source = edited.first()?.base()?.source();
        let in_file = |tool: &Tool| tool.base().filter(|base| std::ptr::eq(base.source(), source))?.schema_span();
        let mut edits = edited.iter().map(|tool| Some((in_file(tool)?, tool))).collect::<Option<Vec<_>>>()?;
        edits.sort_by_key(|(span, _)| span.start);
        let (text, mut done) = (source.text(), 0);
        let mut file = source.utf8_prefix?.to_owned();
        for (span, tool) in edits {
            file += text.get(done..span.start)?;
            if text[span.clone()].contains('\n') {
                let line_end = if text[span.clone()].contains("\r\n") { "\r\n" } else { "\n" };
                let lines: Vec<_> = tool.source().text().trim().lines().collect();
                file += &lines.join(&format!("{line_end}{}", tool.base()?.indent_at(span.start)));
            } else {
                // One line stays one line, which JSON Lines depends on.
                file += &tool.definition().schema?.to_string();
            }
            done = span.end;
        }
        Some(file + &text[done..])
    }

    /// The catalog as an MCP `tools/list` result, in indented JSON. Entries that MCP cannot say stay as they came.
    pub fn to_mcp(&self) -> String {
        let arena = Bump::new();
        let made = |kind| Kind::made(kind, Origin::default());
        let no_arguments =
            [Member::made("type", made(Kind::String("object"))), Member::made("properties", made(Kind::Object(&[])))];
        let entries: Vec<_> = (self.tools.iter().map(Tool::definition))
            .map(|tool| match tool.kind {
                ToolKind::Function => {
                    let name = [Member::made("name", made(Kind::String(arena.alloc_str(&tool.flat_name()))))];
                    let schema =
                        [Member::made("inputSchema", tool.schema.unwrap_or(made(Kind::object(&arena, &no_arguments))))];
                    made(Kind::object(&arena, &[&name, tool.description.as_slice(), &schema, tool.fields].concat()))
                }
                ToolKind::BuiltIn if tool.entry.get("type").is_none() && tool.entry.members().len() != 1 => {
                    made(Kind::object(&arena, &[Member::made(tool.name, tool.entry)]))
                }
                _ => tool.entry,
            })
            .collect();
        format!("{:#}\n", made(Kind::Object(&[Member::made("tools", made(Kind::Array(&entries)))])))
    }
}

impl Tool {
    /// Whether `name` is this tool's, bare or behind its namespace.
    pub fn is_called(&self, name: &str) -> bool {
        let prefix = name.strip_suffix(self.name());
        let namespace = prefix.and_then(|prefix| prefix.strip_suffix('.').or(prefix.strip_suffix("__")));
        prefix == Some("") || (namespace.is_some() && namespace == self.namespace())
    }
}

impl<'a> Definition<'a> {
    /// The name where there are no namespaces. `functions` is the default namespace, and adds nothing.
    pub fn flat_name(&self) -> std::borrow::Cow<'a, str> {
        match self.namespace_name() {
            None | Some("functions") => self.name.into(),
            Some(namespace) => format!("{namespace}__{}", self.name).into(),
        }
    }
}

impl FromIterator<Catalog> for Catalog {
    fn from_iter<I: IntoIterator<Item = Self>>(catalogs: I) -> Self {
        let catalogs: Vec<_> = catalogs.into_iter().collect();
        Self {
            tools: catalogs.iter().flat_map(|catalog| catalog.tools.iter().cloned()).collect(),
            notices: catalogs.iter().flat_map(|catalog| catalog.notices.iter().cloned()).collect(),
        }
    }
}
