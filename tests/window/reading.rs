//! Reading one tool: the diff, the tree of changes, the findings, and Compare.

use egui::{
    Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, Role, Theme, TouchPhase, Vec2, pos2, vec2,
};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};

use crate::{SIZE, TOUR, Window, label};

const NONE: Modifiers = Modifiers::NONE;
const SMALL: Vec2 = vec2(900.0, 600.0);
const TRACKER: &str = include_str!("../servers/tracker.json");

fn tool(name: &str, properties: Value) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": properties}})
}

fn open(size: Vec2, tools: &[Value]) -> Window {
    let mut window = Window::sized(size, &[("tools.json", &format!("{:#}", json!({"tools": tools})))]);
    window.see("Your schema");
    window.settle();
    window
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: NONE }
}

impl Window {
    fn rect(&self, text: &str) -> Rect {
        self.node(text).rect()
    }

    /// The line of one side that has `text` in it.
    fn line(&self, side: &str, text: &str) -> String {
        let mut labels = self.harness.query_all_by_role(Role::ListItem).map(|row| label(&row));
        labels
            .find(|label| label.starts_with(side) && label.contains(text))
            .unwrap_or_else(|| panic!("no {side} {text}"))
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let moves = [from.lerp(to, 0.5), to, to].map(Event::PointerMoved);
        for event in [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)])
        {
            self.harness.input_mut().events.push(event);
            self.step();
        }
        self.steps(2);
    }

    fn click_at(&mut self, pos: Pos2) {
        self.harness.input_mut().events.extend([Event::PointerMoved(pos), button(pos, true), button(pos, false)]);
        self.steps(3);
    }

    fn turn_wheel(&mut self, over: Pos2, delta: Vec2) {
        let source = egui::MouseWheelSource::Wheel;
        let wheel =
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, phase: TouchPhase::Move, source, modifiers: NONE };
        self.harness.input_mut().events.extend([Event::PointerMoved(over), wheel]);
        self.steps(8);
    }

    fn copy(&mut self) -> String {
        self.harness.input_mut().events.push(Event::Copy);
        self.step();
        self.copied.take().unwrap()
    }
}

#[test]
fn a_selection_shows_in_the_diff_the_tree_and_the_findings() {
    let mut window = Window::tour();
    window.click("encrypted, at message");
    assert!(
        window.is_selected("Input 11: \"encrypted\": true") && window.is_selected("− encrypted: true, marker stripped")
    );

    window.click("→ Answer");
    assert!(window.is_selected("Input 14: \"$ref\"") && window.is_selected("$ref, at answer"));

    window.click(&window.line("Output", "\"enum\""));
    assert!(window.has_selected_input("\"enum\""));
    window.click("Input 14: \"answer\"");
    assert!(window.is_selected("Output 10: \"answer\""));
    window.node("Copy pointer").click_accesskit();
    window.steps(2);
    assert_eq!(window.copied.as_deref(), Some("/properties/answer"));
    assert_eq!(window.copy(), "{\n  \"$ref\": \"#/$defs/Answer\"\n}");
    window.click("Copy");
    window
        .until("the declaration", |window| window.copied.iter().any(|text| text.contains("\"name\": \"send_report\"")));
}

