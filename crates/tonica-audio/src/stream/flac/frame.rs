//! Where a FLAC frame starts and ends (RFC 9639, section 9).

use symphonia::core::checksum::{Crc8Ccitt, Crc16Ansi};
use symphonia::core::io::Monitor;

use crate::codec::Endian::Big;

pub(super) const MAX_HEADER_BYTES: usize = 16;
/// Coded audio looks like a header about once in ten megabytes, so the end of a frame is among the
/// next few.
const MAX_FALSE_HEADERS: usize = 8;

/// What the STREAMINFO block says, or zeros. A frame may leave its rate and sample size to it.
#[derive(Clone, Copy, Default)]
pub(super) struct StreamInfo {
    pub rate: u32,
    pub bits: u8,
    pub total_frames: u64,
}

impl StreamInfo {
    pub fn parse(block: &[u8]) -> Option<Self> {
        // 20 bits of rate, 3 of channels, 5 of sample size and 36 of length.
        let fields = Big.read(block.get(10..18)?);
        Some(Self {
            rate: (fields >> 44) as u32,
            bits: (fields >> 36 & 31) as u8 + 1,
            total_frames: fields & ((1 << 36) - 1),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct SampleFormat {
    pub rate: u32,
    pub channels: u8,
    pub bits: u8,
}

impl SampleFormat {
    /// A STREAMINFO block that lets a decoder take every frame of this format.
    pub fn to_stream_info(self) -> Box<[u8]> {
        // The rate has no part in decoding, and symphonia refuses the highest ones.
        let any_rate = 48_000;
        let fields =
            any_rate << 44 | u64::from(self.channels - 1) << 41 | u64::from(self.bits - 1) << 36;
        let block_size_limits = [0, 16, 0xff, 0xff];
        let unknown_frame_sizes = [0; 6];
        let unknown_md5 = [0; 16];
        let parts: [&[u8]; _] = [
            &block_size_limits,
            &unknown_frame_sizes,
            &fields.to_be_bytes(),
            &unknown_md5,
        ];
        parts.concat().into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct FrameHeader {
    pub format: SampleFormat,
    /// Samples in each channel.
    pub block_size: u64,
    /// The number of this frame, or with `counts_samples` of its first sample.
    pub number: u64,
    pub counts_samples: bool,
}

impl FrameHeader {
    /// Reads the header that `bytes` start with, if they do.
    pub fn parse(bytes: &[u8], info: StreamInfo) -> Option<Self> {
        let [0xff, blocking @ 0xf8..=0xf9, timing, layout, rest @ ..] = bytes else {
            return None;
        };
        let mut rest = rest;
        let number = take_coded_number(&mut rest)?;
        let mut take = |len| rest.split_off(..len).map(|field| Big.read(field));
        let block_size = match timing >> 4 {
            0 => return None,
            1 => 192,
            code @ 2..=5 => 144 << code,
            6 => take(1)? + 1,
            7 => take(2)? + 1,
            code => 1 << code,
        };
        const RATES: [u32; 11] = [
            88_200, 176_400, 192_000, 8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000,
        ];
        let rate = match timing & 15 {
            0 => info.rate,
            12 => take(1)? as u32 * 1000,
            13 => take(2)? as u32,
            14 => take(2)? as u32 * 10,
            code => *RATES.get(usize::from(code) - 1)?,
        };
        let channels = match layout >> 4 {
            code @ 0..=7 => code + 1,
            8..=10 => 2,
            _ => return None,
        };
        let bits = [info.bits, 8, 12, 0, 16, 20, 24, 32][usize::from(layout >> 1 & 7)];

        let mut checksum = Crc8Ccitt::new(0);
        checksum.process_buf_bytes(&bytes[..bytes.len() - rest.len()]);
        let is_valid = rest.first() == Some(&checksum.crc()) && layout & 1 == 0;
        (is_valid && rate > 0 && bits >= 4).then_some(Self {
            format: SampleFormat {
                rate,
                channels,
                bits,
            },
            block_size,
            number,
            counts_samples: blocking & 1 == 1,
        })
    }

    /// Twice the size of the samples uncompressed, which no encoder exceeds.
    pub fn max_frame_bytes(&self) -> usize {
        let sample_bytes = usize::from(self.format.bits / 8 + 1);
        2 * self.block_size as usize * usize::from(self.format.channels) * sample_bytes
    }
}

/// Takes a number that is coded like a UTF-8 character of up to seven bytes.
fn take_coded_number(bytes: &mut &[u8]) -> Option<u64> {
    let first = *bytes.split_off_first()?;
    let len = match first.leading_ones() as usize {
        0 => return Some(first.into()),
        1 | 8 => return None,
        len => len,
    };
    let mut number = u64::from(first & 0x7f >> len);
    for &byte in bytes.split_off(..len - 1)? {
        number = number << 6 | u64::from(byte & 0x3f);
    }
    Some(number)
}

/// The offsets in `bytes` at which a frame header starts.
pub(super) fn header_offsets(bytes: &[u8], info: StreamInfo) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(0xff, bytes)
        .filter(move |&offset| FrameHeader::parse(&bytes[offset..], info).is_some())
}

/// The length of the frame that `bytes` start with, or `None` if it is damaged.
///
/// A frame states no length. It ends where its checksum fits and something known follows, or if it
/// `is_last`, whatever follows.
pub(super) fn frame_len(bytes: &[u8], info: StreamInfo, is_last: bool) -> Option<usize> {
    let mut checksum = Crc16Ansi::new(0);
    let mut checked = 0;
    let mut searched = bytes;
    for (count, offset) in header_offsets(bytes, info).enumerate().skip(1) {
        checksum.process_buf_bytes(&bytes[checked..offset]);
        checked = offset;
        // The checksum of bytes that end in their own checksum is zero.
        if checksum.crc() == 0 {
            return Some(offset);
        }
        if count == MAX_FALSE_HEADERS {
            searched = &bytes[..offset];
            break;
        }
    }

    let next_file = tonica_format::find_signature(searched).map(|(offset, _)| offset);
    let untagged = nanomp3::strip_trailing_tags(&searched[..next_file.unwrap_or(searched.len())]);
    let mut checksum = Crc16Ansi::new(0);
    let mut first_fit = None;
    for (index, &byte) in untagged.iter().enumerate() {
        checksum.process_byte(byte);
        if checksum.crc() == 0 && first_fit.is_none() {
            first_fit = Some(index + 1);
        }
    }
    if checksum.crc() == 0 {
        first_fit.and(Some(untagged.len()))
    } else {
        first_fit.filter(|_| is_last)
    }
}
