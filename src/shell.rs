//! Words as one line for the system's usual shell.

/// PowerShell ends a string at any of these.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

#[derive(Clone, Copy)]
pub enum Shell {
    Posix,
    /// Both Windows PowerShell and PowerShell 7.
    PowerShell,
}

impl Shell {
    pub const USUAL: Self = if cfg!(windows) { Self::PowerShell } else { Self::Posix };

    /// The line that runs `words` in `folder`; `None` where a word would not reach the program as it is.
    pub fn line(self, folder: Option<&str>, words: &[String]) -> Option<String> {
        if !words.iter().all(|word| self.can_pass(word)) {
            return None;
        }
        let command = words.iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ");
        let Some(folder) = folder.map(|folder| self.quote(folder)) else { return Some(command) };
        Some(match self {
            Self::Posix => format!("cd {folder} && {command}"),
            // Windows PowerShell has no `&&`.
            Self::PowerShell => format!("Set-Location -LiteralPath {folder} -ErrorAction Stop; {command}"),
        })
    }

    /// One word of the value of `--mcp`, which toolprism splits itself by the rules of the same system.
    #[cfg(feature = "gui")]
    pub fn quote_for_mcp(self, word: &str) -> String {
        let is_plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c == '\'' || c == '"');
        match self {
            Self::Posix => self.quote(word),
            Self::PowerShell if is_plain => word.to_owned(),
            Self::PowerShell => in_single_quotes(word, &['\'']),
        }
    }

    fn quote(self, word: &str) -> String {
        match self {
            Self::Posix => shell_words::quote(word).into_owned(),
            Self::PowerShell if is_bare_in_powershell(word) => word.to_owned(),
            Self::PowerShell => in_single_quotes(word, &SINGLE_QUOTES),
        }
    }

    /// Windows PowerShell hands a word on without escaping it, and PowerShell 7 escapes it. No spelling suits both
    /// where that matters: for a double quote, and for a backslash before the quote that they put around spaces.
    fn can_pass(self, word: &str) -> bool {
        let needs_escaping = word.contains('"') || (word.ends_with('\\') && word.contains(char::is_whitespace));
        matches!(self, Self::Posix) || !needs_escaping
    }
}

/// A name, a path or a flag. Anything else may be read as a number, a list or an expression.
fn is_bare_in_powershell(word: &str) -> bool {
    match word.chars().next() {
        Some('-') => word.chars().all(|c| c.is_ascii_alphabetic() || c == '-'),
        Some('a'..='z' | 'A'..='Z') => word.chars().all(|c| c.is_ascii_alphanumeric() || r"-_.:/\".contains(c)),
        _ => false,
    }
}

/// Each of `quotes` stands for itself when it is doubled.
fn in_single_quotes(word: &str, quotes: &[char]) -> String {
    let mut quoted = String::from("'");
    for character in word.chars() {
        quoted.push(character);
        if quotes.contains(&character) {
            quoted.push(character);
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(shell: Shell, folder: Option<&str>, words: &[&str]) -> Option<String> {
        shell.line(folder, &words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>())
    }

    #[test]
    fn powershell_gets_each_word_as_it_is() {
        let cases = [
            (r"C:\tools\a.json", r"C:\tools\a.json"),
            ("--restore-plan", "--restore-plan"),
            ("-", "-"),
            (r"C:\O'Neil\a $b.json", r"'C:\O''Neil\a $b.json'"),
            ("it’s", "'it’’s'"),
            ("gemini,codex", "'gemini,codex'"),
            ("--tool=-a.b", "'--tool=-a.b'"),
            ("@a", "'@a'"),
            ("1kb", "'1kb'"),
            ("a;b`c", "'a;b`c'"),
        ];
        for (word, written) in cases {
            assert_eq!(line(Shell::PowerShell, None, &["toolprism", word]), Some(format!("toolprism {written}")));
        }
    }

    #[test]
    fn nothing_runs_where_the_folder_is_missing() {
        assert_eq!(line(Shell::Posix, Some("/my app"), &["toolprism"]).unwrap(), "cd '/my app' && toolprism");
        assert_eq!(
            line(Shell::PowerShell, Some(r"C:\my [app]"), &["toolprism"]).unwrap(),
            r"Set-Location -LiteralPath 'C:\my [app]' -ErrorAction Stop; toolprism"
        );
    }

    #[test]
    fn there_is_no_line_that_the_versions_of_powershell_would_read_differently() {
        for word in [r#"X-Filter: {"a": 1}"#, r"C:\my tools\"] {
            assert_eq!(line(Shell::PowerShell, None, &["toolprism", word]), None);
            assert_eq!(line(Shell::Posix, None, &["toolprism", word]), Some(format!("toolprism '{word}'")));
        }
    }

    #[cfg(feature = "gui")]
    #[test]
    fn a_servers_words_are_quoted_as_windows_splits_them() {
        let words = [r"C:\mcp\server.js", r"C:\a b\", "it's", "it’s so", ""];
        let quoted = words.map(|word| Shell::PowerShell.quote_for_mcp(word));
        assert_eq!(quoted, [r"C:\mcp\server.js", r"'C:\a b\'", "'it''s'", "'it’s so'", "''"]);
    }
}
