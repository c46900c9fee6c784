//! The offsets into the file, which move with the audio when the index before it grows.

use std::io::Write;
use std::ops::Range;

use super::atom::Atom;
use crate::Error;
use crate::edit::{Change, Edit};
use crate::reader::{FileReader, big_endian};
use crate::survey::Survey;

/// Moves the offsets that lie at or after `from`.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    width: usize,
    from: u64,
    by: i64,
}

impl Shift {
    pub fn copy(
        self,
        reader: FileReader,
        table: Range<u64>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        reader.stream(table, |block| {
            for entry in block.chunks_exact_mut(self.width) {
                let offset = self.moved(big_endian(entry))?;
                entry.copy_from_slice(&offset.to_be_bytes()[8 - self.width..]);
            }
            Ok(out.write_all(block)?)
        })
    }

    fn moved(self, offset: u64) -> Result<u64, Error> {
        let moved = if offset < self.from {
            offset
        } else {
            offset.saturating_add_signed(self.by)
        };
        if self.width == 4 && moved > u32::MAX.into() {
            Err(Error::NO_ROOM)
        } else {
            Ok(moved)
        }
    }
}

/// Where the atoms lie, and how a write moves them.
pub(super) struct Layout<'a> {
    /// The atoms at the top of the file.
    pub top: &'a [Atom],
    pub moov_end: u64,
    /// How much longer `moov` gets.
    pub growth: i64,
}

impl Layout<'_> {
    /// Visits a table of where each chunk of audio lies (`stco` or `co64`).
    pub fn chunk_table(&self, survey: &mut Survey, table: &Atom) -> Result<(), Error> {
        let reader = survey.reader;
        let width = if &table.name == b"stco" { 4 } else { 8 };
        let shift = self.shift(width, 0);
        let start = table.body + 8;
        let count = big_endian(&reader.peek::<4>(start - 4)?);
        let entries = start..start + width as u64 * count;
        if entries.end > table.range.end {
            return Err(Error::CUT);
        }
        survey.keep_range(table.range.start..start)?;
        reader.stream(entries.clone(), |block| {
            for offset in block.chunks_exact(width).map(big_endian) {
                let media = self
                    .top
                    .get(self.top.partition_point(|atom| atom.range.end < offset))
                    .filter(|atom| &atom.name == b"mdat" && atom.body <= offset)
                    .ok_or(Error::Damaged("its index points outside its audio"))?;
                shift.moved(offset)?;
                // An offset is right if it leads to the same bytes as before.
                survey.keep_range(offset..media.range.end.min(offset + 16))?;
            }
            Ok(())
        })?;
        survey.keep_range(entries.end..table.range.end)?;
        self.plan(survey, entries, shift);
        Ok(())
    }

    /// Visits the one offset at `place`, which counts from the position `origin`. That is before `moov`.
    pub fn offset(&self, survey: &mut Survey, place: Range<u64>, origin: u64) -> Result<(), Error> {
        let bytes = survey.reader.read(place.clone())?;
        let offset = big_endian(&bytes);
        let shift = self.shift(bytes.len(), origin);
        shift.moved(offset)?;
        // An offset is right if it leads as far past `moov` as before, or to the same place before it.
        let distance = offset.checked_sub(shift.from);
        survey.keep(&[u8::from(distance.is_some())]);
        survey.keep(&distance.unwrap_or(offset).to_be_bytes());
        self.plan(survey, place, shift);
        Ok(())
    }

    fn shift(&self, width: usize, origin: u64) -> Shift {
        Shift {
            width,
            from: self.moov_end - origin,
            by: self.growth,
        }
    }

    fn plan(&self, survey: &mut Survey, range: Range<u64>, shift: Shift) {
        if self.growth != 0 {
            let change = Change::Offsets(shift);
            survey.edits.push(Edit { range, change });
        }
    }
}
