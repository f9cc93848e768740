//! Literals of Python and JavaScript, as source code has them and as `print`, `pprint` and `console.log` write them.
//!
//! One grammar covers both and JSON too, as people mix them when they edit a paste. Nothing is evaluated: a variable
//! or a call to a function is an error. A class with keyword arguments, as in `Tool(name='a')`, is an object.

use bumpalo::Bump;

use crate::json::{Decimal, Json, Kind, MAX_DEPTH, Member, Origin, ParseError, Parser, Syntax};

pub(super) const LANGUAGE: &str = "as a Python or JavaScript literal";
pub(super) const NOT_A_LITERAL: &str =
    "only the running program knows this value; have it print its tools with json.dumps or JSON.stringify";
const QUOTES: [char; 3] = ['\'', '"', '`'];

type Parsed<T> = Result<T, ParseError>;

/// The value that starts at `start`, and the offset after it.
pub(super) fn value_at<'a>(parser: &mut Parser<'a>, text: &'a str, start: usize) -> Parsed<(Json<'a>, usize)> {
    let mut reader = Reader { parser, cursor: Cursor::new(text, start) };
    let value = reader.value(0)?;
    Ok((value, reader.cursor.offset))
}

/// The object whose fields start at `start`, as in `name='a' strict=True`, and the offset after it.
pub(super) fn fields_at<'a>(parser: &mut Parser<'a>, text: &'a str, start: usize) -> Parsed<(Json<'a>, usize)> {
    let mut reader = Reader { parser, cursor: Cursor::new(text, start) };
    let mut members = Vec::new();
    while begins_keyword_argument(reader.cursor.rest().trim_start_matches(' ')) {
        members.push(reader.keyword_argument(1)?);
    }
    members.retain(is_set);
    Ok((reader.parser.object(&members).at(Origin::new(start)), reader.cursor.offset))
}

/// What a string holds from `start` up to its closing `quote`, and the offset after that.
pub(super) fn rest_of_string<'a>(arena: &'a Bump, text: &str, start: usize, quote: char) -> Parsed<(&'a str, usize)> {
    let mut cursor = Cursor { is_in_shell_quotes: false, ..Cursor::new(text, start) };
    let mut content = String::new();
    cursor.string_until(quote.encode_utf8(&mut [0; 4]), &mut content)?;
    // Python prints each byte of a character by itself.
    if text[..start].ends_with("b'")
        && let Ok(bytes) = content.chars().map(u8::try_from).collect()
        && let Ok(decoded) = String::from_utf8(bytes)
    {
        content = decoded;
    }
    Ok((arena.alloc_str(&content), cursor.offset))
}

/// `text` from its first character that is neither white space nor a comment.
pub(super) fn after_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    loop {
        let closing = if rest.starts_with('#') || rest.starts_with("//") {
            "\n"
        } else if rest.starts_with("/*") {
            "*/"
        } else {
            return rest;
        };
        rest = rest.split_once(closing).map_or("", |(_, after)| after.trim_start());
    }
}

/// Whether `text` begins as `Tool(name=…)` or `types.Tool(name=…)` do.
pub(super) fn begins_object_call(text: &str) -> bool {
    let name = first_word(text);
    let arguments = text[name.len()..].strip_prefix('(');
    is_class(name) && arguments.is_some_and(|inside| begins_keyword_argument(inside.trim_start()))
}

fn is_class(name: &str) -> bool {
    name == "dict" || name.rsplit('.').next().is_some_and(|last| last.starts_with(|c: char| c.is_ascii_uppercase()))
}

fn begins_keyword_argument(text: &str) -> bool {
    let name = first_word(text);
    let after = text[name.len()..].trim_start_matches(' ');
    !name.is_empty() && after.starts_with('=') && !after.starts_with("==")
}

/// The name or number that `text` begins with.
fn first_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && !"_$+-.".contains(c)).unwrap_or(text.len())]
}

