use ndarray::{Array2, ArrayView2};

use crate::PitchAxis;

/// Folds constant-Q or HPCP frames of shape `(frames, bins)` into pitch classes of shape `(frames, 12)`, C first.
///
/// Each class sums, over the octaves, the frame interpolated at that note's pitch in music that lies
/// `tuning_cents` from A = 440 Hz. What falls between the notes is left out.
pub fn chroma(frames: ArrayView2<f32>, axis: PitchAxis, tuning_cents: f32) -> Array2<f32> {
    let mut classes = Array2::zeros((frames.nrows(), 12));
    for (bin, values) in frames.columns().into_iter().enumerate() {
        for (class, weight) in classes_of(bin, axis, tuning_cents) {
            classes.column_mut(class).scaled_add(weight, &values);
        }
    }
    classes
}

/// The [`chroma`] of the bins of one frame, without allocating.
pub fn frame_chroma(
    frame: impl IntoIterator<Item = f32>,
    axis: PitchAxis,
    tuning_cents: f32,
) -> [f32; 12] {
    let mut classes = [0.0; 12];
    for (bin, value) in frame
        .into_iter()
        .enumerate()
        .filter(|&(_, value)| value != 0.0)
    {
        for (class, weight) in classes_of(bin, axis, tuning_cents) {
            classes[class] += weight * value;
        }
    }
    classes
}

/// The pitch classes that a bin counts towards, and how much.
fn classes_of(
    bin: usize,
    axis: PitchAxis,
    tuning_cents: f32,
) -> impl Iterator<Item = (usize, f32)> {
    let bins_per_semitone = axis.bins_per_octave() as f64 / 12.0;
    let pitch = axis.pitch(bin) - f64::from(tuning_cents) / 100.0;
    [pitch.floor(), pitch.floor() + 1.0]
        .into_iter()
        .filter_map(move |note| {
            let weight = 1.0 - (pitch - note).abs() * bins_per_semitone.max(1.0);
            (weight > 0.0).then_some((note.rem_euclid(12.0) as usize % 12, weight as f32))
        })
}
