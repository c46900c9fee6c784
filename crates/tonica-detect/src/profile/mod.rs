//! The `profile` model: the correlation of a piece's chroma with a template of each key.

mod fit;
mod registers;
mod tonality;

use ndarray::{Array2, ArrayView2};
use tonica_dsp::{CqtParams, PitchAxis, Transform, keep_peaks, log_compress};
use tonica_key::{Key, Mode, PitchClass};

pub(crate) use self::tonality::Tonality;
pub use self::{fit::ProfileFitter, registers::Registers};
use crate::model::{KeyModel, ModelError, Scores};

/// Turns correlations into log-probabilities. With it, mean confidence equals accuracy on rendered music.
const SHARPNESS: f32 = 15.0;
/// The `c` of the `ln(1 + c x)` whose peaks are taken.
pub(crate) const PEAK_COMPRESSION: f32 = 1.0;
const CHORD_FRAMES: usize = 10;
const LEAST_SHARE_OF_CHORD: f32 = 0.35;

/// How much each pitch class sounds in a major and in a minor key, from the tonic upwards.
///
/// The default is the mean chroma of rendered music, which [`ProfileFitter`] computes. `docs/models.md` in the
/// repository has the commands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Profile {
    /// The weights in a major key.
    pub major: Registers,
    /// The weights in a minor key.
    pub minor: Registers,
}

impl Profile {
    /// The probe-tone ratings of Krumhansl and Kessler (1982), as in the Krumhansl-Schmuckler algorithm.
    pub const KRUMHANSL: Self = Self {
        major: Registers::alike([
            6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88,
        ]),
        minor: Registers::alike([
            6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17,
        ]),
    };

    /// The default.
    pub(crate) const FITTED: Self = Self {
        major: Registers {
            bass: [
                0.206, -0.037, 0.000, -0.069, -0.008, 0.034, -0.052, 0.082, -0.058, -0.011, -0.063,
                -0.023,
            ],
            treble: [
                0.467, -0.303, 0.123, -0.298, 0.274, -0.035, -0.246, 0.461, -0.283, 0.066, -0.286,
                0.060,
            ],
        },
        minor: Registers {
            bass: [
                0.316, 0.003, -0.058, -0.027, -0.080, -0.002, -0.076, 0.025, 0.012, -0.083, -0.011,
                -0.021,
            ],
            treble: [
                0.503, -0.292, 0.055, 0.164, -0.192, 0.013, -0.278, 0.510, -0.118, -0.229, 0.102,
                -0.237,
            ],
        },
    };

    /// The pitches of the bins that it takes.
    pub(crate) fn axis() -> PitchAxis {
        CqtParams::default_model().axis()
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::FITTED
    }
}

impl KeyModel for Profile {
    fn transform(&self) -> Transform {
        CqtParams::default_model().into()
    }

    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, ModelError> {
        let peaks = peaks(frames, Self::axis());
        let chromas = Registers::heard_in(peaks.view(), Self::axis(), tuning_cents);
        let whole = Registers::mean(&chromas);
        // With every frame scaled by the spread of the whole, the mean of their products is its correlation.
        // The floor keeps one chord among drums from counting as if it filled the window.
        let chords = chromas
            .chunks_exact(CHORD_FRAMES)
            .map(|chord| Registers::mean(chord).spread());
        let floor = LEAST_SHARE_OF_CHORD * chords.fold(0.0, f32::max);
        let scale = SHARPNESS / whole.spread().max(floor).max(f32::MIN_POSITIVE);
        let templates = Key::ALL.map(|key| {
            let template = if key.mode == Mode::Major {
                self.major
            } else {
                self.minor
            };
            template
                .standardised()
                .above(PitchClass::new(-(key.tonic.index() as i32)))
        });
        let steps = chromas
            .iter()
            .map(|chroma| templates.map(|template| scale * chroma.dot(&template)));
        let tonal = Tonality::of(&peaks, Self::axis()).chance(tuning_cents);
        Ok(Scores::new(steps.collect()).with_tonal(vec![tonal]))
    }
}

/// The chance that frames of shape `(frames, bins)` are tonal music.
pub(crate) fn tonal_chance(frames: ArrayView2<f32>, axis: PitchAxis, tuning_cents: f32) -> f32 {
    // The test needs octaves to compare.
    if axis.bins() < 4 * axis.bins_per_octave() {
        return 1.0;
    }
    Tonality::of(&peaks(frames, axis), axis).chance(tuning_cents)
}

/// A peak stands out against the half octave around it.
pub(crate) fn peak_reach(axis: PitchAxis) -> usize {
    axis.bins_per_octave() / 4
}

/// What stands out of the log spectrum.
fn peaks(frames: ArrayView2<f32>, axis: PitchAxis) -> Array2<f32> {
    let mut peaks = frames.to_owned();
    log_compress(&mut peaks, PEAK_COMPRESSION);
    keep_peaks(&mut peaks, peak_reach(axis));
    peaks
}
