use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use tonica_dsp::{
    CqtParams, Hop, PeakKeeper, PitchAxis, Transform, log_compress, log_compress_locally,
};

use crate::{Error, check_range, shift::Shifter};

/// How audio becomes a model's input: a transform with a pitch axis, moved to A = 440 Hz, then perhaps
/// compressed and reduced to its peaks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrontEnd {
    /// A CQT or an HPCP. Its hop is in seconds, from 0.01 to 2, so that any sample rate gives the same frames.
    pub transform: Transform,
    /// The `c` of `ln(1 + c x)`, where `x` is a value over the typical one. Without it, values stay as they are.
    pub compression: Option<f32>,
    /// Only what stands above the mean of the bins up to this many away is kept. 0 keeps everything.
    pub peak_reach: usize,
    /// The typical value for a frame is that of the frames up to this many away, 200 at most, so that a loud
    /// sound sets the level only around itself. Without it, there is one typical value for all the frames.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level_reach: Option<usize>,
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self {
            transform: CqtParams::default_model().into(),
            compression: Some(10.0),
            peak_reach: 9,
            level_reach: None,
        }
    }
}

impl FrontEnd {
    /// That of Owers and McLeod (2018): the log of their CQT, here with a floor 20 dB below the typical level.
    pub fn paper() -> Self {
        Self {
            transform: CqtParams::paper().into(),
            compression: Some(10.0),
            peak_reach: 0,
            level_reach: None,
        }
    }

    /// The time between frames, in seconds.
    pub fn hop_seconds(&self) -> f64 {
        match self.transform.hop() {
            Hop::Seconds(seconds) => seconds,
            Hop::Samples(_) => f64::NAN,
        }
    }

    /// The pitches of the bins. It fails for a front end that no model can have.
    pub fn axis(&self) -> Result<PitchAxis, Error> {
        check_range("hop in seconds", self.hop_seconds(), 0.01, 2.0)?;
        check_range("compression", self.compression.unwrap_or(1.0), 1e-3, 1e6)?;
        check_range("level reach", self.level_reach.unwrap_or(0), 0, 200)?;
        let value = "an STFT".to_owned();
        let allowed = "a CQT or an HPCP".to_owned();
        self.transform.axis().ok_or(Error::Setting {
            name: "transform",
            value,
            allowed,
        })
    }

    /// The input for frames of shape `(frames, bins)` of music that lies `cents` above where it should.
    /// Any number of cents is allowed, so this transposes too.
    ///
    /// Frames may have more bins than the transform, as many below as above, for a transposition to draw on.
    pub fn features(&self, frames: ArrayView2<f32>, cents: f32) -> Array2<f32> {
        let Some(axis) = self.transform.axis() else {
            return frames.to_owned();
        };
        let shifter = Shifter::new(axis, frames.ncols());
        let frames = frames.as_standard_layout();
        let mut features = Array2::zeros((frames.nrows(), shifter.shifted_bins()));
        for (frame, mut shifted) in frames.rows().into_iter().zip(features.rows_mut()) {
            let frame = frame.as_slice().unwrap_or_default();
            shifter.shift(frame, cents, shifted.as_slice_mut().unwrap_or_default());
        }
        match (self.compression, self.level_reach) {
            (Some(compression), Some(reach)) => {
                log_compress_locally(&mut features, compression, reach)
            }
            (Some(compression), None) => log_compress(&mut features, compression),
            (None, _) => {}
        }
        let mut peaks = PeakKeeper::new(features.ncols(), self.peak_reach);
        for mut frame in features.rows_mut() {
            self.remove_floor(frame.as_slice_mut().unwrap_or_default(), &mut peaks);
        }
        if !axis.circular() {
            return features;
        }
        let middle_turn = features.slice_axis(Axis(1), shifter.kept_bins().into());
        middle_turn.as_standard_layout().into_owned()
    }

    /// What follows the compression of a frame.
    pub(crate) fn remove_floor(&self, frame: &mut [f32], peaks: &mut PeakKeeper) {
        if self.peak_reach > 0 {
            peaks.apply(frame);
        } else if let Some(compression) = self.compression {
            // The typical level becomes 0, which is also what convolutions pad with.
            let typical = compression.ln_1p();
            frame.iter_mut().for_each(|value| *value -= typical);
        }
    }
}
