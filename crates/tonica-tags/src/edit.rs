//! Copies a file, changing only the stated ranges.

use std::io::Write;
use std::ops::Range;

use crate::reader::FileReader;
use crate::{Error, mp4, ogg};

pub(crate) struct Edit {
    pub range: Range<u64>,
    pub change: Change,
}

/// Changes to ranges that grow with the audio are made while copying, and never held in memory.
pub(crate) enum Change {
    Bytes(Vec<u8>),
    /// The range is offsets into an MP4 file.
    Offsets(mp4::Shift),
    /// The range is Ogg pages, whose numbers go up by this much.
    PageNumbers(i32),
}

pub(crate) fn apply(reader: FileReader, edits: &[Edit], out: &mut dyn Write) -> Result<(), Error> {
    let copy = |range, out: &mut dyn Write| reader.stream(range, |block| Ok(out.write_all(block)?));
    let mut at = 0;
    for Edit { range, change } in edits {
        copy(at..range.start, out)?;
        match change {
            Change::Bytes(bytes) => out.write_all(bytes)?,
            Change::Offsets(shift) => shift.copy(reader, range.clone(), out)?,
            Change::PageNumbers(by) => ogg::renumber(reader, range.clone(), *by, out)?,
        }
        at = range.end;
    }
    copy(at..reader.len, out)
}

/// A range of bytes in memory, and what takes its place.
pub(crate) type Patch = (Range<usize>, Vec<u8>);

/// Applies `patches`, which are in order and do not overlap.
pub(crate) fn splice(bytes: &[u8], patches: &[Patch]) -> Vec<u8> {
    let mut parts = Vec::new();
    let mut at = 0;
    for (range, new) in patches {
        parts.extend([&bytes[at..range.start], new]);
        at = range.end;
    }
    parts.push(&bytes[at..]);
    parts.concat()
}
