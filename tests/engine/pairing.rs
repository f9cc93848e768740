//! Which tool of one document is which tool of another.

use serde_json::{Value, json};
use toolprism::diff::{Outcome, compare};
use toolprism::{Catalog, Targets};

use crate::catalog;

/// For each old tool, given as name and description, the name of the new one that it is paired with.
fn partners(old: &[(String, &str)], new: &[(String, &str)]) -> Vec<Option<String>> {
    let load = |tools: &[(String, &str)]| {
        catalog(
            &tools.iter().map(|(name, text)| json!({"name": name, "description": text, "inputSchema": {}})).collect(),
        )
    };
    let comparisons = compare(&load(old), &load(new), &[]);
    comparisons.into_iter().filter(|one| one.verdict != Outcome::Added).map(|one| one.new_name).collect()
}

#[test]
fn thousands_of_shortened_names_all_pair() {
    let old: Vec<_> = (0..2500).map(|n| (format!("open_valve_{n}x_in_the_selected_zone_slowly"), "")).collect();
    let mut new: Vec<_> = (0..2500).map(|n| (format!("mcp__srv__open_valve_{n}x_in_the_1a2b3c4d"), "")).collect();
    let expected: Vec<_> = new.iter().map(|(name, _)| Some(name.clone())).collect();
    new.reverse();
    assert!(partners(&old, &new) == expected);
}

#[test]
fn a_description_decides_between_shortenings_and_vouches_for_a_lost_prefix() {
    let old = [
        ("open_every_valve_in_the_north", "North"),
        ("open_every_valve_in_the_south", "South"),
        ("close_every_valve_in_the_selected_zone", "Close"),
        ("mcp__x__get", "Get"),
        ("mcp__x__put", "Put"),
    ];
    let new = [
        ("open_every_valve_in_the_1", "South"),
        ("open_every_valve_in_the_2", "North"),
        ("close_ever___the_selected_zone", "Reworded"),
        ("get", "Get"),
        ("put", "Another tool"),
    ];
    let owned = |(name, text): (&str, &'static str)| (name.to_owned(), text);
    let found = partners(&old.map(owned), &new.map(owned));
    assert_eq!(
        found.iter().map(Option::as_deref).collect::<Vec<_>>(),
        [Some(new[1].0), Some(new[0].0), Some(new[2].0), Some("get"), None]
    );
}

/// Tools whose schemas stand under `key`.
fn tools(key: &str, names: &str) -> Value {
    names.split(' ').map(|name| json!({"name": name, key: {"type": "object"}})).collect()
}

/// What became of each tool, in a few words.
fn fates(old: &Value, new: &Value) -> String {
    let mut fates = Vec::new();
    for one in compare(&catalog(old), &catalog(new), &[]) {
        fates.push(match (one.client, one.new_name) {
            (Some(client), _) => format!("{} of {client}", one.name),
            (None, Some(new_name)) => format!("{} as {new_name}", one.name),
            (None, None) => format!("{} {}", one.name, one.verdict),
        });
    }
    fates.join(", ")
}

#[test]
fn a_clients_own_tools_are_marked_and_pair_with_none() {
    for (server, sent, expected) in [
        (
            "read_file glob",
            "read_file glob update_topic invoke_agent grep_search newer mcp_fs_read_file mcp_other_x",
            "read_file as mcp_fs_read_file, glob removed, read_file of Gemini CLI, glob of Gemini CLI, \
             update_topic of Gemini CLI, invoke_agent of Gemini CLI, grep_search of Gemini CLI, newer of Gemini CLI, \
             mcp_other_x added",
        ),
        (
            "read",
            "bash fs_read other_x read todowrite webfetch",
            "read as fs_read, bash of opencode, other_x added, read of opencode, todowrite of opencode, \
             webfetch of opencode",
        ),
        ("lost", "Bash Read Edit", "lost removed, Bash of Claude Code, Read of Claude Code, Edit of Claude Code"),
        ("run mine", "run mine mcp__s__run", "run as mcp__s__run, mine exact, run of the client"),
    ] {
        assert_eq!(fates(&tools("inputSchema", server), &tools("parameters", sent)), expected);
    }
    let reversed = fates(&tools("parameters", "shell mcp__s__a"), &tools("inputSchema", "a"));
    assert_eq!(reversed, "shell of the client, mcp__s__a as a");
}

#[test]
fn codex_has_namespaces_of_its_own() {
    let namespace = |name, members| json!({"type": "namespace", "name": name, "tools": tools("parameters", members)});
    let mut sent = tools("parameters", "exec_command write_stdin");
    let more = [namespace("goals", "get_goal"), namespace("mcp__srv", "get_goal"), json!({"type": "web_search"})];
    sent.as_array_mut().unwrap().extend(more);
    let comparisons = compare(&catalog(&tools("inputSchema", "get-goal")), &catalog(&sent), &[]);
    assert_eq!(comparisons[0].positions, (Some(0), Some(3)));
    assert_eq!(comparisons[1..].iter().map(|one| one.client).collect::<Vec<_>>(), [Some("Codex"); 4]);
}

#[test]
fn a_tool_that_a_server_really_gained_is_added() {
    for (key, old, new, expected) in [
        ("inputSchema", "a", "a Bash Read Edit", "a exact, Bash added, Read added, Edit added"),
        ("parameters", "a", "a read write edit", "a exact, read added, write added, edit added"),
        ("inputSchema", "a b", "a x_a x_b", "a exact, b as x_b, x_a added"),
        ("parameters", "a", "gh_a b", "a as gh_a, b added"),
        ("parameters", "a", "a mcp_a", "a exact, mcp_a added"),
        (
            "parameters",
            "Bash Read Edit",
            "Bash Read Edit mcp__s__b",
            "Bash exact, Read exact, Edit exact, mcp__s__b added",
        ),
    ] {
        assert_eq!(fates(&tools(key, old), &tools(key, new)), expected);
    }
}

#[test]
fn the_prefix_that_most_tools_have_decides() {
    let fates = |old, new| fates(&tools("inputSchema", old), &tools("parameters", new));
    assert_eq!(fates("log git_log", "git_git_log git_log"), "log as git_log, git_log as git_git_log");
    assert_eq!(fates("get drop", "s_bulk_drop s_drop s_get"), "get as s_get, drop as s_drop, s_bulk_drop added");
    assert_eq!(fates("a.b a_b", "s_a_b s_a.b"), "a.b as s_a.b, a_b as s_a_b");
}

#[test]
fn only_gemini_clis_own_argument_is_passed_over() {
    let verdict = |own_tools, properties: Value| {
        let mut sent = tools("parameters", own_tools);
        let schema = json!({"type": "object", "properties": properties});
        sent.as_array_mut().unwrap().push(json!({"name": "mcp_s_a", "parameters": schema}));
        compare(&catalog(&tools("inputSchema", "a")), &catalog(&sent), &[])[0].verdict
    };
    let flag = json!({"type": "boolean"});
    assert_eq!(verdict("glob update_topic invoke_agent", json!({"wait_for_previous": flag})), Outcome::Exact);
    assert_eq!(
        verdict("glob update_topic invoke_agent", json!({"wait_for_previous": flag, "b": flag})),
        Outcome::Tighter
    );
    assert_eq!(verdict("glob", json!({"wait_for_previous": flag})), Outcome::Tighter);
}

#[test]
fn an_added_argument_keeps_its_line_beside_a_clients_own() {
    let sent = r#"[{"name": "glob", "parameters": {}}, {"name": "update_topic", "parameters": {}},
        {"name": "invoke_agent", "parameters": {}},
        {"name": "mcp_s_a", "parameters": {"type": "object", "properties": {
            "wait_for_previous": {"type": "boolean"},
            "b": {"type": "boolean"}}}}]"#;
    let sent = Catalog::from_bytes("sent.json", sent.as_bytes()).unwrap();
    let comparison = compare(&catalog(&tools("inputSchema", "a")), &sent, &[]).remove(0);
    let added: Vec<_> = comparison.findings.iter().map(|one| (one.argument.as_deref(), one.new_line)).collect();
    assert_eq!(added, [(Some("b"), Some(5))]);
}

