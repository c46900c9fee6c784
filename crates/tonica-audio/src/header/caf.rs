use symphonia::core::codecs::audio::well_known as id;

use super::layout::{Encoding, Layout};
use crate::Error;
use crate::codec::Endian::{Big, Little};
use crate::codec::SampleKind::{Float, Signed};
use crate::input::Input;
use crate::shape::AudioShape;

/// The file header and the header of the `desc` chunk, which always comes first.
const DESCRIPTION_OFFSET: usize = 20;
const DESCRIPTION_BYTES: usize = 32;

/// Reads a Core Audio header. `None`, with nothing consumed, means a codec that needs the packet table.
pub(crate) fn caf(input: &mut Input) -> Result<Option<Layout>, Error> {
    let header = input.peek(DESCRIPTION_OFFSET + DESCRIPTION_BYTES)?;
    let description = header
        .get(DESCRIPTION_OFFSET..)
        .and_then(<[u8]>::first_chunk::<DESCRIPTION_BYTES>);
    let description = description.ok_or(Error::CUT_HEADER)?;
    let [flags, packet_bytes, _packet_frames, channels] =
        std::array::from_fn(|word| Big.read(&description[12 + 4 * word..][..4]) as usize);
    let shape = AudioShape::new(
        f64::from_bits(Big.read(&description[..8])).round() as u32,
        channels,
    )?;
    let encoding = match &description[8..12] {
        b"lpcm" => {
            let kind = if flags & 1 == 0 { Signed } else { Float };
            Encoding::linear(
                shape,
                kind,
                packet_bytes / channels,
                if flags & 2 == 0 { Big } else { Little },
            )
        }
        b"alaw" => Encoding::companded(shape, id::CODEC_ID_PCM_ALAW),
        b"ulaw" => Encoding::companded(shape, id::CODEC_ID_PCM_MULAW),
        b"ima4" => Encoding::apple_adpcm(shape),
        _ => return Ok(None),
    }?;
    input.skip(8)?;
    loop {
        let (id, size) = (input.array::<4>()?, Big.read(&input.array::<8>()?));
        if &id == b"data" {
            // The body starts with an edit count. A size of -1 means that it runs to the end of the file.
            input.skip(4)?;
            let declared_bytes = if size == u64::MAX {
                size
            } else {
                size.saturating_sub(4)
            };
            return Ok(Some(Layout {
                shape,
                encoding,
                declared_bytes,
                chunk_endian: None,
            }));
        }
        input.skip(size)?;
    }
}
