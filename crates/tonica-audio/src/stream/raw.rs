//! The samples of a WAV, AIFF, AU or uncompressed CAF file.

use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::{SampleStream, Warnings};
use crate::header::{BlockDecoder, Layout, starts_chunk};
use crate::input::Input;
use crate::limits::CHUNK_FRAMES;
use crate::shape::AudioShape;
use crate::{Error, Warning};

/// Fewer stray bytes than this after the declared end are junk rather than more audio.
const MIN_OVERRUN_BYTES: usize = 4096;

pub(crate) struct Raw {
    input: Input,
    layout: Layout,
    /// Bytes before the declared end. `None` once the audio is known to run to the end of the input.
    remaining: Option<u64>,
}

impl Raw {
    pub fn new(input: Input, layout: Layout) -> Self {
        Self {
            input,
            remaining: Some(layout.declared_bytes),
            layout,
        }
    }

    /// Programs that write to a pipe declare nothing, or a size near 2 or 4 GiB.
    fn size_is_placeholder(&self) -> bool {
        matches!(self.layout.declared_bytes, 0 | 0x7e00_0000..=0x8000_0000 | 0xffff_0000..=0xffff_ffff | u64::MAX)
    }

    /// Whether more audio follows the declared end, which is `remaining` bytes ahead.
    fn overruns(&mut self, remaining: usize, warnings: &mut Warnings) -> Result<bool, Error> {
        let is_placeholder = self.size_is_placeholder();
        let after = self
            .input
            .peek(remaining + MIN_OVERRUN_BYTES)?
            .get(remaining..)
            .unwrap_or_default();
        let after_padding = after.strip_prefix(&[0]).unwrap_or(after);
        if starts_chunk(after_padding) {
            return Ok(false);
        }
        let is_surprise = !is_placeholder && after.len() == MIN_OVERRUN_BYTES;
        if is_surprise {
            warnings.add(Warning::LongerThanDeclared);
        }
        Ok(is_placeholder || is_surprise)
    }
}

impl SampleStream for Raw {
    fn stated_seconds(&self) -> Option<f64> {
        let encoding = &self.layout.encoding;
        let blocks = self.layout.declared_bytes / encoding.block_bytes as u64;
        let frames = blocks as f64 * encoding.block_frames as f64;
        (!self.size_is_placeholder()).then(|| frames / f64::from(self.layout.shape.rate()))
    }

    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<AudioShape>, Error> {
        let (block_bytes, block_frames) = (
            self.layout.encoding.block_bytes,
            self.layout.encoding.block_frames,
        );
        if let Some(remaining) = self
            .remaining
            .filter(|&remaining| remaining < block_bytes as u64)
        {
            if !self.overruns(remaining as usize, warnings)? {
                return Ok(None);
            }
            self.remaining = None;
        }
        let wanted = (CHUNK_FRAMES.div_ceil(block_frames) * block_bytes) as u64;
        let bytes = self
            .input
            .peek(self.remaining.unwrap_or(wanted).min(wanted) as usize)?;
        let blocks = bytes.len() / block_bytes;
        if blocks == 0 {
            if self.remaining.is_some() && !self.size_is_placeholder() {
                warnings.add(Warning::Truncated);
            }
            return Ok(None);
        }
        let bytes = &bytes[..blocks * block_bytes];
        match &mut self.layout.encoding.decoder {
            BlockDecoder::Linear(pcm) => (pcm.decode)(bytes, out),
            BlockDecoder::Coded(codec) => {
                let frames = Duration::new((blocks * block_frames) as u64);
                if codec
                    .decode(&PacketRef::new(0, Timestamp::ZERO, frames, bytes), out)?
                    .is_none()
                {
                    warnings.add_damaged_packet();
                }
            }
        }
        let used = bytes.len();
        self.input.consume(used);
        self.remaining = self.remaining.map(|remaining| remaining - used as u64);
        Ok(Some(self.layout.shape))
    }
}
