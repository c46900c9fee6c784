//! Cuts a stream of frames into the windows that models score, so that memory stays bounded.

use ndarray::{Array2, ArrayView2, Axis};

const WINDOW_SECONDS: f64 = 24.0;
/// A frame whose strongest bin is below this holds nothing but rounding errors.
const SILENCE: f32 = 1e-10;
/// A frame this far (-60 dB) below the loudest of its window is a gap in the music.
const GAP: f32 = 1e-3;

#[derive(Debug)]
pub(crate) struct Windows {
    bins: usize,
    frames_per_window: usize,
    values: Vec<f32>,
    peaks: Vec<f32>,
}

impl Windows {
    pub fn new(bins: usize, hop_seconds: f64) -> Self {
        let frames_per_window = (WINDOW_SECONDS / hop_seconds).round() as usize;
        Self { bins, frames_per_window, values: Vec::new(), peaks: Vec::new() }
    }

    pub fn push(&mut self, frame: &[f32]) {
        // Magnitudes are never negative, so their bits sort as they do, and integers vectorise.
        let peak = f32::from_bits(frame.iter().map(|value| value.to_bits()).max().unwrap_or(0));
        if peak > SILENCE && peak.is_finite() {
            self.values.extend_from_slice(frame);
            self.peaks.push(peak);
        }
    }

    /// The next window, once half of another follows it: the last one is then never a scrap.
    pub fn next_full(&mut self) -> Option<Array2<f32>> {
        (2 * self.peaks.len() > 3 * self.frames_per_window).then(|| self.take(self.frames_per_window))
    }

    /// Whatever is left at the end of the audio.
    pub fn rest(&mut self) -> Option<Array2<f32>> {
        (!self.peaks.is_empty()).then(|| self.take(self.peaks.len()))
    }

    fn take(&mut self, count: usize) -> Array2<f32> {
        let loudest = self.peaks[..count].iter().copied().fold(0.0, f32::max);
        let sounding: Vec<usize> = (0..count).filter(|&frame| self.peaks[frame] >= GAP * loudest).collect();
        let frames =
            ArrayView2::from_shape((count, self.bins), &self.values).expect("one peak for each frame");
        let window = frames.select(Axis(0), &sounding);
        self.values.drain(..count * self.bins);
        self.peaks.drain(..count);
        window
    }
}
