//! Who wrote a keyword that the user did not, and how to get round it without touching the schema.

use super::pieces::Piece;
use super::site::Site;
use super::traits::Fact;
use super::trial::{Sample, Trials};
use crate::convert::{Conversion, Verdict};
use crate::target::Targets;

pub(super) fn note(site: &Site<'_>, piece: &'static Piece, trials: &mut Trials) -> Option<String> {
    let target = site.conversion.target();
    let mut sentences = Vec::new();
    // What frameworks write is known for the tools of their servers.
    let written = piece.written.as_ref().filter(|_| !site.is(Fact::Response));
    if let Some(written) = written.filter(|written| written.by.contains(&site.language)) {
        sentences.push(written.text.clone());
        if let Some(schema) = &written.sample {
            sentences.extend(harmless_routes(site.conversion, Sample::Schema(schema), trials));
        }
    }
    if site.is(Fact::Zod3) && piece.zod.as_ref().is_some_and(|lines| lines.after.contains(".meta(")) {
        sentences.push("This looks like Zod 3, and `.meta` needs Zod 4.".to_owned());
    }
    if target.is_route() {
        sentences.extend(piece.through_client.clone());
    }
    if piece.is_converted && target.members().is_empty() {
        sentences.extend(converter(site));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The clients that get `sample` safely to the same provider.
fn harmless_routes(conversion: &Conversion, sample: Sample, trials: &mut Trials) -> Option<String> {
    let target = conversion.target();
    if target.is_route() || trials.takes(conversion, target, sample) {
        return None;
    }
    let mut routes = Targets::default().routes();
    let siblings: Vec<_> = target.siblings().chain([target.clone()]).collect();
    routes.retain(|route| {
        let has_same_provider = siblings.iter().any(|sibling| sibling.title() == route.provider_title());
        has_same_provider && trials.takes(conversion, route, sample)
    });
    let ids: Vec<_> = routes.iter().map(|route| format!("`{}`", route.id())).collect();
    (!ids.is_empty()).then(|| format!("It does no harm through {}.", ids.join(", ")))
}

/// The command that makes the change on the way.
fn converter(site: &Site<'_>) -> Option<String> {
    let (conversion, target) = (site.conversion, site.conversion.target());
    if conversion.verdict() == Verdict::Rejected && !target.is_route() {
        return None;
    }
    Some(if conversion.tool().is_mcp() {
        format!("`toolprism proxy --for {}` deals with it on the way, with no change to the server.", target.id())
    } else {
        format!("`toolprism convert --to {}` deals with it for you.", target.id())
    })
}
