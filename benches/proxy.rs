//! A call's round trip through the proxy, beside `cat | server | cat`, and the proxy's start-up time and memory.
//!
//! The server is this program, and does next to nothing, so all that is measured is the way there and back.
//! `OTHER_PROXY` adds another proxy's command, which is given the server's as its arguments.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const STARTS: usize = 7;
/// The ways take turns, so that a busy moment hits all alike.
const TURNS: usize = 40;
const CALLS_A_TURN: usize = 50;
const TOOLS: usize = 30;

fn main() {
    if std::env::args().any(|argument| argument == "serve") {
        return serve();
    }
    let proxy = std::env::var("TOOLPRISM").unwrap_or_else(|_| env!("CARGO_BIN_EXE_toolprism").to_owned());
    let mut ways = vec![
        Way::new("direct", r#"exec "$@""#),
        Way::new("cat | server | cat", r#"cat | "$@" | cat"#),
        Way::new("toolprism proxy", &format!(r#"BEHIND_TOOLPRISM=1 exec '{proxy}' proxy -- "$@""#)),
    ];
    if let Ok(other) = std::env::var("OTHER_PROXY") {
        ways.push(Way::new("other proxy", &format!(r#"exec {other} "$@""#)));
    }
    let cases = [
        ("small call", json!({"name": "tool_1", "arguments": {"text": "hello", "limit": 5}})),
        ("restored call", json!({"name": "a_b", "arguments": {"page_size_": 5, "text": "hello"}})),
        ("100 KB each way", json!({"name": "tool_1", "arguments": {"text": "word ".repeat(20_000)}})),
    ];
    for (case, call) in cases {
        let mut times = vec![Vec::new(); ways.len()];
        for _ in 0..TURNS {
            for (way, times) in ways.iter_mut().zip(&mut times) {
                let request = line("tools/call", &call);
                times.extend((0..CALLS_A_TURN).map(|_| way.session.ask(&request)));
            }
        }
        let medians: Vec<_> = times.into_iter().map(median).collect();
        for (way, time) in ways.iter().zip(&medians) {
            let ratio = time.as_secs_f64() / medians[1].as_secs_f64();
            println!("{case:16} {:20} {time:>10.1?} {ratio:>7.2} times cat's", way.name);
        }
    }
    for Way { name, session, to_handshake, to_list } in ways {
        println!("{name:20} handshake after {to_handshake:.1?}, list after {to_list:.1?}, peak {}", session.memory());
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn line(method: &str, parameters: &Value) -> String {
    format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}))
}

struct Way {
    name: &'static str,
    session: Session,
    to_handshake: Duration,
    to_list: Duration,
}

impl Way {
    fn new(name: &'static str, script: &str) -> Self {
        let identity = json!({"name": "bench", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": identity});
        let mut handshakes = Vec::new();
        let mut lists = Vec::new();
        loop {
            let started = Instant::now();
            let mut session = Session::start(script);
            session.ask(&line("initialize", &hello));
            handshakes.push(started.elapsed());
            session.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
            session.ask(&line("tools/list", &json!({})));
            lists.push(started.elapsed());
            if lists.len() == STARTS {
                return Self { name, session, to_handshake: median(handshakes), to_list: median(lists) };
            }
        }
    }
}

struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Session {
    fn start(script: &str) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", script, "sh"]).arg(std::env::current_exe().unwrap()).arg("serve");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { output: BufReader::with_capacity(1 << 16, child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    fn ask(&mut self, request: &str) -> Duration {
        let mut answer = String::new();
        let started = Instant::now();
        self.send(request);
        self.output.read_line(&mut answer).unwrap();
        let time = started.elapsed();
        assert!(answer.contains("\"result\"") && !answer.contains("\"isError\":true"), "{answer}");
        time
    }

    /// Of the first process alone, on Linux.
    fn memory(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap_or_default();
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

fn serve() {
    let tool = |name: String, number: &str| {
        let properties = json!({"text": {"type": "string"}, number: {"type": "integer", "exclusiveMinimum": 0}});
        json!({"name": name, "description": "Echoes", "inputSchema": {"type": "object", "properties": properties}})
    };
    let mut tools: Vec<_> = (2..TOOLS).map(|number| tool(format!("tool_{}", number - 1), "limit")).collect();
    // Another proxy renames nothing, and passes the restored call on to a tool that has its name as it is.
    let is_behind_toolprism = std::env::var_os("BEHIND_TOOLPRISM").is_some();
    tools.push(tool(if is_behind_toolprism { "a b" } else { "a_b" }.to_owned(), "page[size]"));
    tools.push(tool("last".to_owned(), "limit"));
    for line in std::io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let Some(id) = request.get("id") else { continue };
        let mut answer = json!({"jsonrpc": "2.0", "id": id});
        match request["method"].as_str().unwrap_or_default() {
            "initialize" => {
                let identity = json!({"name": "bench", "version": "1"});
                answer["result"] =
                    json!({"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": identity});
            }
            "tools/list" => answer["result"] = json!({"tools": tools}),
            "tools/call" => {
                let Value::Object(call) = &request["params"] else { continue };
                assert!(!is_behind_toolprism || !call["arguments"].as_object().unwrap().contains_key("page_size_"));
                answer["result"] = json!({"content": [{"type": "text", "text": call["arguments"]["text"]}]});
            }
            _ => answer["error"] = json!({"code": -32601, "message": "no such method"}),
        }
        std::io::stdout().write_all(format!("{answer}\n").as_bytes()).unwrap();
    }
}
