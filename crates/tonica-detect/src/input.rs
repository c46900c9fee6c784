use tonica_audio::{Downmix, Sample};

use crate::error::Error;

/// Turns the samples that a caller pushes into mono ones.
#[derive(Debug)]
pub(crate) struct Input {
    sample_rate: u32,
    is_mono: bool,
    downmix: Downmix,
}

impl Input {
    pub fn new(sample_rate: u32, channels: usize) -> Result<Self, Error> {
        let downmix = Downmix::new(sample_rate, channels)?;
        Ok(Self {
            sample_rate,
            is_mono: channels == 1,
            downmix,
        })
    }

    /// As [`Self::mix`], with no copy of what is mono already.
    pub fn mix_floats(
        &mut self,
        samples: &[f32],
        mut receive: impl FnMut(&[f32], u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.is_mono {
            receive(samples, self.sample_rate)
        } else {
            self.mix(samples, receive)
        }
    }

    /// Gives `receive` mono samples and their rate, until it fails.
    pub fn mix(
        &mut self,
        samples: &[impl Sample],
        mut receive: impl FnMut(&[f32], u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.downmix.mix(samples, |mono| {
            if result.is_ok() {
                result = receive(mono, self.sample_rate);
            }
        });
        result
    }
}
