//! What clients send. Each snapshot was checked against a recording of the real client.

use std::fmt::Write;

use serde_json::{Value, json};
use toolprism::locate::{Confidence, locate_through};
use toolprism::{AsIs, Catalog, Conversion, Converter, Effect, Fate, Options, Target, Targets, Verdict};

use crate::{catalog, rules, with_value};

fn options() -> Options {
    Options { server_name: Some("srv".to_owned()), ..Options::default() }
}

fn converter(tools: &Catalog, route: &str) -> Converter {
    Converter::with_options(tools, &Target::named(route).unwrap(), &options())
}

fn through(schema: &Value, route: &str) -> Conversion {
    converter(&crate::tool(schema), route).convert(0).unwrap()
}

fn named(names: &[&str]) -> Catalog {
    catalog(
        &names.iter().map(|name| json!({"name": name, "inputSchema": with_value(json!({"type": "string"}))})).collect(),
    )
}

fn sent_names(names: &[&str], route: &str) -> Vec<String> {
    let sent = |conversion: Conversion| match conversion.fate().unwrap() {
        Fate::Sent => conversion.name().to_owned(),
        fate => fate.to_string(),
    };
    converter(&named(names), route).conversions().map(sent).collect()
}

#[test]
fn there_are_sixteen_routes_and_each_states_its_version() {
    let routes = Targets::default().routes();
    assert_eq!(routes.len(), 16);
    assert!(routes.iter().all(|route| route.is_route() && route.about().contains("as recorded on 20")));
    let error = Target::named("opencode").unwrap_err().to_string();
    assert_eq!(error, "unknown route `opencode`; this client has opencode:anthropic, opencode:gemini, opencode:openai");
}

#[test]
fn common_shapes_on_every_route() {
    let object = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    let mut referring = with_value(json!({"$ref": "#/$defs/A", "description": "Outer."}));
    referring["$defs"] = json!({"A": object});
    for (name, schema) in [
        ("bounds", with_value(json!({"type": "integer", "minimum": 1, "multipleOf": 5}))),
        ("integer_enum", with_value(json!({"type": "integer", "enum": [1, 2]}))),
        ("untyped_const", with_value(json!({"const": 3}))),
        ("type_list", with_value(json!({"type": ["string", "null"], "maxLength": 5}))),
        ("null_branch", with_value(json!({"anyOf": [{"type": "string"}, {"type": "null"}], "default": null}))),
        ("one_of", with_value(json!({"oneOf": [{"type": "string"}, {"type": "integer"}]}))),
        ("nested_object", with_value(object.clone())),
        ("bare_array", with_value(json!({"type": "array"}))),
        ("any_value", with_value(json!(true))),
        ("reference", referring),
        ("root_union", json!({"type": "object", "anyOf": [with_value(json!({"type": "string"})), object]})),
    ] {
        let mut text = format!("{schema}\n");
        for route in Targets::default().routes() {
            let conversion = through(&schema, route.id());
            let (fate, sent) = (conversion.fate().unwrap(), conversion.schema().unwrap_or_default());
            writeln!(text, "\n{}: {fate}, {}, {}\n  {sent}", route.id(), conversion.verdict(), conversion.as_is())
                .unwrap();
            for finding in conversion.findings().iter().filter(|finding| finding.effect != Effect::None) {
                writeln!(text, "  - {} {}: {}", finding.effect, finding.pointer, finding.message).unwrap();
            }
        }
        insta::assert_snapshot!(name, text);
    }
}

#[test]
fn a_lost_shape_is_found_at_its_line_with_a_witness() {
    let text = "{\"name\": \"t\", \"inputSchema\": {\"type\": \"object\", \"required\": [\"a\"], \"properties\": {\"a\":\n\
                {\"$ref\": \"#/$defs/A\"}}, \"$defs\": {\"A\": {\"type\": \"integer\"}}}}";
    let conversion =
        converter(&Catalog::from_bytes("t.json", text.as_bytes()).unwrap(), "opencode:gemini").convert(0).unwrap();
    let findings = conversion.explained_findings();
    let lost = findings.iter().find(|finding| finding.rule.id == "client-loses-shape").unwrap();
    assert_eq!((lost.line, lost.pointer.as_str(), lost.effect), (2, "/properties/a/$ref", Effect::Looser));
    assert!(lost.message.starts_with("opencode "));
    let trial = conversion.try_call(lost.witness.as_ref().unwrap());
    assert_eq!((trial.fits_declaration, trial.fits_tool), (Some(true), Some(false)));
}

