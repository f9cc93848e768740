//! A remote server, on loopback.

use std::process::Child;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use super::{End, PATIENCE, call, names, request, result, tool};
use crate::Scratch;

struct Remote {
    server: Server,
    client: End,
    proxy: Child,
    _scratch: Scratch,
}

struct Received {
    request: Request,
    body: Value,
}

impl Remote {
    fn new() -> Self {
        let scratch = Scratch::new();
        let server = Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}/mcp", server.server_addr());
        let mut command =
            scratch.command(&["proxy", "--mcp-url", &url, "-H", "X-Team: a", "--header-env", "X-Key=KEY"]);
        let mut proxy = command.env("KEY", "hunter2").spawn().unwrap();
        Self { server, client: End::client_of(&mut proxy), proxy, _scratch: scratch }
    }

    fn receive(&self, method: &str) -> Received {
        let mut request = self.server.recv_timeout(PATIENCE).unwrap().unwrap();
        assert_eq!(request.method().as_str(), method);
        let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        Received { request, body }
    }

    /// The server's part of a handshake.
    fn begin(&self, session: &str) {
        let hello = self.receive("POST");
        assert_eq!((hello.header("X-Key"), hello.header("Mcp-Session-Id")), (Some("hunter2"), None));
        let answer = result(0, json!({"protocolVersion": "2025-11-25"}));
        hello.respond(200, &format!("Mcp-Session-Id: {session}"), &format!("{answer:#}"));
        self.receive("POST").respond(202, JSON, "");
        self.receive("GET").respond(405, JSON, "");
    }

    fn shake_hands(&mut self) {
        self.client.send(request(0, "initialize", json!({})));
        self.client.send(json!({"method": "notifications/initialized"}));
        self.begin("one");
        assert_eq!(self.client.json()["id"], 0);
    }
}

const JSON: &str = "Content-Type: application/json";
const EVENTS: &str = "Content-Type: text/event-stream";

impl Received {
    fn header(&self, name: &'static str) -> Option<&str> {
        Some(self.request.headers().iter().find(|header| header.field.equiv(name))?.value.as_str())
    }

    fn respond(self, status: u16, header: &str, body: &str) {
        let response = Response::from_data(body).with_header(header.parse::<Header>().unwrap());
        self.request.respond(response.with_status_code(status)).unwrap();
    }

    fn answer(self, value: Value) {
        let answer = result(self.body["id"].clone(), value);
        self.respond(200, JSON, &answer.to_string());
    }
}

#[test]
fn a_session_is_kept_renewed_and_ended() {
    let mut remote = Remote::new();
    remote.shake_hands();
    remote.client.send(request(1, "tools/list", json!({})));
    remote.receive("POST").respond(404, JSON, "");
    remote.begin("two");
    let list = remote.receive("POST");
    assert_eq!((list.header("Mcp-Session-Id"), list.header("MCP-Protocol-Version")), (Some("two"), Some("2025-11-25")));
    list.answer(json!({"tools": [tool("a b")]}));
    assert_eq!(names(&remote.client.json()), ["a_b"]);
    remote.client.writer = None;
    assert_eq!(remote.receive("DELETE").header("Mcp-Session-Id"), Some("two"));
    assert!(remote.proxy.wait().unwrap().success());
}

#[test]
fn a_broken_stream_is_taken_up_again_while_other_requests_pass() {
    let mut remote = Remote::new();
    remote.shake_hands();
    remote.client.send(request(1, "slow", json!({})));
    let slow = remote.receive("POST");
    remote.client.send(request(2, "ping", json!({})));
    remote.receive("POST").answer(json!({}));
    assert_eq!(remote.client.json()["id"], 2);
    slow.respond(200, EVENTS, "id: e1\nretry: 1\ndata: {\"method\":\"progress\"}\n\n");
    assert_eq!(remote.client.line(), r#"{"method":"progress"}"#);
    let rest = remote.receive("GET");
    assert_eq!(rest.header("Last-Event-ID"), Some("e1"));
    rest.respond(200, EVENTS, &format!("data: {}\n\n", result(1, json!({}))));
    assert_eq!(remote.client.json(), result(1, json!({})));
}

#[test]
fn the_headers_of_the_new_protocol_are_in_the_servers_own_terms() {
    let mut remote = Remote::new();
    let mut called = call(1, "a_b", json!({"region": "Zürich"}));
    called["params"]["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    remote.client.send(called);
    let list = remote.receive("POST");
    assert_eq!(list.header("Mcp-Method"), Some("tools/list"));
    let schema = json!({"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}});
    list.answer(json!({"tools": [{"name": "a b", "inputSchema": schema}]}));
    let call = remote.receive("POST");
    assert_eq!((call.header("Mcp-Name"), call.header("MCP-Protocol-Version")), (Some("a b"), Some("2026-07-28")));
    assert_eq!(call.header("Mcp-Param-Region"), Some("=?base64?WsO8cmljaA==?="));
}

#[test]
fn a_refusal_answers_its_request_and_shows_no_secret() {
    let mut remote = Remote::new();
    remote.client.send(request(1, "server/discover", json!({})));
    remote.receive("POST").respond(400, JSON, r#"{"id":null,"error":{"code":-32000,"message":"no session"}}"#);
    assert_eq!(
        remote.client.json(),
        json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32000, "message": "no session"}})
    );
    remote.client.send(request(2, "ping", json!({})));
    remote.receive("POST").respond(401, JSON, "hunter2 may not see my-argument");
    let answer = remote.client.line();
    assert!(answer.contains("HTTP 401") && answer.contains("••• may not see"), "{answer}");
    let log = String::from_utf8(remote.client.finish(remote.proxy).stderr).unwrap();
    assert!(log.contains("HTTP 401") && !log.contains("my-argument"), "{log}");
}
