//! Finds and encodes the chunks of a WAV or AIFF file.

use std::ops::Range;

use crate::Error;
use crate::reader::{FileReader, big_endian, is_printable, limit_parts, little_endian};
use crate::trailers::Trailers;

/// A chunk's name and size.
const HEADER: u64 = 8;
/// Some programs fill the file up to a disk block.
const MAX_ZEROS: u64 = 4096;
const WRONG_AUDIO_LEN: Error = Error::Damaged(
    "the length of its audio is wrong, as when a file is cut off or was written to a pipe",
);

pub(super) struct Chunk {
    pub name: [u8; 4],
    pub body: Range<u64>,
    /// The end with the pad byte of an odd size, if the file has it.
    pub end: u64,
}

impl Chunk {
    pub fn start(&self) -> u64 {
        self.body.start - HEADER
    }

    pub fn is_id3(&self) -> bool {
        self.name.eq_ignore_ascii_case(b"id3 ")
    }

    pub fn lacks_pad(&self) -> bool {
        (self.end - self.body.start) % 2 == 1
    }
}

/// The chunk that holds all the others.
pub(super) struct Form<'a> {
    reader: FileReader<'a>,
    start: u64,
    pub is_aiff: bool,
    /// RF64 (EBU Tech 3306) has the sizes of the file and of the audio in its first chunk.
    wide_audio_len: Option<u64>,
}

impl<'a> Form<'a> {
    pub fn read(reader: FileReader<'a>, start: u64) -> Result<Self, Error> {
        let head = reader.peek::<36>(start)?;
        let is_aiff = head.starts_with(b"FORM");
        let is_wide = !is_aiff && !head.starts_with(b"RIFF");
        if is_wide && (&head[12..16] != b"ds64" || little_endian(&head[16..20]) < 16) {
            return Err(Error::Damaged("it is RF64 without a ds64 chunk"));
        }
        Ok(Self {
            reader,
            start,
            is_aiff,
            wide_audio_len: is_wide.then(|| little_endian(&head[28..])),
        })
    }

    pub fn is_wide(&self) -> bool {
        self.wide_audio_len.is_some()
    }

    pub fn encode_size(&self, len: u64) -> Result<[u8; 4], Error> {
        let len = u32::try_from(len).map_err(|_| Error::NO_ROOM)?;
        Ok(if self.is_aiff {
            len.to_be_bytes()
        } else {
            len.to_le_bytes()
        })
    }

    pub fn encode(&self, name: &[u8], body: &[u8]) -> Result<Vec<u8>, Error> {
        let pad = &[0][..body.len() % 2];
        Ok([name, &self.encode_size(body.len() as u64)?, body, pad].concat())
    }

    /// Lists the chunks, which must account for the whole file: a tag put among stray bytes could split audio.
    pub fn chunks(&self, trailers: &mut Trailers) -> Result<Vec<Chunk>, Error> {
        let mut chunks = Vec::new();
        let mut at = self.start + 12;
        while at + HEADER <= trailers.start()
            && let Some(mut chunk) = self.chunk_at(at)?
        {
            if chunk.end > self.reader.len {
                let is_audio = &chunk.name == self.audio_name();
                return Err(if is_audio {
                    WRONG_AUDIO_LEN
                } else {
                    Error::CUT
                });
            }
            trailers.drop_before(chunk.end);
            if chunk.lacks_pad() && self.is_pad(chunk.end, trailers.start())? {
                chunk.end += 1;
            }
            at = chunk.end;
            chunks.push(chunk);
            limit_parts(chunks.len())?;
        }
        if chunks.iter().all(|chunk| &chunk.name != self.audio_name()) {
            return Err(Error::Damaged("it has no audio chunk"));
        }
        let rest = at..trailers.start();
        if rest.end - rest.start > MAX_ZEROS || self.reader.read(rest)?.iter().any(|&it| it != 0) {
            return Err(Error::Damaged(
                "it has bytes outside its chunks, as after an unfinished recording",
            ));
        }
        Ok(chunks)
    }

    fn audio_name(&self) -> &'static [u8; 4] {
        if self.is_aiff { b"SSND" } else { b"data" }
    }

    /// The chunk that starts at `at`, without its pad byte, if a name stands there.
    fn chunk_at(&self, at: u64) -> Result<Option<Chunk>, Error> {
        let name = self.reader.peek::<4>(at)?;
        let size = self.reader.peek::<4>(at + 4)?;
        let len = match self.wide_audio_len {
            Some(len) if &name == self.audio_name() && size == [0xff; 4] => len,
            _ if self.is_aiff => big_endian(&size),
            _ => little_endian(&size),
        };
        let body = at + HEADER..(at + HEADER).saturating_add(len);
        let end = body.end;
        Ok(is_printable(&name).then_some(Chunk { name, body, end }))
    }

    /// Whether the byte at `at`, after a chunk of odd size, is its pad. Some programs write none, and others
    /// one that is not zero, so the test is which of the two readings leads on to the `end` of the chunks.
    fn is_pad(&self, at: u64, end: u64) -> Result<bool, Error> {
        Ok(at < end && (!self.leads_on(at, end)? || self.leads_on(at + 1, end)?))
    }

    /// Whether a chunk starts at `at`, and is followed by another, by zeros or by the `end`.
    fn leads_on(&self, at: u64, end: u64) -> Result<bool, Error> {
        let whole_chunk_at = |at| {
            let chunk = self.chunk_at(at)?;
            Ok::<_, Error>(chunk.filter(|chunk| chunk.end <= self.reader.len))
        };
        let Some(chunk) = whole_chunk_at(at)? else {
            return Ok(false);
        };
        let padded_end = chunk.end + u64::from(chunk.lacks_pad());
        let is_last = padded_end >= end
            || (end - padded_end <= MAX_ZEROS && self.reader.peek(padded_end)? == [0; 4]);
        Ok(
            is_last
                || whole_chunk_at(padded_end)?.is_some()
                || whole_chunk_at(chunk.end)?.is_some(),
        )
    }
}
