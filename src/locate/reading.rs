//! Reads a pasted error, however it was wrapped or escaped, by the forms that the profiles list.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::path::Path;
use crate::target::{ErrorForm, Target, Targets};

const MOST_TEXT: usize = 1 << 20;
const MOST_COMPLAINTS: usize = 100;

/// One error in the text.
#[derive(Default)]
pub(super) struct Complaint {
    /// Whose rules to try, the likeliest first.
    pub targets: Vec<Target>,
    pub tool: Option<String>,
    /// From 0.
    pub index: Option<usize>,
    pub path: Option<Path>,
    pub property: Option<String>,
    pub about: Vec<String>,
    pub keywords: Vec<String>,
    pub field: Option<String>,
    pub kind: Option<String>,
    pub value: Option<String>,
}

/// `text` without what wrapping and escaping change: white space, box lines, backslashes and the kind of quote.
pub(super) fn squashed(text: &str) -> String {
    static ESCAPE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m|\\+(?:u([0-9a-fA-F]{4})|[nrt]|)").ok());
    let is_content = |c: &char| !c.is_whitespace() && !('\u{2500}'..='\u{257f}').contains(c) && *c != '⎿';
    let mut text: String = text.chars().filter(is_content).collect();
    if let Some(escape) = text.contains(['\\', '\x1b']).then(|| ESCAPE.as_ref()).flatten() {
        let decoded = |found: &Captures| {
            String::from_iter(
                found
                    .get(1)
                    .and_then(|code| char::from_u32(u32::from_str_radix(code.as_str(), 16).ok()?))
                    .filter(is_content),
            )
        };
        text = escape.replace_all(&text, decoded).into_owned();
    }
    text.replace(['"', '`', '“', '”', '‘', '’'], "'")
}

impl Complaint {
    pub fn has_reason(&self) -> bool {
        !self.about.is_empty() || !self.keywords.is_empty() || self.field.is_some()
    }

    pub fn is_about(&self, subject: &str) -> bool {
        self.about.iter().any(|about| about == subject)
    }

    fn read(form: &ErrorForm, found: &Captures<'_>, owner: &Target) -> Self {
        let group = |name| found.name(name).map(|group| group.as_str().to_owned());
        let keywords = group("keyword").unwrap_or_default();
        Self {
            targets: vec![owner.clone()],
            tool: group("tool"),
            index: group("index").and_then(|index| index.parse::<usize>().ok()?.checked_sub(form.first_index)),
            path: Path::read(found),
            property: group("property"),
            about: form.about.clone(),
            keywords: keywords.split([',', '\'']).filter(|keyword| !keyword.is_empty()).map(str::to_owned).collect(),
            field: group("field"),
            kind: group("type"),
            value: group("value"),
        }
    }

    /// Whether `next` must be another error, because it says again what this one has said.
    fn is_ended_by(&self, next: &Self) -> bool {
        let has_place = next.tool.is_some() || next.index.is_some() || next.path.is_some();
        (self.tool.is_some() && next.tool.is_some())
            || (self.index.is_some() && next.index.is_some())
            || (self.path.is_some() && next.path.is_some())
            || (self.has_reason()
                && next.has_reason()
                && (has_place || !self.about.is_empty())
                && self.about != next.about)
    }

    fn add(&mut self, next: Self) {
        self.targets.extend(next.targets);
        self.tool = self.tool.take().or(next.tool);
        self.index = self.index.or(next.index);
        self.path = self.path.take().or(next.path);
        self.property = self.property.take().or(next.property);
        self.field = self.field.take().or(next.field);
        self.kind = self.kind.take().or(next.kind);
        self.value = self.value.take().or(next.value);
        self.about.extend(next.about);
        self.keywords.extend(next.keywords);
    }
}

pub(super) fn complaints(error: &str, targets: &Targets) -> Vec<Complaint> {
    let text = squashed(&error[..error.floor_char_boundary(MOST_TEXT)]);
    let all = targets.all();
    let mut parts = Vec::new();
    for owner in &all {
        for form in &owner.profile().errors {
            let found = form.regex().into_iter().flat_map(|regex| regex.captures_iter(&text)).take(MOST_COMPLAINTS);
            parts.extend(found.map(|found| (found.get_match().start(), Complaint::read(form, &found, owner))));
        }
    }
    parts.sort_by_key(|(start, _)| *start);
    let mut complaints: Vec<Complaint> = Vec::new();
    for (_, part) in parts {
        match complaints.last_mut().filter(|open| !open.is_ended_by(&part)) {
            Some(open) => open.add(part),
            None => complaints.push(part),
        }
    }
    if complaints.iter().any(Complaint::has_reason) {
        // A relay's preamble, or a repeat of the place, is no error of its own.
        complaints.retain(|complaint| complaint.has_reason() || complaint.tool.is_some() || complaint.path.is_some());
    }
    for complaint in &mut complaints {
        // Later profiles extend earlier ones, so their forms say more about the host.
        complaint
            .targets
            .sort_by_key(|owner| std::cmp::Reverse((!owner.is_relay(), all.iter().position(|target| target == owner))));
        complaint.targets.dedup();
        let owners = complaint.targets.clone();
        let is_kin = |target: &&Target| {
            !owners.contains(target)
                && owners
                    .iter()
                    .any(|owner| owner.provider() == target.provider() && !owner.profile().errors.is_empty())
        };
        complaint.targets.extend(all.iter().filter(is_kin).cloned());
    }
    complaints.truncate(MOST_COMPLAINTS);
    complaints
}
