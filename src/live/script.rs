//! The script among a server's arguments. Its traceback names it, and it is no more a secret than a program's name is.

use std::path::Path;

use crate::load::Transport;

/// Those of the files that interpreters run.
const EXTENSIONS: [&str; 10] = ["py", "js", "mjs", "cjs", "ts", "mts", "sh", "rb", "php", "jar"];

/// `transport` without the arguments that are the path of a script which is there. No key or password is that.
pub(super) fn left_out_of(transport: &Transport) -> Transport {
    let mut rest = transport.clone();
    if let Transport::Command { arguments, folder, .. } = &mut rest {
        let folder = folder.as_deref().unwrap_or(Path::new("."));
        arguments.retain(|argument| !is_script(&folder.join(argument.expose())));
    }
    rest
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known)) && path.is_file()
}
