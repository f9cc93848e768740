//! Writes trees out, and measures their text. Numbers stay as they were written.

use std::fmt;

use serde::{Serialize, Serializer, ser::Error};
use serde_json::{Value, value::RawValue};

use super::{Json, Keyword, Kind, Member};

/// Bytes of a string that are searched for an escape at once, as one number.
const WORD: usize = 8;

/// How JSON text is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Compact,
    /// Inside so many objects and arrays.
    Indented(usize),
}

impl Layout {
    /// The layout of what lies so many levels further in.
    pub fn deeper(self, levels: usize) -> Self {
        match self {
            Self::Compact => Self::Compact,
            Self::Indented(depth) => Self::Indented(depth + levels),
        }
    }

    pub fn start_line(self, out: &mut Vec<u8>) {
        if let Self::Indented(depth) = self {
            out.push(b'\n');
            out.resize(out.len() + 2 * depth, b' ');
        }
    }

    /// The parts of an object or an array, between its brackets.
    fn write_parts<T>(self, parts: &[T], out: &mut Vec<u8>, write: impl Fn(&T, Self, &mut Vec<u8>)) {
        let inner = self.deeper(1);
        for (position, part) in parts.iter().enumerate() {
            if position > 0 {
                out.push(b',');
            }
            inner.start_line(out);
            write(part, inner, out);
        }
        if !parts.is_empty() {
            self.start_line(out);
        }
    }
}

/// For a tree that is a part of something else.
impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind {
            Kind::Null => serializer.serialize_unit(),
            Kind::Bool(value) => serializer.serialize_bool(value),
            Kind::Number(digits) => {
                serde_json::from_str::<&RawValue>(digits).map_err(S::Error::custom)?.serialize(serializer)
            }
            Kind::String(text) => serializer.serialize_str(text),
            Kind::Array(items) => serializer.collect_seq(items),
            Kind::Object(members) => serializer.collect_map(members.iter().map(|member| (member.key, &member.value))),
        }
    }
}

/// Compact JSON, or indented with `{:#}`.
impl fmt::Display for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(if formatter.alternate() { Layout::Indented(0) } else { Layout::Compact }, &mut text);
        formatter.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl Json<'_> {
    /// Appends the text that serde_json would write. That looks at strings byte by byte, and takes twice as long.
    pub fn write(&self, layout: Layout, out: &mut Vec<u8>) {
        match self.kind {
            Kind::Null => out.extend_from_slice(b"null"),
            Kind::Bool(true) => out.extend_from_slice(b"true"),
            Kind::Bool(false) => out.extend_from_slice(b"false"),
            Kind::Number(digits) => out.extend_from_slice(digits.as_bytes()),
            Kind::String(text) => write_quoted(text, out),
            Kind::Array(items) => {
                out.push(b'[');
                layout.write_parts(items, out, Self::write);
                out.push(b']');
            }
            Kind::Object(members) => {
                out.push(b'{');
                layout.write_parts(members, out, |member, inner, out| {
                    member.write_key(out);
                    if inner != Layout::Compact {
                        out.push(b' ');
                    }
                    member.value.write(inner, out);
                });
                out.push(b'}');
            }
        }
    }

    pub fn to_value(self) -> Value {
        match self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => value.into(),
            Kind::Number(digits) => digits.parse().map_or(Value::Null, Value::Number),
            Kind::String(text) => text.into(),
            Kind::Array(items) => items.iter().map(|item| item.to_value()).collect(),
            Kind::Object(members) => members.iter().map(|member| (member.key, member.value.to_value())).collect(),
        }
    }

    /// Bytes of compact JSON.
    pub fn size(self) -> usize {
        self.size_within(usize::MAX).unwrap_or(0)
    }

    /// Like [`size`](Self::size), but `None` past `most`, where it stops. Shared parts can make a value vast.
    pub fn size_within(self, most: usize) -> Option<usize> {
        Some(most - self.room_left(most)?)
    }

    /// What is left of `room` once this is written. Limits on bytes ask this of every declaration, so nothing is written.
    fn room_left(self, room: usize) -> Option<usize> {
        let punctuation = |parts: usize| "[]".len() + parts.saturating_sub(1);
        match self.kind {
            Kind::Null | Kind::Bool(true) => room.checked_sub("true".len()),
            Kind::Bool(false) => room.checked_sub("false".len()),
            Kind::Number(digits) => room.checked_sub(digits.len()),
            Kind::String(text) => room.checked_sub(quoted_size(text)),
            Kind::Array(items) => {
                items.iter().try_fold(room.checked_sub(punctuation(items.len()))?, |room, item| item.room_left(room))
            }
            Kind::Object(members) => {
                let mut room = room.checked_sub(punctuation(members.len()))?;
                for member in members {
                    room = member.value.room_left(room.checked_sub(member.key_size())?)?;
                }
                Some(room)
            }
        }
    }

    /// Compact JSON, cut to about `most` characters.
    pub fn brief(self, most: usize) -> String {
        let mut start = vec![0; most * 4 + 4];
        let mut free = &mut start[..];
        // A full buffer stops the writer, which keeps this cheap for a huge value.
        let _ = serde_json::to_writer(&mut free, &self);
        let unused = free.len();
        crate::text::clipped(&String::from_utf8_lossy(&start[..start.len() - unused]), most).into_owned()
    }
}

