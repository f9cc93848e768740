//! Writes trees out through serde_json, with numbers as they were written.

use std::fmt;

use serde::{Serialize, Serializer, ser::Error};
use serde_json::{Value, value::RawValue};

use super::{Json, Kind};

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
        let text = if formatter.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        formatter.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

impl Json<'_> {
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
                    room = member.value.room_left(room.checked_sub(quoted_size(member.key) + ":".len())?)?;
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

/// The bytes that each byte becomes inside a JSON string.
const WRITTEN_SIZES: [u8; 256] = {
    let mut sizes = [1; 256];
    let mut byte = 0;
    while byte < 128 {
        sizes[byte as usize] = match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | b'\x08' | b'\x0c' => r"\n".len() as u8,
            ..b' ' => r"\u0000".len() as u8,
            _ => 1,
        };
        byte += 1;
    }
    sizes
};

/// Bytes of `text` as a JSON string.
fn quoted_size(text: &str) -> usize {
    text.bytes().map(|byte| usize::from(WRITTEN_SIZES[usize::from(byte)])).sum::<usize>() + r#""""#.len()
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;
    use serde_json::json;

    use super::Json;

    #[test]
    fn a_size_is_that_of_the_written_text() {
        let text: String = ('\0'..='\u{100}').collect();
        let value = json!({&text: [text, [], {}, [null], true, false, -1.5e30], "": {"a": "é"}});
        let (arena, bytes) = (Bump::new(), value.to_string().len());
        let tree = Json::from_value(&arena, &value);
        assert_eq!((tree.size_within(bytes), tree.size_within(bytes - 1)), (Some(bytes), None));
    }
}