#[test]
fn a_clients_own_argument_changes_no_meaning_unless_it_takes_the_tools() {
    let mut closed = with_value(json!({"type": "string"}));
    closed["additionalProperties"] = json!(false);
    let conversion = through(&closed, "gemini-cli");
    assert_eq!((conversion.verdict(), conversion.needs_restore()), (Verdict::Exact, false));
    assert_eq!(conversion.schema().unwrap()["properties"]["wait_for_previous"]["type"], "boolean");
    let clashing = json!({"type": "object", "properties": {"wait_for_previous": {"type": "string"}}});
    assert_eq!(through(&clashing, "gemini-cli").verdict(), Verdict::Drifted);
}

#[test]
fn closing_a_root_beside_a_union_rules_calls_out() {
    let union = json!({"type": "object", "anyOf": [with_value(json!({"type": "string"})), {"required": ["other"]}]});
    assert_eq!(through(&union, "ai-sdk:gemini").verdict(), Verdict::Tighter);
    assert_eq!(through(&with_value(json!({"type": "string"})), "ai-sdk:gemini").verdict(), Verdict::Exact);
}

#[test]
fn the_provider_judges_what_the_client_sends() {
    let mut schema = with_value(json!({"type": "string", "const": "a"}));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    assert_eq!(crate::convert(&schema, "gemini").as_is(), AsIs::Refused);
    assert_eq!(through(&schema, "opencode:gemini").as_is(), AsIs::Accepted);

    let passed_on =
        through(&json!({"type": "object", "properties": {"ids[]": {"type": "string"}}}), "ai-sdk:anthropic");
    assert_eq!(
        (passed_on.fate(), passed_on.verdict(), passed_on.as_is()),
        (Some(Fate::Sent), Verdict::Exact, AsIs::Refused)
    );
}

#[test]
fn one_fatal_tool_is_named_for_the_whole_server() {
    let tools = json!([{"name": "fine", "inputSchema": {"type": "object"}}, {"name": "bad", "inputSchema": with_value(json!(true))}]);
    let converter = converter(&catalog(&tools), "opencode:openai");
    let fates: Vec<_> = converter.conversions().map(|one| (one.fate().unwrap(), one.declaration().is_some())).collect();
    assert_eq!(fates, [(Fate::Sent, true), (Fate::Fatal, false)]);
    let usages: Vec<_> = converter.conversions().map(|one| (one.index(), one.usage())).collect();
    let messages: Vec<_> = converter.request_findings(&usages).into_iter().map(|finding| finding.message).collect();
    assert_eq!(messages, ["opencode sends no tool of `srv` (2 in all), because of `bad`"]);
}

#[test]
fn a_tool_for_the_app_is_left_out_and_fails_nothing() {
    let tools =
        catalog(&json!({"name": "t", "inputSchema": {"type": "object"}, "_meta": {"ui": {"visibility": ["app"]}}}));
    let conversion = converter(&tools, "claude-code").convert(0).unwrap();
    assert_eq!((conversion.fate(), conversion.is_left_out()), (Some(Fate::Dropped), true));
}

#[test]
fn names_are_prefixed_cleaned_and_shortened_as_each_client_does() {
    let clash = ["clash.x", "clash_x"];
    assert_eq!(sent_names(&clash, "gemini-cli"), ["mcp_srv_clash.x", "mcp_srv_clash_x"]);
    assert_eq!(sent_names(&clash, "claude-code"), ["mcp__srv__clash_x", "dropped"]);
    assert_eq!(sent_names(&clash, "opencode:openai"), ["dropped", "srv_clash_x"]);
    assert_eq!(sent_names(&clash, "codex"), ["clash_x_510f82c9acc7", "clash_x_5b79c02794ef"]);
    assert_eq!(sent_names(&clash, "litellm:anthropic"), ["clash_x_2", "clash_x"]);
    assert_eq!(sent_names(&["9digit", "naïve"], "litellm:bedrock"), ["a9digit", "naïve"]);
    let long = "x".repeat(119);
    assert_eq!(sent_names(&[&long], "gemini-cli"), [format!("mcp_srv_{}...{}", &long[..22], &long[..30])]);
    assert_eq!(
        sent_names(&[&long[1..], &long], "claude-code"),
        [format!("mcp__srv__{}", &long[1..]), "dropped".to_owned()]
    );
}

#[test]
fn the_files_name_is_the_default_prefix() {
    let conversion = Converter::new(&named(&["get"]), &Target::named("opencode:openai").unwrap()).convert(0).unwrap();
    assert_eq!(conversion.name(), "test_get");
}

#[test]
fn large_enums_elsewhere_in_the_request_cost_a_tool_its_constant() {
    let verdict_beside = |bytes: usize| {
        let tools = json!([
            {"name": "small", "inputSchema": with_value(json!({"type": "string", "const": "x"}))},
            {"name": "large", "inputSchema": with_value(json!({"type": "string", "enum": ["y".repeat(bytes)]}))},
        ]);
        converter(&catalog(&tools), "litellm:gemini").convert(0).unwrap().verdict()
    };
    assert_eq!([verdict_beside(1999), verdict_beside(2000)], [Verdict::Exact, Verdict::Looser]);
}

