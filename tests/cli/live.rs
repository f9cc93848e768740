//! Live servers, all on loopback.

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

#[cfg(unix)]
#[test]
fn what_a_server_inherits_is_masked_unless_it_is_known_to_be_harmless() {
    let scratch = Scratch::new();
    scratch.write("server.sh", r#"printf 'got %s, %.9s... and %s\n' "$MY_TOKEN" "$GH_PAT" "$LOGNAME" >&2; exit 1"#);
    let mut command = scratch.command(&["list", "--mcp", "sh server.sh"]);
    command.envs([("MY_TOKEN", "hunter2"), ("GH_PAT", "ghp_Q7mZp2LxVr9T"), ("LOGNAME", "wilhelmina")]);
    let err = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(err.contains("got •••, •••... and wilhelmina"), "{err}");

    scratch.write("server.sh", r#"echo "got $DB_LOGIN $HOOK $LEVEL $DB_PORT $PLUGINS." >&2; exit 1"#);
    let mut command = scratch.command(&["list", "--mcp", "sh server.sh"]);
    command.envs([("DB_LOGIN", "hunter2"), ("HOOK", "/services/T00/Zq81x"), ("LEVEL", "debug"), ("DB_PORT", "5432")]);
    let err = String::from_utf8(command.env("PLUGINS", "/usr/missing").output().unwrap().stderr).unwrap();
    assert!(err.contains("got ••• ••• debug 5432 /usr/missing."), "{err}");
}

#[cfg(unix)]
#[test]
fn a_script_is_named_in_its_traceback_and_nothing_else_that_it_was_given() {
    let scratch = Scratch::new();
    scratch.write("weather.sh", r#"echo "in $0: $1, $2, $3" >&2; exit 1"#);
    scratch.write("hunter3.pem", "");
    let said = |variables: &str| {
        scratch.piped(&["list", "--mcp", &format!("{variables} sh weather.sh hunter2.py hunter3.pem hunter4")], "").err
    };
    assert!(said("").contains("in weather.sh: •••, •••, •••"), "{}", said(""));
    assert!(said("PASSWORD=weather").contains("in •••.sh: "), "{}", said("PASSWORD=weather"));
}

#[cfg(unix)]
#[test]
fn a_server_that_dies_is_noticed_though_its_child_holds_its_output() {
    let scratch = Scratch::new();
    scratch.write("server.sh", "sleep 60 &\nread -r hello\necho 'no database' >&2\nexit 3");
    let run = scratch.piped(&["list", "--timeout", "20", "--mcp", "sh server.sh"], "");
    let cause = "it ended before it listed its tools (exit status: 3)";
    assert!(run.code == 2 && run.err.contains(cause) && run.err.contains("no database"), "{}", run.err);
}

#[cfg(unix)]
#[test]
fn a_launcher_may_end_and_leave_its_server_running() {
    let scratch = Scratch::new();
    scratch.write("launch.sh", &format!("exec 3<&0\n(sleep 1; {}) <&3 &", command("SERVER_MODE=work")));
    assert_eq!(scratch.piped(&["list", "--mcp", "sh launch.sh"], "").names(), ["first", "broken", "last"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_process_that_leaves_its_servers_session_is_ended_too() {
    let scratch = Scratch::new();
    let script =
        "setsid sh -c 'echo $$ >left.pid; exec sleep 60' >/dev/null &\nuntil [ -s left.pid ]; do sleep 0.05; done";
    scratch.write("server.sh", script);
    scratch.write(".mcp.json", &json!({"mcpServers": {"a": {"command": "sh", "args": ["server.sh"]}}}).to_string());
    for input in [[".mcp.json", "--server=all"], ["--mcp", "sh server.sh"]] {
        scratch.write("left.pid", "");
        scratch.piped(&["check", input[0], input[1]], "");
        let process = format!("/proc/{}/stat", scratch.read("left.pid").unwrap().trim().parse::<u32>().unwrap());
        assert!(!std::path::Path::new(&process).exists(), "{input:?}");
    }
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
