//! Two documents compared by meaning.

use serde_json::{Value, json};
use toolprism::diff::{Outcome, compare, compare_tools};
use toolprism::{Catalog, Converter, ExportOptions, Targets, Verdict};

use crate::oracle::Oracle;
use crate::{catalog, convert, sample, tool, with_value};

#[test]
fn verdicts_follow_meaning_and_not_spelling() {
    let document = |value: Value| {
        let mut schema = with_value(value);
        schema["$defs"] = json!({"n": {"type": "integer", "minimum": 1}, "list": {"type": "array", "items": {"$ref": "#/$defs/list"}}});
        schema
    };
    let (number, list) = (json!({"$ref": "#/$defs/n"}), json!({"$ref": "#/$defs/list"}));
    let pairs = [
        (number.clone(), json!({"exclusiveMinimum": 0, "type": "integer"}), Outcome::Exact),
        (json!({"type": ["string", "null"]}), json!({"type": "string", "nullable": true}), Outcome::Exact),
        (list.clone(), json!({"type": "array", "items": list}), Outcome::Exact),
        (number.clone(), json!({}), Outcome::Looser),
        (json!({"anyOf": [{"type": "string"}, number]}), json!({"type": "string"}), Outcome::Tighter),
        (json!({"enum": ["a", "b"]}), json!({"enum": ["b", "c"]}), Outcome::Drifted),
        (
            json!({"type": "string", "pattern": "^(a|aa)$"}),
            json!({"type": "string", "pattern": "^aa?$"}),
            Outcome::Unknown,
        ),
    ];
    for (old, new, expected) in pairs {
        let (old, new) = (document(old), document(new));
        let comparison = compare_tools(&tool(&old).tools()[0], &tool(&new).tools()[0]);
        assert_eq!(comparison.verdict, expected, "{old} -> {new}");
        let witnesses: Vec<_> = comparison.findings.iter().filter_map(|finding| finding.witness.as_ref()).collect();
        assert_eq!(witnesses.is_empty(), matches!(expected, Outcome::Exact | Outcome::Unknown));
        assert!(witnesses.iter().all(|call| Oracle::new(&old).takes(call) != Oracle::new(&new).takes(call)));
    }
}

#[test]
fn tools_pair_under_prefixes_and_shortenings() {
    let named = |names: &[&str]| catalog(&names.iter().map(|name| json!({"name": name, "inputSchema": {}})).collect());
    let old = named(&["get", "user.get", "gone", "open_every_valve_in_the_selected_zone_slowly"]);
    let new =
        named(&["mcp__srv__user_get", "fresh", "mcp__srv__get", "mcp__srv__open_every_valve_in_the_sel_1a2b3c4d"]);
    let positions: Vec<_> = compare(&old, &new, &[]).iter().map(|one| (one.positions, one.verdict)).collect();
    let paired = |old, new| ((Some(old), Some(new)), Outcome::Exact);
    assert_eq!(
        positions,
        [
            paired(0, 2),
            paired(1, 0),
            ((Some(2), None), Outcome::Removed),
            paired(3, 3),
            ((None, Some(1)), Outcome::Added)
        ]
    );
}

#[test]
fn it_says_who_newly_refuses_a_tool() {
    let [old, new] = [json!({"type": "string", "enum": ["a"]}), json!({"type": "string", "const": "a"})]
        .map(|value| tool(&with_value(value)));
    let comparison = &compare(&old, &new, &Targets::default().main())[0];
    assert_eq!(
        (comparison.verdict, comparison.newly_refused.join(" ")),
        (Outcome::Exact, "gemini vertex antigravity antigravity-claude".into())
    );
}

#[test]
fn the_tour_and_its_own_conversion_compare_as_check_says() {
    let tour = sample("tour.json");
    for target in Targets::default().main() {
        let export = Converter::new(&tour, &target)
            .export(&ExportOptions { skip_rejected: true, ..Default::default() })
            .unwrap();
        let comparisons = compare(&tour, &Catalog::from_bytes("out", &export.json).unwrap(), &[]);
        for conversion in export.written {
            let found = comparisons[conversion.index()].verdict.to_string();
            assert!(
                found == conversion.verdict().to_string()
                    || (found == "unknown" && conversion.tool().name() == "search_orders"),
                "{target:?} {}: {found}",
                conversion.tool().name()
            );
        }
    }
}

