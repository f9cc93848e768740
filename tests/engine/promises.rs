//! The promises of a conversion, over generated schemas and calls, on every target and on generated ones.
//!
//! Runs are seeded. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` search further.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult};
use serde_json::{Value, json};
use toolprism::diff::{Outcome, compare_tools};
use toolprism::{
    AsIs, Catalog, Conversion, Converter, Effect, ExportOptions, Finding, Options, RestorePlan, Target, Targets,
    ToolKind, Verdict,
};

use crate::oracle::Oracle;
use crate::{catalog, generate, response, tool};

fn config(cases: u32) -> Config {
    let given = Config::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { given.cases } else { cases };
    let rng_seed = if given.rng_seed == RngSeed::Random { RngSeed::Fixed(7) } else { given.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 4000, ..given }
}

fn options() -> impl Strategy<Value = Options> {
    let ways_out = Options { unroll: Some(2), json_text: true, ..Options::default() };
    prop_oneof![4 => Just(Options::default()), 1 => Just(Options { cautious: true, ..Options::default() }), 1 => Just(ways_out)]
}

/// The usual members of a portable list, or a few of them and of the other routes.
fn members() -> impl Strategy<Value = Vec<Target>> {
    let known = Targets::default();
    let usual = known.portable(&[]).unwrap().members().to_vec();
    prop_oneof![Just(usual.clone()), proptest::sample::subsequence([usual, known.routes()].concat(), 1..4)]
}

/// The conversions that give a declaration, on every built-in target.
fn declared(schema: &Value, options: &Options) -> Vec<Conversion> {
    declared_on(&Targets::default().all(), schema, options)
}

fn declared_on(targets: &[Target], schema: &Value, options: &Options) -> Vec<Conversion> {
    declared_from(&tool(schema), targets, options)
}

/// The same for a response schema.
fn answered(schema: &Value, options: &Options) -> Vec<Conversion> {
    let conversions = declared_from(&response(schema), &Targets::default().all(), options);
    assert!(conversions.iter().all(|conversion| conversion.tool().kind() == ToolKind::Response));
    conversions
}

fn declared_from(input: &Catalog, targets: &[Target], options: &Options) -> Vec<Conversion> {
    let all = targets.iter().filter_map(|target| Converter::with_options(input, target, options).convert(0));
    all.filter(|conversion| conversion.verdict() != Verdict::Rejected).collect()
}

/// A catalog of what was sent.
fn sent(conversion: &Conversion) -> Catalog {
    let declaration = conversion.declaration().unwrap();
    catalog(&if conversion.tool().kind() == ToolKind::Response { declaration } else { json!([declaration]) })
}

/// What the tool receives when the model means `call`; `None` where the declaration refuses it.
fn arrives(conversion: &Conversion, declaration: &Oracle, call: &Value) -> Option<Value> {
    let sent = conversion.as_sent(call);
    declaration.takes(&sent).then(|| conversion.restore(&sent).unwrap())
}

fn converted_again(first: &Conversion, options: &Options) -> Conversion {
    Converter::with_options(&sent(first), first.target(), options).convert(0).unwrap()
}

fn passes_its_own_check(first: &Conversion, options: &Options) -> TestCaseResult {
    let second = converted_again(first, options);
    let context = || format!("{}: {}", story(first), messages(&second));
    prop_assert_ne!(second.as_is(), AsIs::Refused, "{}", context());
    prop_assert_ne!(second.verdict(), Verdict::Rejected, "{}", context());
    Ok(())
}

fn converts_to_itself(first: &Conversion, options: &Options) -> TestCaseResult {
    let second = converted_again(first, options);
    let text = |conversion: &Conversion| conversion.declaration().map(|declaration| declaration.to_string());
    prop_assert_eq!(text(&second), text(first), "{}", story(first));
    prop_assert_eq!(second.verdict(), Verdict::Exact, "{}", story(first));
    Ok(())
}

fn admits_every_disagreement(conversion: &Conversion, input: &Oracle, calls: &[Value]) -> TestCaseResult {
    let (declaration, verdict) = (Oracle::new(&conversion.schema().unwrap()), conversion.verdict());
    for call in calls {
        let Some(valid) = input.takes_regardless(call) else { continue };
        if declaration.takes_regardless(&conversion.as_sent(call)).is_none() {
            continue;
        }
        let arrived = arrives(conversion, &declaration, call);
        let context = || format!("{} on {call}", story(conversion));
        if valid && !matches!(verdict, Verdict::Tighter | Verdict::Drifted) {
            prop_assert!(arrived.is_some(), "lost: {}", context());
            let is_whole = arrived.as_ref().is_some_and(|arrived| input.is_same_call(call, arrived));
            prop_assert!(is_whole, "restored as {:?}: {}", arrived, context());
        }
        if !valid && !matches!(verdict, Verdict::Looser | Verdict::Drifted) {
            prop_assert!(arrived.as_ref() != Some(call), "let in: {}", context());
        }
    }
    Ok(())
}

