//! Puts a checked copy in the place of a file, in one step.

mod attributes;
mod original;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;
use crate::edit::Edit;
use crate::fields::Fields;
use crate::source::Source;
use crate::survey::Survey;
pub(crate) use original::Original;

/// Sets the key of the file at `path`, with `write` to make the copy.
pub(crate) fn replace(
    path: &Path,
    fields: &Fields,
    write: impl FnOnce(Source, &[Edit], &mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let path = fs::canonicalize(path)?;
    let folder = path.parent().ok_or(Error::NotAFile)?;
    let original = Original::claim(&path)?;
    let copy = temporary(folder, &path, original.is_locked)?;
    let outcome = fill(original.file(), copy.as_file(), fields, write);
    // A change by someone else explains any other failure, so it is reported first.
    original.ensure_unchanged()?;
    outcome?;
    // Locks on a network disk may not reach other machines, whose runs use the same name.
    if !original::is_at(copy.as_file(), copy.path())? {
        return Err(Error::Busy);
    }
    copy.persist(&path).map_err(|failure| failure.error)?;
    // Not every system can sync a folder, and the file is whole whether or not the rename lasts.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A hidden file with a short name that no program takes for audio. It is deleted when dropped.
fn temporary(folder: &Path, original: &Path, is_locked: bool) -> Result<NamedTempFile, Error> {
    let hash = xxh3_64(original.file_name().unwrap_or_default().as_encoded_bytes());
    let stem = format!(".tonica-{hash:016x}");
    let mut builder = tempfile::Builder::new();
    builder.prefix(&stem).suffix(".tmp");
    if is_locked {
        // The lock makes the name ours, so a file there was left by a run that was killed.
        let _ = fs::remove_file(folder.join(format!("{stem}.tmp")));
        builder.rand_bytes(0);
    }
    builder
        .tempfile_in(folder)
        .map_err(|error| Error::Folder(error.kind().into()))
}

fn fill(
    original: &File,
    copy: &File,
    fields: &Fields,
    write: impl FnOnce(Source, &[Edit], &mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let before = Survey::thorough(Source::new(original)?, fields.clone())?;
    let mut out = BufWriter::new(copy);
    write(before.source, &before.edits, &mut out)?;
    out.flush()?;
    attributes::copy(original, copy)?;
    copy.sync_all()?;

    // The copy is parsed afresh, with no knowledge of the edits.
    let after =
        Survey::thorough(Source::new(copy)?, fields.clone()).map_err(|error| match error {
            Error::Io(_) => error,
            _ => Error::CheckFailed,
        })?;
    let is_sound = after.fingerprint() == before.fingerprint()
        && after.edits.is_empty()
        && after
            .fields
            .found()
            .is_some_and(|found| found.text == fields.text);
    if is_sound {
        Ok(())
    } else {
        Err(Error::CheckFailed)
    }
}
