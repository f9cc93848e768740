//! `-o` and `--restore-plan` never cost the user a file.

use std::fs::{self, File};

use serde_json::json;
use toolprism::RestorePlan;

use crate::Scratch;

const TOOL: &str = r#"{"name": "a", "inputSchema": {"type": "object"}}"#;

#[test]
fn a_file_that_is_read_as_standard_input_is_spared() {
    let scratch = Scratch::new();
    scratch.write("a.json", TOOL);
    let mut command = scratch.command(&["convert", "-", "--to", "openai", "-o", "a.json"]);
    let output = command.stdin(File::open(scratch.0.path().join("a.json")).unwrap()).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("is an input"));
    assert_eq!(scratch.read("a.json").unwrap(), TOOL);
}

#[test]
fn a_file_that_a_folder_passed_over_is_spared() {
    let scratch = Scratch::new();
    scratch.write("tools/a.json", TOOL);
    scratch.write("tools/package.json", "{}");
    let run = scratch.run("convert tools --to openai -o tools/package.json");
    assert!(run.code == 2 && run.err.contains("is an input"), "{}", run.err);
    assert_eq!(scratch.read("tools/package.json").unwrap(), "{}");
}

#[test]
fn a_read_only_file_is_spared_and_capture_says_so_before_it_listens() {
    let scratch = Scratch::new();
    scratch.write("a.json", TOOL);
    scratch.write("kept.json", "kept");
    let path = scratch.0.path().join("kept.json");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for line in ["convert a.json --to openai -o kept.json", "capture --timeout 5 -o kept.json"] {
        let run = scratch.run(line);
        assert!(run.code == 2 && run.err.contains("read-only") && !run.err.contains("listening"), "{}", run.err);
    }
    assert_eq!(scratch.read("kept.json").unwrap(), "kept");
}

#[cfg(unix)]
#[test]
fn a_log_that_the_shell_appends_to_keeps_its_lines() {
    let scratch = Scratch::new();
    scratch.write("a.json", TOOL);
    let export = scratch.run("convert a.json --to openai").out;
    for stream in ["/dev/stdout", "/dev/fd/1"] {
        scratch.write("log", "earlier\n");
        let log = File::options().append(true).open(scratch.0.path().join("log")).unwrap();
        let status = scratch.command(&["convert", "a.json", "--to", "openai", "-o", stream]).stdout(log).status();
        assert!(status.unwrap().success());
        assert_eq!(scratch.read("log").unwrap(), format!("earlier\n{export}"), "{stream}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_is_not_there_yet_stays_a_link() {
    let scratch = Scratch::new();
    scratch.write("a.json", TOOL);
    std::os::unix::fs::symlink("real.json", scratch.0.path().join("link.json")).unwrap();
    assert_eq!(scratch.run("convert a.json --to openai -o link.json").code, 0);
    assert_eq!(scratch.read("real.json").unwrap(), scratch.run("convert a.json --to openai").out);
}

#[test]
fn a_saved_plan_restores_as_call_does() {
    let scratch = Scratch::new();
    let run = scratch.run("convert tour.json --to openai-strict --rejected skip --restore-plan plan.json");
    let plan: RestorePlan = serde_json::from_str(&scratch.read("plan.json").unwrap()).unwrap();
    assert_eq!(plan.tools().len(), run.names().len());
    let sent = json!({"id": 1, "assignee": null, "label": null});
    let call = scratch
        .run(&format!("call tour.json --tool ticket_update --to openai-strict --format json --arguments {sent}"));
    let tool = plan.tool("ticket_update").unwrap();
    assert_eq!((tool.name.as_str(), tool.restore(&sent).unwrap()), ("ticket.update", json!({"id": 1})));
    assert_eq!(call.json()["restored"], json!({"id": 1}));
}

#[test]
fn nothing_is_written_where_the_plan_cannot_be() {
    let scratch = Scratch::new();
    scratch.write("a.json", TOOL);
    for (plan, cause) in [
        ("a.json", "is an input"),
        ("./out.json", "name one file"),
        ("-", "takes a file"),
        ("missing/plan.json", "missing/plan.json"),
    ] {
        let run = scratch.run(&format!("convert a.json --to openai -o out.json --restore-plan {plan}"));
        assert!(run.code == 2 && run.err.contains(cause), "{plan}: {}", run.err);
        assert_eq!((scratch.read("out.json"), scratch.read("a.json").unwrap().as_str()), (None, TOOL), "{plan}");
    }
}

#[test]
fn a_blocked_export_saves_no_plan() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("convert tour.json --to openai-strict --restore-plan plan.json").code, 1);
    assert_eq!(scratch.read("plan.json"), None);
}
