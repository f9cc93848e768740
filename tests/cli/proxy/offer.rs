//! The changed entry that is offered for a server with a fault.

use serde_json::{Value, json};

use crate::{Scratch, server};

const PROGRAM: &str = env!("CARGO_BIN_EXE_toolprism");

/// A configuration whose server `mine` has this tool.
fn configured(tool: &str) -> Scratch {
    let words = server::command();
    let environment = json!({"SERVER_MODE": "mirror", "TOOLS": tool, "API_KEY": "hunter2"});
    let entry = json!({"command": words[0], "args": words[1..], "env": environment});
    let scratch = Scratch::new();
    scratch.write("mcp.json", &json!({"mcpServers": {"mine": entry}}).to_string());
    scratch
}

fn entry_of(scratch: &Scratch, name: &str) -> Value {
    let run = scratch.run(&format!("proxy-entry mcp.json --server {name}"));
    serde_json::from_str::<Value>(&format!("{{{}}}", run.out)).unwrap()[name].take()
}

#[test]
fn the_offered_entry_ends_the_fault_and_no_secret_is_shown() {
    let scratch = configured("read file");
    let before = scratch.read("mcp.json");
    for command in ["check", "check --format json", "diff --to gemini"] {
        let run = scratch.run(&format!("{command} mcp.json --server mine"));
        assert!(run.err.contains(r#"["proxy", "--server-name=mine", "--", "#), "{}", run.err);
        assert!(run.err.contains(r#""API_KEY": "•••""#) && run.err.contains("toolprism proxy-entry"));
        assert!(!run.err.contains("hunter2") && !run.out.contains("hunter2"));
    }
    assert_eq!(scratch.read("mcp.json"), before);

    scratch.write("mcp.json", &json!({"mcpServers": {"mine": entry_of(&scratch, "mine")}}).to_string());
    let run = scratch.run("check mcp.json --server mine");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
}

#[test]
fn the_offer_is_for_the_targets_that_were_named() {
    let scratch = configured("fine");
    assert_eq!(scratch.run("check mcp.json --server mine").err, "");
    assert!(scratch.run("check mcp.json --server mine --to openai-strict").err.contains("--for=openai-strict"));
}

#[test]
fn each_client_gets_its_own_form() {
    let scratch = Scratch::new();
    let proxy = [PROGRAM, "proxy", "--server-name=a"];
    let remote = ["--mcp-url", "http://127.0.0.1/mcp", "--header-env", "X-Key=MCP_HEADER_X_KEY"];
    let cases = [
        (
            "mcpServers",
            json!({"type": "http", "url": remote[1], "headers": {"X-Key": "k"}, "excludeTools": ["drop all"]}),
            json!({"type": "stdio", "command": PROGRAM, "args": ([&proxy[1..], &remote].concat()),
                "env": {"MCP_HEADER_X_KEY": "k"}, "excludeTools": ["drop all", "drop_all"]}),
        ),
        (
            "mcp",
            json!({"type": "remote", "url": remote[1], "headers": {"X-Key": "{env:K}"}}),
            json!({"type": "local", "command": ([&proxy[..], &remote].concat()), "environment": {"MCP_HEADER_X_KEY": "{env:K}"}}),
        ),
        (
            "mcp",
            json!({"type": "local", "command": ["npx", "x"], "timeout": 5}),
            json!({"type": "local", "command": ([&proxy[..], &["--", "npx", "x"]].concat()), "timeout": 5}),
        ),
        (
            "context_servers",
            json!({"command": {"path": "npx", "args": ["x"]}}),
            json!({"command": {"path": PROGRAM, "args": ["proxy", "--server-name=a", "--", "npx", "x"]}}),
        ),
    ];
    for (section, old, new) in cases {
        scratch.write("mcp.json", &json!({section: {"a": old}}).to_string());
        assert_eq!(entry_of(&scratch, "a"), new);
    }

    scratch.write(
        "config.toml",
        "[mcp_servers.\"a.b\"]\nurl = 'http://127.0.0.1/'\nbearer_token_env_var = 'T'\ntool_timeout_sec = 9",
    );
    let new: toml::Table = scratch.run("proxy-entry config.toml --server a.b").out.parse().unwrap();
    let new = &new["mcp_servers"]["a.b"];
    assert_eq!(new["args"][5].as_str(), Some("Authorization: Bearer ${T}"));
    assert!(new["env_vars"][0].as_str() == Some("T") && new["tool_timeout_sec"].as_integer() == Some(9));
}