fn comparing_shows_no_hidden_change(conversion: &Conversion) -> TestCaseResult {
    let comparison = compare_tools(conversion.tool(), &sent(conversion).tools()[0]);
    for effect in comparison.findings.iter().filter_map(|finding| finding.effect) {
        let is_admitted = [Verdict::from(effect), Verdict::Drifted].contains(&conversion.verdict());
        prop_assert!(effect == Effect::None || is_admitted, "{}: {:?}", story(conversion), comparison.findings);
    }
    Ok(())
}

fn comparing_admits_every_lost_call(conversion: &Conversion, input: &Oracle, calls: &[Value]) -> TestCaseResult {
    let verdict = compare_tools(conversion.tool(), &sent(conversion).tools()[0]).verdict;
    if !matches!(verdict, Outcome::Exact | Outcome::Looser) {
        return Ok(());
    }
    let declaration = Oracle::new(&conversion.schema().unwrap());
    for call in calls.iter().filter(|call| input.takes_regardless(call) == Some(true)) {
        let arrived = arrives(conversion, &declaration, call);
        let is_whole = arrived.as_ref().is_some_and(|arrived| input.is_same_call(call, arrived));
        prop_assert!(is_whole, "diff says {verdict}, but {call} arrives as {arrived:?}: {}", story(conversion));
    }
    Ok(())
}

fn witnesses_show_what_they_say(conversion: &Conversion, input: &Oracle) -> TestCaseResult {
    let declaration = Oracle::new(&conversion.schema().unwrap());
    for finding in conversion.explained_findings() {
        let Some(call) = &finding.witness else { continue };
        let (valid, arrived) = (input.takes(call), arrives(conversion, &declaration, call).as_ref() == Some(call));
        prop_assert!(valid != arrived, "{} on {}", story(conversion), call);
        prop_assert_ne!(finding.effect, if valid { Effect::Looser } else { Effect::Tighter });
    }
    Ok(())
}

fn messages(conversion: &Conversion) -> String {
    conversion.findings().iter().map(|finding| format!("\n{} {}", finding.pointer, finding.message)).collect()
}

/// A conversion on one line, for the message of a failure.
fn story(conversion: &Conversion) -> String {
    let (input, output) = (conversion.tool().schema().unwrap(), conversion.schema().unwrap_or_default());
    format!("{} is {}: {input} -> {output}", conversion.target().id(), conversion.verdict())
}

