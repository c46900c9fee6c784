//! Puts a checked copy in the place of a file, in one step.

mod attributes;
mod draft;
mod original;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use tempfile::TempPath;

use crate::Error;
use crate::edit::Edit;
use crate::fields::Fields;
use crate::reader::FileReader;
use crate::survey::Survey;
use draft::Draft;
pub(crate) use original::Original;

/// Sets the key of the file at `path`, with `write` to make the copy.
pub(crate) fn replace(
    path: &Path,
    fields: &Fields,
    write: impl FnOnce(FileReader, &[Edit], &mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let path = fs::canonicalize(path)?;
    let folder = path.parent().ok_or(Error::NotAFile)?;
    let copy = checked_copy(folder, &path, fields, write)?;
    copy.persist(&path).map_err(|failure| failure.error)?;
    // Not every system can sync a folder, and the file is whole whether or not the rename lasts.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Makes the tagged copy. Both files are closed on return, because Windows does not replace an open file.
fn checked_copy(
    folder: &Path,
    path: &Path,
    fields: &Fields,
    write: impl FnOnce(FileReader, &[Edit], &mut dyn Write) -> Result<(), Error>,
) -> Result<TempPath, Error> {
    let original = Original::claim(path)?;
    let draft = Draft::new(folder, path, original.is_locked)?;
    let outcome = fill(original.file(), draft.file(), fields, write);
    // A change by someone else explains any other failure, so it is reported first.
    original.ensure_unchanged()?;
    outcome?;
    draft.close(folder)
}

fn fill(
    original: &File,
    copy: &File,
    fields: &Fields,
    write: impl FnOnce(FileReader, &[Edit], &mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let before = Survey::thorough(FileReader::new(original)?, fields.clone())?;
    let mut out = BufWriter::new(copy);
    write(before.reader, &before.edits, &mut out)?;
    out.flush()?;
    attributes::copy(original, copy)?;
    copy.sync_all()?;

    // The copy is parsed afresh, with no knowledge of the edits.
    let after = match Survey::thorough(FileReader::new(copy)?, fields.clone()) {
        Ok(after) => after,
        Err(error @ Error::Io(_)) => return Err(error),
        Err(_) => return Err(Error::CheckFailed),
    };
    let main_key = after.fields.found.main.as_ref().and_then(|main| main.key);
    let is_sound = after.fingerprint() == before.fingerprint()
        && after.edits.is_empty()
        && main_key == fields.key;
    if is_sound {
        Ok(())
    } else {
        Err(Error::CheckFailed)
    }
}