/// A place in the text, and the reading of everything that does not nest.
#[derive(Clone)]
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    /// Whether the value stands in a shell's single quotes, where an apostrophe is written `'\''`.
    is_in_shell_quotes: bool,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset, is_in_shell_quotes: text[..offset].ends_with('\'') }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn error(&self, cause: &str) -> ParseError {
        let cause = if self.rest().is_empty() { Syntax::CutOff } else { Syntax::Invalid(cause.to_owned()) };
        ParseError { offset: self.offset, cause }
    }

    /// Moves to the next token, and gives the text from there.
    fn next_token(&mut self) -> &'a str {
        let rest = after_comments(self.rest());
        self.offset = self.text.len() - rest.len();
        rest
    }

    /// Passes `wanted` if it stands right here.
    fn skip(&mut self, wanted: &str) -> bool {
        let is_here = self.rest().starts_with(wanted);
        if is_here {
            self.offset += wanted.len();
        }
        is_here
    }

    /// Passes `wanted` if it is the next token.
    fn eat(&mut self, wanted: &str) -> bool {
        self.next_token();
        self.skip(wanted)
    }

    fn word(&mut self) -> &'a str {
        let word = first_word(self.next_token());
        self.offset += word.len();
        word
    }

    /// After an entry: passes a comma, and says whether there was one.
    fn comma_before(&mut self, close: &str) -> Parsed<bool> {
        if self.eat(",") {
            Ok(true)
        } else if self.rest().starts_with(close) {
            Ok(false)
        } else {
            Err(self.error(&format!("expected `,` or `{close}`")))
        }
    }

    /// One string, with those that are joined to it.
    fn joined_strings(&mut self) -> Parsed<String> {
        let mut content = String::new();
        loop {
            let quote = ["'''", "\"\"\"", "'", "\"", "`"].into_iter().find(|quote| self.skip(quote));
            let quote = quote.ok_or_else(|| self.error(NOT_A_LITERAL))?;
            self.string_until(quote, &mut content)?;
            let next = self.rest().trim_start();
            let ends_line = self.rest().trim_start_matches([' ', '\r']).starts_with('\n');
            // Node joins the lines of a long string with `+`, and `pprint` puts them on lines of their own.
            // Two double-quoted strings in a row are more likely JSON that lacks a comma.
            let is_wrapped = next.starts_with('\'') || (next.starts_with('"') && content.ends_with([' ', '\n']));
            if !(next.starts_with('+') || (ends_line && is_wrapped)) {
                return Ok(content);
            }
            self.eat("+");
            self.next_token();
        }
    }

    /// The string that follows here with nothing between, unless it is the next key.
    fn adjacent_string(&mut self) -> Option<String> {
        let mut ahead = self.clone();
        if !ahead.next_token().starts_with(['"', '\'']) {
            return None;
        }
        let content = ahead.joined_strings().ok()?;
        if ahead.next_token().starts_with([':', '=']) {
            return None;
        }
        *self = ahead;
        Some(content)
    }

    fn string_until(&mut self, quote: &str, content: &mut String) -> Parsed<()> {
        let is_template = quote == "`";
        let may_span_lines = is_template || quote.len() > 1;
        loop {
            let rest = self.rest();
            let is_special = |byte| matches!(byte, b'\'' | b'"' | b'`' | b'$' | b'\\' | b'\n' | b'\r');
            let plain = rest.bytes().position(is_special).unwrap_or(rest.len());
            content.push_str(&rest[..plain]);
            self.offset += plain;

            if self.is_in_shell_quotes && (self.skip(r"'\''") || self.skip(r#"'"'"'"#)) {
                content.push('\'');
            } else if self.skip(quote) {
                return Ok(());
            } else if is_template && self.rest().starts_with("${") {
                return Err(self.error(NOT_A_LITERAL));
            } else if !may_span_lines && self.rest().starts_with('\n') {
                return Err(self.error("a line ends inside a string"));
            } else if self.skip("\\\n") || self.skip("\\\r\n") {
                // A backslash joins two lines.
            } else if self.skip("\\") {
                content.push(self.escaped()?);
            } else if may_span_lines && self.skip("\r\n") {
                content.push('\n');
            } else {
                content.push(self.next_char()?);
            }
        }
    }

    fn next_char(&mut self) -> Parsed<char> {
        let next = self.rest().chars().next().ok_or(ParseError { offset: self.offset, cause: Syntax::CutOff })?;
        self.offset += next.len_utf8();
        Ok(next)
    }

    /// The character of an escape. One such as `\d` is an error, as Python keeps its backslash and JavaScript drops it.
    fn escaped(&mut self) -> Parsed<char> {
        let code = match self.next_char()? {
            'n' => return Ok('\n'),
            'r' => return Ok('\r'),
            't' => return Ok('\t'),
            'b' => return Ok('\u{8}'),
            'f' => return Ok('\u{c}'),
            same @ ('\\' | '\'' | '"' | '/' | '`') => return Ok(same),
            'x' => self.hex(2),
            'u' => self.utf16_escape(),
            'U' => self.hex(8),
            _ => None,
        };
        code.and_then(char::from_u32).ok_or_else(|| self.error("invalid escape"))
    }

    fn utf16_escape(&mut self) -> Option<u32> {
        let first = self.hex(4)?;
        if char::from_u32(first).is_some() || !self.skip("\\u") {
            return Some(first);
        }
        let pair = [first as u16, self.hex(4)? as u16];
        char::decode_utf16(pair).next()?.ok().map(u32::from)
    }

    fn hex(&mut self, width: usize) -> Option<u32> {
        let code = u32::from_str_radix(self.rest().get(..width)?, 16).ok()?;
        self.offset += width;
        Some(code)
    }

    /// Python's `r'…'`, after the `r`.
    fn raw_string(&mut self) -> Parsed<&'a str> {
        let quote = self.next_char()?;
        let start = self.offset;
        loop {
            match self.next_char()? {
                '\\' => self.offset += self.rest().chars().next().map_or(0, char::len_utf8),
                '\n' => return Err(self.error("a line ends inside a string")),
                next if next == quote => return Ok(&self.text[start..self.offset - 1]),
                _ => {}
            }
        }
    }
}

