use memchr::memmem;

use crate::format::Format;

/// The longest that [`find_signature`] looks at from the start of a file.
const HEAD_BYTES: usize = 16;

/// Bytes that a file has at an offset, and that audio data does not hold by chance.
const MARKS: &[(usize, &[u8])] = &[
    (8, b"WAVE"),
    (8, b"AIFF"),
    (8, b"AIFC"),
    (0, b"caff\0\x01\0\0"),
    (0, b".snd\0\0\0"),
    (0, b"fLaC\0\0\0\x22"),
    (0, b"fLaC\x80\0\0\x22"),
    (0, b"OggS\0\x02\0\0"),
    (4, b"ftyp"),
    (0, b"\x1a\x45\xdf\xa3"),
];

/// The offset and format of the first WAV, AIFF, CAF, AU, FLAC, Ogg, MP4 or Matroska file that starts
/// in `bytes`, which must hold its first 16 bytes.
///
/// It asks for more than [`Format::from_signature`] does, so that it can search other audio for a
/// file that was joined on.
pub fn find_signature(bytes: &[u8]) -> Option<(usize, Format)> {
    let first_with_mark = |&(offset, mark): &(usize, &[u8])| {
        memmem::find_iter(bytes, mark).find_map(|found| {
            let start = found.checked_sub(offset)?;
            let head = bytes.get(start..start + HEAD_BYTES)?;
            let format = Format::from_signature(head)?;
            let is_confirmed = match format {
                // The first box is small.
                Format::Mp4 => head.starts_with(&[0, 0, 0]),
                // The EBML header starts with its version.
                Format::Matroska => memmem::find(head, b"\x42\x86\x81\x01").is_some(),
                _ => true,
            };
            is_confirmed.then_some((start, format))
        })
    };
    let found = MARKS.iter().filter_map(first_with_mark);
    found.min_by_key(|&(start, _)| start)
}
