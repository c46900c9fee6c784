use crate::Error;
use crate::limits::{MAX_CHANNELS, SAMPLE_RATES};

/// A sample rate and a channel count, both within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct AudioShape {
    rate: u32,
    channels: usize,
}

impl AudioShape {
    pub fn new(rate: u32, channels: usize) -> Result<Self, Error> {
        if !SAMPLE_RATES.contains(&rate) {
            return Err(Error::SampleRate(rate));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(Error::Channels(channels));
        }
        Ok(Self { rate, channels })
    }

    pub fn rate(self) -> u32 {
        self.rate
    }

    #[cfg(feature = "decoders")]
    pub fn seconds(self, frames: u64) -> f64 {
        frames as f64 / f64::from(self.rate)
    }

    pub fn channels(self) -> usize {
        self.channels
    }
}
