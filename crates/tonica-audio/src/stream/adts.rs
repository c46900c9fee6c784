//! Bare AAC in ADTS frames (ISO 14496-3, 1.A.2).
//!
//! Symphonia's reader keeps the first frame's rate and channels, and takes any sync word for a frame.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use tonica_format::{AdtsHeader, find_adts_frames, find_signature, id3v2_len};

use super::frame_sizes::FrameSizes;
use super::sample_stream::{Decoded, SampleStream};
use super::warnings::Warnings;
use crate::codec::Codec;
use crate::input::Input;
use crate::{Error, Warning};

/// Enough for the run of frames that shows a true header.
const WINDOW_BYTES: usize = 4 * AdtsHeader::MAX_FRAME_BYTES;
/// Samples in each channel of a frame.
const FRAME_LENGTH: u64 = 1024;

pub(crate) struct Adts {
    input: Input,
    codec: Option<([u8; 2], Codec)>,
    frame_sizes: FrameSizes,
    /// Bytes of damage since the last frame that was decoded.
    damaged_bytes: u64,
}

impl Adts {
    pub fn new(input: Input) -> Self {
        Self {
            input,
            codec: None,
            frame_sizes: FrameSizes::default(),
            damaged_bytes: 0,
        }
    }

    /// Moves to the next frame, past any tags and damage. Stops at a file of another format.
    fn synchronise(&mut self) -> Result<Option<AdtsHeader>, Error> {
        let mut expected_config = self.codec.as_ref().map(|codec| codec.0);
        loop {
            let window = self.input.peek(WINDOW_BYTES)?;
            if let Some(header) = AdtsHeader::parse(window)
                && Some(header.config) == expected_config
            {
                return Ok(Some(header));
            }
            if let Some(len) = id3v2_len(window) {
                self.input.skip(len)?;
                continue;
            }
            let next_frames = find_adts_frames(window);
            let passed = &window[..next_frames.unwrap_or(window.len())];
            if let Some((offset, _)) = find_signature(passed) {
                self.input.consume(offset);
                return Ok(None);
            }
            if let Some(offset) = next_frames {
                let header = AdtsHeader::parse(&window[offset..]);
                self.input.consume(offset);
                self.damaged_bytes += offset as u64;
                return Ok(header);
            }
            if window.len() < WINDOW_BYTES {
                self.input.skip(WINDOW_BYTES as u64)?;
                return Ok(None);
            }
            self.input.consume(AdtsHeader::MAX_FRAME_BYTES);
            self.damaged_bytes += AdtsHeader::MAX_FRAME_BYTES as u64;
            // Within damage, one header proves nothing.
            expected_config = None;
        }
    }
}

impl SampleStream for Adts {
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error> {
        let mut has_failed = false;
        while let Some(header) = self.synchronise()? {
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
            let frame = self.input.peek(header.frame_bytes)?;
            let Some(body) = frame.get(header.header_bytes..header.frame_bytes) else {
                warnings.add(Warning::Truncated);
                self.input.skip(header.frame_bytes as u64)?;
                break;
            };
            let packet = PacketRef::new(0, Timestamp::ZERO, Duration::new(FRAME_LENGTH), body);
            let shape = codec.decode(&packet, out)?;
            self.input.consume(header.frame_bytes);
            let Some(shape) = shape else {
                has_failed = true;
                self.damaged_bytes += header.frame_bytes as u64;
                continue;
            };
            if self.damaged_bytes > 0 {
                warnings.add_damaged_packet();
            }
            self.frame_sizes.add_frame(header.frame_bytes);
            let lost_frames = self.frame_sizes.frames_in(self.damaged_bytes) * FRAME_LENGTH;
            self.damaged_bytes = 0;
            return Ok(Some(Decoded {
                shape,
                lost_seconds: shape.seconds(lost_frames),
            }));
        }
        if has_failed {
            warnings.add_damaged_packet();
        }
        Ok(None)
    }

    fn stated_seconds(&self) -> Option<f64> {
        None
    }

    fn into_rest(self: Box<Self>) -> Result<Option<Input>, Error> {
        Ok(Some(self.input))
    }
}
