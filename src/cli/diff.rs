//! `diff`: the tree diff for one target, or two documents compared by meaning.

use std::io::{self, Write};

use anyhow::{Result, bail};
use serde_json::json;

use super::args::{DiffArgs, Plain};
use super::style::{self, paint};
use super::{Outcome, input, print_json, print_styled};
use crate::diff::{self, Comparison, compare, tree};
use crate::report::wording::Summary;
use crate::text::{clipped, printable};
use crate::{Conversion, Converter, Effect, Targets};

pub fn run(args: &DiffArgs, targets: &Targets) -> Result<Outcome> {
    if let Some(id) = &args.to {
        let (target, catalog) = (targets.get(id)?, args.input.load()?);
        let chosen = input::chosen(&catalog, &args.tool)?;
        let converter = Converter::with_options(&catalog, &target, &args.choices.options());
        let mut shown = converter
            .conversions()
            .filter(|conversion| chosen.as_ref().is_none_or(|chosen| chosen.contains(&conversion.index())));
        return print_styled(|out| shown.try_for_each(|conversion| tree_diff(&conversion, out)));
    }
    let input = &args.input;
    if input.files.len() + input.mcp.len() + input.mcp_url.len() != 2 {
        bail!("give two inputs, OLD and NEW, or give --to TARGET for the tree diff");
    }
    let catalogs = input.load_each()?;
    let mut comparisons = compare(&catalogs[0], &catalogs[1], &targets.main());
    input::chosen(&catalogs.iter().cloned().collect(), &args.tool)?;
    comparisons.retain(|one| args.tool.is_empty() || args.tool.contains(&one.name));
    match args.format {
        Plain::Json => print_json(&json!({"tools": comparisons})),
        Plain::Text => print_styled(|out| by_meaning(&comparisons, catalogs[0].tools()[0].source().name(), out)),
    }?;
    Ok(Outcome::failed_if(comparisons.iter().any(|one| one.verdict != diff::Outcome::Exact)))
}

pub fn tree_diff(conversion: &Conversion, out: &mut dyn Write) -> io::Result<()> {
    let (summary, verdict) = (Summary::of(conversion), conversion.verdict());
    writeln!(out, "{}", paint(style::BOLD, conversion.tool().name()))?;
    writeln!(
        out,
        "{} {}{}{}",
        printable(&summary.as_written),
        summary.lead,
        paint(style::of_verdict(verdict), verdict),
        summary.tail
    )?;
    for row in tree(conversion).iter().filter(|row| row.is_notable) {
        let line = format!("  {}{} {}", "  ".repeat(row.depth), row.change.symbol(), row.text);
        match row.tag {
            Some(tag) => writeln!(
                out,
                "{}  {}",
                paint(style::of_tone(tag.tone), format!("{line:56}")),
                paint(style::QUIET, tag.rule.label)
            )?,
            None => writeln!(out, "{line}")?,
        }
    }
    for finding in conversion.findings().iter().filter(|finding| finding.effect == Effect::Rejected) {
        let chain = if finding.chain.len() > 1 {
            format!(" ({})", clipped(&finding.chain.join(" → "), 400))
        } else {
            String::new()
        };
        writeln!(out, "  {}", paint(style::BAD, format!("{}{chain}", finding.message)))?;
    }
    writeln!(out)
}

fn by_meaning(comparisons: &[Comparison], old_name: &str, out: &mut dyn Write) -> io::Result<()> {
    use diff::Outcome::*;
    for one in
        comparisons.iter().filter(|one| one.verdict != Exact || one.needs_restore || !one.newly_refused.is_empty())
    {
        let style = match one.verdict {
            Exact | Added => style::GOOD,
            Removed | Drifted => style::BAD,
            _ => style::CHANGED,
        };
        let renamed = one.new_name.as_ref().map(|name| format!(" → {name}")).unwrap_or_default();
        let restore = if one.needs_restore { ", needs restore" } else { "" };
        writeln!(
            out,
            "{}: {}{restore}",
            paint(style::BOLD, format!("{}{renamed}", one.name)),
            paint(style, one.verdict)
        )?;
        for finding in &one.findings {
            writeln!(
                out,
                "  {} {}",
                printable(&finding.message),
                paint(style::QUIET, format!("({old_name}:{} {})", finding.line, finding.pointer))
            )?;
            finding
                .witness
                .iter()
                .try_for_each(|call| writeln!(out, "    witness: {}", printable(&clipped(&call.to_string(), 400))))?;
        }
        if !one.newly_refused.is_empty() {
            writeln!(
                out,
                "  {}",
                paint(style::BAD, format!("Newly refused as written by {}", one.newly_refused.join(", ")))
            )?;
        }
        writeln!(out)?;
    }
    let count = |verdict| comparisons.iter().filter(|one| one.verdict == verdict).count();
    let totals =
        [Exact, Looser, Tighter, Drifted, Unknown, Added, Removed].into_iter().filter(|verdict| count(*verdict) > 0);
    writeln!(out, "{}", totals.map(|verdict| format!("{} {verdict}", count(verdict))).collect::<Vec<_>>().join(", "))
}
