//! Live servers and captured requests, all on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::{Scratch, server};

fn command(variables: &str) -> String {
    format!("{variables} '{}'", server::command().join("' '"))
}

#[test]
fn every_page_is_listed_over_stdio_with_its_key_order() {
    let run = Scratch::new().piped(&["list", "--mcp", &command("SERVER_MODE=work")], "");
    assert_eq!(run.names(), ["first", "broken", "last"]);
    assert!(run.out.find("\"z\"") < run.out.find("\"a\""));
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

#[test]
fn http_servers_get_their_headers() {
    let listener = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp", listener.server_addr());
    std::thread::spawn(move || {
        for mut request in listener.incoming_requests() {
            let is_known = request
                .headers()
                .iter()
                .any(|header| header.field.equiv("Authorization") && header.value == "Bearer hunter2");
            let body: Option<Value> = serde_json::from_reader(request.as_reader()).ok();
            let (status, text) = match body.map(|body| server::answer(&body)) {
                _ if !is_known => (401, String::new()),
                None => (405, String::new()),
                Some(answer) => answer.map_or((202, String::new()), |answer| (200, answer.to_string())),
            };
            let json: tiny_http::Header = "Content-Type: application/json".parse().unwrap();
            request.respond(tiny_http::Response::from_string(text).with_status_code(status).with_header(json)).unwrap();
        }
    });
    let scratch = Scratch::new();
    assert_eq!(
        scratch.piped(&["list", "--mcp-url", &url, "--header", "Authorization: Bearer hunter2"], "").names().len(),
        3
    );
    let refused = scratch.run(&format!("list --mcp-url {url}?key=hunter2"));
    assert!(refused.code == 2 && !refused.err.contains("hunter2"), "{}", refused.err);
}

#[test]
fn capture_keeps_only_the_tools_and_refuses_web_pages() {
    let scratch = Scratch::new();
    let mut child = scratch.command(&["capture", "--timeout", "30"]).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address = line.split("http://").nth(1).unwrap().split(' ').next().unwrap();
    let post = |headers: &str, body: Value| {
        let (mut stream, body, mut answer) = (TcpStream::connect(address).unwrap(), body.to_string(), String::new());
        write!(
            stream,
            "POST /v1/messages HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let tools = |name| json!({"system": "hunter2", "messages": [{"role": "user", "content": "hunter2"}], "tools": [{"name": name, "input_schema": {}}]});
    assert!(post("Host: 127.0.0.1\r\nOrigin: https://example.com", tools("page")).starts_with("HTTP/1.1 403"));
    assert!(post("Host: example.com", tools("rebound")).starts_with("HTTP/1.1 403"));
    assert!(post("Host: 127.0.0.1", json!({"messages": []})).contains("holds no tools"));
    assert!(
        post("Host: localhost:1\r\nx-api-key: hunter2", tools("real"))
            .contains(r#"{"type":"error","error":{"type":"invalid_request_error""#)
    );
    let captured: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(captured, json!({"tools": [{"name": "real", "input_schema": {}}]}));
}
