//! The boxes that an MP4 file is made of (ISO 14496-12, 4.2).

use std::io;

use crate::codec::Endian::Big;
use crate::input::Input;

pub(super) struct Mp4Box {
    pub kind: [u8; 4],
    body: u64,
    pub end: u64,
}

impl Mp4Box {
    /// The box at `start`, in a parent that ends at `limit`.
    pub fn read(input: &mut Input, start: u64, limit: u64) -> io::Result<Option<Self>> {
        if start.saturating_add(8) > limit {
            return Ok(None);
        }
        input.seek_to(start)?;
        let header = input.peek(16)?;
        let &[size, kind, ..] = header.as_chunks::<4>().0 else {
            return Ok(None);
        };
        let (header_bytes, size) = match Big.read(&size) {
            0 => (8, limit - start),
            1 => (16, Big.read(&header[8..])),
            size => (8, size),
        };
        let is_name = kind.iter().all(|byte| (b' '..=b'~').contains(byte));
        Ok((is_name && size >= header_bytes).then(|| Self {
            kind,
            body: start + header_bytes,
            end: start.saturating_add(size),
        }))
    }

    pub fn children(&self, input: &mut Input, kind: &[u8; 4]) -> io::Result<Vec<Self>> {
        let mut found = Vec::new();
        let mut start = self.body;
        while let Some(child) = Self::read(input, start, self.end)? {
            start = child.end;
            if child.kind == *kind {
                found.push(child);
            }
        }
        Ok(found)
    }

    /// The number in `len` bytes at `offset` of the body.
    pub fn number(&self, input: &mut Input, offset: u64, len: usize) -> io::Result<u64> {
        input.seek_to(self.body + offset)?;
        Ok(Big.read(input.peek(len)?))
    }

    /// How many bytes a time takes, in a box whose body starts with its version.
    pub fn time_bytes(&self, input: &mut Input) -> io::Result<usize> {
        Ok(if self.number(input, 0, 1)? == 1 { 8 } else { 4 })
    }
}
