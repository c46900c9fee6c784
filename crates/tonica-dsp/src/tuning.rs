use std::{f64::consts::TAU, sync::LazyLock};

use ndarray::ArrayView2;

use crate::{
    PitchAxis,
    peaks::{Parabola, local_maxima},
};

/// Below this, windows are longer than notes, and kick drums put peaks anywhere.
const LOWEST_PITCH: f64 = 45.0;
const SLOTS: usize = 128;
/// Most music is at A = 440 Hz, so this share of the votes is added there. It decides only where the peaks
/// have no clear tuning, as in drums and rap, and moves a clear one by less than a cent.
const STANDARD_PITCH_VOTES: f64 = 0.03;

/// The sine and cosine of each slot, as an angle round the semitone.
static DIRECTIONS: LazyLock<[(f64, f64); SLOTS]> =
    LazyLock::new(|| std::array::from_fn(|slot| (TAU * slot as f64 / SLOTS as f64).sin_cos()));

/// Votes for a tuning, as a sum of arrows on the circle of one semitone.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct TuningVotes {
    sin: f64,
    cos: f64,
    total: f64,
}

impl TuningVotes {
    /// Adds other votes, times `weight`.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.sin += weight * other.sin;
        self.cos += weight * other.cos;
        self.total += weight * other.total;
    }

    /// The same votes, times `weight`.
    #[must_use]
    pub fn scaled(&self, weight: f64) -> Self {
        let mut scaled = Self::default();
        scaled.add(self, weight);
        scaled
    }

    /// The same votes with a total of 1, so that the level of the sound does not count.
    #[must_use]
    pub fn normalised(&self) -> Self {
        if self.total.is_normal() {
            self.scaled(self.total.recip())
        } else {
            Self::default()
        }
    }

    /// The deviation in cents, from -50 to 50, or `None` if there are no votes.
    pub fn cents(&self) -> Option<f32> {
        let cos = self.cos + STANDARD_PITCH_VOTES * self.total;
        let turns = self.sin.atan2(cos) / TAU;
        self.sin
            .hypot(cos)
            .is_normal()
            .then_some((100.0 * turns) as f32)
    }
}

/// Estimates how far music lies from A = 440 Hz, from the peaks of its constant-Q or HPCP frames.
///
/// Each peak is located between the bins by a parabola and votes with its sharpness, so that drums count
/// for little. The estimate is the circular mean of the votes. It needs 24 or more bins per octave.
#[derive(Debug, Clone)]
pub struct TuningEstimator {
    circular: bool,
    first_bin: usize,
    /// The pitch of each bin from `first_bin` on, in 128ths of a semitone.
    slots: Vec<f32>,
    slots_per_bin: f32,
    votes: TuningVotes,
    /// Working memory: the peaks of a frame, and a circular frame with its ends repeated.
    peak_bins: Vec<usize>,
    unrolled: Vec<f32>,
}

impl TuningEstimator {
    /// An estimator for frames whose bins lie on `axis`.
    pub fn new(axis: PitchAxis) -> Self {
        let high_enough = (1..axis.bins()).find(|&bin| axis.pitch(bin) >= LOWEST_PITCH);
        let first_bin = if axis.circular() {
            0
        } else {
            high_enough.unwrap_or(1)
        };
        Self {
            circular: axis.circular(),
            first_bin,
            slots: (first_bin..axis.bins())
                .map(|bin| (axis.pitch(bin) * SLOTS as f64 + 0.5) as f32)
                .collect(),
            slots_per_bin: 12.0 * SLOTS as f32 / axis.bins_per_octave() as f32,
            votes: TuningVotes::default(),
            peak_bins: vec![0; axis.bins().saturating_sub(first_bin)],
            unrolled: vec![0.0; axis.bins() + 2],
        }
    }

    /// Counts the peaks of magnitudes of shape `(frames, bins)`.
    pub fn add(&mut self, frames: ArrayView2<f32>) {
        for frame in frames.as_standard_layout().rows() {
            let votes = self.votes_of(frame.as_slice().unwrap_or_default());
            self.votes.add(&votes, 1.0);
        }
    }

    /// The votes of one frame, which are not counted here. It allocates nothing.
    pub fn votes_of(&mut self, frame: &[f32]) -> TuningVotes {
        let searched = match frame {
            [first @ last] | [first, .., last] if self.circular => {
                self.unrolled.clear();
                self.unrolled
                    .extend([last].into_iter().chain(frame).chain([first]));
                &self.unrolled
            }
            _ => frame
                .get(self.first_bin.saturating_sub(1)..)
                .unwrap_or_default(),
        };
        let directions = &*DIRECTIONS;
        let mut votes = TuningVotes::default();
        for &index in local_maxima(searched, f32::NEG_INFINITY, &mut self.peak_bins) {
            let peak = Parabola::through(&searched[index..]);
            let slot = (self.slots[index] + peak.offset * self.slots_per_bin) as usize;
            let (sin, cos) = directions[slot % SLOTS];
            votes.add(
                &TuningVotes {
                    sin,
                    cos,
                    total: 1.0,
                },
                f64::from(peak.sharpness),
            );
        }
        votes
    }

    /// Adds the votes of `other`, after multiplying this one's by `keep`. Below 1, the past fades.
    pub fn blend(&mut self, keep: f64, other: &Self) {
        self.votes = self.votes.scaled(keep);
        self.votes.add(&other.votes, 1.0);
    }

    /// The deviation in cents, from -50 to 50, or `None` if there were no peaks.
    pub fn cents(&self) -> Option<f32> {
        self.votes.cents()
    }
}

/// The tuning in cents of frames of shape `(frames, bins)`. See [`TuningEstimator`].
pub fn estimate_tuning(frames: ArrayView2<f32>, axis: PitchAxis) -> Option<f32> {
    let mut estimator = TuningEstimator::new(axis);
    estimator.add(frames);
    estimator.cents()
}
