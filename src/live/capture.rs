//! A stand-in for a provider's base URL, on loopback. It takes the tools out of a request and keeps nothing else.

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bumpalo::Bump;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

use crate::json::{Json, Kind, Parser};
use crate::load::{Catalog, LoadErrorKind, MAX_BYTES, ToolKind, without_credentials};
use crate::text::counted;

/// Keys of a request's lists of tools.
const LISTS: [&str; 3] = ["tools", "functions", "mcpTools"];
/// Keys of what users and models wrote, of which nothing is kept, whatever it holds.
const CONVERSATION: [&str; 8] =
    ["messages", "contents", "content", "system", "history", "arguments", "output", "metadata"];

/// The tools of one request, as JSON and as a catalog.
type Captured = (String, Catalog);

/// A listener that could not be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on 127.0.0.1:{port}: {cause}")]
pub struct CaptureError {
    port: u16,
    cause: String,
}

/// Why a request was turned away. It never quotes the request.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It came from a browser, or named another host.
    #[error("requests from web pages, or for another host than 127.0.0.1 or localhost, are refused")]
    WebPage,
    /// It was a `GET` or the like, such as a client's check of the list of models.
    #[error("only a POST can hold tools")]
    NotPost,
    /// Its body is compressed.
    #[error("the body is compressed; turn the client's request compression off")]
    Compressed,
    /// Its body is past [`MAX_BYTES`].
    #[error("the body is larger than the limit of 256 MiB")]
    TooLarge,
    /// The client left before it had sent its whole body.
    #[error("the connection closed before the whole body had come")]
    Unfinished,
    /// Its body is not JSON.
    #[error("the body is not JSON")]
    NotJson,
    /// It has no tools.
    #[error("the request holds no tools")]
    NoTools,
    /// Its tools cannot be read.
    #[error("the list of tools {0}")]
    Unreadable(LoadErrorKind),
}

impl Refusal {
    fn status(&self) -> u16 {
        match self {
            Self::WebPage => 403,
            Self::NotPost => 404,
            Self::TooLarge => 413,
            Self::Compressed => 415,
            Self::Unfinished | Self::NotJson | Self::NoTools | Self::Unreadable(_) => 400,
        }
    }
}

/// A listener. It forwards nothing, and stops when it is dropped.
pub struct Capture {
    server: Arc<Server>,
    port: u16,
    outcomes: Mutex<Receiver<Result<Captured, Refusal>>>,
    unfinished: Arc<AtomicUsize>,
    acceptor: Option<JoinHandle<()>>,
}

impl Capture {
    /// Listens on this port of the loopback address, or on a free one for 0.
    pub fn start(port: u16) -> Result<Self, CaptureError> {
        let server = Server::http(SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let server = Arc::new(server.map_err(|error| CaptureError { port, cause: error.to_string() })?);
        let port = server.server_addr().to_ip().map_or(port, |address| address.port());
        let (sender, outcomes) = mpsc::channel();
        let handler = Handler { outcomes: sender, unfinished: Arc::default() };
        let unfinished = handler.unfinished.clone();
        let listening = server.clone();
        let acceptor = thread::Builder::new().spawn(move || handler.accept(&listening));
        let acceptor = acceptor.map_err(|error| CaptureError { port, cause: error.to_string() })?;
        Ok(Self { server, port, outcomes: Mutex::new(outcomes), unfinished, acceptor: Some(acceptor) })
    }

    /// What to give the client as its base URL.
    pub fn base_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Waits at most `timeout` for one request. Gives its tools as JSON and as a catalog, or why it was turned away.
    pub fn receive(&self, timeout: Duration) -> Option<Result<(String, Catalog), Refusal>> {
        self.outcomes.lock().ok()?.recv_timeout(timeout).ok()
    }

    /// Like [`receive`](Self::receive), for a caller that needs no reasons.
    pub fn wait(&self, timeout: Duration) -> Option<(String, Catalog)> {
        self.receive(timeout)?.ok()
    }

    /// How many requests are known to have begun, and still owe a part of their body.
    pub fn unfinished(&self) -> usize {
        self.unfinished.load(Ordering::Relaxed)
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        self.server.unblock();
        if let Some(acceptor) = self.acceptor.take() {
            // It only hands requests on, so it ends at once, and the port is closed with its last owner.
            let _ = acceptor.join();
        }
    }
}

/// Answers requests, each on a thread of its own, as a client may stop in the middle of one.
#[derive(Clone)]
struct Handler {
    outcomes: Sender<Result<Captured, Refusal>>,
    unfinished: Arc<AtomicUsize>,
}

impl Handler {
    fn accept(self, server: &Server) {
        for request in server.incoming_requests() {
            let handler = self.clone();
            // Without a thread the request is dropped, which answers it with an error.
            let _ = thread::Builder::new().spawn(move || handler.answer(request));
        }
    }