/// The schema or call with the name `b` spelled so that many targets refuse it.
fn with_refused_name(value: &Value) -> Value {
    serde_json::from_str(&value.to_string().replace(r#""b""#, r#""b[]""#)).unwrap()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_declaration_passes_its_own_check_and_converts_to_itself(schema in generate::root(), options in options()) {
        for conversion in declared(&schema, &options) {
            passes_its_own_check(&conversion, &options)?;
            converts_to_itself(&conversion, &options)?;
        }
    }

    #[test]
    fn a_verdict_admits_every_disagreement(schema in generate::root(), options in options(), calls in vec(generate::call(), 120)) {
        let input = Oracle::new(&schema);
        for conversion in declared(&schema, &options) {
            admits_every_disagreement(&conversion, &input, &calls)?;
        }
    }

    #[test]
    fn a_route_admits_every_disagreement_and_names_every_change(schema in generate::root(), calls in vec(generate::call(), 60)) {
        let input = Oracle::new(&schema);
        for conversion in declared_on(&Targets::default().routes(), &schema, &Options::default()) {
            let findings = conversion.findings();
            let changes = findings.iter().filter(|finding| finding.rule.id.starts_with("client-") && finding.rule.id != "client-renames");
            prop_assert!(changes.count() > 0 || conversion.schema().as_ref() == Some(&schema), "silent: {}", story(&conversion));
            if conversion.schema().is_some() {
                admits_every_disagreement(&conversion, &input, &calls)?;
            }
        }
    }

    #[test]
    fn a_portable_list_keeps_the_promises_for_all_its_members(schema in generate::root(), members in members(), calls in vec(generate::call(), 60)) {
        let (options, list) = (Options::default(), Target::portable(&members).unwrap());
        for conversion in declared_on(&[list], &schema, &options) {
            passes_its_own_check(&conversion, &options)?;
            converts_to_itself(&conversion, &options)?;
            admits_every_disagreement(&conversion, &Oracle::new(&schema), &calls)?;
            let listed = catalog(&json!([conversion.declaration().unwrap()]));
            let warns = conversion.rules().any(|(rule, _)| rule.id == "still-lost");
            for member in &members {
                let alone = Converter::new(&listed, member).convert(0).unwrap();
                let is_whole = alone.as_is() != AsIs::Refused && alone.verdict() != Verdict::Rejected;
                prop_assert!(is_whole || warns, "{:?} fails on {}: {:?}", member, story(&conversion), crate::rules(&alone));
            }
        }
    }

    #[test]
    fn a_users_profile_keeps_the_promises(schema in generate::root(), profile in generate::profile(), options in options(), calls in vec(generate::call(), 60)) {
        let target = Targets::default().add("mine.toml", &profile).unwrap();
        for conversion in declared_on(&[target], &schema, &options) {
            passes_its_own_check(&conversion, &options)?;
            admits_every_disagreement(&conversion, &Oracle::new(&schema), &calls)?;
        }
    }

    #[test]
    fn an_intersection_keeps_the_promises_of_both(schema in generate::root(), first in generate::target(), second in generate::target(), calls in vec(generate::call(), 60)) {
        let options = Options::default();
        for conversion in declared_on(&[first.and(&second)], &schema, &options) {
            passes_its_own_check(&conversion, &options)?;
            admits_every_disagreement(&conversion, &Oracle::new(&schema), &calls)?;
            for member in [&first, &second] {
                let alone = Converter::new(&tool(&conversion.schema().unwrap()), member).convert(0).unwrap();
                prop_assert_ne!(alone.as_is(), AsIs::Refused, "{:?} refuses {}: {}", member, story(&conversion), messages(&alone));
            }
        }
    }

    #[test]
    fn new_names_pass_the_check_and_lead_back(names in vec(generate::name(), 1..6), profile in generate::profile_of_names()) {
        let arguments: Value = names.iter().enumerate().map(|(number, name)| (name, json!(number))).collect();
        let properties: Value = names.iter().map(|name| (name, json!({"type": "integer"}))).collect();
        let schema = json!({"type": "object", "properties": properties});
        let tools = catalog(&names.iter().map(|name| json!({"name": name, "description": "A tool.", "inputSchema": schema})).collect());
        let target = Targets::default().add("mine.toml", &profile).unwrap();
        let converter = Converter::new(&tools, &target);
        let export = converter.export(&ExportOptions { allow_over_limit: true, ..ExportOptions::default() }).unwrap();
        let sent = Catalog::from_bytes("sent", &export.json).unwrap();
        for again in Converter::new(&sent, &target).conversions() {
            prop_assert_ne!(again.as_is(), AsIs::Refused, "{}", messages(&again));
            prop_assert!(!again.needs_restore(), "{}", messages(&again));
        }
        for conversion in &export.written {
            let as_sent = conversion.as_sent(&arguments);
            let declared = conversion.schema().unwrap();
            prop_assert!(as_sent.as_object().unwrap().keys().all(|key| declared["properties"].get(key).is_some()));
            let call = converter.restore(conversion.name(), &as_sent).unwrap();
            prop_assert_eq!((call.tool.name(), &call.arguments), (names[conversion.index()].as_str(), &arguments));
        }
    }

    #[test]
    fn every_difference_has_a_finding_and_the_input_stays(schema in generate::root()) {
        for conversion in declared(&schema, &Options::default()) {
            let on_schema = |finding: &toolprism::Finding| !finding.rule.only_warns() && finding.rule.id != "strict-set";
            let (sent, written) = (conversion.schema().unwrap().to_string(), schema.to_string());
            let changed = sent != written;
            prop_assert_eq!(changed, conversion.findings().iter().any(on_schema), "{}: {} -> {:?}", conversion.target().id(), schema, conversion.schema());
            prop_assert_eq!(conversion.tool().schema().unwrap().to_string(), schema.to_string());
            prop_assert!(conversion.findings().iter().all(|finding| schema.pointer(&finding.pointer).is_some()));
            prop_assert!(conversion.schema().unwrap().to_string().len() < schema.to_string().len() + 2 * Options::default().limits.bytes);
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_renamed_argument_keeps_the_promises(schema in generate::root(), calls in vec(generate::call(), 60)) {
        let (schema, options) = (with_refused_name(&schema), Options::default());
        let calls: Vec<_> = calls.iter().map(with_refused_name).collect();
        let input = Oracle::new(&schema);
        for conversion in declared(&schema, &options).iter().filter(|one| !one.renamed_arguments().is_empty()) {
            passes_its_own_check(conversion, &options)?;
            admits_every_disagreement(conversion, &input, &calls)?;
        }
    }

    #[test]
    fn a_stored_plan_restores_as_the_conversion_does(schema in generate::root(), options in options(), calls in vec(generate::call(), 30)) {
        let tools = tool(&with_refused_name(&schema));
        for id in ["openai-strict", "anthropic-strict", "deepseek-strict"] {
            let converter = Converter::with_options(&tools, &Target::named(id).unwrap(), &options);
            let Ok(export) = converter.export(&ExportOptions::default()) else { continue };
            let stored: RestorePlan = serde_json::from_str(&serde_json::to_string(&export.restore_plan()).unwrap()).unwrap();
            prop_assert_eq!(&stored, &export.restore_plan());
            for call in &calls {
                let conversion = &export.written[0];
                let sent = conversion.as_sent(&with_refused_name(call));
                prop_assert_eq!(stored.tool("tool").unwrap().restore(&sent), conversion.restore(&sent));
            }
        }
    }

    /// `check` may admit a change that never shows, and `diff` may not know. Neither may show what the other rules out.
    #[test]
    fn comparing_with_an_export_shows_no_change_that_its_verdict_hides(schema in generate::root()) {
        for conversion in declared(&with_refused_name(&schema), &Options::default()) {
            comparing_shows_no_hidden_change(&conversion)?;
        }
    }

    #[test]
    fn a_witness_shows_what_its_finding_says(schema in generate::root()) {
        let input = Oracle::new(&schema);
        for conversion in declared(&schema, &Options::default()) {
            witnesses_show_what_they_say(&conversion, &input)?;
        }
    }

    #[test]
    fn a_comparison_never_proves_too_much(old in generate::root(), other in generate::root(), calls in vec(generate::call(), 120)) {
        let conversions = declared(&old, &Options::default()).into_iter().filter(|conversion| !conversion.needs_restore());
        let before = Oracle::new(&old);
        for new in conversions.filter_map(|conversion| conversion.schema()).chain([other]) {
            let (verdict, after) = (compare_tools(&tool(&old).tools()[0], &tool(&new).tools()[0]).verdict, Oracle::new(&new));
            for call in &calls {
                let ruled_out = match (before.takes_regardless(call), after.takes_regardless(call)) {
                    (Some(true), Some(false)) => Outcome::Looser,
                    (Some(false), Some(true)) => Outcome::Tighter,
                    _ => continue,
                };
                prop_assert!(verdict != Outcome::Exact && verdict != ruled_out, "{verdict}: {old} -> {new} on {call}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_response_schema_keeps_the_promises(schema in generate::answer_schema(), options in options(), answers in vec(generate::answer(), 80)) {
        let input = Oracle::new(&schema);
        for conversion in answered(&schema, &options) {
            passes_its_own_check(&conversion, &options)?;
            converts_to_itself(&conversion, &options)?;
            admits_every_disagreement(&conversion, &input, &answers)?;

            let on_schema = |finding: &Finding| !finding.rule.only_warns() && !["strict-set", "field-dropped"].contains(&finding.rule.id);
            let (sent, written) = (conversion.schema().unwrap().to_string(), schema.to_string());
            let is_changed = sent != written;
            prop_assert_eq!(is_changed, conversion.findings().iter().any(on_schema), "{}{}", story(&conversion), messages(&conversion));
        }
    }

    #[test]
    fn a_response_schemas_witnesses_and_comparison_agree_with_its_verdict(schema in generate::answer_schema()) {
        let input = Oracle::new(&schema);
        for conversion in answered(&schema, &Options::default()) {
            witnesses_show_what_they_say(&conversion, &input)?;
            comparing_shows_no_hidden_change(&conversion)?;
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    /// Neither `check` nor `diff` may pass over a null that is filler in one branch and real in another.
    #[test]
    fn like_branches_hide_no_lost_null(schema in generate::like_branches(), calls in vec(generate::call_of_like_branches(), 200)) {
        let open = "format = 1\nid = 'mine'\nextends = 'openai'\n[shapes]\noptional-property = 'refused'";
        let mut targets = ["openai-strict", "groq-strict"].map(|id| Target::named(id).unwrap()).to_vec();
        targets.push(Targets::default().add("mine.toml", open).unwrap());
        let input = Oracle::new(&schema);
        for conversion in declared_on(&targets, &schema, &Options::default()) {
            admits_every_disagreement(&conversion, &input, &calls)?;
            if conversion.target().id() == "openai-strict" {
                comparing_shows_no_hidden_change(&conversion)?;
                comparing_admits_every_lost_call(&conversion, &input, &calls)?;
            }
        }
    }
}
