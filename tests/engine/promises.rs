//! The promises of a conversion, over generated schemas and calls, on every target.
//!
//! Runs are seeded. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` search further.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use toolprism::diff::{Outcome, compare_tools};
use toolprism::{AsIs, Conversion, Converter, Effect, Options, Targets, Verdict};

use crate::oracle::Oracle;
use crate::{catalog, generate, tool};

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

fn declared(schema: &Value, options: &Options) -> Vec<Conversion> {
    let input = tool(schema);
    let all = Targets::default()
        .all()
        .into_iter()
        .filter_map(|target| Converter::with_options(&input, &target, options).convert(0));
    all.filter(|conversion| conversion.verdict() != Verdict::Rejected).collect()
}

fn has_null(call: &Value) -> bool {
    call.to_string().contains(":null")
}

/// What the tool receives when the model means `call`; `None` where the declaration refuses it.
fn arrives(conversion: &Conversion, declaration: &Oracle, call: &Value) -> Option<Value> {
    let sent = conversion.as_sent(call);
    declaration.takes(&sent).then(|| conversion.restore(&sent).unwrap())
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_declaration_passes_its_own_check_and_converts_to_itself(schema in generate::root(), options in options()) {
        for first in declared(&schema, &options) {
            let (id, declaration) = (first.target().id(), first.declaration().unwrap());
            let second = Converter::with_options(&catalog(&json!([declaration])), first.target(), &options).convert(0).unwrap();
            prop_assert_ne!(second.as_is(), AsIs::Refused, "{}: {} -> {}", id, schema, declaration);
            prop_assert_eq!(second.declaration().map(|again| again.to_string()), Some(declaration.to_string()), "{}: {}", id, schema);
            prop_assert_eq!(second.verdict(), Verdict::Exact, "{}: {} -> {}", id, schema, declaration);
        }
    }

    #[test]
    fn a_verdict_admits_every_disagreement(schema in generate::root(), options in options(), calls in vec(generate::call(), 120)) {
        let input = Oracle::new(&schema);
        for conversion in declared(&schema, &options) {
            let sent = conversion.schema().unwrap();
            let (declaration, verdict) = (Oracle::new(&sent), conversion.verdict());
            for call in &calls {
                let Some(valid) = input.takes_regardless(call) else { continue };
                if declaration.takes_regardless(&conversion.as_sent(call)).is_none() {
                    continue;
                }
                let arrived = arrives(&conversion, &declaration, call);
                let context = || format!("{} is {verdict}: {schema} -> {sent} on {call}", conversion.target().id());
                if valid && !matches!(verdict, Verdict::Tighter | Verdict::Drifted) {
                    prop_assert!(arrived.is_some(), "lost: {}", context());
                    prop_assert!(arrived.as_ref() == Some(call) || has_null(call), "restored as {:?}: {}", arrived, context());
                }
                if !valid && !matches!(verdict, Verdict::Looser | Verdict::Drifted) {
                    prop_assert!(arrived.as_ref() != Some(call), "let in: {}", context());
                }
            }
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
    fn a_witness_shows_what_its_finding_says(schema in generate::root()) {
        let input = Oracle::new(&schema);
        for conversion in declared(&schema, &Options::default()) {
            let declaration = Oracle::new(&conversion.schema().unwrap());
            for finding in conversion.explained_findings() {
                let Some(call) = &finding.witness else { continue };
                let (valid, arrived) = (input.takes(call), arrives(&conversion, &declaration, call).as_ref() == Some(call));
                prop_assert!(valid != arrived, "{}: {} on {}", conversion.target().id(), schema, call);
                prop_assert_ne!(finding.effect, if valid { Effect::Looser } else { Effect::Tighter });
            }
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
