//! Works out how a text is written, and reads the values in it.

use bumpalo::Bump;

use super::{Format, LoadErrorKind, jsonc, python, shapes, yaml};
use crate::json::{Json, Member, Origin, ParseError, Parser, Syntax};

/// Keys that only tool definitions have. Broken text that holds one is an error, never skipped.
const TELLTALES: [&str; 6] =
    ["inputSchema", "input_schema", "parameters", "tools", "functionDeclarations", "properties"];

pub(super) struct Failure {
    pub offset: Option<usize>,
    pub kind: LoadErrorKind,
}

impl Failure {
    pub fn new(language: &'static str, error: ParseError) -> Self {
        let kind = match error.cause {
            Syntax::CutOff => LoadErrorKind::CutOff,
            Syntax::TooDeep => LoadErrorKind::TooDeep,
            Syntax::TooManyAliases => LoadErrorKind::TooManyAliases,
            Syntax::Invalid(cause) => LoadErrorKind::Syntax { language, cause },
        };
        Self { offset: Some(error.offset), kind }
    }

    /// Names a cause that the parser's words would hide.
    fn with_likely_cause(mut self, text: &str) -> Self {
        let (Some(offset), LoadErrorKind::Syntax { cause, .. }) = (self.offset, &mut self.kind) else { return self };
        let (before, rest) = text.split_at(text.floor_char_boundary(offset));
        let mut near = before.rsplit('\n').take(2);
        if ["NaN", "Infinity", "-Infinity"].iter().any(|word| rest.starts_with(word)) {
            *cause = "it has no NaN or Infinity; write a number, or leave the keyword out".into();
        } else if rest.starts_with(['“', '”', '‘', '’']) {
            *cause = "this is a curly quote; write a straight one".into();
        } else if rest.starts_with('\u{a0}') || near.any(|line| line.contains(":\u{a0}")) {
            *cause += "; a no-break space stands here or just before";
        }
        self
    }

    fn is_limit(&self) -> bool {
        matches!(self.kind, LoadErrorKind::TooDeep | LoadErrorKind::TooManyAliases)
    }
}

impl From<LoadErrorKind> for Failure {
    fn from(kind: LoadErrorKind) -> Self {
        Self { offset: None, kind }
    }
}

