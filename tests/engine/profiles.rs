//! Built-in profiles, and those that users write.

use serde_json::json;
use toolprism::{AsIs, Converter, Target, Targets, Verdict};

use crate::{convert, rules, tool, with_value};

/// Format 1 as users have stored it. It must open unchanged in every later release.
const STORED: &str = r#"format = 1
id = "mine"
extends = "openai"

[keywords]
pattern = "refused"

[limits]
tools = 1
"#;

#[test]
fn every_built_in_profile_is_a_valid_start_for_a_users_own() {
    let all = Targets::default().all();
    assert_eq!(all.len(), 29);
    for target in all {
        Targets::default().add("copy.toml", Target::built_in_text(target.id()).unwrap()).unwrap();
    }
}

#[test]
fn five_lines_bar_a_keyword_also_in_strict_mode() {
    let mine = Targets::default().add("mine.toml", STORED).unwrap();
    let schema = with_value(json!({"type": "string", "pattern": "^a"}));
    let conversion = Converter::new(&tool(&schema), &mine).convert(0).unwrap();
    assert_eq!((conversion.as_is(), conversion.verdict()), (AsIs::Refused, Verdict::Looser));
    assert_eq!(conversion.findings()[0].citation.source, "mine.toml");
    let strict = crate::catalog(&json!({"name": "t", "strict": true, "parameters": schema}));
    assert_eq!(rules(&Converter::new(&strict, &mine).convert(0).unwrap()), ["object-closed", "constraint-described"]);
}

#[test]
fn a_mistake_gets_its_line_and_the_nearest_name() {
    let mistakes = [
        ("pattern =", "patern ="),
        ("refused", "refuse"),
        ("openai", "opnai"),
        ("[limits]", "[limit]"),
        ("tools", "tool"),
        ("format = 1", "format = 2"),
        ("format = 1", ""),
        ("tools = 1", "tools = "),
    ];
    let messages = mistakes.map(|(right, wrong)| {
        Targets::default().add("mine.toml", &STORED.replace(right, wrong)).unwrap_err().to_string()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_relay_takes_the_rules_of_its_host_in_its_own_envelope() {
    let conversion = convert(&with_value(json!({"const": "a"})), "openrouter:gemini");
    assert_eq!(
        conversion.declaration().unwrap()["function"]["parameters"]["properties"]["value"],
        json!({"type": "string", "enum": ["a"]})
    );
    assert!(Target::named("openai:gemini").is_err());
}

#[test]
fn what_a_host_drops_is_converted_and_what_it_ignores_is_only_said() {
    let mut referring = with_value(json!({"$ref": "#/$defs/n"}));
    referring["$defs"] = json!({"n": {"type": "integer"}});
    let dropped = convert(&referring, "ollama");
    assert_eq!((dropped.as_is(), dropped.schema()), (AsIs::Refused, Some(with_value(json!({"type": "integer"})))));
    let ignored = convert(&with_value(json!({"type": "string", "enum": ["a"]})), "antigravity");
    assert_eq!(
        (ignored.as_is(), ignored.verdict(), rules(&ignored)),
        (AsIs::Accepted, Verdict::Exact, vec!["not-enforced"])
    );
}
