//! Printed Python values: what `print` and `pprint` write for dicts, lists, tuples and scalars.
//!
//! JSON's `true`, `false`, `null` and comments pass too, as people mix them in when they edit a paste.

use crate::json::{Decimal, Json, Kind, MAX_DEPTH, Member, Origin, ParseError, Parser, Syntax};

pub(super) fn value_at<'a>(
    parser: &mut Parser<'a>,
    text: &'a str,
    start: usize,
) -> Result<(Json<'a>, usize), ParseError> {
    let mut reader = Reader { parser, text, offset: start };
    let value = reader.value(0)?;
    Ok((value, reader.offset))
}

struct Reader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    text: &'a str,
    offset: usize,
}

impl<'a> Reader<'_, 'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn error(&self, cause: &str) -> ParseError {
        let cause = if self.rest().is_empty() { Syntax::CutOff } else { Syntax::Invalid(cause.to_owned()) };
        ParseError { offset: self.offset, cause }
    }

    fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest().trim_start();
            self.offset = self.text.len() - rest.len();
            if rest.starts_with('#') || rest.starts_with("//") {
                self.offset += rest.find('\n').unwrap_or(rest.len());
            } else if rest.starts_with("/*") {
                self.offset += rest.find("*/").map_or(rest.len(), |end| end + 2);
            } else {
                return rest.chars().next();
            }
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.offset += usize::from(found);
        found
    }

    /// Reads entries up to `close`, and says whether it met a comma.
    fn entries(
        &mut self,
        close: char,
        mut entry: impl FnMut(&mut Self) -> Result<(), ParseError>,
    ) -> Result<bool, ParseError> {
        self.offset += 1;
        let mut comma = false;
        while !self.eat(close) {
            entry(self)?;
            if self.eat(',') {
                comma = true;
            } else if self.peek() != Some(close) {
                return Err(self.error(&format!("expected `,` or `{close}`")));
            }
        }
        Ok(comma)
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, ParseError> {
        let first = self.peek();
        let at = Origin::new(self.offset);
        let kind = match first {
            Some('{' | '[' | '(') if depth == MAX_DEPTH => {
                return Err(ParseError { offset: self.offset, cause: Syntax::TooDeep });
            }
            Some('{') => {
                let mut members = Vec::new();
                self.entries('}', |reader| {
                    let key = reader.value(depth + 1)?;
                    let (Kind::String(name) | Kind::Number(name), true) = (key.kind, reader.eat(':')) else {
                        return Err(reader.error("expected a quoted key and `:`"));
                    };
                    members.push(Member::new(name, key.at, reader.value(depth + 1)?));
                    Ok(())
                })?;
                self.parser.object(&members)
            }
            Some(open @ ('[' | '(')) => {
                let mut items = Vec::new();
                let close = if open == '[' { ']' } else { ')' };
                let comma = self.entries(close, |reader| reader.value(depth + 1).map(|item| items.push(item)))?;
                match items[..] {
                    [inner] if open == '(' && !comma => return Ok(inner),
                    _ => Kind::array(self.parser.arena, &items),
                }
            }
            Some('\'' | '"') => {
                let mut text = String::new();
                self.string(&mut text)?;
                // `pprint` wraps a long string as literals on lines of their own.
                while self.rest().trim_start_matches([' ', '\r']).starts_with('\n') && self.continues_string() {
                    self.string(&mut text)?;
                }
                Kind::String(self.parser.arena.alloc_str(&text))
            }
            _ => self.word()?,
        };
        Ok(kind.at(at))
    }

    /// Two double-quoted strings in a row are more likely JSON that lacks a comma.
    fn continues_string(&mut self) -> bool {
        let (end, before) = (self.offset, &self.text[..self.offset]);
        let wrapped = before[..end - 1].ends_with(' ') || before[..end - 1].ends_with("\\n");
        let continues = self.peek().is_some_and(|quote| quote == '\'' || (quote == '"' && wrapped));
        if !continues {
            self.offset = end;
        }
        continues
    }

    fn word(&mut self) -> Result<Kind<'a>, ParseError> {
        let rest = self.rest();
        let word = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c)).unwrap_or(rest.len())];
        let kind = match word {
            "None" | "null" => Kind::Null,
            "True" | "true" => Kind::Bool(true),
            "False" | "false" => Kind::Bool(false),
            _ if Decimal::parse(word).is_some() => Kind::Number(word),
            _ => return Err(self.error("expected a literal value; print objects with json.dumps or model_dump_json")),
        };
        self.offset += word.len();
        Ok(kind)
    }

    fn next(&mut self) -> Result<char, ParseError> {
        let c = self.rest().chars().next().ok_or_else(|| self.error(""))?;
        self.offset += c.len_utf8();
        Ok(c)
    }

    fn string(&mut self, text: &mut String) -> Result<(), ParseError> {
        let quote = self.next()?;
        loop {
            match self.next()? {
                c if c == quote => return Ok(()),
                '\n' => {
                    return Err(ParseError {
                        offset: self.offset - 1,
                        cause: Syntax::Invalid("a line ends inside a string".into()),
                    });
                }
                '\\' => text.push(self.escaped()?),
                c => text.push(c),
            }
        }
    }

    fn escaped(&mut self) -> Result<char, ParseError> {
        let width = match self.next()? {
            'n' => return Ok('\n'),
            'r' => return Ok('\r'),
            't' => return Ok('\t'),
            c @ ('\\' | '\'' | '"' | '/') => return Ok(c),
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => return Err(self.error("invalid escape")),
        };
        let code = self.rest().get(..width).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let c = code.and_then(char::from_u32).ok_or_else(|| self.error("invalid escape"))?;
        self.offset += width;
        Ok(c)
    }
}