struct Reader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    cursor: Cursor<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn value(&mut self, depth: usize) -> Parsed<Json<'a>> {
        let rest = self.cursor.next_token();
        let at = Origin::new(self.cursor.offset);
        if depth >= MAX_DEPTH {
            return Err(ParseError { offset: self.cursor.offset, cause: Syntax::TooDeep });
        }
        let kind = if self.cursor.skip("{") {
            self.object(depth + 1)?
        } else if self.cursor.skip("[") {
            self.sequence("]", depth + 1)?
        } else if self.cursor.skip("(") {
            self.sequence(")", depth + 1)?
        } else if rest.starts_with(QUOTES) {
            Kind::String(self.parser.arena.alloc_str(&self.cursor.joined_strings()?))
        } else if rest.starts_with('<') {
            self.enum_member(depth + 1)?
        } else {
            self.named(depth + 1)?
        };
        // TypeScript's assertion changes nothing.
        self.cursor.skip(" as const");
        Ok(kind.at(at))
    }

    /// A value in which Python's `"a" "b"` is one string. In a list that is more likely JSON that lacks a comma.
    fn joined_value(&mut self, depth: usize) -> Parsed<Json<'a>> {
        let value = self.value(depth)?;
        let Some(first) = value.as_str() else { return Ok(value) };
        let more: String = std::iter::from_fn(|| self.cursor.adjacent_string()).collect();
        if more.is_empty() {
            return Ok(value);
        }
        Ok(Kind::String(self.parser.arena.alloc_str(&format!("{first}{more}"))).at(value.at))
    }

    fn object(&mut self, depth: usize) -> Parsed<Kind<'a>> {
        let mut members = Vec::new();
        while !self.cursor.eat("}") {
            let at = Origin::new(self.cursor.offset);
            let key = self.key()?;
            if !self.cursor.eat(":") && !self.cursor.eat("=>") {
                return Err(self.cursor.error("expected `:` after a key"));
            }
            // JavaScript leaves such a member out of its JSON.
            if first_word(self.cursor.next_token()) == "undefined" {
                self.cursor.word();
            } else {
                members.push(Member::new(key, at, self.joined_value(depth)?));
            }
            self.cursor.comma_before("}")?;
        }
        Ok(self.parser.object(&members))
    }

    fn key(&mut self) -> Parsed<&'a str> {
        let rest = self.cursor.rest();
        if rest.starts_with(QUOTES) {
            return Ok(self.parser.arena.alloc_str(&self.cursor.joined_strings()?));
        }
        if rest.starts_with(['.', '*', '[']) {
            return Err(self.cursor.error(NOT_A_LITERAL));
        }
        // Ruby prints a symbol with a colon in front.
        self.cursor.skip(":");
        match self.cursor.word() {
            "" => Err(self.cursor.error("expected a key")),
            word => Ok(word),
        }
    }

    /// A list or a tuple. Parentheses around one value without a comma only group it.
    fn sequence(&mut self, close: &str, depth: usize) -> Parsed<Kind<'a>> {
        let mut items = Vec::new();
        let mut has_comma = false;
        while !self.cursor.eat(close) {
            items.push(if close == ")" { self.joined_value(depth)? } else { self.value(depth)? });
            has_comma |= self.cursor.comma_before(close)?;
        }
        match items[..] {
            [inner] if close == ")" && !has_comma => Ok(inner.kind),
            _ => Ok(Kind::array(self.parser.arena, &items)),
        }
    }

    /// Python prints a member of an enum as `<Type.STRING: 'STRING'>`.
    fn enum_member(&mut self, depth: usize) -> Parsed<Kind<'a>> {
        let not_a_literal = self.cursor.error(NOT_A_LITERAL);
        self.cursor.skip("<");
        if self.cursor.word().is_empty() || !self.cursor.skip(":") {
            return Err(not_a_literal);
        }
        let value = self.value(depth)?;
        if self.cursor.skip(">") { Ok(value.kind) } else { Err(not_a_literal) }
    }

    /// A value that begins with a word.
    fn named(&mut self, depth: usize) -> Parsed<Kind<'a>> {
        let start = self.cursor.offset;
        let word = self.cursor.word();
        match word {
            "None" | "null" | "nil" => Ok(Kind::Null),
            "True" | "true" => Ok(Kind::Bool(true)),
            "False" | "false" => Ok(Kind::Bool(false)),
            "r" if self.cursor.rest().starts_with(['\'', '"']) => Ok(Kind::String(self.cursor.raw_string()?)),
            _ if Decimal::parse(word).is_some() => Ok(Kind::Number(word)),
            _ if is_class(word) && self.cursor.skip("(") => self.instance(word, depth),
            // Node prints an instance with its class in front.
            _ if is_class(word) && self.cursor.skip(" {") => self.object(depth),
            _ => {
                self.cursor.offset = start;
                Err(self.cursor.error(NOT_A_LITERAL))
            }
        }
    }

    /// The arguments of a class, as an object. Pydantic prints an address as `AnyUrl('…')`.
    fn instance(&mut self, class: &str, depth: usize) -> Parsed<Kind<'a>> {
        if class.ends_with("Url") {
            return self.sequence(")", depth);
        }
        let mut members = Vec::new();
        while !self.cursor.eat(")") {
            if !begins_keyword_argument(self.cursor.rest()) {
                return Err(self.cursor.error(NOT_A_LITERAL));
            }
            let member = self.keyword_argument(depth)?;
            if class == "dict" || is_set(&member) {
                members.push(member);
            }
            self.cursor.comma_before(")")?;
        }
        Ok(self.parser.object(&members))
    }

    fn keyword_argument(&mut self, depth: usize) -> Parsed<Member<'a>> {
        let key = self.cursor.word();
        let at = Origin::new(self.cursor.offset - key.len());
        self.cursor.eat("=");
        Ok(Member::new(key, at, self.joined_value(depth)?))
    }
}

/// A printed object shows every field that is not set as `None`.
fn is_set(field: &Member<'_>) -> bool {
    !field.value.is_null()
}
