//! Finds the format behind whatever has been put in front of it.

use std::io::{self, Read, Seek};
use std::ops::Range;

use crate::adts::find_adts_frames;
use crate::format::{Format, SIGNATURE_BYTES};
use crate::lookahead::{Lookahead, SeekingLookahead};
use crate::signature_search::find_signature;

/// How much padding and junk, not counting ID3v2 tags, is searched for audio.
pub const MAX_JUNK_BYTES: u64 = 4 << 20;
/// The most ID3v2 tags that may come before the audio.
pub const MAX_ID3_TAGS: usize = 1024;

/// A run of frames is looked for in the first half of a window, and confirmed by the rest.
const WINDOW_BYTES: usize = 64 * 1024;
const ID3_HEADER_BYTES: usize = 10;

/// What a file is, and what lies in front of that. Offsets count from the start of the input.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The format.
    pub format: Format,
    /// Where its signature or first frame starts.
    pub start: u64,
    /// The ID3v2 tags before `start`, in order.
    pub id3_tags: Vec<Range<u64>>,
    /// How many bytes just before `start` are neither tags nor zero padding. A radio capture starts
    /// with part of a frame. With much more than that, the file may be of some unknown format that
    /// holds audio frames, and is not safe to change.
    pub junk_bytes: u64,
}

/// Why no format was found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused a read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The input ends inside its ID3v2 tags, or right after them.
    #[error("the file ends before its audio")]
    OnlyTags,
    /// There are more than [`MAX_ID3_TAGS`] tags.
    #[error("the file starts with more than {MAX_ID3_TAGS} ID3 tags")]
    TooManyTags,
    /// Nothing known starts within [`MAX_JUNK_BYTES`].
    #[error("not audio in any known format")]
    Unknown,
}

/// Identifies a file or other seekable reader from its first byte, and leaves it at any position.
pub fn identify_reader(reader: impl Read + Seek) -> Result<Identity, Error> {
    identify(&mut SeekingLookahead::new(reader))
}

/// Identifies what `input` holds, and leaves it at [`Identity::start`].
pub fn identify(input: &mut impl Lookahead) -> Result<Identity, Error> {
    let mut id3_tags = Vec::new();
    let mut position = 0;
    let mut padding_bytes = 0;
    let (format, junk_bytes) = loop {
        let head = input.peek(SIGNATURE_BYTES)?;
        let len = if head.is_empty() && position == 0 {
            return Err(Error::Empty);
        } else if head.is_empty() && padding_bytes == 0 {
            return Err(Error::OnlyTags);
        } else if let Some(len) = id3v2_len(head) {
            // Taggers put ID3v2 before any format, sometimes twice.
            if id3_tags.len() == MAX_ID3_TAGS {
                return Err(Error::TooManyTags);
            }
            id3_tags.push(position..position + len);
            len
        } else if let Some(format) = signature_at_start(head) {
            break (format, 0);
        } else if head.starts_with(&[0]) && padding_bytes < MAX_JUNK_BYTES {
            // Zeros can also begin a signature, so the last few are passed one by one.
            let zeros = head.iter().take_while(|&&byte| byte == 0).count() as u64;
            let len = zeros.saturating_sub(3).max(1);
            padding_bytes += len;
            len
        } else {
            break search(input, MAX_JUNK_BYTES.saturating_sub(padding_bytes))?;
        };
        input.skip(len)?;
        position += len;
    };
    Ok(Identity {
        format,
        start: position + junk_bytes,
        id3_tags,
        junk_bytes,
    })
}

/// A signature that lies at an offset does not count while there is only padding before it.
fn signature_at_start(head: &[u8]) -> Option<Format> {
    Format::from_signature(head).filter(|_| !head.starts_with(&[0; 8]))
}

/// The length of the ID3v2 tag that `head` starts with, from the first 10 bytes.
pub fn id3v2_len(head: &[u8]) -> Option<u64> {
    let header = head.first_chunk::<ID3_HEADER_BYTES>()?;
    let [b'I', b'D', b'3', version, _revision, flags, size @ ..] = header else {
        return None;
    };
    // The size has seven bits to a byte, so that it never looks like the start of a frame.
    if !size.is_ascii() {
        return None;
    }
    let body_bytes = size.iter().fold(0, |sum, &byte| sum << 7 | u64::from(byte));
    let has_footer = *version == 4 && flags & 0x10 != 0;
    let headers = if has_footer { 2 } else { 1 };
    Some(body_bytes + headers * ID3_HEADER_BYTES as u64)
}

/// Looks for a stream behind a tag of the wrong size, or the cut frame that starts a radio capture.
/// Returns its format and how many bytes were passed.
fn search(input: &mut impl Lookahead, limit: u64) -> Result<(Format, u64), Error> {
    let mut passed = 0;
    while passed < limit {
        let window = input.peek(WINDOW_BYTES)?;
        let is_last = window.len() < WINDOW_BYTES;
        if let Some((offset, format)) = first_stream(window, passed == 0)
            && (is_last || offset < WINDOW_BYTES / 2)
            && passed + (offset as u64) < limit
        {
            input.skip(offset as u64)?;
            return Ok((format, passed + offset as u64));
        }
        if is_last {
            break;
        }
        input.skip(WINDOW_BYTES as u64 / 2)?;
        passed += WINDOW_BYTES as u64 / 2;
    }
    Err(Error::Unknown)
}

fn first_stream(window: &[u8], is_start: bool) -> Option<(usize, Format)> {
    // Quiet PCM can pass for frames of no stated bitrate (free format), so those count only at the
    // very start, and not in layer I, whose header is two bytes of 0xff.
    let mpeg = nanomp3::frames(window).next().filter(|frame| {
        frame.bitrate_kbps > 0 || (is_start && frame.offset == 0 && frame.layer != 1)
    });
    let mut mpeg = mpeg.map(|frame| frame.offset);
    if is_start && mpeg != Some(0) {
        mpeg = short_mpeg_run(window).into_iter().chain(mpeg).min();
    }
    if mpeg == Some(0) {
        return Some((0, Format::MpegAudio));
    }
    let candidates = [
        mpeg.map(|offset| (offset, Format::MpegAudio)),
        find_adts_frames(window).map(|offset| (offset, Format::Adts)),
        find_signature(window),
    ];
    candidates
        .into_iter()
        .flatten()
        .min_by_key(|&(offset, _)| offset)
}

/// The offset of a run of four MPEG frames near the start of `window`.
///
/// nanomp3 wants ten frames in a row, or all those up to the end of its input. A drum hit with a tag behind
/// it has fewer, and so has a file with early damage, so it is shown ever longer beginnings of the window.
fn short_mpeg_run(window: &[u8]) -> Option<usize> {
    const MAX_RUN_BYTES: usize = 16 * 1024;
    let lengths = std::iter::successors(Some(128), |len| Some(len + len / 8));
    lengths
        .take_while(|&len| len <= window.len().min(MAX_RUN_BYTES))
        .find_map(|len| {
            // Each frame is confirmed by the header of the next, so three stand for four.
            let frames: Vec<_> = nanomp3::frames(&window[..len]).take(3).collect();
            let [first, second, third] = &frames[..] else {
                return None;
            };
            let is_run = first.offset + first.data.len() + second.data.len() == third.offset;
            (is_run && first.bitrate_kbps > 0).then_some(first.offset)
        })
}
