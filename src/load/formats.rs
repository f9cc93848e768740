//! Works out how a text is written, and reads the values in it.

use super::envelope::{Keys, LISTS, SCHEMAS};
use super::reader::{Failure, Piece, Reader};
use super::{Format, LoadErrorKind, config, embedded, finder, jsonc, literal, yaml};
use crate::json::{Json, ParseError, Syntax};

/// Keys that begin a line of YAML with tools or a schema in it.
const BLOCK_KEYS: Keys = Keys(&["name", "type", "properties", "openapi", "swagger"]);

type Read<'a> = Result<(Format, Vec<Piece<'a>>), Failure>;

/// The top-level values of the reader's text.
pub(super) fn pieces<'a>(reader: &mut Reader<'a>) -> Read<'a> {
    let text = reader.text;
    let start = text.trim_start();
    if start.is_empty() {
        return Err(LoadErrorKind::Empty.into());
    }
    let code = if start.starts_with('/') { literal::after_comments(start) } else { start };
    let read = if begins_as_json(code) { bracketed(reader) } else { unbracketed(reader) };
    read.map_err(|failure| match text.find('\0') {
        Some(offset) if !failure.is_limit() => Failure::at(offset, LoadErrorKind::NotText),
        _ => failure.with_likely_cause(text),
    })
}

/// Whether `text` begins as JSON does, and not as `[INFO]` or `{placeholder}` do.
pub(super) fn begins_as_json(text: &str) -> bool {
    let inside = text.get(1..).unwrap_or_default().trim_start();
    match text.as_bytes().first() {
        Some(b'{') => inside.is_empty() || inside.starts_with(['"', '\'', '}', '/']),
        Some(b'[') => {
            inside.is_empty() || inside.starts_with(['"', '\'', '{', '[', ']', '/']) || inside.starts_with("null")
        }
        Some(b'"') => text[1..].starts_with("{\\") || text[1..].starts_with("[{\\"),
        _ => false,
    }
}

fn bracketed<'a>(reader: &mut Reader<'a>) -> Read<'a> {
    let text = reader.text;
    let mut failure = match json_values(reader, text) {
        Ok(pieces) => return Ok((Format::Json, pieces)),
        Err(error) if error.cause == Syntax::TooDeep => return Err(Failure::new("JSON", error)),
        Err(error) => Failure::new("JSON", error),
    };
    if let Some(plain) = jsonc::without_extras(text) {
        match json_values(reader, reader.parser.arena.alloc_str(&plain)) {
            Ok(pieces) => return Ok((Format::JsonWithComments, pieces)),
            Err(error) => failure = Failure::new("JSON", error),
        }
    }
    reader.parser.repeated.clear();
    let (value, end) = match reader.value_at(text.len() - text.trim_start().len()) {
        Ok(read) => read,
        Err(other) if other.offset > failure.offset => return Err(other),
        Err(_) => return Err(failure),
    };
    let rest = text[end..].trim_start();
    if rest.is_empty() {
        return Ok((Format::Python, vec![Piece::whole(value)]));
    }
    // What follows a whole value must not look like the rest of it.
    if rest.starts_with([',', '}', ']', '"', '\'', ':']) {
        return Err(failure);
    }
    reader.parser.repeated.clear();
    Ok((Format::Embedded, embedded::pieces(reader)?))
}

fn json_values<'a>(reader: &mut Reader<'a>, text: &'a str) -> Result<Vec<Piece<'a>>, ParseError> {
    reader.parser.repeated.clear();
    let mut pieces = Vec::new();
    let mut offset = 0;
    while !text[offset..].trim_start().is_empty() {
        let (value, end) = reader.parser.value_at(text, offset)?;
        if !pieces.is_empty() && !value.is_object() && !value.is_array() {
            let cause = Syntax::Invalid("text after the value".into());
            return Err(ParseError { offset: value.at.offset(), cause });
        }
        pieces.push(Piece::whole(value));
        offset = end;
    }
    Ok(pieces)
}

/// YAML, or values inside other text. Much text is both: `Request: {'a': None}` is valid YAML, but would be misread.
fn unbracketed<'a>(reader: &mut Reader<'a>) -> Read<'a> {
    let text = reader.text;
    let is_fenced = text.lines().any(|line| line.starts_with("```"));
    let as_yaml = if is_fenced { Ok(Vec::new()) } else { yaml::pieces(reader, 0..text.len()) };
    let repeated_in_yaml = std::mem::take(&mut reader.parser.repeated);
    let is_yaml = match &as_yaml {
        Ok(documents) if any_recognised(documents) => has_block_key(text, BLOCK_KEYS),
        Ok(documents) => repeated_in_yaml.is_empty() && documents.iter().any(|piece| quotes_tools(piece.value)),
        Err(_) => text.lines().any(begins_yaml_tool) || (has_block_key(text, BLOCK_KEYS) && has_block_key(text, LISTS)),
    };
    if !is_yaml && let Some(pieces) = embedded_unless_yaml(reader, &as_yaml)? {
        return Ok((Format::Embedded, pieces));
    }
    reader.parser.repeated = repeated_in_yaml;
    Ok((Format::Yaml, as_yaml?))
}

