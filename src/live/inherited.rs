//! The variables that a program inherits from us, and must not be quoted with.

use std::path::Path;

use crate::load::Secret;

/// A variable with one of these in its name holds a secret, whatever its value looks like.
const SECRET_NAMES: [&str; 7] = ["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "HEADER", "COOKIE"];
/// Variables that describe the session, and whose words are common in error messages.
const HARMLESS_NAMES: [&str; 13] = [
    "COLORTERM",
    "COMPUTERNAME",
    "HOSTNAME",
    "LANG",
    "LANGUAGE",
    "LOGNAME",
    "LS_COLORS",
    "OS",
    "PATH",
    "PATHEXT",
    "TERM",
    "USER",
    "USERNAME",
];
/// The same for whole families: the locale, the desktop, and the package that a script runs for.
const HARMLESS_PREFIXES: [&str; 5] = ["LC_", "XDG_", "TERM_", "CARGO_PKG_", "NPM_PACKAGE_"];
/// Under any other name, a shorter value is a switch such as `true` or `debug`.
const SHORTEST_TOKEN: usize = 8;

/// The values of our environment that are not known to be harmless.
pub(super) fn secrets() -> Vec<Secret> {
    let mut secrets = Vec::new();
    for (name, value) in std::env::vars_os() {
        let value = value.to_string_lossy();
        if may_be_secret(&name.to_string_lossy().to_ascii_uppercase(), &value) {
            secrets.push(Secret::new(value));
        }
    }
    secrets
}

fn may_be_secret(name: &str, value: &str) -> bool {
    if SECRET_NAMES.iter().any(|part| name.contains(part)) {
        return true;
    }
    let is_harmless = HARMLESS_NAMES.contains(&name) || HARMLESS_PREFIXES.iter().any(|start| name.starts_with(start));
    !is_harmless && value.len() >= SHORTEST_TOKEN && !Path::new(value).is_absolute()
}
