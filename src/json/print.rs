//! Writes trees out through serde_json, with numbers as they were written.

use std::{fmt, io};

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
        let mut counter = Counter { bytes: 0, most };
        serde_json::to_writer(&mut counter, &self).ok()?;
        Some(counter.bytes)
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

/// A writer that only counts, and fails past `most`.
struct Counter {
    bytes: usize,
    most: usize,
}

impl io::Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len();
        if self.bytes > self.most {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
