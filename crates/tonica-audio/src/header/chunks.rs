//! The chunk structure that WAV and AIFF share.

use tonica_format::{Format, id3v2_len};

use crate::Error;
use crate::codec::Endian;
use crate::input::Input;

/// The start of a format chunk, padded with zeros: as much as either format needs.
pub(super) type FormatChunk = [u8; 26];

/// Reads from the start of the file to the body of its data chunk. Returns the format and that body's size.
///
/// The size of the outer chunk is often wrong and never needed.
pub(super) fn find_data(
    input: &mut Input,
    endian: Endian,
    format_id: &[u8; 4],
    data_id: &[u8; 4],
) -> Result<(FormatChunk, u64), Error> {
    input.skip(12)?;
    let mut format = None;
    let mut rf64_size = None;
    let mut early_data = None;
    loop {
        let id = input.array::<4>()?;
        let size = endian.read(&input.array::<4>()?);
        let mut body = FormatChunk::default();
        let start = input.peek(size.min(body.len() as u64) as usize)?;
        body[..start.len()].copy_from_slice(start);

        if id == *data_id {
            let size = rf64_size
                .filter(|_| size == u64::from(u32::MAX))
                .unwrap_or(size);
            if let Some(format) = format {
                return Ok((format, size));
            }
            if input.len().is_none() {
                return Err(Error::Unsupported(
                    "piped audio whose format follows its samples".into(),
                ));
            }
            early_data = Some((input.position(), size));
        } else if id == *format_id {
            if let Some((position, size)) = early_data {
                input.seek_to(position)?;
                return Ok((body, size));
            }
            format = Some(body);
        } else if &id == b"ds64" {
            rf64_size = Some(endian.read(&body[8..16]));
        } else if id == [0; 4] {
            return Err(Error::Damaged(
                "its header is blank where the audio should be",
            ));
        }
        input.skip(size)?;
        // Some writers forget the padding after a chunk of odd size.
        if size % 2 == 1 && !input.peek(1)?.first().is_some_and(u8::is_ascii_alphabetic) {
            input.skip(1)?;
        }
    }
}

/// Moves past the chunks that follow the audio, so that no file embedded in them is taken for more.
pub(crate) fn skip_chunks(input: &mut Input, endian: Endian) -> Result<(), Error> {
    loop {
        // A zero is the padding after a chunk, unless it starts an MP4 file.
        let head = input.peek(12)?;
        if head.starts_with(&[0]) && Format::from_signature(head).is_none() {
            input.consume(1);
        }
        let head = input.peek(12)?;
        let starts_tag =
            id3v2_len(head).is_some() || head.starts_with(b"TAG") || head.starts_with(b"APETAGEX");
        if starts_tag || !starts_chunk(head) || Format::from_signature(head).is_some() {
            return Ok(());
        }
        let size = head.get(4..8).map_or(0, |size| endian.read(size));
        input.skip(8 + size)?;
    }
}

/// Whether `bytes` start like a chunk or tag, rather than like samples.
pub(crate) fn starts_chunk(bytes: &[u8]) -> bool {
    let Some((id, rest)) = bytes.split_first_chunk::<4>() else {
        return false;
    };
    let is_name = id
        .iter()
        .all(|&byte| byte.is_ascii_alphanumeric() || b" _".contains(&byte));
    // What follows the audio is under 16 MiB, so one end of its size is zero.
    let is_small = matches!(rest, [0, _, _, _, ..] | [_, _, _, 0, ..]);
    (is_name && is_small)
        || [&b"ID3"[..], b"id3 ", b"TAG", b"APETAGEX"]
            .iter()
            .any(|tag| bytes.starts_with(tag))
}
