use symphonia::core::codecs::audio::well_known as id;

use super::layout::{Encoding, Layout};
use crate::Error;
use crate::codec::Endian::Big;
use crate::codec::SampleKind::{Float, Signed};
use crate::input::Input;
use crate::shape::AudioShape;

/// Reads a Sun/NeXT header: six big-endian words.
pub(crate) fn au(input: &mut Input) -> Result<Layout, Error> {
    let header = input.array::<24>()?;
    let [_magic, data_offset, size, code, rate, channels] =
        std::array::from_fn(|word| Big.read(&header[4 * word..][..4]));
    input.skip(data_offset.saturating_sub(header.len() as u64))?;
    let shape = AudioShape::new(rate as u32, channels as usize)?;
    let encoding = match code {
        1 => Encoding::companded(shape, id::CODEC_ID_PCM_MULAW),
        2..=5 => Encoding::linear(shape, Signed, code as usize - 1, Big),
        6 => Encoding::linear(shape, Float, 4, Big),
        7 => Encoding::linear(shape, Float, 8, Big),
        27 => Encoding::companded(shape, id::CODEC_ID_PCM_ALAW),
        _ => Err(Error::Unsupported(format!("AU encoding {code}"))),
    }?;
    Ok(Layout {
        shape,
        encoding,
        declared_bytes: size,
        chunk_endian: None,
    })
}
