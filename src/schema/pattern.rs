//! Reads regular expressions for the features that some providers refuse.

use regex_syntax::hir::{Class, Hir, HirKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features {
    pub lookaround: bool,
    pub backreference: bool,
    pub word_boundary: bool,
    /// `\d`, `\s`, `\w` and their opposites.
    pub class_escape: bool,
    pub unicode_class: bool,
    /// Python's `re` would not compile it.
    pub not_python: bool,
    /// It can match a part of a string.
    pub unanchored: bool,
    pub largest_repeat: usize,
}

type Chars<'p> = std::iter::Peekable<std::str::Chars<'p>>;

pub(crate) fn features(pattern: &str) -> Features {
    let mut found = Features { unanchored: !pattern.starts_with('^'), ..Features::default() };
    let mut chars = pattern.chars().peekable();
    // One entry for each open group: whether it is a lookbehind, which Python wants of fixed width.
    let mut groups: Vec<bool> = Vec::new();
    let (mut can_repeat, mut last) = (false, ' ');
    while let Some(c) = chars.next() {
        let rest = |chars: &Chars| chars.clone().take(3).collect::<String>();
        let mut repeat = matches!(c, '*' | '+' | '?');
        let mut varies = repeat;
        match c {
            '\\' => drop(escape(&mut chars, &mut found)),
            '[' => class(&mut chars, &mut found),
            '(' => {
                let opening = rest(&chars);
                let behind = opening == "?<=" || opening == "?<!";
                found.lookaround |= behind || opening.starts_with("?=") || opening.starts_with("?!");
                found.backreference |= opening == "?P=";
                found.not_python |= opening.starts_with("?<") && !behind;
                let is_flag =
                    opening.starts_with('?') && opening.ends_with(')') && opening[1..].starts_with(char::is_alphabetic);
                found.not_python |= is_flag && last != ' ';
                chars.next_if_eq(&'?');
                groups.push(behind);
            }
            ')' => found.not_python |= groups.pop().is_none(),
            '|' => {
                found.unanchored |= groups.is_empty() && !(last == '$' && chars.peek() == Some(&'^'));
                found.not_python |= groups.last() == Some(&true);
            }
            '{' => {
                let inside: String = chars.clone().take_while(|c| c.is_ascii_digit() || *c == ',').collect();
                if !inside.is_empty() && chars.clone().nth(inside.len()) == Some('}') {
                    let counts: Vec<usize> = inside.split(',').filter_map(|count| count.parse().ok()).collect();
                    found.largest_repeat = counts.iter().copied().fold(found.largest_repeat, usize::max);
                    found.not_python |= !counts.is_sorted();
                    (repeat, varies) = (true, inside.contains(','));
                    chars.nth(inside.len());
                }
            }
            _ => {}
        }
        if repeat {
            found.not_python |= !can_repeat || (varies && groups.contains(&true));
            chars.next_if(|c| matches!(c, '?' | '+'));
        }
        can_repeat = !repeat && !matches!(c, '(' | '|' | '^' | '$');
        last = c;
    }
    found.not_python |= !groups.is_empty();
    found.unanchored |= last != '$';
    found
}

/// Reads what follows a backslash; `None` for a class such as `\w`.
fn escape(chars: &mut Chars, found: &mut Features) -> Option<char> {
    let Some(c) = chars.next() else {
        found.not_python = true;
        return None;
    };
    match c {
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => {
            found.class_escape = true;
            return None;
        }
        'b' | 'B' => found.word_boundary = true,
        '1'..='9' => found.backreference = true,
        'k' => (found.backreference, found.not_python) = (true, true),
        'p' | 'P' => (found.unicode_class, found.not_python) = (true, true),
        'x' | 'u' => {
            let width = if c == 'x' { 2 } else { 4 };
            let digits: String = (0..width).filter_map(|_| chars.next_if(char::is_ascii_hexdigit)).collect();
            found.not_python |= digits.len() < width;
            return Some(u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or('\u{d7ff}'));
        }
        'a' | 'f' | 'n' | 'r' | 't' | 'v' | '0' => return Some('\0'),
        'A' | 'Z' => {}
        _ => found.not_python |= c.is_ascii_alphabetic(),
    }
    Some(c)
}

fn class(chars: &mut Chars, found: &mut Features) {
    chars.next_if_eq(&'^');
    // Python reads a leading `]` as a member, so JavaScript's `[^]` never closes there.
    chars.next_if_eq(&']');
    let mut previous = None;
    while let Some(c) = chars.next() {
        let mut read = |c: char, chars: &mut Chars| if c == '\\' { escape(chars, found) } else { Some(c) };
        match (c, previous) {
            (']', _) => return,
            ('-', Some(low)) if chars.peek() != Some(&']') => {
                let high = chars.next().and_then(|c| read(c, chars));
                found.not_python |= !matches!((low, high), (Some(low), Some(high)) if low <= high);
                previous = None;
            }
            _ => previous = Some(read(c, chars)),
        }
    }
    found.not_python = true;
}

/// `None` where the pattern needs features that are costly to run, or the text is beyond ASCII, where
/// dialects disagree about classes.
pub(crate) fn matches(pattern: &str, text: &str) -> Option<bool> {
    thread_local! {
        /// One pattern is usually tried on every member of an enum in turn.
        static LAST: std::cell::RefCell<(String, Option<regex::Regex>)> = Default::default();
    }
    if pattern.is_empty() {
        return Some(true);
    }
    LAST.with_borrow_mut(|(last, regex)| {
        if last != pattern {
            *regex = regex::RegexBuilder::new(pattern).size_limit(1 << 20).build().ok();
            pattern.clone_into(last);
        }
        regex.as_ref().filter(|_| text.is_ascii()).map(|regex| regex.is_match(text))
    })
}

/// A short string that matches, with `extra` more rounds of each open repetition. Lookarounds are ignored.
pub(crate) fn example(pattern: &str, extra: u32) -> Option<String> {
    let hir = regex_syntax::parse(&without_lookaround(pattern)).ok()?;
    let mut text = String::new();
    write_example(&hir, extra, &mut text)?;
    Some(text)
}

fn without_lookaround(pattern: &str) -> String {
    ["(?=", "(?!", "(?<=", "(?<!"].iter().fold(pattern.to_owned(), |text, opening| text.replace(opening, "(?:|"))
}

fn write_example(hir: &Hir, extra: u32, text: &mut String) -> Option<()> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(std::str::from_utf8(&literal.0).ok()?),
        HirKind::Class(Class::Unicode(class)) => {
            let holds = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            text.push("aA1 ".chars().find(holds).or_else(|| class.ranges().first().map(|range| range.start()))?);
        }
        HirKind::Class(Class::Bytes(_)) => return None,
        HirKind::Repetition(repetition) => {
            let rounds = repetition.min.saturating_add(extra).min(repetition.max.unwrap_or(u32::MAX));
            for _ in 0..rounds {
                let before = text.len();
                write_example(&repetition.sub, extra.min(1), text)?;
                if text.len() == before {
                    break;
                }
            }
        }
        HirKind::Capture(capture) => write_example(&capture.sub, extra, text)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| write_example(part, extra, text))?,
        HirKind::Alternation(choices) => write_example(choices.first()?, extra, text)?,
    }
    (text.len() <= 4096).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_what_python_refuses() {
        let refused =
            [r"\p{L}", r"(?<year>\d+)", r"[\w-.]", "[^]", "(a", "a)", "*a", r"\u{1F600}", "(?<=a+)b", "[z-a]", "a(?i)"];
        let taken =
            [r"^[\w.-]+$", r"^[a-z\-_]{1,3}?$", "(?<=a)b", "(?i)a", "[-a]", "a{", r"\u00e9", "(?:a|b)+", "[]a]", r"\/"];
        refused.iter().for_each(|pattern| assert!(features(pattern).not_python, "{pattern}"));
        taken.iter().for_each(|pattern| assert!(!features(pattern).not_python, "{pattern}"));
    }

    #[test]
    fn tells_features_from_their_escaped_spelling() {
        assert!(features("(?!x)").lookaround && !features(r"\(?!x\)").lookaround);
        assert!(features("^a|b$").unanchored && !features("^(a|b)$").unanchored && features(r"^a\$").unanchored);
    }
}
