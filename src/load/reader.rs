//! The state of reading one source: its parser, the origins that it made up, and what it passed over.

use bumpalo::Bump;

use super::in_code::MadeTool;
use super::{LoadErrorKind, cut_short, literal, yaml};
use crate::json::{Json, Origin, ParseError, Parser, Syntax};

/// Why a source cannot be read, and at which byte.
#[derive(Clone)]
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
        Self::at(error.offset, kind)
    }

    pub fn at(offset: usize, kind: LoadErrorKind) -> Self {
        Self { offset: Some(offset), kind }
    }

    /// Names a cause that the parser's words would hide.
    pub fn with_likely_cause(mut self, text: &str) -> Self {
        let Some(offset) = self.offset.map(|offset| text.floor_char_boundary(offset)) else { return self };
        if matches!(self.kind, LoadErrorKind::Syntax { .. } | LoadErrorKind::CutOff)
            && let Some(failure) = cut_short::near(text, offset)
        {
            return failure;
        }
        let LoadErrorKind::Syntax { language, cause } = &mut self.kind else { return self };
        let (before, rest) = text.split_at(offset);
        let mut near = before.rsplit('\n').take(2);
        // The parser reads into a name that begins as `true`, `false` or `null` does.
        let before_word = before.trim_end_matches(|c: char| c.is_ascii_lowercase());
        let word = &text[before_word.len()..];
        let expects_value = matches!(cause.as_str(), "expected value" | "expected ident");
        if ["NaN", "Infinity", "-Infinity"].iter().any(|word| rest.starts_with(word)) {
            *cause = "it has no NaN or Infinity; write a number, or leave the keyword out".into();
        } else if rest.starts_with(['“', '”', '‘', '’']) {
            *cause = "this is a curly quote; write a straight one".into();
        } else if rest.starts_with('\u{a0}') || near.any(|line| line.contains(":\u{a0}")) {
            *cause += "; a no-break space stands here or just before";
        } else if *language == "JSON" && expects_value && word.starts_with(char::is_alphabetic) {
            *cause = literal::NOT_A_LITERAL.into();
        }
        self
    }

    pub fn is_limit(&self) -> bool {
        matches!(self.kind, LoadErrorKind::TooDeep | LoadErrorKind::TooManyAliases)
    }
}

impl From<LoadErrorKind> for Failure {
    fn from(kind: LoadErrorKind) -> Self {
        Self { offset: None, kind }
    }
}

/// One top-level value of a source.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub value: Json<'a>,
    /// Whether it is a whole document or fenced block. Only there is a bare schema a tool.
    pub is_whole: bool,
}

impl<'a> Piece<'a> {
    pub fn whole(value: Json<'a>) -> Self {
        Self { value, is_whole: true }
    }
}

/// A part of the input that the user must be told about.
#[derive(Clone, Copy)]
pub(super) struct PassedOver<'a> {
    /// Empty where it stood under no key.
    pub key: &'a str,
    pub at: Origin,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Reason {
    #[strum(to_string = "is given twice, and only its last value was read")]
    Repeated,
    #[strum(to_string = "was not read, as `tools` replaces it")]
    Superseded,
    #[strum(to_string = "holds a schema that is no tool's, and was not read")]
    Schema,
    #[strum(to_string = "has masked settings; fill them in before it is sent")]
    Masked,
    #[strum(to_string = "says that the server has more tools than this input holds; list it directly to get them all")]
    NextPage,
    #[strum(to_string = "is code that may make a tool, and was not read; list the running server to get it")]
    MadeByCode,
}

/// Reads one source. Nodes that have no text of their own get origins past its end.
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub parser: Parser<'a>,
    /// The offset in the text that each such origin points at.
    pub stand_ins: Vec<u32>,
    pub passed_over: Vec<PassedOver<'a>>,
    /// The cursor of the last page that was met, if it has one.
    pub next_page: Option<PassedOver<'a>>,
    pub made_by_code: Vec<MadeTool<'a>>,
    /// What YAML's aliases have added. One limit covers all the blocks of a source.
    pub aliased: yaml::Weight,
}

impl<'a> Reader<'a> {
    pub fn new(arena: &'a Bump, text: &'a str) -> Self {
        Self {
            text,
            parser: Parser::new(arena),
            stand_ins: Vec::new(),
            passed_over: Vec::new(),
            next_page: None,
            made_by_code: Vec::new(),
            aliased: yaml::Weight::default(),
        }
    }

    pub fn offset(&self, at: Origin) -> usize {
        offset_of(at, self.text, &self.stand_ins)
    }

    /// A copy of `value` whose nodes all have distinct origins, and point at `place` or else where they did.
    pub fn distinct(&mut self, value: Json<'a>, place: Option<Origin>) -> Json<'a> {
        value.placed(self.parser.arena, &mut |at| {
            self.stand_ins.push(self.offset(place.unwrap_or(at)) as u32);
            Origin::new(self.text.len() + self.stand_ins.len())
        })
    }

    /// The JSON that a string holds, as some clients write a schema.
    pub fn unquoted(&mut self, string: Json<'a>) -> Option<Json<'a>> {
        let inner = string.as_str().filter(|text| text.trim_start().starts_with(['{', '[', '"']))?;
        let value = Parser::new(self.parser.arena).document(inner).ok()?;
        Some(self.distinct(value, Some(string.at)))
    }

    /// One JSON value or literal, and the offset after it. Of two errors, the later names the language that was meant.
    pub fn value_at(&mut self, start: usize) -> Result<(Json<'a>, usize), Failure> {
        let repeated_before = self.parser.repeated.len();
        let json = match self.parser.value_at(self.text, start) {
            Ok(read) => return Ok(read),
            Err(error) => error,
        };
        self.parser.repeated.truncate(repeated_before);
        let literal = match literal::value_at(&mut self.parser, self.text, start) {
            Ok(read) => return Ok(read),
            Err(error) => error,
        };
        self.parser.repeated.truncate(repeated_before);
        if literal.offset > json.offset + 1 {
            Err(Failure::new(literal::LANGUAGE, literal))
        } else {
            Err(Failure::new("JSON", json))
        }
    }
}

/// The byte of `text` that an origin points at.
pub(super) fn offset_of(at: Origin, text: &str, stand_ins: &[u32]) -> usize {
    match at.offset().checked_sub(text.len() + 1) {
        Some(stand_in) => stand_ins.get(stand_in).map_or(0, |&offset| offset as usize),
        None => at.offset(),
    }
}
