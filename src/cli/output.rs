//! The only way to standard output and standard error. Nothing that passes here can command a CI runner.
//!
//! A runner reads both streams line by line. GitHub's acts on `::` at the start of a line, after any white space,
//! and on `##[` anywhere in it. Azure's acts on `##vso[` anywhere, and warns of a bare `##vso`. TeamCity's acts on
//! `##teamcity[`. One character of such a marker is written as the escape that the output's syntax has for it.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use memchr::{memchr_iter, memchr2_iter, memrchr};

use super::Outcome;
use crate::save;

/// What follows `##` in a command.
const AFTER_HASHES: [&str; 3] = ["[", "vso", "teamcity["];
/// Bytes that are gathered for one write: what a pipe holds.
const BUFFER: usize = 1 << 16;

/// The language of an output, which decides how a character is escaped.
#[derive(Clone, Copy)]
pub enum Syntax {
    Text,
    /// A `#` can only be inside a string, where an escape means the same. No line starts with `:`.
    Json,
    /// HTML or Markdown.
    Markup,
}

impl Syntax {
    fn escaped(self, byte: u8) -> String {
        match self {
            Self::Text => format!("\\{}", char::from(byte)),
            Self::Json => format!("\\u{byte:04x}"),
            Self::Markup => format!("&#{byte};"),
        }
    }
}

/// Writes JSON text to the file of `-o`, or else to standard output. The file is guarded too: it may be a stream.
pub fn write_json(file: Option<&Path>, json: &[u8]) -> Result<Outcome> {
    let Some(path) = file else { return print_as(Syntax::Json, |out| out.write_all(json)) };
    save::atomically(path, |file| guarded(Syntax::Json, file, |out| out.write_all(json)))?;
    Ok(Outcome::Clean)
}

/// Writes a value to standard output as indented JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<Outcome> {
    print_as(Syntax::Json, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Writes a document to standard output.
pub fn print_as(syntax: Syntax, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Outcome> {
    printed(guarded(syntax, &mut io::stdout().lock(), write))
}

/// Writes text to standard output, with its colours only where they are wanted.
pub fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Outcome> {
    printed(guarded(Syntax::Text, &mut anstream::stdout().lock(), write))
}

/// Writes text to standard error. If that is closed, there is nobody to tell.
pub fn print_message(text: &str) {
    let _ = guarded(Syntax::Text, &mut anstream::stderr().lock(), |out| out.write_all(text.as_bytes()));
}

/// A reader that closed the pipe has had all that it wanted.
fn printed(result: io::Result<()>) -> Result<Outcome> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("standard output cannot be written"))
        }
        _ => Ok(Outcome::Clean),
    }
}

/// Passes what `write` writes on to `out`, with every marker broken.
fn guarded(
    syntax: Syntax,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(BUFFER, Guard { syntax, out, open_line: Vec::new() });
    write(&mut buffered)?;
    let Guard { out, open_line, .. } = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
    write_lines(syntax, &open_line, out)?;
    out.flush()
}

/// Looks at whole lines only, because a marker can come in several writes.
struct Guard<'o> {
    syntax: Syntax,
    out: &'o mut dyn Write,
    /// What came after the last line break.
    open_line: Vec<u8>,
}

impl Write for Guard<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (closed, open) = bytes.split_at(memrchr(b'\n', bytes).map_or(0, |at| at + 1));
        if self.open_line.is_empty() {
            write_lines(self.syntax, closed, self.out)?;
        } else if !closed.is_empty() {
            self.open_line.extend_from_slice(closed);
            write_lines(self.syntax, &self.open_line, self.out)?;
            self.open_line.clear();
        }
        self.open_line.extend_from_slice(open);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn write_lines(syntax: Syntax, lines: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let mut to_escape: Vec<_> = hash_markers(lines).collect();
    if !matches!(syntax, Syntax::Json) {
        to_escape.extend(colon_markers(lines));
        to_escape.sort_unstable();
    }
    let mut written = 0;
    for at in to_escape {
        out.write_all(&lines[written..at])?;
        out.write_all(syntax.escaped(lines[at]).as_bytes())?;
        written = at + 1;
    }
    out.write_all(&lines[written..])
}

