//! What is refused, and the checked shape of a stream.

use std::ops::RangeInclusive;

use crate::Error;

/// The sample rates that are read and written, in Hz.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
/// The most channels that a stream may have.
pub const MAX_CHANNELS: usize = 256;
/// The longest stream that is decoded, in hours.
pub const MAX_HOURS: u32 = 100;
/// The most samples that [`read_mono`](crate::read_mono) and [`write_wav`](crate::write_wav) take:
/// 2 GiB, or 3 hours 22 minutes at 44.1 kHz.
pub const MAX_SAMPLES_IN_MEMORY: usize = 1 << 29;

/// A sample rate and a channel count, both within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spec {
    rate: u32,
    channels: usize,
}

impl Spec {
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

    pub fn channels(self) -> usize {
        self.channels
    }
}
