#![doc = include_str!("../README.md")]

mod ape;
mod comments;
mod edit;
mod error;
mod fields;
mod flac;
mod id3;
mod iff;
mod mp4;
mod mpeg;
mod ogg;
mod replace;
mod sniff;
mod source;
mod survey;
mod trailers;

use std::path::Path;

use tonica_key::{Key, Notation};

pub use error::Error;
pub use fields::KeyTag;

use fields::Fields;
use source::Source;
use survey::Survey;

/// The key in the file's tags, or `None` if every key field is absent or blank.
///
/// The format's own field comes before the others in which DJ software keeps a key.
///
/// # Errors
///
/// Besides unreadable files, any file whose format or damage would make [`write_key`] refuse it.
pub fn read_key(path: impl AsRef<Path>) -> Result<Option<KeyTag>, Error> {
    let file = source::open(path.as_ref())?;
    Ok(Survey::of(Source::new(&file)?, Fields::rehearsal())?
        .fields
        .found())
}

/// Puts `key` into the format's own key field, and into any other key field that would contradict it.
///
/// Everything else in the file stays as it is. If the key is already there in this notation, the file is not
/// touched. The ID3 standard allows only [`Notation::Short`], though DJ software also writes wheel codes.
///
/// # Errors
///
/// Those of [`read_key`], and a file that is read-only, has several hard links, or is being written by
/// someone else. After any error the file is as it was.
pub fn write_key(path: impl AsRef<Path>, key: Key, notation: Notation) -> Result<(), Error> {
    let fields = Fields::writing(key, notation);
    let file = source::open(path.as_ref())?;
    if Survey::of(Source::new(&file)?, fields.clone())?
        .edits
        .is_empty()
    {
        return Ok(());
    }
    drop(file);
    replace::replace(path.as_ref(), &fields, edit::apply)
}

/// Tells whether [`write_key`] would be allowed to replace the file now. It changes nothing.
///
/// # Errors
///
/// A file that is read-only, has several hard links, or is being written by someone else.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    source::open(path.as_ref())?;
    replace::Original::claim(path.as_ref()).map(drop)
}
