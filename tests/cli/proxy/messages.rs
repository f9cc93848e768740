//! What passes, and what is changed on the way.

use std::fs::File;
use std::process::{Child, Command};

use serde_json::{Value, json};

use super::{End, call, names, request, result, tool};
use crate::Scratch;

struct Both {
    client: End,
    server: End,
    proxy: Child,
    _scratch: Scratch,
}

impl Both {
    fn new(flags: &[&str]) -> Self {
        let scratch = Scratch::new();
        assert!(Command::new("mkfifo").args(["in", "out"]).current_dir(&scratch.0).status().unwrap().success());
        let server = ["--", "sh", "-c", "cat out & exec cat > in"];
        let mut proxy = scratch.command(&[&["proxy"], flags, &server].concat()).spawn().unwrap();
        let folder = scratch.0.path();
        let server = End::new(File::open(folder.join("in")).unwrap(), File::create(folder.join("out")).unwrap());
        Self { client: End::client_of(&mut proxy), server, proxy, _scratch: scratch }
    }

    /// Answers the next request, which must be for a list, and gives its parameters.
    fn answer_list(&mut self, page: Value) -> Value {
        let asked = self.server.json();
        assert_eq!(asked["method"], "tools/list");
        self.server.send(result(asked["id"].clone(), page));
        asked["params"].clone()
    }

    fn list(&mut self, tools: Value) -> Value {
        self.client.send(request("list", "tools/list", json!({})));
        self.answer_list(json!({"tools": tools}));
        self.client.json()
    }

    fn log(self) -> String {
        String::from_utf8(self.client.finish(self.proxy).stderr).unwrap()
    }
}

#[test]
fn an_excluded_tool_is_neither_listed_nor_called() {
    let mut both = Both::new(&["--exclude-tool=a.b"]);
    let tools = json!([tool("a.b"), tool("a_b")]);
    assert_eq!(names(&both.list(tools.clone())), ["a_b"]);
    both.client.send(call(1, "a.b", json!({})));
    both.answer_list(json!({"tools": tools}));
    assert_eq!(both.client.json()["result"]["isError"], true);
    both.client.send(call(2, "a_b", json!({})));
    assert_eq!(both.server.json(), call(2, "a_b", json!({})));
    both.server.send(result(2, json!({})));
    assert_eq!(both.log(), "");
}

#[test]
fn a_field_that_is_left_out_is_named_once() {
    let mut both = Both::new(&[]);
    let mut malformed = tool("a");
    malformed["outputSchema"] = json!({"type": "array"});
    malformed["annotations"] = json!({"readOnlyHint": "yes"});
    both.list(json!([malformed]));
    both.list(json!([malformed, tool("b")]));
    let log = both.log();
    assert_eq!([log.matches("[output-left-out]").count(), log.matches("[field-malformed]").count()], [1, 1], "{log}");
}

