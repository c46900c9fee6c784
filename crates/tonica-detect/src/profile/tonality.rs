//! Whether there is a key to find. Noise has a flat chroma. Drums can have peaks, but not in octaves.

use ndarray::{ArrayView2, Axis};
use tonica_dsp::PitchAxis;

use super::Registers;

/// The spread of the treble chroma that noise reaches by chance in a single frame. It falls with the square
/// root of the number of frames.
const CHANCE_SPREAD: f32 = 0.7;
/// The spread that a drum kit leaves, however long it plays.
const DRUM_SPREAD: f32 = 0.08;
/// The share of the spread that counts when no peak has an octave, as with pure tones.
const WITHOUT_OCTAVES: f32 = 0.3;
/// Real music has an octave correlation of about 0.3, at which the spread counts in full.
const PER_OCTAVE_CORRELATION: f32 = 2.5;

/// The chance that peaks of shape `(frames, bins)`, whose mean chroma is `chroma`, are tonal music.
pub(super) fn chance(peaks: ArrayView2<f32>, axis: PitchAxis, chroma: &Registers) -> f32 {
    let trust = WITHOUT_OCTAVES + PER_OCTAVE_CORRELATION * octave_correlation(peaks, axis).max(0.0);
    let flat = DRUM_SPREAD + CHANCE_SPREAD / (peaks.nrows() as f32).sqrt();
    let odds = (trust * chroma.treble_spread() / flat).powi(4);
    odds / (1.0 + odds)
}

/// How far peaks recur an octave higher in the same frame, above the two octaves of the bass.
fn octave_correlation(peaks: ArrayView2<f32>, axis: PitchAxis) -> f32 {
    let octave = axis.bins_per_octave();
    let treble = peaks.slice_axis(Axis(1), (2 * octave..).into());
    let centred = &treble - treble.sum_axis(Axis(1)).insert_axis(Axis(1)) / treble.ncols() as f32;
    let lower = centred.slice_axis(Axis(1), (..centred.ncols() - octave).into());
    let upper = centred.slice_axis(Axis(1), (octave..).into());
    (&lower * &upper).sum() / centred.pow2().sum().max(f32::MIN_POSITIVE)
}
