//! A small MCP server. Over stdio it is this test program, started again to run only [`serve`].

use std::io::{BufRead, Write};

use serde_json::{Value, json};

/// Two pages, with one malformed tool and keys that are out of order.
pub fn answer(request: &Value) -> Option<Value> {
    let result = match (request["method"].as_str()?, request["params"]["cursor"].as_str()) {
        ("initialize", _) => {
            json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "test", "version": "1"}})
        }
        ("tools/list", None) => {
            json!({"tools": [{"name": "first", "inputSchema": {"type": "object", "properties": {"z": {}, "a": {}}}}], "nextCursor": "2"})
        }
        ("tools/list", _) => {
            json!({"tools": [{"name": "broken", "inputSchema": 7}, {"name": "last", "inputSchema": {"type": "object"}}]})
        }
        ("tools/call", _) => panic!("a tool was called"),
        _ => json!({}),
    };
    Some(json!({"jsonrpc": "2.0", "id": request.get("id")?, "result": result}))
}

/// The program and arguments that start the server.
pub fn command() -> Vec<String> {
    [std::env::current_exe().unwrap().to_str().unwrap(), "--exact", "server::serve", "--ignored", "--nocapture"]
        .map(String::from)
        .into()
}

#[test]
#[ignore = "other tests start this as their server"]
fn serve() {
    let Ok(mode) = std::env::var("SERVER_MODE") else { return };
    let mut out = std::io::stdout();
    writeln!(out, "\na stray line").unwrap();
    std::fs::write("server.pid", std::process::id().to_string()).unwrap();
    match mode.as_str() {
        "die" => {
            writeln!(std::io::stderr(), "cannot log in with {}", std::env::var("API_KEY").unwrap()).unwrap();
            std::process::exit(3);
        }
        "hang" => std::thread::sleep(std::time::Duration::from_secs(60)),
        _ => {}
    }
    for line in std::io::stdin().lock().lines() {
        answer(&serde_json::from_str(&line.unwrap()).unwrap()).inspect(|answer| writeln!(out, "{answer}").unwrap());
    }
}
