//! Writing files so that nothing is lost: all at once, and never over an input or a protected file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use crate::interrupt;

/// Folders whose entries stand for the streams that a program has open. `/dev/stdout` is a link into one of them.
const STREAM_FOLDERS: [&str; 2] = ["/dev/fd", "/proc"];
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// What a path to write stands for.
enum Destination {
    /// A file to make or replace, at the end of any links.
    File(PathBuf),
    /// A device, a pipe, or a file that the shell has opened for us. It cannot be replaced, only added to.
    Stream,
}

/// Writes `path` through a temporary file beside it. A link is followed, and the file keeps its permissions.
pub fn atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = destination(path).and_then(|destination| match destination {
        Destination::File(real) => replace(&real, write),
        Destination::Stream => append(path, write),
    });
    written.with_context(|| cannot_write(path))
}

/// Refuses early what [`atomically`] would refuse, for work that cannot be done again.
pub fn check_writable(path: &Path) -> Result<()> {
    let checked = destination(path).and_then(|destination| match destination {
        Destination::File(real) => interrupt::with_temporary_file(|| temporary_beside(&real), |trial| trial.close()),
        Destination::Stream => Ok(()),
    });
    checked.with_context(|| cannot_write(path))
}

/// Refuses an output that is one of the inputs, under whatever name. The input `-` is standard input.
pub fn spare_inputs<'p>(output: &Path, inputs: impl IntoIterator<Item = &'p Path>) -> Result<()> {
    let is_output = |input: &Path| {
        if input == Path::new("-") {
            is_same_file(Handle::stdin(), output)
        } else {
            // Opening a pipe again would wait for a writer.
            input.is_file() && is_same_file(Handle::from_path(input), output)
        }
    };
    if output.is_file() && inputs.into_iter().any(is_output) {
        bail!("{} is an input, and is never written over", output.display());
    }
    Ok(())
}

/// Whether writing one path would replace what was written to the other. Neither need exist yet.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| match destination(path) {
        Ok(Destination::File(real)) => Some(real.parent()?.canonicalize().ok()?.join(real.file_name()?)),
        _ => None,
    };
    place(one).is_some_and(|one| Some(one) == place(other))
}

fn cannot_write(path: &Path) -> String {
    format!("{} cannot be written", path.display())
}

fn is_same_file(handle: io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && matches!((handle, Handle::from_path(path)), (Ok(one), Ok(other)) if one == other)
}

fn destination(path: &Path) -> io::Result<Destination> {
    let mut real = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if STREAM_FOLDERS.iter().any(|folder| real.starts_with(folder)) {
            return Ok(Destination::Stream);
        }
        let Ok(target) = fs::read_link(&real) else { break };
        real.pop();
        real.push(target);
    }
    match fs::metadata(&real) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Destination::File(real)),
        Err(error) => Err(error),
        Ok(existing) if existing.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(existing) if !existing.is_file() => Ok(Destination::Stream),
        Ok(existing) if existing.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // Renaming needs only the folder's permission, so the file's own is tried here.
        Ok(_) => OpenOptions::new().write(true).open(&real).map(|_| Destination::File(real)),
    }
}

/// Our own streams are written through, so that what we print later comes after this and not over it.
fn append(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stream: Box<dyn Write> = if is_same_file(Handle::stdout(), path) {
        Box::new(io::stdout())
    } else if is_same_file(Handle::stderr(), path) {
        Box::new(io::stderr())
    } else {
        Box::new(OpenOptions::new().append(true).open(path)?)
    };
    write(&mut stream)?;
    stream.flush()
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    interrupt::with_temporary_file(
        || temporary_beside(path),
        |temporary| {
            if let Ok(existing) = fs::metadata(path) {
                temporary.as_file().set_permissions(existing.permissions())?;
            }
            let mut buffered = io::BufWriter::new(temporary.as_file());
            write(&mut buffered)?;
            buffered.into_inner()?.sync_data()?;
            temporary.persist(path)?;
            Ok(())
        },
    )
}

/// Made as any new file is, so that the user's own default permissions apply.
fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".toolprism").make_in(folder, |path| File::create_new(path))
}

#[cfg(all(test, unix))]
#[allow(clippy::unwrap_used)]
mod tests {
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    #[test]
    #[ignore = "the next test runs this in a process of its own"]
    fn interrupt_a_write() {
        let Some(path) = std::env::var_os("INTERRUPTED_FILE") else { return };
        let half_written = atomically(Path::new(&path), |out| {
            out.write_all(b"half")?;
            Command::new("sh").args(["-c", &format!("kill -INT {}", std::process::id())]).status()?;
            std::thread::sleep(Duration::from_secs(30));
            Ok(())
        });
        half_written.unwrap();
    }

    #[test]
    fn an_interrupted_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.json");
        fs::write(&path, "old").unwrap();
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "save::tests::interrupt_a_write", "--ignored"]).env("INTERRUPTED_FILE", &path);
        assert_eq!(child.output().unwrap().status.code(), Some(130));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