#[test]
fn long_lines_wrap_and_counterparts_stay_side_by_side_as_they_scroll() {
    let argument =
        |n| json!({"type": "number", "multipleOf": 2, "description": format!("Number {n}. {}", "Words. ".repeat(30))});
    let mut window = open(SIZE, &[tool("t", (0..200).map(|n| (format!("a{n}"), argument(n))).collect())]);
    let over = window.rect(&window.line("Input", "Number 0.")).center();
    for _ in 0..3 {
        window.turn_wheel(over, vec2(-300.0, -700.0));
        let input = window.line("Input", "Number ");
        let number = input.split_once("Number").unwrap().1.split('.').next().unwrap();
        let output = window.line("Output", &format!("Number{number}."));
        let (left, right) = (window.rect(&input), window.rect(&output));
        assert!(left.y_range() == right.y_range() && left.height() > 60.0 && right.right() <= SIZE.x, "{left} {right}");
        assert!(output.ends_with(r#"{multipleOf: 2}""#) && number != " 0", "{output}");
    }
    assert!(window.labels().len() < 300, "only rows in view are laid out");
}

#[test]
fn folds_open_by_pointer_and_by_key() {
    let mut window = Window::tour();
    window.click("encrypted, at message");
    assert!(!window.shows("\"boolean\""));
    window.click_at(window.rect("1 unchanged argument: encrypted").left_center() + vec2(100.0, 0.0));
    window.see("Input 13: \"type\": \"boolean\"");
    window.press(NONE, Key::ArrowLeft);
    assert!(!window.shows("\"boolean\""));
    window.press(NONE, Key::ArrowDown);
    assert!(window.is_selected("Input 14: \"answer\""));
    window.click("Unfold all");
    window.see("Output 8: \"type\": \"boolean\"");
    assert!(!window.shows("unchanged argument: encrypted"));

    window.click("Argument message");
    assert!(!window.shows("− encrypted: true"));
    window.press(NONE, Key::F7);
    assert!(window.is_selected("− encrypted: true"));
    window.press(NONE, Key::F7);
    assert!(window.is_selected("→ Answer") && window.shows("2 of 6"));
}

#[test]
fn text_is_selected_down_one_side_and_copied() {
    let mut window = Window::tour();
    window.click("encrypted, at message");
    let (first, last) = (window.rect("Input 9: \"message\""), window.rect("Input 11: \"encrypted\""));
    window.drag(first.left_center() + vec2(20.0, 0.0), last.right_center() - vec2(20.0, 0.0));
    let copied = window.copy();
    let lines: Vec<_> = copied.lines().map(str::trim).collect();
    assert_eq!(lines, ["\"message\": {", "\"type\": \"string\",", "\"encrypted\": true"]);
}

#[test]
fn find_steps_through_both_sides_and_into_folds() {
    let mut window = Window::tour();
    window.press(Modifiers::COMMAND, Key::F);
    window.see("Next match");
    window.harness.event(Event::Text("BOOLean".into()));
    window.see("1 of 2, in your schema");
    assert!(window.is_selected("Input 13: \"type\": \"boolean\""));
    for (modifiers, expected) in [(NONE, "2 of 2, in what is sent"), (NONE, "1 of 2"), (Modifiers::SHIFT, "2 of 2")] {
        window.press(modifiers, Key::Enter);
        window.see(expected);
    }
    window.fill("Find", "no.where");
    window.see("No match");
    window.escape_from("Next match");
}

#[test]
fn a_deep_change_is_one_step_from_the_top_of_the_tree() {
    let mut schema = json!({"type": "number", "multipleOf": 3});
    for name in ["lead", "teams", "owner"] {
        schema = json!({"type": "array", "items": {"type": "object", "properties": {name: schema}}});
    }
    let window = open(SIZE, &[tool("t", json!({"all": schema}))]);
    assert!(window.shows("Argument all[].owner[].teams[].lead") && window.is_selected("− multipleOf: 3"));
}

#[test]
fn findings_are_grouped_the_gravest_first_and_the_routine_ones_folded() {
    let step = json!({"type": "number", "multipleOf": 3});
    let mut tool = tool("t", json!({"marked": {"type": "string", "encrypted": true}, "a": step, "b": step, "c": step}));
    tool["annotations"] = json!({});
    let mut window = open(SIZE, &[tool]);
    let rows = ["only described, at a, b and 1 more", "encrypted, at marked", "1 routine change"];
    assert!(rows.map(|row| window.rect(row).top()).is_sorted());
    assert!(window.is_selected(rows[0]) && !window.shows("c, at line"));
    window.click(rows[0]);
    window.click("c, at line");
    window.see("\"c\": ");
    assert!(window.labels().iter().any(|text| text.starts_with("{\"c\": ")), "the witness is for that place");

    window.click("1 routine change");
    window.press(NONE, Key::ArrowDown);
    window.click("Show it in the whole declaration");
    window.until("the field", |window| window.has_selected_input("\"annotations\""));
}

#[test]
fn the_detail_has_the_witness_and_what_to_change() {
    let mut window = Window::tour();
    window.see("0.25 is not a multiple of 0.5");
    window.click("Pydantic");
    window.see("multiple_of=0.5");
    window.click("Zod");
    window.see(".multipleOf(0.5)");
    window.click("Use the proxy…");
    window.see("toolprism proxy");
    window.press(NONE, Key::Escape);
    window.click("Try this call");
    window.see("Does not fit your tool");
    assert!(window.shows("Fits the declaration"));
    window.fill("Arguments", r#"{"answer": {}, "score": 1}"#);
    window.see("Fits your tool");
    window.click("About the tool");
    window.see("tour.json");
    assert!(!window.shows("Fits your tool") && !window.shows("What to change"));
}

#[test]
fn a_way_out_is_on_show_until_it_is_switched_off() {
    let mut window = Window::tour();
    window.pick("walk_tree");
    window.see("Reference chain");
    window.click("Unroll the recursion: looser");
    window.see("Sent to Gemini");
    for view in ["Compare", "Inspect"] {
        window.click(view);
        window.see("unrolling recursion 2 times");
    }
    window.click("unrolling recursion");
    window.see("Not sent to Gemini");
    assert!(!window.shows("In force"));
    window.see("Ways out");
    assert!(!window.shows("Use Gemini JSON"), "recursion is at risk there");
}

#[test]
fn dividers_drag() {
    let mut window = Window::tour();
    window.click("encrypted, at message");
    let line = "Input 11: \"encrypted\"";
    let before = window.rect(line);
    window.drag(before.right_center(), before.right_center() - vec2(100.0, 0.0));
    assert!((window.rect(line).right() - (before.right() - 100.0)).abs() < 2.0);

    let change = window.rect("− encrypted: true");
    window.drag(change.left_center(), change.left_center() - vec2(150.0, 0.0));
    assert!((window.rect("− encrypted: true").left() - (change.left() - 150.0)).abs() < 2.0);

    let tab = window.rect("Try a call");
    let divider = pos2(tab.right() + 100.0, tab.center().y - 16.0);
    window.drag(divider, divider + vec2(0.0, 120.0));
    assert!((window.rect("Try a call").top() - (tab.top() + 120.0)).abs() < 4.0);
}

#[test]
fn in_a_small_window_the_changes_are_a_tab() {
    let mut window = Window::sized(SMALL, &[("tour.json", TOUR)]);
    window.pick("send_report");
    assert!(
        !window.shows("− multipleOf") && window.rect(&window.line("Output", "multipleOf")).right() > SMALL.x - 10.0
    );
    window.click("Changes");
    assert!(window.is_selected("− multipleOf: 0.5"));
}

#[test]
fn the_next_tool_starts_at_its_own_change() {
    let long = (0..300).map(|n| (format!("a{n}"), json!({"type": "number", "multipleOf": 2}))).collect();
    let mut window =
        open(SIZE, &[tool("long", long), tool("short", json!({"b": {"type": "string", "encrypted": true}}))]);
    window.pick("long");
    window.turn_wheel(window.rect(&window.line("Input", "multipleOf")).center(), vec2(-500.0, -9000.0));
    window.pick("short");
    assert!(window.has_selected_input("encrypted") && window.shows("Output 1: {"));
}

#[test]
fn a_tool_opens_on_a_finding_that_is_far_down() {
    let mut arguments: serde_json::Map<_, _> =
        (0..300).map(|n| (format!("a{n}"), json!({"type": "string", "x-note": n}))).collect();
    arguments.insert("last".into(), json!({"type": "number", "multipleOf": 2}));
    let mut window = open(SIZE, &[tool("t", arguments.into())]);
    window.steps(20);
    assert!(window.has_selected_input("multipleOf") && window.is_selected("− multipleOf: 2"));
}

#[test]
fn a_finding_in_the_output_schema_is_shown_there() {
    let schema = |data| format!(r#"{{"type": "object", "properties": {{"data": {data}}}}}"#);
    let list = format!(r#"{{"name": "get", "inputSchema": {}, "outputSchema": {}}}"#, schema("{}"), schema("true"));
    let mut window = Window::only_on("mcp", &list);
    window.click("~ outputSchema/data: true → {}");
    assert!(!window.has_selected_input("\"data\""));
    window.click("Whole declaration");
    window.until("the line", |window| window.has_selected_input("\"data\": true"));
}

#[test]
fn compare_shows_what_each_target_receives_and_folds() {
    let mut window = Window::tour();
    window.press(Modifiers::COMMAND, Key::Num3);
    window.see("score: number, optional − multipleOf: 0.5, now only described + description");
    assert!(window.shows("encrypted: boolean, optional; boolean, optional; boolean | null ~ type"));
    assert!(window.shows("verdict: "));
    let answer = window.rect("answer: object").left_center() + vec2(30.0, 0.0);
    window.click_at(answer);
    assert!(!window.shows("verdict: "));
    let cell = window.rect("score: number").center() - vec2(200.0, 0.0);
    window.click_at(cell);
    window.until("Inspect", |window| window.has_selected_input("\"score\""));

    window.click("Compare");
    window.click("As JSON");
    window.click("Your schema 9: \"message\"");
    assert!(window.is_selected("Gemini: looser 4: \"message\""));
    window.click("Only differences");
    window.see("− multipleOf: 0.5, now only described");
}

#[test]
fn compare_folds_a_run_of_arguments_that_no_column_changes() {
    let mut arguments: serde_json::Map<_, _> = (0..30).map(|n| (format!("a{n}"), json!({"type": "string"}))).collect();
    arguments.insert("last".into(), json!({"type": "number", "multipleOf": 2}));
    let mut tool = tool("t", arguments.clone().into());
    tool["inputSchema"]["required"] = arguments.keys().cloned().collect();
    let mut window = open(SMALL, &[tool]);
    window.click("Compare");
    window.see("last: number − multipleOf: 2");
    window.click("30 unchanged arguments: a0, a1");
    window.see("a0: string; string");
}

#[test]
fn the_column_of_a_request_or_another_version_bears_its_files_name() {
    let mut window = Window::tour();
    let sent = r#"{"tools": [{"name": "Bash"}, {"name": "Read"}, {"name": "Edit"},
        {"name": "mcp__x__send_report", "input_schema": {"properties": {"answer": {}}, "required": ["answer"]}}]}"#;
    std::fs::write(window.path("sent.json"), sent).unwrap();
    for label in ["Compare", "Compare with", "A captured request…"] {
        window.click(label);
    }
    window.type_path("sent.json");
    window.see("sent.json, as mcp__x__send_report: looser");
    window.see("It also has 3 tools of Claude Code's own, not compared");
    let row = |start: &str| window.labels().into_iter().find(|label| label.starts_with(start)).unwrap();
    assert!(
        window.shows("; sent.json: looser")
            && row("answer: ").ends_with("; any value")
            && row("score: ").ends_with("; not sent")
    );
}

#[test]
fn a_response_schema_is_read_tried_and_edited_as_an_answer() {
    let mut window = Window::with(&[("request.json", include_str!("../../samples/response.json"))]);
    window.pick("grades");
    window.see("may send an answer that your schema refuses");
    window.click("Try this answer");
    window.see("Does not fit your schema");
    window.click("Edit");
    window.fill("Schema text", r#"{"type": "object", "properties": {"fresh": {"type": "string"}}}"#);
    window.see("Output 4: \"fresh\"");
}

#[test]
fn a_sibling_is_no_way_out_where_it_has_a_finding_too() {
    let schema = json!({"type": "object", "properties": {
        "grade": {"type": "number", "multipleOf": 0.5},
        "marks": {"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": {"type": "number"}},
    }});
    let request = json!({"response_format": {"type": "json_schema", "json_schema": {"name": "r", "schema": schema}}});
    let mut window = Window::with(&[("request.json", &request.to_string())]);
    window.click(", at grade");
    window.see("is not a multiple of 0.5");
    assert!(!window.shows("Use Gemini JSON"));
    window.click(", at marks");
    window.see("Use Gemini JSON: exact");
    window.node("Use Gemini JSON: exact").click_accesskit();
    window.see("Sent to Gemini JSON");
}

#[test]
fn a_cause_names_the_root_among_its_places() {
    let mut window =
        open(SIZE, &[tool("t", json!({"options": {"type": "object", "properties": {"a": {"type": "string"}}}}))]);
    window.click("OpenAI strict");
    window.click("additionalProperties: false, at the root, options");
    window.see("the root, at line");
}

#[test]
fn a_long_witness_is_shown_short_with_its_reason_and_tried_whole() {
    let note = json!({"oneOf": [{"type": "integer"}, {"type": "string", "maxLength": 280}]});
    let mut window = open(SIZE, &[tool("t", json!({"note": note}))]);
    window.click("opencode");
    window.click("opencode removes maxLength");
    window.see("…\" is longer than 280 characters.");
    assert!(window.shows("… (281 characters)\"}") && window.shows("The model may send a call"));
    window.click("Try this call");
    window.see("Does not fit your tool");
    let tried: Value = serde_json::from_str(&window.field("Arguments").value().unwrap()).unwrap();
    assert_eq!(tried["note"].as_str().unwrap().len(), 281);
}

#[test]
fn a_witness_inside_a_union_has_the_reason_of_its_branch() {
    let mut window = tracker(SIZE, Theme::Dark);
    window.click("refuses uniqueItems");
    window.see("has non-unique elements.");
}

#[test]
fn reasons_for_a_rejection_are_told_apart_by_their_places() {
    let mut window = open(SIZE, &[tool("t", json!({"a": {}, "b": {}}))]);
    window.click("OpenAI strict");
    window.see("Not sent to OpenAI strict");
    let has_reason = |place: &str| window.labels().iter().any(|text| text.starts_with("Line ") && text.contains(place));
    assert!(has_reason(", a: ") && has_reason(", b: "), "{:#?}", window.labels());
}

#[test]
fn a_comparison_opens_on_the_argument_that_differs() {
    let version = |least: u8| {
        let mut properties = json!({});
        for position in 0..20 {
            properties[format!("a{position:02}")] = json!({"type": "number", "multipleOf": 2});
        }
        properties["z"] = json!({"type": "integer", "minimum": least});
        tool("t", properties)
    };
    let mut window = open(SMALL, &[version(1)]);
    std::fs::write(window.path("old.json"), version(0).to_string()).unwrap();
    for label in ["Compare", "Compare with", "A captured request…"] {
        window.click(label);
    }
    window.type_path("old.json");
    window.see("z: integer");
    assert!(window.is_selected("z: integer"));
}

fn tracker(size: Vec2, theme: Theme) -> Window {
    let mut window = Window::sized(size, &[("tracker.json", TRACKER)]);
    window.harness.ctx.set_theme(theme);
    window.pick("create_issue");
    window
}

#[test]
fn the_layout_of_inspect() {
    tracker(SIZE, Theme::Dark).snapshot("inspect");
}

#[test]
fn the_layout_of_a_small_window() {
    let mut window = tracker(SMALL, Theme::Light);
    window.snapshot("inspect-small");
    window.click("Compare");
    window.snapshot("compare-small");
}
