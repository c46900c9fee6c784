//! What the signal processing gives for a fixed piece of music.
//!
//! The piece and the settings must stay as they are: with others, no entry of the first release is used.

use std::f64::consts::TAU;

use ndarray::ArrayView2;
use tonica_dsp::{
    BeatTracker, CqtParams, Error, HpcpParams, StftParams, Transform, TransformStream,
    estimate_tuning, pitch_shift,
};

/// Two rates, which take different paths through the decimation filters.
const LOW_RATE: u32 = 8_000;
const HIGH_RATE: u32 = 44_100;
const SECONDS: f64 = 1.5;
/// A tempo takes longer to show than a pitch.
const BEAT_SECONDS: f64 = 8.0;
const NOTE_SECONDS: f64 = 0.45;
/// The lowest partial of each note in turn. They are a little flat.
const NOTES_HZ: [f64; 4] = [32.4, 43.2, 48.5, 36.4];
/// The partials, as multiples of the lowest. They reach into every octave that the models hear.
const PARTIALS: [f64; 8] = [1.0, 2.0, 5.0, 8.0, 12.0, 20.0, 48.0, 72.0];

pub(super) fn cqt() -> Result<Vec<f32>, Error> {
    // Between them, these use both scalings, and frames with and without subframes.
    let mut values = at_both_rates(CqtParams::default_model().into())?;
    values.extend(at_both_rates(CqtParams::paper().into())?);
    Ok(values)
}

pub(super) fn stft() -> Result<Vec<f32>, Error> {
    frames(
        StftParams::slides().into(),
        &piece(SECONDS, LOW_RATE),
        LOW_RATE,
    )
}

pub(super) fn hpcp() -> Result<Vec<f32>, Error> {
    let mut values = at_both_rates(HpcpParams::builder().build()?.into())?;
    let with_harmonics = HpcpParams::builder().harmonics(4).build()?;
    values.extend(frames(
        with_harmonics.into(),
        &piece(SECONDS, LOW_RATE),
        LOW_RATE,
    )?);
    Ok(values)
}

/// The frames of one shifted note. Across several notes, the shifter magnifies differences in rounding.
pub(super) fn shifted() -> Result<Vec<f32>, Error> {
    let shifted = pitch_shift(&piece(NOTE_SECONDS, LOW_RATE), LOW_RATE, -3.0)?;
    frames(CqtParams::default_model().into(), &shifted, LOW_RATE)
}

pub(super) fn beats() -> Result<Vec<f32>, Error> {
    let mut tracker = BeatTracker::new();
    tracker.push(&piece(BEAT_SECONDS, LOW_RATE), LOW_RATE)?;
    let times = tracker.finish().times;
    Ok(times.into_iter().map(|time| time as f32).collect())
}

fn at_both_rates(transform: Transform) -> Result<Vec<f32>, Error> {
    let mut values = frames(transform, &piece(SECONDS, LOW_RATE), LOW_RATE)?;
    values.extend(frames(transform, &piece(SECONDS, HIGH_RATE), HIGH_RATE)?);
    Ok(values)
}

/// What an entry holds: the magnitudes, here compressed so that quiet bins count too, and then the tuning.
fn frames(transform: Transform, samples: &[f32], sample_rate: u32) -> Result<Vec<f32>, Error> {
    let mut magnitudes = Vec::new();
    let mut keep = |_, frame: &[f32]| magnitudes.extend_from_slice(frame);
    let mut stream = TransformStream::new(transform);
    stream.push(samples, sample_rate, &mut keep)?;
    stream.finish(keep);

    let bins = transform.bins(sample_rate);
    let frames = ArrayView2::from_shape((magnitudes.len() / bins, bins), &magnitudes)
        .expect("frames are whole");
    let cents = transform
        .axis()
        .and_then(|axis| estimate_tuning(frames, axis));
    let compressed = magnitudes
        .iter()
        .map(|magnitude| (100.0 * magnitude).ln_1p());
    Ok(compressed.chain(cents.map(|cents| cents / 10.0)).collect())
}

/// Plucked notes, whose attacks put some sound into every bin.
fn piece(seconds: f64, sample_rate: u32) -> Vec<f32> {
    let sample = |index: u32| {
        let time = f64::from(index) / f64::from(sample_rate);
        let note_hz = NOTES_HZ[(time / NOTE_SECONDS) as usize % NOTES_HZ.len()];
        let age = time % NOTE_SECONDS;
        let partials = PARTIALS
            .iter()
            .map(|multiple| (TAU * multiple * note_hz * age).sin());
        (0.1 * (-6.0 * age).exp() * partials.sum::<f64>()) as f32
    };
    let length = (seconds * f64::from(sample_rate)) as u32;
    (0..length).map(sample).collect()
}
