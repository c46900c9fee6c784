use tonica_dsp::{Cqt, CqtParams, estimate_tuning};
use tonica_key::{Key, Mode};

use super::{Profile, Registers, peaks};
use crate::error::Error;

/// Makes a [`Profile`] from labelled audio, by averaging the chroma of each mode.
#[derive(Debug, Clone, Default)]
pub struct ProfileFitter {
    major: Registers,
    minor: Registers,
}

impl ProfileFitter {
    /// Counts a mono clip that is in `key` throughout. Every clip counts the same, whatever its length.
    pub fn add(&mut self, samples: &[f32], sample_rate: u32, key: Key) -> Result<(), Error> {
        let params = CqtParams::default_model();
        let frames = Cqt::new(params, sample_rate)?.process(samples);
        let axis = params.axis();
        let tuning_cents = estimate_tuning(frames.view(), axis).unwrap_or(0.0);
        let chroma = Registers::mean(&Registers::heard_in(
            peaks(frames.view(), axis).view(),
            axis,
            tuning_cents,
        ));
        let sums = if key.mode == Mode::Major {
            &mut self.major
        } else {
            &mut self.minor
        };
        *sums = sums.plus(&chroma.above(key.tonic).standardised());
        Ok(())
    }

    /// The profile so far. A mode of which there was no clip has weights of zero.
    pub fn profile(&self) -> Profile {
        Profile {
            major: self.major.standardised(),
            minor: self.minor.standardised(),
        }
    }
}
