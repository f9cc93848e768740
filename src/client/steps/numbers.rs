//! What becomes of numbers in a client that reads each as a 64-bit float, as JavaScript does.

use crate::client::Passage;
use crate::json::{Decimal, Json, Kind};
use crate::rule::Effect;
use crate::schema::vocabulary::LITERALS;
use crate::schema::walk;

pub(super) fn round_literals(passage: &mut Passage<'_>) {
    if passage.tool.prepared.normal.uses.is_disjoint(LITERALS) {
        return;
    }
    passage.edit_each(|passage, node| {
        for member in node.json().among(LITERALS) {
            if let Some(value) = rounded(passage, member.value) {
                node.set(member.keyword, value);
            }
        }
    });
}

/// `None` where nothing changes.
fn rounded<'a>(passage: &mut Passage<'a>, value: Json<'a>) -> Option<Json<'a>> {
    let arena = passage.build.arena;
    let kind = match value.kind {
        Kind::Number(digits) => Kind::Number(rounded_digits(passage, value, digits)?),
        Kind::Array(items) => Kind::Array(walk::map_shared(arena, items, |item| rounded(passage, *item))),
        Kind::Object(members) => {
            Kind::Object(walk::map_shared(arena, members, |member| Some(member.with(rounded(passage, member.value)?))))
        }
        _ => return None,
    };
    let new = kind.at(value.at);
    if new.is(value) { None } else { Some(new) }
}

fn rounded_digits<'a>(passage: &mut Passage<'a>, number: Json<'a>, digits: &str) -> Option<&'a str> {
    // Rust and JavaScript both write the fewest digits that read back as the same float.
    let sent = digits.parse::<f64>().ok()?.to_string();
    if Decimal::parse(&sent)? == number.decimal()? {
        return None;
    }
    passage.changes_values(number.at, Effect::Drifted, format_args!("rounds `{digits}` to `{sent}`"));
    Some(passage.build.text(&sent))
}
