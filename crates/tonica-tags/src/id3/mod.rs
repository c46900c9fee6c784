//! ID3v2.2, 2.3 and 2.4 tags. Only the frames that hold a key are decoded.

mod frames;
mod text;
mod unsync;

use std::ops::Range;

use crc::{CRC_32_ISO_HDLC, Crc};

use crate::Error;
use crate::edit::{Patch, splice};
use crate::source::big_endian;
use crate::survey::Survey;
use frames::Layout;

const HEADER: usize = 10;
const UNSYNCHRONISED: u8 = 0x80;
/// In version 2.2 this flag means compression instead.
const EXTENDED: u8 = 0x40;
const FOOTER: u8 = 0x10;
/// The version and flags of a new tag. More programs read 2.3 than 2.4.
const NEW: [u8; 3] = [3, 0, 0];
const BAD_HEADER: Error = Error::Damaged("the header of its ID3 tag is invalid");
static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// The whole length of the tag with this header or footer.
pub(crate) fn tag_len(header: &[u8]) -> Result<u64, Error> {
    let size = header
        .get(6..HEADER)
        .and_then(from_syncsafe)
        .ok_or(BAD_HEADER)?;
    let has_footer = header[3] == 4 && header[5] & FOOTER != 0;
    Ok((size + HEADER + if has_footer { HEADER } else { 0 }) as u64)
}

pub(crate) fn new_tag(key: &str) -> Vec<u8> {
    let frame = Layout::new(NEW[0]).key_frame(key);
    [
        b"ID3",
        &NEW[..],
        &to_syncsafe::<4>(frame.len() as u64),
        &frame,
    ]
    .concat()
}

/// The tag that `bytes` start with and what follows it, with the key set; or `None` if it needs no change.
/// Only a tag that `is_home` gains a frame.
pub(crate) fn rewrite(
    bytes: &[u8],
    is_home: bool,
    survey: &mut Survey,
) -> Result<Option<Vec<u8>>, Error> {
    let (tag, after) = bytes
        .split_at_checked(tag_len(bytes)? as usize)
        .ok_or(Error::CUT)?;
    let (header, rest) = tag.split_at(HEADER);
    let (stored, footer) = rest.split_at(from_syncsafe(&header[6..]).ok_or(BAD_HEADER)?);
    let (version, flags) = (header[3], header[5]);
    if !header.starts_with(b"ID3") || !(footer.is_empty() || footer.starts_with(b"3DI")) {
        return Err(BAD_HEADER);
    } else if !(2..=4).contains(&version) {
        return Err(Error::Unsupported(
            "ID3 versions other than 2.2, 2.3 and 2.4",
        ));
    } else if version == 2 && flags & EXTENDED != 0 {
        return Err(Error::Unsupported("compressed ID3v2.2 tags"));
    }
    if header[3..6] != NEW {
        survey.keep(&header[3..6]);
    }
    survey.keep(after);

    // Version 2.4 unsynchronises frame by frame; earlier ones, the tag as a whole.
    let is_unsynchronised = flags & UNSYNCHRONISED != 0;
    let decoded = (is_unsynchronised && version < 4).then(|| unsync::decode(stored));
    let body = decoded.as_deref().unwrap_or(stored);
    let (start, crc) = if flags & EXTENDED == 0 {
        (0, None)
    } else {
        extended_header(body, version)?
    };
    survey.keep(&body[..crc.as_ref().map_or(start, |crc| crc.start)]);

    let (layout, frames) = frames::list(body, start, version)?;
    let end = frames.last().map_or(start, |frame| frame.end);
    let mut patches = Vec::new();
    for frame in &frames {
        let raw = &body[frame.clone()];
        if let Some(new) = text::rewrite(raw, layout, is_unsynchronised, is_home, survey)? {
            patches.push((frame.clone(), new));
        }
    }
    survey.keep(&body[end..]);
    // In front, the frame is seen even by readers that stop at a malformed one.
    if is_home
        && !frames
            .iter()
            .any(|frame| body[frame.clone()].starts_with(layout.key_id()))
    {
        patches.insert(0, (start..start, layout.key_frame(&survey.fields.text)));
    }
    if patches.is_empty() {
        return Ok(None);
    }

    if let Some(crc) = crc {
        let new = splice(body, &patches);
        let padding = if version == 3 { body.len() - end } else { 0 };
        patches.insert(0, checksum(crc, &new, start..new.len() - padding));
    }
    if decoded.is_some() {
        unsync::encode_patches(stored, &mut patches);
    }
    let stored = splice(stored, &patches);
    let size = to_syncsafe::<4>(stored.len() as u64);
    let footer = if footer.is_empty() {
        Vec::new()
    } else {
        [&footer[..6], &size].concat()
    };
    Ok(Some(
        [&header[..6], &size, &stored, &footer, after].concat(),
    ))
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