#[test]
fn codex_takes_descriptions_from_a_schema_of_over_5000_bytes() {
    let of_size = |bytes: usize| {
        let empty = with_value(json!({"type": "string", "description": ""}));
        with_value(json!({"type": "string", "description": "x".repeat(bytes - empty.to_string().len())}))
    };
    assert_eq!(through(&of_size(5000), "codex").schema(), Some(of_size(5000)));
    let shrunk = through(&of_size(5001), "codex");
    assert_eq!(
        (shrunk.schema(), rules(&shrunk)),
        (Some(with_value(json!({"type": "string"}))), vec!["client-removes-hint"])
    );
}

#[test]
fn locate_counts_an_index_as_the_client_does() {
    let tuple = with_value(json!({"type": "array", "items": [{"type": "string"}]}));
    let tools =
        catalog(&["zeta", "alpha", "mid"].iter().map(|name| json!({"name": name, "inputSchema": tuple})).collect());
    let found = |route: &str, error: &str| {
        let located = locate_through(&tools, error, &Targets::default(), &Target::named(route).unwrap(), &options());
        (located.matches[0].tool.clone(), located.matches[0].confidence)
    };
    let invalid = |index: usize| {
        format!("tools.{index}.custom.input_schema: JSON schema is invalid. It must match JSON Schema draft 2020-12")
    };
    // Six of opencode's own tools come before `srv_…`, and all are sorted.
    assert_eq!(found("opencode:anthropic", &invalid(6)), ("alpha".to_owned(), Confidence::High));
    assert_eq!(found("opencode:anthropic", &invalid(8)), ("zeta".to_owned(), Confidence::High));
    assert_eq!(found("ai-sdk:anthropic", &invalid(2)), ("mid".to_owned(), Confidence::High));
}

#[test]
fn an_entry_that_is_no_tool_costs_the_server_and_its_other_tools_say_so() {
    let tools = catalog(
        &json!({"tools": [{"name": "good", "inputSchema": {"type": "object"}}, {"name": "x", "inputSchema": "oops"}]}),
    );
    for (route, fate) in [("codex", Fate::Fatal), ("gemini-cli", Fate::Fatal), ("claude-code", Fate::Dropped)] {
        let converter = converter(&tools, route);
        assert_eq!(converter.convert(1).unwrap().fate(), Some(fate), "{route}");
        let good = converter.convert(0).unwrap();
        assert_eq!(good.lost_with().map(|tool| tool.name()), (fate == Fate::Fatal).then_some("x"), "{route}");
    }
}

#[test]
fn a_branch_that_gets_its_parents_type_means_the_same() {
    let either = json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}},
        "oneOf": [{"required": ["a"]}, {"required": ["b"]}]});
    assert_eq!(through(&either, "codex").verdict(), Verdict::Exact);
}

#[test]
fn a_route_is_neither_joined_nor_extended() {
    assert!(Target::named("codex+gemini").unwrap_err().to_string().contains("--to portable --for"));
    let error = Targets::default().add("mine.toml", "format = 1\nid = \"mine\"\nextends = \"codex\"").unwrap_err();
    assert_eq!(error.to_string(), "mine.toml:3: `codex` is no provider, and a profile describes one");
}

#[test]
fn merging_parts_is_looser_only_where_one_is_lost() {
    let part = |name: &str, kind: &str| json!({"properties": {name: {"type": kind}}});
    let verdict = |parts: [Value; 2]| through(&json!({"type": "object", "allOf": parts}), "claude-code").verdict();
    assert_eq!(verdict([part("a", "array"), part("b", "string")]), Verdict::Exact);
    assert_eq!(verdict([part("a", "array"), part("a", "string")]), Verdict::Looser);
}

#[test]
fn a_client_in_javascript_rounds_a_listed_number() {
    let listing = |numbers: Value| with_value(json!({"type": "number", "enum": numbers}));
    for route in ["claude-code", "gemini-cli", "opencode:anthropic", "ai-sdk:anthropic"] {
        let conversion = through(&listing(json!([1, 9_007_199_254_740_993_u64])), route);
        assert_eq!(conversion.verdict(), Verdict::Drifted, "{route}");
        assert_eq!(conversion.schema().unwrap()["properties"]["value"]["enum"], json!([1, 9_007_199_254_740_992_u64]));
        let ordinary = through(&listing(json!([0.1, -3, 1e30, 9_007_199_254_740_992_u64])), route);
        assert_eq!(ordinary.verdict(), Verdict::Exact, "{route}");
    }
    assert_eq!(through(&listing(json!([9_007_199_254_740_993_u64])), "litellm:anthropic").verdict(), Verdict::Exact);
}
