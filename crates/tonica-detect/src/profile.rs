//! The `profile` model: the correlation of a piece's chroma with a template of each key.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use tonica_dsp::{CqtParams, chroma};
use tonica_key::{Key, Mode};

use crate::{
    Error,
    scorer::{Scorer, Scores},
};

/// How much each pitch class sounds in a major and in a minor key, from the tonic upwards.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Profile {
    /// The weights in a major key.
    pub major: [f32; 12],
    /// The weights in a minor key.
    pub minor: [f32; 12],
}

impl Profile {
    /// The probe-tone ratings of Krumhansl and Kessler (1982), as in the Krumhansl-Schmuckler algorithm.
    pub const KRUMHANSL: Self = Self {
        major: [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88],
        minor: [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17],
    };
}

impl Default for Profile {
    fn default() -> Self {
        Self::KRUMHANSL
    }
}

impl Scorer for Profile {
    fn front_end(&self) -> CqtParams {
        CqtParams::default_model()
    }

    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error> {
        let mean: Array2<f32> = frames.sqrt().sum_axis(Axis(0)).insert_axis(Axis(0));
        let classes = standardised(chroma(mean.view(), &self.front_end(), tuning_cents).row(0).to_owned());
        let keys = Key::ALL.map(|key| {
            let mut template = if key.mode == Mode::Major { self.major } else { self.minor };
            template.rotate_right(key.tonic.index());
            10.0 * classes.dot(&standardised(template.into_iter().collect()))
        });
        Ok(Scores { keys, tonal: 1.0 })
    }
}

fn standardised(values: Array1<f32>) -> Array1<f32> {
    let centred = &values - values.sum() / values.len() as f32;
    &centred / centred.dot(&centred).sqrt().max(f32::MIN_POSITIVE)
}
