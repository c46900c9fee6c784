use ndarray::{Array2, ArrayView2};

/// The typical magnitude of frames of shape `(frames, bins)`: the square of the mean of the square roots.
/// A loud bass or a click sways it less than it would a plain mean. It is 0 for silence.
pub fn typical_magnitude(frames: ArrayView2<f32>) -> f32 {
    frames.sqrt().mean().unwrap_or(0.0).powi(2)
}

/// Replaces each magnitude `x` with `ln(1 + compression * x / typical)`, which is the same at any level.
/// See [`typical_magnitude`].
pub fn log_compress(frames: &mut Array2<f32>, compression: f32) {
    let gain = compression / typical_magnitude(frames.view()).max(1e-20);
    frames.mapv_inplace(|magnitude| (1.0 + gain * magnitude).ln());
}

/// Subtracts from each bin the mean of the bins up to `reach` away, and clips at zero. What remains are
/// the peaks of notes, without the slopes of timbre, equalisation and drums.
pub fn keep_peaks(frames: &mut Array2<f32>, reach: usize) {
    let bins = frames.ncols();
    let mut totals = vec![0.0; bins + 1];
    for mut frame in frames.rows_mut() {
        let mut total = 0.0;
        for (slot, value) in totals[1..].iter_mut().zip(&frame) {
            total += value;
            *slot = total;
        }
        for (bin, value) in frame.iter_mut().enumerate() {
            let (first, end) = (bin.saturating_sub(reach), bin.saturating_add(reach).min(bins - 1) + 1);
            *value = (*value - (totals[end] - totals[first]) / (end - first) as f32).max(0.0);
        }
    }
}
