use ndarray::{Array2, ArrayView2};

use crate::PitchAxis;

/// Folds constant-Q or HPCP frames of shape `(frames, bins)` into pitch classes of shape `(frames, 12)`, C first.
///
/// Each class sums, over the octaves, the frame interpolated at that note's pitch in music that lies
/// `tuning_cents` from A = 440 Hz. What falls between the notes is left out.
pub fn chroma(frames: ArrayView2<f32>, axis: PitchAxis, tuning_cents: f32) -> Array2<f32> {
    let bins_per_semitone = axis.bins_per_octave() as f64 / 12.0;
    let mut classes = Array2::zeros((frames.nrows(), 12));
    for (bin, values) in frames.columns().into_iter().enumerate() {
        let pitch = axis.pitch(bin) - f64::from(tuning_cents) / 100.0;
        for note in [pitch.floor(), pitch.floor() + 1.0] {
            let weight = 1.0 - (pitch - note).abs() * bins_per_semitone.max(1.0);
            if weight > 0.0 {
                classes
                    .column_mut(note.rem_euclid(12.0) as usize % 12)
                    .scaled_add(weight as f32, &values);
            }
        }
    }
    classes
}
