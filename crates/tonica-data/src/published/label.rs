use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use tonica_key::{Key, Segment};

use super::{SkipReason, Skipped};
use crate::sheet;

/// The size limit of a plain label file. Published ones hold a few hundred bytes.
const TEXT_LIMIT_MIB: u64 = 1;

/// What a reader makes of one recording.
pub(super) type Entry = Result<Label, Skipped>;

/// The key of one recording, before its audio is looked for.
pub(super) struct Label {
    pub source: PathBuf,
    pub line: Option<usize>,
    pub key: Key,
    /// Empty if the label has no times.
    pub segments: Vec<Segment>,
    pub confidence: Option<u8>,
    /// Where the published layouts put the audio, the usual place first. Never empty.
    pub places: Vec<PathBuf>,
}

impl Label {
    pub fn new(source: &Path, key: Key, places: Vec<PathBuf>) -> Self {
        Self {
            source: source.to_owned(),
            line: None,
            key,
            segments: Vec::new(),
            confidence: None,
            places,
        }
    }

    /// The name of its audio, less the extension.
    pub fn name(&self) -> &OsStr {
        self.places[0].file_stem().unwrap_or_default()
    }

    pub fn at_least(self, least: u8) -> Entry {
        match self.confidence {
            Some(confidence) if confidence < least => {
                Err(self.skip(SkipReason::LowConfidence, confidence))
            }
            _ => Ok(self),
        }
    }

    pub fn skip(&self, reason: SkipReason, detail: impl ToString) -> Skipped {
        Skipped {
            line: self.line,
            ..Skipped::new(&self.source, reason, detail)
        }
    }
}

pub(super) fn read_text(path: &Path) -> Result<String, Skipped> {
    sheet::read_text(path, TEXT_LIMIT_MIB).map_err(|error| Skipped::from_error(path, error))
}

/// The only line of a file that is not blank.
pub(super) fn read_line(path: &Path) -> Result<String, Skipped> {
    only_line(path, read_text(path)?.lines())
}

/// The only one of some lines of the file at `path` that is not blank.
pub(super) fn only_line<'a>(
    path: &Path,
    lines: impl Iterator<Item = &'a str>,
) -> Result<String, Skipped> {
    let mut lines = lines.filter(|line| !line.trim().is_empty());
    match (lines.next(), lines.next()) {
        (Some(line), None) => Ok(line.to_owned()),
        (Some(_), Some(_)) => Err(Skipped::damaged(path, "more than one line")),
        (None, _) => Err(Skipped::damaged(path, "the file is empty")),
    }
}
