//! JSON-RPC messages as slices of their line, so that one part can be exchanged and the rest keep its bytes.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub(super) const CALL: &str = "tools/call";
pub(super) const CANCELLED: &str = "notifications/cancelled";
pub(super) const INITIALIZE: &str = "initialize";

/// A request's id, in one spelling.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Id(String);

impl Id {
    pub fn of(written: &RawValue) -> Self {
        let written = written.get();
        if written.contains('\\')
            && let Ok(text) = serde_json::from_str::<String>(written)
        {
            return Self(Value::from(text).to_string());
        }
        Self(written.to_owned())
    }

    /// As JSON.
    pub fn text(&self) -> &str {
        &self.0
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    pub method: Option<String>,
    /// Read in the same pass as the rest, since each pass scans all of a call's arguments.
    #[serde(borrow)]
    params: Option<Parameters<'a>>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
}

/// A request without its parameters, for one whose parameters cannot be read.
#[derive(Deserialize)]
struct Head<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: String,
}

/// The parameters that the proxy reads, of whichever method has them.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Parameters<'a> {
    #[serde(borrow)]
    pub name: Option<&'a RawValue>,
    #[serde(borrow)]
    pub arguments: Option<&'a RawValue>,
    #[serde(borrow)]
    pub cursor: Option<&'a RawValue>,
    #[serde(borrow)]
    pub request_id: Option<&'a RawValue>,
    #[serde(borrow)]
    pub uri: Option<&'a RawValue>,
    #[serde(borrow)]
    pub task_id: Option<&'a RawValue>,
    #[serde(borrow, rename = "_meta")]
    pub meta: Option<&'a RawValue>,
}

impl<'a> Message<'a> {
    /// What is no message reads as one without any part, which nothing changes.
    pub fn read(text: &'a str) -> Self {
        if let Some(message) = object(text) {
            return message;
        }
        match object(text) {
            Some(Head { id, method }) => Self { id, method: Some(method), ..Self::default() },
            None => Self::default(),
        }
    }

    pub fn is(&self, method: &str) -> bool {
        self.method.as_deref() == Some(method)
    }

    /// Its id, if it is a request.
    pub fn asks(&self) -> Option<Id> {
        self.method.as_ref().and(self.id).map(Id::of)
    }

    /// Its id, if it is a response.
    pub fn answers(&self) -> Option<Id> {
        self.id.filter(|_| self.method.is_none()).map(Id::of)
    }

    /// The request that it cancels.
    pub fn cancels(&self) -> Option<Id> {
        if self.is(CANCELLED) { self.parameters().request_id.map(Id::of) } else { None }
    }

    pub fn parameters(&self) -> Parameters<'a> {
        self.params.unwrap_or_default()
    }
}

impl Parameters<'_> {
    /// The version that each request names from MCP 2026-07-28 on.
    pub fn protocol_version(&self) -> Option<String> {
        string(member(self.meta?, "io.modelcontextprotocol/protocolVersion")?)
    }
}

/// serde would also read a struct from an array.
pub(super) fn object<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    if text.trim_start().starts_with('{') { serde_json::from_str(text).ok() } else { None }
}

pub(super) fn member<'a>(of: &'a RawValue, key: &str) -> Option<&'a RawValue> {
    object::<indexmap::IndexMap<String, &RawValue>>(of.get())?.swap_remove(key)
}

pub(super) fn string(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).ok()
}

/// A line as text. Clients read past a byte that is not UTF-8, so the proxy must too.
pub(super) fn decoded(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed)
}

/// The messages of one line: one, or a batch of MCP 2025-03-26.
pub(super) struct Line<'a> {
    pub messages: Vec<&'a str>,
    is_batch: bool,
}

impl<'a> Line<'a> {
    pub fn read(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.starts_with('[')
            && let Ok(batch) = serde_json::from_str::<Vec<&RawValue>>(text)
        {
            return Self { messages: batch.into_iter().map(RawValue::get).collect(), is_batch: true };
        }
        Self { messages: vec![text], is_batch: false }
    }

    /// A line of the same form with these messages; `None` without any.
    pub fn with(&self, messages: &[Cow<'_, str>]) -> Option<Vec<u8>> {
        if messages.is_empty() {
            return None;
        }
        let joined = messages.join(",");
        Some(if self.is_batch { format!("[{joined}]\n") } else { joined + "\n" }.into_bytes())
    }
}

/// New text for a value that was read from a message.
pub(super) struct Edit<'a> {
    pub old: &'a RawValue,
    pub new: String,
}

/// `message` with these edits, whose old values are separate slices of it.
pub(super) fn edited(message: &str, mut edits: Vec<Edit<'_>>) -> String {
    let start_of = |edit: &Edit| edit.old.get().as_ptr().addr() - message.as_ptr().addr();
    edits.sort_by_key(start_of);
    let mut text = String::with_capacity(message.len());
    let mut copied = 0;
    for edit in &edits {
        text += &message[copied..start_of(edit)];
        text += &edit.new;
        copied = start_of(edit) + edit.old.get().len();
    }
    text + &message[copied..]
}

/// The result of a call that failed. Unlike an error of the protocol, it reaches the model.
pub(super) fn failed_call(id: &Id, parameters: &Parameters<'_>, why: &str) -> String {
    let mut result = json!({"content": [{"type": "text", "text": why}], "isError": true});
    if parameters.protocol_version().is_some() {
        result["resultType"] = "complete".into();
    }
    format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, id.text())
}

/// A response with this error object.
pub(super) fn error_response(id: &Id, error: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{},"error":{error}}}"#, id.text())
}