#[test]
fn two_names_in_another_script_are_two_arguments() {
    let [old, new] = ["城市", "温度"]
        .map(|name| tool(&json!({"type": "object", "properties": {name: {"type": "string"}}, "required": [name]})));
    let comparison = &compare(&old, &new, &Targets::default().main())[0];
    assert_eq!((comparison.verdict, comparison.needs_restore), (Outcome::Drifted, false));
}

#[test]
fn a_filler_null_is_told_from_a_real_one_of_the_same_name() {
    let parent = json!({"type": "object", "properties": {"id": {"type": "string"}}});
    let properties = json!({"id": {"type": ["string", "null"]}, "parent": parent});
    let conversion =
        convert(&json!({"type": "object", "properties": properties, "required": ["id", "parent"]}), "openai-strict");
    let comparison = compare_tools(conversion.tool(), &catalog(&conversion.declaration().unwrap()).tools()[0]);
    assert_eq!(
        (conversion.verdict(), comparison.verdict, comparison.needs_restore),
        (Verdict::Exact, Outcome::Exact, true)
    );
}

#[test]
fn branches_with_the_same_names_pair_by_their_types_and_optional_tags() {
    let branch = |a, b, required| json!({"type": "object", "properties": {"a": a, "b": b}, "required": required});
    let (text, nullable) = (json!({"type": "string"}), json!({"type": ["string", "null"]}));
    let flagged = |required| branch(json!({"type": "boolean"}), text.clone(), required);
    let requires_unlisted = json!({"type": "object", "properties": {"a": text}, "required": ["b"]});
    // Where `a` is optional in both, `{"b": null}` is sent as the first branch's `{}` is.
    for (target, first, second, verdict) in [
        ("groq-strict", flagged(json!(["a"])), requires_unlisted.clone(), Outcome::Exact),
        ("groq-strict", flagged(json!([])), requires_unlisted, Outcome::Tighter),
        (
            "openai-strict",
            branch(json!({"const": "x"}), text.clone(), json!(["a"])),
            branch(json!({"const": "y"}), nullable.clone(), json!(["b"])),
            Outcome::Exact,
        ),
        (
            "openai-strict",
            branch(json!({"const": "x"}), text.clone(), json!([])),
            branch(json!({"const": "y"}), nullable, json!(["b"])),
            Outcome::Tighter,
        ),
    ] {
        let conversion = convert(&with_value(json!({"anyOf": [first, second]})), target);
        let comparison = compare_tools(conversion.tool(), &catalog(&conversion.declaration().unwrap()).tools()[0]);
        assert_eq!(comparison.verdict, verdict, "{target}: {:?}", comparison.findings);
    }
}

#[test]
fn closing_an_object_is_ignored_also_where_its_only_property_was_forbidden() {
    let union = json!({"anyOf": [{"type": "object", "properties": {"old": false}}, {"type": "string"}]});
    let conversion = convert(&with_value(union), "openai-strict");
    let comparison = compare_tools(conversion.tool(), &catalog(&conversion.declaration().unwrap()).tools()[0]);
    assert_eq!((conversion.verdict(), comparison.verdict), (Verdict::Exact, Outcome::Exact));
}

fn sentences(old: serde_json::Value, new: serde_json::Value) -> Vec<String> {
    let (old, new) = (crate::catalog(&old), crate::catalog(&new));
    let comparison = toolprism::diff::compare_tools(&old.tools()[0], &new.tools()[0]);
    comparison.findings.into_iter().map(|finding| finding.message).collect()
}

#[test]
fn each_argument_gets_one_sentence_and_the_gravest_comes_first() {
    let tool = |properties, required| json!({"name": "t", "inputSchema": {"type": "object", "properties": properties, "required": required}});
    let team = |lead| json!({"type": "array", "items": {"type": "object", "properties": {"lead": lead}}});
    let old = json!({
        "limit": {"type": "integer", "maximum": 5, "default": 1}, "mode": {"enum": ["a", "b"]}, "note": {"type": "string"},
        "teams": team(json!({"type": "string"})), "gone": {"type": "string"},
        "owner": {"type": "object", "properties": {"id": {"type": "string"}}},
    });
    let new = json!({
        "limit": {"type": "integer", "maximum": 9, "default": 2}, "mode": {"enum": ["a"]}, "note": {"type": ["string", "null"]},
        "teams": team(json!({"type": "integer"})), "extra": {"type": "string"}, "owner": {},
    });
    assert_eq!(
        sentences(tool(old, json!([])), tool(new, json!(["note"]))),
        [
            "Argument `owner` lost its shape",
            "Argument `gone` removed",
            "Argument `teams[].lead` changed type from `string` to `integer`",
            "Argument `note` is now required; now also takes null",
            "Argument `extra` added",
            "Argument `limit` changed `maximum` from 5 to 9; changed `default` from 1 to 2",
            "Argument `mode` no longer takes \"b\"",
        ]
    );
}

