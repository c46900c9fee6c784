//! Hands a decoder's samples, with their rate, to whoever listens.

use std::{mem, sync::mpsc, thread};

use tonica_audio::Decoder;

use crate::Error;

/// Enough samples for waking the other thread to cost next to nothing.
const PARCEL: usize = 1 << 16;
const PARCELS_AHEAD: usize = 16;

pub(crate) fn in_turn(
    decoder: &mut Decoder,
    mut listen: impl FnMut(&[f32], u32) -> Result<(), Error>,
) -> Result<(), Error> {
    while let Some(chunk) = decoder.next_chunk()? {
        listen(chunk.samples, chunk.sample_rate)?;
    }
    Ok(())
}

/// Decodes on a second thread.
pub(crate) fn ahead(
    decoder: &mut Decoder,
    mut listen: impl FnMut(&[f32], u32) -> Result<(), Error>,
) -> Result<(), Error> {
    let (sender, parcels) = mpsc::sync_channel(PARCELS_AHEAD);
    let decode = move || {
        let (mut samples, mut rate) = (Vec::new(), 0);
        loop {
            let chunk = match decoder.next_chunk() {
                Ok(chunk) => chunk,
                Err(error) => return sender.send(Err(error)),
            };
            if !samples.is_empty()
                && chunk.is_none_or(|it| {
                    it.sample_rate != rate || samples.len() + it.samples.len() > PARCEL
                })
            {
                sender.send(Ok((
                    mem::replace(&mut samples, Vec::with_capacity(PARCEL)),
                    rate,
                )))?;
            }
            let Some(chunk) = chunk else { return Ok(()) };
            samples.extend_from_slice(chunk.samples);
            rate = chunk.sample_rate;
        }
    };
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, decode)
            .map_err(tonica_audio::Error::from)?;
        parcels
            .into_iter()
            .try_for_each(|parcel| parcel.map(|(samples, rate)| listen(&samples, rate))?)
    })
}
