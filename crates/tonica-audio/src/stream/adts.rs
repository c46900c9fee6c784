//! Bare AAC in ADTS frames (ISO 14496-3, 1.A.2).
//!
//! Symphonia's reader keeps the first frame's rate and channels, and takes any sync word for a frame.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use tonica_format::{AdtsHeader, find_adts_frames, id3v2_len};

use super::{SampleStream, Warnings};
use crate::codec::Codec;
use crate::input::Input;
use crate::shape::AudioShape;
use crate::{Error, Warning};

/// Enough for the run of frames that shows a true header.
const WINDOW_BYTES: usize = 4 * AdtsHeader::MAX_FRAME_BYTES;

pub(crate) struct Adts {
    input: Input,
    codec: Option<([u8; 2], Codec)>,
}

impl Adts {
    pub fn new(input: Input) -> Self {
        Self { input, codec: None }
    }

    /// Moves to the next frame, past any tags and damage.
    fn synchronise(&mut self, warnings: &mut Warnings) -> Result<Option<AdtsHeader>, Error> {
        let mut is_damage = false;
        let mut in_step = true;
        loop {
            let window = self.input.peek(WINDOW_BYTES)?;
            let current = self.codec.as_ref().map(|codec| codec.0);
            if let Some(header) =
                AdtsHeader::parse(window).filter(|header| in_step && Some(header.config) == current)
            {
                return Ok(Some(header));
            }
            if let Some(len) = id3v2_len(window) {
                self.input.skip(len)?;
            } else if let Some(offset) = find_adts_frames(window) {
                if is_damage || offset > 0 {
                    warnings.add_damaged_packet();
                }
                let header = AdtsHeader::parse(&window[offset..]);
                self.input.consume(offset);
                return Ok(header);
            } else if window.len() < WINDOW_BYTES {
                return Ok(None);
            } else {
                self.input.consume(AdtsHeader::MAX_FRAME_BYTES);
                (is_damage, in_step) = (true, false);
            }
        }
    }
}

impl SampleStream for Adts {
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<AudioShape>, Error> {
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
            let shape = codec.decode(
                &PacketRef::new(0, Timestamp::ZERO, Duration::new(1024), body),
                out,
            )?;
            self.input.consume(header.frame_bytes);
            if shape.is_some() {
                return Ok(shape);
            }
            warnings.add_damaged_packet();
        }
        Ok(None)
    }
}
