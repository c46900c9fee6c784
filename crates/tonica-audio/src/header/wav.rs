use symphonia::core::codecs::audio::well_known as id;

use super::chunks;
use super::layout::{Encoding, Layout};
use crate::Error;
use crate::codec::{Endian, SampleKind};
use crate::input::Input;
use crate::shape::AudioShape;

const EXTENSIBLE: usize = 0xfffe;

/// Reads a RIFF, RIFX, RF64 or BW64 header. `None` means that it wraps a stream of MPEG audio or Ogg.
pub(crate) fn wav(input: &mut Input) -> Result<Option<Layout>, Error> {
    let endian = if input.peek(4)? == b"RIFX" {
        Endian::Big
    } else {
        Endian::Little
    };
    let (format, declared_bytes) = chunks::find_data(input, endian, b"fmt ", b"data")?;
    let short = |offset: usize| endian.read(&format[offset..offset + 2]) as usize;
    // The extensible form repeats the tag at the start of its GUID. Its speaker mask is not needed.
    let tag = if short(0) == EXTENSIBLE {
        short(24)
    } else {
        short(0)
    };
    // MP2 and MP3, then Ogg Vorbis in its three modes and each of them at a constant bitrate.
    if matches!(tag, 0x50 | 0x55 | 0x674f..=0x6751 | 0x676f..=0x6771) {
        return Ok(None);
    }
    let shape = AudioShape::new(endian.read(&format[4..8]) as u32, short(2))?;
    let channels = shape.channels();
    let block_bytes = short(12);
    let least_width = short(14).div_ceil(8);

    // Samples can lie in wider slots, as 24 bits in 4 bytes. Any other block size is a mistake.
    let width = if least_width == 3 && block_bytes == 4 * channels {
        4
    } else {
        least_width
    };
    let adpcm = |codec, header_bytes: usize, header_frames: usize| {
        if short(14) != 4 {
            return Err(Error::Unsupported(format!("{}-bit ADPCM", short(14))));
        }
        let body = block_bytes.checked_sub(header_bytes * channels);
        let body = body.ok_or(Error::Damaged("its ADPCM blocks are too small"))?;
        Encoding::coded(
            shape,
            codec,
            block_bytes,
            body * 2 / channels + header_frames,
        )
    };
    let encoding = match tag {
        0x01 if width == 1 => Encoding::linear(shape, SampleKind::Unsigned, width, endian),
        0x01 => Encoding::linear(shape, SampleKind::Signed, width, endian),
        0x02 => adpcm(id::CODEC_ID_ADPCM_MS, 7, 2),
        0x03 => Encoding::linear(shape, SampleKind::Float, width, endian),
        0x06 => Encoding::companded(shape, id::CODEC_ID_PCM_ALAW),
        0x07 => Encoding::companded(shape, id::CODEC_ID_PCM_MULAW),
        0x11 => adpcm(id::CODEC_ID_ADPCM_IMA_WAV, 4, 1),
        _ => Err(Error::Unsupported(format!(
            "{} in WAV (format {tag:#06x})",
            codec_name(tag)
        ))),
    }?;
    Ok(Some(Layout {
        shape,
        encoding,
        declared_bytes,
        chunk_endian: Some(endian),
    }))
}

fn codec_name(tag: usize) -> &'static str {
    match tag {
        0x20 => "Yamaha ADPCM",
        0x31 => "GSM",
        0x45 | 0x64 => "G.726",
        0xff => "AAC",
        0x160..=0x163 => "Windows Media (WMA)",
        0x28f => "G.722",
        0x92 | 0x2000 => "Dolby Digital (AC-3)",
        0x08 | 0x2001 => "DTS",
        0x566f => "ffmpeg's packing of Vorbis",
        _ => "an unknown codec",
    }
}
