#![doc = include_str!("../README.md")]

mod axis;
mod beats;
mod chroma;
mod cqt;
mod error;
mod framer;
mod halfband;
mod hpcp;
mod length;
mod math;
mod peaks;
mod pitch_shift;
mod planner;
mod resample;
mod spectrum;
mod stft;
mod transform;
mod tuning;
mod window;

pub use axis::PitchAxis;
pub use beats::{BeatTracker, Beats};
pub use chroma::{chroma, frame_chroma};
pub use cqt::{Cqt, CqtBuilder, CqtParams, CqtStream, Scaling};
pub use error::Error;
pub use hpcp::{Hpcp, HpcpBuilder, HpcpParams, HpcpStream, Normalisation};
pub use length::{Hop, Length};
pub use ndarray;
pub use peaks::{Peak, PeakFinder};
pub use pitch_shift::pitch_shift;
pub use resample::resample;
pub use spectrum::{
    PeakKeeper, keep_peaks, log_compress, log_compress_frame, log_compress_locally, mean_root,
    typical_magnitude,
};
pub use stft::{Spectrogram, Stft, StftBuilder, StftParams, StftStream};
pub use transform::{Transform, TransformStream};
pub use tuning::{TuningEstimator, TuningVotes, estimate_tuning};
pub use window::Window;
