use std::io::{self, Read, Seek, SeekFrom};

/// Bytes that can be looked at before they are passed, so that a pipe can be identified too.
pub trait Lookahead {
    /// The next `len` bytes, or fewer at the end of the input.
    fn peek(&mut self, len: usize) -> io::Result<&[u8]>;

    /// Moves past `len` bytes, or to the end of the input.
    fn skip(&mut self, len: u64) -> io::Result<()>;
}

/// Looks ahead in a reader by seeking back.
pub(crate) struct SeekingLookahead<R> {
    reader: R,
    position: u64,
    buffer: Vec<u8>,
}

impl<R> SeekingLookahead<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            position: 0,
            buffer: Vec::new(),
        }
    }
}

impl<R: Read + Seek> Lookahead for SeekingLookahead<R> {
    fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        self.reader.seek(SeekFrom::Start(self.position))?;
        self.buffer.clear();
        self.buffer.reserve(len);
        let mut next_bytes = self.reader.by_ref().take(len as u64);
        next_bytes.read_to_end(&mut self.buffer)?;
        Ok(&self.buffer)
    }

    fn skip(&mut self, len: u64) -> io::Result<()> {
        self.position += len;
        Ok(())
    }
}
