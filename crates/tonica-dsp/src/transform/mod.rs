//! Any of the transforms, for code that only needs frames.

mod stream;

pub use stream::TransformStream;

use crate::{CqtParams, Hop, HpcpParams, PitchAxis, StftParams};

/// The settings of any transform from samples to frames. [`TransformStream`] runs it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Transform {
    /// A constant-Q transform.
    Cqt(CqtParams),
    /// A short-time Fourier transform.
    Stft(StftParams),
    /// A harmonic pitch class profile.
    Hpcp(HpcpParams),
}

impl Transform {
    /// The distance between frames.
    pub fn hop(&self) -> Hop {
        match self {
            Self::Cqt(params) => params.hop(),
            Self::Stft(params) => params.hop(),
            Self::Hpcp(params) => params.hop(),
        }
    }

    /// The number of bins in a frame. Only an STFT's, with its length in seconds, depends on the rate.
    pub fn bins(&self, sample_rate: u32) -> usize {
        match self {
            Self::Cqt(params) => params.bins(),
            Self::Stft(params) => params.bins(sample_rate),
            Self::Hpcp(params) => params.bins(),
        }
    }

    /// The pitches of the bins, or `None` for an STFT, whose bins are not evenly spaced in pitch.
    pub fn axis(&self) -> Option<PitchAxis> {
        match self {
            Self::Cqt(params) => Some(params.axis()),
            Self::Stft(_) => None,
            Self::Hpcp(params) => Some(params.axis()),
        }
    }
}

impl From<CqtParams> for Transform {
    fn from(params: CqtParams) -> Self {
        Self::Cqt(params)
    }
}

impl From<StftParams> for Transform {
    fn from(params: StftParams) -> Self {
        Self::Stft(params)
    }
}

impl From<HpcpParams> for Transform {
    fn from(params: HpcpParams) -> Self {
        Self::Hpcp(params)
    }
}
