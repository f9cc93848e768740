//! Live servers and captured requests, all on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr};

use serde_json::{Value, json};

use crate::{Run, Scratch, server};

fn command(variables: &str) -> String {
    format!("{variables} '{}'", server::command().join("' '"))
}

#[test]
fn every_page_is_listed_over_stdio_with_its_key_order() {
    let run = Scratch::new().piped(&["list", "--mcp", &command("SERVER_MODE=work")], "");
    assert_eq!(run.names(), ["first", "broken", "last"]);
    assert_eq!(run.json()["tools"][0].to_string(), server::first_tool().to_string());
}

fn list(mode: &str) -> Run {
    Scratch::new().piped(&["list", "--mcp", &command(&format!("SERVER_MODE={mode}"))], "")
}

#[test]
fn a_server_without_a_handshake_is_listed() {
    assert_eq!(list("no-handshake").names(), ["first", "broken", "last"]);
}

#[test]
fn an_empty_cursor_is_followed_and_ends_the_list_only_where_it_leads_nowhere() {
    assert_eq!(list("empty-cursor").names(), ["first", "last"]);
    assert_eq!(list("ends-with-empty-cursor").names(), ["first"]);
    assert_eq!(list("refuses-empty-cursor").names(), ["first"]);
}

#[test]
fn pages_that_never_end_are_given_up() {
    for (mode, why) in [("loop", "repeats a cursor"), ("endless", "5,000"), ("endless-and-large", "32.0 MiB")] {
        let run = list(mode);
        assert!(run.code == 2 && run.err.contains("never end") && run.err.contains(why), "{}", run.err);
    }
}

#[test]
fn a_part_of_a_secret_that_a_server_echoes_is_masked() {
    let run = list("echo DATABASE=postgres://me:hunter2@db/x");
    assert!(run.err.contains("refused •••") && !run.err.contains("hunter2"), "{}", run.err);
}

#[test]
fn a_server_that_dies_is_explained_without_its_secrets() {
    let run = Scratch::new().piped(&["check", "--mcp", &command("SERVER_MODE=die API_KEY=hunter2")], "");
    assert!(run.code == 2 && run.err.contains("cannot log in with •••") && run.err.contains('3'), "{}", run.err);
}

#[cfg(target_os = "linux")]
#[test]
fn a_silent_server_is_ended_at_the_time_limit_and_on_a_signal() {
    let is_gone = |scratch: &Scratch| {
        std::fs::read_to_string(format!("/proc/{}/stat", scratch.read("server.pid").unwrap()))
            .map_or(true, |stat| stat.contains(") Z "))
    };
    let behind_launcher = format!("SERVER_MODE=hang sh -c \"{}; true\"", command(""));
    let scratch = Scratch::new();
    let run = scratch.piped(&["list", "--timeout", "2", "--mcp", &behind_launcher], "");
    assert!(run.code == 2 && run.err.contains("time limit") && is_gone(&scratch), "{}", run.err);

    let scratch = Scratch::new();
    let mut child = scratch.command(&["list", "--mcp", &behind_launcher]).spawn().unwrap();
    while scratch.read("server.pid").is_none_or(|pid| pid.is_empty()) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success() && is_gone(&scratch));
}

#[test]
fn a_configuration_starts_nothing_until_a_server_is_picked() {
    let (scratch, words) = (Scratch::new(), server::command());
    scratch.write(".mcp.json", &json!({"mcpServers": {"mine": {"command": words[0], "args": words[1..], "env": {"SERVER_MODE": "work", "API_KEY": "hunter2"}}}}).to_string());
    let run = scratch.run("check .mcp.json");
    assert!(
        run.code == 2
            && run.err.contains("--server NAME")
            && !run.err.contains("hunter2")
            && scratch.read("server.pid").is_none()
    );
    assert_eq!(scratch.run("list .mcp.json --server mine").names().len(), 3);
}

/// Starts a server that wants a token, and gives its address.
fn http_server(mode: &'static str, content_type: &'static str) -> String {
    let listener = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp", listener.server_addr());
    std::thread::spawn(move || {
        for mut request in listener.incoming_requests() {
            let has = |name, value| request.headers().iter().any(|own| own.field.equiv(name) && own.value == value);
            let is_known = has("Authorization", "Bearer hunter2");
            let has_session = has("Mcp-Session-Id", "s1") || mode == "no-handshake";
            let body: Option<Value> = serde_json::from_reader(request.as_reader()).ok();
            let (status, text) = match body {
                _ if !is_known => (400, format!("no such key in {}", request.url())),
                None => (405, String::new()),
                Some(body) if body["method"] == "tools/list" && !has_session => (400, String::new()),
                Some(body) => match server::answer(mode, &body) {
                    None => (202, String::new()),
                    Some(answer) if content_type == "application/json" => (200, answer.to_string()),
                    Some(answer) => (200, format!("event: message\ndata: {answer}\n\n")),
                },
            };
            let mut response = tiny_http::Response::from_data(text).with_status_code(status);
            for header in [format!("Content-Type: {content_type}"), "Mcp-Session-Id: s1".to_owned()] {
                response.add_header(header.parse::<tiny_http::Header>().unwrap());
            }
            request.respond(response).unwrap();
        }
    });
    url
}

