//! How to reach an MCP server, and what of that may be shown.

use std::fmt;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::fragments::{self, SHORTEST_SECRET};
use super::mask::MASK;

/// What divides a command line, an address, a header or JSON into the parts that a server may echo alone.
const DELIMITERS: &str = "=:/\\@?&#,;\"'{}[]()";

/// A value that may be a key or a token. It prints as a mask.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// Wraps a value.
    pub fn new(value: impl Into<String>) -> Self {
        Self(value.into())
    }

    /// The value itself, for the server that it is meant for.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(MASK)
    }
}

/// An MCP server that can be asked for its tools.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    /// What reports call it.
    pub name: String,
    /// How to reach it.
    pub transport: Transport,
}

/// A server that was asked for its tools in vain. What it was given is masked in these texts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct FailedServer {
    /// Its name.
    pub server: String,
    /// What happened.
    pub cause: String,
    /// The end of its stderr. No report holds it, since a server may print secrets that it found by itself.
    #[serde(skip)]
    pub stderr: String,
}

impl FailedServer {
    /// The cause, with the end of its stderr where there is one.
    pub fn details(&self) -> String {
        if self.stderr.is_empty() {
            return self.cause.clone();
        }
        format!("{}. The end of its stderr:\n  {}", self.cause, self.stderr.replace('\n', "\n  "))
    }
}

/// How to reach a [`Server`]. Arguments and addresses often carry tokens, so they are secrets too.
#[derive(Clone, PartialEq, Eq)]
pub enum Transport {
    /// A program that speaks MCP on its standard input and output.
    Command {
        /// The program.
        program: String,
        /// Its arguments.
        arguments: Vec<Secret>,
        /// Variables added to its environment.
        environment: Vec<(String, Secret)>,
        /// The folder to start it in.
        folder: Option<PathBuf>,
    },
    /// Streamable HTTP.
    Http {
        /// The endpoint.
        url: Secret,
        /// Headers for every request.
        headers: Vec<(String, Secret)>,
    },
}

impl fmt::Debug for Transport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.summary())
    }
}

impl Transport {
    /// What would run or be contacted: the program or the host, and the names of variables and headers.
    ///
    /// Any other part may be a secret, and is masked.
    pub fn summary(&self) -> String {
        let mut words = Vec::new();
        match self {
            Self::Command { program, arguments, environment, .. } => {
                words.extend(environment.iter().map(|(name, _)| format!("{name}={MASK}")));
                words.push(self.label());
                if !arguments.is_empty() || shown_program(program) != program {
                    words.push(MASK.to_owned());
                }
            }
            Self::Http { headers, .. } => {
                words.push(self.label());
                words.extend(headers.iter().map(|(name, _)| format!("{name}: {MASK}")));
            }
        }
        words.join(" ")
    }

    /// The program or the host alone.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Command { program, .. } => shown_program(program).to_owned(),
            Self::Http { url, .. } => shown_origin(url.expose()),
        }
    }

    /// `text` without anything that this server is given, for messages that quote the server.
    pub fn masked(&self, text: &str) -> String {
        self.masked_with(&[], text)
    }

    /// Also masks `others`, even where they are a part of the program or the host.
    pub(crate) fn masked_with(&self, others: &[Secret], text: &str) -> String {
        let mut label = self.label();
        for other in others.iter().filter(|other| other.expose().len() >= SHORTEST_SECRET) {
            label = label.replace(other.expose(), MASK);
        }
        without_secrets(text, self.given().into_iter().chain(others.iter().map(Secret::expose)), &label)
    }

    /// Every value that the server is given.
    fn given(&self) -> Vec<&str> {
        let (first, list, named) = match self {
            Self::Command { program, arguments, environment, .. } => (program.as_str(), &arguments[..], environment),
            Self::Http { url, headers } => (url.expose(), &[][..], headers),
        };
        let others = list.iter().chain(named.iter().map(|(_, value)| value));
        others.map(Secret::expose).chain([first]).collect()
    }
}

