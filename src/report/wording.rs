//! Sentences that the window, the terminal and the reports share.

use super::{Cell, Report};
use crate::convert::{Conversion, Effect, Verdict, WayOut};
use crate::target::{AsIs, Target};
use crate::text::counted;

/// What was checked, and what was not.
pub const VERIFIED: &str = "Conversion: checked. Arguments: validated locally. Live provider: not run.";

/// A tool's outcome on one target, in three parts that read as one line.
pub struct Summary {
    /// "As written, Gemini refuses this tool."
    pub as_written: String,
    /// "Converted, it is ", which the verdict follows.
    pub lead: &'static str,
    /// ": one constraint is now only described."
    pub tail: String,
}

impl Summary {
    /// The summary of one conversion.
    pub fn of(conversion: &Conversion) -> Self {
        let title = conversion.target().title();
        let drops =
            conversion.converted().notes.iter().any(|note| note.basis.standing == crate::target::Standing::Dropped);
        let refuses =
            conversion.converted().notes.iter().any(|note| note.basis.standing == crate::target::Standing::Refused);
        let as_written = match conversion.as_is() {
            _ if conversion.is_left_out() => "This is a provider's built-in tool.".to_owned(),
            AsIs::Accepted => format!("As written, this tool breaks no known rule of {title}."),
            AsIs::AtRisk => format!("As written, {title} may refuse this tool."),
            AsIs::Refused if drops && !refuses => format!("As written, {title} silently loses a part of this tool."),
            AsIs::Refused => format!("As written, {title} refuses this tool."),
        };
        let verdict = conversion.verdict();
        let counts = |effect: &Effect| {
            if verdict == Verdict::Rejected { *effect == Effect::Rejected } else { *effect != Effect::None }
        };
        let causes: Vec<_> = conversion.rules().filter(|(_, effect)| counts(effect)).collect();
        let changes = conversion.rules().filter(|(rule, _)| !rule.only_warns()).count();
        let detail = match (verdict, causes.len()) {
            (Verdict::Exact, _) if changes == 0 => "nothing changes".to_owned(),
            (Verdict::Exact, _) => format!(
                "{} the meaning",
                match changes {
                    1 => "its one change keeps".to_owned(),
                    2 => "both changes keep".to_owned(),
                    _ => format!("all {changes} changes keep"),
                }
            ),
            (Verdict::Rejected, _) => causes.first().map_or("", |(rule, _)| rule.label).to_owned(),
            (Verdict::Looser, count) => {
                format!("in {} it lets in calls that the tool refuses", counted(count, "place"))
            }
            (Verdict::Tighter, count) => {
                format!("in {} it rules out calls that the tool takes", counted(count, "place"))
            }
            (Verdict::Drifted, _) => "it lets in some calls and rules out others".to_owned(),
        };
        let restore = if conversion.needs_restore() { " Calls need restoring." } else { "" };
        Self {
            as_written,
            lead: if verdict == Verdict::Rejected { "It is " } else { "Converted, it is " },
            tail: format!(": {detail}.{restore}"),
        }
    }
}

/// A cell in a word or two.
pub fn cell(cell: &Cell) -> String {
    match cell {
        Cell { is_left_out: true, .. } => "left out".to_owned(),
        Cell { needs_restore: true, verdict, .. } => format!("{verdict}, needs restore"),
        Cell { verdict, .. } => verdict.to_string(),
    }
}

/// A way out, as a button says it.
pub fn way_out(way: WayOut) -> &'static str {
    match way {
        WayOut::Unroll => "Unroll the recursion",
        WayOut::JsonText => "Send as JSON text",
        WayOut::NonStrict => "Send non-strict",
    }
}

/// The flag that takes a way out.
pub fn flag(way: WayOut) -> &'static str {
    match way {
        WayOut::Unroll => "--unroll 2",
        WayOut::JsonText => "--json-text",
        WayOut::NonStrict => "--rejected non-strict",
    }
}

/// The headings of [`Report::summary_rows`].
pub const SUMMARY_COLUMNS: [&str; 10] =
    ["target", "refused", "at risk", "exact", "looser", "tighter", "drifted", "rejected", "restore", "size"];

impl Report<'_> {
    /// One row of totals for each target.
    pub fn summary_rows(self) -> Vec<[String; 10]> {
        let row = |(column, target): (usize, &Target)| {
            let tally = self.matrix.tally(column);
            let counts = [tally.as_is[AsIs::Refused as usize], tally.as_is[AsIs::AtRisk as usize]]
                .into_iter()
                .chain(tally.verdicts)
                .chain([tally.needs_restore]);
            let mut cells = [target.id().to_owned()]
                .into_iter()
                .chain(counts.map(crate::text::grouped))
                .chain([self.matrix.total_size(Some(column), self.tokens).to_string()]);
            std::array::from_fn(|_| cells.next().unwrap_or_default())
        };
        self.matrix.targets().enumerate().map(row).collect()
    }

    /// "9 tools, 2.1 KiB as written".
    pub fn heading(self) -> String {
        format!(
            "{}, {} as written",
            counted(self.matrix.rows().len(), "tool"),
            self.matrix.total_size(None, self.tokens)
        )
    }

    /// Whether the check passed, and on which targets that was decided.
    pub fn outcome(self) -> String {
        let ids = |targets: Vec<&Target>| targets.iter().map(|target| target.id()).collect::<Vec<_>>().join(", ");
        let failing = self.gate.failing(self.matrix);
        let outcome = if failing.is_empty() {
            "The check passed.".to_owned()
        } else {
            format!("The check failed on {}.", ids(failing))
        };
        if !self.gate.plain_only {
            return outcome;
        }
        let counted = ids(self.matrix.targets().filter(|target| target.is_plain()).collect());
        format!("{outcome} Without --to, only the targets that take plain JSON Schema can fail it: {counted}.")
    }
}
