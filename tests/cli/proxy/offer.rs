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
fn a_filter_holds_where_a_new_name_clashes() {
    for (filter, is_dotted_served) in [("excludeTools", false), ("includeTools", true), ("enabled_tools", true)] {
        let scratch = configured("a.b,a_b");
        let mut configuration: Value = serde_json::from_str(&scratch.read("mcp.json").unwrap()).unwrap();
        configuration["mcpServers"]["mine"][filter] = json!(["a.b"]);
        scratch.write("mcp.json", &configuration.to_string());
        scratch.write("mcp.json", &json!({"mcpServers": {"mine": entry_of(&scratch, "mine")}}).to_string());
        let list: Value = serde_json::from_str(&scratch.run("convert mcp.json --server mine --to mcp").out).unwrap();
        let [served] = &list["tools"].as_array().unwrap()[..] else { panic!("{list}") };
        assert_eq!(served["name"] != "a_b", is_dotted_served, "{filter}");
    }
}

#[test]
fn a_permission_under_an_old_name_is_pointed_out() {
    let scratch = Scratch::new();
    let entry = json!({"command": "x", "autoApprove": ["a.b", "fine"], "tools": {"c.d": {"approval_mode": "prompt"}}});
    scratch.write("mcp.json", &json!({"mcpServers": {"a": entry}}).to_string());
    let said = scratch.run("proxy-entry mcp.json --server a").err;
    assert!(said.contains("`autoApprove` names `a.b`") && said.contains("`tools` names `c.d`"), "{said}");
    assert!(!said.contains("fine"));
}

#[test]
fn targets_that_cannot_share_a_list_get_no_entry() {
    let scratch = configured("read file");
    for command in ["check --to", "proxy-entry --for"] {
        let run = scratch.run(&format!("{command} gemini,openai-strict mcp.json --server mine"));
        assert!(run.err.contains("gemini and openai-strict cannot share one list"), "{}", run.err);
        assert!(!run.err.contains("--for=") && !run.out.contains("--for="));
    }
}

#[test]
fn the_offer_names_the_tools_that_would_be_left_out() {
    let scratch = Scratch::new();
    let words = server::command();
    let entry = json!({"command": words[0], "args": words[1..], "env": {"SERVER_MODE": "dangling"}});
    scratch.write("mcp.json", &json!({"mcpServers": {"a": entry}}).to_string());
    let said = scratch.run("check mcp.json --server a").err;
    assert!(said.contains("--server-name=a") && said.contains("leave out what cannot be sent: `broken`."), "{said}");
}

#[test]
fn a_refusal_gives_its_own_reason() {
    let scratch = Scratch::new();
    let servers = json!({
        "signed": {"url": "http://127.0.0.1/mcp", "oauth": {"clientSecret": "hunter2"}},
        "open": {"url": "http://127.0.0.1/mcp", "oauth": false},
        "again": {"command": PROGRAM, "args": ["proxy", "--", "x"]},
        "empty": {"timeout": 5},
    });
    scratch.write("mcp.json", &json!({"mcpServers": servers}).to_string());
    for (name, reason) in [
        ("signed", "mcp-remote URL"),
        ("again", "again is behind the proxy already"),
        ("empty", "empty has no command or address"),
    ] {
        let run = scratch.run(&format!("proxy-entry mcp.json --server {name}"));
        assert!(run.code != 0 && run.out.is_empty() && run.err.trim_end().ends_with(reason), "{}", run.err);
    }
    assert_eq!(entry_of(&scratch, "open")["command"], PROGRAM);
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
            json!({"type": "stdio", "command": PROGRAM, "env": {"MCP_HEADER_X_KEY": "k"},
                "args": ([&proxy[1..], &["--exclude-tool=drop all"], &remote].concat())}),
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
