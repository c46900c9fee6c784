//! One octave of a running transform: its recent samples, and where each frame falls in them.

use std::{ops::Range, sync::Arc};

use fearless_simd::Simd;

use super::kernel::{Kernel, Scratch};
use crate::math::LANES;

#[derive(Clone)]
pub(super) struct Octave {
    /// How many times the input is halved before it reaches this octave.
    pub level: usize,
    pub bins: Range<usize>,
    kernel: Arc<Kernel>,
    /// In samples of this level.
    hop: f64,
    subframes: usize,
    gains: Vec<f32>,
    history: Vec<f32>,
    /// The time of `history[0]`, in samples of this level.
    history_start: i64,
    sums: Vec<[f32; LANES]>,
}

impl Octave {
    /// `gains` turn amplitudes into the scaling asked for, and `hop` is in input samples.
    pub fn new(
        level: usize,
        bins: Range<usize>,
        kernel: Arc<Kernel>,
        hop: f64,
        subframes: usize,
        gains: impl Iterator<Item = f64>,
    ) -> Self {
        let mut octave = Self {
            level,
            bins,
            hop: hop / f64::from(1 << level),
            subframes,
            gains: gains.map(|gain| (gain / subframes as f64) as f32).collect(),
            history: Vec::new(),
            history_start: 0,
            sums: vec![[0.0; LANES]; 2 * kernel.band_count()],
            kernel,
        };
        // Before the signal there is silence.
        octave.history_start = octave.window_start(0, 0);
        octave.history.resize(-octave.history_start as usize, 0.0);
        octave
    }

    /// How many samples of this level a frame needs past its centre.
    pub fn lookahead(&self) -> usize {
        (self.window_start(0, self.subframes - 1) + self.kernel.frame_len() as i64 + 2) as usize
    }

    /// Makes room for a pair of frames and this many input samples after them.
    pub fn reserve(&mut self, samples: usize, scratch: &mut Scratch) {
        let pair = 2 * self.hop.ceil() as usize + self.kernel.frame_len();
        self.history.reserve(pair + (samples >> self.level));
        self.kernel.reserve(scratch);
    }

    pub fn accept(&mut self, samples: &[f32]) {
        self.history.extend_from_slice(samples);
    }

    /// Writes this octave's bins of the frames `first` and `first + 1`.
    #[inline(always)]
    pub fn analyse_pair<S: Simd>(
        &mut self,
        simd: S,
        first: u64,
        frames: &mut [Vec<f32>; 2],
        scratch: &mut Scratch,
    ) {
        self.sums.fill([0.0; LANES]);
        for subframe in 0..self.subframes {
            let [a, b] = [first, first + 1].map(|frame| {
                let start = (self.window_start(frame, subframe) - self.history_start) as usize;
                start..start + self.kernel.frame_len()
            });
            self.kernel.accumulate_pair(
                simd,
                [&self.history[a], &self.history[b]],
                &mut self.sums,
                scratch,
            );
        }
        for (frame, sums) in frames
            .iter_mut()
            .zip(self.sums.chunks_exact(self.kernel.band_count()))
        {
            for ((slot, sum), gain) in frame[self.bins.clone()]
                .iter_mut()
                .zip(sums.as_flattened())
                .zip(&self.gains)
            {
                *slot = sum * gain;
            }
        }
    }

    /// Drops the samples that neither `frame` nor any later one needs.
    pub fn forget_before(&mut self, frame: u64) {
        let stale =
            ((self.window_start(frame, 0) - self.history_start) as usize).min(self.history.len());
        self.history.drain(..stale);
        self.history_start += stale as i64;
    }

    /// Centres fall on the nearest sample of this level, so any hop works and frames never drift.
    #[inline(always)]
    fn window_start(&self, frame: u64, subframe: usize) -> i64 {
        let offset = (subframe as f64 + 0.5) / self.subframes as f64 - 0.5;
        ((frame as f64 + offset) * self.hop + 0.5).floor() as i64
            - (self.kernel.frame_len() / 2) as i64
    }
}
