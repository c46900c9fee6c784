//! Packets to interleaved samples.

mod opus;
mod pcm;

use symphonia::core::codecs::audio::well_known as id;
use symphonia::core::codecs::audio::{
    AudioCodecId, AudioCodecParameters, AudioDecoder, AudioDecoderOptions,
};
use symphonia::core::packet::PacketRef;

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
            id::CODEC_ID_AAC => select_aac_core(&mut params)?,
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
                let (_, Some((samples, shape))) = mpeg.decode(packet.data) else {
                    return Ok(None);
                };
                out.extend_from_slice(samples);
                Ok(Some(shape))
            }
            Self::Opus(opus) => Ok(opus.decode(packet, out)),
            Self::Symphonia(decoder) => {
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

/// HE-AAC is AAC-LC at half the rate plus hints for rebuilding the treble, so the LC core holds the notes.
///
/// An AudioSpecificConfig (ISO 14496-3, 1.6.2.1) starts with 5 bits of profile, 4 of rate and 4 of channels.
fn select_aac_core(params: &mut AudioCodecParameters) -> Result<(), Error> {
    const LOW_COMPLEXITY: u8 = 2;
    let Some(&[first, second, ..]) = params.extra_data.as_deref() else {
        return Ok(());
    };
    match first >> 3 {
        LOW_COMPLEXITY => {}
        5 | 29 => params.extra_data = Some([LOW_COMPLEXITY << 3 | first & 7, second & 0xf8].into()),
        _ => {
            return Err(Error::Unsupported(
                "AAC in a profile other than LC or HE".into(),
            ));
        }
    }
    let has_explicit_rate = first & 7 == 7 && second >> 7 == 1;
    if !has_explicit_rate && !matches!(second >> 3 & 15, 1 | 2) {
        return Err(Error::Unsupported("AAC with more than two channels".into()));
    }
    Ok(())
}

/// MPEG audio layers I to III.
pub(crate) struct MpegCodec {
    decoder: nanomp3::Decoder,
    samples: [f32; nanomp3::MAX_SAMPLES_PER_FRAME],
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
    /// Decodes the first frame in `bytes`. Returns how many were used, and the audio if there was any.
    pub fn decode(&mut self, bytes: &[u8]) -> (usize, Option<(&[f32], AudioShape)>) {
        let (used, frame) = self.decoder.decode(bytes, &mut self.samples);
        let audio = frame.ok().and_then(|frame| {
            let shape = AudioShape::new(frame.sample_rate, frame.channels.num().into()).ok()?;
            Some((
                &self.samples[..frame.samples_produced * shape.channels()],
                shape,
            ))
        });
        (used, audio)
    }
}
