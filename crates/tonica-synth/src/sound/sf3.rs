//! SF3 is SF2 with each sample stored as an Ogg Vorbis file. rustysynth reads only SF2.

use std::io::Cursor;

use lewton::{VorbisError, inside_ogg::OggStreamReader};

use super::sf2::{HEADER, POSITIONS, find, word};

/// The offset of a sample header's type, and the flag in it for a compressed sample.
const TYPE: usize = 44;
const VORBIS: u8 = 0x10;
/// The zero frames that must follow each sample.
const GAP: usize = 46;

fn decode(ogg: &[u8], pcm: &mut Vec<u8>) -> Result<(), VorbisError> {
    let mut reader = OggStreamReader::new(Cursor::new(ogg))?;
    while let Some(channels) = reader.read_dec_packet()? {
        pcm.extend(
            channels
                .iter()
                .take(1)
                .flatten()
                .flat_map(|sample| sample.to_le_bytes()),
        );
    }
    Ok(())
}

/// An SF3 file as an SF2 file. An SF2 file is returned as it is.
pub(super) fn decompressed(mut bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    let whole = find(&bytes, &(0..bytes.len()), "sfbk")?;
    let (sound, tables) = (find(&bytes, &whole, "sdta")?, find(&bytes, &whole, "pdta")?);
    let (stored, headers) = (
        find(&bytes, &sound, "smpl")?,
        find(&bytes, &tables, "shdr")?,
    );
    if !bytes[headers.clone()]
        .chunks_exact(HEADER)
        .any(|header| header[TYPE] & VORBIS != 0)
    {
        return Ok(bytes);
    }

    let mut out = bytes[..stored.start].to_vec();
    // The last header only ends the list.
    for number in 0..headers.len() / HEADER - 1 {
        let at = headers.start + number * HEADER;
        let [start, end, loop_start, loop_end] =
            [0, 4, 8, 12].map(|field| word(&bytes, at + POSITIONS + field).unwrap_or(0));
        let compressed = bytes[at + TYPE] & VORBIS != 0;
        // A compressed sample is placed in bytes and looped from its own start; a plain one, in frames of the chunk.
        let (width, origin) = if compressed { (1, 0) } else { (2, start) };
        let sample = bytes[stored.clone()].get(start * width..end * width);
        let sample = sample.ok_or_else(|| format!("sample {number} lies outside the file"))?;
        let first = (out.len() - stored.start) / 2;
        if compressed {
            decode(sample, &mut out).map_err(|error| format!("sample {number}: {error}"))?;
        } else {
            out.extend(sample);
        }
        let last = (out.len() - stored.start) / 2;
        out.extend([0; 2 * GAP]);
        if out.len() > i32::MAX as usize {
            return Err("its samples decode to more than 2 GiB".into());
        }
        let [loop_start, loop_end] =
            [loop_start, loop_end].map(|frame| (first + frame.saturating_sub(origin)).min(last));
        let positions =
            [first, last, loop_start, loop_end].map(|frame| (frame as u32).to_le_bytes());
        bytes[at + POSITIONS..][..16].copy_from_slice(positions.as_flattened());
        bytes[at + TYPE] &= !VORBIS;
    }

    let sound_end = out.len();
    out.extend(&bytes[tables.start - 12..tables.end]);
    for (at, end) in [
        (stored.start - 4, sound_end),
        (sound.start - 8, sound_end),
        (whole.start - 8, out.len()),
    ] {
        out[at..at + 4].copy_from_slice(&((end - at - 4) as u32).to_le_bytes());
    }
    Ok(out)
}
