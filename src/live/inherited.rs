//! The variables that a program inherits from us, and must not be quoted with.

use std::path::Path;

use crate::load::Secret;

/// A variable with one of these in its name holds a secret, whatever its value looks like.
const SECRET_NAMES: [&str; 9] = ["KEY", "TOKEN", "SECRET", "PASS", "_PWD", "_PIN", "CREDENTIAL", "HEADER", "COOKIE"];
/// Variables that describe the session, and whose words are common in error messages.
const HARMLESS_NAMES: [&str; 19] = [
    "COLORTERM",
    "COMPUTERNAME",
    "CONDA_DEFAULT_ENV",
    "DESKTOP_SESSION",
    "EDITOR",
    "GDMSESSION",
    "HOSTNAME",
    "LANG",
    "LANGUAGE",
    "LOGNAME",
    "LS_COLORS",
    "OS",
    "PAGER",
    "PATH",
    "PATHEXT",
    "SUDO_USER",
    "TERM",
    "USER",
    "USERNAME",
];
/// The same for whole families: the locale, the desktop, and the package that a script runs for.
const HARMLESS_PREFIXES: [&str; 5] = ["LC_", "XDG_", "TERM_", "CARGO_PKG_", "NPM_PACKAGE_"];
/// The values of switches and modes. Error messages are full of these words.
const HARMLESS_VALUES: [&str; 18] = [
    "true", "false", "none", "null", "auto", "always", "never", "default", "error", "warn", "warning", "info", "debug",
    "trace", "test", "local", "linux", "utf-8",
];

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
    let describes_session =
        HARMLESS_NAMES.contains(&name) || HARMLESS_PREFIXES.iter().any(|start| name.starts_with(start));
    let is_switch = HARMLESS_VALUES.iter().any(|known| value.eq_ignore_ascii_case(known));
    let is_port = name.ends_with("PORT") && value.parse::<u16>().is_ok();
    let is_version = name.ends_with("_VERSION") && value.split('.').all(|part| part.parse::<u16>().is_ok());
    !(describes_session || is_switch || is_port || is_version || is_on_this_machine(Path::new(value)))
}

/// The path of a webhook is absolute too, but no folder of it is here.
fn is_on_this_machine(path: &Path) -> bool {
    path.is_absolute() && path.ancestors().any(|folder| folder.parent().is_some() && folder.exists())
}

#[cfg(test)]
mod tests {
    use super::may_be_secret;

    #[test]
    fn a_version_is_harmless_by_its_value_as_well_as_its_name() {
        assert!(!may_be_secret("PYTHON_VERSION", "3.12.1"));
        assert!(may_be_secret("VAULT_VERSION", "hunter2-abcdefgh"));
        assert!(may_be_secret("VAULT_VERSION", "4815162342"));
    }
}
