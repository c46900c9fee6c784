//! The fields that a new tag would hide.
//!
//! Programs show one tag of a file: the preferred one if it holds anything, and otherwise an older kind. So a
//! preferred tag that gains the key as its first text must repeat what the older kinds say.

mod ape;
mod chunks;
mod id3v1;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::fields::{Role, values};
use crate::reader::{FileReader, limit_parts};
use crate::{Error, id3};
pub(crate) use chunks::is_aiff_text;
pub(crate) use id3v1::genre_name;

/// A kind of tag that programs show only for want of a preferred one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fallback {
    /// In front of FLAC.
    Id3v2,
    Ape,
    Id3v1,
    /// The content of a WAV file's `LIST` chunk, after the word `INFO`.
    RiffInfo,
    /// The content of the AIFF chunk with this name.
    AiffText([u8; 4]),
}

/// A field's name as Vorbis comments have it, such as `TITLE`, and its values separated by NULs.
pub(crate) type Text = (String, String);

pub(crate) struct Cover {
    pub is_front: bool,
    pub image: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Masked {
    /// The values of each field, by its name in upper case. None is blank.
    pub texts: BTreeMap<String, Vec<String>>,
    pub covers: Vec<Cover>,
}

impl Masked {
    /// Reads `tags`. Where several have a field, the first of them decides.
    pub fn read(reader: FileReader, tags: &[(Fallback, Range<u64>)]) -> Result<Self, Error> {
        let mut masked = Self::default();
        for (kind, range) in tags {
            let bytes = reader.read(range.clone())?;
            let texts = match *kind {
                Fallback::Id3v2 => id3::texts(&bytes)?,
                Fallback::Ape => ape::read(&bytes, &mut masked.covers)?,
                Fallback::Id3v1 => id3v1::read(&bytes),
                Fallback::RiffInfo => chunks::read_info(&bytes),
                Fallback::AiffText(name) => chunks::read_aiff_text(name, &bytes),
            };
            for (name, text) in texts {
                masked.add(&name, &text);
                limit_parts(masked.texts.len())?;
            }
        }
        Ok(masked)
    }

    fn add(&mut self, name: &str, text: &str) {
        let is_key = Role::of_name(name.as_bytes()).is_some();
        if !is_key && !name.is_empty() && values(text).next().is_some() {
            self.texts
                .entry(name.to_uppercase())
                .or_insert_with(|| values(text).map(str::to_owned).collect());
        }
    }
}

/// The bytes of a C string, or all of them if it has no terminator.
fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}