#[test]
fn an_interactions_request_is_not_judged_by_the_responses_api() {
    // Gemini takes the dot, and OpenAI does not.
    let schema = json!({"type": "object", "properties": {"b": {"type": "string"}}});
    let server = catalog(&json!([{"name": "a", "inputSchema": schema}]));
    let newly_refused = |beside: Value| {
        let sent = json!({"tools": [{"type": "function", "name": "mcp__s.t__a", "parameters": schema}, beside]});
        compare(&server, &catalog(&sent), &Targets::default().main()).remove(0).newly_refused
    };
    assert_eq!(newly_refused(json!({"type": "google_search"})), [""; 0]);
    for beside in [json!({"type": "function", "name": "b", "strict": false}), json!({"type": "custom", "name": "b"})] {
        assert_eq!(newly_refused(beside), ["openai-responses"]);
    }
}

#[test]
fn what_any_target_renames_is_known_again() {
    let schema = json!({"type": "object", "properties": {"required": {"type": "boolean"}}});
    let old = catalog(&["_x", "1.find things", "检索"].map(|name| json!({"name": name, "inputSchema": schema})).into());
    for target in Targets::default().all() {
        let export = toolprism::Converter::new(&old, &target).export(&Default::default()).unwrap();
        let comparisons = compare(&old, &Catalog::from_bytes("new", &export.json).unwrap(), &[]);
        let verdicts: Vec<_> = comparisons.iter().map(|one| one.verdict).collect();
        assert_eq!(verdicts, [Outcome::Exact; 3], "{target:?}");
    }
}