/// The position of the second `#` of each marker.
fn hash_markers(lines: &[u8]) -> impl Iterator<Item = usize> {
    memchr_iter(b'#', lines).filter_map(|first| {
        let rest = after(&lines[first..], "##")?;
        AFTER_HASHES.iter().any(|word| after(rest, word).is_some()).then(|| lines.len() - rest.len() - 1)
    })
}

/// The position of the first `:` of each line that starts with two.
fn colon_markers(lines: &[u8]) -> impl Iterator<Item = usize> {
    let starts = [0].into_iter().chain(memchr2_iter(b'\n', b'\r', lines).map(|at| at + 1));
    starts.filter_map(|start| {
        let mut line = &lines[start..];
        while let Some(rest) = after(line, " ") {
            line = rest;
        }
        let line = from_visible(line);
        after(line, "::").map(|_| lines.len() - line.len())
    })
}

/// What follows `word`, if that is what a runner may see at the start of `text`.
fn after<'t>(mut text: &'t [u8], word: &str) -> Option<&'t [u8]> {
    for expected in word.bytes() {
        match from_visible(text) {
            [byte, rest @ ..] if byte.eq_ignore_ascii_case(&expected) => text = rest,
            _ => return None,
        }
    }
    Some(text)
}

/// `text` from its first printable ASCII character or line break on.
///
/// Colours are stripped further on. The runners trim Unicode's white space, and compare by a culture's rules, which
/// ignore some characters. Passing over all that is not ASCII covers both.
fn from_visible(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [0x1b, b'[', colour @ ..] => {
                let parameters = colour.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
                colour[parameters..].strip_prefix(b"m").unwrap_or(&text[1..])
            }
            [b' '..=b'~' | b'\n' | b'\r', ..] | [] => return text,
            [_, rest @ ..] => rest,
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each byte reaches the guard in a write of its own.
    fn bytewise(syntax: Syntax, text: &str) -> String {
        let mut result = Vec::new();
        let write =
            |out: &mut dyn Write| text.bytes().try_for_each(|byte| out.write_all(&[byte]).and_then(|()| out.flush()));
        guarded(syntax, &mut result, write).unwrap();
        String::from_utf8(result).unwrap()
    }

    #[test]
    fn markers_are_broken_however_they_are_hidden() {
        for (text, expected) in [
            ("::error::x", "\\::error::x"),
            ("a\n \t\u{a0} ::error::x\r::b\n", "a\n \t\u{a0} \\::error::x\r\\::b\n"),
            ("\x1b[1m:\x1b[0m:error::x", "\x1b[1m\\:\x1b[0m:error::x"),
            (
                "a ###[error]x ##VSO[task.complete] ##teamcity[x]",
                "a ##\\#[error]x #\\#VSO[task.complete] #\\#teamcity[x]",
            ),
            ("#\u{200b}#\x1b[0m[group]", "#\u{200b}\\#\x1b[0m[group]"),
        ] {
            assert_eq!(bytewise(Syntax::Text, text), expected);
        }
        assert_eq!(bytewise(Syntax::Markup, "<p>##[error]</p>"), "<p>#&#35;[error]</p>");
    }

    #[test]
    fn other_text_is_left_alone() {
        let text = "## Heading\nstd::io ##Tag #[derive] ## [link]\n: :\n#\n#[\n";
        assert_eq!(bytewise(Syntax::Text, text), text);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn json_keeps_its_meaning(text in r#"(#|##|\[|vso|::|\\|"|\n|é){0,12}"#) {
            let value = serde_json::json!({&text: [&text]});
            let written = bytewise(Syntax::Json, &format!("{value:#}"));
            prop_assert!(!written.contains("##[") && !written.contains("##vso"));
            prop_assert_eq!(serde_json::from_str::<serde_json::Value>(&written).unwrap(), value);
        }
    }
}
