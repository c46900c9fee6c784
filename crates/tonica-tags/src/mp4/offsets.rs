//! The tables that say where in the file each chunk of audio lies (`stco` and `co64`).

use std::io::Write;
use std::ops::Range;

use super::atom::Atom;
use crate::Error;
use crate::edit::{Change, Edit};
use crate::source::{Source, big_endian};
use crate::survey::Survey;

/// Moves the offsets that lie at or after `from`.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    width: usize,
    from: u64,
    by: i64,
}

impl Shift {
    pub fn copy(self, source: Source, table: Range<u64>, out: &mut dyn Write) -> Result<(), Error> {
        source.stream(table, |block| {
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

/// Visits a table in `moov`, which grows by `growth`. `top` lists the atoms at the top of the file.
pub(super) fn walk(
    survey: &mut Survey,
    table: &Atom,
    top: &[Atom],
    moov: &Atom,
    growth: i64,
) -> Result<(), Error> {
    let source = survey.source;
    let shift = Shift {
        width: if &table.name == b"stco" { 4 } else { 8 },
        from: moov.range.end,
        by: growth,
    };
    let start = table.body + 8;
    let entries = start..start + shift.width as u64 * big_endian(&source.peek::<4>(start - 4)?);
    if entries.end > table.range.end {
        return Err(Error::CUT);
    }
    survey.keep_range(table.range.start..start)?;
    source.stream(entries.clone(), |block| {
        for offset in block.chunks_exact(shift.width).map(big_endian) {
            let media = top.get(top.partition_point(|atom| atom.range.end < offset));
            let Some(media) = media.filter(|atom| &atom.name == b"mdat" && atom.body <= offset)
            else {
                return Err(Error::Damaged("its index points outside its audio"));
            };
            shift.moved(offset)?;
            // An offset is right if it leads to the same bytes as before.
            survey.keep_range(offset..media.range.end.min(offset + 16))?;
        }
        Ok(())
    })?;
    survey.keep_range(entries.end..table.range.end)?;
    if growth != 0 {
        survey.edits.push(Edit {
            range: entries,
            change: Change::Offsets(shift),
        });
    }
    Ok(())
}