#[test]
fn every_other_message_passes_as_the_same_bytes() {
    let mut both = Both::new(&[]);
    let deep = format!(r#"{{"method":"x","params":{}1{}}}"#, "[".repeat(5000), "]".repeat(5000));
    let lines: [&[u8]; 8] = [
        br#" { "id" : 1.0, "method":"x\/y", "params":{"n":1E400,"s":"\ud83d"}, "extra":null }"#,
        br#"{"jsonrpc":"2.0","id":1.0,"result":{"tools":[{"name":"not a list"}]}}"#,
        b"[ {\"method\":\"a\"} , {\"method\":\"b\"} ]\r",
        b"{\"method\":\"\xff\"}",
        b"no JSON",
        b"",
        b"[]",
        deep.as_bytes(),
    ];
    for line in lines {
        both.client.send_bytes(line);
        assert_eq!(both.server.bytes(), line);
        both.server.send_bytes(line);
        assert_eq!(both.client.bytes(), line);
    }
    assert_eq!(both.log(), "");
}

#[test]
fn a_call_changes_only_where_it_must() {
    let mut both = Both::new(&[]);
    assert_eq!(names(&both.list(json!([tool("plain"), tool("read file")]))), ["plain", "read_file"]);
    let sent = r#"{"id":7, "method":"tools/call","params":{"x":1,"name":"NAME", "arguments":{"q":null, "n":1E5,"b":123456789012345678901234567890.10}}}"#;
    for (called, own) in [("plain", "plain"), ("read_file", "read file")] {
        both.client.send(sent.replace("NAME", called));
        assert_eq!(both.server.line(), sent.replace("NAME", own));
        both.server.send(result(7, json!({})));
        both.client.line();
    }
}

#[test]
fn json_text_is_parsed_with_its_digits_and_a_wrong_one_is_explained_to_the_model() {
    let mut both = Both::new(&["--for", "openai-strict"]);
    let properties = json!({"map": {"type": "object"}, "n": {"type": ["number", "null"]}});
    both.list(
        json!([{"name": "set", "inputSchema": {"type": "object", "properties": properties, "required": ["map", "n"]}}]),
    );
    both.client.send(r#"{"id":1,"method":"tools/call","params":{"name":"set","arguments":{"map":"{\"a\":1E5}","n":null,"new":1.50}}}"#);
    assert!(both.server.line().ends_with(r#""arguments":{"map":{"a":1E5},"n":null,"new":1.50}}}"#));
    both.server.send(result(1, json!({})));
    both.client.line();

    let mut wrong = call(2, "set", json!({"map": "hunter2", "n": 1}));
    wrong["params"]["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    both.client.send(wrong);
    let answer = both.client.json();
    assert!(answer["id"] == 2 && answer["result"]["isError"] == true && answer["result"]["resultType"] == "complete");
    assert!(answer["result"]["content"][0]["text"].as_str().unwrap().contains("`map` must be a string that holds"));
    assert!(!both.log().contains("hunter2"));
}

#[test]
fn a_bad_tool_is_left_out_and_said_once() {
    let mut both = Both::new(&[]);
    let dangling =
        json!({"name": "dangling", "inputSchema": {"type": "object", "properties": {"a": {"$ref": "#/no"}}}});
    let tree = json!({"name": "tree", "inputSchema": {"type": "object", "properties": {"next": {"$ref": "#"}}}});
    let tools = json!([7, dangling, tool("good"), {"name": "broken", "inputSchema": 7}, tree]);
    assert_eq!(names(&both.list(tools.clone())), ["good", "tree"]);
    both.client.send(request(2, "tools/list", json!({})));
    both.server.line();
    let deep = format!(r#"{{"name":"deep","inputSchema":{}{{}}{}}}"#, r#"{"not":"#.repeat(500), "}".repeat(500));
    both.server.send(format!(r#"{{"id":2,"result":{{"tools":[{deep},{}}}}}"#, &tools.to_string()[1..]));
    assert_eq!(names(&both.client.json()), ["good", "tree"]);
    let log = both.log();
    for said in
        ["entry 1 is left out", "`dangling` is left out", "`broken` is left out", "`deep` is left out", "`tree` is "]
    {
        assert_eq!(log.matches(said).count(), 1, "{said}: {log}");
    }
}

#[test]
fn a_new_name_avoids_a_later_page_and_pages_keep_their_members() {
    let mut both = Both::new(&[]);
    let first = json!({"tools": [tool("a b")], "nextCursor": "", "ttlMs": 5});
    let second = json!({"tools": [tool("a_b")]});
    both.client.send(request(1, "tools/list", json!({})));
    both.answer_list(first.clone());
    both.answer_list(first);
    assert_eq!(both.answer_list(second.clone()), json!({"cursor": ""}));
    let page = both.client.json();
    assert!(page["id"] == 1 && page["result"]["nextCursor"] == "" && page["result"]["ttlMs"] == 5);
    let new_name = names(&page)[0];
    assert!(new_name.starts_with("a_b_"));

    both.client.send(request(2, "tools/list", json!({"cursor": ""})));
    both.answer_list(second);
    assert_eq!(names(&both.client.json()), ["a_b"]);
    both.client.send(call(3, new_name, json!({})));
    assert_eq!(both.server.json(), call(3, "a b", json!({})));
}

#[test]
fn calls_before_any_list_share_one_and_a_cancelled_one_never_runs() {
    let mut both = Both::new(&[]);
    let mut first = call(1, "a_b", json!({}));
    first["params"]["_meta"] = json!({"progressToken": 1, "io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    let cancel = json!({"method": "notifications/cancelled", "params": {"requestId": 2}});
    for message in [&first, &call(2, "a_b", json!({})), &call(3, "unlisted", json!({})), &cancel] {
        both.client.send(message);
    }
    let asked = both.server.json();
    assert_eq!(asked["params"], json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}}));
    assert_eq!(both.server.json(), cancel);
    both.server.send(result(asked["id"].clone(), json!({"tools": [tool("a b")]})));
    first["params"]["name"] = "a b".into();
    assert_eq!([both.server.json(), both.server.json()], [first, call(3, "unlisted", json!({}))]);
    for id in [3, 1] {
        both.server.send(result(id, json!({})));
        assert_eq!(both.client.json()["id"], id);
    }
}

#[test]
fn a_call_is_not_sent_unrestored_when_the_list_fails() {
    let mut both = Both::new(&[]);
    both.client.send(call(1, "a_b", json!({})));
    let id = both.server.json()["id"].clone();
    both.server.send(json!({"id": id, "error": {"code": -32603, "message": "busy"}}));
    assert_eq!(both.client.json()["result"]["isError"], true);
}

#[test]
fn after_a_change_a_name_means_what_the_client_was_last_told() {
    let mut both = Both::new(&[]);
    both.list(json!([tool("a b")]));
    let changed = json!({"method": "notifications/tools/list_changed"});
    both.server.send(&changed);
    assert_eq!(both.client.json(), changed);
    let tools = json!([tool("a b"), tool("a_b"), tool("c d")]);
    both.client.send(call(1, "c_d", json!({})));
    both.answer_list(json!({"tools": tools}));
    assert_eq!(both.server.json()["params"]["name"], "c d");
    both.client.send(call(2, "a_b", json!({})));
    assert_eq!(both.server.json()["params"]["name"], "a b");
    both.list(tools);
    both.client.send(call(3, "a_b", json!({})));
    assert_eq!(both.server.json()["params"]["name"], "a_b");
}

#[test]
fn a_request_of_the_server_may_have_the_id_of_a_list() {
    let mut both = Both::new(&[]);
    both.client.send(request(1, "tools/list", json!({})));
    both.server.line();
    both.server.send(request(1, "roots/list", json!({})));
    assert_eq!(both.client.json()["method"], "roots/list");
    both.client.send(result(1, json!({"roots": []})));
    assert_eq!(both.server.json(), result(1, json!({"roots": []})));
    both.server.send(result(1, json!({"tools": [tool("a b")]})));
    assert_eq!(names(&both.client.json()), ["a_b"]);
}

#[test]
fn a_list_is_converted_whatever_the_parameters_of_its_request() {
    let mut both = Both::new(&[]);
    for parameters in ["null", "[]", "[1,2,3,4,5,6,7,8]", "5", r#"{"_meta":{},"_meta":{}}"#] {
        let request = format!(r#"{{"id":1,"method":"tools/list","params":{parameters}}}"#);
        both.client.send(&request);
        assert_eq!(both.server.line(), request);
        both.server.send(result(1, json!({"tools": [tool("a b")]})));
        assert_eq!(names(&both.client.json()), ["a_b"], "{parameters}");
    }
}

#[test]
fn a_batch_stays_a_batch() {
    let mut both = Both::new(&[]);
    both.client.send(json!([call(1, "a_b", json!({})), request(2, "tools/list", json!({}))]));
    both.answer_list(json!({"tools": [tool("a b")]}));
    assert_eq!(both.server.json(), json!([call(1, "a b", json!({})), request(2, "tools/list", json!({}))]));
    both.server.send(json!([result(1, json!({})), result(2, json!({"tools": [tool("a b")]}))]));
    assert_eq!(names(&both.client.json()[1]), ["a_b"]);
}

#[test]
fn a_call_that_waits_for_the_list_outlives_the_end_of_input() {
    let mut both = Both::new(&[]);
    both.client.send(call(1, "a_b", json!({})));
    both.client.writer = None;
    both.answer_list(json!({"tools": [tool("a b")]}));
    assert_eq!(both.server.json(), call(1, "a b", json!({})));
    assert!(both.proxy.wait().unwrap().success());
}

#[test]
fn a_client_that_never_reads_standard_error_gets_its_list() {
    let mut both = Both::new(&[]);
    let mut tools = vec![json!(7); 5000];
    tools.push(tool("good"));
    assert_eq!(names(&both.list(tools.into())), ["good"]);
    assert_eq!(both.log().lines().count(), 5000);
}
