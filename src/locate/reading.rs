//! Reads a pasted error, however it was wrapped or escaped, by the forms that the profiles list.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::path::Path;
use crate::target::{ErrorForm, Target, Targets};
use crate::text::bytes;

/// Bytes of the text that are read. Every form of every profile runs over them.
const MOST_TEXT: usize = 1 << 20;
/// Errors that are answered. Each is a search of the whole catalog.
const MOST_COMPLAINTS: usize = 100;

/// One error in the text. All that it quotes is [squashed].
pub(super) struct Complaint {
    /// Whose rules to try, the likeliest first.
    pub targets: Vec<Target>,
    /// The tool's name.
    pub tool: Option<String>,
    /// The tool's position in the request, from 0.
    pub index: Option<usize>,
    /// Whether it is about the output schema.
    pub is_on_output: bool,
    pub path: Option<Path>,
    /// A property of the schema at `path`.
    pub property: Option<String>,
    /// The keywords, shapes and limits that the error's form stands for, as profiles name them.
    pub about: Vec<String>,
    /// The keywords that it quotes.
    pub keywords: Vec<String>,
    /// A field of the tool itself that it quotes.
    pub field: Option<String>,
    /// The type of the schema that holds `keywords`.
    pub type_name: Option<String>,
    /// A value that it quotes.
    pub value: Option<String>,
}

/// `text` without what wrapping and escaping change: white space, box lines, backslashes and the kind of quote.
pub(super) fn squashed(text: &str) -> String {
    /// A terminal's colour, or backslashes with what they escape. The group is a character's code.
    static ESCAPE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m|\\+(?:u([0-9a-fA-F]{4})|[nrt]|)").ok());
    let mut text: String = text.chars().filter(|c| is_content(*c)).collect();
    if text.contains(['\\', '\x1b'])
        && let Some(escape) = ESCAPE.as_ref()
    {
        text = escape.replace_all(&text, unescaped).into_owned();
    }
    text.replace(['"', '`', '“', '”', '‘', '’'], "'")
}

fn is_content(c: char) -> bool {
    let is_box_line = matches!(c, '\u{2500}'..='\u{257f}' | '⎿');
    !c.is_whitespace() && !is_box_line
}

fn unescaped(escape: &Captures<'_>) -> String {
    let code = escape.get(1).and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok());
    match code.and_then(char::from_u32) {
        Some(c) if is_content(c) => c.to_string(),
        _ => String::new(),
    }
}

impl Complaint {
    /// Whether it says what is wrong, and not only where.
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
            is_on_output: form.output,
            path: Path::read(found),
            property: group("property"),
            about: form.about.clone(),
            keywords: keywords.split([',', '\'']).filter(|keyword| !keyword.is_empty()).map(str::to_owned).collect(),
            field: group("field"),
            type_name: group("type"),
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

    /// Takes in another part of the same error.
    fn add(&mut self, next: Self) {
        self.targets.extend(next.targets);
        self.tool = self.tool.take().or(next.tool);
        self.index = self.index.or(next.index);
        self.is_on_output |= next.is_on_output;
        self.path = self.path.take().or(next.path);
        self.property = self.property.take().or(next.property);
        self.field = self.field.take().or(next.field);
        self.type_name = self.type_name.take().or(next.type_name);
        self.value = self.value.take().or(next.value);
        self.about.extend(next.about);
        self.keywords.extend(next.keywords);
    }

    /// Orders the targets whose forms matched, and adds the other targets of their providers.
    fn rank_targets(&mut self, all: &[Target]) {
        // Later profiles extend earlier ones, so their forms say more about the host.
        self.targets.sort_by_key(|owner| Reverse((!owner.is_relay(), all.iter().position(|target| target == owner))));
        self.targets.dedup();
        let owners = self.targets.clone();
        for target in all {
            let is_kin = |owner: &Target| owner.provider() == target.provider() && !owner.profile().errors.is_empty();
            if !owners.contains(target) && owners.iter().any(is_kin) {
                self.targets.push(target.clone());
            }
        }
    }
}

/// The errors in a text, in its order. What was not read is said in `notes`.
pub(super) fn complaints(error: &str, targets: &Targets, notes: &mut Vec<String>) -> Vec<Complaint> {
    if error.len() > MOST_TEXT {
        notes.push(format!("Only the first {} of the text was read.", bytes(MOST_TEXT)));
    }
    let text = squashed(&error[..error.floor_char_boundary(MOST_TEXT)]);
    let all = targets.all();
    let mut complaints: Vec<Complaint> = Vec::new();
    for part in parts(&text, &all) {
        match complaints.last_mut() {
            Some(open) if !open.is_ended_by(&part) => open.add(part),
            _ => complaints.push(part),
        }
    }
    if complaints.iter().any(Complaint::has_reason) {
        // A relay's preamble, or a repeat of the place, is no error of its own.
        complaints.retain(|complaint| complaint.has_reason() || complaint.tool.is_some() || complaint.path.is_some());
    }
    if complaints.len() > MOST_COMPLAINTS {
        notes.push(format!("Only the first {MOST_COMPLAINTS} errors in the text are answered."));
        complaints.truncate(MOST_COMPLAINTS);
    }
    for complaint in &mut complaints {
        complaint.rank_targets(&all);
    }
    complaints
}

/// What each form of each target finds in `text`, in the text's order. One error can have several parts.
fn parts(text: &str, targets: &[Target]) -> Vec<Complaint> {
    let mut parts = Vec::new();
    for owner in targets {
        for form in &owner.profile().errors {
            let Some(regex) = form.regex() else { continue };
            // One more than are answered, which shows that there are more.
            for found in regex.captures_iter(text).take(MOST_COMPLAINTS + 1) {
                parts.push((found.get_match().start(), Complaint::read(form, &found, owner)));
            }
        }
    }
    parts.sort_by_key(|(start, _)| *start);
    parts.into_iter().map(|(_, part)| part).collect()
}
