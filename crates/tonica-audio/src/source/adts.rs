//! Bare AAC in ADTS frames (ISO 14496-3, 1.A.2).
//!
//! Symphonia's reader keeps the first frame's rate and channels, and takes any sync word for a frame.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::Source;
use crate::codec::Codec;
use crate::input::Input;
use crate::limits::Spec;
use crate::warning::Warnings;
use crate::{Error, Warning};

const MAX_FRAME_BYTES: usize = 8191;
/// This many like headers in a row do not happen by chance.
const SYNC_FRAMES: usize = 3;
const WINDOW_BYTES: usize = (SYNC_FRAMES + 1) * MAX_FRAME_BYTES;

#[derive(Clone, Copy)]
struct Header {
    /// Profile, rate and channels, as an AudioSpecificConfig.
    config: [u8; 2],
    header_bytes: usize,
    frame_bytes: usize,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let &[0xff, flags, a, b, c, d, ..] = bytes else {
            return None;
        };
        let (profile, rate, channels) = ((a >> 6) + 1, a >> 2 & 15, (a & 1) << 2 | b >> 6);
        let header_bytes = if flags & 1 == 0 { 9 } else { 7 };
        let frame_bytes = usize::from(b & 3) << 11 | usize::from(c) << 3 | usize::from(d >> 5);
        let config = [profile << 3 | rate >> 1, rate << 7 | channels << 3];
        let is_valid = flags & 0xf6 == 0xf0 && rate < 13 && frame_bytes > header_bytes;
        is_valid.then_some(Self {
            config,
            header_bytes,
            frame_bytes,
        })
    }
}

/// The offset of the first run of frames.
pub(crate) fn find_adts(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&start| {
        let Some(first) = Header::parse(&bytes[start..]) else {
            return false;
        };
        let next = |offset: usize, _| {
            let header = Header::parse(bytes.get(offset..)?)
                .filter(|header| header.config == first.config)?;
            Some(offset + header.frame_bytes)
        };
        (0..SYNC_FRAMES).try_fold(start, next).is_some()
    })
}

pub(crate) struct Adts {
    input: Input,
    codec: Option<([u8; 2], Codec)>,
}

impl Adts {
    pub fn new(input: Input) -> Self {
        Self { input, codec: None }
    }

    /// Moves to the next frame, past any tags and damage.
    fn synchronise(&mut self, warnings: &mut Warnings) -> Result<Option<Header>, Error> {
        let mut is_damage = false;
        let mut in_step = true;
        loop {
            let window = self.input.peek(WINDOW_BYTES)?;
            let current = self.codec.as_ref().map(|codec| codec.0);
            if let Some(header) =
                Header::parse(window).filter(|header| in_step && Some(header.config) == current)
            {
                return Ok(Some(header));
            }
            if let len @ 1.. = nanomp3::id3v2_len(window) {
                self.input.skip(len as u64)?;
            } else if let Some(offset) = find_adts(window) {
                if is_damage || offset > 0 {
                    warnings.add_damaged_packet();
                }
                let header = Header::parse(&window[offset..]);
                self.input.consume(offset);
                return Ok(header);
            } else if window.len() < WINDOW_BYTES {
                return Ok(None);
            } else {
                self.input.consume(MAX_FRAME_BYTES);
                (is_damage, in_step) = (true, false);
            }
        }
    }
}

impl Source for Adts {
    fn read(&mut self, out: &mut Vec<f32>, warnings: &mut Warnings) -> Result<Option<Spec>, Error> {
        while let Some(header) = self.synchronise(warnings)? {
            let codec = match &mut self.codec {
                Some((config, codec)) if *config == header.config => codec,
                stale => {
                    let mut params = AudioCodecParameters::new();
                    params
                        .for_codec(CODEC_ID_AAC)
                        .with_extra_data(header.config.into());
                    &mut stale.insert((header.config, Codec::new(params)?)).1
                }
            };
            let Some(body) = self
                .input
                .peek(header.frame_bytes)?
                .get(header.header_bytes..header.frame_bytes)
            else {
                warnings.add(Warning::Truncated);
                break;
            };
            let spec = codec.decode(
                &PacketRef::new(0, Timestamp::ZERO, Duration::new(1024), body),
                out,
            )?;
            self.input.consume(header.frame_bytes);
            if spec.is_some() {
                return Ok(spec);
            }
            warnings.add_damaged_packet();
        }
        Ok(None)
    }
}