/// The values inside the text, or `None` where reading it as YAML gave the better answer, or the better error.
fn embedded_unless_yaml<'a>(
    reader: &mut Reader<'a>,
    as_yaml: &Result<Vec<Piece<'a>>, Failure>,
) -> Result<Option<Vec<Piece<'a>>>, Failure> {
    let text = reader.text;
    let has_tool_keys = || [LISTS, SCHEMAS, BLOCK_KEYS].into_iter().any(|keys| has_block_key(text, keys));
    let yaml_has_tools = as_yaml.as_deref().is_ok_and(any_recognised);
    let pieces = match embedded::pieces(reader) {
        Ok(pieces) => pieces,
        Err(failure) => {
            let is_cut_short = matches!(failure.clone().with_likely_cause(text).kind, LoadErrorKind::CutShort { .. });
            let is_flow_yaml = yaml_has_tools && (has_tool_keys() || has_unquoted_name(text));
            let has_block_tool = has_block_key(text, SCHEMAS) && has_block_key(text, BLOCK_KEYS);
            let is_broken_yaml = as_yaml.is_err() && (has_block_tool || text.lines().next() == Some("---"));
            return if (is_flow_yaml || is_broken_yaml) && !is_cut_short { Ok(None) } else { Err(failure) };
        }
    };
    if any_recognised(&pieces) {
        return Ok(Some(pieces));
    }
    let quotes_tools = pieces.iter().any(|piece| piece.value.as_str().is_some_and(embedded::may_hold_tools));
    match as_yaml {
        Ok(_) if yaml_has_tools => Ok(None),
        _ if quotes_tools => Ok(Some(pieces)),
        Err(_) if !reader.made_by_code.is_empty() && !has_block_key(text, LISTS) => Ok(Some(pieces)),
        Err(failure) if failure.is_limit() || has_tool_keys() => Ok(None),
        _ if !pieces.is_empty() || !reader.made_by_code.is_empty() => Ok(Some(pieces)),
        Ok(documents) if documents.iter().any(|piece| piece.value.as_str().is_none()) => Ok(None),
        _ => Err(Failure::at(text.len() - text.trim_start().len(), LoadErrorKind::UnknownFormat)),
    }
}

/// Whether a line begins an entry of a list of tools in block YAML.
fn begins_yaml_tool(line: &str) -> bool {
    ["- name:", "- type: function"].iter().any(|start| line.trim_start().starts_with(start))
}

/// Whether one of these keys begins a line outside all brackets, as those of block YAML do.
pub(super) fn has_block_key(text: &str, keys: Keys) -> bool {
    let mut depth = 0_usize;
    for line in text.lines() {
        let key = line.trim_start_matches([' ', '-']).split_once(':');
        if depth == 0 && key.is_some_and(|(key, _)| keys.has(key)) {
            return true;
        }
        depth = (depth + line.matches(['{', '[']).count()).saturating_sub(line.matches(['}', ']']).count());
    }
    false
}

/// Whether text has a `name` as YAML's flow style writes it, and JSON or Python never do.
fn has_unquoted_name(text: &str) -> bool {
    text.match_indices("name:").any(|(at, _)| text[..at].ends_with(['{', ',', ' ']))
}

/// Whether a nested document has tools in a string, as a recorded HTTP exchange does. The lines of a log are not nested.
fn quotes_tools(document: Json<'_>) -> bool {
    let mut found = false;
    for child in document.members().iter().map(|member| member.value).chain(document.items().iter().copied()) {
        child.each_member(&mut |member| found |= member.value.as_str().is_some_and(embedded::may_hold_tools));
    }
    found
}

pub(super) fn is_open_api(value: Json<'_>) -> bool {
    let has = |key| value.get(key).is_some();
    (has("openapi") || has("swagger")) && (has("paths") || has("info"))
}

/// Whether any of these is something that the loader has an answer for.
fn any_recognised(pieces: &[Piece<'_>]) -> bool {
    let is_recognised = |value| is_open_api(value) || finder::is_recognised(value) || config::names_a_server(value);
    pieces.iter().any(|piece| is_recognised(piece.value))
}
