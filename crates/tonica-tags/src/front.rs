//! What lies at the front of a file, and whether its format can be tagged.

use std::ops::Range;

use tonica_format::{Format, id3v2_len, identify_reader};

use crate::reader::FileReader;
use crate::{Error, id3};

/// A radio capture starts inside a frame. More junk than that, with no tag before it, is some other format
/// that holds MP3 frames, and a tag in front would break it.
const MAX_CUT_FRAME_BYTES: u64 = 1441;

/// The formats that can be tagged, by where they keep the key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Container {
    Mpeg,
    Flac,
    Ogg,
    /// WAV or AIFF.
    Iff,
    Mp4,
}

pub(crate) struct Front {
    pub id3_tags: Vec<Range<u64>>,
    pub container: Container,
    /// Where the container starts.
    pub start: u64,
}

impl Front {
    pub fn read(reader: FileReader) -> Result<Self, Error> {
        let identity = identify_reader(reader.file).map_err(|error| match error {
            tonica_format::Error::Io(cause) => Error::Io(cause),
            tonica_format::Error::Empty => Error::Empty,
            tonica_format::Error::OnlyTags => Error::CUT,
            tonica_format::Error::TooManyTags => Error::TooLarge("it has too many ID3 tags"),
            _ => Error::NotAudio,
        })?;
        let start = identity.start;
        let container = match identity.format {
            Format::MpegAudio => Container::Mpeg,
            Format::Flac => Container::Flac,
            Format::Ogg => Container::Ogg,
            Format::Wav | Format::Aiff => Container::Iff,
            Format::Mp4 if start == 0 => Container::Mp4,
            Format::Mp4 => {
                return Err(Error::Damaged(
                    "it is MP4 with an ID3 tag or other bytes in front",
                ));
            }
            other => return Err(Error::Unsupported(other.name())),
        };

        let mut id3_tags = identity.id3_tags;
        let junk = start - identity.junk_bytes..start;
        if reader.peek(junk.start)? == *b"ID3" {
            return Err(id3::BAD_HEADER);
        }
        if id3_tags.is_empty() && !junk.is_empty() {
            if container != Container::Mpeg || identity.junk_bytes > MAX_CUT_FRAME_BYTES {
                return Err(Error::NotAudio);
            }
            id3_tags.extend(tag_within(reader, junk)?);
        }
        Ok(Self {
            id3_tags,
            container,
            start,
        })
    }
}

/// A tag behind stray bytes. TagLib finds such a tag, so a new one in front would hide it.
fn tag_within(reader: FileReader, junk: Range<u64>) -> Result<Option<Range<u64>>, Error> {
    let bytes = reader.read(junk.clone())?;
    Ok(junk.clone().zip(0..).find_map(|(start, offset)| {
        let end = start + id3v2_len(&bytes[offset..])?;
        (end <= junk.end).then_some(start..end)
    }))
}
