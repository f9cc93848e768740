//! What stands out in a text as a place: a tool's name or index, a path, a printed node. They also part its errors.

use std::ops::Range;

use regex::Captures;

use super::text::{Gap, Pattern, Text, is_in_word, pattern};
use crate::json::Keyword;
use crate::target::ErrorForm;

/// Bytes of one path or printed node. Providers cut longer ones short.
pub(super) const LONGEST_LANDMARK: usize = 2000;
/// Bytes of a tool's name. A pattern that counted them would take longer to compile than all the rest of a run.
const LONGEST_NAME: usize = 200;
/// Bytes that an error's words reach beyond its landmarks. Further on, a log is about something else.
const REACH: usize = 400;
/// Bytes between a tool's name or index and the path that goes with it.
const PATH_BEHIND_TOOL: usize = 40;
/// Bytes of one error, which bounds the work for each.
const LONGEST_ERROR: usize = 6000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Where the text says that a tool's name follows.
    Name,
    Index,
    Path,
    /// A schema, or a list of them, in JSON or in Python's notation.
    Printed,
    /// A word that errors about schemas use, or what one of the profiles' forms matches.
    Topic,
}

#[derive(Clone)]
pub(super) struct Landmark {
    pub kind: Kind,
    /// With the words that introduce it.
    pub start: usize,
    /// The name, digits, path or node itself.
    pub content: Range<usize>,
}

/// A match of one of the profiles' error forms.
pub(super) struct FormMatch<'a> {
    /// Its target's position among all targets.
    pub owner: usize,
    pub form: &'a ErrorForm,
    pub groups: Captures<'a>,
}

/// The stretch of a text that holds one error.
pub(super) struct Passage {
    pub range: Range<usize>,
    pub landmarks: Vec<Landmark>,
}