#[test]
fn http_servers_get_their_headers_and_give_whole_tools() {
    let scratch = Scratch::new();
    for mode in ["work", "no-handshake"] {
        for content_type in ["application/json", "text/event-stream"] {
            let url = http_server(mode, content_type);
            let run = scratch.piped(&["list", "--mcp-url", &url, "--header", "Authorization: Bearer hunter2"], "");
            assert_eq!(run.names(), ["first", "broken", "last"], "{mode} {content_type}");
            assert_eq!(run.json()["tools"][0], server::first_tool());
        }
    }
    let refused = scratch.run(&format!("list --mcp-url {}/hunter3?key=hunter2", http_server("work", "text/plain")));
    assert!(
        refused.code == 2 && refused.err.contains("no such key") && !refused.err.contains("hunter"),
        "{}",
        refused.err
    );
}

/// A running `capture`.
struct Listener {
    child: Child,
    stderr: BufReader<ChildStderr>,
    address: String,
}

impl Listener {
    fn start(scratch: &Scratch, timeout: &str) -> Self {
        let mut child = scratch.command(&["capture", "--timeout", timeout]).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut line = String::new();
        stderr.read_line(&mut line).unwrap();
        let address = line.split("http://").nth(1).unwrap().split(' ').next().unwrap().to_owned();
        Self { child, stderr, address }
    }

    /// Sends a request that announces `length` bytes.
    fn send(&self, headers: &str, length: usize, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!("POST /v1/messages HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}");
        write!(stream, "{head}\r\n\r\n{body}").unwrap();
        stream
    }

    fn post(&self, headers: &str, body: &Value) -> String {
        let body = body.to_string();
        let mut answer = String::new();
        self.send(headers, body.len(), &body).read_to_string(&mut answer).unwrap();
        answer
    }

    fn finish(mut self) -> Run {
        let output = self.child.wait_with_output().unwrap();
        let mut err = String::new();
        self.stderr.read_to_string(&mut err).unwrap();
        Run { code: output.status.code().unwrap(), out: String::from_utf8(output.stdout).unwrap(), err }
    }
}

#[test]
fn capture_keeps_only_the_tools_and_says_what_it_turns_away() {
    let scratch = Scratch::new();
    let listener = Listener::start(&scratch, "30");
    let tools = |name| json!({"system": "hunter2", "messages": [{"role": "user", "content": "hunter2"}], "tools": [{"name": name, "input_schema": {}}]});
    assert!(
        listener.post("Host: 127.0.0.1\r\nOrigin: https://example.com", &tools("page")).starts_with("HTTP/1.1 403")
    );
    assert!(listener.post("Host: example.com", &tools("rebound")).starts_with("HTTP/1.1 403"));
    assert!(listener.post("Host: 127.0.0.1", &json!({"messages": []})).contains("holds no tools"));
    let answer = listener.post("Host: localhost:1\r\nx-api-key: hunter2", &tools("real"));
    assert!(answer.contains(r#"{"type":"error","error":{"type":"invalid_request_error""#));
    let run = listener.finish();
    assert_eq!(run.json(), json!({"tools": [{"name": "real", "input_schema": {}}]}));
    assert_eq!(run.err.matches("turned away: requests from web pages").count(), 2, "{}", run.err);
    assert!(run.err.contains("turned away: the request holds no tools"), "{}", run.err);
}

#[test]
fn a_half_sent_request_holds_up_neither_the_next_nor_the_time_limit() {
    let scratch = Scratch::new();
    let listener = Listener::start(&scratch, "30");
    let _stalled = listener.send("Host: localhost", 50_000, "{");
    let _stalled_and_refused = listener.send("Host: example.com", 50_000, "{");
    listener.post("Host: localhost", &json!({"tools": [{"name": "real"}]}));
    assert_eq!(listener.finish().names(), ["real"]);

    let listener = Listener::start(&scratch, "2");
    let _stalled = listener.send("Host: localhost", 50_000, "{");
    let run = listener.finish();
    assert!(run.code == 2 && run.err.contains("1 request stopped half-way"), "{}", run.err);
}

#[test]
fn no_output_but_their_own_export_holds_the_secrets_of_built_in_tools() {
    let scratch = Scratch::new();
    let mut request: Value = serde_json::from_str(include_str!("../engine/files/built-in-secrets.json")).unwrap();
    request["tools"].as_array_mut().unwrap().push(json!({"one": {"key": "SECRET"}, "other": {"key": "SECRET"}}));
    scratch.write("in.json", &request.to_string());
    scratch.write("in.yaml", &format!("name: mine\ntools: {}", request["tools"]));
    scratch.write("other.json", &request.to_string().replace("SECRET", "SECRET0"));
    let listener = Listener::start(&scratch, "30");
    listener.post("Host: localhost", &request);
    let mut runs = vec![listener.finish()];
    for file in ["in.json", "in.yaml"] {
        for line in [
            "list FILE",
            "check FILE --verbose",
            "check FILE --format json",
            "check FILE --format sarif",
            "check FILE --format markdown",
            "check FILE --format html",
            "diff FILE --to openai-responses",
            "diff FILE other.json",
            "diff FILE other.json --format json",
            "convert FILE --to gemini --rejected skip",
            "FILE --to openai-responses",
        ] {
            runs.push(scratch.run(&line.replace("FILE", file)));
        }
    }
    for run in runs {
        assert!(!run.out.is_empty() && !(run.out.clone() + &run.err).contains("SECRET"), "{}{}", run.out, run.err);
    }
    let export = scratch.run("convert in.json --to openai-responses --rejected skip");
    assert_eq!(export.json()["tools"][1], request["tools"][1]);
}
