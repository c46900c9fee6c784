use std::f64::consts::TAU;

use ndarray::ArrayView2;

use crate::CqtParams;

/// Below this, windows are longer than notes, and kick drums put peaks anywhere.
const LOWEST_PITCH: f64 = 45.0;
const SLOTS: usize = 128;
/// Most music is at A = 440 Hz, so this share of the votes is added there. It decides only where the peaks
/// have no clear tuning, as in drums and rap, and moves a clear one by less than a cent.
const STANDARD_PITCH_VOTES: f64 = 0.03;

/// Estimates how far music lies from A = 440 Hz, from the peaks of its constant-Q frames.
///
/// Each peak is located between the bins by a parabola and votes with its sharpness, so that drums count
/// for little. The estimate is the circular mean of the votes. It needs 24 or more bins per octave.
#[derive(Debug, Clone)]
pub struct TuningEstimator {
    first_bin: usize,
    /// The pitch of each bin from `first_bin` on, in histogram slots.
    slots: Vec<f32>,
    slots_per_bin: f32,
    /// Votes by position within the semitone.
    histogram: [f64; SLOTS],
}

impl TuningEstimator {
    /// An estimator for frames of the given transform.
    pub fn new(params: &CqtParams) -> Self {
        let first_bin = (1..params.bins()).find(|&bin| params.pitch(bin) >= LOWEST_PITCH).unwrap_or(1);
        Self {
            first_bin,
            slots: (first_bin..params.bins())
                .map(|bin| (params.pitch(bin) * SLOTS as f64 + 0.5) as f32)
                .collect(),
            slots_per_bin: 12.0 * SLOTS as f32 / params.bins_per_octave() as f32,
            histogram: [0.0; SLOTS],
        }
    }

    /// Counts the peaks of magnitudes of shape `(frames, bins)`.
    pub fn add(&mut self, frames: ArrayView2<f32>) {
        let mut peak_bins = vec![0; self.slots.len()];
        for frame in frames.as_standard_layout().rows() {
            let Some(heard) = frame.as_slice().and_then(|bins| bins.get(self.first_bin - 1..)) else {
                continue;
            };
            // Peaks are too irregular to branch on, so every bin is written and only peaks are kept.
            let mut peaks = 0;
            for (index, around) in heard.windows(3).take(peak_bins.len()).enumerate() {
                peak_bins[peaks] = index;
                peaks += usize::from((around[1] > around[0]) & (around[1] >= around[2]));
            }
            for &index in &peak_bins[..peaks] {
                let [below, peak, above] = [heard[index], heard[index + 1], heard[index + 2]];
                let sharpness = (peak - below) + (peak - above);
                let offset = 0.5 * (above - below) / sharpness;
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
        sin.hypot(cos).is_normal().then(|| (100.0 * sin.atan2(cos) / TAU) as f32)
    }
}

/// The tuning in cents of constant-Q magnitudes of shape `(frames, bins)`. See [`TuningEstimator`].
pub fn estimate_tuning(frames: ArrayView2<f32>, params: &CqtParams) -> Option<f32> {
    let mut estimator = TuningEstimator::new(params);
    estimator.add(frames);
    estimator.cents()
}
