//! The samples of a WAV, AIFF, AU or uncompressed CAF file.

use std::io::Cursor;

use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use tonica_format::{Format, find_signature, identify_reader};

use super::sample_stream::{Decoded, SampleStream};
use super::warnings::Warnings;
use crate::header::{BlockDecoder, Layout, skip_chunks, starts_chunk};
use crate::input::Input;
use crate::limits::CHUNK_FRAMES;
use crate::{Error, Warning};

/// Fewer stray bytes than this after the declared end are junk rather than more audio.
const MIN_OVERRUN_BYTES: usize = 4096;
/// Enough for any signature that starts in the last bytes of a read.
const OVERLAP_BYTES: usize = 16;

pub(crate) struct Raw {
    input: Input,
    layout: Layout,
    /// Bytes before the declared end. `None` once the audio is known to run past it.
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
        matches!(
            self.layout.declared_bytes,
            0 | 0x7e00_0000..=0x8000_0000 | 0xffff_0000..=0xffff_ffff | u64::MAX
        )
    }

    /// Whether more audio follows the declared end, which is `remaining` bytes ahead.
    fn overruns(&mut self, remaining: usize, warnings: &mut Warnings) -> Result<bool, Error> {
        let is_placeholder = self.size_is_placeholder();
        let ahead = self.input.peek(remaining + MIN_OVERRUN_BYTES)?;
        let after = ahead.get(remaining..).unwrap_or_default();
        let after_padding = after.strip_prefix(&[0]).unwrap_or(after);
        if starts_file(after) || starts_chunk(after_padding) {
            return Ok(false);
        }
        let is_surprise = !is_placeholder && after.len() == MIN_OVERRUN_BYTES;
        if is_surprise {
            warnings.add(Warning::LongerThanDeclared);
        }
        Ok(is_placeholder || is_surprise)
    }

    /// How many of the next `wanted` bytes are audio.
    fn audio_bytes(&mut self, wanted: usize) -> Result<usize, Error> {
        if let Some(remaining) = self.remaining
            && !self.size_is_placeholder()
        {
            return Ok(self
                .input
                .peek(remaining.min(wanted as u64) as usize)?
                .len());
        }
        // With no size to go by, only its signature shows that another file was joined on.
        let wanted = self.remaining.unwrap_or(u64::MAX).min(wanted as u64) as usize;
        let bytes = self.input.peek(wanted + OVERLAP_BYTES)?;
        let end = find_signature(bytes).map_or(bytes.len(), |(offset, _)| offset);
        Ok(end.min(wanted))
    }
}

impl SampleStream for Raw {
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error> {
        let shape = self.layout.shape;
        let block_bytes = self.layout.encoding.block_bytes;
        let block_frames = self.layout.encoding.block_frames;
        if let Some(remaining) = self.remaining
            && remaining < block_bytes as u64
        {
            if !self.overruns(remaining as usize, warnings)? {
                self.input.skip(remaining)?;
                return Ok(None);
            }
            self.remaining = None;
        }
        let wanted = CHUNK_FRAMES.div_ceil(block_frames) * block_bytes;
        let blocks = self.audio_bytes(wanted)? / block_bytes;
        if blocks == 0 {
            if self.remaining.is_some() && !self.size_is_placeholder() {
                warnings.add(Warning::Truncated);
            }
            return Ok(None);
        }
        let used = blocks * block_bytes;
        let bytes = self.input.peek(used)?;
        let mut lost_seconds = 0.0;
        match &mut self.layout.encoding.decoder {
            BlockDecoder::Linear(pcm) => (pcm.decode)(bytes, out),
            BlockDecoder::Coded(codec) => {
                let frames = (blocks * block_frames) as u64;
                let packet = PacketRef::new(0, Timestamp::ZERO, Duration::new(frames), bytes);
                if codec.decode(&packet, out)?.is_none() {
                    warnings.add_damaged_packet();
                    lost_seconds = shape.seconds(frames);
                }
            }
        }
        self.input.consume(used);
        self.remaining = self.remaining.map(|remaining| remaining - used as u64);
        Ok(Some(Decoded {
            shape,
            lost_seconds,
        }))
    }

    fn stated_seconds(&self) -> Option<f64> {
        let encoding = &self.layout.encoding;
        let blocks = self.layout.declared_bytes / encoding.block_bytes as u64;
        let frames = blocks.saturating_mul(encoding.block_frames as u64);
        (!self.size_is_placeholder()).then(|| self.layout.shape.seconds(frames))
    }

    fn into_rest(mut self: Box<Self>) -> Result<Option<Input>, Error> {
        if let Some(endian) = self.layout.chunk_endian {
            skip_chunks(&mut self.input, endian)?;
        }
        Ok(Some(self.input))
    }
}

/// Whether another file starts at `bytes`, or after one byte of padding.
fn starts_file(bytes: &[u8]) -> bool {
    let starts_frames = identify_reader(Cursor::new(bytes)).is_ok_and(|found| {
        found.start <= 1 && matches!(found.format, Format::MpegAudio | Format::Adts)
    });
    starts_frames || matches!(find_signature(bytes), Some((0 | 1, _)))
}