    /// Sending fails only where the listener has stopped, and nobody is left to tell.
    fn answer(&self, mut request: Request) {
        match check_head(&request).and_then(|()| self.body(&mut request)).and_then(|body| tools_of(&body)) {
            // The answer goes first, as the program may end as soon as it has the tools.
            Ok((text, catalog)) => {
                let count = counted(catalog.tools().len(), "tool");
                respond(request, 400, &format!("toolprism captured {count}. Nothing was forwarded."));
                let _ = self.outcomes.send(Ok((text, catalog)));
            }
            // The answer goes last, as it waits for the rest of the body.
            Err(refusal) => {
                let _ = self.outcomes.send(Err(refusal.clone()));
                respond(request, refusal.status(), &format!("toolprism captured nothing: {refusal}."));
            }
        }
    }

    fn body(&self, request: &mut Request) -> Result<Vec<u8>, Refusal> {
        let mut body = Vec::new();
        self.unfinished.fetch_add(1, Ordering::Relaxed);
        let read = request.as_reader().take(MAX_BYTES as u64 + 1).read_to_end(&mut body);
        self.unfinished.fetch_sub(1, Ordering::Relaxed);
        if body.len() > MAX_BYTES {
            Err(Refusal::TooLarge)
        } else if read.is_err() || request.body_length().is_some_and(|length| body.len() < length) {
            Err(Refusal::Unfinished)
        } else {
            Ok(body)
        }
    }
}

fn check_head(request: &Request) -> Result<(), Refusal> {
    let header = |name: &'static str| {
        request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
    };
    // Browsers send these, and a name that was pointed at loopback shows in `Host`. Node sends `Sec-Fetch-Mode` too.
    let is_local = |host: &str| ["127.0.0.1", "localhost"].contains(&host.split(':').next().unwrap_or(host));
    if header("Origin").is_some() || header("Sec-Fetch-Site").is_some() || !header("Host").is_none_or(is_local) {
        Err(Refusal::WebPage)
    } else if *request.method() != Method::Post {
        Err(Refusal::NotPost)
    } else if header("Content-Encoding").is_some_and(|encoding| encoding != "identity") {
        Err(Refusal::Compressed)
    } else if request.body_length().is_some_and(|length| length > MAX_BYTES) {
        Err(Refusal::TooLarge)
    } else {
        Ok(())
    }
}

fn tools_of(body: &[u8]) -> Result<Captured, Refusal> {
    let arena = Bump::new();
    let body = str::from_utf8(body).map_err(|_| Refusal::NotJson)?;
    let whole = Parser::new(&arena).document(body).map_err(|_| Refusal::NotJson)?;
    let text = format!("{:#}\n", only_tools(&arena, whole).ok_or(Refusal::NoTools)?);
    let catalog = Catalog::from_bytes("captured request", text.as_bytes()).map_err(|error| match error.kind {
        LoadErrorKind::NoTools => Refusal::NoTools,
        kind => Refusal::Unreadable(kind),
    })?;
    if catalog.tools().iter().all(|tool| matches!(tool.kind(), ToolKind::Malformed(_))) {
        return Err(Refusal::NoTools);
    }
    Ok((text, catalog))
}

/// The request's lists of tools in their places, without the conversation around them.
fn only_tools<'a>(arena: &'a Bump, value: Json<'a>) -> Option<Json<'a>> {
    if value.is_array() {
        let items: Vec<_> = value.items().iter().filter_map(|item| only_tools(arena, *item)).collect();
        return (!items.is_empty()).then(|| Kind::array(arena, &items).at(value.at));
    }
    let mut members = Vec::new();
    for member in value.members().iter().filter(|member| !CONVERSATION.contains(&member.key)) {
        if LISTS.contains(&member.key) && member.value.is_array() {
            let entries: Vec<_> = member.value.items().iter().map(|entry| without_credentials(arena, *entry)).collect();
            members.push(member.with(Kind::array(arena, &entries).at(member.at)));
        } else if let Some(inner) = only_tools(arena, member.value) {
            members.push(member.with(inner));
        }
    }
    (!members.is_empty()).then(|| Kind::object(arena, &members).at(value.at))
}

fn respond(request: Request, status: u16, message: &str) {
    let body = error_body(request.url(), status, message).to_string();
    let mut response = Response::from_string(body).with_status_code(status);
    for line in ["Content-Type: application/json", "x-amzn-ErrorType: ValidationException", "x-should-retry: false"] {
        if let Ok(header) = line.parse::<Header>() {
            response.add_header(header);
        }
    }
    // The client may have gone; its tools are ours all the same.
    let _ = request.respond(response);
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
