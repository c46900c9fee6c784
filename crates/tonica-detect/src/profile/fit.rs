use tonica_dsp::{Cqt, estimate_tuning};
use tonica_key::{Key, Mode};

use super::{Profile, Registers, peaks};
use crate::{Error, scorer::Scorer};

/// Makes a [`Profile`] from labelled audio, by averaging the chroma of each mode.
#[derive(Debug, Clone, Default)]
pub struct ProfileFitter {
    major: Registers,
    minor: Registers,
}

impl ProfileFitter {
    /// Counts a mono clip that is in `key` throughout. Every clip counts the same, whatever its length.
    pub fn add(&mut self, samples: &[f32], sample_rate: u32, key: Key) -> Result<(), Error> {
        let params = Profile::KRUMHANSL.front_end();
        let frames = Cqt::new(params, sample_rate)?.process(samples);
        let tuning_cents = estimate_tuning(frames.view(), &params).unwrap_or(0.0);
        let chroma = Registers::heard_in(peaks(frames.view(), &params).view(), &params, tuning_cents)
            .above(key.tonic)
            .standardised();
        let sums = if key.mode == Mode::Major { &mut self.major } else { &mut self.minor };
        sums.bass.iter_mut().chain(&mut sums.treble).zip(chroma).for_each(|(sum, value)| *sum += value);
        Ok(())
    }

    /// The profile so far. A mode of which there was no clip has weights of zero.
    pub fn profile(&self) -> Profile {
        let [major, minor] = [self.major, self.minor].map(|sums| {
            let weights = sums.standardised();
            let [bass, treble] = [0, 1].map(|row| std::array::from_fn(|class| weights[[row, class]]));
            Registers { bass, treble }
        });
        Profile { major, minor }
    }
}
