//! Hands a decoder's samples, with their rate, to whoever listens.

use std::{
    mem,
    sync::mpsc::{self, SendError, SyncSender},
    thread,
};

use tonica_audio::Decoder;

use crate::error::Error;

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
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, move || send_parcels(decoder, &sender))
            .map_err(tonica_audio::Error::from)?;
        // Returning drops the receiver, which stops the other thread.
        for parcel in parcels {
            let Parcel {
                samples,
                sample_rate,
            } = parcel?;
            listen(&samples, sample_rate)?;
        }
        Ok(())
    })
}

#[derive(Default)]
struct Parcel {
    samples: Vec<f32>,
    sample_rate: u32,
}

type Delivery = Result<Parcel, tonica_audio::Error>;

/// Decodes until the audio ends, an error has been sent, or nobody receives any more.
fn send_parcels(
    decoder: &mut Decoder,
    sender: &SyncSender<Delivery>,
) -> Result<(), SendError<Delivery>> {
    let mut parcel = Parcel::default();
    loop {
        let chunk = match decoder.next_chunk() {
            Ok(Some(chunk)) => chunk,
            Ok(None) if parcel.samples.is_empty() => return Ok(()),
            Ok(None) => return sender.send(Ok(parcel)),
            Err(error) => return sender.send(Err(error)),
        };
        let fits = chunk.sample_rate == parcel.sample_rate
            && parcel.samples.len() + chunk.samples.len() <= PARCEL;
        if !fits {
            let next = Parcel {
                samples: Vec::with_capacity(PARCEL),
                sample_rate: chunk.sample_rate,
            };
            let full = mem::replace(&mut parcel, next);
            if !full.samples.is_empty() {
                sender.send(Ok(full))?;
            }
        }
        parcel.samples.extend_from_slice(chunk.samples);
    }
}
