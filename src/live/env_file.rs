//! An `envFile`, read as VS Code does. Unlike the dotenv crates it fills nothing in, so a `$` in a password stays.

use std::sync::LazyLock;

use regex::Regex;

use crate::load::Secret;

/// `NAME=value`. A quoted value may span lines, and any other ends at a comment.
static ASSIGNMENT: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    Regex::new(
        r#"(?mx) ^[\ \t\u{feff}]* (?:export[\ \t]+)? (?<name>[\w.-]+) [\ \t]* [=:] [\ \t]*
           (?: "(?<escaped>(?:\\.|[^"\\])*)" | '(?<quoted>[^']*)' | (?<plain>[^\#\r\n]*) )"#,
    )
});

pub(super) fn variables(text: &str) -> Vec<(String, Secret)> {
    let mut variables = Vec::new();
    for found in ASSIGNMENT.iter().flat_map(|assignment| assignment.captures_iter(text)) {
        let value = if let Some(escaped) = found.name("escaped") {
            escaped.as_str().replace("\\n", "\n").replace("\\r", "\r").replace("\\\"", "\"")
        } else if let Some(quoted) = found.name("quoted") {
            quoted.as_str().to_owned()
        } else {
            found["plain"].trim_end().to_owned()
        };
        variables.push((found["name"].to_owned(), Secret::new(value)));
    }
    variables
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_taken_as_written() {
        let text = "# NOT=this\r\nexport A = pa$word two # why\r\nB='x # y'\nC=\"1\\n2\nD=3\"\nE=\nno assignment\n";
        let variables = super::variables(text);
        let pairs: Vec<_> = variables.iter().map(|(name, value)| (name.as_str(), value.expose())).collect();
        assert_eq!(pairs, [("A", "pa$word two"), ("B", "x # y"), ("C", "1\n2\nD=3"), ("E", "")]);
    }
}
