use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, aview1};

use crate::math::ln;

/// The typical magnitude of frames of shape `(frames, bins)`: the square of the mean of the square roots.
/// A loud bass or a click sways it less than it would a plain mean. It is 0 for silence.
pub fn typical_magnitude(frames: ArrayView2<f32>) -> f32 {
    frames.sqrt().mean().unwrap_or(0.0).powi(2)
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

fn compress(mut frames: ArrayViewMut2<f32>, compression: f32, typical: f32) {
    let gain = compression / typical.max(1e-20);
    let compress = |magnitude: &mut f32| *magnitude = ln(1.0 + gain * *magnitude);
    match frames.as_slice_memory_order_mut() {
        Some(all) => dispatch!(Level::new(), _ => all.iter_mut().for_each(compress)),
        None => frames.iter_mut().for_each(compress),
    }
}

/// Subtracts from each bin the mean of the bins up to `reach` away, and clips at zero. What remains are
/// the peaks of notes, without the slopes of timbre, equalisation and drums.
pub fn keep_peaks(frames: &mut Array2<f32>, reach: usize) {
    let bins = frames.ncols();
    let reach = reach.min(bins);
    let counts: Vec<f32> = (0..bins)
        .map(|bin| ((bin + reach + 1).min(bins) - bin.saturating_sub(reach)) as f32)
        .collect();
    // Running totals, which stay level beyond both ends so that every bin is treated alike.
    let (mut totals, mut means) = (vec![0.0; bins + 2 * reach + 1], vec![0.0; bins]);
    for mut frame in frames.rows_mut() {
        let mut total = 0.0;
        for (slot, value) in totals[reach + 1..].iter_mut().zip(&frame) {
            total += value;
            *slot = total;
        }
        totals[reach + 1 + bins..].fill(total);
        for (((mean, end), first), count) in means
            .iter_mut()
            .zip(&totals[2 * reach + 1..])
            .zip(&totals)
            .zip(&counts)
        {
            *mean = (end - first) / count;
        }
        frame.zip_mut_with(&aview1(&means), |value, mean| {
            *value = (*value - mean).max(0.0)
        });
    }
}
