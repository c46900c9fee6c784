//! A file or pipe with look-ahead.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use symphonia::core::io::{MediaSource, ReadOnlySource};
use tonica_format::Lookahead;

use crate::Error;

/// The least that is asked of the source at once.
const READ_BYTES: usize = 64 * 1024;
const MAX_SPOOL_GIBIBYTES: u64 = 16;

pub(crate) struct Input {
    source: Box<dyn MediaSource>,
    seekable: bool,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read from the source and not yet consumed.
    start: usize,
    end: usize,
    /// The offset in the source of the next unconsumed byte.
    position: u64,
    /// The offset in the source that `Seek` calls zero.
    origin: u64,
    ended: bool,
    /// A length to report in place of the true one.
    claimed_len: Option<u64>,
    hides_trailing_tags: bool,
}

impl Input {
    /// Starts at the reader's present position.
    pub fn seekable(mut reader: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let origin = reader.stream_position()?;
        let len = reader.seek(SeekFrom::End(0))?;
        reader.seek(SeekFrom::Start(origin))?;
        let source = SyncReader {
            reader: Mutex::new(reader),
            len,
        };
        Ok(Self {
            position: origin,
            origin,
            ..Self::new(source)
        })
    }

    pub fn pipe(reader: impl Read + Send + 'static) -> Self {
        let reader = SyncReader {
            reader: Mutex::new(reader),
            len: 0,
        };
        Self::new(ReadOnlySource::new(reader))
    }

    fn new(source: impl MediaSource + 'static) -> Self {
        let seekable = source.is_seekable();
        let source = Box::new(source);
        Self {
            source,
            seekable,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            position: 0,
            origin: 0,
            ended: false,
            claimed_len: None,
            hides_trailing_tags: false,
        }
    }

    /// The next `len` bytes, or fewer at the end of the input.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.end - self.start < len && !self.ended {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            if self.buffer.len() < len + READ_BYTES {
                self.buffer.resize(len + READ_BYTES, 0);
            }
            while self.end < len && !self.ended {
                match self.source.read(&mut self.buffer[self.end..]) {
                    Ok(0) => self.ended = true,
                    Ok(count) => self.end += count,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(&self.buffer[self.start..self.end.min(self.start + len)])
    }

    /// Moves past `len` bytes that `peek` has shown.
    pub fn consume(&mut self, len: usize) {
        self.start += len;
        self.position += len as u64;
    }

    /// Moves past `len` bytes, or to the end of the input.
    pub fn skip(&mut self, mut len: u64) -> io::Result<()> {
        if len > READ_BYTES as u64
            && let Some(end) = self.byte_len()
        {
            return self
                .seek(SeekFrom::Start(
                    self.position().saturating_add(len).min(end),
                ))
                .map(drop);
        }
        while len > 0 {
            let step = self.peek(len.min(READ_BYTES as u64) as usize)?.len();
            if step == 0 {
                break;
            }
            self.consume(step);
            len -= step as u64;
        }
        Ok(())
    }

    /// Reads the next `N` bytes of a header.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let bytes = *self.peek(N)?.first_chunk().ok_or(Error::CUT_HEADER)?;
        self.consume(N);
        Ok(bytes)
    }

    pub fn position(&self) -> u64 {
        self.position - self.origin
    }

    /// Hides what has been consumed, because a container's offsets ignore a tag put before it.
    pub fn starting_here(self) -> Self {
        Self {
            origin: self.position,
            ..self
        }
    }

    /// Reports this length from now on. Reads past the true end still find nothing.
    pub fn claim_len(&mut self, len: u64) {
        self.claimed_len = Some(len);
    }

    /// Makes a file look like a pipe, so that it is read only from front to back.
    pub fn forward_only(self) -> Self {
        Self {
            seekable: false,
            ..self
        }
    }

    /// Makes `Read` end before an ID3v1 or APE tag.
    pub fn without_trailing_tags(self) -> Self {
        Self {
            hides_trailing_tags: true,
            ..self
        }
    }

    /// Copies a pipe to a temporary file, for containers whose index may follow the audio.
    pub fn into_seekable(self) -> Result<Self, Error> {
        if self.seekable {
            return Ok(self);
        }
        let mut file = tempfile::tempfile()?;
        let limit = MAX_SPOOL_GIBIBYTES << 30;
        if io::copy(&mut self.take(limit + 1), &mut file)? > limit {
            return Err(Error::PipeTooLarge {
                gibibytes: MAX_SPOOL_GIBIBYTES,
            });
        }
        file.rewind()?;
        Ok(Self::new(file))
    }
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let wanted = out.len().min(READ_BYTES);
        let look_ahead = if self.hides_trailing_tags {
            READ_BYTES
        } else {
            0
        };
        let mut bytes = self.peek(wanted + look_ahead)?;
        if look_ahead > 0 && bytes.len() < wanted + look_ahead {
            bytes = nanomp3::strip_trailing_tags(bytes);
        }
        let len = bytes.len().min(wanted);
        out[..len].copy_from_slice(&bytes[..len]);
        self.consume(len);
        Ok(len)
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = self.source.seek(match to {
            SeekFrom::Start(offset) => SeekFrom::Start(self.origin.saturating_add(offset)),
            SeekFrom::Current(delta) => SeekFrom::Start(self.position.saturating_add_signed(delta)),
            SeekFrom::End(delta) => self.claimed_len.map_or(to, |len| {
                SeekFrom::Start(self.origin.saturating_add(len).saturating_add_signed(delta))
            }),
        })?;
        (self.position, self.start, self.end, self.ended) = (position, 0, 0, false);
        Ok(position.saturating_sub(self.origin))
    }
}

impl MediaSource for Input {
    fn is_seekable(&self) -> bool {
        self.seekable
    }

    fn byte_len(&self) -> Option<u64> {
        let true_len = || Some(self.source.byte_len()?.saturating_sub(self.origin));
        self.claimed_len.or_else(true_len).filter(|_| self.seekable)
    }
}

impl Lookahead for Input {
    fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        self.peek(len)
    }

    fn skip(&mut self, len: u64) -> io::Result<()> {
        self.skip(len)
    }
}

/// Symphonia asks for `Sync`, which a mutex gives to any reader.
struct SyncReader<R> {
    reader: Mutex<R>,
    len: u64,
}

impl<R> SyncReader<R> {
    fn reader(&mut self) -> &mut R {
        self.reader
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl<R: Read> Read for SyncReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.reader().read(out)
    }
}

impl<R: Seek> Seek for SyncReader<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader().seek(to)
    }
}

impl<R: Read + Seek + Send> MediaSource for SyncReader<R> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.len)
    }
}
