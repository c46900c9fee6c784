//! ID3v2.2, 2.3 and 2.4 tags. Only the frames that hold a key are ever encoded anew.

mod encoding;
mod frames;
mod text;
mod translate;
mod unsync;

use std::ops::Range;

use crc::{CRC_32_ISO_HDLC, Crc};
use tonica_format::id3v2_len;

use crate::Error;
use crate::edit::{Patch, splice};
use crate::fields::values;
use crate::masked::Text;
use crate::reader::{big_endian, limit_bytes, limit_parts};
use crate::survey::Survey;
use frames::Layout;

const HEADER: usize = 10;
const UNSYNCHRONISED: u8 = 0x80;
/// In version 2.2 this flag means compression instead.
const EXTENDED: u8 = 0x40;
/// A tag with no frames. More programs read version 2.3 than 2.4.
pub(crate) const EMPTY: &[u8] = b"ID3\x03\0\0\0\0\0\0";
/// Where the header has the version and the flags.
const VERSION_AND_FLAGS: Range<usize> = 3..6;
pub(crate) const BAD_HEADER: Error = Error::Damaged("the header of its ID3 tag is invalid");
static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// The whole length of the tag that ends with `footer`, which mirrors the header but for its first letters.
pub(crate) fn len_from_footer(footer: &[u8; HEADER]) -> Option<u64> {
    let rest = footer.strip_prefix(b"3DI\x04")?;
    id3v2_len(&[b"ID3\x04", rest].concat())
}

/// The text fields of the tag that `bytes` start with.
pub(crate) fn texts(bytes: &[u8]) -> Result<Vec<Text>, Error> {
    Ok(Tag::parse(bytes)?.texts().collect())
}

/// The tag that `bytes` start with and what follows it, with the key set; or `None` if it needs no change.
/// Only a tag that `is_home` gains frames.
pub(crate) fn rewrite(
    bytes: &[u8],
    is_home: bool,
    survey: &mut Survey,
) -> Result<Option<Vec<u8>>, Error> {
    let tag = Tag::parse(bytes)?;
    let body = tag.body();
    if tag.header[VERSION_AND_FLAGS] != EMPTY[VERSION_AND_FLAGS] {
        survey.keep(&tag.header[VERSION_AND_FLAGS]);
    }
    survey.keep(tag.after);
    survey.keep(&body[..tag.crc.as_ref().map_or(tag.start, |crc| crc.start)]);

    let mut patches = Vec::new();
    if is_home {
        let added = tag.missing_frames(survey)?;
        if !added.is_empty() {
            // In front, the frames are seen even by readers that stop at a malformed one.
            patches.push((tag.start..tag.start, added));
        }
    }
    for frame in &tag.frames {
        if let Some(new) = text::rewrite(&body[frame.clone()], tag.layout, is_home, survey)? {
            patches.push((frame.clone(), new));
        }
    }
    survey.keep(&body[tag.frames_end()..]);
    if patches.is_empty() {
        return Ok(None);
    }
    let new = tag.patched(patches);
    limit_bytes(new.len() as u64)?;
    Ok(Some(new))
}

struct Tag<'a> {
    header: &'a [u8],
    /// The bytes between the header and the footer.
    stored: &'a [u8],
    footer: &'a [u8],
    /// What follows the tag in its chunk.
    after: &'a [u8],
    /// `stored` without its unsynchronisation, which versions before 2.4 apply to the tag as a whole.
    decoded: Option<Vec<u8>>,
    /// Where in the body the frames start.
    start: usize,
    crc: Option<Range<usize>>,
    layout: Layout,
    frames: Vec<Range<usize>>,
}

