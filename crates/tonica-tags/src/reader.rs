//! Reads parts of a file, within limits.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use crate::Error;

pub(crate) const BLOCK_BYTES: usize = 128 * 1024;

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    // Opening a named pipe would wait for its writer.
    if !fs::metadata(path)?.is_file() {
        return Err(Error::NotAFile);
    }
    Ok(File::open(path)?)
}

/// Refuses a tag that is too large to hold in memory.
pub(crate) fn limit_bytes(len: u64) -> Result<(), Error> {
    if len > 64 << 20 {
        Err(Error::TooLarge("a tag is larger than 64 MiB"))
    } else {
        Ok(())
    }
}

/// Refuses an absurd number of frames, blocks, chunks or atoms.
pub(crate) fn limit_parts(count: usize) -> Result<(), Error> {
    if count > 65_536 {
        Err(Error::TooLarge("its structure has more than 65,536 parts"))
    } else {
        Ok(())
    }
}

pub(crate) fn big_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// Whether `name` could name a frame or a chunk.
pub(crate) fn is_printable(name: &[u8]) -> bool {
    name.iter().all(|byte| (b' '..=b'~').contains(byte))
}

/// Reads ranges of an open file.
#[derive(Clone, Copy)]
pub(crate) struct FileReader<'a> {
    pub file: &'a File,
    pub len: u64,
}

impl<'a> FileReader<'a> {
    pub fn new(file: &'a File) -> io::Result<Self> {
        Ok(Self {
            file,
            len: file.metadata()?.len(),
        })
    }

    /// The bytes at `at`, with zeros for those past the end.
    pub fn peek<const N: usize>(self, at: u64) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        let present = self.len.saturating_sub(at).min(N as u64);
        self.fill(at, &mut bytes[..present as usize])?;
        Ok(bytes)
    }

    pub fn read(self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        if range.start > range.end || range.end > self.len {
            return Err(Error::CUT);
        }
        limit_bytes(range.end - range.start)?;
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.fill(range.start, &mut bytes)?;
        Ok(bytes)
    }

    /// Passes `range` to `visit` in blocks of [`BLOCK_BYTES`].
    pub fn stream(
        self,
        range: Range<u64>,
        mut visit: impl FnMut(&mut [u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for start in range.clone().step_by(BLOCK_BYTES) {
            visit(&mut self.read(start..range.end.min(start + BLOCK_BYTES as u64))?)?;
        }
        Ok(())
    }

    fn fill(mut self, at: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(at.min(self.len)))?;
        self.file.read_exact(bytes)
    }
}
