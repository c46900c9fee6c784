use crate::error::{Error, check_range};

/// The length of a hop, a window or an FFT.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Length {
    /// In samples of the input.
    Samples(u32),
    /// In seconds: the same frames at any sample rate.
    Seconds(f64),
}

/// The distance between the centres of two frames.
pub type Hop = Length;

impl Length {
    /// The length in seconds, for audio at `sample_rate`.
    pub fn seconds(self, sample_rate: u32) -> f64 {
        match self {
            Self::Samples(samples) => f64::from(samples) / f64::from(sample_rate),
            Self::Seconds(seconds) => seconds,
        }
    }

    pub(crate) fn samples(self, sample_rate: u32) -> f64 {
        match self {
            Self::Samples(samples) => f64::from(samples),
            Self::Seconds(seconds) => seconds * f64::from(sample_rate),
        }
    }

    pub(crate) fn check_as_hop(self) -> Result<(), Error> {
        self.check(["the hop in samples", "the hop in seconds"], 1e7)
    }

    pub(crate) fn check(
        self,
        [in_samples, in_seconds]: [&'static str; 2],
        most_samples: f64,
    ) -> Result<(), Error> {
        match self {
            Self::Samples(samples) => check_range(in_samples, samples.into(), 1.0..=most_samples),
            Self::Seconds(seconds) => check_range(in_seconds, seconds, 1e-4..=10.0),
        }
    }
}
