//! The frames that have been heard and not yet let go.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};

/// A frame whose strongest bin is below this holds nothing but rounding errors.
const SILENCE: f32 = 1e-10;
/// A frame this far (-60 dB) below the loudest of its window is a gap in the music.
const GAP: f32 = 1e-3;
const REST_SECONDS: f64 = 2.0;

/// Silent frames are never kept.
#[derive(Debug)]
pub(crate) struct Frames {
    bins: usize,
    /// As in an HPCP. Other transforms give amplitudes.
    are_energies: bool,
    values: Vec<f32>,
    peaks: Vec<f32>,
    times: Vec<f64>,
}

/// Frames for a model to score, without gaps.
#[derive(Debug)]
pub(crate) struct Window {
    /// Of shape `(frames, bins)`.
    pub values: Array2<f32>,
    /// The centre of each frame, in seconds.
    pub times: Vec<f64>,
    /// The amplitude of each frame's strongest bin.
    pub peaks: Vec<f32>,
}

impl Window {
    /// The greatest amplitude around a time. Rests and decays belong to the music that they are in.
    pub fn level_at(&self, seconds: f64) -> f32 {
        let [first, end] = [-REST_SECONDS, REST_SECONDS]
            .map(|reach| self.times.partition_point(|&time| time < seconds + reach));
        self.peaks[first..end].iter().copied().fold(0.0, f32::max)
    }
}

impl Frames {
    pub fn new(bins: usize, are_energies: bool) -> Self {
        Self {
            bins,
            are_energies,
            values: Vec::new(),
            peaks: Vec::new(),
            times: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn push(&mut self, time: f64, frame: &[f32]) {
        // Magnitudes are never negative, so their bits sort as they do, and integers vectorise.
        let peak = f32::from_bits(frame.iter().map(|value| value.to_bits()).max().unwrap_or(0));
        if peak > SILENCE && peak.is_finite() {
            self.values.extend_from_slice(frame);
            self.peaks.push(peak);
            self.times.push(time);
        }
    }

    /// The number of frames before a time.
    pub fn count_before(&self, seconds: f64) -> usize {
        self.times.partition_point(|&time| time < seconds)
    }

    /// `None` for no frames.
    pub fn window(&self, frames: Range<usize>) -> Option<Window> {
        let loudest = self.peaks[frames.clone()]
            .iter()
            .copied()
            .reduce(f32::max)?;
        let sounding: Vec<usize> = frames
            .filter(|&frame| self.peaks[frame] >= GAP * loudest)
            .collect();
        let all = ArrayView2::from_shape((self.len(), self.bins), &self.values)
            .expect("a time for each frame");
        let times = sounding.iter().map(|&frame| self.times[frame]).collect();
        let amplitude = |peak: f32| if self.are_energies { peak.sqrt() } else { peak };
        let peaks = sounding
            .iter()
            .map(|&frame| amplitude(self.peaks[frame]))
            .collect();
        Some(Window {
            values: all.select(Axis(0), &sounding),
            times,
            peaks,
        })
    }

    pub fn forget(&mut self, count: usize) {
        self.values.drain(..count * self.bins);
        self.peaks.drain(..count);
        self.times.drain(..count);
    }
}
