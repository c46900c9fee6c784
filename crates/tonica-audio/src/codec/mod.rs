//! Packets to interleaved samples.

mod aac;
mod mpeg;
mod opus;
mod pcm;

use symphonia::core::codecs::audio::well_known as id;
use symphonia::core::codecs::audio::{
    AudioCodecId, AudioCodecParameters, AudioDecoder, AudioDecoderOptions,
};
use symphonia::core::packet::PacketRef;

pub(crate) use mpeg::MpegCodec;
pub(crate) use pcm::{Endian, Pcm, SampleKind};

use crate::Error;
use crate::shape::AudioShape;

const UNSUPPORTED_NAMES: &[(AudioCodecId, &str)] = &[
    (id::CODEC_ID_AC3, "Dolby Digital (AC-3)"),
    (id::CODEC_ID_EAC3, "Dolby Digital Plus (E-AC-3)"),
    (id::CODEC_ID_AC4, "Dolby AC-4"),
    (id::CODEC_ID_TRUEHD, "Dolby TrueHD"),
    (id::CODEC_ID_DCA, "DTS"),
    (id::CODEC_ID_SPEEX, "Speex"),
    (id::CODEC_ID_MUSEPACK, "Musepack"),
    (id::CODEC_ID_WAVPACK, "WavPack"),
    (id::CODEC_ID_TTA, "True Audio (TTA)"),
    (id::CODEC_ID_WMA, "Windows Media (WMA)"),
];

pub(crate) enum Codec {
    Mpeg(Box<MpegCodec>),
    Opus(opus::Opus),
    Symphonia(Box<dyn AudioDecoder>),
}

impl Codec {
    pub fn new(mut params: AudioCodecParameters) -> Result<Self, Error> {
        if let (Some(rate), Some(channels)) = (params.sample_rate, &params.channels) {
            // Decoders allocate by the channel count. MP4 has no room for rates past 65,535 and may say 0.
            AudioShape::new(if rate == 0 { 48_000 } else { rate }, channels.count())?;
        }
        match params.codec {
            id::CODEC_ID_MP1 | id::CODEC_ID_MP2 | id::CODEC_ID_MP3 => {
                return Ok(Self::Mpeg(Box::default()));
            }
            id::CODEC_ID_OPUS => return opus::Opus::new(&params).map(Self::Opus),
            id::CODEC_ID_AAC => {
                let config = params.extra_data.as_deref().unwrap_or_default();
                if let Some(plain) = aac::plain_config(config)? {
                    params.extra_data = Some(plain.into());
                }
            }
            _ => {}
        }
        let codecs = symphonia::default::get_codecs();
        if codecs.get_audio_decoder(params.codec).is_none() {
            let known = UNSUPPORTED_NAMES
                .iter()
                .find(|(codec, _)| *codec == params.codec);
            return Err(
                known.map_or_else(Self::unknown, |known| Error::Unsupported(known.1.into()))
            );
        }
        let decoder = codecs.make_audio_decoder(&params, &AudioDecoderOptions::default());
        decoder.map(Self::Symphonia).map_err(Error::from_symphonia)
    }

    pub fn unknown() -> Error {
        Error::Unsupported("an unknown or copy-protected codec".into())
    }

    /// Appends the packet's samples to `out`. `None` means that it is damaged.
    pub fn decode(
        &mut self,
        packet: &PacketRef<'_>,
        out: &mut Vec<f32>,
    ) -> Result<Option<AudioShape>, Error> {
        match self {
            Self::Mpeg(mpeg) => {
                let (_, Some(frame)) = mpeg.decode(packet.data) else {
                    return Ok(None);
                };
                out.extend_from_slice(frame.samples);
                Ok(Some(frame.shape))
            }
            Self::Opus(opus) => Ok(opus.decode(packet, out)),
            Self::Symphonia(decoder) => {
                // A packet of ALAC has an end mark, but the decoder takes one of only zeros for silence.
                let is_alac = decoder.codec_params().codec == id::CODEC_ID_ALAC;
                if is_alac && packet.data.iter().all(|&byte| byte == 0) {
                    return Ok(None);
                }
                let Ok(audio) = decoder.decode_ref(packet) else {
                    return Ok(None);
                };
                let shape = AudioShape::new(audio.spec().rate(), audio.num_planes())?;
                let start = out.len();
                out.resize(start + audio.samples_interleaved(), 0.0);
                audio.copy_to_slice_interleaved(&mut out[start..]);
                Ok(Some(shape))
            }
        }
    }
}