impl Member<'_> {
    /// Most keys are keywords, and no keyword has an escape.
    fn is_key_plain(&self) -> bool {
        !matches!(self.keyword, Keyword::Unknown | Keyword::Described)
    }

    /// With its colon.
    fn write_key(&self, out: &mut Vec<u8>) {
        if self.is_key_plain() {
            debug_assert_eq!(first_escaped(self.key.as_bytes()), None);
            out.push(b'"');
            out.extend_from_slice(self.key.as_bytes());
            out.extend_from_slice(b"\":");
        } else {
            write_quoted(self.key, out);
            out.push(b':');
        }
    }

    fn key_size(&self) -> usize {
        if self.is_key_plain() { self.key.len() + r#""":"#.len() } else { quoted_size(self.key) + ":".len() }
    }
}

/// The position of the first byte that a JSON string cannot hold as it is.
#[inline(always)]
fn first_escaped(text: &[u8]) -> Option<usize> {
    let Some(last) = text.last_chunk() else {
        return text.iter().position(|byte| matches!(byte, ..b' ' | b'"' | b'\\'));
    };
    for (position, word) in text.as_chunks().0.iter().enumerate() {
        if let Some(inside) = first_escaped_in(*word) {
            return Some(position * WORD + inside);
        }
    }
    Some(text.len() - WORD + first_escaped_in(*last)?)
}

/// Subtracting from a byte sets its high bit if the byte was smaller. `^` turns a wanted byte into the smallest, 0.
/// A borrow can mark a later byte wrongly, but never the first.
#[inline(always)]
fn first_escaped_in(word: [u8; WORD]) -> Option<usize> {
    let each = |byte| u64::from_le_bytes([byte; WORD]);
    let word = u64::from_le_bytes(word);
    let controls = word.wrapping_sub(each(b' '));
    let quotes = (word ^ each(b'"')).wrapping_sub(each(1));
    let backslashes = (word ^ each(b'\\')).wrapping_sub(each(1));
    let found = (controls | quotes | backslashes) & !word & each(0x80);
    if found == 0 { None } else { Some(found.trailing_zeros() as usize / 8) }
}

/// Hands `take` the inside of a JSON string, piece by piece.
#[inline]
fn each_piece(text: &str, mut take: impl FnMut(&[u8])) {
    let mut rest = text.as_bytes();
    while let Some(at) = first_escaped(rest) {
        take(&rest[..at]);
        match rest[at] {
            b'"' => take(br#"\""#),
            b'\\' => take(br"\\"),
            b'\n' => take(br"\n"),
            b'\r' => take(br"\r"),
            b'\t' => take(br"\t"),
            b'\x08' => take(br"\b"),
            b'\x0c' => take(br"\f"),
            control => take(format!(r"\u{control:04x}").as_bytes()),
        }
        rest = &rest[at + 1..];
    }
    take(rest);
}

fn write_quoted(text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    each_piece(text, |piece| out.extend_from_slice(piece));
    out.push(b'"');
}

/// Bytes of `text` as a JSON string.
fn quoted_size(text: &str) -> usize {
    let mut size = r#""""#.len();
    each_piece(text, |piece| size += piece.len());
    size
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;
    use serde_json::json;

    use super::Json;

    #[test]
    fn the_text_and_its_size_are_those_of_serde_json() {
        let text: String = ('\0'..='\u{100}').collect();
        let escapes_everywhere: Vec<_> = (0..20)
            .flat_map(|before| (0..20).map(move |after| format!("{}\"{}", "a".repeat(before), "b".repeat(after))))
            .collect();
        let value =
            json!({&text: [text, [], {}, [null], true, false, -1.5e30], "": {"a": "é", "b": escapes_everywhere}});
        let (arena, bytes) = (Bump::new(), value.to_string().len());
        let tree = Json::from_value(&arena, &value);
        assert_eq!(format!("{tree} {tree:#}"), format!("{value} {value:#}"));
        assert_eq!((tree.size_within(bytes), tree.size_within(bytes - 1)), (Some(bytes), None));
    }
}
