//! Tests stretches of sound for notes, in the same way for every model.

use tonica_dsp::{PeakKeeper, TuningEstimator, TuningVotes, log_compress_frame, mean_root};

use crate::{
    frames::{FrameInfo, Frames},
    profile::{PEAK_COMPRESSION, Profile, Tonality, peak_reach},
    verdict::TONAL,
};

/// Frames are brought to one level this many at a time: three seconds.
const BLOCK_FRAMES: usize = 15;
/// A stretch is tested whenever its length has doubled, so music passes early and costs next to nothing.
/// After this many blocks, a new one begins.
const STRETCH_BLOCKS: usize = 8;
/// The model is the judge of music, so the test stops only what is plainly noise.
const LEAST_CHANCE: f32 = 0.05;

/// What a stretch seems to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sound {
    Noise,
    /// One sample of noise, played again and again.
    Loop,
    Notes,
}

/// Takes frames of the profile model's transform. It allocates nothing once it is made.
#[derive(Debug)]
pub(super) struct NoteTest {
    least_chance: f32,
    gap: f32,
    best: Sound,
    block: Frames,
    /// What is known of the stretch, before `block`.
    blocks: usize,
    tonality: Tonality,
    tuning: TuningVotes,
    estimator: TuningEstimator,
    peak_keeper: PeakKeeper,
    peaks: Vec<f32>,
}

impl NoteTest {
    /// A strict test passes only what is likelier tonal than not. Frames whose amplitude is less than `gap`
    /// times that of the loudest in their block are left out.
    pub fn new(is_strict: bool, gap: f32) -> Self {
        let axis = Profile::axis();
        Self {
            least_chance: if is_strict { TONAL } else { LEAST_CHANCE },
            gap,
            best: Sound::Noise,
            block: Frames::with_capacity(axis.bins(), BLOCK_FRAMES),
            blocks: 0,
            tonality: Tonality::new(axis),
            tuning: TuningVotes::default(),
            estimator: TuningEstimator::new(axis),
            peak_keeper: PeakKeeper::new(axis.bins(), peak_reach(axis)),
            peaks: vec![0.0; axis.bins()],
        }
    }

    /// The most that any stretch has held.
    pub fn best(&self) -> Sound {
        self.best
    }

    pub fn push(&mut self, info: FrameInfo, bins: &[f32]) {
        if self.best == Sound::Notes {
            return;
        }
        self.block.push(info, bins);
        if self.block.len() < BLOCK_FRAMES {
            return;
        }
        self.add_block();
        if self.blocks.is_power_of_two() {
            self.test();
        }
        if self.blocks == STRETCH_BLOCKS {
            self.blocks = 0;
            self.tonality.clear();
            self.tuning = TuningVotes::default();
        }
    }

    /// Tests the last stretch, however short it is.
    pub fn finish(&mut self) {
        if self.block.len() > 0 {
            self.add_block();
        }
        if self.blocks > 0 {
            self.test();
        }
    }

    fn add_block(&mut self) {
        let loudest = self
            .block
            .iter()
            .map(|(info, _)| info.peak)
            .fold(0.0, f32::max);
        let sounding = self
            .block
            .iter()
            .filter(|(info, _)| info.peak >= self.gap * loudest);
        let roots: f32 = sounding.clone().map(|(_, bins)| mean_root(bins)).sum();
        let typical = (roots / sounding.clone().count() as f32).powi(2);
        for (_, bins) in sounding {
            self.tuning.add(&self.estimator.votes_of(bins), 1.0);
            self.peaks.copy_from_slice(bins);
            log_compress_frame(&mut self.peaks, PEAK_COMPRESSION, typical);
            self.peak_keeper.apply(&mut self.peaks);
            self.tonality.add(&self.peaks);
        }
        self.block.clear();
        self.blocks += 1;
    }

    fn test(&mut self) {
        let chance = self.tonality.chance(self.tuning.cents().unwrap_or(0.0));
        let sound = if chance < self.least_chance {
            Sound::Noise
        } else if self.tonality.is_looped_noise() {
            Sound::Loop
        } else {
            Sound::Notes
        };
        self.best = self.best.max(sound);
    }
}
