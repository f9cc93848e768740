//! Reads a regular expression for the features that some providers refuse.

use std::iter::Peekable;
use std::str::Chars;

use crate::schema::{Shape, Shapes};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features {
    /// Of the shapes that are about patterns, those that it has.
    pub shapes: Shapes,
    pub largest_repeat: usize,
}

pub(crate) fn features(pattern: &str) -> Features {
    let mut reader = Reader {
        rest: pattern.chars().peekable(),
        found: Features::default(),
        groups: Vec::new(),
        can_repeat: false,
        last: None,
    };
    while let Some(c) = reader.rest.next() {
        reader.read(c);
        reader.last = Some(c);
    }
    reader.note(Shape::PatternNotPython, !reader.groups.is_empty());
    reader.note(Shape::PatternUnanchored, !pattern.starts_with('^') || reader.last != Some('$'));
    reader.found
}

/// A group that has been opened.
#[derive(Clone, Copy)]
enum Group {
    Plain,
    /// Python wants it of fixed width.
    Lookbehind,
}

struct Reader<'p> {
    rest: Peekable<Chars<'p>>,
    found: Features,
    groups: Vec<Group>,
    /// Whether what was read last can take a quantifier.
    can_repeat: bool,
    last: Option<char>,
}

impl Reader<'_> {
    fn note(&mut self, shape: Shape, applies: bool) {
        if applies {
            self.found.shapes.insert(shape);
        }
    }

    fn read(&mut self, c: char) {
        match c {
            '*' | '+' | '?' => return self.repeat(true),
            '{' => {
                if let Some(varies) = self.counts() {
                    return self.repeat(varies);
                }
            }
            '\\' => _ = self.escape(),
            '[' => self.class(),
            '(' => self.open_group(),
            ')' => {
                let was_open = self.groups.pop().is_some();
                self.note(Shape::PatternNotPython, !was_open);
            }
            '|' => {
                let both_anchored = self.last == Some('$') && self.rest.peek() == Some(&'^');
                self.note(Shape::PatternUnanchored, self.groups.is_empty() && !both_anchored);
                self.note(Shape::PatternNotPython, matches!(self.groups.last(), Some(Group::Lookbehind)));
            }
            _ => {}
        }
        self.can_repeat = !matches!(c, '(' | '|' | '^' | '$');
    }

    fn repeat(&mut self, varies: bool) {
        let is_looking_behind = self.groups.iter().any(|group| matches!(group, Group::Lookbehind));
        self.note(Shape::PatternNotPython, !self.can_repeat || (varies && is_looking_behind));
        self.rest.next_if(|c| matches!(c, '?' | '+'));
        self.can_repeat = false;
    }

    /// Reads the rest of `{2,5}`, and says whether it is a range. `None` where the brace stands for itself.
    fn counts(&mut self) -> Option<bool> {
        let inside: String = self.rest.clone().take_while(|c| c.is_ascii_digit() || *c == ',').collect();
        if inside.is_empty() || self.rest.clone().nth(inside.len()) != Some('}') {
            return None;
        }
        self.rest.nth(inside.len());
        let counts: Vec<usize> = inside.split(',').filter_map(|count| count.parse().ok()).collect();
        self.found.largest_repeat = counts.iter().copied().fold(self.found.largest_repeat, usize::max);
        self.note(Shape::PatternNotPython, !counts.is_sorted());
        Some(inside.contains(','))
    }

    fn open_group(&mut self) {
        let opening: String = self.rest.clone().take(3).collect();
        let looks_behind = opening == "?<=" || opening == "?<!";
        let looks_ahead = opening.starts_with("?=") || opening.starts_with("?!");
        let is_flag =
            opening.starts_with('?') && opening.ends_with(')') && opening[1..].starts_with(char::is_alphabetic);
        self.note(Shape::PatternLookaround, looks_behind || looks_ahead);
        self.note(Shape::PatternBackreference, opening == "?P=");
        // Python names a group with `?P<`, and takes flags only at the start.
        self.note(Shape::PatternNotPython, opening.starts_with("?<") && !looks_behind);
        self.note(Shape::PatternNotPython, is_flag && self.last.is_some());
        self.rest.next_if_eq(&'?');
        self.groups.push(if looks_behind { Group::Lookbehind } else { Group::Plain });
    }

    /// Reads what follows a backslash, and gives the character that it stands for; `None` for a class such as `\w`.
    fn escape(&mut self) -> Option<char> {
        let Some(c) = self.rest.next() else {
            self.found.shapes |= Shape::PatternNotPython;
            return None;
        };
        match c {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => {
                self.found.shapes |= Shape::PatternClassEscape;
                return None;
            }
            'b' | 'B' => self.found.shapes |= Shape::PatternWordBoundary,
            '1'..='9' => self.found.shapes |= Shape::PatternBackreference,
            'k' => self.found.shapes |= Shape::PatternBackreference | Shape::PatternNotPython,
            'p' | 'P' => self.found.shapes |= Shape::PatternUnicodeClass | Shape::PatternNotPython,
            'x' => return Some(self.code_point(2)),
            'u' => return Some(self.code_point(4)),
            'a' | 'f' | 'n' | 'r' | 't' | 'v' | '0' => return Some('\0'),
            'A' | 'Z' => {}
            _ => self.note(Shape::PatternNotPython, c.is_ascii_alphabetic()),
        }
        Some(c)
    }

    fn code_point(&mut self, width: usize) -> char {
        let digits: String = (0..width).filter_map(|_| self.rest.next_if(char::is_ascii_hexdigit)).collect();
        self.note(Shape::PatternNotPython, digits.len() < width);
        // A surrogate is no `char`; the one below them keeps a range in order.
        u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or('\u{d7ff}')
    }

    fn class(&mut self) {
        self.rest.next_if_eq(&'^');
        // Python reads a leading `]` as a member, so JavaScript's `[^]` never closes there.
        self.rest.next_if_eq(&']');
        while let Some(c) = self.rest.next() {
            if c == ']' {
                return;
            }
            let low = self.class_member(c);
            let mut ahead = self.rest.clone();
            if ahead.next() == Some('-') && ahead.next() != Some(']') {
                self.rest.next();
                let high = self.rest.next().and_then(|c| self.class_member(c));
                let is_range = matches!((low, high), (Some(low), Some(high)) if low <= high);
                self.note(Shape::PatternNotPython, !is_range);
            }
        }
        self.found.shapes |= Shape::PatternNotPython;
    }

    fn class_member(&mut self, c: char) -> Option<char> {
        if c == '\\' { self.escape() } else { Some(c) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(pattern: &str, shape: Shape) -> bool {
        features(pattern).shapes.contains(shape)
    }

    #[test]
    fn knows_what_python_refuses() {
        let refused =
            [r"\p{L}", r"(?<year>\d+)", r"[\w-.]", "[^]", "(a", "a)", "*a", r"\u{1F600}", "(?<=a+)b", "[z-a]", "a(?i)"];
        let taken =
            [r"^[\w.-]+$", r"^[a-z\-_]{1,3}?$", "(?<=a)b", "(?i)a", "[-a]", "a{", r"\u00e9", "(?:a|b)+", "[]a]", r"\/"];
        for pattern in refused {
            assert!(has(pattern, Shape::PatternNotPython), "{pattern}");
        }
        for pattern in taken {
            assert!(!has(pattern, Shape::PatternNotPython), "{pattern}");
        }
    }

    #[test]
    fn tells_features_from_their_escaped_spelling() {
        assert!(has("(?!x)", Shape::PatternLookaround) && !has(r"\(?!x\)", Shape::PatternLookaround));
        let unanchored = ["^a|b$", "^(a|b)$", r"^a\$"].map(|pattern| has(pattern, Shape::PatternUnanchored));
        assert_eq!(unanchored, [true, false, true]);
    }
}
