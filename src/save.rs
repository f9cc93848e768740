//! Writing files so that nothing is lost: all at once, and never over an input.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Writes `path` through a temporary file beside it. A link is followed, and the file keeps its permissions.
pub fn atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            // A device or a pipe cannot be replaced.
            return write(&mut fs::OpenOptions::new().write(true).open(path)?);
        }
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = real.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made as any new file is, so that the user's own default permissions apply.
        let temporary =
            tempfile::Builder::new().prefix(".toolprism").make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(metadata) = existing.filter(fs::Metadata::is_file) {
            temporary.as_file().set_permissions(metadata.permissions())?;
        }
        let mut buffered = io::BufWriter::new(temporary.as_file());
        write(&mut buffered)?;
        buffered.into_inner()?.sync_data()?;
        temporary.persist(&real).map(drop).map_err(|error| error.error)
    };
    attempt().with_context(|| format!("{} cannot be written", path.display()))
}

/// Refuses an output that is one of the inputs, under whatever name.
pub fn spare_inputs<'p>(output: &Path, inputs: impl IntoIterator<Item = &'p Path>) -> Result<()> {
    let mut inputs: Vec<_> = inputs.into_iter().collect();
    inputs.dedup();
    if fs::metadata(output).is_ok_and(|metadata| metadata.is_file())
        && inputs.iter().any(|input| same_file::is_same_file(input, output).unwrap_or(false))
    {
        bail!("{} is an input, and is never written over", output.display());
    }
    Ok(())
}
