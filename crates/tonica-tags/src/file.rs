//! Reads and writes the key of one file.

use std::path::Path;

use tonica_key::{Key, Notation};

use crate::fields::{Fields, Found, KeyTag, Scope};
use crate::reader::{self, FileReader};
use crate::survey::Survey;
use crate::{Error, edit, replace};

/// The key in the file's tags, or `None` if every key field is absent or blank.
///
/// The format's own field comes before the others in which DJ software keeps a key, unless it mentions no key
/// and they do.
///
/// # Errors
///
/// Besides unreadable files, any file whose format or damage would make [`write_key`] refuse it.
pub fn read_key(path: impl AsRef<Path>) -> Result<Option<KeyTag>, Error> {
    Ok(read_fields(path.as_ref())?.best())
}

/// Puts `key` into the format's own key field, and into any other key field that would contradict it.
///
/// Everything else in the file stays as it is, and a new tag repeats the fields that it would hide. If the key
/// is already there in this notation, the file is not touched. The ID3 standard allows only
/// [`Notation::Short`], though DJ software also writes wheel codes.
///
/// # Errors
///
/// Those of [`read_key`], and a file that is read-only, has several hard links, or is being written by
/// someone else. After any error the file is as it was.
pub fn write_key(path: impl AsRef<Path>, key: Key, notation: Notation) -> Result<(), Error> {
    let fields = Fields::writing(key, notation, Scope::Replace);
    write_fields(path.as_ref(), &fields).map(drop)
}

/// Tells whether [`write_key`] would be allowed to replace the file now. It changes nothing.
///
/// # Errors
///
/// A file that is read-only, has several hard links, or is being written by someone else.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    reader::open(path.as_ref())?;
    replace::Original::claim(path.as_ref()).map(drop)
}

/// A hash of all that [`write_key`] keeps. It tells a file that was only tagged from one that has changed.
///
/// # Errors
///
/// Those of [`read_key`].
pub fn fingerprint(path: impl AsRef<Path>) -> Result<u128, Error> {
    let file = reader::open(path.as_ref())?;
    let survey = Survey::thorough(FileReader::new(&file)?, Fields::rehearsal())?;
    Ok(survey.fingerprint().unwrap_or_default())
}

pub(crate) fn read_fields(path: &Path) -> Result<Found, Error> {
    let file = reader::open(path)?;
    let survey = Survey::of(FileReader::new(&file)?, Fields::rehearsal())?;
    Ok(survey.fields.found)
}

pub(crate) fn needs_change(path: &Path, fields: &Fields) -> Result<bool, Error> {
    let file = reader::open(path)?;
    let survey = Survey::of(FileReader::new(&file)?, fields.clone())?;
    Ok(!survey.edits.is_empty())
}

/// Returns whether the file needed a change.
pub(crate) fn write_fields(path: &Path, fields: &Fields) -> Result<bool, Error> {
    let needs_change = needs_change(path, fields)?;
    if needs_change {
        replace::replace(path, fields, edit::apply)?;
    }
    Ok(needs_change)
}
