use std::f64::consts::TAU;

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

/// Estimates how far music lies from A = 440 Hz, from the peaks of its constant-Q or HPCP frames.
///
/// Each peak is located between the bins by a parabola and votes with its sharpness, so that drums count
/// for little. The estimate is the circular mean of the votes. It needs 24 or more bins per octave.
#[derive(Debug, Clone)]
pub struct TuningEstimator {
    circular: bool,
    first_bin: usize,
    /// The pitch of each bin from `first_bin` on, in histogram slots.
    slots: Vec<f32>,
    slots_per_bin: f32,
    /// Votes by position within the semitone.
    histogram: [f64; SLOTS],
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
            histogram: [0.0; SLOTS],
        }
    }

    /// Counts the peaks of magnitudes of shape `(frames, bins)`.
    pub fn add(&mut self, frames: ArrayView2<f32>) {
        let mut peak_bins = vec![0; self.slots.len()];
        let mut unrolled = Vec::new();
        for frame in frames.as_standard_layout().rows() {
            let heard = match frame.as_slice() {
                Some(bins @ ([first @ last] | [first, .., last])) if self.circular => {
                    unrolled.clear();
                    unrolled.extend([last].into_iter().chain(bins).chain([first]));
                    &unrolled
                }
                Some(bins) => bins
                    .get(self.first_bin.saturating_sub(1)..)
                    .unwrap_or_default(),
                None => continue,
            };
            for &index in local_maxima(heard, f32::NEG_INFINITY, &mut peak_bins) {
                let Parabola {
                    offset, sharpness, ..
                } = Parabola::through(&heard[index..]);
                let slot = (self.slots[index] + offset * self.slots_per_bin) as usize;
                self.histogram[slot % SLOTS] += f64::from(sharpness);
            }
        }
    }

    /// Adds the votes of `other`, after multiplying this one's by `keep`. Below 1, the past fades.
    pub fn blend(&mut self, keep: f64, other: &Self) {
        for (own, added) in self.histogram.iter_mut().zip(&other.histogram) {
            *own = *own * keep + added;
        }
    }

    /// The deviation in cents, from -50 to 50, or `None` if there were no peaks.
    pub fn cents(&self) -> Option<f32> {
        let (mut sin, mut cos) = (0.0, 0.0);
        for (slot, votes) in self.histogram.iter().enumerate() {
            let angle = TAU * slot as f64 / SLOTS as f64;
            sin += votes * angle.sin();
            cos += votes * (angle.cos() + STANDARD_PITCH_VOTES);
        }
        sin.hypot(cos)
            .is_normal()
            .then(|| (100.0 * sin.atan2(cos) / TAU) as f32)
    }
}

/// The tuning in cents of frames of shape `(frames, bins)`. See [`TuningEstimator`].
pub fn estimate_tuning(frames: ArrayView2<f32>, axis: PitchAxis) -> Option<f32> {
    let mut estimator = TuningEstimator::new(axis);
    estimator.add(frames);
    estimator.cents()
}
