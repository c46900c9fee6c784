//! The `profile` model: the correlation of a piece's chroma with a template of each key.

mod fit;
mod registers;
mod tonality;

use ndarray::{Array2, ArrayView2};
use tonica_dsp::{CqtParams, PitchAxis, Transform, keep_peaks, log_compress};
use tonica_key::{Key, Mode, PitchClass};

pub use self::{fit::ProfileFitter, registers::Registers};
use crate::{
    Error,
    scorer::{Scorer, Scores},
};

/// Turns correlations into log-probabilities. With it, mean confidence equals accuracy on rendered music.
const SHARPNESS: f32 = 15.0;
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
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            major: Registers {
                bass: [
                    0.206, -0.037, 0.000, -0.069, -0.008, 0.034, -0.052, 0.082, -0.058, -0.011,
                    -0.063, -0.023,
                ],
                treble: [
                    0.467, -0.303, 0.123, -0.298, 0.274, -0.035, -0.246, 0.461, -0.283, 0.066,
                    -0.286, 0.060,
                ],
            },
            minor: Registers {
                bass: [
                    0.316, 0.003, -0.058, -0.027, -0.080, -0.002, -0.076, 0.025, 0.012, -0.083,
                    -0.011, -0.021,
                ],
                treble: [
                    0.503, -0.292, 0.055, 0.164, -0.192, 0.013, -0.278, 0.510, -0.118, -0.229,
                    0.102, -0.237,
                ],
            },
        }
    }
}

impl Scorer for Profile {
    fn transform(&self) -> Transform {
        CqtParams::default_model().into()
    }

    fn axis(&self) -> PitchAxis {
        CqtParams::default_model().axis()
    }

    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error> {
        let peaks = peaks(frames, self.axis());
        let chromas = Registers::heard_in(peaks.view(), self.axis(), tuning_cents);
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
        Ok(Scores {
            steps: steps.collect(),
            tonal: tonality::chance(peaks.view(), self.axis(), &whole),
        })
    }
}

/// The chance that frames of shape `(frames, bins)` are tonal music.
pub(crate) fn tonal_chance(frames: ArrayView2<f32>, axis: PitchAxis, tuning_cents: f32) -> f32 {
    // The test needs octaves to compare.
    if axis.bins() < 4 * axis.bins_per_octave() {
        return 1.0;
    }
    let peaks = peaks(frames, axis);
    tonality::chance(
        peaks.view(),
        axis,
        &Registers::mean(&Registers::heard_in(peaks.view(), axis, tuning_cents)),
    )
}

/// Whether frames of the profile's own transform are one sample of noise, played again and again.
pub(crate) fn is_looped_noise(frames: ArrayView2<f32>, axis: PitchAxis) -> bool {
    tonality::is_looped_noise(peaks(frames, axis).view(), axis)
}

/// What stands out of the log spectrum, against the half octave around it.
fn peaks(frames: ArrayView2<f32>, axis: PitchAxis) -> Array2<f32> {
    let mut peaks = frames.to_owned();
    log_compress(&mut peaks, 1.0);
    keep_peaks(&mut peaks, axis.bins_per_octave() / 4);
    peaks
}
