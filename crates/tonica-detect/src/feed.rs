//! Hands a decoder's samples, with their rate, to a consumer.

use std::{
    mem,
    sync::mpsc::{self, SendError, SyncSender},
    thread,
};

use tonica_audio::Decoder;

use crate::error::Error;

/// Enough samples for waking the other thread to cost next to nothing.
const BLOCK_SAMPLES: usize = 1 << 16;
const BLOCKS_AHEAD: usize = 16;

pub(crate) fn in_turn(
    decoder: &mut Decoder,
    mut consume: impl FnMut(&[f32], u32) -> Result<(), Error>,
) -> Result<(), Error> {
    while let Some(chunk) = decoder.next_chunk()? {
        consume(chunk.samples, chunk.sample_rate)?;
    }
    Ok(())
}

/// Decodes on a second thread.
pub(crate) fn ahead(
    decoder: &mut Decoder,
    mut consume: impl FnMut(&[f32], u32) -> Result<(), Error>,
) -> Result<(), Error> {
    let (sender, blocks) = mpsc::sync_channel(BLOCKS_AHEAD);
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, move || send_blocks(decoder, &sender))
            .map_err(tonica_audio::Error::from)?;
        // Returning drops the receiver, which stops the other thread.
        for block in blocks {
            let Block {
                samples,
                sample_rate,
            } = block?;
            consume(&samples, sample_rate)?;
        }
        Ok(())
    })
}

#[derive(Default)]
struct Block {
    samples: Vec<f32>,
    sample_rate: u32,
}

type Decoded = Result<Block, tonica_audio::Error>;

/// Decodes until the audio ends, an error has been sent, or nobody receives any more.
fn send_blocks(
    decoder: &mut Decoder,
    sender: &SyncSender<Decoded>,
) -> Result<(), SendError<Decoded>> {
    let mut block = Block::default();
    loop {
        let chunk = match decoder.next_chunk() {
            Ok(Some(chunk)) => chunk,
            Ok(None) if block.samples.is_empty() => return Ok(()),
            Ok(None) => return sender.send(Ok(block)),
            Err(error) => return sender.send(Err(error)),
        };
        let fits = chunk.sample_rate == block.sample_rate
            && block.samples.len() + chunk.samples.len() <= BLOCK_SAMPLES;
        if !fits {
            let next = Block {
                samples: Vec::with_capacity(BLOCK_SAMPLES),
                sample_rate: chunk.sample_rate,
            };
            let full = mem::replace(&mut block, next);
            if !full.samples.is_empty() {
                sender.send(Ok(full))?;
            }
        }
        block.samples.extend_from_slice(chunk.samples);
    }
}