/// Reads one source. Nodes that have no text of their own get origins past its end.
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub parser: Parser<'a>,
    /// The offset in the text that each such origin points at.
    pub stand_ins: Vec<u32>,
    /// Lists in the deprecated `functions` of a request that has `tools` too.
    pub superseded: Vec<Member<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(arena: &'a Bump, text: &'a str) -> Self {
        Self { text, parser: Parser::new(arena), stand_ins: Vec::new(), superseded: Vec::new() }
    }

    /// A copy of `value` whose nodes all have distinct origins, and point at `place` or else where they did.
    pub fn distinct(&mut self, value: Json<'a>, place: Option<Origin>) -> Json<'a> {
        let first = self.text.len() + 1;
        value.placed(self.parser.arena, &mut |at| {
            let offset = place.unwrap_or(at).offset();
            let offset = offset.checked_sub(first).map_or(Some(offset as u32), |id| self.stand_ins.get(id).copied());
            self.stand_ins.push(offset.unwrap_or(0));
            Origin::new(first + self.stand_ins.len() - 1)
        })
    }

    /// The JSON that a string holds, as logs and some clients write it.
    pub fn unquoted(&mut self, string: Json<'a>) -> Option<Json<'a>> {
        let inner = string.as_str().filter(|text| text.trim_start().starts_with(['{', '[', '"']))?;
        let value = Parser::new(self.parser.arena).document(inner).ok()?;
        Some(self.distinct(value, Some(string.at)))
    }

    pub fn values(&mut self) -> Result<(Format, Vec<Json<'a>>), Failure> {
        let text = self.text;
        let start = text.trim_start();
        if start.is_empty() {
            return Err(LoadErrorKind::Empty.into());
        }
        let read = if starts_value(start) || start.starts_with("//") || start.starts_with("/*") {
            self.bracketed()
        } else {
            self.unbracketed()
        };
        read.map_err(|failure| match text.find('\0') {
            Some(offset) if !failure.is_limit() => Failure { offset: Some(offset), kind: LoadErrorKind::NotText },
            _ => failure.with_likely_cause(text),
        })
    }

    fn bracketed(&mut self) -> Result<(Format, Vec<Json<'a>>), Failure> {
        let mut failure = match self.json_values(self.text, 0) {
            Ok(values) => return Ok((Format::Json, values)),
            Err(error) if error.cause == Syntax::TooDeep => return Err(Failure::new("JSON", error)),
            Err(error) => Failure::new("JSON", error),
        };
        self.parser.repeated.clear();
        if let Some(plain) = jsonc::without_extras(self.text) {
            match self.json_values(self.parser.arena.alloc_str(&plain), 0) {
                Ok(values) => return Ok((Format::JsonWithComments, values)),
                Err(error) => failure = Failure::new("JSON", error),
            }
            self.parser.repeated.clear();
        }
        let start = self.text.len() - self.text.trim_start().len();
        match self.value_at(start) {
            // What follows a whole value must not look like the rest of it.
            Ok((_, end)) if !self.text[end..].trim_start().starts_with([',', '}', ']', '"', '\'', ':']) => {
                let format = if self.text[end..].trim().is_empty() { Format::Python } else { Format::Embedded };
                self.parser.repeated.clear();
                Ok((format, self.embedded()?))
            }
            Err(other) if other.offset > failure.offset => Err(other),
            _ => Err(failure),
        }
    }

    fn unbracketed(&mut self) -> Result<(Format, Vec<Json<'a>>), Failure> {
        let text = self.text;
        let has_key = |keys: &[&str]| {
            let key = |line: &'a str| line.trim_start_matches([' ', '-']).split_once(':').map_or("", |(key, _)| key);
            text.lines().any(|line| keys.contains(&key(line)))
        };
        // `Request: {'a': None}` is valid YAML too, but would be misread as that.
        let is_block_yaml = has_key(&["name", "type", "properties", "openapi", "swagger"]);
        if !is_block_yaml {
            match self.embedded() {
                Ok(values) if values.iter().any(|value| shapes::is_recognised(*value)) => {
                    return Ok((Format::Embedded, values));
                }
                Err(failure) if !has_key(&TELLTALES) => return Err(failure),
                _ => self.parser.repeated.clear(),
            }
        }
        let fenced = text.lines().any(|line| line.starts_with("```"));
        let mut well_formed = None;
        if !fenced {
            match self.yaml(0, text.len()) {
                Ok(values) if values.iter().any(|value| shapes::is_recognised(*value)) => {
                    return Ok((Format::Yaml, values));
                }
                Ok(values) => well_formed = Some(values).filter(|values| values.iter().all(|v| v.as_str().is_none())),
                Err(failure) if failure.is_limit() || is_block_yaml || has_key(&TELLTALES) => return Err(failure),
                Err(_) => {}
            }
        }
        self.parser.repeated.clear();
        match (self.embedded()?, well_formed) {
            (values, _) if !values.is_empty() => Ok((Format::Embedded, values)),
            (_, Some(values)) => Ok((Format::Yaml, values)),
            _ => {
                Err(Failure { offset: Some(text.len() - text.trim_start().len()), kind: LoadErrorKind::UnknownFormat })
            }
        }
    }

    fn json_values(&mut self, text: &'a str, mut offset: usize) -> Result<Vec<Json<'a>>, ParseError> {
        let mut values = Vec::new();
        while !text[offset..].trim_start().is_empty() {
            let (value, end) = self.parser.value_at(text, offset)?;
            if !values.is_empty() && !value.is_object() && !value.is_array() {
                return Err(ParseError {
                    offset: value.at.offset(),
                    cause: Syntax::Invalid("text after the value".into()),
                });
            }
            values.push(value);
            offset = end;
        }
        Ok(values)
    }

    fn yaml(&mut self, start: usize, end: usize) -> Result<Vec<Json<'a>>, Failure> {
        let values =
            yaml::documents(&mut self.parser, &self.text[start..end], start).map_err(|e| Failure::new("YAML", e))?;
        Ok(values.into_iter().map(|value| self.distinct(value, None)).collect())
    }

    /// One JSON or Python value. Of two errors, the later one names the language that was meant.
    fn value_at(&mut self, start: usize) -> Result<(Json<'a>, usize), Failure> {
        self.parser.value_at(self.text, start).or_else(|json| {
            python::value_at(&mut self.parser, self.text, start).map_err(|python| {
                if python.offset > json.offset + 1 {
                    Failure::new("Python", python)
                } else {
                    Failure::new("JSON", json)
                }
            })
        })
    }

    /// The values inside a log, a chat message or an event stream. Each byte is read a bounded number of times.
    fn embedded(&mut self) -> Result<Vec<Json<'a>>, Failure> {
        let text = self.text;
        let (mut values, mut offset) = (Vec::new(), 0);
        while let Some(start) = text[offset..].find(['{', '[', '"', '`']).map(|found| offset + found) {
            let rest = &text[start..];
            offset = start + 1;
            if let Some(fence) = ["```yaml", "```yml"].iter().find(|fence| rest.starts_with(**fence)) {
                let body = start + fence.len();
                offset = text[body..].find("\n```").map_or(text.len(), |length| body + length);
                values.extend(self.yaml(body, offset)?);
            } else if starts_value(rest) {
                match self.value_at(start) {
                    Ok((value, end)) => {
                        values.push(value);
                        offset = end;
                    }
                    Err(failure) => {
                        let end = text.floor_char_boundary(failure.offset.unwrap_or(start)).max(offset);
                        let begins_line = text[..start].ends_with('\n') || start == 0;
                        let telltale = TELLTALES.iter().any(|key| text[start..end].contains(key));
                        if failure.is_limit() || telltale || (begins_line && rest.starts_with("{\"name\"")) {
                            return Err(failure);
                        }
                        offset = end;
                    }
                }
            }
        }
        Ok(values)
    }
}

/// Whether `text` begins as data does, and not as `[INFO]` or `{placeholder}` do.
fn starts_value(text: &str) -> bool {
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
