use symphonia::core::codecs::audio::well_known as id;

use super::chunks;
use super::layout::{Encoding, Layout};
use crate::Error;
use crate::codec::Endian::{Big, Little};
use crate::codec::SampleKind::{Float, Signed, Unsigned};
use crate::input::Input;
use crate::shape::AudioShape;

/// Reads an AIFF or AIFF-C header.
pub(crate) fn aiff(input: &mut Input) -> Result<Layout, Error> {
    let has_compression = input.peek(12)?.ends_with(b"AIFC");
    let (common, size) = chunks::find_data(input, Big, b"COMM", b"SSND")?;
    let offset = Big.read(&input.array::<8>()?[..4]);
    input.skip(offset)?;

    // The rate is an 80-bit float: a biased exponent, then a 64-bit mantissa with an explicit leading one.
    let exponent = Big.read(&common[8..10]) as i32 - 16383 - 63;
    let rate = Big.read(&common[10..18]) as f64 * 2f64.powi(exponent);
    let shape = AudioShape::new(rate.round() as u32, Big.read(&common[..2]) as usize)?;
    let width = Big.read(&common[6..8]).div_ceil(8) as usize;
    let compression = if has_compression {
        &common[18..22]
    } else {
        b"NONE"
    };
    let encoding = match &compression.to_ascii_lowercase()[..] {
        b"none" | b"twos" => Encoding::linear(shape, Signed, width, Big),
        b"sowt" => Encoding::linear(shape, Signed, width, Little),
        b"raw " => Encoding::linear(shape, Unsigned, width, Big),
        b"in24" => Encoding::linear(shape, Signed, 3, Big),
        b"in32" => Encoding::linear(shape, Signed, 4, Big),
        b"fl32" => Encoding::linear(shape, Float, 4, Big),
        b"fl64" => Encoding::linear(shape, Float, 8, Big),
        b"alaw" => Encoding::companded(shape, id::CODEC_ID_PCM_ALAW),
        b"ulaw" => Encoding::companded(shape, id::CODEC_ID_PCM_MULAW),
        b"ima4" => Encoding::apple_adpcm(shape),
        _ => Err(Error::Unsupported(format!(
            "AIFF-C compression '{}'",
            compression.escape_ascii()
        ))),
    }?;
    Ok(Layout {
        shape,
        encoding,
        declared_bytes: size.saturating_sub(8 + offset),
        chunk_endian: Some(Big),
    })
}
