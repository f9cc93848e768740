//! Which tool of one document is which tool of another.

use serde_json::json;
use toolprism::diff::{Outcome, compare};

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
