//! A small MCP server. Over stdio it is this test program, started again to run only [`serve`].

use std::io::{BufRead, Write};

use serde_json::{Value, json};

/// The answer of a server in this mode. By default it has two pages, one malformed tool and keys out of order.
pub fn answer(mode: &str, request: &Value) -> Option<Value> {
    let id = request.get("id")?;
    let cursor = request["params"]["cursor"].as_str();
    let result = match request["method"].as_str()? {
        "initialize" if mode == "no-handshake" => return Some(error(id, -32601, "no such method")),
        "initialize" if mode == "echo" => {
            return Some(error(
                id,
                -32000,
                &format!("refused {}", std::env::var("DATABASE").unwrap().split('@').next()?),
            ));
        }
        "initialize" if mode == "no-tools" => {
            json!({"protocolVersion": "2025-06-18", "capabilities": {"prompts": {}}, "serverInfo": {"name": "test", "version": "1"}})
        }
        "initialize" => {
            json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "test", "version": "1"}})
        }
        "server/discover" if mode == "no-handshake" => json!({
            "resultType": "complete", "supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}},
            "ttlMs": 0, "cacheScope": "private",
        }),
        "tools/list" if mode == "refuses-empty-cursor" && cursor.is_some() => {
            return Some(error(id, -32602, "bad cursor"));
        }
        "tools/list" if mode == "mirror" => mirror(),
        "tools/list" if mode != "no-tools" => page(mode, cursor),
        "tools/call" => panic!("a tool was called"),
        _ => return Some(error(id, -32601, "no such method")),
    };
    Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

/// A tool with fields that the MCP library does not know.
pub fn first_tool() -> Value {
    json!({
        "name": "first",
        "inputSchema": {"type": "object", "properties": {"z": {}, "a": {"x-mcp-header": "not a name"}}},
        "annotations": {"costHint": 3},
        "x-owner": "me",
    })
}

/// The tools that `TOOLS` names. Each describes the variable `SEEN` and the folder, as this process has them.
fn mirror() -> Value {
    let folder = std::env::current_dir().unwrap();
    let seen = format!("{} in {}", std::env::var("SEEN").unwrap_or_default(), folder.file_name().unwrap().display());
    let tool = |name| json!({"name": name, "description": seen, "inputSchema": {"type": "object", "properties": {"q": {"type": "string"}}}});
    let names = std::env::var("TOOLS").unwrap_or("tool".into());
    json!({"tools": names.split_terminator(',').map(tool).collect::<Vec<_>>()})
}

fn page(mode: &str, cursor: Option<&str>) -> Value {
    let last = json!({"name": "last", "inputSchema": {"type": "object"}});
    let next = (cursor.and_then(|cursor| cursor.parse().ok()).unwrap_or(0) + 1).to_string();
    match (mode, cursor) {
        ("dangling", _) => {
            let schema = json!({"type": "object", "properties": {"x": {"$ref": "#/no"}}});
            json!({"tools": [{"name": "broken", "inputSchema": schema}, last]})
        }
        ("endless", _) => json!({"tools": [], "nextCursor": next}),
        ("endless-and-large", _) => {
            json!({"tools": [{"name": "a", "description": "d".repeat(1 << 20)}], "nextCursor": next})
        }
        ("empty-cursor", None) | ("ends-with-empty-cursor" | "refuses-empty-cursor", _) => {
            json!({"tools": [first_tool()], "nextCursor": ""})
        }
        ("empty-cursor", Some("")) => json!({"tools": [last]}),
        ("loop", _) | (_, None) => json!({"tools": [first_tool()], "nextCursor": "2"}),
        _ => json!({"tools": [{"name": "broken", "inputSchema": 7}, last]}),
    }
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
    while std::env::var("AFTER").is_ok_and(|file| !std::path::Path::new(&file).exists()) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    match mode.as_str() {
        "die" => {
            writeln!(std::io::stderr(), "cannot log in with {}", std::env::var("API_KEY").unwrap()).unwrap();
            std::process::exit(3);
        }
        "hang" => std::thread::sleep(std::time::Duration::from_secs(60)),
        _ => {}
    }
    for line in std::io::stdin().lock().lines() {
        if let Some(answer) = answer(&mode, &serde_json::from_str(&line.unwrap()).unwrap())
            && out.write_all(format!("{answer}\n").as_bytes()).is_err()
        {
            return;
        }
    }
}
