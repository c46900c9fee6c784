//! Whether there is a key to find. Noise has a flat chroma. Drums can have peaks, but not in octaves.

use ndarray::{Array2, ArrayView2, Axis};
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
/// These bounds miss about one loop of noise in ten, and suspect one real clip in 250.
const LOOP_MOST_HEIGHT: f32 = 0.22;
const LOOP_LEAST_PERSISTENCE: f32 = 0.33;
const LOOP_MOST_OCTAVE_CORRELATION: f32 = 0.15;

/// The chance that peaks of shape `(frames, bins)`, whose mean chroma is `chroma`, are tonal music.
pub(super) fn chance(peaks: ArrayView2<f32>, axis: PitchAxis, chroma: &Registers) -> f32 {
    let trust = WITHOUT_OCTAVES + PER_OCTAVE_CORRELATION * octave_correlation(peaks, axis).max(0.0);
    let flat = DRUM_SPREAD + CHANCE_SPREAD / (peaks.nrows() as f32).sqrt();
    let odds = (trust * chroma.treble_spread() / flat).powi(4);
    odds / (1.0 + odds)
}

/// A drum machine repeats one sample of noise, whose chance peaks never average out. Unlike notes, they are
/// low, keep to their bins and have no octaves.
pub(super) fn is_looped_noise(peaks: ArrayView2<f32>, axis: PitchAxis) -> bool {
    let (treble, centred) = treble(peaks, axis);
    let persistence =
        centred.sum_axis(Axis(0)).pow2().sum() / peaks.nrows() as f32 / centred.pow2().sum();
    treble
        .pow2()
        .mean()
        .is_some_and(|mean| mean.sqrt() < LOOP_MOST_HEIGHT)
        && persistence > LOOP_LEAST_PERSISTENCE
        && octave_correlation(peaks, axis) < LOOP_MOST_OCTAVE_CORRELATION
}

/// The peaks above the two octaves of the bass, and the same less the mean of each frame.
fn treble(mut peaks: ArrayView2<'_, f32>, axis: PitchAxis) -> (ArrayView2<'_, f32>, Array2<f32>) {
    peaks.slice_axis_inplace(Axis(1), (2 * axis.bins_per_octave()..).into());
    (
        peaks,
        &peaks - peaks.sum_axis(Axis(1)).insert_axis(Axis(1)) / peaks.ncols() as f32,
    )
}

/// How far the treble's peaks recur an octave higher in the same frame.
fn octave_correlation(peaks: ArrayView2<f32>, axis: PitchAxis) -> f32 {
    let (octave, (_, centred)) = (axis.bins_per_octave(), treble(peaks, axis));
    let lower = centred.slice_axis(Axis(1), (..centred.ncols() - octave).into());
    let upper = centred.slice_axis(Axis(1), (octave..).into());
    (&lower * &upper).sum() / centred.pow2().sum().max(f32::MIN_POSITIVE)
}