impl<'a> Tag<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let len = id3v2_len(bytes).ok_or(BAD_HEADER)?;
        let (tag, after) = bytes.split_at_checked(len as usize).ok_or(Error::CUT)?;
        let (header, rest) = tag.split_at(HEADER);
        let (stored, footer) = rest.split_at(from_syncsafe(&header[6..]).ok_or(BAD_HEADER)?);
        let version = header[3];
        let flags = header[5];
        if !footer.is_empty() && !footer.starts_with(b"3DI") {
            return Err(BAD_HEADER);
        } else if !(2..=4).contains(&version) {
            return Err(Error::Unsupported(
                "ID3 versions other than 2.2, 2.3 and 2.4",
            ));
        } else if version == 2 && flags & EXTENDED != 0 {
            return Err(Error::Unsupported("compressed ID3v2.2 tags"));
        }

        let is_unsynchronised = flags & UNSYNCHRONISED != 0;
        let decoded = (is_unsynchronised && version < 4).then(|| unsync::decode(stored));
        let body = decoded.as_deref().unwrap_or(stored);
        let (start, crc) = if flags & EXTENDED == 0 {
            (0, None)
        } else {
            extended_header(body, version)?
        };
        let (layout, frames) = frames::list(body, start, Layout::new(version, is_unsynchronised))?;
        Ok(Self {
            header,
            stored,
            footer,
            after,
            decoded,
            start,
            crc,
            layout,
            frames,
        })
    }

    fn body(&self) -> &[u8] {
        self.decoded.as_deref().unwrap_or(self.stored)
    }

    fn frames_end(&self) -> usize {
        self.frames.last().map_or(self.start, |frame| frame.end)
    }

    fn raw_frames(&self) -> impl Iterator<Item = &[u8]> {
        self.frames.iter().map(|frame| &self.body()[frame.clone()])
    }

    fn texts(&self) -> impl Iterator<Item = Text> {
        self.raw_frames()
            .filter_map(|raw| translate::text_of(raw, self.layout))
    }

    /// The key's frame if there is none, and the fields that the key would hide if it is the first text here.
    fn missing_frames(&self, survey: &mut Survey) -> Result<Vec<u8>, Error> {
        let mut added = Vec::new();
        let key_id = self.layout.key_id();
        if !self.raw_frames().any(|raw| raw.starts_with(key_id)) {
            added.push(self.layout.key_frame(&survey.fields.text));
        }
        let has_text = self.texts().any(|(_, text)| values(&text).next().is_some());
        if !has_text {
            let mut masked = survey.take_masked()?;
            if !self.frames.is_empty() {
                // Only ffmpeg looks past a tag that has frames, and only for text.
                masked.covers.clear();
            }
            let carried = translate::frames_for(&masked, self.layout);
            survey.keep(&carried.concat());
            added.extend(carried);
        }
        limit_parts(self.frames.len() + added.len())?;
        Ok(added.concat())
    }

    /// The whole tag and what follows it, with `patches` made to its body.
    fn patched(&self, mut patches: Vec<Patch>) -> Vec<u8> {
        if let Some(crc) = self.crc.clone() {
            let new = splice(self.body(), &patches);
            // Version 2.3 leaves the padding out of its checksum.
            let padding = match self.layout.version {
                3 => self.body().len() - self.frames_end(),
                _ => 0,
            };
            patches.insert(0, checksum(crc, &new, self.start..new.len() - padding));
        }
        if self.decoded.is_some() {
            unsync::encode_patches(self.stored, &mut patches);
        }
        let stored = splice(self.stored, &patches);
        let size = to_syncsafe::<4>(stored.len() as u64);
        let footer = if self.footer.is_empty() {
            Vec::new()
        } else {
            [&self.footer[..6], &size].concat()
        };
        [&self.header[..6], &size, &stored, &footer, self.after].concat()
    }
}

/// The length of the extended header, and the place of its checksum if it has one.
fn extended_header(body: &[u8], version: u8) -> Result<(usize, Option<Range<usize>>), Error> {
    let head = body.first_chunk::<6>().ok_or(BAD_HEADER)?;
    let (len, crc) = if head[0].is_ascii_uppercase() {
        // Some taggers set the flag and go straight on to the frames.
        (0, None)
    } else if version == 3 {
        (
            (big_endian(&head[..4]) as usize).saturating_add(4),
            (head[4] & 0x80 != 0).then_some(10..14),
        )
    } else {
        let at = 7 + usize::from(head[5] & 0x40 != 0);
        (
            from_syncsafe(&head[..4]).ok_or(BAD_HEADER)?,
            (head[5] & 0x20 != 0).then_some(at..at + 5),
        )
    };
    let fits = len <= body.len() && crc.as_ref().is_none_or(|crc| crc.end <= len);
    if fits {
        Ok((len, crc))
    } else {
        Err(BAD_HEADER)
    }
}

fn checksum(place: Range<usize>, body: &[u8], covered: Range<usize>) -> Patch {
    let sum = CRC.checksum(&body[covered]);
    let bytes = if place.len() == 4 {
        sum.to_be_bytes().to_vec()
    } else {
        to_syncsafe::<5>(sum.into()).to_vec()
    };
    // Whether the byte before needs unsynchronising depends on the checksum, so it is patched too.
    (
        place.start - 1..place.end,
        [&[body[place.start - 1]], &bytes[..]].concat(),
    )
}

/// Reads a number stored in the low seven bits of each byte.
fn from_syncsafe(bytes: &[u8]) -> Option<usize> {
    bytes.iter().try_fold(0, |value, &byte| {
        (byte < 0x80).then_some(value << 7 | usize::from(byte))
    })
}

fn to_syncsafe<const N: usize>(value: u64) -> [u8; N] {
    std::array::from_fn(|index| (value >> (7 * (N - 1 - index))) as u8 & 0x7f)
}
