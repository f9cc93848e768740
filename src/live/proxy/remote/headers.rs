//! The headers in which MCP 2026-07-28 repeats parts of a request, so that a gateway can route it unread.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bumpalo::Bump;
use reqwest::header::{HeaderMap, HeaderName};
use rmcp::transport::common::http_header::{
    BASE64_HEADER_PREFIX, BASE64_HEADER_SUFFIX, HEADER_MCP_METHOD, HEADER_MCP_NAME, HEADER_MCP_PARAM_PREFIX,
    HEADER_MCP_PROTOCOL_VERSION,
};
use serde_json::value::RawValue;

use crate::json::{Json, Parser};
use crate::live::proxy::message::{CALL, Message, member, string};
use crate::live::proxy::served::Served;

/// The headers of a message that is already in the server's own terms; none in the older protocol.
pub(super) fn of(message: &Message<'_>, served: &Served) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let parameters = message.parameters();
    let (Some(method), Some(version)) = (&message.method, parameters.protocol_version()) else { return headers };
    add(&mut headers, HEADER_MCP_PROTOCOL_VERSION, &version);
    add(&mut headers, HEADER_MCP_METHOD, method);
    let name = match method.as_str() {
        CALL | "prompts/get" => parameters.name,
        "resources/read" => parameters.uri,
        "tasks/get" | "tasks/update" | "tasks/cancel" => parameters.task_id,
        _ => None,
    };
    let Some(name) = name.and_then(string) else { return headers };
    add(&mut headers, HEADER_MCP_NAME, &name);
    if method == CALL
        && let (Some(schema), Some(arguments)) = (served.own_schema(&name), parameters.arguments)
        && let Ok(schema) = Parser::new(&Bump::new()).document(schema.get())
    {
        add_marked(&mut headers, schema, arguments);
    }
    headers
}

/// The arguments that `x-mcp-header` marks, which it can only along `properties`.
fn add_marked(headers: &mut HeaderMap, schema: Json<'_>, arguments: &RawValue) {
    for property in schema.properties() {
        let mark = property.value.text("x-mcp-header");
        if mark.is_none() && property.value.properties().is_empty() {
            continue;
        }
        let Some(value) = member(arguments, property.key) else { continue };
        if let (Some(mark), Some(text)) = (mark, primitive(value)) {
            add(headers, &format!("{HEADER_MCP_PARAM_PREFIX}{mark}"), &text);
        }
        add_marked(headers, property.value, value);
    }
}

/// A string, number or boolean as a header spells it.
fn primitive(value: &RawValue) -> Option<String> {
    match value.get().chars().next()? {
        '"' => string(value),
        '{' | '[' | 'n' => None,
        _ => Some(value.get().to_owned()),
    }
}

/// A mark that is no header's name is passed over, as the served list has lost it too.
fn add(headers: &mut HeaderMap, name: &str, value: &str) {
    let is_plain = value.bytes().all(|byte| matches!(byte, b' '..=b'~')) && value.trim() == value;
    let looks_encoded = value.starts_with(BASE64_HEADER_PREFIX) && value.ends_with(BASE64_HEADER_SUFFIX);
    let value = if is_plain && !looks_encoded {
        value.to_owned()
    } else {
        format!("{BASE64_HEADER_PREFIX}{}{BASE64_HEADER_SUFFIX}", BASE64_STANDARD.encode(value))
    };
    if let (Ok(name), Ok(value)) = (name.parse::<HeaderName>(), value.parse()) {
        headers.insert(name, value);
    }
}
