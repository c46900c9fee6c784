//! What rooms, loudspeakers and other sounds do to magnitudes of shape `(frames, bins)`.
//!
//! Unrelated sounds add in power, so all of this can be done after the transform, and drawn afresh for every
//! example at little cost.

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use tonica_dsp::{PitchAxis, typical_magnitude};

pub(crate) fn amplitude(db: f32) -> f32 {
    10_f32.powf(db / 20.0)
}

/// The factor that puts `sound` at `db` above `reference`.
pub(crate) fn gain_to(sound: ArrayView2<f32>, db: f32, reference: ArrayView2<f32>) -> f32 {
    let level = typical_magnitude(sound);
    if level > 1e-12 {
        amplitude(db) * typical_magnitude(reference) / level
    } else {
        0.0
    }
}

/// Plays `other`, times `gain`, together with `sound`.
pub(crate) fn add_sound(mut sound: ArrayViewMut2<f32>, other: ArrayView2<f32>, gain: f32) {
    sound.zip_mut_with(&other, |own, other| {
        *own = (own.powi(2) + (gain * other).powi(2)).sqrt()
    });
}

/// A random room. Its echoes die away, and they strengthen some frequencies and cancel others.
pub(crate) fn reverberate(sound: &mut Array2<f32>, hop_seconds: f32, rng: &mut ChaCha8Rng) {
    let decay_seconds = rng.random_range(0.3..2.5);
    let power_kept = amplitude(-120.0 * hop_seconds / decay_seconds);
    let wet: f32 = rng.random_range(0.3..1.0);
    // The power of a sum of many echoes is exponentially distributed, and a bin averages a few of them.
    let mut echoes = || -(1.0 - rng.random::<f32>()).ln();
    let fine: Vec<f32> = (0..sound.ncols() + 2).map(|_| echoes()).collect();
    let response: Vec<f32> = fine
        .windows(3)
        .map(|three| wet * (three[0] + 2.0 * three[1] + three[2]) / 4.0)
        .collect();

    let mut ringing = vec![0.0_f32; sound.ncols()];
    for mut frame in sound.rows_mut() {
        for ((magnitude, ringing), response) in frame.iter_mut().zip(&mut ringing).zip(&response) {
            let power = magnitude.powi(2);
            *ringing = power_kept * *ringing + (1.0 - power_kept) * power;
            *magnitude = ((1.0 - wet) * power + response * *ringing).sqrt();
        }
    }
}

/// A small loudspeaker or a telephone, which has no bass.
pub(crate) fn cut_bass(sound: &mut Array2<f32>, axis: PitchAxis, rng: &mut ChaCha8Rng) {
    // From 100 Hz, as a bookshelf loudspeaker, to 1,200 Hz, as a phone.
    let corner = rng.random_range(43.0..86.0);
    slope(sound, axis, rng, |pitch| corner - pitch);
}

/// Leaves the bass line, as a wall does.
pub(crate) fn keep_bass(sound: &mut Array2<f32>, axis: PitchAxis, rng: &mut ChaCha8Rng) {
    // From 80 to 300 Hz.
    let corner = rng.random_range(40.0..62.0);
    slope(sound, axis, rng, |pitch| pitch - corner);
}

/// Leaves something like an unaccompanied voice, with the melody and timbre of the real one.
pub(crate) fn keep_lead(sound: &mut Array2<f32>, axis: PitchAxis, rng: &mut ChaCha8Rng) {
    // From 150 to 400 Hz.
    let corner = rng.random_range(50.0..67.0);
    slope(sound, axis, rng, |pitch| corner - pitch);
    let expansion = rng.random_range(1..=2);
    for mut frame in sound.rows_mut() {
        let strongest = frame.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        frame.mapv_inplace(|magnitude| magnitude * (magnitude / strongest).powi(expansion));
    }
}

/// A filter that turns each pitch down by the semitones that it lies `beyond` the corner.
fn slope(
    sound: &mut Array2<f32>,
    axis: PitchAxis,
    rng: &mut ChaCha8Rng,
    beyond: impl Fn(f32) -> f32,
) {
    let db_per_semitone = rng.random_range(1.0..4.0);
    let gain =
        |bin| amplitude(-(db_per_semitone * beyond(axis.pitch(bin) as f32)).clamp(0.0, 90.0));
    *sound *= &Array1::from_shape_fn(sound.ncols(), gain);
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn sounds_add_in_power_at_the_level_asked_for() {
        let mut sound = array![[3.0, 3.0]];
        let other = array![[1.0, 1.0]];
        let gain = gain_to(other.view(), 20.0 * (4.0_f32 / 3.0).log10(), sound.view());
        add_sound(sound.view_mut(), other.view(), gain);
        assert!((sound[[0, 0]] - 5.0).abs() < 1e-4);
    }
}