/// `text` without any spelling of these values, but for what `label` shows anyway.
pub(crate) fn without_secrets<'v>(text: &str, values: impl IntoIterator<Item = &'v str>, label: &str) -> String {
    let mut is_hidden = vec![false; text.len()];
    let mut secrets: Vec<_> = values.into_iter().flat_map(spellings).collect();
    secrets.retain(|secret| secret.len() >= SHORTEST_SECRET && !is_option(secret) && !label.contains(secret));
    for secret in &secrets {
        for (start, _) in text.match_indices(secret) {
            is_hidden[start..start + secret.len()].fill(true);
        }
    }
    let words = secrets.iter().flat_map(|secret| secret.split_whitespace());
    for piece in fragments::pieces(text, words.map(without_option)) {
        // The quotes around a value are no part of it.
        let from_value = text[piece.clone()].trim_start_matches(['"', '\'']);
        let value = from_value.trim_end_matches(['"', '\'']);
        if !label.contains(value) {
            let start = piece.end - from_value.len();
            is_hidden[start..start + value.len()].fill(true);
        }
    }
    let mut shown = String::new();
    for (at, character) in text.char_indices() {
        if !is_hidden[at] {
            shown.push(character);
        } else if at == 0 || !is_hidden[at - 1] {
            shown.push_str(MASK);
        }
    }
    shown
}

/// The name of a long option, as in "unknown option --port", is no secret.
fn is_option(word: &str) -> bool {
    word.strip_prefix("--").is_some_and(|name| name.chars().all(|c| c.is_ascii_lowercase() || c == '-'))
}

/// `80` for `--port=80`, and nothing for `--port`.
fn without_option(word: &str) -> &str {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    if is_option(name) { value } else { word }
}

/// The ways in which a server may echo a value: whole or in part, decoded or encoded.
fn spellings(value: &str) -> Vec<String> {
    let mut wholes = vec![value.to_owned(), percent_decode_str(value).decode_utf8_lossy().into_owned()];
    for word in value.split_whitespace() {
        // HTTP's Basic scheme is `user:password` in Base64.
        let decoded = BASE64_STANDARD_NO_PAD.decode(word.trim_end_matches('='));
        wholes.extend(decoded.ok().and_then(|bytes| String::from_utf8(bytes).ok()));
        // `-pSECRET` is an option and its value.
        if word.starts_with('-') && !word.starts_with("--") {
            wholes.extend(word.get(2..).map(str::to_owned));
        }
    }
    let mut spellings = Vec::new();
    for whole in &wholes {
        let user = whole.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@')).map(|(user, _)| user);
        let parts = whole.split(|c: char| c.is_whitespace() || DELIMITERS.contains(c));
        for part in parts.chain(whole.split_whitespace()).chain(user).chain([whole.as_str()]) {
            spellings.push(part.to_owned());
            if part.len() >= SHORTEST_SECRET {
                spellings.extend(in_base64(part));
            }
        }
    }
    spellings
}

/// Base64 spells three bytes at a time, so a secret after `user:` has one of three spellings. Characters that also
/// depend on what stands before it are left off.
fn in_base64(secret: &str) -> [String; 3] {
    [("", 0), (" ", 2), ("  ", 3)]
        .map(|(before, shared)| BASE64_STANDARD_NO_PAD.encode(format!("{before}{secret}")).split_off(shared))
}

/// Some clients take a whole command line as the program, with variables in front or arguments behind.
pub(crate) fn shown_program(program: &str) -> &str {
    match program.split_whitespace().next() {
        Some(word) if !word.contains('=') && !word.contains("://") => word,
        _ => MASK,
    }
}

/// A URL's scheme, host and port.
fn shown_origin(url: &str) -> String {
    let scheme = ["https://", "http://"].into_iter().find(|scheme| url.starts_with(scheme)).unwrap_or_default();
    let rest = &url[scheme.len()..];
    let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let is_host = host.chars().all(|c| c.is_alphanumeric() || ".-_:[]".contains(c));
    // A password with a slash in it ends the authority early, and only the `@` after it tells.
    let may_be_password = tail.replace("/@", "").contains('@');
    format!("{scheme}{}", if is_host && !may_be_password { host } else { MASK })
}
