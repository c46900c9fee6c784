//! A file or pipe with look-ahead.

use std::io::{self, Read, Seek, SeekFrom};

use tonica_format::Lookahead;

use crate::Error;

/// The least that is asked of the reader at once.
const READ_BYTES: usize = 64 * 1024;
const MAX_SPOOL_GIBIBYTES: u64 = 16;

trait ReadSeek: Read + Seek + Send {}

impl<R: Read + Seek + Send> ReadSeek for R {}

enum Reader {
    Seekable { reader: Box<dyn ReadSeek>, len: u64 },
    Pipe(Box<dyn Read + Send>),
}

pub(crate) struct Input {
    reader: Reader,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read and not yet consumed. The bytes before it are kept, for
    /// short seeks back.
    start: usize,
    end: usize,
    /// The offset in the reader of the next unconsumed byte.
    position: u64,
    ended: bool,
}

impl Input {
    /// Starts at the reader's present position.
    pub fn seekable(mut reader: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let position = reader.stream_position()?;
        let len = reader.seek(SeekFrom::End(0))?;
        reader.seek(SeekFrom::Start(position))?;
        let reader = Box::new(reader);
        Ok(Self::new(Reader::Seekable { reader, len }, position))
    }

    pub fn pipe(reader: impl Read + Send + 'static) -> Self {
        Self::new(Reader::Pipe(Box::new(reader)), 0)
    }

    fn new(reader: Reader, position: u64) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            position,
            ended: false,
        }
    }

    /// The next `len` bytes, or fewer at the end of the input.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.end - self.start < len && !self.ended {
            self.fill(len)?;
        }
        Ok(&self.buffer[self.start..self.end.min(self.start + len)])
    }

    fn fill(&mut self, len: usize) -> io::Result<()> {
        // With room for twice the look-ahead, each byte is moved to the front at most once.
        if self.start + len + READ_BYTES > self.buffer.len() {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
            let room = self.buffer.len().max(2 * len + READ_BYTES);
            self.buffer.resize(room, 0);
        }
        while self.end - self.start < len && !self.ended {
            let space = &mut self.buffer[self.end..self.start + len + READ_BYTES];
            let result = match &mut self.reader {
                Reader::Seekable { reader, .. } => reader.read(space),
                Reader::Pipe(reader) => reader.read(space),
            };
            match result {
                Ok(0) => self.ended = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Moves past `len` bytes that `peek` has shown.
    pub fn consume(&mut self, len: usize) {
        self.start += len;
        self.position += len as u64;
    }

    /// Moves past `len` bytes, or to the end of the input.
    pub fn skip(&mut self, mut len: u64) -> io::Result<()> {
        if let Some(end) = self.len() {
            return self.seek_to(self.position.saturating_add(len).min(end));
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
        self.position
    }

    /// The position of the end, or `None` for a pipe.
    pub fn len(&self) -> Option<u64> {
        match self.reader {
            Reader::Seekable { len, .. } => Some(len),
            Reader::Pipe(_) => None,
        }
    }

    /// Moves to any position. Past the end there is nothing to read.
    pub fn seek_to(&mut self, position: u64) -> io::Result<()> {
        let Reader::Seekable { reader, len } = &mut self.reader else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        let buffer_position = self.position - self.start as u64;
        match position.checked_sub(buffer_position) {
            Some(index) if index <= self.end as u64 => self.start = index as usize,
            _ => {
                reader.seek(SeekFrom::Start(position.min(*len)))?;
                self.start = 0;
                self.end = 0;
                self.ended = false;
            }
        }
        self.position = position;
        Ok(())
    }

    /// Copies a pipe to a temporary file, for containers whose index may follow the audio.
    pub fn into_seekable(self) -> Result<Self, Error> {
        if self.len().is_some() {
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
        Ok(Self::seekable(file)?)
    }
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.peek(out.len().min(READ_BYTES))?.read(out)?;
        self.consume(len);
        Ok(len)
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
