//! MPEG audio layers I to III.

use crate::shape::AudioShape;

pub(crate) struct MpegCodec {
    decoder: nanomp3::Decoder,
    samples: [f32; nanomp3::MAX_SAMPLES_PER_FRAME],
}

pub(crate) struct MpegFrame<'a> {
    /// Interleaved.
    pub samples: &'a [f32],
    pub shape: AudioShape,
    /// The most bytes that the frame can have taken.
    pub max_bytes: usize,
}

impl Default for MpegCodec {
    fn default() -> Self {
        Self {
            decoder: nanomp3::Decoder::new(),
            samples: [0.0; _],
        }
    }
}

impl MpegCodec {
    /// Decodes the first frame in `bytes`. Returns how many were used, including any junk before
    /// the frame, and the audio if there was any.
    pub fn decode(&mut self, bytes: &[u8]) -> (usize, Option<MpegFrame<'_>>) {
        const MAX_FREE_FORMAT_BYTES: usize = 2881;
        const MAX_PADDING_BYTES: usize = 4;
        let (used, info) = self.decoder.decode(bytes, &mut self.samples);
        let frame = info.ok().and_then(|info| {
            let shape = AudioShape::new(info.sample_rate, info.channels.num().into()).ok()?;
            let bytes_per_second = info.bitrate as usize * 1000 / 8;
            let max_bytes = match info.samples_produced * bytes_per_second / shape.rate() as usize {
                0 => MAX_FREE_FORMAT_BYTES,
                unpadded => unpadded + MAX_PADDING_BYTES,
            };
            Some(MpegFrame {
                samples: &self.samples[..info.samples_produced * shape.channels()],
                shape,
                max_bytes,
            })
        });
        (used, frame)
    }
}