#[test]
fn what_the_model_reads_is_shown_though_the_same_calls_fit() {
    let described = json!({"type": "string", "description": "Absolute path", "format": "uri", "default": "a"});
    let tool = |description: Option<&str>, path, output| json!({"name": "t", "description": description, "inputSchema": {"type": "object", "properties": {"p": path}}, "outputSchema": output});
    assert_eq!(
        sentences(
            tool(Some("Read."), described, json!({"type": "object"})),
            tool(None, json!({"type": "string"}), json!({"type": "array"}))
        ),
        [
            "Argument `p` lost its description; lost `default: \"a\"`; lost `format: \"uri\"`",
            "The tool lost its description",
            "`outputSchema` changed",
        ]
    );
}

#[test]
fn closing_an_object_is_ignored_also_where_a_branch_requires_what_no_value_fits() {
    let branch = |required| json!({"type": "object", "properties": {"b": {"type": "string"}}, "required": required});
    let impossible = json!({"allOf": [{"type": "string"}], "anyOf": [{"type": "integer"}]});
    let branches = [branch(json!([])), branch(json!(["b"]))];
    let schema = json!({"type": "object", "properties": {"b": impossible}, "anyOf": branches});
    let conversion = convert(&schema, "anthropic-strict");
    let comparison = compare_tools(conversion.tool(), &catalog(&conversion.declaration().unwrap()).tools()[0]);
    assert_eq!(comparison.verdict, Outcome::Exact, "{:?}", comparison.findings);
}

#[test]
fn a_new_branch_a_changed_annotation_and_a_changed_result_are_named() {
    let branch = |tag| json!({"type": "object", "properties": {"k": {"const": tag}}, "required": ["k"]});
    let tool = |branches, reads_only, result: &str| {
        json!({"name": "t", "annotations": {"readOnlyHint": reads_only},
            "inputSchema": {"type": "object", "properties": {"a": {"oneOf": branches}}},
            "outputSchema": {"type": "object", "properties": {result: {"type": "string"}}}})
    };
    assert_eq!(
        sentences(tool(json!([branch("q")]), true, "id"), tool(json!([branch("p"), branch("q")]), false, "key")),
        [
            "Argument `a` now has 2 shapes instead of 1",
            "The annotation `readOnlyHint` changed from true to false",
            "`outputSchema` changed: `id` removed; `key` added",
        ]
    );
}

#[test]
fn an_argument_that_one_branch_no_longer_requires_is_said_to_be_so() {
    let pet = |required: Value| {
        let dog = json!({"type": "object", "properties": {"kind": {"const": "dog"}, "tricks": {"type": "string"}}, "required": required});
        let cat = json!({"type": "object", "properties": {"kind": {"const": "cat"}}, "required": ["kind"]});
        crate::tool(&crate::with_value(json!({"anyOf": [cat, dog]})))
    };
    let (old, new) = (pet(json!(["kind", "tricks"])), pet(json!(["kind"])));
    let comparison = toolprism::diff::compare_tools(&old.tools()[0], &new.tools()[0]);
    assert_eq!(comparison.findings[0].message, "Argument `value.tricks` is no longer required");
}

#[test]
fn a_title_that_changes_only_at_its_end_is_named() {
    let tool = |end: &str| json!({"name": "t", "title": "word ".repeat(20) + end, "inputSchema": {}});
    let found = sentences(tool("old"), tool("new"));
    assert!(found.len() == 1 && found[0].starts_with("`title` changed from"), "{found:?}");
}

#[test]
fn recursion_through_a_union_is_proved() {
    let chain = |number: Value| {
        let next = json!({"anyOf": [{"$ref": "#"}, {"type": "null"}]});
        tool(&json!({"type": "object", "properties": {"next": next, "n": number}}))
    };
    let old = chain(json!({"type": "integer", "minimum": 1}));
    let verdict = |number| compare_tools(&old.tools()[0], &chain(number).tools()[0]).verdict;
    assert_eq!(verdict(json!({"type": "integer", "exclusiveMinimum": 0})), Outcome::Exact);
    assert_eq!(verdict(json!({"type": "integer"})), Outcome::Looser);
}
