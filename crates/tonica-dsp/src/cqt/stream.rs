use std::fmt;

use fearless_simd::{Level, Simd, dispatch};

use super::{kernel::Scratch, octave::Octave};
use crate::{
    framer::frame_count,
    halfband::{BLOCK, Halfband},
};

/// A constant-Q transform in progress, from [`Cqt::stream`](super::Cqt::stream).
///
/// It allocates nothing as it runs, and the frames are the same to the bit however the input is cut into chunks.
#[derive(Clone)]
pub struct CqtStream {
    simd_level: Level,
    /// In input samples.
    hop: f64,
    /// How many input samples a frame needs past its centre.
    lookahead: u64,
    halvings: Vec<Halfband>,
    octaves: Vec<Octave>,
    received: u64,
    /// Samples received since the halvings last ran.
    unfiltered: usize,
    next_frame: u64,
    halved: Vec<f32>,
    frames: [Vec<f32>; 2],
    scratch: Scratch,
}

impl CqtStream {
    pub(super) fn new(
        bins: usize,
        hop: f64,
        halvings: Vec<Halfband>,
        octaves: Vec<Octave>,
    ) -> Self {
        let lookahead_of = |octave: &Octave| {
            let above = halvings[..octave.level].iter().rev();
            above.fold(octave.lookahead(), |needed, halving| {
                2 * needed + halving.lookahead()
            }) as u64
        };
        Self {
            simd_level: Level::new(),
            hop,
            lookahead: octaves.iter().map(lookahead_of).max().unwrap_or(0),
            halvings,
            octaves,
            received: 0,
            unfiltered: 0,
            next_frame: 0,
            halved: Vec::new(),
            frames: [vec![0.0; bins], vec![0.0; bins]],
            scratch: Scratch::default(),
        }
    }

    /// Gives every buffer the most room that it will need.
    pub(super) fn reserved(mut self) -> Self {
        // The halvings run once a block has gathered, and another whole block can be what completes it.
        let unfiltered = 2 * BLOCK;
        for (level, halving) in self.halvings.iter_mut().enumerate() {
            halving.reserve(unfiltered >> level);
        }
        for octave in &mut self.octaves {
            octave.reserve(unfiltered + self.lookahead as usize, &mut self.scratch);
        }
        self.halved.reserve(unfiltered);
        self
    }

    /// A frame is given out at most this many samples after the sample that it is centred on.
    pub fn latency(&self) -> u64 {
        self.lookahead + self.hop.ceil() as u64 + 1
    }

    /// Takes more samples, and calls `on_frame` with the bins of each frame that they complete.
    pub fn push(&mut self, samples: &[f32], mut on_frame: impl FnMut(&[f32])) {
        self.advance(samples, &mut on_frame);
    }

    /// Ends the input, and calls `on_frame` with the remaining frames.
    pub fn finish(mut self, mut on_frame: impl FnMut(&[f32])) {
        let mut remaining = frame_count(self.received, self.hop) - self.next_frame;
        while remaining > 0 {
            let missing = (self.next_pair_needs() - self.received) as usize;
            self.advance(&[0.0; BLOCK][..missing.min(BLOCK)], &mut |frame| {
                if remaining > 0 {
                    on_frame(frame);
                    remaining -= 1;
                }
            });
        }
    }

    /// Frames are computed two at a time, and always in the same pairs.
    fn next_pair_needs(&self) -> u64 {
        ((self.next_frame + 1) as f64 * self.hop).ceil() as u64 + self.lookahead
    }

    // Not generic over the callback, so the SIMD code is compiled once, with this crate's optimisation.
    fn advance(&mut self, samples: &[f32], on_frame: &mut dyn FnMut(&[f32])) {
        for block in samples.chunks(BLOCK) {
            dispatch!(self.simd_level, simd => self.advance_block(simd, block, on_frame));
        }
    }

    #[inline(always)]
    fn advance_block<S: Simd>(&mut self, simd: S, block: &[f32], on_frame: &mut dyn FnMut(&[f32])) {
        distribute(simd, block, 0, &mut self.halvings, &mut self.octaves);
        self.received += block.len() as u64;
        self.unfiltered += block.len();
        if self.unfiltered < BLOCK && self.received < self.next_pair_needs() {
            return;
        }

        self.unfiltered = 0;
        for level in 0..self.halvings.len() {
            self.halvings[level].drain_into(simd, &mut self.halved);
            distribute(
                simd,
                &self.halved,
                level + 1,
                &mut self.halvings,
                &mut self.octaves,
            );
        }
        while self.received >= self.next_pair_needs() {
            for octave in &mut self.octaves {
                octave.analyse_pair(simd, self.next_frame, &mut self.frames, &mut self.scratch);
            }
            self.frames.iter().for_each(|frame| on_frame(frame));
            self.next_frame += 2;
        }
        for octave in &mut self.octaves {
            octave.forget_before(self.next_frame);
        }
    }
}

/// Hands the new samples of one level to its octaves and to the halving below it.
#[inline(always)]
fn distribute<S: Simd>(
    simd: S,
    samples: &[f32],
    level: usize,
    halvings: &mut [Halfband],
    octaves: &mut [Octave],
) {
    for octave in octaves.iter_mut().filter(|octave| octave.level == level) {
        octave.accept(samples);
    }
    if let Some(halving) = halvings.get_mut(level) {
        halving.accept(simd, samples);
    }
}

impl fmt::Debug for CqtStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CqtStream")
            .field("received", &self.received)
            .finish_non_exhaustive()
    }
}
