//! The frame headers of bare AAC (ISO 14496-3, 1.A.2).

/// This many like headers in a row do not happen by chance.
const SYNC_FRAMES: usize = 3;

/// The header of one ADTS frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct AdtsHeader {
    /// The profile, rate and channels, as an AudioSpecificConfig.
    pub config: [u8; 2],
    /// Where the coded audio starts.
    pub header_bytes: usize,
    /// The length of the frame, header included.
    pub frame_bytes: usize,
}

impl AdtsHeader {
    /// The longest that a frame can be.
    pub const MAX_FRAME_BYTES: usize = 8191;

    /// Reads the header that `bytes` start with, if they do.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let &[0xff, flags, third, fourth, fifth, sixth, ..] = bytes else {
            return None;
        };
        let profile = (third >> 6) + 1;
        let rate_index = third >> 2 & 15;
        let channels = (third & 1) << 2 | fourth >> 6;
        let has_checksum = flags & 1 == 0;
        let header_bytes = if has_checksum { 9 } else { 7 };
        let frame_bytes =
            usize::from(fourth & 3) << 11 | usize::from(fifth) << 3 | usize::from(sixth >> 5);
        let config = [
            profile << 3 | rate_index >> 1,
            rate_index << 7 | channels << 3,
        ];
        let is_valid = flags & 0xf6 == 0xf0 && rate_index < 13 && frame_bytes > header_bytes;
        is_valid.then_some(Self {
            config,
            header_bytes,
            frame_bytes,
        })
    }
}

/// The offset of the first run of ADTS frames in `bytes`.
pub fn find_adts_frames(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&start| {
        let Some(first) = AdtsHeader::parse(&bytes[start..]) else {
            return false;
        };
        let next_frame = |offset: usize, _| {
            let header = AdtsHeader::parse(bytes.get(offset..)?)?;
            (header.config == first.config).then_some(offset + header.frame_bytes)
        };
        (0..SYNC_FRAMES).try_fold(start, next_frame).is_some()
    })
}
