//! A stand-in for a provider's base URL, on loopback. It takes the tools out of a request and keeps nothing else.

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bumpalo::Bump;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use crate::json::{Json, Kind, Member, Parser};
use crate::load::{Catalog, MAX_BYTES, Tool, ToolKind};
use crate::text::counted;

/// A listener that could not be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on 127.0.0.1:{port}: {cause}")]
pub struct CaptureError {
    port: u16,
    cause: String,
}

/// A listener. It forwards nothing, and stops when it is dropped.
pub struct Capture {
    server: tiny_http::Server,
    port: u16,
}

impl Capture {
    /// Listens on this port of the loopback address, or on a free one for 0.
    pub fn start(port: u16) -> Result<Self, CaptureError> {
        let server = tiny_http::Server::http(SocketAddr::from((Ipv4Addr::LOCALHOST, port)))
            .map_err(|error| CaptureError { port, cause: error.to_string() })?;
        let port = server.server_addr().to_ip().map_or(port, |address| address.port());
        Ok(Self { server, port })
    }

    /// What to give the client as its base URL.
    pub fn base_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Answers at most one request, and gives its tools as JSON and as a catalog if it had any.
    pub fn wait(&self, timeout: Duration) -> Option<(String, Catalog)> {
        let mut request = self.server.recv_timeout(timeout).ok()??;
        let taken = take_tools(&mut request);
        let (status, message) = match &taken {
            Ok((_, catalog)) => {
                (400, format!("toolprism captured {}. Nothing was forwarded.", counted(catalog.tools().len(), "tool")))
            }
            Err((status, cause)) => (*status, format!("toolprism captured nothing: {cause}.")),
        };
        let mut response =
            Response::from_string(error_body(request.url(), status, &message).to_string()).with_status_code(status);
        let headers = [
            ("Content-Type", "application/json"),
            ("x-amzn-ErrorType", "ValidationException"),
            ("x-should-retry", "false"),
        ];
        headers
            .iter()
            .filter_map(|(name, value)| Header::from_bytes(*name, *value).ok())
            .for_each(|header| response.add_header(header));
        // The client may have gone; its tools are ours all the same.
        let _ = request.respond(response);
        taken.ok()
    }
}

fn take_tools(request: &mut Request) -> Result<(String, Catalog), (u16, &'static str)> {
    let header = |name: &'static str| {
        request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
    };
    // Browsers send these, and a name that was pointed at loopback shows in `Host`. Node's `fetch` sends `Sec-Fetch-Mode` too.
    let is_local = |host: &str| ["127.0.0.1", "localhost"].contains(&host.split(':').next().unwrap_or(host));
    if header("Origin").is_some() || header("Sec-Fetch-Site").is_some() || !header("Host").is_none_or(is_local) {
        return Err((403, "requests from web pages are refused"));
    }
    if *request.method() != Method::Post {
        return Err((404, "only a POST can hold tools"));
    }
    if header("Content-Encoding").is_some_and(|encoding| encoding != "identity") {
        return Err((415, "the body is compressed; turn the client's request compression off"));
    }
    let mut body = String::new();
    let is_small = request.body_length().is_none_or(|length| length <= MAX_BYTES);
    if !is_small || request.as_reader().take(MAX_BYTES as u64).read_to_string(&mut body).is_err() {
        return Err((413, "the body is not UTF-8 text of at most 256 MiB"));
    }
    let arena = Bump::new();
    let whole = Parser::new(&arena).document(&body).map_err(|_| (400, "the body is not JSON"))?;
    let text = format!("{:#}\n", only_tools(&arena, whole).ok_or((400, "the request holds no tools"))?);
    let catalog = Catalog::from_bytes("captured request", text.as_bytes())
        .ok()
        .filter(|catalog| catalog.tools().iter().any(|tool| !matches!(Tool::kind(tool), ToolKind::Malformed(_))));
    Ok((text, catalog.ok_or((400, "the request holds no tools"))?))
}

/// The request's lists of tools in their places, without the conversation around them.
fn only_tools<'a>(arena: &'a Bump, value: Json<'a>) -> Option<Json<'a>> {
    let kept = |member: &Member<'a>| match member.key {
        "tools" | "functions" | "mcpTools" if member.value.is_array() => {
            let entries: Vec<_> =
                member.value.items().iter().map(|entry| crate::load::without_credentials(arena, *entry)).collect();
            Some(member.with(Kind::array(arena, &entries).at(member.at)))
        }
        "messages" | "contents" | "content" | "system" | "history" | "arguments" | "output" | "metadata" => None,
        _ => only_tools(arena, member.value).map(|inner| member.with(inner)),
    };
    let members: Vec<_> = value.members().iter().filter_map(kept).collect();
    let items: Vec<_> = value.items().iter().filter_map(|item| only_tools(arena, *item)).collect();
    let kind = if value.is_array() { Kind::array(arena, &items) } else { Kind::object(arena, &members) };
    (members.len() + items.len() > 0).then_some(kind.at(value.at))
}

/// An error that the client's own SDK can show, chosen by the path that it called.
fn error_body(url: &str, status: u16, message: &str) -> Value {
    let path = url.split('?').next().unwrap_or(url);
    if path.ends_with("enerateContent") {
        json!({"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}})
    } else if path.contains("/messages") {
        json!({"type": "error", "error": {"type": "invalid_request_error", "message": message}})
    } else if path.contains("/converse") {
        json!({"message": message})
    } else {
        json!({"error": {"message": message, "type": "invalid_request_error", "param": null, "code": null}})
    }
}
