//! The `profile` model: the correlation of a piece's chroma with a template of each key.

mod fit;
mod registers;
mod tonality;

use ndarray::{Array2, ArrayView2};
use tonica_dsp::{CqtParams, keep_peaks, log_compress};
use tonica_key::{Key, Mode};

pub use self::{fit::ProfileFitter, registers::Registers};
use crate::{
    Error,
    scorer::{Scorer, Scores},
};

/// Turns correlations into log-probabilities. With it, mean confidence equals accuracy on rendered music.
const SHARPNESS: f32 = 15.0;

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
        major: Registers::alike([6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88]),
        minor: Registers::alike([6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17]),
    };
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            major: Registers {
                bass: [
                    0.206, -0.037, 0.000, -0.069, -0.008, 0.034, -0.052, 0.082, -0.058, -0.011, -0.063,
                    -0.023,
                ],
                treble: [
                    0.467, -0.303, 0.123, -0.298, 0.274, -0.035, -0.246, 0.461, -0.283, 0.066, -0.286, 0.060,
                ],
            },
            minor: Registers {
                bass: [
                    0.316, 0.003, -0.058, -0.027, -0.080, -0.002, -0.076, 0.025, 0.012, -0.083, -0.011,
                    -0.021,
                ],
                treble: [
                    0.503, -0.292, 0.055, 0.164, -0.192, 0.013, -0.278, 0.510, -0.118, -0.229, 0.102, -0.237,
                ],
            },
        }
    }
}

impl Scorer for Profile {
    fn front_end(&self) -> CqtParams {
        CqtParams::default_model()
    }

    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error> {
        let peaks = peaks(frames, &self.front_end());
        let chroma = Registers::heard_in(peaks.view(), &self.front_end(), tuning_cents);
        let keys = Key::ALL.map(|key| {
            let template = if key.mode == Mode::Major { self.major } else { self.minor };
            SHARPNESS * chroma.above(key.tonic).correlation(&template)
        });
        Ok(Scores { keys, tonal: tonality::chance(peaks.view(), &self.front_end(), &chroma) })
    }
}

/// What stands out of the log spectrum, against the half octave around it.
fn peaks(frames: ArrayView2<f32>, params: &CqtParams) -> Array2<f32> {
    let mut peaks = frames.to_owned();
    log_compress(&mut peaks, 1.0);
    keep_peaks(&mut peaks, params.bins_per_octave() / 4);
    peaks
}
