//! Tells the format from the content.

use std::ops::Range;

use crate::source::{Source, limit_parts};
use crate::{Error, id3, mpeg};

/// How far past its tags a file is searched for audio.
const MAX_JUNK_BYTES: u64 = 4 << 20;
/// A radio capture starts inside a frame. More junk than that, with no tag before it, is some other format.
const MAX_CUT_FRAME_BYTES: u64 = 1441;

/// Many of these can hold MP3 frames, and a tag in front would break them.
const UNSUPPORTED_SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"\x1a\x45\xdf\xa3", "Matroska and WebM"),
    (0, b"\x30\x26\xb2\x75", "Windows Media (WMA)"),
    (0, b".snd", "Sun audio (AU)"),
    (0, b"caff", "Core Audio (CAF)"),
    (0, b"MAC ", "Monkey's Audio (APE)"),
    (0, b"wvpk", "WavPack"),
    (0, b"DSD ", "DSD (DSF)"),
    (0, b"FRM8", "DSD (DFF)"),
    (0, b"MPCK", "Musepack"),
    (0, b"MP+", "Musepack"),
    (0, b"TTA1", "True Audio (TTA)"),
    (0, b"riff", "Wave64"),
    (0, b"RIFX", "big-endian WAV (RIFX)"),
    (0, b"RIFF", "AVI and other RIFF files that are not WAV"),
    (0, b"#!AMR", "AMR"),
    (0, b"\x0b\x77", "Dolby Digital (AC-3)"),
    (0, b"\x7f\xfe\x80\x01", "DTS"),
    (0, b"FLV\x01", "Flash Video (FLV)"),
    (0, b"\0\0\x01\xba", "MPEG program streams"),
    (0, b"PK\x03\x04", "archives"),
    (0, b"Rar!", "archives"),
    (0, b"7z\xbc\xaf", "archives"),
    (257, b"ustar", "archives"),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Mpeg,
    Flac,
    Ogg,
    /// WAV or AIFF.
    Iff,
    Mp4,
}

/// The ID3v2 tags at the front, the format behind them, and where it starts.
pub(crate) fn sniff(source: Source) -> Result<(Vec<Range<u64>>, Format, u64), Error> {
    if source.len == 0 {
        return Err(Error::Empty);
    }
    let mut tags = Vec::new();
    let mut at = 0;
    while at < source.len {
        let head = source.peek::<512>(at)?;
        if head.starts_with(b"ID3") {
            // Taggers put ID3v2 before any format, sometimes twice.
            let end = at + id3::tag_len(&head)?;
            tags.push(at..end);
            limit_parts(tags.len())?;
            at = end;
        } else if let Some(format) = container(&head)? {
            if format == Format::Mp4 && at > 0 {
                return Err(Error::Damaged(
                    "it is MP4 with an ID3 tag or other bytes in front",
                ));
            }
            return Ok((tags, format, at));
        } else if head[0] == 0 && at < tags.last().map_or(0, |tag| tag.end) + MAX_JUNK_BYTES {
            // Zeros can also begin a signature, so the last few are passed one by one.
            let zeros = head.iter().take_while(|&&byte| byte == 0).count();
            at = source.len.min(at + zeros.saturating_sub(3).max(1) as u64);
        } else {
            let junk = if tags.is_empty() {
                MAX_CUT_FRAME_BYTES
            } else {
                MAX_JUNK_BYTES
            };
            return match mpeg::find(source, at..at + junk)? {
                Some(start) => Ok((tags, Format::Mpeg, start)),
                None if head[0] == 0xff && head[1] & 0xf6 == 0xf0 => {
                    Err(Error::Unsupported("raw AAC (ADTS)"))
                }
                None => Err(Error::NotAudio),
            };
        }
    }
    Err(if at > source.len {
        Error::CUT
    } else {
        Error::NotAudio
    })
}

fn container(head: &[u8; 512]) -> Result<Option<Format>, Error> {
    Ok(Some(match (&head[..4], &head[4..8], &head[8..12]) {
        (b"RIFF" | b"RF64" | b"BW64", _, b"WAVE") | (b"FORM", _, b"AIFF" | b"AIFC") => Format::Iff,
        (b"fLaC", ..) => Format::Flac,
        (b"OggS", ..) => Format::Ogg,
        (_, b"ftyp" | b"moov" | b"mdat" | b"wide", _) => Format::Mp4,
        _ if [0, 188, 376].iter().all(|&packet| head[packet] == 0x47) => {
            return Err(Error::Unsupported("MPEG transport streams"));
        }
        _ => {
            let known = UNSUPPORTED_SIGNATURES
                .iter()
                .find(|(at, bytes, _)| head[*at..].starts_with(bytes));
            return known.map_or(Ok(None), |&(.., name)| Err(Error::Unsupported(name)));
        }
    }))
}
