use ruopus::MultistreamDecoder;
use ruopus::ogg::{ChannelMapping, OpusHead};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::PacketRef;

use crate::Error;
use crate::shape::AudioShape;

const RATE: u32 = 48_000;

pub(crate) struct Opus {
    decoder: MultistreamDecoder,
    shape: AudioShape,
    gain: f32,
    /// Frames of encoder start-up still to be dropped (RFC 7845, 4.2).
    pre_skip: usize,
}

impl Opus {
    pub fn new(params: &AudioCodecParameters) -> Result<Self, Error> {
        let head = params
            .extra_data
            .as_deref()
            .and_then(|bytes| OpusHead::parse(bytes).ok());
        let mut head = head
            .or_else(|| plain_head(params))
            .ok_or(Error::Damaged("its Opus header is missing"))?;
        if head.version == 0 {
            // Version 0 is MP4's `dOps` box, which is big-endian.
            head.pre_skip = head.pre_skip.swap_bytes();
            head.output_gain_q8 = head.output_gain_q8.swap_bytes();
        }
        let shape = AudioShape::new(RATE, head.channel_count.into())?;
        let (streams, coupled, mapping) = match &head.channel_mapping {
            ChannelMapping::Family0 => (1, head.channel_count - 1, &[0, 1][..shape.channels()]),
            ChannelMapping::Table {
                stream_count,
                coupled_count,
                mapping,
                ..
            } => (*stream_count, *coupled_count, &mapping[..]),
        };
        Ok(Self {
            decoder: MultistreamDecoder::with_rate(RATE, streams.into(), coupled.into(), mapping),
            shape,
            gain: 10f32.powf(f32::from(head.output_gain_q8) / (20.0 * 256.0)),
            pre_skip: head.pre_skip.into(),
        })
    }

    pub fn decode(&mut self, packet: &PacketRef<'_>, out: &mut Vec<f32>) -> Option<AudioShape> {
        let samples = self.decoder.decode_packet(packet.data).ok()?;
        let channels = self.shape.channels();
        let frames = samples.len() / channels;
        let start = self.pre_skip.min(frames);
        self.pre_skip -= start;
        let end = frames
            .saturating_sub(packet.trim_end.get() as usize)
            .max(start);
        out.extend(
            samples[start * channels..end * channels]
                .iter()
                .map(|sample| sample * self.gain),
        );
        Some(self.shape)
    }
}

/// CAF stores no `OpusHead`, and mono or stereo needs none.
fn plain_head(params: &AudioCodecParameters) -> Option<OpusHead> {
    let channel_count @ 1..=2 = params.channels.as_ref()?.count() else {
        return None;
    };
    Some(OpusHead {
        version: 1,
        channel_count: channel_count as u8,
        pre_skip: 0,
        input_sample_rate: RATE,
        output_gain_q8: 0,
        channel_mapping: ChannelMapping::Family0,
    })
}
