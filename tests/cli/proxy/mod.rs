//! The proxy, with the test as both its client and its server.

#[cfg(unix)]
mod messages;
mod offer;
#[cfg(unix)]
mod processes;
mod remote;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Output};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(20);

/// One side of the proxy.
struct End {
    writer: Option<Box<dyn Write>>,
    lines: Receiver<Vec<u8>>,
}

impl End {
    fn new(reader: impl Read + Send + 'static, writer: impl Write + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { writer: Some(Box::new(writer)), lines }
    }

    fn client_of(proxy: &mut Child) -> Self {
        Self::new(proxy.stdout.take().unwrap(), proxy.stdin.take().unwrap())
    }

    fn send_bytes(&mut self, line: &[u8]) {
        self.writer.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    fn send(&mut self, message: impl ToString) {
        self.send_bytes(message.to_string().as_bytes());
    }

    fn bytes(&self) -> Vec<u8> {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    fn line(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// Closes the proxy's input, and waits for its end.
    fn finish(mut self, proxy: Child) -> Output {
        self.writer = None;
        proxy.wait_with_output().unwrap()
    }
}

fn request(id: impl Into<Value>, method: &str, parameters: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": parameters})
}

fn call(id: i32, name: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": name, "arguments": arguments}))
}

fn result(id: impl Into<Value>, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "result": result})
}

fn tool(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": {"q": {"type": "string"}}}})
}

fn names(answer: &Value) -> Vec<&str> {
    answer["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}