static NAME: Pattern = pattern!(r"(?:function|tool)(?:_?name|named|call)?:?'(?<content>[\w.:/-]+)'");
static INDEX: Pattern = pattern!(
    r"(?: (?:tools(?:\[\d+\]|\.\d+)\.(?:\w+\.)?)? function_?declarations | tools | functions )
      (?:\[|\.|',|/|->|'\]\[) '? (?<content>\d{1,6})
    | \[ (?<listed>\d{1,6}) ,'function'
    | (?:tool|function) (?:at)? (?:index|position|number|\#)? (?<counted>\d{1,6})"
);
/// `root` is what a path starts behind, and `own` is the start of a path without that.
static PATH: Pattern = pattern!(
    r"(?<empty> context=\(\) | path'(?:root|\$|\#)?': | schema at top-level | declarations\[\d+\]\.parameters[':] | response_?schema[':] )
    | (?<root> parameters (?:_?json_?schema)? | schema (?:\.json)? ) (?:\.|/|\[|','|->|'\]\[)
    | (?<lead> context=\( | at path:?' | \$\. )
    | (?<own> (?:properties|\$defs|definitions) (?:\.|/|\['?|','|->|→|>|'\]\[') [\w$@-]
            | (?:any|one|all)_?of (?:\.|/|\[|','?) \d )"
);
/// In a stack trace, `properties.js` and `parameters.py` look like paths.
static FILE_NAME: Pattern = pattern!(r"^\w*\.(?:py|[mc]?js|ts|rs|go|java|kt|cs|rb|php|html)\b");
static PRINTED: Pattern = pattern!(r"\[?\{'(?<key>[\w$]+)':");
/// What an SDK's or a gateway's wrapper holds, and a schema does not.
static WRAPPER: Pattern = pattern!(
    r"^\[?\{'\w+':'[\w.-]*(?:error|function|exception)' | _error' | '(?:message|msg|error|loc|detail|field)':[^\{]"
);
static TOPIC: Pattern = pattern!(
    r"schema|tool|function|parameter|grammar|regex|pattern|enum|propert|\$ref|(?:any|one|all)_?of|invalid|unsupported|unknown|error|exception|must|cannot|couldnot|400|422"
);

/// The passages of `text`, in its order.
pub(super) fn passages(text: &Text, forms: &[FormMatch<'_>]) -> Vec<Passage> {
    let printed = printed_nodes(text);
    let mut outside = text.clone();
    for node in &printed {
        outside.blank(node.content.clone());
    }
    let mut landmarks = [printed, names(&outside), indexes(&outside), paths(&outside)].concat();
    let topics = TOPIC.all(outside.lower()).map(|found| found.get_match().range());
    for content in topics.chain(forms.iter().map(|form| form.groups.get_match().range())) {
        landmarks.push(Landmark { kind: Kind::Topic, start: content.start, content });
    }
    landmarks.sort_by_key(|landmark| landmark.start);
    part(text, &landmarks)
}

fn names(text: &Text) -> Vec<Landmark> {
    let name = |found: Captures<'_>| {
        let start = found.get_match().start();
        // In `'type': 'function', 'name'` the quote closes a string.
        let is_quoted_itself =
            start > 0 && text.byte(start - 1) == b'\'' && text.as_str()[start..].starts_with("function'");
        let content = found.name("content").filter(|name| name.len() <= LONGEST_NAME)?.range();
        (!is_quoted_itself && is_in_word(text.byte(content.start))).then_some(Landmark {
            kind: Kind::Name,
            start,
            content,
        })
    };
    NAME.all(text.lower()).filter_map(name).collect()
}

fn indexes(text: &Text) -> Vec<Landmark> {
    let index = |found: Captures<'_>| {
        let start = found.get_match().start();
        let is_apart = |digits: &regex::Match<'_>| {
            text.is_edge(start) && text.is_edge(digits.start()) && text.is_edge(digits.end())
        };
        let digits = found.name("content").or(found.name("listed")).or(found.name("counted").filter(is_apart))?;
        Some(Landmark { kind: Kind::Index, start, content: digits.range() })
    };
    INDEX.all(text.lower()).filter_map(index).collect()
}

fn paths(text: &Text) -> Vec<Landmark> {
    let mut paths = Vec::new();
    let mut read_to = 0;
    for found in PATH.all(text.lower()) {
        let start = found.get_match().start();
        if start < read_to {
            continue;
        }
        let Some(content) = path_at(text, &found) else { continue };
        read_to = content.end;
        // A validator also says where in the metaschema its rule is.
        if !text.before(start).ends_with("meta") {
            paths.push(Landmark { kind: Kind::Path, start, content });
        }
    }
    paths
}

fn path_at(text: &Text, found: &Captures<'_>) -> Option<Range<usize>> {
    let whole = found.get_match();
    let before = text.before(whole.start());
    if found.name("empty").is_some() {
        return Some(whole.end()..whole.end());
    }
    let start = match (found.name("root"), found.name("lead")) {
        (Some(root), _) => root.end(),
        (_, Some(lead)) => lead.end(),
        _ => whole.start(),
    };
    let path = start..end_of_path(text, start);
    let first_step = text.as_str()[path.clone()]
        .split(|c: char| !c.is_alphanumeric() && !"_$".contains(c))
        .find(|step| !step.is_empty())?;
    let starts_with_keyword = Keyword::from_snake_case(first_step).is_some();
    let is_path = match found.name("root") {
        Some(root) => starts_with_keyword || root.as_str() == "parameters",
        None if found.name("lead").is_some() => true,
        // The text of a reference says where it leads, not where it stands.
        None if before.ends_with('/') => {
            let lead = before.trim_end_matches(['/', '#', '\'', ':']);
            ["at", "in", "path"].iter().any(|word| lead.ends_with(word))
                || (first_step == "properties" && !before.contains("ref"))
        }
        None => text.is_edge(start) && path.end >= whole.end(),
    };
    // Go lists the fields of its own types, and leaves out the keys of a map.
    let is_of_go_types = before.contains("structfield");
    // In `'json_schema', 'type':` a message ends, and its wrapper goes on.
    let is_next_field = text.as_str()[start..].starts_with(&format!("','{first_step}':"));
    (is_path && !is_next_field && !is_of_go_types && !FILE_NAME.is_in(&text.lower()[path.clone()])).then_some(path)
}

fn end_of_path(text: &Text, start: usize) -> usize {
    let limit = text.as_str().floor_char_boundary(start + LONGEST_LANDMARK);
    let rest = &text.as_str()[start..limit];
    let is_list = rest
        .trim_start_matches('\'')
        .trim_start_matches(char::is_alphanumeric)
        .trim_start_matches('\'')
        .starts_with(',');
    if is_list && rest.find([',', '\'']).is_some_and(|at| rest.as_bytes()[at] == b'\'') {
        return start + rest.find([')', ']']).unwrap_or(0);
    }
    let mut is_in_brackets = false;
    for (offset, byte) in rest.bytes().enumerate() {
        let at = start + offset;
        let is_subscript_quote = byte == b'\'' && text.byte(at + 1) == b']';
        match byte {
            b']' => is_in_brackets = false,
            _ if is_in_brackets || is_subscript_quote => {}
            _ if offset > 0 && starts_prose(text, at) => return at,
            b'[' => is_in_brackets = true,
            b'\'' if offset == 0 => {}
            b':' | b',' | b';' | b'(' | b')' | b'{' | b'}' | b'\'' | b'<' | b'=' | b'~' => return at,
            _ => {}
        }
    }
    limit
}

/// Whether the white space before `at` ends a path, and is not from wrapping or around an arrow.
fn starts_prose(text: &Text, at: usize) -> bool {
    let gap = text.gap_before(at);
    if gap == Gap::None {
        return false;
    }
    let (before, after) = text.as_str().split_at(at);
    if before.ends_with(['>', '→']) || after.starts_with(['>', '→']) || after.starts_with("->") {
        return false;
    }
    let word_end = (at + 1..text.len())
        .take(LONGEST_LANDMARK)
        .find(|&next| text.gap_before(next).is_firm() || !is_in_word(text.byte(next)));
    let is_word_of_sentence = word_end.is_none_or(|end| text.gap_before(end).is_firm());
    gap.is_firm() || text.byte(at) == b'*' || (text.byte(at).is_ascii_uppercase() && is_word_of_sentence)
}

fn printed_nodes(text: &Text) -> Vec<Landmark> {
    let mut nodes = Vec::new();
    let mut read_to = 0;
    for found in PRINTED.all(text.as_str()) {
        let start = found.get_match().start();
        let is_keyword = found
            .name("key")
            .is_some_and(|key| !matches!(Keyword::of(key.as_str()), Keyword::Unknown | Keyword::OldId));
        if start < read_to || !(is_keyword || text.before(start).ends_with("schema:")) {
            continue;
        }
        let Some(end) = end_of_value(text, start) else { continue };
        if !WRAPPER.is_in(&text.lower()[start..end]) {
            nodes.push(Landmark { kind: Kind::Printed, start, content: start..end });
            read_to = end;
        }
    }
    nodes
}

/// Behind the bracket that closes the one at `start`.
fn end_of_value(text: &Text, start: usize) -> Option<usize> {
    let mut depth = 0_usize;
    for (offset, byte) in text.as_str().bytes().skip(start).take(LONGEST_LANDMARK).enumerate() {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => return Some(start + offset + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// One error gives each kind of place once, so a second one belongs to the next error.
fn part(text: &Text, landmarks: &[Landmark]) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut last_place_end = 0;
    for (position, landmark) in landmarks.iter().enumerate() {
        let reach = landmark.start.saturating_sub(REACH);
        match passages.last_mut() {
            Some(open) if open.is_far_from(landmark) || open.is_ended_by(text, &landmarks[position..]) => {
                let from = last_place_end.max(reach).max(open.range.start).min(landmark.start);
                let start = start_of_error(text, from..landmark.start);
                open.range.end = open.range.end.min(start);
                passages.push(Passage { range: start..start, landmarks: Vec::new() });
            }
            Some(_) => {}
            None => passages.push(Passage { range: reach..reach, landmarks: Vec::new() }),
        }
        let Some(open) = passages.last_mut() else { continue };
        open.range.end = open.range.end.max(landmark.content.end + REACH).min(text.len());
        if landmark.kind != Kind::Topic {
            last_place_end = landmark.content.end;
            open.landmarks.push(landmark.clone());
        }
    }
    passages
}

impl Passage {
    fn is_far_from(&self, landmark: &Landmark) -> bool {
        landmark.start > self.range.end || landmark.start > self.range.start + LONGEST_ERROR
    }

    /// Whether the first of the `coming` landmarks belongs to another error.
    fn is_ended_by(&self, text: &Text, coming: &[Landmark]) -> bool {
        let Some((next, later)) = coming.split_first() else { return false };
        let Some(known) = self.landmarks.iter().rfind(|known| known.kind == next.kind) else { return false };
        let (said, again) = (&text.as_str()[known.content.clone()], &text.as_str()[next.content.clone()]);
        // Some validators give each pointer on their way down to the fault.
        if next.kind == Kind::Path
            && !said.is_empty()
            && again.strip_prefix(said).is_some_and(|rest| rest.starts_with('/'))
        {
            return false;
        }
        // A wrapper repeats the name or the index. Another error in the same tool has its own path.
        let mut near = later.iter().take_while(|other| other.start < next.content.end + PATH_BEHIND_TOOL);
        said != again || next.kind == Kind::Path || near.any(|other| other.kind == Kind::Path)
    }
}

/// Where, in the words `between` two places, the error of the second one starts.
fn start_of_error(text: &Text, between: Range<usize>) -> usize {
    let starts_entry = |&at: &usize| {
        let before = &text.as_str().as_bytes()[..at];
        let is_last_line = (at + 1..=between.end).all(|next| text.gap_before(next) == Gap::None);
        let starts_line = text.gap_before(at).ends_line()
            && (is_last_line || !text.byte(at).is_ascii_lowercase() && text.byte(at) != b'\'');
        starts_line || before.ends_with(b";") || before.ends_with(b"},") || before.ends_with(b"*")
    };
    let starts_sentence = |&at: &usize| at > 0 && text.byte(at - 1) == b'.' && text.gap_before(at) != Gap::None;
    let mut places = (between.start..=between.end).rev().filter(|at| text.as_str().is_char_boundary(*at));
    places.clone().find(starts_entry).or_else(|| places.find(starts_sentence)).unwrap_or(between.start)
}
