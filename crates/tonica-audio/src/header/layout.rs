use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as id};

use crate::Error;
use crate::codec::{Codec, Endian, Pcm, SampleKind};
use crate::limits::CHUNK_FRAMES;
use crate::shape::AudioShape;

/// What a header says about the bytes after it.
pub(crate) struct Layout {
    pub shape: AudioShape,
    pub encoding: Encoding,
    /// Only a hint at where the audio ends.
    pub declared_bytes: u64,
    /// The byte order of the chunks that may follow the audio, in WAV and AIFF.
    pub chunk_endian: Option<Endian>,
}

/// How audio is stored, in blocks of one size.
pub(crate) struct Encoding {
    pub block_bytes: usize,
    pub block_frames: usize,
    pub decoder: BlockDecoder,
}

pub(crate) enum BlockDecoder {
    Linear(Pcm),
    Coded(Codec),
}

impl Encoding {
    pub fn linear(
        shape: AudioShape,
        kind: SampleKind,
        width: usize,
        endian: Endian,
    ) -> Result<Self, Error> {
        let pcm = Pcm::new(kind, width, endian)?;
        Ok(Self {
            block_bytes: pcm.width * shape.channels(),
            block_frames: 1,
            decoder: BlockDecoder::Linear(pcm),
        })
    }

    /// A-law or mu-law.
    pub fn companded(shape: AudioShape, codec: AudioCodecId) -> Result<Self, Error> {
        Self::coded(shape, codec, shape.channels(), 1)
    }

    /// QuickTime's IMA ADPCM.
    pub fn apple_adpcm(shape: AudioShape) -> Result<Self, Error> {
        Self::coded(shape, id::CODEC_ID_ADPCM_IMA_QT, 34 * shape.channels(), 64)
    }

    pub fn coded(
        shape: AudioShape,
        codec: AudioCodecId,
        block_bytes: usize,
        block_frames: usize,
    ) -> Result<Self, Error> {
        let mut params = AudioCodecParameters::new();
        params
            .for_codec(codec)
            .with_sample_rate(shape.rate())
            .with_channels(Channels::Discrete(shape.channels() as u16))
            .with_frames_per_block(block_frames as u64)
            .with_max_frames_per_packet((CHUNK_FRAMES + block_frames) as u64);
        Ok(Self {
            block_bytes,
            block_frames,
            decoder: BlockDecoder::Coded(Codec::new(params)?),
        })
    }
}
