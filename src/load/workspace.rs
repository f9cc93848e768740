//! What the place of a configuration says: which project it is for, and which client reads it.

use std::path::{Path, PathBuf};

/// The folders that clients keep inside a project, and some of them in the home folder too.
const CLIENT_FOLDERS: [&str; 9] =
    [".vscode", ".cursor", ".gemini", ".codex", ".opencode", ".zed", ".roo", ".claude", ".kiro"];
/// The other places in the home folder where a user's own configurations are.
const USER_PLACES: [&str; 5] =
    [".claude.json", ".config", ".codeium", "Library/Application Support", "AppData/Roaming"];
/// Files of Claude and Cursor. These share Gemini CLI's key for servers, but leave `$NAME` alone.
const WITHOUT_BARE_VARIABLES: [&str; 4] =
    [".mcp.json", ".claude.json", "claude_desktop_config.json", ".cursor/mcp.json"];

/// The project that the configuration at this absolute path is for. A user's own has none: it holds wherever the
/// client is started.
pub(super) fn project_of(file: &Path) -> Option<PathBuf> {
    let home = std::env::home_dir();
    if home.as_ref().is_some_and(|home| USER_PLACES.iter().any(|place| file.starts_with(home.join(place)))) {
        return None;
    }
    let mut folder = file.parent()?;
    if folder.ends_with(".kiro/settings") {
        folder = folder.parent()?;
    }
    if !CLIENT_FOLDERS.iter().any(|name| folder.ends_with(name)) {
        return Some(folder.to_owned());
    }
    let project = folder.parent()?;
    // VS Code keeps a user's own elsewhere, so its folder is always a project's.
    let is_users_own = home.as_deref() == Some(project) && !folder.ends_with(".vscode");
    (!is_users_own).then(|| project.to_owned())
}

/// Whether the client that reads this file is known to leave `$NAME` alone.
pub(super) fn leaves_bare_variables(file: &Path) -> bool {
    WITHOUT_BARE_VARIABLES.iter().any(|name| file.ends_with(name))
}
