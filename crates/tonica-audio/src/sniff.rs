//! Tells the format from the content.

use std::path::Path;

use crate::input::Input;
use crate::source::{self, Adts, Container, Mpeg, Raw, Source};
use crate::{Error, header};

/// How far past its tags a file is searched for audio.
const MAX_JUNK_BYTES: usize = 4 << 20;
const WINDOW_BYTES: usize = 32 * 1024;

const EXTENSIONS: &[&str] = &[
    "aac", "ac3", "adts", "aif", "aifc", "aiff", "alac", "ape", "au", "bwf", "caf", "dff", "dsf",
    "flac", "m4a", "m4b", "m4p", "m4r", "m4v", "mka", "mkv", "mov", "mp1", "mp2", "mp3", "mp4",
    "mpc", "mpga", "oga", "ogg", "opus", "rf64", "snd", "tta", "w64", "wav", "wave", "weba",
    "webm", "wma", "wv",
];

const UNSUPPORTED_SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x30\x26\xb2\x75", "Windows Media (WMA)"),
    (b"MAC ", "Monkey's Audio (APE)"),
    (b"wvpk", "WavPack"),
    (b"DSD ", "DSD (DSF)"),
    (b"FRM8", "DSD (DFF)"),
    (b"MPCK", "Musepack"),
    (b"MP+", "Musepack"),
    (b"TTA1", "True Audio (TTA)"),
    (b"riff\x2e\x91", "Wave64"),
    (b"#!AMR", "AMR"),
    (b"\x0b\x77", "Dolby Digital (AC-3)"),
    (b"\x7f\xfe\x80\x01", "DTS"),
    (b"FLV\x01", "Flash Video (FLV)"),
    (b"\0\0\x01\xba", "MPEG program stream"),
];

/// Whether the extension, in any letter case, is one that audio files have.
///
/// This is for choosing files in a folder; decoding ignores the name. Some formats that cannot be decoded
/// count too (such as `.wma`), so that they get an error instead of being passed over in silence.
pub fn has_audio_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| {
        EXTENSIONS
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

pub(crate) fn open(mut input: Input) -> Result<Box<dyn Source>, Error> {
    if input.peek(1)?.is_empty() {
        return Err(Error::Empty);
    }
    // Taggers put ID3v2 before any format, sometimes twice.
    while let len @ 1.. = nanomp3::id3v2_len(input.peek(10)?) {
        input.skip(len as u64)?;
    }
    let has_tag = input.position() > 0;
    let head = input.peek(512)?;
    if let Some(name) = unsupported_format(head) {
        return Err(Error::Unsupported(name.into()));
    }
    let layout = match (head.get(..4), head.get(4..8), head.get(8..12)) {
        (None, ..) if has_tag => return Err(Error::CUT_HEADER),
        (Some(b"RIFF" | b"RIFX" | b"RF64" | b"BW64"), _, Some(b"WAVE")) => {
            match header::wav(&mut input)? {
                Some(layout) => layout,
                None => return search(input),
            }
        }
        (Some(b"FORM"), _, Some(b"AIFF" | b"AIFC")) => header::aiff(&mut input)?,
        (Some(b".snd"), ..) => header::au(&mut input)?,
        (Some(b"caff"), ..) => match header::caf(&mut input)? {
            Some(layout) => layout,
            None => return container(input.into_seekable()?),
        },
        (_, Some(b"ftyp"), _) => return mp4(input),
        // Given the file's length, symphonia refuses a cut-off Matroska file outright.
        (Some(b"\x1a\x45\xdf\xa3"), ..) => return container(input.forward_only()),
        // A tag would count as part of the last frame and fail its checksum.
        (Some(b"fLaC"), ..) => return container(input.without_trailing_tags()),
        (Some(b"OggS"), ..) => return container(input),
        _ => return search(input),
    };
    Ok(Box::new(Raw::new(input, layout)))
}

fn unsupported_format(head: &[u8]) -> Option<&'static str> {
    if head.get(8..12) == Some(b"AVI ") {
        return Some("AVI");
    }
    if head.starts_with(b"OggS") && head.get(28..33) == Some(b"Speex") {
        return Some("Speex");
    }
    if [0, 188, 376]
        .iter()
        .all(|&packet| head.get(packet) == Some(&0x47))
    {
        return Some("MPEG transport stream");
    }
    UNSUPPORTED_SIGNATURES
        .iter()
        .find(|(signature, _)| head.starts_with(signature))
        .map(|&(_, name)| name)
}

fn container(input: Input) -> Result<Box<dyn Source>, Error> {
    Ok(Box::new(Container::new(input.starting_here())?))
}

fn mp4(input: Input) -> Result<Box<dyn Source>, Error> {
    let mut input = input.starting_here().into_seekable()?;
    // Symphonia passes over a box that runs past the end of the file, and all the audio in it.
    if let Some(len) = header::uncut_mp4_len(&mut input)? {
        input.claim_len(len);
    }
    container(input)
}

/// Looks for a stream behind padding, a tag of the wrong size or the cut frame that starts a radio capture.
fn search(mut input: Input) -> Result<Box<dyn Source>, Error> {
    type Open = fn(Input) -> Result<Box<dyn Source>, Error>;
    let mpeg: Open = |input| Ok(Box::new(Mpeg::new(input)?));
    let adts: Open = |input| Ok(Box::new(Adts::new(input)));
    for _ in 0..MAX_JUNK_BYTES / (WINDOW_BYTES / 2) {
        let window = input.peek(WINDOW_BYTES)?;
        let xiph = window
            .windows(6)
            .position(|bytes| matches!(bytes, b"fLaC\0\0" | b"OggS\0\x02"));
        let found = [
            (source::find_mpeg(window), mpeg),
            (source::find_adts(window), adts),
            (xiph, container),
        ];
        let first = found
            .into_iter()
            .filter_map(|(offset, open)| Some((offset?, open)))
            .min_by_key(|found| found.0);
        if let Some((offset, open)) = first {
            input.consume(offset);
            return open(input);
        }
        if window.len() < WINDOW_BYTES {
            break;
        }
        input.consume(WINDOW_BYTES / 2);
    }
    Err(Error::NotAudio)
}
