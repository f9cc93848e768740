//! `capture -- COMMAND`, with shell scripts for clients. To send, they start this test program to run only [`send`].

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use crate::{Run, Scratch};

#[test]
#[ignore = "the clients of other tests send their requests with this"]
fn send() {
    let Ok(names) = std::env::var("SEND_TOOLS") else { return };
    let tools: Vec<_> = names.split(',').map(|name| json!({"name": name, "input_schema": {}})).collect();
    let body = json!({"tools": tools}).to_string();
    let url = std::env::var("ANTHROPIC_BASE_URL").unwrap();
    let mut stream = TcpStream::connect(url.strip_prefix("http://").unwrap()).unwrap();
    let length = body.len();
    write!(stream, "POST /v1/messages HTTP/1.1\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
        .unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
}

/// A `capture` of the client `name`, in whose script `send a,b` sends those tools.
fn capture(scratch: &Scratch, options: &[&str], name: &str, script: &str) -> Command {
    let send = r#"send() { SEND_TOOLS=$1 "$TEST_PROGRAM" --exact client::send --ignored; }"#;
    scratch.write("script", &format!("#!/bin/sh\n{send}\n{script}\n"));
    // A file that this process wrote could still be open in another test's child, and then cannot be run.
    let mut install = Command::new("install");
    assert!(install.args(["-m", "755", "script", name]).current_dir(scratch.0.path()).status().unwrap().success());
    let program = format!("./{name}");
    let mut command = scratch.command(&[&["capture"], options, &["--", &program, "-p", "hi"]].concat());
    command.env("TEST_PROGRAM", std::env::current_exe().unwrap()).env("HOME", scratch.0.path());
    command.env_remove("GEMINI_CLI_HOME").env_remove("OPENCODE_CONFIG_CONTENT");
    command
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

#[test]
fn any_command_gets_base_urls_and_dummy_keys_and_its_output_stays_out_of_ours() {
    let scratch = Scratch::new();
    let script = r#"echo noise; echo noise >&2; cat; env > env; echo "$@" > words; send a; send b,c; exit 1"#;
    let mut command = capture(&scratch, &[], "agent", script);
    command.env("OPENAI_API_KEY", "hunter2").env("ANTHROPIC_AUTH_TOKEN", "hunter2").env("NO_PROXY", "intranet");
    command.env(
        "OPENCODE_CONFIG_CONTENT",
        r#"{"mcp": {"s": 1}, "provider": {"openai": {"options": {"apiKey": "hunter2"}}}}"#,
    );
    let run = run(&mut command);
    assert_eq!(run.names(), ["b", "c"]);
    assert!(run.code == 0 && !run.err.contains("noise"), "{}", run.err);
    assert_eq!(scratch.read("words").unwrap(), "-p hi\n");

    let environment = scratch.read("env").unwrap();
    let variable = |name| environment.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap();
    assert!(!environment.contains("hunter2"));
    assert_eq!(variable("OPENAI_BASE_URL"), format!("{}/v1", variable("ANTHROPIC_BASE_URL")));
    assert_eq!(variable("no_proxy"), "intranet,127.0.0.1");
    let opencode: Value = serde_json::from_str(variable("OPENCODE_CONFIG_CONTENT")).unwrap();
    assert_eq!(opencode["mcp"], json!({"s": 1}));
    assert_eq!(opencode["provider"]["openai"]["options"]["baseURL"], variable("OPENAI_BASE_URL"));
}

#[test]
fn a_known_client_gets_its_switches_first_and_its_files_only_while_it_runs() {
    let scratch = Scratch::new();
    let run = run(&mut capture(&scratch, &[], "claude", r#"printf '%s\n' "$@" > words; cp "$2" given; send a"#));
    assert_eq!(run.names(), ["a"]);
    let words = scratch.read("words").unwrap();
    let ["--settings", file, "-p", "hi"] = words.lines().collect::<Vec<_>>()[..] else { panic!("{words}") };
    assert!(!std::path::Path::new(file).exists());
    let settings: Value = serde_json::from_str(&scratch.read("given").unwrap()).unwrap();
    assert_eq!(settings["env"]["ENABLE_TOOL_SEARCH"], "false");
    assert!(run.err.contains(settings["env"]["ANTHROPIC_BASE_URL"].as_str().unwrap()));
}

#[test]
fn a_client_that_saves_its_settings_saves_a_copy() {
    let scratch = Scratch::new();
    scratch.write(".gemini/settings.json", "mine");
    scratch.write(".gemini/extensions/one", "extension");
    let script =
        r#"cd "$GEMINI_CLI_HOME/.gemini"; send "$(cat settings.json),$(cat extensions/one)"; echo x > settings.json"#;
    assert_eq!(run(&mut capture(&scratch, &[], "gemini", script)).names(), ["mine", "extension"]);
    assert_eq!(scratch.read(".gemini/settings.json").unwrap(), "mine");
    assert_eq!(scratch.read(".gemini/extensions/one").unwrap(), "extension");
}

#[test]
fn a_client_that_sends_nothing_is_explained_without_secrets() {
    let scratch = Scratch::new();
    let mut command = capture(&scratch, &[], "agent", r#"echo "cannot log in with $OTHER_TOKEN"; exit 3"#);
    let run = run(command.env("OTHER_TOKEN", "hunter2"));
    assert_eq!((run.code, run.out.as_str()), (2, ""));
    assert!(run.err.contains("(exit status: 3)") && run.err.contains("cannot log in with •••"), "{}", run.err);

    let missing = scratch.run("capture -- no-such-client");
    assert!(missing.code == 2 && missing.err.contains("no-such-client could not be started"), "{}", missing.err);
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_capture_the_time_limit_or_a_signal() {
    const STUBBORN: &str = "trap '' TERM; sleep 60 & near=$!; setsid sleep 60 & echo $$ $near $! > pids";
    let assert_gone = |scratch: &Scratch| {
        let pids = scratch.read("pids").unwrap();
        let living = pids.split_whitespace().filter(|pid| std::path::Path::new("/proc").join(pid).exists());
        assert_eq!((pids.split_whitespace().count(), living.count()), (3, 0));
    };
    let scratch = Scratch::new();
    assert_eq!(run(&mut capture(&scratch, &[], "agent", &format!("{STUBBORN}; send a; wait"))).names(), ["a"]);
    assert_gone(&scratch);

    let scratch = Scratch::new();
    let late = run(&mut capture(&scratch, &["--timeout", "2"], "agent", &format!("{STUBBORN}; wait")));
    assert!(late.code == 2 && late.err.contains("came in time"), "{}", late.err);
    assert_gone(&scratch);

    let scratch = Scratch::new();
    let script = format!("{STUBBORN}; send a; kill -INT $PPID; wait");
    let interrupted = run(&mut capture(&scratch, &[], "agent", &script));
    assert_eq!((interrupted.code, interrupted.out.as_str()), (130, ""));
    assert_gone(&scratch);
}
