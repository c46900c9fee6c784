//! Cuts a stream into overlapping frames, after lowering its sample rate if it may.

use fearless_simd::{Level, dispatch};
use ndarray::Array2;

use crate::halfband::{BLOCK, Halfband};

/// Frame `i` is centred on input sample `i * hop`, with silence beyond both ends.
#[derive(Debug, Clone)]
pub(crate) struct Framer {
    simd_level: Level,
    halvings: Vec<Halfband>,
    /// In input samples. All else counts samples after the halvings.
    hop: f64,
    len: usize,
    halved: Vec<f32>,
    history: Vec<f32>,
    /// How many samples have been dropped from the front of `history`.
    forgotten: u64,
    received: u64,
    next_frame: u64,
}

impl Framer {
    /// Frames of `len` samples, of which `before_centre` precede the centre.
    pub fn new(halvings: Vec<Halfband>, hop: f64, len: usize, before_centre: usize) -> Self {
        Self {
            simd_level: Level::new(),
            halvings,
            hop,
            len,
            halved: Vec::new(),
            history: vec![0.0; before_centre],
            forgotten: 0,
            received: 0,
            next_frame: 0,
        }
    }

    pub fn push(&mut self, samples: &[f32], on_frame: &mut dyn FnMut(&[f32])) {
        for block in samples.chunks(BLOCK) {
            self.received += block.len() as u64;
            self.advance(block, on_frame);
        }
    }

    pub fn finish(&mut self, on_frame: &mut dyn FnMut(&[f32])) {
        while self.next_frame < frame_count(self.received, self.hop) {
            self.advance(&[0.0; BLOCK], on_frame);
        }
    }

    fn advance(&mut self, input: &[f32], on_frame: &mut dyn FnMut(&[f32])) {
        let mut block = input;
        for halving in &mut self.halvings {
            dispatch!(self.simd_level, simd => halving.accept(simd, block));
            dispatch!(self.simd_level, simd => halving.drain_into(simd, &mut self.halved));
            block = &self.halved;
        }
        self.history.extend_from_slice(block);

        let frames = frame_count(self.received, self.hop);
        while let Some(frame) = self
            .history
            .get(self.next_start()..self.next_start() + self.len)
            && self.next_frame < frames
        {
            on_frame(frame);
            self.next_frame += 1;
        }
        let stale = self.next_start().min(self.history.len());
        self.history.drain(..stale);
        self.forgotten += stale as u64;
    }

    /// Centres fall on the nearest sample, so any hop works and frames never drift.
    fn next_start(&self) -> usize {
        let hop = self.hop / f64::from(1 << self.halvings.len());
        ((self.next_frame as f64 * hop + 0.5) as u64 - self.forgotten) as usize
    }
}

pub(crate) fn frame_count(samples: u64, hop: f64) -> u64 {
    // The margin keeps a hop such as 0.2 s, which binary cannot hold, from losing the last frame.
    1 + (samples as f64 / hop + 1e-9) as u64
}

/// Gathers the frames that `run` gives for a clip of `samples` into shape `(frames, bins)`.
pub(crate) fn collect_frames(
    samples: usize,
    hop: f64,
    bins: usize,
    run: impl FnOnce(&mut dyn FnMut(&[f32])),
) -> Array2<f32> {
    let frames = frame_count(samples as u64, hop) as usize;
    let mut values = Vec::with_capacity(frames * bins);
    run(&mut |frame| values.extend_from_slice(frame));
    Array2::from_shape_vec((frames, bins), values)
        .expect("a stream gives the frames that it counts")
}
