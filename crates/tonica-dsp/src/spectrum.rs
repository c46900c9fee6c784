use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

use crate::math::{LANES, ln};

/// The typical magnitude of frames of shape `(frames, bins)`: the square of the mean of the square roots.
/// A loud bass or a click sways it less than it would a plain mean. It is 0 for silence.
pub fn typical_magnitude(frames: ArrayView2<f32>) -> f32 {
    frames.sqrt().mean().unwrap_or(0.0).powi(2)
}

/// The mean of the square roots of one frame. The [`typical_magnitude`] of some frames is the square of the
/// mean of theirs.
pub fn mean_root(frame: &[f32]) -> f32 {
    // Separate sums vectorise, which a single one may not.
    let mut sums = [0.0; LANES];
    let (vectors, rest) = frame.as_chunks::<LANES>();
    for vector in vectors {
        for (sum, magnitude) in sums.iter_mut().zip(vector) {
            *sum += magnitude.sqrt();
        }
    }
    let rest: f32 = rest.iter().map(|magnitude| magnitude.sqrt()).sum();
    (sums.iter().sum::<f32>() + rest) / frame.len().max(1) as f32
}

/// Replaces each magnitude `x` with `ln(1 + compression * x / typical)`, which is the same at any level.
/// See [`typical_magnitude`].
pub fn log_compress(frames: &mut Array2<f32>, compression: f32) {
    let typical = typical_magnitude(frames.view());
    compress(frames.view_mut(), compression, typical);
}

/// As [`log_compress`], with the typical magnitude for each frame taken from the frames up to `reach` away.
pub fn log_compress_locally(frames: &mut Array2<f32>, compression: f32, reach: usize) {
    let roots = frames.sqrt().sum_axis(Axis(1)) / frames.ncols() as f32;
    for (index, frame) in frames.axis_chunks_iter_mut(Axis(0), 1).enumerate() {
        let around = index.saturating_sub(reach)..roots.len().min(index + reach + 1);
        let root = roots
            .slice_axis(Axis(0), around.into())
            .mean()
            .unwrap_or(0.0);
        compress(frame, compression, root.powi(2));
    }
}

/// As [`log_compress`], for one frame and a given typical magnitude.
pub fn log_compress_frame(frame: &mut [f32], compression: f32, typical: f32) {
    let gain = compression / typical.max(1e-20);
    let compress = |magnitude: &mut f32| *magnitude = ln(1.0 + gain * *magnitude);
    dispatch!(Level::new(), _ => frame.iter_mut().for_each(compress));
}

fn compress(mut frames: ArrayViewMut2<f32>, compression: f32, typical: f32) {
    match frames.as_slice_memory_order_mut() {
        Some(all) => log_compress_frame(all, compression, typical),
        None => frames.map_inplace(|magnitude| {
            log_compress_frame(std::slice::from_mut(magnitude), compression, typical);
        }),
    }
}

/// Subtracts from each bin the mean of the bins up to `reach` away, and clips at zero. What remains are
/// the peaks of notes, without the slopes of timbre, equalisation and drums.
pub fn keep_peaks(frames: &mut Array2<f32>, reach: usize) {
    if !frames.is_standard_layout() {
        *frames = frames.as_standard_layout().into_owned();
    }
    let mut keeper = PeakKeeper::new(frames.ncols(), reach);
    for mut frame in frames.rows_mut() {
        keeper.apply(frame.as_slice_mut().unwrap_or_default());
    }
}

/// [`keep_peaks`] for one frame at a time, without allocating.
#[derive(Debug, Clone)]
pub struct PeakKeeper {
    reach: usize,
    /// How many bins lie within the reach of each.
    counts: Vec<f32>,
    /// Running totals, which stay level beyond both ends so that every bin is treated alike.
    totals: Vec<f32>,
}

impl PeakKeeper {
    /// For frames of this many bins.
    pub fn new(bins: usize, reach: usize) -> Self {
        let reach = reach.min(bins);
        let count = |bin: usize| (bin + reach + 1).min(bins) - bin.saturating_sub(reach);
        Self {
            reach,
            counts: (0..bins).map(|bin| count(bin) as f32).collect(),
            totals: vec![0.0; bins + 2 * reach + 1],
        }
    }

    /// Leaves the peaks of a frame.
    pub fn apply(&mut self, frame: &mut [f32]) {
        let (within, beyond) = self.totals[self.reach + 1..].split_at_mut(self.counts.len());
        let mut total = 0.0;
        for (slot, value) in within.iter_mut().zip(&*frame) {
            total += value;
            *slot = total;
        }
        beyond.fill(total);

        let ends = &self.totals[2 * self.reach + 1..];
        let sums = ends
            .iter()
            .zip(&self.totals)
            .map(|(end, start)| end - start);
        for ((value, sum), count) in frame.iter_mut().zip(sums).zip(&self.counts) {
            *value = (*value - sum / count).max(0.0);
        }
    }
}
