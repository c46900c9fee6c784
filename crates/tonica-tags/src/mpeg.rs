//! Recognises MPEG audio, which has no signature (ISO/IEC 11172-3, 2.4.2.3).

use std::ops::Range;

use crate::Error;
use crate::source::{BLOCK_BYTES, Source};

/// Fewer headers in a row occur by chance.
const CHAIN: usize = 4;
const MAX_FRAME_BYTES: usize = 2881;

/// Where in `starts` the first run of frames begins.
pub(crate) fn find(source: Source, starts: Range<u64>) -> Result<Option<u64>, Error> {
    let end = starts.end.min(source.len);
    for at in (starts.start..end).step_by(BLOCK_BYTES) {
        let window = source.read(
            at..source
                .len
                .min(at + (BLOCK_BYTES + CHAIN * MAX_FRAME_BYTES) as u64),
        )?;
        let count = (end - at).min(BLOCK_BYTES as u64) as usize;
        if let Some(offset) = (0..count).find(|&offset| is_chain(&window[offset..])) {
            return Ok(Some(at + offset as u64));
        }
    }
    Ok(None)
}

fn is_chain(bytes: &[u8]) -> bool {
    let next = |at: usize, _| {
        let header = bytes.get(at..at + 3)?;
        let len = frame_len(header)?;
        let same_stream = (header[1] ^ bytes[1]) & 0x1e == 0 && (header[2] ^ bytes[2]) & 0x0c == 0;
        same_stream.then_some(at + len)
    };
    (0..CHAIN).try_fold(0, next).is_some()
}

fn frame_len(header: &[u8]) -> Option<usize> {
    if header[0] != 0xff || header[1] < 0xe0 {
        return None;
    }
    let (version, layer) = (header[1] >> 3 & 3, 4 - (header[1] >> 1 & 3));
    let (kilobits, samples) = match (version, layer) {
        (1, _) | (_, 4) => return None,
        (3, 1) => (
            [
                32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448,
            ],
            384,
        ),
        (3, 2) => (
            [
                32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384,
            ],
            1152,
        ),
        (3, _) => (
            [
                32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320,
            ],
            1152,
        ),
        (_, 1) => (
            [
                32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256,
            ],
            384,
        ),
        _ => (
            [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
            if layer == 2 { 1152 } else { 576 },
        ),
    };
    let bit_rate: usize = 1000 * kilobits.get(usize::from(header[2] >> 4).checked_sub(1)?)?;
    let rate: usize =
        [44_100, 48_000, 32_000].get(usize::from(header[2] >> 2 & 3))? >> (3 - version).min(2);
    let slot = if layer == 1 { 4 } else { 1 };
    Some((samples / 8 / slot * bit_rate / rate + usize::from(header[2] >> 1 & 1)) * slot)
}
