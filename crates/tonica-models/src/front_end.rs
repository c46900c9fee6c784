use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use tonica_dsp::{CqtParams, Hop, keep_peaks, log_compress};

use crate::{Error, error::check_range};

/// How audio becomes a model's input: a constant-Q transform, moved to A = 440 Hz, brought to a standard
/// level, compressed and reduced to its peaks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrontEnd {
    /// The transform. Its hop is in seconds, from 0.02 to 2, so that any sample rate gives the same frames.
    pub cqt: CqtParams,
    /// The `c` of `ln(1 + c x)`, where `x` is a magnitude over the typical one.
    pub compression: f32,
    /// Only what stands above the mean of the bins up to this many away is kept. 0 keeps everything.
    pub peak_reach: usize,
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self { cqt: CqtParams::default_model(), compression: 10.0, peak_reach: 9 }
    }
}

impl FrontEnd {
    /// The time between frames, in seconds.
    pub fn hop_seconds(&self) -> f64 {
        match self.cqt.hop() {
            Hop::Seconds(seconds) => seconds,
            Hop::Samples(_) => f64::NAN,
        }
    }

    /// The input for magnitudes of shape `(frames, bins)` of music that lies `cents` above where it should.
    /// Any number of cents is allowed, so this transposes too. The shape stays the same.
    pub fn features(&self, frames: ArrayView2<f32>, cents: f32) -> Array2<f32> {
        let mut features = shifted(frames, cents / 1200.0 * self.cqt.bins_per_octave() as f32);
        log_compress(&mut features, self.compression);
        if self.peak_reach > 0 {
            keep_peaks(&mut features, self.peak_reach);
        }
        features
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_range("hop in seconds", self.hop_seconds(), 0.02, 2.0)?;
        check_range("compression", self.compression, 1e-3, 1e6)
    }
}

/// Bin `b` of the result is the input interpolated at `b + offset`, with silence beyond its ends.
fn shifted(frames: ArrayView2<f32>, offset: f32) -> Array2<f32> {
    let mut result = Array2::zeros(frames.dim());
    let (bins, below) = (frames.ncols() as f32, offset.floor());
    for (whole, weight) in [(below, 1.0 - (offset - below)), (below + 1.0, offset - below)] {
        let clamped =
            |start: f32| (start.clamp(0.0, bins) as usize..(start + bins).clamp(0.0, bins) as usize).into();
        let source = frames.slice_axis(ndarray::Axis(1), clamped(whole));
        result.slice_axis_mut(ndarray::Axis(1), clamped(-whole)).scaled_add(weight, &source);
    }
    result
}
